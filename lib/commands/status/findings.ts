/** Each is a sentence with its cause and its fix. */
export interface Findings {
  /** Any of these means that tracing does not work. */
  problems: string[];
  notes: string[];
}

export const timeOf = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '');
