"""The steps that clean text before it is tokenised."""

from functools import partial

from textlab.core import Kind, Method, Param, Stage

_cleaner = partial(Method, stage=Stage.PREPROCESS, takes=(Kind.TEXT,), gives=Kind.TEXT, learns=False)

UNICODE = _cleaner(
    id="unicode",
    title="Normalise Unicode",
    summary="Gives one spelling to text that looks alike: decomposed Hangul and accents, full-width letters.",
    strengths="Files from different systems and keyboards share one vocabulary.",
    limits="Does not convert between traditional and simplified Chinese.",
    citation="Unicode Standard Annex 15",
    build="textlab.preprocess.normalising:Normaliser",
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
