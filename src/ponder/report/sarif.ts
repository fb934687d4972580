import { relative, sep } from 'node:path';
import { shortHash } from '../../base/hash.ts';
import { version } from '../../base/package.ts';
import { cite } from '../evidence/ageing.ts';
import { parseCitation } from '../evidence/check.ts';
import { Sources } from '../evidence/sources.ts';
import type { Unit } from '../model.ts';
import type { Severity } from '../vocabulary.ts';
import { caveatsOf, type Report, type ReportedFinding } from './model.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';
const LEVELS: Record<Severity, string> = { must: 'error', should: 'warning', could: 'note', note: 'note' };

/** In a SARIF message, square brackets make a link. */
const message = (...parts: string[]) => ({
  text: parts
    .filter(Boolean)
    .join('\n\n')
    .replace(/[\\[\]]/g, '\\$&'),
});

/** Viewers open what a result names, so a place that is not a file of the project is left to its properties. */
function placesOf(citation: string, sources: Sources): object[] {
  const { path, ranges } = parseCitation(citation.replaceAll('\\', '/'));
  const { lines } = sources.get(path);
  if (!lines) return [];
  const parts = relative(sources.root, sources.locate(path) as string).split(sep);
  const artifactLocation = { uri: parts.map(encodeURIComponent).join('/'), uriBaseId: ROOT };
  const regions = ranges.filter(([from, to]) => from >= 1 && from <= to && from <= lines.length);
  // Code scanning services drop a result that has no line.
  return (regions.length ? regions : [[1, 1] as const]).map(([startLine, to]) => ({
    physicalLocation: { artifactLocation, region: { startLine, endLine: Math.min(to, lines.length) } },
  }));
}

function locationsOf({ evidence, drift }: ReportedFinding, unit: Unit, sources: Sources) {
  const moves = new Map(drift.flatMap(({ evidence, now }) => (now ? [[evidence, now] as const] : [])));
  const cited = evidence
    .map(parseCitation)
    .flatMap(({ path, ranges }) => (ranges.length ? ranges.map(([from, to]) => cite(path, from, to)) : path))
    .flatMap((citation) => placesOf(moves.get(citation) ?? citation, sources));
  const distinct = [...new Map(cited.map((place) => [JSON.stringify(place), place])).values()];
  const [first = placesOf(unit.path ?? '.', sources)[0], ...related] = distinct;
  const logicalLocations = [{ name: unit.label, fullyQualifiedName: unit.id }];
  return { locations: [{ ...first, logicalLocations }], ...(related.length ? { relatedLocations: related } : {}) };
}

function resultOf(finding: ReportedFinding, unit: Unit, ruleId: string, sources: Sources): object {
  const { id, title, detail, recommendation, dimension, severity, score, confidence, effort, status } = finding;
  const isPraise = severity === 'note' && score >= 4;
  const justification = finding.history.at(-1)?.why;
  return {
    ruleId,
    ...(isPraise ? { kind: 'pass', level: 'none' } : { level: LEVELS[severity] }),
    message: message(title, detail, recommendation && `Recommendation: ${recommendation}`, ...caveatsOf(finding)),
    ...locationsOf(finding, unit, sources),
    partialFingerprints: { 'ponder/v1': shortHash([unit.id, dimension, title].join('\n'), 32) },
    ...(status === 'deferred' ? { suppressions: [{ kind: 'external', justification }] } : {}),
    properties: {
      ...{ id, unit: unit.id, severity, score, confidence, effort, status, evidence: finding.evidence },
      verified: finding.evidenceCheck.verified,
      changed: finding.drift.some(({ state }) => state !== 'moved'),
    },
  };
}

/** The findings that are open or deferred, as SARIF 2.1.0. It holds no path of this machine. */
export function reportSarif({ slug, session, project, groups, coverage }: Report): string {
  const { lens, rubric, subject, status, pass } = session;
  const sources = new Sources(project);
  const standing = groups.flatMap(({ unit, findings }) =>
    findings.flatMap((finding) => (finding.status === 'resolved' ? [] : { finding, unit })),
  );
  const rules = rubric.dimensions.map((dimension) => ({
    id: `${lens}/${dimension}`,
    name: dimension,
    shortDescription: { text: `The ${dimension} of a ${rubric.unit}` },
  }));
  const run = {
    tool: { driver: { name: 'reins ponder', version: version(), rules } },
    automationDetails: { id: `ponder/${lens}/${slug}`, description: message(`Audit of ${subject}`) },
    results: standing.map(({ finding, unit }) => resultOf(finding, unit, `${lens}/${finding.dimension}`, sources)),
    properties: { session: slug, status, pass, coverage: coverage.coverage, ungraded: coverage.ungraded },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}
