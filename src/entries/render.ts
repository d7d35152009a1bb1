export { renderReport } from "../render/report/page.ts";
