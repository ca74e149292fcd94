<launch>
  <arg name="image" default="" doc="An Image or CompressedImage topic. Without it, Afoot has only its own cameras"/>
  <arg name="camera" default="robot" doc="That topic's name in Afoot"/>
  <arg name="rotate" default="0" doc="Degrees clockwise: 0, 90, 180 or 270"/>
  <arg name="goes_dark" default="false" doc="A dark picture is not reported"/>
  <arg name="camera_host" default="127.0.0.1" doc="The address of this machine at which Afoot fetches the pictures"/>
  <arg name="camera_port" default="0" doc="Its port; 0 takes a free one"/>

  <arg name="start_afoot" default="true" doc="False if Afoot is already running"/>
  <arg name="afoot" default="afoot" doc="The afoot command"/>
  <arg name="config" default="" doc="Afoot's settings file, as an absolute path"/>
  <arg name="data_dir" default="~/afoot-data" doc="Afoot's data folder"/>
  <arg name="port" default="8420" doc="Afoot's port"/>
  <arg name="url" default="http://127.0.0.1:$(arg port)" doc="Where Afoot answers"/>
  <!-- A path, never the token itself: any node can read the parameters. -->
  <arg name="token_file" default="" doc="A file that holds the API token; by default the one in data_dir"/>
  <arg name="name" default="afoot" doc="The node's name, under which its topics and services appear"/>

  <node if="$(arg start_afoot)" pkg="afoot_ros" type="watch" name="$(arg name)_watch" output="screen"
        respawn="true" respawn_delay="3">
    <param name="afoot" type="str" value="$(arg afoot)"/>
    <param name="config" type="str" value="$(arg config)"/>
    <param name="data_dir" type="str" value="$(arg data_dir)"/>
    <param name="port" type="int" value="$(arg port)"/>
    <param name="token_file" type="str" value="$(arg token_file)"/>
  </node>

  <node pkg="afoot_ros" type="bridge" name="$(arg name)" output="screen" respawn="true" respawn_delay="3">
    <param name="image" type="str" value="$(arg image)"/>
    <param name="camera" type="str" value="$(arg camera)"/>
    <param name="rotate" type="int" value="$(arg rotate)"/>
    <param name="goes_dark" type="bool" value="$(arg goes_dark)"/>
    <param name="camera_host" type="str" value="$(arg camera_host)"/>
    <param name="camera_port" type="int" value="$(arg camera_port)"/>
    <param name="url" type="str" value="$(arg url)"/>
    <param name="data_dir" type="str" value="$(arg data_dir)"/>
    <param name="token_file" type="str" value="$(arg token_file)"/>
  </node>
</launch>
