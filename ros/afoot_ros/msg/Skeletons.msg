time stamp  # when Afoot got the frame
string camera
uint32 width
uint32 height
Skeleton[] people
