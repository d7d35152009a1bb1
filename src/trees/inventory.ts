// The closed lists of version 2 of Universal Dependencies.

const listOf = (names: string): readonly string[] => names.trim().split(/\s+/);

export const UNIVERSAL_TAGS: readonly string[] = listOf(`
  ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X`);

export const UNIVERSAL_RELATIONS: readonly string[] = listOf(`
  acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed
  flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp`);
