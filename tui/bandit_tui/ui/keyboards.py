"""Keys from a keypad, with Caps Lock, or from a layout that is not English."""

from textual.keys import key_to_character

from bandit_engine.core import UNSAFE

KEYPAD = {"add": "plus", "subtract": "minus", "equal": "equals_sign", "decimal": "full_stop"}
UNSHIFTED_DIGITS = "&é\"'(-è_çà"  # on AZERTY


def respelt(key: str, character: str | None) -> tuple[str, str]:
    """Return the usual name of a capital or a keypad's sign, and what the key types."""
    if key in KEYPAD:
        key = KEYPAD[key]
        character = character or key_to_character(key)
    elif len(key) == 1:
        key, character = key.lower(), character or key
    return key, UNSAFE.sub("", character or "")


def layout_hint(character: str) -> str | None:
    """Return a hint for a key that did nothing, if the keyboard's layout is the likely reason."""
    if character and character in UNSHIFTED_DIGITS:
        return "For a digit, hold Shift."
    return None if character.isascii() else "These keys need a Latin layout."
