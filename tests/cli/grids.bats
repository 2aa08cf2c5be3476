#!/usr/bin/env bats
# Bare grids of tile numbers. The first four tiles of tiles.png are red, green, blue and yellow.

load helpers

ATLAS=(--atlas tiles.png --atlas-tile 4)
PALETTE=(--palette '0=red,1=lime,2=blue,3=yellow' --cell 4)

# reads FILE TEXT [ARGUMENT...]: that text, with the escapes of printf, renders as want.png.
reads() {
    printf '%b' "$2" >"$1"
    renders_like want.png "$1" "${ATLAS[@]}" "${@:3}" || ! echo "misread: $2"
}

# rejects GLOB TEXT [ARGUMENT...]
rejects() {
    printf '%b' "$2" >bad.csv
    cannot_render "bad.csv$1" bad.csv "${ATLAS[@]}" "${@:3}"
}

@test "a grid counts tiles from 0, or from 1 in brackets, unless --first-id says" {
    renders map.tmx -o want.png
    reads a.csv '0,1\n2,3\n'
    reads a.json '[[1,2],[3,4]]'
    reads a.csv '1,2\n3,4\n' --first-id 1
    reads a.json '[[0,1],[2,3]]' --first-id 0
    reads a.csv '100,101\n102,103\n' --first-id 100
}

@test "numbers below the first id are empty" {
    printf '%s\n' -1,0 -7,1 >a.csv
    echo '[[0,1],[-1,2]]' >b.json
    printf '%s\n' 9,10 0,11 >c.csv
    renders a.csv b.json "${ATLAS[@]}" -o ./
    renders c.csv "${ATLAS[@]}" --first-id 10 -o c.png
    images 'shows '{a,b,c}'.png 4 .r/.g'
}

@test "grids are read as spreadsheets and people write them" {
    renders map.tmx -o want.png
    local text
    for text in '0,1\r\n2,3\r\n' '0,1\r2,3' '0;1\n2;3' '0\t1\n2\t3' '  0   1\n  2   3 ' '0|1\n2|3' \
        '\xef\xbb\xbf0,1\n2,3' '\n\n0, 1,\n\n2, 3,\n\n' ',,,\n0,1,,\n2,3,,\n,,,' '\t0,1\n\t2,3' '0\t1\t\n2\t3\t\n\t\t' '"0","1"\n"2"," 3 "' \
        "'0','1'\n'2','3'" 'sep=;\r\n0;1\r\n2;3' '0.0,1.0\n2.00,3.000000e+00' '00,+1\n0x2,003\n\x1a' \
        '// north\n0,1 // wall\n2,3'; do
        reads a.csv "$text"
    done
    reads A.TXT '0 1\n2 3'
    reads level.dat '0 1\n2 3'
    printf '0\t1\r\n2\t3\r\n' | iconv -t UTF-16 >wide.txt
    renders_like want.png wide.txt "${ATLAS[@]}"
}

@test "arrays are read flat or nested, as programs write them" {
    renders map.tmx -o want.png
    local text
    for text in '[1,2,\n3,4]' '[1,2\n,3,4,]' '[\n [\n  1,\n  2\n ],\n [\n  3,\n  4\n ]\n]' \
        '[1,2],\n[3,4]' '[[1 2]\n [3 4]]' '[["1","2"],["3","4"]]' 'const map = [[1,2],[3,4]];' \
        'int map[2][2] =\n{{1, 2},\n {3, 4}};' '{{1,2},{3,4}}' '{\n\t{1,\t2},\n\t{3,\t4}\n}'; do
        reads a.txt "$text"
    done
    reads a.json '[1,2,3,4]' --columns 2
    reads a.json '[\n1,\n2,\n3,\n4\n]' --columns 2
    reads a.csv '0,1,2\n3' --columns 2
}

@test "a long grid is read whole, wherever its pieces end" {
    needs_full_suite 'over a second'
    for _ in {1..300}; do repeated 75 '0,"1",2.0,003,' && printf '\r\n'; done >long.csv
    renders long.csv "${PALETTE[@]}" --cell 1 -o long.png
    repeated 22500 '0,1,2,3,' >flat.csv
    renders_like long.png flat.csv "${PALETTE[@]}" --cell 1 --columns 300
    images 'size long.png 300x300' 'at long.png 0,0=r 297,150=g 299,299=y'
    echo 0 >>long.csv
    cannot_render 'long.csv:301: row 301 has 1 number, but row 1 has 300*' long.csv "${PALETTE[@]}"
}

@test "Tiled's CSV export renders as its map does, flipped tiles included" {
    tile_map 5,0,2147483653/1073741829,536870917,3758096389 >flips.tmx
    printf '%s\n' 4,-1,-2147483644 1073741828,536870916,-536870908 >flips.csv
    renders flips.tmx -o want.png
    renders_like want.png flips.csv "${ATLAS[@]}"
    echo '[[5,0,2147483653],[1073741829,536870917,3758096389]]' >flips.json
    renders_like want.png flips.json "${ATLAS[@]}"
}

@test "a title or header is skipped with a warning, or refused by name" {
    renders map.tmx -o want.png
    printf '%s\n' 'Level 1,' '' '"a","b"' 0,1 2,3 >titled.csv
    warns "titled.csv:1: skipping the words above the numbers: 'Level 1,'" \
        titled.csv "${ATLAS[@]}" -o out.png
    cmp out.png want.png
    rejects ":1: 'y' is not a tile number*" 'y,0,1\n0,2,3'
    rejects ":1: 'a' is not a tile number*" ',a,b\n0,2,3'
    rejects ':1: a cell is blank*' ',0,1\n0,2,3'
    rejects ":1: 'levels' is not a tile number*" '2 levels\n0 1'
    rejects ":3: 'Total' is not a tile number*" '0,1\n2,3\nTotal,4'
    rejects ":1: expected tile numbers, but found 'Dear reader'" 'Dear reader\nGoodbye'
    rejects ":1: 'O 1 2' may be a title, or a row*" 'O 1 2\n0 1 2'
    printf '%s\n' 'Level 1' 0,1 1,3 >titled.csv
    warns 'titled.csv:1: skipping*' titled.csv "${ATLAS[@]}" -o out.png
    images 'shows out.png 4 rg/gy'
}

@test "a blank cell is an error that names it, and never shifts a row" {
    rejects ':1: a cell is blank, in column 1;*' '\t1\t2\n0\t1\t\n'
    rejects ':2: a cell is blank, in column 1;*' '0\t1\t\n\t1\t2\n'
    rejects ':1: a cell is blank, in column 1;*' '\t0\t1\n\t2\t3\n'
    rejects ':2: a cell is blank, in column 1;*' '0,1\n,\n2,3\n'
    rejects ':2: a cell is blank, in column 1;*' '0\t1\r\n\t\r\n2\t3\r\n'
    rejects ':2: a cell is blank, in column 3;*' '0,1,2,3\n0,1,,3\n'
    printf '\t1\t2\r\n0\t1\t\r\n' | iconv -t UTF-16 >wide.txt
    cannot_render 'wide.txt:1: a cell is blank*' wide.txt "${ATLAS[@]}"
}

@test "numbers that may not be tiles are refused until --skip says" {
    rejects ':1: the first row counts up*--skip*' '0,1,2,3\n1,1,1,1'
    rejects ':1: the first row counts up*--skip*' '1 2 3 4\n1 1 1 1'
    rejects ':2: the first column counts up under a header*--skip*' 'id,a,b\n0,3,3\n1,3,3'
    rejects ':2: the first column counts up under a header*--skip*' '"V1" "V2"\n"1" 3 3\n"2" 3 3'
    rejects ":1: 'V1' is not a tile number*--skip*" '"","V1"\n"1",3\n"2",3'
    rejects ':2: the header names coordinates*--skip*' 'x,y,tile\n0,0,3\n0,1,3'
    rejects ':1: the first line may be the size*--skip*' '2,2\n0,1\n2,3'
    rejects ':1: the first line may be the size*--skip*' '3 2\n0 1 1\n2 3 3'
    rejects ':1: each line is one run of digits*' '0010\n0001'
    rejects ":1: '111111111111' is too long a run of digits*" '111111111111\n100000000001'
    printf '%s\n' 0,1,2,3 1,1,1,1 >a.csv
    printf '%s\n' 0,1,2,3 4,0,0,0 >b.csv
    renders a.csv "${ATLAS[@]}" --skip 0,0 -o a.png
    renders b.csv "${PALETTE[@]}" --palette 4=white -o b.png
    images 'shows a.png 4 rgby/gggg' 'shows b.png 4 rgby/wrrr'
}

@test "--skip drops lines and cells, whatever they hold" {
    renders map.tmx -o want.png
    reads a.csv ',0,1\n0,0,1\n1,2,3' --skip 1,1
    reads a.csv '2 2\r\n\r\n0 1\r\n2 3\r\n' --skip 2,0
    reads a.csv '"","V1","V2"\n"a, b",0,1\nrow 2,2,3' --skip 1,1
    reads a.csv '\t\t0\t1\n\t\t2\t3\n' --skip 0,2
    reads a.csv '   a  b\n0  0  1\n1  2  3\n' --skip 1,1
    rejects ': the file has no tile numbers' '0,1\n2,3' --skip 0,9999999999
    cannot_render "--skip is '1', but must be*" a.csv --skip 1
}

@test "rows of unequal length are an error that names the row" {
    rejects ':4: row 3 has 3 numbers, but row 1 has 2*' '0,1\n\n2,3\n0,1,2\n'
    rejects ':2: row 2 has 1 number, but row 1 has 2' '[[1,2],\n[3]]'
    rejects ':1: row 2 has no numbers' '[[1,2],[],[3,4]]'
    rejects ': 5 numbers do not fill rows of 2: row 3 has only 1' '[1,2,3,4,1]' --columns 2
    rejects ': the rows have 2 numbers, but --columns is 4' '[[1,2],[3,4]]' --columns 4
}

@test "what could be read in two ways is refused" {
    rejects ': this is a flat list of 4 numbers*--columns' '[1,2,3,4]'
    rejects ': this is a flat list of 4 numbers*--columns' '[\n1,\n2,\n3,\n4\n]'
    rejects ':2: a cell is blank*' '0,1,2\n0,,2'
    rejects ':1: a cell is blank*' '0\t\t2\n0\t\t2'
    rejects ':1: both commas and semicolons*' '1,0;2,0'
    rejects ":1: '1.000' could be more than one number*" '1.000;2'
    rejects ":1: '-2.14748E+09' could be more than one number*" '0,-2.14748E+09'
    rejects ":1: '1,024' is not a tile number*" '"1,024",2'
}

@test "a damaged grid is an error that names the line" {
    local word
    for word in 1.5 NaN inf n/a 1- 4294967296 -2147483649 '(1)'; do
        rejects ":2: '$word' is not a tile number*" "0,1\n2,$word"
    done
    rejects ': the file has no tile numbers' ''
    rejects ': the file has no tile numbers' '[]'
    rejects ':2: the file ends before the array does' '[[1,2],\n[3,4]'
    rejects ":1: ']' closes no bracket" '1,2]'
    rejects ':1: 3 is not in as many brackets*' '[[1,2],3]'
    rejects ':1: the arrays are nested three deep*--add-layer' '[[[1]]]'
    rejects ':1: the file is not text' '1,2\0'
}

@test "an id with no tile or colour is named as it is written, with its cell" {
    rejects "*cell 1,1: id 77 has no tile: those of tiles.png are numbered 0 to *" '0,1\n2,77'
    rejects '*cell 0,0: id 99 has no tile: * numbered 10 to *' '99' --first-id 10
    rejects '*id -2147483571, which is 77 flipped, has no tile*' '-2147483571'
    rejects '*id 0 has no tile: tiles.png is smaller than --atlas-tile*' '0' --atlas-tile 500
    printf '%s\n' 0,1 9,3 >a.csv
    cannot_render "a.csv*cell 0,1: id 9 has no colour in --palette*" a.csv "${PALETTE[@]}"
    warns '*id 9 has no colour in --palette' a.csv "${PALETTE[@]}" --allow-missing -o out.png
    images 'at out.png 1,1=r 5,1=g 0,4=r 5,5=y'
}

@test "any number of unknown ids gives a bounded number of warnings" {
    seq 10 2 9000 >many.csv
    "$TMRENDER" many.csv "${PALETTE[@]}" --allow-missing -o out.png 2>warnings
    (($(wc -l <warnings) <= 101))
}

@test "a grid needs an atlas or a palette" {
    echo 0,1 >a.csv
    echo '[[1]]' >a.json
    cannot_render 'a.csv: *needs art*--atlas*--palette*' a.csv
    cannot_render 'a.json: *needs art*' a.json
    cannot_render '*--atlas needs --atlas-tile*' a.csv --atlas tiles.png
    cannot_render '*either --atlas or --palette*' a.csv "${ATLAS[@]}" "${PALETTE[@]}"
    cannot_render '*gone.png: No such file*' a.csv --atlas gone.png --atlas-tile 4
    cannot_render '*--cell is too large*limit*' a.csv "${PALETTE[@]}" --cell 65536
}

@test "--palette takes ids in decimal or hex, and colours in any form" {
    printf '%s\n' 010,255,-1 0xff0000ff,0,-2 >a.csv
    renders a.csv --palette '10=#f00,0xFF=00ff00,4278190335=blue' --palette '0=#40000000,-2=white' \
        --cell 3x2 -o a.png
    echo '[[0,1]]' >b.json
    renders b.json --palette 1=red -o b.png
    images 'shows a.png 3x2 rg./bsw' 'shows b.png 32 .r'
    cannot_render "--palette is '0=red,1', but must be ID=COLOR*'1' is not" a.csv --palette 0=red,1
    cannot_render "--palette *'0=rouge' is not" a.csv --palette 0=rouge
    cannot_render '--palette *gives id 16 one colour' a.csv --palette 16=red,0x10=blue
}

@test "an atlas may have a margin and spacing" {
    images 'paint spaced.png 2 kkkkk/krkgk/kkkkk/kbkyk/kkkkk'
    printf '%s\n' 3,2 1,0 >a.csv
    local spaced=(a.csv --atlas spaced.png --atlas-tile 2 --atlas-margin 2 --atlas-spacing 2)
    renders "${spaced[@]}" -o out.png
    images 'shows out.png 2 yb/gr'
    echo 4 >a.csv
    cannot_render '*numbered 0 to 3*' "${spaced[@]}"
}

@test "--add-layer puts grids on top, as layers named after their files" {
    printf '%s\n' 0,0 0,0 >floor.csv
    echo '[0,2,0,2]' >walls.json
    printf '%s\n' -1,-1 -1,2 >items.csv
    printf '%s\n' 77,77 77,77 >broken.csv
    local layers=(floor.csv "${ATLAS[@]}" --add-layer walls.json --add-layer items.csv)
    renders "${layers[@]}" -o all.png
    renders "${layers[@]}" --add-layer broken.csv --hide-layer broken --hide-layer floor -o some.png
    images 'shows all.png 4 rg/rb' 'shows some.png 4 .g/.b'
    echo 1,1 >short.csv
    cannot_render 'short.csv: this layer is 2 x 1 cells, but floor.csv is 2 x 2' \
        "${layers[@]}" --add-layer short.csv
    cannot_render 'gone.csv: No such file*' "${layers[@]}" --add-layer gone.csv
}

@test "a grid lies on any orientation as a map does" {
    printf '%s\n' 0,1,2 3,4,0 1,-1,2 >a.csv
    local name
    for name in isometric staggered hexagonal; do
        tile_map 1,2,3/4,5,1/2,0,3 "orientation=$name" tilewidth=6 tileheight=8 hexsidelength=4 >a.tmx
        renders a.tmx -o want.png
        renders_like want.png a.csv "${ATLAS[@]}" --orientation "$name" --cell 6x8
    done
}

@test "a palette's tiles take the shape of the cells, and leave no gaps" {
    needs_full_suite ImageMagick
    for _ in {1..12}; do repeated 12 0, && echo; done >a.csv
    local name cell
    for cell in 16x8 15x7 14x9 9x10; do
        for name in isometric staggered hexagonal; do
            renders a.csv --palette 0=red --orientation "$name" --cell "$cell" -o "$name-$cell.png"
            convert "$name-$cell.png" -gravity center -crop 40%x40%+0+0 "middle-$name-$cell.png"
            echo "colors middle-$name-$cell.png r"
            echo "at $name-$cell.png 0,0=."
        done
        echo "solid_diamond isometric-$cell.png r"
    done >claims
    images <claims
}

@test "a grid may come from standard input, and a map is still a map" {
    renders map.tmx -o want.png
    printf '%s\n' 0,1 2,3 | renders_like want.png - "${ATLAS[@]}"
    renders_like want.png <(printf '%s\n' 0,1 2,3) "${ATLAS[@]}"
    cp map.tmx map.txt
    ends_with 0 '*--palette has no effect*' "$TMRENDER" map.txt "${PALETTE[@]}" -o got.png
    cmp got.png want.png
}

@test "the atlas and added layers are protected, and listed in depfiles" {
    echo 0,1 | tee a.csv b.csv >top.csv
    local both=("${ATLAS[@]}" --add-layer top.csv)
    refuses 'tiles.png: refusing to overwrite an input*' a.csv "${both[@]}" -o tiles.png
    refuses 'top.csv: refusing to overwrite an input*' a.csv "${both[@]}" -o top.csv
    renders a.csv b.csv "${both[@]}" -o out/ --depfile rules.d
    assert_like "$(tr -d '\\\n' <rules.d)" 'out/a.png:*a.csv*tiles.png*top.csv*out/b.png:*b.csv*tiles.png*top.csv*'
}

@test "tiles larger than the cells overlap as they do in a map" {
    printf '%s\n' 4,1,2 3,4,0 >a.csv
    tile_map 5,2,3/4,5,1 orientation=isometric tilewidth=4 tileheight=2 >a.tmx
    renders a.tmx --bounds content --origin left -o want.png
    renders_like want.png a.csv "${ATLAS[@]}" --orientation isometric --cell 4x2 --bounds content --origin left
}

@test "the other commands take grids" {
    printf '%s\n' 0,1 2,3 >a.csv
    mkdir changed goldens
    printf '%s\n' 0,1 0,3 >changed/a.csv
    renders map.tmx -o goldens/a.png
    ends_with 0 '1 passed, 0 failed' "$TMRENDER" check a.csv "${ATLAS[@]}" --golden goldens
    renders diff a.csv goldens/a.png "${PALETTE[@]}"
    ends_with 1 "16 pixels differ*layer 'a': 1 cell changed: 0,1" \
        "$TMRENDER" diff a.csv changed/a.csv "${ATLAS[@]}"
    ends_with 0 '*"layer":*"a"*' "$TMRENDER" info a.csv "${ATLAS[@]}" --at 5,5 --json
    renders pyramid a.csv "${ATLAS[@]}" -o pieces
    images 'at pieces/0/0/0.png 0,0=r 7,7=y'
}
