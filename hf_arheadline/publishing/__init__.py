"""Export a model with its code and its card, and upload it to the Hub."""
