// What a treebank's score hides: the lemmas of unseen words, dashes without spaces, false sentence breaks and valid UD.
// TRAIN is the model's gold data, GOLD a treebank of other text, and TEXT has a paragraph a line. ROOTWARD_PYTHON names a
// Python that has udtools, and ROOTWARD_SPACY_PYTHON one that has the pipeline of --peer, which may be "none".
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { formatConllu, loadParser, type Sentence, type Word } from "../src/entries/index.ts";
import { Random } from "../src/nn/random.ts";
import { readSentences, readText } from "../src/node/read-files.ts";
import { percent, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";

const { operands, options } = readArguments(["TRAIN.conllu", "GOLD.conllu", "TEXT"], {
  model: "english",
  language: "en",
  peer: "en_core_web_sm",
  paragraphs: 3000,
  breaks: 200,
});
const [trainFile, goldFile, textFile] = operands;

/** What a side makes of the same input: lemmas for given words, and each paragraph's token offsets by sentence. */
interface Answer {
  lemmas: (string | null)[][];
  paragraphs: [start: number, end: number][][][];
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

function python(variable: string, script: string, args: string[], input: string): string {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return execFileSync(process.env[variable] ?? "python3", [path, ...args], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
}

const lower = (word: string): string => word.toLocaleLowerCase(options.language);
const seen = new Set(
  (await collect(readSentences(trainFile))).flatMap(({ words }) => words.map(({ form }) => lower(form))),
);
const isUnseenAndInflected = ({ form, lemma, upos, feats }: Word): boolean =>
  ["NOUN", "VERB", "ADJ"].includes(upos ?? "") &&
  !seen.has(lower(form)) &&
  lower(lemma ?? form) !== lower(form) &&
  !(feats.Typo || feats.Abbr);

const gold = await collect(readSentences(goldFile));
const words = gold.map((sentence) => sentence.words.map(({ form }) => form));
const lines = new Random(1).shuffled((await collect(readText(textFile))).join("").trim().split(/\r?\n/));
const DASH = /(?<=\p{L})—(?=\p{L})/gu;
const [plain, dashed] = [lines, lines.filter((line) => line.search(DASH) >= 0)].map((own) =>
  own.slice(0, options.paragraphs),
);
const texts = [...plain, ...dashed];

const parser = await loadParser(options.model);
const spansOf = (sentence: Sentence): [number, number][] =>
  sentence.words.map(({ start = 0, end = 0 }) => [start, end]);
const answers: Record<string, Answer> = {
  Rootward: {
    lemmas: parser.annotate(words).map((sentence) => sentence.words.map(({ lemma }) => lemma)),
    paragraphs: texts.map((text) => parser.segment(text).sentences.map(spansOf)),
  },
};
if (options.peer !== "none")
  answers.spaCy = JSON.parse(
    python("ROOTWARD_SPACY_PYTHON", "everyday-peer.py", [options.peer], JSON.stringify({ words, texts })),
  );

const share = (outcomes: readonly boolean[]): string =>
  outcomes.length === 0
    ? "no cases"
    : `${percent(outcomes.filter(Boolean).length, outcomes.length)} of ${outcomes.length}`;

const rightLemmas = ({ lemmas }: Answer): boolean[] =>
  gold.flatMap((sentence, index) =>
    sentence.words.filter(isUnseenAndInflected).map(({ id, lemma }) => lemmas[index][id - 1] === lemma),
  );

const dashTokens = ({ paragraphs }: Answer): boolean[] =>
  dashed.flatMap((text, index) => {
    const spans = paragraphs[plain.length + index].flat();
    return Array.from(text.matchAll(DASH), ({ index: at }) =>
      spans.some(([start, end]) => start === at && end === at + 1),
    );
  });

/** A sample of the breaks after a full stop, each with the text around it. Only a reader can tell which are false. */
function sampledBreaks({ paragraphs }: Answer): string[] {
  const breaks = plain.flatMap((text, index) =>
    paragraphs[index].slice(0, -1).flatMap((spans) => {
      const end = spans[spans.length - 1][1];
      return text[end - 1] === "." ? `${text.slice(Math.max(0, end - 40), end)} ‖${text.slice(end, end + 30)}` : [];
    }),
  );
  return new Random(1).shuffled(breaks).slice(0, options.breaks);
}

for (const [name, answer] of Object.entries(answers))
  console.log(`Breaks of ${name}:\n${sampledBreaks(answer).join("\n")}\n`);

const parsed = parser.parse((await paragraphsOf(goldFile)).join("\n\n")).sentences;
const invalid = Number(
  python("ROOTWARD_PYTHON", "everyday-validator.py", [options.language], parsed.map(formatConllu).join("")),
);
printTable(
  ["", "right lemmas of unseen inflected words", "dashes that are tokens", "sentences invalid at level 5"],
  Object.entries(answers).map(([name, answer]) => [
    name,
    share(rightLemmas(answer)),
    share(dashTokens(answer)),
    name === "Rootward" ? `${percent(invalid, parsed.length)} of ${parsed.length}` : "not UD",
  ]),
);
