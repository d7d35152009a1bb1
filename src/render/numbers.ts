/** Two decimals, or a dash for no value. An exact tie goes to the even digit, as in the official scorer's table. */
export function formatPercent(value: number | null): string {
  if (value === null) return "–";
  // The only ties that a float holds exactly are odd eighths. toFixed takes them all up, but .125 and .625 go down.
  const tiesDown = (value * 8) % 4 === 1;
  return (tiesDown ? value - 0.001 : value).toFixed(2);
}

/** A difference between percentages, with its sign. */
export function formatDifference(value: number): string {
  const sign = value < 0 ? "−" : "+";
  return (value === 0 ? "" : sign) + formatPercent(Math.abs(value));
}

export const formatCount = (value: number): string => value.toLocaleString("en-US");
