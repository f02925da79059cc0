"""What a family of models tells the rest of training, and the recipe that holds one."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from datasets import Dataset
from torch import Tensor, nn
from transformers import GenerationConfig

from ...errors import InputError
from ...modeling.metadata import Metadata
from ..arguments import DataArguments, HeadlineTrainingArguments, LoraArguments, key

LORA_RANK, LORA_ALPHA = 16, 32
# A pretrained vocabulary has shorter pieces than ours, and a sound headline may have a pair of them twice.
PIECES_READ, PIECES_NOT_REPEATED = 192, 4
_BY_MODEL_TYPE: dict[str, type["Family"]] = {}


class Built(NamedTuple):
    model: Any
    tokenizer: Any
    encoder_pieces: list[int] | None = None  # the rows kept of a pretrained encoder's vocabulary


@dataclass(frozen=True)
class Family:
    """A subclass's fields are its recipe keys, and its methods check them and build a model from them.

    Its class methods say how such a network trains, whether it was just built or is trained further.
    """

    model_types: ClassVar[tuple[str, ...]] = ()  # of the configs that it builds
    denoising_share = 0.0  # a key only in the families that can denoise

    architecture: str = key("pointer", "The family of the model.")
    length_penalty: float = key(1.0, "Saved with the model. Higher values give longer headlines.")
    no_repeat_ngram_size: int = key(2, "Saved with the model. No run of so many tokens is written twice.")

    def __init_subclass__(cls) -> None:
        _BY_MODEL_TYPE.update(dict.fromkeys(vars(cls).get("model_types", ()), cls))

    @property
    def base(self) -> str | None:
        """The folder or Hub id of the checkpoint that it starts from."""
        return None

    def check(self, recipe: "Recipe") -> None:
        """Refuse a recipe that cannot work, before any data is read."""
        if recipe.lora.use_peft and not self.base:
            raise InputError(
                f"LoRA adapts trained weights, and the architecture {self.architecture} starts from scratch. "
                "For a trained model: train finetune --model_name_or_path MODEL --use_peft true"
            )

    def build(self, rows: Dataset, recipe: "Recipe") -> Built:
        raise NotImplementedError

    def search_settings(self, model: Any) -> dict[str, Any]:
        return {"length_penalty": self.length_penalty, "no_repeat_ngram_size": self.no_repeat_ngram_size}

    def earlier_model(self) -> Any:
        """The headline model that the run starts as, and is compared with. None for a new one."""
        return None

    def is_frozen(self, name: str) -> bool:
        """Whether the keys leave this weight or layer as it is."""
        return False

    @classmethod
    def check_continuing(cls, recipe: "Recipe") -> None:
        """Refuse a recipe with which a saved model of this family cannot be trained further."""

    @classmethod
    def refit(cls, built: Built, rows: Dataset, recipe: "Recipe") -> None:
        """Fit a saved model to a new corpus, before it is trained further."""

    @classmethod
    def prepare(cls, model: Any) -> None:
        """Hold still what such a network must never learn."""

    @classmethod
    def is_pretrained(cls, config: Any, name: str) -> bool:
        """Whether this weight came from a checkpoint, so that the rate of new weights would wreck it."""
        return Metadata.of(config).pretrained_decoder

    @classmethod
    def risk(cls, model: Any, tokenizer: Any, inputs: dict[str, Tensor]) -> Tensor | int:
        """A further loss for the last `risk_share` of a run, as a mean over rows."""
        return 0

    @classmethod
    def lora_settings(cls, model: Any, inherited: set[str], recipe: "Recipe") -> dict[str, Any]:
        """Adapt every inherited linear layer but the output layer. New layers are trained whole."""
        layers = [
            name
            for name, module in model.named_modules()
            if isinstance(module, nn.Linear)
            and f"{name}.weight" in inherited
            and module is not model.get_output_embeddings()
            and not (".pooler." in name or recipe.model.is_frozen(f"{name}."))
        ]
        keys = recipe.lora
        return {
            "r": keys.lora_r or LORA_RANK,
            "lora_alpha": keys.lora_alpha or LORA_ALPHA,
            "lora_dropout": keys.lora_dropout,
            "target_modules": _ending_in(keys.lora_target_modules, layers),
        }


@dataclass(frozen=True)
class Recipe:
    data: DataArguments
    model: Family
    lora: LoraArguments
    training: HeadlineTrainingArguments
    resolved: dict[str, Any]  # the keys that repeat this run


def family_of(config: Any) -> type[Family]:
    """The family that builds such networks. Any other encoder-decoder trains in the default way."""
    return _BY_MODEL_TYPE.get(config.model_type, Family)


def special_token_settings(tokenizer: Any, start: int) -> GenerationConfig:
    never = {index for index, token in tokenizer.added_tokens_decoder.items() if token.special}
    return GenerationConfig(
        decoder_start_token_id=start,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
        suppress_tokens=sorted(never - {tokenizer.eos_token_id}),
    )


def check_positions(most: int, source_length: int, recipe: Recipe) -> None:
    if max(source_length, recipe.data.max_target_length + 1) > most:
        raise InputError(f"{recipe.model.base} takes no source or target of more than {most} tokens")


def _ending_in(endings: list[str] | None, layers: list[str]) -> list[str]:
    if not endings or endings == ["all-linear"]:
        return layers
    targets = []
    for ending in endings:
        if not (found := [name for name in layers if f".{name}".endswith(f".{ending}")]):
            choices = ", ".join(sorted({name.rpartition(".")[2] for name in layers}))
            raise InputError(f"lora_target_modules: no layer {ending} can take LoRA. These can: {choices}")
        targets += found
    return targets
