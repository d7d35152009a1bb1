import { expect, test } from "vitest";
import { loadParser, RootwardError } from "../../src/entries/index.ts";
import { bytesSource, encodeSafetensors, openSafetensors } from "../../src/formats/safetensors.ts";
import { Random } from "../../src/nn/random.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { toyTreebank } from "../toy-treebank.ts";
import { toyModel } from "./toy-model.ts";

const model = await toyModel({ set: { licence: "CC0" } });

function edited(edit) {
  const file = openSafetensors(bytesSource(new Uint8Array(model), "toy"));
  const tensors = [...file.tensors].map(([name, entry]) => ({ name, ...entry, data: file.bytes(name) }));
  const metadata = { ...file.metadata };
  edit(metadata, tensors);
  return Buffer.concat([...encodeSafetensors(tensors, metadata)]);
}

test("the file says what it is", async () => {
  const { info } = await loadParser(model);
  expect(info.model).toMatchObject({ formatVersion: 3, licence: "CC0", columns: ["upos", "feats", "head", "deprel"] });
  expect(info.model.settings).toMatchObject({ encoder: { size: 24 }, optimizer: { rate: 0.01 } });
  await expect(async () => (await loadParser(model)).annotate([], { order: 2 })).rejects.toThrow(
    /Train one with .*order/,
  );
});

test("int8 storage is far smaller, and parses nearly the same", async () => {
  const small = await toyModel({ set: { storage: "int8" } });
  expect(small.length).toBeLessThan(0.45 * model.length);
  // Under the rules, so weak a model chooses between far-apart trees by a hair, and its confidence jumps with them.
  const options = { confidence: true, set: { rules: false } };
  const confidences = async (bytes) =>
    (await loadParser(bytes)).annotate(toyTreebank(10, 4), options).map(({ confidence }) => confidence);
  const [full, rounded] = [await confidences(model), await confidences(small)];
  for (const [i, confidence] of full.entries()) expect(rounded[i]).toBeCloseTo(confidence, 1);
});

const inNetwork = (from, to) => (metadata) => {
  metadata.settings = metadata.settings.replace(from, to);
};

test.each([
  ["a newer format", (metadata) => Object.assign(metadata, { formatVersion: "4" }), /format version 4.*Upgrade/],
  ["another program's file", (metadata) => delete metadata.format, /not a Rootward model/],
  [
    "a checkpoint",
    (metadata) => Object.assign(metadata, { format: "rootward-checkpoint" }),
    /is a Rootward checkpoint/,
  ],
  ["an unknown family", inNetwork('"biaffine"', '"constructor"'), /damaged.*family/],
  ["sizes that the tensors lack", inNetwork('"size":24', '"size":8000'), /damaged: it lacks the \d+ × \d+ tensor/],
  ["an absurd size", inNetwork('"size":24', '"size":1e12'), /damaged/],
  [
    "an unknown component",
    (_, tensors) =>
      Object.assign(
        tensors.find(({ name }) => name === "components.constraints"),
        { name: "components.oracle" },
      ),
    /damaged.*oracle/,
  ],
  ["a missing tensor", (_, tensors) => tensors.shift(), /damaged/],
  ["NaN", (_, tensors) => tensors.find(({ dtype }) => dtype === "F32").data.fill(255), /not a finite number/],
])("%s is refused", async (_, edit, message) => {
  await expect(loadParser(edited(edit))).rejects.toThrow(message);
});

test("a set of tags that lacks cells does not crash the tagger", async () => {
  const model = readModel(
    bytesSource(
      edited(() => {}),
      "toy",
    ),
  );
  const constraints = { ...model.definition.constraints, tagSets: ["DET"] };
  const bytes = Buffer.concat([...encodeModel({ ...model, definition: { ...model.definition, constraints } }, "fp32")]);
  expect((await loadParser(bytes)).annotate([["the"]])[0].words[0].upos).toBe("DET");
});

test("a file cut short, or with a damaged header, loads or is refused, and never crashes", async () => {
  await expect(loadParser(model.subarray(0, model.length - 1))).rejects.toBeInstanceOf(RootwardError);
  const [random, headerLength] = [new Random(1), Number(model.readBigUInt64LE(0))];
  let refused = 0;
  for (let trial = 0; trial < 60; trial++) {
    const bytes = Buffer.from(model);
    bytes[Math.floor(random.uniform() * headerLength)] = 48 + Math.floor(random.uniform() * 64);
    try {
      (await loadParser(bytes)).annotate([["the", "gull"]]);
    } catch (error) {
      expect(error).toBeInstanceOf(RootwardError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(30);
});
