"""Layers over weights that are named as in a Rootward model file."""

import torch
from torch import nn
from torch.nn import functional as F


class Weights:
    """Hands out each named matrix as a parameter, and remembers which were asked for."""

    def __init__(self, matrices, scope="", taken=None):
        self.matrices, self.scope, self.taken = matrices, scope, {} if taken is None else taken

    def within(self, scope):
        return Weights(self.matrices, f"{self.scope}{scope}.", self.taken)

    def matrix(self, name):
        return self._take(name, self.matrices[self.scope + name])

    def vector(self, name):
        return self._take(name, self.matrices[self.scope + name].flatten())

    def _take(self, name, values):
        self.taken[self.scope + name] = nn.Parameter(values.clone())
        return self.taken[self.scope + name]


class Affine(nn.Module):
    def __init__(self, weights, bias=True):
        super().__init__()
        self.weight = weights.matrix("weight")
        self.bias = weights.vector("bias") if bias else None

    def forward(self, x):
        return F.linear(x, self.weight, self.bias)


class Lstm(nn.Module):
    """From a packed sequence to the rows of its output, with learnt initial states."""

    def __init__(self, weights, bidirectional):
        super().__init__()
        directions = [weights.within(name) for name in ["forward", "backward"][: 1 + bidirectional]]
        inputs = [own.matrix("input") for own in directions]
        gates, width = inputs[0].shape
        self.lstm = nn.LSTM(width, gates // 4, bidirectional=bidirectional, dtype=inputs[0].dtype)
        for own, matrix, suffix in zip(directions, inputs, ["l0", "l0_reverse"]):
            setattr(self.lstm, f"weight_ih_{suffix}", matrix)
            setattr(self.lstm, f"weight_hh_{suffix}", own.matrix("recurrent"))
            setattr(self.lstm, f"bias_ih_{suffix}", own.vector("bias"))
            getattr(self.lstm, f"bias_hh_{suffix}").requires_grad_(False).zero_()
        self.hidden = nn.ParameterList(own.matrix("initialHidden") for own in directions)
        self.cell = nn.ParameterList(own.matrix("initialCell") for own in directions)

    def forward(self, packed):
        count = int(packed.batch_sizes[0])
        initial = tuple(torch.stack(list(state)).expand(-1, count, -1) for state in (self.hidden, self.cell))
        return self.lstm(packed, initial)[0].data


class Biaffine(nn.Module):
    """B_k(h, m) = a_m' U_k b_h, indexed by sentence, modifier, head and k."""

    def __init__(self, weights, dropout):
        super().__init__()
        self.dep, self.head = Affine(weights.within("dep")), Affine(weights.within("head"))
        self.u = weights.matrix("bilinear.weight")
        self.drop = nn.Dropout(dropout)

    def forward(self, v, batch):
        a, b = (F.pad(self.drop(F.relu(role(self.drop(v)))), (0, 1), value=1) for role in (self.dep, self.head))
        a, b = batch.padded(a), batch.padded(b)
        count, size, width = a.shape
        return (a @ F.linear(b, self.u).view(count, -1, width).mT).view(count, size, size, -1)
