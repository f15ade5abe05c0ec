#!/bin/sh
# `companion` for the Pi's owner, who shares the service's data folder through the companion group.
me=$(id -un)

in_group() { id -nG "$@" | tr ' ' '\n' | grep -qx companion; }

# A login from before the install lacks the group until sudo looks it up again.
if ! in_group && in_group "$me" && [ -z "${COMPANION_HOME-}" ] && [ "${SUDO_USER-}" != "$me" ]; then
    exec sudo -u "$me" "$0" "$@"
fi
umask 002
exec "$(dirname "$(readlink -f "$0")")/bin/companion" "$@"
