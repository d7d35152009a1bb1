/** A seeded generator: a Weyl sequence through the MurmurHash3 finaliser. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x2545f491);
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, below: (limit) => Math.floor(uniform() * limit) };
}

/** The ignored cells hold NaN, so that a decoder that reads them is found out. */
export function arcsFrom(words, score) {
  const size = words + 1;
  const values = new Float64Array(size * size).fill(Number.NaN);
  for (let dep = 1; dep < size; dep++) {
    for (let head = 0; head < size; head++) if (head !== dep) values[dep * size + head] = score(head, dep);
  }
  return { size, values };
}

export const scoreKinds = {
  gaussian: (random) => () => random.normal(),
  tied: (random) => () => random.below(3),
  "root-heavy": (random) => (head) => random.normal() + (head === 0 ? 4 : 0),
  confident: (random) => () => 50 * random.normal(),
  extreme: (random) => () => 1000 * random.normal(),
  masked: (random) => () => (random.uniform() < 0.5 ? -Infinity : random.normal()),
  "masked and extreme": (random) => () => (random.uniform() < 0.5 ? -Infinity : 200 * random.normal()),
};

/** `count` tables of one kind, cycling through 1 to `maxWords` words. */
export function randomArcs(kind, count, maxWords) {
  return Array.from({ length: count }, (_, seed) => arcsFrom(1 + (seed % maxWords), scoreKinds[kind](seeded(seed))));
}

/** Draws a part's score the first time it is asked for, and gives the same one ever after. */
export function remembered(draw) {
  const scores = new Map();
  return (...part) => {
    const key = part.join();
    if (!scores.has(key)) scores.set(key, draw(...part));
    return scores.get(key);
  };
}

/** Random arcs, each present with the given probability, and part scores of the given deviation. */
export function randomModel(seed, { words, density = 1, deviation = 1 }) {
  const random = seeded(seed);
  return {
    arcs: arcsFrom(words, () => (random.uniform() < density ? random.normal() : -Infinity)),
    sibling: remembered(() => deviation * random.normal()),
    grandparent: remembered(() => deviation * random.normal()),
  };
}

/**
 * Like a trained model's scores after pruning: a hidden tree of mostly short arcs, whose arcs and parts score higher.
 * Two words in five are forced, and the others have 1 to `maxRivals` rival heads nearby.
 */
export function prunedModel(seed, { words, margin = 4, deviation = 0.5, maxRivals = 5 }) {
  const random = seeded(seed);
  const heads = [-1];
  const attach = (from, to, head) => {
    for (let start = from; start <= to; ) {
      const end = head === 0 ? to : start + random.below(to - start + 1);
      const word = start + random.below(end - start + 1);
      heads[word] = head;
      attach(start, word - 1, word);
      attach(word + 1, end, word);
      start = end + 1;
    }
  };
  attach(1, words, 0);

  const arcs = arcsFrom(words, (head, dep) => (head === heads[dep] ? margin + random.normal() : -Infinity));
  for (let dep = 1; dep <= words; dep++) {
    for (let rivals = random.uniform() < 0.4 ? 0 : 1 + random.below(maxRivals); rivals > 0; rivals--) {
      const head = Math.min(words, Math.max(0, dep + Math.round(4 * random.normal())));
      if (head !== dep && head !== heads[dep]) arcs.values[dep * arcs.size + head] = random.normal();
    }
  }
  const isArc = (head, dep) => dep === null || heads[dep] === head;
  const score = (isRight) => deviation * ((isRight ? 1 : 0) + random.normal());
  return {
    arcs,
    sibling: remembered((head, inner, outer) => score(isArc(head, inner) && isArc(head, outer))),
    grandparent: remembered((grandparent, head, dep) => score(isArc(grandparent, head) && isArc(head, dep))),
  };
}
