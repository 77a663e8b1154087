import { COMPACTION, ignore } from '../common.ts';
import type { Adapter, Event, Json, Place } from '../contract.ts';
import { amount, count, object, prose, text, texts, word } from '../values.ts';
import { callEnd, callStart, isFileTool, spawnedIn } from './calls.ts';
import history from './history.ts';
import { hostOf } from './host.ts';
import { promptOf } from './prompts.ts';
import { folder, setup } from './setup.ts';
import reader from './transcript.ts';

function hookPlace(payload: Json): Place {
  return { turn: text(payload.prompt_id), agent: word(payload.agent_id) };
}

function windowOf(payload: Json): number | undefined {
  return count(object(payload.context_window).context_window_size);
}

function hookedCall(payload: Json): Event & { name: string } {
  const start = callStart(payload.tool_name, payload.tool_use_id, payload.tool_input, hookPlace(payload));
  // Hooks have had call ids since 2.0.43.
  return { ...start, standIn: start.id ? undefined : true, windowTokens: windowOf(payload) };
}

function hookedEnd(payload: Json, output: unknown, errorType?: string): Event {
  const start = hookedCall(payload);
  const end = callEnd(isFileTool(start.name), object(payload.tool_response), output, errorType);
  return { ...start, ...end, durationMs: amount(payload.duration_ms), content: { ...start.content, ...end.content } };
}

function postToolUse(payload: Json): Event[] {
  const { tool_response: response } = payload;
  const result = object(response);
  // A command's result can also describe the files that it changed, and a subagent's repeats its task.
  const other = result.agentId ? prose(result.content) : (prose(response) ?? response);
  const output = 'stdout' in result ? texts(result.stdout, result.stderr).join('\n') : other;
  const end = hookedEnd(payload, output, result.interrupted === true ? 'interrupted' : undefined);
  return [end, ...(end.id ? spawnedIn(result, end.id, hookPlace(payload)) : [])];
}

/** An event of the turn, or of the subagent if the hook fired in one. */
function ownEvents(payload: Json, phase: Event['phase'], facts: Partial<Event>): Event[] {
  const { agent, turn: id } = hookPlace(payload);
  const details = {
    permission_mode: word(payload.permission_mode),
    effort: word(object(payload.effort).level),
    ...facts.details,
  };
  const common = {
    ...facts,
    phase,
    // The last reply, and whether another hook refused the stop, are written after the hook.
    provisional: phase === 'end',
    model: text(payload.model),
    windowTokens: windowOf(payload),
    details,
  };
  return [
    agent ? { ...common, type: 'subagent', id: agent, turn: id } : { ...common, type: 'turn', id, background: true },
  ];
}

// It comes again in mid-turn, with the same id, for what the user adds and for a task's notice.
function userPromptSubmit(payload: Json): Event[] {
  const { automatic, content } = promptOf(text(payload.prompt) ?? '');
  return ownEvents(payload, 'start', automatic ? {} : { content, append: true });
}

// Compaction and other side calls end with a SubagentStop that has no type.
function subagent(payload: Json, phase: Event['phase'], facts?: Partial<Event>): Event[] {
  const name = text(payload.agent_type);
  return name && hookPlace(payload).agent ? ownEvents(payload, phase, { ...facts, name }) : [];
}

function stopped(payload: Json): Partial<Event> {
  return { status: 'ok', content: { response: payload.last_assistant_message } };
}

// After a typed /compact, Claude Code tells the model of every PreCompact and PostCompact hook, so this one stands in.
// Its prompt id is no turn's.
function sessionStart(payload: Json): Event[] {
  if (payload.source !== 'compact') return [{ type: 'session', phase: 'start', model: text(payload.model) }];
  const { agent } = hookPlace(payload);
  return [{ ...COMPACTION, phase: 'end', agent, match: [COMPACTION.name, agent], status: 'ok', provisional: true }];
}

const claudeCode: Adapter = {
  name: 'claude-code',
  title: 'Claude Code',
  prefix: 'claude_code',
  answer: '',
  eventField: 'hook_event_name',
  hooks: {
    SessionStart: sessionStart,
    SessionEnd: (payload) => [{ type: 'session', phase: 'end', details: { 'session.reason': word(payload.reason) } }],
    UserPromptSubmit: userPromptSubmit,
    UserPromptExpansion: (payload) => ownEvents(payload, 'update', { skill: word(payload.command_name) }),
    PreToolUse: (payload) => [hookedCall(payload)],
    PermissionRequest: (payload) => [
      {
        type: 'tool',
        phase: 'note',
        match: hookedCall(payload).match,
        agent: word(payload.agent_id),
        approvalAsked: true,
      },
    ],
    PostToolUse: postToolUse,
    PostToolUseFailure: (payload) => [
      hookedEnd(payload, payload.error, payload.is_interrupt === true ? 'interrupted' : 'error'),
    ],
    SubagentStart: (payload) => subagent(payload, 'start'),
    SubagentStop: (payload) => subagent(payload, 'end', stopped(payload)),
    Stop: (payload) => ownEvents(payload, 'end', stopped(payload)),
    StopFailure: (payload) =>
      ownEvents(payload, 'end', {
        status: 'error',
        errorType: word(payload.error),
        content: { error: payload.last_assistant_message },
      }),
    Interrupt: (payload) =>
      ownEvents(payload, 'end', { status: 'aborted', details: { 'interrupt.reason': word(payload.reason) } }),
    PreCompact: ignore,
    PostCompact: ignore,
    PostToolBatch: ignore,
    MessageDisplay: ignore,
    Notification: ignore,
  },
  envelope(payload, env) {
    const path = text(payload.transcript_path);
    const version = /^claude-code_(\d+-\d+-\d+)(_|$)/.exec(env.AI_AGENT ?? '')?.[1];
    return {
      session: text(payload.session_id),
      // The working folder follows the agent's `cd`, and can leave the project.
      folders: texts(env.CLAUDE_PROJECT_DIR, payload.cwd),
      transcripts: path ? [{ path }] : undefined,
      resource: {
        'coding_agent.app.version': version?.replaceAll('-', '.'),
        'coding_agent.app.entrypoint': word(env.CLAUDE_CODE_ENTRYPOINT),
      },
    };
  },
  hostOf,
  transcript: { folder, reader, history },
  setup,
};

export default claudeCode;
