#!/usr/bin/env bats
# --watch. A test polls for the state that it expects. To show that something did not happen, it
# waits until the program has dealt with every save.

load helpers

# Bats shows the log only if the test has failed.
teardown() {
    [[ -n ${WATCH:-} ]] || return 0
    kill "$WATCH" 2>/dev/null || true
    wait "$WATCH" || true
    cat log
}

# The main thread is blocked in poll() or ppoll() on one descriptor, with no time limit. A save wakes
# it before the saving call returns, so every earlier save has been dealt with. The state is read
# first, since a thread that is being woken still shows its call.
is_waiting() {
    local state count limit
    read -r _ _ state _ <"/proc/$WATCH/stat"
    read -r _ _ count limit _ <"/proc/$WATCH/syscall"
    [[ $state == S && $count == 0x1 && $limit =~ ^0x(0|f+)$ ]]
}

start_watch() {
    "$TMRENDER" "$@" --watch >log 2>&1 3>&- &
    WATCH=$!
}

# The same, and it lists each read in the file "trace". Only reads stop the program, since
# is_waiting would take a stop in poll() for a wait.
start_traced_watch() {
    strace -D -f -y --seccomp-bpf -e trace=read,pread64 -o trace \
        "$TMRENDER" "$@" --watch >log 2>&1 3>&- &
    WATCH=$!
}

# Watches m/, which starts with a.tmx and b.tmx. yellow.tmx is another map, drawn as yellow.png.
watch_project() {
    mkdir -p m
    cp tiles.{tsx,png} m
    cp map.tmx m/a.tmx
    cp map.tmx m/b.tmx
    tile_map 4,4/4,4 >yellow.tmx
    renders yellow.tmx -o yellow.png
    start_watch m -o "${1:-out}/" "${@:2}"
    eventually is_waiting
    cmp "${1:-out}/a.png" expected.png
    cmp "${1:-out}/b.png" expected.png
}

# logged COUNT REGEXP
logged() {
    [[ $(grep -c -e "$2" log) == "$1" ]]
}

# Has b.png drawn again, and returns once the program has nothing left to do.
let_a_round_pass() {
    local folder=${1:-out}
    eventually is_waiting
    rm "$folder/b.png"
    touch m/b.tmx
    eventually is_waiting
    [[ -e $folder/b.png ]]
}

# The process is not woken at all for a while. ThreadSanitizer has a thread of its own that wakes
# ten times a second, so there the check is left out.
is_idle() {
    [[ -z ${TSAN_OPTIONS:-} ]] || return 0
    local before
    before=$(cat "/proc/$WATCH"/task/*/status | grep ctxt_switches)
    sleep 0.3
    [[ $(cat "/proc/$WATCH"/task/*/status | grep ctxt_switches) == "$before" ]]
}

@test "a save redraws its own map alone, whether it is written in place or renamed" {
    watch_project
    other=$(stat -c '%i %y' out/b.png)
    cat yellow.tmx >m/a.tmx
    eventually cmp -s out/a.png yellow.png
    cp map.tmx m/a.tmx.new
    mv m/a.tmx.new m/a.tmx
    eventually cmp -s out/a.png expected.png
    mv m/a.tmx m/a.tmx~
    cp yellow.tmx m/a.tmx
    eventually cmp -s out/a.png yellow.png
    eventually is_waiting
    assert_like "$(stat -c '%i %y' out/b.png)" "$other"
}

@test "a broken save prints its error each time, and keeps the old picture" {
    watch_project
    for count in 1 2; do
        head -c 60 map.tmx >half
        mv half m/a.tmx
        eventually logged "$count" '^tmrender: m/a.tmx'
        let_a_round_pass
        logged "$count" '^tmrender: m/a.tmx'
        cmp out/a.png expected.png
    done
    cp yellow.tmx m/a.tmx
    eventually cmp -s out/a.png yellow.png
}

@test "a warning comes again with each save that earns it" {
    watch_project out --allow-missing
    for count in 1 2; do
        atlas_map lost.png >new
        mv new m/a.tmx
        eventually is_waiting
        logged "$count" 'warning: .*lost.png'
    done
}

@test "a file that is written in two halves, and the last of a burst of saves, are drawn" {
    watch_project
    {
        head -c 60 yellow.tmx
        let_a_round_pass >&2
        tail -c +61 yellow.tmx
    } >m/a.tmx
    eventually cmp -s out/a.png yellow.png
    for _ in {1..50}; do
        cat yellow.tmx >m/a.tmx
        cat map.tmx >m/a.tmx
    done
    let_a_round_pass
    eventually cmp -s out/a.png expected.png
}

@test "new maps and folders are drawn, and removed ones are no error" {
    watch_project
    mkdir -p m/new/deep
    atlas_map ../../tiles.png >m/new/deep/c.tmx
    eventually cmp -s out/new/deep/c.png expected.png
    rm -r m/new m/a.tmx
    let_a_round_pass
    : >log
    let_a_round_pass
    diff /dev/null log
    mv m old
    mkdir m
    cp tiles.{tsx,png} m
    cp yellow.tmx m/a.tmx
    eventually cmp -s out/a.png yellow.png
}

@test "a save reads no other map" {
    skip_if_sanitized 'sanitizers do not run under strace'
    mkdir m
    cp tiles.{tsx,png} m
    tee m/{a,b}.tmx <map.tmx >/dev/null
    start_traced_watch m -o out/
    let_a_round_pass
    reads=$(grep -c m/a.tmx trace)
    let_a_round_pass
    let_a_round_pass
    assert_like "$(grep -c m/a.tmx trace)" "$reads"
}

@test "maps that are not read again still count for selectors, and follow a file of arguments" {
    echo '--hide-layer Rare' >arguments
    mkdir m
    sed 's/<layer [^>]*/<layer name="Rare" width="2" height="2"/' map.tmx >m/a.tmx
    cp map.tmx m/b.tmx
    cp tiles.{tsx,png} m
    start_watch m @arguments -o out/
    let_a_round_pass
    let_a_round_pass
    diff /dev/null log
    echo '--hide-layer Rare --hide-layer Rarer' >arguments
    eventually grep -q 'Rarer.*Rare.* in any input' log
}

@test "an atlas that a tileset comes to name is protected, though no map was saved" {
    watch_project
    let_a_round_pass
    sed 's|tiles.png|../out/b.png|' tiles.tsx >m/tiles.tsx
    eventually grep -q 'out/b.png: refusing to overwrite an input' log
}

@test "a folder with no map yet is watched" {
    mkdir m
    start_watch m -o out/
    eventually is_waiting
    cp map.tmx tiles.{tsx,png} m
    eventually cmp -s out/map.png expected.png
}

@test "an atlas is followed outside the folder, and so is one in a folder that is yet to come" {
    mkdir m
    atlas_map ../art/new/tiles.png >m/a.tmx
    start_watch m -o out/
    eventually logged 1 tiles.png
    mkdir -p art/new
    cp tiles.png art/new
    eventually cmp -s out/a.png expected.png
    images 'paint art/new/tiles.png 2 kkggbbyyrg/kkggbbyyby'
    renders m/a.tmx -o fresh.png
    eventually cmp -s out/a.png fresh.png
}

@test "a folder on the way to an atlas may be replaced, and later saves are seen" {
    mkdir -p m assets/img/tiles new/img/tiles
    cp tiles.png assets/img/tiles
    images 'paint new/img/tiles/tiles.png 2 kkggbbyyrg/kkggbbyyby'
    atlas_map new/img/tiles/tiles.png >new.tmx
    renders new.tmx -o fresh.png
    atlas_map "$PWD/assets/img/tiles/tiles.png" >m/a.tmx
    cd m
    start_watch a.tmx -o ../out/a.png
    eventually is_waiting
    cmp ../out/a.png ../expected.png
    mv ../assets ../old
    mv ../new ../assets
    eventually cmp -s ../out/a.png ../fresh.png
    cp ../tiles.png ../assets/img/tiles
    eventually cmp -s ../out/a.png ../expected.png
}

@test "an image that takes the place of one named without its extension is noticed" {
    mkdir m
    cp tiles.png m
    atlas_map tiles >m/a.tmx
    start_watch m -o out/
    eventually cmp -s out/a.png expected.png
    images 'paint other.png 2 kkggbbyyrg/kkggbbyyby'
    atlas_map other.png >other.tmx
    renders other.tmx -o fresh.png
    cp other.png m/tiles.bmp
    eventually cmp -s out/a.png fresh.png
}

@test "a symbolic link is followed, and may be made to lead elsewhere" {
    mkdir m one two links
    cp map.tmx one/c.tmx
    cp map.tmx two/c.tmx
    ln -s ../one links/current
    ln -s ../links/current/c.tmx m/c.tmx
    watch_project
    eventually cmp -s out/c.png expected.png
    cat yellow.tmx >one/c.tmx
    eventually cmp -s out/c.png yellow.png
    ln -sfn ../two links/current
    eventually cmp -s out/c.png expected.png
}

@test "a pattern's new map, a file of arguments, a list of inputs and a font are followed" {
    mkdir fonts
    cp map.tmx a0_0.tmx
    pattern_world 'a(\d+)_(\d+)\.tmx' >all.world
    text_map Hello 'fontfamily="DejaVu Serif"' >text.tmx
    echo all.world >list
    echo '-q --font-dir fonts' >options
    start_watch @options --files-from list -o out/
    for change in : 'cp map.tmx a1_0.tmx' 'echo --scale 2 >>options' 'echo text.tmx >>list' \
        "mkdir fonts/new && cp $DEJAVU/DejaVuSerif.ttf fonts/new"; do
        eval "$change"
        renders @options --files-from list -o fresh/
        eventually diff -r out fresh
    done
}

@test "an image that a file property names stays protected when another map is saved" {
    mkdir m base
    cp tiles.{tsx,png} base
    cp tiles.png base/a.png
    cp map.tmx m/b.tmx
    map '<properties><property name="art" type="file" value="a.png"/></properties>' \
        "$TILES" "$(layer 1,2/3,4)" >m/a.tmx
    start_watch m --base-dir base -o base/
    eventually test -e base/b.png
    let_a_round_pass base
    cmp base/a.png tiles.png
}

@test "a font that is installed is noticed without a save" {
    echo "<fontconfig><dir>$PWD/home/fonts</dir><cachedir>$PWD/cache</cachedir></fontconfig>" >fonts.conf
    export FONTCONFIG_FILE=$PWD/fonts.conf
    mkdir home new
    cp "$DEJAVU/DejaVuSerif.ttf" new
    text_map Hello 'fontfamily="DejaVu Serif"' >text.tmx
    renders text.tmx --font-dir new -o serif.png
    start_watch text.tmx -o out/
    eventually test -e out/text.png
    eventually is_waiting
    logged 1 'DejaVu Serif'
    mv new home/fonts
    eventually cmp out/text.png serif.png
}

@test "with its outputs, depfile and log among the maps, it comes to rest" {
    watch_project m --depfile m/all.d --font-dir .
    text_map Hello 'fontfamily="DejaVu Serif"' >m/text.tmx
    eventually test -e m/text.png
    let_a_round_pass m
    eventually is_idle
}

@test "with --incremental, the first round leaves alone what is up to date" {
    cp map.tmx new.tmx
    renders map.tmx --incremental -o out/
    before=$(stat -c '%i %y' out/map.png)
    start_watch map.tmx new.tmx --incremental --jobs 1 -o out/
    eventually is_waiting
    [[ -e out/new.png ]]
    assert_like "$(stat -c '%i %y' out/map.png)" "$before"
}

@test "a pyramid follows its map, even one that is broken at first" {
    echo '<map' >a.tmx
    start_watch pyramid a.tmx -o out
    eventually logged 1 '^tmrender: a.tmx'
    for cells in 1,2/3,4 4,4/4,4; do
        tile_map "$cells" >a.tmx
        renders pyramid a.tmx -o fresh
        eventually diff -r out fresh
    done
}

@test "a site among its own maps follows saves, new maps and removed ones, and comes to rest" {
    mkdir m
    cp tiles.{tsx,png} m
    start_watch pyramid m --markers '*' -o m/site
    for change in 'cp map.tmx m/a.tmx' 'cp map.tmx m/b.tmx' 'tile_map 4,4/4,4 >m/a.tmx' 'rm m/b.tmx'; do
        eval "$change"
        "$TMRENDER" pyramid -q m --exclude site --markers '*' -o fresh
        eventually diff -r m/site fresh
    done
    eventually is_idle
}

@test "what cannot be watched, or is asked for wrongly, is refused at once" {
    refuses "--watch needs files that can be read again, and '-' is a stream" - --watch -o out.png
    refuses "--watch needs files * '-' is a stream" --files-from - --watch -o out/
    refuses "--watch keeps files up to date, and the output '-' is a stream" map.tmx --watch -o -
    refuses 'no output was given*' map.tmx --watch
}

@test "after random edits, the pictures are those of a fresh run" {
    python_script random_edits "$TMRENDER" "$DEJAVU" watch 2 60
}

@test "a thousand saves take no more memory or files than a hundred" {
    needs_full_suite "a minute"
    skip_if_sanitized "the sanitizer holds on to freed memory"
    # With huge pages, touching one more byte can add 2 MiB. 41 is PR_SET_THP_DISABLE.
    cat >small-pages <<END
#!/usr/bin/python3
import ctypes, os, sys
ctypes.CDLL(None).prctl(41, 1, 0, 0, 0)
os.execv("$TMRENDER", sys.argv)
END
    chmod +x small-pages
    TMRENDER=./small-pages watch_project
    text_map Hello 'fontfamily="DejaVu Serif"' >m/text.tmx
    for save in {1..1000}; do
        touch m/text.tmx
        ((save % 10)) || echo "<broken$save" >m/a.tmx
        let_a_round_pass
        ((save == 100 || save == 1000)) || continue
        eventually is_idle
        # The pages of the program's own files are left out, since the kernel adds and drops those.
        kib+=("$(awk '/^RssAnon/ { print $2 }' "/proc/$WATCH/status")")
        files+=("$(find "/proc/$WATCH/fd" | wc -l)")
    done
    echo "KiB: ${kib[*]}; files: ${files[*]}"
    ((kib[1] < kib[0] + 512 && files[1] == files[0]))
}
