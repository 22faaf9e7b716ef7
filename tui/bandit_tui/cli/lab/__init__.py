"""What `simulate` and `reproduce` share: running an experiment, and showing its results."""
