// npm run picture: remakes docs/rules.png and docs/inbox.png from an invented history. It needs chromium on the PATH.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { BOOKKEEPER } from '../src/git/repository.ts';
import { inventHistory } from './invented-history.ts';
import { terminalPage } from './terminal-page.ts';

const REINS = resolve('dist/reins.js');
const RULES = `# shop

- Use pnpm, never npm.
- After making changes, always run \`pnpm test\`.
- Never bypass Git hooks with \`--no-verify\`.
- Never force-push without asking.
- Never edit existing migrations.
- Always keep prices in whole cents.
`;
const COLUMNS = 100;
/** Makes reins print as it does at a terminal, in colour. */
const AS_TERMINAL = `data:text/javascript,Object.assign(process.stdout, { isTTY: true, columns: ${COLUMNS} })`;
const { PATH = '' } = process.env;

const executablePath = PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);
if (!executablePath) throw new Error('There is no chromium on the PATH.');

const home = realpathSync(mkdtempSync(join(tmpdir(), 'reins-picture-')));
const options = { cwd: join(home, 'shop'), env: { ...BOOKKEEPER, PATH, HOME: home, PONDER_OCA: 'off' } };
execFileSync('git', ['init', '--quiet', options.cwd], { env: options.env });
execFileSync('git', ['remote', 'add', 'origin', 'https://example.com/acme/shop'], options);
writeFileSync(join(options.cwd, 'AGENTS.md'), RULES);
writeFileSync(join(options.cwd, 'CLAUDE.md'), '@AGENTS.md\n');
execFileSync('git', ['add', '.'], options);
execFileSync('git', ['commit', '--quiet', '--message=Write the rules down', '--date=7 weeks ago'], options);
inventHistory(home, options.cwd, Date.now());
const report = execFileSync(process.execPath, ['--import', AS_TERMINAL, REINS, 'rules'], options).toString();
execFileSync(process.execPath, [REINS, 'dream'], options);

const server = spawn(process.execPath, [REINS, 'ui', '--json'], options);
try {
  const [line] = await once(createInterface(server.stdout), 'line');
  await using browser = await chromium.launch({ executablePath, args: ['--disable-lcd-text'] });
  const terminal = await browser.newPage({ deviceScaleFactor: 2 });
  // The summary, and the rule that is broken most.
  const top = report.split('\n\n').slice(0, 2).join('\n\n');
  await terminal.setContent(terminalPage('reins rules', `${top}\n…`, COLUMNS));
  await terminal.locator('pre').screenshot({ path: 'docs/rules.png', omitBackground: true });

  const page = await browser.newPage({ viewport: { width: 1240, height: 780 }, deviceScaleFactor: 1.25 });
  await page.goto(`${JSON.parse(line).url}#/rules`);
  await page.getByRole('link', { name: /Use pnpm/ }).click();
  await page.locator('.side .count').first().waitFor();
  await page.screenshot({ path: 'docs/inbox.png' });
} finally {
  server.kill();
  rmSync(home, { recursive: true, force: true });
}
