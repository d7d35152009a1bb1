export { renderReport } from "../render/report/page.ts";
export { formatReport } from "../render/report/text.ts";
export { renderTrees } from "../render/trees/drawings.ts";
