// The trees are written out, so these tests hold whatever the ready models make of a sentence.
import { expect, test } from "vitest";
import { clauses } from "../../src/entries/index.ts";
import { forms, tree } from "./tree.ts";

function sentenceIn(language, text) {
  const sentence = { ...tree(text), language };
  if (language === "ja" || language === "zh") for (const word of sentence.words) word.misc = ["SpaceAfter=No"];
  return sentence;
}

/** Each predicate, after `?` if it is not asserted, `-` if it is denied, and `~` if it has a modal. */
const stances = (sentence, options?) =>
  clauses(sentence, options)
    .map(({ predicate, isAsserted, isNegated, modals }) =>
      [!isAsserted && "?", isNegated && "-", modals.length > 0 && "~", predicate.form].filter(Boolean).join(""),
    )
    .join(" ");

const [PAST, PRESENT, INF, PART] = [
  "VerbForm=Fin|Tense=Past",
  "VerbForm=Fin|Tense=Pres",
  "VerbForm=Inf",
  "VerbForm=Part",
];
const DUTCH_DENIAL = `Jan/PROPN/4/nsubj heeft/AUX/4/aux/${PRESENT} niet/ADV/4/advmod betaald/VERB/0/root/${PART}`;
const WHEN_HE_HAS_COME = `Quando/SCONJ/3/mark è/AUX/3/aux/${PRESENT} venuto/VERB/5/advcl/${PART}|Tense=Past`;

test.each([
  ["nl", DUTCH_DENIAL, "-betaald"],
  ["en", "Al/PROPN/4/nsubj no/ADV/3/advmod longer/ADV/4/advmod rows/VERB/0/root", "-rows"],
  ["en", "Al/PROPN/4/nsubj not/PART/4/advmod/Polarity=Neg only/ADV/4/advmod rows/VERB/0/root", "rows"],
  [
    "fr",
    "Il/PRON/3/nsubj ne/ADV/3/advmod/Polarity=Neg lit/VERB/0/root que/ADV/5/advmod/Polarity=Neg Zola/PROPN/3/obj",
    "lit",
  ],
  ["zh", "他/PRON/2/nsubj 没有/VERB/0/root 来/VERB/2/xcomp", "-没有 -来"],
  ["nl", "Jan/PROPN/2/nsubj woont/VERB/0/root niet/ADV/2/advmod alleen/ADV/2/advmod", "-woont"],
  [
    "nl",
    "Jan/PROPN/2/nsubj eet/VERB/0/root niet/ADV/2/advmod alleen/ADV/2/advmod maar/CCONJ/6/cc drinkt/VERB/2/conj",
    "eet drinkt",
  ],
  ["ko", "그는/PRON/2/nsubj 오지/VERB/0/root 않았다/VERB/2/flat", "-오지"],
  [
    "en",
    `Al/PROPN/3/nsubj never/ADV/3/advmod rang/VERB/0/root/${PAST} or/CCONJ/5/cc wrote/VERB/3/conj/${PAST}`,
    "-rang -wrote",
  ],
  [
    "en",
    `Al/PROPN/3/nsubj never/ADV/3/advmod rang/VERB/0/root/${PAST} and/CCONJ/5/cc left/VERB/3/conj/${PAST}`,
    "-rang left",
  ],
  ["nl", `${DUTCH_DENIAL} maar/CCONJ/6/cc gebeld/VERB/4/conj/${PART}`, "-betaald gebeld"],
  [
    "en",
    "Al/PROPN/2/nsubj rose/VERB/0/root and/CCONJ/4/cc rang/VERB/2/conj or/CCONJ/6/cc wrote/VERB/2/conj",
    "rose ?rang ?wrote",
  ],
  ["en", "Al/PROPN/4/nsubj or/CCONJ/3/cc Bo/PROPN/1/conj rang/VERB/0/root", "?rang"],
  ["en", "Al/PROPN/2/nsubj lost/VERB/0/root it/PRON/2/obj or/CCONJ/5/cc Bo/PROPN/3/conj hid/VERB/2/conj", "?lost ?hid"],
  ["it", "Lava/VERB/0/root tutto/PRON/1/obj", "?Lava"],
  ["zh", "请/VERB/2/advcl 坐/VERB/0/root", "?请 ?坐"],
  ["ko", "그는/PRON/3/nsubj 왔거나/VERB/3/advcl 갔다/VERB/0/root", "?왔거나 ?갔다"],
  ["fr", `Il/PRON/2/nsubj peut/VERB/0/root/${PRESENT} lire/VERB/2/xcomp/${INF}`, "~peut ~lire"],
  ["de", `Er/PRON/3/nsubj wird/AUX/3/aux/${PRESENT} lesen/VERB/0/root/${INF}`, "~lesen"],
  ["de", `Es/PRON/3/nsubj:pass wird/AUX/3/aux:pass/${PRESENT} gelesen/VERB/0/root/${PART}`, "gelesen"],
  ["ru", "Он/PRON/2/nsubj придёт/VERB/0/root/Tense=Fut", "~придёт"],
  [
    "ja",
    "払わ/VERB/0/root なけれ/SCONJ/1/mark/Polarity=Neg ば/SCONJ/2/fixed なら/VERB/2/fixed ない/SCONJ/2/fixed/Polarity=Neg",
    "~払わ",
  ],
  ["ko", "그는/PRON/2/nsubj 갈/VERB/3/dep 수/NOUN/4/nsubj 있다/ADJ/0/root", "?~갈 ~있다"],
  ["de", `Lesen/VERB/0/root/${PRESENT} Sie/PRON/1/nsubj und/CCONJ/4/cc warten/VERB/1/conj`, "?Lesen ?warten"],
  [
    "de",
    "weil/SCONJ/3/mark er/PRON/3/nsubj kam/VERB/5/advcl ,/PUNCT/3/punct ging/VERB/0/root sie/PRON/5/nsubj",
    "kam ging",
  ],
  ["es", `Pedro/PROPN/3/nsubj ,/PUNCT/1/punct abre/VERB/0/root/${PRESENT}`, "?abre"],
  ["es", `Abrió/VERB/0/root/${PAST} todo/PRON/1/obj`, "Abrió"],
  ["ja", "読ん/VERB/0/root で/SCONJ/1/mark ください/AUX/2/fixed", "?読ん"],
  ["ko", "씻고/VERB/0/root 오세요/VERB/1/conj", "?씻고 ?오세요"],
  ["ru", "Он/PRON/2/nsubj пришёл/VERB/0/root ли/PART/2/advmod", "?пришёл"],
  ["en", "Al/PROPN/2/nsubj rows/VERB/0/root if/SCONJ/5/mark it/PRON/5/nsubj rains/VERB/2/advcl", "?rows ?rains"],
  ["en", "Al/PROPN/2/nsubj asks/VERB/0/root if/SCONJ/5/mark it/PRON/5/nsubj rains/VERB/2/ccomp", "asks ?rains"],
  ["en", "Al/PROPN/2/nsubj rows/VERB/0/root while/SCONJ/5/mark Bo/PROPN/5/nsubj steers/VERB/2/advcl", "rows steers"],
  ["en", "Row/VERB/0/root while/SCONJ/4/mark Bo/PROPN/4/nsubj steers/VERB/1/advcl", "?Row ?steers"],
  ["en", `Al/PROPN/2/nsubj left/VERB/0/root when/ADV/5/advmod Bo/PROPN/5/nsubj rang/VERB/2/advcl/${PAST}`, "left rang"],
  ["en", "Row/VERB/0/root because/SCONJ/4/mark it/PRON/4/nsubj rains/VERB/1/advcl", "?Row rains"],
  ["zh", "他/PRON/2/nsubj 来/VERB/0/root 吗/PUNCT/2/punct", "?来"],
  ["zh", "他/PRON/2/nsubj 不写/VERB/0/root 信/NOUN/2/obj", "-不写"],
  ["zh", "他/PRON/3/nsubj 不停/ADV/3/advmod 写/VERB/0/root", "写"],
  ["it", `${WHEN_HE_HAS_COME} ho/AUX/5/aux/${PRESENT} pagato/VERB/0/root/${PART}|Tense=Past`, "venuto pagato"],
  ["it", `${WHEN_HE_HAS_COME} io/PRON/5/nsubj pago/VERB/0/root/${PRESENT}`, "?venuto ?pago"],
  ["en", `Al/PROPN/4/nsubj is/AUX/4/cop/${PRESENT} to/PART/4/mark row/VERB/0/root/${INF}`, "?row"],
  ["es", "Leyó/VERB/0/root casi/ADV/1/advmod todos/PRON/1/obj", "Leyó"],
  ["es", "Beberemos/VERB/0/root té/NOUN/1/obj", "~Beberemos"],
  ["pt", "Beberei/VERB/0/root chá/NOUN/1/obj", "~Beberei"],
  ["pt", "Preparei/VERB/0/root chá/NOUN/1/obj", "Preparei"],
])("in %s, %s", (language, text, expected) => expect(stances(sentenceIn(language, text))).toBe(expected));

test.each([
  ["en", "Al/PROPN/2/nsubj gave/VERB/0/root Bo/PROPN/2/iobj figs/NOUN/2/obj", "Al|figs|Bo|"],
  ["en", "Al/PROPN/2/nsubj send/VERB/0/root figs/NOUN/2/obj to/ADP/5/case Bo/PROPN/2/obl", "Al|figs|Bo|"],
  ["en", "Al/PROPN/2/nsubj drag/VERB/0/root figs/NOUN/2/obj to/ADP/5/case town/NOUN/2/obl", "Al|figs||"],
  ["de", "Er/PRON/2/nsubj gab/VERB/0/root ihr/PRON/2/obl:arg/Case=Dat Geld/NOUN/2/obj", "Er|Geld|ihr|"],
  ["en", "Al/PROPN/2/nsubj ate/VERB/0/root figs/NOUN/2/obj not/PART/5/advmod nuts/NOUN/3/conj", "Al|figs||"],
  ["it", "Esso/PRON/3/nsubj:pass fu/AUX/3/aux:pass letto/VERB/0/root da/ADP/5/case Ugo/PROPN/3/obl", "Esso|||Ugo"],
  ["zh", "他/PRON/4/nsubj 把/ADP/3/case 门/NOUN/4/obl:patient 关/VERB/0/root", "他|门||"],
  ["es", "Le/PRON/2/obl:arg/Case=Dat dar/VERB/0/root té/NOUN/2/obj a/ADP/5/case Eva/PROPN/2/obl:arg", "|té|Eva|"],
])("subjects, things, recipients and agents in %s: %s", (language, text, expected) => {
  const [{ subjects, directObjects, recipients, agents, isNegated }] = clauses(sentenceIn(language, text));
  expect([[subjects, directObjects, recipients, agents].map(forms).join("|"), isNegated]).toEqual([expected, false]);
});

test("a caller can tell that a language has no lists, and can give them", () => {
  const danish = sentenceIn("da", "Bo/PROPN/2/nsubj ringede/VERB/0/root ikke/ADV/2/advmod kun/ADV/2/advmod");
  expect(clauses(danish)[0]).toMatchObject({ isLanguageKnown: false, isNegated: false });
  expect(clauses(danish, { negations: ["IKKE"] })[0]).toMatchObject({ isLanguageKnown: true, isNegated: true });
  expect(stances(danish, { negations: ["ik*", "!ikke kun", "(", ""] })).toBe("ringede");
  expect(() => clauses(danish, { negations: "ikke" as never })).toThrow(/`negations` as a list/);
  expect(() => clauses(danish, { negation: ["ikke"] } as never)).toThrow(/no list `negation`/);
});

test("a sentence that states no language gets the lists that its words suggest, or those of the option", () => {
  expect(clauses(tree(DUTCH_DENIAL))[0]).toMatchObject({ isLanguageKnown: false, isNegated: true });
  expect(clauses(tree(DUTCH_DENIAL), { language: "nl-BE" })[0]).toMatchObject({
    isLanguageKnown: true,
    isNegated: true,
  });
  expect(stances(sentenceIn("constructor", DUTCH_DENIAL))).toBe("betaald");
});

test("a word is also known by the token that it was cut from, and by letters beyond 16 bits", () => {
  const sentence = sentenceIn("it", "Racco/VERB/0/root gli/PRON/1/iobj 𠮷/PART/1/advmod");
  sentence.multiwordTokens = [{ first: 1, last: 2, form: "Raccogli", feats: {}, misc: [] }];
  expect([stances(sentence), stances(sentence, { negations: ["𠮷"] })]).toEqual(["?Racco", "?-Racco"]);
});
