#!/usr/bin/env bats
# tmrender pyramid, for one map.

load helpers

pyramids() {
    python_commands pyramids "$@"
}

# cuts_like_render PIECE_SIZE ARGUMENT...
cuts_like_render() {
    renders pyramid "${@:2}" --piece-size "$1" -o web && renders "${@:2}" -o whole.png &&
        pyramids "pyramid_of web whole.png $1"
}

# strip FOLDER CELLS ARGUMENT...: the pyramid of a map in which each cell is one piece.
strip() {
    tile_map "$2" >strip.tmx
    renders pyramid strip.tmx --scale 4 --piece-size 16 -o "$1" "${@:3}"
}

# Saves each file again with the same pixels and no marks, as an optimiser does.
reencode() {
    /usr/bin/python3 -c 'import sys; from PIL import Image
for path in sys.argv[1:]: Image.open(path).convert("RGBA").save(path)' "$@"
}

@test "the top zoom equals the render, and each level is the area mean of the next" {
    cuts_like_render 256 "$SAMPLES/island.tmx"
    cuts_like_render 30 "$SAMPLES/village.tmx" --scale 0.7
    cuts_like_render 64 "$SAMPLES/island.tmx" --isometric --crop 101,51,333,129 --background '#80402010' --compression small
    cuts_like_render 256 map.tmx
    pngcheck -q web/0/0/0.png
}

@test "a sparse world costs what its content does" {
    world map.tmx@0,0 map.tmx@200000000,100000000 >far.world
    renders pyramid far.world -o web
    images 'at web/20/781250/390625.png 0,0=r 7,7=y 8,8=.'
    assert_like "$(find web/20 -type f | wc -l)" 2
}

@test "--zoom limits the levels" {
    strip all 1,2,3,4
    strip some 1,2,3,4 --zoom 1
    assert_like "$(files_in some)" '1/0/0.png 1/1/0.png index.html'
    diff -r all/1 some/1
    strip some 1,2,3,4 --zoom 2-9
    assert_like "$(echo some/*)" 'some/2 some/index.html'
    refuses 'map.tmx: --zoom starts at 1, but*levels 0 to 0*' pyramid map.tmx --zoom 1-2 -o web
}

@test "a second run rewrites only what changed, and removes its own stale pieces" {
    strip web 1,2,3,4
    before=$(find web -type f -printf '%P %i %T@\n' | sort)
    strip web 1,2,3,4
    diff <(echo "$before") <(find web -type f -printf '%P %i %T@\n' | sort)
    strip web 1,2,0,4
    assert_like "$(comm -23 <(echo "$before") <(find web -type f -printf '%P %i %T@\n' | sort) | cut -d ' ' -f 1 | xargs)" \
        '0/0/0.png 1/1/0.png 2/2/0.png index.html'
    strip fresh 1,2,0,4
    diff -r web fresh
    strip web 1,2 --compression small
    strip small 1,2 --compression small
    diff -r web small
}

@test "a second run mends missing and damaged pieces" {
    strip web 1,2,3,4
    cp -r web fresh
    rm web/index.html web/0/0/0.png
    truncate -s -20 web/2/0/0.png
    printf x | dd of=web/2/1/0.png bs=1 seek=130 conv=notrunc status=none
    cp web/2/2/0.png web/2/3/0.png
    strip web 1,2,3,4
    diff -r web fresh
}

@test "an interrupted run leaves only whole pieces, and the next finishes the job" {
    renders pyramid "$SAMPLES/island.tmx" --piece-size 64 -o fresh
    mkdir -p web/3/2
    mkfifo web/3/2/1.png
    "$TMRENDER" pyramid "$SAMPLES/island.tmx" --piece-size 64 -o web 3>&- &
    eventually test -e web/4/5/3.png
    kill $!
    wait $! || true
    rm web/3/2/1.png
    assert_like "$(diff -r web fresh | grep -vc '^Only in fresh')" 0
    renders pyramid "$SAMPLES/island.tmx" --piece-size 64 -o web
    diff -r web fresh
}

@test "it removes no file that it did not write, or that the map uses" {
    strip web 1,2,3,4
    strip elsewhere 1,2,3,4
    cp old.png web/2/0/0.png
    reencode web/2/1/0.png
    cp old.png web/thumbnail.png
    cp web/2/3/0.png web/2/3/00.png
    echo mine >web/2/notes.txt
    ln -s ../elsewhere/2 web/7
    tile_map 1 "$(image_layer web/2/2/0.png visible=0)" >user.tmx
    ends_with 0 'tmrender: warning: web/2/0/0.png: *tmrender: warning: web/2/1/0.png: *--force deletes it' "$TMRENDER" pyramid user.tmx -o web
    assert_like "$(files_in web)" '0/0/0.png 2/0/0.png 2/1/0.png 2/2/0.png 2/3/00.png 2/notes.txt index.html thumbnail.png'
    assert_like "$(find elsewhere/2 -type f | wc -l)" 4
}

@test "it replaces neither an atlas, nor another program's pieces or page" {
    mkdir -p web/0/0 site
    cp tiles.png web/0/0/0.png
    refuses 'web/0/0/0.png: refusing to replace a file that tmrender did not write*' pyramid map.tmx -o web
    echo '<p>Mine</p>' >site/index.html
    refuses 'site/index.html: refusing to replace*' pyramid map.tmx -o site/
    renders pyramid map.tmx -o ours
    atlas_map ours/0/0/0.png >user.tmx
    refuses 'ours/0/0/0.png: refusing to overwrite an input*' pyramid user.tmx -o ours
}

# refuses_strip GLOB
refuses_strip() {
    tile_map 4,3,2,1 >strip.tmx
    refuses "$1" pyramid strip.tmx --scale 4 --piece-size 16 -o web
}

@test "a foreign file among our pieces is refused, and named" {
    strip web 1,2,3,4
    echo mine >web/2/1/0.png
    refuses_strip 'web/2/1/0.png: refusing to replace a file that tmrender did not write; --force*'
    cp tiles.png web/2/1/0.png
    refuses_strip 'web/2/1/0.png: refusing to replace a file that tmrender did not write; --force*'
}

@test "an edited page is refused, but git may change its line endings" {
    strip web 1,2,3,4
    cp web/index.html new.html
    # shellcheck disable=SC2016 # It is for sed.
    for edit in '$a <!-- mine -->' 's|<title>[^<]*|<title>Mine|'; do
        sed "$edit" new.html >web/index.html
        refuses_strip 'web/index.html: refusing to replace*edited since tmrender wrote it*'
    done
    sed 's/$/\r/' new.html >web/index.html
    strip web 1,2,3,4
    cmp web/index.html new.html
}

@test "pieces that an optimiser has stripped are replaced, and removed, only by --force" {
    strip web 1,2,3,4
    reencode web/*/*/*.png
    refuses_strip 'web/0/0/0.png: refusing to replace*--force replaces it'
    strip web 4,2,0,4 --force
    strip fresh 4,2,0,4
    diff -r web fresh
}

@test "nothing outside the folder is written through a symlink" {
    strip web 1,2,3,4
    strip elsewhere 1,2,3,4
    cp -r elsewhere kept
    for folder in 2/1 2; do
        rm -r "web/$folder"
        ln -s "$PWD/elsewhere/$folder" "web/$folder"
        refuses_strip "web/$folder: refusing to write pieces through a symlink*"
        rm "web/$folder"
    done
    ln -sf ../elsewhere/index.html web/index.html
    ln -sf ../../../elsewhere/1/0/0.png web/1/0/0.png
    ln -sf ../../../elsewhere/new.png web/1/1/0.png
    strip web 4,3,0,1
    strip fresh 4,3,0,1
    diff -r --no-dereference web fresh
    diff -r elsewhere kept
}

@test "equal pieces that were made into links change one by one" {
    for cells in 2,1,1,1 1,2,1,1 0,1,1,1 1,0,1,1 1; do
        strip web 1,1,1,1
        ln -sf ../0/0.png web/2/1/0.png
        ln -sf ../1/0.png web/2/2/0.png
        ln -f web/2/0/0.png web/2/3/0.png
        strip web "$cells"
        strip "fresh$cells" "$cells"
        diff -r --no-dereference web "fresh$cells"
    done
}

@test "shards and threads give the same files as one run" {
    local map=("$SAMPLES/village.tmx" --piece-size 32) runs=()
    renders pyramid "${map[@]}" -j 1 -o one
    renders pyramid "$SAMPLES/island.tmx" --piece-size 16 -o together
    for shard in 1 2 3; do
        renders pyramid "${map[@]}" --shard "$shard/3" -j 5 -o "apart$shard"
        renders pyramid "${map[@]}" --shard "$shard/3" -o together &
        runs+=($!)
    done
    for run in "${runs[@]}"; do wait "$run"; done
    find together -type d -empty -delete
    diff -r one together
    diff <(find one -type f -printf '%P\n' | sort) <(find apart{1,2,3} -type f -printf '%P\n' | sort)
}

@test "wrong requests are refused" {
    refuses 'no map was given*' pyramid -o web
    refuses 'no output was given*' pyramid map.tmx
    refuses "--format is 'gif', but must be png, webp or jpeg" pyramid map.tmx --format gif -o web
    refuses "--link is 'map,', but must be*" pyramid map.tmx --link map, -o web
    refuses 'old.png: *must name a folder' pyramid map.tmx -o old.png
    refuses '-: *must name a folder' pyramid map.tmx -o -
    refuses "--piece-size is '33', but must be an even number*" pyramid map.tmx --piece-size 33 -o web
    refuses "--zoom is '3-1', but must be*" pyramid map.tmx --zoom 3-1 -o web
    refuses '*limit of 63 pixels*' pyramid map.tmx --max-pixels 63 -o web
    world map.tmx@0,0 map.tmx@200000000,100000000 >far.world
    refuses 'web: *limit of 16777216 pieces*' pyramid far.world --background red -o web
    warns "*'Nowhere'*" pyramid map.tmx --hide-layer Nowhere -o web
}

@test "the page holds Leaflet, with its licence" {
    renders pyramid map.tmx -o web
    grep -q 'Copyright (c) .* Vladimir Agafonkin' web/index.html
}

@test "the vector kernels give the same pieces, at sides that leave them a remainder" {
    for side in 18 50 256; do
        island=("$SAMPLES/island.tmx" --isometric --scale 0.25 --piece-size "$side")
        renders pyramid "${island[@]}" -o "fast$side"
        TMRENDER_SIMD=off renders pyramid "${island[@]}" -o "plain$side"
        diff -r "fast$side" "plain$side"
    done
}
