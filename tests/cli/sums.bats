#!/usr/bin/env bats
# tmrender check --sums.

load helpers
load comparing

CHANGED="the picture has changed; the options may differ from those of --update, or else 'tmrender diff --git REVISION --report DIR' shows how"

# Three maps in m/, and their sums in s.
project() {
    mkdir -p m/deep
    cp tiles.* m/
    cp tiles.* m/deep/
    tile_map 1,2/3,4 >m/a.tmx
    tile_map 1,0/0,4 >m/b.tmx
    tile_map 4,3,2 >m/deep/c.tmx
    checks 0 '*0 passed, 0 failed, 3 updated' m --sums s --update
}

names() {
    tail -n +2 s | cut -d ' ' -f 3- | paste -sd '|'
}

@test "another program computes the same sums from the man page" {
    local options count=0
    cp -r "$SAMPLES" samples
    while read -r options; do
        # shellcheck disable=SC2086 # They are several arguments.
        {
            renders samples/island.tmx $options -o picture.png
            checks 0 '*1 updated' samples/island.tmx $options --sums s --update
        }
        python_script sums picture.png samples/island.tmx | diff - s
        count=$((count + 1))
    done <<'END'
--scale 3
--scale 0.37 --opacity *=0.02
--isometric --jobs 1
--background navy --crop 3,5,7,2
--animate
END
    ((count == 5))
}

@test "the stored format does not drift, and a still is the same with --animate" {
    project
    diff s - <<'END'
# tmrender sums 1
734946e57d481dd8e2c3a0b317b5cc56 8x8 m/a.tmx
3101d8d79f3a454800017a6c9d09391b 8x8 m/b.tmx
735ceaa4bda4761dd3b2e94a194ccda5 12x4 m/deep/c.tmx
END
    checks 0 '3 passed, 0 failed' m --sums s --animate
}

@test "a failure names the map, in the JUnit file and the report too, and --update mends it" {
    project
    tile_map 1,2/3,1 >m/a.tmx
    tile_map 1,2 >m/b.tmx
    cp m/a.tmx m/new.tmx
    checks 1 "FAIL m/a.tmx: $CHANGED
FAIL m/b.tmx: the size changed from 8x8 to 8x4; *
FAIL m/new.tmx: the sum is missing; --update writes it
1 passed, 3 failed" m --sums s --junit j.xml --report r
    assert_like "$(<j.xml)" '*tests="4" failures="3"*name="m/a.tmx"*<failure message="the picture has changed*'
    ends_with 0 $'changed m/a.tmx picture 8x8\nchanged m/b.tmx picture 8x4\nmissing m/new.tmx picture 8x8' \
        python_script report_files r
    checks 0 '*1 passed, 0 failed, 3 updated' m --sums s -u
    local before
    before=$(folder_state)
    checks 0 '4 passed, 0 failed' m --sums s -u --prune
    diff <(echo "$before") <(folder_state)
    checks 0 '4 passed, 0 failed' m --sums <(cat s)
}

@test "with some of the inputs, other lines stay" {
    project
    cp s whole
    tile_map 1,1 >m/deep/c.tmx
    tile_map 2,2 >m/a.tmx
    checks 0 '*1 updated' ./m/deep/c.tmx --sums s -u
    checks 0 '1 passed, 0 failed' m/deep/ --sums s -u --prune
    checks 0 '2 passed, 0 failed' m --exclude a.tmx --sums s -u --prune
    diff <(grep -v c.tmx s) <(grep -v c.tmx whole)
    checks 1 $'FAIL m/a.tmx*\n2 passed, 1 failed' m --sums s
}

@test "a line whose map has gone fails until it is pruned, but a broken map keeps its line" {
    project
    json_map "$(json_layer '"data": [1, 2, 3, 4]')" >m/a.json
    checks 0 '*3 passed, 0 failed, 1 updated' m --sums s -u
    rm m/deep/c.tmx
    checks 1 $'FAIL m/deep/c.tmx: no map claims*\n3 passed, 1 failed' m --sums s -u
    echo '<map' >m/b.tmx
    echo '<<<<<<< HEAD' >m/a.json
    checks 2 '*ERROR m/a.json*PRUNED m/deep/c.tmx*ERROR m/b.tmx*' m --sums s -u --prune
    assert_like "$(names)" 'm/a.json|m/a.tmx|m/b.tmx'
}

@test "shards that update one file at the same time lose nothing" {
    project
    for n in {1..40}; do cp m/a.tmx "m/$n.tmx"; done
    rm m/b.tmx
    checks 0 '*42 updated' m --sums whole -u
    for n in {1..12}; do echo "$n/12"; done |
        xargs -P 12 -I SHARD "$TMRENDER" check m --sums s -u --prune --shard SHARD >log
    diff s whole
    assert_like "$(grep -c PRUNED log)" 1
}

@test "layers, frames and parts have lines of their own" {
    project
    map "$TILES" "$(layer 1,2/3,4)" "$(layer 1,0/0,0 name=Roof)" >m/a.tmx
    rm s
    checks 0 '*2 updated' m/a.tmx --sums s --sum-names '{name}:{layer}' -u
    assert_like "$(names)" 'a.tmx:Ground|a.tmx:Roof'
    tile_map 1,2/3,4 >m/a.tmx
    checks 1 $'FAIL a.tmx:Roof: no map claims*\n1 passed, 1 failed' m/a.tmx --sums s --sum-names '{name}:{layer}'
    rm s
    checks 0 '*3 updated' m/a.tmx --sums s --frames 3 -u
    checks 0 $'PRUNED m/a.tmx#2\n2 passed*' m/a.tmx --sums s --frames 2 -u --prune
    rm s
    checks 0 '*2 updated' m/a.tmx --sums s --split 4x8 -u
    assert_like "$(names)" 'm/a.tmx#0,0|m/a.tmx#1,0'
}

@test "any name takes one line of text, and is read back" {
    project
    cp m/a.tmx m/$'new\nline\\x41 \xff é\e.tmx'
    cp m/a.tmx ' a '
    checks 0 '*2 updated' m ' a ' --sums s -u
    diff <(names) - <<<'\x20a\x20|m/a.tmx|m/b.tmx|m/deep/c.tmx|m/new\x0aline\x5cx41 \xff é\x1b.tmx'
    checks 0 '5 passed, 0 failed' m ' a ' --sums s
}

@test "a file as editors save it is read, and keeps its line ends" {
    project
    { printf '\xef\xbb\xbf' && sed 's/$/ \r/; 2s/^[^ ]* /\U&\t/' s && echo; } >windows
    checks 0 '3 passed, 0 failed' m --sums windows
    iconv -t UTF-16 s >wide
    checks 0 '3 passed, 0 failed' m --sums wide
    tr '\n' '\r' <s >mac
    checks 0 '3 passed, 0 failed' m --sums mac
    head -c -1 s | cat s - >joined
    checks 0 '3 passed, 0 failed' m --sums joined
    tile_map 1,1 >m/a.tmx
    checks 0 '*1 updated' m --sums windows -u
    checks 0 '*1 updated' m --sums s -u
    sed 's/$/\r/' s | cmp - windows
}

@test "a merge conflict is named, and --update settles it" {
    project
    mv s base
    for side in 1 2; do
        tile_map "$side,3" >m/a.tmx
        checks 0 '*3 updated' m --sums "side$side" -u
    done
    ends_with 1 '' git merge-file --diff3 side1 base side2
    mv side1 s
    refuses 's: the file has an unresolved merge conflict*--update settles it*' check m --sums s
    checks 0 '1 passed, 0 failed' m/b.tmx --sums s -u
    assert_like "$(names)" 'm/a.tmx|m/a.tmx|m/b.tmx|m/deep/c.tmx'
    checks 1 'FAIL m/a.tmx: a merge has left two sums*' m --sums s
    checks 0 '*1 updated' m --sums s -u
    cmp s side2
}

@test "--sums destroys nothing, and refuses what makes no sense" {
    project
    echo notes >notes
    printf '<<<<<<< HEAD\n=======\n>>>>>>> other\n' >conflict
    sed '1s/1/2/' s >later
    sed '3s/ /-/' s >damaged
    refuses 'notes:1: this is not a file of sums*' check m --sums notes -u
    refuses 'conflict: this is not a file of sums*' check m --sums conflict -u
    refuses 'old.png: this is not a file of sums*' check m --sums old.png -u
    refuses 'later:1: these sums are of version 2*' check m --sums later -u
    refuses 'damaged:3: expected 32 hexadecimal digits*' check m --sums damaged -u
    refuses 'm/a.tmx: refusing to overwrite an input*' check m --sums m/a.tmx -u
    refuses 'm: this is a folder*' check m --sums m -u
    refuses '-: --update needs the sums to be in a file' check m --sums - -u
    refuses '*would both be written here' check m --sums new --junit ./new -u
    refuses 's: refusing to replace*' m/a.tmx --format png -o s
    refuses 'a sum is exact*' check m --sums s --tolerance 1
    refuses '*choose one of them' check m --sums s --golden g
    refuses '*needs --sums' check m --golden g --sum-names '{name}'
}

@test "a huge picture is summed in bounded memory" {
    skip_if_sanitized "the sanitizers take memory of their own"
    ends_with 0 '*1 updated' within 32 check map.tmx --scale 1000 --sums s -u
}

@test "a failure names its map once, however the folder is written" {
    project
    tile_map 1,1/1,1 >m/a.tmx
    checks 1 "FAIL ./m/a.tmx: $CHANGED*" ./m --sums s
}

@test "a name is the same whether its accents are composed or not, and is stored composed" {
    project
    local composed=$'for\xc3\xaat' decomposed=$'fore\xcc\x82t'
    mv m/deep "m/$decomposed"
    checks 0 '*2 passed, 0 failed, 1 updated, 1 pruned' m --sums s -u --prune
    assert_like "$(names)" "m/a.tmx|m/b.tmx|m/$composed/c.tmx"
    checks 0 '3 passed, 0 failed' m --sums s -u --prune
    checks 0 '2 passed, 0 failed' m --sums s -u --prune --exclude c.tmx
    mv "m/$decomposed" "m/$composed"
    checks 0 '3 passed, 0 failed' m --sums s
    sed -i "s/$composed/$decomposed/" s
    checks 0 '3 passed, 0 failed' m --sums s
}
