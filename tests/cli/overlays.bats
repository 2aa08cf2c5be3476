#!/usr/bin/env bats
# --opacity, --overlay, --project and --highlight.

load helpers

# A picture of 3 x 2 empty cells of 40 pixels.
large_map() {
    map width=3 height=2 tilewidth=40 tileheight=40 "$@"
}

project() {
    echo '{"propertyTypes": [{"type": "class", "name": "Door", "color": "#ff00ff00", "useAs": ["object"]}]}'
}

@test "--opacity replaces a layer's or a group's own" {
    map width=2 height=1 "$TILES" "$(layer 1,0 name=a=b opacity=0)" \
        "$(element group name=House opacity=0.5 "$(layer 0,2 name=Roof opacity=0.5)")" >faint.tmx
    renders faint.tmx --opacity a=b=1 --opacity roof=1 -o layers.png
    renders faint.tmx --opacity House=0 --opacity 'H*=1' -o group.png
    renders faint.tmx --opacity House/Roof=0 -o none.png
    images 'at layers.png 0,0=r 4,0=00ff007f' 'at group.png 0,0=. 4,0=00ff007f' 'colors none.png .'
}

@test "--opacity checks its value and its layer" {
    warns "map.tmx: --opacity 'Grund' matches no layer (did you mean 'Ground'?)" \
        map.tmx --opacity Grund=0.5 -o out.png
    for value in Ground Ground=2 Ground=-1 =1; do
        cannot_render "--opacity is '$value', but must be LAYER=F*" map.tmx --opacity "$value"
    done
}

@test "the grid is a dark and a light line of one output pixel, at any scale" {
    large_map >empty.tmx
    renders empty.tmx --overlay grid -o plain.png
    renders empty.tmx --overlay grid --scale 3 -o large.png
    images 'at plain.png 38,20=. 39,20=ffffff48 40,20=00000070 41,20=. 20,39=ffffff48 20,40=00000070 0,20=00000070' \
        'at large.png 118,60=. 119,60=ffffff48 120,60=00000070 121,60=.'
}

@test "the grid follows the cells of every orientation, view and map" {
    for orientation in isometric staggered hexagonal oblique; do
        large_map width=1 height=1 hexsidelength=20 skewx=20 "orientation=$orientation" >one.tmx
        renders one.tmx --overlay grid -o "$orientation.png"
    done
    large_map width=1 height=1 >one.tmx
    world one.tmx@0,0 one.tmx@50,0 >two.world
    renders one.tmx --overlay grid --isometric -o view.png
    renders two.world --overlay grid -o world.png
    images 'at '{isometric,staggered}'.png 10,10=00000070~24 29,29=ffffff48~24 20,20=. 2,2=.' \
        'at hexagonal.png 0,20=00000070 39,20=ffffff48 20,20=. 2,2=.' 'at oblique.png 20,0=00000070 40,39=ffffff48 50,2=.' \
        'at view.png 20,10=00000070~40 40,20=. 2,2=.' 'at world.png 39,20=ffffff48 45,20=. 50,20=00000070'
}

@test "coordinates are written on the middle of each cell" {
    large_map >empty.tmx
    renders empty.tmx --overlay coords --crop-cells 2,1,1,1 -o last.png
    renders empty.tmx --overlay coords --crop-cells 1,1,1,1 -o other.png
    renders empty.tmx --overlay coords --crop-cells 2,1,1,1 --scale 4 -o large.png
    images 'ink last.png 8,11,32,29 2' 'ink large.png 68,71,92,89 2'
    ends_with 1 '*' "$TMRENDER" diff last.png other.png
}

@test "coordinates thin out where they would collide, and tiny cells get none" {
    map width=20 height=20 tilewidth=8 tileheight=8 >small.tmx
    renders small.tmx --overlay coords -o out.png
    images 'at out.png 24,44=. 44,28=. 44,33=101018a0~100'
    warns 'map.tmx: cells are under 4 pixels*' map.tmx --overlay grid,coords --scale 0.5 -o tiny.png
    images 'shows tiny.png 2 rg/by'
}

@test "collision shapes follow their tiles' flips, in cells and objects, from XML and JSON" {
    images 'paint clear.png 40 .'
    large_map "$(tileset clear.png tilewidth=40 tileheight=40 \
        '<tile id="0"><objectgroup><object x="5" y="10" width="10" height="20"/></objectgroup></tile>')" \
        "$(layer 1,2147483649,0/0,0,0)" "$(objects '<object gid="1" x="0" y="80" width="80" height="40"/>')" >solid.tmx
    echo '{"type": "tileset", "name": "art", "tilewidth": 40, "tileheight": 40, "image": "clear.png", "tiles": [{"id": 0,
        "objectgroup": {"objects": [{"x": 5, "y": 10, "width": 10, "height": 20}]}}]}' >solid.tsj
    large_map '<tileset firstgid="1" source="solid.tsj"/>' "$(layer 1,0,0/0,0,0)" >json.tmx
    renders solid.tmx --overlay collision -o out.png
    renders solid.tmx -o plain.png
    renders json.tmx --overlay collision -o json.png
    images 'at out.png '{5,15,65,75}',20=ff3050ff 20,20=. 60,20=.' 'at out.png 10,60=ff3050ff 30,60=ff3050ff' \
        'ink out.png 4,9,76,71' 'colors plain.png .' 'ink json.png 4,9,16,31'
}

@test "the collision shapes of an isometric tileset lie on its grid" {
    images 'paint clear.png 40 .'
    large_map "$(tileset clear.png tilewidth=40 tileheight=40 '<grid orientation="isometric" width="40" height="20"/>' \
        '<tile id="0"><objectgroup><object width="20" height="20"/></objectgroup></tile>')" \
        "$(layer 0,1,0/0,0,0)" >slanted.tmx
    renders slanted.tmx --overlay collision -o out.png
    images 'ink out.png 39,19,81,41 1' 'at out.png 60,30=ff305032~4 42,22=.'
}

@test "a collision shape may come from a template, even one that names its tileset" {
    solid() {
        tileset tiles.png "<tile id=\"0\"><objectgroup>$1</objectgroup></tile>" >solid.tsx
    }
    local art='<tileset firstgid="1" source="solid.tsx"/>'
    map "$art" "$(layer 1,2/3,4)" >solid.tmx
    solid '<object x="1" y="1" width="5" height="3"><ellipse/></object>'
    renders solid.tmx --overlay collision --scale 8 -o plain.png
    solid '<object template="oval.tx" x="1" y="1"/>'
    warns '*oval.tx*collision shape is left out' solid.tmx --overlay collision -o out.png
    element template "$art" '<object width="5" height="3"><ellipse/></object>' >oval.tx
    renders_like plain.png solid.tmx --overlay collision --scale 8

    element template "$art" '<object gid="1" width="4" height="4"/>' >oval.tx
    map "$art" "$(layer 0,2/3,4)" "$(objects '<object template="oval.tx" y="4"/>')" >placed.tmx
    renders_like expected.png placed.tmx
}

@test "a collision shape that cannot be read matters only to its overlay" {
    map "$(tileset tiles.png '<tile id="0"><objectgroup><object x="left"/></objectgroup></tile>')" \
        "$(layer 1,2/3,4)" >odd.tmx
    renders_like expected.png odd.tmx
    warns "odd.tmx:*'left'*collision shape is left out" odd.tmx --overlay collision -o out.png
}

@test "names stand above their objects, within the picture" {
    large_map "$(objects '<object name="Gate" x="40" y="50" width="40" height="20"/>' \
        '<object name="Hidden" x="0" y="70" visible="0"/>')" >gate.tmx
    large_map "$(objects '<object name="Gate" x="0" y="0" width="4" height="4"/>')" >corner.tmx
    renders gate.tmx --overlay names --hide-shapes -o gate.png
    renders corner.tmx --overlay names --hide-shapes --scale 2 -o corner.png
    images 'ink gate.png 43,32,77,47 1' 'ink corner.png 0,0,34,15 1'
}

@test "--project colours shapes and names by class" {
    project >game.tiled-project
    large_map "$(objects '<object name="A" type="Door" x="10" y="30" width="20" height="20"/>' \
        '<object class="Door" x="50" y="30" width="20" height="20"/>' \
        '<object type="Wall" x="90" y="30" width="20" height="20"/>')" >doors.tmx
    renders doors.tmx --project game.tiled-project --overlay names -o out.png
    images 'at out.png 9,40=g 49,40=g 89,40=r 14,13=009000e0~1'
}

@test "--project needs a project, inside --root" {
    cannot_render '--project: gone.tiled-project: No such file*' map.tmx --project gone.tiled-project
    cannot_render '--project: map.json: not a Tiled project' map.tmx --project map.json
    project >../outside.tiled-project
    cannot_render '--project: *outside*' map.tmx --project ../outside.tiled-project --root .
}

@test "--highlight outlines cells, 2 output pixels wide" {
    large_map >empty.tmx
    renders empty.tmx --highlight 1,0 --highlight 2,1 -o two.png
    renders empty.tmx --highlight 1,0 --scale 2 -o large.png
    renders empty.tmx --highlight 1,0 --isometric -o view.png
    images 'at two.png 38,20=. 39,20=ffe020ff 40,20=ffe020ff 41,20=. 80,60=ffe020ff' 'ink large.png 79,0,161,81' \
        'ink view.png 79,19,161,61 1'
    cannot_render 'empty.tmx: --highlight: cell 3,0 is outside the map, whose cells run from 0,0 to 2,1' \
        empty.tmx --highlight 3,0
}

@test "--overlay takes a list of known names" {
    cannot_render "--overlay is 'grid,cords', but must be grid, coords, collision or names*" \
        map.tmx --overlay grid,cords
    large_map >empty.tmx
    renders empty.tmx --overlay grid,coords -o both.png
    renders_like both.png empty.tmx --overlay coords --overlay grid
}
