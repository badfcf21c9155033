"""The pages before, within and between the parts of a run."""

from collections.abc import Sequence
from dataclasses import dataclass

from cogkiosk.display.clock import Timing, frames_for
from cogkiosk.i18n.words import Words, msg
from cogkiosk.scenes.notices import Do, notice_body
from cogkiosk.scenes.timing_check import PROBLEMS
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import Column, Node
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card, progress_bar
from cogkiosk.ui.text import Label, paragraphs

_ANY_KEY = ("Other", "Backspace", *"FJPS0123456789")
_ROOMY_LINES = 6
UNATTENDED = msg("Three rounds in a row went unanswered.")


@dataclass(frozen=True)
class RunNotices:
    t: Words
    title: str

    def timing_problem(self, timing: Timing, run_anyway: Do, again: Do, back: Do) -> Page:
        t = self.t
        frames = frames_for(100, timing.refresh_hz)
        texts = [
            t(PROBLEMS[timing.problem or "uneven"]),
            self._usual_causes(),
            t(
                "At the measured {rate} Hz, a flash of 100 ms would last {ms} ms.",
                rate=t.number(timing.refresh_hz, 1),
                ms=t.number(frames * 1000 / timing.refresh_hz),
            ),
            self._less_precise(),
        ]
        actions = [Action(t("Back"), back, "Esc"), Action(t("Check again"), again, "1")]
        headline = t("This screen cannot time the test exactly")
        primary = Action(t("Run anyway"), run_anyway)
        return Page("timing-problem", headline, notice_body(texts), actions, primary, self.title)

    def too_many_repeats(self, run_anyway: Do, stop: Do) -> Page:
        t = self.t
        texts = [
            t("Many rounds had to be repeated because a flash did not last the right time."),
            self._usual_causes(),
            self._less_precise(),
        ]
        headline = t("The screen keeps missing its timing")
        primary = Action(t("Run anyway"), run_anyway)
        return Page(
            "repeats", headline, notice_body(texts), [self._stop(stop)], primary, self.title
        )

    def consent(self, record: Do, decline: Do, back: Do) -> Page:
        t = self.t
        texts = [
            t("A recording of your voice shows how fast you really spoke."),
            t(
                "Only the part of each round with the stars is kept. It is stored on this computer "
                "with your result, and deleted with it. Whoever manages this computer can play it."
            ),
            t("The test works just as well without it."),
        ]
        actions = [Action(t("Back"), back, "Esc"), Action(t("Record my voice"), record, "1")]
        headline, primary = t("May we record your voice?"), Action(t("Do not record"), decline)
        return Page("consent", headline, notice_body(texts), actions, primary, self.title)

    def no_microphone(self, go_on: Do, back: Do) -> Page:
        t = self.t
        body = notice_body([t("Nothing will be recorded. Please still speak aloud.")])
        actions, primary = [Action(t("Back"), back, "Esc")], Action(t("Continue"), go_on)
        headline = t("No microphone was found")
        return Page("no-microphone", headline, body, actions, primary, self.title)

    def block(
        self, texts: Sequence[str], done: int, total: int, go_on: Do, later: Do | None, stop: Do
    ) -> Page:
        """Before each block of a long form. The first of `texts` is its name."""
        t = self.t
        body = notice_body(texts[1:], self._bar(done, total))
        actions = [Action(t("Go on another time"), later, "8")] if later else []
        actions.append(self._stop(stop))
        return Page("block", texts[0], body, actions, Action(t("Continue"), go_on), self.title)

    def ready(self, rounds: int | None, start: Do, stop: Do) -> Page:
        t = self.t
        texts = [t("From now on your answers count, and you are not told whether they are right.")]
        if rounds:
            texts.insert(0, t.plural("The test has {n} round.", "The test has {n} rounds.", rounds))
        headline, primary = t("Practice is over"), Action(t("Start the test"), start)
        return Page("ready", headline, notice_body(texts), [self._stop(stop)], primary, self.title)

    def rest(self, done: int, total: int, go_on: Do, stop: Do) -> Page:
        t = self.t
        body = notice_body(
            [t("Rest your eyes, and go on when you are ready.")], self._bar(done, total)
        )
        headline, primary = t("Time for a short break"), Action(t("Continue"), go_on)
        return Page("break", headline, body, [self._stop(stop)], primary, self.title)

    def pause(self, done: int, total: int, go_on: Do, stop: Do, note: str | None) -> Page:
        """`note` is an English text about why it paused, or what that does."""
        t = self.t
        texts = [t(note)] if note else []
        texts.append(t("Take your time. If you stop now, this run gets no result."))
        body, primary = notice_body(texts, self._bar(done, total)), Action(t("Resume"), go_on)
        return Page("pause", t("Paused"), body, [self._stop(stop)], primary, self.title)

    def site_text(
        self, name: str, text: str, go_on: Do, *, back: Do | None = None, stop: Do | None = None
    ) -> Page:
        """A site's own words. They often say "press any key", so any key does."""
        t = self.t
        lines = ["".join(filter(str.isprintable, line.expandtabs())) for line in text.splitlines()]
        actions = [Action(t("Back"), back, "Esc")] if back else [self._stop(stop)] if stop else []
        filled = [line for line in lines if line]
        close_set = Card(paragraphs(filled, gap=0))
        body = notice_body(filled) if len(filled) <= _ROOMY_LINES else close_set
        primary = Action(t("Continue"), go_on)
        return Page(name, self.title, body, actions, primary, also_primary=_ANY_KEY)

    def refusal(self, cause: str, back: Do) -> Page:
        t = self.t
        body = notice_body(
            [cause.encode(errors="replace").decode()]
        )  # a path may be in no encoding
        primary = Action(t("Back"), back, "Esc")
        return Page("refusal", t("The test cannot start"), body, (), primary, self.title)

    def bad_picture(self, path: str, back: Do) -> Page:
        t = self.t
        cause = t("{file} is not a PNG or JPEG of up to 5 MB and 4096 pixels a side.", file=path)
        return self.refusal(cause, back)

    def resume_offer(
        self, which: str, done: int, total: int, go_on: Do, stop: Do, later: Do
    ) -> Page:
        t = self.t
        text = t("This run is not finished, and its answers are saved.")
        return Page(
            "resume",
            t("Go on where you left off?"),
            notice_body([which, text], self._bar(done, total)),
            [Action(t("Not now"), later, "Esc"), self._stop(stop)],
            Action(t("Resume"), go_on),
            self.title,
        )

    def too_late(self, back: Do) -> Page:
        return self.refusal(
            self.t("A run can be resumed for 15 minutes, and that time is up."), back
        )

    def _stop(self, stop: Do) -> Action:
        # Not Esc or a digit from 1 to 9: one press too many must not end a run.
        return Action(self.t("Stop the test"), stop, "0")

    def _bar(self, done: int, total: int) -> Node:
        t = self.t
        text = t("Rounds done: {done} of {total}", done=t.number(done), total=t.number(total))
        return Column([progress_bar(done / total), Label(text, theme.CAPTION)], 12)

    def _usual_causes(self) -> str:
        return self.t(
            "The usual causes are a remote desktop, power saving, a missing graphics driver or "
            "other busy programs."
        )

    def _less_precise(self) -> str:
        return self.t("You can run anyway. The result is then marked as less precise.")
