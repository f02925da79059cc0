"""Make `save_pretrained` and `push_to_hub`, of a model or a pipeline, give what `arheadline publish` does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from transformers import PreTrainedModel

from ..corpus.disk import temporary_folder
from ..inference.checkpoints import NO_HUB_KERNELS, weights_digest
from ..inference.pipeline import HeadlinePipeline
from ..modeling.metadata import Metadata
from ..provenance.credits import corpora_of
from ..provenance.origin import Origin
from ..provenance.records import read_json

_PUSHING_KEYS = ("repo_id", "commit_message", "private", "token", "revision", "create_pr")


class Publishable(PreTrainedModel):
    """Stands before a network's class. Exporting is imported where it is used, to keep loading quick."""

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        loaded = super().from_pretrained(*args, **NO_HUB_KERNELS | kwargs)
        model = loaded[0] if kwargs.get("output_loading_info") else loaded
        origin = Metadata.of(model.config).origin or {}
        if "weights_digest" not in origin:  # so that training from here on shows
            model.config.origin = {**origin, "weights_digest": weights_digest(model)}
        model.add_model_tags(_data_tags(model))  # which are all that a stock `Trainer` puts in its own card
        return loaded

    def save_pretrained(
        self,
        save_directory: str | Path,
        is_main_process: bool = True,
        push_to_hub: bool = False,
        **kwargs: Any,
    ) -> None:
        """Also write the code, the tokenizer and the card."""
        from .card import CardOptions
        from .export import complete_saved

        folder = Path(save_directory)
        earlier = Origin.of(read_json(folder / "config.json"))
        pushing = {name: kwargs.pop(name) for name in _PUSHING_KEYS if name in kwargs}
        super().save_pretrained(folder, is_main_process, **kwargs)
        # A run of ours is still changing its model, and an adapter that is not merged is no whole model.
        is_whole = Origin.of(vars(self.config)).weights_digest and not hasattr(self, "peft_config")
        if is_whole and folder.is_dir() and self.should_save_on_this_rank(is_main_process):
            complete_saved(self, folder, CardOptions(), earlier)
        if push_to_hub and self.should_save_on_this_rank(is_main_process):
            self.push_to_hub(pushing.pop("repo_id", folder.name), **pushing)

    def push_to_hub(
        self,
        repo_id: str,
        *,
        commit_message: str | None = None,
        private: bool | None = None,
        token: bool | str | None = None,
        revision: str | None = None,
        max_shard_size: int | str = "50GB",
        tags: Sequence[str] | None = None,
        license: str | None = None,
        trained_on: Sequence[str] = (),
        tokenizer: Any = None,
        **commit: Any,
    ) -> CommitInfo:
        """A new repository is private by default. `license` and `trained_on` are `publish`'s."""
        from .card import CardOptions
        from .export import complete_saved
        from .hub import Repository

        if hasattr(self, "peft_config"):
            raise ValueError("merge the adapter into the model first, as with `merge_and_unload()`")
        repository = Repository(
            repo_id, private is False, token if isinstance(token, str) else None, revision
        )
        own_tags = [tag for tag in self.model_tags or () if tag not in _data_tags(self)]
        options = CardOptions(repo_id, license, tuple(trained_on), tags=(*own_tags, *(tags or ())))
        with temporary_folder("the model") as folder:
            PreTrainedModel.save_pretrained(self, folder, max_shard_size=max_shard_size)
            if tokenizer is not None:
                tokenizer.save_pretrained(folder)
            complete_saved(self, folder, options)
            return repository.publish(folder, commit_message, **commit)


class PublishablePipeline(HeadlinePipeline):
    """The stock `push_to_hub` would put a generic card in place of the model's."""

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> CommitInfo:
        if not Metadata.of(self.model.config).trained_here:
            return super().push_to_hub(repo_id, **kwargs)
        return Publishable.push_to_hub(self.model, repo_id, tokenizer=self.tokenizer, **kwargs)


def _data_tags(model: Any) -> list[str]:
    corpora = corpora_of(Origin.of(vars(model.config)).corpora)
    licences = [f"license:{corpus.license}" for corpus in corpora if corpus.binds_models]
    return [*licences[:1], *(f"dataset:{corpus.hub_id}" for corpus in corpora if corpus.hub_id)]
