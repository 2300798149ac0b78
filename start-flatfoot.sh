#!/bin/sh
# Double-click this on Linux. It sets Flatfoot up the first time, and opens its window.
here=$(cd "$(dirname "$0")" && pwd)

# The first start takes a minute and may have something to say, so it gets a terminal.
if [ ! -t 2 ] && [ ! -e "$here/.venv/flatfoot-installed.json" ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "konsole -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal "$here/start-flatfoot.sh" "$@"
    done
fi

# A Mac's own python3 is too old, and asks for Xcode if it is called, so it comes last.
for python in python3.15 python3.14 python3.13 python3.12 python3.11 python3 ""; do
    [ -n "$python" ] && "$python" -c "" 2>/dev/null && break
done
if [ -z "$python" ]; then
    echo "Flatfoot needs Python 3.11 or newer. Install it from python.org, and start this again." >&2
elif "$python" "$here/packaging/run.py" open "$@"; then
    exit 0
fi
[ -t 0 ] && printf "Press Enter to close." && read -r _
exit 1
