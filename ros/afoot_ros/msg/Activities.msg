time stamp  # of the last frame that was analysed; 0 if there was none
string camera
bool stale  # nothing is known of what people are doing now
Activity[] people  # only those whose activity is recognised
