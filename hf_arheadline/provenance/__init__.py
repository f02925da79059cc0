"""What a model was trained on, and under which terms."""
