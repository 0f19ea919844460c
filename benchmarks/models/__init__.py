"""Generated workflows that the benchmarks time."""
