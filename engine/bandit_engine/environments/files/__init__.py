"""Instances from the files that people write and save."""
