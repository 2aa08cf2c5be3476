#!/usr/bin/env bats
# tmrender lint.

load helpers

# lints STATUS GLOB ARGUMENT...
lints() {
    ends_with "$1" "$2" "$TMRENDER" lint --quiet "${@:3}"
}

# thing ID NAME PROPERTY=VALUE...: an object, on one line.
thing() {
    local pair properties=
    for pair in "${@:3}"; do properties+="<property name=\"${pair%%=*}\" value=\"${pair#*=}\"/>"; done
    echo "<object id=\"$1\" name=\"$2\"><properties>$properties</properties></object>"
}

# room OBJECT...: they start on line 3, in a hidden layer.
room() {
    map "$(objects id=1 visible=0 "$@")"
}

# property TYPE VALUE
property() {
    echo "<properties><property name=\"p\" type=\"$1\" value=\"$2\"/></properties>"
}

@test "sound files are silent, and other programs' files are passed over" {
    mkdir game
    cp map.* tiles.* game
    world map.tmx@0,0 map.json@8,0 >game/all.world
    echo '{"name": "game", "maps": []}' >game/package.json
    echo 'import React from "react";' >game/menu.tsx
    lints 0 '' game --strict
    lints 0 '{"problems":??}' game --json
}

@test "a file that is too broken to tell whether it is a map gets a warning" {
    mkdir game
    cp map.tmx tiles.* game
    sed '1i<<<<<<< ours' map.json >game/cave.json
    lints 0 'game/cave.json:1: warning: *merge conflict* ?malformed?' game
    lints 1 '*malformed?' game --strict
    : >game/cave.json
    lints 0 'game/cave.json:1: warning: the file is empty ?malformed?' game
    map '<tileset firstgid="1" source="cave.json"/>' "$(layer 1,1/1,1)" >game/map.tmx
    lints 1 'game/cave.json:1: error: the file is empty ?unreadable?' game
}

@test "a value that drawing would refuse is an error, in the file that holds it" {
    local attribute
    for attribute in visible=false mode=shiny parallaxx=0,5; do
        map "$TILES" "$(layer 1,2/3,4 "$attribute")" >a.tmx
        lints 1 "a.tmx:*: error: layer ${attribute%=*} is '${attribute#*=}', *?unreadable?" a.tmx
    done
    map "$TILES" "$(layer 1,2/3,4 tintcolor=123456)" >a.tmx
    lints 0 "a.tmx:*: warning: layer tintcolor is '123456', *?malformed?" a.tmx
    map renderorder=up "$TILES" "$(layer 1,2/3,4)" >a.tmx
    lints 1 "a.tmx:*: error: map renderorder is 'up', *" a.tmx
    sed -i 's/<image /&trans="pinkish" /' tiles.tsx
    lints 1 "tiles.tsx:*: error: image trans is 'pinkish', *" map.tmx
    echo '<template><object><text bold="yes">a</text></object></template>' >sign.tx
    map "$(objects '<object template="sign.tx"/>')" >a.tmx
    lints 1 "sign.tx:1: error: text bold is 'yes', but must be 0 or 1 ?unreadable?" a.tmx
}

@test "unreadable files are named, with conflicts and LFS pointers as such" {
    printf '<<<<<<< ours\n<map/>\n=======\n<map/>\n>>>>>>> theirs\n' >merged.tmx
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 9\n' "$(repeated 64 0)" >pointer.png
    head -c 50 tiles.png >cut.png
    /usr/bin/python3 -c 'import struct, zlib
def chunk(body): return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
rows = (b"\0" + bytes(64)) * 3 + b"\x09" + bytes(64)
open("last-row.png", "wb").write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", 16, 4, 8, 6, 0, 0, 0))
    + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))'
    atlas_map last-row.png >c.tmx
    atlas_map pointer.png >a.tmx
    atlas_map cut.png >b.tmx
    lints 1 'cut.png:1: error: *?unreadable?
last-row.png:1: error: *?unreadable?
merged.tmx:1: error: *merge conflict*?unreadable?
pointer.png:1: error: *LFS*?unreadable?' a.tmx b.tmx c.tmx merged.tmx
}

@test "a missing tileset, image, template or member is reported where it is named" {
    map '<tileset firstgid="1" source="gone.tsx"/>' "$(image_layer gone.png visible=0)" \
        "$(objects '<object template="gone.tx"/>')" >a.tmx
    world gone.tmx@0,0 >a.world
    lints 1 "a.tmx:2: error: tileset 'gone.tsx' is not there ?missing-file?
a.tmx:4: error: image 'gone.png' is not there ?missing-file?
a.tmx:7: error: template 'gone.tx' is not there ?missing-file?
a.world:1: error: map 'gone.tmx' is not there ?missing-file?" a.tmx a.world
}

@test "cells, objects and frames that name no tile, in hidden layers too" {
    map "$TILES" "$(layer 1,9/9,4 visible=0)" "$(objects '<object id="1" gid="7"/>')" >a.tmx
    lints 1 "a.tmx:3: error: layer 'Ground': 2 cells name no tile; at 1,0 is gid 9, but tileset 'art' has no tile 8 ?missing-tile?
a.tmx:7: error: object 1 has gid 7, but tileset 'art' has no tile 6 ?missing-tile?" a.tmx
    tileset tiles.png '<tile id="0"><animation><frame tileid="50" duration="9"/></animation></tile>' >a.tsx
    lints 1 "a.tsx:3: error: a frame of tile 0's animation*no tile 50 ?missing-tile?" a.tsx
}

@test "a fault in a shared tileset is reported once, whatever the threads" {
    mkdir game
    cp tiles.png game
    tileset tiles.png columns=4 >game/tiles.tsx
    for name in a b c; do cp map.tmx game/$name.tmx; done
    lints 1 "game/tiles.tsx:1: error: game/tiles.png is 20 x 4 and has 5 columns, but tileset 'art' records 4 ?atlas-resized?" \
        game game/a.tmx -j 4
}

@test "object properties must point to an object, and ids must differ" {
    map "$(property object 9)" "$(objects "<object id=\"1\">$(property object 1)</object>" \
        "<object id=\"1\">$(property object 0)</object>")" >a.tmx
    lints 1 "a.tmx:2: error: property 'p' points to object 9, which the map does not have ?dangling-object?
a.tmx:5: error: object 1 has the same id as the object on line 4 ?duplicate-id?" a.tmx
}

@test "warnings fail only with --strict, and rules can be disabled" {
    map "$(property file gone.ogg)" "$TILES" "$(image_layer TILES.PNG)" "$(objects '<object id="1" x="13" y="1"/>' \
        '<object x="-9" width="6" height="1"/>' '<object x="17" width="6" height="1" rotation="180"/>')" >a.tmx
    lints 0 "a.tmx:2: warning: property 'p': file 'gone.ogg' is not there ?missing-property-file?
a.tmx:3: warning: tileset 'art' is never used ?unused-tileset?
a.tmx:5: warning: image 'TILES.PNG' is not spelled as the file is: tiles.png ?unportable-path?
a.tmx:8: warning: object 1 at 13,1 lies outside the map ?outside-map?" a.tmx --enable unused-tileset
    lints 1 '*' a.tmx --strict
    lints 0 '' a.tmx --strict --disable missing-property-file --disable unportable-path --disable outside-map
    atlas_map '.\tiles.png' >b.tmx
    atlas_map "$PWD/tiles.png" >c.tmx
    lints 0 'b.tmx:3: *backslashes*c.tmx:3: *absolute*' b.tmx c.tmx
}

@test "JSON and JUnit are read back by other programs" {
    atlas_map '&lt;gone&#10;.png' >a.tmx
    lints 1 "*'<gone\\\\x0a.png'*" a.tmx map.tmx --junit lint.xml
    "$TMRENDER" lint a.tmx map.tmx --json --junit lint.xml >lint.json || (($? == 1))
    /usr/bin/python3 -c 'import json, xml.etree.ElementTree as xml
assert json.load(open("lint.json")) == {"problems": [{"file": "a.tmx", "line": 3, "severity": "error",
    "rule": "missing-file", "message": "image \x27<gone\n.png\x27 is not there"}]}
cases = {case.get("name"): len(case) for case in xml.parse("lint.xml").iter("testcase")}
assert cases == {"a.tmx": 1, "map.tmx": 0, "tiles.tsx": 0}, cases'
}

@test "mistakes of use are status 2, and destroy nothing" {
    mkdir empty
    refuses 'no map was given*' lint
    refuses 'gone.tmx: No such file*' lint gone.tmx
    refuses 'no map, world, tileset or template was found' lint empty
    refuses '*--disable*unused-tileset*' lint map.tmx --disable unused
    refuses 'map.tmx: refusing*' lint map.tmx --junit map.tmx
    refuses '*unknown-class needs the classes of a project*' lint map.tmx --enable unknown-class
    local pattern
    for pattern in 'a,b,c,d' 'a,' 'go {map}' 'a=go' 'a={mpa}' 'a={map}*' 'a={map},{x}' 'a={map} {map}'; do
        refuses "--link is '*', but must be *" lint map.tmx --link "$pattern"
    done
}

@test "a door must lead to a map, and to an object there" {
    mkdir -p game/caves
    room "$(thing 1 a map=CAVE place=Mouth)" "$(thing 2 b map=caves/cave.tmx place=7)" "$(thing 3 c map=home place=c)" \
        "$(thing 4 d map=cavee)" "$(thing 5 e map=cave place=muoth)" "$(thing 6 f map=cave2)" >game/home.tmx
    room "$(thing 7 mouth map=../home)" >game/caves/cave.tmx
    ends_with 1 "game/home.tmx:6: error: object 4 'd' leads to 'cavee', but there is no such map; did you mean 'cave'? ?broken-door?
game/home.tmx:7: error: object 5 'e' leads to 'cave', which has no object 'muoth'; did you mean 'mouth'? ?broken-door?
game/home.tmx:8: error: object 6 'f' leads to 'cave2', but there is no such map ?broken-door?
checked 2 files and 7 doors: 3 broken-door" "$TMRENDER" lint game --link map,place
    lints 1 '*"line":6,*"layer":1,"object":4}*' game --link map,place --json
    lints 0 '' game/caves --link map
    room "$(thing 1 a map=home)" >game/caves/pit.tmx
    lints 0 '' game/caves/pit.tmx --link map
    lints 1 "game/caves/pit.tmx:3: *'home', but there is no such map*" game/caves/pit.tmx --link map --exclude home.tmx
    echo '{"folders": ["game"]}' >game.tiled-project
    (cd game/caves && lints 0 '' pit.tmx --link map)
    lints 0 '' game/caves --link map --project game.tiled-project --start home --disable unreachable-map
    mkdir game/old
    room >game/old/cave.tmx
    lints 1 "game/home.tmx:3: *'CAVE', which may be game/caves/cave.tmx or game/old/cave.tmx; give its path*" game --link map
    refuses "--link 'mpa' matches no object" lint game --link map --link mpa
    refuses "--link 'map,plcae': no door has the property 'plcae'" lint game --link map,plcae
    lints 0 '' game/old/cave.tmx --link map
}

@test "a door may give a cell or a pixel, in properties or inside a command" {
    room "$(thing 1 a to=map x=1 y=1)" "$(thing 2 b to=map x=7 y=0)" "$(thing 3 c to=map x=8 y=1)" \
        "$(thing 4 d to=map x=left)" >a.tmx
    lints 1 "a.tmx:4: error: object 2 'b' leads to cell 7,0 of 'map', which has only 2 x 2 cells ?broken-door?
a.tmx:5: *cell 8,1*
a.tmx:6: error: object 4 'd' leads to 'map' at 'left,0', which is not two numbers ?broken-door?" a.tmx --link to,x,y
    lints 1 'a.tmx:5: *pixel 8,1 *a.tmx:6: *' a.tmx --link to,x,y --link-pixels
    room "$(thing 1 a 'act1=go map.tmx,1,1,0.3' 'act2=go map.tmx,1,12' 'act3=go map.tmx,-1,0' 'act4=go gone,1.5,1' \
        'say=go gone,1,1' 'use=enter(a:b)')" >a.tmx
    lints 1 "a.tmx:3: error: object 1 'a' leads to 'a', which has no object 'b' ?broken-door?
a.tmx:3: error: object 1 'a' leads to cell -1,0 of 'map.tmx', which has only 2 x 2 cells ?broken-door?
a.tmx:3: error: object 1 'a' leads to cell 1,12 of 'map.tmx', which has only 2 x 2 cells ?broken-door?" \
        a.tmx --link 'act*=go {map},{x},{y}*' --link '*=enter({map}:{object})'
}

@test "maps are reached through doors and worlds, even those that are no input" {
    mkdir game
    room "$(thing 1 a map=field)" >game/home.tmx
    room "$(thing 1 a map=barn)" >game/farm.tmx
    room "$(thing 1 a map=home)" >game/island.tmx
    room | tee game/field.tmx >game/barn.tmx
    world field.tmx@0,0 farm.tmx@8,0 >game/land.world
    lints 0 'game/island.tmx:1: warning: no doors lead here from game/home.tmx ?unreachable-map?' game --link map --start home
    lints 0 '' game/barn.tmx --link map --start home
    lints 0 '' game --link map --start home --disable 'unreachable-map:isl*'
    lints 0 '' game --link map --start home --disable unreachable-map:game/
    refuses "--start: 'castle' is not among the maps" lint game --link map --start castle
}

@test "properties are held to the project's classes and enums, through templates and tiles" {
    cd "$REPO/testdata/lint"
    "$TMRENDER" lint game.tiled-project --enable unknown-class --enable unknown-property 2>&1 | diff expected.txt -
    lints 0 '' .
}

@test "a rare name that is much like a common one gets one warning" {
    local common
    common=$(repeated 20 '<object type="chest"><properties><property name="gold"/><property name="key1"/><property name="hp"/></properties></object>')
    room "$common" '<object type="Chest"/>' '<object type="Chest"/>' \
        '<object type="chest"><properties><property name="glod"/><property name="key2"/><property name="mp"/></properties></object>' \
        '<object type="sign"><properties><property name="bold"/></properties></object>' >a.tmx
    lints 0 "a.tmx:4: warning: class 'Chest' has 2 uses; did you mean 'chest', which has 21? ?misspelt-name?
a.tmx:6: warning: property 'glod' of class 'chest' has 1 use; did you mean 'gold', which has 20? ?misspelt-name?" a.tmx
    room '<object type="Chest"/>' >b.tmx
    lints 0 "a.tmx:6: *'glod'*" a.tmx b.tmx
}

@test "layers that must be there or must differ, and tilesets that share a gid" {
    map '<tileset firstgid="1" name="empty"/>' "$TILES" "$(tileset tiles.png name=more)" "$(objects)" "$(objects)" \
        "$(element group name=Roofs "$(objects)")" >a.tmx
    lints 1 "a.tmx:1: error: the map has no layer 'things'; did you mean 'Things'? ?missing-layer?
a.tmx:4: error: tileset 'more' has firstgid 1, as 'art' does ?overlapping-gids?
a.tmx:9: warning: layer 'Things' has the same name as the layer on line 7 ?duplicate-layer?" \
        a.tmx --require-layer things --require-layer Roofs/Things --enable duplicate-layer
}

@test "what drawing refuses or passes over is reported in the same words" {
    map "$TILES" "$(layer 1,2/3,4 offsetx=300000000)" "$(objects '<object x="nan"/>')" >a.tmx
    world >a.world
    ln -s loop.png loop.png
    atlas_map loop.png >b.tmx
    lints 1 "a.tmx:1: error: *the canvas is * past the limit of * ?unreadable?
a.tmx:7: warning: the object is left out: * ?malformed?
a.world:1: warning: the world has no maps ?empty-world?
b.tmx:3: error: image loop.png: Too many levels of symbolic links ?unreadable?" a.tmx a.world b.tmx
}

@test "--git reports what a change adds, and not what it only moves" {
    isolate_git
    mkdir -p repository/maps
    cd repository
    git init --quiet
    room "$(thing 1 a map=gone)" "$(thing 2 b map=cave)" "$(thing 2 twin)" >maps/home.tmx
    room "$(thing 1 a map=home place=lost)" >maps/cave.tmx
    room >maps/shed.tmx
    commit
    mkdir maps/deep
    git mv maps/cave.tmx maps/deep
    room "$(thing 3 new)" "$(thing 2 b map=cave)" "$(thing 2 twin)" "$(thing 1 renamed map=gone)" >maps/home.tmx
    ends_with 0 'checked 3 files and 3 doors: no new problems; 4 older problems left out' \
        "$TMRENDER" lint --git HEAD --link map,place --start home --strict
    commit
    room "$(thing 4 c map=gone)" "$(thing 1 renamed map=gone)" "$(thing 2 b map=cave)" >maps/home.tmx
    rm maps/deep/cave.tmx
    commit
    cd maps
    lints 1 "maps/home.tmx:3: error: object 4 'c' leads to 'gone', but there is no such map ?broken-door?
maps/home.tmx:5: error: object 2 'b' leads to 'cave', but there is no such map ?broken-door?" --git 'HEAD^!' . --link map --start home.tmx
}

@test "--git gives each side its own version of the project" {
    isolate_git
    mkdir repository
    cp "$REPO"/testdata/lint/{hall.tmj,game.tiled-project} repository
    cd repository
    git init --quiet
    commit
    sed -i 's/"low", "high"/"low"/' game.tiled-project
    lints 1 "hall.tmj:4: error: property 'stats.rank' is '1', which is not in the enum 'Rank' ?bad-value?" \
        --git HEAD game.tiled-project
}
