#!/usr/bin/env bash
# Installs, upgrades or removes the tabletop companion on 64-bit Pi OS. Safe to run again.
set -euo pipefail

# Everything compiled comes from apt, which keeps picamera2, libcamera, OpenCV and numpy matched.
readonly PACKAGES=(
    python3-picamera2 python3-opencv python3-gpiozero python3-lgpio python3-aiohttp python3-segno python3-pil
    python3-av python3-babel python3-cattr python3-charset-normalizer python3-platformdirs python3-tomlkit python3-tqdm
    python3-jeepney dnsmasq-base polkitd
    python3-venv python3-pip python3-setuptools python3-wheel avahi-daemon alsa-utils espeak-ng
)
readonly SOURCES=(pyproject.toml README.md LICENSE companion hardware calibration)
readonly UNITS=(companion.service companion-shutdown.path companion-shutdown.service)
readonly PYTHON=/usr/bin/python3
HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE

usage() {
    cat <<'END'
Usage: sudo systemd/install.sh [OPTION]...
Install the tabletop companion as a service, or upgrade it. Games, set-ups and settings are kept.

  --dry-run     print what would be done, and change nothing
  --uninstall   remove the program and the service, and keep the data
  --purge       uninstall, and also delete the data and the service's user
  --root DIR    install under DIR, for testing; apt and running services are left alone
  --help        print this
END
}

say() { printf '%s\n' "$*"; }

fail() {
    say "install.sh: $*" >&2
    exit 1
}

# Every change goes through here.
run() {
    if $dry_run; then say "would run: $*"; else "$@"; fi
}

# For what acts on the running machine, and so cannot be aimed at another root.
on_machine() {
    if [[ $root ]]; then say "skipped under --root: $*"; else run "$@"; fi
}

parse() {
    action=install dry_run=false root=
    while (($#)); do
        case $1 in
            --dry-run) dry_run=true ;;
            --uninstall) [[ $action == purge ]] || action=uninstall ;;
            --purge) action=purge ;;
            --root)
                [[ -d ${2-} ]] || fail "--root needs a folder that exists."
                root=$(readlink -f "$2")
                [[ $root != / ]] || fail "--root needs a folder other than /."
                shift
                ;;
            -h | --help) usage && exit ;;
            *) fail "There is no option '$1'. See --help." ;;
        esac
        shift
    done
    program=$root/opt/companion
    data=$root/var/lib/companion
    units=$root/etc/systemd/system
    launcher=$root/usr/local/bin/companion
    wifi_rule=$root/etc/polkit-1/rules.d/50-companion.rules
}

is_supported() {
    grep -Eqsx 'VERSION_CODENAME="?(bookworm|trixie)"?' "$root/etc/os-release" &&
        [[ -e $root/etc/rpi-issue ]] &&
        [[ $root || $(dpkg --print-architecture) == arm64 ]]
}

check_before_installing() {
    [[ -f $HERE/../pyproject.toml ]] || fail "To install or upgrade, run systemd/install.sh in a checkout."
    if ! is_supported; then
        local problem="This is not 64-bit Pi OS Bookworm or Trixie."
        $dry_run || fail "$problem Write one to the card with Raspberry Pi Imager. On a laptop, see README.md."
        say "$problem A real run would stop here."
    fi
}

has_packages() {
    local states
    states=$(dpkg-query --admindir="$root/var/lib/dpkg" -Wf '${db:Status-Status}\n' "${PACKAGES[@]}" 2>/dev/null) &&
        [[ $(sort -u <<<"$states") == installed ]]
}

install_packages() {
    if has_packages; then return; fi # so an upgrade needs no network
    say "Fetching packages. This is the slow part."
    # A new Pi is often still updating itself.
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
    if ! on_machine "${apt[@]}" update || ! on_machine "${apt[@]}" install -y --no-install-recommends "${PACKAGES[@]}"; then
        fail "apt could not fetch the packages. Check the network and the free space, then run this again."
    fi
}

# Builds beside the release in use, so that a failure or a power cut leaves that one working.
build_release() {
    release=$program/a spare=$program/b
    if [[ $(readlink "$program/current") == a ]]; then release=$program/b spare=$program/a; fi
    say "Building the companion in $release."
    if ! try_to_build; then
        run rm -rf "$release"
        fail "The companion did not build, for the reason above. Any release already installed is untouched."
    fi
}

try_to_build() {
    # pip writes into what it builds, so it gets a copy. Its flags keep it from ever fetching a numpy.
    run rm -rf "$release" &&
        run "$PYTHON" -I -m venv --system-site-packages --without-pip "$release" &&
        run mkdir "$release/source" &&
        run cp -r --no-preserve=mode "${SOURCES[@]/#/$HERE/../}" "$release/source" &&
        run "$release/bin/python" -I -m pip --isolated install --quiet --no-cache-dir \
            --no-deps --no-index --no-build-isolation --ignore-installed "$release/source" &&
        run rm -rf "$release/source" &&
        run install -m 644 "$HERE/silence.py" "$release" &&
        run install -m 755 "$HERE/install.sh" "$HERE/launcher.sh" "$release" &&
        run "$release/bin/python" -I -c 'import cv2, gpiozero, companion.cli.serve' &&
        run sync -f "$release"
}

add_accounts() {
    local owner=${SUDO_USER:-root}
    local accounts=('u companion - "Tabletop companion" /var/lib/companion' 'g video -' 'g gpio -')
    if [[ $owner != root ]] && cut -d: -f1 "$root/etc/passwd" | grep -Fx -- "$owner" >/dev/null; then
        accounts+=("m $owner companion")
    fi
    run systemd-sysusers --root="${root:-/}" --inline "${accounts[@]}"
}

start_service() {
    local unit
    for unit in "${UNITS[@]}"; do run install -D -m 644 "$HERE/$unit" "$units/$unit"; done
    run mkdir -p "${launcher%/*}" "${wifi_rule%/*}"
    run install -m 644 "$HERE/companion.rules" "$wifi_rule"
    run ln -sfn ../../../opt/companion/current/launcher.sh "$launcher"
    run ln -sfn "${release##*/}" "$program/next"
    run mv -T "$program/next" "$program/current"
    run systemctl --quiet --root="${root:-/}" enable companion.service
    on_machine systemctl daemon-reload
    on_machine systemctl --quiet enable --now avahi-daemon.service ||
        say "avahi would not start, so use the Pi's IP address instead of its .local name."
    on_machine systemctl restart companion.service ||
        fail "The service did not start. 'journalctl -u companion -e' says why."
    run rm -rf "$spare"
}

install_companion() {
    check_before_installing
    install_packages
    build_release
    add_accounts
    start_service
    # So that the card, which holds the hotspot's password, falls to the owner's group.
    on_machine chgrp companion "$program"
    run chmod g+s "$program"
    $dry_run || say $'\nInstalled. "companion doctor" checks the camera, the button and the buzzer.'
    run env COMPANION_HOME="$data" "$release/bin/companion" card --output "$program/card.html"
}

uninstall_companion() {
    # Stopped first, while there is still a program to silence the buzzer.
    if [[ -e $units/companion.service ]]; then
        on_machine systemctl stop companion.service companion-shutdown.path
        run systemctl --quiet --root="${root:-/}" disable companion.service
    fi
    run rm -rf "${UNITS[@]/#/$units/}" "$launcher" "$wifi_rule" "$program"
    on_machine systemctl daemon-reload
    if [[ $action == purge ]]; then
        run rm -rf "$data"
        if grep -qs '^companion:' "$root/etc/group"; then run groupdel --force --prefix "${root:-/}" companion; fi
        if grep -qs '^companion:' "$root/etc/passwd"; then run userdel --prefix "${root:-/}" companion; fi
        $dry_run || say "Removed the companion and its data."
    else
        $dry_run || say "Removed the companion. Its data is still in $data; --purge deletes that too."
    fi
}

main() {
    parse "$@"
    [[ $root ]] || $dry_run || ((EUID == 0)) || fail "This needs root. Run it again with sudo."
    umask 022
    PATH=$PATH:/usr/sbin
    if [[ $action == install ]]; then install_companion; else uninstall_companion; fi
}

# Tests load the functions without running them.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
