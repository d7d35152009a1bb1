import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/evaluate/metrics.ts";
import { evaluateSystems } from "../../src/evaluate/systems.ts";
import { formatConllu, parseConllu } from "../../src/formats/conllu.ts";
import { formatPercent } from "../../src/render/numbers.ts";
import { corrupt } from "../evaluate/corrupt.ts";
import { arbitraryTreebank, tree } from "../evaluate/trees.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const SCORER = `
import json, os, sys, tempfile
from udtools.udeval import evaluate, load_conllu_file

def load(text):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "trees.conllu")
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
        return load_conllu_file(path)

def figures(score):
    result = dict(precision=100 * score.precision, recall=100 * score.recall, f1=100 * score.f1,
                  correct=score.correct, gold=score.gold_total, system=score.system_total)
    if score.aligned_total is not None:
        result.update(aligned=score.aligned_total, alignedAccuracy=100 * (score.aligned_accuracy or 0))
    return result

print(json.dumps([{name: figures(score) for name, score in evaluate(load(gold), load(system)).items()}
                  for gold, system in json.load(sys.stdin.buffer)]))
`;

/** Every count must be equal, and every percentage equal to the last bit. */
function expectOfficialScores(pairs) {
  const texts = pairs.map((pair) => pair.map((sentences) => sentences.map((each) => formatConllu(each)).join("")));
  const official = JSON.parse(runPython(["-c", SCORER], JSON.stringify(texts)));
  for (const [index, [gold, system]] of pairs.entries()) {
    const { ELAS, EULAS, Words, ...others } = official[index];
    const { aligned, alignedAccuracy, ...words } = Words;
    const context = pairs.length > 10 ? texts[index].join("--- system\n") : `pair ${index}`;
    expect(evaluate(gold, system).metrics, context).toEqual({ ...others, Words: words });
  }
}

const readTestSet = (name) => parseConllu(gunzipSync(readFileSync(dataPath(name, "test.conllu.gz"))).toString());

const TREEBANKS = ["en_ewt", "pt_bosque", "de_gsd", "zh_gsd", "ug_udt"]
  .map((name) => `ud-current/${name}`)
  .concat("ud-2.3/tr_imst", "ud-2.3/hu_szeged", "ud-1.4/nl_lassysmall");

describe.skipIf(lacks({ data: TREEBANKS, modules: ["udtools"] }))("evaluate equals the official scorer", () => {
  test.each(TREEBANKS)("on %s with mistakes", (name) => {
    const gold = readTestSet(name).slice(0, 400);
    const noisy = (seed, annotation, segmentation) => corrupt(gold, { seed, annotation, segmentation });
    expectOfficialScores([
      [gold, noisy(1, 0.1, 0)],
      [gold, noisy(2, 0.05, 0.02)],
      [noisy(3, 0.1, 0.1), noisy(4, 0.1, 0.1)],
    ]);
  });

  test("on tiny texts cut almost at random, where multiword tokens overlap and forms tie", () => {
    const pairs = fc
      .sample(arbitraryTreebank, { seed: 1, numRuns: 1500 })
      .map((sentences, index) =>
        [2 * index, 2 * index + 1].map((seed) => corrupt(sentences, { seed, annotation: 0.05, segmentation: 0.25 })),
      );
    expectOfficialScores(pairs);
  });

  test("on which features and relations are universal", () => {
    const features = `Abbr Animacy Aspect Case Clusivity Definite Degree Deixis DeixisRef Evident ExtPos Foreign Gender
      Mood NounClass NumType Number Person Polarity Polite Poss PronType Reflex Tense Typo VerbForm Voice`;
    const relations = `acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
      dislocated dobj expl fixed flat goeswith iobj list mark neg nmod nsubj nummod obj obl orphan parataxis punct
      reparandum root vocative xcomp`;
    const withFeature = (name) => {
      const sentence = tree("a/0/root");
      sentence.words[0].feats = { [name]: "Yes" };
      return sentence;
    };
    expectOfficialScores([
      ...features.split(/\s+/).map((name) => [[withFeature(name)], [tree("a/0/root")]]),
      [[withFeature("Case=Acc|Case")], [withFeature("Case=Dat|Case")]],
      ...relations.split(/\s+/).map((name) => [[tree(`a/0/root b/1/${name}`)], [tree("a/0/root b/1/punct")]]),
    ]);
  });

  test("in how it rounds", () => {
    const values = Array.from({ length: 4001 }, (_, correct) => 100 * (correct / 4000));
    const script = "import json, sys; print(*(format(x, '.2f') for x in json.load(sys.stdin)), end='')";
    expect(values.map(formatPercent)).toEqual(runPython(["-c", script], JSON.stringify(values)).split(" "));
  });
});

const COUNT_NON_PROJECTIVE = `
import sys, udapi
document = udapi.Document()
document.from_conllu_string(sys.stdin.buffer.read().decode())
print(sum(node.is_nonprojective() for node in document.nodes))
`;

test.skipIf(lacks({ data: ["ud-1.4/nl_lassysmall"], modules: ["udapi"] }))(
  "the non-projective arcs are Udapi's",
  () => {
    const gold = { file: "gold", sentences: readTestSet("ud-1.4/nl_lassysmall") };
    const text = gold.sentences.map((sentence) => formatConllu(sentence)).join("");
    const { total } = evaluateSystems(gold, [gold]).systems[0].nonProjectiveRecall.labelled;
    expect(total).toBeGreaterThan(100);
    expect(total).toBe(Number(runPython(["-c", COUNT_NON_PROJECTIVE], text)));
  },
);
