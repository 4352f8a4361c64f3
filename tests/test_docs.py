import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_architecture_example_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["model"].classes == ("pay", "post")
