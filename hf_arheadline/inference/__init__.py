"""Loading a model and writing headlines for a stream of articles."""
