#!/usr/bin/env bats
# The same files as editors, Windows and scripts save them.

load helpers

# resave FORM: rewrites standard input.
resave() {
    case $1 in
    byte-order-mark) printf '\xef\xbb\xbf' && cat ;;
    crlf) sed 's/$/\r/' ;;
    cr) tr '\n' '\r' ;;
    one-line) tr -d '\n' ;;
    padded) echo && sed 's/^/\t/; s/$/  /' && echo ;;
    utf-16le) printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE ;;
    utf-16be) printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE ;;
    esac
}

@test "line ends, white space and encodings do not change a map, a tileset or a name in them" {
    mv tiles.png café.png
    tileset café.png >tileset.xml
    echo '{"type": "tileset", "image": "café.png", "tilewidth": 4, "tileheight": 4}' >tileset.json
    sed 's/tiles.tsx/saved.tsj/' map.tmx >map.xml
    sed -i 's/tiles.tsx/saved.tsx/' map.json
    for form in byte-order-mark crlf cr one-line padded utf-16le utf-16be; do
        echo "$form"
        resave "$form" <tileset.xml >saved.tsx
        resave "$form" <tileset.json >saved.tsj
        resave "$form" <map.xml >saved.tmx
        resave "$form" <map.json >saved.tmj
        renders_like expected.png saved.tmx
        renders_like expected.png saved.tmj
    done
}

@test "a name is found whether its accents are composed or not" {
    mv tiles.png $'for\xc3\xaat.png'
    atlas_map $'fore\xcc\x82t.png' >mac.tmx
    renders_like expected.png mac.tmx
}

@test "JSON keys may come in any order, and whole numbers with a point" {
    cat >sorted.json <<'END'
{"height": 2.0,
 "layers": [{"data": [1.0, 2, 3.0, 4], "height": 2, "opacity": 1E0, "type": "tilelayer", "width": 2}],
 "orientation": "orthogonal", "tileheight": 0.4e1,
 "tilesets": [{"firstgid": 1, "source": ".\/til\u0065s.tsx"}],
 "tilewidth": 4, "type": "map", "width": 2}
END
    renders_like expected.png sorted.json
}

@test "null in JSON is the same as leaving the key out" {
    json_map "$(json_layer '"opacity": null, "visible": null, "data": [1, 2, 3, 4]')" >null.json
    renders_like expected.png null.json
}

@test "what is not a number in JSON is refused with its line" {
    for value in NaN Infinity '"n/a"'; do
        json_map "$(json_layer "\"opacity\": $value, \"data\": [1, 2, 3, 4]")" >bad.json
        cannot_render "bad.json:2: @(malformed JSON|layer opacity is 'n/a')*" bad.json
    done
}
