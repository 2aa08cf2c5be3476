#!/usr/bin/env bats
# --depfile, as make reads it.

load helpers

# make_says STATUS: 0 if make finds out.png up to date, and 1 if not.
make_says() {
    printf 'out.png:\n\ttrue\n-include out.d\n' >Makefile
    MAKEFLAGS='' ends_with "$1" '' make --no-print-directory --question out.png
}

@test "the rules name every file that an image came from, by its shortest path" {
    mkdir maps
    echo '<template><object width="4" height="4"/></template>' >box.tx
    map '<tileset firstgid="1" source="../tiles.tsx"/>' '<tileset firstgid="9" source="unused.tsx"/>' \
        "$(layer 1,2/3,4)" "$(objects '<object template="./../box.tx"/>')" >maps/a.tmx
    renders maps/a.tmx map.json -o out/ --depfile out.d
    diff out.d - <<'END'
out/a.png: maps/a.tmx \
  tiles.tsx \
  tiles.png \
  box.tx
out/map.png: map.json \
  tiles.tsx \
  tiles.png
maps/a.tmx:
tiles.tsx:
tiles.png:
box.tx:
map.json:
END
}

@test "make follows a source of any name, and goes on when it is gone" {
    # shellcheck disable=SC2016,SC2088 # These are names.
    for name in 'a b.png' '$(error x).png' 'a#b.png' 'a:b.png' '100%.png' 'a;b.png' 'a=b.png' 'a|b.png' \
        $'a\nb.png' $'a\tb.png' "'\"<script>.png" 'a[1].png' 'a*.png' 'a (1).png' '~root' export .IGNORE 'a&'; do
        cp tiles.png "$name"
        quoted=$(printf %s "$name" | sed -z 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g; s/\n/\&#10;/g; s/\t/\&#9;/g')
        atlas_map "$quoted" >named.tmx
        renders named.tmx -o out.png --depfile out.d
        touch -d '2 seconds ago' named.tmx "./$name"
        touch -d '1 second ago' out.png
        make_says 0
        touch "./$name"
        make_says 1
        rm "./$name"
        [[ $name == .IGNORE ]] || make_says 1
    done
}

@test "a depfile replaces no input or image, and a failed run leaves the old one" {
    refuses 'tiles.tsx: refusing to overwrite an input*' map.tmx -o out.png --depfile tiles.tsx
    refuses '*the depfile and an image*' map.tmx -o out.png --depfile ./out.png
    printf 'all:\n\ttrue\nclean:\n' >Makefile
    for file in Makefile old.png; do
        refuses "$file: refusing to replace a file that tmrender did not write" map.tmx -o out.png --depfile "$file"
    done
    refuses '--depfile needs -o to name a file*' map.tmx -o - --depfile out.d
    renders map.tmx -o out.png --depfile out.d
    rm tiles.png
    refuses '*tiles.png*' map.tmx -o out.png --depfile out.d
}
