"""Inputs and BiLSTM layers."""

import torch
from batch import Layout, index_of
from layers import Affine, Lstm
from torch import nn
from torch.nn import functional as F

UNKNOWN, ROOT, BEFORE, AFTER = range(4)


class Characters(nn.Module):
    def __init__(self, weights, settings, characters):
        super().__init__()
        self.settings, self.index = settings, index_of(characters, first=4)
        self.table = weights.matrix("table")
        self.projection = Affine(weights.within("projection"), bias=False)
        self.drop = nn.Dropout(settings["dropout"])
        if settings["encoder"] == "lstm":
            self.lstm = Lstm(weights.within("lstm"), bidirectional=False)
            self.gate = Affine(weights.within("gate"), bias=False)
        else:
            self.filters = Affine(weights.within("filters"))

    def forward(self, forms):
        spellings = [[ROOT] if form is None else [self.index.get(c, UNKNOWN) for c in form] for form in forms]
        pool = self.gated_sum if self.settings["encoder"] == "lstm" else self.strongest_windows
        return self.projection(self.drop(pool(spellings)))

    def gated_sum(self, spellings):
        layout = Layout([len(spelling) for spelling in spellings])
        embedded = F.embedding(layout.rows([c for spelling in spellings for c in spelling]), self.table)
        o = self.lstm(layout.packed(self.drop(embedded)))
        gated = torch.sigmoid(self.gate(self.drop(o))) * o
        return gated.new_zeros(len(spellings), o.shape[1]).index_add(0, layout.owner_of_row, gated)

    def strongest_windows(self, spellings):
        width = self.settings["width"]
        kernel = self.filters.weight.unflatten(1, (width, -1)).mT
        edged = [[BEFORE] * (width - 2) + spelling + [AFTER] * (width - 2) for spelling in spellings]
        maps = [F.conv1d(self.drop(self.table[word]).T, kernel, self.filters.bias) for word in edged]
        return torch.stack([F.relu(features).amax(1) for features in maps])


class Inputs(nn.Module):
    def __init__(self, weights, definition):
        super().__init__()
        settings, vocabularies = definition["settings"], definition["encoder"]
        self.characters = Characters(weights.within("characters"), settings["characters"], vocabularies["characters"])
        self.vectors = self.words = None
        if "vectors" in definition:
            self.vector_index = index_of(definition["vectors"]["words"], first=1)
            self.vectors = F.pad(weights.matrices["vectors.table"], (0, 0, 1, 0))
            self.projection = Affine(weights.within("vectors.projection"), bias=False)
        if self.vectors is None or settings["words"]["besideVectors"]:
            self.word_index = {None: ROOT, **index_of(vocabularies["words"], first=2)}
            self.words = weights.matrix("words.table")
        self.rate = settings["wordDropout"]
        self.dropped = weights.vector("dropped") if self.rate > 0 else None

    def forward(self, batch, draws=None):
        """`draws` are the uniform numbers that decide word dropout, one for each position."""
        forms = batch.column("forms")
        if self.training:
            pieces = [self.characters(forms)[batch.item_of_row]]
        else:
            distinct = index_of(dict.fromkeys(forms))
            pieces = [self.characters(list(distinct))[batch.classes("forms", distinct)]]
        lowered = [form and form.lower() for form in forms]
        if self.vectors is not None:
            rows = batch.rows([self.vector_index.get(form, 0) for form in lowered])
            pieces.append(self.projection(self.vectors[rows]))
        if self.words is not None:
            pieces.append(F.embedding(batch.rows([self.word_index.get(form, UNKNOWN) for form in lowered]), self.words))
        x = torch.cat(pieces, 1)

        if self.dropped is None:
            return x
        if not self.training:
            return (1 - self.rate) * x + self.rate * self.dropped
        draws = torch.rand(len(x)) if draws is None else batch.rows(draws)
        return torch.where(draws[:, None] < self.rate, self.dropped, x)


class EncoderLayer(nn.Module):
    def __init__(self, weights, settings, highway):
        super().__init__()
        self.lstm = Lstm(weights, bidirectional=True)
        self.gate, self.bypass = (Affine(weights.within(name)) if highway else None for name in ("gate", "bypass"))
        self.residual = settings["encoder"]["residual"]
        self.drop = nn.Dropout(settings["dropout"])

    def forward(self, x, batch):
        dropped = self.drop(x)
        y = self.lstm(batch.packed(dropped))
        if self.gate is not None:
            g = torch.sigmoid(self.gate(dropped))
            y = g * y + (1 - g) * torch.tanh(self.bypass(dropped))
        return x + y if self.residual and x.shape == y.shape else y


class Stack(nn.Module):
    def __init__(self, weights, settings, name):
        super().__init__()
        highway = name == "shared" and settings["encoder"]["highway"]
        depths = range(settings["encoder"][f"{name}Layers"])
        self.layers = nn.ModuleList(
            EncoderLayer(weights.within(f"encoder.{name}.{depth}"), settings, highway) for depth in depths
        )

    def forward(self, x, batch):
        for layer in self.layers:
            x = layer(x, batch)
        return x
