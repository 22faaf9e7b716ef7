"""A page's keys: what each does, and what it is called."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Key:
    names: tuple[str, ...]  # Textual's
    action: str  # `step(1)` calls the page's `action_step(1)`, and `app.menu` the app's
    label: str
    help: str
    shown: str
    button: str
    main: bool = False


def key(
    names: str,
    action: str,
    label: str = "",
    help: str = "",
    shown: str = "",
    button: str | None = None,
    main: bool = False,
) -> Key:
    """Make a key. A label puts it in the line of keys, and help in the help and the commands.

    On a touch screen the label is a button, unless `button` gives other words or none. The first
    `main` key that works now gets the main button.
    """
    each = tuple(names.split(","))
    button = label if button is None else button
    return Key(each, action, label, help, shown or each[0], button, main)


def keymap(*keys: Key) -> tuple[Key, ...]:
    return keys


def digit_keys(action: str) -> list[Key]:
    """Return the keys 1 to 9, for `action(0)` to `action(8)`."""
    return [key(str(number + 1), f"{action}({number})") for number in range(9)]


def name_of(action: str) -> str:
    return action.partition("(")[0]


class AllKeys:
    """All the keys of a class of page. A subclass's come first, and take a base's names."""

    def __init__(self, page: type) -> None:
        keys: list[Key] = [each for cls in page.__mro__ for each in vars(cls).get("KEYS", ())]
        by_name = {name: each for each in reversed(keys) for name in each.names}
        self.actions = {name: each.action for name, each in by_name.items()}
        self.described = [
            each
            for each in dict.fromkeys(keys)
            if by_name[each.names[0]] == each and (each.label or each.help or each.button)
        ]
        self.names_by_action: dict[str, list[str]] = {}
        for name, action in self.actions.items():
            self.names_by_action.setdefault(name_of(action), []).append(name)


keys_of: Callable[[type], AllKeys] = cache(AllKeys)

BACK = key("escape", "back", "back", "Go back", "esc")
MENU = key("m", "app.menu", "menu", "Open the menu")
HELP = key("question_mark,f1", "app.help", "help", "Show the help", "?")
QUIT = key("q", "app.quit", "quit", "Quit", button="")


def while_typing(keys: list[Key]) -> list[Key]:
    """Return the keys to offer on a page with fields, where letters are typed as text."""
    usable = [each for each in keys if each not in (MENU, HELP, QUIT)]
    return [*usable, key("f1", "app.help", "help", "Show the help")]
