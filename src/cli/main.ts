#!/usr/bin/env node
import { runProgram, statusAfter } from "./program.ts";
import { tuneV8 } from "./tuning.ts";

tuneV8();

process.stdout.on("error", (error) => process.exit(statusAfter(error)));
// Work goes on when nobody is reading the progress reports.
process.stderr.on("error", () => {});

// `train` sets the status itself when a signal stops it.
process.exitCode = (await runProgram(process.argv.slice(2))) || process.exitCode;
