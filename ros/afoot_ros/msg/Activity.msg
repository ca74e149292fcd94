uint32 person
string name  # such as walking
