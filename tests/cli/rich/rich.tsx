<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="land" class="Outdoors" tilewidth="4" tileheight="4" spacing="0" margin="0" tilecount="4" columns="2" objectalignment="top" tilerendersize="grid" fillmode="preserve-aspect-fit" backgroundcolor="#334455">
 <tileoffset x="1" y="2"/>
 <grid orientation="isometric" width="8" height="4"/>
 <transformations hflip="1" vflip="1" rotate="0" preferuntransformed="1"/>
 <properties>
  <property name="artist" value="unknown"/>
 </properties>
 <image source="tiles.png" width="8" height="8"/>
 <tile id="1" type="Water" probability="0.25">
  <properties>
   <property name="swim" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" name="shore" x="1" y="1" width="2" height="2">
    <properties>
     <property name="bounce" type="float" value="0.5"/>
    </properties>
   </object>
   <object id="2" x="0" y="0">
    <polyline points="0,0 3,3"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="200"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="Paths" class="Road" type="corner" tile="2">
   <wangcolor name="Dirt" class="Soft" color="#ff0000" tile="1" probability="0.5">
    <properties>
     <property name="cost" type="int" value="2"/>
    </properties>
   </wangcolor>
   <wangcolor name="Stone" color="#00ff00" tile="-1" probability="1"/>
   <wangtile tileid="0" wangid="0,1,0,2,0,1,0,1"/>
   <properties>
    <property name="paved" type="bool" value="false"/>
   </properties>
  </wangset>
 </wangsets>
</tileset>
