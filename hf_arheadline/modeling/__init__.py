"""Configs, networks, search and pipeline: flat, because these files are saved with a model."""
