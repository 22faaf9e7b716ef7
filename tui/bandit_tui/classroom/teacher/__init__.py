"""What the teacher sees, and may project."""
