"""Times `cogkiosk score` on tables that are costly for their size, each under a 1 GB cap."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tests.benchmarks.file_limits import KINDS, with_xml

CAP = 1_000_000_000


def distinct_pairs(count: int) -> str:
    rng, lines = Random(0), ["n_blue,n_yellow,correct"]
    for code in rng.sample(range(1000 * 999), count):
        blue, step = divmod(code, 999)
        yellow = (blue + step + 1) % 1000
        blue, yellow = blue + 1, yellow + 1
        seen = rng.gauss(blue, 0.2 * blue) - rng.gauss(yellow, 0.2 * yellow)
        lines.append(f"{blue},{yellow},{int((seen > 0) == (blue > yellow))}")
    return "\n".join(lines)


def _tables() -> Iterator[tuple[str, str, str, bytes]]:
    for count in (10_000, 100_000, 300_000):
        pairs = distinct_pairs(count).encode()
        yield f"{count:,} different pairs of dots", "dot-comparison", "csv", pairs
    wide = with_xml(KINDS["trials.csv"], "<row>", "<c/>", 10**7, "</row>")
    yield "a workbook with a row of ten million cells", "change-detection", "xlsx", wide
    empty = b"set_size,changed,response\n" + b"," * 999_000 + b"\n6,1,same\n"
    yield "a CSV row of a million empty cells", "change-detection", "csv", empty


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| Table | Outcome | Seconds | Peak memory, MB |\n|---|---|---|---|")
    for title, test, suffix, data in _tables():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"table.{suffix}")).write_bytes(data)
            began = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "cogkiosk", "score", test, path],
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
            )
            _, status, usage = os.wait4(process.pid, 0)
        outcome = {0: "scored", 2: "refused"}.get(os.waitstatus_to_exitcode(status), "crashed")
        seconds = time.perf_counter() - began
        print(f"| {title} | {outcome} | {seconds:.1f} | {usage.ru_maxrss * 1024 / 1e6:.0f} |")


if __name__ == "__main__":
    main()
