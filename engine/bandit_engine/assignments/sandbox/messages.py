"""What passes between the referee and the sandbox. All that comes out of it has a fixed size."""

from struct import Struct

# To a run: an arm and its reward; or CHOOSE, and then the context's numbers.
NEWS, CHOOSE = Struct("qd"), -1
# From a run: the arm.
CHOICE = Struct("q")
# After a run: its exit status, its seconds of CPU, notes on what ended it, and what it printed.
NOTES_BYTES = PRINTED_BYTES = 8192
REPORT = Struct(f"qd{NOTES_BYTES}s{PRINTED_BYTES}s")
READY = b"\1"
MAX_FILE_MEGABYTES = 8  # for any file that a run writes, such as the one that its prints go to
