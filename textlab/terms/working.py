"""One weight worked out step by step, from the formulas and quantities that the weighting itself uses."""

import re
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Ints
from textlab.terms.counts import TermCounts
from textlab.terms.formulas import LOGARITHMS, TF, Formula
from textlab.terms.weighting import Weighting

_SYMBOLS = {"max": "tf_{max}", "k1": "k_1", "N1": "N_1", "N2": "N_2", "df1": "df_1", "df2": "df_2", "distinct": "u"}
_PLACE = re.compile(r"<(\w+)>")
_SUMMANDS_SHOWN = 3


@dataclass(frozen=True)
class Worked:
    formula: str
    filled: str
    """The formula with the numbers in it. Both are LaTeX, and neither holds any of the user's text."""
    value: float
    quantities: dict[str, float]


@dataclass(frozen=True, eq=False)
class DocumentWeights:
    """In double precision, so that the digits on screen are a calculator's."""

    weighting: Weighting
    table: pl.DataFrame
    """Each term's count, tf part, idf part, their product and its weight; in the order of the quantities."""
    cells: SimpleNamespace
    corpus: SimpleNamespace
    size: float

    def tf_part(self, place: int) -> Worked:
        return self._worked(TF[self.weighting.tf], self.cells, place, "tf")

    def idf_part(self, place: int) -> Worked:
        return self._worked(self.weighting.idf_formula, self.corpus, place, "idf")

    def size_sum(self) -> str:
        """The document's length or sum as LaTeX, the largest products first."""
        products = np.sort(self.table["product"].abs().to_numpy())[::-1]
        squared = self.weighting.norm == "l2"
        summands = [number(product) + "^2" * squared for product in products[:_SUMMANDS_SHOWN]]
        total = " + ".join(summands + [r"\dots"] * (len(products) > _SUMMANDS_SHOWN))
        return rf"\sqrt{{{total}}}" if squared else total

    def _worked(self, formula: Formula, quantities: SimpleNamespace, place: int, column: str) -> Worked:
        names = [name for name in _PLACE.findall(formula.latex) if name != "log"]
        values = {name: float(_at(getattr(quantities, name), place)) for name in names}
        latex = formula.latex.replace("<log>", LOGARITHMS[self.weighting.base][1])
        symbols = _PLACE.sub(lambda found: rf"\mathit{{{_SYMBOLS.get(found[1], found[1])}}}", latex)
        filled = _PLACE.sub(lambda found: number(values[found[1]]), latex)
        return Worked(symbols, filled, self.table[column][place], values)


def document_weights(terms: TermCounts, weighting: Weighting, classes: Ints, position: int) -> DocumentWeights:
    row = terms.counts[position].astype(np.float64)
    # The idf of the document's own terms needs only their columns.
    corpus = weighting.corpus_quantities(terms.counts[:, row.indices], classes)
    weighting.measure_lengths(terms.counts)
    cells = weighting.cell_quantities(row)
    tf, idf = TF[weighting.tf].compute(cells), weighting.idf_formula.compute(corpus)
    size = 1.0 if weighting.norm == "none" else float(weighting.sizes(tf * idf, row.indptr)[0])
    columns = {"term": terms.names.gather(row.indices), "count": row.data.astype(np.int64), "tf": tf, "idf": idf}
    table = pl.DataFrame({**columns, "product": tf * idf, "weight": tf * idf / (size or 1)})
    return DocumentWeights(weighting, table, cells, corpus, size)


def number(value: float) -> str:
    """To four decimals, without trailing zeros."""
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def _at(quantity: Any, place: int) -> Any:
    return quantity[place] if np.ndim(quantity) else quantity
