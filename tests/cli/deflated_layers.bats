#!/usr/bin/env bats
# Layers in zlib and gzip. Small ones are inflated at once, and large ones as they are read.

load helpers

# deflated_map SIDE COMPRESSION [EDIT]: a map whose last cell alone has a tile. EDIT is Python that changes `data`.
deflated_map() {
    /usr/bin/python3 - "$@" <<'END'
import base64, gzip, re, sys, zlib
side, compression = int(sys.argv[1]), sys.argv[2]
data = {"zlib": zlib, "gzip": gzip}[compression].compress(bytes(4 * side * side - 4) + b"\1\0\0\0")
data = eval(sys.argv[3]) if sys.argv[3:] else data
tileset = re.search(r"<tileset[^>]*/>|<tileset.*</tileset>", open("map.tmx").read(), re.S)[0]
print(f'''<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="4" tileheight="4">{tileset}
<layer name="a" width="{side}" height="{side}"><data encoding="base64" compression="{compression}">
{base64.b64encode(data).decode()}</data></layer></map>''')
END
}

@test "a layer of either size gives its cells" {
    deflated_map 1 zlib >one.tmx
    renders one.tmx -o one.png
    for side in 1024 1025; do
        for compression in zlib gzip; do
            deflated_map "$side" "$compression" >big.tmx
            renders big.tmx --crop-cells "$((side - 1)),$((side - 1)),1,1" -o last.png
            "$TMRENDER" diff one.png last.png
        done
    done
}

@test "damage to a layer of either size is named" {
    for side in 1024 1025; do
        deflated_map "$side" zlib 'data[:-1] + bytes([data[-1] ^ 1])' >bad.tmx
        cannot_render '*the zlib data is damaged: incorrect data check*' bad.tmx
        deflated_map "$side" gzip 'data + b"x"' >bad.tmx
        cannot_render '*the gzip data is damaged: there is more after its end*' bad.tmx
        deflated_map "$side" zlib 'data[:-2]' >bad.tmx
        cannot_render '*the zlib data is truncated*' bad.tmx
        deflated_map "$side" zlib 'zlib.compress(zlib.decompress(data) + bytes(4))' >bad.tmx
        cannot_render '*more than the * cells that width and height call for*' bad.tmx
    done
}
