"""The tasks that people come with, and the few steps that lead through each.

The Corpus page offers the tasks. Each page of the chosen one shows the steps, and ends with the next one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.messages import tr
from textlab.jobs.offered_models import can_train
from textlab.jobs.runs import RUNS_SHELF
from textlab.ui.components import messages, navigation, session
from textlab.ui.components.blind_sample import FINISH_VIEW, view_key
from textlab.ui.components.changes import ways_to_group

_TASK_KEY = "guide.task"


@dataclass(frozen=True)
class GuideStep:
    title: Message
    page: str
    hint: Message | None = None
    """What to do there."""
    settings: Callable[[], dict[str, str]] = dict
    """Gives the settings that open the right view."""
    applies: Callable[[Corpus], object] = lambda corpus: True


@dataclass(frozen=True)
class UserTask:
    id: str
    title: Message
    icon: str
    about: Message
    steps: tuple[GuideStep, ...]
    needs: Message | None = None
    """What to say if none of the steps before the last one applies to the corpus."""

    def steps_for(self, corpus: Corpus) -> list[GuideStep]:
        steps = [step for step in self.steps if step.applies(corpus)]
        return [] if self.needs and len(steps) < 2 else steps


def _label_changes() -> dict[str, str]:
    loaded = session.workspace().loaded
    return {view_key(loaded): FINISH_VIEW, "label.result": "changes"} if loaded else {}


_REPORT = GuideStep(
    Message("Write the report"),
    "report",
    Message("Write the default report, change what you like, and download it for Word or as a web page."),
)
TASKS = (
    UserTask(
        "themes",
        Message("Find themes"),
        "bubble_chart",
        Message("See what the texts are about. You need no labels."),
        (
            GuideStep(
                Message("Read the themes"),
                "clusters",
                Message("Click a theme to read its texts. Use “Edit” on its card to rename, merge or split it."),
                lambda: {"clusters.view": "cards"},
            ),
            GuideStep(
                Message("See them on a map"),
                "map",
                Message("Each dot is a text, in the colour of its theme. Draw around some dots to read them."),
                lambda: {"map.colour": "cluster"},
            ),
            _REPORT,
        ),
    ),
    UserTask(
        "sort",
        Message("Sort into my categories"),
        "rate_review",
        Message("Type your categories, check some answers, and download a labelled file."),
        # The Label page has steps of its own.
        (GuideStep(Message("Sort into my categories"), "label"),),
    ),
    UserTask(
        "compare",
        Message("Compare groups or periods"),
        "trending_up",
        Message("See what is rising or falling, and who says what."),
        (
            GuideStep(
                Message("Compare the labels"),
                "label",
                Message("See which of your categories are rising or falling, or differ between groups."),
                _label_changes,
                lambda corpus: corpus.labels.labelled.any() and ways_to_group(corpus),
            ),
            GuideStep(
                Message("Compare the themes"),
                "clusters",
                Message("Under “Compare by”, choose dates or groups. The table says which themes differ."),
                lambda: {"clusters.view": "by-group-or-date", "clusters.shape": "by-column"},
                lambda corpus: corpus.metadata_columns and ways_to_group(corpus, classes=True),
            ),
            GuideStep(
                Message("Compare the words"),
                "terms",
                Message("Under “Compare by”, choose dates or groups. You can also type words of your own."),
                lambda: {"terms.view": "trends"},
                lambda corpus: ways_to_group(corpus, classes=True),
            ),
            _REPORT,
        ),
        Message("This needs labels, or a column of dates or of groups."),
    ),
    UserTask(
        "models",
        Message("Train and compare models"),
        "model_training",
        Message("Find the model that predicts your labels best, and use it on new texts."),
        (
            GuideStep(
                Message("Train the models"),
                "train",
                Message("Several models learn from your labels, and all are tested on the same rows."),
                lambda: {"train.view": "compare-all"},
                can_train,
            ),
            GuideStep(Message("Study the results"), "evaluate", applies=can_train),
            GuideStep(Message("Use the best model"), "predict"),
        ),
        Message("This needs labels. First sort the texts into your categories."),
    ),
    UserTask(
        "learn",
        Message("Learn text mining"),
        "school",
        Message("Take short lessons with live experiments, and do their homework."),
        (GuideStep(Message("Learn text mining"), "lessons"),),
    ),
)


def _has_runs(corpus: Corpus) -> bool:
    return bool(session.workspace().saved(RUNS_SHELF).keys(corpus.text_digest))


_NEXT_WITHOUT_TASK = {
    "preprocess": GuideStep(Message("See the most frequent terms"), "terms"),
    "projects": GuideStep(Message("Choose what to do with your texts"), "corpus"),
    "terms": GuideStep(Message("Find themes"), "clusters"),
    "embeddings": GuideStep(Message("See the documents on a map"), "map"),
    "map": GuideStep(Message("Find themes"), "clusters"),
    "clusters": GuideStep(Message("Sort into my categories"), "label"),
    "label": GuideStep(_REPORT.title, "report", applies=lambda corpus: corpus.labels.labelled[corpus.has_text].all()),
    "evaluate": GuideStep(Message("Use the best model"), "predict", applies=_has_runs),
    "predict": GuideStep(_REPORT.title, "report", applies=_has_runs),
    "report": GuideStep(Message("Choose what to do with your texts"), "corpus"),
}
"""By page. The other pages have links of their own, or are places to look something up."""


def begin(task: UserTask, corpus: Corpus) -> None:
    """Goes to the first step of a task."""
    session.workspace().settings.set(_TASK_KEY, task.id)
    _go_to(task.steps_for(corpus)[0])


def steps_bar() -> None:
    """Draws the steps of the chosen task and what to do now, if this page is one of them."""
    if (found := _place()) is None:
        return
    task, steps, place = found
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="guide"):
        st.markdown(f":material/{task.icon}: **{task.title}**", width="content")
        for number, step in enumerate(steps):
            key = "guide-here" if number == place else f"guide-step-{number}"
            if st.button(f"{number + 1}\\. {step.title}", key, type="tertiary"):
                _go_to(step)
        forget = session.workspace().settings.forget
        st.button(tr("Hide"), "guide-end", icon=":material/close:", type="tertiary", on_click=forget, args=(_TASK_KEY,))
    if hint := steps[place].hint:
        messages.caption(hint)


def next_step() -> None:
    """Ends a page with the next step of the chosen task, or else with what people usually do next."""
    if (corpus := session.workspace().corpus) is None:
        return
    _, steps, place = _place() or (None, [], 0)
    step = next(iter(steps[place + 1 :]), _NEXT_WITHOUT_TASK.get(session.page_name()))
    if step and step.applies(corpus):
        with st.container(horizontal=True, horizontal_alignment="right", key="guide-next"):
            label = tr("Next: {step}", step=step.title)
            if st.button(label, "guide-go-on", icon=":material/arrow_forward:", icon_position="right"):
                _go_to(step)


def _place() -> tuple[UserTask, list[GuideStep], int] | None:
    """Returns the chosen task, its steps, and this page's place among them."""
    workspace = session.workspace()
    task = next((task for task in TASKS if task.id == workspace.settings.get(_TASK_KEY)), None)
    if task is None or workspace.corpus is None or len(steps := task.steps_for(workspace.corpus)) < 2:
        return None
    pages = [step.page for step in steps]
    return (task, steps, pages.index(session.page_name())) if session.page_name() in pages else None


def _go_to(step: GuideStep) -> None:
    session.workspace().settings.update(step.settings())
    st.switch_page(navigation.page(step.page))
