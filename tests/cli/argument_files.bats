#!/usr/bin/env bats
# @FILE: more arguments, from a file.

load helpers

@test "a file's arguments stand in its place, so later ones win" {
    renders map.tmx --scale 2 -o two.png
    echo '--scale 2' >opts
    renders_like two.png @opts map.tmx
    renders_like two.png --scale 3 map.tmx @opts
    renders_like expected.png @opts --scale 1 map.tmx
    renders_like two.png @<(echo --scale=2) map.tmx
}

@test "a file may hold the command, the inputs, other files, or nothing" {
    echo 'check @empty @inner' >outer
    echo 'map.tmx --golden expected.png' >inner
    : >empty
    ends_with 0 '1 passed, 0 failed' "$TMRENDER" @empty @outer @empty
}

@test "quotes, backslashes and comments are the shell's" {
    cat >opts <<'END'
# It's a comment.
map.tmx \
    -o 'a\b c'"'\"\d"\ e#f.png # So is this.
END
    renders @opts
    cmp expected.png "a\\b c'\"\\d e#f.png"
}

@test "a file from Windows gives the same arguments" {
    printf '\xef\xbb\xbf# Ours\r\nmap.tmx \\\r\n--scale 1\r\n' >marked
    printf '# Ours\r\nmap.tmx\r\n' | iconv -t UTF-16 >wide
    renders_like expected.png @marked
    renders_like expected.png @wide
}

@test "a value, a word after --, a file of that very name and an image are not files of arguments" {
    echo '--scale 2' | tee Top >other.tmx
    tile_map 1,2/3,4 "$(layer 4,4/4,4 name=@Top)" >layers.tmx
    renders_like expected.png layers.tmx --hide-layer @Top
    refuses '@Top: *' -o out.png -- @Top
    cp map.tmx @other.tmx
    renders_like expected.png @other.tmx
    renders map.tmx @2x.png
    cmp expected.png @2x.png
}

@test "a fault names the file, and its line" {
    cannot_render 'cannot read the arguments of @absent: *' map.tmx @absent
    printf '\r\n--hide-layer "Roof\r\n' >open
    cannot_render 'open:2: a quote is not closed' map.tmx @open
    printf -- '--scale 2\n\n--scael 3\n' >slip
    cannot_render "slip:3: unknown option '--scael'*" map.tmx @slip
    echo @loop >loop
    cannot_render 'loop: @FILE passes the limit of 200 files; does one name itself?' map.tmx @loop
    cp tiles.png binary
    cannot_render 'binary: a file of arguments must be text' map.tmx @binary
}

@test "a file of arguments is in the depfile, even outside --root, and is not replaced" {
    : >../opts
    renders @../opts --root . map.tmx -o out.png --depfile out.d
    assert_like "$(cat out.d)" 'out.png:* ../opts*'
    refuses '../opts: *' @../opts map.tmx -o ../opts
    refuses '../opts: *' @../opts map.tmx -o out.png --depfile ../opts
}

@test "a colour or a name that lacks its quotes is pointed out" {
    echo '--background #102030' >opts
    cannot_render 'opts:1: # starts a comment, so the colour of --background needs quotes' @opts map.tmx
    echo '--hide-layer Old Roofs' >opts
    cannot_render "*; 'Roofs' was taken for a map, but is not there" @opts map.tmx
}
