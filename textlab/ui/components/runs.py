"""How one page hands a run to another, and which model the Predict page is using."""

import streamlit as st

from textlab.core import Corpus
from textlab.evaluate.evaluation import Evaluation
from textlab.jobs.offered_models import NEW_MODEL, OfferedModels
from textlab.ui.components import navigation, session

EVALUATE_VIEW_KEY = "evaluate.view"
MODEL_KEY = "predict.model"
PREDICT_VIEW_KEY, CORPUS_VIEW = "predict.view", "label-this-corpus"
RESULT_VIEW_KEY, SHARES_VIEW = "predict.result", "class-shares"
TRAIN_NOW_KEY = "predict-train-now"

_TO_SHOW_KEY = "evaluate-asked-for"
_TO_USE_KEY = "predict-asked-for"
_NEWEST_KEY = "predict.newest"


def show_run(key: str, view: str = "confusion") -> None:
    """Makes the Evaluate page open on this run next time. `view` is the id of one of its views."""
    session.workspace().settings.set(EVALUATE_VIEW_KEY, view)
    st.session_state[_TO_SHOW_KEY] = key


def take_run_to_show() -> str | None:
    """Returns the key that was given to `show_run`, once."""
    return st.session_state.pop(_TO_SHOW_KEY, None)


def use_run(key: str) -> None:
    """Makes the Predict page open on this run next time."""
    st.session_state[_TO_USE_KEY] = key


def train_on_predict() -> None:
    """Opens the Predict page, which then trains the model that is set on Train without asking again."""
    use_run(NEW_MODEL)
    st.session_state[TRAIN_NOW_KEY] = True
    st.switch_page(navigation.page("predict"))


def go_to_corpus_shares(run_key: str | None) -> None:
    """Opens the Predict page on the class shares of the corpus, corrected by this run's error rates."""
    if run_key:
        use_run(run_key)
    session.workspace().settings.update({PREDICT_VIEW_KEY: CORPUS_VIEW, RESULT_VIEW_KEY: SHARES_VIEW})
    st.switch_page(navigation.page("predict"))


def offered_models(corpus: Corpus) -> OfferedModels:
    """Returns the models that Predict offers. A new model ends the user's earlier choice, and `use_run` makes one."""
    workspace = session.workspace()
    offered, settings = OfferedModels.of(workspace, corpus, session.preparation()), workspace.settings
    if any(key not in settings.get(_NEWEST_KEY, []) for key in offered.newest):
        settings.forget(MODEL_KEY)
        settings.set(_NEWEST_KEY, offered.newest)
    if asked := st.session_state.pop(_TO_USE_KEY, None):
        settings.set(MODEL_KEY, asked)
    return offered


def run_in_use(corpus: Corpus) -> Evaluation | None:
    """Returns the run that the Predict page opens on, if it opens on one."""
    offered = offered_models(corpus)
    runs, default = offered.runs, offered.default()
    return runs.get(session.workspace().settings.get(MODEL_KEY, default)) or runs.get(default)
