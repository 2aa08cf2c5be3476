# shellcheck shell=bash
# Shared by the tests of check and diff, which load helpers.bash first.

# python_script NAME ARGUMENT...: one of those beside this file.
python_script() {
    OPENBLAS_NUM_THREADS=1 /usr/bin/python3 -B "$REPO/tests/cli/$1.py" "${@:2}"
}

# diffs STATUS GLOB ARGUMENT...
diffs() {
    ends_with "$1" "$2" "$TMRENDER" diff "${@:3}"
}

# checks STATUS GLOB ARGUMENT...
checks() {
    ends_with "$1" "$2" "$TMRENDER" check "${@:3}"
}

# peak_is_below MEGABYTES COMMAND...: has the command's status, or 99 if it took more.
peak_is_below() {
    local status=0 peak=$BATS_TEST_TMPDIR/peak
    /usr/bin/time --quiet -f %M -o "$peak" "${@:2}" || status=$?
    (($(<"$peak") < $1 * 1024)) && return "$status"
    echo "the peak was $(<"$peak") kB"
    return 99
}
