<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="4" columns="4">
 <image source="tiles.png" width="32" height="8"/>
 <tile id="1"><animation><frame tileid="1" duration="120"/><frame tileid="2" duration="80"/></animation></tile>
</tileset>
