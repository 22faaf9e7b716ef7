"""The table of commands. Each is imported only when it is called or described."""

from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from bandit_engine.core import BanditError, unknown
from bandit_tui.cli.play import play

COMMANDS = (
    "learn tree replay review history simulate evaluate reproduce algorithms serve export grade"
)
EXAMPLES = """\
Examples:
  bandit-tui                                  play three coins, 20 tosses
  bandit-tui learn                            take the lessons
  bandit-tui tree                             play four in a row against UCT
  bandit-tui replay --seed 7                  watch the algorithms on one game
  bandit-tui review --choices 1,1,2 --outcomes H,T,H
  bandit-tui simulate --instance i1 --runs 100 -a ucb -a thompson
  bandit-tui evaluate log.csv                 ask an A/B log which version is best
  bandit-tui serve --host 0.0.0.0             host a class over SSH
  bandit-tui grade task.toml submissions      rank the classes that were handed in
"""

app = App(
    name="bandit-tui",
    usage="Usage: bandit-tui [COMMAND] [OPTIONS]",
    help="Play hidden coins, then watch bandit algorithms replay your luck.",
    help_format="plaintext",
    version=lambda: version("bandit-tui"),
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
app.default(play)
app.register_install_completion_command()
for place, name in enumerate(COMMANDS.split()):
    app.command(f"bandit_tui.cli.{name}:{name}", name=name, sort_key=place)


def dispatch(words: list[str]) -> None:
    flags_only = words[0].startswith("-")
    completing = words[0].startswith("__")  # a shell asks so for its completions
    if not (flags_only or completing or words[0] in app):
        raise unknown("command", words[0], COMMANDS.split())
    if flags_only and any(word in app.help_flags for word in words):
        for name in COMMANDS.split():
            app[name]  # the list of commands describes only those that are loaded
        app.help_print([])
        print(f"\n{EXAMPLES}", end="")
        return
    try:
        app(words, exit_on_error=False, print_error=False)
    except UnusedCliTokensError as error:
        raise BanditError(
            f"Nothing takes {' '.join(error.unused_tokens or [])!r}. Repeat -a for each algorithm, "
            "and write a list with commas and no spaces. See --help."
        ) from None
    except CycloptsError as error:
        raise BanditError(f"{' '.join(str(error).split())} See --help.") from None
