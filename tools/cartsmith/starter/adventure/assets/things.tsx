<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="things" tilewidth="16" tileheight="16" tilecount="18" columns="6">
 <image source="things.png" width="96" height="48"/>
 <tile id="0" type="person">
  <properties>
   <property name="look" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="1" type="person">
  <properties>
   <property name="look" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="2" type="chest">
  <properties>
   <property name="look" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="4" type="gate">
  <properties>
   <property name="look" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="5" type="lamp">
  <properties>
   <property name="look" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="8" type="foe">
  <properties>
   <property name="foe" value="slime"/>
  </properties>
 </tile>
 <tile id="10" type="foe">
  <properties>
   <property name="foe" value="bat"/>
  </properties>
 </tile>
 <tile id="12" type="foe">
  <properties>
   <property name="foe" value="crab"/>
  </properties>
 </tile>
</tileset>
