"""Lesson 9: models that read in order, and models that learn from few labels."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textlab.classify.few_labels.methods import EM_BAYES, LABEL_SPREADING, SELF_TRAINING
from textlab.classify.networks.methods import GRU, LSTM, RNN
from textlab.core import Corpus, InputError, Message
from textlab.core.cache import memo
from textlab.core.escaping import for_chart, shortened
from textlab.core.messages import tr
from textlab.core.progress import span
from textlab.figures.classes import label_colour
from textlab.figures.tagging import transitions_figure
from textlab.figures.theme import themed
from textlab.lessons.charts import HEIGHT, LEGEND
from textlab.lessons.experiment import Choice, Experiment, Needs, Number, in_language, verbatim
from textlab.lessons.outcome import Chart, Chip, Chips, Numbers, Outcome, sentences_of, shaded
from textlab.lessons.scores import FOLDS, HOLD_OUT, ON_FOLDS, accuracy_chart, compared, margin, tested
from textlab.lessons.texts import short_examples
from textlab.tagging.crf import Crf
from textlab.tagging.evaluation import assign_folds
from textlab.tagging.method import CRF
from textlab.tagging.scores import f1_score
from textlab.tagging.sentences import OUTSIDE, Sentences
from textlab.tagging.sources import SAMPLES, read_data

_TAGGED = {"en": "english", "ko": "korean", "zh": "chinese"}
_TRANSITIONS = {"Used": Message("Used"), "Set to 0": Message("Set to 0")}
_CELLS = {"LSTM": LSTM, "GRU": GRU, "Plain RNN": RNN}
_SEMI_SUPERVISED = {"EM naive Bayes": EM_BAYES, "Self-training": SELF_TRAINING, "Label spreading": LABEL_SPREADING}
_LEARNED_FROM = {"alone": Message("The few labels alone"), "both": Message("With the unlabelled texts")}
_EXAMPLES = 4


def _trained_crf(sample_id: str) -> tuple[Crf, Sentences]:
    """Returns a trained CRF, and the sentences that were held out from its training."""
    sentences = read_data(next(sample for sample in SAMPLES if sample.id == sample_id).files()).train
    held = assign_folds(sentences, 0) < 2
    return CRF.step().estimator(0).fit(sentences.take(np.flatnonzero(~held))).crf, sentences.take(np.flatnonzero(held))


def crf(corpus: Corpus, transitions: str, example: int) -> Outcome:
    sample_id = in_language(_TAGGED, corpus)
    whole, test = memo(f"lesson-crf-{sample_id}", lambda: _trained_crf(sample_id))
    models = {"Used": whole, "Set to 0": replace(whole, transitions=np.zeros_like(whole.transitions))}
    tags = {name: model.tag(test.tokens.select("word"), test.offsets) for name, model in models.items()}
    changed = np.add.reduceat((tags["Used"] != tags["Set to 0"]).to_numpy().astype(int), test.offsets[:-1])
    long_names = np.add.reduceat(test.tokens["tag"].str.starts_with("I-").to_numpy().astype(int), test.offsets[:-1])
    shown = int(np.lexsort((np.diff(test.offsets), long_names == 0, changed == 0))[example - 1])
    rows = slice(*test.offsets[shown : shown + 2].tolist())
    chips = [
        Chip(word, "warm" if tag != true else "plain" if tag == OUTSIDE else "accent", tag)
        for (word, true), tag in zip(
            test.tokens.select("word", "tag")[rows].rows(), tags[transitions][rows], strict=True
        )
    ]
    figure = transitions_figure(models[transitions].transitions, whole.tags).update_yaxes(title=None)
    figure.update_xaxes(title=None, tickangle=0, ticktext=[tag.replace("-", "-<br>") for tag in whole.tags])
    after_outside = whole.transitions[whole.tags.index(OUTSIDE), [tag.startswith("I-") for tag in whole.tags]]
    return Outcome(
        [
            Chips(tr("A held-out sentence. Wrong tags are orange"), chips),
            Chart.of(figure, tr("Transition scores, from the row's tag to the column's tag"), 300),
        ],
        Message(
            "The CRF learned an average score of {score} for O followed by I. Its F1 on whole names is {used:.0%}, "
            "and {unused:.0%} when the transitions are set to 0.",
            score=shaded(after_outside.mean(), "+.1f").text,
            used=f1_score(test, tags["Used"]),
            unused=f1_score(test, tags["Set to 0"]),
        ),
        Message(
            "This uses the tagged sample in the data's language, with {sentences} sentences held out. Sentences whose "
            "tags depend on the transitions come first. The other weights are not trained again, so a CRF that was "
            "trained without transitions might lose less.",
            sentences=len(test),
        ),
    )


def train_recurrent(corpus: Corpus) -> dict[str, Any]:
    from textlab.classify.networks.recurrent import trace_states as follow

    settings = {"bidirectional": False, "readout": "last", "units": 32, "dimensions": 32, "max_tokens": 30}
    found = {}
    for place, (name, method) in enumerate(_CELLS.items()):
        with span(place / len(_CELLS), (place + 1) / len(_CELLS), method.title):
            run = tested(corpus, method.step(**settings, epochs=10, learning_rate=0.02, batch_size=32), split=HOLD_OUT)
        examples = short_examples(corpus, run.positions, _EXAMPLES)
        traces = [(follow(run.models[0], text), label) for text, label in examples]
        found[name] = (run.accuracy, [(trace.words, trace.probabilities, label) for trace, label in traces])
    # The question is about a change of answer, so the sentences that have one come first.
    steady = [len(set(probabilities.argmax(axis=1))) == 1 for _, probabilities, _ in found["LSTM"][1]]
    order = np.argsort(steady, kind="stable")
    return {name: (accuracy, [traces[at] for at in order]) for name, (accuracy, traces) in found.items()}


def recurrent(corpus: Corpus, trained: dict[str, Any], cell: str, example: int) -> Outcome:
    words, probabilities, label = trained[cell][1][example - 1]
    figure, classes = go.Figure(), corpus.labels.classes
    for code, name in enumerate(classes):
        line = {"color": label_colour(corpus.labels, code), "width": 5 if name == label else 2}
        figure.add_scatter(
            y=probabilities[:, code], name=for_chart(shortened(name, 20)), line=line, mode="lines+markers"
        )
    across = {"tickvals": list(range(len(words))), "ticktext": [for_chart(shortened(word, 14)) for word in words]}
    themed(figure, HEIGHT, xaxis=across, yaxis={"tickformat": ".0%", "range": [0, 1.03]}, legend=LEGEND)
    leaders = probabilities.argmax(axis=1)
    changes = int(np.count_nonzero(np.diff(leaders)))
    scores = [
        Message("{network} {accuracy:.0%}", network=_CELLS[name].title, accuracy=accuracy)
        for name, (accuracy, _) in trained.items()
    ]
    return Outcome(
        [Chart.of(figure, tr("The network's answer if the text ended at each word"))],
        Message.plural(
            "The answer changes {count:,} time, and ends as “{answer}”, at {probability:.0%}. The label is “{label}”. "
            "Accuracy on all held-out texts: {scores}.",
            "The answer changes {count:,} times, and ends as “{answer}”, at {probability:.0%}. The label is “{label}”. "
            "Accuracy on all held-out texts: {scores}.",
            changes,
            answer=classes[leaders[-1]],
            probability=probabilities[-1].max(),
            label=label,
            scores=scores,
        ),
        sentences_of(
            Message("These are small networks that read at most 30 tokens, in one direction. Each is trained once."),
            margin(len(HOLD_OUT.make_folds(corpus)[0].test)),
        ),
    )


def few_labels(corpus: Corpus, labels: str, method: str) -> Outcome:
    chain: Any = _SEMI_SUPERVISED[method].chain()
    few = replace(FOLDS, labels_per_class=int(labels))
    if not len((fold := few.make_folds(corpus)[0]).unlabelled):
        raise InputError(
            Message("With {labels} labels per class, no text is left unlabelled. Choose fewer labels.", labels=labels)
        )
    run = tested(corpus, *chain, split=few)
    alone = run.without_unlabelled()
    assert alone is not None
    scores = compared({"alone": alone, "both": run})
    by_chance = all(score[3] for score in scores.values())
    ceiling = tested(corpus, *chain[:-1], chain[-1].updated(unlabelled=False))
    numbers = [
        (str(len(fold.train)), tr("labelled texts")),
        (str(len(fold.unlabelled)), tr("unlabelled texts")),
        (f"{ceiling.accuracy:.1%}", tr("accuracy if all were labelled")),
    ]
    return Outcome(
        [Numbers(numbers), accuracy_chart(scores, _LEARNED_FROM)],
        sentences_of(
            Message(
                "The unlabelled texts change the accuracy from {before:.1%} to {after:.1%}.",
                before=alone.accuracy,
                after=run.accuracy,
            ),
            Message("That difference could be chance.") if by_chance else Message("That difference is significant."),
        ),
        sentences_of(
            Message("The labelled texts are chosen at random once. Another choice can give a different result."),
            ON_FOLDS,
        ),
    )


_EXAMPLE = Number("example", Message("Held-out sentence"), 1, _EXAMPLES, 1)
EXPERIMENTS = {
    "crf": Experiment(
        crf, (Choice("transitions", Message("Transitions"), _TRANSITIONS), _EXAMPLE), "tagging", needs=Needs.LANGUAGE
    ),
    "recurrent": Experiment(
        recurrent,
        (Choice("cell", Message("Kind of network"), {name: each.title for name, each in _CELLS.items()}), _EXAMPLE),
        "train",
        slow=train_recurrent,
    ),
    "few-labels": Experiment(
        few_labels,
        (
            Choice("labels", Message("Labels per class"), verbatim("1", "3", "10", "30"), "10", ordered=True),
            Choice("method", Message("Method"), {name: each.title for name, each in _SEMI_SUPERVISED.items()}),
        ),
        "train",
    ),
}
