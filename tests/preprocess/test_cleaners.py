import pytest

from textlab.core import InputError
from textlab.preprocess import methods as m

POST = """From: ann@example.org (Ann)
Subject: Re: Cheap
 bikes
Lines: 9

In article <1@example.org> bob@example.org writes:
> Any for sale?
BT> Mine is.
Note: 3 > 2.

--
Ann, Example Street
"""


@pytest.mark.parametrize(
    ("step", "text", "cleaned"),
    [
        (m.HTML.step(), '<p class="a">Fish &amp; <b>ch</b>ips<br/>&#xC548;</p><script>x<y</script>', "Fish & chips 안"),
        (m.HTML.step(), '&lt;a href="x"&gt;link&lt;/a&gt;', "link"),
        (m.HTML.step(), "a <b and c> d <ann@example.org> ?x&copy=1", "a <b and c> d <ann@example.org> ?x&copy=1"),
        (m.URLS.step(), "See https://example.org/a?b=1, or (WWW.example.org).", "See , or ( )."),
        (m.URLS.step(placeholder=True), "见http://example.org/a了解", "见 _url_ 了解"),
        (m.EMAILS.step(placeholder=True), "ann.lee+x@mail.example.org로 @ann", "_email_ 로 @ann"),
        (m.NUMBERS.step(), "mp3 costs 1,200.50 at 10:30, 3개", "mp3 costs at , 개"),
        (m.EMOJI.step(), "ok👍🏽👨‍👩‍👧🇰🇷1️⃣ © 1 #", "ok © 1 #"),
        (m.EMOJI.step(named=True), "👍👍🏽🇰🇷", "_thumbs_up_sign_ _thumbs_up_sign_ _flag_kr_"),
        (m.PATTERNS.step(patterns=[r"@\w+", "^Ref.*$"], replacement="$1"), "hi @ann\r\nRef 7\r\nbye", "hi $1 $1 bye"),
        (m.CONTRACTIONS.step(), "Don’t! I'm sure it WON'T; Ann's", "Do not! I am sure it Will not; Ann's"),
        (m.SLANG.step(), "Thx u, w/o a u-turn in the U.S. menu", "Thanks you, without a u-turn in the U.S. menu"),
        (m.SLANG.step(), "이거 강추 神马东西", "이거 강력 추천 什么东西"),
        (m.SLANG.step(table=["top up = refill", ":) = smile", "um ="]), "um top  up :) thx", "refill smile thx"),
        (m.SLANG.step(table=[]), "thx", "thx"),
        (m.HEADERS.step(), "Note: one\nPlan: two\n\nText", "Note: one Plan: two Text"),
        (m.QUOTES.step(), "Yes.\n-----Original Message-----\nFrom: Bob\nNo?", "Yes."),
        (m.SIGNATURES.step(), "Yes.\nSent from my phone", "Yes."),
        (m.SIGNATURES.step(), "Title\n---\n" + "line\n" * 12, "Title --- " + "line " * 12),
    ],
)
def test_known_answers(run, step, text, cleaned):
    assert run([step], text)[0].split() == cleaned.split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_post_keeps_only_its_own_words(run, line_end):
    post, rest = POST.replace("\n", line_end), [m.QUOTES.step(), m.SIGNATURES.step()]
    assert " ".join(run([m.HEADERS.step(), *rest], post)[0].split()) == "Cheap bikes Note: 3 > 2."
    assert run([m.HEADERS.step(keep_subject=False), *rest], post)[0].strip() == "Note: 3 > 2."


def test_a_pattern_that_hangs_a_backtracking_engine_just_runs(run):
    text = "a" * 5000 + "!"
    assert run([m.PATTERNS.step(patterns=["^(a+)+$"])], text) == [text]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (m.PATTERNS.step(patterns=["[a"]), "unclosed character class"),
        (m.PATTERNS.step(patterns=[r"\d*"]), "matches empty text"),
        (m.SLANG.step(table=["thx thanks"]), "thx = thanks"),
    ],
)
def test_mistakes_are_explained(run, step, message):
    with pytest.raises(InputError, match=message):
        run([step], "text")
