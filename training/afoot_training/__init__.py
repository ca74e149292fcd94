"""Data sets, simulation and trainers for the models that ship with Afoot."""
