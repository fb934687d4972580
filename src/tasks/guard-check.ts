import type { Subject } from './subject.ts';

export async function requireGuardsHeld(_subject: Subject): Promise<void> {}
