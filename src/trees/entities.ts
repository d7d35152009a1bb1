// Named entities. A sentence keeps them in its words' MISC, as NER=B-ORG where one begins and NER=I-ORG where it goes on.
import type { Entity, Sentence, Word } from "../document/sentence.ts";
import { spanOf } from "./walks.ts";

export const OUTSIDE = "O";

/** An entity's words run from `first` up to `end`, counted from 0. */
export interface EntitySpan {
  type: string;
  first: number;
  end: number;
}

/** Besides IOB2's own, these are the prefixes that BIOES and BILOU give the last word of an entity and its only one. */
export const ENTITY_TAG: RegExp = /^(?:O|([BIELSU])-(\S+))$/;

/** Reads the tags of IOB2, IOB1, BIOES or BILOU. A tag that continues nothing begins an entity, as in IOB1. */
export function spansOf(tags: readonly string[]): EntitySpan[] {
  const spans: EntitySpan[] = [];
  for (const [word, tag] of tags.entries()) {
    const [, prefix, type] = ENTITY_TAG.exec(tag) ?? [];
    if (!type) continue;
    const last = spans.at(-1);
    if (last?.end === word && last.type === type && "IEL".includes(prefix)) last.end++;
    else spans.push({ type, first: word, end: word + 1 });
  }
  return spans;
}

/** The IOB2 tags of a sentence of `length` words. */
export function tagsOf(spans: readonly EntitySpan[], length: number): string[] {
  const tags = new Array<string>(length).fill(OUTSIDE);
  for (const { type, first, end } of spans) {
    tags[first] = `B-${type}`;
    tags.fill(`I-${type}`, first + 1, end);
  }
  return tags;
}

const KEY = "NER=";

/** Stanza writes the key in lower case. */
export const isEntityEntry = (entry: string): boolean => entry.startsWith(KEY) || entry.startsWith("ner=");

/** A word outside any entity has no entry. */
export const entityEntriesOf = (tag: string): string[] => (tag === OUTSIDE ? [] : [KEY + tag]);

export const entityTagOf = ({ misc }: Word): string => misc.find(isEntityEntry)?.slice(KEY.length) ?? OUTSIDE;

export const entityTypeOf = (word: Word): string | null => ENTITY_TAG.exec(entityTagOf(word))?.[2] ?? null;

export const entitySpansIn = ({ words }: Sentence): EntitySpan[] => spansOf(words.map(entityTagOf));

const isInEntity = ({ misc }: Word): boolean => misc.some(isEntityEntry);

/** Sets `entities` from the words' MISC, if the sentence has either, and returns that same sentence. */
export function withEntitiesOfWords<Given extends Sentence>(sentence: Given): Given {
  if (!sentence.entities && !sentence.words.some(isInEntity)) return sentence;
  sentence.entities = entitySpansIn(sentence).map(
    ({ type, first, end }): Entity => ({ type, ...spanOf(sentence, sentence.words.slice(first, end)) }),
  );
  return sentence;
}
