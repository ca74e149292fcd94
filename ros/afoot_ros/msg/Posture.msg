# The class numbers of "Computer Vision Intelligent Approaches to Extract Human Pose and Its Activity from Image
# Sequences", Table 1. It has none for unknown.
uint8 UNKNOWN=0
uint8 LYING=1
uint8 SITTING=2
uint8 STANDING=3
uint8 SLANTED_RIGHT=4
uint8 SLANTED_LEFT=5
uint8 CROUCHING=6

uint32 person
string name
uint8 class_number
time since
