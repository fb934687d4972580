import { wrap } from '../../base/layout.ts';
import { AUDIT_FILES } from './audit.ts';
import { CLAUDE_SESSION, demoFiles, nextAttempt, nextSession, nextSessionEnded, TASK, taskWork } from './history.ts';

export interface Stop {
  /** Empty for a step that only prepares the next, and is not shown. */
  says: string;
  /** The words after `reins`. */
  command: string;
  exitCode?: number;
  /** It starts a part of the tour. */
  heading?: string;
  /** Where it runs, from the home folder. Default: the project. */
  folder?: string;
  /** Written first, by their paths from the home folder. */
  files?(project: string, now: number): Record<string, string>;
  /** Then everything is committed, with this message. */
  commit?: string;
  daysAgo?: number;
  stdin?(project: string): string;
  /** What the tour shows of the output. Default: all of it. */
  shown?(output: string): string;
}

const REASON_WIDTH = 96;

/** The words that the model gets, out of the JSON that its client gets. */
function hookReason(output: string): string {
  const reason: string = JSON.parse(output).hookSpecificOutput.permissionDecisionReason;
  return reason
    .split('\n')
    .flatMap((line) => wrap(line, REASON_WIDTH))
    .join('\n');
}

const guardsWeek = (inbox: string): string => /^Guards this week.*(?:\n {2}.*)+/m.exec(inbox)?.[0] ?? inbox;

const unseen = (...commands: string[]): Stop[] => commands.map((command) => ({ says: '', command }));

const ROUNDING = `--session ${CLAUDE_SESSION.slice(0, 8)}`;

export const STOPS: Stop[] = [
  {
    heading: 'Your rules become checks',
    says: 'You wrote some rules in AGENTS.md. With nothing set up, "reins" shows what your agents made of them.',
    command: '',
    files: (project, now) => ({ ...demoFiles(project, now), ...AUDIT_FILES }),
    commit: 'Open the shop',
    daysAgo: 30,
  },
  { says: 'Each count has its evidence.', command: 'rules' },
  {
    says: 'At a terminal, "reins" now guides you through the next three steps. First the rules, and what you had to tell an agent, become proposals.',
    command: 'dream',
  },
  { says: '', command: 'setup --agents claude,codex --yes' },
  {
    says: 'Nothing is enforced until you say so. "reins setup" has put the hooks into your agents.',
    command: 'review accept --all --guards --yes',
  },
  {
    says: 'The next session edits a file and goes straight to "git commit". Its client asks reins first, and the model is told why not.',
    command: 'hook claude PreToolUse',
    files: nextSession,
    stdin: nextAttempt,
    shown: hookReason,
  },
  {
    says: 'From then on, the inbox says what the guards did.',
    command: '',
    files: nextSessionEnded,
    shown: guardsWeek,
  },
  { says: 'And you can see whether they work.', command: 'efficacy' },

  {
    heading: 'The other jobs',
    says: 'Some mistakes take judgement, so your agent can hand in findings. reins refuses one whose quote is false.',
    command: `homework add misquoted.json ${ROUNDING}`,
    exitCode: 1,
  },
  ...unseen(`homework add finding.json ${ROUNDING}`),
  {
    says: 'The retrospective of one session. It is saved as the draft of an issue, and never filed unless you confirm.',
    command: `homework ${ROUNDING} --dry-run`,
  },

  ...unseen(
    'ponder start "the shop" --lens code --slug shop --strict-evidence',
    'ponder predict --churn 0.3 --claim "Money is the risk."',
    'ponder units --scan src',
  ),
  {
    says: 'In an audit, a finding must quote code that is really there.',
    command: 'ponder grade --file invented.json',
    exitCode: 1,
  },
  ...unseen(
    'ponder grade --file grades.json',
    'ponder deliberate --skip --why "A tour."',
    'ponder delta --file no-deltas.json',
    'ponder judge',
  ),
  {
    says: 'The agent has graded one file of two, and would like to be done. It cannot be.',
    command: 'ponder decide stop --why "That looks like enough."',
    exitCode: 2,
  },

  ...unseen(
    'own start',
    'own add --name "Cart rounding" --description "Each line of a cart is rounded to cents"',
    'own sample',
    'own record --concept "Cart rounding" --outcome fail --question "What does one item at 1.005 cost?"',
  ),
  {
    says: 'In a debrief, your agent asks you up to four questions about your own code. There is no score: you get one card.',
    command: 'own close --lesson "1.00. The product is just under 100.5 before it is rounded."',
  },

  { says: '', command: 'start --name coupons', commit: 'Set reins up' },
  {
    says: '"reins start" gave a task its own worktree. The agent says that it is done, so the checks run.',
    command: 'done',
    folder: TASK,
    files: taskWork,
    commit: 'Add coupons',
  },
  { says: 'Only a proved commit lands, and only when you agree.', command: 'accept coupons --yes' },
];
