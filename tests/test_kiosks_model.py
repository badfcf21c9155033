"""A short turn of the models `kiosks_model` and `corrections_model` in tests/benchmarks."""

import pytest

from cogkiosk.storage import merge_corrections, trusted_time
from tests.benchmarks.corrections_model import work_the_study
from tests.benchmarks.kiosks_model import Kiosks, work_the_kiosks


def test_nothing_is_lost_or_mixed_up():
    work_the_kiosks(examples=10, number=0)


def test_the_model_notices_a_clock_that_is_trusted_blindly(monkeypatch):
    monkeypatch.setattr(trusted_time, "LONGEST_STEP_S", 10**10)
    kiosks = Kiosks()
    kiosks.take_a_test(n=0, place=0, name="Anna")
    kiosks.jump_far(n=0, years=2)
    with pytest.raises(AssertionError):
        kiosks.daily_upkeep(n=0, pause=1, days=1)
    kiosks.teardown()


@pytest.mark.parametrize("seed", range(8))
def test_every_correction_survives_merging_in_any_order(seed):
    work_the_study(seed)


def test_the_model_notices_a_merge_that_drops_corrections(monkeypatch):
    monkeypatch.setattr(merge_corrections, "settled", lambda ours, theirs: ours)
    with pytest.raises(AssertionError):
        list(map(work_the_study, range(8)))
