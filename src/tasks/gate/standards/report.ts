import { failed, type ReinsError } from '../../../base/errors.ts';
import { indent, table } from '../../../base/layout.ts';
import { oneLine, plural } from '../../../base/text.ts';
import type { Measurement } from '../proof.ts';
import { holds } from './definition.ts';

export const boundOf = ({ direction, limit }: Pick<Measurement, 'direction' | 'limit'>): string =>
  `${direction === 'up' ? 'at least' : 'at most'} ${limit}`;

export const isBreached = (measurement: Pick<Measurement, 'direction' | 'limit' | 'value'>): boolean =>
  !holds(measurement, measurement.value);

export function standardTable(measurements: Measurement[]): string {
  const rows = measurements.map((one) => [
    isBreached(one) ? 'breached' : 'held',
    oneLine(one.name),
    String(one.value),
    `${boundOf(one)}${one.reused ? ' (measured earlier with the same inputs)' : ''}`,
  ]);
  return indent(table(rows).join('\n'), 2);
}

export function breachError(standards: Measurement[], jobs: object[]): ReinsError {
  const names = standards.filter(isBreached).map(({ name }) => oneLine(name));
  const parts = [
    `${plural(names.length, 'standard is', 'standards are')} breached: ${names.join(', ')}.`,
    standardTable(standards),
    'Bring the number back. If the change is worth the cost, "reins standards propose NAME --reason TEXT" asks the person for a looser limit.',
  ];
  return failed('standard_breached', parts.join('\n\n'), 'reins standards').with({ standards, jobs });
}
