"""The pages that lead from the example through practice to the test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from cogkiosk.display.items import Box, Disc, Rect
from cogkiosk.i18n.words import Words, msg
from cogkiosk.kit.lesson import Lesson, Verdict
from cogkiosk.kit.report import Feedback
from cogkiosk.kit.task import Task
from cogkiosk.run.example import Still
from cogkiosk.scenes.example import StillView
from cogkiosk.scenes.notices import notice_body
from cogkiosk.scenes.run_notices import stop_action
from cogkiosk.ui import theme
from cogkiosk.ui.answer_buttons import answer_face
from cogkiosk.ui.canvas import Action, Canvas
from cogkiosk.ui.layout import SPRING, Arranged, Column, Drawing, Grid, Middle, Node, Wrap, space
from cogkiosk.ui.miniature import thumbnail
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import Label

WATCH, TRY, PRACTISE, TEST = STEPS = (
    msg("Watch"),
    msg("Try it slowly"),
    msg("Practise"),
    msg("Test"),
)


class Next(Enum):
    """Where the person wants to go. Back is None."""

    EXAMPLE = auto()
    SLOW_ROUNDS = auto()
    PRACTICE = auto()
    TEST = auto()


@dataclass(frozen=True)
class LearningPages:
    """Their keys are letters, because a caption may say "press 2" about the test's own buttons."""

    t: Words
    task: Task

    def example(self, still: Still, over: bool, *, within_run: bool) -> Page:
        t = self.t
        back, again = Action(t("Back"), key="Esc"), Action(t("Watch again"), Next.EXAMPLE, "E")
        slowly = Action(t("Try it slowly"), Next.SLOW_ROUNDS)
        onward = slowly if over and not within_run else None
        headline, body = t("Watch how it goes"), StillView(t, self.task.field, still, onward)
        if within_run:
            return self._page("example", headline, body, [again], back, None)
        skip = Action(t("Skip to practice"), Next.PRACTICE, "P")
        return self._page("example", headline, body, [back, again, skip], slowly, WATCH)

    def right_answer(self, film: Sequence[Still], feedback: Feedback) -> Page:
        """After a wrong answer in a slow round, this shows its display again."""
        t, still = self.t, film[-1]._replace(captions=film[-1].captions[-1:])
        if not still.stimulus:
            still = still._replace(stimulus=still.kept[-1], kept=())
        headline = t("Not quite. Have another look")
        given = feedback.given
        lead = t("You answered: {answer}.", answer=given) if given else feedback.text
        go_on = Action(t("Continue"), True)
        body = StillView(t, self.task.field, still, go_on, t("Not quite") + ". ")
        back = Action(t("Back"), key="Esc")
        return self._page("right-answer", headline, body, [back], go_on, TRY, lead)

    def slow_round_paused(self) -> Page:
        t = self.t
        body = notice_body([t("This round will start again.")])
        back, resume = Action(t("Back"), key="Esc"), Action(t("Resume"), True)
        return self._page("slow-pause", t("Paused"), body, [back], resume, TRY)

    def before_practice(self) -> Page:
        t = self.t
        texts = [
            t("Next you practise at the speed of the real test, which is faster."),
            t("These rounds do not count, and you are told whether you were right."),
        ]
        back, start = Action(t("Back"), key="Esc"), Action(t("Start practice"), Next.PRACTICE)
        headline = t("Now at the real speed")
        return self._page("before-practice", headline, notice_body(texts), [back], start, PRACTISE)

    def once_more(self, verdict: Verdict, answers: Sequence[Still], failed_rounds: int) -> Page:
        """`answers` are the last stills of a few examples. Nobody is kept practising for ever."""
        t = self.t
        hint = Label(t(verdict.hint), theme.READING._replace(size=28))
        legend = Grid([self._legend(still) for still in answers], 2, 1, 20)
        body = Card(Middle(Column([*self._marks(verdict), hint, legend], 24)), 40, 30)
        again, anyway = t("Practise again"), t("Start the test anyway")
        if failed_rounds < 2:
            other, primary = Action(anyway, Next.TEST, "S"), Action(again, Next.PRACTICE)
        else:
            other, primary = Action(again, Next.PRACTICE, "P"), Action(anyway, Next.TEST)
        actions = [stop_action(t), Action(t("Watch the example"), Next.EXAMPLE, "E"), other]
        headline = t("Let’s go through it once more")
        return self._page("practice-again", headline, body, actions, primary, PRACTISE)

    def ready(self, lesson: Lesson, verdict: Verdict | None, length: str) -> Page:
        t, passed = self.t, verdict if verdict and verdict.passed else None
        texts = [t(lesson.from_now_on), length, t(lesson.reminder)]
        lines = [Label(text, theme.READING._replace(size=28)) for text in texts]
        marks = self._marks(passed) if passed else []
        body = Column([Card(Column([*marks, *lines], 20), 40, 40), SPRING], 0)
        headline = t("You are ready for the test") if passed else t("Now for the test")
        start = Action(t("Start the test"), Next.TEST)
        return self._page("ready", headline, body, [stop_action(t)], start, TEST)

    def _page(
        self,
        name: str,
        headline: str,
        body: Node,
        actions: Sequence[Action],
        primary: Action,
        step: str | None,
        lead: str = "",
    ) -> Page:
        corner, title = _Steps(self.t, step) if step else None, self.t(self.task.title)
        page = Page(name, headline, body, actions, primary, title, lead, corner=corner)
        if not isinstance(body, StillView):
            return page
        lit_key = [body.still.lit.key] if body.onward and body.still.lit else []
        return replace(page, also_primary=lit_key, opens_on_body=True)

    def _marks(self, verdict: Verdict) -> list[Node]:
        if not (marks := verdict.marks):
            return []
        text = self.t("You got {right} of {all} this time.", right=sum(marks), all=len(marks))
        return [_Marks(marks), Label(text, theme.TITLE)]

    def _legend(self, still: Still) -> Node:
        """What was shown, and the button that it calls for."""
        shown = [screen for screen in (*still.kept, still.stimulus) if screen]
        side = 150 if len(shown) <= 2 else 110
        parts = [thumbnail(screen, self.task.field, side) for screen in shown]
        if still.lit:
            face = answer_face(still.lit, self.t, lit=True, growth=0.85)
            parts.append(Middle(Column([face, space(width=80)], 0)))
        return Column([Wrap(parts, 12), Label(still.captions[-1])], 10)


@dataclass
class _Marks(Arranged):
    marks: Sequence[bool]

    def arrange(self, canvas: Canvas, width: float) -> Node:
        """With larger text they are left out, since they would push the hint off the screen."""
        return Node() if canvas.zoomed else Wrap([_mark(right) for right in self.marks], 12)


def _mark(right: bool) -> Node:
    fill, sign, ink = ("#E1F0E6", "✓", theme.GOOD) if right else ("#EDEAE1", "–", theme.SECONDARY)

    def draw(canvas: Canvas, rect: Rect) -> None:
        canvas.draw(Disc(*rect.centre, 64, fill))
        canvas.write(sign, *rect.centre, theme.TITLE._replace(colour=ink), "centre")

    return Drawing(draw, 64, 64)


@dataclass
class _Steps(Arranged):
    """Shows where the person is on the way to the test."""

    t: Words
    present: str

    def width(self, canvas: Canvas) -> float:
        return sum(part.width(canvas) + 26 for part in self._parts())

    def arrange(self, canvas: Canvas, width: float) -> Node:
        return Node() if canvas.zoomed else Wrap(self._parts(), 24)

    def _parts(self) -> list[Node]:
        line = Drawing(lambda canvas, rect: canvas.draw(Box(rect, theme.ACCENT)), least_height=4)
        place = STEPS.index(self.present)
        return [
            Column([Label(self.t(step), theme.EYEBROW), line], 2)
            if number == place
            else Label("✓ " * (number < place) + self.t(step))
            for number, step in enumerate(STEPS)
        ]
