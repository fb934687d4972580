import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { Operation } from '../base/operation.ts';
import { DECISIONS } from '../ponder/vocabulary.ts';

interface Offer {
  /** The only keys that an agent may give. An option that is added to the command later is not among them. */
  keys: string[];
  /** Arguments that are always given. */
  fixed?: string[];
  /** Further keys, which reach the command as one JSON object on its standard input. */
  document?: v.ObjectEntries;
  /** It stores something: a draft, or a proposal for the person to review. */
  stages?: boolean;
  /** In place of the command's summary. */
  description?: string;
}

/** Every session pays for each of these in context. Flows of many steps go through the skills and the command line. */
const OFFERS: Record<string, Offer> = {
  homework: {
    keys: ['days', 'session', 'severity'],
    fixed: ['--dry-run'],
    stages: true,
    description:
      "When the person asks: the agent's mistakes in a session, with evidence. It saves a draft and files nothing.",
  },
  rules: { keys: ['days'], description: "The rules in the project's instruction files, most broken first." },
  sessions: { keys: ['days', 'client'] },
  'sessions show': { keys: ['id', 'from'] },
  'sessions search': { keys: ['words', 'kind', 'days', 'limit'] },
  dream: {
    keys: ['maxProposals'],
    stages: true,
    description: 'Stage proposed notes from past sessions, for the person to review.',
  },
  'dream read': {
    keys: ['guide'],
    stages: true,
    description: "After dream: a batch of the person's unread messages, to read for lessons. Ask for the guide once.",
  },
  'dream add': { keys: ['batch', 'answer'], stages: true, description: 'Answer for a batch, as its guide says.' },
  'review list': { keys: [] },
  'memory list': { keys: [] },
  'memory search': { keys: ['query'] },
  'memory propose': { keys: ['text', 'kind'], stages: true, description: 'Stage a note for the person to review.' },
  'guard propose': {
    keys: [
      'denyCommand',
      'protectPath',
      'forbidText',
      'paths',
      'verifyClaims',
      'requireCommand',
      'before',
      'action',
      'reason',
    ],
    stages: true,
    description: 'Stage one enforced rule, with its backtest, for the person to review.',
  },
  'ponder status': { keys: ['session'] },
  'ponder pass': {
    keys: ['session'],
    fixed: ['--stdin'],
    document: {
      churn: v.optional(v.number()),
      claim: v.optional(v.string()),
      deliberation: v.optional(v.looseObject({})),
      deltas: v.array(v.looseObject({})),
      decision: v.optional(v.picklist(DECISIONS)),
      why: v.optional(v.string()),
    },
    stages: true,
    description: 'Hand in a whole pass of an audit whose units are graded, as the ponder skill describes.',
  },
  // Not start or done: they run the repository's commands, and a server may be outside its client's sandbox.
  status: { keys: [] },
  doctor: { keys: [] },
};

export interface Tool {
  name: string;
  operation: Operation;
  description: string;
  schema: v.GenericSchema;
  jsonSchema: Record<string, unknown>;
  readOnly: boolean;
  /** The command line for valid input. */
  argsFor(input: Record<string, unknown>): string[];
  /** And its standard input. */
  stdinFor(input: Record<string, unknown>): string | undefined;
}

function argsOf({ name, positionals = [] }: Operation, fixed: string[], input: Record<string, unknown>): string[] {
  const flags = Object.entries(input).flatMap(([key, value]) => {
    if (positionals.includes(key) || value === undefined || value === false) return [];
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? flag : [value].flat().map((item) => `${flag}=${item}`);
  });
  // After `--`, no value can be taken for an option or a subcommand.
  const values = positionals.flatMap((key) => (input[key] === undefined ? [] : [input[key]].flat().map(String)));
  return [...name.split(' '), '--json', ...fixed, ...flags, ...(values.length ? ['--', ...values] : [])];
}

const only = (keys: string[], input: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(input).filter(([key]) => keys.includes(key)));

export const toolsFor = (operations: Operation[]): Tool[] =>
  operations.flatMap((operation) => {
    const offer = OFFERS[operation.name];
    if (!offer) return [];
    const entries = Object.entries(operation.input.entries).filter(([key]) => offer.keys.includes(key));
    const inputs = { ...Object.fromEntries(entries), ...offer.document };
    const schema = v.strictObject(inputs, ({ expected, received }) =>
      expected === 'never'
        ? `This tool has no input ${received}. It takes: ${Object.keys(inputs).join(', ') || 'nothing'}.`
        : `${expected} is missing.`,
    );
    const { $schema: _, ...described } = toJsonSchema(schema, { errorMode: 'ignore' });
    // Placeholders and remarks on flags are for the command line.
    const json = JSON.stringify(described, (key, value) => (key === 'placeholder' ? undefined : value)).replace(
      / The word --\w+ can be left out\./g,
      '',
    );
    return {
      name: `reins_${operation.name.replaceAll(' ', '_')}`,
      operation,
      description: offer.description ?? operation.summary,
      schema,
      jsonSchema: JSON.parse(json),
      readOnly: !offer.stages,
      argsFor: (input) => argsOf(operation, offer.fixed ?? [], only(offer.keys, input)),
      stdinFor: (input) => offer.document && JSON.stringify(only(Object.keys(offer.document), input)),
    };
  });
