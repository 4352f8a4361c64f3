import io
from dataclasses import replace
from datetime import date, timedelta

import docx
import numpy as np
import polars as pl
import pytest
from lxml import html

import textlab
from tests.support.corpora import TOPIC_WORDS, tiny_corpus
from tests.support.messages import recording, said
from textlab.cli import main
from textlab.core import UNLABELLED, Corpus, Labels, Message, Origin, Procedure
from textlab.export.findings.default import default_findings
from textlab.export.findings.files import html_page, word_document
from textlab.export.findings.items import Item, Report, figure_json, grid_of
from textlab.export.findings.methods import methods_of
from textlab.export.findings.study import Plan
from textlab.export.web_page import Grid
from textlab.figures.terms import term_bars
from textlab.predict.prediction_powered import RandomSample

MARKUP = "<script>a</script> $x$ 배송 快递 & =1+1"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Six months. Delivery has a tenth of the texts in the first three, which came by mail, and then seven tenths."""
    pool, rows = tiny_corpus(1080), []
    texts = {name: iter(pool.texts.filter(pool.labels.has(code))) for code, name in enumerate(pool.labels.classes)}
    for row in range(360):
        late = row >= 180
        label = "delivery" if row % 10 < (7 if late else 1) else ("billing", "technical")[row % 2]
        rows.append((next(texts[label]), label, date(2025, 1, 1) + timedelta(row // 2), "chat" if late else "mail"))
    path = tmp_path_factory.mktemp("findings") / "messages.csv"
    pl.DataFrame(rows, ["text", "label", "sent", "channel"], orient="row").write_csv(path)
    return path


def test_the_default_report_finds_what_was_planted(file):
    corpus = textlab.read_corpus(file)
    with recording() as messages:
        found = default_findings(corpus, Plan(by="channel", date="sent", topics=3))
    report = Report("", found.items)
    assert found.left_out == [] and len({item.section for item in found.items}) == 10
    assert any(line.startswith("Labels over time: “delivery” (up 60.0 points) is rising.") for line in report.summary)
    assert said(messages, "The mix of groups", column="channel")
    largest = next(item for item in found.items if item.title.startswith("Theme 1"))
    assert "144 texts, which is 40.0%" in largest.caption and "is rising" in largest.caption
    for quote, source in largest.quotes:
        assert corpus.texts[int(source.split()[1]) - 1] == quote
        assert set(quote.lower().strip(".").split()) & set(TOPIC_WORDS["delivery"].split())
    methods = methods_of(report)
    written = " ".join(text for _, text in methods.paragraphs)
    assert all(part in written for part in ("360 documents", "3 topics", f"TextLab {textlab.__version__}"))
    assert "Kiwi" not in written and "Repair" not in written
    assert all(f"{reference.before.split(',')[0].split()[0]}" in written for reference in methods.references)


def test_counts_of_korean_nouns_and_the_analyser_that_found_them():
    corpus = textlab.make_corpus(["배송이 너무 늦어요", "배송 기사가 좋아요", "배송 기사를 기다려요"], [None] * 3)
    report = Report("", default_findings(corpus, Plan(parts=("frequencies",))).items)
    rows = next(item.grid.rows for item in report.items if item.grid)
    assert [row[1:3] for row in rows] == [["배송", "3"], ["기사", "2"]]
    written = " ".join(text for _, text in methods_of(report).paragraphs)
    assert "Nouns only" in written and "kiwipiepy 0." in written and "jieba" not in written


def test_web_addresses_are_not_terms_unless_cleaning_is_off():
    corpus = Corpus.from_texts([f"Late &amp; lost http://t.co/{row}" for row in range(5)])
    for cleans in (True, False):
        items = default_findings(corpus, Plan(parts=("frequencies",), cleans=cleans)).items
        terms = {row[1] for item in items if item.grid for row in item.grid.rows}
        assert (terms == {"late", "lost"}) == cleans


def test_a_part_that_the_texts_cannot_give_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="N-grams"):
        summary = textlab.write_findings(["parcel", "bill"], tmp_path / "a.html", parts=["texts", "n-grams"])
    assert summary == ["The corpus has 2 texts."]


def test_users_text_stays_text_in_both_formats():
    figure = figure_json(term_bars([MARKUP], [1], [""], "", ","))
    items = [
        Item(MARKUP, MARKUP, f"{MARKUP}\x0b", figure),
        Item(MARKUP, MARKUP, grid=Grid([MARKUP], [[MARKUP]])),
        Item(MARKUP, quotes=((MARKUP, "row 1"),), finding=MARKUP),
    ]
    page = html.fromstring(html_page(Report(MARKUP, items, MARKUP)).decode())
    assert not page.xpath("//script | //*[@src]") and page.xpath("//td")[0].text_content() == MARKUP
    assert page.xpath("//svg") and page.xpath("//blockquote")[0].text_content().startswith(MARKUP)
    document = docx.Document(io.BytesIO(word_document(Report(MARKUP, items, MARKUP))))
    assert document.tables[0].cell(1, 0).text == MARKUP and len(document.inline_shapes) == 1
    captions = [each._p for each in document.paragraphs if each.style.name == "Caption"]
    assert ["".join(each.xpath(".//w:t/text()")) for each in captions] == [f"Figure 1. {MARKUP}", f"Table 1. {MARKUP}"]


def test_methods_name_the_tables_that_were_made_in_different_ways():
    shared, stems, lemmas = (Procedure(Message.verbatim(text)) for text in ("Corpus.", "Stems.", "Lemmas."))
    first = Item("Terms", grid=Grid(["a"], []), procedures=(shared, stems))
    report = Report("", [first, replace(first, procedures=(shared, lemmas))])
    assert methods_of(report).paragraphs == [("", "Corpus."), ("Table 1", "Stems."), ("Table 2", "Lemmas.")]


def test_a_table_is_written_in_the_formats_of_its_page():
    table = pl.DataFrame({"name": ["a", None], "share": [0.256, float("nan")], "count": [1234, -1]})
    grid = grid_of(table, {"name": ("Name", ""), "share": ("Share", "percent"), "count": ("Count", "")})
    assert grid.rows == [["a", "25.6%", "1,234"], ["–", "–", "−1"]]


def test_the_command_and_the_function_write_the_same_report(file, tmp_path, capsys):
    summary = textlab.write_findings(textlab.read_corpus(file), tmp_path / "a.html", parts=["tf-idf", "changes"])
    assert main(["findings", str(file), "--parts", "tf-idf,changes", "-o", str(tmp_path / "b.html")]) == 0
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    assert "“delivery”" in summary[0] and summary[0] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "shop"], "shop"),
        (["--date", "channel"], "holds no dates"),
        (["--parts", "poems"], "poems"),
        (["--top", "1"], "from 3 to 100"),
        (["-o", "report.pdf"], ".docx"),
    ],
)
def test_mistakes_exit_2_and_write_nothing(file, options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["findings", str(file), "-o", "report.html", *options]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_report_estimates_the_shares_that_a_model_got_wrong():
    """The model calls every text “billing”, but the random rows show that a third are."""
    corpus, blind = tiny_corpus(300), np.arange(300) < 90
    unaided = np.where(blind, corpus.labels.codes, UNLABELLED)
    origins, billing = np.where(blind, Origin.BLIND, Origin.PREDICTED), corpus.labels.classes.index("billing")
    corpus = corpus.with_labels(Labels(np.where(blind, unaided, billing), corpus.labels.classes, origins, unaided))
    sample = RandomSample.of(corpus.labels, corpus.has_text, np.zeros(300, bool))
    with recording() as shown:
        report = Report("", default_findings(corpus, Plan(parts=("texts",), sample=sample)).items)
    assert said(shown, name="billing", share=pytest.approx(1 / 3, abs=0.03))
    assert "Angelopoulos" in methods_of(report).references[0].before
