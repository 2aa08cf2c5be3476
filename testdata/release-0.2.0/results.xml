<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tmrender check" tests="2" failures="1" errors="0">
  <testsuite name="tmrender check" tests="2" failures="1" errors="0">
    <testcase classname="tmrender" name="maps/field.tmx" file="maps/field.tmx"/>
    <testcase classname="tmrender" name="maps/pond.tmx" file="maps/pond.tmx">
      <failure message="goldens/plain/pond.png: 108 pixels differ by up to 203 levels, within 0,0,32,16">goldens/plain/pond.png: 108 pixels differ by up to 203 levels, within 0,0,32,16</failure>
    </testcase>
  </testsuite>
</testsuites>
