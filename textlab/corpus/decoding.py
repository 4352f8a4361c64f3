"""Bytes to text."""

import codecs
from functools import partial

import chardet

from textlab.core.errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp949": "Korean (CP949)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "mac-roman": "Western (Mac Roman)",
}
"""The ones that the app offers; any that Python knows can be named."""

# With DOS and mainframe code pages among the candidates, short Western texts are misread more often.
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.LEGACY_MAC
_detect = partial(chardet.detect, encoding_era=_ERAS, compat_names=False, prefer_superset=False)


def encoding_title(encoding: str) -> str:
    return ENCODINGS.get({"ascii": "utf-8", "utf-8-sig": "utf-8"}.get(encoding, encoding), encoding)


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    encoding = encoding or _detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError("it holds binary data, not text; save it as CSV, Excel or plain text")
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"there is no encoding “{encoding}”; try one of: {', '.join(ENCODINGS)}") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line:,} is not valid {encoding}; choose another encoding") from None
