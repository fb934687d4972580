import { failed } from '../base/errors.ts';
import { lineEndOf } from '../base/exact-text.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { PATHS } from '../config/ownership.ts';
import { CONFIG_VERSION } from '../config/schema.ts';
import type { Toolchain } from './detect.ts';
import { withValue } from './edit/toml.ts';
import type { Installation } from './installation.ts';

const HEADER = `#:schema ./${PATHS.schema}`;

const literal = (value: unknown): string => JSON.stringify(value).replaceAll('","', '", "');

function scaffold({ choices }: Installation, { checks, installs }: Toolchain): string {
  const ensure = installs.length
    ? `ensure = ${literal(installs.length === 1 ? installs[0] : installs)}`
    : '# ensure = "make install"';
  const jobs = Object.entries(checks).map(([name, command]) => `${name} = ${literal(command)}`);
  return `${HEADER}
# The settings of reins for this repository. Run "reins refresh" after a change.
version = ${CONFIG_VERSION}

[project]
# Any of: ${CLIENT_NAMES.join(', ')}.
agents = ${literal(choices.agents)}

[instructions]
# false: AGENTS.md, CLAUDE.md and GEMINI.md stay yours, with one marked block.
# true: their text is adopted into the first source, and they are wholly generated.
generate = ${choices.generate}
# sources = ["${PATHS.instructions}"]

[skills]
# The project's own skills, one folder each. One with the name of a bundled skill replaces it.
# dir = "${PATHS.skills}"
# exclude = []

[hooks]
# Save a homework draft whenever a session ends. Nothing is filed.
homework = ${choices.homework}

# The commands that check this project.
[jobs]
${jobs.join('\n') || '# test = "make test"'}

[worktree]
# Installs the dependencies in a task's worktree, when it starts and when it is updated.
${ensure}

# Files that a command generates. Git keeps your side of them in a merge, so run the command again afterwards.
# [generated.client]
# paths = ["src/client/"]
# run = "npm run codegen"
# linguist_generated = true
`;
}

const INSTRUCTIONS = `<!-- reins: Write below what every agent should know about this project, then run "reins refresh".
Paths are from the top of the project. This comment is left out. -->
`;

/** Seeds the project's own files. A reins.toml that is there changes only where it contradicts the person's choices. */
export async function planConfig(installation: Installation, toolchain: Toolchain): Promise<void> {
  const { draft, config, choices, layout } = installation;
  let text = draft.exact(PATHS.config) ?? scaffold(installation, toolchain);
  const settings = [
    ['project', 'agents', config.project.agents?.toSorted(), choices.agents],
    ['instructions', 'generate', config.instructions.generate, choices.generate],
    ['hooks', 'homework', config.hooks.homework, choices.homework],
  ] as const;
  for (const [table, key, held, chosen] of settings) {
    if (held === undefined || literal(held) === literal(Array.isArray(chosen) ? chosen.toSorted() : chosen)) continue;
    const edited = await withValue(text, table, key, chosen);
    if (edited === null)
      throw failed('bad_config', `${PATHS.config}: set ${table}.${key} to ${literal(chosen)} by hand.`);
    text = edited;
  }
  draft.edit(PATHS.config, text, { what: 'settings' });
  const [source = PATHS.instructions] = layout.sources;
  if (draft.bytes(source) === null)
    draft.edit(source, INSTRUCTIONS, { what: 'yours to write: instructions for every agent' });
}

/** Brings reins.toml to the present version. One that states none was written by hand, and reads the same without. */
export function planMigration({ draft }: Installation): void {
  const text = draft.exact(PATHS.config);
  if (text === null) return;
  const [topLevel = ''] = text.split(/^[ \t]*\[/m);
  const missing = [
    ...(/^#:schema /m.test(topLevel) ? [] : [HEADER]),
    ...(/^[ \t]*["']?version["']?[ \t]*=/m.test(topLevel) ? [] : [`version = ${CONFIG_VERSION}`]),
  ];
  const at = /^#:schema .*\r?\n/.exec(text)?.[0].length ?? 0;
  const added = missing.map((line) => line + lineEndOf(text)).join('');
  draft.edit(PATHS.config, text.slice(0, at) + added + text.slice(at), {
    what: `version ${CONFIG_VERSION}`,
    incidental: true,
  });
}
