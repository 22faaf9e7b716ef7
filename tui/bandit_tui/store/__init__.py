"""What is kept between runs."""

import os
from pathlib import Path

from platformdirs import user_data_path

from bandit_engine.environments import user_path


def data_folder() -> Path:
    return user_path(os.environ.get("BANDIT_TUI_HOME") or user_data_path("bandit-tui"))
