#!/usr/bin/env bats
# tmrender diff, and the comparison of pixels that it shares with check.

load helpers
load comparing

# json_is EXPRESSION EXPECTED ARGUMENT...: a Python expression of `d`, the output, as JSON.
json_is() {
    local found
    found=$({ "$TMRENDER" diff --json "${@:3}" || (($? == 1)); } | /usr/bin/python3 -c \
        'import json, sys; d = json.load(sys.stdin.buffer); print(json.dumps(eval(sys.argv[1])))' "$1")
    assert_like "$found" "$(printf %q "$2")"
}

# cells_are EXPECTED ARGUMENT...: as in "Ground@1,0 Ground@0,1".
cells_are() {
    json_is '" ".join("{layer}@{x},{y}".format(**cell) for cell in d["cells"])' "\"$1\"" "${@:2}"
}

# chunk X Y GID: 16 x 16 cells, of which only the first has a tile.
chunk() {
    element chunk "x=$1" "y=$2" width=16 height=16 "$3$(repeated 255 ,0)"
}

infinite_map() {
    map infinite=1 "$TILES" "$(layer 1,2/3,4 name=Shown)" \
        "$(bare_layer visible=0 "$(element data encoding=csv "$@")")"
}

@test "equal pictures are silent, with a map or an image on either side" {
    cp expected.png nameless
    diffs 0 '' map.tmx map.json
    diffs 0 '' map.tmx expected.png
    diffs 0 '' nameless map.json
    diffs 0 '' - map.tmx <map.json
    json_is '[d[key] for key in ("equal", "pixels", "box", "cells", "objects")]' '[true, 0, null, [], []]' \
        map.tmx map.json
}

@test "a changed cell is counted, boxed and named" {
    tile_map 1,3/3,4 >new.tmx
    diffs 1 $'16 pixels differ by up to 255 levels, within 4,0,4,4\nlayer \'Ground\': 1 cell changed: 1,0' \
        map.tmx new.tmx
    json_is '[d[key] for key in ("equal", "pixels", "box", "cells")]' \
        '[false, 16, [4, 0, 4, 4], [{"layer": "Ground", "x": 1, "y": 0}]]' map.tmx new.tmx
    json_is '[d["pixels"], d["box"]]' '[64, [8, 0, 8, 8]]' map.tmx new.tmx --scale 2
    cells_are '' expected.png new.tmx
}

@test "one level in one pixel differs, unless an option allows it" {
    /usr/bin/python3 -c 'from PIL import Image
image = Image.open("expected.png").convert("RGBA")
image.putpixel((1, 2), (254, 0, 0, 255))
image.save("one.png")
image.putpixel((6, 7), (255, 255, 0, 243))
image.save("two.png")'
    diffs 1 '1 pixel differs by up to 1 level, within 1,2,1,1' map.tmx one.png
    diffs 1 '1 pixel differs by up to 12 levels, within 6,7,1,1' map.tmx two.png --tolerance 11
    diffs 0 '' map.tmx two.png --tolerance 12
    diffs 1 '2 pixels*within 1,2,6,6' map.tmx two.png --max-diff-pixels 1
    diffs 0 '2 pixels*allows' map.tmx two.png --max-diff-pixels 2
    diffs 1 '1 pixel*1,2,1,1' map.tmx two.png --ignore 0,0,1,8 --ignore 2,0,6,8
    diffs 0 '' map.tmx two.png --ignore 1,2,1,1 --ignore 6,7,1,1
}

@test "transparent pixels are all equal, and faint ones keep their colour" {
    /usr/bin/python3 -c 'from PIL import Image
for name, color in ("clear.png", (0, 0, 0, 0)), ("hidden.png", (9, 8, 7, 0)), ("faint.png", (90, 0, 0, 2)), \
        ("faint.tga", (90, 0, 0, 2)), ("faint.webp", (90, 0, 0, 2)), ("other.tga", (91, 0, 0, 2)):
    Image.new("RGBA", (2, 2), color).save(name, lossless=True)'
    diffs 0 '' clear.png hidden.png
    diffs 0 '' faint.png faint.tga
    diffs 0 '' faint.png faint.webp
    diffs 1 '4 pixels*1 level,*' faint.png other.tga
    diffs 0 '' clear.png faint.png --tolerance 2
}

@test "different sizes differ whatever the tolerance" {
    images 'paint wide.png 1 rr./...' 'paint tall.png 1 rr/../..'
    diffs 1 'the size changed from 3x2 to 2x3; 4 pixels differ, within 0,0,3,3' wide.png tall.png
    diffs 1 'the size changed*' wide.png tall.png --tolerance 255 --max-diff-pixels 99 --ignore 0,0,9,9
}

@test "every kind of PNG is read as its colours, also as an atlas" {
    python_script png_kinds 37x21 1x1 3x2
    local plain
    for plain in *.tga; do
        diffs 0 '' "${plain%.tga}.png" "$plain"
    done
    for plain in 37x21-*.tga; do
        map "$(image_layer "$plain")" >plain.tmx
        map "$(image_layer "${plain%.tga}.png")" >kind.tmx
        diffs 0 "layer 'Picture': image.source: '$plain' -> '${plain%.tga}.png'" plain.tmx kind.tmx
    done
    diffs 1 '*' 37x21-type6-depth8-interlaced.png 37x21-type6-depth16-interlaced.png -o out.png
    diffs 1 '*' 37x21-type6-depth8-plain.tga 37x21-type6-depth16-plain.tga -o want.png
    cmp out.png want.png
}

@test "the picture has the changes in red, and a box round each cluster" {
    tile_map 1,1,1,1,1,1,1,1,1,1/1,1,1,1,1,1,1,1,1,1/1,1,1,1,1,1,1,1,1,1 >a.tmx
    tile_map 1,1,1,1,1,1,1,1,1,1/1,2,1,1,1,1,1,1,0,1/1,1,1,1,1,1,1,1,1,1 >b.tmx
    diffs 1 '32 pixels*' a.tmx b.tmx -o out.png
    images 'size out.png 40x12' 'colors out.png r 0060ffff b7b7b7ff' \
        'at out.png 4,4=r 7,7=r 32,4=r 2,2=0060ffff 9,6=0060ffff 30,9=0060ffff 20,2=b7b7b7ff 3,3=b7b7b7ff'
    "$TMRENDER" diff a.tmx b.tmx -o - >piped.png 2>said || (($? == 1))
    cmp out.png piped.png
    grep -q '^32 pixels' said
}

@test "the result does not depend on the threads" {
    diffs 1 '*' "$SAMPLES/island.tmx" "$SAMPLES/village.tmx" --scale 1.5 -j 1 -o one.png
    diffs 1 '*' "$SAMPLES/island.tmx" "$SAMPLES/village.tmx" --scale 1.5 -j 5 -o five.png
    cmp one.png five.png
}

@test "pictures wider than a piece, and larger than memory, are streamed" {
    map width=40000 height=1 "$TILES" "$(layer 1)" >a.tmx
    map width=40000 height=1 "$TILES" "$(layer 1)" "$(layer 2 name=Far x=39999)" >b.tmx
    renders b.tmx -o b.png
    diffs 1 '16 pixels*within 159996,0,4,4' a.tmx b.png --format png -o out.png
    images 'at out.png 159996,0=r 159999,3=r 159995,0=w'
    skip_if_sanitized "the sanitizers take memory of their own"
    renders map.tmx --scale 1000 -o vast.png
    ends_with 0 '' within 64 diff map.tmx vast.png --scale 1000 -o out.png
}

@test "storing a map in another way changes no cell" {
    local second='<tileset firstgid="FIRST" name="more" tilewidth="4" tileheight="4"><image source="more.png"/></tileset>'
    cp tiles.png more.png
    map "$TILES" "${second/FIRST/6}" "$(layer 1,7/2147483651,0)" >a.tmx
    map "${second/FIRST/1}" "$(tileset tiles.png firstgid=100)" "$(layer 100,2/2147483750,0)" >b.tmx
    mkdir copy
    cp b.tmx tiles.png more.png copy
    printf '\1\0\0\0\2\0\0\0\3\0\0\0\4\0\0\0' | gzip | packed_map gzip >packed.tmx
    local storage="tileset 'art': source: 'tiles.tsx' -> 'embedded'?tileset 'more': order: 2 -> 1"
    diffs 0 "$storage" a.tmx b.tmx
    diffs 0 "$storage" a.tmx copy/b.tmx
    diffs 0 '' packed.tmx map.json
}

@test "another tileset or another flip changes a cell, even if no pixel does" {
    cp tiles.png more.png
    map "$TILES" "$(tileset more.png firstgid=6)" "$(layer 1,2/3,4)" >a.tmx
    map "$(tileset more.png)" "$(tileset tiles.png firstgid=6)" "$(layer 1,7/2147483656,9)" >b.tmx
    diffs 0 "layer 'Ground': 2 cells changed: 0,0 0,1?tileset *" a.tmx b.tmx
}

@test "hidden and sparse layers count, in reading order, however far apart" {
    infinite_map "$(chunk -16 0 1)" "$(chunk 16000000 -32 1)" "$(chunk 16000000 16000000 2)" >a.tmx
    infinite_map "$(chunk -16 0 1)" "$(chunk 5 3 1)" "$(chunk 16000000 16000000 3)" >b.tmx
    cells_are 'Ground@16000000,-32 Ground@5,3 Ground@16000000,16000000' a.tmx b.tmx --size 8
    infinite_map "$(chunk 0 0 1)" >a.tmx
    map "$TILES" "$(layer 1,2/3,4 name=Shown)" "$(layer 1,0/0,4 visible=0)" >b.tmx
    cells_are 'Ground@1,1' a.tmx b.tmx
}

@test "layers pair by path, then by id" {
    map "$TILES" "$(layer 1,2/3,4 id=1)" "$(element group name=Up "$(layer 0,0/0,1 id=2)")" \
        "$(layer 0,1/0,0 id=3 name=Gone)" >a.tmx
    map "$TILES" "$(element group name=Up "$(layer 0,0/0,2 id=9 opacity=0.5)")" \
        "$(layer 1,2/1,4 id=1 name=Floor)" >b.tmx
    cells_are 'Gone@1,0 Up/Ground@1,1 Floor@0,1' a.tmx b.tmx
    diffs 1 "*layer 'Gone': removed*layer 'Up/Ground': opacity: 1 -> 0.5
layer 'Floor': name: 'Ground' -> 'Floor'?layer 'Up': order: 2 -> 1" a.tmx b.tmx
}

@test "objects are added, removed, or changed in named fields" {
    map "$TILES" "$(objects '<object id="1" name="door" x="1"/>' '<object id="2" x="5"/>' \
        '<object id="3" gid="1" y="4"/>' '<object id="5"><text>a</text></object>')" "$(objects name=Other)" >a.tmx
    map '<tileset firstgid="7" source="tiles.tsx"/>' "$(objects '<object id="3" gid="7" y="4"/>' \
        '<object id="1" name="door" x="2" type="exit"/>' '<object id="4" name="key"/>')" \
        "$(objects name=Other '<object id="5"><text>b</text></object>')" >b.tmx
    diffs 0 "layer 'Things': object 2 removed
layer 'Things': object 4 'key' added
layer 'Things': object 1 'door': class: none -> 'exit'
layer 'Things': object 1 'door': x: 1 -> 2
layer 'Other': object 5: layer: 'Things' -> 'Other'
layer 'Other': object 5: text: 'a' -> 'b'
layer 'Things': object 3: order: 3 -> 1" a.tmx b.tmx --hide-object-layers
    json_is 'd["objects"][1]' \
        '{"layer": "Things", "id": 1, "name": "door", "change": "changed", "fields": ["class", "x"]}' a.tmx b.tmx
}

@test "the six digits of TMX equal the fifteen of JSON" {
    map "$TILES" "$(objects '<object id="1" x="46.3333" y="1.5"/>')" >a.tmx
    json_map '{"type": "objectgroup", "name": "Things", "color": "#ff0000",
        "objects": [{"id": 1, "x": 46.3333333333333, "y": 1.5001}]}' >b.json
    diffs 0 "layer 'Things': object 1: y: 1.5 -> 1.5001" a.tmx b.json --hide-shapes
}

@test "bare grids pair their layers whatever the files are called" {
    echo 0,1 >a.csv
    echo 0,2 >b.csv
    cells_are 'b@1,0' a.csv b.csv --atlas tiles.png --atlas-tile 4
}

@test "worlds pair their maps" {
    mkdir new
    cp map.* tiles.* new
    tile_map 1,2/3,1 >new/map.tmx
    world map.tmx@0,0 map.json@8,0 >all.world
    world map.json@8,0 map.tmx@0,0 >new/all.world
    json_is 'd["cells"]' '[{"map": "map.tmx", "layer": "Ground", "x": 1, "y": 1}]' all.world new/all.world
}

@test "git's temporary copies, and its file for nothing" {
    mkdir temporary
    tile_map 1,2/3,1 >temporary/map.tmx
    cells_are 'Ground@1,1' temporary/map.tmx map.tmx --base-dir .
    diffs 1 "the size changed from 0x0 to 8x8; 64 pixels*added*4 cells changed*" /dev/null map.tmx -o out.png
    diffs 1 "the size changed from 8x8 to 0x0*" expected.png /dev/null -o out.png
    images 'colors out.png r'
    refuses 'out.png: there are no pixels to draw' diff /dev/null /dev/null -o out.png
}

@test "names stay text" {
    # shellcheck disable=SC2016 # The dollar sign is part of the name.
    local name='&quot;&lt;/script&gt; $x&#10;../&#x9b;é'
    map "$TILES" "$(layer 1,2/3,1 "name=$name" id=1)" "$(objects "<object name=\"$name\"/>")" >b.tmx
    map "$TILES" "$(layer 1,2/3,4 "name=$name" id=1)" "$(objects)" >a.tmx
    # shellcheck disable=SC2016
    local json='"\"</script> $x\n../\u009b\u00e9"'
    json_is '[d["cells"][0]["layer"], d["objects"][0]["name"]]' "[$json, $json]" a.tmx b.tmx
    diffs 1 "*layer '\"</script> \$x\\\\x0a../\\\\xc2\\\\x9bé': 1 cell*" a.tmx b.tmx
}

@test "--force replaces a file of the user's, but none that the run may read" {
    echo 'My notes' | tee notes.md >notes.png
    refuses 'notes.md: refusing*--force replaces it' diff map.tmx old.png --markdown notes.md
    ends_with 1 '*' "$TMRENDER" diff map.tmx /dev/null --markdown notes.md -o notes.png --force
    grep -q 'tmrender diff' notes.md
    echo 'My remark' | cat - notes.md >edited.md
    refuses 'edited.md: *edited since*' diff map.tmx old.png --markdown edited.md
    echo --scale=2 >options
    for kept in tiles.png map.tmx options; do
        refuses "$kept: refusing*" diff . . @options --markdown "$kept" --force
    done
    refuses 'tiles.png: refusing*' diff map.tmx old.png -o tiles.png --force
}

@test "errors are status 2, and destroy nothing" {
    head -c -1 expected.png >cut.png
    atlas_map gone.png >broken.tmx
    refuses 'diff takes two maps, images or folders*' diff map.tmx
    refuses 'only one side*' diff - -
    refuses '--json and*' diff map.tmx map.tmx --json -o -
    refuses 'gone.png: No such file*' diff map.tmx gone.png -o old.png
    refuses 'broken.tmx*gone.png*' diff map.tmx broken.tmx -o old.png
    refuses 'cut.png: the PNG is truncated' diff map.tmx cut.png -o old.png
    refuses 'tiles.png: refusing to overwrite an input*' diff map.tmx old.png -o tiles.png
    refuses 'old.png: refusing to overwrite an input*' diff map.tmx old.png -o old.png
    refuses 'map.json: refusing*--force replaces it' diff old.png old.png -o map.json
    refuses './new.png: --markdown and -o would both*' diff map.tmx old.png -o new.png --markdown ./new.png
    refuses 'r/index.html: --markdown and --report would both*' diff map.tmx old.png --report r --markdown r/index.html
    refuses '*--tolerance*' diff map.tmx map.tmx --tolerance 256
    map width=40000 height=40000 >vast.tmx
    refuses 'vast.tmx: *limit of 16000000000 pixels*' diff map.tmx vast.tmx
}
