// The readers of marked-up text, which a browser app hands to `loadParser` so that it bundles only those that it uses.
export { html } from "../formats/markup/html.ts";
export { markdown } from "../formats/markup/markdown.ts";
export { subtitles } from "../formats/markup/subtitles.ts";
export { xml } from "../formats/markup/xml.ts";
export { typeset } from "../text/typeset.ts";
