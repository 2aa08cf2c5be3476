<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="island-buildings" tilewidth="80" tileheight="80" tilecount="9" columns="3">
 <tileoffset x="-24" y="8" />
 <image source="island-buildings.png" width="240" height="240" />
</tileset>
