import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadSplitter } from "../../../src/models/transformer/subwords.ts";

const MARKERS = ["<s>", "<pad>", "</s>", "<unk>"];

const rulesOf = (subwords) => ({
  added_tokens: MARKERS.map((content, id) => ({ id, content, special: true })),
  normalizer: { type: "NFKC" },
  pre_tokenizer: { type: "Metaspace", replacement: "▁" },
  post_processor: { type: "RobertaProcessing", cls: ["<s>", 0], sep: ["</s>", 2] },
  decoder: null,
  model: { type: "Unigram", unk_id: 3, vocab: [...MARKERS.map((marker) => [marker, 0]), ["▁", -2], ...subwords] },
});
const splitterOf = (rules, pooling) =>
  loadSplitter(
    { architecture: { subwords: 1000 }, source: { name: "tiny" }, pooling },
    Buffer.from(JSON.stringify(rules)),
  );

test("words are split as the library's own unigram model splits them", async () => {
  const textOf = (letters, maxLength) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });
  const subwords = fc.uniqueArray(fc.tuple(textOf("ab𠮷▁", 3), fc.integer({ min: -9, max: -1 })), {
    selector: ([text]) => text,
  });
  const property = fc.asyncProperty(subwords, fc.array(textOf("abａ𠮷€👩", 9)), async (own, words) => {
    const [split, library] = [await splitterOf(rulesOf(own)), new Tokenizer(rulesOf(own), {})];
    for (const word of [...words, "<s>"]) expect([...split([word]).ids]).toEqual(library.encode(word).ids);
  });
  await fc.assert(property, { seed: 1 });
});

test("for a mean, a bare space is left out, and a long word keeps its ends", async () => {
  const split = await splitterOf(
    rulesOf([
      ["a", -1],
      ["b", -1],
      ["c", -1],
    ]),
    "mean",
  );
  const [a, b, c] = [5, 6, 7].map((id) => new Array(8).fill(id));
  expect([...split(["b", `${"a".repeat(8)}bbb${"c".repeat(8)}`]).ids]).toEqual([0, b[0], ...a, ...c, 2]);
});
