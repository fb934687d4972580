import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const executablePath = process.env.PATH.split(':')
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('These tests need chromium on the PATH. .ci/run installs it.');
  return chromium.launch({ executablePath, args: ['--disable-quic'] });
}
