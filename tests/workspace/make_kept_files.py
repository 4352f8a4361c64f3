"""Makes the files of the present format version that the tests keep: `python -m tests.workspace.make_kept_files`.

Run it when the version is raised. The files of a released version are never made again.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.evaluate.splits import Split
from textlab.jobs.runs import REFITTED_SHELF, run_task
from textlab.review.edits import Action, Edit
from textlab.workspace.archive import FORMAT_VERSION
from textlab.workspace.model_file import refit_run
from textlab.workspace.project_file import project_bytes
from textlab.workspace.projects import Projects

KEPT = Path(__file__).parent / "kept_files"
TEXTS = ["Refund the invoice", "The courier lost my parcel", "The app shows an error"]


def worked_project(projects):
    """60 rows with one label changed, a run, and its model."""
    project = projects.new("Tickets 티켓")
    project.load_corpus(tiny_corpus())
    project.loaded.log.add(Edit(Action.LABEL, np.array([2]), ("billing",)))
    project.settings.update({"seed": 7, "train.model": "classify/linear-svm"})
    recipe = catalog.recipe_for(catalog.find("classify/linear-svm").step(), seed=7)
    task = run_task(project.corpus, recipe, Split("folds", seed=7))
    run = task.before_keeping(project, task.function(*task.arguments))
    task.shelf_in(project).put(task.key, run)
    model = refit_run(project.corpus, run)
    project.saved(REFITTED_SHELF).put(task.key, model)
    return project, model


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project, model = worked_project(Projects(Path(folder)))
        KEPT.mkdir(exist_ok=True)
        (KEPT / f"version-{FORMAT_VERSION}.textlab-project").write_bytes(project_bytes(project))
        (KEPT / f"version-{FORMAT_VERSION}.textlab").write_bytes(model.to_bytes())
        (KEPT / f"version-{FORMAT_VERSION}.json").write_text(json.dumps(model.model.predict_proba(TEXTS).tolist()))
