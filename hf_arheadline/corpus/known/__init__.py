"""Public corpora that can be named in place of a path."""
