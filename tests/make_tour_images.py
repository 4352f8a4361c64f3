"""Takes the pictures of the tour, in every language or in some: `python -m tests.make_tour_images [LOCALE ...]`."""

import sys
import tempfile
from pathlib import Path

from tests.support.browser import Server, Tab, chromium
from tests.support.maps import plot_of
from textlab.core import scope
from textlab.core.messages import translated
from textlab.corpus.samples import REVIEW_SAMPLES

IMAGES = Path(__file__).parent.parent / "docs" / "images"
LABELLED_SAMPLES = {"en": "support", "ko": "korean", "zh": "chinese"}
CATEGORIES = {
    "en": """Late delivery: late, waited, hour
Food problem: cold, spilled, missing, wrong
Price: fee, coupon, expensive
Refund: refund, support
App problem: crash, login, update
Praise: friendly, easy, love""",
    "ko": """배달 지연: 늦다, 시간, 도착
음식 문제: 식다, 누락, 국물
가격: 배달비, 쿠폰, 비싸다
환불: 환불, 고객센터
앱 오류: 튕기다, 로그인, 업데이트
칭찬: 친절, 편하다, 감사""",
    "zh": """配送太慢: 超时, 等, 小时
餐品问题: 凉, 洒, 漏, 送错
价格: 配送费, 优惠券, 贵
退款: 退款, 客服
应用故障: 闪退, 登录, 更新
好评: 态度好, 方便, 礼貌""",
}


def take_pictures(browser, server, locale):
    tab, folder = Tab(browser, server, locale=locale).open(), IMAGES / locale
    page = tab.page

    def save(name):
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur(); document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
        assert not tab.settle().problems, tab.problems
        tab.screenshot(folder / f"{name}.png")

    def press(key, leads_to=""):
        page.locator(f".st-key-{key} button").click()
        page.wait_for_url(f"**/{leads_to}**")
        return tab.settle()

    save("start")
    press(f"sample-{REVIEW_SAMPLES[locale].id}")
    save("corpus")
    press("task-themes", "clusters")
    save("themes")
    plot_of(press("guide-step-1", "map"))
    save("map")
    tab.open()
    press("task-compare", "clusters")
    save("changes")
    tab.open()
    press("task-sort", "label").page.locator("textarea").fill(CATEGORIES[locale])
    tab.click(translated("Label the texts")).page.locator(".tl-category").first.wait_for()
    save("label")
    tab.view(translated("3 Improve"))
    save("improve")
    tab.open("report")
    press("start-findings")
    save("report")
    tab.open().page.get_by_text(translated("Load another corpus"), exact=True).click()
    tab.click(translated("Samples"), "tab")
    press(f"sample-{LABELLED_SAMPLES[locale]}")
    press("task-models", "train").click(translated("Compare all"))
    save("models")
    tab.open("lessons?lesson=tfidf")
    save("lesson")
    tab.context.close()


with tempfile.TemporaryDirectory() as home, Server(home, hub=Path(home) / "hub") as server, chromium() as browser:
    for locale in sys.argv[1:] or CATEGORIES:
        with scope.within(scope.Scope(locale=locale)):
            take_pictures(browser, server, locale)
