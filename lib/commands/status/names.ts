// The names of our settings, and which of them an unknown name was meant to be.
import type { Destination } from '../../delivery/contract.ts';

const OWN_NAMES = `DESTINATION CAPTURE_CONTENT MAX_CONTENT_CHARS REDACT_FILE TRANSCRIPTS ONLY_PATHS EXCLUDE_PATHS DISABLED
  DRY_RUN SYNC TIMEOUT LOG_FILE DUMP_FILE ENV_FILE STATE_DIR DATA_DIR LOCAL_KEEP_DAYS PRICES TRACE_SCOPE USER_ID TAGS
  METADATA ENVIRONMENT RELEASE TRACEPARENT TRACE_SEED CLIENT_CERTIFICATE CLIENT_KEY`;

export const SETTING_NAMES = [
  ...'API_KEY SECRET_KEY PROJECT_NAME BASE_URL OTLP_ENDPOINT'.split(' ').map((name) => `FI_${name}`),
  ...OWN_NAMES.split(/\s+/).map((name) => `FI_HOOK_${name}`),
];

export function knownNames(destinations: Destination[]): string[] {
  return [...new Set([...SETTING_NAMES, ...destinations.flatMap(({ asks }) => asks.map(({ setting }) => setting))])];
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
