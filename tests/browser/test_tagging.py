HOSTILE = "<img src=http://example.org/x.png> ![a](http://example.org/y.png) Dr. Laura Benson left."


def test_training_reading_mistakes_and_saving_a_tagger(tab, tmp_path):
    page = tab.open("tagging").click("Open").page
    page.locator("mark", has_text="Lisbon").wait_for()
    page.get_by_role("textbox", name="Text to tag").fill(HOSTILE)
    page.keyboard.press("Control+Enter")
    page.locator(".tl-tagged", has_text="<img src=http://example.org/x.png>").wait_for()

    tab.open("tagging")
    assert "Laura BensonPERSON" in page.locator(".tl-tagged").text_content()
    tab.click("Scores", role="radio")
    bar = page.locator(".barlayer .point").first.bounding_box()
    page.mouse.click(bar["x"] + 40, bar["y"] + bar["height"] / 2, delay=100)
    page.locator(".tl-compared .tl-differs", has_text="PLACE").first.wait_for()

    with page.expect_download() as download:
        page.get_by_role("button", name="Save the model").click()
    download.value.save_as(tmp_path / "names.textlab")
    tab.click("Load data or a model")
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").last.set_input_files(tmp_path / "names.textlab")
    page.get_by_text("Trained on 161 different sentences of English news").wait_for()
    assert tab.settle().problems == []
