"""What a page works on: this visitor's workspace, corpus and preprocessing, and the server's jobs."""

import os
import secrets
from functools import cache

import streamlit as st

from textlab import catalog
from textlab.core import Recipe, Steps
from textlab.core.recipe import SEED
from textlab.jobs.board import JobBoard
from textlab.preprocess.methods import DEFAULT_PREPARATION
from textlab.ui.access import cookie_name, is_secret
from textlab.workspace.projects import workspace_of
from textlab.workspace.workspace import Workspace

SCHEDULER_VARIABLE = "TEXTLAB_SCHEDULER"
SECRET_KEY = "workspace-secret"


@cache
def board() -> JobBoard:
    return JobBoard(os.environ.get(SCHEDULER_VARIABLE) or None)


def workspace() -> Workspace:
    if SECRET_KEY not in st.session_state:
        cookie = st.context.cookies.get(cookie_name())
        # A browser that refuses cookies gets a workspace for as long as its tab is open.
        st.session_state[SECRET_KEY] = cookie if is_secret(cookie) else secrets.token_urlsafe(32)
    return workspace_of(st.session_state[SECRET_KEY])


def preparation() -> Steps:
    """The steps chosen on Preprocess, from text to tokens. They apply on every page."""
    stored = workspace().settings.get("preparation")
    return DEFAULT_PREPARATION if stored is None else catalog.recipe_from_json(stored).steps


def set_preparation(steps: Steps) -> None:
    workspace().settings.set("preparation", Recipe(steps).to_json())


def seed() -> int:
    return int(workspace().settings.get(SEED.name, SEED.default))
