import { callOf, ended, sessionEnded, timed, type Call } from '../calls.ts';
import { ignore } from '../common.ts';
import type { Adapter, Environment, Event, History, Json } from '../contract.ts';
import { object, text, texts, unwrap, word } from '../values.ts';
import { folder, setup } from './setup.ts';
import { shellResult } from './shell.ts';
import reader from './transcript.ts';

// Copilot also runs a project's Claude Code hooks, and gives them snake_case fields and these names.
const OWN_NAMES = new Map(
  Object.entries({
    Bash: 'bash',
    Read: 'view',
    Write: 'create',
    Edit: 'edit',
    Agent: 'task',
    Grep: 'grep',
    Glob: 'glob',
    WebFetch: 'web_fetch',
  }),
);

function field(payload: Json, name: string): unknown {
  const isSame = (key: string): boolean => key.replaceAll('_', '') === name.toLowerCase();
  return payload[name] ?? payload[Object.keys(payload).find(isSame) ?? name];
}

function agentOf(payload: Json): string | undefined {
  return word(field(payload, 'agentId'));
}

/** Inside a subagent `sessionId` is not the session's. A parent that is itself a subagent is known as a `thread`. */
function sessionOf(payload: Json): string | undefined {
  const inPath = text(field(payload, 'transcriptPath'))?.split(/[\\/]/).at(-2);
  return agentOf(payload) ? (inPath ?? text(field(payload, 'parentAgentId'))) : text(field(payload, 'sessionId'));
}

function call(payload: Json): Call {
  const name = OWN_NAMES.get(String(payload.tool_name)) ?? field(payload, 'toolName');
  return { ...callOf(name, unwrap(payload.toolArgs ?? payload.tool_input), agentOf(payload)), standIn: true };
}

function postToolUse(payload: Json): Event[] {
  const start = call(payload);
  const result = object(field(payload, 'toolResult'));
  const output = field(result, 'textResultForLlm');
  const errorType = (field(result, 'resultType') ?? 'success') === 'success' ? undefined : 'error';
  return [ended(start, { output, errorType, exitCode: shellResult(start.name, output).exitCode })];
}

function prompted(payload: Json): Event[] {
  const id = agentOf(payload);
  const content = { prompt: payload.prompt };
  if (id) return [{ type: 'subagent', phase: 'update', id, content }];
  return text(payload.prompt)?.startsWith('<system_notification>')
    ? [{ type: 'turn', phase: 'update', background: true, details: { 'turn.automatic': true } }]
    : [{ type: 'turn', phase: 'start', background: true, content }];
}

// The transcript gets the last model call only after these hooks have begun.
const STOPPED = { phase: 'end', status: 'ok', provisional: true } as const;

function stop(payload: Json): Event[] {
  return agentOf(payload) ? [] : [{ ...STOPPED, type: 'turn' }];
}

function subagent(payload: Json, facts: Pick<Event, 'phase' | 'content'>): Event[] {
  const id = agentOf(payload);
  const parent = text(field(payload, 'parentAgentId'));
  const agent = parent === sessionOf(payload) ? undefined : parent;
  return id ? [{ ...facts, type: 'subagent', id, agent, thread: id, name: text(field(payload, 'agentType')) }] : [];
}

/** Before 1.0.102 a subagent's hooks have no `agentId`, but only a session id of their own: at first the call's id. */
function mayBeSubagent(payload: Json, session: string, env: Environment): boolean {
  const isOld = /^1\.0\.\d\d?$/.test(env.COPILOT_CLI_BINARY_VERSION ?? '');
  return !agentOf(payload) && !payload.reason && (isOld || /^(call|toolu)_/.test(session));
}

const history: History = {
  folders: ['session-state'],
  identify(path) {
    const session = /[\\/]([\w-]+)[\\/]events\.jsonl$/.exec(path)?.[1];
    return session ? { session, file: { path } } : undefined;
  },
};

const copilot: Adapter = {
  name: 'copilot',
  title: 'Copilot CLI',
  prefix: 'copilot',
  answer: '',
  eventField: 'hook_event_name',
  turnsByTime: true,
  hooks: timed({
    sessionStart: () => [{ type: 'session', phase: 'start' }],
    // With -p it follows every turn, also one whose subagent works on.
    sessionEnd: (payload) => sessionEnded(payload, payload.reason === 'complete'),
    userPromptSubmitted: prompted,
    UserPromptSubmit: prompted,
    preToolUse: (payload) => [{ ...call(payload), phase: 'start' }],
    postToolUse,
    postToolUseFailure: (payload) => [ended(call(payload), { output: payload.error, errorType: 'error' })],
    subagentStart: (payload) => subagent(payload, { phase: 'start' }),
    subagentStop: (payload) =>
      subagent(payload, { ...STOPPED, content: { response: payload.response ?? payload.last_assistant_message } }),
    agentStop: stop,
    Stop: stop,
    // It looks the same whether or not a retry follows.
    errorOccurred: ignore,
    permissionRequest: ignore,
    userPromptTransformed: ignore,
    notification: ignore,
    preCompact: ignore,
  }),
  envelope(payload, env) {
    const session = sessionOf(payload);
    return {
      session,
      maybeThread: mayBeSubagent(payload, session ?? '', env),
      folders: texts(env.COPILOT_PROJECT_DIR, payload.cwd),
      // Few payloads name it.
      transcripts: texts(word(session)).map((id) => ({ path: `session-state/${id}/events.jsonl` })),
      resource: { 'coding_agent.app.version': word(env.COPILOT_CLI_BINARY_VERSION) },
    };
  },
  transcript: { folder, reader, history },
  setup,
};

export default copilot;
