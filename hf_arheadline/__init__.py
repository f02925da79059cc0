"""Train, score and run models that write Arabic news headlines."""
