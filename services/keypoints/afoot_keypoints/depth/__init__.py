"""What a depth camera adds: joints in metres, the floor, and how high above it someone is."""
