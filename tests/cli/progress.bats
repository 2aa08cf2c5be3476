#!/usr/bin/env bats
# The progress bar.

load helpers

# slowly NAME COMMAND...: the command's map comes through a pipe, over a second after it is opened.
slowly() {
    mkfifo "$1.tmx"
    { sleep 1.1 && cat map.tmx; } >"$1.tmx" &
    "${@:2}" "$1.tmx" -o "$1.png" >"$1.log" 2>&1
}

@test "work of over a second shows a bar and clears it, on a terminal only and not with -q" {
    needs_full_suite 'over a second'
    slowly quiet on_terminal -q 3>&- &
    quiet=$!
    slowly redirected "$TMRENDER" 3>&- &
    redirected=$!
    slowly shown on_terminal 3>&-
    wait "$quiet"
    wait "$redirected"
    assert_like "$(<shown.log)" $'\rtmrender: [[]*] *%\r+( )\r'
    assert_like "$(cat quiet.log redirected.log)" ''
    for name in quiet redirected shown; do cmp "$name.png" expected.png; done
}
