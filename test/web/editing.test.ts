import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { textOfTokens } from "../../src/document/metadata.ts";
import { formatConllu, parseConllu } from "../../src/formats/conllu.ts";
import { Random } from "../../src/nn/random.ts";
import { adoptArcs, correctCell, correctHead } from "../../web/model/corrections.ts";
import {
  edit,
  joinWithNext,
  opened,
  parseAfresh,
  reconsidered,
  sentenceIn,
  setDone,
  splitAt,
} from "../../web/model/draft.ts";
import { byDoubt, faultsOf } from "../../web/model/listing.ts";
import { read } from "../../web/model/reading.ts";
import { joinWords, splitWord } from "../../web/model/reshaping.ts";
import { typed } from "../../web/model/typing.ts";
import { writtenSentences } from "../../web/model/written.ts";
import { withoutFlags } from "../../web/view/notices.ts";
import { english, formsOf, written } from "../english.ts";
import { draftOf, finished, pinsIn } from "./support.ts";

const TREEBANK = `# newdoc id = d
# sent_id = a
# text = Vamos ao mercado.
# translation = Let's go to the market.
1 Vamos ir VERB V Mood=Imp 0 root 0:root Gloss=go
2-3 ao _ _ _ _ _ _ _ _
2 a a ADP P _ 4 case 4:case _
3 o o DET D _ 4 det 4:det _
4 mercado mercado NOUN N _ 1 obl 1:obl:a SpaceAfter=No
5 . . PUNCT . _ 1 punct 1:punct _

# sent_id = b
# text = Eu peixe e tu carne
1 Eu eu PRON _ _ 0 root 1.1:nsubj _
1.1 como comer VERB _ _ _ _ 0:root _
2 peixe peixe NOUN _ _ 1 orphan 1.1:obj _
3 e e CCONJ _ _ 4 cc 4.1:cc _
4 tu tu PRON _ _ 1 conj 4.1:nsubj _
4.1 comes comer VERB _ _ _ _ 1.1:conj _
5 carne carne NOUN _ _ 4 orphan 4.1:obj _

`.replace(/^\d.*/gm, (row) => row.replaceAll(" ", "\t"));

const fileOf = (draft) => [...writtenSentences(draft)].join("");
const changed = (draft, at, change) => finished(edit(draft, draft.entries[at].key, change));
const retyped = (draft, from, to) => finished(typed(draft, draft.text.replace(from, to)));
const wordsOf = (draft, at = 0) => sentenceIn(draft.entries[at]).words;

/** The IDs to which the DEPS column leads from the root. */
function reachedIn(conllu) {
  const rows = conllu.match(/^[\d.]+\t.*/gm).map((row) => row.split("\t"));
  const reached = new Set(["0"]);
  for (const head of reached) for (const row of rows) if (`|${row[8]}`.includes(`|${head}:`)) reached.add(row[0]);
  return [...reached];
}

describe("corrections", () => {
  test("a pinned head stays, and the label follows it", async () => {
    const draft = await changed(await draftOf("I saw a man with a telescope."), 0, (own) => correctHead(own, 7, 2));
    expect(wordsOf(draft)[6]).toMatchObject({ head: 2, deprel: "obl" });
    expect(wordsOf(await changed(draft, 0, (own) => correctHead(own, 7, 4)))[6]).toMatchObject({
      head: 4,
      deprel: "nmod",
    });
  });

  test("cells can be pinned empty, or to values that the model never saw", async () => {
    let draft = await draftOf("Dogs bark.");
    for (const [cell, value] of Object.entries({
      lemma: "",
      deprel: "nsubj:odd",
      upos: "PROPN",
      feats: "b = 1, 2 A=3",
    }))
      draft = await changed(draft, 0, (own) => correctCell(own, 1, cell, value));
    draft = await changed(draft, 0, (own) => correctCell(own, 2, "feats", "_"));
    expect(fileOf(draft)).toMatch(
      /^1\tDogs\t_\tPROPN\t\w+\tA=3\|b=1,2\t2\tnsubj:odd\t_\tFixed=deprel,upos,feats,lemma\|/m,
    );
    expect(wordsOf(draft)[1].feats).toEqual({});
  });

  test("a mistyped tag or label is pointed out", async () => {
    const sentence = correctCell(sentenceIn((await draftOf("Dogs bark.")).entries[0]), 2, "upos", "Verb");
    expect(faultsOf(correctCell(sentence, 1, "deprel", "nsbj")).map(({ message }) => message)).toEqual([
      "UD has no relation “nsbj”.",
      "UD has no part of speech “Verb”.",
    ]);
  });

  test("what would contradict a pin, or break a line of CoNLL-U, is refused", async () => {
    const sentence = correctHead(correctHead(sentenceIn((await draftOf("Dogs bark.")).entries[0]), 1, 2), 2, 0);
    expect(() => correctHead(sentence, 2, 1)).toThrow("a cycle with what is pinned on “Dogs”");
    expect(() => correctHead(sentence, 1, 0)).toThrow("“bark” is pinned as the root");
    expect(() => correctCell(sentence, 2, "deprel", "obj")).toThrow("Give it a head first");
    expect(() => correctCell(sentence, 1, "upos", "NO\tUN")).toThrow("has a space");
    expect(() => correctCell(sentence, 1, "feats", "Plur")).toThrow("Name=Value");
    expect(() => correctCell(sentence, 1, "feats", "Case=Acc|Case=Dat")).toThrow("Case is given twice");
  });

  test("an offered tree is the one that results", async () => {
    const draft = await draftOf("I saw a man on the pier with a telescope.");
    for (const { arcs } of draft.entries[0].review.offers) {
      const expected = wordsOf(draft).map(({ id, head }) => arcs.find(({ word }) => word === id)?.head ?? head);
      expect(wordsOf(await changed(draft, 0, (own) => adoptArcs(own, arcs))).map(({ head }) => head)).toEqual(expected);
    }
    expect(draft.entries[0].review.offers.length).toBeGreaterThan(1);
  });

  test("a sentence that is done is never parsed again, and comes last by doubt", async () => {
    const start = await draftOf("Buffalo buffalo police old man the boats.\n\nIt rained.");
    const sources = (own) => byDoubt(own.entries).map(({ source }) => source[0]);
    const draft = setDone(start, start.entries[0].key, true);
    expect([sources(start), sources(draft)]).toEqual([
      ["B", "I"],
      ["I", "B"],
    ]);
    const after = await finished(parseAfresh(reconsidered(draft, { order: 2, splitsAgain: true })));
    expect(after.entries[0].conllu).toBe(draft.entries[0].conllu);
  });
});

describe("typing", () => {
  test("a download has the parser's own trees, and restores the text", async () => {
    const text = "  The café isn’t open 😀.  We left.\n\n\nTime flies, doesn't it?\n";
    const sentences = parseConllu(fileOf(await draftOf(text)));
    const withoutMisc = (own) => formatConllu(own).replace(/\t[^\t\n]*$/gm, "");
    expect(sentences.map(withoutMisc)).toEqual(english.parse(text, { confidence: true }).sentences.map(withoutMisc));
    expect(await written(sentences, "text")).toBe(text);
  });

  test("pins follow their words through an edit of their sentence", async () => {
    const draft = await changed(await draftOf("I saw a man with a telescope."), 0, (own) => correctHead(own, 7, 4));
    const longer = await retyped(draft, "a man", "a tall man");
    expect([pinsIn(longer.entries[0]), longer.aside]).toEqual([["8 head 5"], []]);
  });

  test("a sentence that loses its pinned word is set aside until it comes back", async () => {
    const draft = await changed(await draftOf("I saw a man with a telescope."), 0, (own) => correctHead(own, 7, 4));
    const shorter = await retyped(draft, " with a telescope", "");
    expect([pinsIn(shorter.entries[0]), shorter.aside.map(pinsIn)]).toEqual([[], [["7 head 4"]]]);
    const back = await retyped(shorter, "man", "man with a telescope");
    expect([back.entries.map(pinsIn), back.aside]).toEqual([[["7 head 4"]], []]);
  });

  test("boundaries that a person set outlast typing around them", async () => {
    let draft = await draftOf("It rained. We left early and they stayed.");
    draft = splitAt(draft, draft.entries[1].key, 4);
    draft = await finished(joinWithNext(draft, draft.entries[0].key));
    draft = await retyped(await retyped(draft, "It", "Look! It"), "stayed.", "stayed. Good.");
    expect(draft.entries.map(({ source }) => source)).toEqual([
      "Look!",
      "It rained. We left early",
      "and they stayed.",
      "Good.",
    ]);
  });
});

describe("a file", () => {
  test("is kept as it is, and a correction changes only its own cells", async () => {
    const draft = await draftOf(parseConllu(TREEBANK));
    expect(fileOf(draft)).toBe(TREEBANK);
    expect(fileOf(await changed(draft, 0, (own) => correctHead(own, 5, 4)))).toBe(
      TREEBANK.replace("1\tpunct\t1:punct\t_", "4\tpunct\t4:punct\tFixed=head"),
    );
    expect(fileOf(await finished(parseAfresh(draft)))).toMatch(/# translation = .*# parse_confidence.*Gloss=go/s);
  });

  test("that was downloaded reopens as it was, and sets nothing aside", async () => {
    let draft = await changed(await draftOf("I saw a man with a telescope. It rained."), 0, (own) =>
      correctHead(own, 7, 4),
    );
    draft = setDone(draft, draft.entries[1].key, true);
    const again = await finished(opened(draft, "a.conllu", await read(new File([fileOf(draft)], "a.conllu"))));
    expect([fileOf(again), again.aside]).toEqual([fileOf(draft), []]);
    expect(wordsOf(await changed(again, 0, (own) => correctHead(own, 7, 2)))[6].deprel).toBe("obl");
    expect(opened(draft, null, "").aside.length).toBe(2);
  });

  test("that the parser wrote is parsed again around a correction, unless someone has changed it since", async () => {
    const [sentence] = english.parse("I saw a man with a telescope.", { confidence: true }).sentences;
    const head = sentence.words[6].head === 2 ? 4 : 2;
    const correct = async () =>
      wordsOf(await changed(await draftOf([sentence]), 0, (own) => correctHead(own, 7, head)));
    expect((await correct())[6].deprel).toBe(head === 2 ? "obl" : "nmod");
    for (const [cell, value] of Object.entries({ head: 4, deprel: "dep", lemma: "me", xpos: null, feats: {} })) {
      const original = sentence.words[0];
      sentence.words[0] = { ...original, [cell]: value };
      expect((await correct())[0][cell]).toEqual(value);
      sentence.words[0] = original;
    }
  });

  test("whose heads form a cycle says so, and can be mended", async () => {
    const draft = await draftOf(parseConllu(TREEBANK.replace("0\troot\t0:root", "4\tacl\t4:acl")));
    expect(faultsOf(sentenceIn(draft.entries[0]))[0].message).toMatch(/^This is not a tree: there is no root/);
    checkTree(sentenceIn((await changed(draft, 0, (own) => correctHead(own, 1, 0))).entries[0]));
  });

  test.each([
    [Buffer.from("café au lait", "latin1"), "a.txt", /a.txt:1: .* Save the file as UTF-8.$/],
    ["one two\n", "a.conllu", /a.conllu:1: .* Start a comment with #.$/],
    ["%PDF-1.7 and so on", "a.pdf", /a PDF document/],
    [" \n", "a.txt", /a.txt is empty/],
    ["# sent_id = a\nThe ferry leaves.\n", "a.conllu", /neither a comment.*Start a comment with #\.$/],
    ["word ".repeat(300_000), "a.txt", /limit of a million characters/],
    [readFileSync("test/released/version-1/biaffine.safetensors"), "model", /safetensors model/],
  ])("that cannot be read is refused without naming a flag (%#)", async (content, name, expected) => {
    const message = withoutFlags(await read(new File([content], name)).catch((error) => error.message));
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/--|`\w+`/);
  });
});

describe("splitting and joining", () => {
  test("makes tokens of parts that spell the word, and a multiword token of others", () => {
    const [sentence] = parseConllu(TREEBANK);
    const tokens = splitWord(sentence, 4, "mer cado");
    expect([formsOf(tokens).join(" "), tokens.multiwordTokens.length]).toEqual(["Vamos a o mer cado .", 1]);
    expect(splitWord(sentence, 1, "Vamos nós").multiwordTokens).toMatchObject([
      { first: 1, last: 2 },
      { first: 3, last: 4 },
    ]);
    expect(joinWords(sentence, 2)).toMatchObject({ multiwordTokens: [], words: { 1: { form: "ao", head: 3 } } });
    expect(() => joinWords(sentence, 3)).toThrow("“ao” is one token");
  });

  test.each([0, 1, 2, 3, 4, 5])(
    "at random keeps the text, whole trees and a sound graph, with seed %i",
    async (seed) => {
      const random = new Random(seed);
      const below = (limit) => Math.floor(random.uniform() * limit);
      let draft = await draftOf(
        seed % 2 ? parseConllu(TREEBANK) : "We can't see New York. It's far, isn't it?\n\nYes.",
      );
      const textIn = (own) => parseConllu(fileOf(own)).map(textOfTokens).join("").replaceAll(" ", "");
      const text = textIn(draft);
      for (let count = 0; count < 40; count++) {
        const { key, conllu } = draft.entries[below(draft.entries.length)];
        const { words } = sentenceIn({ conllu });
        const { id, form } = words[below(words.length)];
        const moves = [
          () => edit(draft, key, (own) => splitWord(own, id, below(3) ? `${form[0]} ${form.slice(1)}` : "de o")),
          () => edit(draft, key, (own) => joinWords(own, id)),
          () => edit(draft, key, (own) => correctHead(own, id, below(words.length + 1))),
          () => edit(draft, key, (own) => correctCell(own, id, "deprel", "dep")),
          () => splitAt(draft, key, id),
          () => joinWithNext(draft, key),
        ];
        try {
          draft = await finished(moves[below(moves.length)]());
        } catch (error) {
          if (error.code !== "EDIT_REFUSED") throw error;
        }
        expect(textIn(draft)).toBe(text);
        const sentences = parseConllu(fileOf(draft));
        expect(new Set(fileOf(draft).match(/^# sent_id.*/gm)).size).toBe(sentences.length);
        for (const sentence of sentences) {
          checkTree(sentence);
          expect(sentence.text).toBe(textOfTokens(sentence));
          expect(sentence.words.filter(({ deprel, upos }) => !deprel || !upos)).toEqual([]);
          const nodes = ["0", ...formatConllu(sentence).match(/^[\d.]+(?=\t)/gm)];
          const heads = [...sentence.words, ...sentence.emptyNodes].flatMap(
            ({ deps }) => deps?.match(/[\d.]+(?=:)/g) ?? [],
          );
          expect(nodes).toEqual(expect.arrayContaining(heads));
          if (seed % 2) expect(reachedIn(formatConllu(sentence)).sort()).toEqual(nodes.sort());
        }
      }
    },
  );
});
