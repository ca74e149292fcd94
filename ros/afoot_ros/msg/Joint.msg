# In pixels of the upright picture.
float32 x
float32 y
float32 confidence  # 0 for a missing joint
