"""Reports on one sheet of paper, made of the same parts as the screens."""

from collections.abc import Sequence

from cogkiosk import __version__
from cogkiosk.display.items import Rect
from cogkiosk.export.paper.pdf import PAPERS, Sheet, text_width
from cogkiosk.i18n.words import Words
from cogkiosk.kit.report import Chart
from cogkiosk.kit.task import Task
from cogkiosk.run.change import change_text, headline_score
from cogkiosk.run.records import Attempt, Profile, comparable, score_attempts
from cogkiosk.run.summary import Summary
from cogkiosk.scenes.code import code_card, how_to_use
from cogkiosk.scenes.details import comment_line, number_card
from cogkiosk.scenes.history import RUNS_PER_CHART, trend
from cogkiosk.scenes.overview import footnote, result_rows, result_table, sitting_title
from cogkiosk.scenes.result import (
    NEWER,
    NO_DIAGNOSIS,
    NOT_MEDICAL,
    STORED_SCORES,
    answers_line,
    everyday_card,
    meaning_card,
    run_title,
    stored_scores_card,
)
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Canvas
from cogkiosk.ui.charts import chart_card
from cogkiosk.ui.layout import SPRING, Column, Grow, Node, Row
from cogkiosk.ui.shapes import RULE
from cogkiosk.ui.text import Label, paragraphs

_MARGIN_PT = 36
# Points for each layout unit. The first that fits is taken: body text of 10 pt, or a little less.
_SCALES = [hundredths / 100 for hundredths in range(46, 18, -2)]
_MORE_CHARTS = 2  # More charts than this, beside the history, would be too small to read.


def sheet_of(
    summary: Summary, profile: Profile, attempts: Sequence[Attempt], paper: str, talk_to: str = ""
) -> Sheet:
    """A run's sheet. If only a newer version can score the run, it gives the stored scores."""
    t, run, lines = summary.t, summary.run, _person(summary.t, profile)
    if not (task := run.task):
        header = _header(run_title(t, summary.listing, run), t(STORED_SCORES), lines)
        return _sheet(t, [header, Label(t(NEWER)), stored_scores_card(t, run), SPRING], paper)
    report = task.analysis().report(score_attempts(task, attempts), t)
    title = " · ".join(filter(None, [summary.title, t.moment(run.started), run.tag]))
    if run.comment:
        lines.append(comment_line(t, run.comment))
    everyday = everyday_card(task, summary, answers_line(t, report, attempts))
    change = change_text(t, summary.change, task) if summary.change else ""
    charts = [report.chart, *report.more_charts[:_MORE_CHARTS], *_trend(task, summary)]
    cards = [number_card(t, task, run, report, change), *map(chart_card, charts)]
    half = 2 if len(cards) != 3 else 3
    rows = [Grow(Row([Grow(card) for card in row])) for row in (cards[:half], cards[half:]) if row]
    about = task.explanation(t)
    limits = paragraphs([*about.limits, " ".join(about.reliability)], theme.BODY, 4)
    parts = [
        _header(title, summary.sentence, lines),
        Row([Grow(everyday, 2), Grow(meaning_card(t, task, talk_to), 3)]),
        *rows,
        Column([Label(t("Limits"), theme.SUBTITLE), limits], 4),
    ]
    return _sheet(t, parts, paper)


def _trend(task: Task, summary: Summary) -> list[Chart]:
    t, run = summary.t, summary.run
    earlier = [r for r in summary.history if r.started < run.started and comparable(run, r, task)]
    runs = [run, *earlier][:RUNS_PER_CHART][::-1]
    if all(headline_score(task, other).value is None for other in runs[:-1]):
        return []
    chart = trend(t, task, runs, runs)
    return [chart._replace(title=f"{t('History')}: {chart.title}")]


def overview_sheet(t: Words, profile: Profile, summaries: Sequence[Summary], paper: str) -> Sheet:
    sittings = {summary.run.sitting for summary in summaries}
    title = sitting_title(t, sittings.pop(), summaries) if len(sittings) == 1 else ""
    comments = dict.fromkeys(own.run.comment for own in summaries if own.run.comment)
    lines = [*_person(t, profile), *(comment_line(t, comment) for comment in comments)]
    table = result_table(result_rows(summaries, with_keys=False))
    parts = [_header(title, t("Your results"), lines), table, footnote(t, summaries), SPRING]
    return _sheet(t, parts, paper)


def code_sheet(t: Words, code: str, paper: str) -> Sheet:
    header = _header("cogkiosk", t("Your history code"), [])
    return _sheet(t, [header, code_card(t, code, [how_to_use(t)]), SPRING], paper)


def _person(t: Words, profile: Profile) -> list[str]:
    participant = profile.participant and t("Participant: {id}", id=profile.participant)
    who = " · ".join(filter(None, [participant, profile.name]))
    return list(filter(None, [who, profile.comment]))


def _header(eyebrow: str, headline: str, lines: Sequence[str]) -> Node:
    heading = [Label(eyebrow, theme.EYEBROW), Label(headline, theme.HEADLINE)]
    return Column([*heading, *(Label(line, theme.READING) for line in lines)], 5)


class _Paper(Canvas):
    """Lays out in points, with the PDF's own text widths."""

    def __init__(self, paper: str, scale: float) -> None:
        width, height = PAPERS[paper]
        super().__init__((round(width), round(height)))
        self.scale, self.area = scale, Rect(0, 0, width / scale, height / scale)
        self.ruler = _width_on_paper


def _width_on_paper(text: str, style: theme.Style, scale: float) -> float:
    return text_width(text, style.weight, style.size)


def _sheet(t: Words, parts: Sequence[Node], paper: str) -> Sheet:
    disclaimer = Label(f"{t(NOT_MEDICAL)} {t(NO_DIAGNOSIS)}", theme.CAPTION)
    footer = Row([Grow(disclaimer), Label(f"cogkiosk {__version__}", theme.BODY)])
    whole = Column([*parts, RULE, footer], 22)
    for scale in _SCALES:
        canvas = _Paper(paper, scale)
        whole.place(canvas, canvas.area.inset(_MARGIN_PT / scale))
        if not canvas.cramped:
            break
    return Sheet(paper, tuple(canvas.items))
