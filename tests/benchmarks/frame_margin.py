"""Key times and dropped frames on a modelled 60 Hz screen, beside the rule of version 0.1.0."""

import argparse
import itertools
import math
from random import Random
from statistics import fmean
from typing import NamedTuple

from cogkiosk.display.frame_clock import FrameClock

PERIOD = 1 / 60
FIVE_MINUTES = 18_000
# Each gives the milliseconds that one frame takes to draw.
SLOW_RENDERERS = {
    "always 4.2 ms": lambda random: 4.2,
    "always 8.2 ms": lambda random: 8.2,
    "always 12.2 ms": lambda random: 12.2,
    "3 ms, SD 1": lambda random: random.gauss(3, 1),
    "6 ms, SD 1.5": lambda random: random.gauss(6, 1.5),
    "2.5 ms with a long tail": lambda random: 1 + random.expovariate(1 / 1.5),
    "2 ms, but 10 ms in 1% of frames": lambda random: 10 if random.random() < 0.01 else 2,
}


def quick_renderer(random):
    return 1


class FirstRule:
    """Version 0.1.0 added 1 ms for each late frame, and took 2 µs off for each other one."""

    last_flip, margin = 0.0, 0.003

    def poll_until(self, period):
        return self.last_flip + period - self.margin

    def flipped(self, time, period):
        if period and time - self.last_flip > 1.5 * period:
            self.margin = min(self.margin + 0.001, period)
        elif self.margin > 0.003:
            self.margin -= 0.000002
        self.last_flip = time


class Outcome(NamedTuple):
    key_sd_ms: float
    dropped: int  # These frames were late because drawing began too late.


def turning_slow(renderer):
    """This one is quick for the first third of a run."""
    frames = itertools.count()
    return lambda random: (renderer if next(frames) > FIVE_MINUTES / 3 else quick_renderer)(random)


def modelled(clock, renderer, late_share, seed, burst=1):
    """A press between the last poll and the flip is stamped midway, so its error is uniform.

    The frames that are late for other reasons come `burst` in a row.
    """
    random, now, dropped, variance, busy_until = Random(seed), 0.0, 0, 0.0, 0
    clock.flipped(now, None)
    for frame in range(FIVE_MINUTES):
        last_poll = max(now, clock.poll_until(PERIOD))
        refresh = math.floor((last_poll + max(0, renderer(random)) / 1000) / PERIOD + 1e-9) + 1
        dropped += refresh > round(now / PERIOD) + 1
        if random.random() < late_share / burst:
            busy_until = frame + burst
        now = (refresh + (frame < busy_until)) * PERIOD
        variance += (now - last_poll) ** 3 / 12
        clock.flipped(now, PERIOD)
    return Outcome(1000 * math.sqrt(variance / now), dropped)


def key_sds_ms(late_share, runs):
    return [modelled(FrameClock(), quick_renderer, late_share, n).key_sd_ms for n in range(runs)]


def pooled(sds):
    return math.sqrt(fmean(sd**2 for sd in sds))


# Each runs a clock and a slow renderer from a seed.
MACHINES = {
    "quiet": lambda clock, renderer, seed: modelled(clock, renderer, 0, seed),
    "turning slow": lambda clock, renderer, seed: modelled(clock, turning_slow(renderer), 0, seed),
    "0.5% late": lambda clock, renderer, seed: modelled(clock, renderer, 0.005, seed),
    "in bursts": lambda clock, renderer, seed: modelled(clock, renderer, 0.005, seed, burst=10),
}


def dropped_in_a_run(rule, renderer, runs, machine="quiet"):
    return fmean(MACHINES[machine](rule(), renderer, seed).dropped for seed in range(runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="of five minutes, for each row")
    runs = parser.parse_args().runs
    print("| Late for other reasons | SD of key times, ms | Worst run | Runs over 1.5 ms |")
    for share in (0, 0.001, 0.002, 0.003, 0.005, 0.01, 0.02):
        sds = key_sds_ms(share, runs)
        over = sum(sd > 1.5 for sd in sds)
        print(f"| {share:.1%} | {pooled(sds):.2f} | {max(sds):.2f} | {over} |", flush=True)
    print("Frames dropped in a run, with those by the rule of 0.1.0 in brackets")
    print("| Drawing takes |", " | ".join(MACHINES), "|")
    for name, renderer in SLOW_RENDERERS.items():
        cells = (
            f"{dropped_in_a_run(FrameClock, renderer, 20, machine):.0f} "
            f"({dropped_in_a_run(FirstRule, renderer, 20, machine):.0f})"
            for machine in MACHINES
        )
        print("|", name, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
