import type { Audit } from '../store/audit.ts';
import { RUBRIC_FILE } from '../store/create.ts';
import { originLine, type Row } from '../wording.ts';

/** What `start` and `status` both say of an audit. */
export function identityOf(audit: Audit) {
  const { subject, lens, rubric, status, pass, phase, minPasses, maxPasses, strictEvidence, follows, projectFrom } =
    audit.session;
  return {
    slug: audit.slug,
    subject,
    lens,
    unit: rubric.unit,
    dimensions: rubric.dimensions,
    rubricFile: audit.file(RUBRIC_FILE),
    status,
    pass,
    phase,
    minPasses,
    maxPasses,
    strictEvidence,
    follows,
    project: audit.project,
    projectFrom,
    store: audit.folder,
  };
}

type Identity = ReturnType<typeof identityOf>;

export const identityRows = ({
  slug,
  status,
  subject,
  lens,
  unit,
  dimensions,
  strictEvidence,
  follows,
}: Identity): Row[] => [
  ['session', `${slug} (${status}${strictEvidence ? ', strict evidence' : ''})`],
  ['subject', subject],
  ['follows', follows],
  ['lens', `${lens} - unit = ${unit}`],
  ['grade on', dimensions.join(', ')],
];

export const placeRows = ({ project, projectFrom, store }: Identity): Row[] => [
  ['project', `${project} (${originLine(projectFrom)})`],
  ['store', store],
];
