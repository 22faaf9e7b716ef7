"""The pictures that an experiment can give. Each is plain data that draws itself."""
