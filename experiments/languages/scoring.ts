// How the ready models of both sizes are scored. ROOTWARD_PYTHON names a Python that has udtools.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { evaluate } from "../../src/entries/evaluate.ts";
import { encodeSentences, type Parser, type Sentence } from "../../src/entries/index.ts";
import { readIob } from "../../src/formats/iob.ts";
import { packagePath } from "../../src/node/package.ts";
import { readText } from "../../src/node/read-files.ts";
import { withGuessedSpacing } from "../../src/train/segmenter/surface.ts";
import { spansOf } from "../../src/trees/entities.ts";

const MEASURES = ["Words", "Sentences", "UPOS", "UFeats", "Lemmas", "UAS", "LAS"] as const;

export const rounded = (percent: number): number => Math.round(100 * percent) / 100;

export async function written(sentences: Sentence[], format: "text" | "conllu"): Promise<string> {
  let text = "";
  for await (const part of encodeSentences(sentences, { format })) text += part;
  return text;
}

export function scoresOf(gold: Sentence[], system: Sentence[]): Record<string, number> {
  const { metrics } = evaluate(gold, system);
  return Object.fromEntries(MEASURES.map((measure) => [measure, rounded(metrics[measure].f1)]));
}

/** The share of the sentences that fail UD's validator at level 3. */
export async function invalidPercent(code: string, sentences: Sentence[]): Promise<number> {
  const command = [packagePath("bench", "everyday-validator.py"), code, "3"];
  const input = await written(sentences, "conllu");
  const invalid = Number(execFileSync(process.env.ROOTWARD_PYTHON ?? "python3", command, { input }));
  return rounded((100 * invalid) / sentences.length);
}

/**
 * The model gets each sentence as a line of text, spaced as is usual, and finds the words itself. An entity is right
 * only if its type and both its ends are.
 */
export async function entityF1(parser: Parser, file: string): Promise<number> {
  const wanted = new Set<string>();
  let text = "";
  for await (const { forms, tags } of readIob(readText(file), { file })) {
    const { spaced } = withGuessedSpacing({ forms, spaced: [], opensParagraph: false });
    const starts = forms.map((form, word) => {
      text += word > 0 && spaced[word - 1] ? ` ${form}` : form;
      return text.length - form.length;
    });
    for (const { type, first, end } of spansOf(tags))
      wanted.add(`${type} ${starts[first]} ${starts[end - 1] + forms[end - 1].length}`);
    text += "\n";
  }
  const found = parser
    .parse(text, { from: "lines", entities: true })
    .sentences.flatMap(({ entities = [] }) => entities);
  const right = found.filter(({ type, start, end }) => wanted.has(`${type} ${start} ${end}`));
  return rounded((200 * right.length) / (wanted.size + found.length));
}

export function recordScores(path: string, code: string, scores: Record<string, number>): void {
  const all = { ...JSON.parse(readFileSync(path, "utf8")), [code]: scores };
  writeFileSync(path, `${JSON.stringify(all, null, 2)}\n`);
}
