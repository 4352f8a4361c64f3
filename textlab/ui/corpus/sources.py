"""The ways to get a corpus (files, a folder, pasted text, a sample or a public corpus), and how its import is going."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from textlab.classroom import participants
from textlab.core import InputError, Message, scope
from textlab.core.escaping import for_html
from textlab.core.labels import natural_order
from textlab.core.messages import SOURCE_LOCALE, joined, tr
from textlab.corpus.imports import ImportAttempt, Upload
from textlab.corpus.languages import LANGUAGES
from textlab.corpus.public import PUBLIC_CORPORA, PublicCorpus
from textlab.corpus.samples import REVIEW_SAMPLES, SAMPLES, Sample
from textlab.corpus.table import InputFile
from textlab.jobs.runner import State
from textlab.ui.components import jobs, messages, navigation, project_switching, session
from textlab.ui.components.file_format import format_boxes
from textlab.ui.components.imports import IMPORTS_SHELF, dismiss_import, open_sample
from textlab.ui.corpus import actions
from textlab.workspace import imports, offers

_ROUND = f"{session.OF_TAB}corpus-sources-round"
"""Part of the widgets' keys. Counting it up empties the uploaders."""


def welcome() -> None:
    st.write(tr("Welcome to TextLab. Upload your texts to get started, or open a sample."))
    if from_host := _from_host():
        with st.card(tr("From your host"), icon=":material/school:"):
            _offered()
    own, samples = st.columns([1.35, 1], gap="medium")
    with own.card(tr("Bring your own texts"), icon=":material/upload_file:"):
        _own_texts()
    with samples.card(tr("Or start with a sample"), icon=":material/rocket_launch:"):
        _samples(first_is_primary=not from_host)
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.caption(
            tr("Then you choose a task: find themes, sort into your categories, compare groups, or train models.")
        )
        navigation.link("lessons", tr("Or learn text mining first"))
    if _allowed_public():
        with st.expander(tr("Public corpora for benchmarks"), icon=":material/public:"):
            messages.caption(tr("TextLab downloads one only when you ask, and then keeps it."))
            _public()


def load_another() -> None:
    with st.expander(tr("Load another corpus"), icon=":material/upload_file:", key=f"another-{_round()}"):
        messages.caption(
            tr(
                "Another corpus starts a new project. You will find this project on the Projects page. "
                "To put more rows into this project, use “Add rows” below."
            )
        )
        views = [
            (tr("From your host"), _offered if _from_host() else None),
            (tr("Your own texts"), _own_texts),
            (tr("Samples"), lambda: _samples(first_is_primary=False)),
            (tr("Public corpora"), _public if _allowed_public() else None),
        ]
        shown = [(title, view) for title, view in views if view]
        for tab, (_, view) in zip(st.tabs([title for title, _ in shown], on_change="rerun"), shown, strict=True):
            if tab.open:
                with tab:
                    view()


def import_status() -> None:
    workspace = session.workspace()
    project_switching.announce()
    for job in session.board().jobs_of(workspace, IMPORTS_SHELF):
        if job.active:
            project_switching.watch(job)
        elif job.state is not State.DONE:
            jobs.ending(job)
            st.button(tr("Dismiss"), key=f"dismiss-{job.id}", type="tertiary", on_click=dismiss_import)
    if lost := imports.losses(workspace):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            messages.warning(joined(" ", lost))
            st.button(tr("Dismiss"), key="dismiss-dropped", type="tertiary", on_click=dismiss_import)
    if failed := imports.failure(workspace):
        _failure(failed, loaded=workspace.corpus is not None)


def _failure(attempt: ImportAttempt, loaded: bool) -> None:
    still_loaded = [Message("The corpus below is still loaded.")] if loaded else []
    messages.problem(joined(" ", [attempt.problem, *still_loaded]))
    source = attempt.origin
    # The loaded file has these boxes already, but not those for the columns of the reading that failed.
    is_loaded_file = loaded and imports.current(session.workspace())[1].upload_key == source.upload_key
    if source.upload_key and (source.columns or not is_loaded_file):
        with st.container(border=True):
            messages.caption(tr("You can read the file in another way."))
            format_boxes(source, "retry", partial(actions.read_again, source), with_columns=True)
            messages.notices(source.table_notices)
    st.button(tr("Dismiss"), type="tertiary", on_click=dismiss_import)


def _round() -> int:
    return int(st.session_state.get(_ROUND, 0))


def _next_round() -> None:
    st.session_state[_ROUND] = _round() + 1


def _own_texts() -> None:
    ways = {"files": tr("Files"), "folder": tr("A folder"), "paste": tr("Paste")}
    way = st.segmented_control(
        tr("Source"),
        list(ways),
        default="files",
        key=f"source-{_round()}",
        format_func=ways.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    key = f"upload-{way}-{_round()}"
    if way == "paste":
        with st.form(f"form-{key}", border=False):
            hint = tr("One document on each line, or cells copied from a spreadsheet")
            st.text_area(tr("Texts"), key=key, placeholder=hint, height=130, label_visibility="collapsed")
            st.form_submit_button(tr("Use these texts"), type="primary", on_click=_load_pasted, args=(key,))
        return
    st.file_uploader(
        ways[way or "files"],
        key=key,
        accept_multiple_files="directory" if way == "folder" else True,
        on_change=_load_uploaded,
        args=(key,),
        label_visibility="collapsed",
        max_upload_size=session.upload_megabytes(),
    )
    if way == "folder":
        messages.caption(
            tr("Each .txt, .md, .html, .docx, .hwpx or .pdf file is a document. Each subfolder is a class.")
        )
    else:
        messages.caption(
            tr(
                "You can upload a table with one document in each row (CSV, Excel, JSON, Parquet, SPSS), "
                "a text file with one document on each line, separate documents (text, Word, Hangul, PDF), "
                "or a zip file with a folder for each class. Exports of chats, subtitles, references and "
                "annotation tools work too."
            )
        )
    messages.caption(
        tr("Labels are optional. TextLab finds the encoding, columns and language, and asks if it is unsure.")
    )


def upload_of(uploaded: Sequence[UploadedFile]) -> Upload:
    if (most := session.upload_megabytes()) and sum(file.size for file in uploaded) > most * 2**20:
        raise InputError(
            Message(
                "These files are larger than this server's upload limit of {limit:,} MB. Use a part of them.",
                limit=most,
            )
        )
    in_order = sorted(uploaded, key=lambda file: natural_order(file.name))
    return Upload.of([InputFile(file.name, file.getvalue()) for file in in_order])


def _load_uploaded(key: str) -> None:
    uploaded = st.session_state.get(key)
    if not uploaded or not key.endswith(f"-{_round()}"):
        return
    _next_round()
    try:
        actions.load(upload_of(uploaded))
    except InputError as error:
        imports.note_failure(session.workspace(), error.message)


def _load_pasted(key: str) -> None:
    text = st.session_state[key]
    if not text.strip():
        imports.note_failure(session.workspace(), Message("The box is empty. Paste some texts into it first."))
        return
    _next_round()
    actions.load(Upload.of([InputFile("Pasted text", text.encode("utf-8-sig", "replace"))]))


def _samples(first_is_primary: bool) -> None:
    own = REVIEW_SAMPLES.get(session.locale(), REVIEW_SAMPLES[SOURCE_LOCALE])
    with st.container(gap="xsmall"):
        st.markdown(f"**{tr('App reviews')}**  \n:small[{own.description}]")
        with st.container(horizontal=True, gap="xsmall"):
            for language, sample in sorted(REVIEW_SAMPLES.items(), key=lambda entry: entry[1] != own):
                kind: Literal["primary", "secondary"] = "primary" if first_is_primary and sample == own else "secondary"
                title = str(LANGUAGES[language])
                st.button(title, key=f"sample-{sample.id}", type=kind, on_click=_load_sample, args=(sample,))
    for sample in SAMPLES:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{sample.title}**  \n:small[{sample.description}]", width="stretch")
            st.button(tr("Open"), key=f"sample-{sample.id}", on_click=_load_sample, args=(sample,))
    messages.caption(tr("A language model wrote the samples and their labels."))


def _load_sample(sample: Sample) -> None:
    _next_round()
    open_sample(sample.id)


def _from_host() -> Mapping[str, tuple[object, object]]:
    return offers.offered() if participants.in_session() else {}


def _offered() -> None:
    def load(key: str) -> None:
        _next_round()
        if (corpus := offers.public_corpus(key)) is None:
            raise InputError(Message("The host no longer offers that corpus. Choose another one."))
        actions.load_corpus(corpus)

    for key, (name, about) in _from_host().items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f"<b>{for_html(name)}</b><p class='tl-caption'>{for_html(about)}</p>")
            st.button(tr("Open"), key=f"offered-{key}", type="primary", on_click=load, args=(key,))


def _allowed_public() -> list[PublicCorpus]:
    return [public for public in PUBLIC_CORPORA if scope.allows(public.id)]


def _public() -> None:
    def load(public: PublicCorpus) -> None:
        _next_round()
        actions.load_public(public)

    grid = st.grid(min_column_width=270, border=True)
    for public in _allowed_public():
        with grid.container(height="stretch", vertical_alignment="distribute"):
            with st.container(gap="xxsmall"):
                st.markdown(f"**{public.title}**  \n:small[{public.description}]")
                messages.caption(public.attribution)
            download = tr("Download {size}", size=public.size)
            label, icon = (tr("Open"), None) if public.is_downloaded else (download, ":material/download:")
            st.button(label, key=f"public-{public.id}", icon=icon, on_click=load, args=(public,))
