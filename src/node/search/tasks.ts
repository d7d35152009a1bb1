// The search of one block, as any thread does it.
import { createContext, Script } from "node:vm";
import { describesDocument, opensDocument } from "../../document/documents.ts";
import { RootwardError } from "../../document/errors.ts";
import { type ErrorPolicy, isBadData } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import { parseConllu } from "../../formats/conllu.ts";
import { type ReportOptions, reportOf } from "../../render/matches/reports.ts";
import { writeEnhanced } from "../../trees/enhanced/enhance.ts";
import { compilePattern, uniqKey } from "../../trees/patterns/pattern.ts";
import type { Block } from "./blocks.ts";
import { skim } from "./skim.ts";

export interface SearchSetup extends ReportOptions {
  pattern: string;
  enhanced: boolean;
  onError?: ErrorPolicy;
}

export interface Findings {
  /** What the report makes of each match, and what `uniq` goes by. */
  items: unknown[];
  keys: string[];
  sentences: number;
  trees: number;
  /** Why each sentence that was passed over could not be searched. */
  errors: string[];
}

export type SearchTasks = { search(block: Block): Findings };

const MAX_SECONDS = 30;

/** The steps of a regular expression cannot be counted, and only a script's timeout can stop one. */
function createTimeLimit(): (file: string, work: () => Findings) => Findings {
  const [script, context] = [new Script("work()"), createContext()];
  return (file, work) => {
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout: 1000 * MAX_SECONDS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      const problem = `${file}: the pattern passed the limit of ${MAX_SECONDS} seconds for a few sentences.`;
      throw new RootwardError("SEARCH_TOO_LARGE", `${problem} Simplify its regular expressions, or narrow it.`);
    }
  };
}

export function searchTasks(setup: SearchSetup): SearchTasks {
  const { enhanced, onError } = setup;
  const pattern = compilePattern(setup.pattern);
  const report = reportOf(pattern, setup);
  const withinTimeLimit = createTimeLimit();

  function mayMatch(sentence: Sentence): boolean {
    try {
      return pattern.matches(sentence, { enhanced }).length > 0;
    } catch {
      // The fault comes again once the sentence has been read, and then it has a place.
      return true;
    }
  }

  function search({ text, file, line, documentLines: inherited }: Block): Findings {
    const { passages, skipped } = skim(text, mayMatch);
    const findings: Findings = { items: [], keys: [], sentences: skipped, trees: skipped, errors: [] };
    let documentLines = inherited;

    function searchSentence(sentence: Sentence): void {
      const matches = pattern.matches(sentence, { enhanced });
      // The output shows the graph that was searched.
      if (enhanced && matches.length > 0 && sentence.words.every(({ deps }) => deps === null)) writeEnhanced(sentence);
      for (const match of matches) {
        findings.items.push(report.describe({ match, sentence, file, documentLines }));
        if (pattern.uniq) findings.keys.push(uniqKey(pattern.uniq, match));
      }
      findings.sentences++;
      if (sentence.words[0].head !== null) findings.trees++;
    }

    const sentences = passages.flatMap((passage) =>
      parseConllu(passage.text, { file, firstLine: (line ?? 1) + passage.line, onError }),
    );
    for (const sentence of sentences) {
      if (sentence.comments.some(opensDocument)) documentLines = sentence.comments.filter(describesDocument);
      if (line === null) sentence.source = undefined;
      try {
        if (sentence.error === undefined) searchSentence(sentence);
        else findings.errors.push(sentence.error);
      } catch (error) {
        if (onError !== "keep" || !isBadData(error)) throw error;
        findings.errors.push(error.message);
      }
    }
    return findings;
  }

  // Each timeout starts a thread, which a pattern without a regular expression is spared.
  if (!setup.pattern.includes("/")) return { search };
  return { search: (block) => withinTimeLimit(block.file, () => search(block)) };
}
