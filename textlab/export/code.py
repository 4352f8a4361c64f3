"""A run as a script and as a command, in one zip with the data that they read."""

import io
import json
import re
import textwrap
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from textlab.core import Corpus, InputError, Message
from textlab.core.escaping import display_width
from textlab.core.messages import tr, tr_plural
from textlab.corpus.public import shown_credit
from textlab.corpus.subset import subset_notices
from textlab.embeddings.encoders import store
from textlab.embeddings.settings import EVERY_CORE, encoders_of
from textlab.evaluate.evaluation import Evaluation, current_folds
from textlab.evaluate.metrics import TITLES, scores
from textlab.export.run_data import Columns, columns_for, data_file
from textlab.export.script import DATA_FILE, RECIPE_FILE, SCRIPT_FILE, Attachment, attachments_of, python_script
from textlab.jobs.task import Supply


@dataclass(frozen=True, eq=False)
class Code:
    corpus: Corpus
    run: Evaluation
    script: str
    command: str
    attached: Mapping[Attachment, Callable[[], object]]

    @classmethod
    def of(cls, corpus: Corpus, run: Evaluation, supplies: Sequence[Supply] = ()) -> "Code":
        """Refuses a run that the corpus and `supplies` could not repeat."""
        if cause := _why_not_repeatable(corpus, run):
            raise InputError(
                Message("{cause} Code would now give other scores. Train the model again to get its code.", cause=cause)
            )
        columns, attachments = columns_for(corpus, run.split), attachments_of(run.recipe)
        at_hand = {supply.key: supply.load for supply in supplies}
        if missing := [each.title for each in attachments if each.key not in at_hand]:
            raise InputError(
                Message(
                    "This run used “{name}”, which has been removed. Load it again to get the run's code.",
                    name=missing[0],
                )
            )
        script, command = python_script(run, columns, attachments), _command(run, columns, attachments)
        return cls(corpus, run, script, command, {each: at_hand[each.key] for each in attachments})

    def notices(self) -> list[Message]:
        """Says what the zip file does not include, and when the scores cannot be repeated exactly."""
        steps = self.run.recipe.all_steps()
        lines = [
            Message(
                "The encoder is not included. On another computer, download it with “{command}”.",
                command=f"textlab download {name}",
            )
            if store.is_hub_name(name)
            else Message(
                "The encoder is not included. The code looks for it in the folder “{folder}”.",
                folder=store.plain_name(name),
            )
            for name in dict.fromkeys(map(store.download_name, encoders_of(steps)))
        ]
        if any(step.settings.get(EVERY_CORE.name) for step in steps):
            lines.append(
                Message(
                    "The setting “{setting}” is on, so no two runs give exactly the same scores.",
                    setting=EVERY_CORE.title,
                )
            )
        return lines

    def to_zip(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr("README.txt", self._readme())
            archive.writestr(SCRIPT_FILE, self.script)
            archive.writestr(RECIPE_FILE, json.dumps(self.run.recipe.to_json(), indent=1, ensure_ascii=False) + "\n")
            archive.writestr(DATA_FILE, data_file(self.corpus, self.run.split))
            for attachment, load in self.attached.items():
                archive.writestr(attachment.kind.file, attachment.kind.to_bytes(load()))
        return buffer.getvalue()

    def _readme(self) -> str:
        found, corpus = scores(self.run), self.corpus
        versions = ", ".join(f"{name} {version}" for name, version in self.run.versions.items())
        contents = tr_plural(
            "{file} contains the {count:,} document of the run, with its text and the label that it had then. "
            "Share it only with people who may read the corpus.",
            "{file} contains the {count:,} documents of the run, with their texts and the labels that they had then. "
            "Share it only with people who may read the corpus.",
            len(corpus),
            file=DATA_FILE,
        )
        about_data = [contents, *subset_notices(corpus), *([shown_credit(corpus.credit)] if corpus.credit else [])]
        titles = {name: str(TITLES[name]) for name in self.run.target.ranked_by}
        width = max(10, 2 + max(map(display_width, titles.values())))
        paragraphs: list[str | list[str]] = [
            tr(
                "{method} on {corpus}. Split: {split}.",
                method=self.run.recipe.method.title,
                corpus=corpus.name,
                split=self.run.split_title,
            ),
            [f"{title}{' ' * (width - display_width(title))}{found[name]:.4f}" for name, title in titles.items()],
            tr("To repeat the run, install TextLab and run either of these lines in this folder:"),
            [f"python {SCRIPT_FILE}", self.command],
            " ".join(map(str, about_data)),
            *(tr("{file} contains “{name}”.", file=each.kind.file, name=each.title) for each in self.attached),
            tr(
                "To use your own data, replace {file} with the path of any file that TextLab reads, "
                "and replace the names of the columns with yours.",
                file=DATA_FILE,
            ),
            *map(str, self.notices()),
            tr(
                "The scores may differ slightly with other versions, another kind of processor or "
                "another number of cores."
            ),
            tr("The run was made with {versions}.", versions=versions)
            if versions
            else tr("The versions that made the run were not recorded."),
        ]
        # Names and paths stay whole, so that they can be copied.
        wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
        blocks = [
            wrapper.fill(each) if isinstance(each, str) else textwrap.indent("\n".join(each), "    ")
            for each in paragraphs
        ]
        return "\n\n".join(blocks) + "\n"


def _why_not_repeatable(corpus: Corpus, run: Evaluation) -> Message | None:
    if current_folds(corpus, run) is None:
        return run.why_outdated(corpus) or Message("The column that this run was split by has changed.")
    if run.split.format_1 and not _repeats_today(corpus, run):
        return Message("An earlier version of TextLab made this run, with other test rows or other tokens.")
    return None


def _repeats_today(corpus: Corpus, run: Evaluation) -> bool:
    """A script cannot ask for an earlier way of splitting, or for an earlier revision of a step."""
    today = replace(run, split=replace(run.split, format_1=False))
    return current_folds(corpus, today) is not None and all(step.revision is None for step in run.recipe.all_steps())


def _command(run: Evaluation, columns: Columns, attachments: Sequence[Attachment]) -> str:
    split = run.split
    words = ["textlab evaluate", DATA_FILE, *(f"--text {_quoted(name)}" for name in columns.texts)]
    words += [f"--label {_quoted(columns.label)}", f"--recipe {RECIPE_FILE}"]
    words += [f"--{each.kind.variable} {each.kind.file}" for each in attachments]
    if columns.split:
        option = {"folds": "--group-column", "column": "--split-column", "time": "--time-column"}[split.kind]
        words.append(f"{option} {_quoted(columns.split)}")
    options = {
        f"--test-share {split.test_share!r}": split.kind in ("holdout", "time"),
        f"--folds {split.folds}": split.kind == "folds",
        f"--date-order {split.date_order}": split.date_order,
        "--blind": split.kind == "blind",
        f"--labels-per-class {split.labels_per_class}": split.labels_per_class,
        "--trust-all": split.trust_all,
        f"--split-seed {split.seed}": split.is_random and split.seed != run.recipe.seed,
    }
    return " ".join([*words, *(option for option, applies in options.items() if applies)])


def _quoted(column: str) -> str:
    """Uses double quotes, the only ones that cmd knows. No shell treats the data file's names as code in them."""
    return column if re.fullmatch(r"[A-Za-z_]\w*", column, re.ASCII) else f'"{column}"'
