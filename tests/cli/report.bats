#!/usr/bin/env bats
# The report of check and diff.

load helpers
load comparing

# report_is GLOB FOLDER [NAME OLD NEW]: see report_files.py.
report_is() {
    ends_with 0 "$1" python_script report_files "${@:2}"
}

# One map in m/, whose last cell no longer matches its golden in g/.
failing_project() {
    mkdir m
    cp tiles.* m/
    tile_map 1,2/3,4 >m/a.tmx
    renders m -o g/
    tile_map 1,2/3,1 >m/a.tmx
}

parts() {
    find r/tmrender-images -type f -printf '%f\n' | LC_ALL=C sort
}

@test "a check's report holds both pictures, and names the cell" {
    failing_project
    renders m/a.tmx -o new.png
    checks 1 '*' m --golden g --report r
    report_is 'changed m/a.tmx picture 8x8 box (4, 4, 4, 4) cells (1, 1, 1, 1)' r m/a.tmx g/a.png new.png
}

@test "the old picture is rebuilt exactly, however the two are framed, scaled or seen through" {
    local old new count=0
    while IFS='|' read -r old new; do
        # shellcheck disable=SC2086 # Each is several arguments.
        {
            renders "$SAMPLES/island.tmx" $old -o golden.png
            renders "$SAMPLES/island.tmx" $new -o new.png
            checks 1 '*' "$SAMPLES/island.tmx" $new --golden golden.png --report r
        }
        report_is 'changed *' r "$SAMPLES/island.tmx" golden.png new.png
        count=$((count + 1))
    done <<'END'
--crop 3,5,100,90|--crop 5,3,100,90
--crop 3,5,100,90|--crop 3,5,60,120
--crop 3,5,60,60|--crop 3,5,100,90
--scale 0.37 --opacity *=0.5|--scale 0.37
--scale 0.5|--scale 0.5 --opacity *=0.5
--scale 0.75|--scale 1.5
END
    ((count == 6))
}

@test "the old picture is exact under a tolerance and in an ignored box, which are no changed areas" {
    tile_map 1,2/3,4 >a.tmx
    renders a.tmx --opacity '*=0.99' -o golden.png
    tile_map 2,2/3,1 >a.tmx
    renders a.tmx -o new.png
    checks 1 '*' a.tmx --golden golden.png --tolerance 5 --ignore 0,0,4,4 --report r
    report_is 'changed a.tmx picture 8x8 box (4, 4, 4, 4) cells (1, 1, 1, 1)' r a.tmx golden.png new.png
}

@test "the report gives the --advance-animations that draws its moment" {
    local side options
    for side in 2 3; do
        mkdir $side
        cp tiles.png map.tmx $side/
        sed "s|</tileset>|<tile id=\"0\"><animation><frame tileid=\"0\" duration=\"500\"/>\\
<frame tileid=\"$side\" duration=\"500\"/></animation></tile>&|" tiles.tsx >$side/tiles.tsx
        renders $side/map.tmx --advance-animations 501 -o $side.png
    done
    for options in --advance-animations={0,200} --animate; do
        diffs 1 '*' 2/map.tmx 3/map.tmx "$options" --report r
        report_is '* advance 501' r 3/map.tmx 2.png 3.png
    done
}

@test "a report shows updated, pruned, missing and broken pictures" {
    failing_project
    cp g/a.png g/gone.png
    cp g/a.png g/c.png
    cp m/a.tmx m/b.tmx
    echo '<map' >m/c.tmx
    checks 2 '*' m --golden g --report r
    report_is $'unclaimed g/gone.png picture 8x8\nchanged m/a.tmx*\nmissing m/b.tmx picture 8x8\nbroken m/c.tmx picture 8x8' r
    truncate -s 60 g/c.png
    checks 2 '*' m --golden g --report r --update --prune
    report_is $'pruned g/gone.png picture 8x8\nupdated m/a.tmx*box*\nupdated m/b.tmx picture 8x8\nbroken m/c.tmx' r
}

@test "only a large picture gets a thumbnail" {
    failing_project
    checks 1 '*' m --golden g --report r --scale 129
    report_is 'changed m/a.tmx thumbnail 48x48 *' r
    rm g/a.png
    checks 1 '*' m --golden g --report r --scale 129
    report_is 'missing m/a.tmx picture 1032x1032 thumbnail 48x48' r
}

@test "a second report removes the files of the first, and no others" {
    local taken
    failing_project
    checks 1 '*' m --golden g --report r
    taken=$(parts | grep -m1 js)
    echo 'mine();' >"r/tmrender-images/$taken"
    cp tiles.png r/tmrender-images/0123456789abcdef.png
    cp g/a.png r/tmrender-images/preview.png
    checks 2 "*$taken: refusing to replace a file that tmrender did not write; --force*" m --golden g --report r
    tile_map 1,2/3,4 >m/a.tmx
    checks 0 '1 passed, 0 failed' m --golden g --report r
    diff <(parts) <(printf '%s\n' "$taken" 0123456789abcdef.png preview.png | LC_ALL=C sort)
    report_is '' r
}

@test "an edited page is replaced only by force, but other line ends are no edit" {
    failing_project
    checks 1 '*' m --golden g --report r
    sed -i 's/$/\r/' r/index.html
    checks 1 '*' m --golden g --report r
    sed -i 's|</head>|<!-- Approved by the art team -->&|' r/index.html
    refuses 'r/index.html: refusing to replace a file that has been edited since tmrender wrote it; --force*' \
        check m --golden g --report r
    checks 1 '*' m --golden g --report r --force
    ends_with 1 '' grep Approved r/index.html
}

@test "a diff's report places cells and objects, on a slanted grid and in a world too" {
    local side
    for side in 1 2; do
        mkdir $side
        cp tiles.* $side/
        tile_map 1,2/3,$side orientation=isometric tilewidth=8 >$side/slanted.tmx
        tile_map 1,2/3,$side "$(objects visible=0 "<object id=\"1\" x=\"$side\" width=\"2\" height=\"3\"/>")" >$side/a.tmx
        tile_map 1,2/3,4 >$side/b.tmx
        world b.tmx@0,0 a.tmx@16,8 >$side/w.world
    done
    diffs 1 '*' 1 2 --report r
    report_is 'changed a.tmx * box (4, 4, 4, 4) cells (1, 1, 1, 1) * 0 to * 1 at (4, 4, 4, 4) object at (2, 0, 2, 3)
changed slanted.tmx * cells (1, 1, 1, 1) * at (4, 4, 8, 4)
changed w.world * box (20, 12, 4, 4) cells (1, 1, 1, 1) map a.tmx * at (20, 12, 4, 4) object at (18, 8, 2, 3)' r
}

@test "the report tells apart a world's members of one name" {
    local side
    for side in 1 2; do
        mkdir -p $side/{east,west}
        cp tiles.* $side/east
        cp tiles.* map.tmx $side/west
        tile_map 1,2/3,$side >$side/east/map.tmx
        world west/map.tmx@0,0 east/map.tmx@8,0 >$side/w.world
    done
    diffs 1 '*' 1/w.world 2/w.world --report r
    report_is '* cells (1, 1, 1, 1) map east/map.tmx *' r
}

@test "maps whose atlas has changed cost the report little more than one picture each" {
    local seed
    mkdir old
    for seed in {1..12}; do renders generate --cells 48x48 --seed "$seed" -o "old/$seed.tmx"; done
    cp -r old new
    /usr/bin/python3 - {old,new}/*.png <<'END'
import random, sys
from PIL import Image
for path in sys.argv[1:]:
    width, height = Image.open(path).size
    noise = random.Random(path.split("/")[0]).randbytes(3 * width * height)
    Image.frombytes("RGB", (width, height), noise).save(path)
END
    renders new -o pictures/
    diffs 1 '*12 changed*' old new --report r
    ends_with 0 '' test $(($(cat r/index.html r/*/* | wc -c) * 10)) -le $(($(cat pictures/* | wc -c) * 12))
}

# Twelve maps in old/ and new/, whose flat atlas has other colours in each.
recolored_project() {
    local seed
    mkdir old
    for seed in {1..12}; do renders generate --cells "$1" --seed "$seed" -o "old/$seed.tmx"; done
    cp -r old new
    /usr/bin/python3 - new/*.png <<'END'
import sys
from PIL import Image
for path in sys.argv[1:]:
    red, green, blue = Image.open(path).convert("RGB").split()
    Image.merge("RGB", (green, blue, red)).save(path)
END
}

@test "a picture with a large delta is kept as a mosaic, and both sides are rebuilt exactly" {
    local options
    recolored_project 16x16
    for options in '' '--crop 3,5,401,302' '--opacity *=0.5'; do
        # shellcheck disable=SC2086 # It is several arguments.
        {
            renders old/1.tmx $options -o old.png
            renders new/1.tmx $options -o new.png
            diffs 1 '*' old/1.tmx new/1.tmx $options --report r
        }
        report_is 'changed new/1.tmx thumbnail *' r new/1.tmx old.png new.png
    done
}

@test "flat art, whose pictures compress best, still costs the report little more than they do" {
    recolored_project 48x48
    renders new -o pictures/
    diffs 1 '*12 changed*' old new --report r
    ends_with 0 '' test $(($(cat r/index.html r/*/* | wc -c) * 10)) -le $(($(cat pictures/* | wc -c) * 12))
}

@test "a report has the same bytes on any number of threads" {
    local jobs
    python_script report_project .
    for jobs in 1 3 16; do diffs 2 '*' old new --jobs $jobs --report r$jobs; done
    diff -r r1 r3
    diff -r r1 r16
}

@test "swatches that are too many for memory pass through a temporary file, which is removed" {
    /usr/bin/python3 - <<'END'
import random
from PIL import Image
for name in "old", "new":
    Image.frombytes("RGB", (1200, 1000), random.Random(name).randbytes(3 * 1200 * 1000)).save(f"{name}.png")
END
    diffs 1 '*' old.png new.png --report r
    report_is 'changed new.png picture 1200x1000 *' r new.png old.png new.png
    ends_with 0 '' find r -name '.*'
}

# drive_page BROWSER
drive_page() {
    needs_full_suite "$1"
    python_script report_project .
    ends_with 2 '*mended.tmx*' "$TMRENDER" old -o old-pictures/
    ends_with 2 '*broken.tmx*' "$TMRENDER" new -o new-pictures/
    diffs 2 '*' old new --report r
    checks 2 '*' new --golden old-pictures --report c
    python_script report_page "$1" .
}

@test "a report of 300 entries works in Chromium, on a desktop and a phone" {
    drive_page chromium
}

@test "a report of 300 entries works in Firefox, on a desktop and a phone" {
    drive_page firefox
}
