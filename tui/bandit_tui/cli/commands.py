"""The table of commands. Each is imported only when it is called or described."""

from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from bandit_engine.errors import BanditError
from bandit_tui.cli.play import play

EXAMPLES = """\
Examples:
  bandit-tui                                  play three coins, 20 tosses
  bandit-tui learn                            take the lessons
  bandit-tui replay --seed 7                  watch the algorithms on one game
  bandit-tui review --choices 1,1,2 --outcomes H,T,H
  bandit-tui simulate --instance i1 --runs 100 -a ucb -a thompson
  bandit-tui serve --host 0.0.0.0             host a class over SSH
"""

app = App(
    name="bandit-tui",
    help="Learn multi-armed bandits: play hidden coins, then watch algorithms replay your luck.",
    help_epilogue=EXAMPLES,
    help_format="plaintext",
    version=lambda: version("bandit-tui"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
app.default(play)
app.register_install_completion_command()
for name in ("learn", "replay", "review", "history", "algorithms", "simulate", "reproduce"):
    app.command(f"bandit_tui.cli.{name}:{name}", name=name)
app.command("bandit_tui.cli.serve:serve", name="serve")
app.command("bandit_tui.cli.export:export", name="export")


def dispatch(words: list[str]) -> None:
    try:
        app(words, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise BanditError(f"{' '.join(str(error).split())} See --help.") from None
