// The names of our settings, and which of them an unknown name was meant to be.
import { DESTINATIONS } from '../../destinations/index.ts';
import { SETTING_NAMES } from '../../settings/table.ts';

export function knownNames(): string[] {
  return [...new Set([...SETTING_NAMES, ...DESTINATIONS.flatMap(({ asks }) => asks.map(({ setting }) => setting))])];
}

const MAX_TYPOS = 2;

function isWithin(typos: number, a: string, b: string): boolean {
  if (typos < 0 || a === b) return typos >= 0;
  if (a[0] === b[0]) return isWithin(typos, a.slice(1), b.slice(1));
  const [restA, restB] = [a.slice(1), b.slice(1)];
  return isWithin(typos - 1, restA, b) || isWithin(typos - 1, a, restB) || isWithin(typos - 1, restA, restB);
}

/**
 * The advice for a name that is not a setting but looks like one. Future AGI's SDKs have FI_ names of their own,
 * so in the environment a name is not taken for one of ours with HOOK_ left out.
 */
export function adviceOnName(name: string, known: string[], inFile: boolean): string | undefined {
  if (known.includes(name)) return undefined;
  const upper = name.toUpperCase();
  const isOurs = upper.startsWith('FI_HOOK');
  const plain = (text: string): string => (isOurs || inFile ? text.replace('HOOK_', '') : text);
  if (!inFile && !upper.startsWith('FI_')) return undefined;
  for (let typos = 0; typos <= MAX_TYPOS; typos++) {
    const meant = known.find((each) => isWithin(typos, upper, each) || (!typos && plain(upper) === plain(each)));
    if (meant) return `Rename it to ${meant}.`;
  }
  return isOurs ? 'Correct or remove it.' : undefined;
}
