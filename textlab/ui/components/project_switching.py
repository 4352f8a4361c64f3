"""Switches a tab to the project that an import or a project file has made, and describes the work in a project."""

import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.messages import tr
from textlab.export.findings.saved import ITEM, REPORT_SHELF
from textlab.jobs import pretrained, tagging
from textlab.jobs.runner import Job
from textlab.jobs.runs import REFITTED_SHELF, RUNS_SHELF, UNTESTED_SHELF
from textlab.jobs.task import Task
from textlab.ui.components import jobs, messages, navigation, session
from textlab.workspace.clusterings import NAMED_SHELF, unsaved_named_groups
from textlab.workspace.labels import EDITS_SHELF, log_key
from textlab.workspace.projects import Project

_AWAITED = "awaited-project"
_LEFT = f"{session.OF_TAB}left"


def saved_work(project: Project) -> list[Message]:
    """Returns how much work of each kind the project holds. It counts file names, so that nothing has to be opened."""

    def count(shelf: str, prefix: str = "") -> int:
        return len(project.saved(shelf).keys(prefix))

    models = sum(map(count, (REFITTED_SHELF, UNTESTED_SHELF, "model-files")))
    clusterings = count(NAMED_SHELF) + len(unsaved_named_groups(project))
    tagged_files = count(tagging.SHELF, tagging.DATA)
    taggers = count(tagging.SHELF, tagging.RUN) + count(tagging.SHELF, tagging.OPENED)
    work = [
        _label_edits(count(EDITS_SHELF)),
        _runs(count(RUNS_SHELF)),
        Message.plural("{count:,} model", "{count:,} models", models),
        Message.plural("{count:,} named clustering", "{count:,} named clusterings", clusterings),
        Message.plural("{count:,} item in the report", "{count:,} items in the report", count(REPORT_SHELF, ITEM)),
        Message.plural("{count:,} file of tagged sentences", "{count:,} files of tagged sentences", tagged_files),
        Message.plural("{count:,} tagger", "{count:,} taggers", taggers),
        Message.plural(
            "{count:,} set of word vectors", "{count:,} sets of word vectors", count(pretrained.VECTORS_SHELF)
        ),
        Message.plural("{count:,} thesaurus", "{count:,} thesauri", count(pretrained.THESAURI_SHELF)),
    ]
    return [kind for kind in work if kind.values["count"]]


def start(task: Task) -> None:
    """Starts a task whose result is a project's id. `follow` switches to that project when the task ends."""
    task.shelf_in(session.workspace()).clear()
    jobs.start(task)
    st.session_state[_AWAITED] = task.shelf, task.key


def watch(job: Job) -> None:
    """Shows such a job's progress. This tab will then follow it too, as it must after a refresh."""
    st.session_state[_AWAITED] = job.shelf, job.key
    jobs.progress_panel(job)


def switch_to_awaited_project() -> None:
    """Switches to the awaited project once it exists.

    Only pages that act through callbacks call this, so that no click lands in the wrong project.
    """
    if awaited := st.session_state.get(_AWAITED):
        shelf, key = awaited
        if project_id := session.workspace().cached(shelf).get(key):
            del st.session_state[_AWAITED]
            go_to(project_id)
            st.rerun()


def go_to(project_id: str) -> None:
    before, project = session.workspace(), session.projects().open(project_id)
    if project.id != before.id and not project.deleted:
        if before.corpus is not None:
            st.session_state[_LEFT] = before.name
        session.switch_to(project)


def announce() -> None:
    """Says that the project has changed, or that there is saved work which the user might think is lost."""
    # In a container of its own, so that what follows keeps its place when the notice goes.
    with st.container():
        if left := st.session_state.pop(_LEFT, None):
            notice = tr("You are now in a new project. “{name}” is unchanged, and is on the Projects page.", name=left)
            messages.notices([notice])
        _offer_earlier_work()
        if session.page_name() == "corpus":
            _work_without_corpus(session.workspace())


def _work_without_corpus(project: Project) -> None:
    """Lists the saved work, since the Corpus page would otherwise look as it does for an empty project."""
    if project.corpus is None and (work := saved_work(project)):
        with st.container(horizontal=True, vertical_alignment="center"):
            messages.notices([tr("This project has no corpus, but it holds saved work: {work}.", work=work)])
            navigation.link("predict")
            navigation.link("tagging")


def _offer_earlier_work() -> None:
    """Offers the project in which these rows were worked on before, until there is work on them in this one.

    Someone who uploads a file again would otherwise think that its edits were lost.
    """
    current = session.workspace()
    if (loaded := current.loaded) is None or current.batches() or current.saved(RUNS_SHELF).keys():
        return
    if _work_on(corpus := loaded.first, current):
        return
    for project in session.projects().all():
        if work := _work_on(corpus, project):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                messages.warning(
                    tr(
                        "You have worked on these rows before. The project “{name}” holds that work: {work}.",
                        name=project.name,
                        work=work,
                    )
                )
                st.button(tr("Go on in that project"), type="primary", on_click=session.switch_to, args=(project,))
            return


def _work_on(corpus: Corpus, project: Project) -> list[Message]:
    """Returns how much work the project holds on this corpus. It counts file names, so no other corpus is opened."""
    work = [
        _label_edits(len(project.saved(EDITS_SHELF).keys(log_key(corpus)))),
        _runs(len(project.saved(RUNS_SHELF).keys(corpus.text_digest))),
    ]
    return [kind for kind in work if kind.values["count"]]


def _label_edits(count: int) -> Message:
    return Message.plural("{count:,} label edit", "{count:,} label edits", count)


def _runs(count: int) -> Message:
    return Message.plural("{count:,} run", "{count:,} runs", count)
