"""The edited labels and their log, as tables to take away."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import polars as pl

from textlab.classify.few_labels.categories import NONE_OF_THESE
from textlab.core import UNLABELLED, Corpus, Ints, Labels, Message, Origin, scope
from textlab.core.labels import SEPARATOR
from textlab.core.messages import SOURCE_LOCALE, listed, quoted, tr
from textlab.corpus.exports import FINAL_LABEL, LABEL_ORIGIN, ORIGIN_WORDS, TEST_LABEL
from textlab.corpus.label_lists import spelt_out
from textlab.corpus.labels import labels_in
from textlab.review.edits import ORIGIN_TITLES, Action, Edit
from textlab.storage.tables import with_new_columns
from textlab.workspace.labels import LabelLog, LoadedCorpus


def labelled_table(loaded: LoadedCorpus) -> pl.DataFrame:
    """Returns every row and column of the file, whatever the subset, with each label, its origin and its confidence."""
    with loaded.log.lock:
        # As they are without the subset: rows drawn at random from a subset are no fair test of the whole.
        labels, edits = loaded.without_subset().now()[0].labels, loaded.log.in_force()
    uploaded, confidence = loaded.uploaded, np.full(len(labels), np.nan)
    for edit in edits:
        if edit.confidence is not None:
            present = np.isin(edit.rows, uploaded.rows)  # A batch may have been removed since.
            confidence[np.searchsorted(uploaded.rows, edit.rows[present])] = edit.confidence[present]
    predicted = labels.came_from(Origin.PREDICTED)
    confidences = pl.Series("confidence", np.where(predicted, confidence, np.nan), nan_to_null=True)
    table = with_labels(uploaded.table, labels, uploaded.text_columns)
    return with_new_columns(table, confidences) if predicted.any() else table


def with_current_labels(corpus: Corpus) -> pl.DataFrame:
    """Returns the corpus's table. The labels and their origins are added, unless they are just those of the file."""
    labels = corpus.labels
    if labels.origins is None or not labels.origins.any():
        if labels.several:
            in_file = labels_in(corpus.table.fill_null(""), corpus.label_source, corpus.text_columns)[0].names()
        else:
            in_file = (
                corpus.table[corpus.label_column] if corpus.label_column in corpus.table.columns else pl.Series([""])
            )
        if (labels.names().fill_null("") == in_file.fill_null("")).all():
            return corpus.table
    return with_labels(corpus.table, labels, corpus.text_columns)


def with_labels(table: pl.DataFrame, labels: Labels, text_columns: tuple[str, ...]) -> pl.DataFrame:
    """Adds each label and its origin. Test labels are added too, if reading the table again would not give them."""
    origins = np.where(labels.labelled, 0 if labels.origins is None else labels.origins, UNLABELLED)
    words = Labels(origins, tuple(ORIGIN_WORDS[origin] for origin in Origin))
    # Unless some row shows that a text can have several labels, an empty cell would be read as "not labelled yet".
    unclear = labels.several and labels.membership.sum(axis=1).max(initial=0) < 2
    table = with_new_columns(
        table,
        (spelt_out(labels) if unclear else labels.names()).rename(FINAL_LABEL),
        words.names().rename(LABEL_ORIGIN),
    )
    back, _ = labels_in(table.cast(pl.String).fill_null(""), table.columns[-2], text_columns)
    tested = spelt_out(labels.testable()).rename(TEST_LABEL)
    same_origins = all(np.array_equal(back.came_from(origin), labels.came_from(origin)) for origin in Origin)
    return table if same_origins and spelt_out(back.testable()).equals(tested) else with_new_columns(table, tested)


def sizes_by_origin(labels: Labels) -> dict[Origin, Ints]:
    """Returns the size of each class, for every origin that occurs."""
    sizes = {origin: labels.only(labels.came_from(origin)).sizes() for origin in Origin}
    return {origin: counts for origin, counts in sizes.items() if counts.any()}


def shares_table(labels: Labels) -> pl.DataFrame:
    sizes = labels.sizes()
    columns = {"class": labels.classes, "rows": sizes, "share": (sizes / max(labels.labelled.sum(), 1)).round(4)}
    by_origin = {ORIGIN_WORDS[origin]: counts for origin, counts in sizes_by_origin(labels).items()}
    return (
        pl.DataFrame(columns | by_origin).filter(pl.col("rows") > 0).sort("rows", descending=True, maintain_order=True)
    )


def history_table(loaded: LoadedCorpus, edits: list[Edit]) -> pl.DataFrame:
    """Returns a row for each edit, in the reader's language. An edit of a single row comes with its text."""
    log, uploaded, undone = loaded.log, loaded.uploaded, tr("undone")
    rows = [
        (
            datetime.fromtimestamp(edit.made_at).strftime("%Y-%m-%d %H:%M:%S"),
            undone if edit.id in log.undone else "",
            str(described(log, edit)),
            str(ORIGIN_TITLES[Origin(edit.origin)]) if edit.gives_labels else "",
            int(edit.rows[0]) if len(edit.rows) == 1 else None,
        )
        for edit in edits
    ]
    schema = {**dict.fromkeys(("When", "State", "Edit", "Origin"), pl.String), "row": pl.Int64}
    texts = pl.DataFrame({"row": uploaded.rows.astype(np.int64), "Text": uploaded.texts})
    table = pl.DataFrame(rows, schema, orient="row").join(texts, "row", "left", maintain_order="left").drop("row")
    return table.with_columns(pl.col("Text").str.head(200).str.replace_all(r"\s+", " ").fill_null(""))


def history_download(loaded: LoadedCorpus) -> pl.DataFrame:
    """Returns the whole log. Like every download, it is the same in every locale."""
    with scope.within(replace(scope.current(), locale=SOURCE_LOCALE)):
        return history_table(loaded, loaded.log.edits)


def described(log: LabelLog, edit: Edit) -> Message:
    """Returns a sentence that says what an edit did."""
    rows, before = edit.rows, _shown(log, name) if (name := log.replaced_by(edit)) else None
    match edit.action:
        case Action.LABEL | Action.FIX:
            # A blind label's line must not give away what the row was called before.
            done = _labelling_described(log, edit, None if edit.origin == Origin.BLIND else before)
            return Message("{edit} Source: {source}.", edit=done, source=edit.source) if edit.source else done
        case Action.ADD:
            done = Message.plural(
                "Added {names} to the labels of {count:,} row.",
                "Added {names} to the labels of {count:,} rows.",
                len(rows),
                names=listed(map(quoted, edit.names)),
            )
            return Message("{edit} Source: {source}.", edit=done, source=edit.source)
        case Action.DEFINE:
            return Message.plural(
                "Saved the category {names}.",
                "Saved the categories {names}.",
                len(edit.categories),
                names=listed(quoted(category.name) for category in edit.categories),
            )
        case Action.OVERLAP:
            return Message("Allowed several labels for one text.")
        case Action.RENAME if edit.new_name == NONE_OF_THESE:
            return Message("Removed {old} from the categories.", old=list(map(quoted, edit.names)))
        case Action.KEEP if before:
            return Message("Kept row {rows:,} as “{name}”.", rows=list(rows), name=before)
        case Action.KEEP:
            return Message("Kept row {rows:,}.", rows=list(rows))
        case Action.RENAME:
            return Message("Renamed {old} to “{new}”.", old=list(map(quoted, edit.names)), new=edit.new_name)
        case Action.DRAW:
            return Message.plural(
                "Drew {count:,} row for the blind sample.", "Drew {count:,} rows for the blind sample.", len(rows)
            )
        case Action.PASS:
            return Message("Passed row {rows:,} of the blind sample.", rows=list(rows))
    undoes, only = edit.action == Action.UNDO, log.find(edit.targets[0]) if len(edit.targets) == 1 else None
    if only and only.can_be_undone:
        target = described(log, only)
        return Message("Undid: {edit}", edit=target) if undoes else Message("Restored: {edit}", edit=target)
    if undoes:
        return Message.plural("Undid {count:,} edit.", "Undid {count:,} edits.", len(edit.targets))
    return Message.plural("Restored {count:,} edit.", "Restored {count:,} edits.", len(edit.targets))


def _shown(log: LabelLog, name: str) -> Message | str:
    if name not in ("", NONE_OF_THESE):
        return name
    return Message("No label applies") if log.reviewed.labels.several else Message("None of these")


def _labelling_described(log: LabelLog, edit: Edit, before: Message | str | None) -> Message:
    if len(edit.rows) == 1:
        row, names = edit.rows[0], SEPARATOR.join(edit.given[0 if edit.codes is None else edit.codes[0]])
        name = _shown(log, names)
        if before and before != name:
            return Message("Changed row {row:,} from “{before}” to “{name}”.", row=row, before=before, name=name)
        return Message("Labelled row {row:,} “{name}”.", row=row, name=name)
    if len(edit.names) == 1:
        return Message.plural(
            "Labelled {count:,} row “{name}”.", "Labelled {count:,} rows “{name}”.", len(edit.rows), name=edit.names[0]
        )
    return Message.plural(
        "Labelled {count:,} row with {classes:,} classes.",
        "Labelled {count:,} rows with {classes:,} classes.",
        len(edit.rows),
        classes=len(set(edit.names) - {NONE_OF_THESE}),
    )
