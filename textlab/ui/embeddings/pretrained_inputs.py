"""The inputs for settings that name pretrained word vectors or an encoder, in any page's form."""

import streamlit as st

from textlab.core import Param, scope
from textlab.embeddings import encoder_store, library
from textlab.jobs import pretrained
from textlab.ui import controls, session
from textlab.workspace import allowances

_OTHER = "other"


def vectors_input(param: Param, key: str, default: str) -> str:
    if not (listed := pretrained.listed(session.workspace())):
        st.selectbox(param.title, [], key=f"{key}.none", placeholder="None loaded yet", disabled=True)
        return ""
    # The newest set is in the key, so that loading one also chooses it.
    key = f"{key}.{library.digest_of(next(iter(listed)))[:8]}"
    return controls.choice(param.title, key, list(listed), default, format_func=library.title_of, help=param.help)


def encoder_input(param: Param, key: str, default: str) -> str:
    corpus = session.workspace().corpus
    english = corpus is None or corpus.language == "en"
    key, default = (key, default) if english else (f"{key}.multilingual", encoder_store.MULTILINGUAL)
    titles = {
        name: f"{offered.title} · {offered.megabytes} MB · {encoder_store.short_name(name)}"
        for name, offered in encoder_store.OFFERED.items()
    }
    if session.is_participant():
        allowed = {name: title for name, title in titles.items() if scope.allows(name)}
        allowed |= {name: name for name in allowances.other_encoders()}
        titles = allowed or {default: titles.get(default, default)}  # Refused, with the reason, when it is run.
    else:
        titles[_OTHER] = "Another name or folder"
    chosen = controls.choice(param.title, key, list(titles), default, format_func=titles.get, help=param.help)
    if chosen != _OTHER:
        return encoder_store.fingerprinted(chosen)
    typed = controls.remembered(st.text_input, "Hub name or folder", f"{key}.typed", "", placeholder="owner/name")
    return encoder_store.fingerprinted(typed or default)
