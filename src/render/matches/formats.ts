// The names have a file of their own, so that the command can list them without loading the reports.
export const MATCH_FORMATS = ["kwic", "tree", "html", "conllu", "jsonl", "csv", "tsv"] as const;
export type MatchFormat = (typeof MATCH_FORMATS)[number];
