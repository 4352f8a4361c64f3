"""Faults planted in the Map page and its method, each of which the sweep must catch."""

import os
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np

from textlab.core import InputError
from textlab.reduce.diagnostics import Diagnostic

_OF_THE_METHOD = {
    "raises": "unexpected error",
    "quotes a library": "not a sentence for users",
    "collapses": "one spot",
    "dies": "worker stopped",
    "hangs": "It hung",
}


@dataclass
class Faulty:
    dimensions: int
    fault: str
    seed: int

    def fit_transform(self, matrix, labels=None):
        if self.fault == "quotes a library":
            raise InputError("n_components=50 must be between 0 and min(n_samples, n_features).")
        if self.fault == "collapses":
            return np.ones((matrix.shape[0], self.dimensions))
        if self.fault == "dies":
            os._exit(1)
        while self.fault == "hangs":
            pass
        raise ValueError("planted")

    def diagnose(self, *_):
        return Diagnostic()


def missed_faults():
    """The names of those that got through. It imports late, as the workers load this module too."""
    import plotly.graph_objects as go
    import streamlit as st

    from tests.sweep import corpora, visit
    from tests.sweep.cases import Case
    from tests.sweep.drivers import drivers_for
    from tests.sweep.trying import FAILED, RESULT, attempt
    from textlab import catalog
    from textlab.core import Param
    from textlab.reduce.methods import PCA
    from textlab.ui.components import jobs, layout

    def missed(name, expected, method=PCA, wanted=FAILED, **settings):
        case = Case(method, corpora.TWELVE, settings)
        outcome, said, _ = attempt(case, next(iter(drivers_for(case)), None), patience=60)
        print(f"{name}: {outcome}.", *said.splitlines()[:1], flush=True)
        return [name] * (outcome != wanted or expected not in said)

    names = missed("nothing planted", "", wanted=RESULT)
    names += missed("no driver", "No page driver", replace(PCA, stage="new"))
    names += missed("no input", "no input that takes", absent=1)
    with patch.object(jobs, "obtain", return_value=None):
        names += missed("nothing drawn", "neither a result nor a reason")
    for expected, draw in {
        "raised ZeroDivisionError": lambda _: 1 / 0,
        "not a number": lambda _: st.metric("Score", f"{float('nan'):.1%}"),
        "are not numbers": lambda _: st.plotly_chart(go.Figure(go.Bar(x=[1, 2], y=[1, float("nan")]))),
        "is empty": lambda _: st.plotly_chart(go.Figure(go.Scatter(x=[], y=[]))),
    }.items():
        with patch.object(layout, "recipe_line", draw):
            names += missed(expected, expected)
    choice = Param("fault", "raises", "Fault", "What goes wrong.", choices=tuple(_OF_THE_METHOD))
    faulty = replace(PCA, id="faulty", title="Faulty", build=f"{__name__}:Faulty", params=(*PCA.params, choice))
    with patch.object(catalog, "METHODS", (*catalog.METHODS, faulty)), patch.object(visit, "SILENT_SECONDS", 6):
        for fault, expected in _OF_THE_METHOD.items():
            names += missed(fault, expected, faulty, fault=fault)
    return names
