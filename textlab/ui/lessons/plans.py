"""The Plans section: choose a plan, change it, share it, and print its handout.

The address holds the whole plan. A plan that someone changes, or opens from a file, is also kept for them.
"""

from dataclasses import replace
from string import ascii_uppercase
from urllib.parse import urlencode

import streamlit as st

from textlab.core import Message
from textlab.core.escaping import for_html
from textlab.core.messages import joined, tr
from textlab.lessons import plans
from textlab.lessons.course import Part, lessons, parts
from textlab.lessons.plans import OwnPlans, Plan, minutes
from textlab.ui.components import joining, session
from textlab.ui.lessons import address, live, screens
from textlab.ui.lessons.address import Screen

_ACROSS = 3


def plans_section() -> None:
    if (plan := address.plan()) is None:
        _choices()
    elif "handout" in st.query_params:
        _handout(plan)
    else:
        _editor(plan)


def _open(plan: Plan, **more: str) -> None:
    address.go_to_section("plans", **plan.query(), **more)


def _own() -> OwnPlans:
    return OwnPlans(session.projects().folder)


def _change(before: Plan | None, after: Plan, place: int = 0) -> None:
    if before in plans.shipped().values() and before != after and before and after.title == before.title:
        after = replace(after, title=tr("{title} (my copy)", title=before.title))
    _own().replace(before, after)
    _open(after, session=str(place + 1))


def _size(plan: Plan) -> Message:
    sessions = [Message.plural("{count:,} session", "{count:,} sessions", len(plan.sessions))]
    size = Message.plural("{count:,} part", "{count:,} parts", len(plan.parts))
    return joined(" · ", [*sessions * (len(plan.sessions) > 1), size, _duration(minutes(plan.parts))])


def _duration(total: int) -> Message:
    if total <= 120:
        return Message("about {minutes} min", minutes=total)
    return Message("about {hours} h {minutes} min", hours=total // 60, minutes=total % 60)


def _choices() -> None:
    own = _own().all()
    listed = [*plans.shipped().values(), *own]
    for start in range(0, len(listed), _ACROSS):
        for column, (place, plan) in zip(st.columns(_ACROSS), list(enumerate(listed))[start:], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall", vertical_alignment="distribute"):
                title = f'<p class="tl-plan-title">{for_html(plan.title)}</p>'
                st.html(f'{title}<p class="tl-summary">{for_html(_size(plan))}</p>')
                with st.container(horizontal=True):
                    st.button(tr("Open"), key=f"plan-open-{place}", on_click=_open, args=(plan,))
                    if plan in own:
                        st.button(tr("Delete"), key=f"plan-delete-{place}", on_click=_own().replace, args=(plan, None))
    new = Plan(plans.clean_title(""))
    st.button(tr("New plan"), key="plan-new", icon=":material/add:", type="primary", on_click=_open, args=(new,))
    if file := st.file_uploader(tr("Or open a plan from a file"), type="json", max_upload_size=1, width=480):
        _change(None, plans.from_file(file.getvalue()))
        st.rerun()


def _editor(plan: Plan) -> None:
    numbers = [str(number) for number in range(1, len(plan.sessions) + 1)]
    place = numbers.index(wanted) if (wanted := st.query_params.get("session")) in numbers else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state["plan-title"] = plan.title
        st.text_input(
            tr("Title"),
            key="plan-title",
            max_chars=plans.LONGEST_TITLE,
            label_visibility="collapsed",
            width=340,
            on_change=lambda: _change(
                plan, replace(plan, title=plans.clean_title(st.session_state["plan-title"])), place
            ),
        )
        st.html(f'<p class="tl-summary">{for_html(_size(plan))}</p>')
        _sharing(plan)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if len(numbers) > 1:
            st.caption(tr("Session"), width="content")
            st.session_state["plan-session"] = numbers[place]
            st.segmented_control(
                tr("Session"),
                numbers,
                key="plan-session",
                required=True,
                label_visibility="collapsed",
                on_change=lambda: _open(plan, session=st.session_state["plan-session"]),
            )
        st.button(
            tr("Add a session"),
            key="plan-add-session",
            icon=":material/add:",
            type="tertiary",
            disabled=len(numbers) == plans.MOST_SESSIONS,
            on_click=_change,
            args=(plan, plan.with_session(len(numbers), ()), len(numbers)),
        )
    with st.container(key="plan-parts", border=True, gap="xxsmall"):
        _session(plan, place)


def _sharing(plan: Plan) -> None:
    with st.popover(tr("Share the plan"), icon=":material/share:", disabled=not plan.parts):
        st.caption(tr("This link holds the whole plan. For people on another server, download the file."))
        query = urlencode({"section": "plans", **plan.query()}, safe="/,;")
        st.code(f"{joining.server_url()}/lessons?{query}", language=None, wrap_lines=True, width=420)
        st.download_button(
            tr("Download the plan"), plan.to_file(), "lesson-plan.json", icon=":material/download:", on_click="ignore"
        )
    st.button(
        tr("Handout"),
        key="plan-handout",
        icon=":material/print:",
        disabled=not plan.parts,
        on_click=lambda: _open(plan, handout="1"),
    )


def _session(plan: Plan, place: int) -> None:
    chosen = plan.sessions[place]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            tr("Start"),
            key="plan-start",
            icon=":material/play_arrow:",
            type="primary",
            disabled=not chosen,
            on_click=lambda: address.go_to(Screen(chosen[0], plan=plan)),
        )
        about = _duration(minutes(chosen)) if chosen else tr("Add parts in the order in which you will teach them.")
        st.html(f'<p class="tl-summary">{for_html(about)}</p>')
        if len(plan.sessions) > 1 and not chosen:
            without = replace(plan, sessions=plan.sessions[:place] + plan.sessions[place + 1 :])
            st.button(tr("Remove this session"), on_click=_change, args=(plan, without, max(place - 1, 0)))
    for part in chosen:
        _row(plan, place, part)
    titles = {name: _title(part) for name, part in parts().items() if part not in plan.parts}
    st.session_state["plan-add"] = None
    st.selectbox(
        tr("Add a part"),
        list(titles),
        format_func=titles.__getitem__,
        index=None,
        key="plan-add",
        placeholder=tr("Add a part"),
        label_visibility="collapsed",
        on_change=lambda: _change(
            plan, plan.with_session(place, (*chosen, parts()[st.session_state["plan-add"]])), place
        ),
    )


def _title(part: Part) -> str:
    lesson = lessons()[part.lesson_id]
    return f"{lesson.number}. {lesson.text.title} › {part.text.tab}"


def _row(plan: Plan, place: int, part: Part) -> None:
    without = plan.with_session(place, [other for other in plan.sessions[place] if other is not part])
    changes = {
        "arrow_upward": (tr("Earlier"), plan.moved(part, -1)),
        "arrow_downward": (tr("Later"), plan.moved(part, 1)),
        "close": (tr("Remove"), without),
    }
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        about = joined(" · ", [_title(part), Message("{minutes} min", minutes=minutes([part]))])
        st.html(f'<b>{for_html(part.text.title)}</b><span class="tl-aside">{for_html(about)}</span>')
        for icon, (label, after) in changes.items():
            lands_in = next((each for each, members in enumerate(after.sessions) if part in members), place)
            st.button(
                label,
                key=f"plan-{icon}-{part.name}",
                icon=f":material/{icon}:",
                type="tertiary",
                disabled=after == plan,
                on_click=_change,
                args=(plan, after, lands_in),
            )


def _handout(plan: Plan) -> None:
    with st.container(key="handout-tools", horizontal=True, vertical_alignment="center"):
        st.button(tr("Print"), key="handout-print", icon=":material/print:", type="primary")  # page.js prints.
        with_answers = st.toggle(tr("With the answers"), key="handout-answers")
        st.button(tr("Back to the plan"), type="tertiary", on_click=_open, args=(plan,))
    with st.container(key="handout"):
        st.html(f"<h2>{for_html(plan.title)}</h2>")
        for number, chosen in enumerate(plan.sessions, start=1):
            if len(plan.sessions) > 1 and chosen:
                st.html(f"<h3>{for_html(tr('Session {number}', number=number))}</h3>")
            for part in chosen:
                with st.container(key=f"handout-part-{part.name}", gap="xsmall"):
                    _printed(part, with_answers and not live.hides_answer(part))


def _printed(part: Part, with_answer: bool) -> None:
    text = part.text
    st.html(f'<span class="tl-kicker">{for_html(_title(part))}</span><h4>{for_html(text.title)}</h4>')
    prose, picture = st.columns([1.2, 1])
    prose.markdown(text.prose)
    with picture:
        screens.diagram(part)
    st.latex(text.formula)
    st.markdown(text.symbols, text_alignment="center")
    choices = "".join(f"<span>{ascii_uppercase[n]}. {for_html(each)}</span>" for n, each in enumerate(text.choices))
    answer = f"<p><b>{ascii_uppercase[text.right_choice]}.</b> {for_html(text.answer)}</p>" if with_answer else ""
    st.html(f'<div class="tl-printed-question"><b>{for_html(text.question)}</b><div>{choices}</div>{answer}</div>')
