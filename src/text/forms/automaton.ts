// A set of lines as a minimal acyclic automaton (Revuz 1992). Lines that begin alike share their first states, and lines
// that end alike their last, so all the words of one paradigm share their endings, and a form takes about a byte.
//
// The bytes are varints: the counts of letters, shared states, states and arcs; the letters, commonest first; the arcs of
// each state in turn; and a checksum. An arc is 4 · letter + 2 · [is its state's last] + [leads to a shared state], and
// then that state's number. Any other arc leads to the next state that no arc has yet led to.
import * as z from "zod";
import { mix } from "./hashed.ts";
import { byObject, lazily } from "./memo.ts";

export type Automaton = Uint8Array;

/** Every line ends in a line feed, which leads to the one state without arcs. */
const [END, START] = [0, 1];
const CHECKSUM_BYTES = 4;

function checksumOf(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length - CHECKSUM_BYTES; at++) sum = mix(sum, bytes[at]);
  return sum;
}

const lastBytesOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset + length - CHECKSUM_BYTES);

/** A damaged automaton could lead in a circle, so it is refused. */
export const automatonSchema: z.ZodType<Automaton> = z.custom<Automaton>(
  (bytes) =>
    bytes instanceof Uint8Array &&
    bytes.length > CHECKSUM_BYTES &&
    lastBytesOf(bytes).getInt32(0) === checksumOf(bytes),
  "expected an automaton",
);

/** Each state is a list of its arcs' UTF-16 units and targets, in turns. The last state is the start. */
function minimalStates(lines: readonly string[]): number[][] {
  const states: number[][] = [[]];
  const byArcs = new Map<string, number>([["", END]]);
  /** Most states have only one way to the end, and are found by that at once. */
  const byRest = new Map<string, number>();

  /** The state that the lines from `first` to `end` reach with the `depth` units that they share. */
  function stateOf(first: number, end: number, depth: number): number {
    const rest = end - first === 1 ? lines[first].slice(depth) : null;
    const known = rest === null ? undefined : byRest.get(rest);
    if (known !== undefined) return known;
    const arcs: number[] = [];
    for (let from = first, to = first; from < end && rest !== ""; from = to) {
      const unit = lines[from].charCodeAt(depth);
      while (to < end && lines[to].charCodeAt(depth) === unit) to++;
      arcs.push(unit, stateOf(from, to, depth + 1));
    }
    const key = arcs.join();
    const state = byArcs.get(key) ?? states.push(arcs) - 1;
    byArcs.set(key, state);
    if (rest !== null) byRest.set(rest, state);
    return state;
  }
  stateOf(0, lines.length, 0);
  return states;
}

/** The items that occur at least `minCount` times at even or odd places of the states, commonest first. */
function commonIn(states: readonly number[][], parity: 0 | 1, minCount: number): number[] {
  const counts = new Map<number, number>();
  for (const arcs of states)
    for (let at = parity; at < arcs.length; at += 2) counts.set(arcs[at], (counts.get(arcs[at]) ?? 0) + 1);
  const common = [...counts].filter(([, count]) => count >= minCount);
  return common.sort((a, b) => b[1] - a[1]).map(([item]) => item);
}

const placesIn = (items: readonly number[]): Map<number, number> => new Map(items.map((item, place) => [item, place]));

/** No line may hold a line feed. */
export function automatonOf(lines: Iterable<string>): Automaton {
  // The empty line gives the start an arc even if the set is empty.
  const states = minimalStates([...new Set(["", ...lines])].map((line) => `${line}\n`).sort());
  const letters = commonIn(states, 0, 1);
  // The states that most arcs lead to get the lowest numbers, which take the fewest bytes.
  const order = [...new Set([END, states.length - 1, ...commonIn(states, 1, 2)])];
  const [placeOfLetter, placeOfShared] = [placesIn(letters), placesIn(order)];
  const bytes: number[] = [];
  function write(number: number): void {
    for (; number > 127; number >>>= 7) bytes.push(128 | (number & 127));
    bytes.push(number);
  }

  const arcCount = states.reduce((total, arcs) => total + arcs.length / 2, 0);
  [letters.length, order.length, states.length, arcCount, ...letters].forEach(write);
  for (let place = START; place < order.length; place++) {
    const arcs = states[order[place]];
    for (let at = 0; at < arcs.length; at += 2) {
      const shared = placeOfShared.get(arcs[at + 1]);
      write(
        4 * (placeOfLetter.get(arcs[at]) as number) + (at + 2 === arcs.length ? 2 : 0) + Number(shared !== undefined),
      );
      if (shared === undefined) order.push(arcs[at + 1]);
      else write(shared);
    }
  }
  const automaton = new Uint8Array(bytes.length + CHECKSUM_BYTES);
  automaton.set(bytes);
  lastBytesOf(automaton).setInt32(0, checksumOf(automaton));
  return automaton;
}

/**
 * Unpacked, a state is the place of its number of arcs among the `cells`. Each arc's unit and target follow that, in
 * order of the units, so a step mostly reads one line of the cache. END and START keep their numbers.
 */
interface Graph {
  /** Until an arc is first taken, its target is minus the state's number in the bytes, which `places` translates. */
  readonly cells: Int32Array;
  readonly places: Int32Array;
}

/** The bytes of an automaton, and the place of the next. */
interface Cursor {
  readonly bytes: Automaton;
  next: number;
}

function read(cursor: Cursor): number {
  let number = 0;
  for (let shift = 0, byte = 128; byte > 127; shift += 7) {
    byte = cursor.bytes[cursor.next++];
    number |= (byte & 127) << shift;
  }
  return number;
}

function graphOf(bytes: Automaton): Graph {
  const cursor = { bytes, next: 0 };
  const [letterCount, sharedCount, stateCount, arcCount] = Array.from({ length: 4 }, () => read(cursor));
  const letters = Uint16Array.from({ length: letterCount }, () => read(cursor));
  const graph = { cells: new Int32Array(stateCount + 2 * arcCount), places: new Int32Array(stateCount) };
  readStates(graph, cursor, letters, sharedCount);
  return graph;
}

function readStates({ cells, places }: Graph, cursor: Cursor, letters: Uint16Array, sharedCount: number): void {
  for (let state = START, place = START, at = START + 1, unused = sharedCount; at < cells.length; ) {
    const code = read(cursor);
    cells[at++] = letters[code >> 2];
    cells[at++] = 0 - (code & 1 ? read(cursor) : unused++);
    cells[place]++;
    if ((code & 2) === 0) continue;
    places[state++] = place;
    place = at++;
  }
}

function targetAt({ cells, places }: Graph, at: number): number {
  if (cells[at] < 0) cells[at] = places[-cells[at]];
  return cells[at];
}

/** Gives END if the state has no arc for the unit. */
function step(graph: Graph, state: number, unit: number): number {
  const { cells } = graph;
  for (let low = 0, high = cells[state]; low < high; ) {
    const middle = (low + high) >> 1;
    const at = state + 2 * middle + 1;
    if (cells[at] === unit) return targetAt(graph, at + 1);
    if (cells[at] < unit) low = middle + 1;
    else high = middle;
  }
  return END;
}

function addLines(graph: Graph, state: number, begun: string, lines: string[]): string[] {
  const { cells } = graph;
  for (let at = state + 1; at < state + 2 * cells[state]; at += 2) {
    if (cells[at + 1] === END) lines.push(begun);
    else addLines(graph, targetAt(graph, at + 1), begun + String.fromCharCode(cells[at]), lines);
  }
  return lines;
}

export const linesOf = (automaton: Automaton): string[] =>
  addLines(graphOf(automaton), START, "", []).filter((line) => line !== "");

export const isEmpty = ({ length }: Automaton): boolean => length === automatonOf([]).length;

/** The segmenter and the lemmatizer read the same lexicon, which is unpacked once. */
const sharedGraphOf = byObject((automaton: Automaton) => lazily(() => graphOf(automaton)));

const TAB = 9;

/** Reads the lines' keys a unit at a time. A key ends at a tab. The state 0 is reached by what begins no line. */
export class Walker<Value> {
  readonly start = START;
  private readonly graph: () => Graph;
  private readonly parse: (rests: string[]) => Value;
  private readonly nothing: Value;
  private readonly values = new Map<number, Value>();
  /** The latest look-up read `walked` units, and these are the states before and after each. */
  private walked = 0;
  private readonly units = [0];
  private readonly states = [START];

  constructor(automaton: Automaton, parse: (rests: string[]) => Value) {
    this.graph = sharedGraphOf(automaton);
    this.parse = parse;
    this.nothing = parse([]);
  }

  step(state: number, unit: number): number {
    return unit === TAB ? END : step(this.graph(), state, unit);
  }

  /** What the lines hold whose key leads to the state. Keys with the same rests share one value, which is made once. */
  valueAt(before: number): Value {
    const state = step(this.graph(), before, TAB);
    if (state === END) return this.nothing;
    const known = this.values.get(state);
    if (known !== undefined) return known;
    const value = this.parse(addLines(this.graph(), state, "", []));
    this.values.set(state, value);
    return value;
  }

  /** The candidates for a word's lemma begin alike, so each look-up goes on from where it parts from the one before. */
  lookUp(key: string): Value {
    const { units, states } = this;
    let at = 0;
    while (at < this.walked && at < key.length && units[at] === key.charCodeAt(at)) at++;
    for (; at < key.length && states[at] !== END; this.walked = ++at) {
      units[at] = key.charCodeAt(at);
      states[at + 1] = this.step(states[at], units[at]);
    }
    return this.valueAt(states[at]);
  }
}

/** Finds the lines that begin with a key and a tab, and gives what `parse` makes of the rest of each. */
export function finderIn<Item>(automaton: Automaton, parse: (rest: string) => Item): (key: string) => readonly Item[] {
  const walker = new Walker(automaton, (rests) => rests.map((rest) => parse(rest)));
  return (key) => walker.lookUp(key);
}
