"""The table of runs, ranked beside the baseline."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl
import streamlit as st

from textlab.core import Corpus, Target, scope
from textlab.core.escaping import for_html
from textlab.core.messages import SOURCE_LOCALE, tr
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import (
    BASELINE,
    VERDICT_TITLES,
    Standing,
    Verdict,
    baseline_title,
    has_other_preparation,
    ranking_summary,
    run_names,
    small_test_notices,
)
from textlab.evaluate.metrics import TITLES, format_interval, format_score, meaning_of, scores
from textlab.export.report_facts import standing_grid
from textlab.jobs.runs import remove_run
from textlab.ui.components import layout, messages, session
from textlab.ui.evaluate.state import without_overlap

_VERDICT_STYLES = {Verdict.LEADER: "tl-best", Verdict.TIE: "tl-tie", Verdict.BEHIND: ""}


def leaderboard(
    corpus: Corpus, table: Sequence[Standing], names: Mapping[str, str], score: str, shown_key: str
) -> None:
    first = table[0].run
    titles = {BASELINE: str(baseline_title(first)), **names}
    others = [name for name in first.target.ranked_by if name != score]
    overlap = first.overlaps_in_part
    rows = []
    for entry in table:
        cells = [
            f'<td class="tl-name">{for_html(titles[entry.key])} {_outdated_tags(corpus, entry)}</td>',
            f"<td><b>{format_score(score, entry.scores[score])}</b></td>",
            f'<td class="tl-left">{_interval_bar(entry, table, score)}</td>',
            f'<td class="tl-left">{_verdict_tag(entry)}</td>',
            *(
                [f"<td>{format_score(score, scores(without_overlap(entry.key, entry.run))[score])}</td>"]
                if overlap
                else []
            ),
            *(f"<td>{format_score(name, entry.scores[name])}</td>" for name in others),
            *(f"<td>{_time(entry, seconds)}</td>" for seconds in _times(entry.run)),
        ]
        style = "tl-baseline" if entry.key == BASELINE else "tl-shown" if entry.key == shown_key else ""
        rows.append(f'<tr class="{style}">{"".join(cells)}</tr>')
    headings = "".join(_headings(score, others, overlap, first.target))
    st.html(f'<div class="tl-board"><table><tr>{headings}</tr>{"".join(rows)}</table></div>')
    grid = standing_grid(table, titles, score, shown_key)
    ranked = pl.DataFrame(grid.rows, orient="row")
    layout.add_table(ranked, "leaderboard", tr("The models, ranked"), grid.headings, download=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.caption(ranking_summary(table, titles))
        layout.table_download(lambda: _as_table(table, list(names), score), "leaderboard")
        _remove_runs_menu(names)
    messages.notices(small_test_notices(first))


def _headings(score: str, others: Sequence[str], overlap: bool, target: Target) -> Iterator[str]:
    yield f'<th class="tl-left">{for_html(tr("Model"))}</th>'
    yield _heading(TITLES[score], meaning_of(score, target))
    meaning = tr("The range in which the score would probably lie with other test rows of the same kind.")
    yield _heading(tr("95% interval"), meaning, left=True)
    meaning = tr(
        "The result of a paired test against the best model on the same rows. "
        "A tie means that the difference could be due to chance."
    )
    yield _heading(tr("Verdict"), meaning, left=True)
    if overlap:
        yield _heading(tr("No overlap"), tr("The score without the test rows whose text is also in the training rows."))
    yield from (_heading(TITLES[name], meaning_of(name, target)) for name in others)
    meaning = tr(
        "The time to train one model, including its features. "
        "Work that was found in the cache counts for the time that it first took."
    )
    yield _heading(tr("Training time"), meaning)
    yield _heading(tr("Prediction time"), tr("The time to label 1,000 documents, including tokenising."))


def _heading(title: object, meaning: object, left: bool = False) -> str:
    return f'<th class="{"tl-left" if left else ""}" title="{for_html(meaning)}">{for_html(title)}</th>'


def _outdated_tags(corpus: Corpus, entry: Standing) -> str:
    prepared_otherwise = has_other_preparation(entry.run.recipe, session.preparation())
    reasons = (entry.run.outdated_for(corpus), tr("Other preprocessing") if prepared_otherwise else None)
    tags = [f'<span class="tl-tag tl-outdated">{for_html(reason)}</span>' for reason in reasons if reason]
    return "" if entry.key == BASELINE else " ".join(tags)


def _interval_bar(entry: Standing, table: Sequence[Standing], score: str) -> str:
    """Returns the interval as a bar and in numbers. The bar's scale covers the models, but not the baseline."""
    ends = [end for each in table if each.key != BASELINE for end in (*each.interval, each.scores[score])]
    known = [end for end in ends if not math.isnan(end)] or [0.0]
    start, width = min(known), max(max(known) - min(known), 1e-9)
    low, high, point = (100 * (value - start) / width for value in (*entry.interval, entry.scores[score]))
    bar = ""
    if 0 <= point <= 100 and not math.isnan(low):
        low, high = max(low, 0), min(high, 100)
        bar = f'<i style="left:{low:.1f}%;width:{high - low:.1f}%"></i><b style="left:{point:.1f}%"></b>'
    return f'<span class="tl-range">{bar}</span><small>{for_html(format_interval(score, entry.interval))}</small>'


def _verdict_tag(entry: Standing) -> str:
    style = _VERDICT_STYLES[entry.verdict]
    p = "" if entry.p_value is None else "p &lt; 0.01" if entry.p_value < 0.01 else f"p = {entry.p_value:.3f}"
    return f'<span class="tl-tag {style}" title="{p}">{for_html(VERDICT_TITLES[entry.verdict])}</span>'


def _times(run: Evaluation) -> tuple[float, float]:
    return run.train_seconds / run.fold_count, 1000 * run.predict_seconds / len(run.positions)


def _time(entry: Standing, seconds: float) -> str:
    if entry.key == BASELINE:
        return "–"
    if seconds >= 600:
        text = tr("{minutes:.0f} min", minutes=seconds / 60)
    else:
        text = tr("{seconds} s", seconds=f"{seconds:.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f}")
    if entry.run.fully_timed:
        return for_html(text)
    cause = tr("Some features were made earlier, and the time that they took is not known.")
    return f'<span title="{for_html(cause)}">≥ {for_html(text)}</span>'


def _as_table(table: Sequence[Standing], keys: Sequence[str], score: str) -> pl.DataFrame:
    """Returns the leaderboard for download, which is the same in every locale. `keys` gives the runs' order."""
    runs = {entry.key: entry.run for entry in table}
    with scope.within(replace(scope.current(), locale=SOURCE_LOCALE)):
        titles = {BASELINE: str(baseline_title(table[0].run)), **run_names({key: runs[key] for key in keys})}
        rows = [
            {"model": titles[entry.key], "verdict": str(VERDICT_TITLES[entry.verdict]), "p_value": entry.p_value}
            | dict(zip((f"{score}_low", f"{score}_high"), entry.interval, strict=True))
            | entry.scores
            | dict(zip(("train_seconds", "predict_seconds_per_1000"), _times(entry.run), strict=True))
            | {"steps": "" if entry.key == BASELINE else str(entry.run.recipe.describe())}
            for entry in table
        ]
    return pl.DataFrame(rows).fill_nan(None)


def _remove_runs_menu(names: Mapping[str, str]) -> None:
    def remove() -> None:
        for key in st.session_state["evaluate-removed"]:
            remove_run(session.workspace(), key)
        st.session_state["evaluate-removed"] = []  # Unless it is told, the browser keeps showing the choice.

    with st.popover(tr("Remove runs"), icon=":material/delete:"):
        chosen = st.multiselect(
            tr("Runs"), list(names), format_func=names.__getitem__, key="evaluate-removed", width=340
        )
        st.button(tr("Remove permanently"), disabled=not chosen, on_click=remove)
