#!/usr/bin/env bats
# Every format that is written, read back by Pillow.

load helpers

read_back() {
    python_commands read_back "$@"
}

@test "every format keeps an opaque picture" {
    for format in png gif webp bmp tga; do renders map.tmx -o "out.$format"; done
    renders map.tmx --scale 8 -o out.jpg
    renders map.tmx --scale 8 --quality 95 -o lossy.webp
    images 'shows out.'{png,gif,webp,bmp,tga}' 4 rg/by' \
        'at '{out.jpg,lossy.webp}' 16,16=r~6 48,16=g~6 16,48=b~6 48,48=y~6'
}

@test "every format with transparency keeps clear pixels clear, and black ones black" {
    images 'paint tiles.png 4 rkbw'
    tile_map 1,0/2,4 >holed.tmx
    for format in png gif webp bmp tga; do renders holed.tmx -o "out.$format"; done
    renders holed.tmx --scale 8 -o out.jpg
    renders holed.tmx --scale 8 --quality 95 -o lossy.webp
    images 'shows out.'{png,gif,webp,bmp,tga}' 4 r./kw' 'at out.jpg 48,16=w~6 16,48=k~6'
    read_back 'alpha lossy.webp 32 k./kk'
}

@test "a picture with nothing in it is clear in every format with transparency" {
    map >empty.tmx
    for format in png gif webp bmp tga; do renders empty.tmx -o "out.$format"; done
    images 'shows out.'{png,gif,webp,bmp,tga}' 8 .'
}

@test "--animate with nothing animated keeps the picture, clear pixels included" {
    tile_map 1,0/3,4 >holed.tmx
    for format in png gif; do
        renders map.tmx --animate -o "opaque.$format"
        renders holed.tmx --animate -o "holed.$format"
    done
    images 'shows opaque.'{png,gif}' 4 rg/by' 'shows holed.'{png,gif}' 4 r./by'
}

@test "a still GIF of more than 256 colours keeps its clear pixels" {
    images 'noise noise.png 64x64 RGBA'
    map width=16 height=16 "$(image_layer noise.png)" >noise.tmx
    renders noise.tmx -o out.gif
    read_back 'rounds_alpha out.gif noise.png'
}

@test "every format carries the mark, with no time or version" {
    for format in png gif jpg webp bmp tga; do renders map.tmx -o "out.$format"; done
    for format in png gif; do renders "$SAMPLES/island.tmx" --animate --size 64 -o "moving.$format"; done
    read_back 'marked out.'{png,gif,jpg,webp,bmp,tga} 'marked moving.'{png,gif}
}
