import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { RootwardError } from "../../src/document/errors.ts";
import { formatConllu, readConllu } from "../../src/formats/conllu.ts";
import { joinFiles } from "../../src/formats/join.ts";
import { encodeSentences } from "../../src/formats/output.ts";
import { encodeSafetensors, openSafetensors } from "../../src/formats/safetensors.ts";
import { readVectors } from "../../src/formats/vectors.ts";
import { openByteSource, readBytes, readSentences } from "../../src/node/read-files.ts";
import { writeFileAtomically } from "../../src/node/write-files.ts";
import { collect } from "../formats/support.ts";
import { scratch } from "../node/scratch.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const unpack = (path) => gunzipSync(readFileSync(path)).toString();
const rewrite = async (path) => (await collect(readSentences(path))).map(formatConllu).join("");
const filesIn = (...folders) =>
  folders.flatMap((folder) => readdirSync(dataPath(folder)).map((name) => dataPath(folder, name)));

describe.skipIf(lacks({ data: ["conllu-cases"] }))("the validator's test cases", () => {
  test("well-formed files come back byte for byte", async () => {
    const files = filesIn("conllu-cases/valid", "conllu-cases/invalid-level3", "conllu-cases/invalid-level4-5");
    expect(files).toHaveLength(18);
    for (const file of files) expect(await rewrite(file), file).toBe(unpack(file));
  });

  test("the others lose only white space, or are refused by line", async () => {
    const files = filesIn("conllu-cases/invalid-level1", "conllu-cases/invalid-level2");
    const visible = (text) => text.replace(/\s/g, "");
    expect(files).toHaveLength(77);
    for (const file of files) {
      const result = await rewrite(file).catch((error) => error);
      if (result instanceof RootwardError) expect(result.message.replace(file, "")).toMatch(/^:\d+: /);
      else expect(visible(result), file).toBe(visible(unpack(file)));
    }
  });
});

describe.skipIf(lacks({ data: ["ud-1.4", "ud-2.3", "ud-current"], modules: ["udtools"] }))("treebanks", () => {
  test("every test set comes back byte for byte, and holds trees", async () => {
    for (const folder of filesIn("ud-1.4", "ud-2.3", "ud-current")) {
      const file = `${folder}/test.conllu.gz`;
      const sentences = await collect(readSentences(file));
      for (const sentence of sentences) checkTree(sentence);
      expect(sentences.map(formatConllu).join("") === unpack(file), file).toBe(true);
    }
  });

  test("generated ids and texts, and files that share ids, pass the official validator", async () => {
    const sample = `${unpack(dataPath("ud-current/pt_bosque/dev.conllu.gz")).split("\n\n", 150).join("\n\n")}\n\n`;
    const inputs = [sample, sample.replace(/^#.*\n/gm, ""), sample].map((text) => readConllu([text]));
    const joined = joinFiles(inputs, () => {});
    const output = scratch()("joined.conllu");
    await writeFileAtomically(output, encodeSentences(joined));
    const validate = "import sys; from udtools.cli import main; sys.exit(main())";
    expect(() => runPython(["-c", validate, "--lang", "pt", "--level", "2", output])).not.toThrow();
  });
});

const glove = "vectors/glove-en-100d-100k.txt.gz";

test.skipIf(lacks({ data: [glove], modules: ["numpy"] }))("GloVe is read as NumPy reads it", async () => {
  const script = `
import gzip, sys, numpy as np
rows = [line.rstrip("\\n").split(" ", 1) for line in gzip.open(sys.argv[1], "rt", encoding="utf-8")][1:]
np.loadtxt([values for _, values in rows], dtype="<f4").tofile(sys.argv[2])
open(sys.argv[3], "w", encoding="utf-8").write(" ".join(word for word, _ in rows))`;
  const path = scratch();
  runPython(["-c", script, dataPath(glove), path("values"), path("words")]);
  const { words, values } = await readVectors(readBytes(dataPath(glove)), { file: glove });
  expect(words.join(" ") === readFileSync(path("words"), "utf8")).toBe(true);
  expect(Buffer.from(values.buffer).equals(readFileSync(path("values")))).toBe(true);
});

describe.skipIf(lacks({ modules: ["safetensors", "numpy", "torch"] }))("Python's safetensors", () => {
  test("reads what we write", async () => {
    const file = scratch()("ours.safetensors");
    const tensors = [
      { name: "codes", dtype: "I8", shape: [3], data: Int8Array.of(-128, 0, 127) },
      { name: "naïve", dtype: "F32", shape: [2, 2], data: Float32Array.of(1, -2.5, 3, 4) },
      { name: "nothing", dtype: "U8", shape: [0], data: new Uint8Array(0) },
    ];
    await writeFileAtomically(file, encodeSafetensors(tensors, { licence: "©" }));
    const script = `
import json, sys, safetensors
with safetensors.safe_open(sys.argv[1], "np") as file:
    print(json.dumps([file.metadata(), {name: file.get_tensor(name).tolist() for name in file.keys()}]))`;
    expect(runPython(["-c", script, file]).trim()).toBe(
      '[{"licence": "\\u00a9"}, {"codes": [-128, 0, 127], "na\\u00efve": [[1.0, -2.5], [3.0, 4.0]], "nothing": []}]',
    );
  });

  test("writes what we read, with every 16-bit float", () => {
    const path = scratch()("theirs.safetensors");
    const script = `
import sys, torch, safetensors.torch
bits = torch.arange(-32768, 32768).to(torch.int16).reshape(256, 256)
tensors = {"F16": bits.clone().view(torch.float16), "BF16": bits.clone().view(torch.bfloat16)}
tensors |= {name + " widened": tensor.float() for name, tensor in tensors.items()}
safetensors.torch.save_file(tensors | {"scalar": torch.tensor(7)}, sys.argv[1], {"format": "pt"})`;
    runPython(["-c", script, path]);
    const source = openByteSource(path);
    const file = openSafetensors(source);
    expect(file.metadata).toEqual({ format: "pt" });
    expect(file.tensors.get("scalar")).toEqual({ dtype: "I64", shape: [] });
    for (const dtype of ["F16", "BF16"]) {
      expect(file.tensors.get(dtype)).toEqual({ dtype, shape: [256, 256] });
      expect([...file.floats(dtype)]).toEqual([...file.floats(`${dtype} widened`)]);
    }
    source.close();
  });
});
