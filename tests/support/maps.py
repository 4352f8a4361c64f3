"""Using a map with the mouse. `slot` is "first" or "second"."""

_SPOTS = """plot => {
    const { x, y } = plot._fullData[0], { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
    return Array.from(x, (_, i) => [box.x + xaxis._offset + xaxis.d2p(x[i]), box.y + yaxis._offset + yaxis.d2p(y[i])]);
}"""


def plot_of(tab, slot="first"):
    plot = tab.page.locator(f".st-key-map-{slot}-chart .js-plotly-plot")
    plot.locator("canvas").first.wait_for()
    return plot


def spots_of(tab, slot="first"):
    """Where each point of a flat map lies on the screen."""
    return plot_of(tab, slot).evaluate(_SPOTS)


def draw_lasso(tab, corners):
    """It ends just by its start, as a careful hand's would."""
    mouse = tab.page.mouse
    mouse.move(*corners[0])
    mouse.down()
    for corner in (*corners[1:], (corners[0][0], corners[0][1] + 2)):
        mouse.move(*corner)
    mouse.up()


def hover(tab, spot):
    """Gives the lines of the label that appears."""
    tab.page.mouse.move(*spot, steps=2)
    lines = tab.page.locator(".hovertext .line")
    lines.first.wait_for()
    return lines.all_text_contents()
