/** The invented project's code, and what an agent might hand in about it. */

const CART = `export function total(price: number, quantity: number): number {
  return Math.round(price * quantity * 100) / 100;
}
`;

const finding = (quote: string): string =>
  JSON.stringify({
    unit: 'file.src.cart-ts',
    title: 'Half a cent rounds down',
    detail: '1.005 * 100 is 100.49999999999999, so the total is 1.00.',
    dimension: 'correctness',
    score: 2,
    severity: 'must',
    confidence: 0.9,
    evidence: ['src/cart.ts:2'],
    quote,
    recommendation: 'Keep prices in whole cents.',
  });

/** By their paths from the home folder. */
export const AUDIT_FILES: Record<string, string> = {
  'shop/src/cart.ts': CART,
  'shop/src/logger.ts': "export const logger = pino({ level: 'debug' });\n",
  'shop/invented.json': finding('return Math.floor(price * quantity)'),
  'shop/grades.json': finding('Math.round(price * quantity * 100)'),
  'shop/no-deltas.json': '',
};
