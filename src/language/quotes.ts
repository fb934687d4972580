import { oneLine } from '../base/text.ts';

/** A quote this short proves nothing, unless it is all that was said. */
export const SHORTEST_QUOTE = 8;

/** Spacing, the style of quotation marks and an ellipsis at a cut do not make a quote false. */
export const comparable = (text: string): string =>
  oneLine(text.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"')).replace(/^\.{3} ?| ?\.{3}$/g, '');
