"""Reading a drawn page for what no user should see."""

import base64
import html
import json
import re

import numpy as np
import pyarrow as pa

from tests.sweep.visit import Fault
from textlab.jobs.workers import WORKER_DIED

_NOT_A_NUMBER = re.compile(r".{0,60}(?<![A-Za-z])(nan|NaN|inf)(?![A-Za-z]).{0,60}")
_GENERIC = re.compile(rf"unexpected error|went wrong|the terminal|{re.escape(str(WORKER_DIED))}")
_OF_A_LIBRARY = re.compile(
    r"[a-z]_[a-z]|\w(Error|Exception)\b|\w=\w|\b(None(?! of these)|array|tensor|dtype|shape|index)\b"
)


def boxes(page, style):
    """The lines of its "problem", "warning" or "notice" boxes."""
    bodies = (each.proto.body for each in page.get("html") if f'class="tl-box tl-{style}"' in each.proto.body)
    return [html.unescape(line) for body in bodies for line in re.findall(r"<p>(.*?)</p>", body, re.DOTALL)]


def check(page):
    for reason in boxes(page, "problem"):
        if _GENERIC.search(reason):
            raise Fault(f"It gives no reason: {reason}")
        if _OF_A_LIBRARY.search(reason) or not reason.endswith("."):
            raise Fault(f"Its reason is not a sentence for users: {reason}")
    for text in _texts(page):
        if found := _NOT_A_NUMBER.search(text):
            raise Fault(f"It shows something that is not a number: {found[0]}")
    for chart in page.get("plotly_chart"):
        _check_chart(chart.key, json.loads(chart.proto.spec)["data"])
    for part in page.get("bidi_component"):
        if str(part.key).endswith("-points"):
            _check_map(json.loads(part.proto.bytes)["points"]["axes"])


def _texts(page):
    for element in page:
        if element.type == "html":
            yield re.sub(r"<style>.*?</style>|<[^>]*>", " ", element.proto.body, flags=re.DOTALL)
        elif element.type in ("markdown", "caption", "latex"):
            yield element.value
        elif element.type == "metric":
            yield f"{element.label} {element.value} {element.delta}"
        elif element.type == "dataframe":
            cells = element.proto.arrow_data.data or element.proto.lazy_data.initial_chunk.data
            yield from map(str, pa.ipc.open_stream(cells).read_all().to_pylist())


def _check_map(axes):
    points = np.array([np.frombuffer(base64.b64decode(axis), "<f4") for axis in axes])
    if not np.isfinite(points).all():
        raise Fault("The map has points that are not numbers.")
    if not points.size or not np.ptp(points, axis=1).any():
        raise Fault("The map is empty, or all its points lie on one spot.")


def _check_chart(name, traces):
    points = 0
    for trace in traces:
        axes = [_missing(trace[axis]) for axis in ("x", "y", "z", "values") if axis in trace]
        if any(map(any, axes)) and not _has_gaps_on_purpose(trace, axes):
            raise Fault(f"The chart {name} has points that are not numbers, in {trace.get('name', trace['type'])}.")
        points += sum(axis.count(False) for axis in axes)
    if not points:
        raise Fault(f"The chart {name} is empty.")


def _has_gaps_on_purpose(trace, axes):
    """A line may break on every axis at once, or begin late. A lone gap stands for an entry of the legend."""
    if not trace["type"].startswith("scatter"):
        return False
    begins_late = all(axis == sorted(axis, reverse=True) and not axis[-1] for axis in axes)
    breaks = all(axis == axes[0] for axis in axes)
    return len(axes[0]) == 1 or ("lines" in trace.get("mode", "lines") and (breaks or begins_late))


def _missing(axis):
    if isinstance(axis, dict):
        return (~np.isfinite(np.frombuffer(base64.b64decode(axis["bdata"]), axis["dtype"]))).tolist()
    return [value is None for value in np.array(axis, object).ravel()]
