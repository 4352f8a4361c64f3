"""Results as Plotly figures, in one theme. Users' text goes through core.literal."""
