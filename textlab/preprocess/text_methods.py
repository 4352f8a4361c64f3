"""The steps that clean text before it is tokenised."""

from functools import partial

from textlab.core import Kind, Method, Param, Stage
from textlab.preprocess.expanding import CONTRACTIONS as CONTRACTION_TABLE
from textlab.preprocess.expanding import SLANG as SLANG_TABLE

_cleaner = partial(
    Method,
    stage=Stage.PREPROCESS,
    takes=(Kind.TEXT,),
    gives=Kind.TEXT,
    learns=False,
    seconds=lambda corpus, _: corpus.characters / 100e6,
)
_PLACEHOLDER = Param("placeholder", False, "Leave a placeholder", "A token such as _url_ shows that one was there.")

UNICODE = _cleaner(
    id="unicode",
    title="Normalise Unicode",
    summary="Gives one spelling to text that looks alike: decomposed Hangul and accents, full-width letters.",
    strengths="Files from different systems and keyboards share one vocabulary.",
    limits="Does not convert between traditional and simplified Chinese.",
    citation="Unicode Standard Annex 15",
    build="textlab.preprocess.normalising:Normaliser",
    seconds=None,
    params=(
        Param(
            "form",
            "standard",
            "Form",
            "NFC only composes letters. Standard also folds widths, ligatures and apostrophes, and drops invisible "
            "marks. NFKC folds every variant, even ² to 2.",
            choices=("standard", "NFC", "NFKC"),
            advanced=True,
        ),
        Param("strip_accents", False, "Strip accents", "Treats “café” as “cafe”.", advanced=True),
    ),
)

HTML = _cleaner(
    id="html",
    title="Remove HTML",
    summary="Drops tags, scripts and comments, and turns entities such as &amp; into their characters.",
    strengths="Keeps “br” and “href” out of the vocabulary of scraped text.",
    limits="Also drops tags that the text is about, as in a programming forum.",
    build="textlab.preprocess.markup:HtmlRemover",
    seconds=lambda corpus, _: corpus.characters / 100e6 + int(corpus.texts.str.count_matches("<").sum()) / 200e3,
)

HEADERS = _cleaner(
    id="mail-headers",
    title="Remove mail headers",
    summary="Drops the From, Date and similar lines at the top of a message.",
    strengths="Stops a model from learning who wrote a message rather than what it says.",
    limits="Scores often fall, since senders do give the class away.",
    build="textlab.preprocess.mail:HeaderRemover",
    params=(Param("keep_subject", True, "Keep the subject", "The subject line stays as the first line."),),
)

QUOTES = _cleaner(
    id="quotes",
    title="Remove quoted replies",
    summary="Drops lines that start with >, their “… wrote:” line, and all that follows “Original Message”.",
    strengths="Each message keeps only its own words, so a thread is not counted many times.",
    limits="A short reply may lose its topic.",
    build="textlab.preprocess.mail:QuoteRemover",
)

SIGNATURES = _cleaner(
    id="signatures",
    title="Remove signatures",
    summary="Drops up to ten closing lines after a rule such as “--”, and “Sent from my …”.",
    strengths="Takes out addresses and mottoes that repeat in every message.",
    limits="Misses a signature with no rule above it, and one that could be part of the message.",
    build="textlab.preprocess.mail:SignatureRemover",
    seconds=lambda corpus, _: corpus.characters / 25e6,
)

URLS = _cleaner(
    id="urls",
    title="Remove web addresses",
    summary="Drops addresses that begin with http, ftp or www.",
    strengths="Avoids many tokens that occur only once.",
    limits="A site's name can be telling, as in spam.",
    build="textlab.preprocess.noise:UrlRemover",
    params=(_PLACEHOLDER,),
)

EMAILS = _cleaner(
    id="emails",
    title="Remove e-mail addresses",
    summary="Drops addresses such as name@example.org.",
    strengths="Keeps people's addresses out of term lists.",
    limits="Does not make a text anonymous: names stay.",
    build="textlab.preprocess.noise:EmailRemover",
    params=(_PLACEHOLDER,),
)

EMOJI = _cleaner(
    id="emoji",
    title="Remove emoji",
    summary="Drops emoji, or writes each as its name.",
    strengths="A name joins all skin tones of an emoji, and is easy to search for.",
    limits="Emoji are strong signs of sentiment.",
    build="textlab.preprocess.noise:EmojiRemover",
    params=(Param("named", False, "Leave its name", "👍 becomes _thumbs_up_sign_."),),
)

NUMBERS = _cleaner(
    id="numbers",
    title="Remove numbers",
    summary="Drops numbers that stand alone, such as 42 and 3.14, but not mp3 or 3.5kg.",
    strengths="Amounts and dates seldom say what a text is about.",
    limits="Ratings such as “10/10” do.",
    build="textlab.preprocess.noise:NumberRemover",
    params=(_PLACEHOLDER,),
)

PATTERNS = _cleaner(
    id="patterns",
    title="Remove patterns",
    summary="Drops whatever your regular expressions match.",
    strengths="Handles order numbers, user names and boilerplate; no pattern can hang.",
    limits="No look-around or back-references.",
    build="textlab.preprocess.noise:PatternRemover",
    params=(
        Param("patterns", (), "Patterns", r"Regular expressions, such as @\w+ for user names.", example=(r"@\w+",)),
        Param("replacement", "", "Replace with", "A word to leave in place of each match.", example="_user_"),
    ),
)

CONTRACTIONS = _cleaner(
    id="contractions",
    title="Expand contractions",
    summary="Writes “don't” as “do not”, from a table that you can edit.",
    strengths="Every negation becomes the one word “not”.",
    limits="“it's” is always read as “it is”, never “it has”.",
    build="textlab.preprocess.expanding:Expander",
    params=(Param("table", CONTRACTION_TABLE, "Table", "Each entry is: short = long.", example=("y'all = you",)),),
    seconds=lambda corpus, _: corpus.characters / 25e6,
)

SLANG = _cleaner(
    id="slang",
    title="Expand slang",
    summary="Spells out slang and abbreviations, such as “thx” and “w/o”, from a table that you can edit.",
    strengths="Joins chat spelling, or your field's abbreviations, with the full words.",
    limits="An abbreviation with two meanings always gets the same one.",
    build="textlab.preprocess.expanding:Expander",
    params=(Param("table", SLANG_TABLE, "Table", "Each entry is: short = long.", example=("fx = exchange",)),),
    seconds=lambda corpus, _: corpus.characters / (1e6 if corpus.language in ("ko", "zh") else 25e6),
)
