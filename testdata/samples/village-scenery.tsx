<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village-scenery" tilewidth="40" tileheight="56" tilecount="18" columns="6">
 <tileoffset x="-4" y="4" />
 <image source="village-scenery.png" width="240" height="168" />
</tileset>
