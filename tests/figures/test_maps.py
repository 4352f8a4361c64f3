import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import pdist

from textlab.corpus.dates import parse_dates
from textlab.figures.colours import Colouring
from textlab.figures.map_viewer.scene import Scene
from textlab.figures.map_viewer.still import map_figure
from textlab.figures.theme import class_colour
from textlab.reduce.regions import distinct_names

POINTS = np.random.default_rng(0).random((154, 3))
PLAIN = Colouring.plain(154)


def scene_of(points):
    return Scene.of(points, np.arange(len(points)))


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


def test_many_classes_have_no_legend_until_a_few_are_highlighted():
    colouring = Colouring.of_groups(np.arange(154) % 77, [f"c{code}" for code in range(77)])
    assert len(set(colouring.colours)) == 77 and scene_of(POINTS).look(colouring)["legend"] == []
    legend = scene_of(POINTS).look(colouring, highlighted=["c5", "c70"])["legend"]
    assert [entry["name"] for entry in legend] == ["c5", "c70", "Others"]


def test_a_hover_holds_the_start_of_its_document_on_one_line():
    scene = scene_of(POINTS[:2])
    texts = scene.described("", pl.Series([" late\n\tparcel ", "가" * 131]))["texts"]
    assert dict(zip(scene.positions, texts, strict=True)) == {0: "late parcel", 1: "가" * 130 + "…"}


def with_outliers(dimensions):
    """The first three points lie far beyond the others, which fill a unit square or cube."""
    points = POINTS[:, :dimensions].copy()
    points[[0, 1, 2], [0, 0, -1]] = 9, 10, -10
    return scene_of(points)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_outliers_are_out_of_the_opening_view_unless_opened_typed_or_found(dimensions):
    look = with_outliers(dimensions).look
    assert look(PLAIN)["ranges"][0] == pytest.approx((-0.04, 1.04), abs=0.03) and look(PLAIN)["outside"] == 3
    assert look(PLAIN, whole=True)["outside"] == 0
    assert look(PLAIN, selected=np.array([0, 1]))["outside"] == 1
    assert look(PLAIN, selected=np.arange(50))["outside"] == 3
    assert look(PLAIN, pin=(np.array([11, 0.5, 0.5])[:dimensions], "far"))["outside"] == 1
    assert look(Colouring.of_matches(np.arange(154) == 2))["outside"] == 2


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
    assert scene_of(points).look(Colouring.plain(len(points)))["outside"] == 0


def test_regions_that_would_share_a_name_take_further_terms():
    regions = ["oil prices crude", "cup win team", "oil prices crude opec", "prices oil crude", "", "", "tax", "tax"]
    terms = [words.split() for words in regions]
    rest = ["oil, prices, opec", "prices, oil (4)", "", "", "tax (7)", "tax (8)"]
    assert distinct_names(terms) == ["oil, prices, crude", "cup, win", *rest]
    assert distinct_names(terms, 3) == ["oil, prices, crude", "cup, win, team", *rest]


def test_a_column_is_grouped_whatever_its_letter_case_and_may_be_blank():
    assert Colouring.of_column(pl.Series(["North", "north ", "North", "south"])).codes.tolist() == [0, 0, 0, 1]
    assert Colouring.of_column(pl.Series(["", None])).codes.tolist() == [-1, -1]


def test_the_first_twenty_colours_can_be_told_apart():
    """The distance is in OKLab, where 0.02 is just noticeable."""
    rgb = np.array([list(bytes.fromhex(class_colour(code)[1:])) for code in range(20)]) / 255
    cones = np.cbrt(rgb**2.2 @ np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]]).T)
    lab = cones @ np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]]).T
    assert pdist(lab).min() > 0.085


def test_a_name_stands_beside_a_group_that_it_would_hide_and_on_one_that_it_would_not():
    random = np.random.default_rng(0)
    points = np.vstack([random.random((2000, 2)) * [0.5, 1], random.normal([0.85, 0.5], 0.002, (60, 2)), [[1, 1]]])
    scene, codes = scene_of(points), np.repeat([0, 1, 0], [2000, 60, 1])
    look = scene.look(Colouring.of_groups(codes, ["large", "small"])) | {
        "names": scene.names(codes, ["large", "small"])
    }
    (low, high), notes = look["ranges"][1], map_figure(scene, look).layout.annotations
    moved = [
        abs(note.y - (name["spot"][1] - low) / (high - low)) for note, name in zip(notes, look["names"], strict=True)
    ]
    assert moved[0] < 1e-6 and moved[1] > 0.02
