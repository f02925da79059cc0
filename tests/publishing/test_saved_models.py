"""What earlier versions saved must load to the same output."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from hf_arheadline.errors import InputError
from hf_arheadline.inference.loading import load_model, load_pipeline
from hf_arheadline.modeling.articles import ArticleTokenizer
from hf_arheadline.shipping import CUSTOM_NETWORKS

FOLDERS = sorted((Path(__file__).parents[1] / "fixtures" / "models").iterdir())


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("name", [folder.name for folder in FOLDERS])
def test_a_saved_model_gives_its_recorded_output(saved, name):
    model, tokenizer = load_model(str(saved / name))
    tokens = ArticleTokenizer.for_model(tokenizer, model.config)
    for row in json.loads((saved / name / "expected.json").read_bytes()):
        pair = tokenizer(row["article"], text_target=row["reference"], truncation=True)
        pair = pair.convert_to_tensors("pt", prepend_batch_axis=True)
        loss = model(input_ids=pair["input_ids"], labels=pair["labels"]).loss.item()
        assert loss == pytest.approx(row["loss"], abs=1e-3)
        article = tokens.read_raw(row["article"])
        (written,) = model.generate(torch.tensor([article.ids])).tolist()
        assert tokens.decode(written, article) == row["headline"]


def test_every_custom_architecture_has_a_saved_model():
    types = {json.loads((folder / "config.json").read_bytes())["model_type"] for folder in FOLDERS}
    assert types >= {model_class.config_class.model_type for model_class in CUSTOM_NETWORKS}


@pytest.mark.parametrize("name", ["pointer", "transformer"])
def test_a_later_format_is_refused(saved, tmp_path, name):
    config = shutil.copytree(saved / name, tmp_path / name) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99.*upgrade"):
        load_pipeline(str(config.parent))
