"""Cleaners for e-mail and forum posts."""

from dataclasses import dataclass

import polars as pl

_FIELD = r"[A-Za-z][A-Za-z0-9.-]*:.*\n(?:[ \t]+\S.*\n)*"
_MAIL_FIELD = r"(?i:from|to|subject|date|received|message-id|newsgroups):.*\n(?:[ \t]+\S.*\n)*"
# Two fields or more, one of them a mail field: "Note: ..." above a paragraph is no header.
_HEADER = rf"\A\s*(?:From .*\n)?(?:(?:{_FIELD})+{_MAIL_FIELD}|{_MAIL_FIELD}{_FIELD})(?:{_FIELD})*"
_SUBJECT = r"(?im)^subject:[ \t]*(?:(?:re|fwd?):[ \t]*)*(.*\n(?:[ \t]+\S.*\n)*)"

_QUOTED_LINE = r"^[ \t]*(?:[A-Z]{1,3}|[|:])?>.*\n?"
_ATTRIBUTION = r"^(?:.*(?:writes|wrote|님이 작성|写道)[:：][ \t\r]*$|In article <.*)\n?"
_EARLIER_MESSAGE = r"^[ \t]*-{2,} ?(?i:original message|원본 메일|원본 메시지|原始邮件) ?-{2,}(?s:.*)"

_LINES_TO_THE_END = r"(?:\n.*){0,10}\s*\z"
_SIGNATURE = rf"\n[ \t]*(?:-{{2,}}|_{{3,}}|={{3,}}|Sent from my .{{1,30}})[ \t\r]*(?m:$){_LINES_TO_THE_END}"


@dataclass
class HeaderRemover:
    keep_subject: bool

    def transform(self, texts: pl.Series) -> pl.Series:
        bodies = texts.str.replace(_HEADER, "")
        if not self.keep_subject:
            return bodies
        return texts.str.extract(_HEADER, 0).str.extract(_SUBJECT).fill_null("") + bodies


class QuoteRemover:
    def transform(self, texts: pl.Series) -> pl.Series:
        return texts.str.replace_all(f"(?m){_EARLIER_MESSAGE}|{_QUOTED_LINE}|{_ATTRIBUTION}", "")


class SignatureRemover:
    def transform(self, texts: pl.Series) -> pl.Series:
        return texts.str.replace(_SIGNATURE, "")
