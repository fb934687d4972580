/** What a page of the manual can ask for with `@name`: things that happen in the shop and are no command. */
export const SCENES = {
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
