// The rules by which a treebank's multiword tokens are split.
import { type ExpansionRule, isMarked, withoutAccents } from "../../text/segmenter/multiword.ts";

interface Kind {
  token: string;
  words: string[];
}

/**
 * A rule with a stem must explain more kinds of token than this. An affix with no apostrophe or hyphen also fits many
 * ordinary words, and more so if it is not the spelling of its own words.
 */
const MIN_KINDS = { marked: 0, spelt: 1, other: 40 };
const MIN_STEM_LENGTH = 3;
/** A slip is learnt only if the treebank splits its token this often for each time that it leaves it whole. */
const MIN_SLIP_ODDS = 0.15;
/** A stem loses its accent in a language where this many kinds of token show that. */
const MIN_UNACCENTED = 3;

/** Every rule that gives these words, the one for just this token first. */
function rulesFor({ token, words }: Kind): ExpansionRule[] {
  const withStems = words.flatMap((stem, place): ExpansionRule[] => {
    const placeIn = (spelling: string): number => (place === 0 ? spelling.indexOf(stem) : spelling.lastIndexOf(stem));
    const at = placeIn(token) >= 0 ? placeIn(token) : placeIn(withoutAccents(token));
    if (at < 0 || stem.length === token.length) return [];
    return [[token.slice(0, at), token.slice(at + stem.length), words.slice(0, place), words.slice(place + 1), true]];
  });
  return [[token, "", words, [], false], ...withStems];
}

/** An ending may double its first letter, as Italian "mi" does in "dammi". */
const isSpelt = ([start, end, before, after]: ExpansionRule): boolean =>
  start === before.join("") && [after.join(""), end.charAt(0) + after.join("")].includes(end);

function leastKindsFor(rule: ExpansionRule): number {
  return isMarked(rule[0] + rule[1]) ? MIN_KINDS.marked : isSpelt(rule) ? MIN_KINDS.spelt : MIN_KINDS.other;
}

/** Short stems, as in "sui" and "dai", are a closed class, and do not show that an affix of letters goes with any word. */
const showsRule = ({ token }: Kind, rule: ExpansionRule): boolean =>
  leastKindsFor(rule) === MIN_KINDS.marked || token.length - rule[0].length - rule[1].length >= MIN_STEM_LENGTH;

/**
 * Where endings of letters pile up, as in "dímelo", a small treebank shows few of their pairs. So any that it has before
 * another may stand before any that it has last.
 */
function pairsAmong(rules: readonly ExpansionRule[]): ExpansionRule[] {
  const endings = rules.filter((rule) => rule[4] && rule[0] === "" && leastKindsFor(rule) === MIN_KINDS.spelt);
  const [singles, pairs] = [1, 2].map((count) => endings.filter(([, , , after]) => after.length === count));
  const lasts = new Set([...singles, ...pairs].map(([, , , after]) => after[after.length - 1]));
  return pairs.flatMap(([, end, , [first, last]]) =>
    Array.from(lasts, (other): ExpansionRule => ["", end.slice(0, -last.length) + other, [], [first, other], true]),
  );
}

/** The tokens and words are folded. Each kind of token gets, of the rules that explain it, the one that explains the most kinds. */
export function collectExpansions(tokens: readonly { form: string; words?: readonly string[] }[]): {
  expansions: string[];
  dropsAccents: boolean;
} {
  const all = tokens.flatMap(({ form, words }): Kind[] => (words ? [{ token: form, words: [...words] }] : []));
  const distinct = [...new Map(all.map((kind) => [JSON.stringify(kind), kind])).values()];
  // Where affixes mostly have an apostrophe, those without one are slips, as in "thats" and "cars" for "car's".
  const areSlips = distinct.filter(({ token }) => isMarked(token)).length > distinct.length / 2;
  const balance = new Map<string, number>();
  for (const { form, words } of tokens) balance.set(form, (balance.get(form) ?? 0) + (words ? 1 : -MIN_SLIP_ODDS));
  const kinds = distinct.filter(({ token }) => !areSlips || isMarked(token) || Number(balance.get(token)) > 0);
  const options = kinds.map(rulesFor);
  const reach = new Map<string, number>();
  const reachOf = (rule: ExpansionRule): number => reach.get(JSON.stringify(rule)) ?? 0;
  for (const [place, rules] of options.entries()) {
    for (const rule of rules.filter((own) => showsRule(kinds[place], own)))
      reach.set(JSON.stringify(rule), reachOf(rule) + 1);
  }
  const leastFor = (rule: ExpansionRule): number =>
    areSlips && !isMarked(rule[0] + rule[1]) ? Infinity : leastKindsFor(rule);
  const wider = (best: ExpansionRule, other: ExpansionRule): ExpansionRule =>
    reachOf(other) > Math.max(leastFor(other), reachOf(best)) ? other : best;
  const chosen = options.map((rules) => rules.reduce(wider));
  // A pair of endings that is seen once already tells which of them comes first.
  const pairs = options.flatMap(([, first], place) =>
    !areSlips && first?.[3].length === 2 && showsRule(kinds[place], first) ? [first] : [],
  );
  const unaccented = kinds.filter(
    ({ token, words }) => token !== words.join("") && withoutAccents(token) === words.join(""),
  );
  return {
    expansions: [...new Set([...chosen, ...pairsAmong([...chosen, ...pairs])].map((rule) => JSON.stringify(rule)))],
    dropsAccents: unaccented.length >= MIN_UNACCENTED,
  };
}
