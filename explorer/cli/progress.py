from explorer.progress import progress_display  # noqa: F401 (LEAVING)
