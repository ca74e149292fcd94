"""Postures become incidents, and incidents become notifications."""
