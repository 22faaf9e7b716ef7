"""What passes between the referee and the sandbox. All that comes out of it has a fixed size."""

from struct import Struct

# To a run: the last pull's arm or NO_ARM, its reward, and whether a choice is wanted. If one is,
# the context's numbers follow. There is a form for whole rewards, and one for any.
NEWS, NO_ARM = {True: Struct("qq?"), False: Struct("qd?")}, -1
# From a run: the arm.
CHOICE = Struct("q")
# After a run: its exit status, its seconds of CPU, notes on what ended it, and what it printed.
NOTES_BYTES = PRINTED_BYTES = 8192
REPORT = Struct(f"qd{NOTES_BYTES}s{PRINTED_BYTES}s")
READY = b"\1"
MAX_FILE_MEGABYTES = 8  # for any file that a run writes, such as the one that its prints go to
