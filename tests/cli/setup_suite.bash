# shellcheck shell=bash
# Makes the files that every test starts with:
#   tiles.png, tiles.tsx   4 x 4 tiles: red, green, blue, yellow, and one with those four as quarters
#   map.tmx, map.json      two cells by two, with the first four tiles
#   expected.png           what they render as
#   old.png                an output of some earlier run

setup_suite() {
    # Tests change folder, so a relative path would not hold.
    TMRENDER=${TMRENDER:+$(realpath "$TMRENDER")}
    TWO_PROCESSORS=$(/usr/bin/python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:2], sep=",")')
    export TWO_PROCESSORS
    load helpers
    mkdir "$BATS_SUITE_TMPDIR/fixtures"
    (
        cd "$BATS_SUITE_TMPDIR/fixtures" || exit
        tileset tiles.png | sed 's/ firstgid="1"//' >tiles.tsx
        tile_map 1,2/3,4 >map.tmx
        json_map "$(json_layer '"data": [1, 2, 3, 4]')" >map.json
        images 'paint tiles.png 2 rrggbbyyrg/rrggbbyyby' 'paint old.png 1 k'
        renders map.tmx -o expected.png
        images 'shows expected.png 4 rg/by'
    )
}
