import type { Destination } from '../delivery/contract.ts';
import * as all from './all.ts';

export const DESTINATIONS: Destination[] = Object.values(all);
export const destinationNames = DESTINATIONS.map(({ name }) => name);

export function findDestination(name: string): Destination | undefined {
  return DESTINATIONS.find((destination) => destination.name === name);
}

export function settingsOf({ asks, alsoReads = [] }: Destination): string[] {
  return [...asks.map(({ setting }) => setting), ...alsoReads];
}
