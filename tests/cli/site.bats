#!/usr/bin/env bats
# tmrender pyramid: sites, formats, markers, doors and switches, by the files that are written.

load helpers

GAME=$REPO/testdata/recipes/game
PLAYED=(--markers npc --markers exit --link 'map,place' --marker-property says --toggle-layer Roofs)

sites() {
    python_commands sites "$@"
}

# thing ID NAME CLASS [PROPERTY=VALUE]...: a point in the middle of `map`.
thing() {
    local pair properties=
    for pair in "${@:4}"; do properties+="<property name=\"${pair%%=*}\" value=\"${pair#*=}\"/>"; done
    element object "id=$1" "name=$2" "type=$3" x=4 y=3 "<properties>$properties</properties><point/>"
}

# room FILE OBJECT...
room() {
    mkdir -p "$(dirname "$1")"
    map "$(tileset "$PWD/tiles.png")" "$(layer 1,2/3,4)" "$(objects "${@:2}")" >"$1"
}

# is_fresh ARGUMENT...: a run into site/ leaves what a first one would.
is_fresh() {
    rm -rf fresh
    renders pyramid "$@" -o site && renders pyramid "$@" -o fresh && diff -r site fresh
}

@test "a folder gives a page and a thumbnail for each map and world, and an index" {
    room maps/town.tmx "$(thing 1 Ann npc)"
    room maps/caves/deep.tmx
    world town.tmx@0,0 caves/deep.tmx@8,0 >maps/land.world
    renders pyramid maps --markers npc -o site
    renders maps/land.world --hide-shapes -o land.png
    sites <<'END'
says site 'data["title"]' '"maps"'
says site 'sorted([m["folder"], m["markerCount"]] for m in data["maps"])' '[["caves/deep", 0], ["land", 1], ["town", 1]]'
says site 'data["markerCount"]' 1
says site/land '[grid["name"] for grid in data["grids"]]' '["town.tmx", "caves/deep.tmx"]'
says site/land 'markers["Ann"]["id"]' '"town.tmx:1"'
shows site/land land.png
END
    images 'same site/land/thumbnail.png land.png'
    assert_like "$(grep -o '"name":"Ann"' site/search.js)" '"name":"Ann"'
    grep -qF 'src="../../viewer.js?v=' site/caves/deep/index.html
    ends_with 1 '' grep -rF "$PWD" site
}

@test "a large map's thumbnail is small, whatever the size of its pieces" {
    for size in 64 2048; do
        renders pyramid "$GAME" --hide-shapes --toggle-layer Roofs --piece-size "$size" -o "site$size"
    done
    renders "$GAME/island.tmj" --hide-shapes --scale 0.5 -o half.png
    images 'same site64/island/thumbnail.png half.png resampled' 'same site2048/island/thumbnail.png half.png resampled'
}

@test "markers stand on their objects, on every grid and in every view" {
    local grids=(orientation=orthogonal orientation=isometric 'orientation=staggered staggeraxis=y staggerindex=odd'
        'orientation=hexagonal staggeraxis=x staggerindex=even hexsidelength=8' 'orientation=oblique skewx=4')
    local art things claims=() words
    art=$(tileset tiles.png '<tileoffset x="2" y="-1"/>')
    things=$(objects offsetx=7 offsety=5 color=#ff00ff \
        '<object id="1" name="Tile" gid="3" x="60" y="70" width="12" height="12"/>' \
        '<object id="2" name="Turned" gid="2" x="90" y="40" width="8" height="16" rotation="90"/>' \
        '<object id="3" name="Zone" x="30" y="40"><polygon points="12,4 0,0 24,-8 16,20"/></object>')
    # view ARGUMENT...
    view() {
        local name=view${#claims[@]}
        renders pyramid "$@" --markers Things -o "$name"
        renders "$@" -o "$name.png"
        claims+=("stands_on $name Tile $name.png b" "stands_on $name Turned $name.png g"
            "stands_on $name Zone $name.png ff00ffff")
    }
    for i in "${!grids[@]}"; do
        read -ra words <<<"${grids[i]}"
        map width=12 height=12 tilewidth=32 tileheight=16 "${words[@]}" "$art" "$things" >"grid$i.tmx"
        view "grid$i.tmx"
        view "grid$i.tmx" --scale 1.5 --crop 11,7,270,95 --quiet
    done
    view grid0.tmx --isometric --scale 2
    view grid0.tmx --isometric --origin left
    view grid1.tmx --origin left
    view grid0.tmx --tilesize 48
    view grid0.tmx --viewport 200x150 --center 2,3
    map >empty.tmx
    world empty.tmx@-50,-30 grid1.tmx@20,10 >land.world
    view land.world --scale 2
    # The shapes of markers are not drawn, and so are no part of the content.
    renders pyramid grid0.tmx --bounds content --markers Things --quiet -o content
    sites "${claims[@]}" 'stands_on content Tile content/0/0/0.png b'
}

@test "a marker's shape leaves the pieces, and hidden objects give none" {
    room a.tmx "$(thing 1 Ann npc)" "$(thing 1 Twin npc)" "$(thing 3 Secret npc)" \
        '<object id="4" name="Ghost" type="npc" visible="0"/><object id="5" name="Far" type="npc" x="99"/>'
    warns 'a.tmx: markers left out, *outside the picture: 1' pyramid a.tmx --markers NPC --hide-object Secret -o web
    renders pyramid a.tmx --markers 'a*' --hide-object-layers -o bare
    sites <<'END'
says web '[[m["id"], m["name"], m["class"]] for m in data["markers"]]' '[["1", "Ann", "npc"], ["1~2", "Twin", "npc"]]'
shows web expected.png
says bare list(markers) '["Ann"]'
END
    warns "*--markers 'ncp' matches no object*" pyramid a.tmx --markers ncp -o web
}

@test "markers on invisible layers stop the run, until the user says what to do with them" {
    tile_map 1,2/3,4 "$(objects name=Doors visible=0 "$(thing 1 Gate exit)" '<object id="2" type="exit" gid="4" y="3"/>')" \
        "$(objects name=Faint opacity=0 "$(thing 3 Hatch exit)" '<object id="4" name="Ghost" type="exit" visible="0"/>')" >a.tmx
    refuses "--markers matches objects on invisible layers: 2 on 'Doors', 1 on 'Faint'; give --hidden-markers include*" \
        pyramid a.tmx --markers exit -o web
    [[ ! -e web ]]
    renders pyramid a.tmx --markers exit --hidden-markers include -o included
    renders pyramid a.tmx --markers exit --hidden-markers omit -o omitted
    renders pyramid a.tmx --markers exit --toggle-layer Doors --hide-layer Faint -o switched
    sites <<'END'
says included list(markers) '["Gate", "", "Hatch"]'
shows included expected.png
says omitted list(markers) []
says switched list(markers) '["Gate", ""]'
END
}

@test "a marker with no id goes by its name, and by its place if that repeats" {
    room a.tmx '<object name="Odair" type="npc" x="1" y="1"/><object name="Rat" type="npc" x="2" y="3"/>' \
        '<object name="Rat" type="npc" x="5.5" y="1"/><object type="npc" x="1" y="1"/>'
    renders pyramid a.tmx --markers npc --scale 3 -o web
    sites "says web '[m[\"id\"] for m in data[\"markers\"]]' '[\"Odair\", \"Rat@2,3\", \"Rat@5,1\", \"npc\"]'"
}

@test "no property is published unless it is asked for" {
    room maps/a.tmx "$(thing 1 Ann npc says=Hello loot=hush map=a.tmx)"
    renders pyramid maps --markers npc --link map -o site
    ends_with 1 '' grep -rE 'Hello|hush|loot' site
    renders pyramid maps --markers npc --marker-property 's*' -o site
    sites "says site/a 'markers[\"Ann\"][\"properties\"]' '[[\"says\", \"Hello\"]]'"
    grep -qF '"says":"Hello"' site/a/markers.geojson
    ends_with 1 '' grep -rE 'hush|loot' site
}

@test "doors lead to maps by path or name, to objects, and within a world" {
    room maps/town.tmx "$(thing 1 Path exit map=in/inn.tmx place=Mat)" "$(thing 2 Name exit map=INN place=Bed)" \
        "$(thing 3 Near exit map=field)" "$(thing 4 World exit map=land.world)" "$(thing 5 Shut exit map=)"
    room maps/in/inn.tmx "$(thing 7 Mat exit map=../town place=1)" "$(thing 8 Bed furniture)"
    room maps/field.tmx
    world town.tmx@0,0 field.tmx@8,0 >maps/land.world
    renders pyramid maps --markers exit --link map,place --scale 2 -o site
    sites <<'END'
says site/town 'markers["Path"]["doors"]' '[{"name": "inn", "folder": "in/inn", "marker": "7"}]'
says site/town 'markers["Name"]["doors"]' '[{"name": "inn", "folder": "in/inn", "at": [8, 6]}]'
says site/town 'markers["Near"]["doors"]' '[{"name": "field", "folder": "land", "at": [24, 8]}]'
says site/town 'markers["World"]["doors"]' '[{"name": "land", "folder": "land"}]'
says site/town '"doors" in markers["Shut"]' false
says site/in/inn 'markers["Mat"]["doors"]' '[{"name": "town", "folder": "land", "marker": "town.tmx:1"}]'
says site/land 'markers["Near"]["doors"]' '[{"name": "field", "at": [24, 8]}]'
says site/in/inn 'data["entrances"]' '[{"name": "town", "folder": "land", "marker": "town.tmx:1"}]'
says site/land 'data["entrances"]' '[{"name": "inn", "folder": "in/inn", "marker": "7"}]'
END
}

@test "a door arrives at its cell or pixel, from properties or from a command" {
    room maps/town.tmx "$(thing 1 Warp exit map=cave x=1 y=0)" "$(thing 2 Event exit 'act1=go cave.tmx,0,1,fast' 'act2=go town,1,1')"
    map width=4 height=4 tilewidth=32 tileheight=16 orientation=isometric >maps/cave.tmx
    renders pyramid maps --markers exit --link map,x,y --link 'act*=go {map},{x},{y}*' --scale 2 -o cells
    renders pyramid maps --markers exit --link map,x,y --link-pixels -o pixels
    sites <<'END'
says cells/town '[d["at"] for m in data["markers"] for d in m["doors"]]' '[[160, 32], [96, 32], [12, 12]]'
says pixels/town 'markers["Warp"]["doors"][0]["at"]' '[65, 0.5]'
END
    room maps/town.tmx "$(thing 1 Warp exit map=cave x=4 y=0 | sed 's/ x="4"/ x="-2"/')" # An exit may lie past the edge.
    warns "*leads to the whole of maps/cave.tmx*no cell '4,0'" pyramid maps --markers exit --link map,x,y -o cells
}

@test "--start gives each map its number of doors, shown or not" {
    room maps/a.tmx "$(thing 1 Hatch secret map=b)"
    room maps/b.tmx
    room maps/c.tmx "$(thing 1 Gate exit map=a)"
    room maps/lost.tmx "$(thing 1 Gate exit map=c)"
    refuses "--start: 'd' is not among the maps" pyramid maps --link map --start d -o site
    [[ ! -e site ]]
    renders pyramid maps --markers exit --link map --start c -o site
    sites "says site '[m.get(\"doorsFromStart\") for m in data[\"maps\"]]' '[1, 2, -1, null]'" "says site/b 'data[\"entrances\"]' []"
}

@test "a door that leads nowhere is a warning" {
    local site=(pyramid maps --markers exit --link 'map,place' -o site)
    room maps/east/inn.tmx
    room maps/west/inn.tmx
    room maps/town.tmx "$(thing 1 Gate exit map=moon place=Mat)"
    warns "maps/town.tmx:*: door 'Gate' leads nowhere: 'moon' *" "${site[@]}"
    room maps/town.tmx "$(thing 1 Gate exit map=inn place=Mat)"
    warns "*leads nowhere: 'inn' may be maps/east/inn.tmx or maps/west/inn.tmx*" "${site[@]}"
    sites "says site/town '\"doors\" in markers[\"Gate\"]' false"
    room maps/town.tmx "$(thing 1 Gate exit map=west/inn place=Attic)"
    warns "*leads to the whole of maps/west/inn.tmx*'Attic'" "${site[@]}"
}

@test "a layer with a switch keeps its place in the stack" {
    local view=("$GAME/island.tmj" --background navy --overlay grid)
    renders pyramid "${view[@]}" --toggle-layer Roofs -o web
    renders "${view[@]}" -o on.png
    renders "${view[@]}" --hide-layer Roofs -o off.png
    sites 'shows web on.png 2' 'shows web off.png 2 Roofs'
}

@test "a hidden layer's switch starts off, and a world's maps share it" {
    tile_map 1,1/1,1 "$(element group name=Up visible=0 "$(layer 2,2/0,0)" "$(layer 3,3/3,3 visible=0)")" \
        "$(layer 4,0/0,0)" >a.tmx
    world a.tmx@0,0 map.tmx@8,0 a.tmx@16,0 >a.world
    renders pyramid a.world --toggle-layer up -o web
    sites "says web '[[l.get(\"name\"), l.get(\"visible\")] for l in data[\"layers\"]]' '[[null, null], [\"Up\", false], [null, null]]'"
    images 'at web/layers/1/0/0/0.png 0,0=g 0,4=. 8,0=. 16,0=g'
}

@test "a world's first view is its render, however its maps have saved a layer with a switch" {
    tile_map 1,1/1,1 "$(layer 2,2/2,2 name=Roofs visible=0)" >hidden.tmx
    tile_map 3,3/3,3 "$(layer 4,4/0,4 name=roofs)" >shown.tmx
    world hidden.tmx@0,0 shown.tmx@8,0 map.tmx@12,4 hidden.tmx@24,0 >a.world
    renders pyramid a.world --toggle-layer Roofs -o web
    renders a.world -o plain.png
    sites 'shows web plain.png' "says web 'list({l[\"name\"] for l in data[\"layers\"] if \"name\" in l})' '[\"Roofs\"]'"
}

@test "WebP is lossless, JPEG is near, and a second run writes neither again" {
    local view=("$GAME/island.tmj" --toggle-layer Roofs) before
    renders "$GAME/island.tmj" -o whole.png
    renders pyramid "${view[@]}" --format webp -o webp
    renders pyramid "${view[@]}" --format jpeg --quality 100 -o jpeg
    sites 'shows webp whole.png 2' 'shows jpeg whole.png 12'
    images 'stored webp/0/0/0.webp WEBP' 'stored jpeg/0/0/0.jpg JPEG'
    before=$(folder_state)
    renders pyramid "${view[@]}" --format webp -o webp
    renders pyramid "${view[@]}" --format jpeg --quality 100 -o jpeg
    diff <(echo "$before") <(folder_state)
    cp -r webp fresh
    truncate -s 200 webp/0/0/0.webp
    renders pyramid "${view[@]}" --format webp -o webp
    diff -r webp fresh
}

@test "a change of format, options or inputs leaves what a fresh run would" {
    cp -r "$GAME" maps
    is_fresh maps "${PLAYED[@]}"
    is_fresh maps "${PLAYED[@]}" --format webp
    is_fresh maps "${PLAYED[@]}" --format webp --quality 50
    is_fresh maps --format jpeg
    refuses 'site: refusing to replace a whole site*--force*' pyramid maps/island.tmj -o site
    is_fresh maps/island.tmj --markers npc --toggle-layer Roofs --force
    is_fresh maps --markers npc
    rm -r maps/indoors
    is_fresh maps
}

@test "a map that has gone takes no other file with it" {
    room maps/town.tmx
    room maps/town/1.tmx
    room maps/old/cave.tmx
    renders pyramid maps -o site
    renders pyramid maps -o site/other
    renders pyramid map.tmx -o site/lone
    cp -r site before
    echo mine >site/old/cave/notes.txt
    ends_with 2 'tmrender: mapz: *' "$TMRENDER" pyramid maps/town.tmx mapz -o site
    [[ -e site/old/cave/index.html ]]
    rm -r maps/old maps/town.tmx
    renders pyramid maps -o site
    assert_like "$(echo site/old/cave/* site/town/*)" 'site/old/cave/notes.txt site/town/1'
    for folder in other lone town/1; do diff -r "before/$folder" "site/$folder"; done
}

@test "a JSON map that has become empty or an LFS pointer fails, and keeps its page" {
    cp -r "$GAME" maps
    mv maps/island.tmj maps/island.json
    : >maps/settings.json
    ends_with 0 '*settings.json*' "$TMRENDER" pyramid maps -o site
    cp -r site before
    for text in '' $'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n'; do
        printf %s "$text" >maps/island.json
        ends_with 2 '*tmrender: maps/island.json: *its page stays*' "$TMRENDER" pyramid maps -o site
        diff -r before site
    done
}

@test "the edited page of a map that has gone stays, with its pieces" {
    room maps/town.tmx
    room maps/cave.tmx
    renders pyramid maps -o site
    sed -i 's/<title>/&My /' site/cave/index.html
    rm maps/cave.tmx
    warns 'site/cave/index.html: *edited since*' pyramid maps -o site
    [[ -e site/cave/0/0/0.png ]]
    is_fresh maps --force
}

@test "a site suits GitHub Pages, and its links are composed as git's names are" {
    room maps/_hub.tmx "$(thing 1 Path exit map=$'for\xc3\xaat')"
    room maps/$'fore\xcc\x82t.tmx'
    renders pyramid maps --markers exit --link map -o site
    [[ -e site/.nojekyll && -e site/$'for\xc3\xaat'/index.html ]]
    sites "says site/_hub 'markers[\"Path\"][\"doors\"][0][\"folder\"].encode().hex()' '\"666f72c3aa74\"'"
}

@test "each of 30,000 doors finds its own object, and a door may lead to itself" {
    needs_full_suite 'a map of 5 MB'
    skip_if_sanitized 'it is only large'
    # shellcheck disable=SC2016 # It is for awk.
    room maps/a.tmx "$(seq 30000 | awk -v door="$(thing %d d%d exit map=a place=D%d)" '{printf door, $1, $1, 30001 - $1}')" \
        "$(thing 30001 Loop exit map=a place=Loop)"
    renders pyramid maps --markers exit --link map,place -o site
    sites "says site/a '[markers[name][\"doors\"][0][\"marker\"] for name in (\"d1\", \"d30000\", \"Loop\")]' '[\"30000\", \"1\", \"30001\"]'"
}

@test "files that are not ours are refused, and none is written through a link" {
    room maps/town.tmx "$(thing 1 Ann npc)"
    renders pyramid maps --markers npc -o kept
    for file in index.html viewer.js viewer.css search.js town/index.html town/markers.geojson town/thumbnail.png; do
        rm -rf site
        cp -r kept site
        if [[ $file == *.png ]]; then cp old.png "site/$file"; else echo ' ' >>"site/$file"; fi
        cp "site/$file" mine
        ends_with 2 "tmrender: site/$file: refusing*" "$TMRENDER" pyramid maps --markers npc -o site
        cmp mine "site/$file"
    done
    rm -r site/town
    ln -s ../kept/town site/town
    refuses 'site/town: refusing to write pieces through a symlink*' pyramid maps --markers npc --scale 2 -o site
}

@test "a site may lie in the folder of its maps" {
    room maps/town.tmx "$(thing 1 Ann npc)"
    renders pyramid maps -o maps/site
    renders pyramid maps --markers npc -o maps/site
    grep -q Ann maps/site/search.js
}

@test "names that would collide are refused" {
    room a/town.tmx
    room b/town.tmx
    refuses "both a/town.tmx and b/town.tmx would be shown in*" pyramid a b -o site
    room a/town/layers.tmx
    refuses "a/town/layers.tmx: the site needs the name 'layers'*" pyramid a -o site
    room b/search.js.tmx
    refuses "b/search.js.tmx: the site needs the name 'search.js'*" pyramid b -o site
}

@test "a broken map stops no other, and no page links to it unless it has one" {
    local site=("$TMRENDER" pyramid maps --markers exit --link map -o site)
    room maps/town.tmx "$(thing 1 Gate exit map=cave)"
    atlas_map missing.png >maps/cave.tmx
    echo '<map' >maps/torn.tmx
    room maps/$'caf\xe9'.tmx
    ends_with 2 "*caf*not UTF-8*cave.tmx*missing.png*torn.tmx*door 'Gate' leads nowhere*" "${site[@]}"
    sites "says site '[m[\"name\"] for m in data[\"maps\"]]' '[\"town\"]'" "says site/town '\"doors\" in markers[\"Gate\"]' false"
    rm maps/torn.tmx maps/caf*
    room maps/cave.tmx
    ends_with 0 '' "${site[@]}"
    cp -r site before
    echo '<map' >maps/cave.tmx
    ends_with 2 'tmrender: maps/cave.tmx*' "${site[@]}"
    diff -r before site
}

@test "the shards of a site share no file, and together make it all" {
    renders pyramid "$GAME" "${PLAYED[@]}" -j 1 -o one
    renders pyramid "$SAMPLES" --format webp -o together
    for shard in 3 1 2; do
        renders pyramid "$GAME" "${PLAYED[@]}" --shard "$shard/3" -o "apart/$shard"
        renders pyramid "$GAME" "${PLAYED[@]}" --shard "$shard/3" -o together
    done
    diff -r one together
    diff <(find one -type f -printf '%P\n' | sort) <(find apart/* -type f -printf '%P\n' | sort)
}

@test "an infinite map's grid ends where its tiles do" {
    map infinite=1 "$TILES" "$(bare_layer '<data encoding="csv"><chunk x="-4" y="2" width="3" height="2">0,1,1,0,0,1</chunk></data>')" >a.tmx
    renders pyramid a.tmx -o web
    sites "says web 'data[\"grids\"][0][\"cells\"]' '[-3, 2, -1, 4]'"
}

@test "a property that no marker has is a warning" {
    room maps/town.tmx "$(thing 1 Gate exit map=town says=Hello)"
    local site=(pyramid maps --markers exit -o site)
    renders "${site[@]}" --marker-property 's*' --link map
    warns "no marker has the property 'sais'" "${site[@]}" --marker-property says --marker-property sais
    warns 'no doors are shown, *' pyramid maps/town.tmx --markers exit --link to -o web
    refuses "--link 'to,place' *" "${site[@]}" --link map --link to,place
}
