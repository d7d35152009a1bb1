// The built package, as a side of bench/text.ts. Each line in is a text in JSON.
import { createInterface } from "node:readline";
import { loadParser } from "../dist/index.js";

const [model, backend, order] = process.argv.slice(2);
const parser = await loadParser(model, { backend });
for await (const line of createInterface({ input: process.stdin })) {
  const text = JSON.parse(line);
  const began = performance.now();
  let words = 0;
  for await (const sentence of parser.parseStream(text, { threads: 1, order: Number(order) }))
    words += sentence.words.length;
  const seconds = (performance.now() - began) / 1000;
  console.log(JSON.stringify({ words, seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}
