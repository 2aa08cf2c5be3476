# shellcheck shell=bash
# Shared by all the command-line tests. Each test starts in a folder of its own that holds the
# files that setup_suite.bash makes.

REPO=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
export TMRENDER=${TMRENDER:-$REPO/build/tmrender}
export SAMPLES=$REPO/testdata/samples
export DEJAVU=/usr/share/fonts/truetype/dejavu
export TILES='<tileset firstgid="1" source="tiles.tsx"/>'

setup() {
    cp -r "$BATS_SUITE_TMPDIR/fixtures" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

# python_script NAME ARGUMENT...: runs one of the scripts beside this file.
python_script() {
    PYTHONPATH=$REPO/tools OPENBLAS_NUM_THREADS=1 /usr/bin/python3 -B "$REPO/tests/cli/$1.py" "${@:2}"
}

# python_commands NAME COMMAND...: has that script run each command, or else each line of standard input.
python_commands() {
    if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi | python_script "$1"
}

images() {
    python_commands images "$@"
}

# eventually COMMAND...: repeats it until it succeeds. The time limit only ends a test that has hung.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || { echo "never true: $*" >&2 && return 1; }
        sleep 0.01
    done
}

# skip_if_sanitized REASON
skip_if_sanitized() {
    [[ ${TMRENDER_SANITIZED:-} != 1 ]] || skip "$1"
}

# skip_if_static REASON
skip_if_static() {
    [[ $(readelf --program-headers "$TMRENDER") == *INTERP* ]] || skip "$1"
}

reads_svg() {
    [[ $("$TMRENDER" --version) != *'but reading SVG'* ]]
}

needs_svg() {
    reads_svg || skip 'this build reads no SVG'
}

# needs_full_suite WHAT: for a test that is slow, or uses a package that only the full suite installs.
needs_full_suite() {
    [[ ${TMRENDER_QUICK:-} != 1 ]] || skip "needs $1; scripts/test --all runs it"
}

## Running the program

# assert_like TEXT GLOB
assert_like() {
    # shellcheck disable=SC2053 # It is meant as a glob.
    [[ $1 == $2 ]] && return
    printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2
    return 1
}

# ends_with STATUS GLOB COMMAND...: the glob must match all that the command prints.
ends_with() {
    local printed status=0
    printed=$("${@:3}" 2>&1) || status=$?
    assert_like "status $status: $printed" "status $1: $2"
}

# renders ARGUMENT...: succeeds in silence.
renders() {
    ends_with 0 '' "$TMRENDER" "$@"
}

# warns GLOB ARGUMENT...: succeeds with one warning.
warns() {
    local printed
    printed=$("$TMRENDER" "${@:2}" 2>&1) || printed="failed: $printed"
    assert_like "${printed//$'\n'/ AND }" "tmrender: warning: $1" &&
        assert_like "$(wc -l <<<"$printed") line" '1 line'
}

folder_state() {
    find . ! -type d -printf '%p %y %i %s %T@\n' | sort
}

# files_in FOLDER: prints their paths on one line, in order.
files_in() {
    find "$1" -type f -printf '%P\n' | LC_ALL=C sort | paste -sd ' '
}

# fails_cleanly GLOB COMMAND...: status 2 and that message, with no file made, changed or removed.
fails_cleanly() {
    local before
    before=$(folder_state)
    ends_with 2 "tmrender: $1" "${@:2}" && diff <(echo "$before") <(folder_state)
}

# refuses GLOB ARGUMENT...
refuses() {
    fails_cleanly "$1" "$TMRENDER" "${@:2}"
}

# cannot_render GLOB ARGUMENT...: refuses, and spares the output that is already there.
cannot_render() {
    refuses "$@" -o old.png
}

# renders_like REFERENCE ARGUMENT...: the same bytes, which costs far less than decoding them.
renders_like() {
    renders "${@:2}" -o like.png && cmp like.png "$1"
}

# on_terminal ARGUMENT...
on_terminal() {
    script --quiet --return --command "$(printf '%q ' "$TMRENDER" "$@")" /dev/null </dev/null
}

# as_plain_user ARGUMENT...: root keeps its identity, and so its way into the test's folders, but
# must obey permissions.
as_plain_user() {
    local prefix=()
    ((EUID)) || prefix=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
    "${prefix[@]}" "$TMRENDER" "$@"
}

# into_closed_pipe ARGUMENT...: the reader is gone before the program starts.
into_closed_pipe() {
    /usr/bin/python3 -c 'import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
sys.exit(subprocess.call(sys.argv[1:], stdout=writer))' "$TMRENDER" "$@"
}

# within MEGABYTES ARGUMENT...: has the program's status, or 99 if it took more memory. Each thread
# has buffers of its own, so the run gets two processors at most. The time limit only ends a run
# that never would. Sanitizers take memory of their own.
within() {
    local status=0 peak=$BATS_TEST_TMPDIR/peak
    /usr/bin/time --quiet -f %M -o "$peak" taskset --cpu-list "$TWO_PROCESSORS" \
        timeout 600 "$TMRENDER" "${@:2}" || status=$?
    [[ ${TMRENDER_SANITIZED:-} == 1 ]] || (($(<"$peak") < $1 * 1024)) && return "$status"
    echo "the peak was $(<"$peak") kB"
    return 99
}

## Git

# Git reads none of the user's settings, and starts no upkeep that would change files in the background.
isolate_git() {
    export HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR
    unset XDG_CONFIG_HOME XDG_CACHE_HOME
    printf '%s\n' '[user]' name=test email=test@example.invalid '[protocol "file"]' allow=always \
        '[maintenance]' auto=false >"$HOME/.gitconfig"
}

commit() {
    git add --all
    git commit --quiet --allow-empty --message Change
}

## Writing Tiled's files

# element NAME [ATTRIBUTE=VALUE | CONTENT]...: a later attribute replaces an earlier one.
element() {
    local -A attributes=()
    local word tag=$1 content=
    for word in "${@:2}"; do
        if [[ $word =~ ^([a-z]+)=(.*) ]]; then
            attributes[${BASH_REMATCH[1]}]=" ${BASH_REMATCH[1]}=\"${BASH_REMATCH[2]}\""
        else
            content+=$'\n'$word
        fi
    done
    printf '%s' "<$tag" "${attributes[@]}" ">$content"$'\n'"</$1>"$'\n'
}

# The builders below pass their further arguments to `element`.

map() {
    element map orientation=orthogonal width=2 height=2 tilewidth=4 tileheight=4 "$@"
}

# tileset IMAGE
tileset() {
    element tileset firstgid=1 name=art tilewidth=4 tileheight=4 "<image source=\"$1\"/>" "${@:2}"
}

# sized BUILDER CELLS: cells are rows of gids with slashes between, as in 1,2/3,4.
sized() {
    local first_row=${2%%/*} slashes=${2//[^\/]/}
    local commas=${first_row//[^,]/}
    "$1" "width=$((${#commas} + 1))" "height=$((${#slashes} + 1))" "${@:3}"
}

bare_layer() {
    element layer name=Ground width=2 height=2 "$@"
}

# layer CELLS
layer() {
    sized bare_layer "$1" "<data encoding=\"csv\">${1//\//,}</data>" "${@:2}"
}

# tile_map CELLS: one layer of those cells from tiles.tsx.
tile_map() {
    sized map "$1" "$TILES" "$(layer "$1")" "${@:2}"
}

# atlas_map IMAGE: the first four tiles of that atlas, as in map.tmx.
atlas_map() {
    map "$(tileset "$1")" "$(layer 1,2/3,4)" "${@:2}"
}

# packed_map COMPRESSION: its base64 layer holds the bytes of standard input.
packed_map() {
    map "$TILES" "$(bare_layer "<data encoding=\"base64\" compression=\"$1\">$(base64)</data>")"
}

# image_layer IMAGE
image_layer() {
    element imagelayer name=Picture "<image source=\"$1\"/>" "${@:2}"
}

objects() {
    element objectgroup name=Things 'color=#ff0000' "$@"
}

# text_map WORDS ['ATTRIBUTE="VALUE"...']: a 200 x 100 picture that one text object fills.
text_map() {
    map width=50 height=25 "$(objects "<object width=\"200\" height=\"100\"><text ${2:-}>$1</text></object>")"
}

# json_map LAYERS [TILESETS [MEMBERS]]: two cells by two, like `map`.
json_map() {
    local tiles='{"firstgid": 1, "source": "tiles.tsx"}'
    echo "{\"type\": \"map\", \"orientation\": \"orthogonal\", \"width\": 2, \"height\": 2, ${3:+$3,}
        \"tilewidth\": 4, \"tileheight\": 4, \"tilesets\": [${2:-$tiles}], \"layers\": [$1]}"
}

# json_layer MEMBERS
json_layer() {
    echo "{\"type\": \"tilelayer\", \"name\": \"Ground\", \"width\": 2, \"height\": 2, $1}"
}

# world FILE@X,Y...
world() {
    local member place members=
    for member; do
        place=${member##*@}
        members+="${members:+, }{\"fileName\": \"${member%@*}\", \"x\": ${place%,*}, \"y\": ${place#*,}}"
    done
    echo "{\"type\": \"world\", \"maps\": [$members]}"
}

# pattern_world REGEXP: places maps 8 pixels apart.
pattern_world() {
    echo "{\"patterns\": [{\"regexp\": \"${1//\\/\\\\}\", \"multiplierX\": 8, \"multiplierY\": 8}]}"
}

# repeated COUNT TEXT
repeated() {
    yes "$2" | head -n "$1" | tr -d '\n'
}
