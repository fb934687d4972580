import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect } from 'vitest';
import { execute } from '../../src/cli/execute.ts';
import { ponderOperations } from '../../src/ponder/index.ts';
import { sandbox } from './sandbox.ts';

export const VOICES = ['skeptic', 'builder', 'dreamer', 'empath'];

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** An argument counts only once, so each pass has its own. */
export const voices = (names = VOICES, pass = 1) =>
  Object.fromEntries(
    names.map((name) => [
      name,
      { argument: `The ${name} reread the set${pass > 1 ? ` for pass ${pass}` : ''}.`, confidence: 0.8 },
    ]),
  );

export const sourceOf = (name) =>
  `export function ${name}(input) {\n  const value = load(input);\n  return value.${name};\n}\n`;

export const unit = (name) => ({ id: `u.${name}`, label: `Unit ${name}`, path: `src/${name}.js` });

export const finding = (name, more = {}) => ({
  unit: `u.${name}`,
  title: `${name} reads a value that may be missing`,
  detail: 'load returns null for an unknown input.',
  dimension: 'correctness',
  score: 2,
  severity: 'should',
  confidence: 0.8,
  effort: 's',
  evidence: [`src/${name}.js:2-3`],
  quote: `return value.${name};`,
  recommendation: 'Return early on null.',
  ...more,
});

const delta = (op, perspective, rest) => ({ op, perspective, why: `The reason for this ${op}.`, ...rest });
export const add = (body) => delta('add', 'dreamer', { finding: body });
export const edit = (target, set) => delta('edit', 'builder', { target, set });
export const change = (target, set) => delta('change', 'empath', { target, set });
export const retract = (target) => delta('delete', 'skeptic', { target });
export const unitAdd = (body) => delta('unit-add', 'dreamer', { unit: body });
export const unitEdit = (target, set) => delta('unit-edit', 'builder', { target, set });
export const unitDelete = (target, more = {}) => delta('unit-delete', 'skeptic', { target, ...more });

/** A sandbox in which `reins ponder` runs inside the test's process, on a clock that moves a second a command. */
export function ponderBox(box = sandbox()) {
  let time = Date.parse('2026-08-24T10:00:00Z');
  const progress = [];
  const contextOf = ({ cwd = box.repo, input = null, env = {} } = {}) => ({
    cwd,
    env: { ...box.env, ...env },
    home: box.home,
    now: () => time,
    terminal: null,
    progress: (text) => progress.push(text),
    stdin: input === null ? null : Readable.from([Buffer.from(input)]),
  });
  function call(json, line, options = {}) {
    time += 1000;
    const args = ['ponder', ...(Array.isArray(line) ? line : line.split(' '))];
    return execute([{ title: '', operations: ponderOperations }], args, contextOf(options), {
      json,
      colour: false,
      width: 100,
    });
  }

  const shop = {
    ...box,
    progress,
    contextOf,
    folder: join(box.repo, '.ponder/audit'),
    put: (path, content) => box.write(join(box.repo, path), content),
    /** A file of the audit. */
    read: (name) => readFileSync(join(shop.folder, name), 'utf8'),
    stored: (name) => JSON.parse(shop.read(name)),
    overwrite: (name, content) => box.write(join(shop.folder, name), content),
    /** Edits a JSON file of the audit by hand. */
    tamper(name, alter) {
      const document = shop.stored(name);
      alter(document);
      shop.overwrite(name, JSON.stringify(document));
    },
    /** Every file of the audit, by name. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(shop.folder, { recursive: true })
          .filter((name) => statSync(join(shop.folder, name)).isFile())
          .map((name) => [name, shop.read(name)]),
      ),
    text: (line, options) => call(false, line, options),
    /** The envelope, with the exit code as `exit`. */
    async ask(line, options) {
      const { stdout, exitCode } = await call(true, line, options);
      return { ...JSON.parse(stdout), exit: exitCode };
    },
    /** The same for a command that has to succeed. */
    async must(line, options) {
      const result = await shop.ask(line, options);
      expect(result.detail).toBeUndefined();
      return result;
    },
    send: (command, values) => shop.ask(`${command} --stdin`, { input: jsonLines(values) }),
    feed: (command, values) => shop.must(`${command} --stdin`, { input: jsonLines(values) }),
    /** Opens "audit", and stops where it owes the survey. */
    async begin(flags = '', names = ['a', 'b', 'c']) {
      for (const name of names) shop.put(`src/${name}.js`, sourceOf(name));
      await shop.must(`start modules --lens code --slug audit ${flags}`.trim());
      await shop.must('predict --churn 0.5 --claim Seeding.');
    },
    /** The same, on to where pass 1 owes its deltas. */
    async seed({
      flags = '',
      names = ['a', 'b', 'c'],
      units = names.map(unit),
      findings = names.map((name) => finding(name)),
    } = {}) {
      await shop.begin(flags, names);
      await shop.feed('units', units);
      await shop.feed('grade', findings);
      await shop.feed('deliberate', [voices()]);
    },
    /** Applies the deltas, and returns the judgement. */
    async revise(deltas = []) {
      await shop.feed('delta', deltas);
      return shop.must('judge');
    },
    decide: (decision, why = 'A reason that is long enough.') => shop.ask(['decide', decision, '--why', why]),
    /** From a judged pass to where the next owes its deltas. */
    async nextPass({ speakers = VOICES, churn = 0.1, decision = 'continue' } = {}) {
      expect((await shop.decide(decision)).detail).toBeUndefined();
      const { pass } = await shop.must(`predict --churn ${churn} --claim More.`);
      await shop.feed('deliberate', [voices(speakers, pass)]);
    },
    /** From one judged pass to the next. */
    async pass(deltas = [], options = {}) {
      await shop.nextPass(options);
      return shop.revise(deltas);
    },
  };
  return shop;
}

/** Three graded units in pass 1, which owes its deltas. */
export async function seeded(options) {
  const shop = ponderBox();
  await shop.seed(options);
  return shop;
}
