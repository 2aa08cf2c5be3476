#!/usr/bin/env bats
# An option works the same in every command, or else gets a warning.

load helpers

@test "an option for bare grids warns unless an input is one" {
    warns "--palette has no effect on Tiled's maps; it is for bare grids" map.tmx --palette 0=red -o out.png
    cmp out.png expected.png
    warns '--cell has no effect*' pyramid map.tmx --cell 4 -o web
    ends_with 0 '*--columns has no effect*' "$TMRENDER" check map.tmx --columns 4 --golden expected.png
    ends_with 0 '*--columns has no effect*' "$TMRENDER" info map.tmx --columns 4
    echo 0,0 >grid.csv
    renders map.tmx grid.csv --palette 0=red --hide-shapes -o out/
    renders map.tmx --palette 0=red --quiet -o out.png
}

@test "an option for Tiled's maps warns if no input is one" {
    echo 0,0 >grid.csv
    warns '--hide-shapes has no effect on bare grids' grid.csv --palette 0=red --hide-shapes -o out.png
    warns '--base-dir has no effect on bare grids' grid.csv --palette 0=red --base-dir . -o out.png
    warns '--hide-shapes has no effect on a generated map' generate --cells 4 --hide-shapes -o out.png
    warns '--scale has no effect when the output is a map' generate --cells 4 --orientation isometric --scale 2 -o new.tmx
    ends_with 0 '*--scale has no effect on two images*' "$TMRENDER" diff expected.png expected.png --scale 2
}

@test "an option warns if the format, or the lack of another option, leaves it idle" {
    warns '--channels has no effect on this format*' map.tmx --channels rgba -o a.webp
    warns '--quality has no effect on this format*' map.tmx --quality 50 -o out/
    warns '--compression has no effect on this format*' --compression small map.tmx out.bmp
    renders map.tmx --quality 50 --format jpeg -o out/
    warns '--frame-duration has no effect without --frames' map.tmx --frame-duration 5 -o out.png
    warns '--null has no effect without --files-from' map.tmx -0 -o out.png
}

@test "--exclude warns if nothing is searched, or it starts with the folder" {
    warns '--exclude has no effect, since no folder is searched' map.tmx --exclude '*.tmx' -o out.png
    mkdir maps
    cp map.tmx tiles.* maps
    warns "--exclude 'maps/wip' has no effect on maps, *; try 'wip'" maps --exclude maps/wip -o out/
}

@test "every command gives the same picture for the same options" {
    tile_map 1,2,3/4,5,1 "$(objects '<object class="Exit" width="8" height="4"/><object class="Room" x="3" width="6" height="6"/>')" >exits.tmx
    for options in '--fill 32x32 --hide-class Exit' '--size 9x3 --show-class Exit' '--crop-object room --fill 20x32'; do
        read -r -a words <<<"$options"
        renders exits.tmx "${words[@]}" -o out.png
        ends_with 0 '1 passed, 0 failed' "$TMRENDER" check exits.tmx "${words[@]}" --golden out.png
        "$TMRENDER" diff exits.tmx out.png "${words[@]}"
        images "size out.png $("$TMRENDER" info exits.tmx "${words[@]}" --json |
            /usr/bin/python3 -c 'import json, sys; print("{width}x{height}".format(**json.load(sys.stdin)))')"
    done
    renders exits.tmx --fill 32 --hide-class Exit -o out.png
    renders pyramid exits.tmx --fill 32 --hide-class Exit --piece-size 32 -o web
    renders generate --cells 3 --fill 7x5 -o made.png
    images 'same web/0/0/0.png out.png' 'size made.png 7x5'
}

@test "lint warns of an option that shapes a picture" {
    ends_with 0 $'*--hide-layer has no effect on lint\nchecked *' "$TMRENDER" lint map.tmx --hide-layer Ground
}

@test "another command's option is passed over in silence if it comes from a file" {
    echo '--golden goldens/ --update --markers npc --scale 2 --exclude wip -o out.png' >all.args
    ends_with 0 'Picture: 16 x 16*' "$TMRENDER" info map.tmx @all.args
    [[ $("$TMRENDER" info map.tmx @all.args 2>&1 >/dev/null) == '' && ! -e out.png ]]
    echo '--golden goldens/ --update --markers npc' >all.args
    renders_like expected.png map.tmx @all.args
    ends_with 0 '*--exclude has no effect on info*' "$TMRENDER" info map.tmx --exclude wip
    refuses "--output is an option of 'tmrender render', not of 'tmrender info'" info map.tmx -o a.png
    echo '--goldne goldens/' >all.args
    cannot_render "all.args:1: unknown option '--goldne'*" map.tmx @all.args
}

@test "a template warns where it is taken as a name" {
    warns "web/{name} was taken as it is, since 'pyramid' has no templates" pyramid map.tmx -o 'web/{name}'
    warns '{name}.png was taken as it is*' generate --cells 2 -o '{name}.png'
}
