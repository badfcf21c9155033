# shellcheck shell=bash disable=SC2034,SC2154
# Assertions for both systems. Expects $work and $out, as packaging/build left them.
python=$work/linux/python/bin/python
older=0.0.1
unset COGKIOSK_DATA_DIR COGKIOSK_CERTIFICATE COGKIOSK_TIMESTAMP_URL WAYLAND_DISPLAY SDL_VIDEODRIVER
set -E
trap 'echo "$(basename "$0"), line $LINENO failed: $BASH_COMMAND" >&2' ERR

passed() { echo "ok  $(basename "$0"), $SECONDS s: $*"; }

contains() { grep -qF -- "$2" <<<"$1" || fail "expected '$2' in: $1"; }

absent() { for path; do [ ! -e "$path" ] || fail "$path is still there"; done; }

# exits_with STATUS COMMAND...
exits_with() {
  local status=0
  "${@:2}" || status=$?
  [ "$status" = "$1" ] || fail "status $status, and not $1, from: ${*:2}"
}

# self_test COMMAND...: its checks are held against the source, so that no test can go missing.
self_test() {
  local report
  report=$("$@" self-test --json) || fail "the self-test failed: $report"
  PYTHONPATH=$root "$python" -B "$packaging/checks/self_test_report.py" <<<"$report"
}

# start_screen [SIZE]
# shellcheck disable=SC2120
start_screen() {
  rm -f "$scratch/display"
  Xvfb -displayfd 3 -screen 0 "${1:-1280x720}x24" -noreset -nolisten tcp \
    3>"$scratch/display" 2>/dev/null &
  screen=$!
  for _ in $(seq 600); do [ -s "$scratch/display" ] || sleep 0.1; done
  DISPLAY=:$(cat "$scratch/display")
  export DISPLAY
}

stop_screen() { [ -z "${screen:-}" ] || kill "$screen"; }

# window CHECK DATA COMMAND...
window() {
  "$python" -B "$packaging/checks/window.py" "$1" "$2" "$shots/$(basename "$0")-$1.png" "${@:3}"
}

# clinic STAGE DATA ITS_NAME_THERE COMMAND...
clinic() { "$python" -B "$packaging/checks/upgrade.py" "$1" "$2" "$shots/$(basename "$0").png" "${@:3}"; }
