// Loads a transformer that a model's file only names, for parsing.

import { required } from "../models/components.ts";
import { networkSpecsOf } from "../models/families.ts";
import { ADAPTER_SCOPE, inTransformer, TRANSFORMER_SCOPE } from "../models/transformer/definition.ts";
import { createSplitter, type SubwordSplitter } from "../models/transformer/subwords.ts";
import { readVocabulary } from "../models/transformer/tokenizer.ts";
import { createAdapterMerger } from "../nn/adapter.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { rowOf } from "../nn/matrix.ts";
import { loadParameters, type ParameterSpec, type ParameterValues } from "../nn/parameters.ts";
import type { Tensor } from "../nn/tape.ts";
import type { Host, OpenTransformer, TransformerFiles } from "./host.ts";
import type { Model } from "./model-file.ts";
import { openPretrained, type Pretrained } from "./pretrained.ts";
import { forParsing } from "./shared-model.ts";

const SUBWORD_TABLE = `${TRANSFORMER_SCOPE}.subwords`;

const closing = new FinalizationRegistry((close: () => void) => close());

/** The checkpoint stays open for as long as anything can read from it. */
export async function openTransformer(host: Host, files: TransformerFiles): Promise<OpenTransformer> {
  const pretrained = await openPretrained(host, files);
  closing.register(pretrained.floats, pretrained.close);
  return (model, kernels, precision) => {
    const split = createSplitter(required(model.definition, "transformer"), () => readVocabulary(pretrained.tokenizer));
    const specs = networkSpecsOf(forParsing(model.definition)).filter(inTransformer);
    const values = loadParameters(kernels, specs, adaptedValues(model, pretrained, kernels), Precision[precision]);
    return { values, split: fillingTable(split, values, pretrained) };
  };
}

/** The transformer's values, with any adapters added in. The table of subwords stays empty, for `fillingTable` to fill. */
function adaptedValues(model: Model, pretrained: Pretrained, kernels: Kernels): Model["floats"] {
  const rank = model.definition.transformer?.adapterRank;
  const specs = new Map(networkSpecsOf(model.definition).map((spec) => [spec.name, spec]));
  const isProduct = (spec: ParameterSpec): boolean => inTransformer(spec) && spec.kind === "weights";
  const merge = rank ? createAdapterMerger(kernels, [...specs.values()].filter(isProduct), rank) : null;
  return (spec) => {
    if (spec.name === SUBWORD_TABLE) return new Float32Array(0);
    if (!merge || !isProduct(spec)) return pretrained.floats(spec);
    const scope = spec.name.replace(TRANSFORMER_SCOPE, ADAPTER_SCOPE).replace(/weight$/, "");
    const [down, up] = ["down", "up"].map((part) => model.floats(specs.get(scope + part) as ParameterSpec));
    return merge(pretrained.floats(spec), down, up, spec.cols);
  };
}

/**
 * A text uses few of XLM-R's subwords, whose table would take 770 MB. So a row is read when its subword first comes, and
 * goes into the table's next free row, whose number the splitter gives as the id. Memory that is never written costs
 * nothing.
 */
function fillingTable(split: SubwordSplitter, values: ParameterValues, pretrained: Pretrained): SubwordSplitter {
  const table = (values.get(SUBWORD_TABLE) as Tensor).value;
  const spec: ParameterSpec = {
    name: SUBWORD_TABLE,
    kind: "table",
    rows: table.rows,
    cols: table.cols,
    initializer: null,
  };
  const rows = new Int32Array(table.rows).fill(-1);
  let filled = 0;
  function rowFor(id: number): number {
    if (rows[id] >= 0) return rows[id];
    rowOf(table, filled).set(pretrained.floats({ ...spec, row: id }));
    rows[id] = filled++;
    return rows[id];
  }
  // A checkpoint whose table is damaged fails now, and not in the middle of a text.
  rowFor(0);
  return (forms) => {
    const { ids, firsts } = split(forms);
    return { ids: ids.map(rowFor), firsts };
  };
}
