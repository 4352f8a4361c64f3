"""The Projects page: a row for each of a person's projects, and a place to open a project file."""

import re
import time
from functools import partial

import streamlit as st

from textlab.classroom.quotas import most_unpacked
from textlab.core import Message
from textlab.core.digest import digest
from textlab.core.escaping import for_html
from textlab.core.messages import joined, tr
from textlab.corpus.public import shown_name
from textlab.jobs.runner import State
from textlab.jobs.task import Task
from textlab.storage.files import bytes_in
from textlab.ui.components import jobs, messages, navigation, project_switching, session
from textlab.ui.components.project_switching import saved_work
from textlab.workspace.project_file import PROJECT_SUFFIX, check_project_file, project_bytes, unpack_project_file
from textlab.workspace.projects import LONGEST_NAME, Project
from textlab.workspace.workspace import Workspace

_CORPUS_NEXT = f"{session.OF_TAB}corpus-next"
_SHELF = "project-files"
_ROUND = f"{session.OF_TAB}project-file-round"
"""Part of the uploader's key. Counting it up empties the uploader."""


def projects_page() -> None:
    project_switching.switch_to_awaited_project()
    _new_button()
    project_switching.announce()
    current = session.workspace()
    for project in [current, *(other for other in session.projects().all() if other.id != current.id)]:
        with st.container(border=True, key=f"project-{project.id}"):
            _row(project, project.id == current.id)
    with st.container(width=620):
        _file_opener()


def _new_button() -> None:
    def start() -> None:
        if not session.workspace().is_empty or session.workspace().notes.get("name"):
            session.switch_to(session.projects().new())
        st.session_state[_CORPUS_NEXT] = True

    if st.session_state.pop(_CORPUS_NEXT, False):
        st.switch_page(navigation.page("corpus"))
    st.button(tr("New project"), key="new-project", type="primary", icon=":material/add:", on_click=start)


def _row(project: Project, is_current: bool) -> None:
    about, actions = st.columns([1, 1], vertical_alignment="center")
    saved = bytes_in(project.folder / "saved")
    lines = "".join(
        f"<p class='tl-caption'>{for_html(line)}</p>" for line in (_contents(project), _use(project, saved))
    )
    about.html(f"<p class='tl-heading'>{for_html(shown_name(project.name))}</p>{lines}")
    with actions.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall"):
        if is_current:
            st.badge(tr("Current"), color="blue")
        else:
            st.button(tr("Open"), key=f"open-{project.id}", on_click=session.switch_to, args=(project,))
        st.download_button(
            tr("Download"),
            partial(project_bytes, project),
            _file_name(project),
            "application/zip",
            key=f"download-{project.id}",
            on_click=project.check_exists,  # Streamlit does not say why a download failed.
        )
        _rename(project)
        _delete(project)
    if saved > (most := st.get_option("server.maxUploadSize")) * 2**20:
        messages.caption(
            tr(
                "This project's file may be larger than the upload limit of {limit:,} MB. "
                "To open it, start TextLab with STREAMLIT_SERVER_MAX_UPLOAD_SIZE={needed}.",
                limit=most,
                needed=(saved >> 20) + 10,
            )
        )


def _contents(project: Project) -> Message:
    corpus, count = project.notes.get("corpus"), project.notes.get("documents", 0)
    if not corpus:
        return joined(" · ", [*saved_work(project), Message("No corpus yet")])
    documents = Message.plural("{count:,} document", "{count:,} documents", count)
    return joined(" · ", [*[corpus] * (corpus != project.name), documents, *saved_work(project)])


def _use(project: Project, saved: int) -> Message:
    if cached := bytes_in(project.folder / "cache"):
        sizes = Message("{saved} saved, {cached} cached", saved=_size(saved), cached=_size(cached))
    else:
        sizes = Message("{saved} saved", saved=_size(saved))
    return joined(" · ", [_last_used(time.time() - project.last_used), sizes])


def _size(size: int) -> Message:
    if size >= 2**30:
        return Message("{size:.1f} GB", size=size / 2**30)
    if size >= 10 * 2**20:
        return Message("{size:,.0f} MB", size=size / 2**20)
    if size >= 2**20:
        return Message("{size:.1f} MB", size=size / 2**20)
    return Message("{size:,.0f} kB", size=size / 2**10)


def _last_used(seconds_ago: float) -> Message:
    minutes = max(int(seconds_ago // 60), 0)
    if days := minutes // (24 * 60):
        return Message.plural("Used {count:,} day ago", "Used {count:,} days ago", days)
    if hours := minutes // 60:
        return Message.plural("Used {count:,} hour ago", "Used {count:,} hours ago", hours)
    if minutes:
        return Message.plural("Used {count:,} minute ago", "Used {count:,} minutes ago", minutes)
    return Message("Used just now")


def _file_name(project: Project) -> str:
    return (re.sub(r"[^\w()-]+", " ", project.name).strip() or "project") + PROJECT_SUFFIX


def _rename(project: Project) -> None:
    key = f"name-{project.id}"
    # With the name in its key, the popover closes once the name has changed.
    with st.popover(tr("Rename"), key=f"rename-{project.id}-{project.name}"), st.form(f"form-{key}", border=False):
        st.text_input(tr("Name"), project.name, key=key, max_chars=LONGEST_NAME, width=300)
        st.form_submit_button(
            tr("Save the name"), type="primary", on_click=lambda: project.rename(st.session_state[key])
        )


def _delete(project: Project) -> None:
    def delete() -> None:
        was_current = session.workspace().id == project.id
        session.projects().delete(project)
        session.board().forget(project)
        if was_current:
            session.switch_to(session.projects().latest())
        session.free_uploads()

    with st.popover(tr("Delete"), key=f"delete-{project.id}"), st.container(width=320):
        messages.heading(tr("Delete “{name}”?", name=project.name))
        st.write(
            tr(
                "Everything that is saved in it will be removed from disk. "
                "This cannot be undone. To keep a copy, download it first."
            )
        )
        st.button(tr("Delete permanently"), key=f"really-{project.id}", icon=":material/delete:", on_click=delete)


def _file_opener() -> None:
    key, most = f"project-file-{st.session_state.get(_ROUND, 0)}", session.upload_megabytes()
    st.file_uploader(tr("Open a project file"), key=key, on_change=_open, args=(key,), max_upload_size=most)
    messages.caption(tr("The file opens as a new project, and your others do not change. No code in it is ever run."))
    for job in session.board().jobs_of(session.workspace(), _SHELF):
        if job.active:
            project_switching.watch(job)
        elif job.state is not State.DONE:
            jobs.ending(job)
            st.button(
                tr("Dismiss"), key=f"dismiss-{job.id}", type="tertiary", on_click=session.board().dismiss, args=(job,)
            )


def _open(key: str) -> None:
    if (upload := st.session_state.get(key)) is None:
        return
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    content, name, projects = upload.getvalue(), upload.name, session.projects()

    def unpack(_: Workspace, __: None) -> str:
        return unpack_project_file(content, name, projects).id

    for job in session.board().jobs_of(session.workspace(), _SHELF):
        if not job.active:
            session.board().dismiss(job)
    arguments = (content, name, most_unpacked(projects.folder))
    title = Message("Opening {name}", name=name)
    project_switching.start(Task(title, _SHELF, digest(content), check_project_file, arguments, before_keeping=unpack))
