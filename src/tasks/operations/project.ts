import * as v from 'valibot';
import { flag, text } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { none } from './inputs.ts';

const words = (placeholder: string, description: string) =>
  v.pipe(v.array(v.string()), v.description(description), v.metadata({ placeholder }));

export const projectOperations: Operation[] = [
  defineOperation({
    name: 'scripts',
    minor: true,
    summary: "List the project's own scripts, or run one.",
    details:
      'They are the executable files in reins/scripts, or in [scripts].dir. One runs at the top of the project, gets everything after its name, and gives reins its exit code.',
    input: v.object({
      name: v.optional(text('NAME', 'The script to run. Its extension can be left out.')),
      args: v.optional(words('ARGUMENT…', 'For the script.'), []),
    }),
    positionals: ['name', 'args'],
    passesOn: true,
    examples: ['reins scripts', 'reins scripts seed --rows 100'],
    load: () => import('../commands/scripts.ts'),
  }),
  defineOperation({
    name: 'map',
    minor: true,
    summary: "List the pages of the project's map.",
    details: 'The map is the Markdown in reins/map, or in [map].dir.',
    input: none,
    examples: ['reins map'],
    load: async () => (await import('../../map/reading.ts')).list,
  }),
  defineOperation({
    name: 'map show',
    minor: true,
    summary: 'Print one page.',
    input: v.object({ page: text('PAGE', 'Its path, with or without .md. A folder stands for its README.') }),
    positionals: ['page'],
    examples: ['reins map show billing/refunds'],
    load: async () => (await import('../../map/reading.ts')).show,
  }),
  defineOperation({
    name: 'map search',
    minor: true,
    summary: 'Find the pages that have all of some words.',
    input: v.object({ query: words('WORD…', 'What to look for.') }),
    positionals: ['query'],
    examples: ['reins map search refund limit'],
    load: () => import('../../map/search.ts'),
  }),
  defineOperation({
    name: 'map export',
    minor: true,
    summary: 'Join the published pages into one Markdown text.',
    details: 'It leaves out folders that start with _, pages with "publish: false" and pages that Git ignores.',
    input: v.object({
      file: v.optional(text('FILE', 'The file to write. Default: standard output.')),
      overwrite: flag('Replace the file if it exists.'),
    }),
    positionals: ['file'],
    examples: ['reins map export', 'reins map export handbook.md'],
    load: () => import('../../map/export.ts'),
  }),
  defineOperation({
    name: 'map check',
    minor: true,
    summary: 'Fail on dead links and other faults in the map, as done does.',
    details:
      'It also checks anchors, front matter, examples of reins commands and the names of skills. It uses no network.',
    input: none,
    examples: ['reins map check'],
    load: () => import('../../map/check.ts'),
  }),
];
