#!/usr/bin/env bats
# tmrender check, with its JUnit file.

load helpers
load comparing

# Makes maps/a.tmx, maps/b.tmx and maps/deep/c.tmx, and their goldens.
project() {
    mkdir -p maps/deep
    cp tiles.* maps
    cp tiles.* maps/deep
    tee maps/a.tmx maps/b.tmx <map.tmx >maps/deep/c.tmx
    checks 0 $'UPDATED maps/a.tmx: goldens/a.png: written\n*c.png: written\n0 passed, 0 failed, 3 updated' \
        maps --golden goldens --update
}

# junit_is FILE EXPECTED: the counts, and then each case's name and fault.
junit_is() {
    assert_like "$(/usr/bin/python3 -c 'import sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.argv[1]).find("testsuite")
print(*(suite.get(count) for count in ("tests", "failures", "errors")))
for case in suite:
    print(case.get("name"), *(fault.tag + ": " + fault.get("message") for fault in case))' "$1")" "$2"
}

@test "the sample maps look like their goldens" {
    checks 0 '2 passed, 0 failed' "$SAMPLES" --golden "$REPO/testdata/goldens"
}

@test "a passing check writes nothing, even with --update" {
    project
    local before
    before=$(folder_state)
    checks 0 '3 passed, 0 failed' maps --golden goldens
    checks 0 '3 passed, 0 failed' maps/ --golden goldens/ -u
    diff <(echo "$before") <(folder_state)
    cmp goldens/deep/c.png expected.png
}

@test "changed and missing goldens fail in order, and --update rewrites only those" {
    project
    tile_map 1,2/3,1 >maps/a.tmx
    rm goldens/deep/c.png
    images 'paint goldens/b.png 4 rg/by RGB'
    cp goldens/b.png kept.png
    local jobs
    for jobs in 1 4; do
        checks 1 'FAIL maps/a.tmx: goldens/a.png: 16 pixels differ by up to 255 levels, within 4,4,4,4
FAIL maps/deep/c.tmx: goldens/deep/c.png: the golden is missing; --update writes it
1 passed, 2 failed' maps --golden goldens -j "$jobs"
    done
    checks 0 '1 passed, 0 failed' maps/a.tmx --golden goldens --ignore 4,4,4,4
    checks 0 '*1 passed, 0 failed, 2 updated' maps --golden goldens -u
    checks 0 '3 passed, 0 failed' maps --golden goldens
    cmp goldens/b.png kept.png
}

@test "a golden may be one image, a template or another format" {
    map "$TILES" "$(layer 1,2/3,4)" "$(layer 0,0/0,1 name=../Top)" >two.tmx
    checks 0 '1 passed, 0 failed' map.tmx --golden expected.png
    checks 0 '*2 updated' two.tmx --golden 'parts/{layer}.webp' -u
    checks 0 '2 passed, 0 failed' two.tmx --golden 'parts/{layer}.webp' --junit parts.xml
    junit_is parts.xml $'2 0 0\ntwo.tmx: parts/Ground.webp\ntwo.tmx: parts/*Top.webp'
    checks 1 'FAIL*size changed from 8x8 to 16x16*' map.tmx --golden expected.png --scale 2
}

@test "shards share the maps between them" {
    project
    local shard
    for shard in 1/2 2/2; do
        "$TMRENDER" check maps --golden goldens --shard "$shard"
    done >said
    assert_like "$(awk '{ passed += $1 } END { print NR, passed }' said)" '2 3'
}

@test "a golden that is cut or damaged anywhere is an error, never a pass" {
    local count
    count=$(/usr/bin/python3 -c 'import os, shutil
png = open("expected.png", "rb").read()
cut = [png[:i] for i in range(len(png))]
flipped = [png[:i] + bytes([png[i] ^ 1]) + png[i + 1:] for i in range(len(png))]
os.mkdir("goldens")
for i, data in enumerate(cut + flipped):
    shutil.copy("map.tmx", f"bad{i}.tmx")
    open(f"goldens/bad{i}.png", "wb").write(data)
print(i + 1)')
    checks 2 "tmrender: goldens/bad*0 passed, $count failed" bad*.tmx --golden goldens --junit same.xml
    checks 2 "*0 passed, $count failed" bad*.tmx --golden goldens --scale 0.5 --junit smaller.xml
    junit_is same.xml "$count 0 $count"$'\n*'
    cmp same.xml smaller.xml
}

@test "--update mends a damaged golden, but replaces nothing else" {
    head -c 60 expected.png >bad.png
    checks 0 '*1 updated' map.tmx --golden bad.png -u
    cmp bad.png expected.png
    echo 'version https://git-lfs.github.com/spec/v1' >bad.png
    fails_cleanly "bad.png: this is a Git LFS pointer*" "$TMRENDER" check map.tmx --golden bad.png -u
    fails_cleanly 'tiles.png: refusing to overwrite an input*' "$TMRENDER" check map.tmx --golden tiles.png -u
}

@test "a map that fails is status 2, and the rest are checked and in the JUnit file" {
    project
    atlas_map gone.png >maps/a.tmx
    tile_map 1,2/3,1 >maps/b.tmx
    checks 2 $'tmrender: maps/a.tmx*gone.png*\nERROR maps/a.tmx\nFAIL maps/b.tmx*\n1 passed, 2 failed' \
        maps --golden goldens --junit results.xml
    junit_is results.xml \
        $'3 1 1\nmaps/a.tmx error: *gone.png*\nmaps/b.tmx failure: goldens/b.png: 16 pixels*\nmaps/deep/c.tmx'
}

@test "the report and the JUnit file destroy nothing" {
    project
    mkdir -p site
    echo mine >site/index.html
    refuses 'site/index.html: refusing to replace*' check maps --golden goldens --report site
    refuses 'maps/a.tmx: refusing to overwrite an input*' check maps --golden goldens --junit maps/a.tmx
    refuses 'goldens/a.png: refusing to overwrite a golden' check maps --golden goldens --junit goldens/a.png
    refuses 'old.png: refusing to replace a file that tmrender did not write*' check maps --golden goldens --junit old.png
    refuses 'a.jpg: goldens in this format lose detail*' check map.tmx --golden a.jpg --update
    refuses '*would both be written*' check maps --golden goldens --junit r/index.html --report r
    refuses 'no goldens were given*' check maps
    refuses 'no map was given*' check --golden goldens
}

@test "a huge golden is checked and reported in bounded memory" {
    skip_if_sanitized "the sanitizers take memory of their own"
    renders map.tmx --scale 700 -o vast.png
    tile_map 1,2/3,1 >map.tmx
    ends_with 1 'FAIL*7840000 pixels*' \
        within 64 check map.tmx --golden vast.png --scale 700 --report report
}

@test "names stay text in the JUnit file and the report" {
    local name=$'"\'><script>alert(1)<!-- $x #?%20 &amp;\n{data}\e\xff'
    project
    cp goldens/a.png "goldens/$name.png"
    tile_map 1,2/3,1 >"maps/$name.tmx"
    map "$TILES" "$(layer 9 'name=&lt;/script&gt;&lt;img src=x&gt;')" "$(image_layer gone.png)" >maps/b.tmx
    mv goldens/deep/c.png 'goldens/<b>.png'
    checks 2 '*1 passed, 4 failed' maps --golden goldens --report report --junit results.xml
    junit_is results.xml "5 3 1?maps/$(printf %q "${name%%$'\n'*}")?{data}*.tmx failure*</script><img src=x>*"
    assert_like "$(grep -ac '<script>alert\|<img src=x' report/index.html)" 0
    needs_full_suite Chromium
    mv report 'moved #1'
    rm -r goldens maps
    python_script report_names 'moved #1/index.html'
}
