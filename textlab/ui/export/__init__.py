"""Taking a run away from the Evaluate page."""
