import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { packagePath } from "../../src/node/package.ts";
import { formsOf } from "../english.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { toyTreebank } from "../toy-treebank.ts";

/** These patterns are the test's own, so that they cannot share a gap with the product's. */
const ADDRESS = /\w@\w|https?:\/|www\.|\w\.(?:com|org|net|edu|gov)\b|\d{3}[-. ]\d{4}|\d{10}/i;

function addressesIn(bytes) {
  const file = openSafetensors(bytesSource(bytes, "The model"));
  const lists = [...file.tensors.keys()]
    .filter((name) => name.endsWith("vocabularies"))
    .flatMap((name) => Object.values(JSON.parse(Buffer.from(file.bytes(name)).toString())));
  expect(lists.flat()).toContain("the");
  return lists.flat().filter((entry) => ADDRESS.test(entry));
}

test.each(readdirSync(packagePath("models")).filter((name) => name.endsWith(".safetensors")))(
  "%s holds no mail address, phone number or URL",
  (name) => expect(addressesIn(readFileSync(packagePath("models", name)))).toEqual([]),
);

test("training leaves them out, and every other word keeps its own weights", async () => {
  const addresses = ["gull@example.org", "555-0142", "https://example.org/gull", "www.example.org"];
  const sentences = toyTreebank(200);
  for (const [index, word] of sentences.flatMap(({ words }) => words).entries()) {
    if (word.form === "gull") word.form = addresses[index % addresses.length];
    word.lemma = word.form === "ferry" ? addresses[0] : word.form;
  }
  const bytes = await toyModel({ train: sentences, maxBatches: 150, set: { "words.size": 24, "characters.size": 1 } });
  expect(addressesIn(bytes)).toEqual([]);

  const plain = sentences.filter(({ words }) => words.every(({ form }) => !addresses.includes(form)));
  const tags = (own) => own.flatMap(({ words }) => words.map(({ upos }) => upos));
  expect(tags((await loadParser(bytes)).annotate(plain.map(formsOf)))).toEqual(tags(plain));
});
