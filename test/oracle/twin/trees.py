"""Distributions over single-root trees, and the best of them. Scores are indexed by modifier, then head."""

import numpy as np
import torch


def laplacian(theta, batch):
    """Koo et al. (2007), transposed. Padding is an identity block. Returns the shifts c, the weights W and Q."""
    size = theta.shape[1]
    absent = ~batch.present[:, None, :] | torch.eye(size, dtype=torch.bool)
    theta = theta.double().masked_fill(absent, -torch.inf)[:, 1:]
    is_word = batch.is_word[:, 1:]
    shifts = theta.detach().amax(2)
    w = (theta - shifts[..., None]).exp() * is_word[..., None]
    q = torch.diag_embed(w[..., 1:].sum(2) + ~is_word) - w[..., 1:]
    return shifts * is_word, w, torch.cat([w[..., :1], q[..., 1:]], 2)


def log_partition(theta, batch):
    shifts, _, q = laplacian(theta, batch)
    return torch.linalg.slogdet(q).logabsdet + shifts.sum(1)


def marginals(theta, batch):
    with torch.enable_grad():
        theta = theta.detach().requires_grad_()
        return torch.autograd.grad(log_partition(theta, batch).sum(), theta)[0]


def best_trees(scores, batch):
    """The head of each position, with 0 for roots and padding."""
    heads = np.zeros(scores.shape[:2], dtype=np.int64)
    for own, table, size in zip(heads, scores.detach().double().numpy(), batch.lengths.tolist()):
        own[:size] = best_tree(table[:size, :size].copy())
    return torch.from_numpy(heads)


def best_tree(table):
    """With one root. It changes the table."""
    np.fill_diagonal(table, -np.inf)
    heads = chu_liu_edmonds(table)
    if (heads[1:] == 0).sum() == 1:
        return heads
    # At this price no second arc from the root is worth having.
    table[:, 0] -= 1 + len(table) * np.ptp(table[np.isfinite(table)])
    return chu_liu_edmonds(table)


def chu_liu_edmonds(scores):
    heads = scores.argmax(1)
    heads[0] = 0
    cycle = find_cycle(heads.tolist())
    if cycle is None:
        return heads
    rest = np.delete(np.arange(len(heads)), cycle)
    leaving = scores[rest[:, None], cycle]
    entering = scores[cycle[:, None], rest] - scores[cycle, heads[cycle]][:, None]
    contracted = np.full((len(rest) + 1,) * 2, -np.inf)
    contracted[:-1, :-1] = scores[rest[:, None], rest]
    contracted[:-1, -1] = leaving.max(1)
    contracted[-1, :-1] = entering.max(0)
    inner = chu_liu_edmonds(contracted)
    heads[rest] = np.where(inner[:-1] == len(rest), cycle[leaving.argmax(1)], np.append(rest, 0)[inner[:-1]])
    heads[cycle[entering[:, inner[-1]].argmax()]] = rest[inner[-1]]
    return heads


def find_cycle(heads):
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        path, node = [], start
        while node != 0 and reached_from[node] == 0:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if reached_from[node] == start:
            return np.array(path[path.index(node) :])
    return None
