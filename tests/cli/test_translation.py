"""Everything that the commands say goes through translation, and their JSON does not."""

import argparse
import json
import re

import pytest

from tests.support.pseudo_locale import disguised_sample, english_in
from textlab.cli import main, make_parser
from textlab.core.messages import LOCALE_VARIABLE, PSEUDO_LOCALE
from textlab.predict.statuses import Status

# An option is typed, and a counted status is named as it is in the written file, so neither is translated.
_UNTRANSLATED = re.compile(rf"--[\w-]+|^({'|'.join(Status)}) +\d+$", re.MULTILINE)


def help_texts(parser):
    yield from (group.title for group in parser._action_groups[2:])
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield from (choice.help for choice in action._choices_actions)
            for command in action.choices.values():
                yield from help_texts(command)
        elif action.dest not in ("help", "version") and action.help:
            yield action.help


def test_the_help_of_every_command_is_translated(monkeypatch):
    monkeypatch.setenv(LOCALE_VARIABLE, PSEUDO_LOCALE)
    texts = list(help_texts(make_parser()))
    # Ids, such as a default method's, may be named in a translated sentence.
    assert len(texts) > 100 and [text for text in texts if text.isascii() and english_in(text)] == []


@pytest.mark.parametrize(("locale", "script"), [("ko", "[가-힣]"), ("zh", "[一-鿿]")])
def test_the_locale_option_reaches_every_help_and_the_errors_of_argparse(locale, script, monkeypatch, capsys):
    monkeypatch.setenv(LOCALE_VARIABLE, "en")
    assert main(["--locale", locale, "evaluate"]) == 2
    assert re.search(script, said := capsys.readouterr().err) and "required" not in said
    commands = next(each for each in make_parser()._actions if isinstance(each, argparse._SubParsersAction))
    assert all(re.match(script, command.format_help()) for command in commands.choices.values())
    assert main(["--locale", "fr"]) == 2 and "ko" in capsys.readouterr().err


def test_results_and_notes_are_translated_and_json_keys_are_not(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    corpus = disguised_sample()
    corpus.table.write_csv("д.csv")
    columns = ["д.csv", "--text", corpus.text_columns[0], "--label", corpus.label_column]
    monkeypatch.setenv(LOCALE_VARIABLE, PSEUDO_LOCALE)
    for command in (
        ["train", *columns, "--model", "naive-bayes", "-o", "м.textlab"],
        ["predict", "м.textlab", "д.csv", "-o", "о.csv"],
        ["evaluate", *columns, "--model", "naive-bayes"],
        ["evaluate", "д.csv", "--label", "ж"],
    ):
        main(command)
        said = "".join(capsys.readouterr())
        assert said and english_in(_UNTRANSLATED.sub("", said), allowed=["textlab"]) == [], said
    main(["evaluate", *columns, "--model", "naive-bayes", "--json"])
    assert json.loads(capsys.readouterr().out)["accuracy"] > 0.5
