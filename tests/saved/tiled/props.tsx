<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.11.0" name="props" tilewidth="32" tileheight="32" spacing="4" margin="2" tilecount="18" columns="6">
 <image source="props.png" width="216" height="108"/>
 <tile id="0" type="lava">
  <properties>
   <property name="damage" type="int" value="45"/>
  </properties>
 </tile>
 <tile id="1" type="sand"/>
 <tile id="2" type="mud">
  <properties>
   <property name="speed" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="3" type="road"/>
 <tile id="4" type="grass"/>
 <tile id="5" type="water"/>
 <tile id="6" type="chest">
  <objectgroup draworder="index" id="2">
   <object id="1" x="1.98142" y="9.98968" width="27.9876" height="19.9794"/>
  </objectgroup>
 </tile>
 <tile id="7" type="rock"/>
 <tile id="8" type="mushroom"/>
 <tile id="9" type="barrel">
  <objectgroup draworder="index">
   <object id="1" x="6" y="6" width="20" height="24"/>
  </objectgroup>
 </tile>
 <tile id="10" type="slime"/>
 <tile id="11" type="bush"/>
 <tile id="12" type="coin 1">
  <animation>
   <frame tileid="12" duration="110"/>
   <frame tileid="14" duration="110"/>
   <frame tileid="17" duration="110"/>
   <frame tileid="13" duration="110"/>
   <frame tileid="17" duration="110"/>
   <frame tileid="14" duration="110"/>
  </animation>
 </tile>
 <tile id="13" type="coin 4"/>
 <tile id="14" type="coin 2"/>
 <tile id="15" type="spikes">
  <properties>
   <property name="damage" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="16" type="crate">
  <objectgroup draworder="index" id="2">
   <object id="1" x="3.96285" y="8.00826" width="24.0248" height="21.9608"/>
  </objectgroup>
 </tile>
 <tile id="17" type="coin 3"/>
</tileset>
