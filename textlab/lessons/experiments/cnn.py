"""Lesson 10: inside Kim's network, and the character network's input and augmentation."""

import re
from collections import Counter
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np

from textlab.classify.networks.augmentation import replacements
from textlab.classify.networks.characters import LEARNED, ZHANG_ALPHABET, alphabet_for, as_read, one_hot
from textlab.classify.networks.methods import KIM_CNN
from textlab.core import Corpus, InputError, Ints, Message, Param
from textlab.core.escaping import for_chart
from textlab.core.messages import tr, tr_plural
from textlab.core.progress import span
from textlab.evaluate.column_splits import Fold
from textlab.figures.classes import label_colour
from textlab.figures.embeddings import vector_strips
from textlab.figures.theme import ACCENT
from textlab.lessons.charts import HEIGHT, WARM, bars, lines
from textlab.lessons.experiment import Choice, Experiment, Needs, Number, Text, verbatim
from textlab.lessons.outcome import Beside, Cell, Chart, Chip, Chips, Outcome, Rows, Table, sentences_of, shaded
from textlab.lessons.scores import HOLD_OUT, ON_HOLD_OUT, accuracy_chart, compared, tested, verdict
from textlab.lessons.texts import short_examples, typed, typed_lines
from textlab.preprocess.methods import DEFAULT_PREPARATION
from textlab.preprocess.preparation import tokens_of

_SMALL = {"filters": 16, "dimensions": 32, "max_tokens": 40, "epochs": 10, "learning_rate": 0.01, "batch_size": 32}
_ONE_WINDOW = replace(
    KIM_CNN,
    id="one-window-cnn",
    build="textlab.lessons.one_window:OneWindowCnn",
    params=(*KIM_CNN.params, Param("height", 3, Message("Window"), Message("Words under each filter."), bounds=(1, 9))),
)
_STAGES = {
    "Matrix": Message("Matrix"),
    "Filters": Message.in_context("stage of a network", "Filters"),
    "Pooling": Message("Pooling"),
    "Output": Message("Output"),
}
_HEIGHTS, _DROPOUTS = verbatim("1", "3", "5"), verbatim("0", "0.5")
_POOLINGS = {"max": Message("Max"), "average": Message("Average")}
_ALPHABETS = {"Zhang's": Message("Zhang's"), "Learned from the data": Message("Learned from the data")}
_LOSSES = {"training loss": Message("Training loss"), "development loss": Message("Development loss")}
_EXAMPLES, _FILTERS_SHOWN, _DRAWS = 4, 6, 1_000
_NETWORK = sentences_of(Message("48 filters read the first 40 tokens. The word vectors start at random."), ON_HOLD_OUT)
_ONCE = sentences_of(_NETWORK, Message("Each network is trained once, and another seed can change which is best."))
_TO_SPELL = {"en": "Late! 迟到了", "ko": "배송 빨라요!", "zh": "球队赢了3场!"}
_TO_VARY = {
    "en": "My parcel was late and the box was broken",
    "ko": "배송이 느리고 가격도 비싸요",
    "zh": "球队在比赛中击败对手获得冠军",
}
_THESAURUS = {
    "en": "parcel, package, bundle\nlate, delayed, dead\nbox, carton, punch\nbroken, damaged",
    "ko": "배송, 배달, 운송\n느리다, 더디다, 둔하다\n가격, 값, 타격\n비싸다, 값비싸다",
    "zh": "球队, 队伍\n比赛, 竞赛, 较量\n击败, 战胜, 打败\n对手, 敌手, 敌人",
}


def train_and_follow(corpus: Corpus) -> list[dict[str, Any]]:
    from textlab.classify.networks.kim_cnn import trace_layers as follow

    run = tested(corpus, KIM_CNN.step(**_SMALL), split=HOLD_OUT)
    examples = short_examples(corpus, run.positions, _EXAMPLES)
    return [asdict(follow(run.models[0], text)) | {"label": label} for text, label in examples]


def follow_sentence(corpus: Corpus, traces: list[dict[str, Any]], stage: str, example: int) -> Outcome:
    trace = traces[example - 1]
    words, matrix, probabilities = trace["words"], trace["matrix"], trace["probabilities"]
    if stage == "Matrix":
        figure = vector_strips(matrix, matrix.shape[1]).update_yaxes(ticktext=[for_chart(word) for word in words])
        finding = Message.plural(
            "The sentence is now {count:,} row of {dimensions} numbers. All unknown words share one vector.",
            "The sentence is now {count:,} rows of {dimensions} numbers. All unknown words share one vector.",
            len(words),
            dimensions=matrix.shape[1],
        )
        title = tr("One row for each word. Blue is positive, and orange is negative")
        return Outcome([Chart.of(figure, title, HEIGHT)], finding, _NETWORK)
    if stage == "Output":
        classes, best = corpus.labels.classes, int(probabilities.argmax())
        figure = bars(
            classes, probabilities, ".1%", [label_colour(corpus.labels, code) for code in range(len(classes))]
        )
        finding = Message(
            "The network says “{answer}”, at {probability:.0%}. The label is “{label}”.",
            answer=classes[best],
            probability=probabilities[best],
            label=trace["label"],
        )
        title = tr("From {numbers} pooled numbers to a probability for each class", numbers=len(trace["pooled"]))
        return Outcome([Chart.of(figure, title)], finding, _NETWORK)
    matches = trace["matches"][3]
    filters = np.argsort(-matches.max(axis=0), kind="stable")[:_FILTERS_SHOWN]
    shown, padded, pooling = matches[:, filters], ["·", "·", *words, "·", "·"], stage == "Pooling"
    phrases, peaks = [" ".join(padded[place : place + 3]) for place in range(len(shown))], shown.max(axis=0)
    rows: Rows = [
        [
            phrase,
            *(
                Cell("·") if pooling and value < peak else shaded(value, ".1f", peaks[0])
                for value, peak in zip(row, peaks, strict=True)
            ),
        ]
        for phrase, row in zip(phrases, shown, strict=False)
    ]
    if pooling:
        rows.append([tr("Maximum"), *(shaded(peak, ".1f", peaks[0]) for peak in peaks)])
        finding = Message(
            "Each filter keeps 1 of its {windows} scores. Every sentence becomes {numbers} numbers.",
            windows=len(shown),
            numbers=len(trace["pooled"]),
        )
    else:
        finding = Message(
            "Each filter scores {windows} windows. The strongest match is “{phrase}”.",
            windows=len(shown),
            phrase=phrases[shown[:, 0].argmax()],
        )
    head = [tr("Window"), *(tr("Filter {number}", number=number + 1) for number in filters)]
    method = Message(
        "The table shows the {filters} three-word filters with the highest scores.", filters=_FILTERS_SHOWN
    )
    return Outcome([Table(head, rows)], finding, sentences_of(method, _NETWORK))


def train_windows(corpus: Corpus) -> dict[str, Any]:
    runs, phrases = {}, {}
    for place, height in enumerate(_HEIGHTS):
        with span(place / len(_HEIGHTS), (place + 1) / len(_HEIGHTS), _window_title(height)):
            run = runs[height] = tested(corpus, _ONE_WINDOW.step(**_SMALL, height=height), split=HOLD_OUT)
        model = run.models[0]
        found = model.estimator.strongest_phrases(model.last_input(corpus.documents.take(run.positions)))
        phrases[height] = list(zip(model.classes, found, strict=True))
    (fold,) = HOLD_OUT.make_folds(corpus)
    texts = tokens_of(DEFAULT_PREPARATION, corpus.documents).to_lists()
    seen = {height: _share_seen(texts, fold, int(height)) for height in _HEIGHTS}
    return {"scores": compared(runs), "phrases": phrases, "seen": seen}


def _share_seen(texts: list[list[str]], fold: Fold, height: int) -> float:
    """Returns the share of the test texts' windows that also occur in a training text."""

    def windows_in(rows: Ints) -> list[tuple[str, ...]]:
        read = [texts[row][: int(_SMALL["max_tokens"])] for row in rows]
        return [tuple(words[at : at + height]) for words in read for at in range(max(len(words) - height, 0) + 1)]

    known = set(windows_in(fold.train))
    return float(np.mean([window in known for window in windows_in(fold.test)]))


def windows(corpus: Corpus, trained: dict[str, Any], height: str) -> Outcome:
    table = Table([tr("Class"), tr("The strongest held-out phrase for it")], trained["phrases"][height], text_columns=2)
    scores = trained["scores"]
    titles = dict(zip(scores, map(_window_title, _HEIGHTS), strict=True))
    seen = Chart.of(
        bars(list(map(str, titles.values())), list(trained["seen"].values()), ".0%", WARM),
        tr("New windows already seen in training"),
        130,
    )
    finding = Message(
        "Of the windows in the held-out texts, the network had seen {one:.0%} of those with one word, {three:.0%} of "
        "those with three, and {five:.0%} of those with five.",
        **dict(zip(("one", "three", "five"), trained["seen"].values(), strict=True)),
    )
    return Outcome([Beside(seen, accuracy_chart(scores, titles)), table], finding, _ONCE)


def _window_title(height: str) -> Message:
    return Message.plural("{count:,} word", "{count:,} words", int(height))


def train_poolings(corpus: Corpus) -> dict[str, Any]:
    settings, runs = list(product(_POOLINGS, _DROPOUTS)), {}
    for place, (pooling, dropout) in enumerate(settings):
        with span(place / len(settings), (place + 1) / len(settings), _pooling_title(pooling, dropout)):
            step = KIM_CNN.step(**_SMALL, pooling=pooling, dropout=dropout)
            runs[_pooling_id(pooling, dropout)] = tested(corpus, step, split=HOLD_OUT)
    return {"scores": compared(runs), "curves": {name: run.curves for name, run in runs.items()}}


def poolings(corpus: Corpus, trained: dict[str, Any], pooling: str, dropout: str) -> Outcome:
    titles = {_pooling_id(*setting): _pooling_title(*setting) for setting in product(_POOLINGS, _DROPOUTS)}
    scores, curves = trained["scores"], trained["curves"][_pooling_id(pooling, dropout)]
    losses = [(str(title), curves[name]) for name, title in _LOSSES.items() if name in curves]
    epochs = np.arange(len(curves["training loss"])) + 1
    figure = lines(epochs, losses, {"title": tr("Epoch"), "dtick": 1}, {"rangemode": "tozero"})
    both = {share: trained["curves"][_pooling_id(pooling, share)]["training loss"] for share in _DROPOUTS}
    other = next(share for share in _DROPOUTS if share != dropout)
    name, dotted = tr("Training, dropout {share}", share=other), {"color": ACCENT, "dash": "dot"}
    figure.add_scatter(x=np.arange(len(both[other])) + 1, y=both[other], name=name, mode="lines", line=dotted)
    # Either network may stop early, and losses can be compared only after the same amount of training.
    shared = min(map(len, both.values()))
    without, with_it = (np.mean(curve[:shared]) for curve in both.values())
    loss = Message(
        "Over the first {epochs} epochs, the mean training loss is {with_dropout:.2f} with dropout, and "
        "{without_dropout:.2f} without it.",
        epochs=shared,
        with_dropout=with_it,
        without_dropout=without,
    )
    title = tr("Loss ({settings})", settings=_pooling_title(pooling, dropout))
    return Outcome(
        [Chart.of(figure, title, 212), accuracy_chart(scores, titles, 28)],
        sentences_of(loss, verdict(scores, titles)),
        _ONCE,
    )


def _pooling_id(pooling: str, dropout: str) -> str:
    return f"{pooling}, dropout {dropout}"


def _pooling_title(pooling: str, dropout: str) -> Message:
    return Message("{pooling}, dropout {share}", pooling=_POOLINGS[pooling], share=dropout)


def characters(corpus: Corpus, text: str, alphabet: str) -> Outcome:
    letters = ZHANG_ALPHABET if alphabet == "Zhang's" else alphabet_for(as_read(corpus.texts, 400), LEARNED)
    if not text.strip():
        raise InputError(Message("Type a few characters."))
    read, columns = one_hot(text, letters)
    used = np.flatnonzero(columns.any(axis=1))
    rows: Rows = [[f"{row + 1}: {letters[row]}", *(shaded(bit, ".0f") for bit in columns[row])] for row in used]
    others = tr_plural("{count:,} other row", "{count:,} other rows", len(letters) - len(used))
    rows.append([others, *"0" * len(read)])
    title = tr("One column for each character, from the last to the first")
    return Outcome(
        [Table([tr("Row"), *read.replace(" ", "␣")], rows, title)],
        sentences_of(
            Message(
                "The matrix has {rows} and {columns}.",
                rows=Message.plural("{count:,} row", "{count:,} rows", len(letters)),
                columns=Message.plural("{count:,} column", "{count:,} columns", len(read)),
            ),
            Message.plural(
                "{count:,} column holds only zeros.", "{count:,} columns hold only zeros.", (~columns.any(axis=0)).sum()
            ),
        ),
    )


def augmentation(corpus: Corpus, sentence: str, thesaurus: str) -> Outcome:
    words, random = typed(sentence).words(0), np.random.default_rng(0)
    entries = [
        [word.strip() for word in re.split("[,，、]", line.lower()) if word.strip()]
        for line in typed_lines(thesaurus, 1)
    ]
    synonyms = {entry[0]: entry[1:] for entry in entries if len(entry) > 1}
    draws = [replacements(words, synonyms, random) for _ in range(_DRAWS)]
    if not draws[0]:
        raise InputError(
            Message("No line of the thesaurus starts with a word of the sentence. Write a line like “late, delayed”.")
        )
    distinct = list({tuple(sorted(changes.items())): changes for changes in draws}.values())
    # The last copy shown is the first that uses most of the furthest synonyms.
    furthest = max(
        distinct, key=lambda changes: sum(new in synonyms[words[at]][1:][-1:] for at, new in changes.items())
    )
    shown = [*[changes for changes in distinct if changes is not furthest][:4], furthest]
    copies = [
        Chips(
            tr("Copy {number}", number=number),
            [Chip(changes.get(at, word), "accent" if at in changes else "plain") for at, word in enumerate(words)],
        )
        for number, changes in enumerate(shown, start=1)
    ]
    sizes = Counter(map(len, draws))
    return Outcome(
        copies,
        Message.plural(
            "{draws:,} random draws gave {count:,} copy. {share:.0%} of the draws changed only one word.",
            "{draws:,} random draws gave {count:,} different copies. {share:.0%} of the draws changed only one word.",
            len(distinct),
            draws=_DRAWS,
            share=sizes[1] / _DRAWS,
        ),
    )


EXPERIMENTS = {
    "follow": Experiment(
        follow_sentence,
        (
            Choice("stage", Message("Stage"), _STAGES, "Pooling"),
            Number("example", Message("Held-out sentence"), 1, _EXAMPLES, 1),
        ),
        "train",
        slow=train_and_follow,
    ),
    "window": Experiment(
        windows,
        (Choice("height", Message("Words in the window"), _HEIGHTS, "5", ordered=True),),
        "train",
        slow=train_windows,
    ),
    "pooling": Experiment(
        poolings,
        (
            Choice("pooling", Message("Pooling"), _POOLINGS),
            Choice("dropout", Message("Dropout"), _DROPOUTS, "0.5", ordered=True),
        ),
        "train",
        slow=train_poolings,
    ),
    "characters": Experiment(
        characters,
        (
            Text("text", Message("Text"), _TO_SPELL, longest=14),
            Choice("alphabet", Message("Alphabet"), _ALPHABETS),
        ),
        "train",
        needs=Needs.TEXTS,
        light=True,
    ),
    "augmentation": Experiment(
        augmentation,
        (
            Text("sentence", Message("Sentence"), _TO_VARY, 2),
            Text("thesaurus", Message("A word, then its synonyms"), _THESAURUS, 4, 300),
        ),
        "train",
        needs=Needs.LANGUAGE,
        light=True,
    ),
}
