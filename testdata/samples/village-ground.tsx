<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village-ground" tilewidth="32" tileheight="20" tilecount="16" columns="8">
 <tileoffset x="0" y="4" />
 <image source="village-ground.png" width="256" height="40" />
</tileset>
