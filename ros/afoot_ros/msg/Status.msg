string WELL=well
string ATTENTION=attention
string CANNOT_SEE=cannot_see
string UNREACHABLE=unreachable

time stamp
string status
string summary  # why it is not well
