// The CoNLL 2018 shared task (Zeman et al. 2018) fixed these lists. They do not follow later UD releases.

const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** The relations whose dependents CLAS, MLAS and BLEX score. */
export const CONTENT_RELATIONS = setOf(`
  acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj
  list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp`);

/** The relations whose dependents MLAS treats as part of their head's morphology. */
export const FUNCTION_RELATIONS = setOf("aux case cc clf cop det mark");

/** The features that UFeats, AllTags and MLAS compare. */
export const UNIVERSAL_FEATURES = setOf(`
  Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite Poss
  PronType Reflex Tense VerbForm Voice`);
