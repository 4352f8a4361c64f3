"""Turns each public corpus, as it was published, into a table."""

from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError

import polars as pl

from textlab.core.errors import InputError
from textlab.core.progress import report
from textlab.corpus.download import downloads_folder, offline
from textlab.corpus.reading import ReadOptions, files_at, read_table


def newsgroups_folder() -> Path:
    return downloads_folder() / "20-newsgroups"


def newsgroups(remove: tuple[str, ...]) -> pl.DataFrame:
    from sklearn.datasets import fetch_20newsgroups

    parts = []
    for place, split in enumerate(("train", "test")):
        report(place / 2, "Fetching 20 Newsgroups")
        try:
            posts = fetch_20newsgroups(
                data_home=newsgroups_folder(), subset=split, shuffle=False, remove=remove, n_retries=1, delay=0.1
            )
        except (URLError, HTTPException, ConnectionError, TimeoutError) as error:
            raise offline("20 Newsgroups", "scikit-learn's data server") from error
        except OSError as error:
            raise InputError("The download of 20 Newsgroups was damaged or could not be saved; try again.") from error
        labels = [posts.target_names[target] for target in posts.target]
        parts.append(pl.DataFrame({"text": posts.data, "label": labels, "split": split}))
    return pl.concat(parts)


def _table(path: Path, separator: str) -> pl.DataFrame:
    return read_table(files_at(path), ReadOptions(encoding="utf-8", separator=separator, header=True)).frame


def banking77(train: Path, test: Path) -> pl.DataFrame:
    parts = {"train": _table(train, ","), "test": _table(test, ",")}
    return pl.concat(part.select("text", label="category", split=pl.lit(split)) for split, part in parts.items())


def movie_sentences(positive: Path, negative: Path) -> pl.DataFrame:
    options = ReadOptions(encoding="cp1252", layout="lines")
    return pl.concat(
        read_table(files_at(path), options).frame.select(pl.col("text").str.strip_chars(), label=pl.lit(label))
        for label, path in (("positive", positive), ("negative", negative))
    )


def thucnews(headlines: Path, classes: Path) -> pl.DataFrame:
    names = classes.read_text("utf-8").split()
    rows = [line.rpartition("\t") for line in headlines.read_text("utf-8").split("\n") if line]
    return pl.DataFrame({"text": [row[0] for row in rows], "label": [names[int(row[2])] for row in rows]})


def nsmc(reviews: Path) -> pl.DataFrame:
    table = _table(reviews, "\t")
    if table.columns != ["id", "document", "label"]:  # There is no checksum to catch a proxy's error page.
        reviews.unlink()
        raise InputError("The download of NSMC was not the expected table and was discarded; try again.")
    return table.select("id", text="document", label=pl.col("label").replace({"0": "negative", "1": "positive"}))


def wnut17(train: Path, test: Path) -> pl.DataFrame:
    rows = []
    for split, path in (("train", train), ("test", test)):
        sentence: list[list[str]] = []
        for line in [*path.read_text("utf-8").split("\n"), ""]:
            if line.strip():
                sentence.append(line.split("\t"))
            elif sentence:
                words, tags = (" ".join(token[part] for token in sentence) for part in (0, -1))
                rows.append({"text": words, "entities": tags, "split": split})
                sentence = []
    return pl.DataFrame(rows)
