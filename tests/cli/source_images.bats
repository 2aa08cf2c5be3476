#!/usr/bin/env bats
# Source images as programs really save them, and those that are refused by name.

load helpers
load comparing

# svg ATTRIBUTES CONTENT
svg() {
    echo "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' $1>$2</svg>"
}

# linking_svg LINK: shows that image at the size of tiles.png.
linking_svg() {
    svg "width='20' height='4'" "<image width='20' height='4' xlink:href='$1'/>"
}

# picture_map IMAGE: as large as the image.
picture_map() {
    map width=1 height=1 tilewidth=1 tileheight=1 "$(image_layer "$1")"
}

@test "every ordinary kind of BMP, GIF, JPEG, PNG, TGA and WebP gives its pixels" {
    python_script source_images >comparisons
    renders kinds -o out/
    images <comparisons
}

@test "binary PPM and PGM are read, as art and as operands of diff" {
    images 'noise a.ppm 7x5 RGB' 'noise a.pgm 7x5 L'
    printf 'P6 # made by hand\r\n2\t1\n#\n255\n\n\r#abc\n' >hand.ppm
    for name in a.ppm a.pgm hand.ppm; do
        picture_map "$name" >art.tmx
        renders art.tmx -o "$name.png"
        "$TMRENDER" diff "$name" "$name.png" --quiet
    done
    images 'same a.ppm.png a.ppm' 'same a.pgm.png a.pgm' 'at hand.ppm.png 0,0=0a0d23ff 1,0=616263ff'
}

@test "a PPM that would be misread is refused with the cause" {
    picture_map art.ppm >art.tmx
    while IFS='|' read -r content cause; do
        printf '%b' "$content" >art.ppm
        cannot_render "*image art.ppm: *$cause*" art.tmx
    done <<'END'
P6 1 1 65535\naabbcc|maximum value is 65535
P5 1 1 15\n\x0f|maximum value is 15
P6 2 1 255\nabcde|truncated
P6\r\n1 1\r\n255\r\nabc|written as text
P6 4294967297 1 255\nabc|header is damaged
P6 0 1 255\nabc|no pixels
END
}

@test "an image that is named without its extension is the first that Qt would find" {
    mkdir spring
    atlas_map spring >art.tmx
    mv tiles.png spring.png
    renders_like expected.png art.tmx
    "$TMRENDER" lint art.tmx
    images 'noise spring.bmp 20x4 RGB' 'noise spring.webp 20x4 RGB'
    atlas_map spring.bmp >whole.tmx
    renders whole.tmx -o whole.png
    renders_like whole.png art.tmx
    mv spring.png spring/Town.v2.PNG
    atlas_map 'SPRING\town.v2' >art.tmx
    renders_like expected.png art.tmx
    refuses 'spring/Town.v2.PNG: *' art.tmx -o spring/Town.v2.PNG
    sed 's/tiles.tsx/spring.v2/' map.tmx >art.tmx
    cp spring.bmp spring.v2.bmp
    cannot_render '*tileset spring.v2: No such file*' art.tmx
}

@test "an SVG has the size that Qt gives it" {
    needs_svg
    local size attributes number=0
    while read -r size attributes; do
        number=$((number + 1))
        svg "$attributes" '<rect x="4" y="4" width="28" height="20"/>' >"$number.svg"
        picture_map "$number.svg" >"$number.tmx"
        echo "size out/$number.png $size"
    done >sizes <<'END'
32x32 width="32pt" height="32pt"
30x30 width="30pc" height="30pc"
32x20 width="32.9" height="20.5"
64x32 width="6.4e1" height="32PX"
90x35 width="1in" height="1cm" viewBox="0,0,32,32"
35x35 width="10mm" height="10mm"
41x30 width="100%" height="100%" viewBox="0 0 40.6 30.4"
100x100 width="100%" height="100%"
20x20 width="50%" height="20" viewBox="0 0 40 30"
41x30 viewBox="4 4 40.5 30"
32x32 width="64" viewBox="0 0 32 32"
32x32 width="3em" height="3em" viewBox="0 0 32 32"
28x20 width="64"
28x20
END
    renders [0-9]*.tmx -o out/
    images <sizes
}

@test "an SVG is stretched over its size, and may use entities and UTF-16" {
    needs_svg
    {
        echo '<!DOCTYPE svg [<!ENTITY ink "fill:#ff0000">]>'
        svg 'width="8" height="2" viewBox="0 0 2 2"' '<rect width="1" height="2" style="&ink;"/>'
    } >art.svg
    picture_map art.svg >art.tmx
    renders art.tmx -o out.png
    images 'size out.png 8x2' 'at out.png 0,0=ff0000ff 3,1=ff0000ff 4,0=00000000'
    mv art.svg utf8.svg
    iconv -t UTF-16 utf8.svg >art.svg
    renders_like out.png art.tmx
}

@test "an SVG's entities open no file, and may not grow without bound" {
    needs_svg
    picture_map art.svg >art.tmx
    echo '<rect width="9" height="9"/>' >part.xml
    {
        echo "<!DOCTYPE svg [<!ENTITY part SYSTEM '$PWD/part.xml'>]>"
        svg 'width="9" height="9"' '&part;'
    } >art.svg
    cannot_render "*art.svg: bad SVG: line 2: *'part' not defined*" art.tmx
    {
        echo "<!DOCTYPE svg [<!ENTITY a '$(repeated 50000 a)'>]>"
        svg 'width="9" height="9"' "<desc>$(repeated 50000 '&a;')</desc>"
    } >art.svg
    cannot_render '*art.svg: bad SVG*entities enlarge it past the limit*' art.tmx
}

@test "an SVG's links are found as a map's are, and drawn" {
    needs_svg
    mkdir art
    cp tiles.png 'art/My tiles.png'
    renders <(picture_map "$PWD/tiles.png") -o art/tiles.bmp
    atlas_map art/atlas.svg >linked.tmx
    for link in ../tiles.png "$PWD/tiles.png" '..\TILES.png' 'My tiles.png' My%20tiles.png tiles.bmp \
        "data:image/png;base64,$(base64 tiles.png)"; do
        linking_svg "$link" >art/atlas.svg
        renders_like expected.png linked.tmx
    done
    svg "width='20' height='4'" "<g display='none'><image id='a' width='20' height='4' href='../tiles.png'/></g>
        <use href='#a'/>" >art/atlas.svg
    renders_like expected.png linked.tmx
}

@test "a link that cannot be drawn is an error, unless it is hidden" {
    needs_svg
    atlas_map art.svg >art.tmx
    linking_svg gone.png >art.svg
    cannot_render '*image art.svg: linked image: gone.png: No such file*' art.tmx
    sed -i 's|<image.*/>|<g style="display:none">&</g>|' art.svg
    renders art.tmx -o out.png
    head -c 60 tiles.png >cut.png
    linking_svg cut.png >art.svg
    cannot_render '*image art.svg: linked image: cut.png: the PNG is truncated*' art.tmx
    linking_svg ./art.svg >art.svg
    cannot_render '*an SVG that is itself embedded or linked may link no file*' art.tmx
    linking_svg "file://$PWD/tiles.png" >art.svg
    cannot_render '*image art.svg: linked image: file://*: it is a URL*' art.tmx
    svg 'width="8193" height="8192"' '' >vast.svg
    linking_svg vast.svg >art.svg
    cannot_render '*the images that one SVG links pass the limit of 67108864 pixels*' art.tmx
}

@test "an image that an SVG links is in the depfile, and is never replaced" {
    needs_svg
    mkdir art
    mv tiles.png art
    linking_svg art/tiles.png >art.svg
    atlas_map art.svg >art.tmx
    renders art.tmx -o out.png --depfile out.d
    grep -qx 'art/tiles.png:' out.d
    refuses 'art/tiles.png: *' art.tmx -o art/tiles.png
}

@test "formats that cannot be read are refused by name, whatever the file is called" {
    images 'noise a.tiff 32x32 RGB' 'noise a.pbm 32x32 1' 'noise a.ico 32x32 RGB' 'noise a.dib 32x32 RGB'
    printf 'P3 1 1 255 9 9 9\n' >a.ppm
    printf '/* XPM */\nstatic char *a[] = {"1 1 1 1", "a c red", "a"};\n' >a.xpm
    printf '8BPS\0\1\0\0\0\0\0\0\0\3' >a.psd
    atlas_map art.png >art.tmx
    for kind in tiff:TIFF ppm:PPM pbm:PBM ico:ICO xpm:XPM psd:PSD dib:DIB; do
        cp "a.${kind%:*}" art.png
        cannot_render "*image art.png: *${kind#*:}* images cannot be read; save it as PNG, *" art.tmx
    done
}

@test "an image with a merge conflict is refused as such" {
    printf '%s\n' '<<<<<<< ours' 'version https://git-lfs.github.com/spec/v1' ======= '>>>>>>> theirs' >tiles.png
    cannot_render '*image tiles.png: *merge conflict*' map.tmx
    needs_svg
    svg 'width="16" height="4"' $'\n<<<<<<< ours\n=======\n>>>>>>> theirs\n' >art.svg
    atlas_map art.svg >art.tmx
    cannot_render '*image art.svg: *merge conflict*' art.tmx
}

@test "an image that is a URL gets a short message" {
    local cause='it is a URL, and only files are read; give the path of a file'
    mkdir maps
    picture_map "data:image/png;base64,$(repeated 2000 AA/A)" >maps/a.tmx
    cannot_render "maps/a.tmx:*: image data:image/png...: $cause*" maps/a.tmx
    atlas_map file:///art/tiles.png >maps/a.tmx
    cannot_render "maps/a.tmx:*: image file:///art/tiles.png: $cause*" maps/a.tmx
    renders maps/a.tmx -o out.png --allow-missing --quiet --depfile out.d
    [[ $(<out.d) != *file* ]]
}
