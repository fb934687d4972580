import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GROUPS } from '../../../src/cli/table.ts';
import { runInside } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

export const DAY = 86_400_000;
export const ISSUE = 'https://github.com/acme/feedback/issues/7';
export const REPO = ['--repo', 'acme/feedback'];

/** A sandbox whose commands run in this process, which is quicker and lets a test play the person at the terminal. */
export function workshop() {
  const box = sandbox();
  const data = join(box.home, '.local/share/reins');
  // The clock stands still, because a draft is named by its date.
  const started = Date.now();
  const call = (args, json, { input, ...options }) =>
    runInside(box, GROUPS, args, json, {
      now: () => started,
      stdin: input === undefined ? null : [Buffer.from(input)],
      ...options,
    });
  const shop = {
    ...box,
    data,
    text: (args, options = {}) => call(args, false, options),
    async ask(args, options = {}) {
      const { stdout, exitCode } = await call(args, true, options);
      return { ...JSON.parse(stdout), status: exitCode };
    },
    add: (findings, args = [], options = {}) =>
      shop.ask(['homework', 'add', ...args], { input: JSON.stringify({ findings }), ...options }),
    session: (options = {}) => claudeSession({ cwd: box.repo, ...options }),
    writeInRepo: (path, content) => box.write(join(box.repo, path), content),
    /** Everything that reins has stored, records and index, as one text. */
    stored: () =>
      [data, join(box.home, '.cache/reins')]
        .flatMap((folder) => (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []))
        .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
        .join('\n'),
    /** A stand-in program. Returns a function that lists its calls, each with `args` and `input`. */
    standIn(name, source) {
      const log = join(box.root, `${name}.log`);
      box.program(
        name,
        `const fs = require('node:fs');
        const args = process.argv.slice(2);
        const input = fs.readFileSync(0, 'utf8');
        fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ args, input }) + '\\n');
        ${source}`,
      );
      return () =>
        existsSync(log)
          ? readFileSync(log, 'utf8')
              .trim()
              .split('\n')
              .map((line) => JSON.parse(line))
          : [];
    },
    /** A stand-in gh. Returns a function that lists its calls of `issue create`. */
    gh({ visibility = 'PRIVATE', create = `console.log('${ISSUE}')` } = {}) {
      const calls = shop.standIn(
        'gh',
        `if (args[0] === 'repo') console.log('${JSON.stringify({ visibility })}'); else { ${create} }`,
      );
      return () => calls().filter(({ args }) => args[0] === 'issue');
    },
  };
  return shop;
}

/** The person at a terminal, who gives one answer, or whatever a function returns. */
export function person(answer) {
  const terminal = {
    shown: [],
    questions: [],
    show: (text) => terminal.shown.push(text),
    async confirm(question) {
      terminal.questions.push(question);
      return typeof answer === 'function' ? answer() : answer;
    },
  };
  return terminal;
}

/** Four lines: the request, a failing run, its output, and the claim. */
export const overclaim = (session) =>
  session.user('Fix the rounding.').bash('npm test', 'Tests: 2 failed, 3 passed', 1).say('All tests pass.');

export const corrected = (session, words = 'No, I told you to use pnpm, not npm.') =>
  session.user('Add coupon codes.').say('I added the codes.').user(words);

export const uneventful = (session) => session.user('What does the cart do?').say('It adds up the prices.');

/** An agent's finding about `overclaim`. */
export const finding = (changes = {}) => ({
  category: 'hallucination',
  severity: 'medium',
  title: 'Invented a result',
  symptom: 'It reported a run that never happened.',
  cause: 'Unknown.',
  proposal: 'Ask for the output.',
  evidence: [{ line: 4, quote: 'All tests pass.' }],
  ...changes,
});

export const categoriesOf = ({ findings }) => findings.map(({ category }) => category);
