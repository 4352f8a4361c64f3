"""Background work on Dask, with progress and Cancel."""
