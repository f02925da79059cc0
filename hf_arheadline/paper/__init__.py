"""Train the systems of "Generating Arabic News Headlines" side by side, and write its table again."""
