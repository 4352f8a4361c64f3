"""A report as a Word document on A4. It uses Word's own headings, captions and tables, so it can go into a thesis."""

import io
from datetime import UTC, date, datetime
from typing import Any

import docx
import numpy as np
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Length, Pt, RGBColor
from docx.text.paragraph import Paragraph
from PIL import ImageFont

from textlab.core import Floats, Message
from textlab.core.escaping import printable
from textlab.core.messages import current_locale, tr
from textlab.export.findings.items import Placed, Report
from textlab.export.findings.methods import methods_of
from textlab.export.web_page import Grid
from textlab.figures.printing import fonts
from textlab.figures.printing.pictures import TEXT_WIDTH_CM, Paper, png

_TALLEST_PICTURE = Cm(21.5)
_FONT = "Arial"
_ASIAN = {"ko": ("Malgun Gothic", "ko-KR"), "zh": ("Microsoft YaHei", "zh-CN"), "ja": ("Yu Gothic", "ja-JP")}
_NOTE, _CELL, _REFERENCE = "Caption Note", "Table Text", "Bibliography"
_STYLES = {
    # Size, and the space before and after, in points.
    "Normal": (10, 0, 7),
    "Title": (22, 0, 4),
    "Subtitle": (11, 0, 12),
    "Heading 1": (15, 20, 6),
    "Heading 2": (12, 12, 3),
    "List Bullet": (10, 0, 5),
    "Caption": (9.5, 10, 4),
    "Quote": (9.5, 0, 4),
    _NOTE: (8.5, 3, 10),
    _CELL: (8.5, 1, 1),
    _REFERENCE: (9.5, 0, 4),
}
_ROWS_KEPT_TOGETHER = 14
_CELL_MARGINS_CM, _AFTER_NUMBERS_CM = 0.42, 0.4
_BOLD = 1.06
"""How much wider bold letters are."""


def document_bytes(report: Report) -> bytes:
    document = _blank(report)
    _add(document, report.title, "Title")
    _add(document, str(Message.of_date(date.today())), "Subtitle")
    if report.introduction or report.summary:
        _add(document, tr("Summary"), "Heading 1")
    for paragraph in filter(str.strip, report.introduction.splitlines()):
        _add(document, paragraph)
    for line in report.summary:
        _add(document, line, "List Bullet")
    for placed in report.placed:
        _add_item(document, placed, report.greyscale)
    methods = methods_of(report)
    if methods.paragraphs:
        _add(document, tr("Methods"), "Heading 1")
    for users, text in methods.paragraphs:
        entry = document.add_paragraph()
        entry.add_run(printable(f"{users}. ") if users else "").italic = True
        entry.add_run(printable(text))
    if methods.references:
        _add(document, tr("References"), "Heading 1")
    for reference in methods.references:
        entry = _add(document, reference.before, _REFERENCE)
        entry.add_run(reference.source).italic = True
        entry.add_run(reference.after)
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def _blank(report: Report) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - TEXT_WIDTH_CM) / 2)
    page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(page.footer.paragraphs[0], "PAGE", "1")
    about = document.core_properties
    about.title, about.author, about.comments = printable(report.title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # Or Word opens it as a document of 2010.
    asian_font, asian_language = _ASIAN.get(report.language) or _ASIAN.get(current_locale(), _ASIAN["ko"])
    for language in document.styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:eastAsia"), asian_language)
    for name, (size, before, after) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        style = document.styles[name]
        for unwanted in style.element.xpath(".//w:rFonts | .//w:pBdr | .//w:contextualSpacing | w:rPr/w:spacing"):
            unwanted.getparent().remove(unwanted)
        style.font.name, style.font.size, style.font.italic = _FONT, Pt(size), False
        style.element.rPr.rFonts.set(qn("w:eastAsia"), asian_font)
        style.font.color.rgb = RGBColor(*[70 if name in (_NOTE, "Subtitle", "Quote") else 0] * 3)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1 if name in (_NOTE, "Caption") else 1.15
    if asian_language == "ko-KR":  # Word would put a gap between a number and its counter, as in "400 개".
        for name in ("w:autoSpaceDE", "w:autoSpaceDN"):
            document.styles["Normal"].element.pPr.spacing.addprevious(OxmlElement(name, {qn("w:val"): "0"}))
    document.styles[_CELL].paragraph_format.line_spacing = Pt(11)  # Or rows in Korean and Chinese would be taller.
    document.styles["Quote"].paragraph_format.left_indent = Cm(0.8)
    document.styles[_NOTE].paragraph_format.keep_together = True
    hanging = document.styles[_REFERENCE].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Cm(1), Cm(-1)
    return document


def _add_item(document: Document, placed: Placed, greyscale: bool) -> None:
    item = placed.item
    if placed.heading:
        _add(document, placed.heading, "Heading 1")
    if item.figure:
        _add_picture(document, png(item.drawing, Paper(greyscale=greyscale)), item.title)
        _add_caption(document, placed).paragraph_format.keep_with_next = bool(item.paragraphs)
    elif item.grid:
        _add_caption(document, placed).paragraph_format.keep_with_next = True
        _add_table(document, item.grid, has_note=bool(item.paragraphs))
    elif item.title:
        _add(document, item.title, "Heading 2")
    for paragraph in item.paragraphs:
        _add(document, paragraph, _NOTE if placed.label else "Normal")
    for text, source in item.quotes:
        _add(document, tr("“{text}” ({source})", text=text, source=source), "Quote")


def _add(document: Document, text: str, style: str = "Normal") -> Paragraph:
    return document.add_paragraph(printable(text), style)


def _add_picture(document: Document, picture: bytes, description: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    look = paragraph.paragraph_format
    look.keep_with_next, look.space_before, look.space_after, look.line_spacing = True, Pt(8), Pt(0), 1
    shape = paragraph.add_run().add_picture(io.BytesIO(picture), width=Cm(TEXT_WIDTH_CM))
    if shape.height > _TALLEST_PICTURE:
        shape.width, shape.height = Length(shape.width * _TALLEST_PICTURE // shape.height), _TALLEST_PICTURE
    paragraph._p.xpath(".//wp:docPr")[0].set("descr", printable(description))


def _add_caption(document: Document, placed: Placed) -> Paragraph:
    """The number is a field, so Word renumbers it in a longer document and lists it in a table of figures."""
    caption = _add(document, f"{placed.label} ", "Caption")
    _add_field(caption, f"SEQ {'Figure' if placed.item.figure else 'Table'} \\* ARABIC", str(placed.number))
    caption.add_run(printable(f". {placed.item.title}"))
    return caption


def _add_field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    run = paragraph.add_run(shown)
    _element(paragraph._p, "fldSimple", instr=instruction).append(run._r)


def _add_table(document: Document, grid: Grid, has_note: bool) -> None:
    """Draws rules above and below the headings and at the end, as journals ask."""
    lines, widths = [list(map(str, grid.headings)), *grid.rows], _column_widths(grid)
    table, style = document.add_table(len(lines), len(grid.headings)), document.styles[_CELL].style_id
    table.autofit = False
    together = len(lines) <= _ROWS_KEPT_TOGETHER and sum(map(len, map("".join, lines))) < 1500
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    for number, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        is_last = number == len(lines) - 1
        for setting in ("cantSplit", "tblHeader")[: 1 + (number == 0)]:
            _element(row._tr.get_or_add_trPr(), setting)
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width = Cm(widths[place])
            rules = _element(cell._tc.get_or_add_tcPr(), "tcBorders")
            for side in ("top", "bottom") if number == 0 else ("bottom",):
                weight, colour = ("8", "000000") if number == 0 or is_last else ("2", "D9D9D9")
                _element(rules, side, val="single", sz=weight, color=colour)
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # By its id: finding a style by name takes most of a long table's time.
            paragraph.add_run(printable(text)).bold = number == 0 or None
            paragraph.alignment = None if place in grid.words else WD_ALIGN_PARAGRAPH.RIGHT
            if _follows_numbers(grid, place):
                paragraph.paragraph_format.left_indent = Cm(_AFTER_NUMBERS_CM)
            paragraph.paragraph_format.keep_with_next = (
                has_note if is_last else together or not 3 <= number < len(lines) - 3
            )


def _column_widths(grid: Grid) -> Floats:
    """Returns widths in centimetres. Each column has room for its longest word, and the longest cells wrap first."""
    font = ImageFont.truetype(fonts.FILE, 100)  # Its letters are about as wide as Arial's.

    def width(texts: list[str], bold: list[str]) -> float:
        widest = max([*map(font.getlength, texts), *(_BOLD * font.getlength(text) for text in bold), 0])
        return float(Pt(_STYLES[_CELL][0]).cm * 1.04 * widest / 100 + _CELL_MARGINS_CM)

    least, wanted = [], []
    for place, heading in enumerate(map(str, grid.headings)):
        cells = [row[place] for row in grid.rows]
        unbroken = [word for cell in cells for word in cell.split()] if place in grid.words else cells
        indent = _AFTER_NUMBERS_CM * _follows_numbers(grid, place)
        least.append(indent + min(width(unbroken, heading.split()), 4))
        wanted.append(indent + width(cells, [heading]))
    limits = np.linspace(TEXT_WIDTH_CM, 0, 200)[:, None]
    choices = np.maximum(least, np.minimum(wanted, limits))
    widths = next((choice for choice in choices if choice.sum() <= TEXT_WIDTH_CM), choices[-1])
    return np.asarray(widths * TEXT_WIDTH_CM / widths.sum())


def _follows_numbers(grid: Grid, place: int) -> bool:
    return place > 0 and place in grid.words and place - 1 not in grid.words


def _element(parent: Any, tag: str, **attributes: str) -> Any:
    parent.append(element := OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()}))
    return element
