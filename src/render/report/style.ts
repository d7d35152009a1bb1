import { markup } from "../markup.ts";

/** The series colours are from the palette of Okabe & Ito, which colour-blind readers can tell apart. */
export const STYLE = markup`
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2228; --faint: #5f6b76; --rule: #dfe3e7; --blue: #0072b2; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #15191d; --ink: #e4e8ec; --faint: #9aa6b1; --rule: #333b43; --blue: #4a9fe0; }
}
.series-0 { color: var(--blue); }
.series-1 { color: #d55e00; }
.series-2 { color: #009e73; }
.series-3 { color: #cc79a7; }
.series-4 { color: #e69f00; }
.series-5 { color: var(--faint); }

body { max-width: 72rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--paper); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; }
h1 { margin: 0 0 1rem; font-size: 1.75rem; }
h2 { margin: 2.5rem 0 0.25rem; font-size: 1.2rem; }
p { max-width: 50rem; margin: 0 0 0.75rem; color: var(--faint); font-size: 0.9rem; }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0.25rem 1rem; margin: 0 0 1rem; }
dt { font-weight: 600; white-space: nowrap; }
dd { margin: 0; overflow-wrap: anywhere; }
dd small { display: block; }
small { color: var(--faint); font-size: 0.8rem; }
summary { margin-top: 0.5rem; cursor: pointer; font-size: 0.9rem; }

.columns { display: flex; flex-wrap: wrap; gap: 0.75rem 3rem; align-items: flex-start; }
.columns > * { flex: 1 1 24rem; max-width: 100%; }

.scroll { overflow-x: auto; }
table { width: 100%; max-width: 50rem; border-collapse: collapse; font-size: 0.9rem;
  font-variant-numeric: tabular-nums; --detail: calc(var(--detail-length) * 0.42rem + 0.5rem); }
th, td { padding: 0.2rem 0 0.2rem 0.75rem; border-bottom: 1px solid var(--rule); text-align: right;
  white-space: nowrap; font-weight: 400; }
th:first-child { position: sticky; left: 0; padding-left: 0; background: var(--paper); text-align: left; }
thead th { border-bottom-color: var(--faint); font-weight: 600; }
td small { display: inline-block; box-sizing: border-box; width: var(--detail); padding-left: 0.4rem;
  font-size: 0.7rem; text-align: left; }
th.detailed { padding-right: var(--detail); }

figure { margin: 0; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1.25rem; justify-content: center; font-size: 0.9rem; }
.chart { display: block; width: 100%; max-width: 31rem; margin: 0 auto; }
.chart text { fill: var(--faint); font-size: 12px; }
.grid { stroke: var(--rule); }
.line { fill: none; stroke: currentColor; stroke-width: 1.75; stroke-linejoin: round; }
.marker { fill: currentColor; }
.swatch { width: 0.75em; height: 0.75em; margin-right: 0.35em; }

@media (max-width: 36rem) {
  table { font-size: 0.8rem; }
  th, td { padding-left: 0.4rem; vertical-align: top; }
  th:first-child { white-space: normal; }
  td small { display: block; width: auto; padding: 0; font-size: 0.65rem; line-height: 1.1; text-align: right; }
  th.detailed { padding-right: 0; }
  .chart text { font-size: 14px; }
}
@media print { section { break-inside: avoid; } }
`;
