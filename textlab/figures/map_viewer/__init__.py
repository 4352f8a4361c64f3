"""A map of documents on a plain canvas, for the Map page and as a file of its own.

Plotly takes seconds over 20,000 points where there is no graphics card, and starts again at each change of colour.
"""

import json
from pathlib import Path
from typing import Any

from textlab.core import Message
from textlab.core.escaping import for_html
from textlab.core.messages import language_tag, tr

_HERE = Path(__file__).parent
SCRIPT = "\n".join((_HERE / f"{name}.js").read_text("utf-8") for name in ("camera", "painting", "viewer"))
STYLE = (_HERE / "viewer.css").read_text("utf-8")


def standalone_html(points: dict[str, Any], look: dict[str, Any], title: str, note: Message | None = None) -> str:
    """Returns the map as one HTML file that needs no network."""
    # Within a script element, "</script>" in a document would end it.
    content = json.dumps([points, look], ensure_ascii=False).replace("<", "\\u003c")
    hint = f"{tr('Hover over a point to read its document.')} {note or ''}"
    return f"""<!doctype html>
<html lang="{language_tag()}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{for_html(title)}</title>
<style>{STYLE}
body {{ margin: 1rem 1.5rem; font-family: system-ui, sans-serif; --map-height: calc(100vh - 6.5rem); }}
h1 {{ margin: 0; font-size: 1.3rem; }} p {{ margin: 0.2rem 0 0.8rem; font-size: 0.875rem; opacity: 0.7; }}</style>
<h1>{for_html(title)}</h1><p>{for_html(hint)}</p>
<script type="application/json">{content}</script>
<script type="module">{SCRIPT}
new Viewer(document.body).show(...JSON.parse(document.scripts[0].textContent));</script>
</html>"""
