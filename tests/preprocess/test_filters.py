import pytest

from textlab.core import Step
from textlab.preprocess import methods as m
from textlab.preprocess.methods import DEFAULT_PREPARATION, for_exploring
from textlab.preprocess.stop_words import LISTS, stop_list


@pytest.mark.parametrize(
    ("step", "text", "tokens"),
    [
        (m.PUNCTUATION.step(), "Well -- “yes”… 好！《》 3.5 $ ___ 😀", "well yes 好 3.5 😀"),
        (m.PUNCTUATION.step(kept=["？"]), "Why? No!", "why ? no"),
        (m.STOP_WORDS.step(), "The card isn’t in my 2 wallets, 2020", "card wallets , 2020"),
        (m.STOP_WORDS.step(), "배송이 너무 느려요 我们的手机", "배송 느리다 手机"),
        (m.STOP_WORDS.step(added=["Card"], kept=["NOT", "이"]), "not the card 돈이", "not 돈 -이"),
        (m.STOP_WORDS.step(lists=["german"], hit=["手机"]), "der Hund the 手机", "hund the"),
        (m.STEM.step(), "studying generously 배송이", "studi generous 배송 -이"),
        (m.STEM.step(algorithm="porter"), "studying generously s", "studi gener s"),
        (m.STEM.step(language="german"), "Häuser", "haus"),
        (m.LEMMATISE.step(), "studying mice don't American", "study mouse don't american"),
    ],
)
def test_known_answers(run, step, text, tokens):
    assert run([*DEFAULT_PREPARATION, step], text) == [tokens.split()]


def test_punctuation_comes_off_words_cut_at_whitespace(run):
    assert run([m.TOKENISE.step(by="whitespace"), m.PUNCTUATION.step()], '("Hi," C++)') == [["Hi", "C++"]]


def test_every_list_loads_and_english_spares_content_words():
    assert all(stop_list(name) for name in LISTS)
    assert 150 < len(stop_list("english")) < 350
    assert not {"computer", "system", "bill", "fire", "interest", "top", "amount", "good"} & set(stop_list("english"))


@pytest.mark.parametrize("order", [(m.STEM,), (m.STEM, m.STOP_WORDS), (m.LEMMATISE, m.STEM)])
def test_exploring_drops_stop_words_before_they_are_stemmed(run, order):
    steps = for_exploring((*DEFAULT_PREPARATION, *(method.step() for method in order)))
    assert run(steps, "Because it was very slow, does anything help?") == [["slow", "help"]]
    assert for_exploring(steps) == steps


def test_lists_kept_for_exploring_leave_classifiers_every_word(run):
    own: Step = m.STOP_WORDS.step(added=["card"], kept=["not"], exploring_only=True)
    assert run((*DEFAULT_PREPARATION, own), "not my card") == [["not", "my", "card"]]
    assert run(for_exploring((*DEFAULT_PREPARATION, own)), "not my card") == [["not"]]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Teh card was realy wierd", "The card was really weird"),
        ("I dont recieve it", "I don't receive it"),
        ("walk acress the road", "walk across the road"),
        ("internet acress is slow", "internet access is slow"),
        ("ask Jonh about favorite colors lol 배송", "ask Jonh about favorite colors lol 배송"),
        ("wierd@wierd.wierd", "wierd @ wierd . wierd"),
    ],
)
def test_spelling_is_chosen_in_context(run, text, tokens):
    assert run([m.TOKENISE.step(), m.SPELLING.step()], text) == [tokens.split()]


def test_spelling_context_ends_with_the_document_and_vetoes_hold(run):
    steps = [m.TOKENISE.step(), m.SPELLING.step(vetoed=["Wierd"])]
    texts = ["acress", "the wierd", "", "Teh"]
    assert run(steps, *texts) == [run(steps, text)[0] for text in texts]
    assert run(steps, *texts)[1:] == [["the", "wierd"], [], ["The"]]
