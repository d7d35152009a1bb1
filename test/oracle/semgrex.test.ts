// Our matches against those of CoreNLP's Semgrex, and our enhanced graphs before the official scorer and validator.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { enhance, formatConllu, parseConllu } from "../../src/entries/index.ts";
import { compilePattern } from "../../src/entries/search.ts";
import { uniqKey } from "../../src/trees/patterns/pattern.ts";
import { scratch } from "../node/scratch.ts";
import { semgrexArguments } from "./corenlp.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const lines = (text) => text.trim().split("\n");

// CoreNLP 4.5.10 refuses "&" and "%", and never finishes on "!" or "?" before alternatives. The unit tests check those.
const PATTERNS = lines(String.raw`
{word:the}
{value:dog}
{word:__;cpos:INTJ}
{cpos:ADV;morphofeatures:__}
{morphofeatures:{Typo:__}}
{morphofeatures:{__:Sup}}
{cpos:ADV;morphofeatures:{PronType!:__}}
{lemma:be;pos:VBD}
{tag:/NNP?S/}
{cpos:INTJ}
{idx:40}
{word:/(?i)google/}
{word:/[0-9]+\.[0-9]+/}
{word:/.*\/.*/}
{lemma:/^(?!be).*$/;cpos:AUX}
{lemma!:be;cpos:AUX}
{pos!:/NN.*/;cpos:NOUN}
{word!:a;word!:the;cpos:DET}
!{cpos:/[A-U].*/}
{$} > !{cpos:PUNCT;word:/[.]/}=a
{$}
{$;cpos:NOUN}
{morphofeatures:{Tense:Past}}
{morphofeatures:{Tense:Past;Person!:3}}
{morphofeatures:{PronType:/Int|Rel/}}
{morphofeatures:{/Num.*/:Ord}}
{cpos:VERB;morphofeatures:{/T.*/!:Past}}
{} >nsubj {}=a
{} >/nsubj.*/ {}=a
{lemma:give} > {}=a
{} <iobj {}=a
{lemma:dog} < {}=a
{lemma:think} >> {}=a
{} >>iobj {}=a
{lemma:dog} << {}=a
{cpos:NUM} <<obj {}=a
{lemma:think} 2,3>> {}=a
{$} 4>> {}=a
{} 1,2>>expl {}=a
{cpos:NUM} 2,3<< {}=a
{cpos:ADJ} 1,2<<nsubj {}=a
{lemma:food} <> {}=a
{} <>iobj {}=a
{lemma:go} >++ {}=a
{} >--obj {}=a
{} <++obl {}=a
{cpos:ADJ} <--amod {}=a
{cpos:ADJ} . {cpos:ADJ}=a
{lemma:not} - {}=a
{word:if} .. {word:then}=a
{word:but} -- {word:not}=a
{cpos:DET} $+ {}=a
{cpos:ADJ} $- {}=a
{word:not} $++ {}=a
{word:not} $-- {}=a
{cpos:NOUN} == {lemma:time}=a
{} >amod {}=a >amod ({}=b !== {}=a)
{} >nsubj {}=a >obj {}=b
{} >amod {} >amod {}
{} >obj ({}=a >amod {}=b)
({} >iobj {}=a) <xcomp {}=b
{cpos:VERB} !>nsubj {}
{cpos:VERB} !>> {cpos:/NOUN|PRON/}
{cpos:VERB} ![>nsubj {} >obj {}]
{} >obj ({}=a !>det {})
{} >obj {}=a ?>iobj {}=b
{lemma:think} >ccomp ({}=a ?>nsubj {}=b)
{} >iobj {}=a | >expl {}=b
{} [>iobj {}=a | >expl {}=b] >nsubj {}=c
{} >iobj {}=a >obj {} | >csubj {}=b
{} >amod [{lemma:good}=a | {lemma:bad}=b]
[{lemma:cat} | {lemma:dog}] < {}=a
{}=a >iobj {} : {}=a >obj {}=b
{word:if}=a : {word:then}=b
{}=a >nsubj ({} . {}=a)
{} >obj ({} > {}=a) >> {}=a
{lemma:give} >~r {}=a
{lemma:think} >>~r {}=a
{lemma:dog} <<~r {}=a
{lemma:go} >~r {}=a >~r ({}=b !== {}=a)
{lemma:give} >=e {}=a >=e {}=b
`);

/** Which of the equal matches is kept is left open, so only their number is compared. */
const UNIQUE = ["{} >iobj {} :: uniq", "{}=a >iobj {} :: uniq a", "{}=a >obj {}=b :: uniq a b"];

const ON_GRAPHS = lines(`
{} >/nsubj:xsubj/ {}=a
{} >ref {}=a
{}=a >/acl:relcl/ ({}=b >nsubj {}=a)
{} >/obl:in/ {}=a >nsubj {}=b
{cpos:PRON} <nsubj {}=a <nsubj ({}=b !== {}=a)
`);

function ourMatches(sentences, text, enhanced) {
  const pattern = compilePattern(text);
  return sentences.flatMap((sentence, number) =>
    pattern.matches(sentence, { enhanced }).map(({ word, words, relations }) => {
      const names = [...Object.entries(words).map(([name, { id }]) => [name, id]), ...Object.entries(relations)];
      return [number, word.id, ...names.map((pair) => pair.join("=")).sort()].join(" ");
    }),
  );
}

function theirMatches(sentences, graph, patterns) {
  const file = scratch({ "dev.conllu": sentences.map(formatConllu).join("") })("dev.conllu");
  const options = { encoding: "utf8", maxBuffer: 1 << 28, timeout: 300_000 } as const;
  const found = lines(execFileSync("java", [...semgrexArguments(), file, graph, ...patterns], options));
  return patterns.map((_, place) =>
    found.filter((line) => line.startsWith(`${place} `)).map((line) => line.slice(line.indexOf(" ") + 1)),
  );
}

const readDev = () => gunzipSync(readFileSync(dataPath("ud-current/en_ewt/dev.conllu.gz"))).toString();

function expectSame(sentences, patterns, theirs, enhanced) {
  for (const [place, pattern] of patterns.entries()) {
    const ours = ourMatches(sentences, pattern, enhanced);
    expect.soft(ours.length, pattern).toBeGreaterThan(0);
    expect.soft(ours.sort(), pattern).toEqual(theirs[place].sort());
  }
}

describe.skipIf(lacks({ data: ["ud-current/en_ewt"], programs: ["javac", "mvn"] }))("CoreNLP's Semgrex", () => {
  test("finds the same matches in basic trees, as many times each", () => {
    const sentences = parseConllu(readDev());
    const theirs = theirMatches(sentences, "basic", [...PATTERNS, ...UNIQUE]);
    expectSame(sentences, PATTERNS, theirs, false);
    const counts = UNIQUE.map(compilePattern).map(
      (pattern) =>
        new Set(sentences.flatMap((own) => pattern.matches(own).map((match) => uniqKey(pattern.uniq, match)))).size,
    );
    expect(counts).toEqual(theirs.slice(PATTERNS.length).map(({ length }) => length));
  });

  test("and in enhanced graphs", () => {
    const sentences = parseConllu(readDev()).filter(({ emptyNodes }) => emptyNodes.length === 0);
    expectSame(sentences, ON_GRAPHS, theirMatches(sentences, "enhanced", ON_GRAPHS), true);
  });
});

const JUDGE = `
import sys
from udtools.incident import Error
from udtools.udeval import evaluate, load_conllu_file
from udtools.validator import Validator
incidents = Validator(lang="en", level=3, output=None).validate_files([sys.argv[2]]).error_tracker
scores = evaluate(load_conllu_file(sys.argv[1]), load_conllu_file(sys.argv[2]))
print(scores["ELAS"].f1, sum(isinstance(incident, Error) for incident in incidents))
`;

test.skipIf(lacks({ data: ["ud-current/en_ewt"], modules: ["udtools"] }))(
  "enhanced graphs are valid, and near the gold",
  () => {
    const gold = readDev();
    const path = scratch({ gold, ours: parseConllu(gold).map(enhance).map(formatConllu).join("") });
    const [elas, errors] = runPython(["-c", JUDGE, path("gold"), path("ours")])
      .split(" ")
      .map(Number);
    expect(elas).toBeGreaterThan(0.99);
    expect(errors).toBe(0);
  },
);
