<?xml version="1.0"?>
<package format="3">
  <name>afoot_ros</name>
  <version>0.3.0</version>
  <description>Gives Afoot an image topic, and publishes postures, skeletons, activities and incidents.</description>
  <!-- catkin demands an address. This one is reserved, and reaches nobody. -->
  <maintainer email="nobody@afoot.invalid">The Afoot authors</maintainer>
  <license>MIT</license>

  <buildtool_depend>catkin</buildtool_depend>
  <buildtool_depend>python3-setuptools</buildtool_depend>
  <build_depend>message_generation</build_depend>
  <exec_depend>message_runtime</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>roslaunch</exec_depend>
  <exec_depend>rospy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
</package>
