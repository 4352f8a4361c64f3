from tests.support.browser import Tab


def test_the_language_follows_the_browser_and_a_switch_changes_no_choice_and_loses_no_text(tab, browser, server):
    reader = Tab(browser, server, locale="ko-KR").open()
    page = reader.page
    page.get_by_text("파일당 최대 500MB").wait_for()
    assert page.locator("html").get_attribute("lang") == "ko"

    reader.click("열기").page.locator("summary", has_text="다른 말뭉치").click()
    reader.click("붙여넣기", "radio").page.locator("textarea").fill("not sent yet")
    reader.click("부분 집합", "radio").page.locator(".st-key-language button").click()
    reader.click("中文", "menuitem").click("概览", "radio")
    assert page.locator("html").get_attribute("lang") == "zh-Hans" and not reader.problems
    assert page.get_by_role("combobox", name="分隔符").input_value() == "逗号"
    assert page.locator("textarea").input_value() == "not sent yet"
