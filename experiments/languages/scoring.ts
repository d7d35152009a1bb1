// How the ready models of both sizes are scored. ROOTWARD_PYTHON names a Python that has udtools.
import { execFileSync } from "node:child_process";
import { evaluate } from "../../src/entries/evaluate.ts";
import { encodeSentences, type Sentence } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";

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
