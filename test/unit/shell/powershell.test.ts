import { beforeAll, expect, test } from 'vitest';
import { actionOf, decodeCall } from '../../../src/clients/action.ts';
import { dialect } from '../../../src/clients/claude/dialect.ts';
import { Attempt } from '../../../src/rules/attempt.ts';
import { breachesOf, type Rule } from '../../../src/rules/rule.ts';
import { siteAt } from '../../../src/rules/site.ts';
import { prepareFor } from '../../../src/shell/steps.ts';
import { denying, expectVerdicts, guarded, MIGRATIONS, NO_LOGS, NO_NPM, reasonFor } from '../../support/guards.ts';

const TOP = 'C:\\Users\\Me\\shop';
const r = String.raw;

/** Judges a call of Claude Code's on Windows. */
const through =
  (tool: string, argument = 'command') =>
  (rule: Rule, [value]: unknown[]): boolean => {
    const action = actionOf(decodeCall(dialect.tools, tool, { [argument]: value }), TOP);
    return breachesOf(rule, new Attempt(action, siteAt([TOP], 'C:\\Users\\Me'))).length > 0;
  };
const inPowerShell = through('PowerShell');

beforeAll(() => prepareFor('', 'powershell'));

test('a command is found wherever PowerShell would run it', () =>
  expectVerdicts(
    NO_NPM,
    {
      stopped: [
        'npm install',
        'NPM.cmd i --save-dev=x',
        r`& "C:\Program Files\nodejs\npm.cmd" install`,
        r`.\tools\npm.ps1 install`,
        'Set-Location web; npm i',
        'cd web\r\nnpm i\r\n',
        'git pull && npm i',
        'npm `\n  install',
        'npm install 2>&1 | Select-Object -Last 5',
        'npm i > $null',
        'npm i @types/node@22 -D',
        'npm --prefix web install',
        '$env:CI = "1"; npm i',
        '$out = npm i',
        '$pm = "npm"; & $pm install',
        'if ($LASTEXITCODE -eq 0) { npm i } else { exit 1 }',
        'foreach ($d in "a", "b") { Push-Location $d; npm i; Pop-Location }',
        'Get-ChildItem | ForEach-Object { npm i }',
        'try { npm i } catch { Write-Host $_ }',
        'Write-Host "$(npm i)"',
        'Invoke-Expression "npm install"',
        'Start-Process npm -ArgumentList "install" -Wait',
        'Start-Process -FilePath npm -ArgumentList "install", "x"',
        'cmd /c "npm install"',
        'powershell -NoProfile -Command "npm install"',
        'bash -c "npm install"',
        'git log --format=%h -- a/b.ts; git diff HEAD~1..HEAD; npm i',
        'git stash pop stash@{0}; npm i',
        'go test ./... -run=A; git add $dir/a.ts; git commit -am"x"; npm i',
      ],
      allowed: [
        'pnpm install',
        'npm run install',
        'Write-Host "npm install"',
        "Write-Output '$(npm install)'",
        'Select-String -Pattern npm install',
        'Write-Warning npm install',
        'Get-Command npm install',
        '# npm install',
        '<# a\nnpm install\n#>',
        "@'\nnpm install\n'@ | Set-Content a.md",
        'git commit -m "a; npm install"',
        'git commit -m "say `"hi`"; npm install"',
        '$x = "npm install"',
        '',
      ],
    },
    inPowerShell,
  ));

test('options and variables mean in PowerShell what they do in Bash', () => {
  expectVerdicts(
    denying('git commit --no-verify'),
    {
      stopped: ['git commit --no-verify -m "x"', '$env:HUSKY=0; git commit -m x', r`Remove-Item .git\hooks\pre-commit`],
      allowed: [
        'git commit -m "no --no-verify"',
        '$HUSKY = 0; git commit -m x',
        '$env:HUSKY=0; npm ci; $env:HUSKY=$null; git commit',
      ],
    },
    inPowerShell,
  );
  expectVerdicts(
    denying('rm -rf'),
    {
      stopped: ['Remove-Item -Recurse -Force x', 'rm x -r -fo', 'rm -rf x', 'cmd /c rmdir /s /q x'],
      allowed: [
        'Remove-Item -Force x',
        'Remove-Item -Recurse -Force x -WhatIf',
        'Remove-Item -Recurse:$false -Force x',
      ],
    },
    inPowerShell,
  );
  expectVerdicts(
    denying('Remove-Item -Recurse'),
    { stopped: ['Remove-Item x -Recurse', 'ri -r x'], allowed: ['Remove-Item x'] },
    inPowerShell,
  );
  expectVerdicts(
    denying('Stop-Process'),
    { stopped: ['Get-Process node | stop-process'], allowed: ['Get-Process'] },
    inPowerShell,
  );
  expectVerdicts(
    { kind: 'require-wording', of: 'commit-message', pattern: '^fix: ' },
    {
      stopped: [
        "git commit -m @'\nTotals\n\nMore\n'@",
        '$m = "Totals"; git commit -m $m',
        '"Totals" | git commit -F - --quiet',
        'git commit -m "Totals, again"',
      ],
      allowed: [
        'git commit -m @"\r\nfix: totals\r\n"@',
        "git commit -m 'fix: it''s, --so'",
        'git commit -m $m',
        'git commit -m (Get-Content m.txt -Raw)',
      ],
    },
    inPowerShell,
  );
});

test('a cmdlet that changes a file is seen', () =>
  expectVerdicts(
    MIGRATIONS,
    {
      stopped: [
        r`Remove-Item db\a.sql`,
        r`Remove-Item -LiteralPath ".\DB\a.sql" -ErrorAction SilentlyContinue`,
        r`Remove-Item -Path x, db\a.sql`,
        r`del x,db\a.sql`,
        r`ri -Recurse ${TOP}\db`,
        r`rm $env:USERPROFILE\shop\db\a.sql`,
        r`rm "$PWD\db\a.sql"`,
        r`Remove-Item (Join-Path db a.sql)`,
        r`cd db; rm a.sql`,
        r`Get-ChildItem db -Recurse | Remove-Item`,
        r`Move-Item db\a.sql x`,
        r`Copy-Item -Destination db\a.sql -Path x`,
        r`Rename-Item db\a.sql b.sql`,
        r`New-Item -ItemType File -Path db -Name a.sql`,
        r`Set-Content db\a.sql "x"`,
        r`Set-Content db\a.sql "x", "y"`,
        r`Add-Content -Value x -Path db\a.sql`,
        r`(Get-Content db\a.sql) -replace 'a', 'b' | Set-Content db\a.sql`,
        r`"x" | Out-File -Encoding utf8 db\a.sql`,
        r`"x" > db\a.sql`,
        r`echo x >> .\db\a.sql`,
        r`[System.IO.File]::WriteAllText("db\a.sql", "x")`,
        r`Invoke-WebRequest https://example.invalid -OutFile db\a.sql`,
        r`git checkout -- db\a.sql`,
      ],
      allowed: [
        r`Get-Content db\a.sql > copy.sql`,
        r`Copy-Item db\a.sql x`,
        r`Set-Content notes.txt db\a.sql`,
        r`Set-Content notes.txt "a", "db\a.sql"`,
        r`Remove-Item D:\shop\db\a.sql`,
        r`Remove-Item $env:TEMP\db`,
        r`Remove-Item (Join-Path $env:TEMP db)`,
        r`Remove-Item x -Exclude a, db`,
        r`Get-ChildItem . -Recurse -Filter *.tmp | Remove-Item`,
        r`Get-ChildItem db | Where-Object Length -eq 0 | Remove-Item`,
        r`cd ..; rm db\a.sql`,
        r`[IO.File]::ReadAllText("db\a.sql")`,
      ],
    },
    inPowerShell,
  ));

test('the text that a cmdlet writes is seen', () =>
  expectVerdicts(
    NO_LOGS,
    {
      stopped: [
        r`Add-Content src\a.ts 'console.log(1)'`,
        "@'\nconsole.log(1)\n'@ | Set-Content src/a.ts",
        r`"console.log(1)" >> src\a.ts`,
      ],
      allowed: [
        r`Set-Content a.ts 'console.log(1)'`,
        r`(gc src\a.ts) -replace 'console.log', 'log' | Set-Content src\a.ts`,
      ],
    },
    inPowerShell,
  ));

test('a Windows path is the same file in each of its spellings', () => {
  const stopped = [r`${TOP}\db\a.sql`, 'c:/users/me/SHOP/DB/a.sql', '/c/Users/Me/shop/db/a.sql', r`src\..\db\a.sql`];
  const allowed = [r`${TOP}2\db\a.sql`, r`D:\Users\Me\shop\db\a.sql`, r`${TOP}\src\db.ts`, r`\\server\shop\db\a.sql`];
  expectVerdicts(
    MIGRATIONS,
    { stopped: [...stopped, r`\\?\C:\Users\Me\shop\db\a.sql`], allowed },
    through('Write', 'file_path'),
  );
  const removing = (paths: string[]): string[] => paths.map((path) => `rm '${path}'`);
  for (const shell of ['Bash', 'PowerShell'])
    expectVerdicts(MIGRATIONS, { stopped: removing(stopped), allowed: removing(allowed) }, through(shell));
  expectVerdicts(NO_NPM, { stopped: [r`"C:\Program Files\nodejs\npm.cmd" i`, 'cmd //c npm i'] }, through('Bash'));
});

test('the built program reads PowerShell, from its tool and from within Bash', () => {
  const box = guarded([NO_NPM, MIGRATIONS]);
  expect(box.refusal('PowerShell', { command: 'if ($true) { npm.cmd i }' })).toContain(reasonFor(NO_NPM));
  expect(box.refusal('PowerShell', { command: r`Remove-Item -Recurse .\db` })).toContain(reasonFor(MIGRATIONS));
  expect(box.refusal('PowerShell', { command: r`Get-Content db\a.sql; Write-Host "npm i"` })).toBeNull();
  expect(box.refusal('PowerShell', { command: '} "( @{ |' })).toBeNull();
  expect(box.refusal('Bash', { command: 'pwsh -c "Remove-Item db/a.sql"' })).toContain(reasonFor(MIGRATIONS));
  expect(box.refusal('Bash', { command: 'cmd.exe /c "npm i"' })).toContain(reasonFor(NO_NPM));
  expect(box.ok(['guard', 'test', 'pwsh -Command "npm i"']).blocked).toBe(true);
});
