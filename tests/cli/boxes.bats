#!/usr/bin/env bats
# --size WxH and --fill.

load helpers

@test "--size WxH shrinks to fit the box, and never enlarges" {
    tile_map 1,2,3,4/1,2,3,4 >wide.tmx
    renders wide.tmx --size 8x100 -o narrow.png
    renders wide.tmx --size 100x2 -o low.png
    renders wide.tmx --size 100x100 -o same.png
    images 'shows narrow.png 2x4 rgby' 'shows low.png 1x2 rgby' 'shows same.png 4x8 rgby'
    cannot_render "--size is '8x0', but must be WxH or N*" wide.tmx --size 8x0
}

@test "no side rounds to less than a pixel, and that pixel is not faded" {
    tile_map "$(repeated 32 1,)$(repeated 31 3,)3" >strip.tmx
    renders strip.tmx --size 2 -o sized.png
    renders strip.tmx --scale 0.0078125 -o scaled.png
    renders map.tmx --crop 0,0,4,4 --scale 0.001 -o dot.png
    images 'shows sized.png 1 rb' 'shows scaled.png 1 rb' 'shows dot.png 1 r'
}

@test "--fill covers the box, and crops round the middle" {
    tile_map 1,2,3,4 >wide.tmx
    renders wide.tmx --fill 16x8 -o up.png
    renders wide.tmx --fill 4x2 --size 1 --scale 9 -o down.png
    renders wide.tmx --fill 2x16 -o tall.png
    renders wide.tmx --crop-cells 0,0,3,1 --fill 6 -o cropped.png
    images 'shows up.png 8 gb' 'shows down.png 2 gb' 'shows tall.png 1x16 gb' 'shows cropped.png 6 g'
}

@test "--fill goes round --center, but stops at the edge" {
    tile_map 1,2,3,4 >wide.tmx
    renders wide.tmx --fill 8 --center 2,0 -o blue.png
    renders wide.tmx --fill 16x8 --center 0,0 -o left.png
    renders wide.tmx --fill 16x8 --center 3,0 -o right.png
    images 'shows blue.png 8 b' 'shows left.png 8 rg' 'shows right.png 8 by'
    cannot_render '--viewport and --fill each set the size*' wide.tmx --fill 8 --viewport 8
}

@test "--fill leaves no clear edge at an awkward scale" {
    tile_map 1,1,1/1,1,1 >red.tmx
    for box in 7x5 5x7 101x33 1x90; do
        renders red.tmx --fill "$box" -o "$box.png"
        echo "shows $box.png $box r"
    done | images
}
