import { parse } from 'jsonc-parser';
import { type Fields, fields } from '../base/json.ts';
import type { Site } from './wiring.ts';

/** As much of a client's JSON settings as can be read. */
export const settingsAt = (site: Site, path: string): Fields => fields(parse(site.read(path) ?? ''));
