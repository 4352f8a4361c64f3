"""Lesson 2: what each cleaning step does to a sentence, and to a corpus."""

from textlab.classify.classical.methods import LOGISTIC_REGRESSION
from textlab.core import Corpus, Documents, Message, Recipe, Steps
from textlab.core.messages import tr
from textlab.lessons.experiment import Choice, Experiment, Needs, Text
from textlab.lessons.outcome import Cell, Chip, Chips, Look, Outcome, Rows, Table, in_quotes, sentences_of
from textlab.lessons.scores import ON_FOLDS, accuracy_chart, compared, evaluated, verdict
from textlab.lessons.texts import WEIGHTED_WORDS, typed
from textlab.preprocess.methods import (
    DEFAULT_PREPARATION,
    LEMMATISE,
    LOWERCASE,
    SLANG,
    SPELLING,
    STEM,
    STOP_WORDS,
    TOKENISE,
    UNICODE,
)
from textlab.preprocess.preparation import tokens_of
from textlab.preprocess.trace import Change, trace

_TOKENISERS = {"At spaces": "whitespace", "Words or morphemes": "auto", "Characters": "characters"}
_CUTS = {
    "At spaces": Message("At spaces"),
    "Words or morphemes": Message("Words or morphemes"),
    "Characters": Message("Characters"),
}
_CLEANINGS = {"none": Message("As written"), "lower": Message("Lower case"), "stop": Message("No stop words")}
_LOOKS: dict[str, Look] = {"kept": "plain", "removed": "removed", "added": "accent"}
_MOST_FORMS = 10
_TO_CUT = {
    "en": "After sleeping for four hours, he decided to sleep for another four.",
    "ko": "네 시간을 자고 나서 그는 네 시간을 더 자기로 했다.",
    "zh": "睡了四个小时之后，他决定再睡四个小时。",
}
_WITH_STOP_WORDS = {
    "en": "The parcel is not here, and the US office has not told us why.",
    "ko": "배송은 빨랐지만 그 제품이 안 좋아서 다시는 못 사겠어요.",
    "zh": "这场比赛的结果并不是我们所期待的。",
}
_INFORMAL = {
    "en": "pls chek my acct, I did not recieve the refund form you thx",
    "ko": "빠른 배송 ㄱㅅ, 늦은 후기 ㅈㅅ\nCan I recieve a refund form you?",
    "zh": "这家店 yyds！\nCan I recieve a refund form you?",
}
_FORMS = {
    "en": "study studying studies mice better university universe",
    "ko": "먹었다 먹어요 예뻐요 study studying mice university universe",
    "zh": "学习 学习了 学生们 study studying mice university universe",
}


def tokens(corpus: Corpus, sentence: str, cut: str) -> Outcome:
    typed(sentence)
    steps = {name: (UNICODE.step(), TOKENISE.step(by=by)) for name, by in _TOKENISERS.items()}
    words = tokens_of(steps[cut], Documents.of([sentence])).words(0)
    whole = {name: tokens_of(each, corpus.documents) for name, each in steps.items()}
    rows = [
        [
            Cell(text, 0.4 * (name == cut))
            for text in (str(_CUTS[name]), f"{len(found.ids):,}", f"{len(found.vocabulary):,}")
        ]
        for name, found in whole.items()
    ]
    largest = max(whole, key=lambda name: len(whole[name].vocabulary))
    table = Table([tr("Tokeniser"), tr("Tokens"), tr("Vocabulary")], rows, tr("The whole corpus"))
    return Outcome(
        [Chips.of(tr("The sentence"), words), table],
        Message(
            "The sentence has {tokens} and {types}. “{tokeniser}” gives the corpus its largest vocabulary: {size:,}.",
            tokens=Message.plural("{count:,} token", "{count:,} tokens", len(words)),
            types=Message.plural("{count:,} type", "{count:,} types", len(set(words))),
            tokeniser=_CUTS[largest],
            size=len(whole[largest].vocabulary),
        ),
        Message("Here, punctuation marks count as tokens, and capital letters are kept."),
    )


def stop_words(corpus: Corpus, sentence: str) -> Outcome:
    typed(sentence)
    cleaned = (*DEFAULT_PREPARATION, STOP_WORDS.step())
    settings = {"none": DEFAULT_PREPARATION[:-1], "lower": DEFAULT_PREPARATION, "stop": cleaned}
    model = (*WEIGHTED_WORDS, LOGISTIC_REGRESSION.step())
    scores = compared({name: evaluated(corpus, Recipe((*steps, *model))) for name, steps in settings.items()})
    before, after = (len(tokens_of(steps, corpus.documents).ids) for steps in (DEFAULT_PREPARATION, cleaned))
    share = Message("Stop words are {share:.0%} of the corpus's tokens.", share=1 - after / before)
    return Outcome(
        [
            _marked(tr("In lower case, with the stop words crossed out"), trace(cleaned, sentence)[-1]),
            accuracy_chart(scores, _CLEANINGS),
        ],
        sentences_of(share, verdict(scores, _CLEANINGS)),
        sentences_of(Message("The model is logistic regression on TF-IDF."), ON_FOLDS),
    )


def slang(corpus: Corpus, sentence: str) -> Outcome:
    typed(sentence)
    expanded, _, corrected = trace((SLANG.step(), TOKENISE.step(), SPELLING.step()), sentence)
    found, fixed = (
        [text.strip() for text, mark in change.pieces if mark == "added"] for change in (expanded, corrected)
    )
    return Outcome(
        [_marked(tr("1 · Slang, from a table"), expanded), _marked(tr("2 · Spelling, from a dictionary"), corrected)],
        sentences_of(
            Message("The slang table put in {words}.", words=in_quotes(found))
            if found
            else Message("The slang table changed nothing."),
            Message("The spelling corrector put in {words}.", words=in_quotes(fixed))
            if fixed
            else Message("The spelling corrector changed nothing."),
            Message("Is anything still wrong?"),
        ),
        Message("The slang table has English, Korean and Chinese entries. The corrector knows only English."),
    )


def stems(corpus: Corpus, words: str) -> Outcome:
    typed(words)
    written = words.split()[:_MOST_FORMS]

    def forms(steps: Steps) -> list[str]:
        found = tokens_of((UNICODE.step(), TOKENISE.step(), LOWERCASE.step(), *steps), Documents.of(written))
        return [" ".join(each) for each in found.to_lists()]

    cut, stemmed, lemmas = forms(()), forms((STEM.step(algorithm="porter"),)), forms((LEMMATISE.step(),))
    rows: Rows = [
        [word, token, Cell(stem, -0.4 * (stem != token)), Cell(lemma, 0.4 * (lemma != token))]
        for word, token, stem, lemma in zip(written, cut, stemmed, lemmas, strict=True)
    ]
    return Outcome(
        [Table([tr("As written"), tr("Tokens"), str(Message.in_context("of a word", "Stem")), tr("Lemma")], rows)],
        Message.plural(
            "{count:,} word gives {stems}, or {lemmas}.",
            "{count:,} different words give {stems}, or {lemmas}.",
            len(set(cut)),
            stems=Message.plural("{count:,} stem", "{count:,} stems", len(set(stemmed))),
            lemmas=Message.plural("{count:,} lemma", "{count:,} lemmas", len(set(lemmas))),
        ),
        Message(
            "Up to {most} words are shown. English words go through Porter's stemmer and simplemma. Korean words get "
            "their dictionary forms from the tokeniser. Chinese words have only one form.",
            most=_MOST_FORMS,
        ),
    )


def _marked(title: str, change: Change) -> Chips:
    return Chips(title, [Chip(word, _LOOKS[mark]) for text, mark in change.pieces for word in text.split()])


EXPERIMENTS = {
    "tokens": Experiment(
        tokens,
        (
            Text("sentence", Message("Sentence"), _TO_CUT, 3),
            Choice("cut", Message("Tokeniser"), _CUTS, "Words or morphemes"),
        ),
        "preprocess",
        needs=Needs.TEXTS,
        light=True,
    ),
    "stop-words": Experiment(stop_words, (Text("sentence", Message("Sentence"), _WITH_STOP_WORDS, 3),), "preprocess"),
    "slang": Experiment(
        slang, (Text("sentence", Message("Sentence"), _INFORMAL, 3),), "preprocess", needs=Needs.LANGUAGE
    ),
    "stems": Experiment(stems, (Text("words", Message("Words"), _FORMS, 3),), "preprocess", needs=Needs.LANGUAGE),
}
