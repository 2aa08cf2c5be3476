# shellcheck shell=bash
# Shared by the tests of check and diff, which load helpers.bash first.

# diffs STATUS GLOB ARGUMENT...
diffs() {
    ends_with "$1" "$2" "$TMRENDER" diff "${@:3}"
}

# checks STATUS GLOB ARGUMENT...
checks() {
    ends_with "$1" "$2" "$TMRENDER" check "${@:3}"
}
