"""One module a lesson. Each lists its `EXPERIMENTS` under the ids of the parts in its text."""
