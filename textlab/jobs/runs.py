"""Training runs as tasks, and finding them again."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial

from textlab.core import Corpus, Recipe
from textlab.core.digest import digest, digest_texts
from textlab.evaluate.comparison import compare
from textlab.evaluate.evaluation import Evaluation, evaluate, refit_folds
from textlab.evaluate.learning_curve import learning_curve
from textlab.evaluate.metrics import scores
from textlab.evaluate.splits import Split
from textlab.jobs.task import Supply, Task
from textlab.workspace.model_file import SavedModel, train_final_model
from textlab.workspace.workspace import Workspace

RUNS_SHELF = "runs"
COMPARISONS_SHELF = "comparisons"
FOLD_MODELS_SHELF = "fold-models"
LEARNING_CURVES_SHELF = "learning-curves"
OVERVIEWS_SHELF = "model-overviews"


def run_task(corpus: Corpus, recipe: Recipe, split: Split) -> Task:
    key, title = run_key(corpus, recipe, split), f"Training {recipe.method.title}"
    aside = partial(_set_models_aside, key)
    return Task(title, RUNS_SHELF, key, evaluate, (corpus, recipe, split), saved=True, before_keeping=aside)


def comparison_task(workspace: Workspace, corpus: Corpus, recipes: Mapping[str, Recipe], split: Split) -> Task:
    """Makes those of the runs that the workspace lacks. Its result says, by key, why a recipe gave no run."""
    key, runs = digest(list(recipes)), workspace.saved(RUNS_SHELF)
    missing = {name: recipe for name, recipe in recipes.items() if name not in runs}
    earlier = workspace.cached(COMPARISONS_SHELF)
    if missing.keys() - (earlier.get(key) or {}).keys():
        earlier.remove(key)  # Some of its runs have been removed since.
    return Task("Comparing models", COMPARISONS_SHELF, key, compare, (corpus, missing, split), before_keeping=_keep_all)


def _keep_all(workspace: Workspace, outcomes: Mapping[str, Evaluation | str]) -> dict[str, str]:
    runs = {key: run for key, run in outcomes.items() if isinstance(run, Evaluation)}
    # The best goes last, since pages open on the newest run.
    for key in sorted(runs, key=lambda key: runs[key].accuracy):
        workspace.saved(RUNS_SHELF).put(key, _set_models_aside(key, workspace, runs[key]))
    return {key: problem for key, problem in outcomes.items() if isinstance(problem, str)}


def _set_models_aside(key: str, workspace: Workspace, evaluation: Evaluation) -> Evaluation:
    workspace.cached(FOLD_MODELS_SHELF).put(key, evaluation.models)
    return replace(evaluation, models=())


def run_key(corpus: Corpus, recipe: Recipe, split: Split) -> str:
    column = digest_texts(corpus.column(split.column)) if split.column else None
    return f"{corpus.text_digest}-{digest(corpus.labels.digest, recipe.digest, asdict(split), column)}"


def runs_of(workspace: Workspace, corpus: Corpus) -> dict[str, Evaluation]:
    """The runs on these texts by key, oldest first. Some may have been made with other labels."""
    shelf = workspace.saved(RUNS_SHELF)
    return {key: shelf.get(key) for key in shelf.keys(corpus.text_digest)}


def remove_run(workspace: Workspace, key: str) -> None:
    workspace.saved(RUNS_SHELF).remove(key)
    for shelf in (FOLD_MODELS_SHELF, LEARNING_CURVES_SHELF, OVERVIEWS_SHELF):
        workspace.cached(shelf).remove(key)


def fold_models_task(corpus: Corpus, key: str, run: Evaluation) -> Task:
    """For when the cache has let a run's models go."""
    return Task("Fitting the run's models again", FOLD_MODELS_SHELF, key, refit_folds, (corpus, run))


def fold_model(workspace: Workspace, key: str, number: int) -> Supply:
    return Supply(f"fold-model-{key}-{number}", lambda: workspace.cached(FOLD_MODELS_SHELF).get(key)[number])


def learning_curve_task(corpus: Corpus, key: str, run: Evaluation) -> Task:
    return Task("Drawing the learning curve", LEARNING_CURVES_SHELF, key, learning_curve, (corpus, run))


def refit(corpus: Corpus, run: Evaluation) -> SavedModel:
    """A run's recipe on every labelled row, carrying the run's held-out scores."""
    return train_final_model(corpus, run.recipe, scores(run))
