"""A tab's state, and what each action does to it. Nothing here draws, or needs a browser."""
