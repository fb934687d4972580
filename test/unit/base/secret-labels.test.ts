import { expect, test } from 'vitest';
import { redact, type Secret } from '../../../src/base/redact.ts';

const MIXED = ['q7Lm4', 'Zx81KqRtVb20NcYw63HsJd'].join('');
const HEX = ['9f3c1a7be2d04856', 'a1c9e07b3d5f6284'].join('');
const COMMIT = `${HEX}0a1b2c3d`;

test.each([
  'my api key is §',
  'use this key for staging: §',
  'Token:\n  §',
  'Client Secret    §',
  'snyk auth §',
  'sonar-scanner -Dsonar.login=§',
  'poetry config pypi-token.pypi §',
  'client-key-data: §',
  '<add key="ApiKey" value="§" />',
  '<apiKey>§</apiKey>',
  'const apiKey: string = "§";',
  'process.env.JWT_SECRET || "§"',
  'PresharedKey = §',
])('%j hides a random value, without calling it a leak', (text) => {
  for (const value of [MIXED, HEX]) {
    const secrets: Secret[] = [];
    expect(redact(text.replace('§', value), secrets)).toBe(text.replace('§', '[redacted secret]'));
    expect(secrets).toMatchObject([{ value, doubtful: true }]);
  }
});

test.each(['snmpwalk -v3 -A § host', 'new Client(account, "§")', 'Passwort: §', 'wss://host/socket?t=§'])(
  '%j hides a word that is random in both cases, and keeps a hash',
  (text) => {
    expect(redact(text.replace('§', MIXED))).toBe(text.replace('§', '[redacted secret]'));
    expect(redact(text.replace('§', HEX))).toContain(HEX);
  },
);

test('a value with the form of a commit goes only directly after the word', () => {
  expect(redact(`wandb login ${COMMIT}`)).toBe('wandb login [redacted secret]');
  expect(redact(`The login page broke in ${COMMIT}`)).toContain(COMMIT);
});

test.each([
  `cache key: ${HEX}`,
  `publicKey = "${MIXED}"`,
  `the token has id ${MIXED}`,
  `toolu_${MIXED} and https://host/d/${MIXED}`,
  'call parseBase64UrlWithSha256Digest now',
  `Author of ${HEX}`,
  `auth chunk dist/${HEX}.js`,
  'the key is parseBase64UrlWithSha256Digest(text)',
])('%j stays', (text) => {
  expect(redact(text)).toBe(text);
});
