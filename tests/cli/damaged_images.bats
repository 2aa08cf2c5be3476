#!/usr/bin/env bats
# A source image that is cut short or damaged never makes a picture.

load helpers
load comparing

# all_fail FOLDER: each of its maps gets one error that names its image, and no picture.
all_fail() {
    local status=0
    "$TMRENDER" "$1" -o out/ 2>said || status=$?
    assert_like "status $status, pictures: $(ls out 2>/dev/null)" 'status 2, pictures: '
    diff <(find "$1" -name '*.tmx' | sort) \
        <(sed -E 's/^tmrender: (.*)\.tmx:1: .* image \1: .*/\1.tmx/' said | sort)
}

@test "an image of any format that is cut at any length is an error" {
    python_script damaged_images
    reads_svg || rm {whole,cut}/*svg*
    renders whole -o whole-out/
    all_fail cut
}

@test "an image that is damaged within is an error" {
    python_script damaged_images
    all_fail damaged
    grep -q 'adler.png: the PNG is damaged: IDAT: incorrect data check' said
    grep -q 'scans.jpg: the JPEG passes the limit of 500 scans' said
    grep -q 'rows.gif: the GIF is damaged: it lacks some of its pixels' said
}

@test "damage in rows of an atlas that a lone map does not draw is an error too" {
    python_script damaged_images
    for name in adler last-filter; do
        map width=1 height=1 "$(tileset "damaged/$name.png")" "$(layer 1)" >top.tmx
        ends_with 2 "*top.tmx:*cell 0,0: image damaged/$name.png: the PNG is damaged*" \
            "$TMRENDER" top.tmx --crop 0,0,1,1 -o out.png
        ends_with 0 '*warning*the PNG is damaged*' "$TMRENDER" top.tmx --allow-missing -o marked.png
    done
    [[ ! -e out.png ]]
}

@test "whole images give the pixels that Pillow reads" {
    python_script damaged_images
    images 'noise whole/large.gif 300x200 P' 'noise whole/bits.gif 300x200 1'
    for name in baseline.jpg grey.jpg progressive.jpg inks.jpg large.gif bits.gif; do
        map width=1 height=1 tilewidth=1 tileheight=1 "$(image_layer "whole/$name")" >shown.tmx
        renders shown.tmx -o out.png
        images "same out.png whole/$name rounding"
    done
}
