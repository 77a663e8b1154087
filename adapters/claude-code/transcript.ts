// Claude Code's transcript, a row at a time.
import { COMPACTION } from '../common.ts';
import type { Event, Json, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import { oneMoreRetry } from '../timing.ts';
import { amount, count, list, object, text, texts, time, withAdded, word } from '../values.ts';
import { inheritanceOf, isForkTask, isSessionCopy, isSubagentCopy, type Copying } from './copies.ts';
import { INTERRUPT, LOCAL_COMMAND, noticesIn, promptOf, saidIn, STOP_REFUSED } from './prompts.ts';
import { readReply } from './replies.ts';
import { endTask, readResult } from './results.ts';
import { endSidechain, readSidechain, type Sidechains } from './sidechains.ts';
import { beginRun, endRun, ownEvent, type Thread } from './thread.ts';
import { totalsOf } from './usage.ts';

interface Memory extends Sidechains, Copying {
  /** The user has given the session a title, which a generated one does not replace. */
  isNamed?: boolean;
}

const MAX_REQUESTS = 8;
/** Copies of requests and files, progress reports, and what is attached to a message, unless the user typed it. */
const IGNORED =
  /^\{"type":"(api-request-|file-history|call-started)|^\{"parentUuid":[^{]*"(attachment":\{"type":"(?!queued_command)\w+"|type":"progress")/;

function endTasks(thread: Thread, said: string): Event[] {
  return noticesIn(said).flatMap((notice) => endTask(thread, notice));
}

/** What is typed in mid-turn adds to the prompt. */
function addToPrompt(thread: Thread, said: string): Event[] {
  const { automatic, content } = promptOf(said);
  return automatic || !thread.state ? [] : [ownEvent(thread, 'update', { append: true, content })];
}

function readMessage(row: Json, thread: Thread, said: string): Event[] {
  if (said.startsWith(INTERRUPT)) return endRun(thread, { status: 'aborted' });
  if (said.startsWith(STOP_REFUSED)) {
    thread.state = 'working';
    return [];
  }
  if (row.isMeta || row.isCompactSummary || LOCAL_COMMAND.test(said)) return [];
  thread.promptId = text(row.promptId);
  const hasOldId = !thread.agent && thread.turn !== undefined && thread.turn === thread.promptId;
  // After the answer it begins another run under that id, as a teammate's message does.
  if (hasOldId && thread.state === 'working') return addToPrompt(thread, said);
  // A subagent's task comes from an agent, whatever its form.
  const isTask = thread.agent && !thread.state;
  return beginRun(thread, row, isTask ? { content: { prompt: said } } : promptOf(said));
}

function readUser(row: Json, thread: Thread, at: number | undefined): Event[] {
  thread.askedAt = at;
  thread.promptId = text(row.promptId) ?? thread.promptId;
  if (thread.agent && isForkTask(row)) return beginRun(thread, row, {});
  const { content } = object(row.message);
  const results = list(content)
    .map(object)
    .filter(({ type }) => type === 'tool_result');
  const ends: Event[] = [];
  for (const result of results) ends.push(...endSidechain(result, thread), ...readResult(result, row, thread));
  if (results.length > 0) return ends;
  const said = saidIn(content);
  return [...endTasks(thread, said), ...readMessage(row, thread, said)];
}

/** A typed /compact belongs to no turn. The model call that wrote the summary has no row. */
function compaction(row: Json, thread: Thread): Event {
  const { trigger, preTokens, postTokens, durationMs } = object(row.compactMetadata);
  return {
    ...COMPACTION,
    ...(trigger !== 'manual' && { turn: thread.turn, agent: thread.agent }),
    phase: 'end',
    id: text(row.uuid),
    match: [COMPACTION.name, thread.agent],
    status: 'ok',
    partial: true,
    durationMs: amount(durationMs),
    details: {
      'compaction.trigger': word(trigger),
      'compaction.context_tokens': count(preTokens),
      'compaction.tokens_after': count(postTokens),
    },
  };
}

function readSystem(row: Json, thread: Thread, at: number | undefined): Event[] {
  if (row.subtype === 'compact_boundary') return [compaction(row, thread)];
  if (row.subtype === 'api_error') {
    const waitMs = Math.round(amount(row.retryInMs) ?? 0);
    thread.retries = oneMoreRetry(thread.retries, waitMs);
    thread.askedAt = at && at + waitMs;
  }
  const marksStop = row.subtype === 'stop_hook_summary' || row.subtype === 'turn_duration';
  const hasStopped = marksStop && (thread.state === 'answered' || row.preventedContinuation === true);
  return hasStopped ? endRun(thread, { status: 'ok' }) : [];
}

function eventsOf(row: Json, thread: Thread, at: number | undefined): Event[] {
  if (row.type === 'assistant') return readReply(row, thread, at);
  if (row.type === 'user') return readUser(row, thread, at);
  if (row.type === 'system') return readSystem(row, thread, at);
  if (row.type === 'queue-operation') return endTasks(thread, text(row.content) ?? '');
  const id = text(row.id);
  if (row.type === 'api-request' && id && at) thread.requests = withAdded(thread.requests, { id, at }, MAX_REQUESTS);
  const { type, prompt, commandMode, isMeta } = object(row.attachment);
  const said = type === 'queued_command' && saidIn(prompt);
  if (!said) return [];
  return commandMode === 'prompt' && !isMeta ? addToPrompt(thread, said) : endTasks(thread, said);
}

function titleIn(row: Json, memory: Memory): Event[] {
  memory.isNamed ||= row.type === 'custom-title';
  const title = text(memory.isNamed ? row.customTitle : row.aiTitle);
  return title ? [{ type: 'session', phase: 'update', content: { title } }] : [];
}

function read(row: Json, memory: Memory, file: TranscriptFile, at?: number): Report {
  const session = text(row.sessionId);
  memory.agent = file.agent;
  if (file.agent ? isSubagentCopy(row, memory) : isSessionCopy(row, memory, at)) return { events: [], session };
  if (row.type === 'cost-state') {
    const inherited = inheritanceOf(row, memory, file.path);
    return { events: [], session, totals: { models: totalsOf(row.modelUsage), since: time(row.startTime), inherited } };
  }
  const events =
    row.isSidechain === true && !file.agent
      ? readSidechain(row, memory, (thread) => eventsOf(row, thread, at))
      : [...eventsOf(row, memory, at), ...titleIn(row, memory)];
  if (events.length === 0) return { events, session, folders: texts(row.cwd) };
  // A subagent may have a worktree of its own.
  const branch = file.agent || row.gitBranch === 'HEAD' ? undefined : text(row.gitBranch);
  return {
    events,
    session,
    folders: texts(row.cwd),
    repo: branch ? { branch } : undefined,
    resource: { 'coding_agent.app.version': word(row.version), 'coding_agent.app.entrypoint': word(row.entrypoint) },
  };
}

const reader: TranscriptReader = {
  ignores: IGNORED,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
