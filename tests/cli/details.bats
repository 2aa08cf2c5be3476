#!/usr/bin/env bats
# Attributes and custom properties, as diff compares them and info prints them.

load helpers
load comparing

with_rich_sample() {
    cp "$REPO"/tests/cli/rich/* .
    images 'paint tiles.png 4 rg/by'
}

# every_edit_is_named FILE INPUT COUNT
every_edit_is_named() {
    with_rich_sample
    TMRENDER=$TMRENDER ends_with 0 "$3 edits" python_script every_detail "$1" "$2"
}

# json_has EXPRESSION COMMAND...: a Python expression of `d`, the output, is true.
json_has() {
    { "$TMRENDER" "${@:2}" --json || (($? == 1)); } | /usr/bin/python3 -c \
        'import json, sys; d = json.load(sys.stdin.buffer); assert eval(sys.argv[1]), d' "$1"
}

@test "diff names, and info shows, any one edit of a TMX map" {
    every_edit_is_named rich.tmx rich.tmx '1[0-9][0-9]'
}

@test "diff names, and info shows, any one edit of a JSON map and its tilesets" {
    needs_full_suite 'over a second'
    every_edit_is_named rich.tmj rich.tmj '2[0-9][0-9]'
}

@test "diff names, and info shows, any one edit of a tileset" {
    every_edit_is_named rich.tsx rich.tmx '[7-9][0-9]'
}

@test "diff names, and info shows, any one edit of a template" {
    every_edit_is_named door.tx rich.tmx 8
}

@test "diff names, and info shows, any one edit of a world" {
    every_edit_is_named rich.world rich.world 19
}

@test "a map and its JSON export do not differ" {
    with_rich_sample
    diffs 0 '' rich.tmx rich.tmj
    diffs 0 '' rich.tmj rich.tmx
}

@test "values are given, old and new, and the status follows the picture" {
    with_rich_sample
    sed 's/"cave"/"castle"/; s/"north"/"south"/; s/"sword"/"bow"/; s/ locked="1"//; /"indoors"/d' rich.tmx >new.tmx
    diffs 0 "map: property 'indoors': true -> none
map: property 'loot?1?': 'sword' -> 'bow'
map: property 'weather.wind.from': 'north' -> 'south'
layer 'Ground': locked: 1 -> 0
layer 'Above/Things': object 1 'door': property 'destination': 'cave' -> 'castle'" rich.tmj new.tmx
    json_has 'd["attributes"][3] == {"owner": "layer '\''Ground'\''", "name": "locked", "before": "1", "after": "0"}' \
        diff rich.tmx new.tmx
}

# edit_is_listed GLOB FILE SED_SCRIPT: diff prints that for rich.tmx, and info changes too.
edit_is_listed() {
    rm -rf old new
    mkdir old new
    cp rich.* door.tx tiles.png old/
    cp old/* new/
    sed -i "$3" "new/$2"
    diffs 0 "$1" old/rich.tmx new/rich.tmx --hide-shapes
    [[ $(cd old && "$TMRENDER" info rich.tmx) != "$(cd new && "$TMRENDER" info rich.tmx)" ]]
}

@test "a layer's format is listed, in TMX and in JSON" {
    local zlib=eJxjZGBgYAJiZiBmAWIAAGAACw==
    with_rich_sample
    edit_is_listed "layer 'Ground': compression: none -> 'zlib'
layer 'Ground': encoding: 'csv' -> 'base64'" rich.tmx "s|\"csv\">1,2,3,4|\"base64\" compression=\"zlib\">$zlib|"
    edit_is_listed "layer 'Ground': encoding: 'csv' -> 'xml'" rich.tmx \
        's|<data.*|<data><tile gid="1"/><tile gid="2"/><tile gid="3"/><tile gid="4"/></data>|'
    sed "s|\"data\": \\[[^]]*]|\"encoding\": \"base64\", \"compression\": \"zlib\", \"data\": \"$zlib\"|" rich.tmj >packed.tmj
    diffs 0 "*compression: none -> 'zlib'*encoding: 'csv' -> 'base64'" rich.tmj packed.tmj
}

@test "rearranged tiles are listed" {
    with_rich_sample
    edit_is_listed "tileset 'land': tileorder: none -> '3,1'" rich.tsx 's|<tile id="1"|<tile id="3"/>&|'
}

@test "an object's overrides are listed, even those that change no value or hide an edit" {
    with_rich_sample
    edit_is_listed "*object 1 'door': overrides: none -> 'rotation=180'" rich.tmx 's|template=|rotation="180" &|'
    sed -i 's|"destination" value="cave"|"locked" type="bool" value="true"|' rich.tmx
    edit_is_listed "*overrides: 'property locked=false' -> 'property locked=true'" door.tx 's|"false"|"true"|'
}

@test "what Tiled passes over in a template's instance is no override" {
    images 'paint tiles.png 4 rg/by'
    echo '<template><tileset firstgid="1" tilewidth="4" tileheight="4"><image source="tiles.png"/>
        </tileset><object name="box" gid="2" width="4" height="4"/></template>' >box.tx
    map "$(objects '<object id="1" y="4" template="box.tx"/>')" >a.tmx
    for idle in 'gid="0"' 'gid="2147483648"' 'width="0" height="0"' 'width="2"' 'name=""'; do
        sed "s|template=|$idle &|" a.tmx >b.tmx
        diffs 0 '' a.tmx b.tmx
    done
    sed 's|template=|width="2" height="2" &|' a.tmx >b.tmx
    diffs 1 "*overrides: none -> 'height=4, width=4'*" a.tmx b.tmx
}

@test "only the things that moved have a new order" {
    local a='<object id="1"/>' b='<object id="2"/>' c='<object id="3"/>'
    map "$(objects "${a/id/x=\"1\" id}" "$b" "$c")" "$(objects name=B)" "$(element group name=G)" \
        "$(objects name=C id=9)" >a.tmx
    map "$(objects name=B)" "$(element group name=G "$(objects name=C id=9)")" \
        "$(objects "$b" "$c" "${a/id/x=\"1\" id}")" >b.tmx
    diffs 0 "layer 'G/C': group: none -> 'G'
layer 'Things': order: 1 -> 3
layer 'Things': object 1: order: 1 -> 3" a.tmx b.tmx --hide-shapes
}

@test "objects that are equal but for their id are paired first" {
    map "$(objects '<object id="1" name="a" x="1"/>' '<object id="2" name="b" x="2"/>')" >a.tmx
    map "$(objects '<object id="1" name="new"/>' '<object id="2" name="a" x="1"/>' \
        '<object id="3" name="b" x="2"/>')" >b.tmx
    diffs 0 "layer 'Things': object 1 'new' added
layer 'Things': object 2 'a': id: 1 -> 2
layer 'Things': object 3 'b': id: 2 -> 3" a.tmx b.tmx --hide-shapes
}

@test "the tiles whose art changed are named, and an atlas that was only saved again is no change" {
    mkdir new same
    cp map.tmx tiles.tsx new
    cp map.tmx tiles.tsx same
    /usr/bin/python3 -c 'from PIL import Image
image = Image.open("tiles.png").convert("RGBA")
image.save("same/tiles.png", compress_level=0)
for place in (0, 0), (8, 3), (15, 3):
    image.putpixel(place, (1, 2, 3, 255))
image.save("new/tiles.png")'
    diffs 0 '' map.tmx same/map.tmx
    diffs 1 "3 pixels*tileset '*': the art of tiles 0, 2-3 changed" map.tmx new/map.tmx
    json_has 'd["attributes"][0]["tiles"] == [0, 2, 3]' diff map.tmx new/map.tmx
}

@test "a world's members have places, and a shared tileset's change is listed once" {
    mkdir new
    cp map.* tiles.* new
    sed -i 's|</tileset>|<tile id="0" probability="2"/>&|' new/tiles.tsx
    cp map.tmx two.tmx
    cp map.tmx new/two.tmx
    world map.tmx@0,0 two.tmx@8,0 >all.world
    world map.tmx@0,0 two.tmx@0,8 >new/all.world
    diffs 1 "the size*
world: map 'two.tmx': position: '8,0' -> '0,8'
tileset '+([a-z])': tile 0: probability: 1 -> 2" all.world new/all.world
}

@test "info --json has properties, with those of templates and tiles" {
    with_rich_sample
    local file
    for file in rich.tmx rich.tmj; do
        json_has 'd["properties"]["loot"] == [10, "sword", [False], {"heals": 5}]' info $file
        json_has 'd["properties"]["weather"]["wind"] == {"from": "north", "speed": 2}' info $file
        json_has 'd["layers"][0]["properties"] == {"depth": -3}' info $file
        json_has '[o["properties"] for o in d["layers"][3]["objects"][:3]] == [
            {"destination": "cave", "locked": False}, {"swim": True}, {}]' info $file
    done
}

@test "properties stay text on a terminal, however deep they lie" {
    local class='<property name="&#x9b;" type="class"><properties>'
    map "<properties>$(repeated 90 "$class")<property name=\"a\" value=\"&#10;\"/>$(repeated 90 '</properties></property>')</properties>" >deep.tmx
    ends_with 0 "*property '\\\\xc2\\\\x9b' (class)*property 'a' (string): '\\\\x0a'*" "$TMRENDER" info deep.tmx
    json_has '"\x9b" in d["properties"]' info deep.tmx
}

@test "in a collection, only the tiles whose part of an image changed are named" {
    local image='<image source="tiles.png"/>'
    map "$(element tileset firstgid=1 name=parts "<tile id=\"0\" width=\"4\" height=\"4\">$image</tile>" \
        "<tile id=\"7\" x=\"4\" width=\"4\" height=\"4\">$image</tile>")" >a.tmx
    mkdir new
    cp a.tmx new
    images 'paint tiles.png 4 rg' 'paint new/tiles.png 4 rb'
    diffs 0 "tileset 'parts': the art of tile 7 changed" a.tmx new/a.tmx
}

# json_art MEMBERS: what tileset() makes of tiles.png, as JSON.
json_art() {
    echo "{\"firstgid\": 1, \"name\": \"art\", \"tilewidth\": 4, \"tileheight\": 4, \"image\": \"tiles.png\", $1}"
}

# export_is_no_change: old.tmx and old.tmj, in either order.
export_is_no_change() {
    diffs 0 '' old.tmx old.tmj
    diffs 0 '' old.tmj old.tmx
}

@test "old terrains equal the Wang set that an export makes of them" {
    map "$(tileset tiles.png '<terraintypes><terrain name="grass" tile="0"/></terraintypes>' \
        '<tile id="0" terrain="0,0,,0"/>')" >old.tmx
    json_map '' "$(json_art '"wangsets": [{"name": "Terrains", "tile": -1, "type": "corner",
        "colors": [{"color": "#ff0000", "name": "grass", "probability": 1, "tile": 0}],
        "wangtiles": [{"tileid": 0, "wangid": [0, 1, 0, 1, 0, 0, 0, 1]}]}]')" >old.tmj
    export_is_no_change

    sed 's/0,0,,0/0,0,0,0/' old.tmx >new.tmx
    diffs 0 "tileset 'art': tile 0: terrain: *0,0,,0* -> *0,0,0,0*" old.tmx new.tmx
    sed '/<terraintypes>/d' old.tmx >new.tmx
    diffs 0 "tileset 'art': *grass*-> none" old.tmx new.tmx
    sed s/Terrains/Roads/ old.tmj >new.tmj
    diffs 0 "tileset 'art': *Roads*" old.tmx new.tmj
}

@test "a tile object with no size equals the one that an export gives its tile's size" {
    map "$(tileset tiles.png)" "$(objects '<object id="1" gid="1" y="4"/>')" >old.tmx
    json_map '{"type": "objectgroup", "name": "Things", "color": "#ff0000",
        "objects": [{"id": 1, "gid": 1, "x": 0, "y": 4, "width": 4, "height": 4}]}' \
        "$(json_art '"margin": 0')" >old.tmj
    export_is_no_change

    sed 's/ y="4"/& width="2" height="4"/' old.tmx >new.tmx
    diffs 1 "*object 1: width: 2 -> 4*" new.tmx old.tmj
}

@test "an animation in properties equals the one that an export makes of them" {
    map "$(tileset tiles.png '<tile id="0"><properties><property name="animation-frame0" value="1"/>' \
        '<property name="animation-delay0" value="10"/></properties></tile>')" >old.tmx
    json_map '' "$(json_art '"tiles": [{"id": 0, "animation": [{"duration": 100, "tileid": 1}],
        "properties": [{"name": "animation-delay0", "type": "string", "value": "10"},
                       {"name": "animation-frame0", "type": "string", "value": "1"}]}]')" >old.tmj
    export_is_no_change

    sed s/animation-/other-/ old.tmx >new.tmx
    diffs 0 "*tile 0: animation: none -> *1 for 100 ms*" new.tmx old.tmj
}

@test "a collection's tile size, which an export works out anew, is no change" {
    map "$(element tileset firstgid=1 name=art tilewidth=4 tileheight=4 \
        '<grid orientation="orthogonal" width="1" height="1"/>' \
        '<tile id="0"><image source="tiles.png"/></tile>')" >old.tmx
    json_map '' '{"firstgid": 1, "name": "art", "tilewidth": 8, "tileheight": 8,
        "grid": {"orientation": "orthogonal", "width": 1, "height": 1},
        "tiles": [{"id": 0, "image": "tiles.png"}]}' >old.tmj
    export_is_no_change
    sed -i '/<grid/d' old.tmx
    export_is_no_change

    sed 's/"tilewidth": 8/"tilewidth": 6/' old.tmj >new.tmj
    diffs 0 "tileset 'art': tilewidth: 8 -> 6" old.tmj new.tmj
    map "$(tileset tiles.png tilewidth=2)" >atlas.tmx
    json_map '' "$(json_art '"margin": 0')" >atlas.tmj
    diffs 0 "*tileset 'art': tilewidth: 2 -> 4*" atlas.tmx atlas.tmj
}
