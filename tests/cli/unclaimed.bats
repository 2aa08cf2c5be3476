#!/usr/bin/env bats
# Goldens whose map, layer, member or frame has gone, and maps too broken for a search to know.

load helpers
load comparing

UNCLAIMED='no map claims this golden; --update --prune deletes it'

# Makes m/a.tmx, m/b.json and m/deep/c.tmx, and their goldens in g.
project() {
    mkdir -p m/deep
    cp tiles.* m
    cp tiles.* m/deep
    tee m/a.tmx <map.tmx >m/deep/c.tmx
    cp map.json m/b.json
    checks 0 '*3 updated' m --golden "${1:-g}" --update
}

# layered NAME...
layered() {
    local name layers=
    for name; do
        layers+=$(layer 1,2/3,4 "name=$name")
    done
    map "$TILES" "$layers"
}

# break_file HOW FILE
break_file() {
    case $1 in
    empty) : >"$2" ;;
    conflict) printf '<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n' >"$2" ;;
    pointer) printf 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n' >"$2" ;;
    link) ln -sf nowhere "$2" ;;
    esac
}

@test "a deleted map fails, in the report and JUnit too, and only --update --prune deletes its golden" {
    project
    rm m/deep/c.tmx
    checks 1 "FAIL g/deep/c.png: $UNCLAIMED"$'\n2 passed, 1 failed' m --golden g --junit j.xml --report r
    assert_like "$(<j.xml)" '*tests="3" failures="1" errors="0"*name="g/deep/c.png"*<failure message="no map claims*'
    assert_like "$(<r/index.html)" '*"unclaimed",*"g/deep/c.png"*'
    checks 1 'FAIL g/deep/c.png*' m --golden g --update
    refuses '--prune deletes goldens, and needs --update' check m --golden g --prune
    checks 0 $'PRUNED g/deep/c.png\n2 passed, 0 failed, 1 pruned' m --golden g --update --prune
    assert_like "$(find g -type f | sort)" $'g/a.png\ng/b.png'
    checks 0 '2 passed, 0 failed' m --golden g
}

@test "a JSON map that is broken past knowing fails a check, and a search warns of it" {
    project
    local how
    for how in empty conflict pointer link; do
        break_file "$how" m/b.json
        checks 2 $'tmrender: warning: m/b.json*\nERROR m/b.json\n2 passed, 1 failed' m --golden g
        warns 'm/b.json*it is passed over, though it may be a map' m -o out/
    done
    rm m/b.json
    echo '<map' >m/cut.xml
    warns 'm/cut.xml*passed over*' m -o out/
}

@test "a search passes over other editors' levels and other sound files in silence" {
    project
    echo '[1, {"data": [1.5]}]' >m/list.json
    echo '{"layers": 5, "data": "x"} // Settings.' >m/settings.json
    printf '\xef\xbb\xbf"word"' >m/word.json
    echo '<project><data encoding="other">x</data></project>' >m/build.xml
    echo '{"ogmoVersion": "3.4.0", "width": 8, "height": 8, "layers": [{"data": [-1]}]}' >m/ogmo.json
    echo '{"width": 8, "height": 8, "layers": [{"data2D": [[0]]}], "ogmoVersion": "3.4.0"}' >m/sorted.json
    echo '{"__header__": {"app": "LDtk"}, "levels": [], "defs": {"layers": []}}' >m/ldtk.json
    echo 'function main() {}' >m/script.js
    checks 0 '3 passed, 0 failed' m --golden g
}

@test "an unclaimed golden fails, and is pruned, in exactly one shard" {
    project
    local name shard
    for name in d e f h i j; do
        cp expected.png "g/$name.png"
    done
    for shard in 1 2 3; do
        "$TMRENDER" check m --golden g --shard "$shard/3" || (($? == 1))
    done >said
    assert_like "$(grep -o 'g/.\.png' said | sort | paste -s -d ' ')" 'g/d.png g/e.png g/f.png g/h.png g/i.png g/j.png'
    for shard in 1 2 3; do
        "$TMRENDER" check m --golden g --shard "$shard/3" -u --prune
    done >pruned
    diff <(grep -o 'g/.\.png' said) <(grep -o 'g/.\.png' pruned)
}

@test "a check of some inputs leaves the others' goldens alone" {
    project 'g/{path}.png'
    checks 0 '1 passed, 0 failed' m/deep --golden 'g/{path}.png' -u --prune
    checks 0 $'tmrender: warning: --prune deletes nothing*\n1 passed, 0 failed' \
        m/a.tmx --golden 'g/{path}.png' -u --prune
    world a.tmx@0,0 >m/all.world
    checks 0 '*1 updated' m/all.world --golden 'g/{path}.png' -u
    checks 0 '3 passed, 0 failed' m --golden 'g/{path}.png' -u --prune
    mv m/deep/c.tmx m/deep/d.tmx
    rm m/all.world
    checks 0 $'PRUNED g/m/deep/c.png\nUPDATED*' m/deep --golden 'g/{path}.png' -u --prune
    checks 1 $'FAIL g/m/all.png*\n3 passed, 1 failed' m --golden 'g/{path}.png'
}

@test "a layer that has gone or turned invisible fails, but not one that options leave out" {
    local template='g/{name}-{layer}.png'
    layered Ground Top >cave.tmx
    layered Ground >cave-2.tmx
    checks 0 '*3 updated' cave.tmx cave-2.tmx --golden "$template" -u
    checks 0 '2 passed, 0 failed' cave.tmx --golden "$template" -u --prune
    checks 0 '1 passed, 0 failed' cave.tmx --golden "$template" --show-layer Top -u --prune
    map "$TILES" "$(layer 1,2/3,4)" "$(layer 1,2/3,4 name=Top visible=0)" >cave.tmx
    checks 1 $'FAIL g/cave-Top.png*\n1 passed, 1 failed' cave.tmx --golden "$template"
    layered Ground >cave.tmx
    checks 1 $'FAIL g/cave-Top.png*\n2 passed, 1 failed' cave.tmx cave-2.tmx --golden "$template"
    checks 0 '1 passed, 0 failed' cave-2.tmx --golden "$template"
}

@test "a member that has left its world fails" {
    cp map.tmx other.tmx
    world map.tmx@0,0 other.tmx@8,0 >all.world
    checks 0 '*2 updated' all.world --golden 'g/{map}.png' -u
    checks 0 '1 passed, 0 failed' map.tmx --golden 'g/{map}.png' -u --prune
    world map.tmx@0,0 >all.world
    checks 1 $'FAIL g/other.png*\n1 passed, 1 failed' all.world --golden 'g/{map}.png'
}

@test "a frame that has gone fails, with or without {frame}" {
    checks 0 '*3 updated' map.tmx --frames 3 --frame-duration 10 --golden 'g/{frame}.png' -u
    cp expected.png g/cover.png
    checks 1 $'FAIL g/2.png*\n2 passed, 1 failed' map.tmx --frames 2 --frame-duration 10 --golden 'g/{frame}.png'
    checks 0 '*3 updated' map.tmx --frames 3 --frame-duration 10 --golden h -u
    checks 1 $'FAIL h/map2.png*\n2 passed, 1 failed' map.tmx --frames 2 --frame-duration 10 --golden h
}

@test "the goldens of a map that cannot be read are not pruned" {
    project 'g/{dir}/{name}-{layer}.png'
    break_file conflict m/a.tmx
    checks 2 $'*ERROR m/a.tmx\n2 passed, 1 failed' m --golden 'g/{dir}/{name}-{layer}.png' -u --prune
    [[ -f g/a-Ground.png ]]
}

@test "only goldens are pruned: no other file, and no image that an input uses" {
    project
    mkdir elsewhere
    echo notes | tee g/notes.txt >g/notes.png
    tee g/photo.jpg g/.hidden.png g/backdrop.png <expected.png >elsewhere/linked.png
    ln -s ../elsewhere g/link
    tile_map 1,2/3,4 "$(image_layer ../g/backdrop.png visible=0)" >m/a.tmx
    local before
    before=$(folder_state)
    checks 0 '3 passed, 0 failed' m --golden g -u --prune
    diff <(echo "$before") <(folder_state)
}

@test "an unclaimed image that tmrender did not write fails, and is pruned only by force" {
    project
    mkdir g/concept
    tee g/logo.png <old.png >g/concept/hero.png
    local reason='no map claims this image, and --prune leaves it, since tmrender did not write it*--force'
    checks 1 "FAIL g/concept/hero.png: $reason*FAIL g/logo.png: $reason*3 passed, 2 failed" m --golden g -u --prune
    cmp g/logo.png old.png
    cmp g/concept/hero.png old.png
    checks 0 '*3 passed, 0 failed, 2 pruned' m --golden g -u --prune --force
    [[ ! -e g/logo.png ]]
}

@test "a golden whose accents git has composed still belongs to its map" {
    project
    mv m/a.tmx m/$'fore\xcc\x82t.tmx'
    mv g/a.png g/$'for\xc3\xaat.png'
    checks 0 '3 passed, 0 failed' m --golden g -u --prune
    checks 0 '2 passed, 0 failed' m --golden g -u --prune --exclude 'for*'
}

@test "among the maps themselves, only an image that tmrender wrote is a golden" {
    project m
    mkdir m/art
    tee m/logo.png <old.png >m/art/sketch.png
    rm m/deep/c.tmx
    checks 0 $'PRUNED m/deep/c.png\n2 passed, 0 failed, 1 pruned' m --golden m -u --prune
    rm m/b.json
    checks 0 $'PRUNED m/b.png\n1 passed, 0 failed, 1 pruned' m --golden '{path}.png' -u --prune
    [[ -f m/logo.png && -f m/art/sketch.png && -f m/deep/tiles.png && -f expected.png ]]
}

@test "a broken file that a search passes over keeps its golden, and fails the run" {
    project
    json_map "$(json_layer '"data": [1, 2, 3, 4]')" >m/j.json
    checks 0 '*1 updated' m --golden g --update
    for name in j.json j.xml j.js; do
        rm m/j.*
        printf '<<<<<<< HEAD\n' >m/$name
        checks 2 "*may be a map*it has the golden g/j.png*ERROR m/$name"$'\n3 passed, 1 failed' \
            m --golden g --update --prune
        [[ -f g/j.png ]]
    done
    rm g/j.png
    checks 0 $'*may be a map\n3 passed, 0 failed' m --golden g
}
