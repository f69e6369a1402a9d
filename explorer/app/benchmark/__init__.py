"""The Benchmark page: a results file, finished or still being written."""
