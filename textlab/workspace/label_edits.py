"""What a person can do to the labels of the loaded corpus. Each function logs its edit, or raises InputError."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlab.classify.few_labels.categories import NONE_OF_THESE
from textlab.core import InputError, Ints, Labels, Mask, Message, Origin
from textlab.predict.prediction_powered import FEWEST_RANDOM_ROWS
from textlab.review.active_learning import next_random_rows
from textlab.review.edits import Action, Edit, class_named, names_of_row
from textlab.workspace.labels import LoadedCorpus

_RANDOM_ROWS_AHEAD = 12
"""A page holds the next few random rows, and its answers to them may arrive in any order."""

Names = str | tuple[str, ...] | None
"""One class, or several."""


@dataclass(frozen=True)
class Decision:
    """What a person decided about one row, and how the row was shown to them."""

    id: str
    row: int
    """Its number in the file."""
    seen: Names = None
    """The label that it had then; None for none, or for a predicted one."""
    suggested: Names = None
    name: Names = None
    """The class chosen; None to keep the label, or to pass a row of the blind sample."""
    is_new: bool = False
    """Whether the name was typed as a new class, rather than picked from those shown."""
    blind: bool = False
    """Whether it was shown as a random row, with no suggestion."""


def label_row(loaded: LoadedCorpus, decision: Decision, action: Action = Action.LABEL) -> None:
    """Labels one row. Choosing the suggested class counts as accepting the suggestion, whichever key did it."""
    with loaded.log.lock:
        if decision.id in loaded.log:
            return
        labels, position = loaded.now()[0].labels, _position(loaded, decision)
        if _as_set(names_of_row(labels.checked, position)) != _as_set(decision.seen):
            raise InputError(
                Message(
                    "Row {row:,} has just been labelled elsewhere, so this choice was not applied.", row=decision.row
                )
            )
        if labels.came_from(Origin.BLIND)[position]:
            raise InputError(
                Message(
                    "Row {row:,} was labelled blind. To change it, undo that label under “History”.", row=decision.row
                )
            )
        names = _chosen(labels, decision)
        if not names or (set(names) == _as_set(decision.seen) and action == Action.FIX):
            loaded.log.add(Edit(Action.KEEP, np.array([decision.row]), id=decision.id))
        else:
            origin = Origin.SUGGESTED if set(names) == _as_set(decision.suggested) else Origin.TYPED
            loaded.log.add(_edit_of_row(action, decision, names, origin))


def label_from_queue(loaded: LoadedCorpus, decision: Decision) -> None:
    (label_blind if decision.blind else label_row)(loaded, decision)


def label_blind(loaded: LoadedCorpus, decision: Decision) -> None:
    """Labels or passes a random row. It stays in the sample: if the answer is undone, the row is offered again."""
    with loaded.log.lock:
        if decision.id in loaded.log:
            return
        (corpus, reviewed), position = loaded.now(), _position(loaded, decision)
        upcoming = next_random_rows(corpus, reviewed, loaded.random_order)[:_RANDOM_ROWS_AHEAD]
        if position not in upcoming and position not in reviewed.awaiting_blind_label():
            raise InputError(
                Message(
                    "Row {row:,} has just been answered elsewhere, so this choice was not applied.", row=decision.row
                )
            )
        names, rows = _chosen(reviewed.labels, decision), np.array([decision.row])
        if not reviewed.in_sample[position]:
            loaded.log.add(Edit(Action.DRAW, rows, source=loaded.subset_digest))
        if names:
            loaded.log.add(_edit_of_row(Action.LABEL, decision, names, Origin.BLIND))
        else:
            loaded.log.add(Edit(Action.PASS, rows, id=decision.id))


def label_groups(
    loaded: LoadedCorpus, positions: Ints, given: Labels, source: Message, overwrite: bool = False
) -> Edit:
    """Gives each of these documents its label in `given`. One document alone has been read, so its label is typed.

    Without `overwrite`, a row that has a label keeps it, unless it was predicted. A blind label always stays.
    Where a text can have several labels, the new one is added to those that it has.
    """
    with loaded.log.lock:
        corpus = loaded.now()[0]
        several, (wanted, changed) = corpus.labels.several, changes_by(loaded, positions, given, overwrite)
        if not changed.any():
            raise InputError(
                Message("No label would change. These rows already have that label, or have another one that is kept.")
            )
        wanted = wanted.take(np.flatnonzero(changed)).without_empty_classes()
        rows, origin = corpus.rows[positions[changed]], Origin.GROUPED
        if len(positions) == 1:
            origin = _origin_of_one(corpus.labels.take(positions), wanted.classes[0])
        action = Action.ADD if several and wanted.classes != (NONE_OF_THESE,) else Action.LABEL
        loaded.log.add(edit := Edit.giving(action, rows, wanted, origin, source=source))
        return edit


def changes_by(loaded: LoadedCorpus, positions: Ints, given: Labels, overwrite: bool) -> tuple[Labels, Mask]:
    """Returns `given` in the corpus's spelling of the classes, and which of its rows `label_groups` would change."""
    corpus, reviewed = loaded.now()
    names: list[str] = []
    for typed in given.classes:
        names.append(class_named(typed, [*corpus.labels.classes, *names]))
    wanted = Labels(given.codes, tuple(names)).under_classes(tuple(dict.fromkeys(names)))
    present = corpus.labels.checked.take(positions)
    differs = (wanted.membership & ~present.under_classes(wanted.classes).membership).any(axis=1)
    may_change = ~present.came_from(Origin.BLIND) if overwrite or present.several else reviewed.open[positions]
    return wanted, differs & may_change


def follow_renamed_group(loaded: LoadedCorpus, positions: Ints, old: str, new: str, shared: bool) -> None:
    """Brings the labels that were made from a cluster up to date with its new name.

    The whole class is renamed if it came from this cluster alone. If it is `shared` with another cluster, or was
    there before, only the labels that this cluster gave are moved.
    """
    with loaded.log.lock:
        labels = loaded.now()[0].labels
        if old not in labels.classes:
            return
        made = positions[(labels.has(labels.classes.index(old)) & labels.came_from(Origin.GROUPED))[positions]]
        first = next((edit for edit in loaded.log.in_force() if old in (*edit.names, edit.new_name)), None)
        if not len(made) or first is None:
            return
        is_own = (first.origin == Origin.GROUPED or first.new_name == old) and old not in loaded.uploaded.labels.classes
        if is_own and not shared:
            rename(loaded, [old], new)
        elif (name := class_named(new, labels.classes)) != old:
            moved = labels.take(made).under_classes(tuple(dict.fromkeys([*labels.classes, name])))
            moved = _moved(moved, moved.classes.index(old), moved.classes.index(name)).without_empty_classes()
            rows, source = loaded.now()[0].rows[made], Message.verbatim(new)
            loaded.log.add(Edit.giving(Action.LABEL, rows, moved, Origin.GROUPED, source=source))


def _moved(labels: Labels, old: int, new: int) -> Labels:
    """Returns the labels of rows that all have class `old`, with class `new` in its place."""
    if not labels.several:
        return labels.with_values(np.full_like(labels.values, new))
    values = labels.values.copy()
    values[:, old], values[:, new] = 0, 1
    return labels.with_values(values)


def rename(loaded: LoadedCorpus, old: Sequence[str], typed: str) -> None:
    """Gives some classes one name. If another class has it, they join that class."""
    with loaded.log.lock:
        classes = loaded.now()[0].labels.classes
        _check_present(old, classes)
        name = typed if typed in classes else class_named(typed, [other for other in classes if other not in old])
        if renamed := tuple(other for other in old if other != name):
            loaded.log.add(Edit(Action.RENAME, names=renamed, new_name=name))


def most_to_draw(loaded: LoadedCorpus, with_uploaded: bool = True) -> int:
    """Returns how many more rows the blind sample can take.

    It holds at most half the rows, so that some are left to learn from, or else as many as a test needs.
    """
    corpus, reviewed = loaded.now()
    room = (
        max(int(corpus.has_text.sum()) // 2, FEWEST_RANDOM_ROWS + int(reviewed.passed.sum())) - reviewed.in_sample.sum()
    )
    return int(np.clip(room, 0, len(_drawable(loaded, with_uploaded))))


def draw_blind_sample(loaded: LoadedCorpus, size: int, with_uploaded: bool = True) -> None:
    """Makes the sample up to `size` rows. Each row with text has the same chance, whatever its label.

    Without `with_uploaded`, the rows that came with a label are never drawn, as in the labelling queue.
    """
    with loaded.log.lock:
        corpus, reviewed = loaded.now()
        if (more := min(size - int(reviewed.in_sample.sum()), most_to_draw(loaded, with_uploaded))) > 0:
            random = np.random.default_rng([int(loaded.log.key, 16), int(loaded.log.reviewed.in_sample.sum())])
            drawn = random.choice(_drawable(loaded, with_uploaded), more, replace=False)
            # Rows without an uploaded label follow the queue's random order, whose front the queue has left alone.
            upcoming, ordered = next_random_rows(corpus, reviewed, loaded.random_order), ~reviewed.uploaded[drawn]
            drawn[ordered] = upcoming[~reviewed.in_sample[upcoming]][: ordered.sum()]
            loaded.log.add(Edit(Action.DRAW, corpus.rows[drawn], source=loaded.subset_digest))


def draw_missing_rows(loaded: LoadedCorpus, wanted: int) -> None:
    """Makes sure that `wanted` random rows without an uploaded label are waiting for a blind one."""
    with loaded.log.lock:
        reviewed = loaded.now()[1]
        waiting = int((~reviewed.uploaded[reviewed.awaiting_blind_label()]).sum())
        draw_blind_sample(loaded, int(reviewed.in_sample.sum()) + wanted - waiting, with_uploaded=False)


def draw_rows_to_catch_up(loaded: LoadedCorpus) -> None:
    """Draws the added rows that the blind sample needs before all its earlier rows count again."""
    with loaded.log.lock:
        in_sample = loaded.now()[1].in_sample
        missing = int((~in_sample[loaded.rows_to_catch_up(with_unanswered=True)]).sum())
        draw_blind_sample(loaded, int(in_sample.sum()) + missing, with_uploaded=False)


def keep_predictions(loaded: LoadedCorpus, edit: Edit) -> None:
    with loaded.log.lock:
        _check_present(edit.names, loaded.now()[0].labels.classes)
        loaded.log.add(edit)


def _edit_of_row(action: Action, decision: Decision, names: tuple[str, ...], origin: Origin) -> Edit:
    sets = (names,) if len(names) > 1 else ()
    return Edit(action, np.array([decision.row]), names, origin=origin, id=decision.id, sets=sets)


def _origin_of_one(present: Labels, name: str) -> Origin:
    """A row that keeps labels from a model or a cluster beside the new one has not been labelled unaided."""
    if name in (names_of_row(present, 0) or ()):
        return Origin.SUGGESTED
    aided = present.came_from(Origin.SUGGESTED, Origin.GROUPED, Origin.PREDICTED)[0]
    return Origin.GROUPED if present.several and aided else Origin.TYPED


def _as_set(names: Names) -> set[str]:
    return {names} if isinstance(names, str) else set(names or ())


def _drawable(loaded: LoadedCorpus, with_uploaded: bool) -> Ints:
    corpus, reviewed = loaded.now()
    return np.flatnonzero(corpus.has_text & ~reviewed.in_sample & (with_uploaded | ~reviewed.uploaded))


def _position(loaded: LoadedCorpus, decision: Decision) -> int:
    if (position := loaded.position_of(decision.row)) is None:
        raise InputError(
            Message("Row {row:,} is no longer among the rows in use, so this choice was not applied.", row=decision.row)
        )
    return position


def _chosen(labels: Labels, decision: Decision) -> tuple[str, ...]:
    typed = [decision.name] if isinstance(decision.name, str) else decision.name or ()
    names = tuple(dict.fromkeys(class_named(name, labels.classes) for name in typed))
    if len(names) > 1 and not labels.several:
        raise InputError(Message("A text can no longer have several labels, so this choice was not applied."))
    if not decision.is_new:
        _check_present(names, labels.classes)
    return names


def _check_present(names: Sequence[str], classes: Sequence[str]) -> None:
    if gone := [name for name in names if name not in classes and name != NONE_OF_THESE]:
        raise InputError(
            Message(
                "The class “{name}” has just been renamed or removed, so nothing was changed. Try again.", name=gone[0]
            )
        )
