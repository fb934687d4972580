/** What a page of the manual can ask for with `@name`: things that happen in the shop and are no command. */
export const SCENES = {
  'an-hour-later': (box) => box.wait(1 / 24),
};
