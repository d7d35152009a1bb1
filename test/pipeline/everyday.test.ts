// What the bundled model makes of everyday text. A space parts words, and ‖ parts sentences.
import { describe, expect, test } from "vitest";
import { english, formsOf } from "../english.ts";

const outline = (text, options?) =>
  english
    .segment(text, options)
    .sentences.map((sentence) => formsOf(sentence).join(" "))
    .join(" ‖ ");
const wordsOf = (text) => english.parse(text).sentences.flatMap(({ words }) => words);

describe("lemmas", () => {
  test.each([
    ["a first name is its own", "Stanley wrote to Martha and Vince.", "Stanley write to Martha and Vince ."],
    ["regular verbs", "He grinned, waved, shrugged and tidied up.", "he grin , wave , shrug and tidy up ."],
    ["a silent e", "She was gazing at it while he paddled.", "she be gaze at it while he paddle ."],
    [
      "irregular verbs",
      "They clung to the raft, then crept ashore and knelt.",
      "they cling to the raft , then creep ashore and kneel .",
    ],
    ["irregular nouns", "The calves and oxen ate the loaves.", "the calf and ox eat the loaf ."],
    ["nouns in -ie", "The brownies and smoothies sold.", "the brownie and smoothie sell ."],
    ["a rare auxiliary", "He dare not go.", "he dare not go ."],
    ["comparatives", "It was muddier and wetter there.", "it be muddy and wet there ."],
    ["a clitic without its apostrophe", "I dont know.", "I do not know ."],
    ["rare marks", "It rose ― slowly … to ¥5.", "it rise ― slowly … to ¥ 5 ."],
  ])("%s", (_, text, lemmas) => {
    expect(wordsOf(text).map(({ lemma }) => lemma)).toEqual(lemmas.split(" "));
  });
});

test.each([
  ["dashes", "The barn—long empty—burned in 1961–62.", "The barn — long empty — burned in 1961 – 62 ."],
  ["a dash of another kind", "He paused―then ran.", "He paused ― then ran ."],
  ["currency signs", "It cost ₩900, or ₺25.", "It cost ₩ 900 , or ₺ 25 ."],
  ["emoji", "Lovely day🌞 and a good lunch🥪.", "Lovely day 🌞 and a good lunch 🥪 ."],
  ["a flag", "We won🇳🇿 again", "We won 🇳🇿 again"],
  ["stacked clitics", "She couldn't've known, and we'd've gone.", "She could n't 've known , and we 'd 've gone ."],
  ["codes", "The gene BRCA1 and h264 are in Fig. 6c.", "The gene BRCA1 and h264 are in Fig. 6c ."],
  ["file names", "Open config.yaml or server.py first.", "Open config.yaml or server.py first ."],
  ["brackets", "See rule 12(c) here.", "See rule 12 ( c ) here ."],
  [
    "half a pair of brackets",
    "Call it (or __exit__) (see http://example.org/a/).",
    "Call it ( or __exit__ ) ( see http://example.org/a/ ) .",
  ],
  ["a possessive that the treebank has only as a typo", "The company's boat sank.", "The company 's boat sank ."],
  ["inner stops", "She has a Ph.D. in law.", "She has a Ph.D. in law ."],
  ["titles", "Capt. Ives met Gov. Reyes on Mt. Hood.", "Capt. Ives met Gov. Reyes on Mt. Hood ."],
  ["references", "See ch. 4, p. 12, and Eq. 7 for more.", "See ch. 4 , p. 12 , and Eq. 7 for more ."],
  ["a word that is also an abbreviation", "The film (dir. Ann Hui) won.", "The film ( dir. Ann Hui ) won ."],
  ["an abbreviation that nobody knows", "It weighs 4 drm. in all.", "It weighs 4 drm. in all ."],
  ["a name like an opening word", "We met Mrs. Still and Dr. He at noon.", "We met Mrs. Still and Dr. He at noon ."],
  ["a last number", "The score was 5. Leeds won.", "The score was 5 . ‖ Leeds won ."],
  ["a version", "Get v18.2.0 now.", "Get v18.2.0 now ."],
  ["initials", "It is by J. K. Lund.", "It is by J. K. Lund ."],
  ["a last letter", "He took exit C. The road was clear.", "He took exit C . ‖ The road was clear ."],
  [
    "citation marks",
    "The dam broke.[4] It was mended.[5][6] Few recall it.",
    "The dam broke . [ 4 ] ‖ It was mended . [ 5 ] [ 6 ] ‖ Few recall it .",
  ],
  ["et al.", "Lund et al. (2004) found none.", "Lund et al. ( 2004 ) found none ."],
  [
    "missing spaces",
    "It shut in 1998.Nobody came.Why not?They forgot.",
    "It shut in 1998 . ‖ Nobody came . ‖ Why not ? ‖ They forgot .",
  ],
  ["speech tags", '"Is it far?" Nora asked. "Run!" he said.', '" Is it far ? " Nora asked . ‖ " Run ! " he said .'],
  ["closing quotes", 'She said, "Go home." We went.', 'She said , " Go home . " ‖ We went .'],
  ["list numbers", "1. Wash the pan. 2. Dry it well.", "1 . Wash the pan . ‖ 2 . Dry it well ."],
  ["a long abbreviation before a number", "See suppl. 4 for approx. 90 more.", "See suppl. 4 for approx. 90 more ."],
  ["another script's full stop", "The shop was shut。We went home。", "The shop was shut 。 ‖ We went home 。"],
])("text with %s", (_, text, expected) =>
  expect(outline(text).replace(/^(\d)\. |(?<=‖ )(\d)\. /g, "$1$2 . ")).toBe(expected),
);

test.each(["´", "`", "ʼ", "′"])("%s in place of an apostrophe changes no analysis", (mark) => {
  const text = "It's odd that O'Hara's dog won't bark, and I'm glad.";
  const analysis = (own) =>
    wordsOf(own).map(({ start, lemma, upos, head, deprel }) => [start, lemma, upos, head, deprel]);
  expect(analysis(text.replaceAll("'", mark))).toEqual(analysis(text));
});

test("a currency sign that training never showed is parsed as a dollar sign is", () => {
  const tree = (text) => wordsOf(text).map(({ upos, head, deprel }) => [upos, head, deprel]);
  expect(tree("The ticket costs ₴40 now.")).toEqual(tree("The ticket costs $40 now."));
});

describe("the caller's abbreviations", () => {
  const text = "We asked the harbourm. The answer was no.";

  test("keep their stop and end no sentence, with or without the stop in the list", () => {
    expect(outline(text)).toBe("We asked the harbourm . ‖ The answer was no .");
    for (const entry of ["harbourm.", "harbourm"])
      expect(outline(text, { abbreviations: [entry] })).toBe("We asked the harbourm. The answer was no .");
  });

  test("are found with a capital and in several parts, but not inside a word", () => {
    const abbreviations = ["z. B.", "ort"];
    expect(outline("Z. B. Tea is z.B. Good.", { abbreviations })).toBe("Z. B. Tea is z.B. Good .");
    expect(outline("We left the port. It was dark.", { abbreviations })).toBe("We left the port . ‖ It was dark .");
  });
});

describe("a protected match", () => {
  test("is one token, even across spaces and stops, with offsets that slice it", () => {
    const text = "Run {{ a.b. C }} on ticket AB-12/x now.";
    const [{ words }, ...rest] = english.parse(text, { protect: [/\{\{.*?\}\}/, "[A-Z]+-[\\w-/]+"] }).sentences;
    expect(words.map(({ start, end }) => text.slice(start, end))).toEqual([
      "Run",
      "{{ a.b. C }}",
      "on",
      "ticket",
      "AB-12/x",
      "now",
      ".",
    ]);
    expect(rest).toEqual([]);
  });

  test("is never empty, and never half of a character", () => {
    expect(outline("a 😀b e\u0301x", { protect: ["\\s*", "\\ud83d", "e"] })).toBe("a 😀 b é x");
  });

  test("may run over a line break, and takes a flag whole", () => {
    expect(outline("Use {{a\nb}} now 🇳🇴🇸🇪", { protect: ["\\{\\{.*?\\}\\}", "🇳"] })).toBe("Use {{a b}} now 🇳🇴 🇸🇪");
  });

  test("must be a regular expression", () => {
    expect(() => english.parse("a", { protect: ["(a"] })).toThrow(/no regular expression.*Unterminated group/);
  });
});
