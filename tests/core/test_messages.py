"""Messages stay templates until they are shown, and every template can be translated."""

import ast
import io
import pickle
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from babel.messages.pofile import read_po

import textlab
from textlab.core import Message, messages, scope
from textlab.core.messages import PLACEHOLDER, listed, quoted, tr
from textlab.locale import message_calls
from textlab.storage.archive import read_archive, write_archive

ROOT = Path(textlab.__file__).parent.parent
SOURCES = sorted({*ROOT.glob("textlab/**/*.py"), *ROOT.glob("pages/*.py")} - {Path(messages.__file__)})


def test_a_stored_message_is_shown_in_each_readers_language(monkeypatch):
    def more(count):
        return listed(map(quoted, ["a", "{b}", *range(count)]), most=2)

    write_archive(file := io.BytesIO(), more(1200))
    stored = read_archive(file, "notice")
    assert stored == more(1200) == pickle.loads(pickle.dumps(stored)) != more(2)
    assert str(stored) == "“a”, “{b}” and 1,200 more"
    with scope.within(scope.Scope(locale="ko")):
        assert str(stored) == "“a”, “{b}” 외 1,200개"
    monkeypatch.setenv(messages.LOCALE_VARIABLE, "zh_CN.UTF-8")
    assert str(stored).startswith("“a”、“{b}”")


def test_a_plural_follows_its_number():
    assert [str(Message.plural("{count} row", "{count} rows", np.int64(count))) for count in (1, 2)] == [
        "1 row",
        "2 rows",
    ]


@pytest.mark.parametrize(
    ("locale", "written"),
    [
        ("en", ["Feb 2015", "2015-02-07", "2015-02-07 14:05"]),
        ("ko", ["2015년 2월", "2015. 2. 7.", "2015. 2. 7. 14:05"]),
        ("zh", ["2015年2月", "2015年2月7日", "2015年2月7日 14:05"]),
    ],
)
def test_a_stored_date_is_written_as_the_reader_writes_it(locale, written):
    stored = [Message.of_date(datetime(2015, 2, 7, 14, 5), unit).to_json() for unit in ("month", "day", "minute")]
    with scope.within(scope.Scope(locale=locale)):
        assert [str(Message.from_json(each)) for each in stored] == written


def test_a_context_gives_one_word_two_translations_and_is_never_shown():
    page, column = Message.in_context("page", "Label"), Message("Label")
    assert str(page) == str(column) == "Label"
    with scope.within(scope.Scope(locale="zh")):
        assert (str(page), str(column)) == ("标注", "标签")


@pytest.mark.parametrize(
    ("wanted", "locale"), [("ko-KR,ko;q=0.9,en", "ko"), ("fr, ZH-cn;q=0.8", "zh"), ("en-GB,ko", "en"), ("de,../x", "")]
)
def test_the_first_language_that_there_is_is_chosen(wanted, locale):
    assert messages.best_locale(wanted.split(",")) == locale


def test_a_long_list_is_cut():
    assert tr("{names}", names=listed(range(8), most=2)) == "0, 1 and 6 more"


@pytest.mark.parametrize("template", ["{name.__class__}", "{name:999999999}", "{name!r}", "{0}"])
def test_a_template_from_a_file_can_only_name_a_value(template):
    assert str(Message.from_json({"template": template, "plural": "", "values": {"name": "x"}})) == template


@pytest.mark.parametrize("template", ["{missing}", "{name:,}", "{name:day}"])
def test_a_message_that_cannot_be_shown_is_refused_when_it_is_read(template):
    with pytest.raises(ValueError):
        Message.from_json({"template": template, "plural": "", "values": {"name": "x"}})


def faults_in(source):
    """Yields the line of each message that could not be extracted, or whose values do not fit its template."""
    tree = ast.parse(source)
    functions = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    ]
    deferred = {inner for node in functions for part in np.ravel([node.body]) for inner in ast.walk(part)}
    is_page = not functions and "layout.header" in source
    for call, function, texts in message_calls(tree):
        if not all(isinstance(template, ast.Constant) for template in texts):
            yield call.lineno, "the template is not a literal"
            continue
        templates = " ".join(template.value for template in texts)
        named, given = {name for name, _ in PLACEHOLDER.findall(templates)}, {value.arg for value in call.keywords}
        if _differ(named, given, function):
            yield call.lineno, "its placeholders and values differ"
        if "{" in PLACEHOLDER.sub("", templates):
            yield call.lineno, "a brace is not a valid placeholder"
        if ast.unparse(call.func).startswith("tr") and call not in deferred and not is_page:
            yield call.lineno, "it is translated when the module is imported"


def _differ(named, given, function):
    """Values that are passed as `**values` cannot be checked here."""
    return None not in given and (named - {"count"} if function == "ngettext" else named) != given


def test_every_template_is_a_literal_whose_values_are_named():
    assert [(str(path), *fault) for path in SOURCES for fault in faults_in(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("source", ['Message(f"{x}")', 'Message("{x}", y=1)', 'Message("{x:>9}")', 'A = tr("Hello")'])
def test_a_faulty_template_is_found(source):
    assert len(list(faults_in(source))) == 1


def test_the_translators_file_has_templates_of_every_kind():
    """`make lint` checks that the file is current."""
    with (messages.CATALOGUES / "textlab.pot").open("rb") as file:
        collected = read_po(file)
    assert collected["{count:,} class"].id == ("{count:,} class", "{count:,} classes")
    assert "Strengths" in collected  # It is used only inside an f-string.
    assert {Path(name).suffix for entry in collected for name, _ in entry.locations} == {".py", ".md", ".html"}


def test_chinese_keeps_the_space_around_a_latin_value_and_within_any_value():
    with scope.within(scope.Scope(locale="zh")):
        assert [tr("在 {place} 上升", place=place) for place in ("iOS", "北京 上海")] == [
            "在 iOS 上升",
            "在北京 上海上升",
        ]
        assert str(messages.joined(" ", ["好。", "Next."])) == "好。Next."
