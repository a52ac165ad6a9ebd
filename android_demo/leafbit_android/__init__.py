"""Builds the field app round a model. Its sources are in `app/`."""
