"""All that a person touches: the commands, the screens and the classroom."""
