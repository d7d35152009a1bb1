import { describe, expect, test } from "vitest";
import { withIdAndText } from "../../src/document/metadata.ts";
import { formatConllu, parseConllu } from "../../src/entries/index.ts";
import { checkTreebank } from "../../src/entries/treebank.ts";
import { ruleBreaches } from "../../src/trees/breaches.ts";
import { rootward } from "../cli/run.ts";
import { english } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { TINY_CONVOLUTIONAL, toyTreebank } from "../toy-treebank.ts";
import { VALIDATOR_CASES } from "./validator-cases.ts";

const sentence = (id) => `# sent_id = ${id}
# text = The old ferry leaves.
1\tThe\tthe\tDET\t_\tDefinite=Def|PronType=Art\t3\tdet\t_\t_
2\told\told\tADJ\t_\t_\t3\tamod\t_\t_
3\tferry\tferry\tNOUN\t_\tNumber=Sing\t4\tnsubj\t_\t_
4\tleaves\tleave\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_

`;
const written = (sentences) => sentences.map((own, index) => formatConllu(withIdAndText(own, index + 1))).join("");
const check = (text, options?) => checkTreebank(scratch({ "a.conllu": text })("a.conllu"), options);
const faultsIn = async (text) => (await check(text)).faults.map(({ line, message }) => `${line}: ${message}`);

/** What to replace in the sentence, and the line and message of the one fault that results. */
const SLIPS = [
  ["nsubj", "nsbj", 5, /"nsbj" looks like a typing error for nsubj/],
  ["nsubj", "subject", 5, /no relation of UD/],
  ["VERB", "Verb", 6, /"Verb" looks like a typing error for VERB/],
  ["Number=Sing", "Number=Snig", 5, /typing error for Number=Sing/],
  ["Definite=Def|PronType=Art", "PronType=Art|Definite=Def", 3, /out of order/],
  ["3\tamod", "9\tamod", 4, /HEAD 9, but the last word is 5/],
  ["3\tamod", "x\tamod", 4, /HEAD is "x"/],
  ["3\tamod", "_\tamod", 4, /has no HEAD/],
  ["3\tamod", "2\tamod", 4, /its own head/],
  ["4\tnsubj", "2\tnsubj", 4, /form a cycle/],
  ["3\tamod", "0\troot", 6, /each have HEAD 0/],
  ["3\tamod", "3\tconj", 4, /comes before its head/],
  ["\tDET", "\tNOUN", 3, /labelled det, which UD does not allow for the tag NOUN/],
  ["\troot", "\tccomp", 6, /is the root, but is labelled ccomp/],
  ["\tADJ\t_", "\tADJ", 4, /9 columns/],
  ["\told\tADJ", "\t\tADJ", 4, /LEMMA is empty/],
  ["2\told", "7\told", 4, /ID is "7" where 2 should come/],
  ["2\told", "2\tnew", 4, /FORM is "new"/],
  ["SpaceAfter=No", "_", 6, /Add SpaceAfter=No/],
  ["amod\t_\t_", "amod\t_\t_ ", 4, /stray spaces/],
];

test("a sound treebank and an empty file have no faults", async () => {
  expect(await check(written(toyTreebank(60)))).toEqual({ faults: [], suspects: [], sentences: 60 });
  expect(await faultsIn("")).toEqual([]);
});

test("one run finds each slip of a file at its line, and nothing else", async () => {
  const damaged = SLIPS.map(([right, wrong], index) => sentence(`s${index}`).replace(right, wrong));
  const { faults } = await check(damaged.join(""));
  expect(faults.map(({ line, message }) => [line, message])).toEqual(
    SLIPS.map(([, , line, message], index) => [8 * index + line, expect.stringMatching(message)]),
  );
  expect(faults[0]).toMatchObject({ file: expect.stringMatching(/a\.conllu$/), sentence: "s0", word: 3 });
});

test("a fault hides no other in its row or its sentence", async () => {
  const text = sentence("a").replace("old\tADJ\t_\t_\t3\tamod", "\tAdj\t_\t_\tx\tamod").replace("4\tpunct", "8\tpunct");
  expect((await faultsIn(text)).join("\n")).toMatch(
    /^4: LEMMA is empty.*\n4: HEAD is "x".*\n4: UPOS "Adj".*\n7: .*HEAD 8.*$/,
  );
});

test("every cycle of a sentence is found", async () => {
  const text = sentence("a").replace("3\tamod", "1\tdet").replace("3\tdet", "2\tdet").replace("4\tnsubj", "5\tnsubj");
  const faults = await faultsIn(text.replace("4\tpunct", "3\tpunct"));
  expect(faults.filter((fault) => fault.includes("cycle")).map((fault) => fault[0])).toEqual(["3", "5"]);
});

test.each([
  ["Windows line ends", (text) => text.replaceAll("\n", "\r\n"), /^1: The lines end with a carriage return/],
  ["old Mac line ends", (text) => text.replaceAll("\n", "\r"), /^1: The lines end with a carriage return/],
  ["a missing blank line", (text) => text.replace("\n\n", "\n"), /^8: A new sentence begins here/],
  ["no blank line at the end", (text) => text.slice(0, -1), /^15: No blank line follows/],
  ["no line break at the end", (text) => text.trimEnd(), /^15: No blank line follows/],
  ["a second blank line", (text) => `${text}\n`, /^17: A blank line stands/],
  ["a repeated id", (text) => text.replace("= b", "= a"), /^9: The id "a" was already used at .*a\.conllu:1\./],
  ["another encoding", (text) => Buffer.from(text.replace("\tleave\t", "\tlé\t"), "latin1"), /^6: .*encoding/],
  ["prose", () => "It rained.\n\nWe stayed in.\nThen it stopped.\n", /^1: .*No line of this file could be read/],
])("%s is one fault", async (_, change, message) => {
  expect(await faultsIn(change(sentence("a") + sentence("b")))).toEqual([expect.stringMatching(message)]);
});

test.each(VALIDATOR_CASES)("%s is judged as the validator judges it", async (_, text, message) => {
  expect(await faultsIn(text)).toEqual(message ? [expect.stringMatching(message)] : []);
});

test("a habit is reported once, and a rare subtype is no slip", async () => {
  const text = Array.from({ length: 60 }, (_, id) => sentence(id).replace("nsubj", "SBJ")).join("");
  expect(await faultsIn(text.replace("amod", "amod:att"))).toEqual([expect.stringMatching(/"SBJ".*59 other places/)]);
});

test("the rules are checked on what a partial or cyclic tree gives", () => {
  const [partial] = parseConllu(sentence("a").replace("\tDET", "\tNOUN").replace("4\tpunct", "_\t_"));
  expect(ruleBreaches(partial)).toMatchObject([{ rule: "tag-of-det", word: 1, words: [1] }]);
  const [cyclic] = parseConllu(sentence("a").replace("4\tnsubj", "2\tnsubj").replace("4\tpunct", "2\tpunct"));
  expect(ruleBreaches(cyclic)).toEqual([]);
});

describe("suspects", () => {
  test("a wrong head, label and tag are found, each at its line", async () => {
    const { sentences } = english.parse("The old ferry leaves. She sold the boat. We like warm soup. It rains.");
    sentences[0].words[1].head = 4;
    sentences[1].words[3].deprel = "advcl";
    sentences[2].words[0].upos = "NOUN";
    const text = written(sentences);
    const { suspects } = await check(text, { model: "english" });
    const forms = suspects.map(({ line }) => text.split("\n")[line - 1].split("\t")[1]);
    expect(forms.sort()).toEqual(["We", "boat", "old"]);
    expect((await check(text, { model: "english", suspects: 1 })).suspects).toMatchObject([{ line: suspects[0].line }]);
  });

  test("a convolutional model finds one, and broken trees do not stop it", async () => {
    const set = { "segmenter.enabled": false };
    const model = await toyModel({ preset: "convolutional", maxBatches: 60, set }, TINY_CONVOLUTIONAL);
    const sentences = toyTreebank(20, 2);
    sentences[4].words[0].deprel = "obj";
    sentences[5].words[0].head = 99;
    const { faults, suspects } = await check(written(sentences), { model });
    expect(faults).toContainEqual(expect.objectContaining({ sentence: "1-1-6", word: 1 }));
    expect(suspects.slice(0, 3)).toContainEqual(expect.objectContaining({ sentence: "1-1-5", word: 1 }));
  });
});

test("the command fails on a fault, prints JSON, and spells out control characters", async () => {
  const bad = sentence("a\u001b[2J").replace("nsubj", "nsbj");
  expect(await rootward(["check", "-"], sentence("a"))).toMatchObject({
    status: 0,
    stdout: "Found 0 faults in 1 sentence.\n",
  });
  const { status, stdout } = await rootward(["check", "-"], bad);
  expect([status, stdout.split(": ")[0]]).toEqual([1, "<stdin>:5 (sentence a\\u001b[2J)"]);
  expect(JSON.parse((await rootward(["check", "-", "--json"], bad)).stdout).faults).toMatchObject([
    { line: 5, word: 3 },
  ]);
});
