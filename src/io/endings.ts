// What the ending of a file's name says of its format.

/** Endings that stand for a format of another name. */
const FORMAT_OF_ENDING = new Map(
  Object.entries({
    md: "markdown",
    mdown: "markdown",
    mkd: "markdown",
    htm: "html",
    xhtml: "html",
    tei: "xml",
    srt: "subtitles",
    vtt: "subtitles",
    vert: "vrt",
    tab: "tsv",
    cupt: "conllup",
    ndjson: "jsonl",
    tex: "latex",
  }),
);

/** The ending of a file's name in lower case, without any `.gz`. */
export const endingOf = (file: string): string => /\.(\w+)$/.exec(file.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";

/** The format, out of `formats`, that a file is named after: `test.conllu.gz` gives `conllu`. */
export function formatNamedBy<Format extends string>(file: string, formats: readonly Format[]): Format | undefined {
  const ending = endingOf(file);
  return formats.find((format) => format === (FORMAT_OF_ENDING.get(ending) ?? ending));
}
