#!/usr/bin/env bats
# Where the picture goes, and what it must never replace.

load helpers

@test "-o - writes to standard output" {
    "$TMRENDER" map.tmx -o - | cmp - expected.png
    "$TMRENDER" map.tmx - >out.png
    cmp out.png expected.png
    "$TMRENDER" map.tmx -o /dev/stdout | cmp - expected.png
    [[ ! -e - ]]
}

@test "/dev/stdout appends where the shell does" {
    echo 'earlier lines' | tee log >before
    "$TMRENDER" map.tmx -o /dev/stdout >>log
    cat before expected.png | cmp - log
}

@test "standard output is refused when it is a terminal" {
    fails_cleanly 'standard output is a terminal*-o*' on_terminal map.tmx -o -
}

@test "a named pipe is written to and stays a pipe" {
    mkfifo pipe.png
    timeout 120 cat pipe.png >received.png 3>&- &
    renders map.tmx pipe.png
    wait $!
    cmp received.png expected.png
    [[ -p pipe.png ]]
}

@test "a symlink is followed, even to a file that is yet to be made" {
    mkdir links
    ln -s ../old.png links/old.png
    ln -s ../new.png links/new.png
    renders map.tmx -o links/old.png
    renders map.tmx -o links/new.png
    [[ -L links/old.png && -L links/new.png ]]
    cmp old.png expected.png
    cmp new.png expected.png
}

@test "a loop of symlinks is an error" {
    ln -s loop.png loop.png
    refuses 'loop.png: cannot write: Too many levels of symbolic links' map.tmx -o loop.png
}

@test "missing folders are made, but not for a map that fails" {
    renders map.tmx -o 'a/b c/out.png'
    cmp 'a/b c/out.png' expected.png
    refuses 'lost.tmx: No such file*' lost.tmx -o never/out.png
    refuses 'old.png/out.png: cannot write: Not a directory' map.tmx -o old.png/out.png
    [[ ! -e never ]]
}

@test "a replaced file keeps its permissions, and a new one follows the umask" {
    chmod 604 old.png
    umask 027
    renders map.tmx -o old.png
    renders map.tmx -o new.png
    assert_like "$(stat -c %a old.png) $(stat -c %a new.png)" '604 640'
    cmp old.png expected.png
}

@test "a read-only file or folder is not written" {
    mkdir -m 555 locked
    chmod 444 old.png
    fails_cleanly 'old.png: cannot write: Permission denied' as_plain_user map.tmx -o old.png
    fails_cleanly 'locked/out.png: cannot write: Permission denied' as_plain_user map.tmx -o locked/out.png
}

@test "a full disk is an error in every format" {
    for format in png jpeg bmp tga webp; do
        refuses '/dev/full: cannot write: No space left on device' map.tmx --format "$format" -o /dev/full
    done
    [[ -c /dev/full ]]
}

with_tiny_file_limit() {
    ulimit -f 1
    "$TMRENDER" "$@"
}

@test "a file-size limit is a failed write that spares the old file" {
    for format in png jpeg bmp tga webp; do
        fails_cleanly 'old.png: cannot write: File too large' \
            with_tiny_file_limit "$SAMPLES/island.tmx" --size 200 --format "$format" -o old.png
    done
}

into_head() {
    "$TMRENDER" "$@" | head -c 1 >/dev/null
    return "${PIPESTATUS[0]}"
}

@test "a pipe that closes in mid-write is a failed write" {
    fails_cleanly 'standard output: cannot write: Broken pipe' \
        into_head map.tmx --scale 100 --format bmp -o -
}

is_writing() {
    [[ -n $(find . -name '.tmrender*' -size +0) ]]
}

@test "a signal in mid-write leaves the old file and no other" {
    before=$(folder_state)
    for signal in TERM INT HUP; do
        # Gigapixels that do not repeat take minutes. A shell's background jobs ignore SIGINT unless
        # told otherwise.
        env --default-signal "$TMRENDER" "$SAMPLES/island.tmx" --scale 200 --filter smooth \
            --jobs 2 -o old.png 3>&- &
        eventually is_writing
        kill -s "$signal" $!
        status=0
        wait $! || status=$?
        assert_like "$(kill -l "$status")" "$signal"
        diff <(echo "$before") <(folder_state)
    done
}

@test "the temporary file of a killed run is removed by the next, and that of a live one is not" {
    before=$(ls -A)
    "$TMRENDER" "$SAMPLES/island.tmx" --scale 200 --filter smooth --jobs 1 -o old.png 3>&- &
    eventually is_writing
    "$TMRENDER" map.tmx -o old.png || true
    kill -s KILL $!
    wait $! || true
    cmp old.png expected.png
    is_writing
    renders map.tmx -o old.png
    diff <(echo "$before") <(ls -A)
}

@test "a report and a site clear away the temporary files of killed runs, and no other hidden file" {
    mkdir -p report/tmrender-images
    touch report/tmrender-images/{.tmrender-0123abcd-7,.tmrender-notes}
    "$TMRENDER" check map.tmx --golden expected.png --report report
    [[ $(ls -A report/tmrender-images) == .tmrender-notes ]]
    renders pyramid map.tmx -o site
    mkdir -p site/8/14
    touch site/8/14/.tmrender-0123abcd-0
    renders pyramid map.tmx -o site
    [[ ! -e site/8/14/.tmrender-0123abcd-0 ]]
}

@test "an atlas is never overwritten, by any of its names" {
    ln -s tiles.png soft.png
    ln tiles.png hard.png
    for name in tiles.png "$PWD/tiles.png" soft.png hard.png new/../tiles.png; do
        refuses '*: refusing to overwrite an input*' map.tmx -o "$name"
    done
    refuses 'tiles.png: refusing to overwrite an input*' map.tmx tiles.png
}

@test "an image that the map names is spared even when it is not drawn" {
    tileset old.png >unused.tsx
    element template '<tileset firstgid="1" source="unused.tsx"/>' '<object gid="1"/>' >unused.tx
    tile_map 1 "$(tileset old.png firstgid=10)" >inline.tmx
    tile_map 1 '<tileset firstgid="10" source="unused.tsx"/>' >external.tmx
    tile_map 1 '<tileset firstgid="10"><tile><image source="OLD.PNG"/></tile></tileset>' >collection.tmx
    tile_map 1 "$(image_layer old.png visible=0)" >hidden.tmx
    tile_map 1 "$(objects visible=0 '<object template="unused.tx"/>')" >template.tmx
    tile_map 1 "$(image_layer inline.tmx)" >nested.tmx
    world inline.tmx@0,0 >member.world
    for input in {inline,external,collection,hidden,template,nested}.tmx member.world; do
        cannot_render 'old.png: refusing to overwrite an input*' "$input"
    done
}

@test "a missing image that the map names is not made" {
    tile_map 1 "$(tileset lost.png firstgid=10)" >user.tmx
    refuses 'lost.png: refusing to overwrite an input*' user.tmx -o lost.png
}

@test "Tiled's files are never overwritten" {
    tileset tiles.png >other.tsx
    element template '<object/>' >other.tx
    world map.tmx@0,0 >other.world
    cp map.tmx other.tmx
    cp map.tmx disguised.png
    refuses 'map.tmx: refusing to overwrite*' map.tmx -o map.tmx
    for name in other.{tmx,tsx,tx,world}; do
        refuses "$name: refusing to overwrite a map, tileset, template or world*" map.tmx -o "$name"
    done
    for name in map.json disguised.png; do
        refuses "$name: refusing to replace a file that tmrender did not write*" map.tmx -o "$name"
    done
    refuses 'other.tmx: refusing to overwrite*' map.tmx other.tmx
}

@test "only images and empty files are replaced" {
    echo 'Things to do' >notes.txt
    : >empty
    refuses 'notes.txt: refusing to replace a file that tmrender did not write*' map.tmx notes.txt
    refuses 'notes.txt: refusing to replace a file that tmrender did not write*' map.tmx -o notes.txt
    renders map.tmx empty
    renders map.tmx old.png
    for name in empty old.png; do cmp "$name" expected.png; done
    for format in jpg bmp tga webp; do
        renders map.tmx "twice.$format"
        renders map.tmx "twice.$format"
    done
}

@test "no frame is written if a later one would replace an input" {
    cp tiles.png out2.png
    atlas_map out2.png >user.tmx
    refuses 'out2.png: refusing to overwrite an input*' user.tmx --frames 3 -o out.png
}

@test "--frames makes no numbered files beside a pipe" {
    mkfifo pipe
    refuses '--frames writes one file for each frame*' map.tmx --frames 2 -o pipe
}

@test "neither the file on standard input nor a font is replaced" {
    echo 0,1 >grid.csv
    # shellcheck disable=SC2094 # That slip is what is tested.
    refuses 'grid.csv: refusing to overwrite an input: standard input*' - --palette 0=red,1=blue -o grid.csv <grid.csv
    cp "$DEJAVU/DejaVuSans.ttf" own.ttf
    refuses 'own.ttf: refusing to replace*' map.tmx --font-dir . -o own.ttf
}
