import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { corrected, DAY, finding, ISSUE, overclaim, person, REPO, workshop } from './support.ts';

const FILE_IT = ['homework', ...REPO, '--yes'];

async function drafted(gh = {}) {
  const shop = workshop();
  const session = overclaim(shop.session());
  session.save(shop);
  const filed = gh && shop.gh(gh);
  const { draft } = await shop.ask(['homework']);
  const submit = (args, options) => shop.ask(['homework', 'submit', draft, ...REPO, ...args], options);
  return { shop, session, draft, filed, submit };
}

describe('confirmation', () => {
  test('exactly the previewed text is filed, even if the draft changes while the person reads', async () => {
    const { shop, draft, filed } = await drafted();
    const saved = readFileSync(draft, 'utf8');
    const terminal = person(() => {
      writeFileSync(draft, '# Swapped\n\nSomething else.\n');
      return true;
    });
    expect(await shop.ask(['homework', ...REPO], { terminal })).toMatchObject({ issue: ISSUE, filing: 'filed' });
    const [{ args, input }] = filed();
    const title = args[5];
    expect(args).toEqual(['issue', 'create', ...REPO, '--title', title, '--body-file', '-']);
    expect(terminal.shown).toEqual([`Repository: acme/feedback\nTitle: ${title}\n\n${input.trimEnd()}`]);
    expect(`# ${title}\n\n${input}`).toBe(saved);
  });

  test('a person who declines files nothing, and can come back to it', async () => {
    const { shop, filed } = await drafted();
    const result = await shop.ask(['homework', ...REPO], { terminal: person(false) });
    expect(result).toMatchObject({ status: 0, issue: null, filing: 'declined' });
    expect(filed()).toEqual([]);
    expect((await shop.ask(result.next.command.split(' ').slice(1), { terminal: person(true) })).issue).toBe(ISSUE);
  });

  test('with no terminal and no --yes it is exit 2, whatever is piped in', async () => {
    const { shop, draft, filed } = await drafted();
    for (const args of [[], ['submit', draft]]) {
      const result = shop.json(['homework', ...args, ...REPO], { input: 'y\n' });
      expect(result).toMatchObject({ error: 'confirmation_required', status: 2 });
      expect(result.next.command).toMatch(/^reins homework submit \w{8} --repo acme\/feedback --dry-run$/);
    }
    expect(filed()).toEqual([]);
    expect(existsSync(join(shop.data, 'filed.jsonl'))).toBe(false);
  });

  test('--dry-run wins over --yes, and does not hand --yes on', async () => {
    const { shop, filed, submit } = await drafted();
    for (const result of [await shop.ask([...FILE_IT, '--dry-run']), await submit(['--yes', '--dry-run'])]) {
      expect(result).toMatchObject({ status: 0, issue: null });
      expect(result.next.command).toMatch(/^reins homework submit \w{8} --repo acme\/feedback$/);
    }
    expect(filed()).toEqual([]);
  });

  test('the record says when an agent relayed the decision', async () => {
    const { shop, submit } = await drafted();
    await submit(['--yes'], { env: { CLAUDECODE: '1' } });
    const last = readFileSync(join(shop.data, 'filed.jsonl'), 'utf8').trim().split('\n').at(-1);
    expect(JSON.parse(last)).toMatchObject({ v: 1, state: 'filed', url: ISSUE, relayedBy: 'claude' });
  });

  test.each([
    ['PUBLIC', [expect.stringContaining('is PUBLIC')]],
    ['PRIVATE', []],
    ['', [expect.stringContaining('could not say who can see')]],
  ])('the preview for visibility "%s"', async (visibility, cautions) => {
    const { submit } = await drafted({ visibility });
    const terminal = person(false);
    const { preview } = await submit([], { terminal });
    expect(preview.cautions).toEqual(cautions);
    expect(terminal.shown[0].endsWith(preview.cautions.join(''))).toBe(true);
    expect(terminal.questions[0].includes('public')).toBe(visibility === 'PUBLIC');
  });

  test('the preview says when other projects are quoted', async () => {
    const { shop } = await drafted();
    corrected(shop.session({ cwd: '/srv/other' })).save(shop);
    const terminal = person(false);
    await shop.ask(['homework', '--all-projects', ...REPO], { terminal });
    expect(terminal.shown[0]).toContain('quotes the sessions of 2 projects');
  });
});

describe('the repository', () => {
  test("is never guessed from the project's remote", async () => {
    const { shop, draft, filed } = await drafted();
    shop.git(['remote', 'add', 'origin', 'https://github.com/acme/shop.git']);
    expect((await shop.ask(['homework'], { terminal: person(true) })).filing).toBe('not-requested');
    for (const args of [[], ['submit', draft]])
      expect(await shop.ask(['homework', ...args, '--yes'])).toMatchObject({ error: 'no_repository', status: 1 });
    expect(filed()).toEqual([]);
  });

  test('in reins.toml makes a terminal ask once, and a script only report', async () => {
    const { shop, filed } = await drafted();
    shop.writeInRepo('reins.toml', '[homework]\nrepo = "acme/feedback"\n');
    expect(await shop.ask(['homework'])).toMatchObject({ status: 0, filing: 'not-requested' });
    const terminal = person(true);
    expect((await shop.ask(['homework'], { terminal })).filing).toBe('filed');
    expect(await shop.ask(['homework'], { terminal })).toMatchObject({ status: 0, filing: 'already-filed' });
    expect([terminal.questions.length, filed().length]).toEqual([1, 1]);
  });

  test.each([
    ['https://www.github.com/acme/feedback/', 'acme/feedback'],
    ['git@github.com:acme/feedback.git', 'acme/feedback'],
    ['https://git.example.com/acme/feedback', 'git.example.com/acme/feedback'],
  ])('may be given as %s', async (given, repo) => {
    const { submit } = await drafted(null);
    expect((await submit(['--repo', given, '--dry-run'])).preview.repo).toBe(repo);
  });

  test('that is no repository is refused, with where it was given', async () => {
    const { shop } = await drafted(null);
    for (const repo of ['feedback', '-x/y', 'acme/..', 'acme/feed back'])
      expect((await shop.ask(['homework', `--repo=${repo}`])).detail).toMatch(/^--repo: .* OWNER\/NAME/);
    shop.writeInRepo('reins.toml', '[homework]\nrepo = "feedback"\n');
    expect(await shop.ask(['homework'])).toMatchObject({ status: 1, detail: expect.stringContaining('reins.toml') });
  });
});

describe('never twice', () => {
  test('not on another day, in another language, under another spelling, after an edit, or as a copy', async () => {
    const { shop, draft, filed, submit } = await drafted();
    await submit(['--yes']);
    const copy = shop.write('copy.md', readFileSync(draft, 'utf8').replaceAll('\n', '\r\n'));
    const editedCopy = shop.write(basename(draft), '# Edited\n\nOther words.\n');
    writeFileSync(draft, '# Edited\n\nShorter.\n');
    const results = [
      await shop.ask(FILE_IT, { now: () => Date.now() + DAY }),
      await shop.ask([...FILE_IT, '--lang', 'ko']),
      await submit(['--repo', 'https://github.com/ACME/Feedback', '--yes', '--retry']),
      await shop.ask(['homework', 'submit', copy, ...REPO, '--yes']),
      await shop.ask(['homework', 'submit', editedCopy, ...REPO, '--yes']),
    ];
    for (const result of results)
      expect(result).toMatchObject({ error: 'already_filed', status: 2, detail: expect.stringContaining(ISSUE) });
    expect(filed()).toHaveLength(1);
  });

  test('not by racing runs', async () => {
    const { shop, filed } = await drafted({ create: `setTimeout(() => console.log('${ISSUE}'), 300)` });
    const results = await Promise.all([1, 2, 3].map(() => shop.start(FILE_IT)));
    expect(results.map(({ error }) => error ?? 'filed').sort()).toEqual(['already_filed', 'already_filed', 'filed']);
    expect(filed()).toHaveLength(1);
  });

  test('not when another run files it while the person reads', async () => {
    const { filed, submit } = await drafted();
    const terminal = person(async () => (await submit(['--yes'])).ok);
    expect((await submit([], { terminal })).error).toBe('already_filed');
    expect(filed()).toHaveLength(1);
  });

  test('not when gh fails after it has made the issue', async () => {
    const { submit } = await drafted({ create: `console.log('${ISSUE}'); process.exitCode = 1` });
    expect((await submit(['--yes'])).issue).toBe(ISSUE);
    expect((await submit(['--yes'])).error).toBe('already_filed');
  });

  test.each([
    "process.kill(process.pid, 'SIGKILL')",
    "console.error('HTTP 502: Bad Gateway'); process.exit(1)",
    `console.error('Post "https://api.github.com/graphql": unexpected EOF'); process.exit(1)`,
    "console.error('GraphQL: Something went wrong while executing your query'); process.exit(1)",
  ])('not after gh ended with no answer, until the person has looked: %s', async (create) => {
    const { shop, filed, submit } = await drafted({ create });
    expect((await submit(['--yes'])).detail).toContain('may or may not exist');
    shop.gh();
    expect(await submit(['--yes'])).toMatchObject({ error: 'filing_uncertain', status: 2 });
    expect(filed()).toHaveLength(1);
    expect((await submit(['--yes', '--retry'])).issue).toBe(ISSUE);
  });

  test('a draft with something new can be filed, with a caution; so can the same one elsewhere', async () => {
    const { shop, session, submit } = await drafted();
    await submit(['--yes']);
    expect((await submit(['--repo', 'acme/other', '--yes'])).issue).toBe(ISSUE);
    corrected(session).save(shop);
    const { filing, warnings } = await shop.ask(FILE_IT);
    expect(filing).toBe('filed');
    expect(warnings).toEqual([`Of 2 occurrences in this draft, 1 can already be found in ${ISSUE}.`]);
  });
});

describe('when it cannot be filed', () => {
  const expectManualWay = ({ status, detail }, draft) => {
    expect(status).toBe(1);
    expect(detail).toContain(`The draft is kept at ${draft}`);
    expect(detail).toContain('https://github.com/acme/feedback/issues/new');
    expect(existsSync(draft)).toBe(true);
  };

  test('without gh, the draft is kept and nobody is asked in vain', async () => {
    const { draft, submit } = await drafted(null);
    const terminal = person(true);
    for (const result of [await submit(['--yes']), await submit([], { terminal })]) {
      expect(result.error).toBe('gh_missing');
      expectManualWay(result, draft);
    }
    expect(terminal.questions).toEqual([]);
  });

  test.each(['HTTP 403: Forbidden', 'error connecting to api.github.com', "the 'a/b' repository has disabled issues"])(
    'after "%s" no issue exists, so a later attempt needs no --retry',
    async (said) => {
      const { shop, draft, submit } = await drafted({ create: `console.error("${said}"); process.exit(1)` });
      expectManualWay(await submit(['--yes']), draft);
      shop.gh();
      expect((await submit(['--yes'])).issue).toBe(ISSUE);
    },
  );

  test("gh's own reason is passed on, without secrets, and a later attempt works", async () => {
    const token = `gh${'o_'}${'Zq8x'.repeat(9)}`;
    const { shop, draft, submit } = await drafted({ create: `console.error('HTTP 401 ${token}'); process.exit(4)` });
    const result = await submit(['--yes']);
    expect(result.detail).toContain('HTTP 401 [redacted github-token]');
    expectManualWay(result, draft);
    shop.gh();
    expect((await submit(['--yes'])).issue).toBe(ISSUE);
  });
});

describe('an edited draft', () => {
  const CLEAN = '# Café notes\n\nOne line.\n\n- Another.\n';

  test.each([
    ['as it is', CLEAN],
    ['with CRLF and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['as UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['with blank lines around it', `\n\n${CLEAN}\n\n`],
    ['with other spaces in its title and no last line end', '#\u00a0Café  notes \n \nOne line.\n\n- Another.'],
  ])('saved %s gives the same issue', async (_, content) => {
    const shop = workshop();
    const result = await shop.ask(['homework', 'submit', shop.write('notes.md', content), ...REPO, '--dry-run']);
    expect(result.preview).toMatchObject({ title: 'Café notes', body: 'One line.\n\n- Another.\n' });
  });

  test.each([
    ['', 'must start with "# "'],
    ['No title.\n\nBody.', 'must start with "# "'],
    ['# No body\n\n', 'have a body'],
    [`# Long\n\n${'word '.repeat(14_000)}`, 'too long for GitHub'],
    [Buffer.from(CLEAN, 'latin1'), 'line 1 has a character that is not UTF-8'],
  ])('that cannot be filed says why (%#)', async (content, reason) => {
    const shop = workshop();
    const result = await shop.ask(['homework', 'submit', shop.write('notes.md', content), ...REPO, '--yes']);
    expect(result).toMatchObject({ error: 'bad_draft', status: 1, detail: expect.stringContaining(reason) });
  });

  test('is filed as edited, but without a secret that was pasted in', async () => {
    const { draft, filed, submit } = await drafted();
    writeFileSync(draft, `# Mine\n\nIt printed PASSWORD=${'hT4m'}${'Wq9z'}\n`);
    await submit(['--yes']);
    expect(filed()[0].input).toBe('It printed PASSWORD=[redacted password]\n');
  });

  test('that was copied elsewhere is the one that next names', async () => {
    const { shop, draft } = await drafted(null);
    const copy = shop.write(basename(draft), CLEAN);
    expect((await shop.ask(['homework', 'submit', copy, ...REPO, '--dry-run'])).next.command).toContain(copy);
  });
});

test("a title reaches GitHub without the draft's Markdown escapes", async () => {
  const { shop, filed } = await drafted();
  await shop.add([finding({ severity: 'critical', title: 'Broke <Cart> and [id].ts' })]);
  await shop.ask(FILE_IT);
  expect(filed()[0].args[5]).toMatch(/ — Broke <Cart> and \[id\]\.ts$/);
});

test('an unknown draft says where drafts are', async () => {
  const shop = workshop();
  const result = await shop.ask(['homework', 'submit', '0badf00d', ...REPO]);
  expect(result).toMatchObject({ error: 'unknown_draft', status: 1, detail: expect.stringContaining(shop.data) });
});
