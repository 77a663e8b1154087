import { texts } from '../../../adapters/values.ts';
import type { Command } from '../ui/command.ts';
import { paint, print, printable, printJson } from '../ui/terminal.ts';
import { plural } from '../view/format.ts';
import type { AgentStatus } from './agents.ts';
import type { RouteStatus } from './delivery.ts';
import { timeOf } from './findings.ts';
import { readStatus } from './read.ts';

const TRACES_SHOWN = 3;

function agentLines({ app, installs, notices, lastHook }: AgentStatus): string[] {
  return [
    `${app}: ${installs.length === 0 ? 'no hooks' : lastHook ? `last fired ${timeOf(lastHook)}` : 'not fired yet'}`,
    ...installs.map(({ file, managed, events, selfTest }) => {
      return `  ${events.length > 0 ? plural(events.length, managed ? 'managed hook' : 'hook') : 'plugin'} in ${file}, self-test ${selfTest}`;
    }),
    ...notices.map((notice) => `  ${notice}`),
  ];
}

function routeLines(route: RouteStatus): string[] {
  const { connected, events, queued, refused, dropped, senderPid, failure, lastError } = route;
  return texts(
    `${route.destination}: ${route.endpoint}, check ${connected ? 'passed' : connected === false ? 'failed' : 'not run'}`,
    `  ${plural(events, 'event')} waiting; spans: ${queued} queued, ${refused} refused, ${dropped} dropped`,
    `  sender: ${senderPid ? `process ${senderPid}` : 'not running (the next hook starts it)'}`,
    failure && `  retrying from ${timeOf(failure.retryAt)}`,
    lastError && `  last error ${timeOf(lastError.at)}: ${lastError.message}`,
    ...route.delivered
      .slice(0, TRACES_SHOWN)
      .map(({ at, app, traceId }) => `  delivered ${timeOf(at)} ${app} ${traceId}`),
  );
}

function printSection(title: string, lines: string[]): void {
  if (lines.length > 0) print('', paint('bold', title), ...lines.map((line) => `  ${printable(line)}`));
}

export const status: Command = {
  usage: '[APP...]',
  summary: 'Say whether tracing works, and if not, why',
  flags: { json: { help: 'Print the result as JSON' } },
  async run(names, flags) {
    const result = await readStatus(names);
    if (flags.json) printJson(result);
    else {
      print(`hook-to-otlp ${result.version} on Node ${result.node}`);
      const settings = result.settings.map(
        ({ name, value, from }) => `${name}=${value}  (${from === result.policy ? 'fixed by ' : ''}${from})`,
      );
      printSection('Settings', settings);
      printSection('Agents', result.agents.flatMap(agentLines));
      printSection('Destinations', result.routes.flatMap(routeLines));
      printSection('Notes', result.notes);
      printSection('Problems', result.problems);
      print('', result.ok ? paint('green', 'Tracing works.') : paint('red', 'Tracing needs attention.'));
    }
    return result.ok ? 0 : 1;
  },
};
