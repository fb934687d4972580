import { CLAUDE_SESSION } from './history.ts';

export interface Stop {
  /** Empty for a step that only prepares the next, and is not shown. */
  says: string;
  /** The words after `reins`. `ID` stands for the first id that the stop before printed. */
  command: string;
  exitCode?: number;
}

const unseen = (...commands: string[]): Stop[] => commands.map((command) => ({ says: '', command }));

export const STOPS: Stop[] = [
  {
    says: 'reins finds the sessions of every agent that worked in this project. There is nothing to set up.',
    command: 'sessions',
  },
  {
    says: 'In the latest, the client recorded the test run as a success, because of the pipe. reins reads the output.',
    command: `sessions show ${CLAUDE_SESSION.slice(0, 8)}`,
  },
  {
    says: 'Some mistakes take judgement, so your agent can hand in findings. reins refuses one whose quote is false…',
    command: 'homework add misquoted.json',
    exitCode: 1,
  },
  { says: '…and keeps one whose quote is true.', command: 'homework add finding.json' },
  {
    says: "The week's retrospective, worst first. It is saved as the draft of an issue, and never filed unless you confirm.",
    command: 'homework --days 7 --dry-run',
  },

  { says: 'A rule that you stated becomes a proposal. Nothing is remembered until you say so.', command: 'dream' },
  { says: 'In a terminal, "reins review" takes one key for each proposal.', command: 'review accept ID --yes' },
  { says: 'After "reins setup", every session of every agent starts with this.', command: 'memory context' },

  ...unseen(
    'ponder start "the shop" --lens code --slug shop --strict-evidence',
    'ponder predict --churn 0.3 --claim "Money is the risk."',
  ),
  { says: 'An audit lists every unit before your agent grades any.', command: 'ponder units --scan src' },
  {
    says: 'A finding must quote code that is really there.',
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

  {
    says: 'Setup shows every change before it makes any, and uninstall takes them all back.',
    command: 'setup --agents claude --dry-run',
  },
];
