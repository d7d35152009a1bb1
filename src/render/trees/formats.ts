// Apart from the drawings, so that the command line can list them without loading them.
export const DRAWING_FORMATS = ["tree", "svg", "html", "latex"] as const;
export type DrawingFormat = (typeof DRAWING_FORMATS)[number];

export const isDrawing = (format: string): format is DrawingFormat => DRAWING_FORMATS.some((own) => own === format);
