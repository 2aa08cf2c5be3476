#!/usr/bin/env bats
# {object}: one image for each object that --crop-object matches.

load helpers

# room NAME X Y [CLASS]: one cell.
room() {
    echo "<object name=\"$1\" class=\"${4:-Room}\" x=\"$2\" y=\"$3\" width=\"4\" height=\"4\"/>"
}

# rooms_map OBJECT...: map.tmx with an invisible layer of those.
rooms_map() {
    tile_map 1,2/3,4 "$(objects visible=0 "$@")"
}

names_in() {
    find "$1" -type f -printf '%P\n' | LC_ALL=C sort | xargs
}

@test "objects match by name, glob or class, and each gets a safe name of its own" {
    rooms_map "$(room Hall 0 0)" "$(room Hall 4 0)" "$(room ../up 0 4)" "$(room '' 4 4)" "$(room Hat 0 0 Item)" >rooms.tmx
    renders rooms.tmx --crop-object room -o 'class/{object}.png'
    [[ $(names_in class) == 'Hall-2.png Hall.png _._up.png unnamed.png' ]]
    images 'shows class/Hall.png 4 r' 'shows class/Hall-2.png 4 g' 'shows class/_._up.png 4 b' 'shows class/unnamed.png 4 y'
    renders rooms.tmx --crop-object 'Ha*' -o 'glob/{object}.png'
    [[ $(names_in glob) == 'Hall-2.png Hall.png Hat.png' ]]
    renders rooms.tmx --crop-object Hat -o 'name/{object}.png'
    [[ $(names_in name) == Hat.png ]]
}

@test "without {object} a name beats a class" {
    rooms_map "$(room Hall 0 0)" "$(room Den 4 0)" "$(room room 0 4 Item)" >rooms.tmx
    renders rooms.tmx --crop-object Room -o named.png
    warns "rooms.tmx:*: 2 objects match '\[HD]\*'; --crop-object takes the first" rooms.tmx --crop-object '[HD]*' -o first.png
    images 'shows named.png 4 b' 'shows first.png 4 r'
}

@test "a map with no such object is an error, unless others of the batch have one" {
    rooms_map "$(room Hall 0 0)" >rooms.tmx
    refuses "rooms.tmx: --crop-object 'Rom' matches no object (did you mean 'Room'?)" rooms.tmx --crop-object Rom -o '{object}.png'
    refuses "--crop-object 'Cave' matches no object in any input" rooms.tmx map.tmx --crop-object Cave -o '{object}.png'
    refuses '{object}.png: {object} needs --crop-object*' rooms.tmx -o '{object}.png'
    renders rooms.tmx map.tmx --crop-object Room -o 'out/{name}-{object}.png'
    [[ $(names_in out) == rooms-Hall.png ]]
}

@test "rooms go with worlds, members, layers, parts and frames" {
    rooms_map "$(room Hall 4 0)" >a.tmx
    rooms_map "$(room Hall 0 4)" >b.tmx
    world a.tmx@0,0 map.tmx@8,0 b.tmx@16,8 >land.world
    renders land.world --crop-object Room -o 'whole/{object}.png'
    renders land.world --crop-object Room --split 4x2 --frames 1 -o 'all/{map}-{object}-{layer}-{x}-{y}-{frame}.png'
    [[ $(names_in all) == 'a-Hall-Ground-0-0-0.png a-Hall-Ground-0-1-0.png b-Hall-Ground-0-0-0.png b-Hall-Ground-0-1-0.png' ]]
    images 'shows whole/Hall.png 4 g' 'shows whole/Hall-2.png 4 b' 'shows all/b-Hall-Ground-0-1-0.png 4x2 b'
}

@test "the golden of a room that has gone is unclaimed, but not that of one that is not asked for" {
    rooms_map "$(room Hall 0 0)" "$(room Den 4 0)" >rooms.tmx
    check=("$TMRENDER" check rooms.tmx --golden 'goldens/{name}-{object}.png')
    ends_with 0 '*2 updated' "${check[@]}" --crop-object Room --update
    ends_with 0 '1 passed, 0 failed' "${check[@]}" --crop-object Hall
    rooms_map "$(room Hall 0 0)" >rooms.tmx
    ends_with 1 'FAIL goldens/rooms-Den.png: no map claims*1 passed, 1 failed' "${check[@]}" --crop-object Room
}

@test "rooms that share a scene have the pixels of rooms that are drawn alone" {
    tile_map 1,2,3/4,5,1 "$(objects "$(room A 1 1)" "$(room B 7 3)" \
        '<object name="C" class="Room" x="2" y="1" width="9" height="6"/>' "$(room D 4 0)")" >rooms.tmx
    for options in '' '--size 5 --overlay collision' '--fill 30x20' '--scale 9 --overlay names,grid'; do
        read -r -a words <<<"$options"
        renders rooms.tmx "${words[@]}" --crop-object Room -o 'all/{object}.png'
        for name in A B C D; do
            renders_like "all/$name.png" rooms.tmx "${words[@]}" --crop-object "$name"
        done
    done
}

@test "a room that cannot be shown fails alone" {
    rooms_map "$(room Hall 0 0)" "$(room Far 40 40)" "$(room Den 4 4)" >rooms.tmx
    ends_with 2 "*object 'Far' is outside the picture*" "$TMRENDER" rooms.tmx --crop-object Room -o 'out/{object}.png'
    [[ $(names_in out) == 'Den.png Hall.png' ]]
    images 'shows out/Den.png 4 y'
}
