#!/usr/bin/env bats
# --depfile, as make reads it.

load helpers

# make_says STATUS [IMAGE]: 0 if make finds the image up to date, and 1 if not. The rules are in
# IMAGE's .d file.
make_says() {
    local image=${2:-out.png}
    MAKEFLAGS='' ends_with "$1" '' make --no-print-directory --question -f - "$image" \
        <<<"$image: ; true"$'\n'"-include ${image%.png}.d"
}

# Moves the time of every file a minute back, since a clock's tick may be longer than a test.
age_files() {
    find . -exec touch --reference {} --date '1 minute ago' {} ';'
}

# remade_after COMMAND ARGUMENT...: an image of those arguments is up to date until the command has
# run.
remade_after() {
    for _ in first again; do "$TMRENDER" "${@:2}" -o out.png --depfile out.d; done
    age_files
    make_says 0
    cp -a m saved
    eval "$1"
    make_says 1
    rm -r m
    mv saved m
}

@test "the rules name every file that an image came from, by its shortest path" {
    mkdir maps
    echo '<template><object width="4" height="4"/></template>' >box.tx
    map '<tileset firstgid="1" source="../tiles.tsx"/>' '<tileset firstgid="9" source="unused.tsx"/>' \
        "$(layer 1,2/3,4)" "$(objects '<object template="./../box.tx"/>')" >maps/a.tmx
    renders maps/a.tmx map.json -o out/ --depfile out.d
    diff out.d - <<'END'
out/a.png: maps/a.tmx \
  tiles.tsx \
  tiles.png \
  box.tx \
  maps/.
out/map.png: map.json \
  tiles.tsx \
  tiles.png
maps/a.tmx:
tiles.tsx:
tiles.png:
box.tx:
maps/.:
map.json:
END
}

@test "make follows a source of any name, and goes on when it is gone" {
    # shellcheck disable=SC2016,SC2088 # These are names.
    for name in 'a b.png' '$(error x).png' 'a#b.png' 'a:b.png' '100%.png' 'a;b.png' 'a=b.png' 'a|b.png' \
        $'a\nb.png' $'a\tb.png' "'\"<script>.png" 'a[1].png' 'a*.png' 'a (1).png' '~root' export .IGNORE 'a&'; do
        cp tiles.png "$name"
        quoted=$(printf %s "$name" | sed -z 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g; s/\n/\&#10;/g; s/\t/\&#9;/g')
        atlas_map "$quoted" >named.tmx
        renders named.tmx -o out.png --depfile out.d
        touch -d '2 seconds ago' named.tmx "./$name"
        touch -d '1 second ago' out.png
        make_says 0
        touch "./$name"
        make_says 1
        rm "./$name"
        [[ $name == .IGNORE ]] || make_says 1
    done
}

@test "a depfile replaces no input or image, and a failed run leaves the old one" {
    refuses 'tiles.tsx: refusing to overwrite an input*' map.tmx -o out.png --depfile tiles.tsx
    refuses '*the depfile and an image*' map.tmx -o out.png --depfile ./out.png
    printf 'all:\n\ttrue\nclean:\n' >Makefile
    for file in Makefile old.png; do
        refuses "$file: refusing to replace a file that tmrender did not write*" map.tmx -o out.png --depfile "$file"
    done
    refuses '--depfile needs -o to name a file*' map.tmx -o - --depfile out.d
    renders map.tmx -o out.png --depfile out.d
    rm tiles.png
    refuses '*tiles.png*' map.tmx -o out.png --depfile out.d
}

@test "a depfile replaces no text that only looks like one" {
    for text in 'todo:\n' 'name: x\njobs:\n' 'steps:\n  build:\n' 'default: a.yml\na.yml:\n' 'Buy these:\n' \
        'a.o: a.c a.h\na.h:\n' 'a.png: a.tmx\nclean:\n' 'a.png: a.tmx\n' '# mine\na.png: a.tmx\na.tmx:\n'; do
        printf %b "$text" >mine.yml
        refuses 'mine.yml: refusing to replace a file that tmrender did not write*' map.tmx -o out.png --depfile mine.yml
    done
}

@test "a depfile with no sources, or whose image has no extension, is replaced" {
    for image in out.png out.png bare bare other; do
        renders - --palette 0=red --format png -o "$image" --depfile out.d <<<'0,0'
    done
}

@test "make follows a pattern world that gains a map, even an old one" {
    mkdir m
    cp tiles.{tsx,png} m
    cp map.tmx m/a0_0.tmx
    pattern_world 'a(\d+)_(\d+)\.tmx' >m/all.world
    remade_after 'cp -p map.tmx m/a1_0.tmx' m/all.world
    # shellcheck disable=SC2016 # It is a name.
    cp map.tmx 'm/$(error x) a2_0.tmx'
    renders m/all.world -o m/out.png --depfile m/out.d
    age_files
    cp -p map.tmx m/a1_0.tmx
    make_says 1 m/out.png
}

@test "make follows a missing file that arrives" {
    mkdir m
    atlas_map 'lost (1).png' >m/a.tmx
    remade_after 'cp -p tiles.png "m/lost (1).png"' m/a.tmx --allow-missing
    atlas_map 'art\new\lost.png' >m/a.tmx
    remade_after 'mkdir -p m/art/new && cp -p tiles.png m/art/new/lost.png' m/a.tmx --allow-missing
    world ../map.tmx@0,0 b.tmx@8,0 >m/all.world
    remade_after 'cp -p m/a.tmx m/b.tmx' m/all.world --allow-missing
}

@test "make follows an image that is named without its extension, and one that takes its place" {
    mkdir m
    cp tiles.png m
    atlas_map tiles >m/a.tmx
    remade_after 'touch m/tiles.png' m/a.tmx
    remade_after 'cp -p tiles.png m/tiles.bmp' m/a.tmx
}

@test "make follows a .tsx that arrives beside its export" {
    mkdir m
    cp map.tmx tiles.png m
    echo '{"type": "tileset", "image": "tiles.png", "tilewidth": 4, "tileheight": 4}' >m/tiles.tsj
    remade_after 'cp -p tiles.tsx m' m/map.tmx
}

@test "make follows a font that changes or arrives" {
    mkdir m
    text_map Hello 'fontfamily="DejaVu Serif"' >m/a.tmx
    # shellcheck disable=SC2016 # It is evaluated later.
    remade_after 'cp -p "$DEJAVU/DejaVuSerif.ttf" m' m/a.tmx --font-dir m
    cp "$DEJAVU/DejaVuSerif.ttf" m
    remade_after 'touch m/DejaVuSerif.ttf' m/a.tmx --font-dir m
    renders m/a.tmx -o out.png --depfile out.d
    grep -qx '.*/DejaVuSerif.ttf:' out.d
}

@test "make follows a font that arrives in a subfolder" {
    mkdir -p m/serif/bold
    text_map Hello 'fontfamily="DejaVu Serif" bold="1"' >m/a.tmx
    cp "$DEJAVU/DejaVuSerif.ttf" m
    # shellcheck disable=SC2016 # It is evaluated later.
    remade_after 'cp -p "$DEJAVU/DejaVuSerif-Bold.ttf" m/serif/bold' m/a.tmx --font-dir m
}

@test "make does not overlook a source whose name ends in a parenthesis" {
    cp tiles.png 'art (1)'
    atlas_map 'art (1)' >named.tmx
    renders named.tmx -o out.png --depfile out.d
    renders named.tmx -o out.png --depfile out.d
    age_files
    touch 'art (1)'
    make_says 1
}

@test "the rules of a world grow as its maps do, and each image has only its own map" {
    for i in {1..50}; do cp map.tmx "a${i}_0.tmx"; done
    pattern_world 'a(\d+)_(\d+)\.tmx' >all.world
    for template in '{layer}' '{map}-{layer}' '{map}'; do
        renders all.world -o "out/$template.png" --depfile out/a1_0.d
        assert_like "$(grep -c a7_0.tmx out/a1_0.d)" 2
    done
    age_files
    touch a2_0.tmx
    make_says 0 out/a1_0.png
    for source in a1_0.tmx tiles.png all.world; do
        touch "$source"
        make_says 1 out/a1_0.png
        touch -d yesterday "$source"
    done
}

@test "the images that an SVG links count, whatever the SVG is called" {
    needs_svg
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
        <image href="tiles.png" width="8" height="8"/></svg>' >drawing.art
    gzip <drawing.art >packed
    for name in drawing.art packed; do
        atlas_map "$name" >a.tmx
        renders a.tmx -o out.png --depfile out.d
        assert_like "$(<out.d)" '*tiles.png*'
    done
    cp drawing.art drawing.png
    atlas_map drawing.png >a.tmx
    cannot_render '*an SVG that is named as another format may link no file; rename it*' a.tmx
}
