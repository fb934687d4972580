import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/errors.ts';
import { BadCorpusOptions, type CorpusOptions, makeCorpus } from './corpus.ts';

const USAGE = 'usage: tsx bench/corpus/make-corpus.ts OUT_HOME [--mb 100] [--seed 1] [--now ISO] [--days 60]';

function parseCommandLine(): [home: string, options: CorpusOptions] {
  const option = { type: 'string' } as const;
  const given = (text: string | undefined, parse: (text: string) => number = Number): number | undefined =>
    text === undefined ? undefined : parse(text);
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { mb: option, seed: option, days: option, now: option },
    });
    const [home] = positionals;
    if (!home || positionals.length > 1) throw new Error('Name one folder to write to');
    const { mb, seed, days, now } = values;
    return [home, { mb: given(mb), seed: given(seed), days: given(days), now: given(now, Date.parse) }];
  } catch (error) {
    throw new BadCorpusOptions(messageOf(error));
  }
}

try {
  console.log(JSON.stringify(makeCorpus(...parseCommandLine())));
} catch (error) {
  if (!(error instanceof BadCorpusOptions)) throw error;
  process.stderr.write(`${error.message}\n${USAGE}\n`);
  process.exitCode = 2;
}
