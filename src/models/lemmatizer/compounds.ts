// Some treebanks mark the parts of a compound in its lemma, as in Dutch voetbal_bond and Finnish poika#ystävä.
import { hashOf, mix2, mix3 } from "../../text/forms/hashed.ts";
import { casingOf } from "../../text/forms/spelling.ts";

/** What is known of a string that might be a part: its spelling as a lemma, and how surely it is a word, from 0. */
export interface Part {
  spelling: string;
  level: number;
}

export interface Split {
  spelling: string;
  features: number[];
}

const SHORTEST = { modifier: 2, head: 3 };
/** A modifier may end in a link of up to this many letters, which the lemma leaves out, as in vredes-proces. */
const LONGEST_LINK = 3;
const LONGEST_COMPOUND = 50;

/** The ways of writing `lemma` as a modifier, the joiner and a head. `tag` is the hash of its UPOS. */
export function splitsOf(lemma: string, tag: number, joiner: string, partOf: (letters: string) => Part): Split[] {
  const splits: Split[] = [];
  for (let cut = SHORTEST.modifier; cut <= lemma.length - SHORTEST.head && lemma.length <= LONGEST_COMPOUND; cut++) {
    const head = partOf(lemma.slice(cut));
    for (let end = cut; end >= Math.max(SHORTEST.modifier, cut - LONGEST_LINK); end--) {
      const [modifier, link] = [partOf(lemma.slice(0, end)), hashOf(lemma.slice(end, cut))];
      const isPlausible = end === cut ? modifier.level + head.level > 0 : modifier.level > 0 && head.level > 0;
      if (!isPlausible) continue;
      const features = [
        mix3(tag, modifier.level, head.level),
        mix3(tag, link, modifier.level),
        mix3(tag, modifier.level, Math.min(end, 7)),
        mix3(tag, head.level, Math.min(lemma.length - cut, 7)),
        mix2(tag, hashOf(lemma.slice(0, end))),
        mix2(tag, hashOf(lemma.slice(cut))),
        mix2(link, hashOf(lemma.slice(Math.max(0, end - 3), end))),
        mix2(link, hashOf(lemma.slice(cut, cut + 2))),
      ];
      splits.push({ spelling: modifier.spelling + joiner + head.spelling, features });
    }
  }
  return splits;
}

/** Lemmas are compared by their keys, which are in lower case and have no marks between their parts. */
export function keyOfLemma({ language, joiner }: { language?: string; joiner?: string }): (lemma: string) => string {
  const { lower } = casingOf(language);
  if (joiner === undefined) return lower;
  return (lemma) =>
    lower(lemma.length > 2 ? lemma[0] + lemma.slice(1, -1).replaceAll(joiner, "") + lemma.at(-1) : lemma);
}
