#!/usr/bin/env bats
# What users stored with releases 0.1.0 and 0.2.0 still works.

load helpers
load comparing

STORED=$REPO/testdata/release-0.1.0

setup() {
    local release=0.1.0
    if [[ $BATS_TEST_DESCRIPTION == *0.2.0* ]]; then release=0.2.0; fi
    cp -r "$REPO/testdata/release-$release" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    gunzip -r .
}

# Empties the right half of the field, and changes a cell in its left half.
edit_field() {
    sed -i 's/3,3,[34],3/0,0,0,0/; s/^1,4,/1,1,/' maps/field.tmx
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

@test "a depfile of 0.1.0 is replaced, with its image" {
    edit_field
    mv maps/field.tmx maps/meadow.tmx
    renders maps/meadow.tmx -o previews/field.png --depfile previews/field.d
    grep -q 'maps/meadow.tmx' previews/field.d
    ends_with 1 '' grep 'maps/field.tmx' previews/field.d
    checks 0 '1 passed, 0 failed' maps/meadow.tmx --golden previews/field.png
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

@test "goldens and sums of 0.2.0 pass, and --update leaves them as they are" {
    local before
    before=$(folder_state)
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain -u
    checks 0 '2 passed, 0 failed' maps --golden goldens/animated --animate -u
    checks 0 '2 passed, 0 failed' maps --sums plain.sums -u
    checks 0 '2 passed, 0 failed' maps --sums animated.sums --animate -u
    checks 0 '1 passed, 0 failed' indexed --sums whole.sums --keep-palette -u
    checks 0 '* passed, 0 failed' indexed --sums parts.sums --keep-palette --split 16x16
    diff <(echo "$before") <(folder_state)
}

@test "goldens and sums of 0.2.0 catch a change, and are updated and pruned" {
    edit_field
    rm maps/pond.tmx
    for store in --golden=goldens/plain --sums=plain.sums; do
        checks 1 '*0 passed, 2 failed' maps "$store"
        checks 0 '*0 passed, 0 failed, 1 updated, 1 pruned' maps "$store" -u --prune
    done
}

@test "images, a depfile and a summary of 0.2.0 are replaced without force" {
    edit_field
    renders maps -o previews/ --incremental --depfile previews.d
    checks 0 '2 passed, 0 failed' maps --golden previews
    for format in jpg gif webp tga bmp; do renders maps/pond.tmx -o "formats/{name}.$format"; done
    diffs 1 '*' maps indexed --markdown summary.md
}

@test "a site of 0.2.0 is brought up to date, stale maps and pieces included" {
    edit_field
    rm maps/pond.tmx
    for folder in site fresh; do renders pyramid maps --piece-size 32 --markers '*' -o "$folder"; done
    diff -r site fresh
}

@test "a report and a JUnit file of 0.2.0 are replaced, and the report's parts removed" {
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain --report report --junit results.xml
    checks 0 '2 passed, 0 failed' maps --golden goldens/plain --report fresh --junit fresh.xml
    diff -r -x README.txt report fresh
    cmp results.xml fresh.xml
}

@test "a seed gives the map that it gave in 0.2.0" {
    renders generate --cells 12x8 --seed 7 -o new/terrain.tmx
    diffs 0 '' generated/terrain.tmx new/terrain.tmx
}
