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
