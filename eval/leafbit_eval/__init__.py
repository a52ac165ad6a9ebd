"""Measures accuracy and latency on each target, and says which file to ship."""
