#!/usr/bin/env bats
# Where --overlay names puts labels that would overlap.

load helpers

# gates X,Y...: a 200 x 200 map with an object named Gate at each place.
gates() {
    local place items=()
    for place; do
        items+=("<object name=\"Gate\" x=\"${place%,*}\" y=\"${place#*,}\" width=\"40\" height=\"20\"/>")
    done
    map width=5 height=5 tilewidth=40 tileheight=40 "$(objects "${items[@]}")"
}

# labelled_alike PLACES PLACES: the two lists of gates give the same labels.
labelled_alike() {
    # shellcheck disable=SC2086 # Each list is split into its places.
    gates $1 >first.tmx && gates $2 >second.tmx
    renders first.tmx --overlay names --hide-shapes -o first.png
    renders second.tmx --overlay names --hide-shapes -o second.png
    images 'same first.png second.png'
}

@test "a label that would overlap another moves a line up" {
    labelled_alike '80,100 80,100' '80,100 80,84'
}

@test "a label that touches no other keeps its place, even if an earlier one wants it" {
    labelled_alike '80,100 80,100 80,84' '80,100 80,116 80,84'
}

@test "labels stay within the picture when they move" {
    labelled_alike '80,0 80,0' '80,0 80,34'
}

@test "labels with no room near their object are left out" {
    labelled_alike "$(yes 80,100 | head -50)" '80,100 80,84 80,116 80,132 80,68'
}

@test "a crop has the labels of the whole, though what moved them lies far outside it" {
    local x items=()
    for ((x = 0; x < 6000; x += 20)); do
        items+=("<object name=\"Gate\" x=\"$x\" y=\"50\" width=\"40\" height=\"20\"/>")
    done
    map width=150 height=2 tilewidth=40 tileheight=40 "$(objects "${items[@]}")" >chain.tmx
    renders chain.tmx --overlay names -o whole.png
    for x in 0 1 2; do
        renders chain.tmx --overlay names --crop $((x * 2000)),0,2000,80 -o "part$x-0.png"
    done
    images 'joined whole.png part{x}-{y}.png'
}
