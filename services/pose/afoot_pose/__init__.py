"""Skeletons become postures, and the judgement that someone is down on the floor."""
