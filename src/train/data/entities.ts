// Sentences whose named entities are tagged. They need have no trees.
import { RootwardError } from "../../document/errors.ts";
import { count, errorAt } from "../../document/messages.ts";
import { readIob } from "../../formats/iob.ts";
import { type Example, unknownCells } from "../../models/network.ts";
import { MAX_SENTENCE_WORDS } from "../../pipeline/examples.ts";
import { plainSpelling } from "../../text/forms/spelling.ts";
import { OUTSIDE } from "../../trees/entities.ts";
import type { Interner } from "./examples.ts";

export async function readEntities(file: string, text: AsyncIterable<string>, intern: Interner): Promise<Example[]> {
  const examples: Example[] = [];
  for await (const sentence of readIob(text, { file })) {
    const { forms, tags } = sentence;
    if (forms.length > MAX_SENTENCE_WORDS) {
      const problem = `the sentence has ${count(forms.length, "word")}, and the limit is ${MAX_SENTENCE_WORDS}.`;
      throw errorAt(sentence, "SENTENCE_TOO_LONG", `${problem} Put a blank line after each sentence.`);
    }
    const unknown = unknownCells(forms.length);
    examples.push({
      forms: forms.map((form) => intern(plainSpelling(form))),
      ...{ upos: unknown, xpos: unknown, feats: unknown, heads: unknown, deprels: unknown },
      entities: tags.map(intern),
    });
  }
  if (examples.some(({ entities }) => entities?.some((tag) => tag !== OUTSIDE))) return examples;
  throw new RootwardError("NOT_IOB", `${file} has no entity. Give a file in which some words have tags such as B-PER.`);
}

/** A sentence that is among the trees gives them its entities, and so is learnt only once. The others are added. */
export function withEntities(trees: Example[], tagged: readonly Example[]): Example[] {
  if (tagged.length === 0) return trees;
  const keyOf = ({ forms }: Example): string => forms.join("\t");
  const entitiesOf = new Map(tagged.map((example) => [keyOf(example), example.entities]));
  const merged = new Set<string>();
  for (const example of trees) {
    const key = keyOf(example);
    if (!entitiesOf.has(key)) continue;
    example.entities = entitiesOf.get(key);
    merged.add(key);
  }
  return trees.concat(tagged.filter((example) => !merged.has(keyOf(example))));
}
