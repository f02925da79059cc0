"""The code in a published model must outlast the transformers that it was published with."""

import ast
import inspect
import re
import sys

import pytest
import torch
import transformers

from hf_arheadline.shipping import CUSTOM_NETWORKS, ship_code

# Despite the underscore, transformers documents these as what a subclass defines.
HOOKS = {"_init_weights", "_forward", "_sanitize_parameters"}
BASES = ("Pipeline", "PreTrainedModel", "PreTrainedConfig", "GenerationMixin", "GenerationConfig")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    for network in CUSTOM_NETWORKS:
        ship_code(folder, network.config_class.model_type)
    return [(file.name, node) for file in folder.iterdir() for node in ast.walk(ast.parse(file.read_bytes()))]


def names_used(node):
    match node:
        case ast.Attribute(attr=name) | ast.Constant(value=str(name)):
            return [name]
        case ast.ClassDef(body=body):
            return [method.name for method in body if isinstance(method, ast.FunctionDef)]
        case ast.ImportFrom(module=str(module), level=0):
            return [*module.split("."), *(alias.name for alias in node.names)]
    return []


def test_it_uses_no_private_name_of_transformers(shipped):
    sources = "".join(inspect.getsource(inspect.getmodule(getattr(transformers, name))) for name in BASES)
    private = set(re.findall(r"(?:\.|def )(_[a-zA-Z]\w*)", sources)) - HOOKS - set(dir(torch.nn.Module()))
    assert {"_get_default_generation_params", "_is_hf_initialized", "_batch_size"} <= private
    assert not {(file, name) for file, node in shipped for name in names_used(node) if name in private}


def test_it_imports_only_what_transformers_copies_or_needs(shipped):
    """It finds siblings by `from .name import`, and demands every library that a statement names."""
    libraries = {"torch", "transformers", "tokenizers", "safetensors", "numpy", "regex", "huggingface_hub"}
    for file, node in shipped:
        if isinstance(node, ast.ImportFrom) and node.level:
            assert node.module, file
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
            assert {name.split(".")[0] for name in names} <= libraries | sys.stdlib_module_names, file
