export { renderReport } from "../render/report/page.ts";
export { type DrawOptions, renderTrees } from "../render/trees/drawings.ts";
