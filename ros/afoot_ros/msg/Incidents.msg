time stamp
bool stale  # the list may be out of date, so an empty one does not mean that all is well
Incident[] incidents  # the open ones, newest first
