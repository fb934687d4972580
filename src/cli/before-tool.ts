import { dialect as claude } from '../clients/claude/dialect.ts';
import { dialect as codex } from '../clients/codex/dialect.ts';
import { dialect as copilot } from '../clients/copilot/dialect.ts';
import { dialect as cursor } from '../clients/cursor/dialect.ts';
import type { Dialect } from '../clients/dialect.ts';
import { dialect as gemini } from '../clients/gemini/dialect.ts';
import type { ClientName } from '../clients/names.ts';
import { dialect as opencode } from '../clients/opencode/dialect.ts';
import { beforeTool } from '../hooks/guarding.ts';
import { occasionOf } from '../hooks/occasion.ts';
import { answerHook } from './answer-hook.ts';

// The hook that runs before every tool call. It is bundled on its own, and goes round
// the registry of clients, which would bring in their readers.

const DIALECTS: Record<ClientName, Dialect> = { claude, codex, gemini, opencode, copilot, cursor };

export const runHook = (args: string[]): Promise<void> =>
  answerHook(args, async (request, context) => {
    const occasion = occasionOf(request, DIALECTS[request.client], context);
    return occasion && beforeTool(occasion);
  });
