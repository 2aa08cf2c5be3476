#!/usr/bin/env bats
# Faults of the system in the middle of a run. tests/faults/sweep.py says what each must lead to.
# destinations.bats has real full disks and size limits.

load helpers

setup_file() {
    MAKEFLAGS='' make --silent -C "$REPO" BUILD="$BATS_FILE_TMPDIR" fault-libraries
}

# sweep KIND ARGUMENT...
sweep() {
    skip_if_static 'faults are injected by a preloaded library'
    /usr/bin/python3 -B "$REPO/tests/faults/sweep.py" "$BATS_FILE_TMPDIR" "$1" "$TMRENDER" "${@:2}"
}

# old_outputs PATH...: in the folder `out`.
old_outputs() {
    local path
    for path; do install -D -m 644 old.png "out/$path"; done
}

# Each of these three passes its arguments the command line of a small run with old outputs.

on_render() {
    old_outputs map.png
    "$@" map.tmx --scale 150 --jobs 2 -o out/map.png
}

on_batch() {
    mkdir -p maps/deep
    cp map.tmx tiles.* maps
    cp map.json tiles.* maps/deep
    renders map.tmx --scale 2 -o out/map.png
    "$@" maps --jobs 2 -o out/
}

on_pyramid() {
    tile_map 4,3,2,1,1/1,2,3,4,1 >wide.tmx
    renders pyramid wide.tmx --scale 16 --piece-size 64 -o out
    "$@" pyramid map.tmx --scale 16 --piece-size 64 --jobs 2 -o out
}

needs_plain_malloc() {
    skip_if_sanitized 'the sanitizer has its own allocator'
}

@test "each allocation of a render fails in turn" {
    needs_full_suite 'several seconds'
    needs_plain_malloc
    on_render sweep allocation
}

@test "each allocation of the text libraries fails in turn" {
    needs_full_suite 'several seconds'
    needs_plain_malloc
    old_outputs text.png
    install -D "$DEJAVU/DejaVuSerif.ttf" fonts/serif.ttf
    text_map 'AVATAR fi' 'fontfamily="DejaVu Serif"' >text.tmx
    sweep allocation text.tmx --font-dir fonts -o out/text.png
}

@test "each allocation of a batch fails in turn" {
    needs_full_suite 'several seconds'
    needs_plain_malloc
    on_batch sweep allocation
}

@test "each allocation of a pyramid fails in turn" {
    needs_full_suite 'several seconds'
    needs_plain_malloc
    on_pyramid sweep allocation
}

@test "each step of writing a render fails in turn" {
    on_render sweep output
    for format in jpeg bmp tga webp; do
        sweep output map.tmx -o "out/new/map.$format"
    done
}

@test "each step of writing a batch fails in turn" {
    on_batch sweep output
}

@test "each step of writing a pyramid fails in turn" {
    on_pyramid sweep output
}

@test "each step of writing any other output fails in turn" {
    needs_full_suite 'over a second'
    old_outputs map.png changes.png golden/map.png
    sweep output map.tmx -o out/map.png --depfile out/map.d
    sweep output map.tmx --frames 2 -o out/frame.png
    sweep output "$SAMPLES/island.tmx" --size 32 --animate -o out/loop.png
    sweep output "$SAMPLES/island.tmx" --size 32 --animate -o out/loop.gif
    sweep output generate --cells 4x4 -o out/new.tmx
    sweep output diff map.tmx old.png -o out/changes.png
    sweep output check map.tmx --golden out/golden --update
    sweep output check map.tmx --sums out/map.sums --update
    sweep output check map.tmx --golden out/golden --report out/report --junit out/junit.xml
}

@test "a signal comes before each step of writing a render" {
    on_render sweep SIGINT
    on_render sweep SIGTERM
}

@test "a signal comes before each step of writing a batch" {
    on_batch sweep SIGINT
    on_batch sweep SIGTERM
}

@test "a signal comes before each step of writing a pyramid" {
    on_pyramid sweep SIGINT
    on_pyramid sweep SIGTERM
}

@test "threads that will not start change nothing" {
    for run in on_render on_batch on_pyramid; do
        rm -rf out
        "$run" sweep thread
    done
}

refused_when_read_only() {
    find out -type d -exec chmod 555 {} +
    local status=0
    fails_cleanly 'out/*: Permission denied*' as_plain_user "$@" || status=$?
    chmod -R u+w out
    return "$status"
}

@test "a read-only folder stops a render, a batch and a pyramid" {
    for run in on_render on_batch on_pyramid; do
        rm -rf out
        "$run" refused_when_read_only
    done
}

@test "a read-only file is not replaced" {
    chmod 444 old.png
    fails_cleanly 'old.png: cannot write: Permission denied' as_plain_user map.tmx -o old.png
}

@test "a closed pipe is an error for an image, and ends text quietly with the same status" {
    for format in png jpeg bmp tga webp; do
        fails_cleanly 'standard output: *Broken pipe' into_closed_pipe map.tmx --format "$format" -o -
    done
    ends_with 0 '' into_closed_pipe info map.tmx
    ends_with 0 '' into_closed_pipe --help
    ends_with 1 '' into_closed_pipe diff map.tmx old.png
    ends_with 1 '' into_closed_pipe check map.tmx --golden old.png
}

@test "of two runs that write one file at once, the later to finish wins whole" {
    skip_if_static 'the first run is stopped by a preloaded library'
    map width=2000 height=2000 "$(image_layer tiles.png repeatx=1 repeaty=1)" >large.tmx
    renders large.tmx -o large.png
    mkdir out
    FAULT_KIND=SIGSTOP FAULT_FIRST=3 FAULT_LAST=3 LD_PRELOAD=$BATS_FILE_TMPDIR/fail_calls.so \
        ASAN_OPTIONS=verify_asan_link_order=0 "$TMRENDER" large.tmx -o out/both.png 3>&- &
    eventually grep -q '^State:.T' "/proc/$!/status"
    half_written=$(find out -type f -size +0)
    "$TMRENDER" map.tmx -o out/both.png && cp out/both.png between.png
    kill -CONT $!
    wait $!
    assert_like "$half_written" 'out/.tmrender*'
    cmp between.png expected.png
    cmp out/both.png large.png
    assert_like "$(ls -A out)" both.png
}
