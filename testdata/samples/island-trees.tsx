<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="island-trees" tilewidth="40" tileheight="48" tilecount="15" columns="5">
 <tileoffset x="-12" y="0" />
 <image source="island-trees.png" width="200" height="144" />
</tileset>
