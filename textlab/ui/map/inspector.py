"""The panel beside the map, which shows the documents that were clicked, selected or found from a typed text."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
import streamlit as st

from textlab.core import Corpus, Floats, Ints, Matrix, Message, Recipe, Steps
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import tr, tr_plural
from textlab.figures.classes import display_order
from textlab.figures.colours import Colouring
from textlab.figures.theme import MUTED
from textlab.jobs.task import Supply
from textlab.reduce.maps import locate
from textlab.terms.association import distinctive_terms
from textlab.ui.components import matrices, messages, ratings, reader, session
from textlab.ui.components.label_these import label_these
from textlab.ui.components.term_actions import term_actions
from textlab.ui.map.chart import Selection, ShownMap, current_selection, select
from textlab.ui.map.colours import region_names

TYPED_KEY = "map.typed"
NEIGHBOURS = 10
_MOST_GROUPS_LISTED = 10


@dataclass(frozen=True, eq=False)
class Listed:
    """Documents for the table under the map."""

    title: str
    positions: Ints
    similarities: Floats | None = None


def typed_text() -> str:
    return str(st.session_state.get(TYPED_KEY, "")).strip()


def landing(shown: ShownMap) -> tuple[Floats, Matrix] | None:
    """Returns the typed text's point on the map, and its vector."""
    if not (text := typed_text()):
        return None
    key, models = shown.request.task.key, (shown.map.model, shown.map.vector_model)
    supply = Supply(f"map-models-{key}", lambda: models)
    with st.spinner(tr("Placing your text…")):
        return memo(digest("landing", key, text), lambda: session.board().call(locate, supply, text))


def inspector(shown: ShownMap, preparation: Steps, next_step: Callable[[], None] | None = None) -> Listed | None:
    """Draws the panel, and returns the documents to list. `next_step` draws a suggestion if nothing is selected."""
    selection, colouring = current_selection(shown.corpus), shown.look.groups_on(shown.map)
    options: dict[str, Any] = {"placeholder": tr("Type a text to place it on the map"), "label_visibility": "collapsed"}
    st.text_input(tr("Place a text"), key=TYPED_KEY, on_change=select, args=(None,), persist_state="session", **options)
    if selection is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            messages.heading(tr_plural("{count:,} document", "{count:,} documents", len(selection.positions)))
            st.button(tr("Clear"), type="tertiary", icon=":material/close:", on_click=select, args=(None,))
        label_these(shown.corpus, selection.positions, Message("A selection on the map"), "map")
        if selection.clicked:
            return _document(shown, colouring, int(selection.positions[0]))
        return _group(shown.corpus, colouring, selection, preparation)
    if landed := landing(shown):
        return _neighbours(shown, colouring, landed[1], -1)
    if typed_text():
        messages.warning(tr("The map knows none of these words, so it cannot place the text. Try other words."))
    if next_step:
        next_step()
    _overview(shown, colouring)
    return None


def _overview(shown: ShownMap, colouring: Colouring) -> None:
    found, groups = shown.map, _groups_by_title(shown)

    def open_group() -> None:
        if (title := st.session_state["map.open"]) in groups:
            source, code = groups[title]
            select(Selection(found.text_digest, np.flatnonzero(source.has(code) & found.on_map)))

    flat = found.points.shape[1] == 2
    hint = (
        tr("Click a point, or draw around several.")
        if flat
        else tr("Drag to turn the map. Click a point, or use the lasso.")
    )
    messages.caption(hint)
    st.selectbox(
        tr("Open a group"),
        list(groups),
        index=None,
        key="map.open",
        on_change=open_group,
        placeholder=tr("Or open a group or region"),
        label_visibility="collapsed",
    )
    _group_sizes(colouring, np.flatnonzero(found.on_map), len(colouring.names) + 1)


def _groups_by_title(shown: ShownMap) -> dict[str, tuple[Colouring, int]]:
    """Returns each group as its colouring and its code there. A selectbox needs the titles to differ."""
    regions = [tr("Region: {name}", name=name) for name in region_names(shown.map)]
    sources = [Colouring.of_groups(shown.map.regions, regions)]
    if (colouring := shown.look.colouring) and any(colouring.names):
        sources.insert(0, colouring)
    groups: dict[str, tuple[Colouring, int]] = {}
    for source in sources:
        for code, name in enumerate(source.shown_names()[:-1]):
            titles = chain([name], (f"{name} ({number})" for number in count(2)))
            groups[next(title for title in titles if title not in groups)] = source, code
    return groups


def _document(shown: ShownMap, colouring: Colouring, position: int) -> Listed | None:
    reader.document(shown.corpus, position)
    place = np.flatnonzero(shown.map.drawn == position)
    return _neighbours(shown, colouring, shown.map.vectors[place], position) if len(place) else None


def _neighbours(shown: ShownMap, colouring: Colouring, vector: Matrix, besides: int) -> Listed:
    positions, similarities = shown.map.most_similar(vector, NEIGHBOURS, besides)
    sampled = len(shown.map.drawn) < shown.map.on_map.sum()
    title = tr("The most similar of the drawn documents") if sampled else tr("The most similar documents")
    entries, names = [], colouring.shown_names()
    for position, similarity in zip(positions.tolist(), similarities, strict=True):
        code = colouring.codes[position]
        name, colour = names[code], (*colouring.colours, MUTED)[code]
        if colouring.overlapping is not None and code >= 0:
            name = colouring.overlapping.take(np.array([position])).names()[0]
        facts = tr("{group} · cosine {cosine:.2f}", group=shortened(name, 28), cosine=similarity)
        about = f'<i style="background:{colour}"></i>{for_html(facts)}'
        text = for_html(shortened(shown.corpus.texts[position], 130))
        entries.append(f'<div class="tl-neighbour"><small>{about}</small>{text}</div>')
    st.html(_subheading(title) + ("".join(entries) or for_html(tr("No other document has a word in common with it."))))
    return Listed(title, positions, similarities)


def _group(corpus: Corpus, colouring: Colouring, selection: Selection, preparation: Steps) -> Listed | None:
    if not len(selection.positions):
        messages.caption(tr("There are no documents in that area. Draw around some points."))
        return None
    if (words := matrices.term_counts(corpus, preparation)) is not None:
        groups = np.full(len(corpus), -1)
        groups[selection.positions] = 0
        key = digest("selection-terms", corpus.text_digest, Recipe(preparation).digest, selection.positions)
        terms = memo(key, lambda: distinctive_terms(words.counts, words.names, groups, 10)[0])
        chips = "".join(f"<span>{for_html(shortened(term, 30))}</span>" for term in terms)
        st.html(_subheading(tr("Distinctive terms")) + f'<div class="tl-terms">{chips}</div>')
        term_actions(corpus, preparation, terms, "map")
    if rated := ratings.comparison_html(corpus, selection.positions):
        st.html(f'<p class="tl-caption">{rated}</p>')
    labels = corpus.labels
    if labels.classes and colouring.names != labels.classes:
        _group_sizes(Colouring.of_labels(labels), selection.positions, 4, tr("Their labels"))
    _group_sizes(colouring, selection.positions, _MOST_GROUPS_LISTED, tr("Their groups"))
    messages.caption(tr("The documents are listed under the map, where you can read or download them."))
    return Listed(tr("Selected documents"), selection.positions)


def _group_sizes(colouring: Colouring, positions: Ints, most: int, title: str = "") -> None:
    if not any(colouring.names):
        return
    sizes = colouring.sizes(positions)
    present = np.array([code for code in display_order(sizes, colouring.ordered) if sizes[code]], int)
    most = len(present) if colouring.ordered else most
    names = [for_html(name) for name in colouring.shown_names()]
    rows = [
        f'<span title="{names[code]}">{names[code]}</span>'
        f"<small>{sizes[code]:,} · {sizes[code] / len(positions):.0%}</small>"
        f'<i style="width:{sizes[code] / sizes.max():.1%};background:{(*colouring.colours, MUTED)[code]}"></i>'
        for code in present[:most]
    ]
    if len(present) > most:
        more = tr_plural("{count:,} more", "{count:,} more", len(present) - most)
        rest = f"{sizes[present[most:]].sum():,}" if colouring.overlapping is None else ""
        rows.append(f"<span>{for_html(more)}</span><small>{rest}</small>")
    heading = _subheading(title) if title else ""
    st.html(f'{heading}<div class="tl-mix">{"".join(rows)}</div>')


def _subheading(title: str) -> str:
    return f'<p class="tl-part">{for_html(title)}</p>'
