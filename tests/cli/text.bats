#!/usr/bin/env bats
# Text objects and fonts. `renders` also shows that the font libraries print nothing.

load helpers

# write_text NAME WORDS [ATTRIBUTES]: renders NAME.png with no installed font.
write_text() {
    mkdir -p no-fonts
    text_map "${@:2}" >"$1.tmx"
    renders "$1.tmx" --font-dir no-fonts -o "$1.png"
}

@test "the four styles of DejaVu Sans are built in" {
    write_text regular 'Wharf fill' 'pixelsize="32"'
    write_text bold 'Wharf fill' 'pixelsize="32" bold="1"'
    write_text oblique 'Wharf fill' 'pixelsize="32" italic="1"'
    write_text both 'Wharf fill' 'pixelsize="32" bold="1" italic="1"'
    images "lettered regular.png $DEJAVU/DejaVuSans.ttf 32 'Wharf fill'" \
        "lettered bold.png $DEJAVU/DejaVuSans-Bold.ttf 32 'Wharf fill'" \
        "lettered oblique.png $DEJAVU/DejaVuSans-Oblique.ttf 32 'Wharf fill'" \
        "lettered both.png $DEJAVU/DejaVuSans-BoldOblique.ttf 32 'Wharf fill'"
}

@test "the built-in font gives the same pixels with and without installed fonts" {
    write_text alone 'Grüße, κόσμε'
    renders_like alone.png alone.tmx
    for family in sans-serif 'DejaVu Sans'; do
        write_text named 'Grüße, κόσμε' "fontfamily=\"$family\""
        cmp named.png alone.png
    done
}

@test "right-to-left words are reordered" {
    write_text logical 'a &#x5d0;&#x5d1;&#x5d2; z'
    # U+202D forces its letters to run from left to right.
    write_text visual 'a &#x202d;&#x5d2;&#x5d1;&#x5d0;&#x202c; z'
    images 'same logical.png visual.png' "lettered logical.png $DEJAVU/DejaVuSans.ttf 16 'a אבג z'"
}

@test "Arabic letters are joined" {
    write_text letters '&#x628;&#x628;&#x628;' 'pixelsize="32"'
    # The initial, medial and final forms of that letter.
    write_text forms '&#xfe91;&#xfe92;&#xfe90;' 'pixelsize="32"'
    images 'same letters.png forms.png' 'ink_size letters.png 46x16 3'
}

@test "kerning is on unless turned off" {
    write_text on AVAVAVAV 'pixelsize="32"'
    write_text off AVAVAVAV 'pixelsize="32" kerning="0"'
    images "lettered on.png $DEJAVU/DejaVuSans.ttf 32 AVAVAVAV" \
        "lettered off.png $DEJAVU/DejaVuSans.ttf 32 AVAVAVAV -kern"
}

@test "justify fills every line but a paragraph's last" {
    write_text out 'HHHH HHHH HHHH HHHH HH' 'wrap="1" halign="justify"'
    images 'line_spans out.png 0,19 1,199 1' 'line_spans out.png 19,38 1,76 1'
}

@test "enlarged text is drawn afresh, not magnified" {
    write_text small Harbour
    renders small.tmx --scale 4 -o out.png
    images "lettered out.png $DEJAVU/DejaVuSans.ttf 64 Harbour"
}

@test "a named family is found in --font-dir" {
    mkdir -p fonts/serif
    cp "$DEJAVU/DejaVuSerif.ttf" fonts/serif/any-name.ttf
    text_map 'Illicit still' 'pixelsize="32" fontfamily="DejaVu Serif"' >serif.tmx
    renders serif.tmx --font-dir fonts -o out.png
    images "lettered out.png $DEJAVU/DejaVuSerif.ttf 32 'Illicit still'"
    renders_like out.png serif.tmx
    assert_like "$(find fonts -type f)" fonts/serif/any-name.ttf
}

@test "a family that is not installed is a warning, and --font-dir hides the system's" {
    write_text default Hello
    text_map Hello 'fontfamily="No Such Face"' >unknown.tmx
    text_map Hello 'fontfamily="DejaVu Serif"' >serif.tmx
    warns "unknown.tmx*font 'No Such Face' is not installed; using DejaVu Sans" unknown.tmx -o unknown.png
    warns "*font 'DejaVu Serif' is not installed*" serif.tmx --font-dir no-fonts -o serif.png
    cmp unknown.png default.png
    cmp serif.png default.png
}

@test "a glyph that the font lacks comes from another, or else is a warning" {
    mkdir fonts
    text_map '𝐴𝐴𝐴' 'pixelsize="32"' >rare.tmx
    warns 'rare.tmx*no font has the character U+1D434' rare.tmx --font-dir fonts -o out.png
    cp "$DEJAVU/DejaVuSerif-Italic.ttf" fonts
    renders rare.tmx --font-dir fonts -o out.png
    images "lettered out.png $DEJAVU/DejaVuSerif-Italic.ttf 32 𝐴𝐴𝐴"
}

@test "files in --font-dir that are not fonts are passed over" {
    write_text default Hello
    head -c 1000 "$DEJAVU/DejaVuSerif.ttf" >no-fonts/cut.ttf
    cp map.tmx no-fonts
    text_map Hello 'fontfamily="DejaVu Serif"' >serif.tmx
    warns "*'DejaVu Serif' is not installed*" serif.tmx --font-dir no-fonts -o out.png
    cmp out.png default.png
}
