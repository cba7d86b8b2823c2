// The keyboard check of a page's screen as it stands, for Playwright's report.

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { behind } = require('./browser.js');
const { noteFocus } = require('./inpage.js');
const { findProgram } = require('./program.js');
/** @import { Page, TestInfo } from '@playwright/test' */
/** @import { CheckOptions } from '../playwright.d.ts' */

/** How many screens each test has checked. @type {WeakMap<TestInfo, number>} */
const counts = new WeakMap();

/**
 * @param {CheckOptions} options
 * @returns {string[]}
 */
function flagsOf({ selector, ignore = [], failOn, allowRequest = [], quick, fixes = true }) {
  return [
    selector ? `--selector=${selector}` : '--layout', // with it, a screen that has no field can pass
    ...ignore.map((rule) => `--ignore=${rule}`),
    ...allowRequest.map((glob) => `--allow-request=${glob}`),
    ...(failOn ? [`--fail-on=${failOn}`] : []),
    ...(quick ? ['--quick'] : []),
    ...(fixes ? [] : ['--no-fixes']),
  ];
}

/**
 * @param {string[]} command
 * @param {string} baseline
 * @param {TestInfo} testInfo
 */
function withBaseline(command, baseline, { config }) {
  const file = path.resolve(config.configFile ? path.dirname(config.configFile) : '.', baseline);
  if (config.updateSnapshots !== 'all' && config.updateSnapshots !== 'changed') {
    if (!fs.existsSync(file)) throw new Error(`There is no baseline ${file}: make it by running once with --update-snapshots.`);
    return [...command, `--baseline=${file}`];
  }
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // Workers take turns, or each would write over what the others have accepted.
  return ['flock', path.dirname(file), ...command, `--baseline=${file}`, '--update-baseline'];
}

/**
 * @param {string[]} command
 * @returns {Promise<{status: unknown, output: string}>}
 */
function run([program, ...args]) {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 64 << 20 }, (error, stdout, stderr) => {
      resolve({ status: error ? error.code : 0, output: (stdout || stderr || `${error}`).trim() });
    });
  });
}

/**
 * @param {TestInfo} testInfo
 * @param {string} title
 * @param {string} folder
 */
async function attachResults(testInfo, title, folder) {
  const { pages } = JSON.parse(fs.readFileSync(path.join(folder, 'report.json'), 'utf8'));
  const findings = pages.flatMap((/** @type {any} */ page) => page.findings);
  if (!findings.length) return;
  await testInfo.attach(`${title}: report`, { path: path.join(folder, 'report.html') });
  for (const { field, pictures = [] } of pages.flatMap((/** @type {any} */ page) => page.fields)) {
    for (const { file, rules, moment } of pictures) {
      if (!file || !rules?.length) continue;
      await testInfo.attach(`${title}: ${rules.join(', ')} at ${field.selector}, ${moment}`, { path: path.resolve(folder, file) });
    }
  }
  for (const { rule, element, patch } of findings) {
    const { proven, target, ...parts } = patch ?? {};
    for (const [kind, code] of Object.entries(parts)) {
      const body = typeof code === 'string' ? code : JSON.stringify({ target, [kind]: code }, null, 2);
      await testInfo.attach(`${title}: ${proven ? 'proven' : 'unproven'} ${kind} patch for ${rule} at ${element}`, { body });
    }
  }
}

/**
 * Runs `ios-safari check` on the page's own phone, so that its verdicts and its baseline are those of the command.
 * @param {Page} page
 * @param {CheckOptions} options
 * @param {TestInfo} testInfo
 * @returns {Promise<{passed: boolean, report: string}>} it throws if the screen could not be checked
 */
async function checkScreen(page, options, testInfo) {
  const { delegate, browserContext } = behind(page);
  const nth = (counts.get(testInfo) ?? 0) + 1;
  counts.set(testInfo, nth);
  const folder = testInfo.outputPath(`iphone-check-${nth}`);
  const screen = options.name ?? testInfo.titlePath.join(' › ') + (nth > 1 ? ` (${nth})` : '');
  const { name } = browserContext.phone.description;
  const command = [findProgram(), 'check', '--shared', `--name=${name}`, `--screen=${screen}`, `--out=${folder}`, ...flagsOf(options)];

  // The check takes seconds for each field, which the test's own limit did not count on.
  const [limit, began] = [testInfo.timeout, Date.now()];
  const checkLimit = options.timeout ?? 300_000;
  if (limit) testInfo.setTimeout(limit + checkLimit);
  try {
    await delegate.ask('show');
    const whole = options.baseline ? withBaseline(command, options.baseline, testInfo) : command;
    const noted = await Promise.all(page.frames().map((frame) => frame.evaluateHandle(noteFocus).catch(() => undefined)));
    const { status, output } = await browserContext.whileToolsRun(() => run(whole));
    // A frame that has gone has nothing to put back.
    for (const handle of noted) await handle?.evaluate((putBack) => putBack()).catch(() => {});
    if (fs.existsSync(path.join(folder, 'report.json'))) await attachResults(testInfo, `iPhone check ${nth}`, folder);
    if (status !== 0 && status !== 1) throw new Error(`The iPhone check could not see the whole screen.\n\n${output}`);
    return { passed: status === 0, report: output };
  } finally {
    if (limit) testInfo.setTimeout(limit + Date.now() - began);
  }
}

module.exports = { checkScreen };
