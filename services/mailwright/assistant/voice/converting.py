"""Converts Whisper's safetensors for CTranslate2, at int8. CTranslate2's own converter would need PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open

from mailwright.assistant.voice.files import CONFIG, GENERATION, TOKENIZER, WEIGHTS


def convert(source: Path, target: Path) -> None:
    config, generation, tokenizer = (json.loads((source / one).read_bytes()) for one in (CONFIG, GENERATION, TOKENIZER))
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(config[size] for size in sizes))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    numbers = tokenizer["model"]["vocab"] | {one["content"]: one["id"] for one in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(numbers, key=numbers.__getitem__))
    _WeightReader(source / WEIGHTS).fill(spec)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


class _WeightReader:
    def __init__(self, file: Path) -> None:
        self._file = file

    def fill(self, spec: Any) -> None:
        self._layer(spec.encoder.conv1, "encoder.conv1")
        self._layer(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._read("decoder.embed_tokens.weight")
        for name, part in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            part.position_encodings.encodings = self._read(f"{name}.embed_positions.weight")
            self._norm(part.layer_norm, f"{name}.layer_norm")
            for number, layer in enumerate(part.layer):
                at = f"{name}.layers.{number}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("qkv",))
                if name == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q", "kv"))
                self._layer(layer.ffn.linear_0, f"{at}.fc1")
                self._layer(layer.ffn.linear_1, f"{at}.fc2")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")

    def _attention(self, spec: Any, name: str, groups: tuple[str, ...]) -> None:
        """Fill an attention layer, whose projections of queries, keys and values are joined in these groups."""
        biases = {one: self._read(f"{name}.{one}_proj.bias") for one in "qv"}
        biases["k"] = np.zeros_like(biases["q"])
        for linear, group in zip(spec.linear[:-1], groups, strict=True):
            linear.weight = np.concatenate([self._read(f"{name}.{one}_proj.weight") for one in group])
            linear.bias = np.concatenate([biases[one] for one in group])
        self._layer(spec.linear[-1], f"{name}.out_proj")
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _layer(self, spec: Any, name: str) -> None:
        spec.weight, spec.bias = self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> NDArray[np.float32]:
        # Opened for each tensor, since a file that stays mapped would double the memory.
        with safe_open(self._file, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"model.{name}"), np.float32)
