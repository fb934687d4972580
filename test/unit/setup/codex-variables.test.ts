import { expect, test } from 'vitest';
import { Finder } from '../../../src/clients/finder.ts';
import { CLIENTS } from '../../../src/clients/registry.ts';
import { shop } from './support.ts';

test("Codex's MCP entry passes on every variable that moves a history, and a shorter list is no hand edit", async () => {
  const box = shop();
  await box.setup('codex');
  const written = box.read('.codex/config.toml');
  const asked: string[] = [];
  const env = new Proxy({}, { get: (_, name: string) => void asked.push(name) });
  for (const client of Object.values(CLIENTS))
    client.find({ cwd: box.repo, home: box.home, env }, new Finder(client.name));
  expect(asked).toContain('OPENCODE_DB');
  for (const name of asked) expect(written).toContain(`"${name}"`);

  box.put('.codex/config.toml', written.replace(/, "GEMINI_CLI_HOME".*\]/, ']'));
  expect((await box.must('refresh')).warnings).toEqual([]);
  expect(box.read('.codex/config.toml')).toBe(written);
});
