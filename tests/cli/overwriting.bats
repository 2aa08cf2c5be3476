#!/usr/bin/env bats
# The rule on which files an output may replace, row by row.

load helpers

# m/cave.tmx does not use m/cave.png, which is someone's art.
project() {
    mkdir m
    cp map.tmx m/cave.tmx
    cp tiles.tsx tiles.png m
    cp tiles.png m/cave.png
}

# spared_by FILE [IMAGE [USER]]: standard input becomes that file, which alone keeps the image.
spared_by() {
    local image=${2:-m/cave.png}
    cat >"$1"
    cp tiles.png "$image"
    refuses "$image: refusing to overwrite an image that ${3:-$1} uses; --force replaces it" m/cave.tmx -o "$image"
    rm "$1"
    renders m/cave.tmx -o "$image"
}

json_tileset() {
    echo "{\"image\": \"$1\", \"tilewidth\": 4, \"tileheight\": 4, \"type\": \"tileset\"}"
}

@test "another program's image is replaced only at a path that was typed in full" {
    project
    mkdir art
    cp old.png art/cave.png
    cp old.png art/cave0.png
    local refusal='refusing to replace a file that tmrender did not write; --force replaces it'
    refuses "art/cave.png: $refusal" m -o art/
    refuses "art/cave.png: $refusal" m/cave.tmx -o art/
    refuses "art/cave.png: $refusal" m/cave.tmx -o 'art/{name}.png'
    refuses "art/cave0.png: $refusal" m/cave.tmx --frames 1 -o art/cave.png
    renders m/cave.tmx -o art/cave.png
    cp old.png art/cave.png
    renders m -o art/ --force
    cmp art/cave.png expected.png
}

@test "a batch replaces empty files, and its own in every format" {
    mkdir out
    for format in png jpg gif webp tga bmp; do
        : >"out/map.$format"
        for _ in first again; do renders map.tmx --scale 8 -o "out/{name}.$format"; done
    done
}

@test "--force replaces anything but an input or a file of Tiled's" {
    project
    tileset cave.png >m/cave.tsx
    echo notes >notes.png
    renders map.tmx -o notes.png --force
    renders map.tmx -o m/cave.png --force
    refuses 'tiles.png: refusing to overwrite an input*output' map.tmx -o tiles.png --force
    refuses 'm/cave.tsx: refusing to overwrite a map*world' map.tmx --format png -o m/cave.tsx --force
}

@test "the project is the nearest repository or Tiled project, else the current folder, else the image's" {
    mkdir -p game/{art/cave,tilesets} elsewhere
    tileset ../art/cave/cave.png >game/tilesets/cave.tsx
    local image=$PWD/game/art/cave/cave.png map=$PWD/map.tmx sign
    cp old.png "$image"
    refuses '*an image that game/tilesets/cave.tsx uses*' "$map" "$image"
    cd elsewhere
    touch notes
    for sign in .git game.tiled-project; do
        touch "../game/$sign"
        refuses '*an image that /*/game/tilesets/cave.tsx uses*' "$map" "$image"
        rm "../game/$sign"
    done
    tileset cave.png >../game/art/cave/beside.tsx
    refuses '*an image that /*/beside.tsx uses*' "$map" "$image"
    rm ../game/art/cave/beside.tsx
    renders "$map" "$image"
}

@test "a project that is too large to search keeps its images" {
    needs_full_suite 'it makes 100,000 files'
    mkdir many
    (cd many && seq 100000 | xargs touch)
    ends_with 2 '*old.png: refusing to replace an image that a map may use*100000*--force*' "$TMRENDER" map.tmx old.png
    renders map.tmx old.png --force
}

@test "an image that is named without its extension is spared, and so is one that would take its place" {
    project
    tileset cave | spared_by m/a.tsx
    atlas_map tiles >bare.tmx
    for image in tiles.png tiles.bmp; do
        refuses "$image: refusing to overwrite an input*" bare.tmx -o "$image"
    done
    renders bare.tmx -o tiles.webp
    atlas_map lost >bare.tmx
    refuses 'lost.png: refusing to overwrite an input*' bare.tmx --allow-missing -o lost.png
}

@test "a text file is replaced until it is edited, whatever its line ends" {
    mkdir m
    cp map.tmx tiles.{tsx,png} m
    local run=("$TMRENDER" check m --golden 'g/{name}.png' -u --junit m/results.xml)
    "${run[@]}"
    sed -i 's/$/\r/' m/results.xml
    "${run[@]}"
    for edit in 's/tests="1"/tests="2"/' "\$a<!-- mine -->"; do
        sed -i "$edit" m/results.xml
        refuses 'm/results.xml: refusing to *' "${run[@]:1}"
        mv m/results.xml edited.xml
        refuses 'edited.xml: refusing to replace a file that has been edited since tmrender wrote it; --force*' \
            "${run[@]:1}" --junit edited.xml
        "${run[@]}" --junit edited.xml --force
        "${run[@]}"
    done
}

@test "no command replaces the atlas of a map that it was not given" {
    project
    tileset cave.png >m/cave.tsx
    map '<tileset firstgid="1" source="cave.tsx"/>' >m/town.tmx
    local refusal='m/cave.png: refusing to overwrite an image that m/cave.tsx uses*'
    refuses "$refusal" m/cave.tmx m/cave.png
    refuses "$refusal" m/cave.tmx --animate -o m/cave.png
    refuses "$refusal" check m/cave.tmx --golden m -u
    refuses "$refusal" diff map.tmx old.png -o m/cave.png
    refuses "$refusal" generate --cells 4 -o m/cave.png
    refuses "$refusal" - --base-dir . -o m/cave.png <map.tmx
}

@test "the atlas of a generated map is spared" {
    renders generate --cells 4 -o land.tmx
    refuses 'land-tiles.png: refusing to overwrite an image that land.tmx uses*' map.tmx -o land-tiles.png
}

@test "a broken file's references count" {
    project
    local conflict=$'<<<<<<< HEAD\n<layer name="a\n=======\n<layer name=b>\n>>>>>>> topic'
    map "$conflict" "$(tileset cave.png)" | spared_by m/town.tmx
    map "$conflict" "$(tileset '../m/CAVE')" | iconv -t UTF-16 | spared_by m/town.tmx
    map "$conflict" "$(tileset 'caf&#233;.png')" | spared_by m/town.tmx m/café.png
    printf '{"a": "b, "c": 1\n%s\n%s' "$conflict" "$(json_tileset cave.png)" | spared_by m/town.json
    printf '<tileset><image source="cave.png"' | spared_by m/cut.tsx
    map "$conflict" "$(tileset old-cave.png)" "$(tileset cave.png.bak)" >m/town.tmx
    cp tiles.png m/cave.png
    renders m/cave.tmx -o m/cave.png
}

@test "a file property counts, and other text does not" {
    project
    map '<properties><property value="cave.png" name="p" type="file"/></properties>' | spared_by m/town.tmx
    json_map '' '' '"properties": [{"name": "p", "type": "file", "value": "cave.png"}]' | spared_by m/town.tmj
    json_map '' '' '"properties": [{"type": "class", "value": {"a": {}, "icon": "cave.png"}}]' | spared_by m/town.tmj
    json_map '' '' '"properties": {"p": "cave.png"}, "propertytypes": {"p": "file"}' | spared_by m/town.json
    cp tiles.png m/cave.png
    tile_map 1 '<properties><property name="p" type="file" value="m/cave.png"/></properties>' >odd.level
    refuses 'm/cave.png: refusing to overwrite an input: odd.level uses*' odd.level -o m/cave.png
    map '<properties><property name="a" type="file" value="b"/><property name="p" value="cave.png"/></properties>' \
        "$(layer 1 name=cave.png)" "$(tileset old-cave.png)" "$(tileset ../cave.png)" >m/town.tmx
    json_map '' '' '"properties": [{"value": {"a": 1}}, {"name": "cave.png", "type": "string", "value": "cave.png"}]' >m/town.tmj
    echo '[{"image": "cave.png"}]' >m/gallery.json
    renders m/cave.tmx -o m/cave.png
    cmp m/cave.png expected.png
}

@test "a name counts however it is written" {
    project
    tileset 'a&amp;b&#233;.png' | spared_by m/a.tsx 'm/a&bé.png'
    tileset 'a&b.png' | spared_by m/a.tsx 'm/a&b.png'
    tileset cave.png | tr '"' "'" | sed 's/=/ =\n /g' | spared_by m/a.xml
    json_tileset '..\/m\/caf\u00e9 \"\ud83d\ude00\".png' | spared_by m/a.json 'm/café "😀".png'
    for encoding in UTF-16 UTF-16BE ISO-8859-1; do
        { echo "<?xml version=\"1.0\" encoding=\"$encoding\"?>" && tileset café.png; } |
            iconv -f UTF-8 -t "$encoding" | spared_by m/a.tsx m/café.png
    done
    json_tileset café.png | iconv -f UTF-8 -t UTF-16 | spared_by m/a.tsj m/café.png
    for name in CAVE.PNG '..\M\Cave.png' gone/../cave.png "$PWD/m/cave.png" "file://$PWD/m/cave.png"; do
        tileset "$name" | spared_by m/a.TSX
    done
    ln -s cave.png m/link.png
    tileset link.png | spared_by m/a.tsx
}

@test "the search covers what a project's maps lead to, and the target of a link" {
    project
    mkdir art sets
    tileset ../sets/b.svg >m/b.tsx
    echo '<svg><image xlink:href="../art/a.png"/></svg>' | spared_by sets/b.svg art/a.png m/b.tsx
    ln -s art/a.png out.png
    tileset a.png | spared_by art/a.tsx out.png
}

@test "a rerun searches nothing, and a first run over another program's goldens searches once" {
    skip_if_sanitized 'the leak checker cannot run under strace'
    project
    cp map.tmx m/town.tmx
    cp map.tmx m/b.tmx
    cp old.png m/b.png
    local count scale=1
    for count in 1 0; do
        strace -f -e trace=openat -o trace "$TMRENDER" check m/{b,cave}.tmx --golden m -u --scale $((scale++))
        assert_like "$(grep -c town.tmx trace)" "$count"
    done
}

@test "a file that is not an image is never replaced by one" {
    echo 1,2 >a.csv
    echo '{"a": 1}' >a.json
    echo '{"folders": ["."]}' >a.tiled-project
    printf '\x10\x01\x01\x00\xe0\xa5\x01\x00\x10\x00\x10\x00\x20\x00\x01\x00\x00\x00\x64\x00' >a.aseprite
    echo '<svg xmlns="http://www.w3.org/2000/svg"/>' >a.svg
    echo 'all:' >Makefile
    echo 'BMW parts' >a.png
    for name in a.{csv,json,tiled-project,aseprite,svg,png} Makefile; do
        refuses "$name: refusing to *" map.tmx --format png -o "$name"
        refuses "$name: refusing to *" diff map.tmx old.png --format png -o "$name"
    done
    refuses 'Makefile: refusing to *' generate --cells 2 -o Makefile
}

@test "a page that only speaks of a report is not taken for one" {
    mkdir site
    echo '<a href="r/">tmrender check report</a>' >site/index.html
    refuses 'site/index.html: refusing to replace*' check map.tmx --golden expected.png --report site
}

@test "a JSON tileset counts even if it is sparse or cut short" {
    project
    echo '{"type": "tileset", "image": "cave.png"}' | spared_by m/s.json
    echo '{"type": "tileset", "tiles": [{"id": 0, "image": "cave.png"}]}' | spared_by m/s.json
    echo '{"columns": 2, "image": "cave.png"' | spared_by m/s.json
    echo '{"image": "cave.png"}' >m/other.json
    cp tiles.png m/cave.png
    renders m/cave.tmx -o m/cave.png
}

@test "what an SVG links is spared, whatever the SVG is called" {
    project
    tileset drawing.art >m/b.tsx
    echo '<svg><image href="cave.png"/></svg>' | spared_by m/drawing.art m/cave.png m/b.tsx
    tileset drawing.svgz >m/b.tsx
    echo '<svg><image href="cave.png"/></svg>' | gzip | spared_by m/drawing.svgz m/cave.png m/b.tsx
    echo '<svg><image href="missing.png"/></svg>' >drawing.art
    tile_map 1 "$(image_layer drawing.art visible=0)" >a.tmx
    refuses 'missing.png: refusing to overwrite an input*' a.tmx -o missing.png
}

@test "the file properties of a map on standard input or under --base-dir count" {
    project
    mkdir apart
    tile_map 1 '<properties><property name="p" type="file" value="cave.png"/></properties>' >apart/a.tmx
    json_map '' '' '"properties": [{"name": "p", "type": "file", "value": "cave.png"}]' >apart/b.tmj
    json_map '' '' '"properties": [{"name": "p", "type": "class", "value": {"q": {"r": "cave.png"}}}]' >apart/c.tmj
    json_map '' '' '"properties": {"p": "cave.png"}, "propertytypes": {"p": "file"}' >apart/d.tmj
    local refusal='m/cave.png: refusing to overwrite an input: * uses*'
    for input in apart/*; do
        refuses "$refusal" "$input" --base-dir m -o m/cave.png
        refuses "$refusal" - --base-dir m -o m/cave.png <"$input"
    done
    rm m/cave.png
    for _ in first again; do renders apart/a.tmx --base-dir m -o m/cave.png; done
}
