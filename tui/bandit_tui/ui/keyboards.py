"""Keys from keyboards other than the one that the bindings were named on."""

from textual import events

KEYPAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "equal": ("equals_sign", "="),
    "decimal": ("full_stop", "."),
}
UNSHIFTED_DIGITS = "&é\"'(-è_çà"  # on AZERTY


def respell(event: events.Key) -> None:
    """Give a capital or a keypad's sign its usual name. A text field still gets what was typed."""
    if event.key in KEYPAD:
        event.key, character = KEYPAD[event.key]
        event.character = event.character or character
    elif len(event.key) == 1:
        event.key = event.key.lower()


def layout_hint(event: events.Key) -> str | None:
    """For a key that did nothing, if its layout is the likely reason."""
    if not event.character or not event.is_printable:
        return None
    if event.character in UNSHIFTED_DIGITS:
        return "For a digit, hold Shift."
    return None if event.character.isascii() else "These keys need a Latin layout."
