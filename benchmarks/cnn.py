"""Kim's CNN with random vectors on TREC-6, beside the linear SVM.

Run as `python -m benchmarks.cnn`, with TEXTLAB_CORPORA set.
"""

import os
from pathlib import Path
from time import process_time

from textlab import catalog
from textlab.corpus.reading import read_path
from textlab.evaluate.evaluation import evaluate
from textlab.evaluate.metrics import scores
from textlab.evaluate.splits import Split

RUNS = (("linear-svm", 0), ("kim-cnn", 0), ("kim-cnn", 1), ("kim-cnn", 2))


def main() -> None:
    corpus = read_path(Path(os.environ["TEXTLAB_CORPORA"]) / "trec6.csv.gz")
    print("| Model | Seed | Accuracy | CPU seconds |\n|---|---|---|---|")
    for model, seed in RUNS:
        started = process_time()
        recipe = catalog.recipe_for(catalog.find(f"classify/{model}").step(), seed=seed)
        accuracy = scores(evaluate(corpus, recipe, Split("column", column="split")))["accuracy"]
        print(f"| `{model}` | {seed} | {accuracy:.3f} | {process_time() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
