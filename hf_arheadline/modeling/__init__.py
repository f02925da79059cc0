"""Configs, networks, search and pipeline: flat, so that these files can be saved with a model."""
