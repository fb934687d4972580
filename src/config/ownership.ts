import { STATE_FOLDER } from '../git/git.ts';
import { CLAIMS_FOLDER } from './owned/claims.ts';
import { GATE_ROWS } from './owned/gate.ts';
import { GUARD_ROWS } from './owned/guards.ts';
import { OPERATION_ROWS } from './owned/operations.ts';
import { type Owned, type Row, rows } from './owned/row.ts';
import { TASK_ROWS } from './task-ownership.ts';

export type { Area, Owned } from './owned/row.ts';

// Everything that reins writes, apart from each client's files, which its wiring lists. A new record needs a row here.

export const PATHS = {
  config: 'reins.toml',
  instructions: 'reins/instructions.md',
  skills: 'reins/skills',
  brief: 'reins/brief.md',
  todo: 'reins/TODO.md',
  map: 'reins/map',
  scripts: 'reins/scripts',
  adopted: 'reins/adopted',
  saved: 'reins/saved',
  receipt: 'reins/installed.json',
  schema: 'reins/reins.schema.json',
} as const;

/** From Git's common directory. */
export const STATE = {
  folder: STATE_FOLDER,
  lock: 'reins/footprint.lock',
  compiled: 'reins/compiled.json',
  localSettings: 'reins/local-settings.json',
  releaseCheck: 'reins/release-check.json',
  sweep: 'reins/temp-artifact-sweep',
  crash: 'reins/crash',
} as const;

/** From the private records' folder. */
export const USER_STATE = { receipt: 'installed.json', lock: 'installed.lock' } as const;

export const MERGE_DRIVER = 'reins-generated';
export const SETUP_BRANCH = 'reins-setup';

/** The files at a project's top that may hold the compiled instructions. */
export const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'AGENTS.override.md'];

/** What a project's settings change in the registry. */
export interface Layout {
  sources: string[];
  skills: string;
  brief: string;
  todo: string;
  map: string;
  scripts: string;
  worktrees: string;
  envFiles: string[];
  branchPrefix: string;
  /** The agent files that are wholly generated. */
  generated: string[];
}

export const DEFAULT_LAYOUT: Layout = {
  sources: [PATHS.instructions],
  skills: PATHS.skills,
  brief: PATHS.brief,
  todo: PATHS.todo,
  map: PATHS.map,
  scripts: PATHS.scripts,
  worktrees: '../*.worktrees',
  envFiles: ['.env', '.env.local'],
  branchPrefix: 'agent/',
  generated: [],
};

const inProject = ({ sources, skills, brief, todo, map, scripts, generated }: Layout): Owned[] => [
  ...rows('project', 'project-owned', null, 'project', [
    ...sources.map((source): Row => [source, 'Instructions for every agent.']),
    ['reins/memory/**', 'Shared notes.'],
    [`${skills}/**`, "The project's own skills."],
    [brief, 'What the project is for, if you write it.'],
    [todo, 'Deferred work, if you keep such a list.'],
    [`${map}/**`, 'Markdown about the project, if you keep a map. `done` checks its links.'],
    [`${scripts}/**`, 'The programs that `reins scripts` runs, if you have any.'],
    [`${PATHS.adopted}/**`, 'Agent files as they were before `setup --generate`, until they are handed back.'],
    [`${PATHS.saved}/**`, 'Hand edits, saved before a refresh replaced them.'],
    ['**/.ponder/**', 'Audits.'],
  ]),
  ...rows('project', 'shared', 'comment-capable', 'project', [[PATHS.config, 'Settings. reins maintains the header.']]),
  ...rows('project', 'shared', 'comment-capable', 'installation', [
    ['.gitignore', 'The exact paths that stay on one machine.'],
    ['.gitattributes', 'The Markdown diff driver, and attributes of generated files.'],
  ]),
  ...AGENT_FILES.flatMap((name) =>
    rows('project', generated.includes(name) ? 'generated' : 'shared', 'context-loaded', 'installation', [
      [name, 'The compiled instructions and shared notes, or an import of them.'],
    ]),
  ),
  ...rows('project', 'generated', 'comment-incapable', 'installation', [
    [PATHS.receipt, 'What setup added to JSON files, so that any clone can take it out again.'],
    [PATHS.schema, 'The JSON Schema of reins.toml, for editors.'],
  ]),
];

const IN_GIT: Owned[] = [
  ...rows('git', 'generated', null, 'installation', [
    [STATE.lock, 'Lets one setup, refresh or uninstall write at a time.'],
    [STATE.compiled, 'The newest 100 hashes of compiled instructions, which tell a hand edit from an old copy.', 1],
    [STATE.localSettings, 'What setup added to `.claude/settings.local.json`.', 1],
    [`worktrees/*/${STATE.localSettings}`, 'The same, for a linked worktree.', 1],
    [STATE.releaseCheck, 'When setup or upgrade last ran, for the reminder in doctor after 14 UTC days.', 1],
    [STATE.sweep, 'When temporary files were last swept, and how far: up to 500 an hour.', 1],
    [`${STATE.crash}/*`, 'The newest 20 crash reports, with mode 0600.'],
  ]),
  ...rows('git-setting', 'generated', null, 'installation', [
    [`merge.${MERGE_DRIVER}.driver`, 'Keeps our side of a file in a `[generated]` group. Set only if there is one.'],
  ]),
  ...rows('ref', 'project-owned', null, 'project', [[`refs/heads/${SETUP_BRANCH}`, 'The branch of `setup begin`.']]),
];

const ofTasks = ({ worktrees, envFiles, branchPrefix }: Layout): Owned[] => [
  ...rows('project', 'project-owned', null, 'worktree', [
    [`${worktrees}/**`, "The tasks' worktrees. [worktree].root moves them."],
  ]),
  ...rows(
    'project',
    'shared',
    'comment-capable',
    'worktree',
    envFiles.map(
      (file): Row => [file, "In a task's worktree only: inherited values, and those of its identity and resources."],
    ),
  ),
  ...rows('git', 'generated', null, 'installation', TASK_ROWS.repository),
  ...rows('git', 'generated', null, 'worktree', TASK_ROWS.worktree),
  ...rows('git', 'project-owned', null, 'project', TASK_ROWS.kept),
  ...rows('git-setting', 'shared', null, 'installation', TASK_ROWS.settings),
  ...rows('ref', 'project-owned', null, 'project', [
    [`refs/heads/${branchPrefix}*`, "The tasks' branches. Each goes when its task lands or is dropped."],
    ...TASK_ROWS.lastingRefs,
  ]),
  ...rows('ref', 'generated', null, 'disposable', TASK_ROWS.markers),
  ...rows('data', 'generated', null, 'user', TASK_ROWS.private),
];

const PRIVATE: Owned[] = [
  ...rows('data', 'project-owned', null, 'user', [
    ['findings.jsonl', 'Findings that an agent made.', 1],
    ['sightings.jsonl', 'The mistakes that code found, with redacted quotes that outlive the transcript.', 1],
    ['filed.jsonl', 'Attempts to file an issue.', 1],
    ['forgotten.jsonl', 'Sessions that reins ignores.', 1],
    ['drafts/**', 'Drafts of issues.'],
    ['proposals.jsonl', 'Proposals, and your decisions on them.', 1],
    ['tallies.jsonl', 'Counts for each session, which outlive its transcript.', 1],
    ['mistake-counts.jsonl', "Each session's mistakes by day and category, as counts that outlive its transcript.", 1],
    ['dismissals.jsonl', 'The findings that you marked as no mistake.', 1],
    ['bookmarks.jsonl', 'What an agent has read of each session, for `dream` or `homework`.', 2],
    ['memory/**', 'Private notes, their index, their earlier revisions and the journal of a change under way.'],
    ['own/*/ledger.json', "A project's ledger of concepts.", 1],
    ['own/*/debrief.json', 'Its open debrief.', 1],
    ['own/**', 'The lock of `own`, and ledgers that it has adopted.'],
    ['saved/**', 'Hand edits to skills, saved before `setup --user` replaced them.'],
  ]),
  ...rows('data', 'generated', null, 'user', [
    ['*.lock', 'Locks.'],
    ['local/projects/*.json', 'The names and folders that each repository on this machine has had.', 1],
    ['local/profiles.jsonl', 'The folders in which sessions have been found.', 1],
    ['local/*', 'Locks, and a `.gitignore` for this folder.'],
    ['crash/*', 'The newest 20 crash reports from outside a repository.'],
  ]),
  ...rows('data', 'generated', 'comment-incapable', 'installation', [
    [USER_STATE.receipt, 'What `setup --user` added to JSON files.', 1],
  ]),
  ...rows('cache', 'generated', null, 'disposable', [
    ['history.*', 'The history index and its lock.'],
    ['tallies.stamp', 'Shows that the counts for each session are up to date.'],
    ['kept/*', 'When the hooks last started `keep` for each project.'],
    ['agents/**', 'Empty folders in which `--agent` runs a client.'],
  ]),
  ...rows('cache', 'generated', null, '24 hours', [
    [`${CLAIMS_FOLDER}/*`, 'Which hook serves a session, where a client calls more than one.'],
  ]),
];

/** The only names that the sweep of the temporary folder removes. */
export const TEMPORARY = rows('temp', 'generated', null, '24 hours', [
  ['reins-crash-*.log', 'A crash report that had nowhere else to go.'],
  ['reins-demo-*', 'The folder of a demo that was cut short.'],
  [
    'reins-checkpoint-input-*.json',
    "What a checkpoint's `when` command reads, with mode 0600. It stays only after a kill.",
  ],
  ...TASK_ROWS.temporary,
]);

export const coreRows = (layout: Layout): Owned[] => [
  ...inProject(layout),
  ...IN_GIT,
  ...ofTasks(layout),
  ...GATE_ROWS,
  ...OPERATION_ROWS,
  ...GUARD_ROWS,
  ...PRIVATE,
  ...TEMPORARY,
];

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*' };

export const covers = (row: Pick<Owned, 'path'>, path: string): boolean =>
  new RegExp(`^${row.path.replace(/\*\*\/|\*\*|[^\w/-]/g, (part) => WILDCARDS[part] ?? `\\${part}`)}$`, 's').test(path);
