#!/usr/bin/env bash
# Install Ollama's CPU build and the weights of a small model. The live tests import the weights themselves.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda 'ollama=0.24.0=cpu*'
from_pip huggingface-hub
python/bin/hf download --quiet HuggingFaceTB/SmolLM2-135M-Instruct --local-dir weights \
  config.json generation_config.json model.safetensors \
  tokenizer.json tokenizer_config.json special_tokens_map.json
mark_installed
