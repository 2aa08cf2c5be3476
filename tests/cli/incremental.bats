#!/usr/bin/env bats
# --incremental, and the line that ends a batch.

load helpers

# A folder m/ with a.tmx and b.tmx, which share a tileset, and c.tmx, which has an atlas of its own.
make_project() {
    mkdir m
    cp tiles.{tsx,png} m
    cp tiles.png m/own.png
    tile_map 1,2/3,4 >m/a.tmx
    tile_map 4,3/2,1 >m/b.tmx
    atlas_map own.png >m/c.tmx
}

out_state() {
    find out -type f -printf '%P %i %T@\n' 2>/dev/null | sort
}

flip_middle_byte() {
    /usr/bin/python3 -c 'import sys
data = bytearray(open(sys.argv[1], "rb").read())
data[len(data) // 2] ^= 1
open(sys.argv[1], "wb").write(data)' "$1"
}

# redraws 'NAME...' ARGUMENT...: an incremental run writes just those files below out/.
redraws() {
    local before
    before=$(out_state)
    "$TMRENDER" -q --incremental "${@:2}" || return
    assert_like "$(comm -13 <(echo "$before") <(out_state) | cut -d' ' -f1 | xargs)" "$1"
}

@test "only the maps that a change affects are drawn again, and no other file is kept" {
    make_project
    redraws 'a.png b.png c.png' m -o out/
    redraws '' m -o out/
    touch m/*
    redraws '' m -o out/
    tile_map 1,1/3,4 >m/a.tmx
    redraws a.png m -o out/
    images 'paint m/tiles.png 2 kkggbbyyrg/kkggbbyyby'
    redraws 'a.png b.png' m -o out/
    images 'shows out/a.png 4 kk/by'
    assert_like "$(find m -type f | wc -l) $(find out -type f | wc -l)" '6 3'
}

@test "a project that is copied elsewhere is still up to date, even by absolute paths" {
    make_project
    redraws 'a.png b.png c.png' "$PWD/m" --root "$PWD" --font-dir "$PWD/m" -o "$PWD/out/"
    mkdir elsewhere
    cp -r m out elsewhere
    cd elsewhere
    redraws '' "$PWD/m" --root "$PWD" --font-dir "$PWD/m" -o "$PWD/out/"
}

@test "options that shape the output count, wherever they are written, and the others do not" {
    make_project
    redraws 'a.png b.png c.png' m --scale 2 -o out/
    redraws '' m --scale=2 --jobs 1 --shard 1/2 --exclude c.tmx --depfile all.d -o 'out/{dir}/{name}.png'
    echo '--scale 2' >options.txt
    redraws '' m @options.txt -o out/
    echo '--scale 3' >options.txt
    redraws 'a.png b.png c.png' m @options.txt -o out/
    redraws 'a.png b.png c.png' m @options.txt --compression small -o out/
    redraws 'a.png b.png c.png' m -o out/
}

@test "a file that arrives or goes counts" {
    make_project
    rm m/own.png
    redraws 'a.png b.png c.png' m --allow-missing -o out/
    cp tiles.png m/OWN.png
    redraws c.png m --allow-missing -o out/
    images 'same out/c.png expected.png'
    rm m/OWN.png
    redraws c.png m --allow-missing -o out/
}

@test "an image that is named without its extension counts, and so does one that takes its place" {
    atlas_map tiles >bare.tmx
    renders bare.tmx -o out.png --incremental
    images 'paint other.png 2 kkggbbyyrg/kkggbbyyby'
    cp tiles.png first.png
    for change in 'other.png tiles.png' 'first.png tiles.bmp'; do
        cp "${change% *}" "${change#* }"
        renders bare.tmx -o out.png --incremental
        renders bare.tmx -o fresh.png
        images 'same out.png fresh.png'
    done
}

@test "a world follows the maps that its pattern finds, and their names" {
    cp map.tmx a0_0.tmx
    tile_map 4,4/4,4 >a1_0.tmx
    pattern_world 'a(\d+)_(\d+)\.tmx' >all.world
    redraws all.png all.world -o out/
    touch unrelated.txt
    redraws '' all.world -o out/
    mv a1_0.tmx a2_0.tmx
    redraws all.png all.world -o out/
    cp map.tmx a3_0.tmx
    redraws all.png all.world -o out/
}

@test "a picture of one map of a world follows only that map" {
    make_project
    world a.tmx@0,0 b.tmx@8,0 c.tmx@16,0 >m/all.world
    redraws 'a.png b.png c.png' m/all.world -o 'out/{map}.png'
    tile_map 1,1/3,4 >m/a.tmx
    redraws a.png m/all.world -o 'out/{map}.png'
    images 'paint m/own.png 2 kkggbbyyrg/kkggbbyyby'
    redraws c.png m/all.world -o 'out/{map}.png'
}

@test "the parts of a split picture and the pictures of objects are told apart" {
    redraws '0-0.png 0-1.png 1-0.png 1-1.png' map.tmx --split 4x4 -o 'out/{x}-{y}.png'
    redraws '0-1.png 1-0.png' map.tmx --split 4x4 -o 'out/{y}-{x}.png'
    tile_map 1,2/3,4 "$(objects '<object name="a" width="4" height="4"/>' \
        '<object name="b" x="4" width="4" height="4"/>')" >rooms.tmx
    redraws 'a.png b.png' rooms.tmx --crop-object '*' -o 'out/{object}.png'
    cp out/a.png out/b.png
    redraws b.png rooms.tmx --crop-object '*' -o 'out/{object}.png'
}

@test "fonts count, in subfolders too, but only for a picture that looks for one" {
    mkdir -p m fonts/serif
    cp map.tmx tiles.{tsx,png} m
    text_map Hello 'fontfamily="DejaVu Serif"' >m/text.tmx
    redraws 'map.png text.png' m --font-dir fonts -o out/
    cp "$DEJAVU/DejaVuSerif-Bold.ttf" fonts/serif/font.ttf
    redraws text.png m --font-dir fonts -o out/
    redraws '' m --font-dir fonts -o out/
    cp "$DEJAVU/DejaVuSerif.ttf" fonts/serif/font.ttf
    redraws text.png m --font-dir fonts -o out/
}

@test "a font that is installed counts" {
    mkdir fonts
    echo "<fontconfig><dir>$PWD/fonts</dir><cachedir>$PWD/cache</cachedir></fontconfig>" >fonts.conf
    export FONTCONFIG_FILE=$PWD/fonts.conf
    text_map Hello 'fontfamily="DejaVu Serif"' >text.tmx
    redraws text.png text.tmx -o out/
    redraws '' text.tmx -o out/
    cp "$DEJAVU/DejaVuSerif.ttf" fonts
    touch -d tomorrow fonts
    redraws text.png text.tmx -o out/
}

@test "each format carries its fingerprint, stays readable, and is made again if any byte changes" {
    needs_full_suite 'over a second'
    for format in png jpg gif webp bmp tga; do
        for size in 8 64; do
            redraws "a.$format" map.tmx --scale $((size / 8)) -o "out/a.$format"
            redraws '' map.tmx --scale $((size / 8)) -o "out/a.$format"
        done
        renders map.tmx --scale 8 -o "plain.$format"
        images "same out/a.$format plain.$format"
        truncate -s -1 "out/a.$format"
        redraws "a.$format" map.tmx --scale 8 -o "out/a.$format"
        echo >>"out/a.$format"
        redraws "a.$format" map.tmx --scale 8 -o "out/a.$format"
        redraws "a.$format" "$SAMPLES/island.tmx" -o "out/a.$format"
        flip_middle_byte "out/a.$format"
        redraws "a.$format" "$SAMPLES/island.tmx" -o "out/a.$format"
    done
}

@test "an output from a plain run, or of another map or layer, is made again" {
    map "$TILES" "$(layer 1,2/3,4 name=A)" "$(layer 0,1/1,0 name=B)" >two.tmx
    renders two.tmx -o 'out/{layer}.png'
    redraws 'A.png B.png' two.tmx -o 'out/{layer}.png'
    cp out/A.png out/B.png
    redraws B.png two.tmx -o 'out/{layer}.png'
    redraws A.png two.tmx -o out/A.png
    redraws A.png map.tmx -o out/A.png
}

@test "frames and animations are kept, and a frame that is lost comes back" {
    island=("$SAMPLES/island.tmx" --crop '0,0,64,64')
    redraws 'a0.png a1.png a2.png' "${island[@]}" --frames 3 -o out/a.png
    mv out/a1.png lost.png
    redraws a1.png "${island[@]}" --frames 3 -o out/a.png
    cmp out/a1.png lost.png
    for name in b.png b.gif; do
        redraws "$name" "${island[@]}" --animate -o "out/$name"
        redraws '' "${island[@]}" --animate -o "out/$name"
    done
}

@test "a depfile is whole though nothing is drawn" {
    make_project
    text_map Hello 'fontfamily="DejaVu Serif"' >m/text.tmx
    redraws 'a.png b.png c.png text.png' m -o out/ --depfile all.d
    mv all.d first.d
    redraws '' m -o out/ --depfile all.d
    diff first.d all.d
}

@test "a map that has broken fails each time, and keeps its picture" {
    make_project
    renders m --incremental -o out/
    echo '<map' >m/a.tmx
    refuses 'm/a.tmx*' m --incremental -o out/
    refuses 'm/a.tmx*' m --incremental -o out/
}

@test "a map from a pipe is always drawn, and an output cannot be a pipe" {
    redraws a.png - -o out/a.png <map.tmx
    tile_map 4,4/4,4 | redraws a.png - -o out/a.png
    images 'shows out/a.png 4 yy/yy'
    refuses "--incremental keeps files up to date, and the output '-' is a stream" map.tmx --incremental -o -
}

@test "a map that is saved during the run leaves no picture that passes for its old content" {
    # The run stops at its second output, which is a pipe with no reader, after it has hashed map.tmx.
    cp map.tmx first.tmx
    mkdir out
    mkfifo out/wait.png
    cp map.tmx wait.tmx
    cp map.tmx before.tmx
    "$TMRENDER" before.tmx wait.tmx map.tmx --incremental --jobs 1 -o out/ 3>&- &
    eventually test -e out/before.png
    tile_map 4,4/4,4 >map.tmx
    cat out/wait.png >/dev/null
    wait $!
    images 'shows out/map.png 4 yy/yy'
    cp first.tmx map.tmx
    redraws map.png map.tmx -o out/
    images 'same out/map.png expected.png'
}

# Warnings are not repeated for what is left alone, so one about the map tells whether it was drawn.
# draws_pyramid 'MAP...' ARGUMENT...: just those maps are drawn, and out/ is as a fresh run makes it.
draws_pyramid() {
    local printed
    printed=$("$TMRENDER" pyramid --incremental --allow-missing "${@:2}" -o out 2>&1) || return
    assert_like "$(grep -oP '\w+(?=-lost.png)' <<<"$printed" | sort -u | xargs)" "$1" || return
    rm -rf fresh
    "$TMRENDER" pyramid -q --incremental --allow-missing "${@:2}" -o fresh && diff -r out fresh
}

# warning_map NAME CELLS [CONTENT]
warning_map() {
    tile_map "$2" "$(image_layer "$1-lost.png")" "${3:-}" >"$1.tmx"
}

@test "a pyramid is left alone until its map, its options or its own files change" {
    for format in png webp; do
        lone=(a.tmx --scale 8 --piece-size 16 --format "$format")
        warning_map a 1,2/3,4
        draws_pyramid a "${lone[@]}"
        draws_pyramid '' "${lone[@]}"
        warning_map a 4,2/3,4
        draws_pyramid a "${lone[@]}"
        rm "out/1/0/1.$format"
        draws_pyramid a "${lone[@]}"
        cp "out/1/0/0.$format" "out/1/0/1.$format"
        draws_pyramid a "${lone[@]}"
        draws_pyramid a "${lone[@]}" --title Other
    done
    draws_pyramid a a.tmx --scale 64
    flip_middle_byte out/0/0/0.png
    draws_pyramid a a.tmx --scale 64
    renders pyramid -q --allow-missing a.tmx -o out
    draws_pyramid a a.tmx
}

@test "a site draws the maps that changed, and those whose doors now lead elsewhere" {
    door='<object name="way" type="exit" x="1" y="1"><properties><property name="map" value="b"/>
        <property name="place" value="inn"/></properties></object>'
    warning_map a 1,2/3,4 "$(objects "$door")"
    warning_map b 1,2/3,4 "$(objects '<object name="inn" x="2" y="2"/>')"
    warning_map c 1,2/3,4
    site=(a.tmx b.tmx c.tmx --markers exit --link 'map,place')
    draws_pyramid 'a b c' "${site[@]}"
    draws_pyramid '' "${site[@]}"
    warning_map c 4,2/3,4
    draws_pyramid c "${site[@]}"
    warning_map b 1,2/3,4 "$(objects '<object name="inn" x="5" y="2"/>')"
    draws_pyramid 'a b' "${site[@]}"
    draws_pyramid a a.tmx "${site[@]:2}"
}

@test "a pyramid follows its fonts" {
    mkdir fonts
    text_map Hello 'fontfamily="DejaVu Serif"' >text.tmx
    draws_pyramid '' text.tmx --font-dir fonts
    cp "$DEJAVU/DejaVuSerif.ttf" fonts
    draws_pyramid '' text.tmx --font-dir fonts
}

@test "random edits never leave a picture that differs from a fresh run's" {
    needs_full_suite 'several seconds'
    python_script random_edits "$TMRENDER" "$DEJAVU" incremental 1 120
}

# without_bar ARGUMENT...: on_terminal, less the progress bar that a slow run shows and clears.
without_bar() (
    set -o pipefail
    on_terminal "$@" | sed -E 's/(\rtmrender: \[[# ]*\] *[0-9]+%)+\r +\r//g'
)

@test "a batch ends with a line on a terminal, unless it is quiet" {
    make_project
    ends_with 0 $'tmrender: 3 files written, 0 left alone, +([0-9]) bytes in +([0-9]).?? s\r' \
        without_bar m --incremental -o out/
    rm out/a.png
    printed=$(without_bar m --incremental -o out/)
    assert_like "$printed" "tmrender: 1 file written, 2 left alone, $(stat -c %s out/a.png) bytes in *"
    ends_with 0 '' without_bar m -q -o out/
    ends_with 0 '' without_bar map.tmx -o out.png
}

@test "a pyramid's closing line counts all its files" {
    ends_with 0 'tmrender: 2 files written, 0 left alone, *' without_bar pyramid map.tmx --incremental -o out
    ends_with 0 'tmrender: 0 files written, 2 left alone, 0 bytes *' without_bar pyramid map.tmx --incremental -o out
    ends_with 0 'tmrender: 1 file written, 1 left alone, *' without_bar pyramid map.tmx -o out
}
