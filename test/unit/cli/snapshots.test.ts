import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { NO_PYTHON, shop, shopWithHistory } from '../../support/shop.ts';

// Output that the manual does not show, in test/snapshots. After a change that you meant, rewrite it and read the diff:
//   npx vitest run test/unit/cli/snapshots.test.ts --update

/** Opens an audit of two files, and takes it to the end of its first pass. */
async function audit(box) {
  await box.must('ponder start "the shop" --lens code --slug shop');
  await box.must('ponder predict --churn 0.3 --claim "Money is the risk."');
  const units = ['cart', 'retry'].map((name) => ({ id: `u.${name}`, label: `${name}.js`, path: `src/${name}.js` }));
  await box.must('ponder units --stdin', { input: units });
  const common = { dimension: 'correctness', confidence: 0.8, effort: 's' };
  const findings = [
    {
      unit: 'u.cart',
      title: 'Half a cent can round down',
      detail: '1.005 * 100 is just under 100.5.',
      score: 2,
      severity: 'must',
      evidence: ['src/cart.js:2'],
      quote: 'Math.round(price * count * 100)',
      recommendation: 'Keep prices in whole cents.',
    },
    {
      unit: 'u.retry',
      title: 'The wait has no upper limit',
      detail: 'The twentieth attempt waits twelve days.',
      score: 3,
      severity: 'should',
      evidence: ['src/retry.js:2'],
      quote: 'a line that is not there',
      recommendation: 'Wait a minute at most.',
    },
  ];
  await box.must('ponder grade --stdin', { input: findings.map((finding) => ({ ...common, ...finding })) });
  await box.must('ponder deliberate --skip --why "There are only two files."');
  await box.must('ponder delta --stdin', { input: [] });
}

test('help, and a project with no history', async () => {
  const box = shop();
  await box.snapshot('help', '--help', '--help --all');
  await box.snapshot('inbox-empty', '');
});

test('from proposals to notes and guards that are at work', async () => {
  const box = shopWithHistory();
  box.setClock(1);
  await box.must('dream');
  const { proposals } = await box.must('review list');
  const oneOfEachKind = ['guard', 'preference', 'failure'].map((kind) => proposals.find((one) => one.kind === kind));
  await box.snapshot('review-show', ...oneOfEachKind.map(({ id }) => `review show ${id}`));

  await box.must('setup --agents claude --yes');
  await box.must(`review accept ${proposals.map(({ id }) => id).join(' ')} --yes`);
  const attempt = { session_id: 's', cwd: box.repo, tool_name: 'Bash', tool_input: { command: 'npm install zod' } };
  await box.screen('hook claude PreToolUse', { input: [attempt] });
  for (const daysAgo of [0.9, 0.8, 0.7, 0.6, 0.5])
    box.claude(daysAgo, (session) => session.user('Seed the database.').bash(...NO_PYTHON));
  box.setClock(0);
  await box.snapshot('inbox-guarded', '');
  await box.snapshot('memory-list', 'memory list');
  await box.snapshot('guard-list', 'guard list');
  await box.snapshot('efficacy', 'efficacy');
});

test('an inbox with mistakes, proposals, an audit and tasks', async () => {
  const box = shopWithHistory();
  await box.must('dream');
  for (const name of ['coupons', 'refunds']) {
    await box.must(`start --name ${name}`);
    box.commit(`Add ${name}`, { [`src/${name}.js`]: 'export {};\n' }, `shop.worktrees/${name}`);
  }
  await box.must('done', { folder: 'shop.worktrees/coupons' });
  await audit(box);
  await box.snapshot('inbox', '');
});

test('setup and doctor', async () => {
  const box = shopWithHistory();
  await box.snapshot('setup-dry-run', 'setup --agents claude,codex,gemini,opencode,copilot,cursor --dry-run');
  await box.snapshot('doctor-before-setup', 'doctor');
});

test('an audit', async () => {
  const box = shop();
  await audit(box);
  await box.snapshot('ponder-judge', 'ponder judge');
  await box.snapshot('ponder-status', 'ponder status');
  const written = await box.screen('ponder report');
  const report = readFileSync(join(box.repo, '.ponder/shop/report.md'), 'utf8');
  await box.matches('ponder-report', written, `$ cat .ponder/shop/report.md\n${report}`);
});

test('the demo', async () => {
  const box = shop();
  // Its commits hold what setup writes, so their ids change with every word of that.
  const shown = await box.screen('demo');
  await box.matches('demo', shown.replace(/(Proof of|on main as) [0-9a-f]{10}/g, '$1 COMMIT'));
});
