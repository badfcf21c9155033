# shellcheck shell=bash disable=SC2154,SC2034
# What the checks of the .deb share: a minimal Debian, which has no Python, and a site's choices.
# Mounts made in a namespace of our own vanish with it, however this ends.
[ -n "${IN_NAMESPACE:-}" ] || IN_NAMESPACE=1 exec unshare --mount "$0" "$@"
out=$1 work=$2 shots=$3
. "$packaging/checks/shared.sh"
scratch=$(mktemp -d -p "$work")
system=$scratch/debian
trap stop_screen EXIT
deb=$out/cogkiosk_${version}_amd64.deb

sources=$(find /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources -size +0 2>/dev/null) || true
# shellcheck disable=SC2086
mmdebstrap -q --variant=apt bookworm "$system" $sources \
  --include="passwd,$(dpkg-deb -f "$deb" Depends | sed 's/([^)]*)//g; s/ //g')"
mount -t proc proc "$system/proc"
mount -t tmpfs shm "$system/dev/shm"
clean=(env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive) # and so in the C locale
as_root() { chroot "$system" "${clean[@]}" "$@"; }
as_root useradd -m kiosk
start_screen
user=(chroot --userspec=kiosk:kiosk "$system" env -i PATH=/usr/bin HOME=/home/kiosk DISPLAY="$DISPLAY")
[ -z "$(find "$system/usr/bin" -name 'python*')" ]
cp "$deb" "$system/tmp/new.deb"

data="/srv/výsledky ø"
autostart=$system/etc/xdg/autostart/cogkiosk.desktop
as_root debconf-set-selections <<END
cogkiosk cogkiosk/data-dir string $data
cogkiosk cogkiosk/account string kiosk
cogkiosk cogkiosk/start-at-sign-in boolean true
END
