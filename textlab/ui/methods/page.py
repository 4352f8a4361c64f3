"""The Methods page: a table of a stage's methods, a card for each, the papers' results and the glossary."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from textlab.core import Corpus, Method, Param, Stage
from textlab.core.escaping import for_html
from textlab.core.messages import tr, tr_plural
from textlab.reference.glossary import COLUMN_TITLES, GLOSSARY, Entry
from textlab.reference.methods import (
    REFERENCE_COSTS,
    STAGE_TITLES,
    cost,
    default_of,
    input_of,
    labels_of,
    methods_of,
    reference_corpus,
)
from textlab.reference.published import studies_of
from textlab.reference.search import methods_matching, terms_matching
from textlab.ui.components import controls, layout, messages, session
from textlab.ui.methods.published import published_results

_STAGE_VIEWS = {
    "preprocessing": Stage.PREPROCESS,
    "terms": Stage.TERMS,
    "embeddings": Stage.EMBEDDINGS,
    "reduction": Stage.REDUCE,
    "clustering": Stage.CLUSTER,
    "classifiers": Stage.CLASSIFY,
    "tagging": Stage.TAG,
}


def methods_page() -> None:
    st.html(Path(__file__).with_name("style.css"))
    words = st.text_input(
        tr("Search"),
        key="methods-search",
        placeholder=tr("Search by name, author or term, in English, Korean or Chinese"),
        icon=":material/search:",
        label_visibility="collapsed",
    ).strip()
    if words:
        _search_results(words)
    else:
        _browse()


def _search_results(words: str) -> None:
    methods, terms = methods_matching(words), terms_matching(words)
    if terms:
        _glossary_table(terms)
    if methods:
        _method_cards(methods)
    if not methods and not terms:
        messages.caption(tr("No method or term mentions “{words}”.", words=words))


def _browse() -> None:
    views = {view: str(STAGE_TITLES[stage]) for view, stage in _STAGE_VIEWS.items()} | {"glossary": tr("Glossary")}
    layouts = {"compare": tr("Compare"), "in-full": tr("In full")}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        # These are the chapters of one list, so all of them stay in view.
        look: dict[str, Any] = {"widget": st.pills, "label_visibility": "collapsed", "wrap": True}
        stage = _STAGE_VIEWS.get(controls.choice(tr("View"), "methods.view", views, **look))
        methods = methods_of(stage) if stage else []
        if studies := studies_of(*methods):
            layouts["published"] = tr("Published results")
        shown = controls.view("methods.layout", layouts) if len(methods) > 1 else "in-full"
    if stage is None:
        _glossary_table(GLOSSARY)
    elif shown == "compare":
        _comparison_table(methods)
    elif shown == "published":
        published_results(studies, "published")
    else:
        _method_cards(methods)


def _comparison_table(methods: Sequence[Method]) -> None:
    corpus = _explain_costs()
    columns: dict[str, Callable[[Method], object]] = {
        tr("Method"): lambda method: method.title,
        tr("Idea"): lambda method: method.summary,
        tr("Strengths"): lambda method: method.strengths,
        tr("Limits"): lambda method: method.limits,
    }
    if any(map(labels_of, methods)):
        columns[tr("Labels")] = lambda method: labels_of(method) or "–"
    columns[tr("Cost")] = lambda method: cost(method, corpus)
    rows = [[for_html(cell(method)) for cell in columns.values()] for method in methods]
    st.html(_table(columns, rows, "tl-costed"))


def _method_cards(methods: Sequence[Method]) -> None:
    corpus = _explain_costs()
    for method in methods:
        with st.container(border=True, key=f"method-{method.stage}-{method.id}"):
            messages.heading(method.title)
            st.html(f"<div>{for_html(method.summary)}</div>")
            layout.formula_and_merits(method)
            facts = [tr("Input: {kinds}", kinds=input_of(method)), tr("Cost: {time}", time=cost(method, corpus))]
            if labels := labels_of(method):
                facts.insert(1, tr("Labels: {labels}", labels=labels))
            citation = [f"<cite>{for_html(method.citation)}</cite>"] if method.citation else []
            st.html(f"<p class='tl-caption'>{' · '.join([*citation, *map(for_html, facts), _code(method.id)])}</p>")
            if method.params:
                titles = tr("Setting"), tr("Effect"), tr("Default"), tr("Values"), tr("Name")
                summary, table = for_html(tr("Settings")), _table(titles, map(_setting_row, method.params))
                st.html(f"<details class='tl-settings'><summary>{summary}</summary>{table}</details>")
            if studies := studies_of(method):
                with st.expander(tr("Published results"), key=f"published-{method.id}", expanded=len(methods) == 1):
                    published_results(studies, method.id)


def _setting_row(param: Param) -> list[str]:
    """Returns HTML cells. What a user would type on the command line is shown as code."""
    is_typed = isinstance(param.default, str | tuple) and len(param.default) > 0
    default = _code(default_of(param)) if is_typed else for_html(default_of(param))
    return [for_html(param.title), for_html(param.help), default, _allowed_values(param), _code(param.name)]


def _allowed_values(param: Param) -> str:
    if param.type is bool:
        return for_html(tr("on, off"))
    if param.bounds:
        return for_html(tr("{low:,.10g} to {high:,.10g}", low=param.bounds[0], high=param.bounds[1]))
    return ", ".join(map(_code, param.choices))


def _glossary_table(entries: Iterable[Entry]) -> None:
    st.html(_table(COLUMN_TITLES, [map(for_html, entry) for entry in entries], "tl-glossary"))
    messages.caption(tr("The Korean and Chinese terms were written by a language model."))


def _explain_costs() -> Corpus:
    """Says which corpus the costs are for, and returns it."""
    if (corpus := session.workspace().corpus) is None:
        messages.caption(REFERENCE_COSTS)
        return reference_corpus()
    messages.caption(
        tr_plural(
            "Costs are rough estimates of the time to fit a method once with its default settings, on two processor "
            "cores. They are for your {count:,} document.",
            "Costs are rough estimates of the time to fit a method once with its default settings, on two processor "
            "cores. They are for your {count:,} documents.",
            len(corpus),
        )
    )
    return corpus


def _table(titles: Iterable[object], html_rows: Iterable[Iterable[str]], style: str = "") -> str:
    """Returns an HTML table. Streamlit's own tables either cut sentences short or read them as Markdown."""
    head = "".join(f"<th scope='col'>{for_html(title)}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in html_rows)
    return f"<table class='tl-reference {style}'><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _code(text: object) -> str:
    return f"<code>{for_html(text)}</code>"
