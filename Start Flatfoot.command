#!/bin/sh
# Double-click this on a Mac. It sets Flatfoot up the first time, and opens its window.
exec sh "$(dirname "$0")/start-flatfoot.sh" "$@"
