"""Which rows to test on."""

from textlab.core import InputError, Param, unknown_choice
from textlab.core.recipe import SEED
from textlab.corpus.dates import ORDERS
from textlab.evaluate.splits import Split

_SETTINGS_OF = {
    "holdout": ("test_share",),
    "folds": ("folds",),
    "groups": ("column", "folds"),
    "column": ("column",),
    "time": ("column", "test_share", "date_order"),
    "blind": (),
}
_PARAMS = (
    Param("column", "", "", ""),
    Param("test_share", Split.test_share, "", "", bounds=(0.01, 0.9)),
    Param("folds", Split.folds, "", "", bounds=(2, 100)),
    Param("date_order", "", "", "", choices=tuple(ORDERS)),
    Param("labels_per_class", 0, "", "", bounds=(1, 1_000_000)),
)


def make_split(
    kind: str,
    *,
    column: str | None = None,
    test_share: float | None = None,
    folds: int | None = None,
    date_order: str | None = None,
    labels_per_class: int | None = None,
    trust_all: bool = False,
    seed: int = 0,
) -> Split:
    """`kind` is "holdout", "folds", "groups", "column", "time" or "blind". A setting of another kind is refused."""
    if kind not in _SETTINGS_OF:
        raise unknown_choice("kind of split", kind, _SETTINGS_OF)
    values = zip(_PARAMS, (column, test_share, folds, date_order, labels_per_class), strict=True)
    given = {param.name: param.checked(value) for param, value in values if value is not None}
    for name in given:
        if name not in (*_SETTINGS_OF[kind], "labels_per_class"):
            kinds = " or ".join(f"“{other}”" for other, names in _SETTINGS_OF.items() if name in names)
            raise InputError(f"A split of the kind “{kind}” has no {name}; leave it out, or choose {kinds}.")
    if "column" in _SETTINGS_OF[kind] and not column:
        raise InputError(f"A split of the kind “{kind}” follows a column; name it with column=.")
    return Split("folds" if kind == "groups" else kind, trust_all=bool(trust_all), seed=SEED.checked(seed), **given)
