"""`arheadline train`: train a model from a recipe."""

from ..training.recipe import parse_recipe
from ..training.run import train
from ..training.validation import describe


def main(argv: list[str]) -> None:
    recipe = parse_recipe(argv)
    results = train(recipe)
    if recipe.training.should_save:
        print(f"Saved {recipe.training.output_dir}", *describe(results), sep="\n")
