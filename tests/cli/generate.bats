#!/usr/bin/env bats
# tmrender generate.

load helpers

# cells_of MAP: the gids, one a line.
cells_of() {
    grep '^[0-9]' "$1" | tr , '\n' | grep .
}

@test "a seed gives the map that it always has" {
    renders generate --cells 12x3 --seed 7 -o small.tmx
    assert_like "$(grep '^[0-9]' small.tmx | tr -d '\n')" \
        2,3,5,6,3,1,1,2,6,6,6,6,2,1,1,1,2,1,2,6,6,6,6,7,4,1,1,1,2,3,5,5,7,9,8,7
    renders generate --cells 1500x200 --seed 7 -o large.tmx
    assert_like "$(cells_of large.tmx | cksum)" '2502163124 600000'
    renders generate --cells 300x300 --palette 0=red,1=lime,2=blue -o bands.tmx
    assert_like "$(cells_of bands.tmx | cksum)" '3373482915 180000'
    renders generate --cells 300x300 --seed 7 --style random -o random.tmx
    assert_like "$(cells_of random.tmx | cksum)" '3189306789 180000'
}

@test "the seed changes the map, and the number of threads does not" {
    renders generate --cells 500x400 --cell 1 --jobs 1 -o one.png
    renders_like one.png generate --cells 500x400 --cell 1 --jobs 5 --seed 0
    renders generate --cells 500x400 --cell 1 --seed 1 -o other.png
    ends_with 1 '*differ*' cmp one.png other.png
}

@test "terrain of any shape is about half sea, in large pieces" {
    local cells
    for cells in 16x12 200x120 1x300 2000x20; do
        renders generate --cells "$cells" --seed 3 -o "$cells.tmx"
        # The first three tiles are water.
        cells_of "$cells.tmx" | awk '{ wet = $1 <= 3; sea += wet; coast += wet != last; last = wet }
            END { exit !(sea > 0.44 * NR && sea < 0.56 * NR && coast < 0.25 * NR) }'
    done
    assert_like "$(cells_of 200x120.tmx | sort -u | tr -d '\n')" 123456789
    renders generate --cells 1 -o least.png
    images 'size least.png 32x32'
}

@test "a palette's colours share the map equally, in either style" {
    local style
    for style in terrain random; do
        local recipe=(generate --cells 90x90 --style "$style" --palette '5=red,0=lime,9=blue' --cell 2)
        renders "${recipe[@]}" -o "$style.png"
        renders "${recipe[@]}" -o "$style.tmx"
        cells_of "$style.tmx" | sort | uniq -c | awk '$1 < 2550 || $1 > 2850 { exit 1 }'
    done
    images 'colors '{terrain,random}'.png r g b' 'size random.png 180x180'
}

@test "the saved map is the picture, here and in tmxrasterizer" {
    local name
    for name in orthogonal isometric staggered hexagonal; do
        local recipe=(generate --cells 23x17 --seed 2 --cell 12x8 --orientation "$name")
        renders "${recipe[@]}" -o "$name.png"
        renders "${recipe[@]}" -o "maps/$name: <R&D>.tmx"
        [[ -f "maps/$name: <R&D>-tiles.png" ]]
        renders_like "$name.png" "maps/$name: <R&D>.tmx"
    done
    needs_full_suite tmxrasterizer
    for name in orthogonal isometric staggered hexagonal; do
        QT_QPA_PLATFORM=offscreen tmxrasterizer "./maps/$name: <R&D>.tmx" "tiled-$name.png"
        images "same tiled-$name.png $name.png"
    done
}

@test "an image takes the options of any picture" {
    local options=(--scale 1.5 --isometric --background navy --format bmp)
    renders generate --cells 9x7 --cell 4 -o made.tmx
    renders made.tmx "${options[@]}" -o want.png
    renders_like want.png generate --cells 9x7 --cell 4 "${options[@]}"
    "$TMRENDER" generate --cells 9x7 --cell 4 "${options[@]}" -o - | cmp - want.png
    warns "*'Grund'*" generate --cells 2 --hide-layer Grund -o out.png
}

@test "neither the map nor its atlas replaces a file" {
    refuses 'map.tmx exists*' generate --cells 4 -o map.tmx
    refuses '*map.tmx exists*' generate --cells 4 -o missing/../map.tmx
    cp tiles.png taken-tiles.png
    refuses 'taken-tiles.png exists*' generate --cells 4 -o taken.tmx
    ln -s nowhere link.tmx
    refuses 'link.tmx exists*' generate --cells 4 -o link.tmx
    refuses 'tiles.tsx: refusing*' generate --cells 4 -o tiles.tsx
}

@test "a failure leaves neither file" {
    # shellcheck disable=SC2016 # The inner shell expands them.
    local limited=(bash -c 'ulimit -f 1 && exec "$TMRENDER" generate "$@"' -)
    fails_cleanly 'new.tmx: cannot write*' "${limited[@]}" --cells 100 -o new.tmx
    fails_cleanly 'new-tiles.png: cannot write*' "${limited[@]}" --cells 2 --cell 400 -o new.tmx
    refuses '*a map cannot hold this name*' generate --cells 2 -o $'bell\a.tmx'
}

@test "generate says what is missing or too large" {
    refuses '*--cells WxH' generate -o new.tmx
    refuses '*needs an output*' generate --cells 4
    refuses "*takes no input*'new.tmx'*" generate --cells 4 new.tmx
    refuses '*takes no --atlas' generate --cells 4 --atlas tiles.png -o new.png
    refuses 'new.json: generate writes a .tmx map or an image' generate --cells 4 -o new.json
    refuses '--cells *limit of 1073741824 stored cells' generate --cells 40000x40000 -o new.tmx
    refuses 'new.png: *limit*' generate --cells 32768x32768 -o new.png
    refuses '--style *terrain or random' generate --cells 4 --style caves -o new.png
}
