#!/usr/bin/env bats
# The image formats that are written.

load helpers

@test "a PNG is indexed, RGB or RGBA: the least that holds the picture" {
    images 'noise opaque.png 32x32 RGB' 'noise translucent.png 32x32 RGBA'
    tile_map 1,0/0,4 >few.tmx
    for name in opaque translucent; do
        map width=1 height=1 tilewidth=32 tileheight=32 \
            "$(tileset "$name.png" tilewidth=32 tileheight=32)" "$(layer 1)" >"$name.tmx"
    done
    for name in few opaque translucent; do renders "$name.tmx" -o "out-$name.png"; done
    pngcheck -q out-*.png
    images <<'END'
stored out-few.png PNG P
shows out-few.png 4 r./.y
stored out-opaque.png PNG RGB
same out-opaque.png opaque.png
stored out-translucent.png PNG RGBA
same out-translucent.png translucent.png
END
}

@test "--channels gives every kind of PNG exactly those channels" {
    tile_map 1,0/0,4 >few.tmx
    for channels in rgba rgb; do
        renders few.tmx --channels "$channels" -o "$channels.png"
        renders "$SAMPLES/island.tmx" --crop 0,0,200,200 --animate --channels "$channels" -o "moving-$channels.png"
        ends_with 1 '*' "$TMRENDER" diff few.tmx map.tmx --channels "$channels" -o "diff-$channels.png"
        printf "stored %s PNG ${channels^^}\n" *"$channels.png"
    done >claims
    images <claims
    renders few.tmx --background white -o white.png
    images 'shows rgba.png 4 r./.y' 'same rgb.png white.png'
    ends_with 0 '*' "$TMRENDER" diff "$SAMPLES/island.tmx" moving-rgb.png --crop 0,0,200,200 --animate --channels rgb
    ends_with 2 '*--channels and --keep-palette*' "$TMRENDER" few.tmx --channels rgb --keep-palette -o out.png
}

@test "a PNG has no chunk that could vary, such as a time stamp" {
    assert_like "$(pngcheck -v expected.png | grep -oP '^  chunk \K\w+' | uniq | xargs)" 'IHDR tEXt PLTE IDAT IEND'
}

@test "--compression small keeps the pixels in fewer bytes" {
    for name in island village; do
        renders "$SAMPLES/$name.tmx" -o "$name-fast.png"
        renders "$SAMPLES/$name.tmx" --compression small -o "$name-small.png"
        (($(stat -c %s "$name-small.png") < $(stat -c %s "$name-fast.png")))
    done
    renders_like island-fast.png "$SAMPLES/island.tmx" --compression fast
    pngcheck -q ./*-fast.png ./*-small.png
    images 'same island-small.png island-fast.png' 'same village-small.png village-fast.png'
}

@test "the bytes do not depend on threads, vector code or the locale" {
    while read -r name flags; do
        read -ra arguments <<<"$flags"
        renders "$SAMPLES/$name" "${arguments[@]}" --jobs 1 -o one.png
        LC_ALL=C renders_like one.png "$SAMPLES/$name" "${arguments[@]}" -j 7
        LC_ALL=C.UTF-8 TMRENDER_SIMD=off renders_like one.png "$SAMPLES/$name" "${arguments[@]}" -j 2
    done <<'END'
island.tmx
village.tmx --scale 1.5 --filter smooth
village.tmx --scale 0.37 --compression small
island.tmx --isometric --background #80336699
END
}

@test "the bytes do not depend on where the program's memory lies" {
    skip_if_sanitized 'sanitized runs are slow to start'
    seq 400 | xargs -P 4 -I {} "$TMRENDER" map.tmx -o runs/{}.png
    assert_like "$(cksum runs/* | cut -d ' ' -f 1 | sort -u | wc -l) kind of file" '1 kind of file'
}

@test "the extension chooses the format, in any letter case" {
    tile_map 1,0/3,4 >holed.tmx
    for name in out.bmp out.TGA out.webp out.unknown plain; do renders holed.tmx -o "$name"; done
    for name in out.jpg out.JPEG; do renders map.tmx --scale 8 -o "$name"; done
    cmp out.jpg out.JPEG
    images <<'END'
stored out.bmp BMP
shows out.bmp 4 r./by
stored out.TGA TGA
shows out.TGA 4 r./by
stored out.webp WEBP
shows out.webp 4 r./by
stored out.unknown PNG
stored plain PNG
stored out.jpg JPEG
size out.jpg 64x64
at out.jpg 16,16=r~4 48,16=g~4 16,48=b~4 48,48=y~4
END
}

@test "lossless formats hold a real map exactly" {
    for format in png bmp tga webp; do renders "$SAMPLES/village.tmx" --size 301 -o "out.$format"; done
    images 'same out.bmp out.png' 'same out.tga out.png' 'same out.webp out.png'
}

@test "an image format that is not written is an error, unless --format overrides it" {
    refuses 'out.tiff: .tiff files cannot be written; use png*' map.tmx -o out.tiff
    for name in v.mp4 v.WEBM v.ora v.zip v.html; do
        refuses "$name: .${name#v.} files cannot be written*" map.tmx --animate -o "$name"
        refuses "$name: .${name#v.} files cannot be written*" map.tmx "$name"
        [[ ! -e $name ]]
    done
    refuses '*.mp4 files cannot be written*' map.tmx -o 'out/{name}.mp4'
    refuses '*.ora files cannot be written*' generate --cells 2 -o v.ora
    renders map.tmx --format png -o out.tiff
    cmp out.tiff expected.png
    renders map.tmx --format BMP -o bitmap.png
    "$TMRENDER" map.tmx --format webp -o - >piped
    images 'stored bitmap.png BMP' 'shows bitmap.png 4 rg/by' 'stored piped WEBP' 'shows piped 4 rg/by'
}

@test "JPEG's background is the one asked for, else the map's, else white" {
    map >plain.tmx
    map 'backgroundcolor=#0000ff' >blue.tmx
    renders plain.tmx -o white.jpg
    renders blue.tmx -o blue.jpg
    renders blue.tmx --background '#00ff00' -o green.jpg
    renders plain.tmx --background '#80ff0000' -o pink.jpg
    images 'shows white.jpg 8 w rounding' 'shows blue.jpg 8 b rounding' 'shows green.jpg 8 g rounding' \
        'at pink.jpg 4,4=ff7f7fff~3'
}

@test "--quality trades bytes for fidelity in JPEG and WebP" {
    picture=("$SAMPLES/island.tmx" --size 256 --background '#ffffff')
    renders "${picture[@]}" -o exact.png
    for format in jpg webp; do
        for quality in 10 95; do
            renders "${picture[@]}" --quality "$quality" -o "$quality.$format"
        done
        ((2 * $(stat -c %s "10.$format") < $(stat -c %s "95.$format")))
    done
    images 'same 95.jpg exact.png resampled' 'same 95.webp exact.png resampled' 'same 10.jpg exact.png coarse'
}

@test "a JPEG of many bands is one picture, with the same bytes on any number of threads" {
    for quality in 90 95; do
        renders "$SAMPLES/island.tmx" --scale 4.3 --quality "$quality" -j 1 -o one.jpg
        renders "$SAMPLES/island.tmx" --scale 4.3 --quality "$quality" -j 5 -o five.jpg
        cmp one.jpg five.jpg
        renders "$SAMPLES/island.tmx" --scale 4.3 -o whole.png
        images "recompressed one.jpg whole.png $quality"
    done
}
