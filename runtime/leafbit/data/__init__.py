"""Labelled photos: finding, splitting, auditing and fetching them."""
