#!/usr/bin/env bats
# Where tmxrasterizer is wrong, under the numbers that docs/compatibility.md uses.

load helpers

@test "F1: a tint multiplies translucent pixels and does not bleach them" {
    images 'paint shade.png 8 s'
    map "$(tileset shade.png)" "$(layer 1,0/0,0 'tintcolor=#fffffe')" >tile.tmx
    map "$(image_layer shade.png 'tintcolor=#fffffe')" >image.tmx
    renders tile.tmx -o tile.png
    renders image.tmx -o image.png
    images 'shows tile.png 4 s./..' 'shows image.png 8 s'
}

@test "F2: a tile at a half pixel rounds up and shows only its own pixels" {
    map width=1 height=1 "$TILES" "$(layer 3 offsetx=0.5)" >half.tmx
    renders half.tmx -o out.png
    images 'shows out.png 1x4 .bbbb'
}

@test "F3: a mirrored tile at a fractional position snaps like the others" {
    map height=1 "$TILES" "$(layer 5,$((0x80000005)) offsetx=0.5)" >mirrored.tmx
    renders mirrored.tmx -o out.png
    renders_like out.png mirrored.tmx --no-smoothing
    images 'shows out.png 1x2 .rrggggrr/.bbyyyybb'
}

@test "F4: -a leaves no seams, and an image's edge is not blended with the opposite one" {
    tile_map 1,1,1/1,1,1/1,1,1 >plain.tmx
    map "$(image_layer expected.png)" >image.tmx
    renders plain.tmx -a --scale 1.37 -o plain.png
    renders image.tmx --filter smooth --scale 4 -o image.png
    images 'shows plain.png 16 r' 'at image.png 0,0=r 31,0=g 0,31=b 31,31=y'
}

@test "F5: a shape of no size is centred on its place on an oblique map" {
    for shape in '' ellipse capsule; do
        map orientation=oblique width=20 height=20 skewx=1 \
            "$(objects "<object x=\"50\" y=\"40\">${shape:+<$shape/>}</object>")" >oblique.tmx
        renders oblique.tmx -o "shape$shape.png"
    done
    # The centre is 50 + 40/4, 40. The outline adds 1 all round, and the shadow 2 below.
    images 'ink shape.png 47,29,73,53 2' 'ink shape'{ellipse,capsule}'.png 49,29,71,53 2'
}

@test "F6: an ellipse stays in its frame on an isometric map of tall cells" {
    for shape in ellipse capsule; do
        map orientation=isometric width=4 height=4 tilewidth=32 tileheight=64 \
            "$(objects "<object x=\"64\" y=\"64\" width=\"128\" height=\"128\"><$shape/></object>")" >tall.tmx
        renders tall.tmx -o "$shape.png"
    done
    # The ellipse reaches 32/sqrt(2) to either side of 64,128, and its frame 32.
    images 'ink ellipse.png 31,63,97,195 1' 'at ellipse.png 64,128=ff000032~1 86,128=r~40 91,128=.' \
        'same capsule.png ellipse.png outline'
}

@test "F7: sizes are exact" {
    map width=161 height=161 tilewidth=1 tileheight=1 >161.tmx
    map width=1 height=1 tilewidth=49 tileheight=49 >49.tmx
    map width=25 height=25 >100.tmx
    map orientation=oblique width=6 height=5 tilewidth=13 tileheight=17 skewx=-6 >oblique.tmx
    renders 161.tmx --size 100 -o size.png
    renders 49.tmx --tilesize 16 -o tilesize.png
    renders 100.tmx --scale 0.29 -o scale.png
    renders oblique.tmx -o oblique.png
    images 'size size.png 100x100' 'size tilesize.png 16x16' 'size scale.png 29x29' 'size oblique.png 108x85'
}

@test "F8: a world's canvas holds its maps' layer offsets and image layers" {
    map width=1 height=1 "$TILES" "$(layer 3 offsetx=-4)" "$(image_layer expected.png)" >wide.tmx
    world wide.tmx@100,100 >one.world
    renders one.world -o out.png
    images 'shows out.png 4 brg/.by'
}

@test "F9: a JSON layer with no opacity or visible is drawn" {
    json_map "{\"type\": \"group\", \"layers\": [$(json_layer '"data": [1, 2, 3, 4]')]}" >terse.json
    renders_like expected.png terse.json
}

@test "F10: what is missing is named, and its marker is drawn in order" {
    lost='<tileset firstgid="6" source="lost.tsx"/>'
    map "$TILES" "$lost" "$(layer 1,0/0,0)" "$(layer 6,6/0,0)" "$(layer 0,2/0,0)" >lost.tmx
    json_map "$(json_layer '"data": [3, 0, 0, 0]')" \
        '{"firstgid": 1, "source": "tiles.tsx"}, {"firstgid": 3, "source": "lost.tsx"}' >user.json
    map tilewidth=16 tileheight=16 "$(tileset tiles.png '<tile id="8"/>')" "$(layer 9,0/0,0)" >past.tmx
    map tilewidth=16 tileheight=16 "$(layer 1,0/0,0)" \
        '<tileset firstgid="1"><tile id="0"><image source="lost.png"/></tile></tileset>' >collection.tmx
    cannot_render '*lost.tsx*' lost.tmx
    cannot_render '*lost.tsx*' user.json
    warns '*lost.tsx*' lost.tmx --allow-missing -o order.png
    warns '*lost.tsx*' user.json --allow-missing -o json.png
    warns '*gid 9*holds 5 tiles of 4 x 4' past.tmx --allow-missing -o past.png
    warns '*lost.png*' collection.tmx --allow-missing -o collection.png
    images 'at order.png 0,0=r 4,0=g 5,1=g' 'at json.png 0,0=r 3,3=r 4,4=.' \
        'at past.png 0,0=r 15,8=r 8,2=00000080 16,16=.' 'same collection.png past.png'
}

@test "F11: a JSON tile object with no size takes its tile's" {
    json_map '{"type": "objectgroup", "objects": [{"gid": 2, "x": 4, "y": 4}]}' \
        '{"firstgid": 1, "image": "tiles.png", "tilewidth": 4, "tileheight": 4}' >object.json
    renders object.json -o out.png
    images 'shows out.png 4 .g/..'
}

@test "F12: files are read as they were meant" {
    mkdir Art
    cp tiles.png Art/Ground.PNG
    sed 's/3,4/3,4,/' map.tmx >trailing-comma.tmx
    sed 's/2,3/2,<!-- 7,8 -->3/' map.tmx >comment.tmx
    sed 's/$/\r/' map.tmx | iconv -t UTF-16 >utf-16.tmx
    map "$(layer 1,2/3,4)" "$TILES" >late-tileset.tmx
    cp map.json json.tmx
    sed 's/width="2"/width="2.0"/' map.tmx >decimal.tmx
    atlas_map 'Art\Ground.PNG' >backslash.tmx
    atlas_map art/ground.png >letter-case.tmx
    for name in *.tmx; do renders_like expected.png "$name"; done
}

@test "F13: a JSON chunk with the wrong count of cells is an error" {
    json_map "$(json_layer '"chunks": [{"x": 0, "y": 0, "width": 2, "height": 2, "data": [1, 2, 3]}]')" '' \
        '"infinite": true' >chunk.json
    cannot_render "chunk.json:2: layer 'Ground': the chunk has 3 cells, but 2 x 2 is 4" chunk.json
}

@test "F14: frames of a name with no extension get no dot" {
    renders map.tmx --frames 2 -o v1.0/name
    assert_like "$(echo v1.0/*)" 'v1.0/name0 v1.0/name1'
    cmp v1.0/name1 expected.png
}

@test "F15: translucent text keeps its own colour" {
    text_map HI 'pixelsize="64" color="#80ff8000"' >text.tmx
    renders text.tmx -o out.png
    images 'hue out.png ff800080'
}
