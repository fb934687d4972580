export { allRuns, liveRuns, type Run } from './journal.ts';
export { isEverydayWork, type Patterns, patternsIn } from './patterns.ts';
export { type Ending, Recorder } from './recorder.ts';
export { type Stats, statsOf } from './stats.ts';
export { isRecording, Logbook } from './store.ts';
