import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startUi } from '../../support/ui.ts';
import { launchChromium } from './chromium.ts';

const PATIENCE_MS = 120_000;

/** One browser for a file's tests. Returns what opens a sandbox's page in it. */
export function sharedBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function open(box, place: string, options = {}) {
    const ui = await startUi(box);
    const page = await browser.newPage({ reducedMotion: 'reduce', ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    onTestFinished(() => page.close());
    // A notice goes by itself after some seconds. Here it waits, however slow the machine is.
    await page.addInitScript(() => {
      const soon = setTimeout;
      globalThis.setTimeout = (work, ms, ...rest) => (ms >= 5000 ? 0 : soon(work, ms, ...rest));
    });
    const [requests, faults] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    await page.goto(`${ui.url}#/${place}`);
    return { ui, page, requests, faults };
  };
}

export const heading = (page: Page, name: string | RegExp) => page.getByRole('heading', { name }).first().waitFor();

/** Waits for what the page says when an action is done. */
export const told = (page: Page, outcome: string | RegExp) => page.locator('.toast', { hasText: outcome }).waitFor();

/** Presses a key once the page takes decisions, and waits for the outcome. */
export async function decide(page: Page, key: string, outcome: string) {
  await page.waitForFunction(() => !document.querySelector('main [aria-disabled=true]'));
  await page.keyboard.press(key);
  await told(page, outcome);
  await page.getByRole('button', { name: 'Close the notice' }).click();
  await page.locator('.toast').waitFor({ state: 'detached' });
}
