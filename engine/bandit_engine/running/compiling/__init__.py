"""Machine code for a series of runs, made from the same methods that Python runs."""
