#!/usr/bin/env bats
# The web map's pages, used as a player would in Chromium and Firefox.

load helpers

# in_browsers COMMAND...: runs commands of webmap_pages.py in each browser.
in_browsers() {
    needs_full_suite 'Chromium and Firefox'
    skip_if_sanitized 'the pages are the same'
    local browser
    for browser in chromium firefox; do
        TEST_BROWSER=$browser python_commands webmap_pages "$@"
    done
}

game_site() {
    renders pyramid "$REPO/testdata/recipes/game" -o host/wiki/site --title 'Gull Island' --markers npc \
        --markers exit --markers chest --link map,place --marker-property says --toggle-layer Roofs
}

# object_map FILE CELLS: an empty square map of 16-pixel cells. Each line of standard input is an object:
# NAME|CLASS|X|Y[|PROPERTY: VALUE]...
object_map() {
    /usr/bin/python3 -c 'import json, sys
objects = []
for number, line in enumerate(sys.stdin, 1):
    name, kind, x, y, *pairs = line.rstrip("\n").split("|")
    properties = [dict(zip(("name", "value"), pair.split(": ", 1)), type="string") for pair in pairs]
    objects.append(dict(id=number, name=name, type=kind, x=int(x), y=int(y), width=0, height=0, point=True,
                        visible=True, properties=properties))
side = int(sys.argv[1])
json.dump(dict(type="map", orientation="orthogonal", width=side, height=side, tilewidth=16, tileheight=16, tilesets=[],
               layers=[dict(type="objectgroup", name="Things", visible=True, opacity=1, objects=objects)]), sys.stdout)
' "$2" >"$1"
}

@test "a player searches, walks through doors and comes back, from a folder and from a host" {
    game_site
    in_browsers 'plays_from_folder host/wiki/site' 'plays_on_phone host wiki/site'
}

@test "switches and markers are kept in the address" {
    game_site
    in_browsers 'switches host/wiki/site/island'
}

@test "keys work at once, the cell follows them, and the map cannot be lost" {
    renders pyramid "$SAMPLES/island.tmx" --piece-size 32 --zoom 5 -o web
    in_browsers 'steers web'
}

@test "the picture is the render, with no hairlines at any display scale" {
    renders pyramid "$SAMPLES/island.tmx" --piece-size 64 -o web
    renders "$SAMPLES/island.tmx" -o whole.png
    in_browsers 'shows_render web whole.png' 'has_no_hairlines web whole.png 1.1' 'has_no_hairlines web whole.png 1.25'
}

@test "a reload after a second run shows the new tiles and finds the new markers" {
    mkdir maps
    echo 'Early|npc|20|20' | object_map maps/town.tmj 8
    renders pyramid maps --markers npc --background red -o host/site
    echo 'Late|npc|20|20' | object_map maps/town.tmj 8
    renders pyramid maps --markers npc --background blue -o next
    in_browsers 'follows_rerun host/site next'
}

@test "labels keep their size and never overprint, and every marker of a crowd can be reached" {
    for i in {1..900}; do echo "Villager $i|npc|$((i * i % 997))|$((i * 37 % 991))"; done >objects
    printf '%s\n' 'Twin A|npc|1010|1010' 'Twin B|npc|1010|1010' >>objects
    object_map crowd.tmj 64 <objects
    renders pyramid crowd.tmj --markers npc -o web
    in_browsers 'declutters web'
}

@test "names stay text, and a door may lead to any object, on its own map too" {
    local name='<img src=x onerror=alert(1)><!--{data}&amp; #?%41'
    mkdir maps
    printf '%s\n' "$name|$name|20|20|map: $name|place: Landing|$name: </script>$name" 'Landing|spawn|900|700' |
        object_map "maps/$name.tmj" 64
    renders pyramid maps --markers '<img*' --link map,place --marker-property '<img*' --title "$name" -o site
    in_browsers "keeps_text site '$name'"
}

@test "a copied link opens its marker after an edit, on a map with no ids" {
    local things=('Odair|npc|20|20|says: hello' 'Rat|npc|40|40|says: one')
    printf '%s\n' "${things[@]}" 'Rat|npc|60|60|says: two' | object_map first.tmj 8
    printf '%s\n' 'Rat|npc|9|9|says: new' "${things[@]}" 'Rat|npc|64|60|says: two' | object_map second.tmj 8
    sed -Ei 's/"id": [0-9]+, //g' first.tmj second.tmj
    renders pyramid first.tmj --markers npc --marker-property says -o first
    renders pyramid second.tmj --markers npc --marker-property says --scale 2 -o second
    in_browsers 'keeps_links first second'
}

@test "a popup stays clear of the controls, with its door in sight, on any screen" {
    local properties
    properties="map: other|a_very_long_name_of_a_property: $(printf 'word %.0s' {1..200})"
    mkdir maps
    printf '%s\n' "A|exit|0|0|$properties" "B|exit|2048|0|$properties" "C|exit|2048|2048|$properties" | object_map maps/town.tmj 128
    object_map maps/other.tmj 2 </dev/null
    renders pyramid maps --markers exit --link map --marker-property 'a*' -o site
    in_browsers 'fits_popups site/town A B C'
}

@test "the index starts at the start, a house opens on its world, and that finds each thing once" {
    mkdir maps
    echo 'Out|exit|8|8|map: town|place: In' | object_map maps/house.tmj 2
    echo 'In|exit|8|8|map: house|place: Out' | object_map maps/town.tmj 8
    echo 'Ann|npc|8|8' | object_map maps/field.tmj 8
    for name in Level10 level2; do object_map "maps/$name.tmj" 2 </dev/null; done
    world town.tmj@0,0 field.tmj@128,0 >maps/land.world
    renders pyramid maps --markers Things --link map,place --start house -o site
    in_browsers 'plays_world site'
}

@test "the page of 0.2.0 that a broken map keeps works with today's viewer" {
    cp -r "$REPO"/testdata/release-0.2.0/{maps,site} .
    gunzip -r site
    cp site/pond/index.html before.html
    echo '<map' >maps/pond.tmx
    ends_with 2 '*maps/pond.tmx*' "$TMRENDER" pyramid maps --piece-size 32 --markers '*' -o site
    cmp before.html site/pond/index.html
    in_browsers 'opens site/pond'
}

@test "a piece that failed to load is asked for again" {
    object_map a.tmj 8 </dev/null
    renders pyramid a.tmj --background red -o web
    in_browsers 'retries web'
}

@test "the index asks only for the thumbnails in view" {
    needs_full_suite 'Chromium and Firefox'
    mkdir maps
    for i in {10..69}; do echo "Guard $i|npc|8|8" | object_map "maps/room$i.tmj" 2; done
    renders pyramid maps --markers npc -o site
    in_browsers 'loads_lazily site'
}

@test "the viewer names the cell under the pointer on every grid" {
    python_commands pyramids 'cell_art diamonds.png 16,0,32,8,16,16,0,8' \
        'cell_art hexagons.png 8,0,24,0,32,8,24,16,8,16,0,8' \
        'cell_art boxes.png 0,0,32,0,32,16,0,16' 'cell_art slants.png 0,0,24,0,32,16,8,16'
    view() {
        local words
        read -ra words <<<"$3"
        map tilewidth=32 tileheight=16 "$(tileset "$2.png" tilewidth=32 tileheight=16 "${OFFSET:-}")" "$(layer 1,2/3,4)" "${@:4}" >"$1.tmx"
        renders pyramid "$1.tmx" "${words[@]}" -o "$1" && renders "$1.tmx" "${words[@]}" -o "$1.png"
    }
    view cropped boxes '--crop 10,5,50,25 --scale 2'
    view projected boxes --isometric
    view isometric diamonds '' orientation=isometric
    view turned diamonds '--origin left' orientation=isometric
    view staggered diamonds '' orientation=staggered staggeraxis=y staggerindex=even
    view hexagonal hexagons '' orientation=hexagonal staggeraxis=x staggerindex=odd hexsidelength=16
    OFFSET='<tileoffset x="-8" y="0"/>' view oblique slants '' orientation=oblique tilewidth=24 skewx=8
    in_browsers 'names_cells cropped projected isometric turned staggered hexagonal oblique'
}

@test "the viewer names a world's maps, and names stay text" {
    local name='<img src=x onerror=alert(1)><!--{title}&amp;'
    cp map.tmx "$name.tmx"
    world map.tmx@-8,0 "$name.tmx@40,4" >"$name.world"
    renders pyramid "$name.world" --piece-size 16 --zoom 0-1 -o web
    in_browsers "labels web '$name.world' '5,1=map.tmx: cell 1,0' 30,5= '49,9=$name.tmx: cell 0,1'"
}
