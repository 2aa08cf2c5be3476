#!/usr/bin/env bats
# Refusals past the stated limits, and bounded memory below them.

load helpers

# in_64_megabytes ARGUMENT...: has the program's status, or 1 if it took more.
in_64_megabytes() {
    local status=0 peak=$BATS_TEST_TMPDIR/peak
    /usr/bin/time --quiet -f %M -o "$peak" "$TMRENDER" "$@" || status=$?
    (($(<"$peak") <= 64 * 1024)) && return "$status"
    echo "the peak was $(<"$peak") kB"
    return 1
}

@test "a picture past the limits is refused with its size" {
    map width=1048577 height=1 >long.tmx
    map width=40000 height=40000 >vast.tmx
    cannot_render '*4194308 x 4*limit of 4194304 pixels a side*--scale*' long.tmx
    cannot_render '*160000 x 160000*limit of 16000000000 pixels*' vast.tmx
}

@test "a picture of no pixels is refused" {
    cannot_render '*0 x 0*' map.tmx --scale 0.1
}

@test "the layer that stretches the canvas is named" {
    map "$TILES" "$(layer 1,2/3,4 name=Stray offsetx=900000000)" >stray.tmx
    cannot_render "stray.tmx*limit*'Stray'*" stray.tmx
}

@test "a layer that declares too many cells is refused" {
    map "$TILES" "$(layer 1 width=40000 height=40000)" >cells.tmx
    cannot_render "cells.tmx:*'Ground'*limit of 1073741824*" cells.tmx
}

@test "a source image of too many pixels is refused" {
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>' >vast.svg
    atlas_map vast.svg >vast.tmx
    cannot_render '*vast.svg: 20000 x 20000 passes the limit of 268435456 pixels*' vast.tmx
}

@test "groups nest 200 deep and no deeper" {
    for depth in 200 201 5000; do
        map "$TILES" "$(repeated "$depth" '<group>')" "$(layer 1,2/3,4)" \
            "$(repeated "$depth" '</group>')" >"$depth.tmx"
    done
    renders_like expected.png 200.tmx
    cannot_render '201.tmx:*limit of 200 levels' 201.tmx
    cannot_render '5000.tmx:*limit of 200 levels' 5000.tmx
}

@test "deeply nested JSON is refused" {
    json_map '' '' "\"properties\": $(repeated 5000 '[')$(repeated 5000 ']')" >deep.json
    cannot_render 'deep.json:1: *limit of 200 levels' deep.json
}

@test "a picture too big for its format is refused" {
    map width=16384 height=1 >long.tmx
    refuses '*65536 x 4*JPEG limit of 65500*write a PNG' long.tmx -o out.jpg
    refuses '*65536 x 4*TGA limit of 65535*' long.tmx -o out.tga
    refuses '*16384 x 1*WebP limit of 16383*' long.tmx --scale 0.25 -o out.webp
    refuses '*32768 x 32768*BMP limit*' map.tmx --scale 4096 -o out.bmp
}

@test "a picture of 38,400 x 38,400 takes under 64 MB" {
    skip_if_sanitized 'sanitizers take memory of their own'
    row=$(repeated 59 1,2,3,4,5,)1,2,3,4,5
    data="<data encoding=\"csv\">$(repeated 300 "$row,")</data>"
    map width=300 height=300 "$TILES" "$(bare_layer width=300 height=300 "$data")" >large.tmx
    in_64_megabytes large.tmx --scale 32 --jobs 2 -o out.png
    ends_with 0 'OK: out.png (38400x38400, *' pngcheck out.png
}

@test "compressed cells are not inflated past their declared size" {
    skip_if_sanitized 'sanitizers take memory of their own'
    head -c 200M /dev/zero | zstd | packed_map zstd >bomb.tmx
    fails_cleanly "bomb.tmx:4: layer 'Ground': *more than*" in_64_megabytes bomb.tmx -o old.png
}
