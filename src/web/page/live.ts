import { disconnected, refresh, request } from './api.ts';

/** How often the page asks whether a command has changed something. */
const PULSE_MS = 1500;
/** Transcripts and uncommitted files are too many to watch, so they are read again this often. */
const REREAD_MS = 30_000;
const AWAY_MS = 5000;

/** Keeps what is on show up to date, while the page can be seen. */
export function stayCurrent(): void {
  let pulse: string | undefined;
  let readAt = Date.now();
  function reread(): Promise<void> {
    readAt = Date.now();
    return refresh();
  }
  async function look(): Promise<void> {
    const result = await request<{ pulse: string }>('pulse');
    if ('failure' in result) return;
    const hasChanged = pulse !== undefined && pulse !== result.data.pulse;
    pulse = result.data.pulse;
    if (hasChanged || Date.now() - readAt > REREAD_MS) await reread();
  }
  async function beat(): Promise<void> {
    if (!document.hidden || pulse === undefined) await look();
    setTimeout(beat, disconnected.value ? REREAD_MS : PULSE_MS);
  }
  void beat();
  // Agents work while the person is in another window.
  addEventListener('focus', () => {
    if (Date.now() - readAt > AWAY_MS) void reread();
  });
}
