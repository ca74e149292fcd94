"""Google's BlazePose networks, without the mediapipe package."""
