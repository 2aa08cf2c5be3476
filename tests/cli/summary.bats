#!/usr/bin/env bats
# diff --markdown and --pictures.
# shellcheck disable=SC2016 # Backquotes here are Markdown's.

load helpers
load comparing

summary() {
    python_commands summary "$@"
}

make_folders() {
    mkdir a b
    cp tiles.png tiles.tsx a
    cp tiles.png tiles.tsx b
}

# field SIDE [X,Y=GID]...: prints the cells of a square of all four tiles, but for those given.
field() {
    awk -v side="$1" -v given="${*:2}" 'BEGIN {
        for (i = split(given, words, /[ =]/); i > 1; i -= 2) gids[words[i - 1]] = words[i]
        for (y = 0; y < side; y++) for (x = 0; x < side; x++)
            printf "%s%d", x ? "," : y ? "/" : "", (x "," y) in gids ? gids[x "," y] : 1 + (x + 2 * y) % 4 }'
}

# summarize STATUS ARGUMENT...: writes s.md and p/ for the folders, and renders both versions of m.tmx.
summarize() {
    diffs "$1" '*' a b --markdown s.md --pictures p "${@:2}"
    renders a/m.tmx "${@:2}" -o before.png
    renders b/m.tmx "${@:2}" -o after.png
}

says() {
    grep -qF -- "$1" s.md || { cat s.md && false; }
}

door() {
    objects id=7 "<object id=\"$1\" name=\"east\" type=\"door\" x=\"16\" y=\"20\" width=\"4\" height=\"8\">
        <properties><property name=\"map\" value=\"$2\"/></properties></object>"
}

@test "a picture's halves are crops of the two renders, with a row for each distant change" {
    make_folders
    tile_map "$(field 30)" >a/m.tmx
    tile_map "$(field 30 0,0=0 20,10=2 21,10=3 5,25=1)" >b/m.tmx
    summarize 1
    says '**`m.tmx`**: 4 cells of `Ground` between 0,0 and 21,25'
    mv s.md folders.md
    diffs 1 '*' a/m.tmx b/m.tmx --markdown s.md --pictures p
    [[ $(grep '^!' s.md) == "$(grep '^!' folders.md)" ]]
    summary 'halves s.md before.png after.png 0,0,12,12:x33:0,0,4,4 72,32,24,20:x16:80,40,8,4 12,92,20,20:x20:20,100,4,4'
}

@test "a large change is shrunk, and an added map is one thumbnail" {
    make_folders
    tile_map 1,2/3,4 >a/m.tmx
    tile_map 4,3/2,1 >b/m.tmx
    summarize 1 --scale 150
    summary 'halves s.md before.png after.png 0,0,1200,1200:/2:0,0,1200,1200'
    rm a/m.tmx
    diffs 1 '*' a b --markdown s.md --pictures p
    renders b/m.tmx -o after.png
    says '**`m.tmx`**: 2 x 2 cells'
    summary 'thumbnail s.md after.png x50' 'within_limits s.md p 1'
}

@test "what changed with no pixel changing is told and outlined, and bookkeeping is only counted" {
    make_folders
    tile_map "$(field 12)" "$(door 2 cave1)" >a/m.tmx
    tile_map "$(field 12)" "$(door 2 cave2)" | sed 's/ id="7"/ id="9"/' >b/m.tmx
    summarize 0 --hide-shapes
    says '**`m.tmx`**: door `east`: `map` is now `cave2`'
    says '- bookkeeping, such as ids: 1'
    ends_with 1 '' grep -F '7 -> 9' s.md
    summary 'halves s.md before.png after.png 8,12,20,24:x16:16,20,4,8'
    tile_map "$(field 12 4,5=1)" "$(door 2 cave1)" >b/m.tmx
    summarize 0 --hide-layer Ground
    says '1 cell of `Ground` at 4,5'
    summary 'halves s.md before.png after.png 8,12,20,20:x20:16,20,4,4'
    tile_map "$(field 12)" "$(door 3 cave1)" >b/m.tmx
    summarize 0
    says '**`m.tmx`**: only bookkeeping'
    [[ ! $(files_in p) ]]
}

@test "a change in an animation shows the moment that differs" {
    make_folders
    tileset tiles.png '<tile id="0"><animation><frame tileid="0" duration="100"/>
        <frame tileid="1" duration="100"/></animation></tile>' | tee a/tiles.tsx >b/tiles.tsx
    tile_map 1,3/3,3 | tee a/m.tmx >b/m.tmx
    images 'paint b/tiles.png 2 rrwwbbyyrg/rrwwbbyyby'
    diffs 1 '*' a b --markdown s.md --pictures p
    says '**`m.tmx`**: looks different at 0,0; 100 ms into its animation'
    renders a/m.tmx --advance-animations 101 -o before.png
    renders b/m.tmx --advance-animations 101 -o after.png
    summary 'halves s.md before.png after.png 0,0,8,8:x50:0,0,4,4'
}

@test "the summary leads with broken maps, and a cause shows its three most changed" {
    make_folders
    local cells
    for cells in 2,1/1,1 2,2/1,1 2,2/2,1 2,2/2,2; do
        tile_map "$cells" | tee "a/${cells//[,\/]/}.tmx" >"b/${cells//[,\/]/}.tmx"
    done
    world 2111.tmx@0,0 >a/all.world
    world 2111.tmx@0,0 2222.tmx@8,0 >b/all.world
    images 'paint b/tiles.png 2 rrwwbbyyrg/rrwwbbyyby'
    echo '<map' >b/z.tmx
    diffs 2 '*' a b --markdown s.md --pictures p
    assert_like "$(<s.md)" '*- **Broken: 1 map** (`z.tmx`)
- **Edited: 1 world** (`all.world`)
- **`atlas tiles.png changed`: 4 maps** (`2222.tmx`, `2221.tmx`, `2211.tmx`, `2111.tmx`)*'
    says "**\`all.world\`**: \`world: map '2222.tmx'\` added"
    assert_like "$(<s.md)" '*`2211.tmx`*!*<summary>1 more</summary>??- `2111.tmx`: looks different at 0,0*'
    [[ $(grep -c '^!' s.md) == 4 ]]
}

@test "names stay text in the Markdown" {
    needs_full_suite cmark-gfm
    make_folders
    cp map.tmx 'b/<b>`@all`*.tmx'
    cp map.tmx $'b/two\nlines.tmx'
    tile_map 1,2/3,4 "$(door 1 cave)" >a/m.tmx
    tile_map 1,2/3,4 "$(door 1 '``#1 www.example.com')" |
        sed 's|"east"|"\&lt;/details>"|; s|"door"|"@all"|; s|"Ground"|"![x](y)"|' >b/m.tmx
    diffs 1 '*' a b --markdown s.md --pictures 'p) <b>'
    summary "keeps_as_text s.md '<b>\`@all\`*.tmx' 'two\\x0alines.tmx' '</details>' '![x](y)' '\`\`#1 www.example.com'" \
        "within_limits s.md 'p) <b>' 1"
}

@test "a large merge keeps the limits on pictures and length, and counts what it leaves out" {
    needs_full_suite 'a second or two'
    summary large_merge
    diffs 1 '*' a b --markdown s.md --pictures p
    summary 'within_limits s.md p 20'
    says "- and $((270 - $(sed -n '/^### Added/,$p' s.md | grep -c xxx))) more"
}

@test "the pictures of a huge map take little memory" {
    needs_full_suite 'a second or two'
    make_folders
    tile_map "$(field 20)" >a/m.tmx
    tile_map "$(field 20 0,0=0 10,10=0 19,19=0)" >b/m.tmx
    cp map.tmx b/new.tmx
    ends_with 1 '*' within 64 diff a b --scale 150 --markdown s.md --pictures p
    summary 'within_limits s.md p 2'
}

@test "links lead from the Markdown to the pictures, or start with the URL" {
    diffs 1 '*' /dev/null map.tmx --markdown docs/review/s.md --pictures 'docs/my pictures/'
    local name
    name=$(files_in 'docs/my pictures')
    grep -qxF "![The map](../my%20pictures/$name)" docs/review/s.md
    diffs 1 "*]($name)*" /dev/null map.tmx --markdown - --pictures .
    diffs 1 "*](https://example.com/a%20b%29/$name)*" /dev/null map.tmx --markdown - --pictures p \
        --picture-url 'https://example.com/a%20b)'
}

@test "only the pictures of earlier summaries are replaced or removed" {
    diffs 1 '*' /dev/null map.tmx --markdown s.md --pictures p
    local name
    name=$(files_in p)
    renders map.tmx -o p/render.png
    cp tiles.png p/0123456789abcdef.png
    diffs 0 '*' map.tmx map.tmx --markdown s.md --pictures p
    [[ $(files_in p) == '0123456789abcdef.png render.png' ]]
    cp tiles.png "p/$name"
    refuses "p/$name: refusing*" diff /dev/null map.tmx --markdown s.md --pictures p
    echo 'My notes' >notes.md
    refuses 'notes.md: refusing*' diff . . --markdown notes.md
    refuses '--pictures needs --markdown*' diff map.tmx map.tmx --pictures p
    refuses '--picture-url needs --pictures' diff map.tmx map.tmx --markdown s.md --picture-url x
    refuses '*--pictures and --report would both*' diff map.tmx map.tmx --markdown s.md --report r \
        --pictures r/tmrender-images
}
