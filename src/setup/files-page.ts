import { DEFAULT_LAYOUT } from '../config/ownership.ts';
import { AREAS } from './commands/files.ts';
import { loadWirings } from './installation.ts';
import { inventory, type Listed } from './inventory.ts';

const OPENING = `# Files and ownership

This page lists everything that reins writes. \`reins files\` prints the same list with the paths of your own project and
machine. [Stored formats](reference/formats.md) says what is inside the records.

What reins writes into a project is the project's to use, change and publish, under the project's own licence and with
no attribution.

## Reading the tables

The **owner** says who may change a file.

| Owner | May you edit it? | May reins overwrite it? |
|---|---|---|
| project-owned | Yes. In your home folder, it is your own. | No. It adds to it only when a command asks it to. |
| shared | Yes, outside the marked block or the entries of reins. | Only that block or those entries. |
| generated | Edit its source and run \`reins refresh\`. | Yes. It saves a hand edit of instructions or skills first. |
| provider-local | It is the client's. | No. |

With \`setup --generate\`, the agents' instruction files are generated rather than shared.

The **provenance** says how you can tell what reins wrote in it.

| Provenance | Marker |
|---|---|
| context-loaded | No byline, since agents would pay for it in every session. A block has two short comments. |
| comment-incapable | None. \`installed.json\` lists the entries. |
| comment-capable | A comment that names the source, and a byline unless \`REINS_NO_ATTRIBUTION=1\`. |

The **lifetime** says when it is removed.

| Lifetime | Removed |
|---|---|
| project, user | Not by \`reins uninstall\`. |
| installation | By \`reins uninstall\`. From a shared file, only the part of reins goes. |
| worktree | With its worktree, or by \`reins uninstall\`. |
| disposable | At any time. Nothing of yours is in it. |
| 24 hours | By a later command, once it is that old. |

Not listed are the files that you name yourself, as for \`memory export\`, and the preferences that the page keeps in your
browser. A run that is killed can leave a \`NAME.PID-RANDOM.tmp\` beside a file.`;

const FOLDERS: Record<string, string> = {
  git: 'Paths start from the directory that all worktrees share, usually `.git`.',
  'git-setting': "They are the clone's, so they hold in every worktree.",
  user: "Each client's variable for its home folder, such as `CODEX_HOME`, moves its files.",
  data: 'Paths start from `$REINS_HOME`, which is `$XDG_DATA_HOME/reins` or `~/.local/share/reins` by default.',
  cache: 'Paths start from `$XDG_CACHE_HOME/reins`, or `~/.cache/reins`.',
  temp: "These are in the system's temporary folder. `setup`, `refresh`, `upgrade` and `done` delete old files with these names and no others, up to 500 an hour.",
};

const rowOf = ({ path, bucket, provenance, lifetime, purpose, agents }: Listed): string =>
  `| \`${path}\` | ${bucket} | ${provenance ?? ''} | ${lifetime} | ${agents.length ? `${agents.join(', ')}: ` : ''}${purpose} |`;

/** docs/files.md. */
export async function filesPage(): Promise<string> {
  const rows = inventory(
    await loadWirings(),
    { cwd: '.', env: {}, home: '~', root: '.', read: () => null },
    DEFAULT_LAYOUT,
  );
  const sections = Object.entries(AREAS).flatMap(([area, title]) => [
    `## ${title}`,
    ...(FOLDERS[area] ? [FOLDERS[area]] : []),
    [
      '| Name | Owner | Provenance | Lifetime | What it holds |',
      '|---|---|---|---|---|',
      ...rows.filter((row) => row.area === area).map(rowOf),
    ].join('\n'),
  ]);
  return `${[OPENING, ...sections].join('\n\n')}\n`;
}
