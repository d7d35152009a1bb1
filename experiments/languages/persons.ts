// A small treebank of encyclopaedia and news has hardly a second person or an imperative, so its teacher calls "du" a
// first person. These rules correct the teacher's tags. They only change what is learnt from, and are not in the model.
import type { Sentence, Word } from "../../src/entries/index.ts";

/** Every language's lists of pronouns and endings follow the order of these persons. */
const PERSONS = [
  { Person: "1", Number: "Sing" },
  { Person: "2", Number: "Sing" },
  { Person: "1", Number: "Plur" },
  { Person: "2", Number: "Plur" },
];

interface Grammar {
  pronouns: RegExp[];
  /** The endings that show a finite verb's person by themselves. */
  endings: (RegExp | null)[];
  /** These are the singular and plural imperatives, for a verb that opens a sentence and has no subject. */
  imperatives: (RegExp | null)[];
  imperativeFeats?: Record<string, string>;
  /** This is a particle of the conditional mood, which the treebank lacks too. */
  conditional?: RegExp;
}

export const GRAMMARS: Record<string, Grammar> = {
  de: {
    pronouns: [/^(?:ich|mich|mir)$/, /^(?:du|dich|dir)$/, /^(?:wir|uns)$/, /^euch$/],
    endings: [],
    imperatives: [/(?<!en|[^i]te|t)$/, /(?<!is|ib|s)t$/],
  },
  es: {
    pronouns: [/^(?:yo|me|mí)$/, /^(?:tú|te|ti)$/, /^nos(?:otr[oa]s)?$/, /^(?:os|vosotr[oa]s)$/],
    endings: [null, /.[aáeé]s$|[ai]ste(?<!existe|siste|viste|baste|gaste)$/, /mos$/, /(?:[áéae]is|ís)$/],
    imperatives: [],
  },
  fr: {
    pronouns: [/^(?:je|j['’]|me|m['’]|moi)$/, /^(?:tu|te|t['’]|toi)$/, /^nous$/, /^vous$/],
    endings: [null, null, /ons$/, /ez$/],
    imperatives: [null, /ez$/],
    imperativeFeats: { Tense: "Pres" },
  },
  ru: {
    pronouns: [/^(?:я|меня|мне|мной)$/, /^(?:ты|тебя|тебе|тобой)$/, /^(?:мы|нас|нам|нами)$/, /^(?:вы|вас|вам|вами)$/],
    endings: [/[ую](?:сь)?$/, /шь(?:ся)?$/, /[еёи]м(?:ся)?$/, /[еёи]те(?:сь)?$/],
    imperatives: [/(?:й|[^л]и|[^штс]ь)(?:ся|сь)?$/, /[йиь]те(?:сь)?$/],
    conditional: /^бы$/,
  },
};

const personOf = (patterns: readonly (RegExp | null)[], { form }: Word): Record<string, string> | undefined =>
  PERSONS[patterns.findIndex((pattern) => pattern?.test(form.toLowerCase()))];

function makeImperative(verb: Word, { imperatives, imperativeFeats }: Grammar): void {
  const number = ["Sing", "Plur"][imperatives.findIndex((pattern) => pattern?.test(verb.form.toLowerCase()))];
  if (!number) return;
  const { Tense: _tense, Gender: _gender, ...kept } = verb.feats;
  verb.feats = { ...kept, ...imperativeFeats, Mood: "Imp", Number: number, Person: "2" };
  verb.xpos = verb.xpos?.replace(/FIN$/, "IMP") ?? null;
}

export function correctPersons({ words }: Sentence, grammar: Grammar): void {
  for (const word of words) {
    if (grammar.conditional?.test(word.form) && word.deprel !== "fixed" && word.head !== 0)
      Object.assign(word, { upos: "AUX", xpos: "UH", feats: { Mood: "Cnd" }, deprel: "aux" });
    const person = word.upos === "PRON" ? personOf(grammar.pronouns, word) : undefined;
    if (word.feats.VerbForm === "Fin" && word.feats.Person) Object.assign(word.feats, personOf(grammar.endings, word));
    if (!person) continue;
    Object.assign(word.feats, person);
    if (person.Number === "Sing") delete word.feats.Gender;
  }
  const subjects = words.filter(({ deprel }) => /subj|expl$/.test(deprel ?? ""));
  for (const subject of subjects.filter(({ upos }) => upos === "PRON")) {
    const carriesTense = ({ id, head, deprel }: Word): boolean =>
      id === subject.head || (head === subject.head && /^(?:aux|cop)/.test(deprel ?? ""));
    for (const verb of words.filter((word) => carriesTense(word) && word.feats.VerbForm === "Fin" && word.feats.Person))
      Object.assign(verb.feats, personOf(grammar.pronouns, subject));
  }
  const [first] = words;
  const hasSubject = subjects.some(({ head }) => head === first.id);
  if (first.head === 0 && first.feats.VerbForm === "Fin" && !hasSubject && words.at(-1)?.form !== "?")
    makeImperative(first, grammar);
}
