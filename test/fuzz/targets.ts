// Each target damages a sound file in a way that its seed decides, and uses the result as a user would. It may succeed
// or throw a RootwardError. Anything else is a bug.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { checkTree } from "../../src/document/check-tree.ts";
import { decodeSentences, formatConllu, loadParser, parseConllu, RootwardError } from "../../src/entries/index.ts";
import * as readers from "../../src/entries/markup.ts";
import { decodeInput } from "../../src/formats/input.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { readVectors } from "../../src/formats/vectors.ts";
import { decodeText } from "../../src/io/encodings.ts";
import { Random } from "../../src/nn/random.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { toyConllu } from "../toy-treebank.ts";

const below = (random, limit) => Math.floor(random.uniform() * limit);
const pick = (random, items) => items[below(random, items.length)];

const SPLINTERS = [
  "\t",
  "\n",
  "\r",
  " ",
  "_",
  "#",
  '"',
  "-",
  ".",
  "|",
  "=",
  "0",
  "1",
  "-1",
  "1e999",
  "NaN",
  "9".repeat(12),
  "\0",
  "\ufeff",
  "é",
  "😀",
  "\n\n",
  "1-2",
  "0.1",
  "__proto__",
];

function damaged(bytes, random) {
  let result = Buffer.from(bytes);
  for (let edits = 1 + below(random, 4); edits > 0; edits--) {
    const [at, length] = [below(random, result.length + 1), below(random, pick(random, [2, 8, 200]))];
    const from = below(random, result.length);
    const inserted = pick(random, [
      Buffer.from(pick(random, SPLINTERS)),
      Buffer.from(pick(random, SPLINTERS)),
      Buffer.of(below(random, 256)),
      result.subarray(from, from + length),
      Buffer.alloc(0),
    ]);
    const rest = random.uniform() < 0.03 ? result.length : at + pick(random, [0, inserted.length, length]);
    result = Buffer.concat([result.subarray(0, at), inserted, result.subarray(rest)]);
  }
  return result;
}

async function* inChunks(bytes, random) {
  for (let at = 0; at < bytes.length; ) {
    const length = 1 + below(random, pick(random, [5, 5000]));
    yield bytes.subarray(at, at + length);
    at += length;
  }
}

const CONLLU = `# newdoc id = a
# sent_id = a-1
# text = Vamos ao "mar", já.
1\tVamos\tir\tVERB\t_\tMood=Ind|Number=Plur\t0\troot\t0:root\t_
1.1\tnós\t_\t_\t_\t_\t_\t_\t1:nsubj\t_
2-3\tao\t_\t_\t_\t_\t_\t_\t_\tSpacesAfter=\\n
2\ta\ta\tADP\t_\t_\t4\tcase\t_\t_
3\to\to\tDET\t_\t_\t4\tdet\t_\t_
4\t"mar",\tmar\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No

${toyConllu(2)}`;

async function conllu(random) {
  const onError = pick(random, ["stop", "keep"]);
  const bytes = damaged(Buffer.from(CONLLU, pick(random, ["utf8", "utf8", "utf16le"])), random);
  const text = decodeText(inChunks(bytes, random), { file: "f" });
  // A sentence that is written alone no longer follows the line that opened its document.
  const content = ({ source: _source, document: _document, error: _error, ...sentence }) => sentence;
  for await (const sentence of decodeSentences(text, {
    file: "f",
    format: pick(random, ["conllu", undefined]),
    onError,
  })) {
    const written = formatConllu(sentence);
    if (sentence.error !== undefined) checkTree(sentence);
    // What was read is read again from what it wrote.
    else deepStrictEqual(parseConllu(written).map(content), [content(sentence)]);
  }
}

const ROWS = ["the", "gull", "café", "3", "New_York"].map((word, row) => [word, [0.5 * row, -1.25e-3, 3, row - 2]]);
const AS_TEXT = ROWS.map(([word, values]) => `${word} ${values.join(" ")}\n`).join("");
const VECTORS = [
  Buffer.from(AS_TEXT),
  Buffer.from(`5 4\n${AS_TEXT}`),
  Buffer.concat([
    Buffer.from("5 4\n"),
    ...ROWS.flatMap(([word, values]) => [
      Buffer.from(`${word} `),
      Buffer.from(Float32Array.from(values).buffer),
      Buffer.from("\n"),
    ]),
  ]),
];

async function vectors(random) {
  const bytes = damaged(pick(random, VECTORS), random);
  const { words, dimension, values } = await readVectors(inChunks(bytes, random), { file: "f", limit: 100 });
  deepStrictEqual([values.length, values.every(Number.isFinite)], [words.length * dimension, true]);
}

const RELEASED = [1, 2].flatMap((version) =>
  ["compact", "biaffine", "convolutional"].map((name) =>
    readFileSync(new URL(`../released/version-${version}/${name}.safetensors`, import.meta.url)),
  ),
);
/** Files of formats 1 and 2, and the same models in format 3. */
const MODELS = [
  ...RELEASED,
  ...RELEASED.map((file) => Buffer.concat([...encodeModel(readModel(bytesSource(file, "f")), "fp32")])),
];
const ODD_VALUES = [
  null,
  true,
  false,
  0,
  -1,
  1,
  2,
  0.5,
  33,
  8192,
  2 ** 31,
  1e300,
  "",
  "x",
  "[]",
  "[1]",
  "__proto__",
  [],
  [""],
  [[]],
  {},
];

/** Changes one place in a JSON value, going into strings that are JSON themselves. */
function withOddity(value, random) {
  if (typeof value === "string" && /^[[{]/.test(value) && random.uniform() < 0.97) {
    return JSON.stringify(withOddity(JSON.parse(value), random));
  }
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random.uniform() < 0.03) return pick(random, ODD_VALUES);
  const key = "__metadata__" in value && random.uniform() < 0.8 ? "__metadata__" : pick(random, keys);
  if (random.uniform() < 0.07) return Array.isArray(value) ? value.toSpliced(key, 1) : { ...value, [key]: undefined };
  return Object.assign(structuredClone(value), { [key]: withOddity(value[key], random) });
}

/** The file stays well formed, so that the checks behind the first ones are reached. */
function withOddDescription(model, random) {
  const start = 8 + Number(model.readBigUInt64LE());
  let header = JSON.parse(model.subarray(8, start));
  const names = Object.keys(header).filter((name) => header[name].data_offsets);
  const chosen =
    random.uniform() < 0.3 &&
    pick(
      random,
      names.filter((name) => /vocabularies$|components\.\w+$/.test(name)),
    );
  let offset = 0;
  const data = names
    .sort((a, b) => header[a].data_offsets[0] - header[b].data_offsets[0])
    .map((name) => {
      let bytes = model.subarray(start).subarray(...header[name].data_offsets);
      if (name === chosen) {
        bytes = Buffer.from(JSON.stringify(withOddity(JSON.parse(bytes), random)));
        header[name].shape = [bytes.length];
      }
      header[name].data_offsets = [offset, offset + bytes.length];
      offset += bytes.length;
      return bytes;
    });
  if (!chosen) header = withOddity(header, random);
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

function withOddBytes(model, random) {
  const copy = Buffer.from(model);
  for (let edits = 1 + below(random, 8); edits > 0; edits--) copy[below(random, copy.length)] = below(random, 256);
  return copy;
}

async function model(random) {
  const damage = pick(random, [damaged, withOddBytes, withOddDescription, withOddDescription]);
  const parser = await loadParser(damage(pick(random, MODELS), random));
  const options = { confidence: true };
  const given = parser.annotate([["the", "old", "gull", "sees", "Zork's", "."]], options);
  const found = parser.info.model.readsText
    ? parser.parse("The gull's ferry sees it. Zorks pass.", options).sentences
    : [];
  for (const sentence of [...given, ...found]) {
    checkTree(sentence);
    formatConllu(sentence);
  }
}

const DOCUMENTS = {
  markdown:
    "---\na: 1\n---\n# A *b* `c d`\n\n> - [x] [e](f) &amp; ![g][h] <b>i</b>\\\n\n| j | k |\n|-|-|\n\n[h]: l\n<p>m 😀</p>\n",
  html: "<title>A</title><p>The <b>fi</b>le &amp; <code>a b</code><br>😀<!-- c --><script>d</script><p hidden>e",
  xml: '<!DOCTYPE TEI [<!ENTITY e "f g">]><TEI><p>A-<lb break="no"/>b &e; <!-- c --> d<![CDATA[<p>e</p>]]>😀</p></TEI>',
  subtitles: "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v A>- Hi &amp; <i>bye</i>\n\n00:03.000 --> 00:04.000\n[horn]\n",
  csv: 'Title\n\nid;text;n\n1;"A ""b""\nc.";2\n2;D 😀;\n',
  vrt: '<text id="a">\n<p>\n<s>\n<ne>\nA&amp;\tb\n</ne>\n<g/>\n<mwt form="cd">\nc\nd\n</mwt>\n</s>\n</p>\n</text>\n',
  conllup: "# global.columns = FORM HEAD NE\nA\t2\tb|c\nd\t0\t_\n",
};
let toyParser = null;

async function documents(random) {
  toyParser ??= await loadParser(MODELS[0], { readers });
  const [format, sample] = pick(random, Object.entries(DOCUMENTS));
  const source = damaged(Buffer.from(sample), random).toString();
  const onError = pick(random, ["stop", "keep"]);
  const items = decodeInput(source, { format, onError });
  for await (const sentence of toyParser.parseStream(items, { onError, ranges: true, threads: 1 })) {
    // What is written can be read, and every word lies within the source.
    deepStrictEqual(parseConllu(formatConllu(sentence)).length, 1);
    deepStrictEqual(
      sentence.words.filter(
        ({ start, end }) => start !== undefined && !(start >= 0 && start < end && end <= source.length),
      ),
      [],
    );
  }
}

export const TARGETS = { conllu, documents, vectors, model };

/** Returns the code of the refusal, or "accepted". */
export async function fuzzOnce(target, seed) {
  try {
    await TARGETS[target](new Random(target, seed));
    return "accepted";
  } catch (error) {
    if (error instanceof RootwardError && error.code !== "NOT_A_SENTENCE" && !/undefined|\[object /.test(error.message))
      return error.code;
    throw new Error(`Seed ${seed} of ${target}: ${error.message}`, { cause: error });
  }
}
