#!/usr/bin/env bats
# --show-class and --hide-class.

load helpers

# Four tile objects stand on a ground of tile 5. Only the last has no class.
make_map() {
    element tileset name=art tilewidth=4 tileheight=4 '<image source="tiles.png"/>' '<tile id="2" type="Exit"/>' >classes.tsx
    local classed='<tileset firstgid="1" source="classes.tsx"/>'
    element template "$classed" '<object type="Exit" gid="2" width="4" height="4"/>' >exit.tx
    map "$classed" "$(layer 5,5/5,5)" "$@" "$(objects \
        '<object name="own" class="Exit" gid="1" x="0" y="4" width="4" height="4"/>' \
        '<object name="templated" template="exit.tx" x="4" y="4"/>' \
        '<object name="tiled" gid="3" x="0" y="8" width="4" height="4"/>' \
        '<object name="plain" gid="4" x="4" y="8" width="4" height="4"/>')" >classes.tmx
}

@test "an object's class is its own, its template's or its tile's" {
    make_map
    renders classes.tmx --hide-object plain -o exits.png
    renders_like exits.png classes.tmx --show-class exit
    renders_like exits.png classes.tmx --show-class '*'
    renders classes.tmx --show-object plain -o others.png
    renders_like others.png classes.tmx --hide-class Exit
    renders classes.tmx --hide-object-layers -o ground.png
    renders_like ground.png classes.tmx --show-class Exit --hide-class 'E*'
}

@test "a layer's class covers all that is in it" {
    make_map "$(element group name=House class=Roof "$(layer 0,0/0,1 name=Top)")"
    renders classes.tmx --hide-object-layers --hide-layer House -o open.png
    renders_like open.png classes.tmx --hide-object-layers --hide-class Roof
    renders classes.tmx --show-class Roof -o roof.png
    renders classes.tmx --show-class Roof --show-class Exit -o both.png
    map "$TILES" "$(objects class=Exit '<object gid="1" y="4" width="4" height="4"/>')" \
        "$(objects '<object gid="2" y="8" width="4" height="4"/>')" >layers.tmx
    renders layers.tmx --show-class Exit -o shown.png
    renders layers.tmx --hide-class Exit -o hidden.png
    images 'shows roof.png 4 ../.r' 'shows both.png 4 rg/br' 'shows shown.png 4 r./..' 'shows hidden.png 4 ../g.'
}

@test "a class that nothing has is a warning" {
    make_map
    warns "classes.tmx: --show-class 'Exot' matches no class (did you mean 'Exit'?)" classes.tmx --show-class Exot -o out.png
    warns "--hide-class 'Door' matches no class in any input" classes.tmx map.tmx --hide-class Door -o out/
}
