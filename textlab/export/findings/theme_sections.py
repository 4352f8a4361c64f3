"""The default report's sections on whole texts: what they are, their themes, what changed, and who differs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from textlab.core import InputError, Ints, Matrix, Message, Procedure
from textlab.core.escaping import shortened
from textlab.core.messages import joined, listed, quoted, tr, tr_plural
from textlab.corpus.groups import Groups
from textlab.corpus.subset import subset_notices
from textlab.export.findings.items import Item, grid_of
from textlab.export.findings.study import Section, Study, in_quotes
from textlab.export.web_page import Grid
from textlab.figures import predictions
from textlab.figures.changes import shares_figure
from textlab.figures.classes import display_order, label_colour, label_colours
from textlab.figures.clusters import chart_label
from textlab.figures.terms import term_bars
from textlab.figures.theme import class_colour
from textlab.predict.changes import wording
from textlab.predict.changes.sources import label_changes, term_changes, theme_changes
from textlab.predict.changes.verdicts import Changes, Finding, Measure, Verdict
from textlab.predict.prevalence import sampled_shares
from textlab.review.edits import class_title

_NAMED, _QUOTES, _DRAWN, _LISTED = 3, 3, 4, 12
_MOST_BARS, _MOST_DESCRIBED = 40, 30
_TERMS_A_GROUP = 10


@dataclass(frozen=True, eq=False)
class _Compared:
    """Labels, themes or terms, compared across periods or groups."""

    title: str
    changes: Changes
    colour: Callable[[int], str] | None
    procedures: tuple[Procedure, ...]
    """How the things that are compared were found."""


def texts(study: Study) -> Iterator[Item]:
    corpus, section, tokens = study.corpus, study.section("texts", study.prepared), study.tokens
    size = [tr_plural("The corpus has {count:,} text.", "The corpus has {count:,} texts.", corpus.document_count)]
    if periods := study.periods:
        size.append(tr("They date from {first} to {last}.", first=periods.titles[0], last=periods.titles[-1]))
    if corpus.owners is not None:
        size.append(tr("They are split into {size:,} passages, and each counts as a text below.", size=len(corpus)))
    counted = tr(
        "After preparation there are {terms:,} different terms, which occur {tokens:,} times in all.",
        terms=len(study.terms.names),
        tokens=len(tokens.ids),
    )
    caption = " ".join([*size, *map(str, subset_notices(corpus)), counted])
    yield section.item(caption=caption, finding=" ".join(size))
    yield from _counted_shares(study) if study.probabilities is None else _estimated_shares(study, study.probabilities)


def _estimated_shares(study: Study, probabilities: Matrix) -> Iterator[Item]:
    """Gives the shares in the whole corpus, where people have labelled only some of it."""
    labels = study.corpus.labels
    shares = sampled_shares(labels, study.sample, probabilities)
    share, low, high = (values[0] for values in vars(shares.corrected).values())
    codes = display_order(share, labels.ordered)
    codes = codes[labels.sizes()[codes] > 0][:_MOST_BARS]
    largest = [
        Message(
            "“{name}” ({share:.0%}; {low:.0%} to {high:.0%})",
            name=shortened(class_title(labels.classes[code]), 60),
            share=share[code],
            low=low[code],
            high=high[code],
        )
        for code in sorted(codes, key=lambda code: -share[code])[:_NAMED]
    ]
    finding = tr("The commonest labels, with their estimated shares and 95% intervals, are {labels}.", labels=largest)
    method = Message.plural(
        "The shares of the labels were estimated by prediction-powered inference (Angelopoulos et al. 2023). A model's "
        "predictions for all texts were corrected by {count:,} random text, which was labelled without a suggestion.",
        "The shares of the labels were estimated by prediction-powered inference (Angelopoulos et al. 2023). A model's "
        "predictions for all texts were corrected by {count:,} random texts, which were labelled without a suggestion.",
        shares.random_rows,
    )
    figure = predictions.shares_figure(shares, codes, label_colours(labels), with_count=False)
    section = study.section("texts", Procedure(method, ("Angelopoulos et al. 2023",)))
    title = tr("Each class's share, with its 95% interval")
    yield section.item(title, joined(" ", shares.notices), figure, finding=finding)


def _counted_shares(study: Study) -> Iterator[Item]:
    corpus = study.corpus
    labels, column = study.labels, corpus.label_column or tr("Label")
    sizes, rows = labels.sizes(), int(labels.labelled.sum())
    if np.count_nonzero(sizes) < 2:
        return
    names = [class_title(name) for name in labels.classes]
    largest = _with_shares(names, sizes, rows)
    finding = tr(
        "The column “{column}” has labels for {rows:,} texts. The commonest are {labels}.",
        rows=rows,
        column=column,
        labels=largest[:_NAMED],
    )
    codes = [int(code) for code in display_order(sizes, labels.ordered) if sizes[code]][:_MOST_BARS]
    caption = tr("The shares are of the {rows:,} texts that have a label.", rows=rows)
    if rows < len(corpus):
        caption += " " + tr("They may not hold for the other texts.")
    figure = _size_bars(names, sizes, rows, codes, [label_colour(labels, code) for code in codes])
    yield study.section("texts").item(tr("The labels in “{column}”", column=column), caption, figure, finding=finding)


def themes(study: Study) -> Iterator[Item]:
    found, corpus = study.themes, study.corpus
    compared = [each for groups in (study.periods, study.groups) if (each := _themes_across(study, groups))]
    section = study.section("themes", *_theme_procedures(study))
    sizes, order = found.sizes(), np.argsort(-found.sizes(), kind="stable").tolist()
    finding = tr(
        "The texts fall into {size:,} themes. The largest are {themes}.",
        size=len(sizes),
        themes=_with_shares(found.names, sizes, len(corpus))[:_NAMED],
    )
    sentences = [finding, tr("Each text is in one theme, and the quotes are those that are most typical of it.")]
    if outside := len(corpus) - int(sizes.sum()):
        sentences.append(tr_plural("{count:,} text is in no theme.", "{count:,} texts are in no theme.", outside))
    if len(order) > _MOST_DESCRIBED:
        sentences.append(tr("The {size:,} largest are described below.", size=_MOST_DESCRIBED))
    yield section.item(caption=" ".join(sentences), finding=finding)
    drawn = order[:_MOST_BARS]
    figure = _size_bars(found.names, sizes, len(corpus), drawn, list(map(class_colour, drawn)))
    yield section.item(tr("The size of each theme"), figure=figure)
    for number, theme in enumerate(order[:_MOST_DESCRIBED], 1):
        size = tr_plural(
            "This theme has {count:,} text, which is {share:.1%} of all. Its typical terms are {terms}.",
            "This theme has {count:,} texts, which is {share:.1%} of all. Its typical terms are {terms}.",
            sizes[theme],
            share=sizes[theme] / len(corpus),
            terms=in_quotes(found.terms[theme][:6]),
        )
        verdicts = [_of_one_theme(each.changes, theme) for each in compared]
        title = tr("Theme {number}: {name}", number=number, name=found.names[theme])
        quotes = study.quotes(found.examples(corpus, theme, _QUOTES))
        yield section.item(title, joined("\n", [size, *verdicts]), quotes=quotes)


def _of_one_theme(changes: Changes, theme: int) -> Message:
    finding = changes.finding_of(theme)
    if changes.groups.over_time and finding.is_clear:
        return wording.sentence(changes, finding)
    if changes.groups.over_time:
        return Message("Its share shows no clear change over time.")
    return Message("By “{column}”: {verdict}.", column=changes.groups.column, verdict=wording.verdict(changes, finding))


def changes(study: Study) -> Iterator[Item]:
    if periods := study.periods:
        yield from _comparisons(study, "changes", periods, study.plan.date)


def groups(study: Study) -> Iterator[Item]:
    if found := study.groups:
        yield from _comparisons(study, "groups", found, study.plan.by)


def _comparisons(study: Study, part: str, groups: Groups, column: str) -> Iterator[Item]:
    is_own = part == "groups" and study.by_label
    of_terms = term_changes(study.corpus, study.terms, study.tokens.lengths, groups, study.units)
    kinds = [None if is_own else _labels_across(study, groups), _themes_across(study, groups)]
    compared = [*filter(None, kinds), _Compared(tr("Terms"), of_terms, None, (study.prepared,))]
    tests = wording.procedure(*(each.changes for each in compared))
    opening = (
        tr("The texts were compared over time, by the column “{column}”.", column=column)
        if groups.over_time
        else tr("The texts were compared between the groups in the column “{column}”.", column=column)
    )
    caption = joined(" ", [opening, *groups.notices, wording.explanation(compared[-2 % len(compared)].changes)])
    yield study.section(part, tests).item(caption=caption)
    for each in compared:
        yield from _comparison(study, study.section(part, *each.procedures, tests), each, column)
    if groups.over_time and (mix := _changing_mix(study, groups)):
        yield study.section(part, tests).item(tr("A caution"), mix, finding=mix)


def _comparison(study: Study, section: Section, compared: _Compared, column: str) -> Iterator[Item]:
    changes, over_time = compared.changes, compared.changes.groups.over_time
    clear, values = changes.clear, {"kind": compared.title, "column": column}
    title = tr("{kind} over time", kind=compared.title) if over_time else tr("{kind} by “{column}”", **values)
    count = tr(
        "A clear verdict was reached for {clear:,} of {size:,}.",
        size=len(changes.names),
        clear=len(clear),
    )
    leading = _leading(clear, _NAMED)
    sentences: list[object] = [joined(" ", [*changes.notices, *filter(None, [changes.correction]), count])]
    sentences += [wording.sentence(changes, finding) for finding in leading]
    quotes = study.quotes(_examples(study, changes, leading[0])) if leading and over_time else ()
    if quotes:
        sentences.append(
            tr("These are some of the texts behind “{name}”:", name=wording.name(changes, leading[0].item))
        )
    finding = tr("{title}: {verdicts}", title=title, verdicts=_in_brief(changes))
    in_summary = compared.colour is not None or "themes" not in study.plan.parts
    yield section.item(title, joined("\n", sentences), quotes=quotes, finding=finding * in_summary)
    if changes.of_terms and not over_time:
        if clear:
            yield section.item(tr("The terms that each group uses clearly more"), grid=_terms_by_group(changes))
        return
    if drawn := [
        finding.item for finding in _leading(clear, _DRAWN if len(changes.groups.names) <= 12 or over_time else 2)
    ]:
        colours = [
            compared.colour(item) if compared.colour else class_colour(place) for place, item in enumerate(drawn)
        ]
        caption = tr("These have the largest clear differences. The lines through the points are 95% intervals.")
        if over_time and len(changes.groups.partial):
            caption += " " + tr("A hollow point is a period that the dates cover only in part.")
        yield section.item(title, caption, shares_figure(changes, drawn, colours))
    if shown := changes.findings if len(changes.names) <= 2 * _LISTED else _leading(clear, _LISTED):
        unit = wording.MEASURE_TITLES[changes.measure]
        caption = tr("{measure}, with its 95% interval in brackets.", measure=unit)
        yield section.item(title, caption, grid=grid_of(wording.verdict_table(changes, shown)))


def _changing_mix(study: Study, periods: Groups) -> str:
    """Returns a warning if the texts come from other groups as time passes, since that alone can look like a trend."""
    with suppress(InputError):
        if (groups := study.groups) and not study.by_label:
            mix = theme_changes(study.corpus, groups.members, periods, study.units)
            if mix.clear:
                return tr(
                    "The mix of groups in “{column}” changes over time, most of all for “{group}”. A change in the "
                    "texts may come from that alone.",
                    column=groups.column,
                    group=groups.titles[max(mix.clear, key=lambda finding: finding.size).item],
                )
    return ""


def _labels_across(study: Study, groups: Groups) -> _Compared | None:
    if not study.corpus.labels.classes:
        return None
    with suppress(InputError):  # The labels are too few, or do not speak for the corpus.
        found = label_changes(study.corpus, groups, study.units, study.sample, study.probabilities)
        return _Compared(tr("Labels"), found, lambda code: label_colour(study.corpus.labels, code), ())
    return None


def _themes_across(study: Study, groups: Groups | None) -> _Compared | None:
    if groups and "themes" in study.plan.parts:
        with suppress(InputError):  # The section on themes, or that on terms, gives the reason.
            return _Compared(tr("Themes"), study.changes_of_themes(groups), class_colour, _theme_procedures(study))
    return None


def _theme_procedures(study: Study) -> tuple[Procedure, ...]:
    return *study.prepared_for(study.themes), study.themes.procedure


def _leading(clear: Sequence[Finding], count: int) -> list[Finding]:
    """Returns the biggest findings. Half of the places go to what is rising, since readers ask for that first."""
    rising = [each for each in clear if each.verdict in (Verdict.NEW, Verdict.RISING)][: (count + 1) // 2]
    return list(dict.fromkeys([*rising, *clear]))[:count]


def _in_brief(changes: Changes) -> Message:
    """Returns the main verdicts in a line, for the summary."""

    def named(*verdicts: Verdict) -> list[Message]:
        return [_with_change(changes, each) for each in changes.clear if each.verdict in verdicts]

    if not changes.groups.over_time:
        higher = [
            Message(
                "“{name}” stands out in “{group}”.",
                name=wording.name(changes, each.item),
                group=changes.groups.titles[max(each.higher, key=changes.tested.shares.share[:, each.item].item)],
            )
            for each in changes.clear
            if each.higher
        ]
        return joined(" ", higher[:_NAMED]) if higher else Message("Nothing is clearly commoner in one group.")
    rising, falling, peaks = named(Verdict.NEW, Verdict.RISING), named(Verdict.FALLING), named(Verdict.PEAK)
    sentences = [
        Message.plural("{names} is rising.", "{names} are rising.", len(rising), names=listed(rising, _NAMED))
        if rising
        else Message("Nothing is clearly rising.")
    ]
    if falling:
        names = listed(falling, _NAMED)
        sentences.append(Message.plural("{names} is falling.", "{names} are falling.", len(falling), names=names))
    if peaks and not rising:
        sentences.append(Message("{names} had a peak.", names=listed(peaks, _NAMED)))
    return joined(" ", sentences)


def _with_change(changes: Changes, finding: Finding) -> Message:
    name = shortened(str(wording.name(changes, finding.item)), 60)
    if changes.measure is Measure.RATE or finding.verdict is Verdict.PEAK:
        return quoted(name)
    if finding.verdict is Verdict.FALLING:
        return Message("“{name}” (down {points:.1f} points)", name=name, points=100 * finding.size)
    return Message("“{name}” (up {points:.1f} points)", name=name, points=100 * finding.size)


def _examples(study: Study, changes: Changes, finding: Finding) -> Ints:
    """Returns two different texts of a usual length, from the periods that show the finding."""
    positions = changes.positions(finding)
    positions = positions[np.unique(study.units[positions], return_index=True)[1]]
    lengths = study.corpus.texts.gather(positions).str.len_chars().to_numpy().astype(int)
    return (
        positions[np.argsort(np.abs(lengths - np.median(lengths)), kind="stable")[:2]] if len(positions) else positions
    )


def _terms_by_group(changes: Changes) -> Grid:
    gaps, rows = changes.tested.shares.share - changes.tested.others.share, []
    for group, title in enumerate(changes.groups.titles):
        items = sorted((each.item for each in changes.clear if group in each.higher), key=lambda at: -gaps[group, at])
        rows.append([str(title), tr(", ").join(changes.names[item] for item in items[:_TERMS_A_GROUP]) or "–"])
    return Grid([tr("Group"), tr("Terms, the largest difference first")], rows, (0, 1))


def _with_shares(names: Sequence[str], sizes: Ints, total: int) -> list[Message]:
    return [
        Message("“{name}” ({share:.0%})", name=shortened(names[code], 60), share=sizes[code] / total)
        for code in np.argsort(-sizes, kind="stable")
    ]


def _size_bars(names: Sequence[str], sizes: Ints, total: int, codes: list[int], colours: list[str]) -> go.Figure:
    counts = sizes[codes].tolist()
    figure = term_bars([names[code] for code in codes], counts, [""] * len(codes), tr("Texts"), ",", colours)
    figure.update_traces(text=[f"{count:,} ({count / total:.1%})" for count in counts])
    figure.update_yaxes(ticktext=[chart_label(names[code], 48) for code in codes], range=[len(codes) - 0.5, -0.5])
    return figure.update_layout(height=60 + 24 * len(codes))
