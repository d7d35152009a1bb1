"""The PyTorch side of pytorch.ts. Reads a request a line, and answers each with the seconds that it took."""

import json
import sys
import time
from pathlib import Path

import torch
from safetensors import safe_open

sys.path.insert(0, str(Path(__file__).parent.parent / "test" / "oracle" / "twin"))
from batch import Batch
from layers import Weights
from network import Network
from trees import best_trees

PARSING_BATCH_WORDS = 1500


class Peer:
    def load(self, path):
        with safe_open(path, "pt") as file:
            metadata, matrices = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
        vocabularies = json.loads(matrices["vocabularies"].numpy().tobytes())
        self.network = Network(Weights(matrices), {**json.loads(metadata["network"]), "vocabularies": vocabularies})
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        settings = json.loads(metadata["provenance"])["trainingSettings"]["optimizer"]
        betas = settings["beta1"], settings["beta2"]
        self.optimizer = torch.optim.Adam(self.parameters, settings["rate"], betas, settings["epsilon"], fused=True)
        self.clip = settings["clip"]
        return {"version": torch.__version__}

    def train(self, examples, bf16):
        self.network.train()
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss = self.network.loss(Batch(examples))
        (loss / len(examples)).backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, self.clip, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {}

    def parse(self, examples, bf16):
        searching = 0

        def timed_search(scores, batch):
            nonlocal searching
            start = time.perf_counter()
            heads = best_trees(scores, batch)
            searching += time.perf_counter() - start
            return heads

        self.network.eval()
        heads = [None] * len(examples)
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            for places in batches_by_length(examples):
                predictions = self.network.predict(Batch([examples[place] for place in places]), timed_search)
                for place, prediction in zip(places, predictions):
                    heads[place] = prediction["heads"]
        return {"heads": heads, "searchSeconds": searching}


def batches_by_length(examples):
    """Padding counts towards a batch's size, so the few long sentences go in small batches."""
    batches = [[]]
    for place in sorted(range(len(examples)), key=lambda place: len(examples[place]["forms"])):
        if batches[-1] and (len(batches[-1]) + 1) * len(examples[place]["forms"]) > PARSING_BATCH_WORDS:
            batches.append([])
        batches[-1].append(place)
    return batches


torch.set_flush_denormal(True)
torch.set_num_threads(int(sys.argv[1]))
torch.manual_seed(1)
peer = Peer()
for line in sys.stdin:
    request = json.loads(line)
    began = time.perf_counter()
    reply = getattr(peer, request.pop("task"))(**request)
    print(json.dumps({**reply, "seconds": time.perf_counter() - began}), flush=True)
