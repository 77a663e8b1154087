// In 1.0 the rows of subagents are among the session's own, and only the chain of their parents tells them apart.
import type { Event, Json } from '../contract.ts';
import { object, prose, text, texts, withAdded, word } from '../values.ts';
import { endRun, type Thread } from './thread.ts';

interface Sidechain extends Thread {
  latestRowIds: string[];
  spawnedBy?: string;
}

export interface Sidechains extends Thread {
  sidechains?: Sidechain[];
}

const MAX_ROWS = 32;
const MAX_SIDECHAINS = 32;

/** Its first row repeats the task of the call that spawned it. Memory holds no text, so their lengths are compared. */
function newSidechain(row: Json, main: Sidechains): [Sidechain, Event] {
  const chars = prose(object(row.message).content)?.length;
  const isFree = (id: string): boolean => !main.sidechains?.some(({ spawnedBy }) => spawnedBy === id);
  const tasks = main.calls?.filter(({ id, promptChars }) => promptChars && isFree(id)) ?? [];
  const task = tasks.find(({ promptChars }) => promptChars === chars) ?? tasks[0];
  const [agent, spawnedBy] = [word(row.agentId) ?? word(row.uuid), task?.id];
  return [
    { agent, spawnedBy, latestRowIds: [] },
    { type: 'subagent', phase: 'update', id: agent, spawnedBy, name: task?.agentType },
  ];
}

/** Has `read` take the row in the thread of its subagent. */
export function readSidechain(row: Json, main: Sidechains, read: (thread: Thread) => Event[]): Event[] {
  const parent = text(row.parentUuid) ?? '';
  const known = main.sidechains?.find(({ agent, latestRowIds }) =>
    row.agentId ? agent === row.agentId : latestRowIds.includes(parent),
  );
  const [sidechain, ...link] = known ? [{ ...known }] : newSidechain(row, main);
  sidechain.latestRowIds = [...sidechain.latestRowIds, ...texts(row.uuid)].slice(-MAX_ROWS);
  const events = read(sidechain);
  const others = main.sidechains?.filter((other) => other !== known);
  main.sidechains = withAdded(others, sidechain, MAX_SIDECHAINS);
  return [...events, ...link];
}

/** Only the result of its call says that a subagent has ended. */
export function endSidechain(result: Json, main: Sidechains): Event[] {
  const sidechain = main.sidechains?.find(({ spawnedBy }) => spawnedBy && spawnedBy === result.tool_use_id);
  if (!sidechain) return [];
  main.sidechains = main.sidechains?.filter((other) => other !== sidechain);
  return endRun({ ...sidechain }, { status: result.is_error === true ? 'aborted' : 'ok' });
}
