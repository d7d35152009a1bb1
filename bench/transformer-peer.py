"""PyTorch's side of pytorch.ts. Usage: transformer-peer.py FOLDER THREADS

Each line of input asks for one timed pass over some sentences, and is answered with its seconds.
"""

import json
import sys
import time

import torch
import transformers

BATCH_SUBWORDS = 512

torch.set_num_threads(int(sys.argv[2]))
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
models = {
    name: transformers.AutoModel.from_pretrained(sys.argv[1], dtype=dtype, add_pooling_layer=False).eval()
    for name, dtype in [("fp32", torch.float32), ("bf16", torch.bfloat16)]
}


def batches(sentences, padding):
    """Sorted by length, so that little of a batch is padding."""
    rest = sorted(sentences, key=len, reverse=True)
    while rest:
        count = max(1, BATCH_SUBWORDS // len(rest[0]))
        rows, rest = [torch.tensor(ids) for ids in rest[:count]], rest[count:]
        yield {
            "input_ids": torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding),
            "attention_mask": torch.nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
        }


print(json.dumps(torch.__version__), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    model = models[request["precision"]]
    inputs = list(batches(request["sentences"], model.config.pad_token_id))
    start = time.perf_counter()
    with torch.inference_mode():
        for batch in inputs:
            model(**batch)
    print(json.dumps(time.perf_counter() - start), flush=True)
