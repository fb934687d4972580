import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionFor, type Example } from '../../../src/guards/examples.ts';
import { Machine } from '../../../src/guards/machine.ts';
import { Attempt } from '../../../src/rules/attempt.ts';
import { breachesOf, type Rule } from '../../../src/rules/rule.ts';
import { against } from '../../../src/shell/file-change.ts';
import { project } from '../../support/project.ts';

function shop() {
  const box = project({
    'db/migrations/001.sql': 'create table a;\n',
    'db/seed.sql': '',
    'web/yarn.lock': '',
    'web/node_modules/x/yarn.lock': '',
    'src/a.ts': 'console.log(1);\n',
    'new/migrations/002.sql': '',
    'fix.diff': '--- a/db/migrations/001.sql\n+++ b/db/migrations/001.sql\n@@ -1 +1 @@\n-a\n+b\n',
  });
  symlinkSync('db/migrations', join(box.repo, 'shortcut'));
  symlinkSync('db/migrations/003.sql', join(box.repo, 'dangling'));
  const machine = new Machine({ cwd: box.repo, env: box.env, home: box.root });
  const site = machine.siteOf(machine.projectAt(box.repo));
  const stops = (rule: Rule, call: Exclude<Example, string>): boolean =>
    breachesOf(rule, new Attempt(actionFor(call, box.repo), site)).length > 0;
  const among = (rule: Rule, commands: string[], folder = '.'): string[] =>
    commands.filter((command) => stops(rule, { command, folder }));
  return { ...box, stops, among };
}

const MIGRATIONS: Rule = { kind: 'protect-path', glob: 'db/migrations/**' };
const FILE = 'db/migrations/001.sql';

test('a protected path is safe from what a command spells out', () => {
  const box = shop();
  const commands = [
    `rm ${FILE}`,
    `sudo rm -f -- "./${FILE}"`,
    `unlink ${box.repo}/${FILE}`,
    `rm ~/shop/${FILE}`,
    `rm "$HOME/shop/${FILE}"`,
    `rm $PWD/${FILE}`,
    'rm -rf db',
    'rm -rf db/',
    'rm -r .',
    'rm -rf ../shop',
    'rm -rf ..',
    'rm -rf *',
    'rm d*/m*/*.sql',
    'rm -r db/{seed.sql,migrations}',
    `rm src/../${FILE}`,
    'cd db && rm migrations/001.sql',
    'cd db/migrations; rm *',
    `(cd src); rm ${FILE}`,
    `cd src; cd -; rm ${FILE}`,
    `cd src && rm "$(git rev-parse --show-toplevel)/${FILE}"`,
    'env -C db rm -r migrations',
    `F=${FILE}; rm $F`,
    `for f in a ${FILE}; do rm $f; done`,
    `mv ${FILE} x`,
    'mv db old',
    `mv x ${FILE}`,
    'mv x.sql db/migrations',
    'cp -t db/migrations a b',
    `cp x ${FILE}`,
    'cp -r new/migrations db',
    'cp -r new/. db',
    'rsync -a new/ db',
    `ln -sf x ${FILE}`,
    `git rm ${FILE}`,
    'git -C db rm -r migrations',
    `git mv ${FILE} y`,
    'git apply fix.diff',
    'patch -p1 < fix.diff',
    `echo x > ${FILE}`,
    `echo x >> ${FILE}`,
    `> ${FILE}`,
    `make 2> ${FILE}`,
    `make &> ${FILE}`,
    `{ echo a; } > ${FILE}`,
    `bash -c ls > ${FILE}`,
    'cat > db/migrations/002.sql <<EOF\nx\nEOF',
    `echo x | sudo tee -a ${FILE}`,
    `sed -i s/a/b/ ${FILE}`,
    `sed -i.bak -e s/a/b/ ${FILE}`,
    `sed -i '' s/a/b/ ${FILE}`,
    `sed -Ei s/a/b/ ${FILE}`,
    `perl -pi -e s/a/b/ ${FILE}`,
    `truncate -s 0 ${FILE}`,
    `dd if=x of=${FILE}`,
    `sort -o ${FILE} x`,
    'find db -delete',
    'find . -name "0*.sql" -delete',
    'find db -name "*.sql" -exec rm {} +',
    'find db -type f | xargs rm',
    `echo ${FILE} | xargs sed -i s/a/b/`,
    `apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: ${FILE}\n*** End Patch\nEOF`,
    'rm shortcut/001.sql',
    'echo x > shortcut/new.sql',
    'echo x > dangling',
    'rm -r shortcut/',
  ];
  expect(box.among(MIGRATIONS, commands)).toEqual(commands);
  expect(box.among(MIGRATIONS, [`rm ../${FILE}`, `rm ${FILE}`], 'src')).toEqual([`rm ../${FILE}`]);
});

test('reading it, copying from it and changing its neighbours are allowed', () => {
  const commands = [
    `cat ${FILE}`,
    `cat ${FILE} > copy.sql`,
    `psql < ${FILE}`,
    `grep a ${FILE} 2>&1 >/dev/null`,
    `sed -n 1p ${FILE}`,
    `sed s/i/x/ ${FILE} > y`,
    `cp ${FILE} x`,
    'cp -r db backup',
    'rsync -an new/ db',
    'cp x.sql db',
    'cp src/a.ts .',
    'mv src/a.ts db/',
    `git add ${FILE}`,
    `git diff ${FILE}`,
    `git rm -n ${FILE}`,
    'git apply --check fix.diff',
    'rm db/seed.sql',
    'rm db/*.sql',
    'rm -rf src db2 /tmp/db',
    `cd /tmp && rm ${FILE}`,
    'rm shortcut dangling',
    'rm -rf "$BUILD/db"',
    'rm -rf ""',
    `echo "rm ${FILE}"`,
    `cat <<EOF\nrm ${FILE}\nEOF`,
    'find . -name "*.pyc" -delete',
    'find db -name "*.sql" | xargs cat',
    'find . -type d -empty -delete',
    'find . -name __pycache__ -exec rm -rf {} +',
    `touch -r ${FILE} x`,
    `sed -i "s|${FILE}|x|" src/a.ts`,
    `perl -Mstrict -ne print ${FILE}`,
  ];
  expect(shop().among(MIGRATIONS, commands)).toEqual([]);
});

test('restoring a protected file from Git changes it, and changing branch or unstaging does not', () => {
  const restoring = [
    `git checkout -- ${FILE}`,
    `git checkout ${FILE}`,
    `git checkout main ${FILE}`,
    `git checkout HEAD~1 -- src ${FILE}`,
    `git checkout --theirs ${FILE}`,
    'git checkout .',
    'git checkout -- db/',
    "git checkout -- 'db/migrations/*.sql'",
    'git -C db checkout migrations/',
    `git restore ${FILE}`,
    `git restore --source main ${FILE}`,
    `git restore -s HEAD~1 -SW ${FILE}`,
    `git restore --staged --worktree -- ${FILE}`,
    'cd db && git restore .',
    'cd src && git restore :/',
    `cd src && git checkout -- :/${FILE}`,
    `git show main:${FILE} > ${FILE}`,
  ];
  const others = [
    'git checkout main',
    'git checkout -',
    'git checkout db',
    'git checkout db/migrations/rework',
    'git checkout -b db',
    'git checkout -b db/migrations origin/db',
    'git checkout --track origin/db',
    'git switch db',
    'git checkout main --',
    'git checkout -- src db/seed.sql',
    'git checkout db -- src',
    'git restore --source db src',
    `git restore --staged ${FILE}`,
    'git restore -S .',
    'cd src && git restore .',
    "git restore -- . ':!db'",
    "git checkout -- . ':(exclude)db/migrations'",
    'git restore --help',
  ];
  expect(shop().among(MIGRATIONS, [...restoring, ...others])).toEqual(restoring);
});

test("a path in a container or on another machine is not the project's", () => {
  const commands = [`docker exec web rm ${FILE}`, `ssh host rm ${FILE}`, `aws s3 rm ${FILE}`, `dotenv -- rm ${FILE}`];
  expect(shop().among(MIGRATIONS, commands)).toEqual([`dotenv -- rm ${FILE}`]);
});

test('with existing files only, a new one can be written and corrected until it is committed', () => {
  const box = shop();
  box.commit();
  box.put('db/migrations/002.sql', 'create tabel b;\n');
  const stopped = [`echo x >> ${FILE}`, 'rm -r db/migrations'];
  const allowed = [
    'echo x > db/migrations/003.sql',
    'sed -i s/tabel/table/ db/migrations/002.sql',
    'rm db/migrations/002.sql',
    'mkdir -p db/migrations/004 && touch db/migrations/004/up.sql',
  ];
  expect(box.among({ ...MIGRATIONS, existingOnly: true }, [...stopped, ...allowed])).toEqual(stopped);
  expect(box.among({ ...MIGRATIONS, newOnly: true }, [...stopped, ...allowed])).toEqual([allowed[0], allowed[3]]);
});

test('a folder may be deleted unless a protected file of the project is in it', () => {
  const commands = ['rm -rf web', 'rm -rf web/node_modules', 'rm -rf src', 'rm web/*'];
  expect(shop().among({ kind: 'protect-path', glob: '*.lock' }, commands)).toEqual(['rm -rf web', 'rm web/*']);
});

test("a path is protected in each of the project's worktrees, and not in another project", () => {
  const box = shop();
  box.commit();
  const edit = (top: string) => ({ path: join(top, FILE) });
  for (const top of [join(box.root, 'beside'), join(box.repo, '.claude/worktrees/inner')]) {
    box.git(['worktree', 'add', '-q', '--detach', top]);
    expect(box.stops(MIGRATIONS, edit(top))).toBe(true);
  }
  box.git(['init', '-q', join(box.root, 'other')]);
  expect(box.stops(MIGRATIONS, edit(join(box.root, 'other')))).toBe(false);
});

const LOGGING: Rule = { kind: 'forbid-text', pattern: 'console\\.log\\(', paths: ['src/'] };

test('text is forbidden in the lines that a command adds under the paths', () => {
  const box = shop();
  const adding = [
    'echo "console.log(1);" >> src/a.ts',
    'cat > src/b.ts <<EOF\nconsole.log(1);\nEOF',
    "printf 'a\\nconsole.log(2)' | tee src/a.ts",
    "sed -i 's/info(/console.log(/' src/a.ts",
    "sed -i '1a console.log(2)' src/a.ts",
    '{ echo "console.log(2)"; } > src/b.ts',
  ];
  const others = [
    'cat > src/a.ts <<EOF\nfirst();\n  console.log(1);\nEOF',
    'echo "console.log(1)" > scripts/a.ts',
    'grep "console.log(" src/a.ts > src/found',
    "sed -i 's/console.log(/info(/' src/a.ts",
    "sed -i '/console.log(/d' src/a.ts",
    'node -e "console.log(1)"',
  ];
  expect(box.among(LOGGING, [...adding, ...others])).toEqual(adding);
});

test('replacements add the same lines as writing their result whole', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 12 });
  const replacement = fc.record({
    before: fc.constantFrom('a', 'b\n', '\na', 'aa'),
    after: text,
    everywhere: fc.boolean(),
  });
  fc.assert(
    fc.property(text, fc.array(replacement, { minLength: 1, maxLength: 3 }), (original, replacements) => {
      let content = original;
      for (const { before, after, everywhere } of replacements) {
        fc.pre(content.includes(before));
        content = everywhere ? content.replaceAll(before, after) : content.replace(before, after);
      }
      const added = (edit: object): string[] =>
        against({ kind: 'edit', path: 'a', added: '', ...edit }, original)
          .added.split('\n')
          .sort();
      expect(added({ replacements })).toEqual(added({ content }));
    }),
    { seed: 4, numRuns: 500 },
  );
});
