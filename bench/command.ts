// What every benchmark does at its edges: arguments, the machine, tables.
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { loadKernels } from "../src/node/kernels.ts";
import { describeBackend } from "../src/pipeline/info.ts";
import { median, ratio } from "./rounds.ts";

/** The operands, and an option for each default. A numeric default takes a positive whole number. */
export function readArguments<Options extends Record<string, string | number>>(
  operands: readonly string[],
  defaults: Options,
): { operands: string[]; options: Options } {
  const flags = Object.entries(defaults);
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: Object.fromEntries(flags.map(([name]) => [name, { type: "string" as const }])),
    });
    if (positionals.length !== operands.length) throw new Error(`Give ${operands.join(" and ") || "no operand"}.`);
    const options = flags.map(([name, fallback]) => {
      const value = values[name] ?? fallback;
      if (typeof fallback === "string") return [name, value];
      if (!/^[1-9]\d*$/.test(String(value))) throw new Error(`--${name} takes a positive whole number.`);
      return [name, Number(value)];
    });
    return { operands: positionals, options: Object.fromEntries(options) };
  } catch (error) {
    const usage = [...operands, ...flags.map(([name, fallback]) => `[--${name} ${fallback || "FILE"}]`)];
    console.error(`${(error as Error).message}\nArguments: ${usage.join(" ")}`);
    process.exit(2);
  }
}

export function printMachine(): void {
  const { name, instructionSet } = describeBackend(loadKernels("auto"));
  console.log(
    `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, ${name} ${instructionSet}`,
  );
}

export function printTable(title: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const cells = [title, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? Math.round(cell).toLocaleString("en") : cell)),
  );
  const widths = title.map((_, col) => Math.max(...cells.map((row) => row[col]?.length ?? 0)));
  const aligned = (cell: string, col: number): string =>
    col === 0 ? cell.padEnd(widths[col]) : cell.padStart(widths[col]);
  console.log(`\n${cells.map((row) => row.map(aligned).join("  ")).join("\n")}`);
}

/** Prints each side's speed, and how many times as fast the first is. */
export function printSpeeds(task: string, speeds: Record<string, number[]>): void {
  const [ours] = Object.values(speeds);
  printTable(
    [task, "words/s", "first row ÷ this row"],
    Object.entries(speeds).map(([name, own]) => [name, median(own), own === ours ? "" : ratio(ours, own)]),
  );
}

export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
