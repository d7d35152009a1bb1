import { sentenceOf } from "../../src/document/sentence.ts";

/** A seeded source of numbers in [0, 1) (Park & Miller 1988), apart from the product's own. */
export function seeded(seed: number) {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/**
 * A copy of the sentences with mistakes, but the same text and whole trees. `annotation` is the chance of each kind of
 * wrong cell per word, and `segmentation` that of each kind of wrong cut per token.
 */
export function corrupt(sentences, { seed, annotation = 0, segmentation = 0 }) {
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const donors = sentences.flatMap((sentence) => sentence.words);
  const dice = { pick, donor: () => pick(donors), chance: (rate) => random() < rate };
  const tokens = recutTokens(sentences.flatMap(linkedTokens), segmentation, dice);
  return recutSentences(tokens, segmentation, dice).map((sentence) => {
    const words = sentence.flatMap((token) => token.words);
    mendTree(words);
    for (const word of words) misannotate(word, words, annotation, dice);
    return numbered(sentence, words);
  });
}

/** Tokens whose words point at their heads, so that words can come and go without renumbering. */
function linkedTokens({ words: originals, multiwordTokens }) {
  const words = structuredClone(originals);
  for (const word of words) word.head = words[word.head - 1];
  const tokens = [];
  for (let id = 1; id <= words.length; id += tokens.at(-1).words.length) {
    const { form, last = id } = multiwordTokens.find(({ first }) => first === id) ?? words[id - 1];
    tokens.push({ form, words: words.slice(id - 1, last), opens: id === 1 });
  }
  return tokens;
}

function recutTokens(tokens, rate, { chance, pick, donor }) {
  const newWord = (form) => ({ ...structuredClone(donor()), form, head: undefined });
  const plain = (form, word, opens) => ({ form, words: [Object.assign(word, { form })], opens });
  const result = [];
  for (const token of tokens) {
    const { form, words, opens } = token;
    const previous = result.at(-1);
    const letters = [...form.replaceAll(/\s/g, "")];
    const cut = 1 + pick([...letters.keys()].slice(0, -1));
    const [left, right] = [letters.slice(0, cut).join(""), letters.slice(cut).join("")];
    const canCut = letters.length > 1;
    const kinds = ["merge", "contract", "split", "expand", "space", "undo"];
    const mistake = kinds.find((kind) => chance(kind === "undo" ? 3 * rate : rate));
    if (mistake === "merge" && previous) {
      result.splice(-1, 1, plain(previous.form + pick(["", " "]) + form, previous.words[0], previous.opens));
    } else if (mistake === "contract" && previous) {
      Object.assign(previous, { form: previous.form + form, words: [...previous.words, ...words] });
    } else if (mistake === "split" && canCut) {
      result.push(plain(left, words[0], opens), plain(right, newWord(right), false));
    } else if (mistake === "expand" && canCut) {
      const [first, second] = pick([
        [left, right],
        [form.toUpperCase(), right],
        [left, form],
        [form, form],
      ]);
      result.push({ form, words: [Object.assign(words[0], { form: first }), newWord(second)], opens });
    } else if (mistake === "space" && canCut && words.length === 1) {
      result.push(plain(left + pick([" ", "\u00a0", "\u2009", "\u3000"]) + right, words[0], opens));
    } else if (mistake === "undo" && words.length > 1) {
      result.push(chance(0.5) ? plain(form, words.at(-1), opens) : { ...token, words: words.toReversed() });
    } else {
      result.push(token);
    }
  }
  return result;
}

function recutSentences(tokens, rate, { chance }) {
  const sentences = [];
  for (const token of tokens) {
    if (sentences.length === 0 || (token.opens ? !chance(2 * rate) : chance(rate / 4))) sentences.push([]);
    sentences.at(-1).push(token);
  }
  return sentences;
}

/** Of the words whose head is gone, the first becomes the root and takes the others. */
function mendTree(words) {
  const [root, ...orphans] = words.filter((word) => !words.includes(word.head));
  root.head = undefined;
  for (const orphan of orphans) orphan.head = root;
}

function misannotate(word, words, rate, { chance, pick, donor }) {
  const isBelow = (other) => other !== undefined && (other === word || isBelow(other.head));
  if (word.head && chance(rate)) word.head = pick(words.filter((other) => !isBelow(other)));
  for (const column of ["deprel", "upos", "xpos", "lemma", "feats"]) {
    if (chance(rate)) word[column] = donor()[column];
  }
  for (const column of ["upos", "xpos", "lemma"]) if (chance(rate / 2)) word[column] = null;
  if (chance(rate)) word.deprel = `${word.deprel.split(":")[0]}:sub`;
  if (chance(rate)) word.feats = { ...word.feats, [pick(["Typo", "Poss", "Number[psor]", "Clusivity"])]: "Yes" };
}

function numbered(tokens, words) {
  const idOf = (word) => words.indexOf(word) + 1;
  return {
    ...sentenceOf([]),
    words: words.map((word) => ({ ...word, id: idOf(word), head: idOf(word.head), deps: null, misc: [] })),
    multiwordTokens: tokens
      .filter((token) => token.words.length > 1)
      .map(({ form, words }) => ({ first: idOf(words[0]), last: idOf(words.at(-1)), form, feats: {}, misc: [] })),
  };
}
