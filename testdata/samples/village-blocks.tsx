<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village-blocks" tilewidth="32" tileheight="58" tilecount="16" columns="8">
 <tileoffset x="0" y="26" />
 <image source="village-blocks.png" width="256" height="116" />
 <tile id="1">
  <animation>
   <frame tileid="1" duration="250" />
   <frame tileid="2" duration="250" />
   <frame tileid="3" duration="250" />
   <frame tileid="4" duration="250" />
  </animation>
 </tile>
 <tile id="5">
  <animation>
   <frame tileid="5" duration="250" />
   <frame tileid="6" duration="250" />
   <frame tileid="7" duration="250" />
   <frame tileid="8" duration="250" />
  </animation>
 </tile>
 <tile id="9">
  <animation>
   <frame tileid="9" duration="250" />
   <frame tileid="10" duration="250" />
   <frame tileid="11" duration="250" />
   <frame tileid="12" duration="250" />
  </animation>
 </tile>
</tileset>
