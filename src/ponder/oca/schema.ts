import { VOICES } from '../vocabulary.ts';

const ID = 'id bigserial PRIMARY KEY';
const NOW = 'timestamptz NOT NULL DEFAULT now()';

/** The columns that the bridge uses. A server's own tables may have more. */
const COLUMNS = {
  episodic_memory: [
    `"timestamp" ${NOW}`,
    'event_type text NOT NULL',
    'content text NOT NULL',
    'prediction text',
    'actual_outcome text',
    'surprise_magnitude double precision',
    'importance_score double precision',
    'emotional_valence double precision',
    "consolidation_status text NOT NULL DEFAULT 'raw'",
  ],
  hypotheses: [
    `created_at ${NOW}`,
    'domain text NOT NULL',
    'claim text NOT NULL',
    'prediction text',
    'confidence double precision',
    "status text NOT NULL DEFAULT 'pending'",
    'source_data jsonb',
    'actual_outcome text',
    'surprise_magnitude double precision',
    'confidence_delta double precision',
    'model_update text',
    'tested_at timestamptz',
  ],
  deliberations: [
    `started_at ${NOW}`,
    'completed_at timestamptz',
    'decision text NOT NULL',
    'stakes text',
    ...VOICES.flatMap((voice) => [`${voice}_argument text`, `${voice}_confidence double precision`]),
    'resolution text',
    'resolution_method text',
  ],
  metacognitive_observations: [
    `"timestamp" ${NOW}`,
    'target_layer text NOT NULL',
    'observation_type text NOT NULL',
    'description text NOT NULL',
    'evidence jsonb',
    'severity double precision',
    'recommended_intervention text',
    'intervention_applied boolean NOT NULL DEFAULT false',
  ],
};

export type Table = keyof typeof COLUMNS;

export const TABLES = Object.keys(COLUMNS) as Table[];

export const creationOf = (table: Table): string =>
  `CREATE TABLE IF NOT EXISTS ${table} (\n${[ID, ...COLUMNS[table]].map((column) => `  ${column}`).join(',\n')}\n);`;
