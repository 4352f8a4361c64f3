"""Lets projects that nobody is using leave memory."""

import gc
import threading
import time

from textlab.jobs.board import JobBoard
from textlab.workspace import classroom, projects

IDLE_SECONDS = 15 * 60
_LOOK_SECONDS = 120


def release_idle(board: JobBoard, seconds: float = IDLE_SECONDS) -> None:
    """The project that the owner used last always stays, so that it is as quick after a break as before."""
    held = sorted(projects.in_use(), key=lambda project: project.last_used)
    owners_last = [project for project in held if classroom.is_host(project.folder.parent)][-1:]
    for project in held:
        working = any(job.active for job in board.jobs_of(project))
        if time.time() - project.last_used > seconds and not working and project not in owners_last:
            projects.release(project)
            board.forget(project)


def keep_releasing(board: JobBoard, closing: threading.Event) -> None:
    while not closing.wait(_LOOK_SECONDS):
        release_idle(board)
        gc.collect()  # Streamlit's own, after each rerun, is switched off.
