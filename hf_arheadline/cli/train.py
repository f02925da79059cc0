"""`arheadline train`: train a model from a recipe."""

from ..training.recipe import parse_recipe
from ..training.run import train


def main(argv: list[str]) -> None:
    recipe = parse_recipe(argv)
    results = train(recipe)
    if recipe.training.should_save:
        scores = [
            f"{name} {results[f'eval_{name}']:.2f}"
            for name in ("rougeL", "bleu")
            if f"eval_{name}" in results
        ]
        print(
            f"Saved {recipe.training.output_dir}"
            + (f". On validation: {', '.join(scores)}" if scores else "")
        )
