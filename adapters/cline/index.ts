// Cline's command hooks are told no prompt, model or tokens. A plugin is, and streams one session to one process.
import { COMPACTION } from '../common.ts';
import type { Adapter, Event, Json } from '../contract.ts';
import { timingOf } from '../timing.ts';
import { list, object, prose, text, texts, time, word } from '../values.ts';
import { callOf, outcomeOf, replyOf } from './calls.ts';
import { pluginText } from './plugin.ts';

/** One agent's work on one prompt: a turn, or a subagent's task. */
interface Run {
  type: 'turn' | 'subagent';
  id?: string;
  agentId: unknown;
  /** The last reply's id. Some providers number their calls anew in each. */
  reply?: string;
  /** What running calls have asked of other agents, by the call's id. */
  tasks: Map<string, string>;
  /** When the model call that is under way began. */
  requestedAt?: number;
}

let opening: Json = {};
const runs = new Map<unknown, Run>();
const subagents = new Set<unknown>();

const placeIn = ({ type, id }: Run): Partial<Event> => (type === 'turn' ? { turn: id } : { agent: id });

function inRun(read: (run: Run, payload: Json, at?: number) => Event[]): (payload: Json) => Event[] {
  return (payload) => {
    const [run, at] = [runs.get(payload.runId), time(payload.at)];
    return run ? read(run, payload, at).map((event) => ({ ...event, at })) : [];
  };
}

function runStarted({ runId, agentId, parentAgentId, message, at }: Json): Event[] {
  const whole = (object(message).role === 'user' && prose(object(message).content)) || '';
  const prompt = /^<user_input[^>]*>([^]*)<\/user_input>/.exec(whole)?.[1] ?? whole;
  const others = [...runs.values()].filter((other) => other.agentId !== agentId);
  // A teammate names no parent.
  if (parentAgentId || others.some(({ type }) => type === 'turn')) subagents.add(agentId);
  // Only its task shows which call started a subagent.
  const [spawnedBy] = others.flatMap(({ tasks }) => [...tasks]).find(([, task]) => prompt.includes(task)) ?? [];
  const [type, id] = [subagents.has(agentId) ? 'subagent' : 'turn', text(runId)] as const;
  runs.set(runId, { type, id, agentId, tasks: new Map() });
  return [{ type, phase: 'start', id, at: time(at), spawnedBy, background: true, content: { prompt } }];
}

function runEnded({ type, id }: Run, { runId, status, response, error, lastErrorClass }: Json): Event[] {
  runs.delete(runId);
  const outcome = status === 'completed' ? 'ok' : status === 'aborted' ? status : 'error';
  return [{ type, phase: 'end', id, status: outcome, errorType: word(lastErrorClass), content: { response, error } }];
}

function requested(run: Run, _payload: Json, at?: number): Event[] {
  run.requestedAt = at;
  return [];
}

/** Cline compacts between the start of a model call and its request. */
function noticed(run: Run, payload: Json, at?: number): Event[] {
  const { reason, phase } = object(payload.metadata);
  if (!String(reason).endsWith('compaction') || phase !== 'completed') return [];
  const compaction: Event = { ...COMPACTION, ...placeIn(run), phase: 'end', status: 'ok', startedAt: run.requestedAt };
  return [compaction, ...requested(run, payload, at)];
}

function replied(run: Run, { message, finishReason, firstOutputAt }: Json): Event[] {
  const reply = replyOf(object(message));
  run.reply = reply.id;
  return [
    {
      ...reply,
      ...placeIn(run),
      type: 'llm',
      phase: 'end',
      status: finishReason === 'error' || finishReason === 'aborted' ? finishReason : 'ok',
      startedAt: run.requestedAt,
      attributes: timingOf(undefined, run.requestedAt, time(firstOutputAt)),
      details: { finish_reason: word(finishReason) },
    },
  ];
}

function called(run: Run, { toolCall, message }: Json): Event[] {
  const id = `${run.reply}:${object(toolCall).toolCallId}`;
  const call: Event = { ...callOf(object(toolCall)), ...placeIn(run), type: 'tool', phase: 'start', id };
  if (!message) {
    const input = object(object(toolCall).input);
    const task = text(input.task ?? input.prompt);
    if (task) run.tasks.set(id, task);
    return [call];
  }
  run.tasks.delete(id);
  const outcome = outcomeOf(object(list(object(message).content)[0]));
  return [{ ...call, ...outcome, phase: 'end', content: { ...call.content, ...outcome.content } }];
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
    'run-started': runStarted,
    'turn-started': inRun(requested),
    'status-notice': inRun(noticed),
    'assistant-message': inRun(replied),
    'tool-started': inRun(called),
    'tool-finished': inRun(called),
    'run-finished': inRun(runEnded),
    'run-failed': inRun(runEnded),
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
