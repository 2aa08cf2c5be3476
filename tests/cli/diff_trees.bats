#!/usr/bin/env bats
# diff of two folders. What is particular to revisions is in diff_git.bats.

load helpers

# Folders a and b, each with the tileset, a map of all four tiles, and one of the red tile alone.
make_folders() {
    mkdir -p a/maps
    cp tiles.png tiles.tsx a
    tile_map 1,2/3,4 | sed 's|"tiles|"../tiles|' >a/maps/all.tmx
    tile_map 1,1/1,1 | sed 's|"tiles|"../tiles|' >a/maps/red.tmx
    cp -r a b
}

repaint_green() {
    images 'paint b/tiles.png 2 rrwwbbyyrg/rrwwbbyyby'
}

# entries_are JSON EXPRESSION [ARGUMENT...]: the Python expression of each entry `m` gives that list.
entries_are() {
    "$TMRENDER" diff a b --json "${@:3}" >diff.json || true
    /usr/bin/python3 -c "import json, sys
found = [$2 for m in json.load(open('diff.json'))['maps']]
assert found == json.loads(sys.argv[1]), found" "$1"
}

@test "equal folders print nothing, and an edit that changes nothing is none" {
    make_folders
    echo '<!-- saved again -->' >>b/maps/all.tmx
    sed -i 's/$/\r/' b/tiles.tsx
    echo '{"name": "game"}' >b/package.json
    renders diff a b
    ends_with 0 '{"maps":\[\],"equal":true}' "$TMRENDER" diff a b --json
}

@test "an atlas is the cause for just the maps whose pictures it changes" {
    make_folders
    repaint_green
    ends_with 1 'atlas tiles.png changed: 1 map
  maps/all.tmx: 16 pixels differ by up to 255 levels, within 4,0,4,4*
1 changed, 1 unchanged' "$TMRENDER" diff a/ b/
    entries_are '[["maps/all.tmx", "changed", 16, ["tiles.png"], [4, 0, 4, 4], []]]' \
        '[m[key] for key in ("path", "change", "pixels", "causes", "box", "cells")]'
}

@test "edited, added, removed and renamed maps are told apart" {
    make_folders
    cp map.json a/gone.json
    sed -i 's/1,2,3,4/1,2,3,1/' b/maps/all.tmx
    mv b/maps/red.tmx b/maps/lava.tmx
    tile_map 2,2,2 >b/new.tmx
    ends_with 1 "edited: 1 map
  maps/all.tmx: 16 pixels differ*
      layer 'Ground': 1 cell changed: 1,1
added: 1 map
  new.tmx: 12x4
removed: 1 map
  gone.json: 8x8
renamed: 1 map
  maps/red.tmx -> maps/lava.tmx: the picture is the same
1 changed, 1 added, 1 removed, 1 renamed, 0 unchanged" "$TMRENDER" diff a b
    entries_are '[["removed", 64, null], ["changed", 16, null], ["renamed", 0, "maps/red.tmx"], ["added", 48, null]]' \
        '[m["change"], m["pixels"], m.get("old_path")]'
}

# long_map FIRST LAST: a map with a line for the hidden object of each of those numbers.
long_map() {
    local number objects=()
    for number in $(seq "$1" "$2"); do objects+=("<object id=\"$number\" x=\"$number\"/>"$'\n'); done
    tile_map 1,2/3,4 "$(objects visible=0 "${objects[@]}")"
}

@test "a map that is renamed and edited is paired, unless another is as much like it" {
    make_folders
    long_map 1 40 >a/cave.tmx
    long_map 1 41 | sed 's/1,2,3,4/1,2,3,1/' >b/grotto.tmx
    long_map 101 140 >a/gone.tmx
    long_map 201 240 >b/new.tmx
    ends_with 1 "*renamed: 1 map
  cave.tmx -> grotto.tmx: 16 pixels differ*1 cell changed*object 41 added
1 added, 1 removed, 1 renamed, 2 unchanged" "$TMRENDER" diff a b
    entries_are '[["removed", ["gone.tmx"]], ["renamed", ["grotto.tmx"]], ["added", ["new.tmx"]]]' \
        '[m["change"], m["causes"]]'
    cp b/grotto.tmx b/twin.tmx
    ends_with 1 '*3 added, 2 removed, 2 unchanged' "$TMRENDER" diff a b
}

@test "a rename or a hidden change is listed, with status 0" {
    make_folders
    mv b/maps/red.tmx b/maps/lava.tmx
    sed -i 's/"Ground"/"Floor"/' b/maps/all.tmx
    ends_with 0 'edited*the picture is the same*Floor*renamed*' "$TMRENDER" diff a b
}

@test "a map that moves to a folder with another tileset is drawn with that one" {
    mkdir -p a/day a/night
    cp tiles.png tiles.tsx a/day
    cp tiles.tsx a/night
    images 'paint a/night/tiles.png 2 kkggbbyyrg/kkggbbyyby'
    cp -r a b
    cp map.tmx a/day
    cp map.tmx b/night
    ends_with 1 'renamed*day/map.tmx -> night/map.tmx: 16 pixels differ*' "$TMRENDER" diff a b
}

@test "a broken map gives status 2, and the rest are still compared" {
    make_folders
    repaint_green
    echo '<<<<<<< HEAD' >b/maps/red.tmx
    ends_with 2 '*broken: 1 map*maps/red.tmx: *merge conflict*atlas tiles.png changed: 1 map*' \
        "$TMRENDER" diff a b
    entries_are '[["changed", false], ["broken", true]]' '[m["change"], "error" in m]'
    ends_with 1 '*mended: 1 map*maps/red.tmx: the error was: *merge conflict*' "$TMRENDER" diff b a
    cp b/maps/red.tmx a/maps
    ends_with 1 'atlas*1 changed, 1 unchanged' "$TMRENDER" diff a b
}

@test "a file that vanishes or appears is a cause" {
    make_folders
    rm b/tiles.png
    entries_are '[["broken", ["tiles.png"]], ["broken", ["tiles.png"]]]' '[m["change"], m["causes"]]'
    ends_with 1 '*atlas tiles.png removed: *all.tmx*' "$TMRENDER" diff a b --allow-missing
    ends_with 1 '*atlas tiles.png added: *all.tmx*' "$TMRENDER" diff b a --allow-missing
}

@test "a file that is found by another spelling is followed on both sides" {
    make_folders
    repaint_green
    mv a/tiles.png a/TILES.png
    mv b/tiles.png b/TILES.png
    entries_are '[["maps/all.tmx", ["TILES.png"]]]' '[m["path"], m["causes"]]'
    rm a/tiles.tsx b/tiles.tsx
    echo '{"type": "tileset", "tilewidth": 4, "tileheight": 4, "image": "tiles.png"}' >a/tiles.tsj
    entries_are '["broken", "broken"]' 'm["change"]'
}

@test "a world changes with its maps, and when its pattern loses one" {
    make_folders
    cp map.tmx a/m0_0.tmx
    cp map.tmx a/m1_0.tmx
    cp map.tmx b/m0_0.tmx
    pattern_world 'm(\d)_(\d)\.tmx' | tee a/found.world >b/found.world
    world maps/all.tmx@0,0 maps/red.tmx@8,0 | tee a/listed.world >b/listed.world
    sed -i 's/1,1,1,1/1,1,1,2/' b/maps/red.tmx
    ends_with 1 '*map m1_0.tmx removed: 1 world
  found.world: the size changed from 16x8 to 8x8*map maps/red.tmx changed: 1 world
  listed.world: 16 pixels differ*12,4,4,4*' "$TMRENDER" diff a b
}

@test "a map changes with a map that it uses as an image" {
    make_folders
    map "$(image_layer maps/red.tmx)" | tee a/poster.tmx >b/poster.tmx
    sed -i 's/1,1,1,1/1,1,1,2/' b/maps/red.tmx
    entries_are '[["maps/red.tmx", 16], ["poster.tmx", 16]]' '[m["path"], m["pixels"]]'
}

@test "one SVG shows each side's own linked image" {
    needs_svg
    make_folders
    repaint_green
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="4">
        <image href="tiles.png" width="20" height="4"/></svg>' >a/art.svg
    ln a/art.svg b/art.svg
    atlas_map art.svg | tee a/drawn.tmx >b/drawn.tmx
    entries_are '[["drawn.tmx", 16, ["tiles.png"]]]' '[m["path"], m["pixels"], m["causes"]]' \
        --exclude maps
}

@test "options that shape or loosen the pictures hold for every map" {
    make_folders
    repaint_green
    entries_are '[64]' 'm["pixels"]' --scale 2
    entries_are '[16]' 'm["pixels"]' --animate
    renders diff a b --max-diff-pixels 16
    renders diff a b --crop 0,0,4,8
    images 'paint cover.png 40 k'
    renders diff a b --sprite cover.png@0,1
    ends_with 1 "*warning: *'Sky'*" "$TMRENDER" diff a b --hide-layer Sky
    refuses '*outside --root' diff a b --root a
}

@test "the report has the entries of folders, or of two files" {
    make_folders
    repaint_green
    cp map.tmx b/new.tmx
    ends_with 1 '*' "$TMRENDER" diff a b --report report
    grep -rq 'atlas tiles.png changed' report
    grep -rq new.tmx report
    ends_with 1 '*' "$TMRENDER" diff a/maps/all.tmx b/maps/red.tmx --report report
    grep -rq red.tmx report
    ends_with 1 '' grep -rq new.tmx report
}

@test "what makes no sense for folders is refused" {
    make_folders
    refuses 'map.tmx: Not a directory' diff a map.tmx
    refuses 'c: No such file*' diff a c
    refuses '-o draws*--report DIR' diff a b -o changes.png
    refuses "--json and '--markdown -' cannot share*" diff a b --json --markdown -
    mkdir c d
    warns 'there are no maps to compare' diff c d
}

@test "what all the maps of a group share is told once, and the rest under its map" {
    make_folders
    echo '<template><object name="door"/></template>' >a/door.tx
    local number
    for number in 1 2; do
        tile_map 1,2/3,4 "$(objects visible=0 "<object id=\"$number\" template=\"door.tx\"/>")" |
            tee b/$number.tmx >a/$number.tmx
    done
    sed 's/door/gate/' a/door.tx >b/door.tx
    sed -i 's/name="art"/name="land"/' b/tiles.tsx
    ends_with 0 "*tileset tiles.tsx changed: 2 maps
      tileset 'land': name: 'art' -> 'land'
  1.tmx: the picture is the same
      layer 'Things': object 1 'gate': name: 'door' -> 'gate'
  2.tmx: *" "$TMRENDER" diff a b
}

# torch_tileset FRAME...: its tile 0 plays those frames, each TILE:MS.
torch_tileset() {
    local frame frames=
    for frame; do frames+="<frame tileid=\"${frame%:*}\" duration=\"${frame#*:}\"/>"; done
    tileset tiles.png "<tile id=\"0\"><animation>$frames</animation></tile>"
}

@test "a repainted frame of an animation is a change, at the moment that it shows" {
    make_folders
    torch_tileset 0:100 3:100 1:100 | tee a/tiles.tsx >b/tiles.tsx
    rm {a,b}/maps/all.tmx
    repaint_green
    local change='at 200 ms, 64 pixels differ by up to 255 levels, within 0,0,8,8'
    ends_with 1 "atlas tiles.png changed: 1 map*maps/red.tmx: $change*" "$TMRENDER" diff a b --report report
    ends_with 1 "$change*" "$TMRENDER" diff {a,b}/maps/red.tmx -o changes.png
    ends_with 1 'at 50 ms, *' "$TMRENDER" diff {a,b}/maps/red.tmx --advance-animations 150
    renders diff a b --max-diff-pixels 64
    torch_tileset 0:100 3:100 | tee a/tiles.tsx >b/tiles.tsx
    renders diff a b
}

@test "other timing is a change, however late it shows, and other words for the same timing are none" {
    make_folders
    torch_tileset 0:100 1:100 >a/tiles.tsx
    torch_tileset 0:100 1:150 >b/tiles.tsx
    entries_are '[[200, ["tiles.tsx"]], [200, ["tiles.tsx"]]]' '[m["time"], m["causes"]]'
    torch_tileset 0:40 0:60 1:100 0:100 1:100 >b/tiles.tsx
    entries_are '[true, true]' 'm["equal"]'
    torch_tileset 0:90000 1:100 >a/tiles.tsx
    torch_tileset 0:90000 2:100 >b/tiles.tsx
    entries_are '[90000, 90000]' 'm["time"]'
}

@test "what only a later frame uncovers, or starts to move, is a change" {
    mkdir a b
    images 'paint a/tiles.png 4 rg.b' 'paint b/tiles.png 4 rg.b'
    local torch
    torch=$(torch_tileset 0:100 2:100)
    map "$torch" "$(layer 2,2/2,2)" "$(layer 1,0/0,0 name=Top)" >a/door.tmx
    map "$torch" "$(layer 4,2/2,2)" "$(layer 1,0/0,0 name=Top)" >b/door.tmx
    map "$(tileset tiles.png)" "$(layer 1,2/2,2)" >a/lamp.tmx
    map "$torch" "$(layer 1,2/2,2)" >b/lamp.tmx
    entries_are '[[100, 16], [100, 16]]' '[m["time"], m["pixels"]]'
}

@test "a cause is a file that changes what the map draws" {
    mkdir a
    local name gid=1 tilesets=()
    for name in bed grass rock spare; do
        cp tiles.png "a/$name.png"
        tilesets+=("$(tileset "$name.png" "name=$name" "firstgid=$gid")")
        gid=$((gid + 10))
    done
    cp tiles.tsx a/unused.tsx
    # The bed is not used, the rock's repainted tile is not, and the spare's is covered.
    map "${tilesets[@]}" '<tileset firstgid="50" source="unused.tsx"/>' \
        "$(layer 32,0/0,0)" "$(layer 21,12/21,21 name=Top)" >a/field.tmx
    cp -r a b
    repaint_green
    for name in bed grass rock spare; do cp b/tiles.png "b/$name.png"; done
    rm b/tiles.png
    echo '<!-- saved again -->' | tee -a b/unused.tsx >>b/field.tmx
    entries_are '[["grass.png"]]' 'm["causes"]'
    "$TMRENDER" diff a b >text || true
    assert_like "$(<text)" 'atlas grass.png changed: 1 map*'
    ends_with 1 '' grep -E 'bed|rock|spare|unused' text
    sed -i 's/21,12,21,21/21,12,21,11/' b/field.tmx
    entries_are '[["field.tmx", "grass.png"]]' 'm["causes"]'
}

@test "an image that is named without its extension is followed, as is one that takes its place" {
    make_folders
    sed -i 's/tiles.png/tiles/' {a,b}/tiles.tsx
    repaint_green
    entries_are '[["maps/all.tmx", ["tiles.png"]]]' '[m["path"], m["causes"]]'
    mv b/tiles.png b/tiles.bmp
    cp tiles.png b
    entries_are '[["maps/all.tmx", true]]' '[m["path"], "tiles.bmp" in m["causes"]]'
}

@test "a rename is judged by cells and objects, whatever tilesets the maps share" {
    mkdir a b
    images "paint a/big.png 4 $(repeated 60 r)"
    cp a/big.png b
    local number tilesets=()
    for number in {1..30}; do tilesets+=("$(tileset big.png "firstgid=${number}00" "name=set$number")"); done
    sized map "$(seq -s, 100 129)" "${tilesets[@]}" "$(layer "$(seq -s, 100 129)")" >a/forest.tmx
    sized map "$(seq -s, 130 159)" "${tilesets[@]}" "$(layer "$(seq -s, 130 159)")" >b/kitchen.tmx
    entries_are '["removed", "added"]' 'm["change"]'
    # This one is wider, its cells have moved, and its tileset has another first gid.
    sized map "$(seq -s, 1 32)" "$(tileset big.png name=set1)" "$(layer "0,0,$(seq -s, 1 30)")" >b/woods.tmx
    entries_are '[["kitchen.tmx", null], ["woods.tmx", "forest.tmx"]]' '[m["path"], m.get("old_path")]'
}

@test "a name with decomposed accents is the same name" {
    make_folders
    cp map.tmx a/$'for\xc3\xaat.tmx'
    cp map.tmx b/$'fore\xcc\x82t.tmx'
    renders diff a b
}

@test "a folder is not listed again for each map and image that was added to it" {
    skip_if_sanitized 'sanitizers do not run under strace'
    make_folders
    local number
    for number in {1..40}; do
        cp tiles.png "b/maps/$number.png"
        atlas_map "$number.png" >"b/maps/$number.tmx"
    done
    ends_with 1 'added: 40 maps*' strace -f -o calls -e trace=openat "$TMRENDER" diff a b
    (($(grep -c O_DIRECTORY calls) < 20))
}

@test "a large world names only the maps and the art that change its picture" {
    make_folders
    cp a/maps/red.tmx a/maps/far.tmx
    cp a/maps/red.tmx b/maps/far.tmx
    world maps/all.tmx@0,0 maps/red.tmx@8,0 maps/far.tmx@10000,10000 | tee a/all.world >b/all.world
    repaint_green
    sed -i 's/"Ground"/"Floor"/' b/maps/red.tmx
    sed -i 's/1,1,1,1/1,1,1,3/' b/maps/far.tmx
    entries_are '[["maps/far.tmx", "tiles.png"]]' 'm["causes"]' --exclude maps
}

@test "a file that has moved is no cause at its old place" {
    make_folders
    repaint_green
    mv b/tiles.png b/moved.png
    sed -i 's/tiles.png/moved.png/' b/tiles.tsx
    entries_are '[["moved.png", "tiles.tsx"]]' 'm["causes"]' --exclude red.tmx
}

@test "a change that other maps cover is no cause of a world, however large that is" {
    make_folders
    local name
    for name in under seen torch; do cp map.tmx "a/$name.tmx"; done
    tile_map 1,2/3,1 | tee b/under.tmx >b/seen.tmx
    tile_map 1,2/3,4 "$(objects '<object gid="2" x="20" y="4"/>')" >b/torch.tmx
    world under.tmx@0,0 maps/red.tmx@0,0 seen.tmx@8,0 torch.tmx@0,8 maps/red.tmx@24,8 |
        tee a/small.world >b/small.world
    sed 's/"x": 24, "y": 8/"x": 10000, "y": 10000/' a/small.world | tee a/large.world >b/large.world
    entries_are '[["seen.tmx", "torch.tmx"], ["seen.tmx", "torch.tmx"]]' \
        'm["causes"]' --exclude '*.tmx'
}

@test "references are followed however their XML is written" {
    make_folders
    rm {a,b}/maps/*
    repaint_green
    sed "s/source=\"tiles.tsx\"/source = 'tiles.tsx'/" map.tmx | tee a/quoted.tmx >b/quoted.tmx
    sed 's/"tiles.tsx"/"\&#116;iles.tsx"/' map.tmx | tee a/coded.tmx >b/coded.tmx
    echo "<template>$TILES<object gid=\"2\"/></template>" | tee a/bush.tx >b/bush.tx
    map "$(objects '<object template="bush.tx" y="4"/>')" | tee a/instance.tmx >b/instance.tmx
    entries_are '["coded.tmx", "instance.tmx", "quoted.tmx"]' 'm["path"]'
}
