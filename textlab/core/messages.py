"""Sentences for the user, kept as templates with values until they are shown in the reader's language.

`Message` is for text that is declared, stored, cached or passed on: errors, notices and the descriptions of methods.
`tr` gives the finished sentence, for text that is shown at once. Both take a literal English template with named
values, which `make messages` collects for translators:

    Message("“{name}” has no text.", name=name)
    Message.plural("{count:,} row was left out.", "{count:,} rows were left out.", len(rows))
"""

import gettext
import io
import os
import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from textlab.core import scope

SOURCE_LOCALE = "en"
PSEUDO_LOCALE = "en_XA"
"""English in accented letters, in which any text that bypassed translation stands out."""
LOCALE_VARIABLE = "TEXTLAB_LOCALE"
CATALOGUES = Path(__file__).parent.parent / "locale"

PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_]*)(?::(month|day|minute|[+]?,?(?:\.\d{1,2})?[dfg%]?))?\}")
"""A name, and at most a format. A stored template is never handed to `str.format`, which can do far more."""

_CONTEXT_END = "\x04"
"""gettext puts this between a context and its template."""
_EDGE = "\ufdd0"
"""Marks where a value starts and ends. Unicode keeps this code point out of all texts."""
_SPARE_SPACE = re.compile(
    rf"(?<=[一-鿿]) (?={_EDGE}[一-鿿])|(?<=[一-鿿]{_EDGE}) (?=[一-鿿])|(?<=[。，；：！？）]{_EDGE}) "
)
"""A Chinese template has spaces around a value that may be in Latin letters. They go if the value is Chinese too."""
_ENGLISH_DATES = {"month": "MMM y", "day": "y-MM-dd", "minute": "y-MM-dd HH:mm"}
"""English is read in many countries, which disagree on whether the day or the month comes first."""


class Message:
    """A sentence that has no language yet. `str` gives it in the current locale.

    A value is text, a number, another message, or a list of those, which is written with commas.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.plural_template = ""
        self.values: dict[str, Any] = {name: _plain(value) for name, value in values.items()}

    @classmethod
    def plural(cls, template: str, plural_template: str, count: int | np.integer, /, **values: object) -> "Message":
        """A sentence whose form depends on a number, which the templates name `count`."""
        message = cls(template, count=int(count), **values)
        message.plural_template = plural_template
        return message

    @classmethod
    def verbatim(cls, text: str) -> "Message":
        """Text that is never translated: the user's own, a proper name, or what a library said."""
        return cls("{text}", text=text)

    @classmethod
    def in_context(cls, context: str, template: str, /, **values: object) -> "Message":
        """A word that needs another translation here than elsewhere. Only translators see the `context`."""
        return cls(f"{context}{_CONTEXT_END}{template}", **values)

    @classmethod
    def of_date(cls, when: date, unit: Literal["month", "day", "minute"] = "day") -> "Message":
        """A date, down to this unit, as the reader's language writes it."""
        return cls(f"{{when:{unit}}}", when=when.isoformat())

    def __str__(self) -> str:
        translations = _translations(current_locale())
        if self.plural_template:
            return _filled(
                translations.ngettext(self.template, self.plural_template, self.values["count"]), self.values
            )
        template = translations.gettext(self.template) if self.template else ""
        return _filled(template.rpartition(_CONTEXT_END)[2], self.values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Message({', '.join([repr(self.template), *(f'{k}={v!r}' for k, v in self.values.items())])})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash((self.template, frozenset(self.values.items())))

    def to_json(self) -> dict[str, Any]:
        values = {name: _value_to_json(value) for name, value in self.values.items()}
        return {"template": self.template, "plural": self.plural_template, "values": values}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Message":
        """Raises ValueError for a message that could not be shown, since it may come from an altered file."""
        template, plural_template = data["template"], data["plural"]
        values = {name: _value_from_json(value) for name, value in data["values"].items()}
        try:
            if plural_template:
                message = cls.plural(template, plural_template, values.pop("count"), **values)
            else:
                message = cls(template, **values)
            _filled(template + plural_template, message.values)
        except (KeyError, TypeError, OverflowError) as error:
            raise ValueError("a message whose values do not fit its template") from error
        return message


def tr(template: str, /, **values: object) -> str:
    """Returns a sentence in the reader's language. Never store, cache or compare the result."""
    return str(Message(template, **values))


def tr_plural(template: str, plural_template: str, count: int | np.integer, /, **values: object) -> str:
    """Returns a sentence whose form depends on a number, which the templates name `count`."""
    return str(Message.plural(template, plural_template, count, **values))


def translated(text: str) -> str:
    """Returns a text that has no placeholders in the reader's language. It is for lessons, whose braces are LaTeX."""
    return _translations(current_locale()).gettext(text) if text else ""


def quoted(name: object) -> Message:
    """For a name inside a list. In a sentence, put the quotation marks in its template."""
    return Message("“{name}”", name=name)


def listed(items: Iterable[object], most: int = 5) -> Message:
    """Returns the first few items, and how many more there are."""
    everything = list(items)
    if len(everything) <= most:
        return Message("{items}", items=everything)
    more = len(everything) - most
    return Message.plural("{items} and {count:,} more", "{items} and {count:,} more", more, items=everything[:most])


def joined(separator: str, items: Iterable[object]) -> Message:
    """Returns whole sentences or separate facts one after another. Never build one sentence from parts with it."""
    values = {f"item{place}": item for place, item in enumerate(items)}
    return Message(separator.join(f"{{{name}}}" for name in values), **values)


def closed_up(sentences: object) -> str:
    """Returns sentences that were joined by spaces, with none after a Chinese full stop, which has its own room."""
    return str(sentences).replace("。 ", "。")


def current_locale() -> str:
    """Returns the locale of the browser session that the work is for, or else the one in TEXTLAB_LOCALE."""
    return scope.current().locale or configured_locale() or SOURCE_LOCALE


def configured_locale() -> str:
    """Returns the locale that TEXTLAB_LOCALE asks for, or "" if it names none that TextLab has."""
    name = os.environ.get(LOCALE_VARIABLE, "")
    return name if name in ("", PSEUDO_LOCALE) else best_locale([name])


def best_locale(wanted: Iterable[str]) -> str:
    """Returns the first language that TextLab has among tags such as "ko-KR" and "zh_CN.UTF-8", or else ""."""
    languages = (re.split("[-_.;]", tag.strip().lower())[0] for tag in wanted)
    return next((language for language in languages if language in available_locales()), "")


@cache
def available_locales() -> tuple[str, ...]:
    return (SOURCE_LOCALE, *sorted(path.stem for path in CATALOGUES.glob("*.po")))


def language_tag() -> str:
    """Returns the reader's language for the `lang` of a web page, by which a browser chooses fonts and line breaks."""
    return {"zh": "zh-Hans"}.get(locale := current_locale(), locale.replace("_", "-"))


def translated_formula(latex: str) -> str:
    """Returns a formula with its words, if it has any, in the reader's language."""
    return translated(f"${latex}$").strip("$") if r"\text{" in latex else latex


@cache
def _translations(locale: str) -> gettext.NullTranslations:
    """A locale without a catalogue gets English."""
    if locale == PSEUDO_LOCALE:
        return _PseudoTranslations()
    if locale == SOURCE_LOCALE or locale not in available_locales():
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    with (CATALOGUES / f"{locale}.po").open("rb") as source:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(source, locale))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


class _PseudoTranslations(gettext.NullTranslations):
    _ACCENTED = str.maketrans("aeiouyAEIOUYcnstrlgdhk", "áéíóúýÁÉÍÓÚÝçñšţŕĺğđĥķ")
    _MARKUP = re.compile(r"(\{[^{}]*\}|<[^<>]*>|`[^`]*`|\$[^$]*\$|\]\([^)]*\)|:material/\w+:|%(?:\(\w+\))?[sr]|&\w+;)")

    def gettext(self, message: str) -> str:
        parts = self._MARKUP.split(message)
        return "".join(part if place % 2 else part.translate(self._ACCENTED) for place, part in enumerate(parts))

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)


def _filled(template: str, values: dict[str, Any]) -> str:
    if current_locale() != "zh":
        return PLACEHOLDER.sub(lambda found: _written(values[found[1]], found[2] or ""), template)
    marked = PLACEHOLDER.sub(lambda found: f"{_EDGE}{_written(values[found[1]], found[2] or '')}{_EDGE}", template)
    return _SPARE_SPACE.sub("", marked).replace(_EDGE, "")


def _written(value: Any, value_format: str) -> str:
    if isinstance(value, tuple):
        return tr(", ").join(_written(item, value_format) for item in value)
    if value_format in _ENGLISH_DATES:
        return _written_date(datetime.fromisoformat(value), value_format)
    return format(value, value_format)


def _written_date(when: datetime, unit: str) -> str:
    from babel import dates

    if (locale := current_locale()) not in available_locales()[1:]:
        english = dates.format_datetime(when, _ENGLISH_DATES[unit], locale=SOURCE_LOCALE)
        return _PseudoTranslations().gettext(english) if locale == PSEUDO_LOCALE else english
    if unit == "month":
        return dates.format_skeleton("yMMM", when, locale=locale)
    day = dates.format_date(when, locale=locale)
    return day if unit == "day" else f"{day} {when:%H:%M}"


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    if isinstance(message := getattr(value, "message", None), Message):  # An InputError.
        return message
    return value if type(value) in (int, float) else str(value)


def _value_to_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_value_to_json(item) for item in value]
    return value.to_json() if isinstance(value, Message) else value


def _value_from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_value_from_json, value))
    return Message.from_json(value) if isinstance(value, dict) else value
