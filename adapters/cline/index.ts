// Cline's command hooks are told no prompt, model or tokens. A plugin is, and streams one session to one process.
import { statusOf, type Call } from '../calls.ts';
import type { Adapter, Event, Json } from '../contract.ts';
import { list, object, prose, text, texts, time, word } from '../values.ts';
import { callEnd, callOf, partsOf, replyOf, startsSubagent } from './calls.ts';
import { pluginText } from './plugin.ts';

/** One agent's work on one prompt: a turn, or a subagent's task. */
interface Run {
  type: 'turn' | 'subagent';
  id?: string;
  agentId: unknown;
  /** The calls that wait for a result, by Cline's id. */
  calls: Map<unknown, Call>;
  /** What those calls have asked of agents that have not begun yet, by the event's id. */
  tasks: Map<string, string>;
  /** When its last step ended. Cline tells only of ends, so this is when the next step began. */
  lastEndAt?: number;
}

let opening: Json = {};
const runs = new Map<unknown, Run>();
const subagents = new Set<unknown>();

const placeIn = ({ type, id }: Run): Partial<Event> => (type === 'turn' ? { turn: id } : { agent: id });

/** A tool's result arrives with whatever the run reports next. */
function inRun(read: (run: Run, payload: Json) => Event[]): (payload: Json) => Event[] {
  return (payload) => {
    const run = runs.get(payload.runId);
    return run ? [...callsEnded(run, list(payload.results).map(object)), ...read(run, payload)] : [];
  };
}

/** Only its task shows which call started a subagent. */
function claimCall(agentId: unknown, prompt: string): string | undefined {
  for (const { tasks } of [...runs.values()].filter((run) => run.agentId !== agentId)) {
    for (const [id, task] of tasks) {
      if (!prompt.includes(task)) continue;
      tasks.delete(id);
      return id;
    }
  }
  return undefined;
}

function openRun({ runId, agentId, parentAgentId }: Json, lastEndAt: number | undefined): Run {
  // A teammate names no parent.
  const isBesideTurn = [...runs.values()].some((other) => other.type === 'turn' && other.agentId !== agentId);
  if (parentAgentId || isBesideTurn) subagents.add(agentId);
  const type = subagents.has(agentId) ? 'subagent' : 'turn';
  const run: Run = { type, id: text(runId), agentId, calls: new Map(), tasks: new Map(), lastEndAt };
  runs.set(runId, run);
  return run;
}

function runStarted(payload: Json): Event[] {
  const { role, content } = object(payload.message);
  const whole = (role === 'user' && prose(content)) || '';
  const prompt = /^<user_input[^>]*>([^]*)<\/user_input>/.exec(whole)?.[1] ?? whole;
  const at = time(payload.at);
  const { type, id, agentId } = openRun(payload, at);
  return [
    { type, phase: 'start', id, at, spawnedBy: claimCall(agentId, prompt), background: true, content: { prompt } },
  ];
}

/** An earlier process has reported the run up to this reply. */
function runResumed(payload: Json): Event[] {
  const message = object(payload.message);
  const run = openRun(payload, time(message.createdAt));
  for (const part of partsOf(message, 'tool-call')) awaitResult(run, message, part);
  return [];
}

function runEnded({ type, id }: Run, { runId, status, response, error, lastErrorClass, at }: Json): Event[] {
  runs.delete(runId);
  const outcome = statusOf(status) ?? 'error';
  // Otherwise it is the last reply of the whole conversation, which may be an earlier run's.
  const content = { response: outcome === 'ok' ? response : undefined, error };
  return [{ type, phase: 'end', id, at: time(at), status: outcome, errorType: word(lastErrorClass), content }];
}

function replied(run: Run, payload: Json): Event[] {
  const { finishReason } = payload;
  const message = object(payload.message);
  const reply: Event = {
    ...replyOf(message),
    ...placeIn(run),
    type: 'llm',
    phase: 'end',
    status: statusOf(finishReason) ?? 'ok',
    startedAt: run.lastEndAt,
    at: time(message.createdAt),
    details: { finish_reason: word(finishReason) },
  };
  run.lastEndAt = reply.at;
  // Some providers run tools themselves, within the model call.
  const providersCalls = list(object(message.metadata).modelToolActivities).map(object);
  return [
    reply,
    ...providersCalls.map((part) => callEnd(callIn(run, message, part), part)),
    ...partsOf(message, 'tool-call').map((part) => awaitResult(run, message, part)),
  ];
}

function callIn(run: Run, { id, createdAt }: Json, part: Json): Call & { id: string } {
  // Some providers number their calls anew in each reply.
  return { ...callOf(part), ...placeIn(run), id: `${id}:${part.toolCallId}`, at: time(createdAt) };
}

function awaitResult(run: Run, message: Json, part: Json): Event {
  const call = callIn(run, message, part);
  const task = text(object(part.input).task ?? object(part.input).prompt);
  if (task) run.tasks.set(call.id, task);
  run.calls.set(part.toolCallId, call);
  return { ...call, phase: 'start' };
}

/** Cline runs a reply's calls in order, except that neighbouring calls to subagents start together. */
function callsEnded(run: Run, messages: Json[]): Event[] {
  const ends: Event[] = [];
  for (const message of messages) {
    const [result = {}] = partsOf(message, 'tool-result');
    const [call, at, previous] = [run.calls.get(result.toolCallId), time(message.createdAt), ends.at(-1)];
    if (!call || !at) continue;
    const overlaps = previous && (at < (run.lastEndAt ?? 0) || [previous, call].every(startsSubagent));
    ends.push({ ...callEnd(call, result), startedAt: overlaps ? previous.startedAt : run.lastEndAt, at });
    run.lastEndAt = Math.max(run.lastEndAt ?? 0, at);
  }
  run.calls.clear();
  run.tasks.clear();
  return ends;
}

const cline: Adapter = {
  name: 'cline',
  title: 'Cline',
  prefix: 'cline',
  answer: '',
  eventField: 'type',
  hooks: {
    init(payload) {
      opening = payload;
      return [];
    },
    beforeRun: runStarted,
    resumeRun: runResumed,
    afterModel: inRun(replied),
    afterRun: inRun(runEnded),
  },
  envelope: () => ({
    session: text(opening.session),
    folders: texts(opening.cwd, opening.root),
    resource: { 'coding_agent.app.version': word(opening.version) },
  }),
  setup(env, home) {
    const folder = text(env.CLINE_DIR) ?? `${home}/.cline`;
    const file = 'plugins/hook-to-otlp.js';
    return { folder, userFile: `${folder}/${file}`, projectFile: `.cline/${file}`, plugin: pluginText };
  },
};

export default cline;
