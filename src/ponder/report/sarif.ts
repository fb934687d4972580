import { basename, isAbsolute } from 'node:path';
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

/** In a SARIF message, braces mark a placeholder unless they are doubled, and `[text](target)` is a link. */
const message = (...parts: string[]) => ({
  text: parts.filter(Boolean).join('\n\n').replace(/[{}]/g, '$&$&').replaceAll('](', '] ('),
});

function placeOf(path: string, startLine: number, endLine: number, sources: Sources): object[] {
  const inProject = sources.fromRoot(path);
  if (inProject === null) return [];
  const artifactLocation = { uri: inProject.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT };
  return [{ physicalLocation: { artifactLocation, region: { startLine, endLine } } }];
}

/**
 * Viewers open what a result names, so only places that were found in the project are given, at their present lines.
 * Code scanning services drop a result that has no line, so a whole file is its first.
 */
function placesOf({ evidenceCheck, drift }: ReportedFinding, sources: Sources): object[] {
  const distinct = new Map(evidenceCheck.anchors.map((anchor) => [cite(anchor.path, anchor.from, anchor.to), anchor]));
  return [...distinct].flatMap(([citation, { path, from, to }]) => {
    const { state, now } = drift.find(({ evidence }) => evidence === citation) ?? {};
    if (state === 'gone') return [];
    const [start, end] = (now && parseCitation(now).ranges[0]) || [from ?? 1, to ?? 1];
    const last = state === 'changed' ? (sources.get(path).lines?.length ?? 1) : end;
    return placeOf(path, Math.min(start, last), Math.min(end, last), sources);
  });
}

function locationsOf(finding: ReportedFinding, unit: Unit, sources: Sources) {
  const [cited, ...related] = placesOf(finding, sources);
  const first = cited ?? (unit.path && sources.get(unit.path).lines ? placeOf(unit.path, 1, 1, sources)[0] : {});
  const logicalLocations = [{ name: unit.label, fullyQualifiedName: unit.id }];
  return { locations: [{ ...first, logicalLocations }], ...(related.length ? { relatedLocations: related } : {}) };
}

function resultOf(finding: ReportedFinding, unit: Unit, ruleId: string, sources: Sources): object {
  const { id, title, detail, recommendation, dimension, severity, score, confidence, effort, status } = finding;
  const isPraise = severity === 'note' && score >= 4;
  const evidence = finding.evidence.map((place) =>
    isAbsolute(place) ? (sources.fromRoot(place) ?? basename(place)) : place,
  );
  const justification = finding.history.at(-1)?.why;
  return {
    ruleId,
    ...(isPraise ? { kind: 'pass', level: 'none' } : { level: LEVELS[severity] }),
    message: message(title, detail, recommendation && `Recommendation: ${recommendation}`, ...caveatsOf(finding)),
    ...locationsOf(finding, unit, sources),
    partialFingerprints: { 'ponder/v1': shortHash([unit.id, dimension, title].join('\n'), 32) },
    ...(status === 'deferred' ? { suppressions: [{ kind: 'external', justification }] } : {}),
    properties: {
      ...{ id, unit: unit.id, severity, score, confidence, effort, status, evidence },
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
