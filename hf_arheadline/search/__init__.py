"""The beam search and its engines."""
