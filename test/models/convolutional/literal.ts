// The network as the paper writes it: a whole convolution over the sentence for every pair, in float64.
import { parameterSpecsOf } from "../../../src/models/families.ts";
import { randomWeights } from "../tiny-model.ts";

const dot = (a, b) => a.reduce((total, element, i) => total + element * b[i], 0);

/** `stage` is "arcs" or "labels". Returns the outputs for a head and a modifier, which count words from 0. */
export function literalNetwork(definition, stage) {
  const { settings, windows: lists, vectors } = definition;
  const matrices = new Map(
    parameterSpecsOf(definition).map((spec) => {
      const values = Array.from(randomWeights(spec));
      return [spec.name, Array.from({ length: spec.rows }, (_, i) => values.slice(i * spec.cols, (i + 1) * spec.cols))];
    }),
  );
  const own = (name) => matrices.get(`${stage}.${name}`);
  const affine = (name, x) => own(`${name}.weight`).map((row, j) => dot(row, x) + own(`${name}.bias`)[0][j]);

  function wordVector(forms, i) {
    const [left, right, rare] = own("words.reserved");
    if (i < 0 || i >= forms.length) return i < 0 ? left : right;
    const form = forms[i].toLowerCase().replace(/\d/g, "9");
    const learnt = own("words.table")[lists.words.indexOf(form)];
    if (!vectors) return learnt ?? rare;
    const given = matrices.get("vectors.table")[vectors.words.indexOf(form)];
    return given?.map((element, j) => element + (learnt?.[j] ?? 0)) ?? rare;
  }

  function tagVector(upos, i) {
    const [padding, unseen, ...seen] = own("tags.table");
    return i < 0 || i >= upos.length ? padding : (seen[lists.upos.indexOf(upos[i])] ?? unseen);
  }

  const limit = settings.distances.threshold + 1;
  const distanceVector = (role, distance) => own(`${role}.table`)[limit + Math.max(-limit, Math.min(limit, distance))];

  // The model keeps W1 as three blocks of columns. This is W1 whole, a window slot after another.
  const slots = Array.from({ length: settings.window }, (_, slot) => slot);
  const filters = own("convolution.weight").map((_, unit) =>
    slots.flatMap((slot) =>
      ["convolution", "head", "modifier"].flatMap((block) => {
        const row = own(`${block}.weight`)[unit];
        const width = row.length / settings.window;
        return row.slice(slot * width, (slot + 1) * width);
      }),
    ),
  );

  return ({ forms, upos }, head, modifier) => {
    const r = (i) => [
      ...wordVector(forms, i),
      ...tagVector(upos, i),
      ...distanceVector("head", i - head),
      ...distanceVector("modifier", i - modifier),
    ];
    const windows = forms.map((_, i) => slots.flatMap((slot) => r(i + slot - (settings.window - 1) / 2)));
    const pooled = filters.map(
      (filter, j) => Math.max(...windows.map((window) => dot(filter, window))) + own("convolution.bias")[0][j],
    );
    const hidden = affine("hidden", pooled).map((x) => Math.min(1, Math.max(-1, x)));
    return stage === "arcs" ? [dot(own("output")[0], hidden)] : affine("output", hidden);
  };
}
