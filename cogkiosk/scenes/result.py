"""A run's result: one sentence, the number with its interval, and a chart."""

from collections.abc import Sequence

from cogkiosk.i18n.words import Words, msg
from cogkiosk.run.records import Run
from cogkiosk.run.report import Report, interval_text, round_axis
from cogkiosk.run.scores import TOO_FEW_ANSWERS, Result
from cogkiosk.run.task import Task
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.charts import chart_card, interval_bar
from cogkiosk.ui.layout import SPRING, Column, Grow, Node, Row, Split
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import RULE, Card, dot
from cogkiosk.ui.text import Label

NOT_MEDICAL = msg("This is not a medical test.")
_DEVICES = {"keyboard": msg("keyboard"), "mouse": msg("mouse"), "touch": msg("touch")}


def result_page(
    t: Words,
    task: Task,
    run: Run,
    result: Result,
    report: Report,
    actions: Sequence[Action],
    done: Action,
) -> Page:
    given = result.scores[task.headline.score].value is not None
    number = _number_card(t, task, run, result, report)
    return Page(
        "result",
        report.sentence if given else t("This run gives no reliable number"),
        Split([Grow(number, 2), Grow(chart_card(report.chart), 3)]),
        actions,
        done,
        run_title(t, task, run),
        also_primary=["Esc"],
    )


def unfinished_page(t: Words, task: Task, run: Run, delete: Action, done: Action) -> Page:
    lead = t("A run that was not finished has no result.")
    title = run_title(t, task, run)
    return Page("unfinished", t("Not finished"), Node(), [delete], done, title, lead, ["Esc"])


def run_title(t: Words, task: Task, run: Run) -> str:
    return " · ".join(filter(None, [t(task.title), t.moment(run.started), run.tag]))


def conditions(t: Words, run: Run) -> list[str]:
    """How a run was taken, as far as that bears on comparing it."""
    parts = [t("{rate} Hz", rate=t.number(run.refresh_hz))]
    if run.input:
        parts.append(t(_DEVICES[run.input]))
    if run.resumed:
        parts.append(t("resumed"))
    if run.simulated:
        parts.append(t("simulated"))
    return parts


def _number_card(t: Words, task: Task, run: Run, result: Result, report: Report) -> Node:
    headline = task.headline
    estimate = result.scores[headline.score]
    parts: list[Node] = [Label(t(headline.label), theme.CAPTION)]
    notes = [report.context, t(NOT_MEDICAL)]
    if estimate.value is None:
        reason = estimate.reason or TOO_FEW_ANSWERS
        parts += [Label("–", theme.NUMBER), Label(t(reason), theme.STRONG)]
    else:
        parts.append(Label(t.number(estimate.value, headline.decimals), theme.NUMBER))
        if interval := interval_text(t, estimate, headline.decimals):
            parts.append(Label(t("95% interval: {interval}", interval=interval), theme.STRONG))
            notes.insert(0, t("One run gives a range, not an exact number."))
        elif estimate.note:
            notes.insert(0, t(estimate.note))
        ends = [value for value in estimate[:3] if isinstance(value, int | float)]
        parts.append(interval_bar(estimate, round_axis(t, "", [*headline.scale, *ends], 5)))
    parts += [Label(t(warning), theme.WARNING) for warning in result.warnings]

    precision = t("Precise timing") if run.precise else t("Less precise timing")
    taken = Label(" · ".join([precision, *conditions(t, run)]), theme.SMALL)
    status = Row([dot(theme.GOOD if run.precise else theme.CAUTION), Grow(taken)], 12)
    return Card(Column([*parts, Label(" ".join(notes)), SPRING, RULE, status], 9), pad_y=24)
