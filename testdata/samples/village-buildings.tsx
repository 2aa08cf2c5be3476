<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village-buildings" tilewidth="104" tileheight="104" tilecount="8" columns="4">
 <tileoffset x="-32" y="16" />
 <image source="village-buildings.png" width="416" height="208" />
</tileset>
