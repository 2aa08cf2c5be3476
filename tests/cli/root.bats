#!/usr/bin/env bats
# --root, for maps that other people wrote.

load helpers

OUTSIDE='refusing to read a file outside --root'

make_root() {
    mkdir -p upload/maps
    cp tiles.png tiles.tsx map.tmx upload
}

@test "files inside are read, by any way that leads there, and the output may be anywhere" {
    make_root
    ln -s upload link
    ln -s ../tiles.png upload/maps/art.png
    atlas_map ../../upload/maps/art.png >upload/maps/a.tmx
    renders_like expected.png link/map.tmx --root upload/
    renders_like expected.png upload/maps/a.tmx --root link
    renders upload/map.tmx old.png --root upload
    renders_like expected.png - --base-dir upload --root upload <map.tmx
}

@test "no kind of reference leads outside" {
    make_root
    mkdir upload-too
    cp tiles.png upload-too
    ln -s ../tiles.png upload/link.png
    ln -s .. upload/up
    for image in ../tiles.png "$PWD/tiles.png" link.png up/tiles.png ../upload-too/tiles.png ../map.tmx; do
        atlas_map "$image" >upload/a.tmx
        cannot_render "*$OUTSIDE*" upload/a.tmx --root upload
    done
    sed 's|tiles.tsx|../&|' map.tmx >upload/a.tmx
    map "$(objects '<object template="../box.tx"/>')" >upload/b.tmx
    world ../map.tmx@0,0 >upload/c.world
    for input in upload/a.tmx upload/b.tmx upload/c.world map.tmx; do
        cannot_render "*$OUTSIDE*" "$input" --root upload
    done
    refuses "*$OUTSIDE" . --root upload -o out/
}

@test "a message does not tell whether a file outside exists" {
    make_root
    for image in ../tiles.png '..\tiles.png' ../TILES.png; do
        atlas_map "$image" >upload/a.tmx
        present=$("$TMRENDER" upload/a.tmx --root upload -o out.png 2>&1) && false
        mv tiles.png moved.png
        absent=$("$TMRENDER" upload/a.tmx --root upload -o out.png 2>&1) && false
        mv moved.png tiles.png
        [[ $present == "$absent" ]]
    done
}

@test "with --allow-missing a file outside is missing, and is not listed" {
    make_root
    atlas_map ../tiles.png >upload/a.tmx
    atlas_map gone.png >upload/gone.tmx
    warns "*$OUTSIDE" upload/a.tmx --root upload --allow-missing -o out.png --depfile out.d
    renders_like out.png upload/gone.tmx -q --allow-missing
    [[ $(<out.d) != *tiles.png* ]]
}

@test "no option reads a file outside" {
    make_root
    echo 0,1 | tee grid.csv >upload/grid.csv
    echo '{}' >game.tiled-project
    local grid=(upload/grid.csv --atlas-tile 4 --root upload)
    cannot_render "*$OUTSIDE*" upload/map.tmx --root upload --sprite tiles.png@0,0
    cannot_render "*$OUTSIDE*" upload/map.tmx --root upload --project game.tiled-project
    cannot_render "*$OUTSIDE*" "${grid[@]}" --atlas tiles.png
    cannot_render "*$OUTSIDE*" "${grid[@]}" --atlas upload/tiles.png --add-layer grid.csv
    cannot_render "*$OUTSIDE*" grid.csv --root upload --palette 0=red,1=blue
    cannot_render "*$OUTSIDE*" - --base-dir . --root upload <map.tmx
}

@test "no command reads a file outside" {
    make_root
    ln -s ../expected.png upload/link.png
    for side in map.tmx expected.png upload/link.png; do
        refuses "*$OUTSIDE*" diff upload/map.tmx "$side" --root upload
        refuses "*$OUTSIDE*" diff "$side" upload/map.tmx --root upload
    done
    mkdir upload/golden
    ln -s ../../expected.png upload/golden/map.png
    ends_with 2 "*$OUTSIDE*" "$TMRENDER" check upload/map.tmx --golden upload/golden --root upload
    refuses "*$OUTSIDE*" info map.tmx --root upload
    refuses "*$OUTSIDE*" pyramid map.tmx --root upload -o web
}

@test "a pattern or a tileset's twin tells nothing of a file outside" {
    make_root
    ln -s ../secret upload/0_0.json
    pattern_world '(\d+)_(\d+)' >upload/a.world
    sed 's|tiles.tsx|../secret.tsx|' map.tmx >upload/a.tmx
    for input in upload/a.world upload/a.tmx; do
        rm -f secret secret.tsj
        absent=$("$TMRENDER" "$input" --root upload -o out.png 2>&1) && false
        cp map.json secret
        cp map.json secret.tsj
        present=$("$TMRENDER" "$input" --root upload -o out.png 2>&1) && false
        [[ $present == "$absent" ]]
    done
}

@test "an SVG's links are read only inside" {
    needs_svg
    make_root
    atlas_map art.svg >upload/a.tmx
    link_to() {
        echo "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='4'>
            <image href='$1' width='20' height='4'/></svg>" >upload/art.svg
    }
    link_to tiles.png
    renders_like expected.png upload/a.tmx --root upload
    ln -s ../tiles.png upload/link.png
    for address in ../tiles.png ../gone.png %2e%2e/tiles.png "$PWD/tiles.png" link.png; do
        link_to "$address"
        cannot_render "*$OUTSIDE*" upload/a.tmx --root upload
    done
    link_to "file://$PWD/tiles.png"
    cannot_render '*it is a URL*' upload/a.tmx --root upload
}

@test "a font's name does not lead to a file" {
    make_root
    text_map a "fontfamily=\":file=$DEJAVU/DejaVuSerif.ttf\"" >upload/a.tmx
    warns '*is not installed*' upload/a.tmx --root upload -o out.png
}
