"""Several files as one table: documents in a folder per class, or tables one below another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

import polars as pl

from textlab.core.errors import InputError
from textlab.core.progress import report
from textlab.corpus import column_names, document_files, formats, limits
from textlab.corpus.columns import guess_text
from textlab.corpus.decoding import decode
from textlab.corpus.delimited import guess_separator
from textlab.corpus.inputs import InputFile, ReadOptions, SkippedFile
from textlab.corpus.lines import is_fasttext
from textlab.corpus.table import Found, Table

T = TypeVar("T")

_ABOUT = ("readme", "license", "licence", "citation")
_MOST_LISTS = 30
_LINES_IN_A_LIST = 50


def read_files(files: Sequence[InputFile], options: ReadOptions) -> Table:
    skipped: list[SkippedFile] = []
    about = [file for file in files if file.path.stem.lower() in _ABOUT]
    tables = [file for file in files if file.suffix in formats.TABLES]
    others = [file for file in files if file.suffix not in formats.TABLES and file.path.stem.lower() not in _ABOUT]
    if tables or others:
        skipped += [SkippedFile(file.name, "it describes the data") for file in about if file not in tables]
    else:
        others = about
    if tables and len(tables) >= len(others) / 2 and options.layout != "files":
        skipped += [SkippedFile(file.name, "it is not a table, as the other files are") for file in others]
        table = _stacked(tables, options, skipped)
    else:
        skipped += [SkippedFile(file.name, "it is a table among documents") for file in tables]
        in_rows = options.layout != "files" if options.layout else _are_lists(others, options)
        table = _stacked(others, options, skipped) if in_rows else _documents(others, options, skipped)
    return replace(table, skipped=tuple(skipped))


def _each(
    files: Sequence[InputFile], read: Callable[[InputFile], T], skipped: list[SkippedFile]
) -> list[tuple[InputFile, T]]:
    results = []
    for place, file in enumerate(files):
        report(place / len(files), "Reading the files")
        try:
            results.append((file, read(file)))
        except limits.OverLimit:
            raise
        except InputError as error:
            skipped.append(SkippedFile(file.name, str(error)))
    if not results:
        raise nothing_readable(skipped)
    return results


def nothing_readable(skipped: Sequence[SkippedFile]) -> InputError:
    if not skipped:
        return InputError("There are no files in it; choose a file or folder with at least one document.")
    return InputError(f"“{skipped[-1].name}” cannot be read: {skipped[-1].reason}.")


def _are_lists(files: Sequence[InputFile], options: ReadOptions) -> bool:
    """Whether a few text files each hold many documents, as train.txt or positive.txt do."""
    if len(files) > _MOST_LISTS or any(file.suffix in (*document_files.FORMATTED, ".md") for file in files):
        return False
    try:
        texts = [decode(file.content, options.encoding)[0].strip() for file in files]
    except InputError:
        return False
    if len(files) == 1 or all(_split_in(file.path.stem) for file in files) or all(map(is_fasttext, texts)):
        return True
    if all(text.count("\n") > 2 and guess_separator(text, expected=False) == "\t" for text in texts):
        return True
    unbroken = all(text.count("\n") >= _LINES_IN_A_LIST and "\n\n" not in text.replace("\r", "") for text in texts)
    return unbroken and len({file.path.parent for file in files}) == 1


def _documents(files: Sequence[InputFile], options: ReadOptions, skipped: list[SkippedFile]) -> Table:
    def read(file: InputFile) -> str:
        if file.suffix in (".rtf", ".xml", ".css", ".js", ".svg", ".py"):
            raise InputError("this kind of file is not read as a document")
        return document_files.document_text(file, options.encoding)

    read_files, texts = zip(*_each(files, read, skipped), strict=True)
    paths = _below_common_folder([file.path for file in read_files])
    splits = [next(filter(None, map(_split_in, path.parts[:-1])), "") for path in paths]
    has_splits = all(splits)
    folders = [[part for part in path.parts[:-1] if not (has_splits and _split_in(part))] for path in paths]
    columns = {
        "text": list(texts),
        "label": [parts[0] if parts else "" for parts in folders],
        "split": splits if has_splits else [],
        "file": [str(path) for path in paths],
    }
    frame = pl.DataFrame({name: values for name, values in columns.items() if name == "text" or any(values)})
    return Table(frame, Found("Documents", "files"), roles_known=True)


def _stacked(files: Sequence[InputFile], options: ReadOptions, skipped: list[SkippedFile]) -> Table:
    read_files, tables = zip(*_each(files, lambda file: formats.read_file(file, options), skipped), strict=True)
    with_content = {file.name for file in files if file.content.strip()}
    if failed := [file for file in skipped if file.name in with_content]:
        raise nothing_readable(failed)  # Going on without a whole table would lose too much.
    if len(tables) == 1:
        return tables[0]
    limits.check_rows(sum(len(table.frame) for table in tables))
    spellings: dict[str, str] = {}
    frames = [
        table.frame.rename({name: spellings.setdefault(column_names.key(name), name) for name in table.frame.columns})
        for table in tables
    ]
    paths = _below_common_folder([file.path for file in read_files])
    if not options.text_columns:
        text = guess_text(max(frames, key=len), None)
        for path, frame in zip(paths, frames, strict=True):
            if text not in frame.columns:
                raise InputError(f"“{path}” has no column “{text}”, as the other files do; give them the same header.")
    added = _columns_from_names(paths, unlabelled=len(spellings) == 1, has_split="split" in spellings)
    names = column_names.distinct([*spellings.values(), *added])[len(spellings) :]
    frames = [
        frame.with_columns(
            pl.lit(values[place]).alias(name) for name, values in zip(names, added.values(), strict=True)
        )
        for place, frame in enumerate(frames)
    ]
    notices = [f"{path}: {notice}" for path, table in zip(paths, tables, strict=True) for notice in table.notices]
    if "label" in added:
        notices.append("The files' names serve as labels.")
    frame = pl.concat(frames, how="diagonal", rechunk=True).fill_null("")
    return Table(frame, tables[0].found, tuple(notices), roles_known=all(table.roles_known for table in tables))


def _columns_from_names(paths: list[PurePosixPath], unlabelled: bool, has_split: bool) -> dict[str, list[str]]:
    """What the names of stacked files say: their split, or else their class."""
    splits = [_split_in(str(path)) for path in paths]
    columns = {}
    if all(splits) and not has_split:
        columns["split"] = splits
    elif unlabelled:
        same_stem = len({path.stem for path in paths}) == 1
        labels = [
            path.parts[0] if len(path.parts) > 1 else path.suffix[1:] if same_stem else path.stem for path in paths
        ]
        if len({label.rstrip("0123456789") for label in labels}) > 1:  # part1 and part2 are no classes.
            columns["label"] = labels
    return {**columns, "file": [str(path) for path in paths]}


def _split_in(name: str) -> str:
    """The split that a name such as "20news-train" speaks of, if any."""
    return next(filter(None, map(column_names.SPLIT_VALUES.get, column_names.words(name))), "")


def _below_common_folder(paths: list[PurePosixPath]) -> list[PurePosixPath]:
    depth = 0
    while all(len(path.parts) > depth + 1 and path.parts[depth] == paths[0].parts[depth] for path in paths):
        depth += 1
    return [PurePosixPath(*path.parts[depth:]) for path in paths]
