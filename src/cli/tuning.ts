// V8's defaults suit a long-lived process that has cores to spare. A command is short and keeps every core busy, so
// whatever the optimising compiler and the garbage collector spend is taken from its work.

/** V8 complains of a flag that it does not know, so a version that is newer than these keeps its defaults. */
const [NODE_20, NEWEST_KNOWN] = [11, 14];

const FLAGS = [
  // These three halve the compiler's time, and the code that it makes is hardly slower.
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
  "--no-turbo-escape",
  // A string has one of some ten shapes inside V8, and code that has met more than four would look up even its length.
  "--max-valid-polymorphic-map-count=10",
  // Sentences that wait for a worker reach the old generation, which V8 would let grow fourfold between collections.
  // Twofold spares a quarter of the memory for a twentieth of the time. Any less, and it collects all the time.
  // V8 keeps to this limit only while its incremental marking is on.
  "--heap-growing-percent=100",
  // V8 sees a job's arrays outlive one collection, and would make all later ones in the old generation.
  "--no-allocation-site-pretenuring",
];

/** Sets V8's flags for the whole process, which only a program of our own may do. They change no result. */
export function tuneV8(): void {
  const version = Number.parseInt(process.versions.v8, 10);
  if (version > NEWEST_KNOWN) return;
  // A function must run about six times as long before it is optimised, which most never repay.
  const patience = version === NODE_20 ? "--interrupt-budget=400000" : "--invocation-count-for-turbofan=20000";
  // An import would also load all that the module offers lazily.
  process.getBuiltinModule("node:v8").setFlagsFromString([...FLAGS, patience].join(" "));
}
