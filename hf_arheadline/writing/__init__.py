"""Cleaning, controls, the rules about facts, and the writer that asks a search. Nothing here needs torch."""
