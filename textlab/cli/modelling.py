"""`textlab train` and `predict`."""

import argparse
from pathlib import Path

from textlab.classify.trials import choice_in_words, trials_of
from textlab.cli import output
from textlab.cli.reading import add_input_options, corpus_from, options_from
from textlab.cli.recipes import add_recipe_options, recipe_from, suited_to
from textlab.core import Recipe, Stage
from textlab.corpus.reading import files_at
from textlab.workspace.files import replacing
from textlab.workspace.model_file import read_model_file, train_final_model
from textlab.workspace.predictions import label_corpus, read_for_labelling

DEFAULT_MODEL = "auto"


def add_commands(commands: output.Commands) -> None:
    training = commands.add_parser("train", help="train a model on every labelled row, and save it")
    add_model_options(training)
    training.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL.textlab")
    training.set_defaults(run=_train)

    predicting = commands.add_parser("predict", help="label a file with a saved model")
    predicting.add_argument("model_file", type=Path, metavar="MODEL.textlab")
    add_input_options(predicting)
    predicting.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.csv", help="or .xlsx or .parquet")
    predicting.set_defaults(run=_predict)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--model", metavar="ID", help=f"see `textlab methods` (default {DEFAULT_MODEL})")
    add_recipe_options(parser)


def model_recipe(arguments: argparse.Namespace) -> Recipe:
    return recipe_from(arguments, Stage.CLASSIFY, arguments.model, DEFAULT_MODEL)


def _train(arguments: argparse.Namespace) -> None:
    output.check_output(arguments.output, arguments.file, table=False)
    recipe = model_recipe(arguments)
    with output.progress_on_stderr():
        corpus = corpus_from(arguments)
        saved = train_final_model(corpus, suited_to(corpus, recipe, arguments))
    with replacing(arguments.output) as file:
        file.write(saved.to_bytes())
    trials = trials_of(saved.model)
    output.print_notices([*corpus.notices, *saved.notices, *([choice_in_words(trials)] if trials else [])])
    print(f"Trained {recipe.method.title} on {saved.training_rows:,} rows and saved it as {arguments.output}.")


def _predict(arguments: argparse.Namespace) -> None:
    output.check_output(arguments.output, arguments.file, arguments.model_file)
    saved = read_model_file(arguments.model_file, str(arguments.model_file))
    with output.progress_on_stderr():
        corpus = read_for_labelling(files_at(arguments.file), saved.text_columns, options_from(arguments))
        table, notices = label_corpus(saved.model, corpus)
        output.write_table(table, arguments.output)
    output.print_notices([*corpus.notices, *notices])
    print(f"Labelled {corpus.has_text.sum():,} of {len(corpus):,} rows and saved them as {arguments.output}.")
