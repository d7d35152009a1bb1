// The built library as a side of bench/features.ts: INTERFACE FEATURE FILE... It prints the seconds for each file.
import { readFileSync } from "node:fs";
import { decodeSentences, encodeSentences, loadParser } from "../dist/index.js";

const [through, feature, ...files] = process.argv.slice(2);
const { options, format, to } = JSON.parse(feature);
const parser = await loadParser(undefined, { onNotice() {} });
const ends = [0];
for (const file of files) {
  const text = readFileSync(file, "utf8");
  if (through === "parse") parser.parse(text, options);
  else {
    const sentences = parser.parseStream(format ? decodeSentences(text, { format }) : [text], options);
    for await (const _item of to ? encodeSentences(sentences, { format: to }) : sentences);
  }
  ends.push(performance.now() / 1000);
}
console.log(JSON.stringify(files.map((_, at) => ends[at + 1] - ends[at])));
