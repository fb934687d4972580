export function benchMemory(_scratch: string, _rounds: number): void {}
