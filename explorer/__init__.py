"""Everything built on the strategy core: data, maps, the benchmark, figures and the app."""
