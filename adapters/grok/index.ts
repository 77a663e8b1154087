import { timed } from '../calls.ts';
import { COMPACTION } from '../common.ts';
import type { Adapter, Environment, Event, Json } from '../contract.ts';
import { amount, text, texts, word } from '../values.ts';
import { callEnd, callOf } from './calls.ts';
import { reader } from './transcript.ts';

/** The ids of the prompts that Grok Build writes itself, such as when a background command has ended. */
const AUTOMATIC = /^((task|subagent|workflow)-completed|notifications|goal-summary|goal-classifier-nudge|plan-resume)-/;

const folder = (env: Environment, home: string): string => text(env.GROK_HOME) ?? `${home}/.grok`;

/** A subagent has a session of its own, with the subagent's id. Only SubagentStart comes from its parent's. */
function agentOf({ subagentType, subagentId, sessionId }: Json): string | undefined {
  return subagentType && (subagentId ?? sessionId) === sessionId ? text(sessionId) : undefined;
}

function toolEnded(payload: Json, failure?: string): Event[] {
  const { toolUseId, toolName, toolInput, toolResult, error, durationMs } = payload;
  const end = callEnd(callOf(toolUseId, toolName, toolInput), toolResult, error, failure);
  return [{ ...end, agent: agentOf(payload), durationMs: amount(durationMs) }];
}

/** A prompt is a turn, or in a subagent's session that subagent's task. The Stop after a session's end has none. */
function promptEvent(payload: Json, facts: Omit<Event, 'type'>): Event[] {
  const [id, agent] = [text(payload.promptId), agentOf(payload)];
  return id
    ? [agent ? { ...facts, type: 'subagent', id: agent } : { ...facts, type: 'turn', id, background: true }]
    : [];
}

function prompted(payload: Json): Event[] {
  const facts = AUTOMATIC.test(String(payload.promptId))
    ? { automatic: true }
    : { content: { prompt: payload.prompt } };
  return promptEvent(payload, { ...facts, phase: 'start' });
}

function stopped(payload: Json): Event[] {
  // Another hook may refuse the stop.
  return promptEvent(payload, {
    phase: 'end',
    status: 'ok',
    provisional: true,
    content: { response: payload.lastAssistantMessage },
  });
}

const hooks = timed({
  UserPromptSubmit: prompted,
  PostToolUse: toolEnded,
  PostToolUseFailure: (payload) => toolEnded(payload, 'error'),
  PermissionDenied: (payload) => toolEnded(payload, 'permission_denied'),
  SubagentStart({ subagentId, subagentType }) {
    const id = text(subagentId);
    return id ? [{ type: 'subagent', phase: 'start', id, thread: id, link: id, name: text(subagentType) }] : [];
  },
  SubagentStop: stopped,
  Stop: stopped,
  StopFailure: (payload) =>
    promptEvent(payload, {
      phase: 'end',
      status: 'error',
      errorType: word(payload.error),
      content: { error: payload.errorDetails },
    }),
  StopCancelled: (payload) =>
    promptEvent(payload, { phase: 'end', status: 'aborted', details: { 'stop.reason': word(payload.reason) } }),
  // A turn's figures leave out its call.
  PostCompact: (payload) => [{ ...COMPACTION, phase: 'end', status: 'ok', partial: true, agent: agentOf(payload) }],
  SessionEnd: (payload) => (agentOf(payload) ? [] : [{ type: 'session', phase: 'end' }]),
});

const grok: Adapter = {
  name: 'grok',
  title: 'Grok Build',
  prefix: 'grok',
  answer: '',
  eventField: 'hook_event_name',
  hooks,
  envelope: (payload) => ({
    session: text(payload.sessionId),
    folders: texts(payload.workspaceRoot, payload.cwd),
    transcripts: texts(payload.transcriptPath).map((path) => ({ path, agent: agentOf(payload) })),
    maybeThread: agentOf(payload) !== undefined,
  }),
  transcript: { folder, reader },
  setup: (env, home) => ({
    folder: folder(env, home),
    userFile: `${folder(env, home)}/hooks/hook-to-otlp.json`,
    projectFile: '.grok/hooks/hook-to-otlp.json',
    projectRoot: '$GROK_WORKSPACE_ROOT',
    notice: "A project's hooks run only once you have trusted it, with /hooks-trust.",
    hooks: Object.fromEntries(Object.keys(hooks).map((event) => [event, {}])),
    entry: (command) => ({ hooks: [{ type: 'command', command, timeout: 30 }] }),
    shell: 'sh',
  }),
};

export default grok;
