// The names have a file of their own, so that the command can list them without loading the code that draws.
export const DRAWING_FORMATS = ["tree", "svg", "html", "latex"] as const;
export type DrawingFormat = (typeof DRAWING_FORMATS)[number];

export const isDrawing = (format: string): format is DrawingFormat => DRAWING_FORMATS.some((own) => own === format);
