"""The process in which a submission runs, and the referee's end of the line to it."""
