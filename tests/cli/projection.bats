#!/usr/bin/env bats
# --isometric and --orientation.

load helpers

@test "--isometric makes each cell a 2:1 diamond, with cell 0,0 at the top" {
    tile_map 1,2,3/4,0,1 >cells.tmx
    renders cells.tmx --isometric -o small.png
    renders cells.tmx --isometric --scale 8 -o large.png
    images 'size small.png 20x10' 'size large.png 160x80' \
        'at large.png 64,16=r 96,32=g 128,48=b 32,32=y 64,48=. 96,64=r 4,4=. 155,75=.'
}

@test "--isometric lays tiles and image layers flat" {
    tile_map 5 >tile.tmx
    map "$(image_layer expected.png)" >image.tmx
    renders tile.tmx --isometric --scale 16 -o tile.png
    renders image.tmx --isometric --scale 8 -o image.png
    images 'at '{tile,image}'.png 64,16=r 96,32=g 32,32=b 64,48=y 4,4=.'
}

@test "--isometric lays shapes flat" {
    map width=16 height=16 "$(objects '<object x="16" y="16" width="32" height="32"/>')" >shape.tmx
    renders shape.tmx --isometric -o out.png
    images 'ink out.png 31,15,97,50 2' 'at out.png 64,32=ff000032~1 36,18=.'
}

@test "--isometric stands tile objects upright, back to front by their feet" {
    # The quartered tile has the lower y and comes first, but its foot is nearer.
    map width=8 height=8 "$TILES" \
        "$(objects '<object gid="5" x="16" y="17" width="4" height="4"/>')" \
        "$(objects '<object gid="3" x="13" y="18" width="4" height="4"/>' \
            '<object gid="2" x="15" y="16" width="4" height="4"/>')" \
        "$(layer 4 x=3 y=3)" >standing.tmx
    renders standing.tmx --isometric --no-smoothing -o out.png
    # The middle of its base is at 18,17 on the map, which is 33,17.5 in the view.
    images 'at out.png 31,14=r 34,14=g 31,17=b 34,17=y'
}

@test "--isometric keeps text upright" {
    map width=50 height=50 \
        "$(objects '<object x="50" y="100" width="100" height="20"><text>HHHHHHHH</text></object>')" >text.tmx
    renders text.tmx --isometric -o out.png
    images 'ink_size out.png 93x12 2'
}

@test "--isometric leaves an isometric map alone, and refuses other grids" {
    renders "$SAMPLES/village.tmx" -o village.png
    renders_like village.png "$SAMPLES/village.tmx" --isometric
    for orientation in staggered hexagonal oblique; do
        tile_map 1 "orientation=$orientation" >other.tmx
        cannot_render "other.tmx*--isometric*$orientation*" other.tmx --isometric
    done
}

@test "--orientation is as if the map had been saved with it" {
    for orientation in isometric staggered hexagonal oblique; do
        tile_map 1,2/3,4 hexsidelength=2 skewx=1 "orientation=$orientation" >saved.tmx
        tile_map 1,2/3,4 hexsidelength=2 skewx=1 >orthogonal.tmx
        renders saved.tmx -o saved.png
        renders_like saved.png orthogonal.tmx --orientation "$orientation"
        renders_like expected.png saved.tmx --orientation orthogonal
    done
    renders map.tmx --orientation isometric -o out.png
    images 'shows out.png 2 .rr./bbgg/byyg/.yy.'
}
