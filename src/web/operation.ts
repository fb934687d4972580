import * as v from 'valibot';
import { flag, wholeNumber } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';

export const uiOperation = defineOperation({
  name: 'ui',
  summary: 'Open the inbox as a local page, to review, look into mistakes and land tasks.',
  details:
    'It listens on 127.0.0.1 until you end it with Ctrl-C. Its address holds a new token each time, and whoever has that can decide for you.',
  input: v.object({
    port: v.optional(wholeNumber('N', 'The port to listen on. Default: any free one.', 0, 65_535), 0),
    noOpen: flag('Print the address, and open no browser.'),
  }),
  examples: ['reins ui', 'reins ui --no-open --port 4790'],
  load: () => import('./ui.ts'),
});
