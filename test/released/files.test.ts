// Models and checkpoints as each format version wrote them. Never regenerate these: add a folder for a new version.
import { copyFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { formatConllu, loadParser, parseConllu } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { scratch } from "../node/scratch.ts";

const VERSIONS = [1, 2];
const folderOf = (version) => (name) => fileURLToPath(new URL(`version-${version}/${name}`, import.meta.url));

/** The model, written again in the present format. */
const rewritten = (file) => Buffer.concat([...encodeModel(readModel(bytesSource(readFileSync(file), file)), "fp32")]);

test.each(VERSIONS)("version %i of a segmenter and a lemmatizer read text as they did", async (version) => {
  const saved = folderOf(version);
  const expected = readFileSync(saved("compact.conllu"), "utf8");
  const text = parseConllu(expected)
    .map(({ text }) => text)
    .join(" ");
  for (const model of [saved("compact.safetensors"), rewritten(saved("compact.safetensors"))]) {
    const parser = await loadParser(model, { precision: "fp32" });
    expect(parser.parse(text).sentences.map(formatConllu).join("")).toBe(expected);
  }
});

describe.each(
  VERSIONS.flatMap((version) => ["compact", "biaffine", "convolutional"].map((preset) => [version, preset])),
)("version %i of %s", (version, preset) => {
  const saved = folderOf(version);

  async function expectSavedParse(model, digits = 2) {
    const expected = JSON.parse(readFileSync(saved(`${preset}.json`), "utf8"));
    const parser = await loadParser(model, { precision: "fp32" });
    const sentences = parseConllu(readFileSync(saved("trees.conllu"), "utf8")).slice(0, expected.length);
    expect(
      parser
        .annotate(sentences, { confidence: true })
        .map(({ words, confidence }) => [
          words.map(({ upos, head, deprel }) => `${upos}/${head}/${deprel}`).join(" "),
          confidence,
        ]),
    ).toEqual(expected.map(([words, confidence]) => [words, expect.closeTo(confidence, digits)]));
  }

  test("the model parses as it did", () => expectSavedParse(saved(`${preset}.safetensors`)));

  test("and still does once it is rewritten", () => expectSavedParse(rewritten(saved(`${preset}.safetensors`))));

  test("the checkpoint gives that model, and trains on", async () => {
    const path = scratch();
    const checkpoint = saved(`${preset}.checkpoint.safetensors`);
    copyFileSync(checkpoint, path("model.checkpoint.safetensors"));
    const set = JSON.parse(openSafetensors(bytesSource(readFileSync(checkpoint), checkpoint)).metadata.settings);
    const pruner = preset === "biaffine" ? saved("biaffine.pruner.safetensors") : undefined;
    const data = { train: saved("trees.conllu"), dev: saved("trees.conllu"), vectors: saved("vectors.txt") };
    if (version > 1 && preset === "compact")
      Object.assign(data, {
        text: saved("text.txt"),
        lexicon: saved("lexicon.tsv"),
        abbreviations: saved("abbreviations.txt"),
      });
    set.segmenter.batches = 1;
    const options = { ...data, preset, pruner, set, out: path("model.safetensors"), resume: true, threads: 1 };
    const { batches } = await train({ ...options, maxBatches: 1 });
    // The confidences are calibrated afresh, from int8 parses of so few trees that one rounding can move them by 0.01.
    await expectSavedParse(options.out, 1);
    expect(await train({ ...options, maxBatches: batches + 2 })).toMatchObject({ batches: batches + 2 });
  });
});

test("a run that is ended early by a lower limit still trains its segmenter as long as its parser", async () => {
  const saved = folderOf(2);
  const checkpoint = readFileSync(saved("compact.checkpoint.safetensors"));
  const { settings, state } = openSafetensors(bytesSource(checkpoint, "checkpoint")).metadata;
  const set = { ...JSON.parse(settings), maxBatches: null, "segmenter.batches": null };
  async function segmenterAfter(maxBatches) {
    const path = scratch({ "model.checkpoint.safetensors": checkpoint });
    const data = { train: saved("trees.conllu"), dev: saved("trees.conllu"), vectors: saved("vectors.txt") };
    await train({ ...data, set, maxBatches, out: path("model.safetensors"), resume: true, threads: 1 });
    const file = openSafetensors(bytesSource(readFileSync(path("model.safetensors")), "model"));
    return Buffer.concat([...file.tensors.keys()].flatMap((name) => (/^segmenter/.test(name) ? file.bytes(name) : [])));
  }
  const [cut, whole] = [await segmenterAfter(1), await segmenterAfter(JSON.parse(state).batches)];
  expect([cut.length > 0, cut.equals(whole)]).toEqual([true, true]);
});
