"""Gets the app's process ready for many people at once."""

import gc
import pkgutil
from importlib import import_module

import textlab.ui
from textlab.lessons.course import parts

_NEEDED_LATER = ("textlab.jobs.workers", "textlab.classify.linear", "scipy.stats", "pyarrow.parquet")


def warm_up() -> None:
    """Pays for the imports before anyone waits for them, and before two threads can meet inside one."""
    pages = [module.name for module in pkgutil.walk_packages(textlab.ui.__path__, "textlab.ui.")]
    for name in (*pages, *_NEEDED_LATER):
        import_module(name)
    parts()
    gc.collect()
    gc.freeze()  # Each full collection would otherwise stop every page while it looks through the libraries.
