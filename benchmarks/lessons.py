"""Each experiment's processor time at its default controls, with nothing cached and the libraries loaded.

Run as `python -m benchmarks.lessons [support] [korean] [chinese] [FILE.csv ...]`. A file stands for a loaded corpus.
"""

import sys
from pathlib import Path
from time import process_time

from threadpoolctl import threadpool_limits

from textlab.core import Corpus, cache
from textlab.corpus.reading import files_at, read_corpus
from textlab.corpus.samples import SAMPLES, load_sample
from textlab.lessons.course import Part, parts
from textlab.lessons.experiment import excerpt
from textlab.lessons.running import default_values, outcome_of, slow_work, warm_up


def seconds(part: Part, corpus: Corpus) -> float:
    cache.clear()
    started = process_time()
    data = excerpt(corpus, part.experiment.needs)
    worked = slow_work(corpus, part.name) if part.experiment.slow else None
    outcome_of(part.name, data, default_values(part, data), worked)
    return process_time() - started


def main(names: list[str]) -> None:
    corpora = {
        Path(name).stem: read_corpus(files_at(Path(name))) if "." in name else load_sample(name) for name in names
    }
    started = process_time()
    for corpus in corpora.values():
        warm_up(corpus.language)
    print(f"Loading libraries and dictionaries, once a start: {process_time() - started:.1f} s.\n")
    print("| Experiment | Runs | " + " | ".join(corpora) + " |\n" + "|---" * (2 + len(corpora)) + "|")
    for part in parts().values():
        place = "as a job" if part.experiment.slow else "in the server" if part.experiment.light else "at once"
        times = " | ".join(f"{seconds(part, corpus):.2f}" for corpus in corpora.values())
        print(f"| {part.name} | {place} | {times} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:] or [sample.id for sample in SAMPLES])
