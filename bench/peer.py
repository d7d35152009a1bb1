"""What the PyTorch peers share. Each reads a request a line, and answers it with the seconds that it took."""

import json
import sys
import time
from pathlib import Path

import torch
from safetensors import safe_open

sys.path.insert(0, str(Path(__file__).parent.parent / "test" / "oracle" / "twin"))


def read_model(path):
    """A model file's matrices, its definition and its optimiser's settings."""
    with safe_open(path, "pt") as file:
        metadata, matrices = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
    definition = {"settings": json.loads(metadata["settings"])}
    for name in [name for name in matrices if name.startswith("components.")]:
        definition[name.removeprefix("components.")] = json.loads(matrices.pop(name).numpy().tobytes())
    return matrices, definition, json.loads(metadata["provenance"])["trainingSettings"]["optimizer"]


def serve(peer):
    torch.set_flush_denormal(True)
    torch.set_num_threads(int(sys.argv[1]))
    torch.manual_seed(1)
    for line in sys.stdin:
        request = json.loads(line)
        began = time.perf_counter()
        reply = getattr(peer, request.pop("task"))(**request)
        print(json.dumps({**reply, "seconds": time.perf_counter() - began}), flush=True)
