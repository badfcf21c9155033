"""The installed program in a real window, with real key presses."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from cogkiosk.site.pins import hash_pin
from cogkiosk.storage.store import Store
from tests.helpers import attempts, last_run

VSYNC_DISPLAY = Path(__file__).with_name("vsync-display")
ENTER, J, TOP_ROW_3, NUM_LOCK, NUMBER_PAD_7 = "36", "44", "12", "77", "79"  # X key codes
COGKIOSK = [sys.executable, "-m", "cogkiosk"]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


blocking_screen = needs("Xvfb", "sway", "xdotool")


def output_of(*command, **environment):
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            out, _ = process.communicate(timeout=180)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    assert process.returncode == 0
    return out


@blocking_screen
def test_a_blocking_screen_is_precise():
    # A neighbour on a shared machine can really make a screen uneven for some seconds.
    for _ in range(3):
        timing = json.loads(output_of(VSYNC_DISPLAY, "60", *COGKIOSK, "check-timing", "--json"))
        if timing["problem"] != "uneven":
            break
    assert timing["precise"]
    assert timing["refresh_hz"] == pytest.approx(60, abs=0.5)


@needs("Xvfb", "xvfb-run", "xauth")
def test_an_imitated_vsync_is_not_precise():
    command = ["xvfb-run", "-a", *COGKIOSK, "check-timing", "--json"]
    timing = json.loads(output_of(*command, SDL_VIDEODRIVER="x11"))
    assert (timing["precise"], timing["problem"]) == (False, "imitated")


# Tries to leave a locked kiosk, then gives the PIN on the top row and quits from the staff screen.
TRY_TO_LEAVE = """
import glob, os, subprocess, sys, time
def press(*keys):
    for key in keys:
        subprocess.run(["xdotool", "key", key], check=True)
        time.sleep(0.9)
kiosk = subprocess.Popen([sys.executable, "-m", "cogkiosk"])
(socket,) = glob.glob(os.environ["XDG_RUNTIME_DIR"] + "/sway-ipc.*")
while b'"cogkiosk"' not in subprocess.check_output(["swaymsg", "-s", socket, "-t", "get_tree"]):
    time.sleep(0.2)
time.sleep(1)
subprocess.run(["swaymsg", "-s", socket, "kill"], check=True, capture_output=True)
press("Escape", "alt+F4", "Escape")
assert kiosk.poll() is None
press("39", "11", "13", "15", "17", "36", "19", "10")
sys.exit(kiosk.wait(20))
"""


@blocking_screen
def test_only_the_pin_closes_a_locked_window_in_any_layout(data_dir):
    data_dir.mkdir()
    (data_dir / "settings.toml").write_text(f'mode = "library"\npin = "{hash_pin("2468")}"')
    output_of(VSYNC_DISPLAY, "60", sys.executable, "-c", TRY_TO_LEAVE, XKB_DEFAULT_LAYOUT="fr")
    assert not (data_dir / "cogkiosk.log").exists()


# Presses the given X key codes over and over until enough trials are stored, then kills the kiosk.
PRESS_UNTIL_SAVED = """
import os, sqlite3, subprocess, sys, time
kiosk = subprocess.Popen([sys.executable, "-m", "cogkiosk", "run", sys.argv[1]])
history, saved = os.path.join(os.environ["COGKIOSK_DATA_DIR"], "history.sqlite3"), 0
while saved < 3 and kiosk.poll() is None:
    subprocess.run(["xdotool", "key", "--delay", "150", *sys.argv[2:]], check=True)
    time.sleep(0.3)
    saved = sqlite3.connect(history).execute("SELECT count(*) FROM attempts").fetchone()[0]
kiosk.kill()
kiosk.wait()
"""


@blocking_screen
@pytest.mark.parametrize(
    ("test", "layout", "keys", "response", "frames"),
    [
        ("change-detection", "ru", [J], "changed", 6),
        ("subitizing", "sk", [TOP_ROW_3], 3, 21),
        ("subitizing", "fr", [NUM_LOCK, NUMBER_PAD_7], 7, 21),
    ],
)
def test_keys_answer_by_position_and_survive_a_kill(data_dir, test, layout, keys, response, frames):
    Store(data_dir).close()
    command = [VSYNC_DISPLAY, "60", sys.executable, "-c", PRESS_UNTIL_SAVED, test, ENTER, *keys]
    output_of(*command, XKB_DEFAULT_LAYOUT=layout)
    with closing(Store(data_dir)) as store:
        played = attempts(store, "practice")
        assert [(a.row["response"], a.input) for a in played[:3]] == [(response, "keyboard")] * 3
        # The count follows the measured rate, which a busy machine can put a little off.
        assert all(abs(attempt.flash_frames - frames) <= frames // 10 for attempt in played)
        assert (last_run(store).status, last_run(store).screen) == ("running", (1024, 768))
