"""One person's visit to a page: filling in its form, and waiting for its jobs."""

from contextlib import suppress
from time import monotonic
from unittest.mock import patch

import psutil

from tests.support.pages import App
from textlab.jobs.runner import State
from textlab.ui.components import jobs

SILENT_SECONDS = 40
"""Of processor time without progress, which is a hang. Loading a library must fit."""
STALLED_SECONDS = 600
"""The same by the clock, for a job that uses no processor."""
_MOST_A_REPORT = 1.5
"""A longer wait counts only this much against the patience, as it may be a library loading."""
_INPUTS = ("selectbox", "number_input", "toggle", "checkbox", "multiselect", "button_group", "slider", "text_area")


class Fault(Exception):
    """The page did something that no user should meet."""


class Stopped(Exception):
    """The job was making progress, but slowly, and Cancel ended it."""


class Visit(App):
    def __init__(self, patience):
        """`patience` is the processor seconds that a job may take."""
        super().__init__()
        self.at.default_timeout = STALLED_SECONDS
        self.patience = patience

    def run(self):
        """Draws the form alone: a page would otherwise start a job for each step on the way to the case."""
        with patch.object(jobs, "obtain", return_value=None):
            return self._draw()

    def inputs(self):
        return [element for element in self.at.main if element.type in _INPUTS]

    def input(self, ending):
        """By the end of its key."""
        return next((each for each in self.inputs() if f".{each.key}".endswith(f".{ending}")), None)

    def fill(self, values):
        """Sets inputs, some of which may appear only once others are set. A page with no form has refused."""
        for _ in range(len(values) + 1):
            found = {ending: self.input(ending) for ending in values}
            wrong = [ending for ending, each in found.items() if each is None or each.value != values[ending]]
            if not wrong or not self.inputs():
                return self
            for ending in filter(found.get, wrong):
                found[ending].set_value(values[ending])
            self.run()
        raise Fault(f"The page has no input that takes {', '.join(f'{name}={values[name]}' for name in wrong)}.")

    def finish(self, press=True):
        """Lets the jobs run, pressing once each button that starts one, until the page has nothing more to do."""
        pressed = set()
        while True:
            self._draw()
            if running := [job for job in self.board.jobs_of(self.workspace) if not job.ended.is_set()]:
                self._wait_for(running[0])
            elif not self.at.get("progress"):
                starts = [each for each in self.at.button if str(each.key).startswith("start-")]
                starts = [each for each in starts if each.key not in pressed]
                if self.problems or not (press and starts):
                    return self
                pressed.add(starts[0].click().key)
                self._draw()
                for job in self.board.jobs_of(self.workspace):
                    self._wait_for(job)

    def leave(self):
        self.board.forget(self.workspace).join()
        self.projects.delete(self.workspace)

    def _draw(self):
        self.at.run()
        for error in self.at.exception:
            raise Fault("\n".join([f"The page raised {error.proto.type}: {error.message}", *error.stack_trace]))
        return self

    def _wait_for(self, job):
        spent, heard, heard_at, used = 0.0, job.progress, monotonic(), _workers_seconds()
        while not job.ended.wait(0.5):
            now, using = job.progress, _workers_seconds()
            silence = sum(seconds - used.get(worker, 0) for worker, seconds in using.items())
            if (now.fraction, now.message) != (heard.fraction, heard.message):
                spent += min(silence, _MOST_A_REPORT)
                heard, heard_at, used = now, monotonic(), using
                if spent > self.patience:
                    self._cancel(job, f"{now.fraction:.0%}, {now.message}")
            elif silence > SILENT_SECONDS or monotonic() - heard_at > STALLED_SECONDS:
                raise Fault(f"It hung: no progress for {silence:.0f} processor seconds after “{now.message}”.")

    def _cancel(self, job, reached):
        for button in self._draw().at.button:
            if button.key == f"cancel-{job.id}":
                button.click()
                self._draw()
        if not job.ended.wait(60):
            raise Fault(f"Cancel did not stop it at {reached}.")
        if job.state is State.CANCELLED:  # Otherwise it ended first.
            raise Stopped(reached)


def _workers_seconds():
    """By process, as a worker may be replaced."""
    seconds = {}
    for worker in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            seconds[worker.pid] = sum(worker.cpu_times()[:2])
    return seconds
