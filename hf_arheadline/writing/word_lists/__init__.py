"""The words that the rules know. Each list is plain Arabic, and is folded when it is read."""
