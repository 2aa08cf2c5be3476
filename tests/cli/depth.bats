#!/usr/bin/env bats
# --depth-sort, --sprite and --reveal.

load helpers

# level VALUE [NAME]
level() {
    echo "<properties><property name=\"${2:-z}\" type=\"int\" value=\"$1\"/></properties>"
}

# crate GID Y [CONTENT]: a tile object in the first column, with its feet at Y.
crate() {
    echo "<object gid=\"$1\" x=\"0\" y=\"$2\" width=\"4\" height=\"4\">${3:-}</object>"
}

@test "--depth-sort draws by level, and levels up to 0 keep file order" {
    map width=4 height=1 "$TILES" "$(layer 1,0,0,0 "$(level 2)")" "$(layer 2,2,0,0 "$(level 1 zIndex)")" \
        "$(layer 3,3,3,0)" "$(layer 1,1,1,1 "$(level -1)")" "$(layer 4,4,4,4 "$(level -1)")" \
        "$(layer 2,2,2,2 "$(level -2)")" >levels.tmx
    renders levels.tmx --depth-sort -o sorted.png
    renders levels.tmx -o plain.png
    images 'shows sorted.png 4 rgby' 'shows plain.png 4 gggg'
}

@test "a level is the object's, else its tile's, else its layer's or group's" {
    local art cover
    art=$(tileset tiles.png "<tile id=\"0\">$(level 3)</tile>")
    cover=$(layer 3/3/3 "$(level 2)")
    map width=1 height=3 "$art" "$(objects "$(level 1)" "$(crate 1 4)" "$(crate 1 8 "$(level 0)")" "$(crate 2 12)")" \
        "$cover" >objects.tmx
    map width=1 height=3 "$art" "$(layer 1/2/0)" "$(element group "$(level 5)" "$(layer 0/0/4)")" "$cover" >cells.tmx
    renders objects.tmx --depth-sort -o objects.png
    renders cells.tmx --depth-sort -o cells.png
    images 'shows objects.png 4 r/b/b' 'shows cells.png 4 r/b/y'
}

@test "levels are read from JSON of any age" {
    for properties in '[{"name": "z", "type": "int", "value": 1}]' '{"z": "1"}'; do
        json_map "$(json_layer "\"data\": [1, 2, 3, 4], \"properties\": $properties"),
            $(json_layer '"data": [2, 1, 1, 1]')" >levels.json
        renders_like expected.png levels.json --depth-sort
    done
}

@test "within a higher level, tiles and objects go back to front by their feet" {
    map width=1 height=3 "$TILES" "$(objects "$(level 1)" "$(crate 3 10)")" "$(layer 0/2/0 "$(level 1)")" \
        "$(objects "$(level 1)" "$(crate 1 6)")" >feet.tmx
    renders feet.tmx --depth-sort -o out.png
    renders feet.tmx --depth-sort --scale 1.5 -o scaled.png
    images 'shows out.png 4x2 ./r/g/b/b/.' 'shows scaled.png 6x3 ./r/g/b/b/.'
}

@test "--sprite stands on its cell, on top of all" {
    images 'paint hero@2x.png 2 w/k/k'
    renders map.tmx --sprite hero@2x.png@0,1 --sprite hero@2x.png@0.75,0 -o out.png
    renders map.tmx --orientation isometric --sprite hero@2x.png@1,1 -o isometric.png
    renders map.tmx --isometric --sprite hero@2x.png@1,1 -o view.png
    images 'shows out.png 1x2 rrrrkkgg/rwwrkkgg/bkkbyyyy/bkkbyyyy' 'at isometric.png 3,2=w 4,3=w 3,4=k 4,7=k' \
        'at view.png 7,2=w 8,3=w 7,4=k 8,7=k'
}

@test "with --depth-sort a sprite is on level 1, or the one given" {
    images 'paint hero.png 4 w'
    map width=1 height=3 "$TILES" "$(layer 0/2/0 "$(level 1)")" >fence.tmx
    renders fence.tmx --depth-sort --sprite hero.png@0,0.5 -o behind.png
    renders fence.tmx --depth-sort --sprite hero.png@0,1.5 -o before.png
    renders fence.tmx --depth-sort --sprite hero.png@0,0.5,2 -o above.png
    images 'shows behind.png 4x2 ./w/g/g/./.' 'shows before.png 4x2 ././g/w/w/.' 'shows above.png 4x2 ./w/w/g/./.'
}

@test "a sprite needs an image and a cell, and is never overwritten" {
    cannot_render '--sprite: image gone.png: No such file*' map.tmx --sprite gone.png@0,0
    cannot_render 'map.tmx: --sprite: cell 5,0 is outside the map*' map.tmx --sprite tiles.png@5,0
    for value in tiles.png @1,1 tiles.png@1 tiles.png@1,1,0.5; do
        cannot_render "--sprite is '$value', but must be IMAGE@X,Y*" map.tmx --sprite "$value"
    done
    cannot_render '*old.png*' map.tmx --sprite old.png@0,0
}

@test "--reveal removes the 4-connected roof over a cell, and no other" {
    local roofs=1,1,0,1/0,4,0,0/0,0,1,1 ground=2,2,2,2/2,2,2,2/2,2,2,2
    tile_map "$ground" "$(layer "$roofs" name=Roof)" >name.tmx
    tile_map "$ground" "$(layer "$roofs" name=Top class=roof)" >class.tmx
    tile_map "$ground" "$(element group name=roof "$(layer "$roofs")")" >group.tmx
    renders name.tmx --reveal 0,0 -o one.png
    renders_like one.png class.tmx --reveal 1,1
    renders_like one.png group.tmx --reveal 1,0 --reveal 0,2
    renders name.tmx --reveal 0,0 --reveal 3,2 -o two.png
    images 'shows one.png 4 gggr/gggg/ggrr' 'shows two.png 4 gggr/gggg/gggg'
}

@test "--reveal follows a roof across the blocks of an infinite map" {
    map infinite=1 "$TILES" "$(bare_layer name=roof \
        '<data encoding="csv"><chunk x="-2" y="0" width="6" height="1">1,1,1,1,0,2</chunk></data>')" >far.tmx
    renders far.tmx --reveal 1,0 --crop-cells -2,0,6,1 -o out.png
    images 'shows out.png 4 .....g'
}

@test "--reveal says when there is no such cell, or no roof" {
    cannot_render 'map.tmx: --reveal: cell 0,2 is outside the map*' map.tmx --reveal 0,2
    warns "map.tmx: --reveal has no effect*'roof'" map.tmx --reveal 0,0 -o out.png
}

@test "the smooth filter joins a level's tiles though shapes lie on other levels" {
    local z='<properties><property name="z" value="Z"/></properties>'
    local shape='<object x="1" y="1" width="3" height="3"/>'
    map "$TILES" "$(objects "$shape" "${z/Z/1}")" "$(layer 1,2/3,0 "${z/Z/2}")" \
        "$(objects "$shape" "${z/Z/3}")" >levels.tmx
    renders levels.tmx --filter smooth --scale 3 -o unsorted.png
    renders_like unsorted.png levels.tmx --filter smooth --scale 3 --depth-sort
}

@test "with --project, a class's default is the level of what has none of its own" {
    class() {
        echo "{\"name\": \"$1\", \"useAs\": [$2], \"members\": [{\"name\": \"z\", \"value\": $3}]}"
    }
    echo "{\"propertyTypes\": [$(class Tall '"object", "tile", "layer"' 3), $(class Low '"layer"' -1),
        $(class Odd '"layer"' '"high"')]}" >game.tiled-project
    local tall='<object type="Tall" gid="2" y="4" width="4" height="4"'
    map width=7 height=1 "$(tileset tiles.png '<tile id="0" type="Tall"/>')" "$(layer 1,0,0,0,0,0,0)" \
        "$(objects "$tall x=\"4\"/>" "$tall x=\"8\">$(level 0)</object>" "${tall/Tall/Low} x=\"12\"/>" "$(level 2)")" \
        "$(element group class=Tall "$(layer 0,0,0,0,4,0,0)" "$(layer 0,0,0,0,0,4,0 class=Low)")" \
        "$(element group "$(level -2)" "$(layer 0,0,0,0,0,0,4 class=Tall)")" \
        "$(layer 3,3,3,3,3,3,3 "$(level 1)")" >classes.tmx
    renders classes.tmx --depth-sort --project game.tiled-project -o sorted.png
    renders classes.tmx --depth-sort -o plain.png
    images 'shows sorted.png 4 rgbgyby' 'shows plain.png 4 bgbgbbb'

    map "$TILES" "$(layer 1,2/3,4 class=Odd)" >odd.tmx
    renders_like expected.png odd.tmx --project game.tiled-project
    cannot_render "*game.tiled-project:*'high'*a whole number*" odd.tmx --project game.tiled-project --depth-sort
}
