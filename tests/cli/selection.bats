#!/usr/bin/env bats
# Choosing what is drawn, and what it is drawn on.

load helpers

# Four cells in a row, each from a layer of its own, and a hidden layer over them.
write_layers() {
    map width=4 height=1 "$TILES" "$(layer 1,0,0,0)" \
        "$(element group name=House "$(layer 0,2,0,0 name=Walls)" "$(layer 0,0,3,0 'name=Roof [old]')")" \
        "$(element group name=Château "$(layer 0,0,0,4 name=Walls)")" \
        "$(layer 0,1,1,0 name=Secret visible=0)" >layers.tmx
}

# selects INPUT: each line of standard input is the expected cells, then arguments with | between.
selects() {
    local cells flags arguments count=0
    while read -r cells flags; do
        IFS='|' read -ra arguments <<<"$flags"
        renders "$1" "${arguments[@]}" -o "$((++count)).png"
        echo "shows $count.png 4 $cells"
    done >claims
    images <claims
}

@test "layers are chosen by their own or their group's name, in any case" {
    write_layers
    selects layers.tmx <<'END'
rgby
.gby --hide-layer|ground
r.b. --hide-layer|Walls
r..y --hide-layer|HOUSE
...y --show-layer|CHÂTEAU
rg.y --show-layer|Ground|--show-layer|Walls
..b. --show-layer|House|--hide-layer|Walls
END
}

@test "a selector may be a glob or a path, and a whole name beats a glob" {
    write_layers
    selects layers.tmx <<'END'
r.b. --hide-layer|W*
.gby --hide-layer|Gr?und
r.by --hide-layer|House/Walls
.g.y --show-layer|*/walls
.gb. --show-layer|House/*
rg.y --hide-layer|Roof [old]
END
}

@test "only --ignore-visibility reveals an invisible layer" {
    write_layers
    selects layers.tmx <<'END'
rrry --ignore-visibility
.rr. --ignore-visibility|--show-layer|Secret
END
    cannot_render '*only invisible layers*' layers.tmx --show-layer Secret
}

@test "a selector that matches nothing is a warning, with the nearest name" {
    warns "map.tmx: --hide-layer 'Collision' matches no layer" map.tmx --hide-layer Collision -o hide.png
    warns "*'Grund' matches no layer*did you mean 'Ground'*" \
        map.tmx --show-layer Ground --show-layer Grund -o show.png
    warns "*--hide-object 'Chest' matches no object" map.tmx --hide-object Chest -o object.png
    for name in hide show object; do cmp "$name.png" expected.png; done
}

@test "if no --show-layer matches, the error lists the layers" {
    write_layers
    cannot_render "layers.tmx: *'Wals'*did you mean 'Walls'*'Ground', 'House', 'Walls', 'Roof*'Secret'" \
        layers.tmx --show-layer Wals
}

@test "a world is one input to a selector" {
    write_layers
    tile_map 1 >plain.tmx
    world layers.tmx@0,0 plain.tmx@16,0 >two.world
    selects two.world <<<'.gb.. --show-layer|House'
}

@test "layers are hidden by kind, and objects by name" {
    images 'paint yellow.png 4 y'
    map width=4 height=1 "$TILES" "$(layer 1,0,0,0)" "$(image_layer yellow.png offsetx=12)" \
        "$(objects '<object name="Tree" gid="2" x="4" y="4"/>' '<object name="Well" gid="3" x="8" y="4"/>' \
            '<object name="Ghost" gid="4" y="4" visible="0"/>')" >kinds.tmx
    selects kinds.tmx <<'END'
.gby --hide-tile-layers
r..y --hide-object-layers
rgb. --hide-image-layers
r.by --hide-object|tree
rg.y --show-object|Tree
r..y --show-object|Tree|--hide-object|Tree
rgby --ignore-visibility
END
}

@test "--hide-shapes keeps tile objects and text" {
    kept='<object gid="1" x="40" y="30"/><object width="40" height="20"><text>Inn</text></object>'
    map width=16 height=8 "$TILES" "$(objects "$kept")" >kept.tmx
    map width=16 height=8 "$TILES" "$(objects "$kept" '<object x="2" y="2" width="9" height="9"/>' \
        '<object x="20" y="30"><point/></object>' \
        '<object><polygon points="0,0 30,9 9,30"/></object>')" >all.tmx
    renders kept.tmx -o kept.png
    renders all.tmx --hide-shapes -o out.png
    images 'same out.png kept.png' 'ink out.png 2,3,44,30 1' 'at out.png 41,28=r'
}

@test "the background is clear unless --background gives a colour, or asks for the map's" {
    tile_map 1,0 'backgroundcolor=#0000ff' >blue.tmx
    selects blue.tmx <<'END'
r.
rb --background|map
rg --background|#00ff00
rs --background|#40000000
END
    tile_map 1,0 >plain.tmx
    selects plain.tmx <<<'r. --background|map'
}

@test "a list of layers trails off only if it leaves some out" {
    for number in {1..31}; do
        layers+=("$(layer 1,1/1,1 "name=L$number")")
    done
    map "$TILES" "${layers[@]:0:30}" >thirty.tmx
    map "$TILES" "${layers[@]}" >more.tmx
    cannot_render "*'L29', 'L30'" thirty.tmx --show-layer roof
    cannot_render "*'L29', 'L30'..." more.tmx --show-layer roof
}
