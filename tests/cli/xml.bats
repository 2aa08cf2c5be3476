#!/usr/bin/env bats
# XML in all its forms: encodings, markup among the cells, and the lines that messages give.

load helpers

# declared ENCODING [LABEL]: converts standard input, and says so at its start.
declared() {
    { echo "<?xml version=\"1.0\" encoding=\"${2:-$1}\"?>" && cat; } | iconv -f UTF-8 -t "$1"
}

# cells_map TEXT [ATTRIBUTES]: a map whose <data> holds the text.
cells_map() {
    map "$TILES" "<layer name=\"Ground\" width=\"2\" height=\"2\"><data ${2-encoding=\"csv\"}>$1</data></layer>"
}

@test "a file is read in the encoding that it declares" {
    sed 's/tiles.tsx/saved.tsx/' map.tmx >saved.tmx
    for pair in ISO-8859-1:café windows-1252:€œ windows-1251:карта KOI8-R:карта Shift_JIS:地図 \
        EUC-KR:지도 GBK:地图 Big5:地圖 UTF-16:地図 UTF-16BE:地図; do
        cp tiles.png "${pair#*:}.png"
        tileset "${pair#*:}.png" | declared "${pair%:*}" >saved.tsx
        renders_like expected.png saved.tmx
    done
}

@test "an encoding may go by another name, and the name does not matter for Unicode" {
    cp tiles.png café.png
    sed 's/tiles.tsx/saved.tsx/' map.tmx >saved.tmx
    for pair in UTF-16:UTF-8 UTF-8:utf-16 UTF-8:utf8 ISO-8859-1:Latin-1; do
        tileset café.png | declared "${pair%:*}" "${pair#*:}" >saved.tsx
        renders_like expected.png saved.tmx
    done
}

@test "text that is not in its encoding is refused with the cause" {
    declared UTF-8 klingon <map.tmx >bad.tmx
    cannot_render "bad.tmx:1: malformed XML: *encoding*klingon" bad.tmx
    sed 's/Ground/Café/' map.tmx | declared ISO-8859-1 UTF-8 >bad.tmx
    cannot_render 'bad.tmx:4: malformed XML: *not proper UTF-8*' bad.tmx
    sed 's/Ground/Café/' map.tmx | declared ISO-8859-1 EUC-KR >bad.tmx
    cannot_render 'bad.tmx*: malformed XML: input conversion failed*0xE9*' bad.tmx
    for pair in UTF-16:windows-1252 UTF-32:UTF-32; do
        declared "${pair%:*}" "${pair#*:}" <map.tmx >bad.tmx
        cannot_render 'bad.tmx:*: malformed XML: *encoding*save it as UTF-8' bad.tmx
    done
}

@test "comments, references and CDATA may stand among the cells" {
    for cells in '1,2,<!-- <data> 9, -->3,4' '1,2,&#10;&#51;,4' '<![CDATA[1,2,]]>3,4' \
        '1,<![CDATA[2,3]]>,4' '1,2,<?note <chunk>9, ?>3,4'; do
        cells_map "$cells" >cells.tmx
        renders_like expected.png cells.tmx
    done
    cells_map 1,2,3,4 'note="a > b" encoding="csv"' >cells.tmx
    renders_like expected.png cells.tmx
    cells_map "<tile gid=\"1\"/> <tile gid='2' /><!-- 9 --><tile gid=\"&#51;\"></tile><tile gid=\"4\"/>" '' >cells.tmx
    renders_like expected.png cells.tmx
}

@test "cells may cross the end of a read anywhere" {
    cells_map '1,2,&#51;,4' >short.tmx
    start=$(grep --byte-offset --only-matching '<data' short.tmx | cut -d : -f 1)
    for ((before = 0; before < 36; before++)); do
        { printf '<!--%*s-->' $((65536 - 7 - start - before)) '' && cat short.tmx; } >long.tmx
        renders_like expected.png long.tmx
    done
}

@test "lines are counted through the declaration and the cells" {
    {
        printf '\n<?xml version="1.0"\n?>\n'
        cells_map "1,2,$(repeated 70000 x | tr x '\n' && echo 3,4)" | sed 's|</layer>|</leyer>|'
    } >bad.tmx
    line=$(grep --line-number leyer bad.tmx | cut -d : -f 1)
    cannot_render "bad.tmx:$line: malformed XML: *mismatch: layer line 6 and leyer" bad.tmx
}

@test "an element's line is that of the start of its tag" {
    map "$TILES" $'<layer\nopacity="x"\n><data/></layer>' >bad.tmx
    cannot_render "bad.tmx:3: layer opacity is 'x'*" bad.tmx
}

@test "an unknown entity is refused, even where a DTD might declare it" {
    { echo '<!DOCTYPE map SYSTEM "map.dtd">' && sed 's/Ground/Caf\&eacute;/' map.tmx; } >bad.tmx
    cannot_render 'bad.tmx:4: malformed XML: *eacute*not defined' bad.tmx
}

@test "namespaces change nothing" {
    sed 's|<map |<t:map xmlns="urn:a" xmlns:t="urn:b" xmlns:width="urn:c" |; s|</map>|</t:map>|' map.tmx >named.tmx
    renders_like expected.png named.tmx
}

@test "a malformed tag is refused with its line" {
    for tag in '<a b="1" b="2"/>' '<a b="1"c="2"/>' '<a b="<"/>' '<a b=1/>' '<a b/>' '<a / >' '<a></a b="1">' \
        '<a><b></a></b>' '<a></a/>' '</a>' '<>' $'<a b="\1"/>' '<a>]]></a>'; do
        map "$TILES" "$tag" >bad.tmx
        cannot_render 'bad.tmx:3: malformed XML*' bad.tmx
    done
}

@test "tags inside comments and CDATA are only text" {
    map "$TILES" '<group><group name="&amp;"><group><!-- </group> --><![CDATA[ > <layer/> ]]>' \
        "$(layer 1,2/3,4)" '</group ></group></group>' >mixed.tmx
    renders_like expected.png mixed.tmx
}

@test "CSV numbers of every length are read as those of elements are" {
    gids=$(awk 'BEGIN {
        srand(1)
        for (i = 0; i < 2500; i++) {
            if (rand() < 0.2) digits = int(rand() * 10)
            printf "%s%d", i ? "," : "", rand() * 10 ^ digits / 4
        }
    }')
    size='width="50" height="50"'
    echo "<map orientation='orthogonal' $size tilewidth='4' tileheight='4'>$TILES" \
        "<layer $size><data encoding='csv'>$gids</data></layer></map>" >csv.tmx
    sed "s|<data.*</data>|<data><tile gid='${gids//,/\'/><tile gid=\'}'/></data>|" csv.tmx >elements.tmx
    "$TMRENDER" diff csv.tmx elements.tmx --allow-missing --quiet
}

@test "an SVG keeps its meaning through any encoding, prefix or escape" {
    needs_svg
    map width=2 height=1 "$(image_layer art.svg)" >art.tmx
    namespace=http://www.w3.org/2000/svg
    echo "<svg xmlns='$namespace' width='8' height='4'><rect width='4' height='4' fill='red'/></svg>" >art.svg
    renders art.tmx -o plain.png
    for encoding in UTF-8 UTF-16 windows-1252; do
        declared "$encoding" >art.svg <<END
<!DOCTYPE svg [<!ATTLIST svg xmlns:s CDATA #FIXED "$namespace">]>
<svg xmlns="$namespace" width="8" height="4"><!-- <rect/> --><s:title>€ &amp; &lt;</s:title>
<s:style><![CDATA[g > [class='é"<'] { fill: red }]]></s:style>
<s:g><s:rect class='é"&lt;' width="4" height="4"/></s:g></svg>
END
        renders_like plain.png art.tmx
    done
}

@test "an SVG's depth has a limit, and its entities may not use each other" {
    needs_svg
    map width=2 height=1 "$(image_layer art.svg)" >art.tmx
    echo "<svg>$(repeated 257 '<g>')" >art.svg
    cannot_render '*bad SVG: line 1: nesting passes the limit of 257 levels*' art.tmx
    echo '<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&#38;a;">]><svg/>' >art.svg
    cannot_render "*bad SVG: line 1: the entity 'b' uses another*" art.tmx
}

@test "an SVG may hold an image of more than 10 MB, and entities too" {
    needs_svg
    atlas_map art.svg >art.tmx
    {
        echo '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;" width="20" height="4">'
        printf '<image width="20" height="4" href="data:image/png;base64,'
        { cat tiles.png && head -c 8000000 /dev/zero; } | base64 --wrap=0
        echo '"/></svg>'
    } >art.svg
    renders_like expected.png art.tmx
}

@test "an SVG that would take hours to draw is refused" {
    needs_svg
    needs_full_suite 'twenty seconds'
    atlas_map art.svg >art.tmx
    echo "<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='2000'>
        <filter id='f'><feTurbulence baseFrequency='0.1' numOctaves='9'/></filter>
        $(repeated 20000 "<rect width='2000' height='2000' filter='url(#f)'/>")</svg>" >art.svg
    cannot_render '*art.svg: drawing the SVG passes the limit of 20 seconds*' art.tmx
}
