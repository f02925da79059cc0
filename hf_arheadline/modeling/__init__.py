"""Configs and networks, and what a saved model says about itself."""
