import { commonShapes, type Dialect } from '../dialect.ts';

export const dialect: Dialect = { ...commonShapes, events: { SessionStart: 'start', SessionEnd: 'end' } };
