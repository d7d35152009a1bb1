"""The parser of Fonseca & Martins (2020) in PyTorch, with the variants that `compact` uses.

It is an oracle for tests and a peer for benchmarks. Gradients come from autograd and log Z from a determinant, so it
shares neither with Rootward. It takes complete trees only, draws no Gumbel noise, and has no second-order search.
"""

from collections import Counter

import torch
from batch import index_of
from encoder import Inputs, Stack
from layers import Affine, Biaffine
from parts import PARTS_OF_TREE, PartScorer
from torch import nn
from torch.nn import functional as F
from trees import best_trees, log_partition, marginals

# The shortest distance in each bucket of the offset scores, after the first.
BUCKET_STARTS = torch.tensor([1, 2, 3, 4, 5, 6, 8, 11, 16, 25])


def at_heads(table, heads):
    """From a table by sentence, modifier and head, the entry of each modifier's given head."""
    sentences, modifiers = torch.arange(heads.shape[0])[:, None], torch.arange(heads.shape[1])
    return table[sentences, modifiers, heads]


class Features(nn.Module):
    """Scores each FEATS class by the sum over its features, which are listed commonest first."""

    def __init__(self, weights, classes):
        super().__init__()
        self.score = Affine(weights)
        features = Counter(feature for cell in classes for feature in cell.split("|")).most_common()
        self.membership = torch.tensor([[float(name in cell.split("|")) for cell in classes] for name, _ in features])

    def forward(self, states):
        return self.score(states) @ self.membership


class Network(nn.Module):
    def __init__(self, weights, definition):
        super().__init__()
        self.settings = settings = definition["settings"]
        self.vocabularies = {"upos": [], "xpos": [], "feats": [], **definition.get("tagger", {}), **definition["parser"]}
        self.indexes = {name: index_of(self.vocabularies[name]) for name in ("upos", "xpos", "feats", "deprels")}
        self.inputs = Inputs(weights, definition)
        self.shared, self.tagger, self.parser = (Stack(weights, settings, n) for n in ("shared", "tagger", "parser"))
        self.classifiers = nn.ModuleDict(
            {name: Affine(weights.within(f"tagger.{name}")) for name in ("upos", "xpos", "feats") if self.indexes[name]}
        )
        is_factored = settings["tagger"]["factored"] and "feats" in self.classifiers
        self.features = Features(weights.within("tagger.features"), self.vocabularies["feats"]) if is_factored else None
        names = ["arcs", "labels", *(name for name in ("linearization", "distance") if settings["arcs"][name])]
        self.scorers = nn.ModuleDict({name: Biaffine(weights.within(name), settings["dropout"]) for name in names})
        self.offsets = Affine(weights.within("offsets")) if settings["arcs"]["offsets"] else None
        part_types = [name for name in PARTS_OF_TREE if settings["order"] == 2 and settings[name]]
        self.parts = nn.ModuleDict({name: PartScorer(weights, name) for name in part_types})
        self.drop = nn.Dropout(settings["dropout"])

    def encode(self, batch, draws=None):
        """The scores of each tag column, and the parser's states."""
        shared = self.shared(self.inputs(batch, draws), batch)
        states = self.tagger(shared, batch)
        tags = {name: classify(self.drop(states)) for name, classify in self.classifiers.items()}
        if self.features is not None:
            tags["feats"] = tags["feats"] + self.features(self.drop(states))
        return tags, self.parser(shared, batch)

    def score(self, v, batch):
        """A(h, m), the label scores, and Lin + Dist."""
        scores = {name: scorer(v, batch) for name, scorer in self.scorers.items()}
        arcs = scores["arcs"][..., 0]
        offset = torch.arange(arcs.shape[1]) - torch.arange(arcs.shape[1])[:, None]
        position = torch.zeros_like(arcs)
        if "linearization" in scores:
            position = position + F.logsigmoid(offset.sign() * scores["linearization"][..., 0])
        if "distance" in scores:
            delta = 1 + F.softplus(scores["distance"][..., 0], threshold=40)
            position = position - torch.log1p((offset.abs() - delta) ** 2 / 2)
        if self.offsets is not None:
            arcs = arcs + self.offset_scores(v, batch, offset)
        return arcs + position.detach(), scores["labels"], position

    def offset_scores(self, v, batch, offset):
        buckets = offset.sign() * torch.bucketize(offset.abs(), BUCKET_STARTS, right=True)
        buckets[:, 0] = 0
        buckets += len(BUCKET_STARTS)
        as_dep, as_head = batch.padded(self.offsets(self.drop(v))).chunk(2, dim=2)
        positions = torch.arange(len(offset))
        return as_dep[:, positions[:, None], buckets] + as_head[:, positions, buckets]

    def loss(self, batch, draws=None, solutions=None):
        """Summed over the sentences. At order 2, `solutions` gives each sentence's parts with their values z."""
        tags, v = self.encode(batch, draws)
        arcs, labels, position = self.score(v, batch)
        heads = batch.padded(batch.rows([head or 0 for head in batch.column("heads")]))
        deprels = batch.padded(batch.classes("deprels", self.indexes["deprels"])).clamp(min=0)

        loss = -at_heads(position, heads)[batch.is_word].sum()
        for name, scores in tags.items():
            targets = batch.classes(name, self.indexes[name])
            loss = loss + F.cross_entropy(scores, targets, ignore_index=-1, reduction="sum")
        if not self.settings["labels"]["joint"]:
            on_gold_arcs = at_heads(labels, heads)[batch.is_word]
            loss = loss + F.cross_entropy(on_gold_arcs, deprels[batch.is_word], reduction="sum")
            labels, deprels = torch.zeros_like(arcs)[..., None], torch.zeros_like(deprels)

        is_marginal = self.settings["loss"] == "marginal"
        if is_marginal:
            log_z = log_partition(arcs + labels.logsumexp(3), batch)
            loss = loss + (log_z - tree_scores(batch, arcs, labels, heads, deprels)).sum()
        if is_marginal and self.settings["order"] == 1:
            return loss

        is_gold = F.one_hot(heads, arcs.shape[1])
        arcs = arcs - is_gold
        if self.settings["labels"]["joint"] and self.settings["hinge"]["labels"]:
            labels = labels - is_gold[..., None] * F.one_hot(deprels, labels.shape[3])[:, :, None]
        theta = arcs + labels.amax(3)
        if self.settings["order"] == 1:
            found = (at_heads(theta, best_trees(theta, batch)) * batch.is_word).sum(1)
        else:
            sentences = zip(batch.padded(v), theta, batch.examples, solutions)
            found = torch.stack([self.relaxed_score(*sentence) for sentence in sentences])
        return loss + (found - tree_scores(batch, arcs, labels, heads, deprels)).clamp(min=0).sum()

    def relaxed_score(self, v, theta, example, solution):
        """The score of one sentence's solution, less that of its gold tree's second-order parts."""
        total = sum(z * theta[m, h] for h, m, z in solution["arcs"])
        for name, score in self.parts.items():
            total = total + sum(z * score(v, h, m, r) for h, m, r, z in solution[name])
            total = total - sum(score(v, *part) for part in PARTS_OF_TREE[name]([None, *example["heads"]]))
        return total

    @torch.no_grad()
    def predict(self, batch, decode=best_trees):
        tags, v = self.encode(batch)
        arcs, labels, _ = self.score(v, batch)
        is_marginal = self.settings["loss"] == "marginal"
        if self.settings["labels"]["joint"]:
            arcs = arcs + (labels.logsumexp(3) if is_marginal else labels.amax(3))
        heads = decode(marginals(arcs, batch) if is_marginal else arcs, batch)

        # Beyond the paper, an arc takes only a label that training saw on its kind of arc.
        names = self.vocabularies["deprels"]
        kinds = self.vocabularies["rootDeprels"], self.vocabularies["wordDeprels"]
        seen = torch.tensor([[name in kind for name in names] for kind in kinds])
        classes = {name: batch.padded(scores.argmax(1)) for name, scores in tags.items()}
        classes["deprels"] = at_heads(labels, heads).masked_fill(~seen[heads.clamp(max=1)], -torch.inf).argmax(2)
        columns = {"heads": heads.tolist()}
        for name, table in classes.items():
            columns[name] = [[self.vocabularies[name][place] for place in row] for row in table.tolist()]
        sizes = enumerate(batch.lengths.tolist())
        return [{name: rows[sentence][1:size] for name, rows in columns.items()} for sentence, size in sizes]


def tree_scores(batch, arcs, labels, heads, deprels):
    label_scores = at_heads(labels, heads).gather(2, deprels[..., None])[..., 0]
    return ((at_heads(arcs, heads) + label_scores) * batch.is_word).sum(1)
