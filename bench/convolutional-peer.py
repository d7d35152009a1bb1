"""The convolutional parser as its paper writes it: one convolution over the sentence for every pair. It has no tagger."""

import re
import time

import torch
from peer import read_model, serve
from torch import nn
from torch.nn import functional as F

from layers import Affine, Weights
from trees import best_tree

# So many word positions are convolved at a time, which keeps a long sentence's input in the cache.
BLOCK_POSITIONS = 8000


class PairEncoder(nn.Module):
    def __init__(self, weights, settings):
        super().__init__()
        self.window, self.limit = settings["window"], settings["distances"]["threshold"] + 1
        self.words = nn.Parameter(torch.cat([weights.matrix("words.reserved"), weights.matrix("words.table")]))
        self.tags, self.to_head, self.to_modifier = (weights.matrix(f"{name}.table") for name in ["tags", "head", "modifier"])
        blocks = [weights.matrix(f"{name}.weight") for name in ["convolution", "head", "modifier"]]
        slots = torch.cat([block.view(len(block), self.window, -1) for block in blocks], 2)
        self.filters = nn.Parameter(slots.mT.contiguous())
        self.bias = weights.vector("convolution.bias")
        self.hidden = Affine(weights.within("hidden"))

    def forward(self, words, tags, heads, modifiers):
        """`words` and `tags` are rows of their tables, with padding at both ends."""
        positions = torch.arange(len(words)) - self.window // 2
        own = torch.cat([F.embedding(words, self.words, sparse=True), F.embedding(tags, self.tags)], 1)
        distances = [
            F.embedding((positions - origins[:, None]).clamp(-self.limit, self.limit) + self.limit, table)
            for origins, table in [(heads, self.to_head), (modifiers, self.to_modifier)]
        ]
        r = torch.cat([own.expand(len(heads), -1, -1), *distances], 2)
        return F.hardtanh(self.hidden(F.conv1d(r.mT, self.filters).amax(2) + self.bias))


class Peer:
    def load(self, path):
        matrices, definition, optimizer = read_model(path)
        settings, self.vocabularies = definition["settings"], {**definition["windows"], **definition["parser"]}
        self.places = {name: {item: i for i, item in enumerate(items)} for name, items in self.vocabularies.items()}
        self.padding = settings["window"] // 2
        arcs, labels = (Weights(matrices).within(stage) for stage in ["arcs", "labels"])
        self.arcs, self.arc_output = PairEncoder(arcs, settings), arcs.vector("output")
        self.labels, self.label_output = PairEncoder(labels, settings), Affine(labels.within("output"))
        modules = nn.ModuleList([self.arcs, self.labels, self.label_output])
        self.optimizer = torch.optim.SGD([self.arc_output, *modules.parameters()], optimizer["rate"])
        return {"version": torch.__version__}

    def rows(self, example):
        words = [3 + self.places["words"].get(re.sub(r"\d", "9", form.lower()), -1) for form in example["forms"]]
        tags = [2 + self.places["upos"].get(tag, -1) for tag in example["upos"]]
        left, right = [0] * self.padding, [1] * self.padding
        return torch.tensor(left + words + right), torch.tensor(left + tags + left)

    def arc_scores(self, rows, count):
        """Blocks of modifiers, each with its scores for every head."""
        everyone = torch.arange(count)
        for modifiers in everyone.split(max(1, BLOCK_POSITIONS // count**2)):
            vectors = self.arcs(*rows, everyone.repeat(len(modifiers)), modifiers.repeat_interleave(count))
            yield modifiers, (vectors @ self.arc_output).view(-1, count)

    def label_scores(self, rows, heads):
        return self.label_output(self.labels(*rows, as_positions(heads), torch.arange(len(heads))))

    def train(self, examples, bf16):
        for example in examples:
            rows, heads = self.rows(example), torch.tensor(example["heads"])
            for modifiers, scores in self.arc_scores(rows, len(heads)):
                F.cross_entropy(scores, as_positions(heads)[modifiers], reduction="sum").backward()
            labels = torch.tensor([self.places["deprels"][deprel] for deprel in example["deprels"]])
            F.cross_entropy(self.label_scores(rows, heads), labels, reduction="sum").backward()
            self.optimizer.step()
            self.optimizer.zero_grad()
        return {}

    @torch.inference_mode()
    def parse(self, examples, bf16):
        trees, searching = [], 0
        for example in examples:
            rows = self.rows(example)
            scores = torch.cat([scores for _, scores in self.arc_scores(rows, len(example["forms"]))])
            start = time.perf_counter()
            heads = best_tree(F.pad(torch.cat([scores.diagonal()[:, None], scores], 1), (0, 0, 1, 0)).double().numpy())[1:]
            searching += time.perf_counter() - start
            self.label_scores(rows, torch.from_numpy(heads)).argmax(1)
            trees.append(heads.tolist())
        return {"heads": trees, "searchSeconds": searching}


def as_positions(heads):
    """The root word is its own head."""
    return torch.where(heads == 0, torch.arange(len(heads)), heads - 1)


serve(Peer())
