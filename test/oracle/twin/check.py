"""Reads a list of cases as JSON, and writes each one's loss, gradients and first-order predictions."""

import json
import sys

import torch
from batch import Batch
from layers import Weights
from network import Network


def solve(case):
    matrices = {name: torch.tensor(rows) for name, rows in case["weights"].items()}
    weights = Weights(matrices)
    network, batch = Network(weights, case["definition"]), Batch(case["examples"])
    loss = network.train().loss(batch, case["draws"], case["solutions"])
    loss.backward()
    return {
        "loss": loss.item(),
        "gradients": {name: parameter.grad.flatten().tolist() for name, parameter in weights.taken.items()},
        "predictions": network.eval().predict(batch),
    }


torch.set_num_threads(1)
torch.set_default_dtype(torch.float64)
json.dump([solve(case) for case in json.load(sys.stdin)], sys.stdout)
