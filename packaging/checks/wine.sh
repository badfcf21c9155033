# shellcheck shell=bash disable=SC2154,SC2034
# What the checks of setup.exe and of the MSI share: a fresh prefix, and what an installation means.
. "$packaging/checks/shared.sh"
. "$packaging/windows/wine.sh"
scratch=$(mktemp -d -p "$work")
trap 'stop_wine; stop_screen' EXIT
start_screen
new_prefix "$scratch/prefix" "$work/windows/python/ucrtbase.dll"
c=$WINEPREFIX/drive_c
cd "$c" || exit

cogkiosk() { windows "$program/cogkiosk.exe" "$@"; }

registry() { windows reg query "HKLM\\Software\\$1" /s || true; }

sign_in_entries() { registry 'Microsoft\Windows\CurrentVersion\Run'; }

installed_programs() { registry 'Microsoft\Windows\CurrentVersion\Uninstall'; }

# Wine's MSI service puts them in the user's folders, where Windows uses those of all users.
shortcuts() { find "$c/ProgramData" "$c/users" -name cogkiosk.lnk; }

lacks_cogkiosk() { ! grep -i cogkiosk <<<"$1" || fail "cogkiosk is still named there"; }

# Each expects $program and $data, the folders as Linux names them.
add_history() {
  [ -f "$program/cogkiosk-files/stale" ]
  [ -d "$data" ]
  lacks_cogkiosk "$(windows tasklist)" # a silent installation starts nothing
  cogkiosk simulate subitizing --participant Ľubica --data-dir "Z:$data" >/dev/null
}

assert_upgraded() {
  absent "$program/cogkiosk-files/stale"
  [ -s "$program/LICENCES.txt" ]
  contains "$(shortcuts)" 'Start Menu/Programs/cogkiosk.lnk'
  contains "$(shortcuts)" Desktop/cogkiosk.lnk
  [ "$(installed_programs | grep DisplayVersion | awk '{print $NF}')" = "$version" ]
  contains "$(sign_in_entries)" '--keep-running --only-for=kiosk'
  cogkiosk export --format csv --out 'C:\export' >/dev/null
  grep -q Ľubica "$c/export/runs.csv"
  passed "installs with its choices; an upgrade keeps them, and the history"
  self_test cogkiosk
  passed "self-test"
}

assert_uninstalled() {
  absent "$program"
  lacks_cogkiosk "$(shortcuts; sign_in_entries; installed_programs)"
  contains "$(registry cogkiosk)" DataFolder
  [ -s "$data/history.sqlite3" ]
  passed "uninstalls, and keeps the data"
}
