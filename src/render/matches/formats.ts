// Apart from the reports, so that the command line can list them without loading them.
export const MATCH_FORMATS = ["kwic", "tree", "html", "conllu", "jsonl", "csv", "tsv"] as const;
export type MatchFormat = (typeof MATCH_FORMATS)[number];
