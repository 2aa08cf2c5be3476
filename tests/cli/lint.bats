#!/usr/bin/env bats
# tmrender lint.

load helpers

# lints STATUS GLOB ARGUMENT...
lints() {
    ends_with "$1" "$2" "$TMRENDER" lint --quiet "${@:3}"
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
    atlas_map pointer.png >a.tmx
    atlas_map cut.png >b.tmx
    lints 1 'cut.png:1: error: *?unreadable?
merged.tmx:1: error: *merge conflict*?unreadable?
pointer.png:1: error: *LFS*?unreadable?' a.tmx b.tmx merged.tmx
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
}
