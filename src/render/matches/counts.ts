// A frequency table of the matches, with how strongly two fields attract each other.
import stringWidth from "string-width";
import { RootwardError, UsageError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import { formatRows } from "../../formats/tables/rows.ts";
import type { Pattern } from "../../trees/patterns/pattern.ts";
import { isolated, shown } from "../trees/layout.ts";
import { fieldNamed } from "./fields.ts";
import type { MatchReport } from "./report.ts";

type Cells = (string | number)[];

const MAX_ROWS = 5_000_000;

/**
 * Dunning's (1993) G² and pointwise mutual information, for a pair that is seen `both` times among `total`. G² is
 * given a minus sign where the pair is rarer than chance would have it.
 */
export function association(both: number, first: number, second: number, total: number): [number, number] {
  const term = (seen: number, row: number, column: number): number =>
    seen === 0 ? 0 : seen * Math.log((seen * total) / (row * column));
  // G² = 2 Σ O ln(O / E) over the four cells of the pair's contingency table.
  const sum =
    term(both, first, second) +
    term(first - both, first, total - second) +
    term(second - both, total - first, second) +
    term(total - first - second + both, total - first, total - second);
  const information = Math.log2((both * total) / (first * second));
  return [2 * sum * Math.sign(information), information];
}

const rounded = (number: number): number => Math.round(100 * number) / 100;

interface Tally {
  values: string[];
  times: number;
}

/** The first `shared` values of each row are those of its group, and have no part in the scores. */
function rowsOfGroup(rows: readonly Tally[], shared: number): Cells[] {
  const total = rows.reduce((sum, { times }) => sum + times, 0);
  const [firsts, seconds] = [shared, shared + 1].map((field) => {
    const margins = new Map<string, number>();
    for (const { values, times } of rows) margins.set(values[field], (margins.get(values[field]) ?? 0) + times);
    return margins;
  });
  return rows.map(({ values, times }) => {
    const [first, second] = [Number(firsts.get(values[shared])), Number(seconds.get(values[shared + 1]))];
    const scores = values.length === shared + 2 ? association(times, first, second, total) : [];
    return [...values, times, ...[(100 * times) / total, ...scores].map(rounded)];
  });
}

/** The rows that share their first `shared` values are a group. Groups are in alphabetical order, rows commonest first. */
function rowsOf(counts: ReadonlyMap<string, number>, shared: number): Cells[] {
  const groups = new Map<string, Tally[]>();
  for (const [key, times] of [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || (a < b ? -1 : 1))) {
    const values = JSON.parse(key) as string[];
    const name = JSON.stringify(values.slice(0, shared));
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push({ values, times });
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(([, rows]) => rowsOfGroup(rows, shared));
}

function aligned(rows: readonly Cells[], fieldCount: number): string {
  const textOf = (cell: string | number, column: number): string =>
    typeof cell === "string" ? shown(cell) : cell.toFixed(column === fieldCount ? 0 : 2);
  const texts = rows.map((row) => row.map(textOf));
  const widths = texts[0].map((_, column) => texts.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0));
  const padded = (text: string, column: number): string => {
    const padding = " ".repeat(widths[column] - stringWidth(text));
    return column < fieldCount ? isolated(text) + padding : padding + text;
  };
  return texts.map((row) => `${row.map(padded).join("  ")}\n`).join("");
}

/** Counts the matches by the fields `countBy`. Each combination of the fields `within` gets its own 100 percent. */
export function frequencies(
  countBy: readonly string[],
  within: readonly string[],
  pattern: Pattern,
  format: "kwic" | "csv" | "tsv" | "jsonl",
): MatchReport<string> {
  const counted = countBy.filter((name) => !within.includes(name));
  if (counted.length === 0) {
    const remedy = "Give `countBy` a field that varies within a group, such as lemma.";
    throw new UsageError("BAD_OPTION", `\`within\` makes groups, but there is nothing to count in them. ${remedy}`);
  }
  const names = [...within, ...counted];
  const fields = names.map((name) => fieldNamed(name, pattern));
  const header = [...names, "count", "percent", ...(counted.length === 2 ? ["log_likelihood", "pmi"] : [])];
  const counts = new Map<string, number>();
  return {
    describe: (hit) => JSON.stringify(fields.map((field) => field(hit) ?? "_")),
    write(keys) {
      for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
      if (counts.size <= MAX_ROWS) return "";
      const problem = `The table passed the limit of ${count(MAX_ROWS, "row")}.`;
      throw new RootwardError("SEARCH_TOO_LARGE", `${problem} Count by fewer fields, or narrow the pattern.`);
    },
    end() {
      const rows = rowsOf(counts, within.length);
      if (format === "kwic") return aligned([header, ...rows], names.length);
      if (format !== "jsonl") return formatRows([header, ...rows], format);
      const recordOf = (row: Cells): object => Object.fromEntries(row.map((cell, column) => [header[column], cell]));
      return rows.map((row) => `${JSON.stringify(recordOf(row))}\n`).join("");
    },
  };
}
