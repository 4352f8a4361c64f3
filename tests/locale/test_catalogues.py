"""Every sentence has a Korean and a Chinese translation that fits its values and its markup."""

import re
import unicodedata
from collections import Counter
from functools import cache

import pytest
from babel.messages.pofile import read_po
from fontTools.ttLib import TTFont

from textlab.core.messages import CATALOGUES, available_locales
from textlab.figures.printing import fonts

SCRIPTS = {"ko": re.compile("[가-힣]"), "zh": re.compile("[一-鿿]")}
MATHEMATICS = re.compile(r"\$[^$]+\$")
KEPT = re.compile(
    r"\{[a-z]\w*(?::[^{}]*)?\}|%(?:\(\w+\))?[sr]|:material/\w+:|\]\([^)]*\)|</?[a-z]+\b[^<>]*>|`[^`]+`"
    r"|(?<![\w-])--[a-z][a-z-]*| // ",
    re.ASCII,
)
"""Placeholders, icons, links, tags, code, options, and the line breaks of diagrams."""


@cache
def entries(name):
    with (CATALOGUES / name).open("rb") as file:
        return {(entry.context, entry.id): entry for entry in read_po(file) if entry.id}


def last_form(text):
    return text if isinstance(text, str) else text[-1]


def parts_to_keep(text):
    formulas = [re.sub(r"\\text\{[^{}]*\}", "", formula) for formula in MATHEMATICS.findall(text)]
    return Counter({*formulas, *KEPT.findall(MATHEMATICS.sub("", text))}) + Counter({"**": text.count("**")})


def fault_in(english, translation, script):
    if not translation.strip():
        return "it is missing"
    if parts_to_keep(english) != parts_to_keep(translation):
        return "its placeholders or its markup differ"
    prose = re.sub(r'“[^”]*”|"[^"]*"', "", KEPT.sub("", MATHEMATICS.sub("", english)))
    if len(re.findall(r"\b(?:the|is|are|of|to|with|for)\b", prose)) > 1 and not script.search(translation):
        return "it is still in English"
    # Markdown does not end a bold phrase between punctuation and a letter, and these languages put no space there.
    for before, bold, after in re.findall(r"(?<!\*)(\w?)\*\*(.+?)\*\*(?=(\w?))", translation):
        if (before and not bold[0].isalnum()) or (after and not bold[-1].isalnum()):
            return "its bold text would show as asterisks"
    return None


def test_these_are_the_languages():
    assert available_locales() == ("en", *SCRIPTS)


@pytest.mark.parametrize("locale", SCRIPTS)
def test_every_sentence_is_translated(locale):
    catalogue = entries(f"{locale}.po")
    assert catalogue.keys() == entries("textlab.pot").keys(), "Run make messages."
    faults = {
        entry.id: fault
        for entry in catalogue.values()
        if (fault := fault_in(last_form(entry.id), "" if entry.fuzzy else last_form(entry.string), SCRIPTS[locale]))
    }
    assert faults == {}


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("Save", ""),
        ("{count:,} rows", "{count}개 행"),
        ("{name} is blank", "{이름} 비어 있음"),
        ("Use --label", "--레이블 사용"),
        ("$x^2$ grows", "$x^3$ 증가"),
        ("The name of the file", "The name of the file"),
        ("A **token** is", "**토큰(token)**은"),
    ],
)
def test_a_faulty_translation_is_found(english, translation):
    assert fault_in(english, translation, SCRIPTS["ko"])


@pytest.mark.parametrize("locale", SCRIPTS)
def test_printed_figures_have_a_shape_for_every_translated_letter(locale):
    letters = {letter for entry in entries(f"{locale}.po").values() for letter in last_form(entry.string)}
    with TTFont(fonts.FILE, lazy=True) as font:
        assert {
            letter for letter in letters if ord(letter) >= 0x3000 and unicodedata.category(letter)[0] in "LP"
        } <= set(map(chr, font.getBestCmap()))
