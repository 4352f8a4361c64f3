"""The reader's screen, plan and data. They are kept in the address bar, so that any screen can be linked to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

import streamlit as st

from textlab.classroom import participants
from textlab.core import Corpus, InputError
from textlab.core.messages import tr
from textlab.corpus.samples import SAMPLES, load_sample
from textlab.lessons import plans
from textlab.lessons.course import Part, lessons, parts
from textlab.lessons.live import lecture
from textlab.lessons.plans import Plan
from textlab.ui.components import messages, session

IDEA, QUESTION, TALLY, EXPERIMENT = "idea", "question", "tally", "experiment"
OWN = "own"
_OWN_SAMPLES = {"ko": "korean", "zh": "chinese"}
_DATA_KEY = "lessons.data"
_sample = cache(load_sample)


@dataclass(frozen=True)
class Screen:
    part: Part
    view: str = IDEA
    plan: Plan | None = None

    def moved(self, by: int) -> "Screen | None":
        """Returns a later or earlier screen, or None past an end of the plan or of the course."""
        shown = views()
        places = [(part, view) for part in (self.plan.parts if self.plan else parts().values()) for view in shown]
        place = places.index((self.part, self.view if self.view in shown else IDEA)) + by
        return Screen(*places[place], self.plan) if 0 <= place < len(places) else None

    def query(self) -> dict[str, str]:
        place = {"lesson": self.part.lesson_id, "part": self.part.id, "view": self.view, "data": data_id()}
        return place | self.plan.query() if self.plan else place


def is_live() -> bool:
    return participants.in_session() and lecture().is_live


def views() -> tuple[str, ...]:
    """Returns a part's screens in order. Whoever presents a live lecture also has the vote and its tally."""
    return (IDEA, QUESTION, TALLY, EXPERIMENT) if is_live() and session.is_host() else (IDEA, EXPERIMENT)


def current() -> Screen | None:
    """Returns the screen in the address, or None if the address is that of a section."""
    screen = screen_in(st.query_params.to_dict())
    # A participant sees a vote or a tally only while the host shows it.
    if screen is None or screen.view in views() or (is_live() and screen == screen_in(lecture().slide)):
        return screen
    return replace(screen, view=IDEA)


def screen_in(query: Mapping[str, str]) -> Screen | None:
    """A lesson may be named by its id or its number."""
    lesson = next((each for each in lessons().values() if query.get("lesson") in (each.id, str(each.number))), None)
    if lesson is None or "section" in query:
        return None
    part = parts().get(f"{lesson.id}/{query.get('part')}", lesson.parts[0])
    view = query["view"] if query.get("view") in (QUESTION, TALLY, EXPERIMENT) else IDEA
    with suppress(InputError):  # A slide needs no plan.
        if (planned := plans.from_query(query)) and part in planned.parts:
            return Screen(part, view, planned)
    return Screen(part, view)


def plan() -> Plan | None:
    try:
        return plans.from_query(st.query_params.to_dict())
    except InputError as error:
        messages.problem(error)
        return None


def go_to(screen: Screen | None) -> None:
    """Puts a screen in the address. The controls keep their values if the part is the same."""
    here = current()
    kept = st.query_params.to_dict() if screen and here and screen.part is here.part else {}
    st.query_params.from_dict(kept | screen.query() if screen else {"data": data_id()})


def go_to_section(section: str, **query: str) -> None:
    st.query_params.from_dict({"section": section, "data": data_id(), **query})


def data_titles() -> dict[str, str]:
    own = {} if session.workspace().corpus is None else {OWN: tr("Your corpus")}
    return {sample.id: str(sample.title) for sample in SAMPLES} | own


def data_id() -> str:
    wanted = st.query_params.get("data", st.session_state.get(_DATA_KEY))
    st.session_state[_DATA_KEY] = chosen = (
        wanted if wanted in data_titles() else _OWN_SAMPLES.get(session.locale(), SAMPLES[0].id)
    )
    return str(chosen)


def data() -> Corpus:
    chosen, own = data_id(), session.workspace().corpus
    if own is None and st.query_params.get("data") == OWN:
        messages.notices(
            [tr("This link is for your own corpus, but you have not loaded one. A sample is used instead.")]
        )
    return own if own is not None and chosen == OWN else _sample(chosen)


def data_picker() -> None:
    def store() -> None:
        st.query_params["data"] = st.session_state["lesson-data"]

    titles = data_titles()
    st.session_state["lesson-data"] = data_id()
    options = {"key": "lesson-data", "on_change": store, "label_visibility": "collapsed", "width": 185}
    st.selectbox(tr("Data"), list(titles), format_func=titles.get, **options)  # type: ignore[call-overload]
