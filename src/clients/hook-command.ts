import type { ClientName } from './names.ts';

/** What every hook command of a client starts with. */
export const hookPrefix = (client: ClientName): string => `reins hook ${client}`;

/**
 * One command in two spellings. Each succeeds in silence where its program is missing or cannot start, because Copilot
 * and Gemini deny the tool call when a hook fails, and Gemini shows what it wrote to standard error.
 */
export interface HookCommand {
  /** For sh, bash, zsh, Windows PowerShell 5.1 and PowerShell 7. */
  portable: string;
  /** For a client with another field for Windows. It suits fish too, and Codex uses the person's own shell. */
  unix: string;
}

/** sh reads this as /dev/null, the default for an unset variable. PowerShell reads it all as an unset variable's name. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it.
const NOWHERE = '${null-/dev/null}';

/** sh never gets this far. In PowerShell it holds for the whole line, and passes over a program that is missing. */
const TRAP = 'trap {continue}';

/**
 * PowerShell prefers npm's `reins.ps1`, which the default policy of Windows refuses to load, so the trap tries `reins.cmd`.
 * zsh cannot parse a word that ends in a closing brace, hence the `#`.
 */
function trapFor(words: string): string {
  if (!words.startsWith('reins ')) return TRAP;
  return `trap {${TRAP}; ${words.replace('reins', 'reins.cmd')} 2>$null; continue}#`;
}

export const hookCommand = (words: string): HookCommand => ({
  portable: `${words} 2>${NOWHERE}; exit 0; ${trapFor(words)}`,
  unix: `${words} 2>/dev/null; exit 0`,
});

/** Whether this is a hook's command as this release or an earlier one writes it. */
export function isPlainHook(value: unknown): boolean {
  const [words] = (typeof value === 'string' && /^reins hook \w+ \w+(?: --user)?/.exec(value)) || [];
  if (!words) return false;
  const earlier = ['', ' 2>/dev/null', ' || true', ' 2>/dev/null || true'].map((ending) => words + ending);
  return [...Object.values(hookCommand(words)), ...earlier].includes(value);
}
