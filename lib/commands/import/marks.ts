const BUCKETS = 8192;

/** A number for each span id, in 16 bytes. With a Map, one huge session would double the process's memory. */
export class Marks {
  /** Each holds keys and marks in turn. */
  private readonly buckets = new Map<number, number[]>();

  get(spanId: string): number | undefined {
    const [bucket, key] = this.place(spanId);
    for (let index = bucket.length - 2; index >= 0; index -= 2) if (bucket[index] === key) return bucket[index + 1];
    return undefined;
  }

  set(spanId: string, mark: number): void {
    const [bucket, key] = this.place(spanId);
    bucket.push(key, mark);
  }

  /** A double holds 13 hex digits, and the bucket stands for the rest. */
  private place(spanId: string): [number[], number] {
    const number = parseInt(spanId.slice(-4), 16) % BUCKETS;
    const bucket = this.buckets.get(number) ?? [];
    this.buckets.set(number, bucket);
    return [bucket, parseInt(spanId.slice(0, 13), 16)];
  }
}
