#!/usr/bin/env bats
# Maps, worlds and images of the less common kinds.

load helpers

# chunk_map X,Y...: an infinite map with the cells of map.tmx at each of those places.
chunk_map() {
    local place chunks=
    for place; do
        chunks+="<chunk x=\"${place%,*}\" y=\"${place#*,}\" width=\"2\" height=\"2\">1,2,3,4</chunk>"
    done
    map infinite=1 "$TILES" "$(bare_layer "<data encoding=\"csv\">$chunks</data>")"
}

@test "a far-off chunk renders as one at the origin does" {
    chunk_map 0,0 >near.tmx
    renders near.tmx -o near.png
    images 'size near.png 64x64' 'ink near.png 0,0,8,8' 'at near.png 0,0=r 7,7=y'
    for place in -16,-32 1000000,1000000 -2000000000,2000000000; do
        chunk_map "$place" >far.tmx
        renders_like near.png far.tmx
    done
}

@test "two chunks far apart are too big whole, but fit with --size" {
    chunk_map 0,0 1599984,1599984 >apart.tmx
    cannot_render '*6400000 x 6400000*limit*--size*' apart.tmx
    renders apart.tmx --size 100 -o out.png
    images 'shows out.png 100 .'
}

@test "chunks far apart each show in a minimap" {
    cells=$(repeated 256 1,)
    map infinite=1 "$TILES" "$(bare_layer "<data encoding=\"csv\">
        <chunk x=\"-8000\" y=\"-8000\" width=\"16\" height=\"16\">$cells</chunk>
        <chunk x=\"7984\" y=\"7984\" width=\"16\" height=\"16\">${cells//1/3}</chunk></data>")" >apart.tmx
    renders apart.tmx --size 1000 -o out.png
    images 'size out.png 1000x1000' 'at out.png 0,0=r 999,999=b 1,1=. 998,998=.'
}

@test "a tile layer's x and y shift it by whole cells" {
    map width=3 "$TILES" "$(layer 1,2 x=1 y=1)" "$(layer 4,3 x=-1)" >shifted.tmx
    json_map "$(json_layer '"x": 1, "y": -1, "data": [1, 2, 3, 4]')" >shifted.json
    renders shifted.tmx -o tmx.png
    renders shifted.json -o json.png
    images 'shows tmx.png 4 b../.rg' 'shows json.png 4 .b/..'
}

@test "Tiled's JavaScript export is a map" {
    cat >map.js <<END
(function(name,data){
 if(typeof onTileMapLoaded === 'undefined') {
  if(typeof TileMaps === 'undefined') TileMaps = {};
  TileMaps[name] = data;
 } else {
  onTileMapLoaded(name,data);
 }
 if(typeof module === 'object' && module && module.exports) {
  module.exports = data;
 }})("level {1}",
$(<map.json));
END
    renders_like expected.png map.js
    echo 'console.log("hello");' >other.js
    cannot_render "other.js: not a file of Tiled's*" other.js
}

@test "a world's pattern places the maps whose names it matches" {
    tile_map 1,1/1,1 >area_-1_0.tmx
    tile_map 2,2/2,2 >area_0_0.tmx
    tile_map 3,3/3,3 >area_1_1.tmx
    tile_map 4,4/4,4 >AREA_0_1.tmx
    pattern_world 'area_(-?\d+)_(-?\d+)\.tmx' >areas.world
    renders areas.world -o out.png
    images 'shows out.png 8 rg./..b'
}

@test "a pattern passes over files that are not maps, but not over a damaged map" {
    tile_map 2,2/2,2 >area_0_0.tmx
    cp tiles.png area_0_0.png
    echo '<tileset/>' >area_1_0.tsx
    echo '{"monsters": 3}' >area_0_1.json
    pattern_world 'area_(\d+)_(\d+)' >areas.world
    renders areas.world -o out.png
    images 'shows out.png 8 g'
    echo '{"layers": [' >area_1_1.json
    cannot_render '*area_1_1.json*truncated*' areas.world
}

@test "a JPEG whose Huffman table has too many codes is refused" {
    images 'paint atlas.jpg 4 rgby RGB'
    table=$(LC_ALL=C grep -obUaP '\xff\xc4' atlas.jpg | head -n 1 | cut -d : -f 1)
    printf '\xff\xff' | dd of=atlas.jpg bs=1 seek=$((table + 19)) conv=notrunc status=none
    atlas_map atlas.jpg >user.tmx
    cannot_render '*atlas.jpg: the JPEG is damaged*' user.tmx
}

@test "a malformed or runaway pattern is refused" {
    cp map.tmx "$(repeated 60 a)-1-1.tmx"
    pattern_world '(\d+' >malformed.world
    pattern_world '^(?:a|aa)+(\d)(\d)' >runaway.world
    cannot_render 'malformed.world:1: bad regexp*parenthesis*' malformed.world
    cannot_render 'runaway.world:1: *match limit*' runaway.world
}

@test "a map serves as an image, with its background colour" {
    tile_map 1,2/0,4 'backgroundcolor=#0000ff' >inner.tmx
    atlas_map inner.tmx >atlas.tmx
    map "$(image_layer inner.tmx)" >layer.tmx
    renders_like expected.png atlas.tmx
    renders layer.tmx -o out.png
    images 'shows out.png 4 rg/by'
}

@test "atlases of every format are known by their content" {
    images 'paint atlas.'{bmp,gif,jpg,tga,webp}' 4 rgby RGB' 'paint alpha.'{tga,webp}' 4 r.sy'
    for name in atlas.* alpha.*; do
        cp "$name" misnamed.png
        atlas_map misnamed.png >user.tmx
        renders user.tmx -o "$name.png"
    done
    images 'shows atlas.'{bmp,gif,tga,webp}'.png 4 rg/by' 'shows alpha.'{tga,webp}'.png 4 r./sy' \
        'shows atlas.jpg.png 4 rg/by rounding'
}

@test "an SVG atlas, plain or gzipped" {
    needs_svg
    element svg xmlns=http://www.w3.org/2000/svg width=16 height=4 \
        '<rect width="4" height="4" fill="red"/><rect x="4" width="4" height="4" fill="lime"/>' \
        '<rect x="8" width="4" height="4" fill="blue"/><rect x="12" width="4" height="4" fill="yellow"/>' \
        >atlas.svg
    gzip <atlas.svg >atlas.svgz
    head -c -20 atlas.svg >cut.svg
    for name in atlas.svg atlas.svgz cut.svg; do atlas_map "$name" >"$name.tmx"; done
    renders_like expected.png atlas.svg.tmx
    renders_like expected.png atlas.svgz.tmx
    cannot_render '*cut.svg: bad SVG*' cut.svg.tmx
}

@test "1-bit atlases" {
    images 'paint bits.'{png,bmp}' 2 wkkkwwkw/kwkkwwkk 1'
    for format in png bmp; do
        atlas_map "bits.$format" >user.tmx
        renders user.tmx -o "$format.png"
    done
    images 'stored bits.png PNG 1' 'stored bits.bmp BMP 1' 'shows '{png,bmp}'.png 2 wkkk/kwkk/wwkw/wwkk'
}

@test "an atlas over 32,767 pixels tall" {
    images "paint tall.png 4 r/$(repeated 8191 k/)g/$(repeated 8191 k/)b/y"
    map "$(tileset tall.png)" "$(layer 1,8193/16385,16386)" >tall.tmx
    renders_like expected.png tall.tmx
}

@test "a firstgid inside a TSX yields to the map's" {
    tileset tiles.png firstgid=50 >tiles.tsx
    renders_like expected.png map.tmx
}

@test "file names in any script, whatever the locale" {
    mkdir 地図
    mv tiles.png '地図/плитки #1 50%.png'
    tileset 'плитки #1 50%.png' >地図/אריחים.tsx
    sed 's|tiles.tsx|地図/אריחים.tsx|' map.tmx >χάρτης.tmx
    LC_ALL=C renders χάρτης.tmx -o 결과.png
    cmp 결과.png expected.png
    atlas_map '地図\ПЛИТКИ #1 50%.PNG' >shouted.tmx
    LC_ALL=C renders_like expected.png shouted.tmx
    LC_ALL=C cannot_render 'нет.tmx: No such file*' нет.tmx
}

@test "a path as written beats one in another letter case" {
    cp old.png Tiles.png
    cp old.png TILES.png
    renders_like expected.png map.tmx
}

@test "a missing x.tsx does not fall back to a map called x.json" {
    sed 's/tiles.tsx/level.tsx/' map.tmx >level.tmx
    cp map.json level.json
    cannot_render 'level.tmx:*level.tsx: No such file*' level.tmx
}

@test "a missing x.tsx falls back to x.tsj or x.json, with a warning" {
    rm tiles.tsx
    for twin in tiles.tsj tiles.json; do
        echo '{"type": "tileset", "image": "tiles.png", "tilewidth": 4, "tileheight": 4}' >"$twin"
        warns "*tiles.tsx is missing; using $twin" map.tmx -o out.png
        cmp out.png expected.png
        rm "$twin" out.png
    done
}
