import { describe, expect, test } from "vitest";
import { ActiveSet } from "../../src/decode/ad3/active-set.ts";
import { Configuration } from "../../src/decode/ad3/factor.ts";
import { FactorGraph, MAX_DEGREE } from "../../src/decode/ad3/factor-graph.ts";
import { Incumbent } from "../../src/decode/ad3/incumbent.ts";
import { Relaxation } from "../../src/decode/ad3/relaxation.ts";
import { warmStart } from "../../src/decode/ad3/warm-start.ts";
import { scoreParts } from "../../src/decode/part-functions.ts";
import { checkPartScores, enumerateParts } from "../../src/decode/parts.ts";
import { allTrees, highest, secondOrderScore } from "./enumerate.ts";
import { arcsFrom, prunedModel, randomModel, seeded } from "./random-scores.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const dot = (links, weights) => sum(links.map((link) => weights[link]));
const activeLinks = ({ links, length }) => [...links.subarray(0, length)];

function graphOf(model) {
  const layout = enumerateParts(model.arcs);
  return new FactorGraph(layout, checkPartScores(layout, scoreParts(layout, model)));
}

// Complete graphs have no forced arcs and pruned ones have many.
const problems = range(0, 30)
  .map((seed) =>
    seed % 2 === 0
      ? randomModel(seed, { words: 2 + (seed % 3) })
      : prunedModel(seed, { words: 7, margin: 1, deviation: 1 }),
  )
  .map((model) => ({ model, graph: graphOf(model), trees: allTrees(model.arcs) }));

/** Every legal setting of a factor with its own score φ, worked out from the model's functions. */
function configurations({ model, graph, trees }, factor) {
  const { arcs } = graph.layout;
  const links = range(factor.firstLink, factor.endLink);
  if (factor === graph.treeFactor) {
    return trees.map((heads) => ({ links: links.filter((arc) => heads[arcs.dep[arc]] === arcs.head[arc]), own: 0 }));
  }
  const depOf = (link) => arcs.dep[factor.arcOf(link)];
  const head = depOf(links[0]);
  const outgoing = links.filter((link) => depOf(link) !== head);
  const side = depOf(outgoing[0]) < head ? "left" : "right";
  const isForced = (link) => arcs.dep.filter((dep) => dep === depOf(link)).length === 1;
  const subsets = outgoing.reduce(
    (sets, link) => [...(isForced(link) ? [] : sets), ...sets.map((set) => [...set, link])],
    [[]],
  );
  return links
    .filter((link) => depOf(link) === head)
    .flatMap((incoming) =>
      subsets.flatMap((subset) => {
        const grandparent = arcs.head[factor.arcOf(incoming)];
        const children = subset.map(depOf).sort((a, b) => Math.abs(a - head) - Math.abs(b - head));
        if (children.includes(grandparent)) return [];
        const siblings = [...children, null].map((outer, i) =>
          model.sibling(head, children[i - 1] ?? null, outer, side),
        );
        const chains = children.map((child) => model.grandparent(grandparent, head, child));
        return [{ links: [incoming, ...subset], own: sum(siblings) + sum(chains) }];
      }),
    );
}

function localProblem(targets, ownScale, maxRounds = 1000) {
  const [means, residuals] = [new Float64Array(targets.length), new Float64Array(targets.length)];
  return { targets, ownScale, means, residuals, maxRounds };
}

test("every oracle matches enumeration", () => {
  const random = seeded(1);
  for (const problem of problems) {
    for (const factor of problem.graph.factors) {
      const all = configurations(problem, factor);
      for (const scale of [0.1, 1, 10]) {
        const draw = () => (random.uniform() < 0.1 ? -Infinity : random.normal());
        const weights = Float64Array.from({ length: problem.graph.linkCount }, draw);
        const value = ({ links, own }) => dot(links, weights) + scale * own;
        const best = new Configuration(factor.maxActive);
        const found = factor.maximise(weights, scale, best);
        expect(found).toBeCloseTo(highest(all, value), 9);
        if (found === -Infinity) continue;
        const match = all.find(({ links }) => links.join() === activeLinks(best).join());
        expect(value(match)).toBeCloseTo(found, 9);
        expect(best.ownScore).toBeCloseTo(match.own, 9);
      }
    }
  }
});

test("the factors add up to every tree's plain score, before and after the scores are divided", () => {
  for (const problem of problems) {
    const { model, graph, trees } = problem;
    const { arcs } = graph.layout;
    const { shares, offset } = warmStart(graph, new Incumbent(graph));
    const settings = graph.automata.map((automaton) => configurations(problem, automaton));
    for (const heads of trees) {
      const isOn = (arc) => heads[arcs.dep[arc]] === arcs.head[arc];
      const treeLinks = range(0, arcs.count).filter(isOn);
      const chosen = graph.automata.map((automaton, i) => {
        const on = range(automaton.firstLink, automaton.endLink).filter((link) => isOn(automaton.arcOf(link)));
        return settings[i].find(({ links }) => links.join() === on.join());
      });
      const own = sum(chosen.map((setting) => setting.own));
      const allLinks = [...treeLinks, ...chosen.flatMap(({ links }) => links)];
      const plain = secondOrderScore(model, heads);
      expect(graph.fixedScore + dot(treeLinks, graph.arcScores) + own).toBeCloseTo(plain, 9);
      expect(offset + dot(allLinks, shares) + own).toBeCloseTo(plain, 9);
    }
  }
});

describe("the active set", () => {
  function expectOptimal(set, all, { targets, ownScale, means }) {
    const members = set.members.slice(1, set.count + 1).map((y) => ({ links: activeLinks(y), own: y.ownScore }));
    const weights = [...set.weights.subarray(1, set.count + 1)];
    expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
    expect(sum(weights)).toBeCloseTo(1, 9);

    const reducedValue = ({ links, own }) => dot(links, targets) + ownScale * own - dot(links, means);
    const tau = sum(members.map((member, i) => weights[i] * reducedValue(member)));
    expect(highest(all, reducedValue)).toBeLessThan(tau + 1e-7);

    const overlaps = (y) => members.map(({ links }) => links.filter((link) => y.links.includes(link)).length);
    const columnsOfK = [[0, ...members.map(() => 1)], ...members.map((y) => [1, ...overlaps(y)])];
    const errors = columnsOfK.flatMap((column, j) => {
      const product = new Float64Array(column.length);
      set.inverse.multiply(Float64Array.from(column), product);
      return Array.from(product, (entry, i) => Math.abs(entry - (i === j ? 1 : 0)));
    });
    expect(Math.max(...errors)).toBeLessThan(1e-8);
  }

  test("ends at the optimum of every factor, from cold and from warm starts", () => {
    const random = seeded(2);
    for (const problem of problems) {
      for (const factor of problem.graph.factors) {
        const all = configurations(problem, factor);
        const set = new ActiveSet();
        for (const ownScale of [0.05, 0.3, 0.1]) {
          const local = localProblem(Float64Array.from({ length: problem.graph.linkCount }, random.uniform), ownScale);
          expect(set.solve(factor, local)).toBe(true);
          expectOptimal(set, all, local);
        }
      }
    }
  });

  test("exchanges a member for a configuration that is an affine combination of the others", () => {
    // The sets {}, {a}, {b} and {a, b}. The first three are mixed, and then {a, b} = {a} + {b} − {} earns a bonus.
    const all = [[], [0], [1], [0, 1]].map((links) => ({ links, own: links.length === 2 ? -1 : 0 }));
    const factor = {
      firstLink: 0,
      endLink: 2,
      maxActive: 2,
      maximise(weights, ownScale, best) {
        const values = all.map(({ links, own }) => dot(links, weights) + ownScale * own);
        const { links, own } = all[values.indexOf(Math.max(...values))];
        best.links.set(links);
        Object.assign(best, { length: links.length, ownScore: own });
        return Math.max(...values);
      },
    };
    const set = new ActiveSet();
    const local = localProblem(Float64Array.of(0.3, 0.4), 1, 10);
    set.solve(factor, local);
    expect(set.count).toBe(3);

    all[3].own = 0.05;
    // One round is too few to restart and get here, so this is the exchange itself: q stays, and {a} runs out.
    expect(set.solve(factor, { ...local, maxRounds: 1 })).toBe(false);
    expect(
      set.members
        .slice(1, set.count + 1)
        .map(activeLinks)
        .sort(),
    ).toEqual([[], [0, 1], [1]]);
    expect([...local.means]).toEqual([expect.closeTo(0.3, 12), expect.closeTo(0.4, 12)]);
    expect(set.solve(factor, local)).toBe(true);
    expectOptimal(set, all, local);
  });

  test("gives a valid distribution when it runs out of rounds", () => {
    const { treeFactor, linkCount } = graphOf({ arcs: arcsFrom(8, () => 0) });
    const local = localProblem(Float64Array.from({ length: linkCount }, seeded(3).uniform), 1, 3);
    expect(new ActiveSet().solve(treeFactor, local)).toBe(false);
    for (let word = 0; word < 8; word++) expect(sum(local.means.subarray(8 * word, 8 * word + 8))).toBeCloseTo(1, 9);
  });
});

test("at every iteration the dual is above the optimum, the rounded tree below it, and Σ λ = 0", () => {
  for (const { model, graph, trees } of problems) {
    const optimum = highest(trees, (heads) => secondOrderScore(model, heads));
    const incumbent = new Incumbent(graph);
    const consensus = new Float64Array(graph.layout.arcs.count).fill(0.5);
    const iterate = { ...warmStart(graph, incumbent), consensus, penalty: 0.1 };
    const linksOf = (arc) => [...graph.linksOfArc.subarray(arc * MAX_DEGREE, arc * MAX_DEGREE + graph.degree[arc])];
    const totals = () => range(0, consensus.length).map((arc) => dot(linksOf(arc), iterate.shares));
    const before = totals();
    const relaxation = new Relaxation(graph, iterate);
    for (let iteration = 0; iteration < 60; iteration++) {
      relaxation.step();
      incumbent.propose(consensus);
      expect(relaxation.upperBound()).toBeGreaterThan(optimum - 1e-9);
      expect(relaxation.upperBound()).toBeCloseTo(graph.upperBound(iterate), 12);
      expect(incumbent.score).toBeLessThan(optimum + 1e-9);
      expect(sum(totals().map((total, arc) => Math.abs(total - before[arc])))).toBeLessThan(1e-9);
    }
  }
});
