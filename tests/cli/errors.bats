#!/usr/bin/env bats
# Bad input: status 2, a message that names the cause, and nothing on disk changed.

load helpers

# damage_cases GOOD_FILE BAD_FILE INPUT PREFIX: INPUT needs BAD_FILE, which is absent, empty or cut short.
damage_cases() {
    cannot_render "$4$2: No such file*" "$3"
    : >"$2"
    cannot_render "$4$2: the file is empty*" "$3"
    head -c -12 "$1" >"$2"
    cannot_render "$4$2:[0-9]*: the file is truncated*" "$3"
}

@test "a missing, truncated or malformed TMX map" {
    damage_cases map.tmx bad.tmx bad.tmx ''
    sed 's|</layer>|</leyer>|' map.tmx >bad.tmx
    cannot_render 'bad.tmx:5: malformed XML*leyer*' bad.tmx
}

@test "a missing, truncated or malformed JSON map" {
    damage_cases map.json bad.json bad.json ''
    sed 's/"layers":/"layers"/' map.json >bad.json
    cannot_render 'bad.json:2: malformed JSON*' bad.json
}

@test "a missing, truncated or malformed tileset" {
    sed 's/tiles.tsx/bad.tsx/' map.tmx >user.tmx
    damage_cases tiles.tsx bad.tsx user.tmx 'user.tmx:*'
    sed 's/"tiles.png"/tiles.png/' tiles.tsx >bad.tsx
    cannot_render '*bad.tsx:2: malformed XML*' user.tmx
    cp map.tmx bad.tsx
    cannot_render '*bad.tsx: this is a map, not a tileset*' user.tmx
}

@test "a missing, truncated or malformed template" {
    element template "$TILES" '<object gid="1" width="4" height="4"/>' >good.tx
    map "$(objects '<object template="bad.tx"/>')" >user.tmx
    damage_cases good.tx bad.tx user.tmx "user.tmx:3: layer 'Things'*"
    element template >bad.tx
    cannot_render '*bad.tx:1: the template has no object*' user.tmx
}

@test "a missing, truncated or malformed member of a world" {
    world map.tmx@0,0 bad.tmx@8,0 >two.world
    damage_cases map.tmx bad.tmx two.world 'two.world:1: *'
    echo '<map <' >bad.tmx
    cannot_render 'two.world:1: *bad.tmx:1: malformed XML*' two.world
    warns 'two.world:1: *bad.tmx*' two.world --allow-missing -o out.png
    cmp out.png expected.png
}

@test "an input that is not a map" {
    world >empty.world
    echo '{"name": "some-package"}' >package.json
    cannot_render 'tiles.tsx: this is a tileset, not a map*' tiles.tsx
    cannot_render 'tiles.png: *neither XML nor JSON*' tiles.png
    echo '[{"a": 1}]' >list.json
    cannot_render 'list.json: not a Tiled map: it is a list' list.json
    cannot_render 'package.json*: not a Tiled map*' package.json
    cannot_render 'empty.world: the world has no maps' empty.world
}

@test "a missing, truncated or malformed atlas of each format" {
    formats=(png jpg bmp gif tga webp)
    for format in "${formats[@]}"; do echo "noise whole.$format 32x32 RGB"; done | images
    for format in "${formats[@]}"; do
        atlas_map "bad.$format" >user.tmx
        cannot_render "user.tmx:*image bad.$format: No such file*" user.tmx
        head -c $(($(stat -c %s "whole.$format") * 3 / 4)) "whole.$format" >"bad.$format"
        cannot_render "user.tmx:*image bad.$format: *truncated*" user.tmx
        { head -c 12 "whole.$format"; repeated 100 '?'; } >"bad.$format"
        cannot_render "user.tmx:*image bad.$format: *@(damaged|truncated|passes the limit)*" user.tmx
    done
}

@test "an atlas with one wrong byte, or a Git LFS pointer in its place" {
    printf '?' | dd of=tiles.png bs=1 seek=50 conv=notrunc status=none
    cannot_render '*tiles.png: the PNG is damaged: IDAT*' map.tmx
    echo 'version https://git-lfs.github.com/spec/v1' >tiles.png
    cannot_render '*tiles.png: this is a Git LFS pointer*git lfs pull*' map.tmx
}

@test "only regular files are read through a map" {
    mkfifo pipe.png
    atlas_map pipe.png >pipe.tmx
    atlas_map /dev/zero >device.tmx
    cannot_render '*pipe.png: not a regular file*' pipe.tmx
    cannot_render '*/dev/zero: not a regular file*' device.tmx
}

@test "an impossible attribute is quoted" {
    while read -r attribute expected; do
        tile_map 1,2/3,4 "$attribute" >bad.tmx
        cannot_render "bad.tmx:1: $expected" bad.tmx
    done <<'END'
orientation=round unknown orientation 'round'; expected *orthogonal*
width=two map width is 'two', but must be a whole number*
width=-2 map width is '-2'*
width=0 *width*above 0
tilewidth=0 map tilewidth is '0'*
END
}

# packed_cells COUNT COMPRESSION. Either name, zlib or gzip, takes a gzip header.
packed_cells() {
    local -A packers=([none]=cat [gzip]=gzip [zlib]=gzip [zstd]=zstd)
    head -c $((4 * $1)) /dev/zero | "${packers[${2:-none}]}"
}

@test "too few or too many cells, in each encoding" {
    for count in 3 5; do
        cells=$(seq -s, "$count")
        wrong="layer 'Ground': *@($count cells, but 2 x 2 is 4|more than*4*)"
        map "$TILES" "$(bare_layer "<data encoding=\"csv\">$cells</data>")" >bad.tmx
        cannot_render "bad.tmx:4: $wrong" bad.tmx
        json_map "$(json_layer "\"data\": [$cells]")" >bad.json
        cannot_render "bad.json:2: $wrong" bad.json
        for compression in '' zlib gzip zstd; do
            packed_cells "$count" "$compression" | packed_map "$compression" >bad.tmx
            cannot_render "bad.tmx:4: $wrong" bad.tmx
        done
    done
    map "$TILES" "$(bare_layer "<data>$(repeated 5 '<tile gid="1"/>')</data>")" >bad.tmx
    cannot_render "bad.tmx:4: $wrong" bad.tmx
}

@test "damaged cell data" {
    for compression in gzip zstd; do
        packed_cells 4 "$compression" | head -c -3 | packed_map "$compression" >bad.tmx
        cannot_render "bad.tmx:4: layer 'Ground': *@(truncated|ends)*" bad.tmx
        echo 'not compressed at all' | packed_map "$compression" >bad.tmx
        cannot_render "bad.tmx:4: layer 'Ground': *damaged*" bad.tmx
    done
    packed_cells 4 '' | packed_map lzma >bad.tmx
    cannot_render "bad.tmx:4: *'lzma'*" bad.tmx
    for cell in x -3 1.5 '' 4294967296; do
        tile_map "1,2/$cell,4" >bad.tmx
        cannot_render "bad.tmx:4: layer 'Ground': @(unexpected*CSV*cell 3|cell 3 is *)" bad.tmx
    done
}

@test "a gid with no tile names its layer and cell" {
    tile_map 1,2,3/4,5,99 >past.tmx
    map '<tileset firstgid="3" source="tiles.tsx"/>' "$(layer 3,3/2,3)" >below.tmx
    map "$TILES" "$(objects '<object id="7" gid="99"/>')" >object.tmx
    cannot_render "past.tmx:3: layer 'Ground', cell 2,1: *9[89]*--allow-missing*" past.tmx
    cannot_render "below.tmx:3: layer 'Ground', cell 0,1: *gid 2*" below.tmx
    cannot_render "object.tmx:4: layer 'Things'*9[89]*" object.tmx
}

@test "entity declarations are refused, and a DOCTYPE's file is never read" {
    { echo '<!DOCTYPE map [<!ENTITY cells "1,2">]>'; tile_map '&cells;/3,4'; } >inner.tmx
    { echo '<!DOCTYPE map [<!ENTITY cells SYSTEM "cells.txt">]>'; tile_map '&cells;/3,4'; } >outer.tmx
    cannot_render "inner.tmx:1: entity declarations are not allowed*'cells'*" inner.tmx
    cannot_render 'outer.tmx:1: entity declarations are not allowed*' outer.tmx
    echo '<!malformed' >map.dtd
    { echo '<!DOCTYPE map SYSTEM "map.dtd">'; cat map.tmx; } >doctype.tmx
    renders_like expected.png doctype.tmx
}

@test "control characters in a message are escaped" {
    json_map '{"type": "imagelayer", "name": "a\u001bb\nc\u009bd", "image": "bell\u0007.png"}' >odd.json
    cannot_render '*a\\x1bb\\x0ac\\xc2\\x9bd*bell\\x07.png*' odd.json
}

@test "Tiled's built-in AutoMapping tileset is explained" {
    sed 's|tiles.tsx|:/automap-tiles.tsx|' map.tmx >rules.tmx
    cannot_render '*:/automap-tiles.tsx is built into the Tiled editor*' rules.tmx
}

@test "a cycle of maps used as images" {
    layer=$(image_layer self.tmx)
    map "$layer" >self.tmx
    atlas_map second.tmx >first.tmx
    atlas_map first.tmx >second.tmx
    cannot_render 'self.tmx:*cycle*' self.tmx
    cannot_render 'first.tmx:*cycle*' first.tmx
}

@test "what the picture does not need may be missing" {
    map "$TILES" '<tileset firstgid="10" source="lost.tsx"/>' "$(tileset lost.png firstgid=20)" \
        "$(layer 1,2/3,4)" "$(layer 10,20/99,0 visible=0)" "$(layer 10,20/0,0 name=Draft)" \
        "$(objects visible=0 '<object template="lost.tx"/>')" >spare.tmx
    renders_like expected.png spare.tmx --hide-layer Draft
    cannot_render '*lost.@(tsx|png)*' spare.tmx
}

@test "a hidden image layer's missing image is a warning, since it could have grown the canvas" {
    tile_map 1,2/3,4 "$(image_layer lost.png visible=0)" >spare.tmx
    warns "spare.tmx:*hidden layer 'Picture'*lost.png*" spare.tmx -o out.png
    cmp out.png expected.png
}

@test "--allow-missing warns once and draws the rest" {
    map "$TILES" "$(layer 1,2/3,4)" "$(image_layer lost.png)" >holed.tmx
    cannot_render '*lost.png*--allow-missing*' holed.tmx
    warns '*lost.png*' holed.tmx --allow-missing --frames 2 -o out.png
    cmp out1.png expected.png
}

@test "-q drops warnings but not errors" {
    renders_like expected.png map.tmx -q --hide-layer Nothing
    cannot_render 'lost.tmx: No such file*' --quiet lost.tmx
}
