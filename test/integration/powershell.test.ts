import { spawnSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foldersWith } from '../../src/base/programs.ts';
import { guarded, NO_NPM } from '../support/guards.ts';
import { BIN } from '../support/sandbox.ts';
import { programPath } from './support/programs.ts';

// Debian has no PowerShell, so .ci/run can install it only where there is micromamba.
const withPowerShell = test.runIf(foldersWith('pwsh', process.env).length);

withPowerShell('in PowerShell the committed hook guards, and is silent where reins is missing or broken', () => {
  const box = guarded([NO_NPM]);
  box.setup('claude,codex,gemini,copilot');
  const hooks = (path: string) => JSON.parse(box.read(path)).hooks;
  const { command } = hooks('.gemini/settings.json').BeforeTool[0].hooks[0];
  const others = [
    hooks('.claude/settings.json').PreToolUse[0].hooks[0].command,
    hooks('.codex/hooks.json').PreToolUse[0].hooks[0].commandWindows,
    hooks('.github/hooks/reins.json').preToolUse[0].powershell,
  ];
  const ending = (line: string) => line.replace(/ hook \w+ \w+/g, '');
  expect(others.map(ending)).toEqual(others.map(() => ending(command)));
  // Windows PowerShell 5.1 cannot parse these, and is not here to be asked.
  expect(command).not.toMatch(/\|\||&&|\?/);

  // Gemini adds this.
  const line = `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`;
  const run = () =>
    spawnSync(programPath('pwsh'), ['-NoProfile', '-NonInteractive', '-Command', line], {
      cwd: box.repo,
      env: {
        ...box.env,
        PATH: `${box.bin}:/usr/bin:/bin`,
        POWERSHELL_TELEMETRY_OPTOUT: '1',
        POWERSHELL_UPDATECHECK: 'Off',
      },
      input: JSON.stringify({ tool_name: 'run_shell_command', tool_input: { command: 'npm i' } }),
      encoding: 'utf8',
    });
  const silent = { status: 0, stdout: '', stderr: '' };
  expect(run()).toMatchObject(silent);
  box.program('reins', 'console.error("Broken"); process.exit(2)');
  expect(run()).toMatchObject(silent);
  rmSync(join(box.bin, 'reins'));
  symlinkSync(BIN, join(box.bin, 'reins'));
  expect(JSON.parse(run().stdout)).toMatchObject({ decision: 'deny' });

  // Linux has no execution policy. A script that cannot be parsed fails to load, as a refused one does.
  renameSync(join(box.bin, 'reins'), join(box.bin, 'reins.cmd'));
  writeFileSync(join(box.bin, 'reins.ps1'), 'if (');
  expect(JSON.parse(run().stdout)).toMatchObject({ decision: 'deny' });
});
