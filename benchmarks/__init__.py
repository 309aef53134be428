"""Timings and accuracy against peers. Run a module with `python -m benchmarks.<name>`."""
