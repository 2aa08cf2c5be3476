#!/usr/bin/env bats
# Output sizes and filters.

load helpers

# check_filter OPTION_VALUE EXPECTED_FILTER:SCALE...: on tiles of translucent noise.
check_filter() {
    local case
    images 'noise noise.png 20x4 RGBA'
    map width=5 height=3 "$(tileset noise.png)" "$(layer 1,2,3,4,5/5,0,1,1,2/3,4,0,2,1)" >noise.tmx
    renders noise.tmx -o original.png
    for case in "${@:2}"; do
        renders noise.tmx --filter "$1" --scale "${case#*:}" -o "${case#*:}.png"
        echo "filtered ${case#*:}.png original.png ${case/:/ }"
    done >claims
    images <claims
}

@test "area, the default, is the mean of what each pixel covers" {
    check_filter area area:{0.1,0.25,0.37,0.5,0.9,1.5,2.3,3}
    renders_like 1.5.png noise.tmx -s 1.5
}

@test "nearest takes the pixel under the centre, and the lower one on a boundary" {
    check_filter nearest nearest:{0.25,0.37,0.5,1.5,2.3,3}
    renders_like 1.5.png noise.tmx -s 1.5 --no-smoothing
}

@test "smooth is bilinear when enlarging and area when shrinking" {
    check_filter smooth bilinear:{1.5,2,2.3,4} area:{0.37,0.5}
}

@test "--size beats --tilesize, which beats --scale" {
    tile_map 1,2 >wide.tmx
    renders wide.tmx --tilesize 6 --scale 9 -o tilesize.png
    renders wide.tmx --size 4 -t 6 -s 9 -o size.png
    renders_like expected.png map.tmx --size 1000
    images 'shows tilesize.png 6 rg' 'shows size.png 2 rg'
}

@test "--fit scales up or down to the box, and beats --size" {
    tile_map 1,2 >wide.tmx
    renders wide.tmx --fit 100x12 --size 4 -o larger.png
    renders wide.tmx --fit 4x100 -o smaller.png
    images 'shows larger.png 12 rg' 'shows smaller.png 2 rg'
}

@test "--tilesize makes oblong cells square" {
    map tilewidth=8 height=1 "$(tileset tiles.png tilewidth=8)" "$(layer 1,2)" >oblong.tmx
    renders oblong.tmx --tilesize 2 -o out.png
    images 'shows out.png 1x2 rgby'
}

@test "sizes work on worlds" {
    world map.tmx@0,0 map.tmx@8,0 >two.world
    renders two.world --scale 0.5 -o scale.png
    renders two.world --tilesize 3 -o tilesize.png
    renders two.world --size 4 -o size.png
    images 'shows scale.png 2 rgrg/byby' 'shows tilesize.png 3 rgrg/byby' 'shows size.png 1 rgrg/byby'
}

# check_seams CLAIM ARGUMENT...: images.py's claim of plain red holds at odd scales under every filter.
check_seams() {
    local scale filter
    for scale in 0.37 0.93 1.37 2.71; do
        for filter in area nearest smooth; do
            renders "${@:2}" --scale "$scale" --filter "$filter" -o "$filter$scale.png"
            renders "${@:2}" --scale "$scale" --filter "$filter" -a -o "$filter$scale-a.png"
            printf "$1 %s r\n" "$filter$scale.png" "$filter$scale-a.png"
        done
    done >claims
    images <claims
}

red_cells() {
    repeated 15 "$(repeated 15 1,)1/"
    repeated 15 1,
    echo 1
}

@test "no scale shows a seam on an orthogonal map" {
    tile_map "$(red_cells)" >red.tmx
    check_seams colors red.tmx
}

@test "no scale shows a seam on an isometric map" {
    images 'paint diamond.png 1 ...rr.../.rrrrrr./.rrrrrr./...rr...'
    sized map "$(red_cells)" orientation=isometric tilewidth=8 \
        "$(tileset diamond.png tilewidth=8)" "$(layer "$(red_cells)")" >red.tmx
    check_seams solid_diamond red.tmx
}

@test "no scale shows a seam under --isometric" {
    tile_map "$(red_cells)" >red.tmx
    check_seams solid_diamond red.tmx --isometric
}

@test "no scale shows a seam between stretched tiles" {
    sized map "$(red_cells)" tilewidth=7 tileheight=5 \
        "$(tileset tiles.png tilerendersize=grid)" "$(layer "$(red_cells)")" >red.tmx
    check_seams colors red.tmx
}

@test "outlines are 2 output pixels wide at any scale" {
    map width=50 height=50 \
        "$(objects '<object x="100" y="20"><polyline points="0,0 0,160"/></object>')" >line.tmx
    for percent in 25 50 100 150 237 400; do
        renders line.tmx --scale "${percent}e-2" -o "$percent.png"
        echo "stroke $percent.png $percent 0,$((2 * percent)) 2"
    done >claims
    images <claims
}

@test "-a softens the edges of a turned tile" {
    map width=8 height=8 "$TILES" \
        "$(objects '<object gid="1" x="4" y="18" width="16" height="16" rotation="30"/>')" >turned.tmx
    renders turned.tmx -o hard.png
    renders turned.tmx -a -o soft.png
    images 'colors hard.png r .' 'hue soft.png r' 'same soft.png hard.png resampled'
    ends_with 1 '*it has*' images 'colors soft.png r .'
}

@test "enlarging keeps the detail of a tile that the map shrinks" {
    map width=1 height=1 tilewidth=1 tileheight=1 "$TILES" \
        "$(objects '<object gid="5" y="1" width="1" height="1"/>')" >shrunk.tmx
    renders shrunk.tmx --scale 4 -o out.png
    images 'shows out.png 2 rg/by'
}

@test "a world of many maps equals the one map that has their cells, at any scale" {
    members=()
    for place in {0,8,16,24,32,40,48},{0,8,16,24,32,40}; do members+=("map.tmx@$place"); done
    world "${members[@]}" >many.world
    rows="$(repeated 6 1,2,)1,2/$(repeated 6 3,4,)3,4"
    tile_map "$(repeated 5 "$rows/")$rows" >one.tmx
    for options in '--scale 1' '--scale 0.3' '--scale 40.5 --filter smooth' '--isometric --scale 3'; do
        read -ra words <<<"$options"
        renders many.world "${words[@]}" -o many.png
        renders one.tmx "${words[@]}" -o one.png
        images 'same many.png one.png'
    done
}
