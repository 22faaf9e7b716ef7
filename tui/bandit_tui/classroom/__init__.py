"""A class: its room and rounds, the server and its two doors, and the apps that it serves."""
