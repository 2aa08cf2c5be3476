# shellcheck shell=bash
# For tests of the limits: runs under a cap, and maps that ask for much in few bytes.

# past_limit GLOB ARGUMENT...: cannot_render, in 64 MB or else in $MEGABYTES.
past_limit() {
    fails_cleanly "$1" within "${MEGABYTES:-64}" "${@:2}" -o old.png
}

# copes ARGUMENT...: renders to out.png, likewise.
copes() {
    ends_with 0 '' within "${MEGABYTES:-64}" "$@" -o out.png
}

# numbered COUNT TEXT: the text for each number from 1, which takes the place of any &.
numbered() {
    seq "$1" | sed "s|.*|$2|" | tr -d '\n'
}

# filled_layer SIDE GIDS: a square layer that repeats the gids, which have commas between.
filled_layer() {
    local commas=${2//[^,]/}
    bare_layer "width=$1" "height=$1" \
        "<data encoding=\"csv\">$(repeated $(($1 * $1 / (${#commas} + 1))) "$2,")</data>" "${@:3}"
}

# two_chunks X,Y: an infinite map's layer with tile 1 at 0,0 and there.
two_chunks() {
    bare_layer '<data encoding="csv">' "$(element chunk x=0 y=0 width=1 height=1 1)" \
        "$(element chunk "x=${1%,*}" "y=${1#*,}" width=1 height=1 1)" '</data>' "${@:2}"
}

# blank_svg WIDTH HEIGHT
blank_svg() {
    echo "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"$1\" height=\"$2\"/>"
}

# crowded_world COUNT FILE: the map, that many times in one place.
crowded_world() {
    echo "{\"maps\": [$(repeated $(($1 - 1)) "{\"fileName\": \"$2\"},") {\"fileName\": \"$2\"}]}"
}
