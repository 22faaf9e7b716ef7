"""What one client may ask of the server. docs/classroom.md explains each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    connections: int = 600  # of students; a teacher always gets in
    names: int = 2_000
    logins: int = 700  # connections that have yet to give a code
    login_seconds: float = 120
    wrong_code_seconds: float = 0.25  # what each recent wrong code adds to every check of a code
    longest_check_seconds: float = 3
    guesses: int = 60  # after so many recent wrong codes, a personal code needs its name too
    columns: int = 250
    rows: int = 80
    keys_a_second: float = 40
    keys_at_once: int = 64
    flood_bytes: int = 20_000
    message_bytes: int = 4_096  # from a browser
    unread_bytes: int = 1_000_000
    silent_seconds: float = 60  # a client that answers no keepalive has gone, or stopped reading
    away_seconds: float = 5 * 60  # a browser that loses its socket keeps its page and its place
    idle_seconds: float = 2 * 60 * 60

    def clamp(self, columns: int, rows: int) -> tuple[int, int]:
        """Return a size within the limits. A client that gives none is taken to be 80 by 24."""
        return min(max(columns, 0) or 80, self.columns), min(max(rows, 0) or 24, self.rows)
