"""The folder in which TextLab keeps everything."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    return Path(os.environ.get("TEXTLAB_HOME") or user_data_path("TextLab", appauthor=False))
