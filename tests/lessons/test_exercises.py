"""Each exercise is solved again here in plain Python, from nothing but what the problem shows."""

import re
from collections import Counter
from itertools import combinations, pairwise, product
from math import dist, exp, factorial, hypot, log, log10, sqrt, tanh
from statistics import fmean, pvariance

import pytest

from tests.support.messages import refuses
from tests.support.pseudo_locale import english_in
from textlab.core import Message
from textlab.core.messages import LOCALE_VARIABLE, PSEUDO_LOCALE
from textlab.lessons.course import LESSON_IDS
from textlab.lessons.exercises.catalog import exercises, exercises_of, lesson_of, problem_of
from textlab.lessons.exercises.problem import choice, number, share, whole

SEEDS = range(8)
LEMMAS = {"children": "child", "feet": "foot", "teeth": "tooth", "went": "go", "ate": "eat"}
SOLVERS = {}


def solves(name):
    """A solver takes the columns of the tables, in order, and the question's values by name."""
    return lambda solver: SOLVERS.setdefault(name, solver)


def read(cell):
    if isinstance(cell, str) and re.fullmatch(r"[−\d.,()\s]+", cell):
        return calculated(cell)
    return cell


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def cos(first, second):
    return dot(first, second) / hypot(*first) / hypot(*second)


def best(scores):
    return list(scores).index(max(scores))


def bag(text, words):
    return [text.split().count(word) for word in words]


def runs(text, n):
    words = text.split()
    return [tuple(words[at : at + n]) for at in range(len(words) - n + 1)]


def having(word, texts):
    return sum(word in text.split() for text in texts)


@solves("pipeline/stages")
def _(words, one, two, text, weights):
    z = [dot(bag(text, words), axis) for axis in (one, two)]
    return *z, dot(z, weights)


@solves("pipeline/retrieval")
def _(words, query, _, texts):
    scores = [dot(bag(text, words), query) for text in texts]
    return best(scores), max(scores)


@solves("pipeline/accuracy")
def _(_, labels, predictions, usual):
    return fmean(a == b for a, b in zip(labels, predictions, strict=True)), labels.count(usual) / len(labels)


@solves("cleaning/tokens")
def _(text):
    tokens = re.findall(r"\w+|\S", text.lower())
    return len(text.split()), len(tokens), len(set(tokens))


@solves("cleaning/stop-words")
def _(text, words):
    left = [word for word in text.lower().split() if word not in words]
    return len(left), len(set(left))


@solves("cleaning/stems")
def _(first, second, words):
    stems = {word.removesuffix("s").removesuffix("ed") for word in words}
    return len(stems), len({LEMMAS.get(stem, stem) for stem in stems})


@solves("bag-of-words/matrix")
def _(_, texts):
    columns, filled = len(set(" ".join(texts).split())), sum(len(set(text.split())) for text in texts)
    return columns, filled, 1 - filled / columns / len(texts)


@solves("bag-of-words/cosine")
def _(_, texts):
    first, second = (bag(text, sorted(set(" ".join(texts).split()))) for text in texts)
    return dot(first, second), cos(first, second)


@solves("bag-of-words/orders")
def _(text):
    ways, free = 1, len(text.split())
    for count in Counter(text.split()).values():
        ways, free = ways * len(list(combinations(range(free), count))), free - count
    return len(set(text.split())), ways


@solves("ngrams/window")
def _(n, text):
    return len(runs(text, n)), len(set(runs(text, n)))


@solves("ngrams/coverage")
def _(_, texts):
    words = set(" ".join(texts).split())
    return len(words), len(list(product(words, words))), len({run for text in texts for run in runs(text, 2)})


@solves("ngrams/next-word")
def _(_, texts, word, before):
    pairs = [run for text in texts for run in runs(text, 2)]
    first, both = sum(pair[0] == before[0] for pair in pairs), pairs.count((*before, *word))
    return first, both, both / first


@solves("tfidf/weight")
def _(_, texts, word):
    tf, df = texts[0].split().count(word), having(word, texts)
    return tf, df, tf * log10(len(texts) / df)


@solves("tfidf/smoothed")
def _(tf, df, documents):
    parts = 1 + log(tf), log((1 + documents) / (1 + df)) + 1
    return *parts, parts[0] * parts[1]


@solves("tfidf/bm25")
def _(k1, b, length, average, tf):
    return [2.2 * count / (count + 0.3 + 0.9 * length / average) for count in tf]


@solves("word-vectors/one-hot")
def _(words, _, dense, first, second):
    return 0, cos(dense[words.index(first)], dense[words.index(second)])


@solves("word-vectors/glove")
def _(window, first, second, text):
    pairs = combinations(enumerate(text.split()), 2)
    near = [j - i for (i, a), (j, b) in pairs if {a, b} == {first, second} and j - i <= window]
    return len(near), sum(1 / distance for distance in near)


@solves("word-vectors/pieces")
def _(n, first, second, word):
    one, other = (runs(" ".join(f"<{each}>"), n) for each in (first, second))
    return len(one), len(other), len(set(one) & set(other))


@solves("reduction/projection")
def _(_, xs, ys, axis, word):
    centred = [(x - fmean(xs), y - fmean(ys)) for x, y in zip(xs, ys, strict=True)]
    across = (-axis[1], axis[0])
    along, beside = ([dot(point, direction) for point in centred] for direction in (axis, across))
    assert pvariance(along) > pvariance(beside) and dot(along, beside) == pytest.approx(0, abs=0.02)
    return fmean(xs), fmean(ys), along[0]


@solves("reduction/variance")
def _(_, *columns):
    variances = sorted(map(pvariance, columns))
    return variances[2] / sum(variances), 1 - variances[0] / sum(variances)


@solves("reduction/parts")
def _(_, one, two, real, first, second, word):
    rebuilt = [first * a + second * b for a, b in zip(one, two, strict=True)]
    return *rebuilt, dist(rebuilt, real) ** 2


@solves("classifiers/linear")
def _(words, *classes, text, name):
    scores = [dot([*bag(text, words[:-1]), 1], weights) for weights in classes]
    return *scores, best(scores)


@solves("classifiers/bayes")
def _(words, in_a, in_b, first, second, text, word):
    places = map(words.index, text.split())
    votes = [log((in_a[at] + 1) / (sum(in_a) + 3)) - log((in_b[at] + 1) / (sum(in_b) + 3)) for at in places]
    odds = sum(votes) + log(first / second)
    return *votes, odds, int(odds < 0)


@solves("classifiers/ensemble")
def _(_, votes, weights):
    return votes.count(1) / len(votes), dot(votes, weights), int(dot(votes, weights) < 0)


@solves("sequences/best-tags")
def _(_, noun, verb, __, to_noun, to_verb):
    totals = [
        sum((noun, verb)[tag][at] for at, tag in enumerate(tags))
        + sum((to_noun, to_verb)[after][before] for before, after in pairwise(tags))
        for tags in product((0, 1), repeat=3)
    ]
    return best(totals), max(totals)


@solves("sequences/recurrent")
def _(w, u, b, inputs, number):
    state = 0
    return [state := tanh(w[0] * read(x) + u[0] * state + b[0]) for x in inputs]


@solves("sequences/soft-counts")
def _(_, counts, in_a, in_b, word, first, second, weight, name):
    return first + weight * dot(counts, in_a), second + weight * dot(counts, in_b)


@solves("cnn/filter")
def _(_, vectors, first, second, bias, words):
    outputs = [max(0, dot(a, first) + dot(b, second) + bias) for a, b in pairwise(vectors)]
    return *outputs, max(outputs)


@solves("cnn/sizes")
def _(filters, height, dimensions, length):
    return height * dimensions + 1, filters * height * dimensions + filters, len(runs("w " * length, height))


@solves("cnn/pooling")
def _(_, outputs, rate, dropped):
    return max(outputs[0]), fmean(outputs[0]), (sum(map(max, outputs)) - max(outputs[dropped - 1])) / (1 - rate)


@solves("clustering/round")
def _(_, xs, ys, first, second):
    members = [point for point in zip(xs, ys, strict=True) if dist(point, first) < dist(point, second)]
    return len(members), *map(fmean, zip(*members, strict=True))


@solves("clustering/objective")
def _(clusters, xs, ys, name):
    def spread(cluster):
        points = [point[1:] for point in zip(clusters, xs, ys, strict=True) if point[0] == cluster]
        return sum(dist(a, b) ** 2 for a, b in combinations(points, 2)) / len(points)

    return spread("A"), spread("A") + spread("B")


@solves("clustering/silhouette")
def _(clusters, distances):
    a, *others = (fmean(d for c, d in zip(clusters, distances, strict=True) if c == name) for name in "ABC")
    return a, min(others), (min(others) - a) / max(a, min(others))


@solves("evaluation/confusion")
def _(_, labels, predictions):
    return [list(zip(labels, predictions, strict=True)).count(cell) for cell in product("AB", "AB")]


@solves("evaluation/f-beta")
def _(_, as_a, as_b, beta):
    precision, recall, weight = as_a[0] / sum(as_a), as_a[0] / (as_a[0] + as_b[0]), read(beta[0]) ** 2
    return precision, recall, (1 + weight) / (weight / recall + 1 / precision)


@solves("evaluation/averages")
def _(_, *columns):
    rows = list(zip(*columns, strict=True))
    return fmean(rows[at][at] / sum(rows[at]) for at in range(3)), sum(rows[at][at] for at in range(3)) / sum(
        map(sum, rows)
    )


@solves("evaluation/mcc")
def _(_, as_a, as_b):
    from statistics import correlation

    rows = [(1, 1)] * as_a[0] + [(0, 1)] * as_a[1] + [(1, 0)] * as_b[0] + [(0, 0)] * as_b[1]
    return fmean(a == b for a, b in rows), correlation(*zip(*rows, strict=True))


@solves("evaluation/auc")
def _(labels, scores, threshold):
    of_a, of_b = ([s for label, s in zip(labels, scores, strict=True) if label == name] for name in "AB")
    return *(fmean(s >= threshold for s in side) for side in (of_a, of_b)), fmean(a > b for a, b in product(of_a, of_b))


@solves("leakage/chance")
def _(_, sizes, accuracy):
    return max(sizes) / sum(sizes), accuracy - max(sizes) / sum(sizes)


@solves("leakage/delta-idf")
def _(_, *columns):
    counts = [[sum(column[:rows]) for column in columns] for rows in (1, 2)]
    return [log(n1 * df2 + 0.5) - log(n2 * df1 + 0.5) for n1, n2, df1, df2 in counts]


@solves("leakage/idf")
def _(_, texts, documents, word):
    return [log(len(part) / having(word, part)) for part in (texts[:documents], texts)]


@solves("analogies/arithmetic")
def _(_, xs, ys, axis):
    target = [column[1] - column[0] + column[2] for column in (xs, ys)]
    return *target, best([cos(target, point) for point in zip(xs[3:], ys[3:], strict=True)])


@solves("analogies/offsets")
def _(_, xs, ys, axis, arrow):
    first, second = ([column[at + 1] - column[at] for column in (xs, ys)] for at in (0, 2))
    return *first, cos(first, second)


@solves("analogies/company")
def _(_, *columns, first, second):
    word, *others = zip(*columns, strict=True)
    return [cos(word, other) for other in others]


@solves("transformers/attention")
def _(_, keys, values, query, word):
    powers = [exp(dot(query, key) / sqrt(len(key))) for key in keys]
    return powers[0] / sum(powers), dot(powers, values) / sum(powers)


@solves("transformers/sentence")
def _(_, xs, ys, other, axis):
    return fmean(xs), fmean(ys), cos((sum(xs), sum(ys)), other)


@solves("transformers/names")
def _(_, names, vector):
    return best([cos(vector, name) for name in names]), max(cos(vector, name) for name in names)


@solves("topics/mixture")
def _(_, shares, chances, word):
    assert sum(shares) == pytest.approx(1)
    return dot(shares, chances), shares[0] * chances[0] / dot(shares, chances)


@solves("topics/seeds")
def _(_, tops, words):
    shared = [len(set(words) & set(top.split(", "))) for top in tops]
    return best(shared), max(shared), max(shared) / len(words)


@solves("topics/link")
def _(_, texts, first, second):
    one, other = ({at for at, text in enumerate(texts) if word in text.split()} for word in (first, second))
    return len(one & other), len(one | other), len(one & other) / len(one | other)


@solves("trust/interval")
def _(right, rows, times):
    return 1.96 * sqrt(pvariance([1] * right + [0] * (rows - right)) / rows), rows * times[0] ** 2


@solves("trust/copies")
def _(train, test, marks):
    new = [mark for text, mark in zip(test, marks, strict=True) if not any(old in text.lower() for old in train)]
    return len(test) - len(new), marks.count("✓") / len(marks), new.count("✓") / len(new)


@solves("trust/picked")
def _(_, sizes, tested, right):
    return sum(right) / sum(tested), (sizes[0] * right[0] / tested[0] + sizes[1] * right[1] / tested[1]) / sum(sizes)


def shown(problem):
    """Returns the tables' columns, and the values of the question. A value of the blanks' labels comes as a list."""
    columns = [list(map(read, column)) for table in problem.tables for column in zip(*table.rows, strict=True)]
    of_labels = {}
    for blank in problem.blanks:
        for name, value in blank.label.values.items():
            of_labels.setdefault(name, []).append(value)
    of_labels.pop("text", None)
    return columns, of_labels | {name: read(value) for name, value in problem.question.values.items()}


def calculated(working):
    for sign, python in {"\xa0": " ", "−": "-", "×": "*", "²": "**2", "√": "sqrt", "log₁₀": "log10"}.items():
        working = working.replace(sign, python)
    functions = {"sqrt": sqrt, "ln": log, "log10": log10, "exp": exp, "tanh": tanh, "factorial": factorial}
    return eval(re.sub(r"(\d+)!", r"factorial(\1)", working), functions)


def test_every_lesson_has_three_exercises_and_each_has_a_solver():
    assert min(len(exercises_of(lesson)) for lesson in LESSON_IDS) >= 3
    assert set(exercises()) <= set(SOLVERS)


@pytest.mark.parametrize("name", SOLVERS)
def test_an_independent_solution_is_right_and_the_worked_one_adds_up(name):
    problems = [problem_of(name, seed) for seed in SEEDS]
    for problem in problems:
        columns, values = shown(problem)
        expected = SOLVERS[name](*columns, **values)
        assert [blank.value for blank in problem.blanks] == pytest.approx(list(expected), abs=6e-4)
        rounded = [f"{value:.{blank.decimals}f}" for value, blank in zip(expected, problem.blanks, strict=True)]
        assert all(problem.check(rounded))
        for step in problem.steps:
            if step.working.startswith("“"):
                assert step.working.count("“") == step.value
            elif step.working:
                assert calculated(step.working) == pytest.approx(step.value, abs=1e-3), step
    assert len({repr(shown(problem)) for problem in problems}) == len(SEEDS)
    assert len({tuple(blank.value for blank in problem.blanks) for problem in problems}) >= len(SEEDS) // 2
    assert problem_of(name, 0) == problems[0]


@pytest.mark.parametrize("name", SOLVERS)
def test_only_the_examples_stay_in_english(name, monkeypatch):
    monkeypatch.setenv(LOCALE_VARIABLE, PSEUDO_LOCALE)
    exercise, problem = exercises_of(lesson_of(name))[name], problem_of(name, 0)
    headings = [text for table in problem.tables for text in (table.title, table.head[0])]
    assert english_in(" ".join(map(str, [exercise.title, exercise.hint, *headings]))) == []


LABEL = Message.verbatim("x")


@pytest.mark.parametrize(
    "typed", ["0.67", "0.66", ".6667", " 0,67 ", "2/3", "2 / 3", "67%", "66.7 %", "０．６７", "0。67", "+0.67"]
)
def test_a_number_may_be_written_in_many_ways(typed):
    assert share(LABEL, 2 / 3, "").is_right(typed)


@pytest.mark.parametrize(
    ("blank", "right", "wrong"),
    [
        (number(LABEL, -0.5, ""), ["−0.5", "-0,50", "-1/2"], ["0.5", "-0.51", "-0.49"]),
        (number(LABEL, 1.431, ""), ["1,431", "1.43"], ["1.4", "1.45", "1431"]),
        (whole(LABEL, 1260), ["1260", "1,260", "1260.0"], ["1261", "1.260", "1260.4"]),
        (choice(LABEL, 1, "AB"), ["1"], ["0"]),
    ],
)
def test_near_misses_are_wrong(blank, right, wrong):
    assert all(map(blank.is_right, right)) and not any(map(blank.is_right, wrong))


@pytest.mark.parametrize(
    "typed", ["", " ", "about 1", "1/0", "nan", "inf", "1e9", "0.1.2", "0 5", "9" * 400, "67", "-0.1"]
)
def test_what_is_no_answer_is_refused(typed):
    with refuses(label=LABEL):
        share(LABEL, 0.67, "").is_right(typed)
