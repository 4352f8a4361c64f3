"""A report as one HTML page or as a Word document. Neither needs another file or the network."""

from collections.abc import Callable
from datetime import date

from textlab.core import Message
from textlab.core.messages import language_tag
from textlab.export.findings.items import Report
from textlab.export.findings.methods import methods_of
from textlab.export.web_page import TEMPLATES
from textlab.figures.printing import fonts
from textlab.figures.printing.pictures import Paper, svg


def html_page(report: Report) -> bytes:
    paper = Paper(greyscale=report.greyscale)
    pictures = [svg(item.drawing, paper, with_font=False) if item.figure else "" for item in report.items]
    page = TEMPLATES.get_template("findings.html").render(
        language=language_tag(),
        today=Message.of_date(date.today()),
        report=report,
        pictures=pictures,
        font_face=fonts.font_face("".join(pictures)) if any(pictures) else "",
        methods=methods_of(report),
    )
    return page.encode()


def word_document(report: Report) -> bytes:
    from textlab.export.findings.word import document_bytes  # python-docx is slow to import.

    return document_bytes(report)


WRITERS: dict[str, Callable[[Report], bytes]] = {".html": html_page, ".htm": html_page, ".docx": word_document}
