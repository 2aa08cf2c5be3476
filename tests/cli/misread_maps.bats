#!/usr/bin/env bats
# Maps that could give a wrong picture in silence, and ordinary ones that could be refused.

load helpers

CELLS='"data": [1, 2, 3, 4]'
LFS=$'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345'

# conflicted LINE FILE: prints the file with a merge conflict at that line.
conflicted() {
    sed "$1s/.*/<<<<<<< HEAD\n&\n=======\n&\n>>>>>>> other/" "$2"
}

@test "a layer that would vanish is an error" {
    json_map '{"type": "TileLayer", "name": "A", "width": 2, "height": 2, '"$CELLS}" >a.tmj
    cannot_render "a.tmj:2: layer 'A': unknown type 'TileLayer'; expected tilelayer*" a.tmj
    json_map '{"type": "group", "layers": [{"name": "B"}]}' >a.tmj
    cannot_render "a.tmj:2: layer 'B': unknown type ''*" a.tmj
    for members in '"x": 0' '"data": null' '"data": 7'; do
        json_map "$(json_layer "$members")" >a.tmj
        cannot_render "a.tmj:2: layer 'Ground': the tile layer has no data" a.tmj
    done
    json_map '{"type": "objectgroup", "Objects": []}' >a.tmj
    cannot_render "a.tmj:2: 'Objects' must be written 'objects'" a.tmj
    map "$TILES" "$(bare_layer)" >a.tmx
    cannot_render "a.tmx:3: layer 'Ground': the tile layer has no data" a.tmx
    for name in data layer tileset; do
        sed -E "s/(<\/?)$name/\1${name^}/g" map.tmx >a.tmx
        cannot_render "a.tmx:*: '${name^}' must be written '$name'" a.tmx
    done
    map "$TILES" "$(bare_layer '<data><Tile gid="1"/></data>')" >a.tmx
    cannot_render "a.tmx:4: 'Tile' must be written 'tile'" a.tmx
}

@test "an empty <data>, or no chunks, is an empty layer" {
    for data in '<data encoding="csv"> </data>' '<data encoding="base64" compression="zlib"/>'; do
        tile_map 1,2/3,4 "$(bare_layer "$data")" >a.tmx
        renders_like expected.png a.tmx
    done
    json_map "$(json_layer '"chunks": []')" '' '"infinite": true' >a.tmj
    renders a.tmj -o a.png
    images 'shows a.png 4 .'
}

@test "a gid with no tileset is an error in JSON too" {
    json_map "$(json_layer "$CELLS")" ' ' >a.tmj
    cannot_render "a.tmj:2: layer 'Ground', cell 0,0: gid 1 belongs to no tileset*" a.tmj
    json_map '{"type": "objectgroup", "objects": [{"gid": 1}]}' ' ' >a.tmj
    cannot_render 'a.tmj:2: *gid 1 belongs to no tileset*' a.tmj
}

@test "signed gids are flipped tiles" {
    local placed='<object gid="GID" y="4"/>' cells='"data": [-2147483643, 2, 3, -1073741819]'
    tile_map 2147483653,2/3,3221225477 >want.tmx
    tile_map -2147483643,2/3,-1073741819 >csv.tmx
    json_map "$(json_layer "$cells")" >array.tmj
    renders want.tmx -o want.png
    renders_like want.png csv.tmx
    renders_like want.png array.tmj
    map "$TILES" "$(objects "${placed/GID/2147483653}")" >want.tmx
    map "$TILES" "$(objects "${placed/GID/-2147483643}")" >object.tmx
    renders want.tmx -o want.png
    renders_like want.png object.tmx
    tile_map 1,-1 >a.tmx
    cannot_render "a.tmx:*cell 2 is '-1', but must be*" a.tmx
}

@test "JSON strings may hold raw control characters" {
    local members=$'/* " */ "a": "\x1b\\\\", // "\n "b": "\t,\\"\n\x01"'
    json_map "$(json_layer "$CELLS")" '' "$members" >a.tmj
    renders_like expected.png a.tmj
    json_map "$(json_layer "$CELLS, \"a\": \"$(repeated 50000 $'\x01,')\"")" >a.tmj
    renders_like expected.png a.tmj
}

@test "JSON's escapes and comments may cross the end of a read anywhere" {
    json_map "$(json_layer "$CELLS")" '' '"a": "\/\"\\" /* " **/, "b": 1' >short.tmj
    start=$(grep --byte-offset --only-matching '"a":' short.tmj | cut -d : -f 1)
    for ((before = 5; before < 24; before++)); do
        { printf '{%*s' $((65536 - start - before)) '' && tail -c +2 short.tmj; } >long.tmj
        renders_like expected.png long.tmj
    done
}

@test "an object at nan is left out with a warning" {
    for content in '<object x="nan" y="1"/>' '<object width="-nan"/>' \
        '<object><polygon points="0,0 4,nan 4,4"/></object>'; do
        tile_map 1,2/3,4 "$(objects "$content")" >a.tmx
        warns 'a.tmx:*: the object is left out*' a.tmx -o a.png
        cmp a.png expected.png
    done
}

@test "a hexagon's side may be negative while the rows stay apart" {
    tile_map 1/2/3 orientation=hexagonal hexsidelength=-2 >a.tmx
    renders a.tmx -o a.png
    images 'size a.png 6x6' 'at a.png 0,0=r 5,1=g 0,5=b'
    tile_map 1/2/3 orientation=hexagonal hexsidelength=-4 >a.tmx
    cannot_render "a.tmx:1: map hexsidelength is '-4', but must be a whole number from -2 *" a.tmx
}

@test "a layer's unreadable value is an error only if the picture depends on it" {
    map "$TILES" "$(layer 1,2/3,4 parallaxx=0,5 visible=true)" >a.tmx
    renders_like expected.png a.tmx
    cannot_render "a.tmx:3: layer parallaxx is '0,5', but must be a number*" a.tmx --viewport 4x4
    map "$TILES" "$(element group visible=false "$(layer 1,2/3,4)")" >a.tmx
    cannot_render "a.tmx:3: group visible is 'false', but must be 0 or 1*" a.tmx
    renders_like expected.png a.tmx --ignore-visibility
    tile_map 1,2/3,4 "$(layer 1,2/3,4 name=Top mode=burn)" >a.tmx
    cannot_render "a.tmx:*: layer mode is 'burn', but must be normal, add*" a.tmx
    renders_like expected.png a.tmx --hide-layer Top
    warns "a.tmx:*: layer mode is 'burn'*" a.tmx --allow-missing -o a.png
    cmp a.png expected.png
    map "$(image_layer tiles.png repeatx=yes)" >a.tmx
    cannot_render "*imagelayer repeatx is 'yes'*" a.tmx
}

@test "so is that of a map, a tileset or an object" {
    tile_map 1,2/3,4 staggeraxis=z renderorder=up backgroundcolor=sky >a.tmx
    renders_like expected.png a.tmx
    cannot_render "*map staggeraxis is 'z', but must be y or x*" a.tmx --orientation staggered
    cannot_render "*map backgroundcolor is 'sky'*" a.tmx --background map
    tile_map 1,2/3,4 renderorder=up tilewidth=2 >a.tmx
    cannot_render "*map renderorder is 'up'*" a.tmx
    map "$(tileset tiles.png objectalignment=middle)" "$(layer 1,2/3,4)" "$(objects '<object gid="1"/>')" >a.tmx
    cannot_render "*tileset objectalignment is 'middle'*" a.tmx
    renders_like expected.png a.tmx --hide-object-layers
    atlas_map 'tiles.png" trans="pinkish' >a.tmx
    cannot_render "*image trans is 'pinkish'*" a.tmx
    tile_map 1,2/3,4 "$(objects color=rouge '<object name="a"/>' '<object name="b" visible="false"/>')" >a.tmx
    cannot_render "*objectgroup color is 'rouge'*" a.tmx --hide-object b
    cannot_render "*object visible is 'false'*" a.tmx --hide-object a
    renders_like expected.png a.tmx --hide-object b --hide-shapes
    text_map Hello 'halign="middle"' >a.tmx
    cannot_render "*text halign is 'middle'*" a.tmx
}

@test "a level that is no whole number is an error only when sorting by depth" {
    local level='<properties><property name="z" value="1,5"/></properties>'
    map "$TILES" "$(layer 1,2/3,4 "$level")" >layer.tmx
    map "$(tileset tiles.png "<tile id=\"0\">$level</tile>")" "$(layer 1,2/3,4)" >tile.tmx
    for name in layer tile; do
        renders_like expected.png $name.tmx
        cannot_render "$name.tmx:*: property value is '1,5', but must be a whole number*" $name.tmx --depth-sort
    done
}

@test "a tint that is no colour is ignored with a warning" {
    map "$TILES" "$(layer 1,2/3,4 tintcolor=123456)" >a.tmx
    warns "a.tmx:3: layer tintcolor is '123456', but must be a colour*it is ignored" a.tmx -o a.png
    cmp a.png expected.png
}

@test "--show-layer of only invisible layers is an error" {
    map "$TILES" "$(element group name=All "$(layer 1,2/3,4 visible=0)")" "$(layer 0,0/0,0 name=Top)" >a.tmx
    cannot_render "a.tmx: only invisible layers*'Ground'*--ignore-visibility*" a.tmx --show-layer Ground
    cannot_render 'a.tmx: only invisible layers*' a.tmx --show-layer All
    renders_like expected.png a.tmx --show-layer Ground --ignore-visibility
    renders a.tmx --show-layer Ground --show-layer Top -o a.png
}

@test "an atlas that no longer has its recorded columns gets a warning" {
    images 'paint wide.png 4 rgby'
    atlas_map 'wide.png" width="8" height="8' >a.tmx
    warns "wide.png is 16 x 4 and has 4 columns, but tileset 'art' records 8 x 8 and 2 columns*" a.tmx -o a.png
    images 'shows a.png 4 rg/by'
    json_map "$(json_layer "$CELLS")" '{"image": "wide.png", "tilewidth": 4, "tileheight": 4, "columns": 3}' >a.tmj
    warns 'wide.png is 16 x 4 *records 3 columns*' a.tmj -o a.png
    atlas_map 'wide.png" width="17" height="99' >a.tmx
    renders a.tmx -o a.png
}

@test "a project's drawFill and useAs are honoured" {
    local class='{"propertyTypes": [{"type": "class", "name": "Zone", "color": "#ff0000ff", MEMBERS}]}'
    map width=5 height=5 "$(objects '<object type="Zone" x="2" y="2" width="16" height="16"/>')" >a.tmx
    echo "${class/MEMBERS/'"drawFill": false, "useAs": ["tile", "object"]'}" >a.tiled-project
    renders a.tmx --project a.tiled-project -o a.png
    images 'at a.png 10,1=b 10,10=.'
    echo "${class/MEMBERS/'"drawFill": false, "useAs": ["property", "layer"]'}" >a.tiled-project
    renders a.tmx -o want.png
    renders_like want.png a.tmx --project a.tiled-project
}

@test "a world's pattern passes over hidden files, but not over members that lost their content" {
    pattern_world 'm_(\d+)_(\d+)' >a.world
    cp map.json m_0_0.json
    touch ._m_1_0.tmx .m_2_0.json m_0_0.lock
    renders_like expected.png a.world
    touch m_1_0.json
    cannot_render 'a.world:1: map m_1_0.json: the file is empty*' a.world
    echo "$LFS" >m_1_0.json
    cannot_render 'a.world:1: map m_1_0.json: *Git LFS pointer*' a.world
    ln -sf gone m_1_0.json
    cannot_render 'a.world:1: map m_1_0.json: No such file*' a.world
    pattern_world 'm_(\d+)_(\d+)\.lock' >a.world
    cannot_render 'a.world:1: map m_0_0.lock: the file is empty*' a.world
}

@test "LFS pointers and merge conflicts are named, in every kind of file" {
    echo "$LFS" | tee a.tmx a.world a.tx >a.tsx
    cannot_render 'a.tmx: this is a Git LFS pointer*' a.tmx
    cannot_render 'a.world: this is a Git LFS pointer*' a.world
    map '<tileset firstgid="1" source="a.tsx"/>' "$(layer 1,2/3,4)" >b.tmx
    cannot_render '*tileset a.tsx: this is a Git LFS pointer*' b.tmx
    map "$(objects '<object template="a.tx"/>')" >b.tmx
    cannot_render '*template a.tx: this is a Git LFS pointer*' b.tmx
    for line in 1 2; do
        conflicted $line map.tmx >a.tmx
        conflicted $line map.json >a.tmj
        cannot_render 'a.tmx: *merge conflict*' a.tmx
        cannot_render 'a.tmj: *merge conflict*' a.tmj
        conflicted $line map.tmx | cannot_render 'standard input: *merge conflict*' -
    done
    map "$(bare_layer width=999 height=999 "<data encoding=\"csv\">
$(repeated 90000 1,)
</data>")" >long.tmx
    conflicted 4 long.tmx >a.tmx
    cannot_render 'a.tmx: *merge conflict*' a.tmx
}

@test "other editors' levels are refused by name" {
    echo '{"__header__": {"app": "LDtk"}, "jsonVersion": "1.5.3", "levels": []}' >a.ldtk
    echo '{"identifier": "Level_0", "layerInstances": []}' >a.ldtkl
    echo '{"ogmoVersion": "3.4.0", "width": 8, "height": 8, "layers": [{"data": [-1]}]}' >a.json
    echo '<level width="8" height="8"/>' >a.oel
    cannot_render 'a.ldtk: *LDtk*' a.ldtk
    cannot_render 'a.ldtkl: *LDtk*' a.ldtkl
    cannot_render 'a.json: *Ogmo*' a.json
    cannot_render 'a.oel: *Ogmo*' a.oel
    world a.json@0,0 >a.world
    cannot_render 'a.world:1: map a.json: *Ogmo*' a.world
}

@test "the pixel limit's message says what stretches the canvas" {
    local chunk='<chunk x="PLACE" y="PLACE" width="1" height="1">1</chunk>'
    map infinite=1 "$TILES" "$(bare_layer "<data encoding=\"csv\">${chunk//PLACE/0}</data>")" \
        "$(bare_layer name=Stray "<data encoding=\"csv\">${chunk//PLACE/16}${chunk//PLACE/160000}</data>")" >a.tmx
    cannot_render "*chunk at cell 0,0 of layer 'Ground'*chunk at cell 160000,160000 of layer 'Stray'*limit*" a.tmx
    tile_map 1 "$(image_layer tiles.png offsety=-9000000)" >a.tmx
    cannot_render "*from layer 'Picture' (a.tmx:*) with its offset of 0,-9000000 to the cells*limit*" a.tmx
    world map.tmx@0,0 map.json@900000,800000 >a.world
    cannot_render '*to the cells of map.json at 900000,800000 in the world*limit*' a.world
    cannot_render 'old.png: the picture would be 8 x 8, past*' map.tmx --max-pixels 9
}

@test "an unknown element with a layer's content is an error, and any other is passed over" {
    sed -E 's/(<\/?)layer/\1tilelayer/g' map.tmx >a.tmx
    cannot_render 'a.tmx:*: unknown type of layer <tilelayer>; expected layer, objectgroup*' a.tmx
    for content in '<object/>' '<image source="tiles.png"/>'; do
        tile_map 1 "$(element group "$(element things "$content")")" >a.tmx
        cannot_render 'a.tmx:*: unknown type of layer <things>*' a.tmx
    done
    tile_map 1,2/3,4 '<editorsettings><export target="a"/></editorsettings><music><track/></music>' >a.tmx
    renders_like expected.png a.tmx
}

@test "an attribute in the wrong letter case is not passed over in silence" {
    sed 's/<layer/& Visible="0"/' map.tmx >a.tmx
    cannot_render "a.tmx:*: 'Visible' must be written 'visible'" a.tmx
    tile_map 1 "$(objects '<object GID="1"/>')" >a.tmx
    cannot_render "a.tmx:*: 'GID' must be written 'gid'" a.tmx
    map "$TILES" "$(bare_layer '<data><tile Gid="1"/><tile/><tile/><tile/></data>')" >a.tmx
    cannot_render "a.tmx:*: 'Gid' must be written 'gid'" a.tmx
    sed 's/<layer/& visible="1" Visible="no" Author="me"/' map.tmx >a.tmx
    renders_like expected.png a.tmx

    json_map "$(json_layer '"data": [1, 2, 3, 4], "offsetX": 4')" >a.tmj
    warns "a.tmj:2: 'offsetX' is ignored; Tiled's key is 'offsetx'" a.tmj -o out.png
    json_map "$(json_layer '"data": [1, 2, 3, 4], "properties": {"Visible": "no"}')" >a.tmj
    renders_like expected.png a.tmj
}
