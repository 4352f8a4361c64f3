"""The Classroom page, which only the host has."""

import streamlit as st

from textlab.classroom import participants, quotas
from textlab.core import Corpus, InputError, Message, Origin, Param
from textlab.core.escaping import for_html
from textlab.core.messages import tr, tr_plural
from textlab.jobs.runner import State
from textlab.storage.settings import merged
from textlab.ui.components import controls, messages, navigation, session
from textlab.ui.components.joining import invitation
from textlab.workspace import offers, projects

_REFRESH_SECONDS = 5


def hosting_page() -> None:
    if not session.is_host():
        raise InputError(Message("Only the host of a class can open this page."))
    joining, now = st.columns([1.3, 1], gap="medium")
    with joining.card(tr("To join"), icon=":material/login:"):
        invitation()
    with now.card(tr("Now"), icon=":material/monitoring:"):
        _activity()
    corpora, allowed = st.columns([1.3, 1], gap="medium")
    with corpora.card(tr("Corpora for everyone"), icon=":material/library_books:"):
        _corpora()
    with allowed.card(tr("Encoders and downloads"), icon=":material/download:"):
        _allowed()
    about = tr("A change takes effect at once. The limits do not apply to you.")
    with st.card(tr("Limits for each participant"), icon=":material/speed:", caption=about):
        for column, param in zip(st.columns(len(participants.LIMITS)), participants.LIMITS, strict=True):
            with column:
                _limit(param)


@st.fragment(run_every=_REFRESH_SECONDS)
def _activity() -> None:
    people = {project.folder.parent for project in projects.in_use()} - {session.projects().folder}
    jobs = session.board().active_jobs()
    running = sum(job.state is State.RUNNING for job in jobs)
    with st.container(horizontal=True):
        st.metric(tr("Participants"), len(people), help=tr("People who have used a page in about the last 15 minutes."))
        st.metric(tr("Jobs running"), running)
        st.metric(tr("Waiting"), len(jobs) - running)
    messages.caption(tr("Participants take turns to run their jobs. Your own jobs go first."))


def _corpora() -> None:
    for key, (name, about) in offers.offered().items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f"<b>{for_html(name)}</b><p class='tl-caption'>{for_html(about)}</p>")
            st.button(tr("Withdraw"), key=f"withdraw-{key}", on_click=offers.withdraw, args=(key,))
    if (corpus := session.workspace().corpus) is None:
        messages.caption(
            tr("Load a corpus, then offer it here. If several people run the same job on it, it runs once.")
        )
        navigation.link("corpus", tr("Load a corpus"))
        return
    if (corpus := _labels_to_offer(corpus)) is not None and corpus.digest not in offers.offered():
        st.button(tr("Offer this project's corpus"), key="offer", type="primary", on_click=offers.offer, args=(corpus,))
        messages.caption(
            tr(
                "Everyone will be able to read and download “{name}” ({rows}, {columns}).",
                name=corpus.name,
                rows=Message.plural("{count:,} row", "{count:,} rows", len(corpus)),
                columns=Message.plural("{count:,} column", "{count:,} columns", corpus.table.width),
            )
        )
    messages.caption(
        tr("Participants find offered corpora on their Corpus page. If several run the same job on one, it runs once.")
    )


def _labels_to_offer(corpus: Corpus) -> Corpus | None:
    """Returns the corpus with the labels that the host wants to share; None until the host has said which."""
    aided = int(corpus.labels.came_from(Origin.SUGGESTED, Origin.GROUPED, Origin.PREDICTED).sum())
    if not aided:
        return corpus
    without = offers.with_peoples_labels(corpus)
    every, by_people = (int(each.labels.labelled.sum()) for each in (corpus, without))
    answers = {
        True: tr_plural("Include them ({count:,} labelled row)", "Include them ({count:,} labelled rows)", every),
        False: tr_plural(
            "Leave them out ({count:,} labelled row)", "Leave them out ({count:,} labelled rows)", by_people
        ),
    }
    include = st.radio(
        tr_plural(
            "{count:,} label came from a cluster, a suggestion or a model. Should the class get such labels?",
            "{count:,} labels came from clusters, suggestions or a model. Should the class get them?",
            aided,
        ),
        list(answers),
        index=None,
        format_func=answers.__getitem__,
        help=tr("Participants can train on labels from clusters and suggestions, but no model is tested on them."),
    )
    return None if include is None else corpus if include else without


def _allowed() -> None:
    def store() -> None:
        with participants.settings().lock:
            quotas.choose(merged(quotas.chosen(), *controls.change_of("class-allowed")))

    st.session_state["class-allowed"] = quotas.chosen()
    controls.show("class-allowed", quotas.chosen())
    st.multiselect(
        tr("Participants may use"),
        [*quotas.ON_OFFER, *quotas.other_encoders()],
        format_func=lambda name: str(quotas.ON_OFFER[name].title) if name in quotas.ON_OFFER else name,
        key="class-allowed",
        on_change=store,
        placeholder=tr("Nothing"),
        accept_new_options=True,
    )
    messages.caption(
        tr(
            "The server downloads each of these once, when someone first needs it. "
            "To allow another encoder, type its name on the Hugging Face Hub or the path of its folder."
        )
    )


def _limit(param: Param) -> None:
    assert param.bounds
    key, (low, high) = f"class-{param.name}", map(int, param.bounds)
    st.session_state[key] = participants.limit(param)
    st.number_input(
        str(param.title),
        low,
        high,
        key=key,
        help=str(param.help),
        on_change=lambda: participants.set_limit(param, st.session_state[key]),
    )
