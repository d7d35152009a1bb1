// Packs the smallest of ELD's four tables of n-grams, in the layout that src/node/languages/ngrams.ts describes.
import { pathToFileURL } from "node:url";
import { BUCKETS, type NgramTable } from "../src/node/languages/ngrams.ts";
import { hashOf } from "../src/text/forms/hashed.ts";

/** The package exports only its detector, and not the data behind it. */
const fromEld = (file: string) => import(pathToFileURL(`node_modules/eld/src/${file}`).href);

export async function packNgrams(): Promise<NgramTable> {
  const [{ ngramsData }, { dictionary }, { separators }] = await Promise.all(
    ["ngrams/extrasmall.js", "dictionary.js", "regexPatterns.js"].map(fromEld),
  );
  const buckets = Array.from({ length: BUCKETS }, (): number[] => []);
  for (const [ngram, weights] of Object.entries<Record<string, number>>(ngramsData.ngrams)) {
    const hash = hashOf(ngram);
    for (const [language, weight] of Object.entries(weights)) {
      if (weight !== (weight & 0xff)) throw new Error(`ELD gives "${ngram}" a weight that is no byte.`);
      buckets[hash & (BUCKETS - 1)].push((hash & 0xffff0000) | (Number(language) << 8) | weight);
    }
  }
  const firsts = [BUCKETS + 1];
  for (const { length } of buckets) firsts.push(firsts[firsts.length - 1] + length);
  const numbers = firsts.concat(buckets.flat());
  const records = Buffer.alloc(4 * numbers.length);
  for (const [at, number] of numbers.entries()) records.writeInt32LE(number, 4 * at);
  return {
    // ELD has one entry for Malay and Indonesian, and most such text is Indonesian.
    languages: Object.values(ngramsData.languages).map((code) => (code === "ms" ? "id" : code)),
    separators: separators.source,
    symbols: dictionary.join(""),
    records: records.toString("base64"),
  };
}
