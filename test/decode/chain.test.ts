import { expect, test } from "vitest";
import { chainMarginals, viterbi } from "../../src/decode/chain.ts";
import { Random } from "../../src/nn/random.ts";

/** Every sequence of tags, with the emissions and transitions that it uses. */
function enumerate({ tags, emissions, transitions }) {
  const words = emissions.length / tags;
  return Array.from({ length: tags ** words }, (_, code) => {
    const path = Array.from({ length: words }, (_, word) => Math.floor(code / tags ** word) % tags);
    const uses = {
      emissions: path.map((tag, word) => word * tags + tag),
      transitions: path.map((tag, word) => (path[word - 1] ?? tags) * tags + tag),
    };
    const score = path.reduce((sum, _, i) => sum + emissions[uses.emissions[i]] + transitions[uses.transitions[i]], 0);
    return { path, uses, score };
  });
}

test.each([
  { words: 1, tags: 3, scale: 1, ruledOut: [] },
  { words: 3, tags: 1, scale: 1, ruledOut: [] },
  { words: 5, tags: 3, scale: 2, ruledOut: [] },
  { words: 4, tags: 4, scale: 2, ruledOut: [0, 5, 6, 7, 15] },
  { words: 4, tags: 3, scale: 60, ruledOut: [] },
])("the best path, partition function and marginals match enumeration: %j", ({ words, tags, scale, ruledOut }) => {
  for (let seed = 0; seed < 10; seed++) {
    const random = new Random("chain", seed);
    const draw = (length) => Float64Array.from({ length }, () => scale * random.normal());
    const chain = { tags, emissions: draw(words * tags), transitions: draw((tags + 1) * tags) };
    for (const at of ruledOut) chain.emissions[at] = -Infinity;
    const sequences = enumerate(chain);
    const best = sequences.reduce((a, b) => (b.score > a.score ? b : a));
    expect([...viterbi(chain)]).toEqual(best.path);

    const logPartition =
      best.score + Math.log(sequences.reduce((sum, own) => sum + Math.exp(own.score - best.score), 0));
    const marginals = chainMarginals(chain);
    expect(marginals.logPartition).toBeCloseTo(logPartition, 8);
    for (const kind of ["emissions", "transitions"]) {
      const expected = new Array(chain[kind].length).fill(0);
      for (const { uses, score } of sequences)
        for (const at of uses[kind]) expected[at] += Math.exp(score - logPartition);
      expect([...marginals[kind]]).toEqual(expected.map((count) => expect.closeTo(count, 8)));
    }
  }
});
