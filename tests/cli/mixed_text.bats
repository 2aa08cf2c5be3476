#!/usr/bin/env bats
# Long texts that keep changing their script, which are shaped in pieces.

load helpers
load limits

@test "the longest mixed text takes little memory, and its lines start and end as short ones do" {
    needs_full_suite 'several seconds'
    local unit align
    for unit in 'aع' 'عa' 'aα'; do
        for align in left right; do
            text_map "$(repeated 10900 "$unit")" "halign=\"$align\"" >long.tmx
            text_map "$(repeated 50 "$unit")" "halign=\"$align\"" >short.tmx
            copes long.tmx
            renders_like out.png short.tmx
        done
    done
}

@test "pieces of a right-to-left line are placed from the right" {
    text_map "م$(repeated 2000 'عa ')b" 'halign="right"' >long.tmx
    text_map "م$(repeated 50 'عa ')b" 'halign="right"' >short.tmx
    copes long.tmx
    renders_like out.png short.tmx
}

@test "endless changes of script against the text's direction are refused" {
    text_map "a$(repeated 8000 'عא')" >a.tmx
    past_limit 'a.tmx:*limit of 2048 changes of script*' a.tmx
}
