import html
from itertools import combinations

import numpy as np
import polars as pl
import pytest

from textlab.corpus.dates import parse_dates
from textlab.figures.colouring import Colouring
from textlab.figures.map import Drawing, count_out_of_view, scatter_map, standalone_html, with_pin, with_selection
from textlab.figures.map_names import Name, name_tags
from textlab.reduce.region_names import distinct_names

POINTS = np.random.default_rng(0).random((154, 3))


def drawing_of(colouring, dimensions=2):
    return Drawing.of(POINTS[:, :dimensions], np.arange(154), colouring)


def test_numbers_and_dates_are_shaded_in_their_own_order():
    numbers = Colouring.of_column(pl.Series([*map(str, range(1, 19)), "", "1000000"]))
    assert numbers.names[0] == "1 to 3" and numbers.names[-1] == "18 to 1000000"
    assert numbers.codes[18] == -1 and (np.diff(numbers.codes[:18]) >= 0).all()
    dates = Colouring.of_dates(parse_dates(pl.Series([f"{day}/01/2024" for day in range(30, 12, -1)])))
    assert dates.names[0] == "2024-01-13 to 2024-01-14" and dates.codes[-1] == 0


def test_a_column_of_few_values_gives_a_group_each():
    colouring = Colouring.of_column(pl.Series(["10", " 2", None, "2", ""]))
    assert (colouring.names, colouring.codes.tolist()) == (("2", "10"), [1, 0, -1, 0, -1])
    assert colouring.only(["10"]).codes.tolist() == [1, -1, -1, -1, -1]


def test_mistakes_are_drawn_over_right_answers_and_those_over_untested_rows():
    drawing = drawing_of(Colouring.of_mistakes(154, np.arange(100), np.arange(100) % 10 == 0))
    assert drawing.colouring.codes[drawing.positions].tolist() == [-1] * 54 + [1] * 90 + [0] * 10


def test_many_classes_have_no_legend_until_a_few_are_highlighted():
    colouring = Colouring.of_groups(np.arange(154) % 77, [f"c{code}" for code in range(77)], "")
    assert len(set(colouring.colours)) == 77 and len(scatter_map(drawing_of(colouring)).data) == 1
    highlighted = scatter_map(drawing_of(colouring.only(["c5", "c70"])))
    assert [trace.name for trace in highlighted.data[1:]] == ["c5", "c70", "Others"]


def test_each_hover_belongs_to_its_point_and_stays_text():
    texts = pl.Series([f"<b>{row}</b> $x$ %{{y}} #000012" for row in range(154)])
    drawing = drawing_of(Colouring.plain(154))
    trace = scatter_map(drawing, texts).data[0]
    assert trace.x.tolist() == POINTS[drawing.positions, 0].tolist()
    assert [html.unescape(text) for text in trace.text] == texts.gather(drawing.positions).to_list()
    assert not any(markup in trace.text[0] for markup in ("<", "$", "%{", "#0000"))


def test_crowded_names_move_apart_or_hide_and_long_ones_keep_their_ends():
    names = [Name(f"balance_not_updated_after_deposit_{number}", np.array([0.5, 0.5])) for number in range(9)]
    tags = name_tags(names, np.array([[0, 1], [0, 1]]), (600, 400))
    shifts = [tag["yshift"] for tag in tags if tag.get("visible", True)]
    assert len(shifts) == 3 and all(abs(first - second) >= 26 for first, second in combinations(shifts, 2))
    assert tags[0]["text"] == "balance_not_updated_<br>after_deposit_0"


def with_outliers(dimensions, colouring=None):
    """The first three points lie far beyond the others, which fill a unit square or cube."""
    points = POINTS[:, :dimensions].copy()
    points[[0, 1, 2], [0, 0, -1]] = 9, 10, -10
    return Drawing.of(points, np.arange(154), colouring or Colouring.plain(154))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_outliers_stay_where_they_are_but_out_of_the_opening_view(dimensions):
    drawing = with_outliers(dimensions)
    figure = scatter_map(drawing)
    axes = figure.layout.scene if dimensions == 3 else figure.layout
    assert axes.xaxis.range == pytest.approx((-0.04, 1.04), abs=0.03) and count_out_of_view(figure) == 3
    assert figure.data[0].x.tolist() == drawing.points[:, 0].tolist()
    assert "leaves out 3 outlying points" in standalone_html(figure, "Map")
    assert count_out_of_view(scatter_map(drawing, whole=True)) == 0


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_view_widens_for_outliers_that_are_opened_typed_or_found(dimensions):
    drawing = with_outliers(dimensions)
    assert count_out_of_view(with_selection(scatter_map(drawing), drawing, np.array([0, 1]))) == 1
    assert count_out_of_view(with_selection(scatter_map(drawing), drawing, np.arange(50))) == 3
    assert count_out_of_view(with_pin(scatter_map(drawing), np.array([11, 0.5, 0.5])[:dimensions], "far")) == 1
    assert count_out_of_view(scatter_map(with_outliers(dimensions, Colouring.of_matches(np.arange(154) == 2)))) == 2


@pytest.mark.parametrize(
    "points",
    [
        np.random.default_rng(0).normal(size=(20_000, 2)),
        np.vstack([POINTS[:40, :2], [[50, 50]]]),
        np.vstack([1e-8 * POINTS[:, :2], POINTS[:5, :2]]),
    ],
    ids=["a bell", "few points", "nearly all copies"],
)
def test_other_maps_open_whole(points):
    assert count_out_of_view(scatter_map(Drawing.of(points, np.arange(len(points)), Colouring.plain(len(points))))) == 0


def test_a_name_out_of_view_is_not_pushed_into_it():
    names = [Name("far", np.array([5, 0.5])), Name("near", np.array([1, 0.5]))]
    far, near = name_tags(names, np.array([[0, 1], [0, 1]]), (600, 400))
    assert far["visible"] is False and near["yshift"] == 0


def test_regions_that_would_share_a_name_take_further_terms():
    regions = ["oil prices crude", "cup win team", "oil prices crude opec", "prices oil crude", "", "", "tax", "tax"]
    terms = [words.split() for words in regions]
    rest = ["oil, prices, opec", "prices, oil (4)", "", "", "tax (7)", "tax (8)"]
    assert distinct_names(terms) == ["oil, prices, crude", "cup, win", *rest]
    assert distinct_names(terms, 3) == ["oil, prices, crude", "cup, win, team", *rest]


def test_a_selection_shows_in_two_and_three_dimensions():
    flat, solid = (drawing_of(Colouring.plain(154), dimensions) for dimensions in (2, 3))
    marked = with_selection(scatter_map(flat), flat, np.array([3, 9])).data[0].selectedpoints
    assert sorted(flat.positions[list(marked)]) == [3, 9]
    assert with_selection(scatter_map(flat), flat, np.array([3])).layout.annotations[-1].x == POINTS[3, 0]
    coloured = with_selection(scatter_map(solid), solid, np.array([3, 9])).data[0].marker.color > 0
    assert sorted(solid.positions[coloured]) == [3, 9]
