#!/usr/bin/env bats
# --animate, and still GIFs.

load helpers

animations() {
    python_commands animations "$@"
}

# animated ID TILE:MS...: a tile's entry in its tileset.
animated() {
    local frame frames=
    for frame in "${@:2}"; do
        frames+="<frame tileid=\"${frame%:*}\" duration=\"${frame#*:}\"/>"
    done
    echo "<tile id=\"$1\"><animation>$frames</animation></tile>"
}

# write_map CELLS ENTRIES [MORE]...: a.tmx, on the art in tiles.png.
write_map() {
    sized map "$1" "$(tileset tiles.png "$2")" "$(layer "$1")" "${@:3}" >a.tmx
}

# both ARGUMENT...: a.png and a.gif.
both() {
    renders --animate "$@" -o a.png && renders --animate "$@" -o a.gif && pngcheck -q a.png
}

# both_play FRAME...
both_play() {
    animations "plays a.png 4 $*" "plays a.gif 4 $*"
}

# animates_like_stills ARGUMENT...
animates_like_stills() {
    both "$@" && animations "equals_stills a.png 0 $*" "equals_stills a.gif 0 $*"
}

@test "a frame starts wherever a tile changes, and the loop is the least common multiple" {
    write_map 1,2,3 "$(animated 0 0:100 1:100)$(animated 1 2:250 3:50)"
    both a.tmx
    both_play 100=rbb 100=gbb 50=rbb 50=ryb 100=gbb 100=rbb 50=gbb 50=gyb
}

@test "a later frame holds only what changed" {
    write_map 1,3,3/3,3,2 "$(animated 0 0:100 1:200)$(animated 1 2:200 3:100)"
    both a.tmx
    animations 'stores a.png 0,0,4,4 8,4,12,8' 'stores a.gif 0,0,4,4 8,4,12,8'
}

@test "the loop starts at --advance-animations, and --duration sets its length" {
    write_map 1 "$(animated 0 0:100 1:50 2:100)"
    both a.tmx --advance-animations 100
    both_play 50=g 100=b 100=r
    both a.tmx --advance-animations 370 --duration 400
    both_play 30=g 100=b 100=r 50=g 100=b 20=r
}

@test "a loop of over 60 s is cut with a warning, unless --duration asks for it" {
    write_map 1,2 "$(animated 0 0:7000 1:7000)$(animated 1 2:5500 3:5500)"
    warns 'a.tmx: *over 60 s*--duration*' a.tmx --animate -o cut.png
    renders a.tmx --animate --duration 154000 -o whole.png
    animations 'lasts cut.png 60000 19' 'lasts whole.png 154000 48'
}

@test "tiles that are hidden, cropped away or always the same do not lengthen the loop" {
    write_map 1,2,3 "$(animated 0 0:100 1:100)$(animated 1 3:70 3:70)$(animated 2 2:130 3:130)$(animated 3 0:170 1:170)" \
        "$(layer 4,4,4 visible=0)"
    both a.tmx --crop 0,0,8,4
    both_play 100=ry 100=gy
}

@test "a change that does not show starts no frame" {
    write_map 1,2 "$(animated 0 0:100 1:100)$(animated 1 2:50 3:50)" "$(layer 0,4)"
    both a.tmx
    both_play 100=ry 100=gy
}

@test "a frame that takes no time stops its tile, and the loop shows that" {
    write_map 1 "$(animated 0 0:100 1:50 2:0 3:100)"
    both a.tmx
    both_play 100=r 50=g 1000=b
    write_map 1,2 "$(animated 0 0:250 1:-1)$(animated 1 2:100 3:100)"
    both a.tmx
    both_play 100=rb 100=ry 50=rb 50=gb 100=gy
}

@test "a map with nothing animated gives the still image" {
    both map.tmx
    cmp a.png expected.png
    renders map.tmx -o still.gif
    cmp a.gif still.gif
    images 'stored a.gif GIF' 'shows a.gif 4 rg/by'
}

@test "pixels turn transparent between frames, and back" {
    images 'paint tiles.png 4 rg.b'
    write_map 1,4,2/0,4,4 "$(animated 0 0:100 2:100 1:100 2:100)$(animated 1 2:150 1:100 2:150)"
    both a.tmx
    both_play 100=rb./.bb 50=.b./.bb 50=.bg/.bb 50=gbg/.bb 50=gb./.bb 100=.b./.bb
}

@test "translucent frames replace each other" {
    images 'paint tiles.png 2 rsss.sbb/srs..gbb'
    write_map 1,4,1 "$(animated 0 0:100 1:100 2:100)"
    animates_like_stills a.tmx
    images 'noise tiles.png 32x16 RGBA'
    sized map 1,2 tilewidth=16 tileheight=16 "$(layer 1,2)" \
        "$(tileset tiles.png tilewidth=16 tileheight=16 "$(animated 0 0:100 1:100)")" >a.tmx
    renders a.tmx --animate -o a.png
    animations 'equals_stills a.png 0 a.tmx'
}

@test "the 10 ms steps of a GIF do not drift" {
    write_map 1 "$(animated 0 0:33 1:33 2:4 3:33)"
    both a.tmx --duration 1030
    animations 'lasts a.png 1030 40' 'lasts a.gif 1030 34' 'equals_stills a.gif 0 a.tmx'
}

@test "a frame may outlast what 16 bits can say" {
    write_map 1,3 "$(animated 0 0:70000 1:700010)"
    both a.tmx --duration 770010
    animations 'plays a.png 4 70000=rb 700000=gb 10=gb' 'plays a.gif 4 70000=rb 655350=gb 44660=gb'
}

@test "256 colours are lossless, and more are quantised with one palette" {
    sized map 1,2 tilewidth=16 tileheight=16 "$(layer 1,2)" \
        "$(tileset tiles.png tilewidth=16 tileheight=16 "$(animated 0 0:100 1:100)")" >a.tmx
    for count in 255 256; do
        animations "spectrum tiles.png $count"
        animates_like_stills a.tmx
        renders a.tmx -o still.gif
        renders a.tmx -o still.png
        images 'same still.gif still.png'
    done
    animations 'spectrum tiles.png 257'
    both a.tmx
    animations 'equals_stills a.png 0 a.tmx' 'nears_stills a.gif 1 a.tmx'
}

@test "a GIF holds pixels that cannot be compressed" {
    animations 'unmatched greys.png'
    map width=64 height=32 "$(image_layer greys.png)" >a.tmx
    renders a.tmx -o a.gif
    images 'same a.gif greys.png'
}

@test "the samples' frames equal their stills" {
    for sample in island village; do
        both "$SAMPLES/$sample.tmx" --scale 0.75
        animations "equals_stills a.png 0 $SAMPLES/$sample.tmx --scale 0.75" \
            "nears_stills a.gif 3 $SAMPLES/$sample.tmx --scale 0.75"
    done
}

@test "it works with crops, scales, projections, tile objects and worlds" {
    write_map 2,2,2,2,2/2,2,2,2,2/2,2,2,2,2/2,2,2,1,2/2,2,2,2,2 "$(animated 0 0:100 4:100)" \
        "$(objects '<object gid="1" x="3" y="9" width="6" height="5" rotation="20"/>')"
    world a.tmx@0,0 map.tmx@30,3 a.tmx@-21,13 >a.world
    animates_like_stills a.world
    animates_like_stills a.tmx --crop 5,3,10,12 --scale 3
    for options in '--scale 0.4' '--scale 4 --filter smooth' '--isometric --scale 2 -a' '--bounds content'; do
        read -ra words <<<"$options"
        renders a.tmx "${words[@]}" --animate -o a.png
        animations "equals_stills a.png 0 a.tmx $options"
    done
}

@test "frames may be images of other sizes than their tile" {
    images 'paint small.png 2 rg/by' 'paint large.png 3 y.r/gbw'
    local tiles='<tile id="1"><image source="large.png"/></tile><tile id="2"><image source="tiles.png"/></tile>
        <tile id="0"><image source="small.png"/><animation>
        <frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation></tile>'
    sized map 1,0,0,0,0,0,0,0,3 "$(element tileset firstgid=1 name=art tilewidth=4 tileheight=4 "$tiles")" \
        "$(layer 1,0,0,0,0,0,0,0,3)" >a.tmx
    animates_like_stills a.tmx --scale 3 --filter smooth --bounds content
}

@test "changes far apart are stored without what lies between them" {
    local row
    row=$(repeated 38 3,)
    write_map "1,${row}3/$(repeated 18 "3,${row}3/")3,${row}1" "$(animated 0 0:100 1:100 3:100)"
    animates_like_stills a.tmx
    images 'stored a.png PNG RGBA'
    write_map 1,3 "$(animated 0 0:100 1:100)"
    both a.tmx
    images 'stored a.png PNG P'
}

@test "a long animation is made a part at a time" {
    write_map 1,2 "$(animated 0 0:10 1:10 2:10)$(animated 1 2:70 3:40)"
    both a.tmx --duration 6000
    local frames=() reds=rgb
    for ((i = 0; i < 600; i++)); do
        if ((i % 11 < 7)); then frames+=("10=${reds:i%3:1}b"); else frames+=("10=${reds:i%3:1}y"); fi
    done
    both_play "${frames[@]}"
}

@test "the bytes are the same on any number of threads, in a batch and through a pipe" {
    for format in png gif; do
        renders "$SAMPLES/island.tmx" --scale 1.5 --animate -j 1 -o "one.$format"
        "$TMRENDER" "$SAMPLES/island.tmx" --scale 1.5 --animate -j 5 --format "$format" -o - | cmp - "one.$format"
        renders "$SAMPLES" --scale 1.5 --animate -j 3 -o "batch/{name}.$format"
        cmp "batch/island.$format" "one.$format"
    done
}

@test "other formats, too many frames and a missing later frame are errors" {
    write_map 1 "$(animated 0 0:1 1:1)"
    refuses 'a.jpg: --animate writes APNG or GIF*' a.tmx --animate -o a.jpg
    cannot_render 'a.tmx: *limit of 100000 frames*' a.tmx --animate --duration 1000000000000
    refuses 'a.gif: *GIF limit of 65535 pixels a side*' "$SAMPLES/island.tmx" --scale 103 --animate -o a.gif
    write_map 1 "$(animated 0 0:100 99:100)"
    cannot_render '*a frame of an animation*needs tile 99*' a.tmx --animate
}
