#!/usr/bin/env bats
# The extension, in the real Tiled on a virtual screen. The tests press keys, and tiled_spy.js reports
# each dialog that comes up.

load helpers

setup() {
    needs_full_suite 'Tiled and Xvfb'
    skip_if_sanitized 'the extension is the same'
    isolate_git
    export SPY_LOG=$HOME/spy.log SPY_SCRIPT=$HOME/script.js
    EXTENSIONS=$HOME/.config/tiled/extensions
    GAME="$HOME/Île {des} \$mouettes"
    # Tiled's PATH is this folder alone.
    PROGRAMS=$HOME/programs
    mkdir -p "$EXTENSIONS" "$PROGRAMS" "$GAME/maps"
    cp "$REPO/tests/cli/tiled_spy.js" "$EXTENSIONS/a-spy.js"
    cp "$REPO/packaging/tiled/tmrender.js" "$EXTENSIONS"
    ln -s "$TMRENDER" "$EXTENSIONS/tmrender"
    # shellcheck disable=SC2016 # The script expands it.
    printf '%s\n' '#!/bin/sh' 'echo "$1" >"$HOME/opened"' >"$PROGRAMS/xdg-open"
    chmod +x "$PROGRAMS/xdg-open"
    # Tiled would otherwise go to the network.
    mkdir "$HOME/.config/mapeditor.org"
    printf '%s\n' '[Install]' CheckForUpdates=false DisplayNews=false >"$HOME/.config/mapeditor.org/tiled.conf"

    cd "$GAME" || return
    cp "$BATS_SUITE_TMPDIR"/fixtures/tiles.{png,tsx} maps
    tile_map 1,2/3,4 >maps/café.tmx
    tile_map 4,3/2,1 >maps/cave.tmx
    echo '{"folders": ["maps"]}' >game.tiled-project
}

teardown() {
    stop_tiled
}

# start_tiled MAP
start_tiled() {
    : >"$SPY_LOG"
    : >"$HOME/display"
    LINES_READ=0
    # Without -r, a key would repeat if the machine were slow to release it.
    Xvfb -displayfd 4 -screen 0 1280x800x24 -nolisten tcp -noreset -r 4>"$HOME/display" 3>&- &>/dev/null &
    SCREEN_PID=$!
    eventually has_lines "$HOME/display" 1
    DISPLAY=:$(<"$HOME/display")
    export DISPLAY
    env -i DISPLAY="$DISPLAY" HOME="$HOME" PATH="$PROGRAMS" XDG_RUNTIME_DIR="$HOME/run" LANG=C.UTF-8 \
        SPY_LOG="$SPY_LOG" SPY_SCRIPT="$SPY_SCRIPT" \
        DBUS_SESSION_BUS_ADDRESS=disabled: "$(command -v tiled)" --disable-opengl --new-instance "$GAME/$1" 3>&- &
    TILED_PID=$!
    next ready
    MAIN_WINDOW=$(window --class tiled)
}

stop_tiled() {
    local pid
    for pid in ${TILED_PID:-} ${SCREEN_PID:-}; do
        kill "$pid" || true
        wait "$pid" || true
    done
    unset TILED_PID SCREEN_PID
}

has_lines() {
    (($(wc -l <"$1") >= $2))
}

# window CRITERION...: waits for it to show, and prints its id.
window() {
    eventually xdotool search --onlyvisible "$@"
    xdotool search --onlyvisible --limit 1 "$@"
}

# next GLOB: the spy's next line.
next() {
    eventually has_lines "$SPY_LOG" $((++LINES_READ))
    assert_like "$(sed -n "${LINES_READ}p" "$SPY_LOG")" "$1"
}

# press KEY...: in the main window.
press() {
    xdotool windowfocus --sync "$MAIN_WINDOW" key "$@"
}

# menu LETTER: chooses the item of the File menu that has it underlined.
menu() {
    press alt+f "$1"
}

# dialog GLOB KEY [TEXT]: the next dialog matches the glob. Types the text over its suggestion, and presses the key.
dialog() {
    next "$1"
    xdotool windowfocus --sync "$(window --name "^tmrender $LINES_READ( |$)")"
    [[ -z ${3:-} ]] || xdotool type -- "$3"
    xdotool key "$2"
}

# says GLOB: the menu item ends with that message.
says() {
    dialog "alert: $1" Return
    next 'done'
}

# evaluates SCRIPT GLOB
evaluates() {
    echo "$1" >"$SPY_SCRIPT"
    press F12
    next "value: $2"
}

# same_picture IMAGE ARGUMENT...
same_picture() {
    renders "${@:2}" -o "$HOME/wanted.${1##*.}"
    "$TMRENDER" diff "$1" "$HOME/wanted.${1##*.}"
}

accept_size_and_animation() {
    dialog 'prompt: What size*' Return
    dialog 'prompt: Animate*' Return
}

opened() {
    next 'done'
    eventually grep -qxF "$GAME/$1/index.html" "$HOME/opened"
    [[ -s $1/index.html ]]
}

@test "a map is exported with the project's options, and the answers outlast Tiled" {
    echo '--overlay grid' >tmrender.args
    start_tiled maps/café.tmx
    menu m
    dialog 'prompt: Export to which image* (maps/café.png)' Return
    dialog 'prompt: What size* (1)' Return large
    dialog 'prompt: What size* (large)' Return 3
    dialog 'prompt: Animate* (no)' Return
    says "The image was exported. | $GAME/maps/café.png: 24 x 24 pixels"
    same_picture maps/café.png maps/café.tmx --overlay grid --scale 3

    menu m
    dialog 'prompt: Export to which image*' Return 'moving picture.gif'
    dialog 'prompt: What size* (3)' Return 40x80
    dialog 'prompt: Animate*' Return yes
    says '*/moving picture.gif: 40 x 40 pixels*'
    same_picture 'moving picture.gif' maps/café.tmx --overlay grid --scale 5 --animate

    stop_tiled
    rm 'moving picture.gif'
    start_tiled maps/café.tmx
    menu m
    dialog 'prompt: Export to which image* (moving picture.gif)' Return
    dialog 'prompt: What size* (40x80)' Return
    dialog 'prompt: Animate* (yes)' Escape
    next 'done'
    [[ ! -e 'moving picture.gif' ]]

    menu m
    dialog 'prompt: Export to which image*' Return maps/tiles.png
    dialog "confirm: Replace this file? | $GAME/maps/tiles.png" alt+y
    accept_size_and_animation
    says 'The image was not exported. | *tiles.png*'
    cmp maps/tiles.png "$BATS_SUITE_TMPDIR/fixtures/tiles.png"
}

@test "unsaved changes are saved with consent, or nothing is exported" {
    atlas_map tiles.png >maps/café.tmx
    renders maps/café.tmx -o "$HOME/before.png"
    start_tiled maps/café.tmx
    evaluates 'tiled.activeAsset.layerAt(0).opacity = 0.5' 0.5
    for item in m w v k t b; do
        menu "$item"
        dialog 'confirm: *Save all changes now? | café.tmx' alt+n
        next 'done'
    done
    same_picture "$HOME/before.png" maps/café.tmx
    [[ $(ls) == game.tiled-project?maps ]]

    menu m
    dialog 'confirm: *Save all changes now? | café.tmx' alt+y
    dialog 'prompt: Export to which image*' Return
    accept_size_and_animation
    says 'The image was exported.*'
    grep -q 'opacity="0.5"' maps/café.tmx
    same_picture maps/café.png maps/café.tmx

    evaluates 'tiled.activeAsset.tilesets[0].tileOffset = Qt.point(0, 2); tiled.activeAsset.modified' false
    menu m
    dialog 'confirm: *Save all changes now? | café.tmx' alt+y
    dialog 'prompt: Export to which image*' Escape
    next 'done'
    grep -q '<tileoffset x="0" y="2"' maps/café.tmx

    evaluates 'replaced.trigger = () => {}; tiled.activeAsset.layerAt(0).opacity = 1' 1
    menu m
    dialog 'confirm: *' alt+y
    says 'Nothing was done, because these files are still not saved. | café.tmx'
}

@test "the world that holds the map is found" {
    mkdir worlds
    world ../maps/cave.tmx@0,0 >worlds/below.world
    start_tiled maps/café.tmx
    menu w
    dialog 'confirm: *does not tell whether the world has unsaved changes.' alt+y
    dialog 'prompt: No world of the project holds this map.*' Escape
    next 'done'

    world ../maps/café.tmx@0,0 ../maps/cave.tmx@8,0 >worlds/coast.world
    menu w
    dialog 'confirm: *' alt+y
    dialog 'prompt: Export to which image* (worlds/coast.png)' Return
    accept_size_and_animation
    says '*/worlds/coast.png: 16 x 8 pixels'
    same_picture worlds/coast.png worlds/coast.world
}

@test "the project is the nearest folder with a project file or options" {
    echo '{"folders": ["maps"]}' >other.tiled-project
    echo '--require-layer Sky' >maps/tmrender.args
    rm maps/cave.tmx
    start_tiled maps/café.tmx
    menu k
    next 'error: café.tmx*Sky*'
    says 'The check found 1 error and 0 warnings.*'

    rm maps/tmrender.args
    menu k
    dialog 'prompt: Which project file* (game.tiled-project)' Return
    says 'The check found 0 errors and 0 warnings.*'

    evaluates 'tiled.close(tiled.activeAsset)' true
    menu k
    says "Open one of the project's maps first, or save the new one."
    menu m
    says 'Open a map first, or save the new one.'
}

@test "of all the maps, only those that changed are drawn again" {
    start_tiled maps/café.tmx
    menu v
    dialog 'prompt: Export all maps to which folder* (previews)' Return
    says "2 images drawn, 0 up to date. | $GAME/previews"
    [[ $(files_in previews) == 'maps/café.png maps/cave.png' ]]
    # Freeing the last run's Process must not disturb the next.
    evaluates 'gc()' undefined

    tile_map 1,1/1,1 >maps/cave.tmx
    atlas_map '&lt;b>gone.png' >maps/broken.tmx
    menu v
    dialog 'prompt: *' Return
    says '1 image drawn, 1 up to date, 1 failed. | */previews | *broken.tmx*<b>gone.png*'
    same_picture previews/maps/cave.png maps/cave.tmx
}

# activate_issue KEY...: clicks at the foot of the Issues view, moves to a row with those keys, and presses Enter.
activate_issue() {
    local height
    height=$(xdotool getwindowgeometry --shell "$MAIN_WINDOW" | sed -n 's/^HEIGHT=//p')
    # Each click is in a new place, so that no two make a double click.
    xdotool mousemove --window "$MAIN_WINDOW" $((20 * LINES_READ)) $((height - 40)) click 1
    press "$@" Return
    next activated
}

@test "findings go to the Issues view, and lead to their cell, object or tile" {
    map "$TILES" "$(layer 1,2/99,4 id=1)" \
        "$(element group id=2 "$(objects id=3 '<object id="7" x="120" y="-200"/>')")" >maps/cave.tmx
    tileset tiles.png '<tile id="2"><animation><frame tileid="50" duration="9"/></animation></tile>' >maps/water.tsx
    start_tiled maps/café.tmx
    # View > Views and Toolbars > Issues
    press alt+v Right Down Down Return
    menu k
    next 'error: maps/cave.tmx:*: * \[missing-tile]'
    next 'warn: maps/cave.tmx:*: * \[outside-map]'
    next 'error: maps/water.tsx:*'
    says 'The check found 2 errors and 1 warning. | Double-click one in *'

    activate_issue Home
    evaluates 'var map = tiled.activeAsset; [map.fileName, map.currentLayer.name, map.selectedArea.boundingRect]' \
        "$GAME/maps/cave.tmx,Ground,QRect(0, 1, 1, 1)"
    activate_issue Home Down
    # The view scrolls by whole pixels of the screen.
    evaluates 'var center = tiled.mapEditor.currentMapView.center;
        [tiled.activeAsset.selectedObjects[0].id, Math.hypot(center.x - 120, center.y + 200) < 2]' 7,true
    activate_issue Home Down Down
    evaluates '[tiled.activeAsset.fileName, tiled.activeAsset.selectedTiles[0].id]' "$GAME/maps/water.tsx,2"
}

@test "the comparison with the last commit opens, once there are git and a commit" {
    start_tiled maps/café.tmx
    menu t
    dialog 'prompt: Write the report to which folder* (map-changes)' Return
    says 'The maps could not be compared. | git is needed*PATH*'
    ln -s "$(command -v git)" "$PROGRAMS"
    menu t
    dialog 'prompt: *' Return
    says 'The maps could not be compared. | *repository*'
    [[ ! -e $HOME/opened ]]

    git init --quiet
    commit
    tile_map 1,1/1,1 >maps/cave.tmx
    menu t
    dialog 'prompt: *' Return
    opened map-changes
    grep -q cave.tmx map-changes/index.html

    # The report shows a broken map too.
    atlas_map gone.png >maps/cave.tmx
    menu t
    dialog 'prompt: *' Return broken
    opened broken
    grep -q gone.png broken/index.html
}

@test "the web map opens, and a missing program or browser is named" {
    rm "$EXTENSIONS/tmrender" game.tiled-project
    start_tiled maps/café.tmx
    menu b
    dialog 'prompt: Write the web map to which folder* (web-map)' Return ../site
    says "The program tmrender could not be started. | Put it on the PATH, or at $EXTENSIONS/tmrender"

    ln -s "$TMRENDER" "$PROGRAMS/tmrender"
    menu b
    dialog 'prompt: * (../site)' Return
    opened site
    [[ -s site/café/0/0/0.png && -s site/cave/0/0/0.png ]]

    rm "$PROGRAMS/xdg-open"
    atlas_map gone.png >maps/cave.tmx
    menu b
    dialog 'prompt: *' Return
    dialog 'confirm: Some pages are missing or out of date.* | *cave.tmx*gone.png*' alt+y
    says "No browser could be started. Open this page yourself. | $GAME/site/index.html"
}

@test "a later Tiled's project, worlds and file dialogs are used" {
    mkdir "$HOME/elsewhere"
    cp -r maps "$HOME/elsewhere/levels"
    echo '{"folders": ["levels"]}' >"$HOME/elsewhere/other.tiled-project"
    echo '--scale 2' >"$HOME/elsewhere/tmrender.args"
    world "$GAME/maps/café.tmx@0,0" "$GAME/maps/cave.tmx@0,8" >"$HOME/tall.world"
    start_tiled maps/café.tmx
    evaluates "Object.assign(replaced, {
        projectFilePath: '$HOME/elsewhere/other.tiled-project',
        worlds: [{ fileName: '$HOME/tall.world', modified: false, containsMap: map => map.endsWith('/café.tmx') }],
        promptSaveFile: suggestion => suggestion,
        promptDirectory: suggestion => File.exists(suggestion) ? suggestion : '',
    })" '*'
    menu w
    accept_size_and_animation
    says "* | $HOME/tall.png: 8 x 16 pixels"
    menu v
    says "2 images drawn, 0 up to date. | $HOME/elsewhere/previews"
    same_picture "$HOME/elsewhere/previews/levels/cave.png" maps/cave.tmx --scale 2

    evaluates 'tiled.worlds[0].modified = true' true
    menu w
    dialog 'confirm: *Save all changes now? | tall.world' alt+n
    next 'done'
}
