import { encodeSentences, loadParser } from "../src/entries/index.ts";

export const english = await loadParser("en", { onNotice() {} });

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const written = async (sentences, format?) => (await collect(encodeSentences(sentences, { format }))).join("");

export const formsOf = ({ words }) => words.map(({ form }) => form);
