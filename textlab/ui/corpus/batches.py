"""The batches that the corpus consists of, each with the button that removes it."""

import numpy as np
import streamlit as st

from textlab.core import Corpus, Mask, Origin
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import joined, tr, tr_plural
from textlab.jobs.runs import runs_of, untested_models
from textlab.ui.components import messages, navigation, session
from textlab.ui.corpus.add_rows import ADDED
from textlab.workspace import batches
from textlab.workspace.labels import LoadedCorpus

_OPEN = "batches-open"


def just_added(loaded: LoadedCorpus) -> None:
    if said := st.session_state.get(ADDED):
        if not any(job.active for job in session.board().jobs_of(session.workspace())):
            del st.session_state[ADDED]  # Only then, since the end of a job draws the page again.
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            messages.notices([joined(" ", said)])
            if waiting := int(loaded.now()[1].open[loaded.to_review].sum()):
                navigation.link("label", tr_plural("Review {count:,} row", "Review {count:,} rows", waiting))
            elif (labelled := loaded.now()[0].labels.labelled).any() and not labelled[-1]:
                navigation.link("label", tr("Label the new rows"))


def batch_list(loaded: LoadedCorpus) -> None:
    workspace = session.workspace()
    if not (stored := workspace.batches()):
        return
    whole, names = loaded.uploaded, [loaded.first.name, *(batch.name for batch in stored.values())]
    numbers = batches.batch_numbers(workspace, whole)
    title = tr_plural("{count:,} batch of rows", "{count:,} batches of rows", len(names))
    if not (expander := st.expander(title, icon=":material/stacks:", key=_OPEN, on_change="rerun")).open:
        return
    with expander, st.container(gap="xsmall"):
        for number, (key, name) in enumerate(zip(["", *stored], names, strict=True)):
            if not len(rows := whole.rows[numbers == number]):
                continue
            facts = tr_plural(
                "{count:,} row, number {first:,}",
                "{count:,} rows, numbers {first:,} to {last:,}",
                len(rows),
                first=int(rows[0]),
                last=int(rows[-1]),
            )
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(f"<b>{for_html(shortened(name, 60))}</b><span class='tl-aside'>{for_html(facts)}</span>")
                if key:
                    _remove_button(loaded, key, numbers == number)
        messages.caption(
            tr(
                "The column “{column}” holds each row's batch. Use it to compare the batches, or to take a subset.",
                column=whole.table.columns[-1],
            )
        )


def _remove_button(loaded: LoadedCorpus, key: str, own: Mask) -> None:
    popover = st.popover(
        tr("Remove"), icon=":material/delete:", type="tertiary", key=f"remove-{key}", on_change="rerun"
    )
    if not popover.open:
        return
    with popover, st.container(width=380):
        st.write(" ".join(_losses(loaded, own)))
        label = tr_plural("Remove {count:,} row", "Remove {count:,} rows", int(own.sum()))
        arguments = (session.workspace(), key)
        st.button(label, f"remove-{key}-confirm", type="primary", on_click=batches.remove_batch, args=arguments)


def _losses(loaded: LoadedCorpus, own: Mask) -> list[str]:
    sentences = [tr("The other rows keep their numbers, labels and clusters.")]
    labels, by_hand = loaded.log.reviewed.labels, (Origin.TYPED, Origin.BLIND, Origin.SUGGESTED, Origin.GROUPED)
    if given := int((own & labels.came_from(*by_hand) & ~loaded.uploaded.labels.came_from(*by_hand)).sum()):
        sentences.append(
            tr_plural(
                "The {count:,} label that you gave to these rows is lost.",
                "The {count:,} labels that you gave to these rows are lost.",
                given,
            )
        )
    if hidden := _models_of(loaded.uploaded) - _models_of(loaded.uploaded.take(np.flatnonzero(~own))):
        sentences.append(
            tr_plural(
                "{count:,} model was trained since they were added, and will no longer be listed. "
                "To keep it, save it on the Predict page first.",
                "{count:,} models were trained since they were added, and will no longer be listed. "
                "To keep one, save it on the Predict page first.",
                len(hidden),
            )
        )
    return sentences


def _models_of(corpus: Corpus) -> set[str]:
    return {*runs_of(session.workspace(), corpus), *untested_models(session.workspace(), corpus)}
