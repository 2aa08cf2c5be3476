#!/usr/bin/env bats
# The shell completions, as typed at each shell's prompt.

load helpers

# What is typed before Tab, and the command line that results.
cases() {
    cat <<'END'
pyr|pyramid
help pyr|help pyramid
map.tm|map.tmx
info map.tm|info map.tmx
info the|info the map.tmx
--hide-tile-l|--hide-tile-layers
map.tmx --filter nea|map.tmx --filter nearest
map.tmx --filter=nea|map.tmx --filter=nearest
map.tmx --filter nearest map.j|map.tmx --filter nearest map.json
map.tmx -o ol|map.tmx -o old.png
map.tmx --output=ol|map.tmx --output=old.png
map.tmx --root ti|map.tmx --root tilesets
map.tmx --scale ol|map.tmx --scale ol
info --frame-d|info --frame-d
render --frame-d|render --frame-duration
END
}

# completes SETUP SHELL...
completes() {
    local start to_line_start=$'\001' to_line_end=$'\005'
    mkdir bin home tilesets
    touch 'the map.tmx'
    ln -s "$TMRENDER" bin/tmrender
    {
        echo "$1"
        cases | while IFS='|' read -r start _; do
            printf 'tmrender %s\t%secho %s >>lines\n' "$start" "$to_line_start" "$to_line_end"
        done
        echo exit
    } >keys
    HOME=$PWD/home PATH=$PWD/bin:$PATH TERM=xterm timeout 60 script --quiet --command "${*:2}" /dev/null <keys >screen
    diff <(cases | sed 's/.*|/tmrender /') <(sed 's,/$,,' lines)
}

@test "bash completes commands, options, choices, files and folders" {
    completes "source '$REPO/completions/tmrender.bash'" bash --norc
}

@test "zsh completes them" {
    needs_full_suite zsh
    mkdir functions
    cp "$REPO/completions/tmrender.zsh" functions/_tmrender
    # shellcheck disable=SC2016 # zsh expands it.
    completes 'bindkey -e; fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D' zsh --no-rcs
}

@test "fish completes them" {
    needs_full_suite fish
    completes "source '$REPO/completions/tmrender.fish'" fish --no-config
}

@test "each command offers the options of its --help-all" {
    for command in $("$TMRENDER" --complete '' | sed 1d | cut -f 1); do
        diff <("$TMRENDER" "$command" --help-all | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p') \
            <("$TMRENDER" --complete "$command" - | cut -f 1 | grep -e ^--)
    done
    [[ $command == generate ]]
}

@test "a value or a word after -- is not taken for an option" {
    ends_with 0 none "$TMRENDER" --complete --hide-layer -
    ends_with 0 files "$TMRENDER" --complete --hide-layer --filter ''
    ends_with 0 files "$TMRENDER" --complete -- -
}
