import { basename, isAbsolute } from 'node:path';
import { shortHash } from '../../base/hash.ts';
import { version } from '../../base/package.ts';
import { cite } from '../evidence/ageing.ts';
import { fileOf, parseCitation } from '../evidence/citation.ts';
import { Sources } from '../evidence/sources.ts';
import type { Unit } from '../model.ts';
import { type Severity, STORE } from '../vocabulary.ts';
import { caveatsOf, type Report, type ReportedFinding } from './model.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';
const LEVELS: Record<Severity, string> = { must: 'error', should: 'warning', could: 'note', note: 'note' };

/** In a SARIF message, braces mark a placeholder unless they are doubled, and `[text](target)` is a link. */
const message = (parts: string[]) => ({
  text: parts
    .filter(Boolean)
    .join('\n\n')
    .replace(/[{}]|\]\(/g, (mark) => (mark === '](' ? '] (' : mark + mark)),
});

interface Place {
  artifactLocation: { uri: string; uriBaseId: string };
  region: { startLine: number; endLine: number };
}

function placeAt(fromRoot: string, startLine: number, endLine: number): Place {
  const uri = fromRoot.replace(/[^\w./-]+/g, encodeURIComponent);
  return { artifactLocation: { uri, uriBaseId: ROOT }, region: { startLine, endLine } };
}

function placeOf(path: string, startLine: number, endLine: number, sources: Sources): Place | undefined {
  const inProject = sources.fromRoot(path);
  return inProject === null ? undefined : placeAt(inProject, startLine, endLine);
}

/**
 * Viewers open what a result names, so only places that were found in the project are given, at their present lines.
 * Code scanning services need a line, so a whole file is its first.
 */
function placesOf({ evidenceCheck, drift }: ReportedFinding, sources: Sources): Place[] {
  const places = new Map<string, Place>();
  evidenceCheck.anchors.forEach(({ path, from, to }) => {
    const citation = cite(path, from, to);
    const drifted = drift.find(({ evidence }) => evidence === citation);
    if (drifted?.state === 'gone') return;
    const now = (drifted?.now && parseCitation(drifted.now).ranges[0]) || { from: from ?? 1, to: to ?? 1 };
    const last = drifted?.state === 'changed' ? (sources.get(path).lines?.length ?? 1) : now.to;
    const place = placeOf(path, Math.min(now.from, last), Math.min(now.to, last), sources);
    if (place) places.set(citation, place);
  });
  return [...places.values()];
}

/** GitHub refuses a whole report if one result names no file. So the last resort is the audit's own list of findings. */
function fallbackPlace({ path }: Unit, slug: string, sources: Sources): Place {
  const file = (path ? [path, fileOf(path)] : []).find((name) => sources.get(name).kind === 'file');
  return (file && placeOf(file, 1, 1, sources)) || placeAt(`${STORE}/${slug}/findings.json`, 1, 1);
}

/** What is undefined here is left out of the file. */
function resultOf(finding: ReportedFinding, unit: Unit, { slug, session }: Report, sources: Sources): object {
  const { id, title, detail, recommendation, dimension, severity, score, confidence, effort, status } = finding;
  const isPraise = severity === 'note' && score >= 4;
  const evidence = finding.evidence.map((place) =>
    isAbsolute(place) ? (sources.fromRoot(place) ?? basename(place)) : place,
  );
  const places = placesOf(finding, sources);
  const logicalLocations = [{ name: unit.label, fullyQualifiedName: unit.id }];
  return {
    ruleId: `${session.lens}/${dimension}`,
    kind: isPraise ? 'pass' : undefined,
    level: isPraise ? 'none' : LEVELS[severity],
    message: message([title, detail, recommendation && `Recommendation: ${recommendation}`].concat(caveatsOf(finding))),
    locations: [{ physicalLocation: places[0] ?? fallbackPlace(unit, slug, sources), logicalLocations }],
    relatedLocations: places.length > 1 ? places.slice(1).map((physicalLocation) => ({ physicalLocation })) : undefined,
    partialFingerprints: { 'ponder/v1': shortHash(`${unit.id}\n${dimension}\n${title}`, 32) },
    suppressions:
      status === 'deferred' ? [{ kind: 'external', justification: finding.history.at(-1)?.why }] : undefined,
    properties: {
      id,
      unit: unit.id,
      severity,
      score,
      confidence,
      effort,
      status,
      evidence,
      verified: finding.evidenceCheck.verified,
      changed: finding.drift.some(({ state }) => state !== 'moved'),
    },
  };
}

/** The findings that are open or deferred, as SARIF 2.1.0. It holds no path of this machine. */
export function reportSarif(report: Report): string {
  const { slug, session, project, groups, coverage } = report;
  const { lens, rubric, subject, status, pass } = session;
  const sources = new Sources(project);
  const results = groups.flatMap(({ unit, findings }) =>
    findings
      .filter((finding) => finding.status !== 'resolved')
      .map((finding) => resultOf(finding, unit, report, sources)),
  );
  const rules = rubric.dimensions.map((dimension) => ({
    id: `${lens}/${dimension}`,
    name: dimension,
    shortDescription: { text: `The ${dimension} of a ${rubric.unit}` },
  }));
  const run = {
    tool: { driver: { name: 'reins ponder', version: version(), rules } },
    // Up to its last slash the id is a category, and an upload replaces the alerts of its category.
    automationDetails: { id: `ponder/${lens}/${slug}/`, description: message([`Audit of ${subject}`]) },
    results,
    properties: { session: slug, status, pass, coverage: coverage.coverage, ungraded: coverage.ungraded },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
}
