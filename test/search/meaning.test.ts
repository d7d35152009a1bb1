import { expect, test } from "vitest";
import { appositionsOf, clauses, enhance, parseConllu, phraseOf } from "../../src/entries/index.ts";
import { collect, english } from "../english.ts";
import { forms, tree } from "./tree.ts";

test.each([
  [
    "conjoined verbs",
    "Al/PROPN/2/nsubj buys/VERB/0/root and/CCONJ/4/cc eats/VERB/2/conj figs/NOUN/2/obj",
    "2:nsubj|4:nsubj 0:root 4:cc 2:conj:and 2:obj|4:obj",
  ],
  [
    "conjoined obliques",
    "go/VERB/0/root out/ADP/4/case of/ADP/2/fixed A/X/1/obl B/X/4/conj or/CCONJ/7/cc C/X/4/conj",
    "0:root 4:case 2:fixed 1:obl:out_of 1:obl:out_of|4:conj:or 7:cc 1:obl:out_of|4:conj:or",
  ],
  [
    "control",
    "Al/PROPN/2/nsubj told/VERB/0/root Bo/PROPN/2/iobj try/VERB/2/xcomp go/VERB/4/xcomp",
    "2:nsubj 0:root 2:iobj|4:nsubj:xsubj|5:nsubj:xsubj 2:xcomp 4:xcomp",
  ],
  [
    "a relative clause",
    "Haus/NOUN/0/root in/ADP/3/case dem/PRON/5/obl/PronType=Dem,Rel er/PRON/5/nsubj wohnt/VERB/1/acl",
    "0:root|5:obl:in 3:case 1:ref 5:nsubj 1:acl",
  ],
  ["a marker that no label can hold", "meet/VERB/0/root @/ADP/3/case noon/NOUN/1/obl", "0:root 3:case 1:obl"],
])("the enhanced graph of %s", (_name, text, expected) => {
  const sentence = tree(text);
  expect(
    enhance(sentence)
      .words.map(({ deps }) => deps)
      .join(" "),
  ).toBe(expected);
  expect(sentence).toEqual(tree(text));
});

function summary(sentence, options?) {
  const marked = ({ word, markers }) => `(${forms([...markers, word])})`;
  return clauses(sentence, options).map((clause) =>
    [
      clause.isAsserted ? "!" : "?",
      forms([...clause.subjects, ...clause.modals]),
      clause.isNegated && "NOT",
      forms([...clause.markers, clause.predicate, ...clause.particles, ...clause.objects]),
      ...[...clause.obliques, ...clause.adverbials].map(marked),
      clause.tense,
      clause.governor && `< ${clause.governor.form}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

const parsed = (text) => english.parse(text).sentences[0];

test.each([
  ["Ann did not sign.", ["! Ann NOT sign Past"]],
  ["Ann refused to sign.", ["! Ann refused Past", "? Ann to sign < refused"]],
  ["Did Ann sign?", ["? Ann sign Past"]],
  ["No ship came.", ["! ship NOT came Past"]],
  ["Ann will not sign or pay.", ["! Ann will NOT sign", "! Ann will NOT pay"]],
  ["The ship is in the harbour.", ["! ship in harbour Pres"]],
  ["This is the harbour.", ["! This harbour Pres"]],
  [
    "Ann never gave up because Bo might come.",
    ["! Ann NOT gave up (because come) Past", "! Bo might because come < gave"],
  ],
  ["Ann left without paying.", ["! Ann left (without paying) Past", "? Ann without paying < left"]],
])("the clauses of %j", (text, expected) => expect(summary(parsed(text))).toEqual(expected));

test("clauses rest on labels and features, and take lists where those are silent", () => {
  const portuguese =
    "Ana/PROPN/3/nsubj não/ADV/3/advmod/Polarity=Neg mora/VERB/0/root/Mood=Ind|Tense=Pres em/ADP/5/case Faro/PROPN/3/obl";
  expect(summary(tree(portuguese))).toEqual(["! Ana NOT mora (em Faro) Pres"]);
  const german =
    "Haus/NOUN/0/root in/ADP/3/case dem/PRON/5/obl/PronType=Rel er/PRON/5/nsubj wohnt/VERB/1/acl/VerbForm=Fin|Tense=Pres";
  expect(summary(tree(german))).toEqual(["! er wohnt (in Haus) Pres"]);
  const dutch = "Jan/PROPN/4/nsubj kan/AUX/4/aux/VerbForm=Fin|Tense=Pres niet/ADV/4/advmod komen/VERB/0/root";
  expect(summary(tree(dutch), { negations: ["niet"], modals: ["kan"] })).toEqual(["! Jan kan NOT komen Pres"]);
});

test("an argument's own text leaves out its conjuncts, appositions and clause", () => {
  const text = "He sold red apples and pears to Ann, the captain.";
  const sentence = parsed(text);
  const [{ objects, obliques }] = clauses(sentence);
  const phrases = [...objects, obliques[0].word, ...appositionsOf(sentence, obliques[0].word)].map((word) =>
    phraseOf(sentence, word),
  );
  expect(phrases.map((phrase) => phrase.text)).toEqual(["red apples", "pears", "Ann", "the captain"]);
  for (const phrase of phrases) expect(text.slice(phrase.start, phrase.end)).toBe(phrase.text);
  expect(phraseOf(parsed("The ship is in the harbour."), 6).text).toBe("the harbour");
});

test("the parser writes enhanced graphs when asked", () => {
  const [sentence] = english.parse("Ann wants to go.", { enhanced: true }).sentences;
  expect(sentence.words[0].deps).toBe("2:nsubj|4:nsubj:xsubj");
});

test("every sentence carries its document", async () => {
  const documents = [
    { text: "It rained. It stopped.", id: 7, meta: { year: 1900, code: "12" } },
    { text: "It snowed." },
  ];
  const sentences = await collect(english.parseStream(documents));
  const first = { id: 7, meta: documents[0].meta };
  expect(sentences.map(({ document }) => document)).toEqual([first, first, undefined]);
  const row = "1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n\n";
  const read = parseConllu(`# newdoc id = d\n# meta::year = 1900\n${row}${row}# newdoc\n${row}`);
  const described = { id: "d", meta: { year: "1900" } };
  expect(read.map(({ document }) => document)).toEqual([described, described, undefined]);
});

test.each([
  ["er/PRON/2/nsubj kommt/VERB/0/root nicht/PART/4/advmod/Polarity=Neg mehr/ADV/2/advmod", "nicht"],
  ["not/PART/2/advmod/Polarity=Neg surprisingly/ADV/4/advmod Al/PROPN/4/nsubj left/VERB/0/root", ""],
])("a negated adverb denies the clause unless it comes before the subject: %s", (text, negations) => {
  expect(forms(clauses(tree(text))[0].negations)).toBe(negations);
});

test.each([
  ["Al/PROPN/2/nsubj left/VERB/0/root did/AUX/2/parataxis he/PRON/3/nsubj ?/PUNCT/2/punct", false],
  ["left/VERB/0/root ?/PUNCT/1/punct he/PRON/4/nsubj asked/VERB/1/parataxis ./PUNCT/1/punct", true],
])("a clause that is tacked on asserts nothing if a question mark ends it: %s", (text, isAsserted) => {
  expect(clauses(tree(text))[1].isAsserted).toBe(isAsserted);
});
