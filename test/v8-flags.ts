/**
 * Tests run most code only briefly, so optimising it costs more than it saves. Node 20 spends a third of their time in
 * its optimising compiler unless that is told to wait for hotter code. Later versions lack the flag.
 */
export const V8_FLAGS = process.versions.node.startsWith("20.") ? ["--interrupt-budget=800000"] : [];
