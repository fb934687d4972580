import { DEFAULT_LAYOUT } from '../config/ownership.ts';
import { AREAS } from './commands/files.ts';
import { loadWirings } from './installation.ts';
import { inventory, type Listed } from './inventory.ts';

const OPENING = `# Files and ownership

Everything that reins writes. \`reins files\` prints the same for your project, with its path overrides and this
machine's folders. \`npm run docs\` writes this page from the registry.

What reins writes into a project is the project's to use, change and publish, under the project's own licence and with
no attribution.

| Owner | May you edit it? | May reins overwrite it? |
|---|---|---|
| project-owned | Yes. In your home folder, it is your own. | No. It adds to it only when a command asks it to. |
| shared | Yes, outside the marked block or the entries of reins. | Only that block or those entries. |
| generated | Edit its source and run \`reins refresh\`. | Yes. It saves a hand edit of instructions or skills first. |
| provider-local | It is the client's. | No. |

| Provenance class | Marker |
|---|---|
| context-loaded | No byline, since agents would pay for it in every session. A block has two short comments. |
| comment-incapable | None. \`installed.json\` lists the entries. |
| comment-capable | A comment that names the source, and a byline unless \`REINS_NO_ATTRIBUTION=1\`. |

Uninstall removes what has the lifetime \`installation\`; in a shared file, that is the part of reins. It also removes
the records with the lifetime \`worktree\`, which otherwise go with their worktree. With \`setup --generate\`, the agent files are generated rather than shared. A killed run can leave a \`NAME.PID-RANDOM.tmp\`
beside a file. A file that you name yourself, as for \`memory export\`, is not listed.`;

const FOLDERS: Record<string, string> = {
  git: 'From the directory that all worktrees share, usually `.git`.',
  user: "Each client's variable for its home folder, such as `CODEX_HOME`, moves its files.",
  data: 'From `$REINS_HOME`, which is `$XDG_DATA_HOME/reins` or `~/.local/share/reins` by default.',
  cache: 'From `$XDG_CACHE_HOME/reins`, or `~/.cache/reins`.',
  temp: "From the system's temporary folder. Setup, refresh, upgrade and done sweep these names and no others: up to 500 an hour, going on from where the last sweep ended.",
};

const ABSENT = `## What has no record of its own

| You may look for | What serves |
|---|---|
| \`.codex/environments/environment.toml\` | Codex's app generates that file, and its documentation gives no shape for it. \`reins start\` runs a task's set-up, and landing or dropping it runs the clean-up. |
| \`extensions.worktreeConfig\`, or Git settings of one worktree | The settings above are the clone's, and hold in every worktree. |
| Candidates, attempts and presentations of a Proof | \`last-gate-run\` has the last verdict, and the logbook every attempt. |
| Records of exceptions, and the evidence for an emergency | The note under \`refs/notes/reins-exceptions\` lists the checks. The token is stored nowhere; it carries its expiry of 15 minutes. |
| Captured artifacts, and the evidence for a proposed limit | \`standard-measurements/\` keeps the numbers, for all worktrees, and \`standards propose\` measures afresh. Output is kept only after a failure, in \`reins-job-*.log\`. |
| The full text of a shortened diagnostic | The same log. The message names it. |
| Claims on a grant | \`acceptance-transaction.json\`. The grant is deleted only once the trunk has moved, so there is nothing to restore. |
| A journal of a worktree's set-up steps | \`pending-worktrees/\`. An interrupted start is taken back and made afresh, never resumed at a step. |
| A branch for an integration worktree | \`integration-landings/\`. Its HEAD is detached. |
| Evidence for retrying the commit of \`setup begin\` | The branch \`reins-setup\` and its uncommitted files, which the next run commits. |
| Tips and display preferences of the desk | The desk is the inbox. It shows the next command in place of a tip, and the page keeps its preferences in the browser. |
| When release notes were last opened | reins opens none. \`reins upgrade\` restarts the reminder. |
| A temporary shim | A project's commands run only in a repository, so \`shim/\` always serves. |
| Scaffolds of reins's own tests | Each test removes its \`reins-test-*\` folder. The sweep leaves them alone. |`;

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
  return `${[OPENING, ...sections, ABSENT].join('\n\n')}\n`;
}
