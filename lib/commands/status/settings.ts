// What is wrong with the settings, taken together.
import { texts } from '../../../adapters/values.ts';
import { unusedKeys } from '../../destinations/futureagi/index.ts';
import { readPrices } from '../../prices/file.ts';
import type { Settings } from '../../settings/settings.ts';
import { sourceName } from '../../settings/sources.ts';
import type { Route } from '../../state/routes.ts';
import { keepDays } from '../../store/layout.ts';
import { fs, IS_WINDOWS } from '../../system/node.ts';
import { ADDRESS_NAMES, DESTINATION } from '../install/destination.ts';
import { shellOnlyNotes } from '../install/saved-settings.ts';
import { shQuote } from '../install/shell-words.ts';
import type { Findings } from './findings.ts';
import { knownNames } from './names.ts';

function whyNoRoute({ sources, envFile, policy }: Settings): string {
  const [key, secret] = ['FI_API_KEY', 'FI_SECRET_KEY'];
  const [set, unset] = sources.text(key) ? [key, secret] : [secret, key];
  if (sources.text(set))
    return `${set} is set but ${unset} is not. Add it to ${envFile}, or run install --to futureagi.`;
  const endpoint = knownNames().find((name) => ADDRESS_NAMES.test(name) && sources.text(name));
  if (policy?.fixesBackend) return `${policy.file} needs ${DESTINATION}, or keys from install --to DESTINATION.`;
  return endpoint
    ? `${endpoint} is set, but with no keys and no ${DESTINATION} nothing is sent. Run install --to DESTINATION.`
    : 'Nothing is configured. Run install to trace locally, or install --to DESTINATION.';
}

export function checkSettings(settings: Settings, routes: Route[], { problems, notes }: Findings): void {
  const { sources, envFile, disabledBy } = settings;
  const cure = disabledBy?.startsWith('FI_')
    ? 'Change it, or run status in another folder'
    : 'Remove FI_HOOK_DISABLED there';
  if (disabledBy) problems.push(`Tracing is turned off by ${disabledBy}. ${cure}.`);
  if (settings.dryRun) {
    problems.push(
      `Nothing is sent: FI_HOOK_DRY_RUN is on in ${sourceName(sources.sourceOf('FI_HOOK_DRY_RUN'))}. Remove it.`,
    );
  }
  // With one key, `auto` keeps tracing locally, which is not what the key was added for.
  const halfKeyed = !sources.saved().text('FI_API_KEY') !== !sources.saved().text('FI_SECRET_KEY');
  const chosen = sources.text(DESTINATION)?.toLowerCase();
  if (chosen ? chosen === 'auto' && halfKeyed : routes.length === 0) problems.push(whyNoRoute(settings));
  if (!IS_WINDOWS && fs.existsSync(envFile) && fs.statSync(envFile).isFile() && fs.statSync(envFile).mode & 0o066) {
    problems.push(`Others can read or change ${envFile}. Run: chmod 600 ${shQuote(envFile)}`);
  }
  const prices = settings.options.pricesFile && readPrices(settings.options.pricesFile);
  if (typeof prices === 'string') problems.push(prices);
  // Only to have a bad value reported.
  keepDays(settings);
  const targets = routes.map(({ target }) => target);
  notes.push(...shellOnlyNotes(settings), ...texts(unusedKeys(settings, targets)));
  for (const { destination, target } of routes) {
    if (target.contentOffBy) notes.push(`${destination.name} gets no content, because of ${target.contentOffBy}.`);
    const { onlyApps } = target;
    if (onlyApps)
      notes.push(`${destination.name} gets only ${onlyApps.names.join(', ')}, because of the ${onlyApps.by}.`);
  }
  for (const { name, folders = [] } of settings.options.folderLists ?? []) {
    const missing = folders.filter((folder) => !fs.existsSync(folder));
    if (missing.length > 0) notes.push(`${name} names what is not on this machine: ${missing.join(', ')}.`);
  }
}
