export function benchTasks(_scratch: string, _rounds: number): void {}
