#!/usr/bin/env bats
# Small files that ask for endless work or memory by using the same thing many times.

load helpers
load limits

TOO_MUCH='drawing would take about * steps, past the limit of * for this picture'

# vast_map CONTENT...: 2^28 pixels a side.
vast_map() {
    map width=4096 height=4096 tilewidth=65536 tileheight=65536 "$@"
}

@test "a vast canvas is not shrunk if something fills it" {
    images 'paint dot.png 1 r'
    for content in "$(image_layer dot.png repeatx=1 repeaty=1 name=Vast)" \
        "$(objects '<object width="2e8" height="2e8"/>' name=Vast)" \
        "$(objects '<object><polyline points="0,0 2e8,2e8"/></object>' name=Vast)" \
        "$(objects '<object gid="1" y="2e8" width="2e8" height="2e8"/>' name=Vast)" \
        "$(filled_layer 64 1 name=Vast)"; do
        vast_map "$(tileset tiles.png tilerendersize=grid)" "$content" >vast.tmx
        past_limit "vast.tmx: $TOO_MUCH; layer 'Vast' *" vast.tmx --size 16
        copes vast.tmx --crop 5,5,16,16
        copes vast.tmx --size 16 --filter nearest
    done
}

@test "every command refuses too much work" {
    vast_map "$(objects '<object x="9" y="9" width="2e8" height="2e8"/>')" >vast.tmx
    for words in '--bounds content' --animate --depth-sort '--overlay names'; do
        read -ra options <<<"$words"
        past_limit "vast.tmx: $TOO_MUCH*" vast.tmx --size 16 "${options[@]}"
    done
    fails_cleanly "*$TOO_MUCH*" within 64 pyramid vast.tmx --size 16 -o web
    fails_cleanly "*$TOO_MUCH*" within 64 diff vast.tmx map.tmx --size 16
    fails_cleanly "*$TOO_MUCH*" within 64 info vast.tmx --size 16 --at 1,1
    ends_with 0 '*' within 64 info vast.tmx --size 16
}

@test "a huge tile may be in a few cells, but not in all" {
    needs_svg
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="512" height="512">
        <rect width="512" height="512"/></svg>' >huge.svg
    local grid=(width=512 height=512 tilewidth=1 tileheight=1 "$TILES"
        "$(tileset huge.svg firstgid=9 tilewidth=512 tileheight=512)")
    map "${grid[@]}" "$(filled_layer 512 9)" >all.tmx
    past_limit "all.tmx: $TOO_MUCH; layer 'Ground' *" all.tmx
    map "${grid[@]}" "$(filled_layer 512 "$(repeated 4095 0,)9")" >few.tmx
    copes few.tmx
}

@test "a far tile offset cannot make each part of the picture look at every cell" {
    map width=1024 height=1024 tilewidth=16 tileheight=16 "$TILES" \
        "$(tileset tiles.png firstgid=9 '<tileoffset x="1e9" y="1e9"/>')" "$(filled_layer 1024 1,9)" >far.tmx
    past_limit "far.tmx: $TOO_MUCH*" far.tmx --size 16
    past_limit "far.tmx: $TOO_MUCH*" far.tmx --size 4096 --filter nearest
}

@test "shapes cannot be piled up or folded without end" {
    map width=1000 height=1000 "$(objects "$(repeated 5000 '<object width="4000" height="4000"/>')")" >pile.tmx
    past_limit "pile.tmx: $TOO_MUCH*" pile.tmx
    map width=1000 height=1000 \
        "$(objects "<object><polygon points=\"$(repeated 20000 '0,0 4000,4000 ')\"/></object>")" >folds.tmx
    past_limit "folds.tmx: $TOO_MUCH*" folds.tmx
}

@test "one repeating image is shrunk to its mean, unless the canvas is vast" {
    images 'paint stripes.png 1 rb'
    map width=256 height=256 tilewidth=32 tileheight=32 "$(image_layer stripes.png repeatx=1 repeaty=1)" >wide.tmx
    copes wide.tmx --size 2
    /usr/bin/python3 -c 'from PIL import Image
assert Image.open("out.png").convert("RGBA").getcolors() == [(4, (128, 0, 128, 255))]'
    sed 's/"256"/"4000"/g' wide.tmx >vast.tmx
    past_limit "vast.tmx: $TOO_MUCH*" vast.tmx --size 256
}

@test "a polygon of 5,000 points that goes over its own edges is drawn, unless they are vast" {
    local grid=(width=10 height=10 tilewidth=32 tileheight=32)
    map "${grid[@]}" "$(objects '<object><polygon points="20,20 300,250"/></object>')" >once.tmx
    map "${grid[@]}" "$(objects "<object><polygon points=\"$(repeated 2500 '20,20 300,250 ')\"/></object>")" >folds.tmx
    for size in 320 16; do
        "$TMRENDER" once.tmx --size "$size" -o once.png
        copes folds.tmx --size "$size"
        cmp once.png out.png
    done
    sed 's/"32"/"3200"/g; s/300,250/30000,25000/g' folds.tmx >vast.tmx
    past_limit "vast.tmx: $TOO_MUCH*" vast.tmx --size 256
}

@test "--depth-sort has a limit on the cells that it sorts at once" {
    map tilewidth=1 tileheight=1 "$TILES" \
        "$(filled_layer 128 1 '<properties><property name="z" value="1"/></properties>')" >level.tmx
    crowded_world 1025 level.tmx >pile.world
    past_limit '*limit of 16777216 cells that reach one place' pile.world --depth-sort
}

@test "worlds and templates cannot multiply things without end" {
    map "$(objects "$(repeated 2048 '<object/>')")" >crowd.tmx
    crowded_world 2048 crowd.tmx >crowd.world
    past_limit "crowd.tmx:*'Things'*limit of 4194304 layers, *objects*" crowd.world
    copes crowd.world --hide-layer Things
    map "$(objects "$(repeated 1025 '<object template="thing.tx"/>')")" >copies.tmx
    echo "<template><object><text>$(repeated 4096 a)</text></object></template>" >thing.tx
    past_limit '*limit of 4194304 *characters*' copies.tmx
    echo "<template><object><polygon points=\"$(repeated 32768 '0,0 ')\"/></object></template>" >thing.tx
    past_limit '*limit of 33554432 points and frames*' copies.tmx
    echo "<template>$(tileset tiles.png '<tile id="0"><animation>' \
        "$(repeated 32768 '<frame duration="1"/>')" '</animation></tile>')<object gid=\"1\"/></template>" >thing.tx
    past_limit '*limit of 33554432 points and frames*' copies.tmx
}

@test "source images have a limit together" {
    # A PNG of 16384 x 16384 with no pixels in it, which is counted before they are missed.
    png=iVBORw0KGgoAAAANSUhEUgAAQAAAAEAAAQAAAACBsy0pAAAACElEQVR4nAMAAAAAAUgGidIAAAAASUVORK5CYII=
    map "$(repeated 5 "<imagelayer><image><data>$png</data></image></imagelayer>")" >many.tmx
    past_limit '*the images together pass the limit of 1073741824 pixels*' many.tmx
}

@test "maps as images nest 200 deep, and each is drawn once however often it is used" {
    cp map.tmx 0.tmx
    pattern=$(map "$(image_layer NEXT.tmx)" "$(image_layer ./NEXT.tmx)")
    for depth in {1..201}; do
        echo "${pattern//NEXT/$((depth - 1))}" >"$depth.tmx"
    done
    copes 200.tmx
    images 'shows out.png 4 rg/by'
    past_limit '*limit of 200 levels*' 201.tmx
}
