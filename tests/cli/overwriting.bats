#!/usr/bin/env bats
# The rule on which files an output may replace, where the run's own inputs do not name the file.

load helpers

# m/cave.tmx does not use m/cave.png, which is someone's art.
project() {
    mkdir m
    cp map.tmx m/cave.tmx
    cp tiles.tsx tiles.png m
    cp tiles.png m/cave.png
}

# spared_by FILE [IMAGE]: standard input becomes that file, which alone keeps the image.
spared_by() {
    local image=${2:-m/cave.png}
    cat >"$1"
    cp tiles.png "$image"
    refuses "$image: refusing to overwrite an image that *${1##*/} uses*" m/cave.tmx -o "$image"
    rm "$1"
    renders m/cave.tmx -o "$image"
}

json_tileset() {
    echo "{\"image\": \"$1\", \"tilewidth\": 4, \"tileheight\": 4, \"type\": \"tileset\"}"
}

@test "no command replaces the atlas of a map that it was not given" {
    project
    tileset cave.png >m/cave.tsx
    map '<tileset firstgid="1" source="cave.tsx"/>' >m/town.tmx
    local refusal='m/cave.png: refusing to overwrite an image that m/cave.tsx uses*'
    refuses "$refusal" m/cave.tmx -o m/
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
    map "$conflict" "$(tileset cave.png)" >m/town.tmx
    refuses '*m/cave.png: refusing to overwrite an image that m/town.tmx uses*' m -o m/
    rm m/town.tmx
    printf '{"a": "b, "c": 1\n%s\n%s' "$conflict" "$(json_tileset cave.png)" | spared_by m/town.json
    printf '<tileset><image source="cave.png"' | spared_by m/cut.tsx
}

@test "a file property counts, and other text does not" {
    project
    map '<properties><property value="cave.png" name="p" type="file"/></properties>' | spared_by m/town.tmx
    json_map '' '' '"properties": [{"name": "p", "type": "file", "value": "cave.png"}]' | spared_by m/town.tmj
    json_map '' '' '"properties": [{"type": "class", "value": {"a": {}, "icon": "cave.png"}}]' | spared_by m/town.tmj
    json_map '' '' '"properties": {"p": "cave.png"}, "propertytypes": {"p": "file"}' | spared_by m/town.json
    cp tiles.png m/cave.png
    tile_map 1 '<properties><property name="p" type="file" value="m/cave.png"/></properties>' >odd.level
    refuses 'm/cave.png: refusing to overwrite an image that odd.level uses*' odd.level -o m/cave.png
    map '<properties><property name="a" type="file" value="b"/><property name="p" value="cave.png"/></properties>' \
        "$(layer 1 name=cave.png)" "$(tileset old-cave.png)" "$(tileset ../cave.png)" >m/town.tmx
    json_map '' '' '"properties": [{"value": {"a": 1}}, {"name": "cave.png", "type": "string", "value": "cave.png"}]' >m/town.tmj
    echo '[{"image": "cave.png"}]' >m/gallery.json
    renders m/cave.tmx -o m/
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

@test "a name is found wherever it lies in a long file" {
    project
    # The file is read in parts, of which the first is taken as far as 96 KiB and ends at 128 KiB.
    for length in 98290 98300 131055 131065 400000; do
        { repeated "$length" ' ' && echo '<image source="cave.png"/>' && repeated 200000 ' '; } | spared_by m/a.tsx
    done
}

@test "the search covers the input's folder, what its maps lead to, and the target of a link" {
    project
    mkdir art sets
    tileset ../art/a.png | spared_by m/a.tsx art/a.png
    map '<tileset firstgid="1" source="../sets/a.tsx"/>' '<tileset firstgid="9" source="../m/town.tmx"/>' >m/town.tmx
    tileset ../art/a.png | spared_by sets/a.tsx art/a.png
    json_tileset ../art/a.png | spared_by sets/a.json art/a.png
    tileset ../sets/b.svg >m/b.tsx
    echo '<svg><image xlink:href="../art/a.png"/></svg>' | spared_by sets/b.svg art/a.png
    ln -s art/a.png out.png
    tileset a.png | spared_by art/a.tsx out.png
}

@test "a rerun reads no neighbour, and a first run over unmarked pictures reads each once" {
    skip_if_sanitized 'the leak checker cannot run under strace'
    project
    map '<properties><property name="preview" type="file" value="a.png"/></properties>' >m/town.tmx
    cp map.tmx m/a.tmx
    cp map.tmx m/b.tmx
    renders m/a.tmx -o m/
    cp old.png m/b.png
    for count in 1 0; do
        strace -f -e trace=openat -o trace "$TMRENDER" m/{a,b,cave}.tmx -o m/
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
    echo '<svg><image href="cave.png"/></svg>' | spared_by m/drawing.art
    tileset drawing.svgz >m/b.tsx
    echo '<svg><image href="cave.png"/></svg>' | gzip | spared_by m/drawing.svgz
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
    local refusal='m/cave.png: refusing to overwrite an image that * uses*'
    for input in apart/*; do
        refuses "$refusal" "$input" --base-dir m -o m/cave.png
        refuses "$refusal" - --base-dir m -o m/cave.png <"$input"
    done
    rm m/cave.png
    for _ in first again; do renders apart/a.tmx --base-dir m -o m/cave.png; done
}
