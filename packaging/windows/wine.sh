# shellcheck shell=bash
# A throw-away Windows, for building and for checks.
unset WINEPREFIX # never the user's own
export WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase=n,b"

# Windows Python cannot start with its output on a file, and an error box would wait for ever.
windows() {
  timeout "${WINE_TIMEOUT:-600}" wine "$@" </dev/null 2>&1 |
    sed -u -e 's/\r$//' -e '/wine32\|multiarch needs/d'
}

# new_prefix FOLDER UCRTBASE
new_prefix() {
  export WINEPREFIX=$1
  # Not through a pipe, which Wine's own services would hold open.
  HOME=/nonexistent DISPLAY='' timeout 300 wine winecfg -v win10 >/dev/null 2>&1
  wineserver -k || true
  wineserver -w
  # Wine links the desktop and the like to the home folder. The prefix gets its own.
  find "$WINEPREFIX/drive_c/users" -type l -execdir sh -c 'rm "$1" && mkdir "$1"' sh {} \;
  # numpy needs functions that Windows has and Wine 8 lacks.
  cp --remove-destination "$2" "$WINEPREFIX/drive_c/windows/system32/"
  wineserver -p
  timeout 300 wine cmd /c exit >/dev/null 2>&1
}

stop_wine() {
  [ -z "${WINEPREFIX:-}" ] || { wineserver -k && wineserver -w; } || true
}
