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
    renders whole -o whole-out/
    all_fail cut
}

@test "an image that is damaged within is an error" {
    python_script damaged_images
    all_fail damaged
    grep -q 'adler.png: the PNG is damaged: its pixels do not unpack' said
}
