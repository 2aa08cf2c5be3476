#!/usr/bin/env bats
# --bounds, the crops, --viewport and --origin.

load helpers

# An infinite map whose only tiles are 1,2/3,4 from that cell on.
chunk_map() {
    map infinite=1 "$TILES" "$(bare_layer \
        "<data encoding=\"csv\"><chunk x=\"$1\" y=\"$1\" width=\"2\" height=\"2\">1,2,3,4</chunk></data>")" "${@:2}"
}

@test "--bounds map is exactly the grid, whatever the layers' offsets" {
    tile_map 1,2/3,4 "$(layer 0,0/0,1 offsetx=2 offsety=2)" >offset.tmx
    renders offset.tmx --bounds tiled -o tiled.png
    renders offset.tmx --bounds map -o map.png
    images 'size tiled.png 10x10' 'shows map.png 2 rrgg/rrgg/bbyy/bbyr'
}

@test "--bounds content takes in what overhangs, and leaves out what is empty" {
    tile_map 0,0,0/2,0,0/0,0,0 "$(objects '<object gid="1" x="-4" y="4" width="4" height="4"/>')" >sparse.tmx
    renders sparse.tmx --bounds content -o content.png
    renders sparse.tmx --bounds content --crop 4,4,4,4 -o part.png
    renders sparse.tmx --bounds content --size 4 -o fitted.png
    renders sparse.tmx --bounds content -o '{layer}.png'
    images 'shows content.png 4 r./.g' 'shows part.png 4 g' 'shows fitted.png 2 r./.g' 'shows Ground.png 4 ../.g'
    chunk_map 2545 >far.tmx
    renders far.tmx --bounds content -o far.png
    images 'same far.png expected.png'
}

@test "--bounds content follows the isometric view" {
    tile_map 0,0,0/0,1,0/0,0,0 >middle.tmx
    renders middle.tmx --isometric --bounds content --scale 8 -o out.png
    images 'size out.png 64x32' 'solid_diamond out.png r'
}

@test "--bounds content refuses a picture of nothing" {
    tile_map 0,0 >empty.tmx
    cannot_render 'empty.tmx: nothing is drawn*' empty.tmx --bounds content
}

@test "--crop is in pixels before scaling, and --size fits the crop" {
    renders map.tmx --crop 2,2,6,4 -o plain.png
    renders map.tmx --crop 2,2,6,4 --scale 1.5 -o scaled.png
    renders map.tmx --crop 2,2,6,4 --size 3 -o fitted.png
    images 'shows plain.png 2 rgg/byy' 'shows scaled.png 3 rgg/byy' 'shows fitted.png 1 rgg/byy'
}

@test "a crop that is partly outside keeps its size, with a warning" {
    warns 'map.tmx: --crop 4,-4,8,8 is partly outside the picture, which is 8 x 8*' \
        map.tmx --crop 4,-4,8,8 -o pixels.png
    warns 'map.tmx: part of --crop-cells 1,-1,2,2 is outside the map*' map.tmx --crop-cells 1,-1,2,2 -o cells.png
    images 'shows '{pixels,cells}'.png 4 ../g.'
}

@test "a crop that is wholly outside is an error" {
    cannot_render 'map.tmx: --crop 8,0,4,4 is outside the picture, which is 8 x 8*' map.tmx --crop 8,0,4,4
    cannot_render 'map.tmx: --crop-cells 2,0,1,1 is outside the map, whose cells run from 0,0 to 1,1' \
        map.tmx --crop-cells 2,0,1,1
    cannot_render 'map.tmx: *past the limit*' map.tmx --crop 0,0,999999999999,1
}

@test "--crop-cells is the box round those cells, on every grid" {
    for case in orthogonal:4,4,4,4 isometric:2,4,4,4 staggered:6,2,4,4 hexagonal:6,3,4,4 oblique:5,4,5,4; do
        tile_map 1,2/3,4 hexsidelength=2 skewx=1 "orientation=${case%:*}" >grid.tmx
        renders grid.tmx --crop "${case#*:}" -o pixels.png
        renders_like pixels.png grid.tmx --crop-cells 1,1,1,1
    done
    renders map.tmx --isometric --crop 4,4,8,4 -o pixels.png
    renders_like pixels.png map.tmx --isometric --crop-cells 1,1,1,1
}

@test "--crop-object takes the box of a shape or a tile, even a hidden one" {
    tile_map 1,2/3,4 "$(objects visible=0 '<object name="Hall" x="2" y="0" width="4" height="6"/>' \
        '<object name="Turned" x="8" y="0" width="8" height="4" rotation="90"/>' \
        '<object name="Wedge" x="4" y="4"><polygon points="0,0 4,4 -2,2"/></object>' \
        '<object name="Crate" gid="1" x="0" y="8"/>')" >rooms.tmx
    for name in hall Turned Wedge Crate; do
        renders rooms.tmx --crop-object "$name" -o "$name.png"
    done
    images 'shows hall.png 2 rg/rg/by' 'shows Turned.png 4 g/y' 'shows Wedge.png 2 byy/byy' 'shows Crate.png 4 b'
}

@test "--crop-object says why an object will not do" {
    tile_map 1,2/3,4 "$(objects '<object name="Kitchen" x="0" y="0" width="4" height="4"/>' \
        '<object name="Kitchen" x="4" y="0" width="4" height="4"/>' '<object name="Spawn" x="2" y="2"><point/></object>' \
        '<object name="Shed" x="20" y="0" width="4" height="4"/>')" >rooms.tmx
    cannot_render "rooms.tmx: --crop-object 'Kitchin' matches no object (did you mean 'Kitchen'?)" \
        rooms.tmx --crop-object Kitchin
    cannot_render "rooms.tmx:*: object 'Spawn' has no area*" rooms.tmx --crop-object Spawn
    cannot_render "rooms.tmx:*: object 'Shed' is outside the picture*" rooms.tmx --crop-object Shed
    warns "rooms.tmx:*: 2 objects are called 'Kitchen'*" rooms.tmx --crop-object Kitchen --hide-shapes -o out.png
    images 'shows out.png 4 r'
}

@test "--viewport has exactly its size, round the middle of a cell or of the map" {
    renders map.tmx --viewport 12x4 --center 0,1 --background black -o cell.png
    renders map.tmx --viewport 4x4 --center 0.5,0 -o between.png
    renders map.tmx --viewport 6 --scale 3 -o middle.png
    renders map.tmx --viewport 7x5 --scale 0.3 --center 1,1 -o odd.png
    renders map.tmx --viewport 4x2 --isometric --scale 8 --center 1,0 -o projected.png
    images 'shows cell.png 4 kby' 'shows between.png 2x4 rg' 'shows middle.png 3 rg/by' 'size odd.png 7x5' \
        'shows projected.png 4x2 g'
}

@test "a viewport finds cells that are far off, and those of a world's other maps" {
    for start in 2545 -1000000 1000000; do
        chunk_map "$start" >far.tmx
        renders far.tmx --viewport 12x4 --center "$((start + 1)),$start" -o "far$start.png"
    done
    world map.tmx@-8,0 map.tmx@8,4 >two.world
    renders two.world --viewport 12x4 --center 4,2 -o world.png
    images 'shows far'{2545,-1000000,1000000}'.png 4 rg.' 'shows world.png 4 .by'
    cannot_render 'two.world: --center: cell 2,0 is outside every map*' two.world --viewport 4 --center 2,0
}

@test "only a viewport applies parallax, with its origin and the factors of groups" {
    local far
    far=$(element group name=Far parallaxx=0.5 "$(layer 1,2,3,4,1,2,3,4 parallaxx=0.5)")
    map width=8 height=1 "$TILES" "$far" >plain.tmx
    map width=8 height=1 parallaxoriginx=16 "$TILES" "$far" >origin.tmx
    # The camera is at 16, so a factor of 0.25 moves the layer 12 pixels.
    renders plain.tmx --viewport 8x4 -o moved.png
    renders origin.tmx --viewport 8x4 -o still.png
    renders plain.tmx --crop 12,0,8,4 -o crop.png
    images 'shows moved.png 4 rg' 'shows '{still,crop}'.png 4 yr'
}

@test "--bounds content cuts off no layer that parallax has moved" {
    map width=8 height=1 "$TILES" "$(layer 1,2 parallaxx=0)" >sky.tmx
    renders sky.tmx --viewport 8x4 --center 4.5,0 --bounds content -o out.png
    images 'shows out.png 4 .r'
}

@test "--bounds content leaves no room for soft edges that an animated tile does not have" {
    frames='<tile id="0"><animation><frame tileid="1" duration="9"/></animation></tile>'
    map "$(tileset tiles.png "$frames")" "$(layer 0,0/0,1)" >moving.tmx
    renders moving.tmx --bounds content -a -o out.png
    images 'shows out.png 4 g'
}

@test "framing options that make no sense are errors" {
    cannot_render '*--center needs --viewport*' map.tmx --center 1,1
    cannot_render '*--crop and --viewport *only one' map.tmx --crop 0,0,1,1 --viewport 4
    cannot_render 'map.tmx: --center: cell 2,0.5 is outside the map, whose cells run from 0,0 to 1,1' \
        map.tmx --viewport 4 --center 2,0.5
    for option in --crop=1,2,0,4 --crop-cells=1,2 --viewport=0x4 --center=1 --bounds=all --origin=right; do
        cannot_render "${option%=*} is '${option#*=}', but must be *" map.tmx "$option"
    done
}

@test "--origin left runs x to the lower right and y to the upper right" {
    tile_map 1,2,5/3,4,0 orientation=isometric >left.tmx
    tile_map 3,4,0/1,2,5 orientation=isometric >top.tmx
    renders top.tmx -o top.png
    renders_like top.png left.tmx --origin left
    renders top.tmx --viewport 9 --center 2,1 --highlight 0,1 -o top.png
    renders_like top.png left.tmx --origin left --viewport 9 --center 2,0 --highlight 0,0
    renders map.tmx --isometric --origin left --scale 8 -o view.png
    images 'at view.png 32,32=r 64,48=g 64,16=b 96,32=y'
    cannot_render 'map.tmx: --origin left needs an isometric map or --isometric*orthogonal' map.tmx --origin left
}

@test "--origin left moves objects with their cells" {
    map orientation=isometric width=8 height=8 "$(objects '<object x="4" y="4" width="8" height="4"/>')" >left.tmx
    map orientation=isometric width=8 height=8 "$(objects '<object x="4" y="24" width="8" height="4"/>')" >top.tmx
    renders top.tmx -o top.png
    renders left.tmx --origin left -o left.png
    images 'same left.png top.png'
}

@test "a bare grid gives the same isometric viewport as a map" {
    local view=(--origin left --viewport 12x8 --center "1,0" --highlight "1,0" --background black)
    tile_map 1,2/3,4 orientation=isometric tilewidth=6 tileheight=2 >meadow.tmx
    printf '0,1\n2,3\n' >meadow.csv
    renders meadow.tmx "${view[@]}" -o map.png
    renders_like map.png meadow.csv --atlas tiles.png --atlas-tile 4 --orientation isometric --cell 6x2 "${view[@]}"
}

@test "framing options that conflict are refused even where no map is drawn" {
    refuses '--crop and --viewport each choose*' diff tiles.png tiles.png --crop 0,0,4,4 --viewport 4x4
    refuses '--center needs*' generate --cells 4 -o new.tmx --center 1,1
}
