// Whether a sentence puts a clause forward as true, or only asks, orders, supposes or mentions it.
import type { Word } from "../../document/sentence.ts";
import { hasRelation, isVerb, SUBJECTS } from "../relations.ts";
import type { Description } from "./clause.ts";
import { isNegative } from "./polarity.ts";
import { type ClauseTree, remembered } from "./tree.ts";

const QUESTION_MARK = /[?？؟¿]/;
/** UD's moods that ask, order, wish or suppose. */
const UNREAL_MOOD = /^(?:Imp|Int|Cnd|Sub|Jus|Opt|Irr|Prp)/;
const PAST_TENSES = ["Past", "Imp", "Pqp"];
/** A clause with one of these relations is a main clause. */
const MAIN = ["root", "parataxis", "appos", "list", "discourse"];
/** These may stand before a verb that opens its clause. */
const ASIDES = ["punct", "cc", "vocative", "discourse", "parataxis"];

const isPastParticiple = ({ feats }: Word): boolean => feats.VerbForm === "Part" && feats.Tense === "Past";

export interface Descriptions {
  of(predicate: Word): Description;
  /** The clause whose modal or negation is a verb with this predicate as its infinitive: "peut" for "peut signer". */
  carrierOf(predicate: Word): Description | null;
}

export class AssertionReader {
  readonly #tree: ClauseTree;
  readonly #clauses: Descriptions;

  constructor(tree: ClauseTree, clauses: Descriptions) {
    this.#tree = tree;
    this.#clauses = clauses;
  }

  #isMain(predicate: Word): boolean {
    const first = this.#tree.firstConjunct(predicate);
    return !first.head || hasRelation(first, ...MAIN);
  }

  #isPast(predicate: Word): boolean {
    return PAST_TENSES.includes(this.#clauses.of(predicate).tense ?? "");
  }

  /** A perfect, as in "quand elle est partie", tells of the past if its governor does too, or is another perfect. */
  #hasHappened(predicate: Word): boolean {
    if (this.#isPast(predicate)) return true;
    const governor = this.#tree.predicateAbove(this.#tree.firstConjunct(predicate));
    if (!governor || !isPastParticiple(predicate)) return false;
    return this.#isPast(governor) || (isPastParticiple(governor) && !this.#clauses.of(governor).isPassive);
  }

  /** The mark after "Ann signed, didn't she" hangs from the first clause, but the second asks too. */
  #hasQuestionMark(predicate: Word): boolean {
    const tree = this.#tree;
    const marks = tree.below(predicate, "punct");
    if (this.#isMain(predicate)) {
      let last = predicate;
      for (let next = tree.below(last).at(-1); next && next.id > last.id; next = tree.below(last).at(-1)) last = next;
      marks.push(...tree.words.slice(last.id, last.id + 1), ...tree.words.slice(-1));
    }
    return marks.some(({ form }) => QUESTION_MARK.test(form));
  }

  /** Whether a word or an ending asks or orders. A pronoun such as "who" asks only in a main clause. */
  #hasUnrealWord(predicate: Word): boolean {
    const tree = this.#tree;
    const phrases = tree.below(predicate).filter((word) => !tree.isPredicate(word) && !hasRelation(word, "punct"));
    const isListed = (word: Word): boolean => tree.cues.is("commands", word) || tree.cues.is("questions", word);
    const isMarked = ({ feats }: Word): boolean =>
      feats.PartType === "Int" || /^Int/.test(feats.Mood ?? "") || (feats.PronType === "Int" && predicate.head === 0);
    const own = [predicate, ...phrases].flatMap((word) => tree.groupOf(word));
    if (own.some((word) => isListed(word) || isMarked(word))) return true;
    // A word that opens or closes the sentence holds for its main clause, whichever word it hangs from, and even
    // if it is tagged as punctuation, as a last "吗" often is.
    const spoken = predicate.head === 0 ? tree.words.filter(({ form }) => /[\p{L}\p{N}]/u.test(form)) : [];
    return spoken.length > 0 && (tree.cues.is("commands", spoken[0]) || isListed(spoken[spoken.length - 1]));
  }

  /** Taggers seldom know an imperative, since treebanks have few, but its place at the start gives it away. */
  #opensWithVerb(predicate: Word): boolean {
    const tree = this.#tree;
    const verbs = tree.verbsOf(predicate);
    const [verb] = verbs;
    // In "Attached is the file", the verb that opens the clause is not the finite one.
    if (!verb || verbs.slice(1).some(({ feats }) => feats.VerbForm === "Fin")) return false;
    // A name before a comma, as in "Bo, close the door", is often parsed as the subject.
    const isAddressed = (word: Word): boolean =>
      hasRelation(word, "nsubj") &&
      /^[,，、]$/.test(tree.words[verb.id - 2]?.form ?? "") &&
      tree.groupOf(word).some(({ id }) => id === verb.id - 2) &&
      tree.below(word).every((child) => hasRelation(child, "flat", "compound", "punct"));
    const others = tree.below(predicate).filter((word) => !hasRelation(word, ...ASIDES) && !isAddressed(word));
    const before = others.filter(({ id }) => id < verb.id);
    const hasSubject = others.some((word) => hasRelation(word, ...SUBJECTS, "expl"));
    const opens = hasSubject ? before.length === 0 : before.every((word) => hasRelation(word, "advmod", "advcl"));
    const isBareInfinitive = !hasSubject && verbs.every(({ feats }) => feats.VerbForm === "Inf");
    const isDenied = before.some((word) => isNegative(tree, word));
    return isBareInfinitive || (opens && !isDenied && tree.cues.is("openingVerbs", verb));
  }

  /** Whether the clause itself asks, orders or supposes, whatever its place in the sentence. */
  readonly #isUnreal = remembered(({ predicate, mood }: Description): boolean => {
    const tree = this.#tree;
    if (UNREAL_MOOD.test(mood ?? "") || this.#hasQuestionMark(predicate) || this.#hasUnrealWord(predicate)) return true;
    // "Ann is to sign" and "das ist zu prüfen" say only what should happen.
    if (predicate.feats.VerbForm === "Inf" && tree.copulaOf(predicate)) return true;
    const isTackedOn =
      hasRelation(predicate, "parataxis") && !tree.hasOwnSubject(predicate) && !tree.continuesHead(predicate);
    return (predicate.head === 0 || isTackedOn) && this.#opensWithVerb(predicate);
  });

  readonly #isCondition = remembered((predicate: Word): boolean => {
    const tree = this.#tree;
    const isMetAlready = (link: Word): boolean => tree.cues.is("times", link) && this.#hasHappened(predicate);
    if (!tree.linksOf("conditions", predicate).every(isMetAlready)) return true;
    // "Had Ann signed" is a condition by its order alone.
    const isInverted = tree.below(predicate, ...SUBJECTS).some(({ id }) => id > tree.verbsOf(predicate)[0]?.id);
    return hasRelation(predicate, "advcl") && isInverted && this.#opensWithVerb(predicate);
  });

  readonly #dependsOnCondition = remembered((predicate: Word): boolean => {
    const tree = this.#tree;
    // The "if" of "asked if she left" and the "when" of "the day when she leaves" set no condition.
    const mayBeCondition = (child: Word): boolean =>
      tree.isPredicate(child) && (hasRelation(child, "advcl") || child.id < predicate.id);
    const children = tree.below(predicate);
    // Where the marker is a noun, as Japanese "場合" is, the condition hangs from it.
    const ofNouns = children.flatMap((noun) => tree.below(noun, "acl").filter(({ id }) => id < noun.id));
    return [...children, ...ofNouns].filter(mayBeCondition).some((child) => this.#isCondition(child));
  });

  /** Of alternatives none need hold, unless all are denied, as in "never called or wrote". */
  #isAlternative({ predicate, subjects, objects, agents, isNegated }: Description): boolean {
    const tree = this.#tree;
    const isOpen = (word: Word): boolean => !tree.isPredicate(word) || !this.#clauses.of(word).isNegated;
    // A marker that follows its word, as Japanese "か" does, makes that word and the next one alternatives.
    const followsMarker = (word: Word): boolean =>
      [...tree.below(word, "nmod", "compound"), ...tree.below(predicate, "obl")].some((other) =>
        tree.linksOf("alternatives", other).some(({ id }) => id >= other.id && id < word.id),
      );
    const isOneOfSeveral = (word: Word): boolean => tree.isLinkedBy("alternatives", word) || followsMarker(word);
    if (!isNegated && [...subjects, ...objects, ...agents].some(isOneOfSeveral)) return true;
    // A conjunct with no conjunction of its own continues an "or" that was parsed as joining the words before it.
    const head = hasRelation(predicate, "conj") && tree.below(predicate, "cc").length === 0 && tree.headOf(predicate);
    if (head && tree.isPredicate(head) && !isNegated && this.#isAlternative(this.#clauses.of(head))) return true;
    return tree.alternativesTo(predicate).some(isOpen);
  }

  /** Where verbs come last, the last conjunct's ending holds for those that lead up to it. */
  #leadsToUnreal(predicate: Word): boolean {
    const last = this.#tree.below(predicate, "conj").findLast((word) => this.#tree.isPredicate(word));
    if (!last || !this.#tree.cues.is("times", predicate) || this.#tree.hasOwnSubject(last)) return false;
    return this.#isUnreal(this.#clauses.of(last)) || this.#clauses.of(last).modals.length > 0;
  }

  /** Whether a clause that is no main clause is taken for granted. `first` is its first conjunct. */
  #isGranted(first: Word): boolean {
    const tree = this.#tree;
    if (tree.isLinkedBy("mentions", first)) return false;
    const head = tree.predicateAbove(first);
    const governor = head && this.#clauses.of(head);
    // "Did Ann leave because it rained?" grants the rain, but "Bo thinks that Ann left because it rained" does not.
    const isInTheOpen = !governor || this.#isMain(governor.predicate) || this.isAsserted(governor);
    if (tree.isLinkedBy("reasons", first)) return isInTheOpen;
    if (hasRelation(first, "acl:relcl", "advcl:relcl")) return true;
    if (tree.tellsTime(first)) {
      // "Call me after you sign" grants no signing.
      const isReal = !governor || (this.isAsserted(governor) && governor.modals.length === 0);
      return isReal || (isInTheOpen && this.#isPast(first));
    }
    // "the figs sold here" were sold, but "the claim that they fell" and "a plan to leave" say no such thing.
    // Japanese treebanks make markers of negation and of aspect, which has a verb fixed to it.
    const isEnding = (word: Word): boolean => isNegative(tree, word) || tree.below(word, "fixed").some(isVerb);
    const isMarked = !tree.below(first, "mark").every(isEnding);
    return hasRelation(first, "acl", "amod") && !isMarked && first.feats.VerbForm !== "Inf";
  }

  readonly isAsserted: (clause: Description) => boolean = remembered((clause) => {
    const tree = this.#tree;
    const { predicate } = clause;
    if (this.#isAlternative(clause) || this.#leadsToUnreal(predicate)) return false;
    const first = tree.firstConjunct(predicate);
    const isShadowed = (word: Word): boolean =>
      tree.isPredicate(word) && (this.#isCondition(word) || this.#dependsOnCondition(word));
    if (this.#isUnreal(clause) || isShadowed(predicate) || isShadowed(first) || this.#hasQuestionMark(first))
      return false;
    // The second half of "sign it and send it" is an order too.
    const sharesMood = first !== predicate && tree.isPredicate(first) && !tree.hasOwnSubject(predicate);
    if (sharesMood && this.#isUnreal(this.#clauses.of(first))) return false;
    const carrier = this.#clauses.carrierOf(first);
    return carrier ? this.isAsserted(carrier) : this.#isMain(first) || this.#isGranted(first);
  });
}
