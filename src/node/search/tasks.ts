// The search of one batch, as any thread does it.
import { createContext, Script } from "node:vm";
import { createDocumentTracker, standingComments } from "../../document/documents.ts";
import { RootwardError } from "../../document/errors.ts";
import { type ErrorPolicy, isBadData } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import { parseConllu } from "../../formats/conllu.ts";
import { type MatchReportOptions, reportOf } from "../../render/matches/reports.ts";
import { writeEnhanced } from "../../trees/enhanced/enhance.ts";
import { compilePattern, uniqKey } from "../../trees/patterns/pattern.ts";
import type { ConlluBatch, SearchBatch } from "./batches.ts";
import { skim } from "./skim.ts";

export interface SearchSetup extends MatchReportOptions {
  enhanced: boolean;
  onError?: ErrorPolicy;
}

export interface Findings {
  /** What the report makes of each match. */
  items: unknown[];
  /** For a pattern with `uniq`, the key of each match. */
  keys: string[];
  /** How many sentences were searched, and how many of those had a tree. */
  sentences: number;
  trees: number;
  /** Why each sentence that was passed over could not be searched. */
  errors: string[];
}

export type SearchTasks = { search(batch: SearchBatch): Findings };

const MAX_SECONDS = 30;

/** The steps of a regular expression cannot be counted, and only a script's timeout can stop one. */
function createTimeLimit(): (file: string, search: () => Findings) => Findings {
  const [script, context] = [new Script("search()"), createContext()];
  return (file, search) => {
    try {
      return script.runInContext(Object.assign(context, { search }), { timeout: 1000 * MAX_SECONDS });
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

  function mayMatch(sentence: Sentence): boolean {
    try {
      return pattern.matches(sentence, { enhanced }).length > 0;
    } catch {
      // The error is thrown again after the sentence has been read in full, when its file and line are known.
      return true;
    }
  }

  function read({ text, file, line, standing }: ConlluBatch): { sentences: Sentence[]; skipped: number } {
    const { passages, skipped } = skim(text, mayMatch);
    const sentences = passages.flatMap((own) => parseConllu(own.text, { file, firstLine: line + own.line, onError }));
    return { sentences: sentences.map(createDocumentTracker(standing)), skipped };
  }

  function search(batch: SearchBatch): Findings {
    const { sentences, skipped } = "text" in batch ? read(batch) : { sentences: batch.sentences, skipped: 0 };
    const findings: Findings = { items: [], keys: [], sentences: skipped, trees: skipped, errors: [] };
    let { file, standing } = batch;

    function searchSentence(sentence: Sentence): void {
      const matches = pattern.matches(sentence, { enhanced });
      // The output shows the graph that was searched.
      if (enhanced && matches.length > 0 && sentence.words.every(({ deps }) => deps === null)) writeEnhanced(sentence);
      for (const match of matches) {
        findings.items.push(report.describe({ match, sentence, file, standing }));
        if (pattern.uniq) findings.keys.push(uniqKey(pattern.uniq, match));
      }
      findings.sentences++;
      if (sentence.words[0].head !== null) findings.trees++;
    }

    for (const sentence of sentences) {
      standing = standingComments(standing, sentence.comments);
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
  const withinTimeLimit = createTimeLimit();
  return { search: (batch) => withinTimeLimit(batch.file, () => search(batch)) };
}
