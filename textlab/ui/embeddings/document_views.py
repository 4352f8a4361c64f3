"""The views about whole documents: searching by meaning, and exporting the vectors."""

import streamlit as st

from textlab.core import Capability, Corpus, Message, Model, Recipe
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import shortened
from textlab.core.messages import quoted, tr
from textlab.embeddings.embedding import document_table, ranked_by_meaning
from textlab.embeddings.encoders import store
from textlab.embeddings.methods import ENCODER
from textlab.embeddings.similarity import example_groups
from textlab.embeddings.static.files import write_vectors
from textlab.embeddings.vectors import describe_size
from textlab.ui.components import controls, documents, encoders, layout, messages, navigation, session
from textlab.ui.components.label_these import label_these
from textlab.ui.embeddings import words
from textlab.ui.embeddings.models import ShownEmbedding

MOST_FOUND = 100
_WORDS_CHECKED = 30
_MOST_EXCEL_CELLS = 2_000_000


def search_recipe(corpus: Corpus, chosen: Recipe) -> Recipe:
    """Returns the recipe to search with: the recommended encoder if it is here and switched on, or else `chosen`."""
    benefit = tr("An encoder knows the meaning of whole sentences, so it finds more than word vectors do.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if in_use := encoders.switch(corpus.language, benefit):
            values = {"encoder": store.short_name(in_use[0]), "method": chosen.method.title}
            messages.caption(tr("The search uses the encoder {encoder} in place of {method}.", **values))
        elif not store.recommended_here(corpus.language):
            encoders.offer_recommended(corpus.language, benefit)
    return Recipe(ENCODER.chain(model=in_use[0])) if in_use else chosen


def search_view(shown: ShownEmbedding) -> None:
    example = " ".join(example_groups(shown.embedding.listed, groups=1, size=2))
    query = controls.remembered(
        st.text_input, tr("Describe what you are looking for"), shown.setting("query"), example, max_chars=2000
    )
    query, board = query.strip() or example, session.board()
    with st.spinner(tr("Reading")):
        vector = memo(
            digest("query", shown.key, query), lambda: board.call(Model.transform, shown.model_supply, [query])
        )
    positions, cosines = ranked_by_meaning(shown.embedding, vector[0], MOST_FOUND)
    messages.caption(
        tr(
            "These are the documents whose vectors are nearest to your text, even if they share no word with it. "
            "Similarity is the cosine, and 1 means the same direction."
        )
    )
    if ignored := _ignored_words(shown, query):
        messages.notices([tr("The model has no vector for {words}.", words=[quoted(word) for word in ignored[:8]])])
    source = Message("Search by meaning: {query}", query=shortened(query, 60))
    corpus = label_these(shown.corpus, positions, source, "meaning", ranked=True)
    documents.document_list(corpus, positions, "documents-by-meaning", {Message("Similarity"): cosines})


def export_view(shown: ShownEmbedding) -> None:
    corpus, embedding = shown.corpus, shown.embedding
    vectors, name = embedding.words, embedding.recipe.method.id
    for_words, for_documents = st.columns(2, border=True)
    with for_words:
        messages.heading(tr("Word vectors"))
        messages.caption(
            tr("The files are in word2vec's format: {size}.", size=describe_size(len(vectors), vectors.dimensions))
        )
        with st.container(horizontal=True):
            icon = ":material/download:"
            st.download_button(tr("Text"), lambda: write_vectors(vectors), f"{name}.txt", on_click="ignore", icon=icon)
            st.download_button(
                tr("Binary file"), lambda: write_vectors(vectors, True), f"{name}.bin", on_click="ignore", icon=icon
            )
    with for_documents:
        messages.heading(tr("Document vectors"))
        dimensions = embedding.documents.shape[1]
        messages.caption(
            tr(
                "The table has one row for each document, with its row number, its label and {dimensions:,} numbers.",
                dimensions=dimensions,
            )
            if corpus.labels.classes
            else tr(
                "The table has one row for each document, with its row number and {dimensions:,} numbers.",
                dimensions=dimensions,
            )
        )
        excel = embedding.documents.size <= _MOST_EXCEL_CELLS
        layout.table_download(lambda: document_table(corpus, embedding), f"{name}-documents", tr("Table"), excel)
    messages.caption(
        tr(
            "You can also map, cluster or classify with this model. On that page, choose a method, such as Linear SVM "
            "on Train. Then, under Advanced, set “Text as” to {method}. Your settings here will be used there.",
            method=embedding.recipe.method.title,
        )
    )
    with st.container(horizontal=True):
        for page in ("map", "clusters", "train"):
            navigation.link(page)


def _ignored_words(shown: ShownEmbedding, query: str) -> list[str]:
    if shown.embedding.has(Capability.CONTEXTUAL):
        return []
    prepared = dict.fromkeys(words.prepared_words(shown, query))
    return [word for word in list(prepared)[:_WORDS_CHECKED] if words.look_up(shown, word) is None]
