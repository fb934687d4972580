export function benchFootprint(_scratch: string, _rounds: number): void {}
