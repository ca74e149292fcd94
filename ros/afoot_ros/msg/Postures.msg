time stamp  # of the last frame that was analysed; 0 if there was none
string camera
bool stale  # the people are as they were last seen, which was a while ago
Posture[] people
