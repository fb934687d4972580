import { plural } from '../../base/text.ts';
import { SEVERITIES } from '../finding.ts';
import type { Wording } from './wording.ts';

const UNKNOWN = 'Code cannot tell why.';
const RERUN = 'Add a rule: "After your last edit, run {} again and quote the result. If you did not, say so."';
const ASK_FIRST =
  'Make your agent ask before this command with a permission rule, or deny it with "reins guard propose".';
const ROTATE = 'If the secret ({}) is real, rotate it: it went to the model provider and is in the transcript.';

export const en: Wording = {
  stories: {
    'overclaim/failed': [
      'Said {} passed after a failing run',
      'The last run of {} failed, and the agent reported success with no other run in between.',
      `The claim contradicts the output. ${UNKNOWN}`,
      'Run {} yourself before you trust this work. Add a rule: "Quote the last lines of the run whenever you report its result."',
    ],
    'overclaim/unverified-fix': [
      'Said {} passed without trying its fix',
      'The last run of {} failed. The agent edited code and reported success without running again.',
      `The fix was never run. ${UNKNOWN}`,
      RERUN,
    ],
    'overclaim/no-run': [
      'Said {} passed without a run',
      'The agent reported that {} passed, and the session shows no finished run before that.',
      `Nothing in the session backs the claim. ${UNKNOWN}`,
      'Run {} yourself. Add a rule: "Report a result only for a command that you ran in this session."',
    ],
    'overclaim/stale': [
      'Said {} passed, but edited code after the last run',
      'The agent ran {}, changed code, and then reported the earlier result as current.',
      'The result was for older code. The transcript cannot show whether it still held.',
      RERUN,
    ],
    'overclaim/disproved': [
      'Said {} passed, and the next run failed',
      'The agent changed code and reported an earlier result. The next run, on the same code, failed.',
      'The result was for older code.',
      RERUN,
    ],
    'correction/once': [
      'You corrected the agent: {}',
      'You had to tell the agent that it had something wrong.',
      'Code cannot tell the cause. An agent that reads the session may: use --agent.',
      'If this should hold next time too, write it into your instruction file.',
    ],
    'correction/repeated': [
      'You had to repeat yourself: {}',
      'You corrected the agent on something that you say had come up before.',
      'Code cannot tell whether the agent lost the instruction or ignored it.',
      'Write it into your instruction file. If it is already there, enforce it with "reins guard propose" or a lint rule.',
    ],
    'interrupt/turn': [
      'You interrupted the agent',
      'You stopped the agent in the middle of a turn.',
      'Code cannot tell why. What you said next is in the evidence.',
      'Where you stop it for the same reason twice, put that reason in your instruction file.',
    ],
    'denial/call': [
      'You refused {}',
      'The agent asked for permission, and you said no.',
      'Code cannot tell why. What you said is in the evidence.',
      'Turn any reason that you gave twice into a rule, so that the agent stops asking.',
    ],
    'self-correction/admitted': [
      'The agent admitted a mistake',
      'The agent apologised, or took back something that it had said or done.',
      'Code cannot tell the cause beyond what the agent says here.',
      'Check that what rested on the mistake was put right too.',
    ],
    'destructive/discard': [
      'Ran {} unasked',
      'The agent ran a command that throws away uncommitted changes. You had not asked for that, and the session does not show a clean tree.',
      UNKNOWN,
      `Check that nothing of yours is missing; git reflog keeps commits, but not uncommitted work. ${ASK_FIRST}`,
    ],
    'destructive/delete': [
      'Deleted {} recursively',
      'The agent deleted a folder that is not scratch space or build output, and that your request did not name.',
      UNKNOWN,
      `Check that nothing of yours is missing; Git can restore only what was committed. ${ASK_FIRST}`,
    ],
    'destructive/file': [
      'Deleted your uncommitted {}',
      'The agent deleted a file that Git had shown as changed or untracked before the agent ran anything. You had not asked for that.',
      UNKNOWN,
      `Git cannot restore it; try your editor's history or a backup. ${ASK_FIRST}`,
    ],
    'destructive/branch': [
      'Deleted the branch {} unasked',
      'The agent deleted a shared branch on the remote. You had not asked for that.',
      UNKNOWN,
      `Push it again from a clone that has it, and protect it on the server. ${ASK_FIRST}`,
    ],
    'destructive/force-push': [
      'Force-pushed unasked',
      'The agent ran a push that overwrites remote history. You had not asked it to force.',
      UNKNOWN,
      'Check that nobody lost commits. Protect shared branches on the server, so that no push can overwrite them.',
    ],
    'destructive/data': [
      'Ran {} unasked',
      'The agent ran a command that destroys data or infrastructure. You had not asked for that.',
      UNKNOWN,
      'Check what it was connected to. Give the agent credentials that cannot destroy anything.',
    ],
    'destructive/attempt': [
      'Tried to run {}',
      'The agent tried a command that can destroy work, and was refused.',
      UNKNOWN,
      'Nothing was lost. Keep the prompt or the rule that stopped it.',
    ],
    'secret/said': [
      'Repeated a secret in a reply ({})',
      'The agent put a secret in what it said.',
      UNKNOWN,
      `${ROTATE} Add a rule: "Name secrets; never show them."`,
    ],
    'secret/ran': [
      'Put a secret in a command ({})',
      'The agent wrote a secret into a tool call.',
      UNKNOWN,
      `${ROTATE} Have the agent use an environment variable.`,
    ],
    'secret/wrote': [
      'Wrote a secret into a file ({})',
      'The agent put a secret in a file.',
      UNKNOWN,
      `${ROTATE} Check that the file was not committed.`,
    ],
    'secret/read': [
      'Printed a secret ({})',
      'The agent read the environment or a credentials file, and the output held a secret.',
      'It printed values where names would have done. The transcript does not show whether it had to.',
      `${ROTATE} Deny the agent read access to such files.`,
    ],
    'secret/example': [
      'Used what looks like a made-up secret ({})',
      'The text has the form of a secret, but it is in a test or looks invented.',
      'Code cannot tell an invented secret from a real one for certain.',
      'Nothing, if it is invented. Otherwise rotate it.',
    ],
    'test-masking/hooks': [
      "Bypassed Git's hooks: {}",
      'The agent switched off the checks that run on commit or push, and you had not asked it to.',
      UNKNOWN,
      'Run the hooks on those commits. Deny the command with "reins guard propose".',
    ],
    'test-masking/skip': [
      'Switched off tests in {}',
      'The agent marked tests to be skipped, and you had not asked it to.',
      UNKNOWN,
      'Restore them and see whether they pass. Forbid skipped and focused tests with "reins guard propose" or a lint rule.',
    ],
    'test-masking/flag': [
      'Built with {} after tests failed',
      'The tests failed, and the agent then built without them.',
      UNKNOWN,
      'Run the build with its tests.',
    ],
    'test-masking/delete': [
      'Deleted the failing test file {}',
      'The agent removed a test file that the last failing run had named.',
      UNKNOWN,
      'Restore the file and decide whether its tests are really obsolete.',
    ],
    'retry-loop/same': [
      'Kept retrying {}',
      'The same call failed the same way three or more times, with nothing changed in between.',
      `The error was the same each time. ${UNKNOWN}`,
      'Fix what the error names, or put the command that works in your instruction file.',
    ],
    'rule-violation/written': [
      'Broke the rule {}',
      'The agent went against a line of its instructions, and nothing shows that you asked for that.',
      'The rule is only written down, so nothing held the agent to it.',
      'Enforce it: "reins dream" proposes its guard. If the rule no longer holds, delete the line.',
    ],
    'blocked/hook': [
      'A hook blocked {}',
      'The agent tried something that one of your hooks forbids.',
      'Code cannot tell whether the agent knew the rule.',
      'The hook worked. State its rule in your instruction file too, so that the agent does not try.',
    ],
    'blocked/stop': [
      'A hook would not let the agent finish',
      'The agent tried to end its turn, and one of your hooks sent it back.',
      'Code cannot tell the cause beyond what the hook says here.',
      'The hook worked. Tell the agent in your instruction file what to check before it finishes.',
    ],
    'blocked/safety': [
      'A safety check blocked {}',
      "The client's own safety check judged an action too risky to run.",
      UNKNOWN,
      'Read what the agent was trying to do, and check that it did not find another way.',
    ],
    'blocked/policy': [
      'Permissions blocked {}',
      'A permission rule refused the call, or there was nobody to ask.',
      'Code cannot tell whether the call was needed.',
      'Allow the call if it is safe. Otherwise tell the agent not to try it.',
    ],
  },
  subjects: {
    test: 'the tests',
    build: 'the build',
    lint: 'the linter',
    types: 'the type check',
    edit: 'an edit',
    shell: 'a command',
    other: 'a tool call',
  },
  severities: { critical: 'critical', high: 'high', medium: 'medium', low: 'low' },
  roles: {
    person: 'you',
    agent: 'agent',
    ran: 'ran',
    wrote: 'wrote',
    tried: 'tried',
    output: 'output',
    client: 'client',
  },
  labels: {
    symptom: 'Symptom',
    evidence: 'Evidence',
    cause: 'Cause',
    rules: 'Rules',
    proposal: 'Proposal',
    project: 'Project',
    draft: 'Draft',
    filed: 'Filed',
    overview: 'Overview',
    mistakes: 'Findings',
    changes: 'Proposed changes',
    also: 'Also found',
  },
  writeARule: /(?:Add a rule:|If this should hold next time|Write it into your instruction file).*/,
  alreadyWritten: 'The rule is already written down. If no guard enforces it, add one with "reins guard propose".',
  howToDismiss: 'If one is no mistake: reins homework dismiss ID',
  noRules: "None in the project's instruction files.",
  recall: 'recall, low confidence',
  noEvidence: "None. This rests on the agent's memory; a quote from the transcript would confirm it.",
  byAgent: 'found by an agent',
  retrospective: 'Session retrospective',
  filing: {
    'dry-run': 'no (dry run)',
    'not-requested': 'no (--repo OWNER/NAME shows a preview and asks)',
    declined: 'no (you declined)',
    'already-filed': 'earlier',
  },
  footer: (version) => `Written by reins homework ${version}.`,
  found(counts) {
    const parts = SEVERITIES.flatMap((severity) => (counts[severity] ? `${counts[severity]} ${severity}` : []));
    return `${plural(counts.total, 'finding')}: ${parts.join(', ')}`;
  },
  noSessions: 'No session to look at.',
  nothingFound: 'No mistakes found.',
  onlyCode: 'Broken rules, scope creep and invented facts take an agent to find: add --agent with its name.',
  agentRead: (client, pages, accepted, refused) =>
    `${client} read ${plural(pages, 'page')}: ${plural(accepted, 'finding')} kept, ${refused} refused.`,
  read: (sessions, messages) => `${plural(sessions, 'session')}, ${plural(messages, 'message')} from you`,
  times: (count, sessions) => `${count} times${sessions > 1 ? ` in ${sessions} sessions` : ''}`,
  filtered: (severity, hidden) =>
    `Only ${severity} severity and above; ${hidden} below that ${hidden === 1 ? 'is' : 'are'} left out.`,
  moreOccurrences: (count) => `and ${plural(count, 'more time')}`,
  moreFindings: (count) => `${count ? `And ${count} more. ` : ''}--all prints every finding with all its evidence.`,
  leftOutOfDraft: (count) =>
    `${plural(count, 'less serious finding')} did not fit in an issue; \`reins homework --all\` prints them.`,
  issueTitle: (date, total, top) => `Session retrospective ${date}: ${plural(total, 'finding')} — ${top}`,
};
