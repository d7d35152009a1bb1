export { type EvaluateOptions, type Evaluation, evaluate } from "../evaluate/metrics.ts";
export { evaluateSystems, type Report, type ReportOptions } from "../evaluate/systems.ts";
