export type { Paragraph as TextPiece } from "./paragraphs.ts";
