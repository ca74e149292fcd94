string id
string kind  # on_floor, help_requested, no_movement, camera_offline or service_stalled
string camera  # empty if it has none
int32 person  # -1 if it has none
bool fell
bool doubtful  # it may be a bed or sofa
string reason  # a line for people to read
time started
time alerted  # 0 until the alert is due
time acknowledged  # 0 until someone is on the way
