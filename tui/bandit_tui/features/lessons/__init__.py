"""Lessons: TOML files of words, and the few kinds of experiment that they are built on."""
