import { expect, test } from 'vitest';
import { readSettings } from '../../../src/config/config.ts';
import { sandbox } from '../../support/sandbox.ts';

function settingsIn(content) {
  const box = sandbox();
  if (content !== undefined) box.write('reins.toml', content);
  return readSettings(box.home, 'homework');
}

const CLEAN = '# Café\n[homework]\nrepo = "acme/feedback"\nlang = "ko"\n';

test.each([
  ['as it is', CLEAN],
  ['with CRLF and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['with a comment in another encoding', Buffer.from(CLEAN, 'latin1')],
  ['with dotted keys', 'homework.repo = "acme/feedback"\nhomework.lang = \'ko\''],
  ['beside a table of a later release', `${CLEAN}[something]\nlang = 1`],
])('a file %s gives the same settings', async (_, content) => {
  expect(await settingsIn(content)).toEqual({ settings: { repo: 'acme/feedback', lang: 'ko' }, warnings: [] });
});

test.each([undefined, '', '[homework]'])('%j sets nothing', async (content) => {
  expect(await settingsIn(content)).toEqual({ settings: {}, warnings: [] });
});

test.each([
  ['[homework]\nLANG = "ko"', '[homework] has no setting "LANG". Did you mean lang?'],
  ['lang = "ko"', '"lang" is ignored, because it is not under [homework].'],
  ['[Homwork]\nlang = "ko"', 'there is no table [Homwork]. Did you mean homework?'],
])('a setting that has no effect is a warning: %j', async (content, warning) => {
  expect(await settingsIn(content)).toEqual({ settings: {}, warnings: [expect.stringContaining(warning)] });
});

test.each([
  ['[homework]\n\nrepo = acme/feedback', 'reins.toml:3: '],
  ['[homework]\nrepo = “acme/feedback”', 'reins.toml:2: '],
  ['[homework]\nlang = "fr"', 'homework.lang must be "en" or "ko".'],
  ['[homework]\nrepo = 7', 'homework.repo must be text'],
  ['homework = true', 'homework must be a table'],
  ['[[homework]]\nlang = "ko"', 'homework must be a table'],
])('a fault names its place: %j', async (content, message) => {
  await expect(settingsIn(content)).rejects.toMatchObject({
    kind: 'bad_config',
    exitCode: 1,
    message: expect.stringContaining(message),
  });
});
