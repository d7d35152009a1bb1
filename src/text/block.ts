export { segmentParagraphs as splitPieces } from "./token-columns.ts";
