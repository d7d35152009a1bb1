import fc from "fast-check";

export const seeded = { seed: 1, numRuns: 200 };

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 6 });

/** A string or bytes as a stream, cut into pieces of the given sizes in turn. */
export async function* cut(whole, sizes = [1 << 16]) {
  for (let start = 0, turn = 0; start < whole.length; turn++) {
    const end = start + sizes[turn % sizes.length];
    yield whole.slice(start, end);
    start = end;
  }
}

/** CoNLL-U lines, written with a space for each tab outside comments and with ~ for a space in a cell. */
export function conllu(...lines) {
  const expand = (line) => (line.startsWith("#") ? line : line.replaceAll(" ", "\t").replaceAll("~", " "));
  return lines.map((line) => `${expand(line)}\n`).join("");
}

/** A line with nothing but an ID, a form and a head. */
export const row = (id, form = "w", head = "_") => `${id} ${form} _ _ _ _ ${head} _ _ _`;

export const treebank = conllu(
  "# newdoc id = harbour",
  "# sent_id = harbour-1",
  '# text = "Vamos ao cais", disse.',
  '1 " " PUNCT _ _ 2 punct 2:punct SpaceAfter=No',
  "2 Vamos ir VERB v-fin Number=Plur|Mood=Ind,Imp 8 ccomp 8:ccomp _",
  "3-4 ao _ _ _ Typo=Yes _ _ _ Note=a=b",
  "3 a a ADP _ _ 5 case 5:case _",
  "4 o o DET _ _ 5 det 5:det _",
  "5 cais cais NOUN _ _ 2 obl 2:obl SpaceAfter=No",
  '6 " " PUNCT _ _ 2 punct 2:punct SpaceAfter=No',
  "7 , , PUNCT , _ 2 punct 2:punct _",
  "7.1 ele ele PRON _ Person=3 _ _ 8:nsubj _",
  "8 disse dizer VERB _ _ 0 root 0:root SpaceAfter=No",
  "9 . . PUNCT _ _ 8 punct 8:punct _",
  "",
  "# sent_id = harbour-2",
  "# text = 10 000 __proto__",
  "1 10~000 10000 NUM _ _ 2 nummod 2:nummod _",
  "2 __proto__ constructor NOUN _ _ 0 root 0:root _",
  "",
);
