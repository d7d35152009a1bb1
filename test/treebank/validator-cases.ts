// Small treebanks on which `check` must agree with UD's validator. The oracle tests ask the validator itself.

/** Rows have spaces between their cells, and ~ for a space inside one. */
function sentence(id: string, text: string, rows: string[]): string {
  const lines = rows.map((row) => row.replaceAll(" ", "\t").replaceAll("~", " "));
  return `# sent_id = ${id}\n# text = ${text}\n${lines.join("\n")}\n\n`;
}

const plain = (id = "a"): string =>
  sentence(id, "Ships can't sail", [
    "1 Ships ship NOUN _ _ 4 nsubj _ Gloss=ship",
    "2-3 can't _ _ _ _ _ _ _ _",
    "2 ca can AUX _ _ 4 aux _ _",
    "3 n't not PART _ _ 4 advmod _ _",
    "4 sail sail VERB _ _ 0 root _ Lang=en",
  ]);
const graph = (id = "g"): string =>
  sentence(id, "Ships sail north", [
    "1 Ships ship NOUN _ _ 2 nsubj 2:nsubj:pass _",
    "2 sail sail VERB _ _ 0 root 0:root _",
    "3 north north ADV _ _ 2 advmod 2:advmod _",
  ]);
const broken = sentence("b", "Sail some times", [
  "1 Sail sail VERB _ _ 0 root 0:root _",
  "2 some sometimes ADV _ Typo=Yes 1 advmod 1:advmod:tmod _",
  "3 times _ X _ _ 2 goeswith 2:goeswith _",
]);
const twoSubjects = sentence("s", "Ships hulls rust", [
  "1 Ships ship NOUN _ _ 3 nsubj _ Gloss=ship",
  "2 hulls hull NOUN _ _ 3 nsubj _ _",
  "3 rust rust VERB _ _ 0 root _ _",
]);
const withEmptyNode = graph().replace(/\n\n$/, "\n3.1\tsail\t_\t_\t_\t_\t_\t_\t2:conj\t_\n\n");
const withOrphan = graph("o").replace("2:advmod", "2:orphan");
const glued = plain().replace("Lang=en", "SpaceAfter=No");
const parallel = (...ids: string[]): string =>
  ids.map((id, index) => `# parallel_id = ${id}\n${plain(`p${index}`)}`).join("");

/** Each case has a name, a text, and the message of its one fault, or null if it is valid. */
export const VALIDATOR_CASES: [string, string, RegExp | null][] = [
  ["plain sentences", plain() + plain("b"), null],
  ["a replacement character", plain().replace("\tship\t", "\tsh\ufffdp\t"), /U\+FFFD/],
  ["two spaces in a cell", plain().replace("\tship\t", "\ta  ship\t"), /twice in a row/],
  ["a no-break space at the end of a cell", plain().replace("\tship\t", "\tship\u00a0\t"), /at an end/],
  ["a space in a multiword token", plain().replaceAll("can't", "ca n't"), /has a space/],
  ["features on a multiword token", plain().replace("can't\t_\t_\t_\t_", "can't\t_\t_\t_\tAbbr=Yes"), /only Typo=Yes/],
  ["a typo in a multiword token", plain().replace("can't\t_\t_\t_\t_", "can't\t_\t_\t_\tTypo=Yes"), null],
  ["a space after the text", plain().replace("can't sail", "can't sail "), /stray spaces/],
  ["a slash in an id", plain("a/b"), /slashes/],
  ["a comment that begins like an id", `# sent_id_old = 1\n${plain()}`, /begins like an id/],
  ["two openings of a paragraph", `# newpar\n# newpar\n${plain()}`, /2 "# newpar" lines/],
  ["a paragraph after glue", `${glued}# newpar\n${plain("b")}`, /paragraph begins/],
  ["a sentence after glue", glued + plain("b"), null],
  ["an entry of MISC twice", plain().replace("Lang=en", "Lang=en|Lang=de"), /Lang twice/],
  ["a free entry of MISC twice", plain().replace("Lang=en", "Note=a|Note=b"), null],
  ["SpaceAfter=Yes", plain().replace("Gloss=ship", "SpaceAfter=Yes"), /"SpaceAfter=Yes"/],
  ["glue inside a multiword token", plain().replace("aux\t_\t_", "aux\t_\tSpaceAfter=No"), /no token/],
  ["glue on an empty node", withEmptyNode.replace("2:conj\t_", "2:conj\tSpaceAfter=No"), /no token/],
  ["parallel ids", parallel("pud/a", "pud/b/alt1", "pud/b/alt2", "pud/c/part1", "pud/c/part2"), null],
  ["a parallel id in capitals", parallel("PUD/a"), /lower case/],
  ["a parallel id twice", parallel("pud/a", "pud/a"), /already used/],
  ["a gap among parallel ids", parallel("pud/a/alt1", "pud/a/alt3"), /1, 2, 3/],
  ["two subjects", twoSubjects, /both subjects/],
  ["an outer subject in MISC", twoSubjects.replace("Gloss=ship", "Subject=Outer"), null],
  ["a broken adverb with another tag", broken.replace("ADV", "X"), null],
  [
    "a broken word with no space",
    broken.replace("some times", "sometimes").replace("tmod\t_", "tmod\tSpaceAfter=No"),
    /no space parts/,
  ],
  ["a further arc to a piece", broken.replace("2:goeswith", "1:dep|2:goeswith"), /only its basic arc/],
  ["no Typo, and no features at all", broken.replace("Typo=Yes", "_"), null],
  [
    "no Typo, and features later",
    broken.replace("Typo=Yes", "_") + graph().replace("NOUN\t_\t_", "NOUN\t_\tNumber=Plur"),
    /Typo=Yes/,
  ],
  ["a full label in DEPS", graph().replace("2:advmod", "2:advmod|2:obl:arg:в_течение:gen"), null],
  ["a head that is not there", graph().replace("2:advmod", "8:advmod"), /nothing has the ID 8/],
  ["a digit in a label", graph().replace("2:advmod", "2:obl:2"), /lower-case letters/],
  ["an unknown relation in DEPS", graph().replace("2:advmod", "2:adverb"), /no relation of UD/],
  ["labels out of order", graph().replace("2:advmod", "2:obl|2:advmod"), /sorted by head and label/],
  ["another label at the root", graph().replace("0:root", "0:dep"), /only together/],
  ["root below a word", graph().replace("2:advmod", "2:root"), /only together/],
  ["a word outside the graph", graph().replace("2:advmod", "_"), /no path/i],
  ["a cycle apart from the root", graph().replace("2:advmod", "1:dep").replace("2:nsubj:pass", "3:dep"), /no path/i],
  ["a graph in one sentence only", graph() + plain() + plain("b"), /everywhere or nowhere/],
  ["graphs that copy the trees", graph().replace("nsubj:pass", "nsubj"), /only copies/],
  ["gapping by orphan", withOrphan, null],
  ["an empty node after an orphan", withOrphan + withEmptyNode, /one way throughout/],
  ["an orphan after an empty node", withEmptyNode + withOrphan, /one way throughout/],
];
