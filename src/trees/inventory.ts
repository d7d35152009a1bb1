// The closed lists of version 2 of Universal Dependencies.

const listOf = (names: string): readonly string[] => names.trim().split(/\s+/);

export const UNIVERSAL_TAGS: readonly string[] = listOf(`
  ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X`);

export const UNIVERSAL_RELATIONS: readonly string[] = listOf(`
  acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed
  flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp`);

/** The subtypes that UD documents for all languages. A language may add its own. */
export const COMMON_SUBTYPES: readonly string[] = listOf(`
  acl:relcl advcl:relcl advmod:emph advmod:lmod aux:pass cc:preconj compound:lvc compound:prt compound:redup
  compound:svc csubj:outer csubj:pass det:numgov det:nummod det:poss expl:impers expl:pass expl:pv flat:foreign flat:name
  nmod:poss nmod:tmod nsubj:outer nsubj:pass nummod:gov obl:agent obl:arg obl:lmod obl:tmod`);

/** The commoner of the features that UD documents for all languages, with their values. A language may add its own. */
export const COMMON_FEATURES: Readonly<Record<string, string>> = {
  Abbr: "Yes",
  Animacy: "Anim Hum Inan Nhum",
  Aspect: "Hab Imp Iter Perf Prog Prosp",
  Case: `Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen Ill Ine Ins Lat Loc Nom Par Per
    Sbe Sbl Spl Sub Sup Tem Ter Tra Voc`,
  Definite: "Com Cons Def Ind Spec",
  Degree: "Abs Aug Cmp Dim Equ Pos Sup",
  Evident: "Fh Nfh",
  ExtPos: UNIVERSAL_TAGS.join(" "),
  Foreign: "Yes",
  Gender: "Com Fem Masc Neut",
  Mood: "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub",
  NumType: "Card Dist Frac Mult Ord Range Sets",
  Number: "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri",
  Person: "0 1 2 3 4",
  Polarity: "Neg Pos",
  Polite: "Elev Form Humb Infm",
  Poss: "Yes",
  PronType: "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot",
  Reflex: "Yes",
  Tense: "Fut Imp Past Pqp Pres",
  Typo: "Yes",
  VerbForm: "Conv Fin Gdv Ger Inf Part Sup Vnoun",
  Voice: "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp",
};
