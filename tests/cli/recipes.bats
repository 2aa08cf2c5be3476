#!/usr/bin/env bats
# Every block of docs/recipes.md, run as it is written.

load helpers

RECIPES=$REPO/docs/recipes.md

# follow HEADING: runs that recipe's blocks, and checks the pictures that it shows.
follow() {
    local text picture
    text=$(awk -v heading="### $1" '/^##/ { inside = $0 == heading } inside' "$RECIPES")
    [[ $text == *'```sh'* ]]
    # shellcheck disable=SC2016 # These are Markdown's backquotes.
    sed -n '/^```sh$/,/^```$/{//!p}' <<<"$text" >recipe.sh
    mkdir -p bin
    ln -sf "$TMRENDER" bin/tmrender
    ln -sfn "$REPO/testdata" testdata
    PATH=$PWD/bin:$PATH MAKEFLAGS='' bash -e recipe.sh >printed 2>complaints || {
        cat complaints
        return 1
    }
    # lint ends with a count, on standard error.
    diff /dev/null <(grep -v '^checked ' complaints)
    while read -r picture; do
        images "same $picture $REPO/docs/pictures/$picture"
    done < <(grep -oP '\]\(pictures/\K[^)]+' <<<"$text")
}

make_repository() {
    isolate_git
    cp -r "$SAMPLES" maps
    git init --quiet --initial-branch main
    git add maps
    git commit --quiet --message 'Add maps'
}

@test "each recipe has a test here" {
    diff <(sed -n 's/^### //p' "$RECIPES" | sort) \
        <(sed -n 's/^    follow "\(.*\)"$/\1/p' "$BATS_TEST_FILENAME" | sort -u)
}

@test "make renders again only the maps whose files changed" {
    make_repository
    mkdir maps/south
    cp maps/island* maps/south
    follow "Keep previews up to date with make"
    images 'size previews/island.png 512x332' 'size previews/south/island.png 512x332'
    find maps -exec touch -d '2 seconds ago' {} +
    find previews -exec touch -d '1 second ago' {} +
    touch maps/village-ground.png
    MAKEFLAGS='' ends_with 0 'tmrender maps/village.tmx*village.png.d' make --no-print-directory -nf previews.mk
}

@test "shards under GNU parallel make the whole batch" {
    make_repository
    follow "Split a batch with GNU parallel"
    ends_with 0 '2 passed, 0 failed' "$TMRENDER" check maps --golden rendered
}

@test "the golden job passes, and fails once a map changes" {
    make_repository
    follow "Guard maps with goldens in CI"
    assert_like "$(<printed)" '*2 passed, 0 failed'
    grep -q 'tests="2"' results.xml
    sed -i 's/opacity="1"/opacity="0.9"/' maps/island.tmx
    PATH=$PWD/bin:$PATH ends_with 1 '*island*1 passed, 1 failed*' bash -c "$(tail -n 1 recipe.sh)"
}

@test "committed sums pass, and fail once a map changes" {
    make_repository
    follow "Guard maps without committing pictures"
    assert_like "$(<printed)" '*2 passed, 0 failed'
    sed -i 's/opacity="1"/opacity="0.9"/' maps/island.tmx
    PATH=$PWD/bin:$PATH ends_with 1 'FAIL maps/island.tmx*1 passed, 1 failed' bash -c "$(tail -n 1 recipe.sh)"
}

@test "the review of a branch finds an edited map, and one whose atlas changed" {
    needs_full_suite ImageMagick
    make_repository
    follow "Review a pull request"
    assert_like "$(<printed)" "*2 changed*In ?maps/*island.tmx*'Scenery'*opacity*atlas maps/village-ground.png*village.tmx*"
    [[ -s review/index.html ]]
}

@test "git diff shows only the layer that changed" {
    make_repository
    follow "Read a map change in git diff"
    assert_like "$(grep '^[-+] ' printed | paste -s)" "-  tilelayer 'Sea', *+  tilelayer 'Sea', 1040 tiles, checksum ????????"
    [[ $(grep -c '^[-+] ' printed) == 2 ]]
}

@test "git diff shows a map with a merge conflict, and the files after it" {
    make_repository
    follow "Read a map change in git diff"
    git commit --quiet --all --message Ours
    git switch --quiet --create theirs HEAD~
    sed -i '0,/^2,12,4,/s//4,12,4,/' maps/island.tmx
    git commit --quiet --all --message Theirs
    ends_with 1 '*CONFLICT*' git merge main
    echo >>maps/village-ground.tsx
    PATH=$PWD/bin:$PATH ends_with 0 '*maps/island.tmx*<<<<<<< HEAD*4,12,4,*3,12,4,*village-ground.tsx*' git diff
}

@test "the cameras give their pictures" {
    follow "Look through an isometric camera"
    follow "Draw by level, and take a roof off"
    follow "Cut out one room"
    follow "Make a cover picture"
    follow "Follow a side-scroller's camera"
    follow "Keep what hangs over the edge"
    follow "Make a picture for a bug report"
}

@test "a file of options serves previews and goldens" {
    make_repository
    mkdir maps/drafts
    echo broken | tee maps/drafts/new.tmx >maps/island-old.tmx
    follow "Keep a project's options in one file"
    assert_like "$(<printed)" '*2 updated'
    images 'size previews/island.png 276x180'
}

@test "rooms and screens are the same pictures" {
    follow "Make one image for each room"
    images 'same rooms/Meadow.png screens/0-0.png' 'same rooms/Crossing.png screens/1-0.png' 'same rooms/Cliff.png screens/2-0.png'
}

@test "bare grids and generated maps give their pictures" {
    follow "An array and an atlas"
    follow "Tiled's CSV export"
    follow "A generated world"
}

@test "the animations and the web map are made" {
    follow "An animated map"
    images 'stored river.gif GIF' 'size river.gif 560x400'
    grep -q acTL island.apng
    follow "A zoomable web map"
    images 'size web/0/0/0.png 256x256'
    [[ -s web/index.html ]]
    follow "A web map of a whole game"
    images 'stored site/indoors/inn/0/0/0.webp WEBP'
    grep -q '"doors":\[{"name":"inn","folder":"indoors/inn"' site/island/index.html
}

@test "ffmpeg makes a video whose frames are the map's, in time" {
    needs_full_suite ffmpeg
    follow "A video of an animated map"
    ends_with 0 640,416,5.000000 ffprobe -loglevel error -show_entries stream=width,height,duration -of csv=p=0 island.mp4
    renders testdata/samples/island.tmx --background black --advance-animations 125 --frames 4 --frame-duration 250 -o still.png
    ffmpeg -nostdin -loglevel error -ss 1.1 -i island.mp4 -vf 'select=not(mod(n\,5))' -fps_mode passthrough \
        -frames:v 4 -start_number 0 video%d.png
    /usr/bin/python3 - <<'END'
from PIL import Image, ImageChops, ImageStat
def distance(a, b):
    return sum(ImageStat.Stat(ImageChops.difference(Image.open(a).convert("L"), Image.open(b).convert("L"))).sum2)
nearest = [min(range(4), key=lambda still: distance(f"video{frame}.png", f"still{still}.png")) for frame in range(4)]
assert nearest == [0, 1, 2, 3], nearest
END
}

@test "an incremental batch follows the map that changed" {
    make_repository
    follow "Draw only the maps that changed"
    renders maps/island.tmx --size 512 -o fresh.png
    images 'same previews/island.png fresh.png'
}

@test "lint passes the samples" {
    make_repository
    follow "Find broken maps before a merge"
    grep -q 'failures="0"' lint.xml
    follow "Check a game's doors"
    assert_like "$(<complaints)" 'checked * doors: no problems'
}

@test "an old game's CI is green with a broken door, and fails once a branch breaks another" {
    SAMPLES=$REPO/testdata/recipes/game make_repository
    sed -i 's/"value": "Way out"/"value": "Way in"/' maps/island.tmj
    git commit --quiet --all --message 'Break a door'
    git switch --quiet --create topic
    follow "Get a green CI on an old game"
    assert_like "$(<printed)" "*Way in*broken-door*"
    sed -i 's/"value": "Stairs up"/"value": "Stairs down"/' maps/indoors/inn.tmj
    git commit --quiet --all --message 'Break another'
    PATH=$PWD/bin:$PATH ends_with 1 '*Stairs down*' bash -c "$(tail -n 1 recipe.sh)"
    [[ $output != *'Way in'* ]]
}

@test "a watch draws a map that arrives" {
    make_repository
    follow "Refresh previews on every save"
    images 'size previews/atoll.png 512x332'
}

@test "a handheld's screen keeps its four shades" {
    follow "Keep the palette for a console's tools"
    pngcheck cave.png | grep -q '160x80, 2-bit palette'
}

@test "an engine's screenshots pass, and fail once it draws a tile wrongly" {
    needs_full_suite 'a second for its engine'
    mkdir maps
    cp tiles.* maps
    map width=90 height=70 "$TILES" "$(objects '<object x="40" y="40" width="9" height="9"/>')" \
        "$(bare_layer width=90 height=70 "<data encoding=\"csv\">$(repeated 900 1,2,0,3,4,5,0,)</data>")" >maps/a.tmx
    cat >game <<'END'
#!/usr/bin/python3
import sys, xml.etree.ElementTree as xml
from PIL import Image
atlas, screen = Image.open("maps/tiles.png"), Image.new("RGB", (320, 240))
for i, gid in enumerate(map(int, xml.parse(sys.argv[1]).findtext("layer/data").strip(",").split(","))):
    if gid:
        screen.paste(atlas.crop((gid * 4 - 4, 0, gid * 4, 4)), (i % 90 * 4, i // 90 * 4))
screen.paste("white", (0, 0, 320, 16))
screen.save(sys.argv[3])
END
    chmod +x game
    follow "Test an engine against tmrender"
    assert_like "$(<printed)" '1 passed, 0 failed'
    sed -i 's/if gid:/if 0 < gid < 5:/' game
    PATH=$PWD/bin:$PATH ends_with 1 'FAIL maps/a.tmx*0 passed, 1 failed*' bash recipe.sh
}

@test "each generated map becomes its own array" {
    needs_full_suite 'seconds for 2,000 maps'
    mkdir bin
    ln -s /usr/bin/python3 bin
    follow "Turn generated maps into NumPy arrays"
    /usr/bin/python3 - <<'END'
import numpy as np
from PIL import Image
atlas = Image.open("testdata/recipes/grid/atlas.png").convert("RGBA")
atlas = Image.alpha_composite(Image.new("RGBA", atlas.size, "white"), atlas).convert("RGB")
tiles = np.asarray(atlas.reduce(4))[:8].reshape(8, 16, 8, 3).swapaxes(0, 1)
levels = np.random.default_rng(1).integers(0, 16, size=(2000, 12, 12))
expected = tiles[levels].swapaxes(2, 3).reshape(2000, 96, 96, 3)
assert np.abs(np.load("pictures.npy").astype(np.int16) - expected).max() <= 2
END
}

@test "the comment by hand attaches exactly the pictures that its text shows" {
    make_repository
    git switch --quiet --create redesign
    sed -i 's/name="Scenery" opacity="1"/name="Scenery" opacity="0"/' maps/island.tmx
    git commit --quiet --all --message Redesign
    # This stands in for gh, and keeps its arguments.
    mkdir bin
    printf '#!/bin/sh\nprintf "%%s\\n" "$@" >arguments\n' >bin/gh
    chmod +x bin/gh
    follow "Show a branch's maps in its pull request"
    local picture
    picture=$(grep -oP '!\[[^]]*\]\(\K[^)]+' review.md)
    [[ -s $picture ]]
    diff arguments <(printf '%s\n' pr comment --body-file review.md "--attach=$picture")
}
