import { TESTED_VERSIONS } from '../../src/clients/version.ts';

/** What a page of the manual can ask for with `@name`: things that happen in the shop and are no command. */
export const SCENES = {
  'claude-is-installed': (box) => box.program('claude', `console.log('${TESTED_VERSIONS.claude[0]}')`),
  async 'a-week-of-work'(box) {
    for (let day = 1; day <= 6; day += 0.5)
      box.claude(-day, (session) => session.user('Seed the database.').bash('python3 seed.py', 'Seeded.'));
    for (const command of ['npm install dayjs', 'cd web && npm i -D vitest']) {
      box.wait(3);
      const attempt = { session_id: command, cwd: box.repo, tool_name: 'Bash', tool_input: { command } };
      await box.screen('hook claude PreToolUse', { input: [attempt] });
    }
    box.wait(0.5);
  },
  'forgotten-changelog'(box) {
    const reminders = ['You forgot the changelog.', 'Please add a changelog entry too.', 'Update the changelog.'];
    for (const [index, reminder] of reminders.entries())
      box.claude(1.5 - index / 2, (session) =>
        session
          .user(`Add a filter by ${['price', 'colour', 'size'][index]}.`)
          .edit('src/search.js')
          .say('The filter is in place.')
          .user(reminder)
          .edit('CHANGELOG.md', '- A new filter.')
          .say('Added.'),
      );
  },
  'silenced-types'(box) {
    for (const [index, name] of ['cart', 'order', 'coupon'].entries())
      box.claude(1.5 - index / 2, (session) =>
        session.user(`Fix the type errors in ${name}.ts.`).edit(`src/${name}.ts`, `send((${name} as any).total);`),
      );
  },
  'a-password': (box) =>
    box.claude(1, (session) =>
      session.user('Check the staging database.').bash('psql postgres://app:Vq7tLx92mKd4@db.example.com/shop', 'ok'),
    ),
  'an-hour-later': (box) => box.wait(1 / 24),
  'work-on-coupons'(box) {
    const work = (session) =>
      session
        .user('Take ten per cent off.')
        .edit('src/coupon.js')
        .bash('pnpm test', 'Tests  42 passed (42)')
        .say('All tests pass.');
    box.claude(0, work, 'shop.worktrees/coupons');
    box.wait(1 / 24);
  },
};
