"""Finds text on a page that bypassed translation.

The pseudo-locale puts accents on our words, and the corpus is in Cyrillic, so a plain English word is a fault.
"""

import html
import json
import re
from dataclasses import replace
from functools import cache

import polars as pl

from textlab.core import Labels
from textlab.core.messages import PSEUDO_LOCALE
from textlab.corpus.samples import load_sample
from textlab.ui.components.session import LOCALE_KEY

_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз"
_TO_CYRILLIC = str.maketrans(_LATIN + _LATIN.upper(), _CYRILLIC + _CYRILLIC.upper())
_NOT_PROSE = re.compile(
    r"<(style|script|code)\b.*?</\1>|<[^<>]*>|(`+).*?\2|\$[^$]*\$|:material/\w+:|%\{[^}]*\}|\]\([^)]*\)|:\w+\[|\w+://\S+",
    re.DOTALL,
)
_SPOKEN_ATTRIBUTE = re.compile(r'\b(?:aria-label|title|alt|placeholder)="([^"]*)"')
_ENGLISH_WORD = re.compile(r"(?<![\w.@/-])[A-Za-z]?[a-z]{2,}(?![\w@/]|[.-]\w)")
_FIELDS = ("label", "body", "help", "placeholder", "text", "alt", "content", "delta", "options")
_CHART_KEYS = ("text", "name", "hovertext", "hovertemplate", "texttemplate", "ticktext", "label", "x", "y")


def disguised(text):
    return text.translate(_TO_CYRILLIC)


@cache
def disguised_sample(rows=200):
    """The English sample, with no Latin letter in its texts, labels, columns or name."""
    corpus = load_sample("support")
    corpus = corpus.take(pl.int_range(0, len(corpus), len(corpus) // rows, eager=True).to_numpy())
    table = pl.DataFrame(
        {disguised(column.name): [cell and disguised(cell) for cell in column] for column in corpus.table}
    )
    (text,), label = map(disguised, corpus.text_columns), disguised(corpus.label_column)
    labels = Labels.from_names(table[label])
    names = {"name": disguised(corpus.name), "text_columns": (text,), "label_column": label}
    return replace(corpus, texts=table[text].rename("text"), labels=labels, table=table, credit="", notices=(), **names)


def in_pseudo_locale(app):
    app.at.session_state[LOCALE_KEY] = PSEUDO_LOCALE
    return app


def english_in(text, allowed=()):
    prose = html.unescape(
        " ".join([_NOT_PROSE.sub(" ", text), *_SPOKEN_ATTRIBUTE.findall(text.partition("<style")[0])])
    )
    return sorted(set(_ENGLISH_WORD.findall(prose)) - {*allowed, "English"})  # The menu of languages has that.


def assert_translated(app, allowed=()):
    """`allowed` holds words that are the same in every language, such as the names of authors and libraries."""
    faults = {text[:150]: words for text in _texts_of(app.at._tree) if (words := english_in(text, allowed))}
    assert not faults, "\n".join(f"{words}: {text}" for text, words in faults.items())


def assert_every_view_translated(app, key, allowed=()):
    """Opens each view of the tabs with this key in turn, and presses any button that starts its work."""
    # `controls.choice` formats its options by looking them up in a dictionary.
    for view in list(app.at.button_group(key=key).format_func.__self__):
        app.workspace.settings.set(key, view)
        app.run()
        assert app.at.button_group(key=key).value == view
        assert_translated(app, allowed)
        for button in [button for button in app.at.button if str(button.key).startswith("start-")][:1]:
            button.click()
            assert_translated(app.run(), allowed)


def _texts_of(node):
    for child in getattr(node, "children", {}).values():
        yield from _texts_of(child)
    if (proto := getattr(node, "proto", None)) is None or node.type in ("code", "latex", "json"):
        return
    yield from _texts_in_proto(proto)
    if node.type == "plotly_chart":
        figure = json.loads(proto.spec)
        figure["layout"].pop("template", None)
        yield from _strings_under(_CHART_KEYS, figure)
    elif node.type in ("dataframe", "table"):
        columns, frame = json.loads(getattr(proto, "columns", "") or "{}"), node.value
        shown = [name for name in frame.columns if not columns.get(str(name), {}).get("hidden")]
        shown = [name for name in shown if name in (getattr(proto, "column_order", None) or shown)]
        yield from (str(name) for name in shown if "label" not in columns.get(str(name), {}))
        yield from _strings_under(("label", "help"), columns)
        yield from (cell for name in shown for cell in frame[name] if isinstance(cell, str))


def _texts_in_proto(proto):
    for field, value in proto.ListFields():
        for item in value if field.is_repeated else [value]:
            if isinstance(item, str):
                yield from [item] * (field.name in _FIELDS)
            elif hasattr(item, "ListFields"):
                yield from _texts_in_proto(item)


def _strings_under(keys, value, key=None):
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _strings_under(keys, item, inner)
    elif isinstance(value, list):
        for item in value:
            yield from _strings_under(keys, item, key)
    elif isinstance(value, str) and key in keys:
        yield value
