export function benchOwn(_scratch: string, _rounds: number): void {}
