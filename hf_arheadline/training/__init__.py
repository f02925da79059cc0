"""Recipes, model builders and the trainer."""
