"""The Explore page: one run of each strategy, step by step."""
