import { remembering } from '../base/remembering.ts';
import { readBash } from './bash.ts';
import { type ScriptReader, Shell } from './shell.ts';
import type { ShellDialect, Step } from './step.ts';
import { asFarAsItGoes } from './words.ts';

const readers: Partial<Record<ShellDialect, ScriptReader>> = { bash: readBash };

/** The lines of `cmd` are near enough to be read as PowerShell. */
const STARTS_POWERSHELL = /\b(?:pwsh|powershell)(?:\.exe)?["']? |\bcmd(?:\.exe)? \/+[ck] /i;

/** Call this before `stepsOf`. The parser for PowerShell is slow to load, so only a line that needs it does. */
export async function prepareFor(line: string, dialect: ShellDialect): Promise<void> {
  if (readers.powershell || (dialect === 'bash' && !STARTS_POWERSHELL.test(line))) return;
  readers.powershell = await (await import('./powershell.ts')).loadPowerShell();
}

const reading = (dialect: ShellDialect): ((line: string) => readonly Step[]) =>
  remembering((line) => {
    const shell = new Shell(readers);
    asFarAsItGoes(() => shell.read(line, dialect));
    return shell.steps;
  });

const READING = { bash: reading('bash'), powershell: reading('powershell') };

/** All that a command line would run, in order. Text in a heredoc or a quoted string is not among it. */
export const stepsOf = (line: string, dialect: ShellDialect = 'bash'): readonly Step[] => READING[dialect](line);
