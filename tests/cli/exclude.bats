#!/usr/bin/env bats
# --exclude: what a search of folders passes over.

load helpers

make_maps() {
    mkdir -p maps/wip/deep maps/town/wip
    for name in a a.bak wip/b wip/deep/c town/a town/wip/d; do
        atlas_map "$PWD/tiles.png" >"maps/$name.tmx"
    done
}

# leaves 'NAME...' ARGUMENT...: the pictures that a batch of maps/ gives.
leaves() {
    rm -rf out
    renders maps -o out/ "${@:2}"
    assert_like "$(find out -type f -printf '%P\n' | LC_ALL=C sort | sed 's/.png$//' | xargs)" "$1"
}

@test "a glob is tried on the name, and on the path below the folder" {
    make_maps
    leaves 'a.bak a town/a' --exclude wip
    leaves 'a town/a' --exclude wip/ --exclude '*.bak.tmx'
    leaves 'a.bak a town/a town/wip/d' --exclude 'wip/*'
    leaves 'a.bak a town/a town/wip/d' --exclude ./wip
    leaves 'a.bak a town/wip/d wip/deep/c' --exclude '*/?.tmx'
    leaves 'a.bak a town/a' --exclude '**/wip/**'
}

@test "an excluded map is not read, and one that is named is not excluded" {
    make_maps
    echo broken >maps/wip/b.tmx
    leaves 'a.bak a town/a' --exclude wip
    leaves 'a.bak a c town/a' --exclude wip --exclude c.tmx maps/wip/deep/c.tmx
}

@test "an excluded map's golden is not unclaimed, but a deleted map's is" {
    make_maps
    rm maps/town/a.tmx
    for golden in goldens 'flat/{name}-{layer}.png'; do
        ends_with 0 '*5 updated' "$TMRENDER" check maps --golden "$golden" -u
        ends_with 0 '2 passed, 0 failed' "$TMRENDER" check maps --golden "$golden" -u --prune --exclude wip
    done
    rm maps/a.bak.tmx
    ends_with 1 'FAIL goldens/a.bak.png: *1 passed, 1 failed' "$TMRENDER" check maps --golden goldens --exclude wip
}

@test "a command that searches no folder warns of it, unless it comes from an @FILE" {
    echo '--exclude drafts/' >shared.args
    warns '--exclude has no effect on generate' generate --cells 4 -o typed.tmx --exclude drafts/
    renders generate --cells 4 -o new.tmx @shared.args
}
