"""The PyTorch side of biaffine.ts."""

import time

import torch
from peer import read_model, serve

from batch import Batch
from layers import Weights
from network import Network
from trees import best_trees

PARSING_BATCH_WORDS = 1500


class Peer:
    def load(self, path):
        matrices, definition, settings = read_model(path)
        self.network = Network(Weights(matrices), definition)
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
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


serve(Peer())
