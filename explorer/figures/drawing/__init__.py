"""Layout and marks, in points at the printed size. Nothing here computes a result."""
