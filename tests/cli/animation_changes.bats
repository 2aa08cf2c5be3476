#!/usr/bin/env bats
# diff and check compare what animations show, and when.

load helpers
load comparing

STORED=$REPO/testdata/release-0.1.0

# Runs commands of animation_changes.py.
pillow() {
    python_commands animation_changes "$@"
}

# blinking_map TILE:MS...: its first cell goes through those frames.
blinking_map() {
    local frame frames=
    for frame; do
        frames+="<frame tileid=\"${frame%:*}\" duration=\"${frame#*:}\"/>"
    done
    sized map 1,4 "$(tileset tiles.png "<tile id=\"0\"><animation>$frames</animation></tile>")" "$(layer 1,4)"
}

@test "animations that agree only at first differ, in pixels or in time" {
    local type
    for type in png gif webp; do
        pillow "animate a.$type 4 100=ry 200=gy 100=by" "animate b.$type 4 100=ry 200=gy 100=br" \
            "animate c.$type 4 100=ry 150=gy 150=by" "animate d.$type 4 100=ry 200=gy" 'paint still.png 4 ry'
        diffs 0 '' "a.$type" "a.$type"
        diffs 1 'at 300 ms, 16 pixels differ by up to 255 levels, within 4,0,4,4' "a.$type" "b.$type" -o changes.png
        diffs 1 'at 250 ms, 16 pixels * 0,0,4,4' "a.$type" "c.$type"
        diffs 1 'at 300 ms, 16 pixels * 0,0,4,4' "d.$type" "a.$type"
        diffs 1 'at 100 ms, *' still.png "a.$type"
        diffs 1 '*"equal":false*"time":100*' "a.$type" still.png --json
    done
    images 'at changes.png 5,1=r'
}

@test "the tolerance holds for each picture of an animation" {
    pillow 'animate a.png 4 100=ry 100=gy 100=by' 'animate b.png 4 100=ry 100=gr 100=rr'
    diffs 1 'at 200 ms, 32 pixels*' a.png b.png --max-diff-pixels 16
    diffs 1 'at 200 ms, 16 pixels*' a.png b.png --ignore 4,0,4,4
    diffs 0 '*' a.png b.png --max-diff-pixels 32
}

@test "the format, the cutting into frames and the length of the loop do not count" {
    pillow 'animate a.png 4 100=ry 200=gy' 'animate a.gif 4 100=ry 200=gy' 'animate a.webp 4 100=ry 200=gy' \
        'animate twice.png 4 100=ry 200=gy 100=ry 200=gy' 'animate thrice.gif 4 100=ry 200=gy 100=ry 200=gy 100=ry 200=gy' \
        'animate cover.png 4 =bb 100=ry 200=gy default_image:1' 'animate hasty.gif 4 0=ry 200=gy' \
        'animate longer.png 4 100=ry 200=gy 100=ry'
    local other
    for other in a.gif a.webp twice.png thrice.gif cover.png hasty.gif; do
        diffs 0 '' a.png "$other"
    done
    diffs 0 '' twice.png thrice.gif
    diffs 1 'at 400 ms, *' a.png longer.png
}

@test "an APNG's disposals, blending and fractions of a second are followed" {
    local r=ff0000ff g=00ff00ff b=0000ffff clear=00000000 half=0000ff80 mixed=7f0080ff
    pillow "assemble parts.png 3 0,1,30,0,0=$r$r$clear 1,2,60,2,1=$half$half 0,1,15,1,1=$g$clear \
2,1,30,0,0=$b 2,1,30,0,1=$clear 2,5,0,0,0=$half" \
        "assemble wholes.png 3 0,1,30,0,0=$r$r$clear 0,1,30,0,0=$r$mixed$half 0,2,30,0,0=$g$r$clear \
0,1,15,0,0=$clear$clear$b 0,1,20,0,0=$clear$clear$half" \
        "assemble outside.png 1 0,1,30,0,0=$r 1,1,30,0,0=$g"
    diffs 0 '' parts.png wholes.png
    diffs 2 'tmrender: outside.png: the APNG is damaged: a frame lies outside*' outside.png outside.png
}

@test "an animation that stops differs from one that goes on" {
    pillow 'animate endless.png 4 100=r 100=g' 'animate once.png 4 100=r 100=g loop:1' \
        'animate once.gif 4 100=r 900=g loop:-1' 'animate often.png 4 100=r 100=g loop:9' \
        'animate often.gif 4 100=r 100=g loop:8'
    diffs 1 'at 200 ms, *' endless.png once.png
    diffs 0 '' once.png once.gif
    diffs 0 '' often.png often.gif
    diffs 1 'the animations agree, but one stops before the other' endless.png often.png
}

@test "damage in a later frame is an error" {
    local type
    for type in png gif webp; do
        pillow "animate a.$type 4 100=ry 200=gy 100=bg"
        head -c -16 "a.$type" >"cut.$type"
        diffs 2 "tmrender: cut.$type: *truncated*" "a.$type" "cut.$type"
    done
}

@test "check --animate guards every frame, and reports the first that differs" {
    blinking_map 0:100 1:200 2:100 >a.tmx
    checks 0 '*2 updated' a.tmx map.tmx --golden g --animate -u
    renders a.tmx --animate -o a.png
    cmp a.png g/a.png
    checks 0 '2 passed, 0 failed' a.tmx map.tmx --golden g --animate
    blinking_map 0:100 1:200 3:100 >a.tmx
    checks 1 'FAIL a.tmx: g/a.png: at 300 ms, 16 pixels*' a.tmx --golden g --animate --report r
    images 'paint old-frame.png 4 by' 'paint new-frame.png 4 yy'
    python_script report_files r a.tmx old-frame.png new-frame.png
    checks 0 '1 passed, 0 failed' a.tmx --golden g --animate --ignore 0,0,4,4
    blinking_map 0:100 >a.tmx
    checks 1 'FAIL a.tmx: g/a.png: at 100 ms, *' a.tmx --golden g --animate
    refuses '--animate checks one file*' check a.tmx --golden g --animate --frames 2
}

@test "an animated golden is guarded, and stays animated, without --animate" {
    blinking_map 0:100 1:200 >a.tmx
    checks 0 '*1 updated' a.tmx --golden g -u
    checks 1 'FAIL*at 100 ms*' a.tmx --golden g --animate
    checks 0 '*1 updated' a.tmx --golden g --animate -u
    blinking_map 0:100 2:200 >a.tmx
    checks 1 'FAIL*at 100 ms*' a.tmx --golden g
    checks 0 '*1 updated' a.tmx --golden g -u
    pillow 'animate wanted.gif 4 100=ry 200=by'
    diffs 0 '' wanted.gif g/a.png
}

@test "diff plays two maps, or a map that meets an animation" {
    blinking_map 0:105 1:200 >a.tmx
    blinking_map 0:105 2:200 >b.tmx
    local edit="tileset 'art': tile 0: animation: '0 for 105 ms, 1 for 200 ms' -> '0 for 105 ms, 2 for 200 ms'"
    diffs 1 "at 105 ms, *$edit" a.tmx b.tmx
    diffs 1 'at 105 ms, *' a.tmx b.tmx --animate
    diffs 0 "$edit" a.tmx b.tmx --animate --duration 100
    renders a.tmx --animate -o a.gif
    diffs 0 '' a.gif a.tmx
    diffs 1 'at 100 ms, *' b.tmx a.gif
}

@test "animations of 0.1.0 equal today's, the map, and Pillow's copies" {
    local type pond=$STORED/maps/pond.tmx
    checks 0 '1 passed, 0 failed' "$pond" --animate --golden "$STORED/animations/pond.png"
    # The pond has more colours than a GIF holds.
    checks 0 '1 passed, 0 failed' "$pond" --animate --golden "$STORED/animations/pond.gif" --tolerance 16
    for type in png gif; do
        checks 1 'FAIL*at 120 ms*' "$pond" --duration 100 --golden "$STORED/animations/pond.$type" --tolerance 16
        renders "$pond" --animate -o "new.$type"
        diffs 0 '' "$STORED/animations/pond.$type" "new.$type"
        pillow "recode $STORED/animations/pond.$type copy.png"
        diffs 0 '' "$STORED/animations/pond.$type" copy.png
    done
}
