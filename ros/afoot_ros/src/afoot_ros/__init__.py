"""The ROS 1 bridge. It runs on ROS's own Python, 3.8 or later, so it imports nothing of Afoot and speaks HTTP."""
