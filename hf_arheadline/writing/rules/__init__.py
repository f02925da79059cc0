"""One kind of rule a file. Each takes a headline aligned with its article, and yields findings."""
