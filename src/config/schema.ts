import * as v from 'valibot';
import { TASK_COLLECTIONS, TASK_TABLES } from './task-schema.ts';
import { about, listOf, pathInProject, pattern, toggle, word } from './values.ts';

// The shape of reins.toml. The published JSON Schema comes from here.

export const CONFIG_VERSION = 1;

export const TABLES = {
  project: v.object({
    agents: about(
      listOf(word),
      'The agents that reins is set up in: claude, codex, gemini, opencode, copilot, cursor.',
    ),
    record_logbook: about(toggle, 'Keep the timings and outcomes that `reins patterns` reads. Default: true.'),
    brief: about(pathInProject, 'What the project is for. Agents are told of it. Default: reins/brief.md.'),
    todo: about(pathInProject, 'The list of deferred work. Agents are told of it. Default: reins/TODO.md.'),
  }),
  instructions: v.object({
    sources: about(
      v.pipe(listOf(pathInProject), v.nonEmpty('must name a file')),
      'The files that are compiled for every agent, in order. Default: reins/instructions.md.',
    ),
    generate: about(toggle, 'Generate AGENTS.md, CLAUDE.md and GEMINI.md wholly, in place of one marked block.'),
  }),
  skills: v.object({
    dir: about(pathInProject, "The folder of the project's own skills. Default: reins/skills."),
    exclude: about(listOf(word), 'Skills that the agents do not get.'),
  }),
  map: v.object({
    dir: about(pathInProject, 'The folder of Markdown pages whose links `reins done` checks. Default: reins/map.'),
  }),
  scripts: v.object({
    dir: about(pathInProject, 'The folder of the programs that `reins scripts` runs. Default: reins/scripts.'),
  }),
  hooks: v.object({
    homework: about(toggle, 'Save a homework draft when a session ends. Default: false.'),
  }),
  homework: v.object({
    repo: about(v.string('must be text, such as "owner/name"'), 'The GitHub repository that issues are filed in.'),
    lang: about(v.picklist(['en', 'ko'], 'must be "en" or "ko"'), 'The language of findings and drafts.'),
  }),
  ...TASK_TABLES,
};

/** Tables whose keys the project chooses, each with the shape of one entry. */
export const COLLECTIONS = {
  ...TASK_COLLECTIONS,
  generated: v.object(
    {
      paths: v.pipe(listOf(pattern), v.description('The generated files: folders ending in /, patterns or paths.')),
      run: about(word, 'The command that generates them.'),
      linguist_generated: about(toggle, 'Have GitHub fold them in diffs. Default: false.'),
    },
    'must be a table with "paths"',
  ),
};

/** The whole file. Unknown keys fail here, so that an editor marks them; reins itself only warns. */
export const strictConfig = (): v.GenericSchema =>
  v.strictObject({
    version: about(v.literal(CONFIG_VERSION), 'The format of this file.'),
    ...Object.fromEntries(
      Object.entries(TABLES).map(([name, { entries }]) => [name, v.optional(v.strictObject(entries))]),
    ),
    ...Object.fromEntries(
      Object.entries(COLLECTIONS).map(([name, entry]) => [
        name,
        v.optional(v.record(v.string(), 'entries' in entry ? v.strictObject(entry.entries) : entry)),
      ]),
    ),
  });
