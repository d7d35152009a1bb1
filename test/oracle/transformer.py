"""What Hugging Face `transformers` computes, for transformer.test.ts. Reads a request as JSON, and writes to its folder."""

import json
import sys
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file

request = json.load(sys.stdin)
out = Path(request["out"])
torch.manual_seed(1)
torch.set_num_threads(1)


def word_vectors(model, ids, firsts, width):
    """The mean of the last four layers at each first subword, from the window in whose middle half that lies."""
    kept, start = [], 0
    while True:
        layers = model(torch.tensor([ids[start : start + width]]), output_hidden_states=True).hidden_states[1:]
        is_last = start + width >= len(ids)
        kept.append(torch.cat(layers[-4:]).mean(0)[width // 4 if start else 0 : None if is_last else 3 * width // 4])
        if is_last:
            return torch.cat(kept)[firsts]
        start += width // 2


def run_pretrained(name, checkpoint):
    # Python also needs tokenizer_config.json, which Rootward never fetches. Without it, BERT's input is lower-cased.
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint, add_prefix_space=True)
    # Offline and by name, so that Python must understand the cache that the test has filled.
    model = transformers.AutoModel.from_pretrained(checkpoint, local_files_only=True).eval()
    split = lambda forms: tokenizer(forms, is_split_into_words=True)
    (out / f"{name}.json").write_text(json.dumps(split(request["toSplit"])["input_ids"]))
    vectors = []
    for forms in request["toRun"]:
        encoding = split(forms)
        firsts = [0] + [encoding.word_ids().index(word) for word in range(len(forms))]
        with torch.no_grad():
            vectors.append(word_vectors(model, encoding["input_ids"], firsts, 512))
    save_file({"vectors": torch.cat(vectors)}, out / f"{name}.safetensors")


def run_tiny(name, model_type, dtype, positions):
    """Saves a random model with a task's head, and the gradients of Σ sin(i) · vectors[i]."""
    sizes = dict(vocab_size=30, hidden_size=24, intermediate_size=40, num_attention_heads=3, num_hidden_layers=5)
    no_dropout = dict(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
    config = transformers.AutoConfig.for_model(model_type, max_position_embeddings=positions, **sizes, **no_dropout)
    whole = transformers.AutoModelForTokenClassification.from_config(config)
    with torch.no_grad():
        for parameter in whole.parameters():
            parameter.add_(0.2 * torch.randn_like(parameter))
    whole.to(getattr(torch, dtype)).save_pretrained(out / name)
    model = whole.base_model.double()
    vectors = torch.cat([word_vectors(model, each["ids"], each["firsts"], 16) for each in request["sentences"]])
    (vectors.flatten() * torch.arange(vectors.numel()).sin()).sum().backward()
    gradients = {key: parameter.grad.float() for key, parameter in model.named_parameters()}
    save_file({"vectors": vectors.detach().float(), **gradients}, out / f"{name}.safetensors")
    run_adapted(name, model)


def run_adapted(name, model, rank=3):
    """Saves random adapters and shifts for a frozen model, and their gradients when each word is the mean of its subwords."""
    given = {"shifts": torch.randn(len(request["sentences"]), model.config.hidden_size, dtype=torch.double)}
    for depth, layer in enumerate(model.requires_grad_(False).encoder.layer):
        attention = layer.attention.self
        products = {
            "attention.input": [attention.query, attention.key, attention.value],
            "attention.output": [layer.attention.output.dense],
            "feedForward.input": [layer.intermediate.dense],
            "feedForward.output": [layer.output.dense],
        }
        for product, modules in products.items():
            inputs, outputs = modules[0].in_features, modules[0].out_features
            down = given[f"layers.{depth}.{product}.down"] = 0.3 * torch.randn(rank, inputs, dtype=torch.double)
            up = given[f"layers.{depth}.{product}.up"] = 0.3 * torch.randn(len(modules) * outputs, rank, dtype=torch.double)
            for place, module in enumerate(modules):
                rows = slice(place * outputs, (place + 1) * outputs)
                module.register_forward_hook(lambda _, x, y, a=down, b=up, rows=rows: y + x[0] @ a.T @ b[rows].T)
    for tensor in given.values():
        tensor.requires_grad_()
    vectors = []
    for shift, each in zip(given["shifts"].unbind(), request["sentences"]):
        hook = model.embeddings.word_embeddings.register_forward_hook(lambda _, x, y: y + shift)
        rows = word_vectors(model, each["ids"], list(range(len(each["ids"]) - 1)), 16)
        vectors += [part.mean(0) for part in rows.tensor_split(each["firsts"][1:])]
        hook.remove()
    vectors = torch.stack(vectors)
    (vectors.flatten() * torch.arange(vectors.numel()).sin()).sum().backward()
    saved = {**given, **{f"gradient.{key}": tensor.grad for key, tensor in given.items()}, "vectors": vectors}
    save_file({key: tensor.detach().float() for key, tensor in saved.items()}, out / f"{name} adapted.safetensors")


for name, checkpoint in request.get("pretrained", {}).items():
    run_pretrained(name, checkpoint)
for name, arguments in request.get("tiny", {}).items():
    run_tiny(name, *arguments)
