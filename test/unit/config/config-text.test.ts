import { expect, test } from 'vitest';
import { configTextAt } from '../../../src/config/config-text.ts';
import { project } from '../../support/project.ts';

test('the settings are read whole while Git rewrites them, and as they are otherwise', () => {
  const settings = '[hooks]\nhomework = true\n';
  const box = project({ 'reins.toml': settings });
  box.commit();
  box.put('reins.toml', '');
  expect(configTextAt(box.repo, box.env)).toBe('');
  box.put('.git/index.lock', '');
  expect(configTextAt(box.repo, box.env)).toBe(settings);
});
