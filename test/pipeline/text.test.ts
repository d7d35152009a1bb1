import { deepStrictEqual } from "node:assert";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { surfaceTokens } from "../../src/document/metadata.ts";
import { parseConllu } from "../../src/entries/index.ts";
import { collect, english, formsOf, written } from "../english.ts";

const PIECES = [
  ...[
    "The",
    "gull",
    "isn't",
    "Zork’s",
    "noon",
    "U.S.",
    "e\u0301te\u0301",
    "東京",
    "שלום",
    "𝒜",
    "👩🏾‍🍳",
    "🇳🇴",
    "_",
    "__proto__",
  ],
  ...[".", ",", "?!", '"', '""', "#", "|", "\\", "=", "\u0301", "\u00ad", "\u200b", "\u202e", "\u212b", "\ud83d"],
  ...[
    " ",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\t",
    "\f",
    "\v",
    "\0",
    "\x1b",
    "\x85",
    "\u00a0",
    "\u2028",
    "\u2029",
    "\u3000",
    "\ufeff",
  ],
];
const piece = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...PIECES) },
  fc.string({ unit: "binary", maxLength: 2 }),
);
const awkwardText = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
const layout = fc.constantFrom("text", "paragraphs", "lines");
const check = (property) => fc.assert(property, { seed: 5, numRuns: 200 });

const cutAt = (text, cuts) =>
  [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b)].map((start, i, all) =>
    text.slice(start, all[i + 1]),
  );
const restored = async (sentences) => written(parseConllu(Buffer.from(await written(sentences)).toString()), "text");
const analysis = (text) =>
  english
    .parse(text)
    .sentences.map(({ words }) => words.map(({ lemma, upos, head, deprel }) => [lemma, upos, head, deprel]));

describe("any text", () => {
  test("comes back exactly from its CoNLL-U, in which every sentence is a tree in NFC", () =>
    check(
      fc.asyncProperty(awkwardText, layout, async (text, from) => {
        const { sentences } = english.parse(text, { from });
        fc.pre(sentences.length > 0);
        for (const sentence of sentences) checkTree(sentence);
        expect(await restored(sentences)).toBe(text);
        const conllu = await written(sentences);
        expect(conllu).toBe(conllu.normalize("NFC").toWellFormed());
        expect(conllu).not.toMatch(/[^\P{Cc}\t\n]|[\u2028\u2029]/u);
      }),
    ));

  test("gives the same sentences however its stream is cut", () =>
    check(
      fc.asyncProperty(
        awkwardText,
        layout,
        fc.array(fc.nat(), { maxLength: 30, size: "max" }),
        async (text, from, cuts) => {
          const options = { from, ranges: true };
          expect(await collect(english.parseStream(cutAt(text, cuts), options))).toEqual(
            english.parse(text, options).sentences,
          );
        },
      ),
    ));

  test("is written straight from its columns as its sentences would be", () =>
    check(
      fc.asyncProperty(fc.array(awkwardText, { maxLength: 3 }), layout, fc.boolean(), async (texts, from, more) => {
        const source = () => texts.flatMap((text) => (more ? [{ text }, ["Given", "words"]] : [{ text }]));
        const options = { from, ranges: more, order: more ? 2 : 1 };
        const direct = await collect(english.parseToConllu(source(), options));
        expect(direct.join("")).toBe(await written(english.parseStream(source(), options)));
      }),
    ));

  test("has offsets that slice out each token, in UTF-16 units and in code points", () =>
    check(
      fc.property(awkwardText, (text) => {
        for (const token of english.segment(text, { ranges: true }).sentences.flatMap(surfaceTokens)) {
          const spelling = text.slice(token.start, token.end);
          expect(spelling.toWellFormed().normalize("NFC")).toBe(token.form);
          const range = token.misc.find((entry) => entry.startsWith("TokenRange=")).match(/\d+/g);
          expect([...text].slice(...range).join("")).toBe(spelling);
        }
      }),
    ));
});

test("the words of a multiword token are its own letters, with their own offsets", () => {
  const text = "The cheesemonger’s cat met Ægir's. They WON'T go.";
  const { sentences } = english.parse(text);
  const parts = sentences.flatMap(({ words, multiwordTokens }) =>
    multiwordTokens.map(({ first, last }) =>
      words.slice(first - 1, last).map(({ start, end }) => text.slice(start, end)),
    ),
  );
  expect(parts).toEqual([
    ["cheesemonger", "’s"],
    ["Ægir", "'s"],
    ["WO", "N'T"],
  ]);
  expect(sentences.flatMap(formsOf)).toEqual(expect.arrayContaining(parts.flat()));
});

test("no token ends inside a grapheme", () => {
  const text = "ok👨‍👨‍👦‍👦!🇧🇷🇵🇹 #️⃣7️⃣ n\u0303a\u0301. 각\u1100\u1161\u11a8.";
  const bounds = [...new Intl.Segmenter().segment(text)].map(({ index }) => index);
  for (const { start } of english.segment(text).sentences[0].words) expect(bounds).toContain(start);
});

describe("typography changes no analysis", () => {
  const clean = `She said "the first café isn't open" and left.\n\nWe waited outside.`;
  const variants = {
    "curly quotes": clean.replace('"', "“").replace('"', "”").replace("'", "’"),
    "decomposed accents": clean.normalize("NFD"),
    CRLF: clean.replaceAll("\n", "\r\n"),
    CR: clean.replaceAll("\n", "\r"),
    "paragraph separators": clean.replace("\n\n", "\u2029"),
    "hard wrapping and a page break": clean.replace(" first ", "\nfirst\n\f"),
    "unusual spaces": clean.replace(" ", "\u00a0").replace(" ", "\u2009").replace(" ", "\t").replace(" ", "\u3000"),
    "invisible characters": `\ufeff${clean.replace("said", "sa\u00adid\u200b").replace(" and", " \u200e and")}`,
    "a ligature": clean.replace("fi", "ﬁ"),
  };
  test.each(Object.keys(variants))("%s", (name) => expect(analysis(variants[name])).toEqual(analysis(clean)));
});

test("capitals throughout, or none, leave the tree as it is", () => {
  const text = "The old ferry crossed the river before the storm arrived.";
  const tree = (own) =>
    english.parse(own).sentences.map(({ words }) => words.map(({ head, deprel }) => [head, deprel]));
  expect(tree(text.toUpperCase())).toEqual(tree(text));
  expect(tree(text.toLowerCase())).toEqual(tree(text));
});

test("words that are names of JavaScript properties are ordinary words", () => {
  const [{ words }] = english.annotate([["constructor", "__proto__", "toString", "valueOf"]]);
  for (const { form, lemma } of words) expect(lemma.toLowerCase()).toBe(form.toLowerCase());
});

test.each(["", " \n\t\n", "\ufeff\u200b\n"])("%j has no sentences", (text) => {
  expect(english.parse(text)).toEqual({ sentences: [] });
});

test("layouts decide paragraphs, sentences and ids", () => {
  const text = "We came home. We slept\nvery well.\n\nMorning came.\n";
  const outline = (from) =>
    english.segment(text, { from }).sentences.map(({ comments }) => comments.join(" ").replaceAll("# ", ""));
  expect(outline("text")).toEqual([
    "newdoc newpar sent_id = 1-1-1 text = We came home.",
    "sent_id = 1-1-2 text = We slept very well.",
    "newpar sent_id = 1-2-1 text = Morning came.",
  ]);
  expect(outline("paragraphs").slice(1, 3)).toEqual([
    "sent_id = 1-1-2 text = We slept",
    "newpar sent_id = 1-2-1 text = very well.",
  ]);
  expect(outline("lines")).toEqual([
    "newdoc newpar sent_id = 1-1-1 text = We came home. We slept",
    "sent_id = 1-2-1 text = very well.",
    "newpar sent_id = 1-3-1 text = Morning came.",
  ]);
});

describe("endless input is cut, and nothing is lost", () => {
  const texts = {
    sentence: "so we mended the net and ".repeat(2100),
    token: `see http://example.org/${"x".repeat(70_000)} now`,
    symbols: `a${"☆".repeat(52_000)}`,
    "run of flags": "🇫🇮".repeat(13_000),
    "run of accents": `a${"\u0301".repeat(40_000)}`,
    "run of byte-order marks": `a\n${"\ufeff".repeat(70_000)}b`,
    "white space": `a${" ".repeat(70_000)}b${"\n".repeat(70_000)}`,
  };
  test.each(Object.keys(texts))("an endless %s", async (name) => {
    const segmented = Object.fromEntries(
      ["text", "lines"].map((from) => [from, english.segment(texts[name], { from }).sentences]),
    );
    for (const [from, sentences] of Object.entries(segmented)) {
      expect(await restored(sentences)).toBe(texts[name]);
      expect(Math.max(...sentences.map((sentence) => surfaceTokens(sentence).length))).toBeLessThanOrEqual(
        from === "text" ? 250 : 1000,
      );
      expect(Math.max(...sentences.flatMap(formsOf).map(({ length }) => length))).toBeLessThan(2300);
    }
    const streamed = await collect(
      english.parseStream(cutAt(texts[name], [1, 32_767, 32_769, 50_000]), { threads: 1 }),
    );
    expect(streamed.map(formsOf)).toEqual(segmented.text.map(formsOf));
  });

  test("but a line of 600 words is one sentence", () => {
    const { sentences } = english.parse("nets, ".repeat(300), { from: "lines" });
    expect(sentences.map(({ words }) => words.length)).toEqual([600]);
    checkTree(sentences[0]);
  });
});

test("workers split and write raw text as one thread does", async () => {
  const paragraph = (number) => `Dr. Ames didn't find ${number} nets—or did he? See {{a. B}} now.`;
  const short = Array.from({ length: 600 }, (_, number) => paragraph(number));
  const text = [...short.slice(0, 40), short.join(" "), ...short.slice(-40)].join("\n\n");
  const options = { ranges: true, protect: [/\{\{.*?\}\}/] };
  const expected = english.parse(text, options).sentences;
  deepStrictEqual(await collect(english.parseStream(text, { ...options, threads: 2 })), expected);
  expect((await collect(english.parseToConllu(text, { ...options, threads: 2 }))).join("")).toBe(
    await written(expected),
  );
  await english.close();
});

test("a source that waits for its answer gets it", async () => {
  let answers = 0;
  async function* chat() {
    for (const [turn, line] of ["Hello there.\n", "Is it far?\n"].entries()) {
      yield line;
      while (answers <= turn) await sleep(5);
    }
  }
  for await (const _sentence of english.parseStream(chat(), { from: "lines" })) answers++;
  expect(answers).toBe(2);
});

test("white space that came before a pause is kept", async () => {
  const [sentences, answers] = [[], new EventEmitter()];
  async function* waiting() {
    yield "One here.\n\n\n";
    await once(answers, "sentence");
  }
  for await (const sentence of english.parseStream(waiting())) answers.emit("sentence", sentences.push(sentence));
  expect(await written(sentences, "text")).toBe("One here.\n\n\n");
});

test("documents get their own ids and comments, and none ends glued to the next", async () => {
  const file = async function* () {
    yield "Two.";
  };
  const documents = [
    { text: "One.", id: "a b", meta: { year: 1999, note: "x\ny" } },
    { text: file() },
    { text: "" },
    { text: file() },
  ];
  const sentences = await collect(english.parseStream(documents));
  expect(sentences.map(({ comments }) => comments.slice(0, -1))).toEqual([
    ["# newdoc id = a b", "# meta::year = 1999", '# meta::note = "x\\ny"', "# newpar", "# sent_id = 1-1-1"],
    ["# newdoc", "# newpar", "# sent_id = 2-1-1"],
    ["# newdoc", "# newpar", "# sent_id = 4-1-1"],
  ]);
  expect(await written(sentences, "text")).toBe("One.\n\nTwo.\n\nTwo.");
});

test("what is not text is refused", async () => {
  expect(() => english.parse(["a"])).toThrow(/annotate/);
  expect(() => english.annotate("It works.")).toThrow(/parse\(\)/);
  await expect(collect(english.parseStream(["a", Buffer.from("b")]))).rejects.toThrow(/setEncoding/);
});
