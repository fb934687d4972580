import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { invocationsOf, needs } from '../../../src/shell/invocations.ts';
import { gitCall, pathFrom } from '../../../src/shell/words.ts';

const lines = (command) => invocationsOf(command).map(({ program, args }) => [program, ...args].join(' '));

test.each([
  ['a 1 && b | c; (d) || e &', ['a 1', 'b', 'c', 'd', 'e']],
  ['sudo -u app env A=1 timeout 5 /usr/bin/rm -r x', ['rm -r x']],
  ['bash -lc "cd web && npm i"', ['cd web', 'npm i']],
  ['echo "rm -r x" \'a; b\'', ['echo rm -r x a; b']],
  ["cat <<'EOF'\nrm -r x\nEOF", ['cat']],
  ['echo $(whoami)', ['whoami', 'echo $(whoami)']],
  ['D=out; rm -r "$D/x"', ['rm -r out/x']],
  ['for f in *; do rm "$f"; done', ['rm *']],
  ['a # b', ['a']],
  ['PATH+=:/x git push 2>&1', ['git push']],
  ['a; 10>log git push', ['a', 'git push']],
  ['env', ['env']],
])('%j runs %j', (command, expected) => {
  expect(lines(command)).toEqual(expected);
});

test('a subshell keeps its change of folder to itself', () => {
  const folders = invocationsOf('cd a && (cd b; x) && y').map(({ program, folder }) => `${program}@${folder}`);
  expect(folders).toEqual(['cd@', 'cd@a', 'x@a/b', 'y@a']);
});

test("Git's global options are not its verb", () => {
  expect(gitCall(invocationsOf('git -C web -c a=b --no-pager push -f')[0])).toEqual({
    verb: 'push',
    args: ['-f'],
    folder: 'web',
    settings: ['a=b'],
  });
});

test('any text parses without throwing', () => {
  const unit = fc.constantFrom(...'a $(){}[]<>|&;"\'`\\\n#=', '<<', 'if ', 'bash -c ', '$((');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => Array.isArray(invocationsOf(text))),
    { seed: 1, numRuns: 2000 },
  );
});

test('a relative path is joined as the system would', () => {
  const path = fc.string({ unit: fc.constantFrom('a', '.', '/'), maxLength: 8 });
  fc.assert(
    fc.property(path, path, (folder, relative) => {
      fc.pre(!relative.startsWith('/'));
      expect(pathFrom(folder, relative)).toBe(posix.join(folder, relative));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['a && b', true],
  ['sudo a && c && b', true],
  ['a; b', false],
  ['a || b', false],
  ['a | tail && b', false],
  ['a && >&2 ; b', false],
])('in %j, whether b needs a', (line, expected) => {
  const steps = invocationsOf(line);
  expect(needs(steps.at(-1), steps[0], line)).toBe(expected);
});
