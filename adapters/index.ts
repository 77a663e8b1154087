import * as all from './all.ts';
import type { Adapter } from './contract.ts';

export const APPS: Adapter[] = Object.values(all);
export const appNames = APPS.map(({ name }) => name);

export function findApp(name: string): Adapter | undefined {
  return APPS.find((app) => app.name === name.toLowerCase());
}
