// SQL through Snowflake's CLI, which alone can read a connection's profile and upload a file.
import type { Environment, Json } from '../../../adapters/contract.ts';
import { list, object, unwrap } from '../../../adapters/values.ts';
import type { Outcome, Target } from '../../delivery/contract.ts';
import { networkOf } from '../../delivery/network.ts';
import { blocked } from '../../delivery/outcome.ts';
import type { Settings } from '../../settings/settings.ts';
import { runProgram } from '../program.ts';

/** Starting Python, logging in and waking a warehouse take longer than any HTTP request. */
const USUAL_TIMEOUT_MS = 120_000;
const MAX_MESSAGE_CHARS = 300;

export interface SnowTarget extends Target {
  snow?: { flags: string[]; env: Environment; managesRuns: boolean };
}

export class SnowError extends Error {
  constructor(
    readonly outcome: Outcome,
    /** Snowflake's own words, if it answered. The statement then had no effect. */
    readonly refusal?: string,
  ) {
    super(outcome.detail);
  }
}

/** The CLI splits its input into statements by itself, so a literal stays on one line. */
export function literal(text: string): string {
  const escape = (char: string): string => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `'${text.replace(/[\\']/g, '$&$&').replace(/\p{Cc}/gu, escape)}'`;
}

/** Only SQL errors are repeated: a failed login could quote the profile. */
function failureIn(stderr: string, code: number | null): SnowError {
  const unboxed = stderr.replace(/[\s\p{Cc}|\u2500-\u257f]+/gu, ' ');
  // Numbers from 250000 are the client's own, and class 08 is a failed login or connection.
  const refusal = /(\b(?!25)\d{6}( \((?!08)\w{5}\))?: |SQL [a-z ]{1,20} error).*/.exec(unboxed)?.[0].trim();
  if (refusal) return new SnowError(blocked(`Snowflake says: ${refusal.slice(0, MAX_MESSAGE_CHARS)}`), refusal);
  const advice = /no such option/i.test(unboxed)
    ? 'Snowflake CLI 3.10 or later is needed.'
    : 'Check TRULENS_SNOWFLAKE_CONNECTION with: snow connection test --connection NAME';
  return new SnowError(blocked(`snow failed (exit code ${code}). ${advice}`));
}

/** Runs the statements in one session, up to the first that fails, and gives all their rows. Throws a SnowError. */
export async function runSql(statements: string[], { snow }: SnowTarget, settings: Settings): Promise<Json[]> {
  const { httpsProxy, httpProxy, noProxy } = networkOf(settings);
  const exit = await runProgram(
    {
      program: 'snow',
      // With templating on, it would expand &name and <% name %> inside a literal.
      args: ['sql', '--stdin', '--format=JSON', '--enable-templating=NONE', ...(snow?.flags ?? [])],
      input: statements.map((statement) => `${statement};\n`).join(''),
      env: { ...snow?.env, HTTPS_PROXY: httpsProxy, HTTP_PROXY: httpProxy, NO_PROXY: noProxy, PYTHONUTF8: '1' },
      timeoutMs: settings.sources.text('FI_HOOK_TIMEOUT') ? settings.timeoutMs : USUAL_TIMEOUT_MS,
    },
    settings,
  );
  if ('kind' in exit) throw new SnowError(exit);
  if (exit.code !== 0) throw failureIn(exit.stderr, exit.code);
  // A login through the browser prints its instructions first.
  const json = exit.stdout.slice(exit.stdout.search(/^\[/m));
  return list(unwrap(json)).flat().map(object);
}
