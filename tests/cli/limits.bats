#!/usr/bin/env bats
# Refusals past the stated limits, and bounded memory below them.

load helpers
load limits

@test "a picture past the limits is refused with its size" {
    map width=1048577 height=1 >long.tmx
    map width=40000 height=25001 >vast.tmx
    past_limit '*4194308 x 4*limit of 4194304 pixels a side*--scale*' long.tmx
    map width=1048576 height=1 tileheight=1 >longest.tmx
    copes longest.tmx
    past_limit '*160000 x 100004*limit of 16000000000 pixels*' vast.tmx
}

@test "a picture keeps one pixel however far it is shrunk" {
    renders map.tmx --scale 0.1 -o dot.png
    ends_with 0 'OK: dot.png (1x1, *' pngcheck dot.png
}

@test "the layer that stretches the canvas is named" {
    map "$TILES" "$(layer 1,2/3,4 name=Stray offsetx=900000000)" >stray.tmx
    past_limit "stray.tmx*'Stray'*offset of 900000000,0*limit*" stray.tmx
}

@test "a layer that declares too many cells is refused" {
    map "$TILES" "$(layer 1 width=32768 height=32769)" >cells.tmx
    past_limit "cells.tmx:*'Ground'*limit of 1073741824*" cells.tmx
}

@test "a source image of too many pixels is refused" {
    needs_svg
    blank_svg 16385 16384 >vast.svg
    atlas_map vast.svg >vast.tmx
    past_limit '*vast.svg: 16385 x 16384 passes the limit of 268435456 pixels*' vast.tmx
}

@test "groups nest 200 deep and no deeper" {
    for depth in 200 201 5000; do
        map "$TILES" "$(repeated "$depth" '<group>')" "$(layer 1,2/3,4)" \
            "$(repeated "$depth" '</group>')" >"$depth.tmx"
    done
    renders_like expected.png 200.tmx
    past_limit '201.tmx:*limit of 200 levels' 201.tmx
    past_limit '5000.tmx:*limit of 200 levels' 5000.tmx
}

@test "deeply nested JSON is refused" {
    json_map '' '' "\"properties\": $(repeated 5000 '[')$(repeated 5000 ']')" >deep.json
    past_limit 'deep.json:1: *limit of 200 levels' deep.json
}

@test "a picture too big for its format is refused" {
    map width=16384 height=1 >long.tmx
    refuses '*65536 x 4*JPEG limit of 65500*write a PNG' long.tmx -o out.jpg
    refuses '*65536 x 4*TGA limit of 65535*' long.tmx -o out.tga
    refuses '*16384 x 1*WebP limit of 16383*' long.tmx --scale 0.25 -o out.webp
    refuses '*65536 x 4*GIF limit of 65535*' long.tmx -o out.gif
    map width=5000 height=6251 >large.tmx
    refuses '*20000 x 25004*BMP limit of 500000000 pixels*' large.tmx -o out.bmp
    map width=4096 height=4097 >large.tmx
    refuses '*16384 x 16388*GIF limit of 268435456 pixels*' large.tmx -o out.gif
}

@test "a picture of 38,400 x 38,400 takes under 64 MB" {
    skip_if_sanitized 'sanitizers take memory of their own'
    row=$(repeated 59 1,2,3,4,5,)1,2,3,4,5
    data="<data encoding=\"csv\">$(repeated 300 "$row,")</data>"
    map width=300 height=300 "$TILES" "$(bare_layer width=300 height=300 "$data")" >large.tmx
    within 64 large.tmx --scale 32 --jobs 2 -o out.png
    ends_with 0 'OK: out.png (38400x38400, *' pngcheck out.png
}

@test "compressed cells are not inflated past their declared size" {
    skip_if_sanitized 'sanitizers take memory of their own'
    head -c 200M /dev/zero | zstd | packed_map zstd >bomb.tmx
    fails_cleanly "bomb.tmx:4: layer 'Ground': *more than*" within 64 bomb.tmx -o old.png
}

@test "--max-pixels moves the limit on a picture" {
    copes map.tmx --max-pixels 64
    past_limit '*8 x 8*limit of 63 pixels*--max-pixels' map.tmx --max-pixels 63
    map width=40000 height=25001 >vast.tmx
    past_limit '*limit of 16000639999 pixels*' vast.tmx --max-pixels 16000639999
}

@test "the canvas, the scale and a cell have limits" {
    map width=4096 height=4096 tilewidth=65536 tileheight=65536 >widest.tmx
    copes widest.tmx --size 16
    map width=268435457 tilewidth=1 >wide.tmx
    past_limit '*268435457 x 8*limit of 268435456 pixels a side' wide.tmx --size 16
    copes map.tmx --scale 4096 --viewport 8x8
    past_limit '*4096*' map.tmx --scale 4097 --viewport 8x8
    past_limit '*scale passes the limit of 4096' map.tmx --tilesize 16385 --viewport 8x8
    for side in 0 65537; do
        map "tilewidth=$side" >cell.tmx
        past_limit "cell.tmx:1: map tilewidth is '$side'*from 1 to 65536" cell.tmx
    done
}

@test "--isometric has limits of its own" {
    map tilewidth=32 tileheight=1 >flat.tmx
    copes flat.tmx --isometric
    map tilewidth=33 tileheight=1 >flatter.tmx
    past_limit '*limit of 32 to 1*' flatter.tmx --isometric
    map width=16777216 height=16777217 >vast.tmx
    past_limit '*enlarged, passes the limit of 268435456*' vast.tmx --isometric --scale 2 --viewport 8x8
}

@test "a number is finite and within 10^12" {
    for number in NaN inf -inf 1e999 1000000000001; do
        for content in "$(objects "<object x=\"$number\"/>")" \
            "$(objects "<object rotation=\"$number\"/>")" \
            "$(objects "<object><polygon points=\"0,0 1,$number\"/></object>")" \
            "$(layer 1,2/3,4 "offsetx=$number")" "$(tileset tiles.png "<tileoffset x=\"$number\"/>")"; do
            map "$content" >bad.tmx
            past_limit "bad.tmx:*$number*" bad.tmx
        done
    done
    cp map.tmx 1000000000001_0.tmx
    pattern_world '(\d+)_(\d+)' >far.world
    past_limit 'far.world: *past the limit of 1e+12 pixels' far.world
}

@test "huge and far-off things cost what shows of them" {
    map "$(tileset tiles.png '<tileoffset x="1e12" y="-1e12"/>')" \
        "$(layer 1,2/3,4 parallaxx=1e12 parallaxy=-1e12)" "$(objects \
        '<object name="a" x="-1e11" y="-1e11" width="1e12" height="1e12"><ellipse/></object>' \
        '<object gid="1" x="-1e11" y="1e11" width="1e12" height="1e12" rotation="3"/>' \
        '<object><polygon points="0,0 1e12,1e12 -1e12,5"/></object>' \
        '<object width="1e12" height="1e12"><text pixelsize="65536">W</text></object>')" >huge.tmx
    copes huge.tmx --overlay grid,coords,collision,names
    copes huge.tmx --isometric --depth-sort --viewport 9x9 --center 1,1
    ends_with 0 '*' within 64 info huge.tmx --at 1,1
    past_limit '*limit of 268435456 pixels a side*' huge.tmx --bounds content
}

@test "the gap between far-apart chunks costs nothing" {
    frames='<frame tileid="0" duration="50"/><frame tileid="1" duration="50"/>'
    for orientation in orthogonal isometric staggered; do
        map infinite=1 "orientation=$orientation" \
            "$(tileset tiles.png "<tile id=\"0\"><animation>$frames</animation></tile>")" \
            "$(two_chunks 30000000,10000000 name=roof)" >far.tmx
        copes far.tmx --size 64 --reveal 0,0
        copes far.tmx --size 64 --bounds content
        copes far.tmx --size 64 --animate -q
        ends_with 0 '' within 64 diff far.tmx far.tmx --size 64
    done
}

@test "tiles of no size are an error, and hexagons of no pitch are drawn" {
    map "$(tileset tiles.png tilewidth=0)" "$(layer 1,2/3,4)" >none.tmx
    past_limit '*needs a tilewidth and a tileheight above 0*' none.tmx
    map orientation=hexagonal tilewidth=1 tileheight=1 "$TILES" \
        "$(layer 1,2/3,4 offsetx=8 offsety=8)" >hexagons.tmx
    copes hexagons.tmx
}

@test "thin chunks count as the blocks that they fill" {
    cells=$(head -c $((4 * (2 ** 26 + 1))) /dev/zero | zstd | base64)
    map infinite=1 "$(bare_layer '<data encoding="base64" compression="zstd">' \
        "$(element chunk x=9 y=0 width=0 height=0)" \
        "$(element chunk x=0 y=0 width=1 height=$((2 ** 26 + 1)) "$cells")" '</data>')" >thin.tmx
    past_limit "thin.tmx:*'Ground'*limit of 1073741824 stored cells" thin.tmx
}

@test "a zstd window has a limit" {
    head -c 16 /dev/zero | zstd --long=27 | packed_map zstd >27.tmx
    head -c 16 /dev/zero | zstd --long=28 | packed_map zstd >28.tmx
    copes 27.tmx
    past_limit '28.tmx:*window passes the limit of 128 MiB' 28.tmx
}

@test "an image file is under 2 GiB" {
    skip_if_sanitized 'it takes too much memory there'
    truncate -s 2G vast.png
    atlas_map vast.png >vast.tmx
    past_limit '*vast.png: *limit of 2 GiB*' vast.tmx
}

@test "a gzipped SVG is inflated up to a limit, and only once" {
    needs_svg
    blank_svg 16 4 | gzip >art.svgz
    atlas_map art.svgz >art.tmx
    copes art.tmx
    blank_svg 16 4 | gzip | gzip >art.svgz
    past_limit '*art.svgz: bad SVG*' art.tmx
    head -c $((2 ** 26 + 1)) /dev/zero | gzip -1 >art.svgz
    MEGABYTES=128 past_limit '*art.svgz: inflated, it passes the limit of 64 MiB*' art.tmx
}

@test "cycles are errors" {
    ln -s loop.png loop.png
    ln -s . here
    atlas_map loop.png >link.tmx
    past_limit '*loop.png: Too many levels of symbolic links*' link.tmx
    atlas_map here/self.tmx >self.tmx
    past_limit '*in a cycle*' self.tmx
    world self.world@0,0 >self.world
    past_limit '*this is a world, not a map*' self.world
    echo '<template><object template="self.tx" width="4" height="4"/></template>' >self.tx
    map "$(objects '<object template="self.tx"/>')" >template.tmx
    copes template.tmx
}

@test "an element has up to 4096 attributes" {
    for count in 4096 4097 400000; do
        map "<properties $(numbered "$count" 'a&="" ')/>" >"$count.tmx"
        json_map '' '' "\"x\": {$(numbered $((count - 1)) '"a&": 0,') \"b\": []}" >"$count.json"
    done
    for extension in tmx json; do
        copes "4096.$extension"
        past_limit '4097.*limit of 4096 attributes' "4097.$extension"
        past_limit '400000.*limit of 4096 attributes' "400000.$extension"
    done
}

@test "a tag has a limit, and a DTD cannot multiply text" {
    { printf '<map name="' && head -c $((2 ** 24 + 2 ** 16)) /dev/zero | tr '\0' x && echo '"/>'; } >long.tmx
    past_limit 'long.tmx:1: a tag or comment passes the limit of 16 MiB' long.tmx
    { echo '<!DOCTYPE map [<!ATTLIST object name CDATA "long">]>' && map; } >default.tmx
    past_limit "default.tmx:1: default attributes are not allowed*'name'*" default.tmx
}

@test "a text and its font have limits, and a long name is cut short" {
    text_map "$(repeated 32768 a)" >text.tmx
    copes text.tmx
    text_map "$(repeated 32769 a)" >text.tmx
    past_limit 'text.tmx:*limit of 32768 bytes' text.tmx
    text_map a 'pixelsize="65537"' >font.tmx
    past_limit "font.tmx:*pixelsize is '65537'*to 65536" font.tmx
    map "$(objects "<object name=\"a$(repeated 40000 é)\"/>")" >name.tmx
    copes name.tmx --overlay names
}

@test "of very many tilesets, the last with the highest first gid wins" {
    map "$(numbered 5000 '<tileset firstgid="&0" source="gone.tsx"/>')" \
        '<tileset firstgid="1" source="gone.tsx"/>' "$TILES" "$(layer 1,2/3,4)" >many.tmx
    copes many.tmx
    cmp out.png expected.png
}

@test "a world has limits on its maps, its cells and its patterns" {
    crowded_world 262145 map.tmx >maps.world
    MEGABYTES=128 past_limit 'maps.world:1: the world passes the limit of 262144 maps' maps.world
    map "$TILES" "$(filled_layer 512 1)" >large.tmx
    crowded_world 4097 large.tmx >cells.world
    past_limit 'cells.world:1: with large.tmx *limit of 1073741824 stored cells' cells.world
    # No one match is slow enough to be stopped by itself.
    touch "$(repeated 200 a)"
    pattern='{"regexp": "(a*)(a*)[bc]"}'
    echo "{\"patterns\": [$(repeated 999 "$pattern,") $pattern]}" >slow.world
    past_limit 'slow.world:1: *match limit*' slow.world
}

@test "a pyramid has up to 30 levels" {
    map width=4096 height=1 tilewidth=65536 >long.tmx
    refuses '*zoom 30, past the limit of 29*' pyramid long.tmx --scale 513 -o web
}

@test "copies of art have a limit" {
    map "$(element tileset firstgid=1 \
        '<tile id="0" width="16384" height="8193"><image source="tiles.png"/></tile>')" \
        "$(layer 1)" >part.tmx
    past_limit "part.tmx:*'Ground'*limit of 512 MiB plus 8 times the source images" part.tmx
    needs_svg
    blank_svg 2048 2048 >art.svg
    map "$(numbered 99 '<imagelayer opacity="0.&1"><image source="art.svg"/></imagelayer>')" >faded.tmx
    MEGABYTES=768 past_limit 'faded.tmx:*limit of 512 MiB*' faded.tmx
}
