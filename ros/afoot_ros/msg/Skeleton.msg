uint32 person
bool seen  # false for someone who is only remembered: their last box, and no joints
float32[4] box  # left, top, right, bottom
# OpenPose's COCO order: nose, neck, right shoulder, elbow and wrist, left shoulder, elbow and wrist, right hip, knee
# and ankle, left hip, knee and ankle, right eye, left eye, right ear, left ear.
Joint[18] joints
