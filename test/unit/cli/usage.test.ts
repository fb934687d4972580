import { expect, test } from 'vitest';
import { execute } from '../../../src/cli/execute.ts';
import { parametersOf, parseInput, route } from '../../../src/cli/parse.ts';
import { GROUPS } from '../../../src/cli/table.ts';
import { withGroupWords } from '../../../src/cli/words.ts';
import { invocationsOf } from '../../../src/shell/invocations.ts';

const OPERATIONS = GROUPS.flatMap(({ operations }) => operations);
const BY_NAME = OPERATIONS.map((operation) => [operation.name, operation]);
const FIRST_WORDS = [...new Set(OPERATIONS.map(({ name }) => name.split(' ')[0]))];
// None of these gets as far as running a command, so none needs more of a context.
const CONTEXT = { cwd: '/nowhere', home: '/nowhere', env: {} };
const reins = (line, width = 80) =>
  execute(withGroupWords(GROUPS), line.split(' ').filter(Boolean), CONTEXT, { json: false, colour: false, width });

test.each([
  ['homwork', 'There is no command "homwork". Did you mean homework?'],
  ['homework raed', 'Did you mean homework read?'],
  ['memory serch', 'Did you mean memory search?'],
  ['homework --dryrun', 'has no option --dryrun. Did you mean --dry-run?'],
  ['homework --days', '--days needs a value: N.'],
  ['homework --repo --yes', '--repo needs a value'],
  ['homework --days -1', '--days must be a whole number'],
  ['homework --days 1.5', '--days must be a whole number'],
  ['homework --days=', '--days must be a whole number'],
  ['homework --severity urgent', '--severity must be one of critical, high, medium, low.'],
  ['homework --agent cursor', '--agent must be one of'],
  ['homework --session=', '--session must not be empty.'],
  ['homework --yes=no', '--yes takes no value.'],
  ['homework submit', 'DRAFT is missing.'],
  ['start fix-login', 'Did you mean --name fix-login?'],
  ['review reject --yes', 'ID… is missing.'],
  ['review accept --yes', 'or --all'],
  ['homework add a.json b.json', 'did not expect "b.json"'],
  ['guard propose --except a --deny-command npm install', 'did not expect "install"'],
])('"reins %s" is exit 1, with the fault and where to get help', async (line, message) => {
  const { stdout, stderr, exitCode } = await reins(line);
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 1 });
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/\nNext: reins [a-z ]*--help\n$/);
});

test.each([
  ['--forbid-text x --except a b', { except: ['a', 'b'], paths: [] }],
  ['--forbid-text x --except a b --paths c d', { except: ['a', 'b'], paths: ['c', 'd'] }],
  ['--forbid-text x --paths a b --except c d', { except: ['c', 'd'], paths: ['a', 'b'] }],
  ['--forbid-text x a b', { except: [], paths: ['a', 'b'] }],
])('in "guard propose %s", left-over words belong to the last list', (line, input) => {
  const { operation, rest } = route(`guard propose ${line}`.split(' '), OPERATIONS);
  expect(parseInput(operation, rest)).toMatchObject(input);
});

test.each(['--help', '-h', 'help'])('"reins %s" fits a small terminal, and names real commands', async (line) => {
  const { stdout } = await reins(line, 80);
  const named = [...stdout.matchAll(/^ {2}(\S+)/gm)].map(([, word]) => word);
  expect(named).toHaveLength(13);
  expect(FIRST_WORDS).toEqual(expect.arrayContaining(named));
  expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
  expect(stdout).toContain('reins --help --all');
});

test.each(['--help --all', 'help --all'])('"reins %s" lists every first word on one screen', async (line) => {
  const { stdout, exitCode } = await reins(line, 100);
  expect(exitCode).toBe(0);
  const named = [...stdout.matchAll(/^ {2}(?:Also: ((?:.*,\n)*.*)|(\S+))/gm)].flatMap(([, minor, major]) =>
    (minor ?? major).split(/,\s+/),
  );
  expect(named.sort()).toEqual([...FIRST_WORDS].sort());
  expect(stdout.split('\n').length).toBeLessThanOrEqual(40);
});

test.each([[[]], [['--json']]])('with no command, %j is the inbox', (args) => {
  expect(route(args, OPERATIONS)).toMatchObject({ wants: 'run', operation: { name: 'inbox' }, rest: [] });
});

test.each(FIRST_WORDS)('"reins %s --help" lists its subcommands', async (word) => {
  const { stdout, exitCode } = await reins(`${word} --help`);
  expect(exitCode).toBe(0);
  for (const { name } of OPERATIONS) if (name.startsWith(`${word} `)) expect(stdout).toContain(`\n  ${name}`);
});

test('a word that only groups commands lists them', async () => {
  const groups = withGroupWords([
    { title: 'Notes', operations: OPERATIONS.filter(({ name }) => /^memory /.test(name)) },
  ]);
  const printed = async (...args) => (await execute(groups, args, CONTEXT, { width: 200 })).stdout;
  expect(await printed('memory')).toMatch(/^Usage: reins memory COMMAND.*\n {2}memory search +Find/s);
  expect(await printed('memory', '--help')).toMatch(/\n {2}memory search +Find/);
  expect(await printed('--help', '--all')).toContain('  memory  Commands: list, show,');
});

test.each(BY_NAME)('the help of %s explains every option', async (name, operation) => {
  const { stdout } = await reins(`${name} --help`);
  expect(stdout).toContain(`Usage: reins ${name}`);
  for (const { flag, placeholder, description } of parametersOf(operation)) {
    expect(stdout).toContain(`  ${flag ? `--${flag}` : placeholder}`);
    expect(description).not.toBe('');
  }
  expect((await reins(`help ${name}`)).stdout).toBe(stdout);
});

test.each(BY_NAME)('the examples of %s are valid, and decide nothing for the person', (name, { examples }) => {
  expect(examples).not.toEqual([]);
  for (const example of examples) {
    const { operation, rest } = route(
      invocationsOf(example).find(({ program }) => program === 'reins').args,
      OPERATIONS,
    );
    expect(operation.name).toBe(name);
    // What follows the first argument of such a command is another program's.
    const fenced = operation.passesOn && rest[0]?.[0] !== '-' ? ['--', ...rest] : rest;
    expect(parseInput(operation, fenced).yes).not.toBe(true);
  }
});
