// Counts the false and the lost facts that the who-did-what recipe gives with the ready models.
// Usage: npx tsx experiments/facts/score.ts SET [CODE...] [--trees]
//
// In a set, `[de]` begins a language. A line is a sentence, and after `=>` the facts that it states, with `;` between
// them. A fact is `doer|predicate|thing` or `doer|predicate|thing|recipient`, each a stretch of the sentence that the
// head word must overlap. An empty part is not checked. `~predicate` may be stated or not, with any arguments.
//
// A stated clause is false if its predicate is not listed, or if it pairs a doer and a thing that are not. A listed
// fact is lost unless one stated clause has all its parts. A part may lie within the predicate, as in Chinese 看书.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Clause, clauses, loadParser, type ParsedSentence, type ParsedWord } from "../../src/entries/index.ts";

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { trees: { type: "boolean" } } });
const [set, ...chosen] = positionals;

/** The words of each part of a fact, in the order of a set's columns. */
const partsOf = (clause: Clause<ParsedWord>): ParsedWord[][] =>
  clause.isPassive
    ? [clause.agents, [clause.predicate], clause.subjects, clause.recipients]
    : [clause.subjects, [clause.predicate], clause.directObjects, clause.recipients];

function faultsOf(text: string, facts: string[], sentences: ParsedSentence[]): { false: string[]; lost: string[] } {
  const stated = sentences
    .flatMap((sentence) => clauses(sentence))
    .filter(({ isAsserted, isNegated, modals }) => isAsserted && !isNegated && modals.length === 0)
    .map(partsOf);
  function fits(stretch: string, { start, end }: ParsedWord): boolean {
    const at = text.indexOf(stretch, Math.max(0, start - stretch.length + 1));
    return stretch === "" || (at >= 0 && at < end);
  }
  const optional = facts.filter((fact) => fact.startsWith("~")).map((fact) => fact.slice(1));
  const listed = facts.filter((fact) => !fact.startsWith("~")).map((fact) => fact.split("|"));

  function isTrue([doers, [predicate], things]: ParsedWord[][]): boolean {
    if (optional.some((stretch) => fits(stretch, predicate))) return true;
    const own = listed.filter((fact) => fits(fact[1], predicate));
    const isListed = (doer: ParsedWord, thing: ParsedWord): boolean =>
      own.some((fact) => fits(fact[0], doer) && fits(fact[2], thing));
    return own.length > 0 && doers.every((doer) => things.every((thing) => isListed(doer, thing)));
  }
  const isFound = (fact: string[]): boolean =>
    stated.some((parts) =>
      fact.every((own, part) => own === "" || [...parts[part], ...parts[1]].some((word) => fits(own, word))),
    );
  const shown = (parts: ParsedWord[][]): string => parts.map((words) => words.map(({ form }) => form)).join("|");
  return {
    false: stated.filter((parts) => !isTrue(parts)).map(shown),
    lost: listed.filter((fact) => !isFound(fact)).map((fact) => fact.join("|")),
  };
}

const shownTree = ({ words }: ParsedSentence): string =>
  words.map(({ id, form, upos, head, deprel }) => `${id}:${form}/${upos}/${head}/${deprel}`).join(" ");

const table = [];
for (const section of readFileSync(set, "utf8").split(/^\[/m).slice(1)) {
  const [heading, ...lines] = section.trim().split("\n");
  const language = heading.replace("]", "");
  if (chosen.length > 0 && !chosen.includes(language)) continue;
  const parser = await loadParser(language, { onNotice() {} });
  const row = { language, sentences: lines.length, facts: 0, false: 0, lost: 0 };
  for (const line of lines) {
    const [text, listed] = line.split(" => ");
    const facts = listed?.split("; ") ?? [];
    const { sentences } = parser.parse(text);
    const faults = faultsOf(text, facts, sentences);
    row.facts += facts.filter((fact) => !fact.startsWith("~")).length;
    row.false += faults.false.length;
    row.lost += faults.lost.length;
    const shown = [...faults.false.map((fact) => `false ${fact}`), ...faults.lost.map((fact) => `lost ${fact}`)];
    if (shown.length === 0) continue;
    console.log(`${language} ${text}  ${shown.join(", ")}`);
    if (flags.trees) for (const sentence of sentences) console.log(`   ${shownTree(sentence)}`);
  }
  table.push(row);
}
console.table(table);
