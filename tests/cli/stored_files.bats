#!/usr/bin/env bats
# What users stored with release 0.1.0 still works.

load helpers
load comparing

STORED=$REPO/testdata/release-0.1.0

setup() {
    cp -r "$STORED" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    gunzip pyramid/index.html.gz report/index.html.gz
}

# Empties the right half of the field, and changes a cell in its left half.
edit_field() {
    sed -i 's/3,3,[34],3/0,0,0,0/; s/^1,4,/1,1,/' maps/field.tmx
}

pieces_state() {
    folder_state | grep '^./pyramid/.*\.png '
}

@test "goldens of 0.1.0 pass, and --update leaves them as they are" {
    local before
    before=$(folder_state)
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain -u
    checks 0 '2 passed, 0 failed' maps --golden goldens/scaled --scale 0.7 -u
    checks 0 '3 passed, 0 failed' maps/pond.tmx --golden 'goldens/layers/{layer}.png' -u
    diff <(echo "$before") <(folder_state)
}

@test "a golden of 0.1.0 catches a change, and is then replaced" {
    edit_field
    checks 1 'FAIL maps/field.tmx*1 passed, 1 failed' maps --golden goldens/plain
    checks 0 '*1 passed, 0 failed, 1 updated' maps --golden goldens/plain -u
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain
}

@test "the pieces of a pyramid of 0.1.0 are known, and not written again" {
    local before
    before=$(pieces_state)
    renders pyramid maps/field.tmx --piece-size 32 -o pyramid
    diff <(echo "$before") <(pieces_state)
}

@test "a pyramid of 0.1.0 is brought up to date, page and stale pieces included" {
    edit_field
    renders pyramid maps/field.tmx --piece-size 32 -o pyramid
    renders pyramid maps/field.tmx --piece-size 32 -o fresh
    [[ ! -e pyramid/1/1/0.png ]]
    diff -r pyramid fresh
}

@test "a depfile of 0.1.0 is replaced, with its image" {
    edit_field
    mv maps/field.tmx maps/meadow.tmx
    renders maps/meadow.tmx -o previews/field.png --depfile previews/field.d
    grep -q 'maps/meadow.tmx' previews/field.d
    ends_with 1 '' grep 'maps/field.tmx' previews/field.d
    checks 0 '1 passed, 0 failed' maps/meadow.tmx --golden previews/field.png
}

@test "a report and a JUnit file of 0.1.0 are replaced, and the report's images removed" {
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain --report report --junit results.xml
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain --report fresh --junit fresh.xml
    diff -r report fresh
    cmp results.xml fresh.xml
}

@test "a seed gives the map that it gave in 0.1.0, and the stored map is drawn alike" {
    renders generate --cells 12x8 --seed 7 -o new/terrain.tmx
    diff <(sed -n '/<data/,/<\/data/p' new/terrain.tmx) <(sed -n '/<data/,/<\/data/p' generated/terrain.tmx)
    diffs 0 '' generated/terrain.tmx new/terrain.tmx
    renders generate --cells 12x8 --seed 7 --cell 4 -o generated/terrain-picture.png
    renders generate --cells 6 --seed 3 --style random --palette 0=navy,1=gold --cell 2 -o generated/random.png
    images "same generated/terrain-picture.png $STORED/generated/terrain-picture.png" \
        "same generated/random.png $STORED/generated/random.png"
}
