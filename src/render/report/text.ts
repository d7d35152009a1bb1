import type { Report } from "../../evaluate/systems.ts";
import {
  comparisonTable,
  describeBootstrap,
  describeGold,
  f1Table,
  letterOf,
  matchTable,
  metricsTable,
  type Table,
} from "./tables.ts";

/** The main figures of a report, for a terminal. */
export function formatReport(report: Report): string {
  const { systems } = report;
  const gold = `Gold: ${report.gold.file} (${describeGold(report)})`;
  const sections =
    systems.length === 1
      ? [[gold, `System: ${systems[0].file}`], linesOf(metricsTable(systems[0].metrics)), linesOf(matchTable(report))]
      : [
          [gold, ...systems.map(({ file }, index) => `${letterOf(index)}: ${file}`)],
          linesOf(f1Table(report)),
          linesOf(matchTable(report)),
          linesOf(comparisonTable(report), { starStressed: true }),
          [`* The interval excludes zero. ${describeBootstrap(report)}`],
        ];
  return `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function linesOf({ header, rows }: Table, { starStressed = false } = {}): string[] {
  const texts = rows.map((row) => row.map(({ text }) => text));
  const widths = header.map((name, column) => Math.max(name.length, ...texts.map((row) => row[column].length)));
  const lineOf = (row: string[]): string =>
    row.map((text, column) => (column === 0 ? text.padEnd(widths[0]) : text.padStart(widths[column]))).join("  ");
  const starOf = (index: number): string => (starStressed && rows[index].some((cell) => cell.stressed) ? " *" : "");
  return [lineOf(header), "-".repeat(lineOf(header).length), ...texts.map((row, index) => lineOf(row) + starOf(index))];
}
