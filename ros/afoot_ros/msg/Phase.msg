string name  # stand_up, walk_out, turn, walk_back or sit_down
float64 start_s  # from the request
float64 end_s
