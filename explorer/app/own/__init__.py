"""A user's own table. It is held in memory for its tab, and goes nowhere else."""
