#!/usr/bin/env bats
# tmrender info.

load helpers

# json_is EXPRESSION VALUE ARGUMENT...: both in Python, where `info` is what the command prints.
json_is() {
    "$TMRENDER" info --json "${@:3}" | /usr/bin/python3 -c "
import json, sys
info = json.load(sys.stdin)
got, want = $1, $2
assert got == want, got"
}

make_nested_map() {
    map "$TILES" "<group name=\"House\" visible=\"0\">$(layer 1,0/0,4 name=Roof offsetx=-3)</group>" \
        "$(objects '<object id="7" name="Door" x="1" y="2.5" width="3" height="4"/>')" \
        "$(image_layer tiles.png)" >nested.tmx
}

@test "the text gives the size, the layer tree, the tilesets and the files" {
    make_nested_map
    diff <("$TMRENDER" info nested.tmx --scale 2 | sed -E 's/checksum [0-9a-f]{8}/checksum/') - <<'END'
Picture: 46 x 16 pixels, with the origin at 6,0

Map 'nested.tmx'
Grid: orthogonal, 2 x 2 cells of 4 x 4
Layers, lowest first:
  group 'House', hidden
    tilelayer 'Roof', 2 tiles, checksum, offset -3,0, hidden
        offsetx: -3
  objectgroup 'Things'
      color: '#ff0000'
    rectangle 7 'Door' at 1,2.5, 3 x 4
  imagelayer 'Picture', 'tiles.png'
Tilesets:
  from gid 1: 'art', 4 x 4, 'tiles.png'

Files:
  nested.tmx
  tiles.tsx
  tiles.png
END
}

@test "the JSON has the same, and its size is that of the picture" {
    make_nested_map
    json_is '[info[key] for key in ("width", "height", "origin", "orientation", "files")]' \
        '[23, 8, [3, 0], "orthogonal", ["nested.tmx", "tiles.tsx", "tiles.png"]]' nested.tmx
    json_is '[(layer["name"], layer["path"], layer["type"], layer["visible"]) for layer in info["layers"]]' \
        '[("House", "House", "group", False), ("Roof", "House/Roof", "tilelayer", False),
          ("Things", "Things", "objectgroup", True), ("Picture", "Picture", "imagelayer", True)]' nested.tmx
    for options in '--size 100' '--isometric --scale 1.5' '--bounds content' '--crop 5,5,30,20'; do
        read -ra words <<<"$options"
        renders "$SAMPLES/island.tmx" "${words[@]}" -o out.png
        json_is '"{width}x{height}".format(**info)' "'$(pngcheck out.png | grep -oE '[0-9]+x[0-9]+')'" \
            "$SAMPLES/island.tmx" "${words[@]}"
    done
    json_is 'info["animation"]' 1000 "$SAMPLES/island.tmx"
}

@test "a world lists its maps" {
    world map.tmx@0,0 map.json@-8,4 >all.world
    json_is '[(m["file"], m["x"], m["y"]) for m in info["maps"]] + info["origin"]' \
        '[("map.tmx", 0, 0), ("map.json", -8, 4), 8, 0]' all.world
    ends_with 0 "*Map 'map.json' at -8,4*" "$TMRENDER" info all.world
}

@test "a layer's checksum follows its cells, and not how they are stored" {
    checksum() { "$TMRENDER" info "$1" | grep -o 'checksum.*'; }
    map '<tileset firstgid="11" source="tiles.tsx"/>' "$(layer 11,12/13,14)" >renumbered.tmx
    tile_map 2,1/3,4 >changed.tmx
    [[ $(checksum map.tmx) == "$(checksum map.json)" && $(checksum map.tmx) == "$(checksum renumbered.tmx)" ]]
    [[ $(checksum map.tmx) != "$(checksum changed.tmx)" ]]
}

@test "missing art is listed, and a broken map is an error" {
    rm tiles.png
    json_is '(info["files"], info["missing"])' '(["map.tmx", "tiles.tsx"], ["tiles.png"])' map.tmx
    head -c 100 map.tmx >cut.tmx
    refuses 'cut.tmx:*truncated*' info cut.tmx
    refuses 'info takes one map*' info map.tmx map.json
}

@test "names stay text" {
    # shellcheck disable=SC2016 # The dollar is part of the name.
    json_map "$(json_layer '"data": [1, 2, 3, 4]' | sed 's|Ground|\\"<script> $x\\n\\u001b[2J../|')" >odd.json
    # shellcheck disable=SC2016
    json_is 'info["layers"][0]["name"]' '"\"<script> $x\n\x1b[2J../"' odd.json
    # shellcheck disable=SC2016
    "$TMRENDER" info odd.json | grep -qF '"<script> $x\x0a\x1b[2J../'
}

@test "--at names the topmost thing that is not transparent" {
    images 'paint ring.png 1 kkkk/k..k/k..k/kkkk'
    map "$TILES" "$(tileset ring.png firstgid=9)" "$(layer 1,2/3,0)" "$(layer 0,2147483657/0,0 name=Top)" \
        "$(objects '<object id="5" name="Ring" gid="9" x="0" y="8" width="4" height="4"/>')" >pick.tmx
    hit='[info["hit"][key] for key in ("layer", "cell", "gid", "object")]'
    json_is "$hit" '["Top", [1, 0], 9, None]' pick.tmx --at 4,0
    json_is "$hit" '["Ground", [1, 0], 2, None]' pick.tmx --at 5,1
    json_is "$hit" '["Things", None, 9, "Ring"]' pick.tmx --at 1,9 --scale 2
    json_is "$hit" '["Ground", [0, 1], 3, None]' pick.tmx --at 1,1 --crop 0,4,4,4
    json_is info '{"hit": None}' pick.tmx --at 6,6
    ends_with 0 "layer 'Things', object 5 'Ring', gid 9, in 'pick.tmx'" "$TMRENDER" info pick.tmx --at 0,4
    ends_with 0 nothing "$TMRENDER" info pick.tmx --at 6,6
    refuses 'pick.tmx: --at 8,0 is outside the picture, which is 8 x 8' info pick.tmx --at 8,0
}
