"""Exports as files: their formats, their recipe, and writing them without harm."""
