#!/usr/bin/env node
// `npx ios-safari`: runs the program that came in this machine's optional dependency.

const { spawn } = require('node:child_process');
const { findProgram } = require('../lib/program.js');

/** @param {unknown} error */
function giveUp(error) {
  console.error(`ios-safari: ${/** @type {Error} */ (error).message}`);
  process.exit(2);
}

try {
  const program = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => program.kill(signal));
  program.on('error', giveUp);
  program.on('exit', (status) => process.exit(status ?? 2));
} catch (error) {
  giveUp(error);
}
