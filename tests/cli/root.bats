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
