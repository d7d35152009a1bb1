// What a model learns about lemmas, from its treebank and from word lists.
import { describe, expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { scratch } from "../node/scratch.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { NO_SEGMENTER, oneWordEach, treebank } from "../toy-treebank.ts";

const briefly = { maxBatches: 1, set: NO_SEGMENTER };
const trained = async (sentences, options = briefly) =>
  loadParser(await toyModel({ train: sentences, dev: sentences.slice(0, 10), ...options }));
const withList = (sentences, lines) =>
  trained(sentences, { ...briefly, lexicon: scratch({ list: lines.join("\n").replaceAll(" ", "\t") })("list") });
const lemmasOf = (parser, rows) =>
  parser.annotate(treebank(rows), { keep: ["upos", "feats", "head", "deprel"] })[0].words.map(({ lemma }) => lemma);
const lemmaOf = (parser, form, upos) =>
  parser.annotate(oneWordEach(upos, [`${form} _`]), { keep: ["upos"] })[0].words[0].lemma;

describe("lemmas", () => {
  const verbs = oneWordEach("VERB", [
    "walked walk",
    "jumped jump",
    "asked ask",
    "baked bake",
    "moved move",
    "saved save",
  ]);

  test("are learnt neither from typos nor from words in pieces", async () => {
    const faulty = treebank(
      ["1 teh the DET _ Typo=Yes 0 root"],
      ["1 Ann Annlee PROPN _ _ 0 root", "2 lee _ X _ _ 1 goeswith"],
    );
    const parser = await trained([...verbs, ...faulty, ...faulty]);
    expect([lemmaOf(parser, "teh", "DET"), lemmaOf(parser, "Ann", "PROPN")]).toEqual(["teh", "Ann"]);
  });

  test("of addresses are the addresses", async () => {
    const parser = await trained(verbs);
    expect(["blorped", "me@example.blorped"].map((form) => lemmaOf(parser, form, "VERB"))).toEqual([
      "blorp",
      "me@example.blorped",
    ]);
  });

  test("of symbols get no ending, whatever their tag", async () => {
    const parser = await trained(oneWordEach("VERB", ["geh gehen", "komm kommen", "lauf laufen", "sag sagen"]));
    expect(["blorp", "😏"].map((form) => lemmaOf(parser, form, "VERB"))).toEqual(["blorpen", "😏"]);
  });

  test("of unseen words are those that the text shows to be real", async () => {
    for (const [text, lemma] of [
      ["They glorp here. ", "glorp"],
      ["They glorpe here. ", "glorpe"],
    ]) {
      const path = scratch({ "text.txt": text.repeat(200) });
      expect(lemmaOf(await trained(verbs, { ...briefly, text: path("text.txt") }), "glorped", "VERB")).toBe(lemma);
    }
  });

  test("come from a lexicon as a spreadsheet saves it, where the treebank has none", async () => {
    const path = scratch({
      "list.tsv": '\ufeffLemma\tForm\tUPOS\r\n\t\t\r\n"go"\twent\tverb\t\r\nstroll\twalked\tVERB\r\n',
    });
    const parser = await trained(verbs, { ...briefly, lexicon: path("list.tsv") });
    expect(["went", "Went", "walked"].map((form) => lemmaOf(parser, form, "VERB"))).toEqual(["go", "go", "walk"]);
  });

  test.each([
    ["went VERB go\n", /list.tsv:1: .* has 1 cell.*tabs/],
    ["went\tgo\tVERB\n", /list.tsv:1: the treebank has no UPOS "go".*in that order/],
  ])("a lexicon of %j is refused with its cause", async (content, message) => {
    const path = scratch({ "list.tsv": content });
    await expect(trained(verbs, { ...briefly, lexicon: path("list.tsv") })).rejects.toThrow(message);
  });

  test("follow the capitals of the language, whether it is named or shown", async () => {
    const plain = oneWordEach("NOUN", ["Evler ev", "Eller el", "Gözler göz", "Diller dil"]);
    const shown = [...plain, ...oneWordEach("NOUN", ["İşler iş"])];
    const named = await trained(plain, { maxBatches: 1, set: { ...NO_SEGMENTER, language: "tr" } });
    for (const parser of [named, await trained(shown)])
      expect(["İpler", "Irk"].map((form) => lemmaOf(parser, form, "NOUN"))).toEqual(["ip", "ırk"]);
    expect(lemmaOf(await trained(plain), "Irk", "NOUN")).toBe("irk");
  });
});

const STEMS = "bal dor fen gim hul jas kep lum mor nid pol rus".split(" ");
const each = (make) => STEMS.flatMap(make);

describe("a word list", () => {
  const verbs = oneWordEach(
    "VERB",
    each((stem) => `${stem}o ${stem}ar`),
  );
  const listed = each((stem) => `${stem}o VERB ${stem}ar`);

  test("gives a listed lemma even where every known word suggests another", async () => {
    expect(lemmaOf(await withList(verbs, [...listed, "vivo VERB vivir"]), "vivo", "VERB")).toBe("vivir");
  });

  test("teaches edits that the treebank never shows", async () => {
    const parser = await withList(verbs, [...listed, ...each((stem) => `${stem}uvimos VERB ${stem}ener`)]);
    expect(lemmaOf(parser, "zapuvimos", "VERB")).toBe("zapener");
  });

  test("lends a compound the lemma of its last part", async () => {
    const parser = await withList(verbs, [...listed, "ginge VERB gehen"]);
    expect(lemmaOf(parser, "unterginge", "VERB")).toBe("untergehen");
  });

  test("leaves the choice among a form's lemmas to its features, even if the treebank has shown one", async () => {
    const row = (form, lemma, mood) => [`1 ${form} ${lemma} VERB _ Mood=${mood} 0 root`];
    const rows = each((stem) => [row(`${stem}e`, `${stem}ir`, "Ind"), row(`${stem}te`, `${stem}tar`, "Sub")]);
    const parser = await withList(treebank(...rows, row("sente", "sentir", "Ind")), [
      "sente VERB sentir",
      "sente VERB sentar",
    ]);
    expect(["Ind", "Sub"].flatMap((mood) => lemmasOf(parser, row("sente", "_", mood)))).toEqual(["sentir", "sentar"]);
  });

  test("corrects a slip of the treebank, but not a lemma that it gives again and again", async () => {
    const faulty = oneWordEach("VERB", ["pensamos pensamo", ...Array(3).fill("hay habere")]);
    const parser = await withList([...verbs, ...faulty], [...listed, "pensamos VERB pensar", "hay VERB haber"]);
    expect(["pensamos", "hay"].map((form) => lemmaOf(parser, form, "VERB"))).toEqual(["pensar", "habere"]);
  });

  test.each([
    ["endings", each((stem) => `${stem}o VERB ${stem}are`), "vivo VERB vivare", "vivar"],
    ["letters", each((stem) => `${stem}o VERB ${stem}är`), "vivo VERB vävir", "vavir"],
  ])("is rewritten in the treebank's %s", async (_, theirs, unseen, lemma) => {
    expect(lemmaOf(await withList(verbs, [...theirs, unseen]), "vivo", "VERB")).toBe(lemma);
  });

  test("serves a tag that it lacks, if the treebank shows that to be right", async () => {
    const auxiliaries = oneWordEach(
      "AUX",
      each((stem) => `${stem}o ${stem}ar`),
    );
    expect(lemmaOf(await withList([...verbs, ...auxiliaries], [...listed, "fui VERB ser"]), "fui", "AUX")).toBe("ser");
  });

  test("is not asked about a kind of word whose lemmas the treebank writes otherwise", async () => {
    const row = (form, lemma, feats) => [`1 ${form} ${lemma} ADJ _ ${feats} 0 root`];
    const plain = each((stem) => ["a", "e", "i"].map((vowel) => `${stem}${vowel}ad`));
    const rows = [
      ...each((stem) => [row(`${stem}ad`, `${stem}a`, "VerbForm=Part")]),
      ...plain.map((form) => row(form, form, "Degree=Pos")),
    ];
    const list = [...each((stem) => `${stem}ad`), ...plain, "vivad"].map((form) => `${form} ADJ ${form}`);
    const parser = await withList(treebank(...rows), list);
    expect(["VerbForm=Part", "Degree=Pos"].flatMap((feats) => lemmasOf(parser, row("vivad", "_", feats)))).toEqual([
      "viva",
      "vivad",
    ]);
  });
});

test("a homograph gets the lemma that its place in the tree calls for", async () => {
  const rows = (stem, lemma, ending, feats) => [
    `1 's ${lemma} AUX _ _ 2 aux`,
    `2 ${stem}${ending} ${stem} VERB _ ${feats} 0 root`,
  ];
  const both = (stem) => [rows(stem, "be", "ing", "Tense=Pres"), rows(stem, "have", "ed", "Tense=Past")];
  const parser = await trained([...treebank(...each(both)), ...oneWordEach("AUX", ["is be", "has have"])]);
  expect(both("viv").map((own) => lemmasOf(parser, own)[0])).toEqual(["be", "have"]);
});

test("compounds and loose particles are marked as the treebank marks them", async () => {
  const nouns = each((stem) => [`${stem} ${stem}`, `${stem}ster ${stem}ster`, `voet${stem}ster voet_${stem}ster`]);
  const phrasal = (stem, lemma) => [`1 ${stem}t ${lemma} VERB _ _ 0 root`, "2 op op ADP _ _ 1 compound:prt"];
  const verbs = treebank(...each((stem) => [phrasal(stem, `op_${stem}en`)]));
  const parser = await trained([...oneWordEach("NOUN", [...nouns, "voet voet", "schoen schoen"]), ...verbs]);
  expect(lemmaOf(parser, "voetschoen", "NOUN")).toBe("voet_schoen");
  expect([lemmasOf(parser, phrasal("bal", "_"))[0], lemmaOf(parser, "balt", "VERB")]).toEqual(["op_balen", "balen"]);
});

test("a mark that the lemmas lack changes no analysis, and one that they have stays", async () => {
  const plain = await trained(oneWordEach("NOUN", ["книгу книга", "руку рука"]));
  const [stressed, bare] = plain.annotate(
    [
      ["кни́гу", "ро́зу"],
      ["книгу", "розу"],
    ],
    { confidence: true },
  );
  const analysisOf = ({ words }) => words.map(({ form: _form, ...cells }) => cells);
  expect(analysisOf(stressed)).toEqual(analysisOf(bare));
  expect(stressed.words.map(({ form, lemma }) => `${form} ${lemma}`)).toEqual(["кни́гу книга", "ро́зу роза"]);
  const marked = await trained(oneWordEach("NOUN", ["кни́гу кни́га", "ру́ку ру́ка"]));
  expect(lemmaOf(marked, "ро́зу", "NOUN")).toBe("ро́за");
});

test("a refit gives lemmas to a network that has learnt none", async () => {
  const verbs = oneWordEach(
    "VERB",
    each((stem) => `${stem}o ${stem}ar`),
  );
  const bare = await toyModel({
    train: verbs,
    dev: verbs,
    maxBatches: 1,
    set: { ...NO_SEGMENTER, "lemmatizer.enabled": false },
  });
  const set = { ...NO_SEGMENTER, refit: true, "lemmatizer.enabled": true };
  expect(lemmaOf(await trained(verbs, { init: scratch({ bare })("bare"), set }), "vivo", "VERB")).toBe("vivar");
});
