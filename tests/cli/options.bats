#!/usr/bin/env bats
# The call forms, the options' values, and the manual.

load helpers

@test "every call form gives the same file" {
    renders_like expected.png render map.tmx
    renders -o first.png map.tmx
    renders map.tmx second.png
    renders render map.tmx third.png
    renders map.tmx --output=fourth.png
    for name in first second third fourth; do cmp "$name.png" expected.png; done
}

@test "options may follow the map, even under POSIXLY_CORRECT" {
    POSIXLY_CORRECT=1 renders map.tmx out.png --scale 2
    images 'shows out.png 8 rg/by'
}

@test "-- ends the options, and a map may be called render" {
    cp map.tmx ./-dash.tmx
    cp map.tmx render
    renders -- -dash.tmx out.png
    cmp out.png expected.png
    renders_like expected.png ./render
}

@test "Qt's -platform is accepted and ignored" {
    renders_like expected.png -platform offscreen map.tmx
    renders_like expected.png --platform offscreen map.tmx
}

@test "--help opens with examples, on standard output" {
    help=$("$TMRENDER" --help)
    assert_like "$help" 'Render Tiled maps*Examples:*tmrender map.tmx -o out.png*Usage:*--scale FACTOR*'
    [[ $("$TMRENDER" -h) == "$help" ]]
    [[ $("$TMRENDER" render --help) == "$help" ]]
    [[ $(wc -L <<<"$help") -le 80 ]]
}

@test "bare grids, the camera and generate are left to --help-all" {
    [[ $("$TMRENDER" --help | grep -cE -e '--atlas|--viewport|generate') == 0 ]]
    assert_like "$("$TMRENDER" --help-all)" '*Camera:*--viewport*Bare grids*--atlas*The command generate:*--cells*'
}

# Prints the name of every command.
command_names() {
    "$TMRENDER" --complete '' | sed 1d | cut -f 1
}

@test "each command has its own help, which fits one screen" {
    for command in $(command_names); do
        help=$("$TMRENDER" "$command" --help)
        assert_like "$help" "*Examples:*Usage:*tmrender*$command*Common options:*--help-all*"
        [[ $(wc -l <<<"$help") -le 40 ]]
        [[ $("$TMRENDER" "$command" --help-all | wc -L) -le 80 ]]
    done
    cannot_render "--golden is an option of 'tmrender check', not of 'tmrender render'" map.tmx --golden x
}

@test "--version gives the name and three numbers" {
    [[ $("$TMRENDER" --version | head -n 1) =~ ^tmrender\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    [[ $("$TMRENDER" -v) == "$("$TMRENDER" --version)" ]]
}

@test "too few or too many files are named as such" {
    refuses 'no map was given*--help*'
    refuses 'no map was given*' -o out.png
    refuses 'no output was given*-o*' map.tmx
    refuses "--output is '', but must be a name" map.tmx -o ''
    refuses "'b.png' is one file too many*" map.tmx a.png b.png
}

@test "a mistyped or misplaced command is pointed out" {
    refuses "there is no file 'chek'; for the command, start with 'tmrender check'" chek map.tmx
    refuses "there is no file 'info'*'tmrender info'" -q info map.tmx
}

@test "a mistyped option gets the nearest one suggested" {
    cannot_render "unknown option '--scael'; did you mean '--scale'?" map.tmx --scael 2
    cannot_render "unknown option '--hide-layers'; did you mean '--hide-layer'?" map.tmx --hide-layers=a
    cannot_render "unknown option '--antialiasing'; did you mean '--anti-aliasing'?" map.tmx --antialiasing
    cannot_render "unknown option '--iso'; did you mean '--isometric'?" map.tmx --iso
    cannot_render "unknown option '--xylophone'; see 'tmrender --help'" map.tmx --xylophone
    cannot_render "unknown option '-Z'*" map.tmx -Z
}

@test "a long option with one dash is not read as a letter and its value" {
    cannot_render "*did you mean '--scale'?" map.tmx -scale 2
    cannot_render "*did you mean '--size'?" map.tmx -size 2
    refuses "*did you mean '--output'?" map.tmx -output out.png
    renders_like expected.png map.tmx -qa -s1
}

@test "a missing or unwanted value is refused" {
    refuses '--scale needs a value*' map.tmx out.png --scale
    refuses '--output needs a value*' map.tmx -o
    cannot_render '--quiet takes no value' map.tmx --quiet=yes
}

@test "a bad value is quoted, with what would be right" {
    while read -r option value expected; do
        cannot_render "$option is '$value', but must be *$expected*" map.tmx "$option" "$value"
    done <<'END'
--scale 0 number*from*to 4096
--scale -1 number
--scale 1,5 number
--scale 2x number
--scale nan number
--scale inf number
--tilesize 0 whole number
--tilesize 1.5 whole number
--size 64x0 whole number
--size 99999999999999999999 whole number
--jobs 0 whole number
--quality 101 100
--frames -1 whole number
--frame-duration soon whole number
--filter cubic area*nearest*smooth
--compression best fast*small
--format tiff png
--orientation round orthogonal*isometric
--background #12345 #RRGGBB
END
}

@test "a --font-dir that is no folder is refused" {
    text_map Hello >text.tmx
    cannot_render '*nowhere*' text.tmx --font-dir nowhere
}

# Prints each -x and --name on the lines of standard input, once.
option_names() {
    grep -oE -- '(^|[ "])(-[a-zA-Z0]\b|--[a-z][a-z-]*)' | tr -d ' "' | sort -u
}

# Prints the options that have an entry in the given pages of the manual.
manual_entries() {
    grep -h -A1 '^\.TP' "$@" | sed 's/\\f[BIRP]/ /g; s/\\-/-/g' | option_names
}

help_entries() {
    "$TMRENDER" "$1" --help-all | grep -oE -- '^  (-., )?--[a-z-]+' | option_names
}

@test "each option of a command has an entry in its page, or in tmrender(1) if render has it too" {
    for command in $(command_names); do
        pages=("$REPO/man/tmrender.1")
        if [[ -e $REPO/man/tmrender-$command.1 ]]; then pages+=("$REPO/man/tmrender-$command.1"); fi
        diff /dev/null <(comm -23 <(help_entries "$command") <(manual_entries "${pages[@]}"))
    done
}

@test "the manual has no entry for an option that is not there" {
    listed=$(for command in $(command_names); do help_entries "$command"; done)
    diff <(option_names <<<"$listed --platform") <(manual_entries "$REPO"/man/*.1)
}

@test "help and help COMMAND are --help" {
    diff <("$TMRENDER" help) <("$TMRENDER" --help)
    diff <("$TMRENDER" help diff) <("$TMRENDER" diff --help)
    refuses "there is no command 'dif'*" help dif
}
