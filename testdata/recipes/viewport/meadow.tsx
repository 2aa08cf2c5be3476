<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="meadow" tilewidth="64" tileheight="64" tilecount="24" columns="6">
 <tileoffset x="-2" y="4" />
 <image source="meadow.png" width="384" height="256" />
</tileset>
