"""Runs axe-core on every page, in both themes: `make accessibility`, or `python -m tests.accessibility AXE_SCRIPT`."""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support.browser import Server, Tab, chromium
from textlab.ui.components.navigation import TITLES

PLACES = [*TITLES, "lessons?lesson=tfidf", "lessons?lesson=tfidf&view=experiment"]
RUN = """async () => {
    const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] });
    const cause = (node) => node.failureSummary.split("\\n")[1].trim();
    return violations.flatMap((rule) => rule.nodes.map((node) => [rule.id, node.html.slice(0, 200), cause(node)]));
}"""
NOT_OURS = {"list", "listitem"}
"""Streamlit's menu puts other elements between its list and the list's items."""


def views_of(tab):
    """Opens each of a page's own tabs in turn."""
    yield
    group = tab.page.get_by_test_id("stMain").get_by_role("radiogroup", name="View").first
    for place in range(group.get_by_role("radio").count()):
        if not (view := group.get_by_role("radio").nth(place)).is_checked():
            view.click()
            yield tab.settle()


def main(axe):
    faults = defaultdict(set)
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        command = (sys.executable, "-m", "textlab", "--class", "--no-browser", "--port")
        with Server(home, command, hub=Path(home) / "hub") as server:
            tab = Tab(browser, server).open("train", owner=True).click("Use the sample")
            tab.page.get_by_role("button", name="Train", exact=True).click()
            tab.settle().open("report").click("Write the default report").open("tagging").click("Open")
            for theme in ("light", "dark"):
                tab.page.emulate_media(color_scheme=theme)
                for place in PLACES:
                    tab.open(place.removeprefix("corpus")).page.evaluate(Path(axe).read_text("utf-8"))
                    for _ in views_of(tab):
                        tab.page.mouse.move(0, 0)
                        for rule, element, cause in tab.page.evaluate(RUN):
                            if not (rule in NOT_OURS and "st-emotion-cache" in element):
                                faults[rule, element, cause].add(f"{place} ({theme})")
    for (rule, element, cause), places in sorted(faults.items()):
        print(rule, element, cause, ", ".join(sorted(places)[:3]), sep="\t")
    print(f"{len(faults)} different faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
