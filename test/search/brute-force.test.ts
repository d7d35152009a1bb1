// Random patterns on random trees, against a matcher that tries every word and states each relation as a formula.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern } from "../../src/entries/search.ts";
import { tree } from "./tree.ts";

const LABELS = ["a", "b"];

/** The words from `low` up to just below `high`, or null if `high` is not above it. */
function pathUp(words, low, high) {
  const path = [];
  for (let word = low; word; word = words[word.head - 1]) {
    if (word === high) return path.length > 0 ? path : null;
    path.push(word);
  }
  return null;
}

const label = (holds, word) => holds && word.deprel;
const within = (path, [least, most] = [1, 99]) => path !== null && least <= path.length && path.length <= most;
/** Each gives the label of the deciding edge, or else whether the relation holds. */
const LABELLED = {
  ">": (a, b) => label(b.head === a.id, b),
  "<": (a, b) => label(a.head === b.id, a),
  "<>": (a, b) => label(b.head === a.id, b) || label(a.head === b.id, a),
  ">++": (a, b) => label(b.head === a.id && b.id > a.id, b),
  ">--": (a, b) => label(b.head === a.id && b.id < a.id, b),
  "<++": (a, b) => label(a.head === b.id && b.id > a.id, a),
  "<--": (a, b) => label(a.head === b.id && b.id < a.id, a),
  ">>": (a, b, words, depth) => label(within(pathUp(words, b, a), depth), b),
  "<<": (a, b, words, depth) => label(within(pathUp(words, a, b), depth), pathUp(words, a, b)?.at(-1)),
};
const PLAIN = {
  "==": (a, b) => a === b,
  ".": (a, b) => b.id === a.id + 1,
  "-": (a, b) => b.id === a.id - 1,
  "..": (a, b) => b.id > a.id,
  "--": (a, b) => b.id < a.id,
  "$+": (a, b) => a.head === b.head && b.id === a.id + 1,
  "$-": (a, b) => a.head === b.head && b.id === a.id - 1,
  "$++": (a, b) => a.head === b.head && b.id > a.id,
  "$--": (a, b) => a.head === b.head && b.id < a.id,
};
const DESCRIPTIONS = {
  "{}": () => true,
  "{$}": ({ head }) => head === 0,
  "{word:x}": ({ form }) => form === "x",
  "!{form:x;upos:N}": ({ form, upos }) => !(form === "x" && upos === "N"),
  "{upos!:/N|Q/}": ({ upos }) => upos !== "N",
  "{feats:{F:1}}": ({ feats }) => feats.F === "1",
};

// A generated pattern has its text, and gives the list of all the ways to extend a set of names at a word.
const maybe = (...values) => fc.constantFrom(undefined, ...values);
const bind = (names, name, value) =>
  name === undefined ? [names] : (names[name] ?? value) === value ? [{ ...names, [name]: value }] : [];

const description = (mayName) =>
  fc
    .tuple(fc.constantFrom("{}", "{}", ...Object.keys(DESCRIPTIONS)), mayName ? maybe("p", "q", "s") : maybe())
    .map(([text, name]) => ({
      text: name ? `${text}=${name}` : text,
      ways: (_words, word, names) => (DESCRIPTIONS[text](word) ? bind(names, name, word.id) : []),
    }));

const sequence = (text, first, second) => ({
  text,
  ways: (words, word, names) => first.ways(words, word, names).flatMap((more) => second.ways(words, word, more)),
});

const phrase = (size, mayName) =>
  size === 0
    ? description(mayName)
    : fc
        .tuple(description(mayName), relations(size - 1, mayName))
        .map(([a, b]) => sequence(`(${a.text} ${b.text})`, a, b));

function relation(size, mayName) {
  const symbols = fc.constantFrom(...Object.keys(LABELLED), ...Object.keys(PLAIN));
  const parts = [symbols, maybe(undefined, ...LABELS), maybe([1, 2], [2, 2], [2, 4]), maybe(undefined, "r")];
  return fc.tuple(...parts, phrase(size, mayName)).map(([symbol, someLabel, someDepth, someName, target]) => {
    const wanted = symbol in LABELLED ? someLabel : undefined;
    const name = symbol in LABELLED && mayName ? someName : undefined;
    const depth = ["<<", ">>"].includes(symbol) ? someDepth : undefined;
    return {
      text: `${depth ?? ""}${symbol}${wanted ?? ""}${name ? `~${name}` : ""} ${target.text}`,
      ways: (words, word, names) =>
        words.flatMap((other) => {
          const found = (LABELLED[symbol] ?? PLAIN[symbol])(word, other, words, depth);
          if (!found || (wanted ?? found) !== found) return [];
          return bind(names, name, found).flatMap((more) => target.ways(words, other, more));
        }),
    };
  });
}

function relations(size, mayName) {
  if (size === 0) return relation(0, mayName);
  const [one, unnamed] = [relations(size - 1, mayName), relations(size - 1, false)];
  return fc.oneof(
    relation(size - 1, mayName),
    fc.tuple(one, one, fc.constantFrom(" ", " & ")).map(([a, b, and]) => sequence(`[${a.text}${and}${b.text}]`, a, b)),
    fc.tuple(one, one).map(([a, b]) => ({
      text: `[${a.text} | ${b.text}]`,
      ways: (...at) => [...a.ways(...at), ...b.ways(...at)],
    })),
    unnamed.map((a) => ({ text: `![${a.text}]`, ways: (...at) => (a.ways(...at).length > 0 ? [] : [at[2]]) })),
    // Which of several matches an optional relation takes is left open, so it is given one that has at most one.
    phrase(0, mayName).map((a) => ({
      text: `?. ${a.text}`,
      ways(words, word, names) {
        const found = words[word.id] ? a.ways(words, words[word.id], names) : [];
        return found.length > 0 ? found : [names];
      },
    })),
  );
}

const cells = [
  fc.constantFrom("x", "y"),
  fc.constantFrom("N", "V"),
  fc.nat(),
  fc.constantFrom(...LABELS),
  fc.boolean(),
];
const sentences = fc.array(fc.tuple(...cells, fc.nat()), { minLength: 3, maxLength: 7 }).map((rows) => {
  const order = [...rows.keys()].sort((a, b) => rows[a][5] - rows[b][5]);
  const headOf = (index, pick) => (order[0] === index ? 0 : order[pick % order.indexOf(index)] + 1);
  return tree(
    rows.map(([form, upos, pick, deprel, f], i) => `${form}/${upos}/${headOf(i, pick)}/${deprel}/F=${+f}`).join(" "),
  );
});

test("random patterns have the matches that enumeration finds", () => {
  const patterns = fc.integer({ min: 1, max: 3 }).chain((size) => phrase(size, true));
  const line = (id, names) => `${id} ${Object.entries(names).sort().join(" ")}`;
  let matching = 0;
  fc.assert(
    fc.property(patterns, fc.option(phrase(1, true), { freq: 2 }), sentences, (first, second, sentence) => {
      const { words } = sentence;
      const expected = words.flatMap((word) =>
        first
          .ways(words, word, {})
          .flatMap((names) => (second ? words.flatMap((other) => second.ways(words, other, names)) : [names]))
          .map((names) => line(word.id, names)),
      );
      const found = compilePattern(second ? `${first.text} : ${second.text}` : first.text)
        .matches(sentence)
        .map((match) => {
          const ids = Object.entries(match.words).map(([name, { id }]) => [name, id]);
          return line(match.word.id, { ...Object.fromEntries(ids), ...match.relations });
        });
      expect(found.sort()).toEqual(expected.sort());
      matching += Number(found.length > 0);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(matching).toBeGreaterThan(300);
});
