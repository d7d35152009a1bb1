"""Consecutive siblings and grandparents, scored one triple (h, m, r) at a time."""

import torch
from layers import Affine
from torch import nn


class PartScorer(nn.Module):
    def __init__(self, weights, name):
        super().__init__()
        own = weights.within(name)
        self.f_h, self.f_m, self.f_r = (Affine(own.within(role)) for role in "hmr")
        self.w, self.lambdas = own.vector("w"), own.vector("lambdas")
        self.nothing = own.vector("nothing") if name == "siblings" else None

    def forward(self, v, h, m, r):
        """`v` is one sentence's states. An `r` of None closes a side."""
        big_h, big_m, big_r = self.f_h(v[h]), self.f_m(v[m]), self.f_r(self.nothing if r is None else v[r])
        terms = torch.stack([big_h + big_r, big_m + big_r, big_h + big_m + big_r]).tanh()
        return self.lambdas @ terms @ self.w


def siblings(heads):
    for h in range(len(heads)):
        sides = [range(h + 1, len(heads))] + ([range(h - 1, 0, -1)] if h > 0 else [])
        for side in sides:
            children = [m for m in side if heads[m] == h]
            yield from ((h, m, r) for m, r in zip([h, *children], [*children, None]))


def grandparents(heads):
    return ((h, m, heads[h]) for m, h in enumerate(heads) if m > 0 and h > 0)


PARTS_OF_TREE = {"siblings": siblings, "grandparents": grandparents}
