"""leafbit beside its peers. Run from `eval/`, as `python -m benchmarks.NAME`. Not installed."""
