<?xml version="1.0" encoding="UTF-8"?>
<inkscape version="1">
  <group id="options">
    <group id="boot" enabled="0"/>
    <group id="autosave" enable="0"/>
    <group id="threading" numthreads="1"/>
  </group>
  <group id="tools" bounding_box="1">
    <group id="freehand">
      <eventcontext id="pen" usecurrent="0"/>
      <eventcontext id="pencil" usecurrent="0"/>
    </group>
  </group>
  <group id="dialogs">
    <group id="open" path="/home/user/Desktop"/>
    <group id="import" path="/home/user/Desktop"/>
    <group id="save_as" path="/home/user/Desktop"/>
    <group id="save_copy" path="/home/user/Desktop"/>
  </group>
</inkscape>
