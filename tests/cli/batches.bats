#!/usr/bin/env bats
# Runs of many inputs, and the names of their images.

load helpers

# holds FOLDER 'FILE...'
holds() {
    [[ $(files_in "$1") == "$2" ]] && return
    printf 'expected: %s\n     got: %s\n' "$2" "$(files_in "$1")" >&2
    return 1
}

# make_maps PATH...: copies of map.tmx that find its tileset.
make_maps() {
    local path
    for path; do
        mkdir -p "$(dirname "$path")"
        sed "s|tiles.tsx|$PWD/&|" map.tmx >"$path"
    done
}

@test "files go into a folder, by their names" {
    make_maps maps/a.tmx maps/deep/b.v2.tmx
    renders maps/a.tmx maps/deep/b.v2.tmx maps/./a.tmx -o out/
    holds out 'a.png b.v2.png'
    cmp out/a.png expected.png
    mkdir 'old {x}.jpg'
    renders maps/a.tmx -o 'old {x}.jpg'
    cmp 'old {x}.jpg/a.png' expected.png
    renders maps/a.tmx --format JPEG -o photos/
    images 'stored photos/a.jpg JPEG'
}

@test "a folder is searched for maps, and other programs' files are passed over" {
    make_maps maps/a.tmx maps/deep/B.TMX maps/c.xml maps/.git/d.tmx maps/.#a.tmx
    sed "s|tiles.tsx|$PWD/&|" map.json >maps/e.json
    cp tiles.tsx maps/tiles.xml
    world a.tmx@0,0 | tee maps/all.world >maps/world.json
    echo '{"name": "game", "layers": ["ui"]}' >maps/package.json
    echo '{"strict": true /* always */}' >maps/tsconfig.json
    echo '[1, 2]' >maps/list.json
    echo '[{"item": "sword",},]' >maps/commas.json
    echo '<quests><quest></quests>' >maps/quests.xml
    echo '<map><topicref/></map>' >maps/dita.xml
    echo '(function () { go(1, {a: 2}) })()' >maps/main.js
    mkfifo maps/pipe.tmx
    ln -s .. maps/deep/up
    renders maps -o out/
    holds out 'a.png c.png deep/B.png e.png'
}

@test "a damaged JSON map in a folder is reported, and a folder with no map is an error" {
    mkdir maps empty
    head -c 60 map.json >maps/cut.json
    refuses 'maps/cut.json:*' maps -o out/
    refuses 'empty: no map was found*' empty -o out/
}

@test "a broken file gets a warning if it is empty, an LFS pointer, or has Tiled's words" {
    make_maps maps/a.tmx
    for text in '' $'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9' '{,"tilewidth": 4}'; do
        printf %s "$text" >maps/b.json
        warns 'maps/b.json*may be a map' maps -o out/
    done
}

@test "twins keep their extensions" {
    cp map.tmx other.tmx
    renders map.tmx map.json other.tmx -o out/
    holds out 'map.json.png map.tmx.png other.png'
}

@test "two results with one path fail, and the rest are written" {
    make_maps one/a.tmx two/a.tmx two/b.tmx
    ends_with 2 'tmrender: out/a.png: both one/a.tmx and two/a.tmx*{path}*' "$TMRENDER" one two -o out/
    holds out b.png
    renders one two -o 'paths/{path}.png'
    holds paths 'one/a.png two/a.png two/b.png'
    ln -s b.png out/c.png
    make_maps two/c.tmx
    refuses '*both two/b.tmx and two/c.tmx*' two/b.tmx two/c.tmx -o out/
}

@test "many maps need a folder or a template, and a template's words are checked" {
    refuses "out.png: one file cannot hold*out/*" map.tmx map.json -o out.png
    refuses "out: one file cannot hold*" . -o out
    refuses "*{nmae} is not one of {name}*" map.tmx -o '{nmae}.png'
    renders map.tmx -o 'out/{{name}-{1}.png'
    renders map.tmx 'out/{layer}.png'
    holds out '{layer}.png {name}-{1}.png'
}

@test "{dir} and {path} stay inside the output folder" {
    make_maps maps/a.tmx
    mkdir -p here/deep
    cd here
    renders ../maps/a.tmx -o '{dir}/{name}.png'
    renders deep/../../maps/a.tmx -o 'up/{path}.png'
    holds . 'a.png up/maps/a.png'
    renders "$OLDPWD/maps/a.tmx" -o 'whole/{path}.png'
    cmp "whole$OLDPWD/maps/a.png" ../expected.png
}

@test "{layer} gives each drawn layer on the same canvas" {
    map "$TILES" "$(layer 1,0/0,0)" "$(layer 0,2/0,0 name=Ground-2)" "$(layer 0,0/3,0 offsetx=4)" \
        "$(layer 4,4/4,4 name=Hidden visible=0)" "<group>$(layer 0,0/0,4 name=Inner)</group>" >layers.tmx
    renders layers.tmx -o 'out/{layer}.png'
    holds out 'Ground-2.png Ground-3.png Ground.png Inner.png'
    images 'shows out/Ground.png 4 r../...' 'shows out/Ground-2.png 4 .g./...' \
        'shows out/Ground-3.png 4 .../.b.' 'shows out/Inner.png 4 .../.y.'
    refuses '*no layer is drawn*' layers.tmx --hide-tile-layers -o 'none/{layer}.png'
}

@test "a layer's name cannot lead out of the folder or choose the format" {
    # shellcheck disable=SC2016 # The dollar is part of the name.
    names=(../../up .. /etc/x '' 'a&#10;b' '&lt;script&gt; &quot;$(x)&quot;' a.jpg "$(repeated 200 é)")
    for name in "${names[@]}"; do layer 1,2/3,4 "name=$name"; done >layers
    map "$TILES" "$(<layers)" >names.tmx
    renders names.tmx -o 'out/{layer}'
    holds out "<script> \"\$(x)\" _. _._.._up _etc_x a.jpg a_b unnamed $(repeated 50 é)"
    cmp out/a.jpg expected.png
}

@test "{frame} is padded with zeros, and without it frames are numbered as ever" {
    renders map.tmx --frames 11 -o 'out/{frame}-{name}.png'
    assert_like "$(files_in out)" '00-map.png 01-map.png * 10-map.png'
    cp map.tmx other.tmx
    renders map.tmx other.tmx --frames 2 -o plain/
    holds plain 'map0.png map1.png other0.png other1.png'
}

@test "{map} gives each map of a world, which is one input for --show-layer" {
    mkdir west
    tile_map 4 | sed 's|tiles.tsx|../&|; s/Ground/Sea/' >west/map.tmx
    world map.tmx@100,100 west/map.tmx@0,0 >all.world
    renders all.world -o 'out/{map}.png'
    cmp out/map.png expected.png
    renders all.world --show-layer Sea -o 'sea/{map}.png'
    renders all.world -o 'each/{name}/{map}/{layer}.png'
    holds each 'all/map-2/Sea.png all/map/Ground.png'
    images 'shows out/map-2.png 4 y' 'shows sea/map.png 8 .' 'shows sea/map-2.png 4 y'
}

@test "inputs come from a list, with line ends of any kind or NULs" {
    make_maps 'a b.tmx' $'new\nline.tmx' c.tmx
    printf '\xef\xbb\xbfa b.tmx\r\n\r\nc.tmx' >list
    renders --files-from list map.tmx -o lines/
    holds lines 'a b.png c.png map.png'
    printf 'new\nline.tmx\0c.tmx\0' >list
    renders --files-from - -0 -o nuls/ <list
    cmp nuls/$'new\nline.png' nuls/c.png
    refuses 'list: *NUL*-0*' --files-from list -o out/
    refuses 'nowhere: No such file*' --files-from nowhere -o out/
    refuses 'standard input cannot be both*' --files-from - - -o out/
    renders --files-from /dev/null -o out/
}

@test "a map comes from standard input, and --base-dir says where its files are" {
    renders_like expected.png - <map.tmx
    mkdir elsewhere
    cp map.json elsewhere
    cd elsewhere
    ends_with 2 'tmrender: standard input:*tiles.tsx*' "$TMRENDER" - -o out.png <../map.tmx
    renders_like ../expected.png map.json --base-dir ..
    renders - map.json --base-dir .. -o out/ < <(cat ../map.tmx)
    holds out 'map.png stdin.png'
}

@test "bad maps are reported in order, and the rest are rendered" {
    make_maps maps/{a,c,e}.tmx
    head -c 100 map.tmx >maps/b.tmx
    atlas_map gone.png >maps/d.tmx
    mkdir out
    cp expected.png out/d.png
    ends_with 2 'tmrender: maps/b.tmx:*truncated*tmrender: maps/d.tmx:*gone.png*tmrender: f.tmx: No such*' \
        "$TMRENDER" maps f.tmx -j 4 -o out/
    holds out 'a.png c.png d.png e.png'
    cmp out/d.png expected.png
}

@test "no output replaces an image that another map uses, whatever the order or the shard" {
    cp map.tmx art.tmx
    cp tiles.png art.png
    atlas_map art.png >direct.tmx
    atlas_map direct.tmx >nested.tmx
    tileset art.png >art.tsx
    echo '<map><tileset source="art.tsx"/><layer' >broken.tmx
    for user in direct.tmx nested.tmx broken.tmx; do
        for order in "art.tmx $user" "$user art.tmx"; do
            # shellcheck disable=SC2086 # Two inputs.
            ends_with 2 "*art.png: refusing to overwrite an input: $user uses*" "$TMRENDER" $order -o ./
        done
    done
    # One shard has art.tmx, and refuses it. The others succeed in silence.
    outcomes=$(for shard in 1 2 3; do
        "$TMRENDER" art.tmx direct.tmx --shard "$shard/3" -o ./ 2>&1 && echo 0 || echo $?
    done | sort | paste -sd ' ')
    assert_like "$outcomes" '0 0 2 tmrender: ./art.png: refusing to overwrite an input: direct.tmx uses*output'
    cmp art.png tiles.png
    rm art.png
    ends_with 2 '*refusing to overwrite an input*' "$TMRENDER" art.tmx direct.tmx -o ./
    [[ ! -e art.png ]]
}

@test "shards are disjoint, make up the batch, and stay when maps are added or moved" {
    make_maps maps/{a,b}/{1..12}.tmx
    renders maps -o all/
    for shard in 1 2 3; do
        renders maps --shard "$shard/3" -o "part$shard/"
        cp -r "part$shard/." joined
    done
    diff -r all joined
    [[ $(find part? -type f | wc -l) == 24 ]]
    make_maps maps/a/0.tmx
    mv maps moved
    renders moved --shard 2/3 -o again/
    rm -f again/a/0.png
    diff -r part2 again
    refuses "--shard is '4/3', but must be K/N*" moved --shard 4/3 -o out/
}

@test "a selector is warned of only if it matches in no input" {
    sed s/Ground/Collision/ map.tmx >other.tmx
    renders map.tmx other.tmx --hide-layer Collision -o out/
    warns "--hide-layer 'Colision' matches no layer (did you mean 'Collision'?) in any input" \
        map.tmx other.tmx --hide-layer Colision -o out/
    ends_with 2 "tmrender: map.tmx: --show-layer 'Collision' matches no layer; the layers are 'Ground'" \
        "$TMRENDER" map.tmx other.tmx --show-layer Collision -o shown/
    holds shown other.png
}

@test "a batch gives the bytes of single runs, on any number of threads" {
    maps=("$SAMPLES"/*.tmx "$REPO"/testdata/conformance/objects/{text,template}*.tmx)
    "$TMRENDER" -q "${maps[@]}" -j 8 -o batch/
    for map in "${maps[@]}"; do "$TMRENDER" -q "$map" -j 1 -o single/; done
    diff -r batch single
}

@test "a batch opens a shared tileset once, and its atlas once more than it has threads at most" {
    skip_if_sanitized 'sanitizers do not run under strace'
    make_maps maps/{1..20}.tmx
    strace -f -o calls -e trace=openat "$TMRENDER" maps -j 4 -o out/
    # Each thread may read the atlas's size before any has decoded it.
    [[ $(grep -c 'tiles\.tsx' calls) == 1 && $(grep -c 'tiles\.png' calls) -le 5 ]]
}

@test "another program's image is replaced only at a path typed in full, or with --force" {
    mkdir art
    cp old.png art/map.png
    cp old.png art/map0.png
    refuses 'art/map.png: *; --force replaces it' map.tmx -o art/
    refuses 'art/map.png: *; --force replaces it' map.tmx -o 'art/{name}.png'
    refuses 'art/map0.png: *; --force replaces it' map.tmx --frames 1 -o art/map.png
    renders map.tmx -o art/map.png
    renders map.tmx --frames 1 --force -o art/map.png
    cmp art/map.png expected.png
    cmp art/map0.png expected.png
}

@test "a project stands for its folders, and colours shapes by their class" {
    mkdir -p 'my game'/{maps/deep,caves,other}
    map "$(objects '<object class="Lava" width="8" height="8"/>')" |
        tee 'my game'/{maps/a,maps/deep/b,caves/c}.tmx >'my game/other/d.tmx'
    echo '{"folders": ["maps", "maps/deep", "./caves/", "gone"], "propertyTypes":
        [{"name": "Lava", "type": "class", "color": "#ff00ff00"}]}' >'my game/a.tiled-project'
    warns 'my game/a.tiled-project: its folder my game/gone/ is not there' 'my game/a.tiled-project' -o out/
    holds out 'a.png c.png deep/b.png'
    renders_like out/a.png 'my game/maps/a.tmx' --project 'my game/a.tiled-project'
    ends_with 0 '3 passed, 0 failed' "$TMRENDER" check -q 'my game/a.tiled-project' --golden out
    cd 'my game'
    echo '{"folders": [".", "maps"]}' >b.tiled-project
    renders b.tiled-project -o ../all/
    holds ../all 'caves/c.png maps/a.png maps/deep/b.png other/d.png'
    echo '{"folders": []}' >c.tiled-project
    refuses 'c.tiled-project: the project has no folder*' c.tiled-project -o out/
    refuses '*both projects*' b.tiled-project a.tiled-project -o out/
    refuses 'a.tiled-project has several folders*' diff -q a.tiled-project b.tiled-project
}

@test "a folder is searched for bare grids only if they have art" {
    mkdir grids
    printf '0,1\n2,3\n' >grids/a.csv
    printf '0\t1\n2\t3\n' | tee grids/b.TSV >grids/notes.txt
    refuses 'grids: no map was found*' grids -o out/
    renders grids --atlas tiles.png --atlas-tile 4 -o out/
    holds out 'a.png b.png'
    images 'same out/a.png expected.png' 'same out/b.png expected.png'
}

@test "--json lists each image with its size, and each error" {
    local image='{"input":"map.tmx","output":"out/map.png","width":24,"height":24,"written":%s}'
    local errors='"errors":[{"input":"gone.tmx","message":"gone.tmx: No such file or directory"}]'
    for written in true false; do
        "$TMRENDER" map.tmx gone.tmx -s 3 --incremental --json -o out/ >results.json 2>complaints || [[ $? == 2 ]]
        [[ $(<results.json) == "{\"outputs\":[${image/\%s/$written}],$errors}" ]]
    done
    ends_with 0 '*"output":"0-0.png","width":5,"height":8*"output":"1-0.png","width":3,"height":8*' \
        "$TMRENDER" map.tmx --split 5x8 --json -o '{x}-{y}.png'
    refuses '--json and * cannot share standard output' map.tmx --json -o -
    refuses '--json * --watch has no end' map.tmx --json --watch -o a.png
}
