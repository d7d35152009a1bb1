// Reads the treebanks that people annotated, with their dev sets and their entities.
import { printable } from "../../document/errors.ts";
import { locate } from "../../document/locate.ts";
import { count } from "../../document/messages.ts";
import type { Example } from "../../models/network.ts";
import { LabelCounts } from "../../treebank/labels.ts";
import { pathsOf, type TreebankOptions, type Trees } from "../options.ts";
import { withEntities } from "./entities.ts";
import { forgetBlankColumns } from "./examples.ts";
import { checkHasTrees, type TreeReader } from "./trees.ts";

const MAX_TYPOS_NAMED = 10;

export interface DevSet {
  name: string;
  examples: Example[];
}

/** `train`, `dev` and `devEntities` are the first treebank's. `entities` are those of all treebanks. */
export interface Gold extends Record<"train" | "dev" | "others" | "entities" | "devEntities", Example[]> {
  otherDev: DevSet[];
}

/** `names` are the treebanks that the network tells apart. A source with any other name is part of the first. */
export async function readGold(
  reader: TreeReader,
  sources: readonly TreebankOptions[],
  names: readonly string[],
  notify: (message: string) => void,
): Promise<Gold> {
  const gold: Gold = { train: [], dev: [], others: [], entities: [], devEntities: [], otherDev: [] };
  function add(list: Exclude<keyof Gold, "otherDev">, examples: readonly Example[]): void {
    gold[list] = gold[list].concat(examples);
  }
  // Each language has its own tags, so those of one cannot show that another's are typing errors.
  const labelsByLanguage = new Map<string | undefined, LabelCounts<string>>();
  for (const source of sources) {
    const treebank = names.indexOf(source.name) - 1;
    const language = reader.foreign.includes(source) ? source.language : undefined;
    const labels = labelsByLanguage.get(language) ?? new LabelCounts<string>();
    labelsByLanguage.set(language, labels);
    const train = await readTrees(reader, source, source.train, labels);
    // A later part of a treebank may have words alone, which show the segmenter how to split them.
    const isFirstPart = sources.find(({ name }) => name === source.name) === source;
    if (isFirstPart || train.length === 0) checkHasTrees(train, pathsOf(source.train), "training");
    const dev = await readTrees(reader, source, source.dev ?? [], null);
    if (source.dev !== undefined) checkHasTrees(dev, pathsOf(source.dev), "dev");
    const entities = await reader.entitiesIn(pathsOf(source.entities));
    const devEntities = await reader.entitiesIn(pathsOf(source.devEntities));
    if ((source.weight ?? 1) !== 1) for (const example of train.concat(entities)) example.weight = source.weight;
    for (const example of train.concat(dev, entities, devEntities))
      Object.assign(example, treebank >= 0 && { treebank }, language && { language });

    add("entities", entities);
    if (treebank < 0) {
      add("train", train);
      add("dev", dev);
      add("devEntities", devEntities);
      continue;
    }
    [train, dev].forEach(forgetBlankColumns);
    add("others", train);
    // Only the first treebank's language has its XPOS and FEATS predicted.
    for (const { xpos, feats } of language ? dev : []) for (const column of [xpos, feats]) column.fill(null);
    const examples = withEntities(dev, devEntities);
    if (examples.length > 0) gold.otherDev.push({ name: pathsOf(source.dev)[0] ?? source.name, examples });
  }

  [...labelsByLanguage.values()].flatMap(labelWarnings).forEach(notify);
  const partial = gold.train
    .concat(gold.others)
    .filter(({ heads, deprels }) => heads.includes(null) || deprels.includes(null));
  if (partial.length > 0)
    notify(`Heads or labels are missing in ${count(partial.length, "sentence")}; learning from what is given.`);
  return gold;
}

/** Training data comes with the `labels` to count it in, and dev data without. */
async function readTrees(
  reader: TreeReader,
  source: TreebankOptions,
  trees: Trees,
  labels: LabelCounts<string> | null,
): Promise<Example[]> {
  const [examples, role] = [[] as Example[], labels ? "training" : "dev"];
  for await (const sentence of reader.sentencesIn(source, trees, role)) {
    for (const word of sentence.words) labels?.add(word, () => locate(sentence, word.id));
    examples.push(reader.withSurface(sentence));
  }
  return examples;
}

function labelWarnings(labels: LabelCounts<string>): string[] {
  const typos = [...labels.oddLabels()].filter(({ isTypo }) => isTypo);
  const warnings = typos.slice(0, MAX_TYPOS_NAMED).map(({ first, message }) => `${first[0]}: ${message}`);
  if (typos.length > 0)
    warnings.push(
      `The model will learn ${count(typos.length, "such label")} as written. \`rootward check\` lists every place.`,
    );
  for (const { column, size } of labels.hugeColumns()) {
    const problem = `${column} has ${count(size, "distinct value")}, and each is a class to learn, which is slow.`;
    warnings.push(`${problem} Check that the column holds ${column}, or fill it with _ if you do not need it.`);
  }
  return warnings.map((warning) => `Warning: ${printable(warning)}`);
}
