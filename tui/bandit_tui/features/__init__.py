"""A folder for each thing that a person can do, with its state, its drawing and its pages."""
