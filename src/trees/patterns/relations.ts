// Where each of Semgrex's relations leads from a word.
import type { Edge, Graph } from "../graph.ts";

/** The id of a word that the relation reaches, and the last edge on the way if it follows edges. */
export type Step = readonly [id: number, edge?: Edge];

export interface RelationKind {
  /** How many edges it follows. Only edges have labels. */
  edges: "none" | "one" | "several";
  steps(graph: Graph, from: number, depth: readonly [least: number, most: number]): Step[];
}

type Neighbours = (graph: Graph, from: number) => Step[];
type Order = (from: number, to: number) => boolean;

const down: Neighbours = ({ below }, from) => below[from].map((edge) => [edge.dep, edge]);
const up: Neighbours = ({ above }, from) => above[from].filter(({ head }) => head > 0).map((edge) => [edge.head, edge]);

const everyWord: Neighbours = ({ above }) => above.slice(1).map((_, index) => [index + 1]);

const siblings: Neighbours = (graph, from) => {
  const ids = up(graph, from).flatMap(([head]) => graph.below[head].map(({ dep }) => dep));
  return [...new Set(ids)].map((id) => [id]);
};

const later: Order = (from, to) => to > from;
const earlier: Order = (from, to) => to < from;
const next: Order = (from, to) => to === from + 1;
const previous: Order = (from, to) => to === from - 1;

const among = (neighbours: Neighbours, order: Order, edges: RelationKind["edges"] = "none"): RelationKind => ({
  edges,
  steps: (graph, from) => neighbours(graph, from).filter(([to]) => order(from, to)),
});

const atDistance = (distance: number): RelationKind => ({
  edges: "none",
  steps: ({ above }, from) => (from + distance > 0 && from + distance < above.length ? [[from + distance]] : []),
});

/** The search is breadth first. An enhanced graph has cycles, so each word is left only once, at its least depth. */
const chain = (neighbours: Neighbours): RelationKind => ({
  edges: "several",
  steps(graph, from, [least, most]) {
    const depths = new Map([[from, 0]]);
    const steps: Step[] = [];
    for (const [id, depth] of depths) {
      if (depth >= most) break;
      for (const step of neighbours(graph, id)) {
        if (depth + 1 >= least && step[0] !== from) steps.push(step);
        if (!depths.has(step[0])) depths.set(step[0], depth + 1);
      }
    }
    return steps;
  },
});

export const RELATIONS: Record<string, RelationKind> = {
  ">": { edges: "one", steps: down },
  "<": { edges: "one", steps: up },
  "<>": { edges: "one", steps: (graph, from) => [...down(graph, from), ...up(graph, from)] },
  ">++": among(down, later, "one"),
  ">--": among(down, earlier, "one"),
  "<++": among(up, later, "one"),
  "<--": among(up, earlier, "one"),
  ">>": chain(down),
  "<<": chain(up),
  "==": atDistance(0),
  ".": atDistance(1),
  "-": atDistance(-1),
  "..": among(everyWord, later),
  "--": among(everyWord, earlier),
  "$+": among(siblings, next),
  "$-": among(siblings, previous),
  "$++": among(siblings, later),
  "$--": among(siblings, earlier),
};
