<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="island-ground" tilewidth="16" tileheight="16" tilecount="144" columns="16">
 <image source="island-ground.png" width="256" height="144" />
 <tile id="3">
  <animation>
   <frame tileid="3" duration="250" />
   <frame tileid="4" duration="250" />
   <frame tileid="5" duration="250" />
   <frame tileid="6" duration="250" />
  </animation>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="7" duration="250" />
   <frame tileid="8" duration="250" />
   <frame tileid="9" duration="250" />
   <frame tileid="10" duration="250" />
  </animation>
 </tile>
 <tile id="11">
  <animation>
   <frame tileid="11" duration="250" />
   <frame tileid="12" duration="250" />
   <frame tileid="13" duration="250" />
   <frame tileid="14" duration="250" />
  </animation>
 </tile>
</tileset>
