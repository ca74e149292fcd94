"""Frames become tracked skeletons. This is the last service to see pixels."""
