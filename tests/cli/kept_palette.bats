#!/usr/bin/env bats
# --keep-palette: outputs with the palette and indices of their atlas.

load helpers

# kept_palette CASE: runs that function of kept_palette.py.
kept_palette() {
    python_script kept_palette "$1"
}

@test "PNG, BMP and GIF keep duplicate and unused entries, at the fewest bits" {
    kept_palette depths
}

@test "interlaced PNG, BMP, GIF and Aseprite atlases give their indices" {
    kept_palette sources
}

@test "colour keys and see-through entries keep their indices, unless they would mix" {
    kept_palette transparency
}

@test "scales, crops, worlds, parts, batches, image layers and tile objects keep indices" {
    kept_palette framing
}

@test "frames and animations keep the palette" {
    kept_palette animation
}

@test "check counts a changed index of the same colour" {
    kept_palette checking
}

@test "diff counts a changed index or palette, between maps, images and folders" {
    kept_palette diffing
}

@test "pieces keep the palette at every zoom" {
    kept_palette pyramids
}

@test "whatever would mix or add colours is refused, with its cause" {
    kept_palette errors
}
