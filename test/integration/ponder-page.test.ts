import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { change, finding, ponderBox, retract, seeded, unit, unitAdd, unitDelete, unitEdit } from '../support/ponder.ts';
import { launchChromium } from './support/chromium.ts';

const HOSTILE = `</title></style></pre>"'><img src=x onerror="document.title='run'"><script>document.title='run'</script>&lt;${'w'.repeat(200)}`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** The page's own policy is switched off, so that only the escaping is tested. */
async function open(shop, options = {}) {
  const { path } = await shop.must('report --format html');
  const page = await browser.newPage({ offline: true, bypassCSP: true, ...options });
  onTestFinished(() => page.close());
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  return { page, requests };
}

test('hostile text in every field stays text, loads nothing, and does not widen a phone', async () => {
  const shop = ponderBox();
  const dimension = '<img src=x>"';
  shop.put(
    'rubric.md',
    `---\n${JSON.stringify({ unit: 'thing', dimensions: [dimension], scale: { 1: HOSTILE } })}\n---\n`,
  );
  await shop.must(['start', HOSTILE, '--lens', 'custom', '--rubric', 'rubric.md', '--slug', 'audit']);
  await shop.must(['predict', '--churn', '1', '--claim', HOSTILE]);
  await shop.feed('units', [{ ...unit('a'), label: HOSTILE, path: `${HOSTILE}.js` }]);
  const texts = {
    title: HOSTILE,
    detail: HOSTILE,
    recommendation: HOSTILE,
    quote: HOSTILE,
    evidence: [HOSTILE],
    dimension,
  };
  await shop.feed('grade', [finding('a', texts), finding('a', texts)]);
  await shop.feed('deliberate', [{ question: HOSTILE, skeptic: { argument: HOSTILE } }]);
  const deltas = [
    retract('f-0002'),
    unitEdit('u.a', { meta: { [HOSTILE]: HOSTILE } }),
    unitAdd({ id: 'u.x', path: dimension }),
    unitDelete('u.x', { phantom: true }),
  ];
  await shop.revise(deltas.map((delta) => ({ ...delta, why: HOSTILE })));
  await shop.decide('stop', HOSTILE);

  const { page, requests } = await open(shop, { viewport: { width: 360, height: 740 } });
  expect(await page.title()).toBe(`Audit of ${HOSTILE}`);
  expect(await page.locator('img, script, [onerror], [src], a:not([href^="#"])').count()).toBe(0);
  for (const part of ['h1 bdi', 'header blockquote', '.grid tbody th', 'article h4', 'article pre', '#retracted s'])
    expect(await page.locator(part).textContent()).toBe(HOSTILE);
  expect(await page.locator('.grid a').getAttribute('title')).toBe(HOSTILE);
  expect(requests).toHaveLength(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('the chart plots each pass, the grid leads to findings, and the filters and dark mode work', async () => {
  const shop = await seeded({
    findings: [
      finding('a', { severity: 'must', score: 1 }),
      finding('a'),
      finding('b', { dimension: 'error-handling' }),
    ],
  });
  await shop.revise();
  await shop.pass([change('f-0003', { score: 4 })]);
  const { page } = await open(shop);

  expect(await page.locator('.plot .churn title').allTextContents()).toEqual(['Pass 2: churn 0.33']);
  const [plot, dot] = await Promise.all(
    ['.plot .rule', '.plot .churn circle'].map((part) => page.locator(part).first().boundingBox()),
  );
  expect(dot.y).toBeLessThan(plot.y);
  const rows = await page
    .locator('.grid tbody tr')
    .evaluateAll((all) => all.map((row) => [...row.cells].slice(0, 3).map((cell) => cell.textContent)));
  expect(rows).toEqual([
    ['Unit c', 'Not graded'],
    ['Unit a', '1', ''],
    ['Unit b', '', '4'],
  ]);

  const shown = () => page.locator('article:visible').evaluateAll((all) => all.map(({ id }) => id));
  await page.getByLabel('should').uncheck();
  expect(await shown()).toEqual(['f-0001']);
  await page.locator('.grid a.s4').click();
  expect(await shown()).toEqual(['f-0001', 'f-0003']);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
});
