import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { loadParser, parseConllu } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { applyRule, ruleBetween } from "../../src/models/lemmatizer/edits.ts";
import { Random } from "../../src/nn/random.ts";
import { english, formsOf } from "../english.ts";
import { tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, TINY_CONVOLUTIONAL, toyTreebank } from "../toy-treebank.ts";

async function trained(sentences, options = {}, controls = {}) {
  const out = scratch()("model.safetensors");
  const set = { ...(options.init || options.preset ? {} : TINY), ...NO_SEGMENTER, ...options.set };
  const result = await train(
    {
      train: sentences,
      dev: sentences.slice(0, 20),
      out,
      threads: 1,
      maxBatches: 60,
      ...options,
      set,
    },
    controls,
  );
  return { out, result, parser: await loadParser(out) };
}

const READS_TEXT = { "segmenter.enabled": true };
const SEGMENTER_ONLY = { maxBatches: 1, set: { ...READS_TEXT, "segmenter.batches": 30 } };

const PROSE =
  "The ferry doesn't leave until the tide has turned. Nobody could say why it was late, although the wind had dropped. " +
  "When we reached the island, a man with a red lamp showed us the way to the inn, where two rooms had been kept.";

/** The share of words that have the same tag, head and label in both. Training may move a close call or two. */
function agreement(sentences, others) {
  const [own, other] = [sentences, others].map((list) =>
    list.flatMap(({ words }) => words.map(({ upos, head, deprel }) => [upos, head, deprel].join())),
  );
  return own.filter((cells, word) => cells === other[word]).length / own.length;
}

describe("the segmenter learns", () => {
  test("punctuation and spaced names from a treebank that records no spacing", async () => {
    const { parser } = await trained(toyTreebank(80), {
      maxBatches: 1,
      set: { ...READS_TEXT, "segmenter.size": 16, "segmenter.batches": 80 },
    });
    expect(parser.parse("the gull sees the New York. the ferry passes the café.").sentences.map(formsOf)).toEqual([
      ["the", "gull", "sees", "the", "New York", "."],
      ["the", "ferry", "passes", "the", "café", "."],
    ]);
  });

  test("where sentences end from a few of them, in a script without capitals", async () => {
    const random = new Random("words");
    const below = (limit) => Math.floor(limit * random.uniform());
    const words = Array.from({ length: 600 }, () => String.fromCharCode(...[0, 1, 2, 3].map(() => 0x5d0 + below(22))));
    const sentences = Array.from({ length: 100 }, () => {
      const sentence = sentenceOf([...Array.from({ length: 8 + below(16) }, () => words[below(600)]), "."]);
      for (const word of sentence.words)
        Object.assign(word, { head: word.id - 1, deprel: word.id > 1 ? "dep" : "root" });
      sentence.words.at(-2).misc = ["SpaceAfter=No"];
      return sentence;
    });
    const set = { ...READS_TEXT, "segmenter.size": 32, "segmenter.layers": 2, "segmenter.batches": 200 };
    const { result } = await trained(sentences.slice(0, 60), { maxBatches: 1, dev: sentences.slice(60), set });
    expect(result.dev.Sentences).toBeGreaterThan(90);
  });

  test("from a transformer, splits that depend on more than a token's neighbours", async () => {
    const treesOf = (count) =>
      Array.from({ length: count }, (_, at) => {
        const [opening, noun] = [["old", "the"][at % 2], ["gull", "harbour", "ferry"][at % 3]];
        const isSplit = opening === "old";
        const sentence = sentenceOf([opening, "at", ...(isSplit ? [noun, "s"] : [`${noun}s`]), "of", `${at}`]);
        for (const word of sentence.words)
          Object.assign(word, { head: word.id - 1, deprel: word.id > 1 ? "dep" : "root" });
        if (isSplit) sentence.multiwordTokens.push({ first: 3, last: 4, form: `${noun}s`, feats: {}, misc: [] });
        return sentence;
      });
    const { parser } = await trained(treesOf(240), { ...SEGMENTER_ONLY, transformer: scratch(tinyCheckpoint())() });
    const wordsIn = (options) =>
      parser
        .parse("old at gulls of 7\nthe at gulls of 7", { from: "lines", ...options })
        .sentences.map((own) => formsOf(own).join(" "));
    expect(wordsIn()).toEqual(["old at gull s of 7", "the at gulls of 7"]);
    expect(wordsIn({ protect: [/gulls/] })).toEqual(["old at gulls of 7", "the at gulls of 7"]);
  });

  test("a script without spaces", async () => {
    const sentences = toyTreebank(60);
    for (const word of sentences.flatMap(({ words }) => words)) word.misc = ["SpaceAfter=No"];
    const { parser } = await trained(sentences, SEGMENTER_ONLY);
    expect(formsOf(parser.parse("theoldgullfollowstheharbours.").sentences[0]).join(" ")).toBe(
      "the old gull follows the harbours .",
    );
  });

  test("from a lexicon where the unknown words of such a script end", async () => {
    const random = new Random("words");
    const below = (limit) => Math.floor(limit * random.uniform());
    const coin = () => String.fromCharCode(...Array.from({ length: 2 + below(3) }, () => 0x4e00 + below(300)));
    const lines = Array.from({ length: 160 }, () => Array.from({ length: 8 }, coin));
    const sentences = lines.slice(10).map(sentenceOf);
    for (const word of sentences.flatMap(({ words }) => words)) {
      const arc = { head: word.id - 1, deprel: word.id > 1 ? "dep" : "root" };
      Object.assign(word, { ...arc, upos: "NOUN", lemma: word.form, misc: ["SpaceAfter=No"] });
    }
    const entries = lines.flat().map((word) => `${word}\tNOUN\t${word}\n`);
    const { parser } = await trained(sentences, {
      ...SEGMENTER_ONLY,
      lexicon: scratch({ tsv: entries.join("") })("tsv"),
    });
    const unseen = lines.slice(0, 10);
    expect(unseen.map((forms) => formsOf(parser.segment(forms.join(""), { from: "lines" }).sentences[0]))).toEqual(
      unseen,
    );
  });

  test("contractions whose words are not spelt in them", async () => {
    const sentences = toyTreebank(80);
    for (const { words, multiwordTokens } of sentences) {
      for (const { id } of words.filter(({ form }) => form === "of"))
        multiwordTokens.push({ first: id, last: id + 1, form: "du", feats: {}, misc: [] });
    }
    const [sentence] = (await trained(sentences, SEGMENTER_ONLY)).parser.parse(
      "the gull Du café sees the ferry .",
    ).sentences;
    expect(sentence.multiwordTokens).toMatchObject([{ first: 3, last: 4, form: "Du" }]);
    expect(sentence.words.slice(2, 4)).toMatchObject(["Of", "the"].map((form) => ({ form, start: 9, end: 11 })));
  });

  test("nothing if it is turned off", async () => {
    const { parser } = await trained(toyTreebank(20), { maxBatches: 1, set: { "segmenter.enabled": false } });
    expect(() => parser.parse("a")).toThrow(/without a segmenter/);
  });
});

describe("the lemmatizer", () => {
  test.each([
    ["Dogs", "dog", "Cats", "cat"],
    ["gemacht", "machen", "gesagt", "sagen"],
    ["iPods", "iPod", "eBooks", "eBook"],
    ["LONDON", "London", "PARIS", "Paris"],
    ["İzmir", "İzmir", "İnegöl", "İnegöl"],
    ["went", "go", "bent", null],
  ])("carries the rule from %s to %s over to %s", (form, lemma, other, expected) => {
    expect(applyRule(ruleBetween(form, lemma), other)).toBe(expected);
  });

  test("learns rules for unseen words, and any number of forms for one lemma", async () => {
    const sentences = toyTreebank(200);
    for (const [index, word] of sentences.flatMap(({ words }) => words).entries()) {
      const ending = word.feats.Number === "Plur" ? "s" : "";
      word.lemma = word.form.slice(0, word.form.length - ending.length);
      if (word.upos === "NOUN" && index % 3 > 0) word.lemma = (index * 7).toString(28);
      word.form = word.lemma + ending;
    }
    const set = { "lemmatizer.weight": 3, "tagger.weight": 3, evaluateEvery: 300 };
    const noise = Array.from({ length: 300 }, (_, i) => parseConllu(`1\tq${i}\t??\tX\t_\t_\t0\troot\t_\t_\n`)[0]);
    const { parser } = await trained([...sentences, ...noise], { maxBatches: 300, set });
    const [unseen, listed] = parser.annotate([["the", "rams", "sees", "the", "__proto__s", "."], ["q299"]]);
    expect([...unseen.words, ...listed.words].map(({ lemma }) => lemma)).toEqual([
      "the",
      "ram",
      "sees",
      "the",
      "__proto__",
      ".",
      "??",
    ]);
  });

  test("leaves lemmas alone if the treebank had none, or if they are kept", async () => {
    const given = sentenceOf(["gulls", "flew"]);
    given.words[0].lemma = "mine";
    const lemmas = (parser, options?) => parser.annotate([given], options)[0].words.map(({ lemma }) => lemma);
    expect(lemmas((await trained(toyTreebank(20), { maxBatches: 1 })).parser)).toEqual(["mine", null]);
    expect(lemmas(english, { keep: ["lemma"] })).toEqual(["mine", "fly"]);
  });
});

describe("--init", () => {
  test("teaches the bundled model a new label and new characters, and it keeps what it knew", async () => {
    // Without nouns and adverbs, the data could as well mean that the new classes replace theirs.
    const nouns = ["boat", "child", "crew", "wind", "captain"];
    const sentences = nouns.flatMap((noun) =>
      ["never sang", "also left", "then won", "just slept"].map(
        (verb) => english.annotate([`The ${noun} ${verb} ℵℶ .`.split(" ")])[0],
      ),
    );
    for (const { words } of sentences) {
      for (const word of words) Object.assign(word, { xpos: null, feats: {} });
      Object.assign(words[4], { upos: "SIGIL", head: 4, deprel: "sigil" });
    }
    const { parser } = await trained(sentences, { init: "english", maxBatches: 40, set: READS_TEXT });
    expect(parser.parse("Sue laughed ℵℶ .").sentences[0].words[2]).toMatchObject({ upos: "SIGIL", deprel: "sigil" });
    expect(agreement(parser.parse(PROSE).sentences, english.parse(PROSE).sentences)).toBeGreaterThan(0.9);
    expect(parser.info.model).toMatchObject({ licence: english.info.model.licence, data: { init: "english" } });
  });

  test("gives the same model whether or not its notices are heard", async () => {
    const sentences = toyTreebank(20);
    const { out: init } = await trained(sentences);
    const notices = [];
    // The average of the weights first moves at batch 5, and before that a blend would change nothing.
    const options = { init, maxBatches: 5 };
    const heard = await trained(sentences, options, { onNotice: (notice) => notices.push(notice) });
    const unheard = await trained(sentences, options);
    expect(notices.join()).toContain("are blended");
    expect(readFileSync(unheard.out).equals(readFileSync(heard.out))).toBe(true);
  });

  test("a rare new label is learnt, and takes no other label's words", async () => {
    const things = ["the rope", "a map", "some bread", "the news", "a lamp", "her coat"];
    const parsed = (names) =>
      names.flatMap((name) => things.flatMap((thing) => english.parse(`Ann gave ${name} ${thing} today.`).sentences));
    const sentences = parsed(["him", "them", "Bob", "us"]);
    for (const word of sentences.flatMap(({ words }) => words)) if (word.deprel === "iobj") word.deprel = "recipient";
    const { parser } = await trained(sentences, { init: "english", maxBatches: 15 });
    const text = "She sent me a letter, although the old ferry had not yet left, and nobody could say why it was late.";
    const [before] = english.parse(text).sentences;
    const [after] = parser.annotate([formsOf(before)]);
    const labelled = ({ words }, label) => words.filter(({ deprel }) => deprel === label).map(({ form }) => form);
    expect([labelled(before, "iobj"), labelled(after, "recipient")]).toEqual([["me"], ["me"]]);
    expect(agreement([after], [before])).toBeGreaterThan(0.8);
  });

  test("is blended with its start, unless that would undo a new way of tagging", async () => {
    const sentences = english.annotate(toyTreebank(8).map(formsOf));
    const adapted = async () => {
      const notices = [];
      const onNotice = (notice) => notices.push(notice);
      const { result } = await trained(
        sentences,
        {
          init: "english",
          maxBatches: 40,
          set: { "segmenter.enabled": false },
        },
        { onNotice },
      );
      return { upos: result.dev.UPOS, notice: notices.find((notice) => notice.includes("blended")) };
    };
    expect((await adapted()).notice).toMatch(/are blended/);
    for (const word of sentences.flatMap(({ words }) => words)) if (word.upos === "DET") word.upos = "PRON";
    const { upos, notice } = await adapted();
    expect(notice).toMatch(/not blended/);
    expect(upos).toBeGreaterThan(95);
  });

  test("gives the convolutional family a new tag", async () => {
    const sentences = toyTreebank(60);
    const { out: init } = await trained(sentences, { preset: "convolutional", set: TINY_CONVOLUTIONAL });
    for (const word of sentences.flatMap(({ words }) => words)) if (word.form === "the") word.upos = "ARTICLE";
    const { parser } = await trained(sentences, { init, set: { "batch.words": 150 } });
    const [known] = sentences;
    const tags = ({ words }) => words.map(({ upos }) => upos);
    expect(tags(parser.annotate([known.words.map(({ form }) => form)])[0])).toEqual(tags(known));
  });

  test("can add the second order, but cannot resize a layer or overwrite its own start", async () => {
    const sentences = toyTreebank(100);
    const { out: init, result } = await trained(sentences);
    const second = await trained(sentences, { init, order: 2, maxBatches: 2 });
    expect([second.parser.info.model.order, second.result.dev.LAS > result.dev.LAS - 10]).toEqual([2, true]);
    await expect(trained(sentences, { init, set: { "encoder.size": 25 } })).rejects.toThrow(/Leave the sizes/);
    await expect(trained(sentences, { init, out: init })).rejects.toThrow(/is the model of `init`/);
  });
});
