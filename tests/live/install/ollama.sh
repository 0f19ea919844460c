#!/usr/bin/env bash
# Install Ollama's CPU build and the weights of a small model. The live tests import the weights themselves.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/ollama
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge \
  'ollama=0.24.0=cpu*'
../../.venv/bin/python -m venv python
python/bin/pip install --quiet huggingface-hub
python/bin/hf download --quiet HuggingFaceTB/SmolLM2-135M-Instruct --local-dir weights \
  config.json generation_config.json model.safetensors \
  tokenizer.json tokenizer_config.json special_tokens_map.json
cp "$script" installed
