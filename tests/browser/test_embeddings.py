from tests.support.corpora import TOPIC_WORDS, tiny_corpus
from textlab.embeddings.static import library

MARKUP = "<img src=http://example.org/x.png> ![a](http://example.org/y.png)"


def click_on(tab, mark):
    """Plotly lays a sheet over its marks, so the mouse goes to the mark's place."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)


def test_charts_lead_to_documents_and_the_vectors_download(tab, tmp_path):
    table = tiny_corpus(90).table
    table.with_columns(table["text"] + " <b>now</b>", table["label"] + MARKUP).write_csv(tmp_path / "tickets.csv")
    page = tab.load_corpus(tmp_path / "tickets.csv").go("Embeddings").page
    page.get_by_role("textbox", name="Word").fill("Parcel")
    page.keyboard.press("Enter")
    page.locator(".tl-concordance mark", has_text="parcel").first.wait_for()

    nearest = tab.settle().page.locator(".ytick").first.text_content()
    assert nearest in TOPIC_WORDS["delivery"].split()
    click_on(tab, page.locator(".bars .point path").first)
    page.locator(".tl-concordance mark", has_text=nearest).first.wait_for()
    assert "<b>now</b>" in tab.text

    tab.view("Heat map")
    first, second = page.get_by_role("textbox").input_value().split()[:2]
    click_on(tab, page.locator(".scatterlayer .point").nth(1))
    page.get_by_text(f"Documents with “{first}” and “{second}”").wait_for()

    tab.view("Word map")
    assert "billing<img" in "".join(page.locator(".legendtext").all_text_contents())
    click_on(tab, page.locator(".scatterlayer .point").last)
    page.locator(".tl-concordance mark").first.wait_for()

    tab.view("Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Binary").click()
    assert "parcel" in library.load_path(download.value.path()).vectors.words
