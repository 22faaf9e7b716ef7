"""A class over SSH: the room and its rounds, the server, and the student's and teacher's apps."""
