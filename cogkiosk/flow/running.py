"""A run, from the timing check through practice, trials, breaks and pauses to its score."""

import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cogkiosk import __version__
from cogkiosk.display.clock import Timing
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.run.player import Player
from cogkiosk.run.queue import TrialQueue
from cogkiosk.run.records import Attempt, Run, similar_rates
from cogkiosk.run.scores import Result
from cogkiosk.run.steps import EMPTY, Show
from cogkiosk.run.task import Form, Task
from cogkiosk.scenes.notices import RunNotices
from cogkiosk.scenes.timing_check import TimingCheck
from cogkiosk.scenes.trial import TrialScene

_LEAD_IN_MS = 1000  # to move a hand from the button to the answer keys


class Running:
    _run: Run
    _queue: TrialQueue
    _scene: TrialScene
    _refresh_hz: float

    def __init__(
        self, kiosk: Kiosk, task: Task, on_finish: Callable[[Run, Result], None], leave: Do
    ) -> None:
        self._kiosk, self._task = kiosk, task
        self._on_finish, self._leave = on_finish, leave
        self._notices = RunNotices(kiosk.t, kiosk.t(task.title))

    def start(self, form: Form, back: Do, *, practise: bool) -> None:
        self._check_screen(partial(self._create, form, practise), back)

    def offer_resume(self, run: Run, later: Do) -> None:
        self._run = run
        self._queue = queue = TrialQueue(self._task, run, self._kiosk.store.runs.attempts(run))
        resume = partial(self._check_screen, self._resume, later)
        page = self._notices.resume_offer(len(queue.rows), queue.total, resume, self._stop, later)
        self._kiosk.show(page)

    def _check_screen(self, then: Callable[[Timing], None], back: Do) -> None:
        kiosk = self._kiosk

        def on_verdict(timing: Timing) -> None:
            self._refresh_hz = timing.refresh_hz
            if timing.precise:
                then(timing)
            else:
                again = partial(self._check_screen, then, back)
                page = self._notices.timing_problem(timing, partial(then, timing), again, back)
                kiosk.show(page, guarded=True)

        self._task.analysis()  # loaded now, so that the result need not wait for it
        kiosk.app.show(TimingCheck(kiosk.t, kiosk.app.display.imitates_vsync, on_verdict, back))

    def _create(self, form: Form, practise: bool, timing: Timing) -> None:
        kiosk = self._kiosk
        run = Run(
            id=str(uuid.uuid4()),
            profile=kiosk.profile.id,
            test=self._task.name,
            form=form.name,
            task_version=self._task.version,
            app_version=__version__,
            seed=kiosk.new_seed(),
            settings={},
            with_practice=practise,
            language=kiosk.t.code,
            screen=kiosk.app.display.size,
            refresh_hz=timing.refresh_hz,
            precise=timing.precise,
            simulated=kiosk.simulated,
            started=kiosk.now(),
            last_active=kiosk.now(),
        )
        self._queue = TrialQueue(self._task, run)
        self._save(run)
        self._play()

    def _resume(self, timing: Timing) -> None:
        run = self._run
        precise = (
            run.precise and timing.precise and similar_rates(run.refresh_hz, timing.refresh_hz)
        )
        self._save(replace(run, resumed=True, precise=precise))
        if self._queue.finished:
            self._finish()
            return
        # The person may have seen the trial that the crash cut short, so it gets a fresh display.
        self._record(self._queue.abandoned("interrupted"))
        self._play()

    def _play(self) -> None:
        app = self._kiosk.app
        self._scene = TrialScene(
            self._task.field, self._kiosk.t, app.display.prepare, self._trial_ended, self._pause
        )
        app.show(self._scene)
        self._next_trial(_LEAD_IN_MS)

    def _next_trial(self, gap_ms: float, gap_onset: float | None = None) -> None:
        trial = self._queue.next_trial(self._kiosk.t)
        self._scene.play(Player(trial, self._refresh_hz, Show(EMPTY, gap_ms), gap_onset))

    def _trial_ended(self, player: Player) -> None:
        attempt = self._queue.played(player)
        self._record(attempt)
        if attempt.phase == "practice":
            feedback = None if player.timed_out else self._task.feedback(attempt.row, self._kiosk.t)
            self._scene.give_feedback(feedback, self._go_on)
        else:
            self._go_on(player.ended_at)

    def _go_on(self, gap_onset: float | None = None) -> None:
        queue, notices = self._queue, self._notices
        if queue.finished:
            self._finish()
            return
        if queue.practice_just_ended:
            page = notices.ready(queue.total, self._play, self._stop)
        elif queue.needs_offer:
            page = notices.too_many_repeats(self._run_anyway, self._stop)
        elif queue.unattended:
            page = notices.pause(
                len(queue.rows), queue.total, self._play, self._stop, unattended=True
            )
        elif queue.break_due:
            page = notices.rest(len(queue.rows), queue.total, self._play, self._stop)
        else:
            self._next_trial(self._task.gap_ms, gap_onset)
            return
        self._kiosk.show(page, guarded=True)

    def _pause(self) -> None:
        queue = self._queue
        if self._scene.player:
            self._record(queue.abandoned("paused"))
        elif queue.practice_just_ended:  # that page waits too, and must not be missed
            self._go_on()
            return
        done = len(queue.rows)
        page = self._notices.pause(done, queue.total, self._play, self._stop, unattended=False)
        self._kiosk.show(page, guarded=True)

    def _run_anyway(self) -> None:
        self._queue.counts_spoiled = True
        self._save(replace(self._run, precise=False))
        self._play()

    def _stop(self) -> None:
        self._save(replace(self._run, status="stopped"))
        self._leave()

    def _finish(self) -> None:
        result = self._task.analysis().score(self._queue.rows)
        devices = Counter(a.input for a in self._queue.attempts if a.scored and a.input)
        device = devices.most_common(1)[0][0] if devices else None
        self._save(replace(self._run, status="finished", input=device, scores=result.scores))
        self._on_finish(self._run, result)
        self._kiosk.on_result(self._run, result)

    def _record(self, attempt: Attempt) -> None:
        self._kiosk.store.runs.append(self._run, attempt, self._kiosk.now())
        self._queue.record(attempt)

    def _save(self, run: Run) -> None:
        self._run = replace(run, last_active=self._kiosk.now())
        self._kiosk.store.runs.save(self._run)
