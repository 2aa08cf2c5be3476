#!/usr/bin/env bats
# Aseprite files as source images.

load helpers

# aseprite CASE: runs that function of aseprite.py.
aseprite() {
    python_script aseprite "$1"
}

@test "RGBA, grey and indexed files are read, and a background shows the transparent index" {
    aseprite depths
}

@test "old palettes are read, and a new one takes their place" {
    aseprite palettes
}

@test "raw and compressed cels are placed and clipped, and a link in the first frame is empty" {
    aseprite cels
}

@test "hidden layers, the members of hidden groups and reference layers are left out" {
    aseprite visibility
}

@test "a layer's opacity multiplies its cel's, if the file says that it is valid" {
    aseprite opacity
}

@test "a group has an opacity of its own only in a file that composes groups" {
    aseprite groups
}

@test "a z-index moves a cel past layers, hidden or not, but never below the background" {
    aseprite z_index
}

@test "tilemaps are drawn with their flips" {
    aseprite tilemaps
}

@test "every blend mode follows its definition" {
    aseprite blend_modes
}

@test "the hue mode treats tied channels as Aseprite does" {
    aseprite tied_channels
}

@test "a damaged or unknown Aseprite file is refused, with the cause" {
    aseprite damage
}

@test "a small Aseprite file cannot ask for much work or memory" {
    aseprite limits
}

@test "the fuzzer's Aseprite seeds are pictures" {
    aseprite fuzzer_seeds
}
