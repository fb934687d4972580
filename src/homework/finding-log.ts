import { join } from 'node:path';
import * as v from 'valibot';
import { AppendLog } from '../base/append-log.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { isRule } from '../rules/fields.ts';
import type { Rule } from '../rules/rule.ts';

const STORED = v.object({
  id: v.string(),
  /** Null if there was no transcript to check it against. */
  session: v.nullable(v.string()),
  project: v.string(),
  time: v.string(),
  category: v.string(),
  severity: v.picklist(['critical', 'high', 'medium', 'low']),
  title: v.string(),
  symptom: v.string(),
  cause: v.string(),
  proposal: v.string(),
  rules: v.array(v.object({ id: v.string(), text: v.string(), file: v.string(), line: v.number() })),
  guard: v.optional(v.custom<Rule>(isRule)),
  evidence: v.array(
    v.object({
      file: v.string(),
      line: v.number(),
      quote: v.string(),
      role: v.picklist(['person', 'agent', 'ran', 'read', 'wrote', 'replaced', 'tried', 'output', 'client']),
    }),
  ),
});

/** A finding that an agent made. It keeps its own redacted quotes, because its transcript will be deleted. */
export type StoredFinding = v.InferOutput<typeof STORED>;

/** A later entry replaces an earlier one with the same id. */
export const findingLog = (place: Place): AppendLog<StoredFinding> =>
  new AppendLog(join(dataHome(place), 'findings.jsonl'), 1, (value): value is StoredFinding => v.is(STORED, value));
