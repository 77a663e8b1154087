#!/usr/bin/env node
// hook-to-otlp, MIT licence. Built from emit.ts by `npm run bundle`.
"use strict";
var __defProp = Object.defineProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};

// adapters/all.ts
var all_exports = {};
__export(all_exports, {
  claudeCode: () => claude_code_default,
  codex: () => codex_default,
  copilot: () => copilot_default,
  cursor: () => cursor_default,
  custom: () => custom_default,
  gemini: () => gemini_default,
  kiro: () => kiro_default,
  opencode: () => opencode_default,
  qwen: () => qwen_default,
  windsurf: () => windsurf_default
});

// adapters/limits.ts
var MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
var TOO_LARGE = "the payload is larger than 64 MB";
var MAX_DEPTH = 1e5;
var MAX_VALUES = 1e6;
function pastLimit(json) {
  if (json.length <= MAX_DEPTH) return void 0;
  const mark = /[[\]{},"]/g;
  const inString = /[^"\\]*(?:\\.?[^"\\]*){0,999}/sy;
  for (let depth = 0, values = 0; mark.test(json); ) {
    const char = json[mark.lastIndex - 1];
    if (char === '"') {
      inString.lastIndex = mark.lastIndex;
      while (inString.test(json) && json[inString.lastIndex] === "\\") ;
      mark.lastIndex = inString.lastIndex + 1;
    } else if (char === "]" || char === "}") depth--;
    else if (++values > MAX_VALUES) return "the payload has more than 1,000,000 values";
    else if (char !== "," && ++depth > MAX_DEPTH) return "the payload is nested more than 100,000 deep";
  }
  return void 0;
}

// adapters/values.ts
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
function object(value) {
  return isObject(value) ? value : {};
}
function list(value) {
  return Array.isArray(value) ? value : [];
}
function text(value) {
  return typeof value === "string" && value !== "" ? value : void 0;
}
function texts(...values) {
  return values.filter((value) => text(value) !== void 0);
}
function prose(value) {
  return text(value) ?? text(texts(...list(value).map((block) => object(block).text)).join("\n"));
}
function word(value) {
  return typeof value === "string" && /^[\w.:-]{1,64}$/.test(value) ? value : void 0;
}
function flag(value) {
  return typeof value === "boolean" ? value : void 0;
}
function amount(value) {
  return typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : void 0;
}
function count(value) {
  return Number.isInteger(value) ? amount(value) : void 0;
}
function total(first, ...others) {
  const base = count(first);
  return base === void 0 ? void 0 : others.reduce((sum, other) => sum + (count(other) ?? 0), base);
}
function time(value) {
  const ms = amount(typeof value === "string" ? Date.parse(value) : value);
  return ms && ms < 7e12 ? ms : void 0;
}
function unwrap(value) {
  if (typeof value !== "string" || pastLimit(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

// adapters/common.ts
var COMPACTION = { type: "event", name: "Context compaction" };
var ignore = () => [];
var NOT_BODIES = "file offset limit replace_all replaceall view_range start_line startline end_line endline".split(
  " "
);
function isBody([key]) {
  const name = key.toLowerCase();
  return !name.endsWith("path") && !NOT_BODIES.includes(name);
}
function inputContent(holdsFile2, input) {
  if (!holdsFile2) return { toolInput: input };
  if (!isObject(input)) return { fileInput: input };
  const entries = Object.entries(input);
  const bodies = entries.filter(isBody);
  return {
    toolInput: Object.fromEntries(entries.filter((entry) => !isBody(entry))),
    fileInput: bodies.length > 0 ? Object.fromEntries(bodies) : void 0
  };
}
function outputContent(holdsFile2, output, failed2) {
  return holdsFile2 ? { fileOutput: output } : failed2 ? { toolError: output } : { toolOutput: output };
}
function replyContent(response2, thinking, calls) {
  const toolCalls = calls.map(({ id: id2, name, content }) => ({ id: id2, name, input: content?.toolInput }));
  return { response: response2, thinking, toolCalls: calls.length > 0 ? toolCalls : void 0 };
}
function mcpServerOf(name) {
  return name?.startsWith("mcp__") ? name.split("__", 2)[1] : void 0;
}
function isMcpFileTool(name) {
  return name.includes("file") && /(^|[_:-])(read|write|edit|create)_\w{0,128}files?$/.test(name);
}
var SKILL_FILE = /[\\/]skills[\w-]{0,16}[\\/](?:[\w.-]{1,64}[\\/]){0,3}?([\w.-]{1,64})[\\/](SKILL\.md|scripts[\\/])/;
var SKILL_SEARCH_CHARS = 4096;
function skillIn(value, kind) {
  if (typeof value !== "string" || !value.includes("skills")) return void 0;
  const found2 = SKILL_FILE.exec(`/${value.slice(0, SKILL_SEARCH_CHARS)}`.replace(/[\s"']/g, " /"));
  return kind === "command" || found2?.[2] === "SKILL.md" ? found2?.[1] : void 0;
}

// adapters/claude-code/calls.ts
var FILE_TOOLS = ["read", "write", "edit", "multiedit", "notebookread", "notebookedit"];
var TASK_NOTICE = "<task-notification>";
function isFileTool(name) {
  return FILE_TOOLS.includes(name.toLowerCase()) || isMcpFileTool(name);
}
function callOf(name, rawInput, place2) {
  const input = object(rawInput);
  return {
    type: "tool",
    ...place2,
    name,
    match: [name, place2.agent, input.command ?? input.file_path ?? input.notebook_path ?? input.url],
    mcpServer: mcpServerOf(name),
    skill: name === "Skill" ? word(input.skill) : void 0,
    content: inputContent(isFileTool(name), rawInput)
  };
}
function outcomeOf(mayHoldFile2, output, errorType) {
  const code = errorType && /^Exit code (-?\d{1,10})\b/.exec(text(output) ?? "")?.[1];
  return {
    status: errorType ? "error" : "ok",
    errorType,
    exitCode: code ? Number(code) : void 0,
    content: outputContent(mayHoldFile2, output, errorType)
  };
}
function promptOf(said) {
  return text(said)?.startsWith(TASK_NOTICE) ? TASK_NOTICE : said;
}
function spawnedIn(result2, callId, place2) {
  const id2 = word(result2.agentId);
  const isLaunch = id2 && text(result2.prompt);
  return isLaunch ? [{ ...place2, type: "subagent", phase: "update", id: id2, spawnedBy: callId, content: { prompt: result2.prompt } }] : [];
}
function subagentFiles(transcript, agent) {
  const base = `${transcript.replace(/([\\/]subagents[\\/]agent-[^\\/]*)?\.jsonl$/, "")}/subagents/agent-${agent}`;
  return [
    { path: `${base}.meta.json`, agent, whole: true },
    { path: `${base}.jsonl`, agent }
  ];
}

// adapters/claude-code/history.ts
var history = {
  folders: ["projects"],
  identify(path2) {
    const agent = /[\\/]agent-([\w-]+)\.jsonl$/.exec(path2)?.[1];
    if (agent)
      return { file: { path: path2, agent }, description: { path: path2.replace(/jsonl$/, "meta.json"), agent, whole: true } };
    const session2 = /[\\/]([\da-f-]{36})\.jsonl$/.exec(path2)?.[1];
    return session2 ? { session: session2, file: { path: path2 } } : void 0;
  },
  rowId: (row) => text(row.uuid)
};
var history_default = history;

// adapters/claude-code/switches.ts
function whyOff({ managed, managedFiles: managedFiles2, project, lookUp }, userFile) {
  const projectFiles = project ? ["settings", "settings.local"].map((name) => `${project}/.claude/${name}.json`) : [];
  const check = (key, files, what) => {
    const { file, value } = lookUp(key, files) ?? {};
    return value === true || list(value).includes("hooks") ? [`${what} while "${key}" is set in ${file}.`] : [];
  };
  if (managed) return check("disableAllHooks", managedFiles2, "no hook runs").map((cause) => `${cause} Remove it.`);
  return [
    ...check("disableAllHooks", [userFile, ...projectFiles, ...managedFiles2], "these hooks do not run"),
    ...["allowManagedHooksOnly", "strictPluginOnlyCustomization"].flatMap(
      (key) => check(key, managedFiles2, "only managed hooks run")
    )
  ].map((cause) => `${cause} Remove it, or have an administrator use install --managed --print.`);
}

// adapters/claude-code/setup.ts
function folder(env, home) {
  return text(env.CLAUDE_CONFIG_DIR) ?? `${home}/.claude`;
}
function setup(env, home) {
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/settings.json`,
    projectFile: ".claude/settings.json",
    managedFile: {
      Linux: "/etc/claude-code/managed-settings.d/hook-to-otlp.json",
      macOS: "/Library/Application Support/ClaudeCode/managed-settings.d/hook-to-otlp.json",
      Windows: "C:\\Program Files\\ClaudeCode\\managed-settings.d\\hook-to-otlp.json"
    },
    hooks: {
      UserPromptSubmit: {},
      PermissionRequest: {},
      PostToolUse: {},
      PostToolUseFailure: {},
      SubagentStart: {},
      SubagentStop: {},
      SessionStart: { matcher: "compact" },
      Stop: {},
      StopFailure: {},
      Interrupt: {},
      SessionEnd: {}
    },
    // Calls that were denied or interrupted get no later hook.
    hooksFor: ({ transcripts }) => ({ ...!transcripts && { PreToolUse: {}, UserPromptExpansion: {} } }),
    // Without a timeout, SessionEnd is cancelled after 1.5 s.
    entry: (command, extra) => ({ ...extra, hooks: [{ type: "command", command, timeout: 30 }] }),
    shell: "sh",
    projectRoot: "$CLAUDE_PROJECT_DIR",
    handoff: true,
    diagnose: (installed) => whyOff(installed, `${folder(env, home)}/settings.json`)
  };
}

// adapters/claude-code/transcript.ts
var MAX_REQUESTS = 8;
var MAX_CALLS = 200;
var INTERRUPT = "[Request interrupted by user";
var STOP_REFUSED = "Stop hook feedback:";
var LOCAL_COMMAND = /^<(command-name|local-command|bash-)/;
var TYPED_SKILL = /^<command-message>[^<]*<\/command-message>\s*<command-name>\/([^<]*)<\/command-name>\s*(?:<command-args>(.*)<\/command-args>)?/s;
function ownEvent({ turn: turn3, agent }, phase, facts) {
  return agent ? { type: "subagent", phase, id: agent, turn: turn3, ...facts } : { type: "turn", phase, id: turn3, background: true, ...facts };
}
function endReply(memory, place2) {
  const { reply: reply2 } = memory;
  memory.reply = void 0;
  return reply2 ? [{ type: "llm", phase: "end", ...place2, ...reply2 }] : [];
}
function usageOf(usage2) {
  const { cache_read_input_tokens: read7, cache_creation_input_tokens: written } = usage2;
  const input = total(usage2.input_tokens, read7, written);
  const reasoning = count(object(usage2.output_tokens_details).thinking_tokens) || void 0;
  const output = count(usage2.output_tokens);
  return input === void 0 ? void 0 : { input, output, cacheRead: count(read7), cacheWrite: count(written), reasoning };
}
function billingOf(usage2) {
  const tiers = [word(usage2.speed), word(usage2.service_tier)].filter((tier) => tier && tier !== "standard");
  return {
    "coding_agent.service_tier": tiers.join("_") || void 0,
    "coding_agent.usage.cache_write_1h_tokens": count(object(usage2.cache_creation).ephemeral_1h_input_tokens) || void 0
  };
}
function assistant(row, memory, place2, at) {
  const message3 = object(row.message);
  const id2 = text(message3.id);
  const response2 = prose(message3.content);
  if (row.isApiErrorMessage === true) {
    const details = { "api_error.status": count(row.apiErrorStatus) };
    const failure = { status: "error", errorType: word(row.error), details, content: { error: response2 } };
    return [...endReply(memory, place2), ownEvent(place2, "end", failure)];
  }
  if (!id2 || message3.model === "<synthetic>") return [];
  const blocks = list(message3.content).map(object);
  const calls = blocks.filter((block) => block.type === "tool_use" && text(block.id)).map((block) => ({
    phase: "start",
    id: text(block.id),
    ...callOf(text(block.name) ?? "Unknown tool", block.input, place2)
  }));
  const plainCalls = texts(...calls.filter(({ name }) => !isFileTool(name ?? "")).map((call8) => call8.id));
  memory.plainCalls = [...memory.plainCalls ?? [], ...plainCalls].slice(-MAX_CALLS);
  const isFirst = memory.reply?.id !== id2;
  const earlier = isFirst ? endReply(memory, place2) : [];
  memory.reply = { id: id2, at };
  const model = text(message3.model);
  const reply2 = {
    type: "llm",
    phase: "update",
    ...place2,
    id: id2,
    model,
    provider: model?.includes("claude") ? "anthropic" : void 0,
    status: "ok",
    startedAt: isFirst ? memory.requests?.find(([request]) => request === row.requestRef)?.[1] ?? memory.askedAt : void 0,
    usage: usageOf(object(message3.usage)),
    attributes: {
      "gen_ai.response.finish_reasons": word(message3.stop_reason) && texts(message3.stop_reason),
      ...billingOf(object(message3.usage))
    },
    append: true,
    content: replyContent(response2, texts(...blocks.map((block) => block.thinking)).join("\n"), calls)
  };
  memory.answered = message3.stop_reason !== "tool_use" && calls.length === 0;
  if (message3.stop_reason !== "end_turn" || !response2) return [...earlier, reply2, ...calls];
  return [
    ...earlier,
    reply2,
    ownEvent(place2, "end", { status: "ok", provisional: !place2.agent, model, content: { response: response2 } })
  ];
}
function errorTypeOf(row, output) {
  if (row.toolCallEnded === "stopped_during_run" || output.startsWith(INTERRUPT)) return "interrupted";
  if (row.toolDenialKind) return "permission_denied";
  return output.startsWith("<tool_use_error>") ? "invalid_call" : "error";
}
function toolResult(block, row, memory, place2) {
  const id2 = text(block.tool_use_id);
  if (!id2) return [];
  const output = prose(block.content);
  const errorType = block.is_error === true ? errorTypeOf(row, output ?? "") : void 0;
  const outcome2 = outcomeOf(!memory.plainCalls?.includes(id2), output, errorType);
  memory.plainCalls = memory.plainCalls?.filter((call8) => call8 !== id2);
  const result2 = object(row.toolUseResult);
  const ended2 = result2.status === "completed" ? { phase: "end", status: "ok" } : {};
  return [
    { type: "tool", phase: "end", id: id2, ranMs: errorType === "permission_denied" ? 0 : void 0, ...place2, ...outcome2 },
    ...spawnedIn(result2, id2, place2).map((subagent5) => ({ ...subagent5, ...ended2 }))
  ];
}
function user(row, memory, place2) {
  const { content } = object(row.message);
  const results = list(content).map(object).filter(({ type }) => type === "tool_result");
  if (results.length > 0) return results.flatMap((block) => toolResult(block, row, memory, place2));
  const said = prose(content) ?? "";
  if (said.startsWith(INTERRUPT)) return [...endReply(memory, place2), ownEvent(place2, "end", { status: "aborted" })];
  if (said.startsWith(STOP_REFUSED)) memory.answered = false;
  if (row.isMeta || row.isCompactSummary || LOCAL_COMMAND.test(said)) return [];
  if (place2.turn && memory.prompted === place2.turn && !place2.agent) return [];
  memory.prompted = place2.turn;
  const [, skill, args2] = TYPED_SKILL.exec(said) ?? [];
  const start = ownEvent(place2, "start", {
    skill: word(skill),
    content: { prompt: skill ? `/${skill} ${args2 ?? ""}`.trim() : promptOf(said) }
  });
  return [start.id ? start : { ...start, id: text(row.uuid), withoutHooks: true }];
}
function system(row, memory, place2) {
  if (row.subtype === "compact_boundary") {
    const { trigger, preTokens, postTokens, durationMs } = object(row.compactMetadata);
    const details = {
      "compaction.trigger": word(trigger),
      "compaction.context_tokens": count(preTokens),
      "compaction.tokens_after": count(postTokens)
    };
    const facts = { ...COMPACTION, ...trigger !== "manual" && place2, details, durationMs: amount(durationMs) };
    return [
      { ...facts, phase: "note", match: [COMPACTION.name, place2.agent] },
      { ...facts, phase: "end", id: text(row.uuid), status: "ok", withoutHooks: true }
    ];
  }
  const hasStopped = row.subtype === "stop_hook_summary" ? memory.answered || row.preventedContinuation === true : row.subtype === "turn_duration" && memory.answered;
  if (!hasStopped) return [];
  memory.answered = false;
  return [...endReply(memory, place2), ownEvent(place2, "end", { status: "ok" })];
}
function eventsOf(row, memory, agent, at) {
  const id2 = text(row.id);
  if (row.type === "api-request" && id2 && at)
    memory.requests = [...(memory.requests ?? []).slice(1 - MAX_REQUESTS), [id2, at]];
  const place2 = { turn: memory.turn, agent };
  if (row.type === "assistant") return assistant(row, memory, place2, at);
  if (row.type === "system") return system(row, memory, place2);
  if (row.type !== "user") return [];
  memory.askedAt = at;
  memory.turn = text(row.promptId) ?? memory.turn;
  const earlier = memory.turn === place2.turn ? [] : endReply(memory, place2);
  return [...earlier, ...user(row, memory, { turn: memory.turn, agent })];
}
function isCopied(row, memory) {
  if (row.turnPromptId) memory.copied = row.turnPromptId !== row.promptId;
  if (row.type === "assistant" && object(row.message).model !== "<synthetic>") {
    memory.copied = (row.requestSessionId ?? row.sessionId) !== row.sessionId;
  }
  return Boolean(row.forkedFrom ?? memory.copied);
}
function read(row, memory, file, at) {
  if (file.whole) {
    const link2 = { name: text(row.agentType), spawnedBy: text(row.toolUseId), agent: word(row.parentAgentId) };
    return { events: [{ ...link2, type: "subagent", phase: "update", id: file.agent }] };
  }
  if (!file.agent && isCopied(row, memory)) {
    memory.turn = text(row.promptId) ?? memory.turn;
    return { events: [] };
  }
  const events = eventsOf(row, memory, file.agent ?? (row.isSidechain === true ? word(row.agentId) : void 0), at);
  return {
    events,
    session: text(row.sessionId),
    folders: texts(row.cwd),
    resource: events.length > 0 ? { "coding_agent.app.version": word(row.version), "coding_agent.app.entrypoint": word(row.entrypoint) } : void 0,
    transcripts: events.flatMap(({ id: id2, spawnedBy }) => id2 && spawnedBy ? subagentFiles(file.path, id2) : [])
  };
}
var reader = {
  ignores: /^\{"type":"(api-request-|file-history|queue-operation|call-started)|^\{"parentUuid":[^{]*"attachment":/,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read
};
var transcript_default = reader;

// adapters/claude-code/index.ts
function placeOf(payload) {
  return { turn: text(payload.prompt_id), agent: word(payload.agent_id) };
}
function call(payload) {
  const name = text(payload.tool_name) ?? "Unknown tool";
  return { ...callOf(name, payload.tool_input, placeOf(payload)), id: text(payload.tool_use_id) };
}
function callEnd(payload, output, errorType) {
  const start = call(payload);
  const outcome2 = outcomeOf(isFileTool(start.name ?? ""), output, errorType);
  const content = { ...start.content, ...outcome2.content };
  return { ...start, ...outcome2, phase: "end", durationMs: amount(payload.duration_ms), content };
}
function postToolUse(payload) {
  const { tool_response: response2 } = payload;
  const result2 = object(response2);
  const other = result2.agentId ? prose(result2.content) : prose(response2) ?? response2;
  const output = "stdout" in result2 ? texts(result2.stdout, result2.stderr).join("\n") : other;
  const end = callEnd(payload, output, result2.interrupted === true ? "interrupted" : void 0);
  return [end, ...spawnedIn(result2, end.id, placeOf(payload))];
}
function turn(payload, phase, facts) {
  const { agent, turn: id2 } = placeOf(payload);
  const details = {
    permission_mode: word(payload.permission_mode),
    effort: word(object(payload.effort).level),
    ...facts.details
  };
  const common = { ...facts, phase, provisional: phase === "end", model: text(payload.model), details };
  return [
    agent ? { ...common, type: "subagent", id: agent, turn: id2 } : { ...common, type: "turn", id: id2, background: true }
  ];
}
function subagent(payload, phase, facts) {
  const name = text(payload.agent_type);
  return name && placeOf(payload).agent ? turn(payload, phase, { ...facts, name }) : [];
}
function stopped(payload) {
  return { status: "ok", content: { response: payload.last_assistant_message } };
}
function sessionStart(payload) {
  if (payload.source !== "compact") return [{ type: "session", phase: "start", model: text(payload.model) }];
  const { agent } = placeOf(payload);
  return [{ ...COMPACTION, phase: "end", agent, match: [COMPACTION.name, agent], status: "ok", provisional: true }];
}
var claudeCode = {
  name: "claude-code",
  title: "Claude Code",
  prefix: "claude_code",
  answer: "",
  eventField: "hook_event_name",
  hooks: {
    SessionStart: sessionStart,
    SessionEnd: (payload) => [{ type: "session", phase: "end", details: { "session.reason": word(payload.reason) } }],
    UserPromptSubmit: (payload) => turn(payload, "start", { content: { prompt: promptOf(payload.prompt) } }),
    UserPromptExpansion: (payload) => turn(payload, "update", { skill: word(payload.command_name) }),
    PreToolUse: (payload) => [{ ...call(payload), phase: "start" }],
    PermissionRequest: (payload) => [{ type: "tool", phase: "note", match: call(payload).match, approvalAsked: true }],
    PostToolUse: postToolUse,
    PostToolUseFailure: (payload) => [
      callEnd(payload, payload.error, payload.is_interrupt === true ? "interrupted" : "error")
    ],
    SubagentStart: (payload) => subagent(payload, "start"),
    SubagentStop: (payload) => subagent(payload, "end", stopped(payload)),
    Stop: (payload) => turn(payload, "end", stopped(payload)),
    StopFailure: (payload) => turn(payload, "end", {
      status: "error",
      errorType: word(payload.error),
      content: { error: payload.last_assistant_message }
    }),
    Interrupt: (payload) => turn(payload, "end", { status: "aborted", details: { "interrupt.reason": word(payload.reason) } }),
    PreCompact: ignore,
    PostCompact: ignore,
    PostToolBatch: ignore,
    MessageDisplay: ignore,
    Notification: ignore
  },
  envelope(payload, env) {
    const path2 = text(payload.transcript_path);
    const { agent } = placeOf(payload);
    const [program, version2] = env.AI_AGENT?.split("_") ?? [];
    return {
      session: text(payload.session_id),
      // The working folder follows the agent's `cd`, and can leave the project.
      folders: texts(env.CLAUDE_PROJECT_DIR, payload.cwd),
      transcripts: path2 ? [{ path: path2 }, ...agent ? subagentFiles(path2, agent) : []] : void 0,
      resource: {
        "coding_agent.app.version": program === "claude-code" ? word(version2)?.replaceAll("-", ".") : void 0,
        "coding_agent.app.entrypoint": word(env.CLAUDE_CODE_ENTRYPOINT)
      }
    };
  },
  // Claude Code inherits these agents' variables when it runs in their terminals, so the payload has to agree.
  hostOf(payload, env) {
    if (text(payload.cursor_version)) return "cursor";
    return env.COPILOT_CLI && payload.timestamp !== void 0 ? "copilot" : void 0;
  },
  transcript: { folder, reader: transcript_default, history: history_default },
  setup
};
var claude_code_default = claudeCode;

// adapters/codex/calls.ts
var PATCH_TOOL = "apply_patch";
function holdsFile(input) {
  return /apply_patch|\*\*\* Begin Patch|__(write|edit|create)_\w{0,32}file/.test(text(input) ?? "");
}
function mayHoldFile(name, input) {
  return name === PATCH_TOOL || isMcpFileTool(name) || holdsFile(object(input).command ?? input);
}
function subjectOf(name, input, { agent }) {
  return [name, agent, name === "Bash" ? object(input).command : void 0];
}
function callOf2(hookName, input, place2) {
  const name = hookName.replace(/^(collaboration|multi_agent_v1|clock|goals|message_user)(?=\w)/, "");
  return {
    type: "tool",
    ...place2,
    name,
    match: subjectOf(name, input, place2),
    mcpServer: mcpServerOf(name),
    skill: name === "Bash" ? skillIn(object(input).command, "command") : void 0,
    content: inputContent(mayHoldFile(name, input), input)
  };
}

// adapters/codex/history.ts
var history2 = {
  folders: ["sessions", "archived_sessions"],
  // The first row says whose it is. A compressed one is listed too, so that it is named as unreadable.
  identify: (path2) => /[\\/]rollout-[^\\/]*\.jsonl(\.zst)?$/.test(path2) ? { file: { path: path2 } } : void 0
};
var history_default2 = history2;

// adapters/codex/trust.ts
function snakeCase(event) {
  return event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}
function hashOf({ event, command, handler, position }, { config }) {
  const group = object(list(object(config.hooks)[event])[position[0] ?? 0]);
  if (Object.keys(handler).sort().join() !== "command,timeout,type") return void 0;
  const hooks2 = [{ async: false, command, timeout: handler.timeout, type: "command" }];
  const json = JSON.stringify({ event_name: snakeCase(event), hooks: hooks2, matcher: group.matcher });
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(json).digest("hex");
}
function isTrusted(hook, installed, tables) {
  const names = [installed.file, installed.realFile].flatMap((file) => {
    const key = [file, snakeCase(hook.event), ...hook.position].join(":");
    return [JSON.stringify(key), `'${key}'`];
  });
  const table2 = tables.find((text2) => names.some((name) => text2.includes(name))) ?? "";
  return table2.includes(`sha256:${hashOf(hook, installed) ?? ""}`) && !/\benabled\s*=\s*false/.test(table2);
}
function untrustedEvents(installed, toml) {
  const tables = toml.replace(/^[ \t]*#.*/gm, "").split(/^(?=[ \t]*[["'])/m);
  return installed.hooks.filter((hook) => !isTrusted(hook, installed, tables)).map(({ event }) => event);
}

// adapters/codex/switches.ts
function hooksFeature(toml) {
  const tables = toml.replace(/#.*/g, "").split(/^(?=[ \t]*\[)/m);
  const table2 = tables.find((each) => /^\s*\[features\]/.test(each)) ?? "";
  const features = [table2, ...tables[0]?.match(/^[ \t]*features\b.*/gm) ?? []].join("\n");
  return /\b(?:codex_)?hooks\s*=\s*(true|false)/.exec(features)?.[1];
}
function whyOff2(installed, userConfig) {
  const { file, config, managed, managedFiles: managedFiles2, project, readText: readText2 } = installed;
  const system2 = (name) => `${managedFiles2[0]?.replace(/hooks\.json$/, name)}.toml`;
  const requirements = system2("requirements");
  const projectConfig = project ? [`${project}/.codex/config.toml`] : [];
  const layers = [system2("config"), userConfig, ...projectConfig, system2("managed_config"), requirements];
  const deciding = layers.findLast((layer) => hooksFeature(readText2(layer)));
  const untrusted = managed ? [] : untrustedEvents(installed, readText2(userConfig));
  const stray = Object.keys(config).find((key) => key !== "hooks" && key !== "description");
  return texts(
    deciding && hooksFeature(readText2(deciding)) === "false" && `the hooks feature is off in ${deciding}. Remove "hooks = false".`,
    !managed && /^[ \t]*allow_managed_hooks_only\s*=\s*true/m.test(readText2(requirements)) && `only managed hooks run while allow_managed_hooks_only is set in ${requirements}. Have an administrator use install --managed --print.`,
    untrusted.length > 0 && `these hooks are not trusted, so Codex skips them: ${untrusted.join(", ")}. Start codex and trust them with /hooks.`,
    stray !== void 0 && `Codex ignores all of ${file} because of its key "${stray}". Remove that key.`
  );
}

// adapters/codex/setup.ts
function folder2(env, home) {
  return text(env.CODEX_HOME) ?? `${home}/.codex`;
}
function setup2(env, home) {
  return {
    folder: folder2(env, home),
    userFile: `${folder2(env, home)}/hooks.json`,
    projectFile: ".codex/hooks.json",
    managedFile: {
      Linux: "/etc/codex/hooks.json",
      macOS: "/etc/codex/hooks.json",
      Windows: "C:\\ProgramData\\OpenAI\\Codex\\hooks.json"
    },
    hooks: {
      UserPromptSubmit: {},
      // Every call fires this one, and most failures fire no other.
      PreToolUse: {},
      // The transcript has the ends of Bash, apply_patch (also matched as Edit and Write) and MCP calls, and of no
      // other call in a script. A matcher cannot say "not", so this one goes by the first letters.
      PostToolUse: { matcher: "^([^BEWam]|a[^p]|m[^c])" },
      PermissionRequest: {},
      SubagentStart: {},
      SubagentStop: {},
      PreCompact: {},
      PostCompact: {},
      Stop: {},
      // These two get 1 s unless they ask, and Codex warns if they ask for more than 3.
      Interrupt: { timeout: 3 },
      SessionEnd: { timeout: 3 }
    },
    hooksFor: ({ transcripts }) => ({ ...!transcripts && { PostToolUse: {} } }),
    entry: (command, { matcher, timeout = 30 }) => ({
      ...matcher ? { matcher } : {},
      hooks: [{ type: "command", command, timeout }]
    }),
    projectRoot: "$(git rev-parse --show-toplevel)",
    handoff: true,
    notice: "Codex silently skips hooks until you trust them: start codex and accept its question, or use /hooks.",
    diagnose: (installed) => whyOff2(installed, `${folder2(env, home)}/config.toml`)
  };
}

// adapters/codex/items.ts
var SCRIPT_TOOLS = ["exec", "wait"];
var COMMAND_TOOLS = ["exec_command", "shell_command", "shell"];
var PATCH_FAILED = /apply_patch verification failed|patch rejected/g;
var REFUSED = /^(unsupported (custom tool )?call|failed to parse function arguments)/;
function result(withFile2, output, errorType) {
  const content = outputContent(withFile2, output, errorType);
  return { type: "tool", phase: "end", status: errorType ? "error" : "ok", errorType, content };
}
function requested(payload, place2, at) {
  const id2 = text(payload.call_id) ?? "";
  const namespace = text(payload.namespace);
  let name = text(payload.name) ?? "Unknown tool";
  let input = payload.input ?? unwrap(payload.arguments);
  let kind = "other";
  if (namespace?.startsWith("mcp__")) name = `${namespace.replace(/__$/, "")}__${name}`;
  else if (SCRIPT_TOOLS.includes(name)) kind = "script";
  else if (name === PATCH_TOOL) [kind, input] = ["patch", { command: input }];
  else if (COMMAND_TOOLS.includes(name)) {
    const { cmd, command } = object(input);
    [kind, name, input] = ["command", "Bash", { command: cmd ?? list(command).at(-1) ?? command }];
  }
  return {
    call: { phase: "start", id: id2, ...callOf2(name, input, place2) },
    pending: {
      id: id2,
      at,
      kind,
      withFile: mayHoldFile(name, input),
      patches: text(input)?.includes(`tools.${PATCH_TOOL}`)
    }
  };
}
function answered({ id: id2, at, kind, withFile: withFile2, patches }, payload, place2, rowAt) {
  const output = prose(payload.output) ?? "";
  const end = (errorType) => ({ id: id2, ...place2, ...result(withFile2, output, errorType) });
  if (/^(Wall time.*\n)?aborted/.test(output)) {
    return [{ ...end("interrupted"), ...kind === "script" && { id: void 0, allSince: at } }];
  }
  if (kind === "script") {
    const failures = patches ? output.match(PATCH_FAILED) ?? [] : [];
    const match = subjectOf(PATCH_TOOL, void 0, place2);
    return failures.map((_, index) => ({
      ...end("error"),
      id: void 0,
      name: PATCH_TOOL,
      match,
      at: rowAt && rowAt + index
    }));
  }
  if (REFUSED.test(output)) return [end("invalid_call")];
  if (kind === "patch") return [end(/^(Exit code: 0|Success)/.test(output) ? void 0 : "error")];
  if (kind === "command") return /^\w+ failed/.test(output) ? [end("error")] : [];
  return [{ ...end(), status: typeof unwrap(output) === "object" ? "ok" : void 0 }];
}
function ran(payload, place2, name, input, output) {
  const { id: id2, status: status2, exit_code: code, duration: duration2 } = object(payload.item);
  const refused = status2 === "declined" || name === "Bash" && status2 === "failed" && code === void 0;
  const errorType = refused ? "permission_denied" : status2 === "failed" ? "error" : void 0;
  const { secs, nanos } = object(duration2);
  const ranMs = amount(secs) === void 0 ? void 0 : Number(secs) * 1e3 + (amount(nanos) ?? 0) / 1e6;
  const outcome2 = result(mayHoldFile(name, input), output, errorType);
  return [
    { phase: "start", id: text(id2), at: time(payload.started_at_ms), ...callOf2(name, input, place2) },
    {
      id: text(id2),
      ...place2,
      ...outcome2,
      status: errorType || status2 === "completed" ? outcome2.status : void 0,
      exitCode: Number.isInteger(code) ? code : void 0,
      ranMs: refused ? 0 : ranMs
    }
  ];
}
function completed(payload, place2) {
  const item = object(payload.item);
  const id2 = text(item.id);
  const spawned = (agent) => texts(agent).map((child) => ({
    ...place2,
    type: "subagent",
    phase: "update",
    id: child,
    spawnedBy: id2,
    content: { prompt: item.prompt }
  }));
  if (!id2) return [];
  switch (item.type) {
    case "CommandExecution":
      return ran(payload, place2, "Bash", { command: list(item.command).at(-1) }, item.aggregated_output);
    case "FileChange":
      return ran(
        payload,
        place2,
        PATCH_TOOL,
        item.changes && { changes: item.changes },
        texts(item.stdout, item.stderr).join("\n")
      );
    case "McpToolCall":
      return ran(
        payload,
        place2,
        `mcp__${text(item.server)}__${text(item.tool)}`,
        item.arguments,
        prose(object(item.result).content) ?? object(item.error).message
      );
    case "SubAgentActivity":
      return item.kind === "started" ? spawned(item.agent_thread_id) : [];
    case "CollabAgentToolCall":
      return item.tool === "spawn_agent" ? spawned(list(item.receiver_thread_ids)[0]) : [];
    case "ContextCompaction":
      return [
        {
          ...COMPACTION,
          ...place2,
          phase: "end",
          id: id2,
          status: "ok",
          startedAt: time(payload.started_at_ms),
          withoutHooks: true
        }
      ];
    default:
      return [];
  }
}

// adapters/codex/transcript.ts
var MAX_PENDING = 200;
var IGNORED = /^\{[^{]*?"type":"(world_state|compacted|event_msg","payload":\{"type":"(token_count|thread_settings_applied|item_completed[^{]*\{"type":"(AgentMessage|Reasoning)))"/;
function timeIn(id2) {
  return /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(text(id2) ?? "")?.[0];
}
function describeFile(payload, memory) {
  if (memory.thread) return { events: [] };
  const parent = text(payload.parent_thread_id);
  memory.thread = text(payload.id);
  memory.agent = parent && memory.thread;
  const session2 = text(payload.session_id) ?? parent ?? memory.thread;
  memory.parentAgent = parent === session2 ? void 0 : parent;
  memory.provider = word(payload.model_provider);
  memory.ownFrom = count(payload.subagent_history_start_ordinal);
  if (payload.forked_from_id) memory.forkedAt = timeIn(memory.thread);
  return {
    events: [],
    session: session2,
    folders: texts(payload.cwd),
    resource: {
      "coding_agent.app.version": word(payload.cli_version),
      "coding_agent.app.entrypoint": word(payload.originator)
    }
  };
}
function ownEvent2({ turn: turn3, agent }, memory, phase, facts) {
  if (agent) return [{ type: "subagent", phase, id: agent, turn: turn3, agent: memory.parentAgent, ...facts }];
  return turn3 ? [{ type: "turn", phase, id: turn3, background: true, ...facts }] : [];
}
function replyOf(memory, place2) {
  return { type: "llm", ...place2, match: [place2.turn, place2.agent, memory.lastResponse] };
}
function usageRecord(payload, memory, place2, at) {
  const usage2 = object(payload.usage);
  const call8 = {
    phase: "end",
    ...replyOf(memory, place2),
    id: text(payload.response_id) ?? `@${at}`,
    model: text(payload.model),
    provider: memory.provider,
    status: "ok",
    startedAt: memory.askedAt,
    usage: {
      input: count(usage2.input_tokens),
      output: count(usage2.output_tokens),
      cacheRead: count(usage2.cached_input_tokens),
      cacheWrite: count(usage2.cache_write_input_tokens),
      reasoning: count(usage2.reasoning_output_tokens)
    }
  };
  Object.assign(memory, { lastResponse: call8.id, askedAt: at, replying: false });
  return [call8];
}
function responseItem(payload, memory, place2, at) {
  const said = (content) => {
    memory.replying = true;
    return { phase: "note", append: true, content, ...replyOf(memory, place2) };
  };
  if (payload.type === "reasoning") return [said({ thinking: prose(payload.summary) ?? prose(payload.content) })];
  if (payload.role === "assistant") return [said({ response: prose(payload.content) })];
  if (payload.type === "function_call" || payload.type === "custom_tool_call") {
    const { call: call8, pending: pending2 } = requested(payload, place2, at);
    memory.pending = [...(memory.pending ?? []).slice(1 - MAX_PENDING), pending2];
    const asked = said({ toolCalls: [{ id: call8.id, name: payload.name, input: call8.content?.toolInput }] });
    return pending2.kind === "script" || !call8.id ? [asked] : [asked, call8];
  }
  if (!memory.replying) memory.askedAt = at;
  const pending = memory.pending?.find(({ id: id2 }) => id2 === payload.call_id);
  memory.pending = memory.pending?.filter((other) => other !== pending);
  if (pending) return answered(pending, payload, place2, at);
  const skill = payload.role === "user" ? /^<skill>\s*<name>([^<]*)/.exec(prose(payload.content) ?? "")?.[1] : void 0;
  return skill ? ownEvent2(place2, memory, "update", { skill: word(skill) }) : [];
}
function taskEnd({ error, last_agent_message: response2 }) {
  if (!error) return { status: "ok", content: { response: response2 } };
  const { codex_error_info: info, message: message3 } = object(error);
  const [[kind, detail] = []] = Object.entries(object(info));
  const details = { "api_error.status": count(object(detail).http_status_code) };
  return { status: "error", errorType: word(kind ?? info), details, content: { error: message3 } };
}
function eventMessage(payload, memory, place2, at) {
  const item = object(payload.item);
  switch (payload.type) {
    case "task_started":
      Object.assign(memory, { askedAt: at, replying: false, pending: [] });
      return ownEvent2(place2, memory, place2.agent ? "start" : "update");
    case "task_complete":
      return ownEvent2(place2, memory, "end", taskEnd(payload));
    case "turn_aborted":
      return ownEvent2(place2, memory, "end", { status: "aborted" });
    case "item_completed":
      if (item.type !== "UserMessage") return completed(payload, place2);
      return ownEvent2(place2, memory, place2.agent ? "update" : "start", {
        append: true,
        content: { prompt: prose(item.content) }
      });
    default:
      return [];
  }
}
function read2(row, memory, file, at) {
  const payload = object(row.payload);
  if (row.type === "session_meta") return describeFile(payload, memory);
  if ((count(row.ordinal) ?? Infinity) < (memory.ownFrom ?? 0)) return { events: [] };
  const turnAt2 = memory.forkedAt && timeIn(payload.turn_id);
  if (turnAt2) memory.copied = turnAt2 < (memory.forkedAt ?? "");
  if (memory.copied) return { events: [] };
  const agent = file.agent ?? memory.agent;
  const named = text(agent ? payload.root_turn_id : payload.turn_id);
  if (payload.type !== "item_completed") memory.turn = named ?? memory.turn;
  const place2 = { turn: named ?? memory.turn, agent };
  if (row.type === "token_usage_record") return { events: usageRecord(payload, memory, place2, at) };
  if (row.type === "response_item") return { events: responseItem(payload, memory, place2, at) };
  if (row.type === "turn_context")
    return { events: ownEvent2(place2, memory, "update", { model: text(payload.model) }), folders: texts(payload.cwd) };
  return { events: row.type === "event_msg" ? eventMessage(payload, memory, place2, at) : [] };
}
var reader2 = {
  ignores: IGNORED,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read: read2
};
var transcript_default2 = reader2;

// adapters/codex/index.ts
function placeOf2(payload) {
  const agent = text(payload.agent_id);
  return { turn: agent ? void 0 : text(payload.turn_id), agent };
}
function call2(payload) {
  const name = text(payload.tool_name) ?? "Unknown tool";
  return { ...callOf2(name, payload.tool_input, placeOf2(payload)), id: text(payload.tool_use_id) };
}
function postToolUse2(payload) {
  const start = call2(payload);
  const { name = "", id: id2, turn: turn3, agent } = start;
  const { tool_response: response2 } = payload;
  const output = outputContent(mayHoldFile(name, payload.tool_input), prose(object(response2).content) ?? response2);
  const content = { ...start.content, ...output };
  const end = {
    ...start,
    phase: "end",
    content,
    ...name === "Bash" ? { provisional: true } : { status: "ok" }
  };
  const spawned = name === "spawn_agent" ? text(object(unwrap(response2)).agent_id) : void 0;
  return spawned ? [end, { type: "subagent", phase: "update", id: spawned, spawnedBy: id2, turn: turn3, agent }] : [end];
}
function own(payload, phase, facts) {
  const { turn: turn3, agent } = placeOf2(payload);
  const common = {
    ...facts,
    phase,
    model: text(payload.model),
    details: { permission_mode: word(payload.permission_mode) }
  };
  if (agent) return [{ ...common, type: "subagent", id: agent, name: text(payload.agent_type) }];
  return [{ ...common, type: "turn", id: turn3, background: true, provisional: phase === "end" }];
}
function stop(payload) {
  return own(payload, "end", { status: "ok", content: { response: payload.last_assistant_message } });
}
function compaction(payload, phase) {
  const place2 = placeOf2(payload);
  const status2 = phase === "end" ? "ok" : void 0;
  const details = { "compaction.trigger": word(payload.trigger) };
  const event = { ...COMPACTION, ...place2, phase, match: [COMPACTION.name, place2.agent], status: status2, details };
  return payload.trigger === "manual" ? [...own(payload, phase, { status: status2 }), event] : [event];
}
var codex = {
  name: "codex",
  title: "Codex",
  prefix: "codex",
  answer: "",
  eventField: "hook_event_name",
  hooks: {
    SessionStart: (payload) => [{ type: "session", phase: "start", model: text(payload.model) }],
    SessionEnd: () => [{ type: "session", phase: "end" }],
    // A message typed in the course of a turn joins it.
    UserPromptSubmit: (payload) => own(payload, "start", { append: true, content: { prompt: payload.prompt } }),
    PreToolUse: (payload) => [{ ...call2(payload), phase: "start" }],
    PermissionRequest: (payload) => [{ type: "tool", phase: "note", match: call2(payload).match, approvalAsked: true }],
    PostToolUse: postToolUse2,
    SubagentStart: (payload) => own(payload, "start"),
    SubagentStop: stop,
    Stop: stop,
    Interrupt: (payload) => own(payload, "end", { status: "aborted" }),
    PreCompact: (payload) => compaction(payload, "start"),
    PostCompact: (payload) => compaction(payload, "end")
  },
  envelope(payload, _env, hook) {
    const path2 = text(hook === "SubagentStop" ? payload.agent_transcript_path : payload.transcript_path);
    return {
      session: text(payload.session_id),
      folders: texts(payload.cwd),
      transcripts: path2 ? [{ path: path2, agent: placeOf2(payload).agent }] : void 0
    };
  },
  transcript: { folder: folder2, reader: transcript_default2, history: history_default2 },
  setup: setup2
};
var codex_default = codex;

// adapters/calls.ts
var FILE_TOOLS2 = ["view", "create", "edit", "replace", "insert", "apply_patch"];
var TRAILER_CHARS = 2e3;
function isFileTool2(name) {
  return FILE_TOOLS2.includes(name) || name.startsWith("str_replace") || name.startsWith("notebook_") || isMcpFileTool(name);
}
function timed(hooks2) {
  for (const [name, read7] of Object.entries(hooks2)) {
    hooks2[name] = (payload) => read7(payload).map((event) => ({ ...event, at: time(payload.timestamp) }));
  }
  return hooks2;
}
function callOf3(given, input, agent) {
  const name = text(given) ?? "Unknown tool";
  const { command, file_path, path: path2, prompt, pattern, url, skill, name: activated } = object(input);
  return {
    type: "tool",
    name,
    agent,
    // An agent may add to the input between the model's call and the hook.
    match: [name, command ?? file_path ?? prompt ?? pattern ?? path2 ?? url],
    mcpServer: mcpServerOf(name),
    skill: name === "skill" || name === "activate_skill" ? word(skill ?? activated) : void 0,
    content: inputContent(isFileTool2(name), input)
  };
}
function ended(call8, { output, errorType, exitCode }) {
  const failure = errorType ?? (exitCode ? "error" : void 0);
  const content = { ...call8.content, ...outputContent(isFileTool2(call8.name), prose(output) ?? output, failure) };
  return { ...call8, phase: "end", status: failure ? "error" : "ok", errorType: failure, exitCode, content };
}
function shellResult(name, output, display) {
  const all = name === "run_shell_command" && prose(output);
  if (!all) return { output };
  const shown = text(display) ?? "";
  const start = all.indexOf(`Output: ${shown}`);
  const trailer = all.slice(start < 0 ? 0 : start + `Output: ${shown}`.length).slice(-TRAILER_CHARS);
  const code = [...trailer.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  const cancelled = /^(?:<\w+>\n)?Command (was cancelled by user|was automatically cancelled|timed out)/.exec(all)?.[1];
  const killed = !code && /^Signal: [1-9A-Z]/m.test(trailer) ? "error" : void 0;
  return {
    output,
    exitCode: code && !cancelled ? Number(code) : void 0,
    errorType: cancelled ? cancelled.endsWith("user") ? "interrupted" : "timeout" : killed
  };
}
function typedPrompt(prompt) {
  return prose(prompt)?.split(/\n?--- Content from referenced/, 1)[0];
}

// adapters/setup.ts
function switchedOff({ project, lookUp }, userFolder2, projectFolder, key, off) {
  const folders = project ? [userFolder2, `${project}/${projectFolder}`] : [userFolder2];
  const files = folders.map((folder6) => `${folder6}/settings.json`);
  const found2 = lookUp(key, files);
  return found2?.value === off ? [`no hook runs while "${key}" is ${off} in ${found2.file}. Remove it.`] : [];
}

// adapters/copilot/setup.ts
function folder3(env, home) {
  return text(env.COPILOT_HOME) ?? `${home}/.copilot`;
}
function setup3(env, home) {
  return {
    folder: folder3(env, home),
    userFile: `${folder3(env, home)}/hooks/hook-to-otlp.json`,
    projectFile: ".github/hooks/hook-to-otlp.json",
    required: { version: 1 },
    hooks: {
      userPromptSubmitted: {},
      postToolUse: {},
      postToolUseFailure: {},
      subagentStart: {},
      subagentStop: {},
      agentStop: {},
      sessionEnd: {}
    },
    hooksFor: ({ transcripts }) => ({ ...!transcripts && { preToolUse: {} } }),
    entry: (command) => ({ type: "command", command, timeoutSec: 30 }),
    shell: "bash",
    projectRoot: "$(git rev-parse --show-toplevel)",
    handoff: true,
    notice: "Copilot CLI hides OTEL_* variables from hooks, so put those in the settings file.",
    diagnose: (installed) => switchedOff(installed, folder3(env, home), ".github/copilot", "disableAllHooks", true)
  };
}

// adapters/replies.ts
var MAX_CALLS2 = 200;
function turnEvent({ turn: turn3 }, phase, facts) {
  return { ...facts, type: "turn", phase, id: turn3, background: true };
}
function beginTurn(memory, id2, prompt) {
  memory.turn = id2;
  memory.answered = false;
  return prompt === void 0 ? turnEvent(memory, "update", { opens: true, details: { "turn.automatic": true } }) : turnEvent(memory, "start", { opens: true, content: { prompt } });
}
function placeOf3({ turn: turn3 }, agent) {
  return agent ? { agent } : { turn: turn3 };
}
function beginCall(memory, call8, startedAt) {
  memory.calls = [...(memory.calls ?? []).slice(-MAX_CALLS2), { id: call8.id, name: call8.name, startedAt }];
  return { ...call8, phase: "start" };
}
function takeCall(memory, id2) {
  const call8 = memory.calls?.find((each) => each.id === id2);
  memory.calls = memory.calls?.filter((each) => each !== call8);
  return call8 && { ...call8, type: "tool" };
}

// adapters/copilot/transcript.ts
var MAX_REPLIES = 32;
function modelCall(row, usage2, memory, agent) {
  const id2 = text(row.id);
  memory.replies = [
    ...(memory.replies ?? []).filter((each) => each.agent !== agent).slice(-MAX_REPLIES),
    { agent, id: id2 }
  ];
  return {
    ...placeOf3(memory, agent),
    type: "llm",
    phase: "end",
    id: id2,
    callId: text(usage2.apiCallId) ?? "",
    model: text(usage2.model),
    status: "ok",
    durationMs: amount(usage2.duration),
    usage: {
      input: count(usage2.inputTokens),
      output: count(usage2.outputTokens),
      cacheRead: count(usage2.cacheReadTokens),
      cacheWrite: count(usage2.cacheWriteTokens),
      reasoning: count(usage2.reasoningTokens)
    },
    attributes: { "gen_ai.response.finish_reasons": word(usage2.finishReason) && texts(usage2.finishReason) }
  };
}
function message(data, memory, agent) {
  const calls = list(data.toolRequests).map(object).map((request) => ({ ...callOf3(request.name, request.arguments), id: text(request.toolCallId) }));
  const id2 = memory.replies?.find((each) => each.agent === agent)?.id;
  memory.replies = memory.replies?.filter((each) => each.agent !== agent);
  const content = replyContent(data.content, data.reasoningText, calls);
  const reply2 = id2 ? [{ ...placeOf3(memory, agent), type: "llm", phase: "update", id: id2, content }] : [];
  if (agent) return reply2;
  memory.answered = calls.length === 0;
  const answer = turnEvent(memory, "update", { model: text(data.model), content: { response: data.content } });
  return memory.answered ? [...reply2, answer] : reply2;
}
function toolEnd(data, memory, agent) {
  const call8 = takeCall(memory, data.toolCallId);
  if (!call8) return [];
  const { code, message: message3 } = object(data.error);
  const { exitCode } = object(data.shellExecution);
  const failure = code === "denied" || code === "rejected" ? "permission_denied" : "error";
  const result2 = {
    output: object(data.result).content ?? message3,
    errorType: data.success === false ? failure : void 0,
    exitCode: Number.isInteger(exitCode) ? Number(exitCode) : void 0
  };
  return [ended({ ...call8, ...placeOf3(memory, agent) }, result2)];
}
function turnEvents(row, data, memory) {
  const end = (facts) => {
    memory.answered = true;
    return turnEvent(memory, "end", facts);
  };
  switch (row.type) {
    case "user.message":
      return data.delivery === "steering" ? [] : [beginTurn(memory, text(row.id), text(data.content) ?? "")];
    case "system.notification":
    case "assistant.turn_start":
      return memory.answered ? [beginTurn(memory, text(row.id))] : [];
    case "assistant.turn_end":
      return memory.answered ? [end({ status: "ok" })] : [];
    case "abort":
      return [
        { type: "tool", phase: "end", turn: memory.turn, allSince: 0, status: "error", errorType: "interrupted" },
        end({ status: "aborted" })
      ];
    case "session.error": {
      const details = { "api_error.status": count(data.statusCode) };
      const failure = {
        status: "error",
        errorType: word(data.errorType),
        details,
        content: { error: data.message }
      };
      return memory.answered ? [] : [end(failure)];
    }
    default:
      return [];
  }
}
function eventsOf2(row, data, memory) {
  const agent = word(row.agentId);
  const subagent5 = (phase, facts) => agent ? [{ ...facts, type: "subagent", phase, id: agent, turn: memory.turn, model: text(data.model) }] : [];
  switch (row.type) {
    case "session.usage_record":
      return [modelCall(row, object(data.usage), memory, agent)];
    case "assistant.message":
      return message(data, memory, agent);
    case "tool.execution_start": {
      if (data.toolName === "read_agent" && !data.model) return [];
      const call8 = { ...callOf3(data.toolName, data.arguments), ...placeOf3(memory, agent), id: text(data.toolCallId) };
      return [beginCall(memory, call8, time(row.timestamp))];
    }
    case "tool.execution_complete":
      return toolEnd(data, memory, agent);
    case "subagent.started":
      return subagent5("start", { name: text(data.agentType), spawnedBy: text(data.toolCallId) });
    case "subagent.completed":
      return subagent5("end", { status: data.cancelled === true ? "aborted" : "ok" });
    case "subagent.failed":
      return subagent5("end", { status: "error", content: { error: data.error } });
    default:
      return agent ? [] : turnEvents(row, data, memory);
  }
}
function read3(row, memory) {
  const data = object(row.data);
  if (row.type !== "session.start") return { events: eventsOf2(row, data, memory) };
  const resource = { "coding_agent.app.version": word(data.copilotVersion) };
  return { events: [], resource, session: text(data.sessionId), folders: texts(object(data.context).cwd) };
}
var reader3 = {
  // Hook rows repeat every payload.
  ignores: /^\{"type":"(hook\.|system\.message|session\.shutdown)/,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read: read3
};
var transcript_default3 = reader3;

// adapters/copilot/index.ts
var OWN_NAMES = new Map(
  Object.entries({
    Bash: "bash",
    Read: "view",
    Write: "create",
    Edit: "edit",
    Agent: "task",
    Grep: "grep",
    Glob: "glob",
    WebFetch: "web_fetch"
  })
);
function field(payload, name) {
  const isSame = (key) => key.replaceAll("_", "") === name.toLowerCase();
  return payload[name] ?? payload[Object.keys(payload).find(isSame) ?? name];
}
function agentOf(payload) {
  return word(field(payload, "agentId"));
}
function sessionOf(payload) {
  const inPath = text(field(payload, "transcriptPath"))?.split(/[\\/]/).at(-2);
  return agentOf(payload) ? inPath ?? text(field(payload, "parentAgentId")) : text(field(payload, "sessionId"));
}
function call3(payload) {
  const name = OWN_NAMES.get(String(payload.tool_name)) ?? field(payload, "toolName");
  return { ...callOf3(name, unwrap(payload.toolArgs ?? payload.tool_input), agentOf(payload)), standIn: true };
}
function postToolUse3(payload) {
  const start = call3(payload);
  const result2 = object(field(payload, "toolResult"));
  const output = field(result2, "textResultForLlm");
  const code = ["bash", "powershell"].some((shell) => start.name.includes(shell)) && /exit code (-?\d{1,10})>$/.exec(text(output)?.slice(-40) ?? "");
  const errorType = (field(result2, "resultType") ?? "success") === "success" ? void 0 : "error";
  return [ended(start, { output, errorType, exitCode: code ? Number(code[1]) : void 0 })];
}
function prompted(payload) {
  const id2 = agentOf(payload);
  const content = { prompt: payload.prompt };
  if (id2) return [{ type: "subagent", phase: "update", id: id2, content }];
  return text(payload.prompt)?.startsWith("<system_notification>") ? [{ type: "turn", phase: "update", background: true, details: { "turn.automatic": true } }] : [{ type: "turn", phase: "start", background: true, content }];
}
var STOPPED = { phase: "end", status: "ok", provisional: true };
function stop2(payload) {
  return agentOf(payload) ? [] : [{ ...STOPPED, type: "turn" }];
}
function subagent2(payload, facts) {
  const id2 = agentOf(payload);
  const parent = text(field(payload, "parentAgentId"));
  const agent = parent === sessionOf(payload) ? void 0 : parent;
  return id2 ? [{ ...facts, type: "subagent", id: id2, agent, thread: id2, name: text(field(payload, "agentType")) }] : [];
}
var copilot = {
  name: "copilot",
  title: "Copilot CLI",
  prefix: "copilot",
  answer: "",
  eventField: "hook_event_name",
  turnsByTime: true,
  hooks: timed({
    sessionStart: () => [{ type: "session", phase: "start" }],
    // With -p it follows every turn, also one whose subagent works on.
    sessionEnd: ({ reason }) => [
      { type: "session", phase: "end", background: reason === "complete", details: { "session.reason": word(reason) } }
    ],
    userPromptSubmitted: prompted,
    UserPromptSubmit: prompted,
    preToolUse: (payload) => [{ ...call3(payload), phase: "start" }],
    postToolUse: postToolUse3,
    postToolUseFailure: (payload) => [ended(call3(payload), { output: payload.error, errorType: "error" })],
    subagentStart: (payload) => subagent2(payload, { phase: "start" }),
    subagentStop: (payload) => subagent2(payload, { ...STOPPED, content: { response: payload.response ?? payload.last_assistant_message } }),
    agentStop: stop2,
    Stop: stop2,
    // It looks the same whether or not a retry follows.
    errorOccurred: ignore,
    permissionRequest: ignore,
    userPromptTransformed: ignore,
    notification: ignore,
    preCompact: ignore
  }),
  envelope(payload, env) {
    const session2 = sessionOf(payload);
    return {
      session: session2,
      folders: texts(env.COPILOT_PROJECT_DIR, payload.cwd),
      // Few payloads name it.
      transcripts: texts(word(session2)).map((id2) => ({ path: `session-state/${id2}/events.jsonl` })),
      resource: { "coding_agent.app.version": word(env.COPILOT_CLI_BINARY_VERSION) }
    };
  },
  transcript: { folder: folder3, reader: transcript_default3 },
  setup: setup3
};
var copilot_default = copilot;

// adapters/cursor/ids.ts
function conversationOf(payload) {
  return text(payload.conversation_id) ?? text(payload.session_id);
}
function turnOf(payload) {
  const generation = text(payload.generation_id);
  return generation === conversationOf(payload) ? void 0 : generation;
}
function idLine(value, line = 0) {
  return text(text(value)?.split("\n", 2)[line]);
}
function placeOf4(payload) {
  const turn3 = turnOf(payload);
  const headless = turn3 === void 0 && text(payload.generation_id) !== void 0;
  return { turn: turn3, agent: idLine(payload.parent_tool_call_id), impliesTurn: headless };
}

// adapters/cursor/calls.ts
var SPAWNING_TOOLS = ["Task", "Subagent", "mcp_task"];
var FILE_TOOLS3 = ["Read", "Write", "StrReplace", "Edit", "MultiEdit", "ApplyPatch", "EditNotebook"];
var FILE_RECEIPT = ["file_path", "content_length", "success"];
var LONG_OUTPUT_CHARS = 1e5;
function isFileTool3(name) {
  return name.startsWith("MCP:") ? isMcpFileTool(name) : FILE_TOOLS3.includes(name);
}
function subjectOf2(name, input) {
  return [name, name.startsWith("MCP:") ? input : input.command ?? input.file_path];
}
function tool(payload, phase, result2 = {}) {
  const name = text(payload.tool_name) ?? "Unknown tool";
  const id2 = idLine(payload.tool_use_id);
  const rawInput = unwrap(payload.tool_input);
  const input = object(rawInput);
  const common = { ...placeOf4(payload), ...result2, phase, durationMs: amount(payload.duration) };
  if (id2 && SPAWNING_TOOLS.includes(name)) {
    const launched = input.run_in_background === true && result2.status !== "error";
    const content = { prompt: input.prompt, toolInput: { ...input, prompt: void 0 }, ...result2.content };
    const call8 = { ...common, type: "subagent", id: id2, name: text(input.subagent_type), content };
    return [launched ? { ...call8, phase: "start", status: void 0, durationMs: void 0 } : call8];
  }
  if (!id2 && phase === "start") return [];
  const match = subjectOf2(name, input);
  return [
    {
      ...common,
      type: "tool",
      // An edit is a Read and a Write with one id, and an attached image is a Write with none.
      id: `${id2 ?? common.turn ?? ""}${name}`,
      distinct: id2 ? void 0 : [common.durationMs, rawInput],
      callId: id2 ?? "",
      match,
      name,
      skill: name === "Read" ? skillIn(input.file_path, "path") : skillIn(input.command, "command"),
      details: { ...result2.details, "tool.provider_call_id": idLine(payload.tool_use_id, 1) },
      content: {
        ...inputContent(isFileTool3(name), rawInput),
        ...result2.content
      }
    }
  ];
}
function mcpFailure(output) {
  if (output.rejected || output.permissionDenied) return "permission_denied";
  return output.isError || output.error ? "error" : void 0;
}
function resultOf(name, json) {
  const isLong = name === "Shell" && typeof json === "string" && json.length > LONG_OUTPUT_CHARS;
  const last = isLong && /,"exitCode":(-?\d+)\}$/.exec(json.slice(-32));
  const output = last ? json : unwrap(json);
  return { output, exitCode: last ? Number(last[1]) : object(output).exitCode };
}
function postToolUse4(payload) {
  const name = text(payload.tool_name) ?? "";
  const { output, exitCode } = resultOf(name, payload.tool_output);
  const code = name === "Shell" && Number.isInteger(exitCode) ? exitCode : void 0;
  const errorType = name.startsWith("MCP:") ? mcpFailure(object(output)) : code ? "error" : void 0;
  const mayHoldFile2 = isFileTool3(name) && !(isObject(output) && Object.keys(output).every((key) => FILE_RECEIPT.includes(key)));
  const content = outputContent(mayHoldFile2, output);
  return tool(payload, "end", { status: errorType ? "error" : "ok", errorType, exitCode: code, content });
}
function postToolUseFailure(payload) {
  const failureType = word(payload.failure_type) ?? "error";
  return tool(payload, "end", {
    status: "error",
    errorType: payload.is_interrupt === true ? "interrupted" : failureType,
    details: { "tool.failure_type": failureType, "tool.is_interrupt": flag(payload.is_interrupt) },
    content: { toolError: payload.error_message }
  });
}
function toolNote(payload, name, input, facts) {
  return [{ ...placeOf4(payload), ...facts, type: "tool", phase: "note", match: subjectOf2(name, input) }];
}
function shellNote(payload) {
  return toolNote(payload, "Shell", payload, { details: { "tool.sandbox": flag(payload.sandbox) } });
}
function mcpNote(payload) {
  const input = object(unwrap(payload.tool_input));
  return toolNote(payload, `MCP:${text(payload.tool_name)}`, input, { mcpServer: text(payload.mcp_server_name) });
}

// adapters/cursor/setup.ts
function setup4(_env, home) {
  return {
    folder: `${home}/.cursor`,
    userFile: `${home}/.cursor/hooks.json`,
    projectFile: ".cursor/hooks.json",
    managedFile: {
      Linux: "/etc/cursor/hooks.json",
      macOS: "/Library/Application Support/Cursor/hooks.json",
      Windows: "C:\\ProgramData\\Cursor\\hooks.json"
    },
    hooks: {
      beforeSubmitPrompt: {},
      // The only sign of a subagent in a headless run.
      preToolUse: { matcher: `^(${SPAWNING_TOOLS.join("|")})$` },
      postToolUse: {},
      postToolUseFailure: {},
      subagentStart: {},
      // Without a null loop limit Cursor stops running these once another hook has looped five times.
      subagentStop: { loop_limit: null },
      afterAgentThought: {},
      afterAgentResponse: {},
      preCompact: {},
      stop: { loop_limit: null },
      sessionEnd: {}
    },
    hooksFor: ({ content }) => ({ ...content.includes("files") && { afterFileEdit: {} } }),
    entry: (command, extra) => ({ command, timeout: 10, ...extra }),
    required: { version: 1 },
    handoff: false,
    signature: '"cursor_version"'
  };
}

// adapters/cursor/index.ts
var TOP_LEVEL_HOOKS = ["sessionStart", "sessionEnd", "beforeSubmitPrompt", "afterAgentResponse", "stop"];
function statusOf(value) {
  if (value === "completed") return "ok";
  return value === "aborted" || value === "error" ? value : void 0;
}
function modelOf(payload, details) {
  const label2 = text(payload.model);
  const all = { ...details, model: label2 };
  for (const { id: id2, value } of list(payload.model_params).map(object)) {
    if (word(id2)) all[`model_params.${word(id2)}`] = word(value) ?? flag(value) ?? amount(value);
  }
  return { model: text(payload.model_id) ?? (label2 === "default" ? void 0 : label2), details: all };
}
function response(payload) {
  const turn3 = turnOf(payload);
  const usage2 = {
    input: count(payload.input_tokens),
    output: count(payload.output_tokens),
    cacheRead: count(payload.cache_read_tokens),
    cacheWrite: count(payload.cache_write_tokens)
  };
  return {
    ...modelOf(payload, { "llm.part": "response" }),
    type: "llm",
    phase: "end",
    id: `${turn3 ?? ""}response`,
    distinct: turn3 ? void 0 : usage2,
    callId: "",
    turn: turn3,
    name: "Agent response",
    usage: usage2.input === void 0 && usage2.output === void 0 ? void 0 : usage2
  };
}
function afterAgentResponse(payload) {
  const call8 = response(payload);
  const content = { response: payload.text };
  return [
    { type: "turn", phase: "update", id: call8.turn, content },
    { ...call8, status: "ok", provisional: !call8.usage, content }
  ];
}
function stop3(payload) {
  const call8 = response(payload);
  const status2 = statusOf(payload.status);
  const details = { "stop.status": word(payload.status), loop_count: count(payload.loop_count) };
  if (status2 === "aborted") return [{ type: "turn", phase: "end", id: call8.turn, status: status2, details }];
  const end = { ...modelOf(payload, details), type: "turn", phase: "end", id: call8.turn, status: status2 };
  return call8.usage ? [end, { ...call8, provisional: true }] : [end];
}
function afterAgentThought(payload) {
  const generation = text(payload.generation_id)?.replace(/-\d{1,3}-[a-z\d]{4}$/i, "");
  const place2 = placeOf4({ ...payload, generation_id: generation });
  return [
    {
      ...place2,
      ...modelOf(payload, { "llm.part": "thought" }),
      type: "llm",
      phase: "end",
      id: `${generation ?? ""}thought`,
      distinct: [payload.duration_ms, payload.text],
      callId: "",
      name: "Agent thought",
      status: "ok",
      durationMs: amount(payload.duration_ms),
      content: { thinking: payload.text }
    }
  ];
}
function subagent3(payload, phase) {
  return [
    {
      type: "subagent",
      phase,
      id: idLine(payload.subagent_id) ?? idLine(payload.tool_call_id),
      match: payload.task,
      turn: turnOf(payload),
      agent: idLine(payload.parent_tool_call_id),
      thread: text(payload.child_conversation_id),
      name: text(payload.subagent_type),
      model: text(payload.subagent_model),
      status: statusOf(payload.status),
      durationMs: amount(payload.duration_ms),
      details: {
        "subagent.status": word(payload.status),
        // Cursor sends 0 where it has not counted.
        "subagent.message_count": count(payload.message_count) || void 0,
        "subagent.tool_call_count": count(payload.tool_call_count) || void 0,
        "subagent.modified_files.count": list(payload.modified_files).length || void 0
      },
      content: { prompt: payload.task, response: payload.summary }
    }
  ];
}
function preCompact(payload) {
  const place2 = placeOf4(payload);
  const details = {
    "compaction.trigger": word(payload.trigger),
    "compaction.context_usage_percent": amount(payload.context_usage_percent),
    "compaction.context_tokens": count(payload.context_tokens),
    "compaction.context_window_size": count(payload.context_window_size),
    "compaction.message_count": count(payload.message_count),
    "compaction.messages_to_compact": count(payload.messages_to_compact),
    "compaction.is_first": flag(payload.is_first_compaction)
  };
  const id2 = [place2.turn, "compaction", count(payload.context_tokens), count(payload.message_count)].join("");
  return [{ ...place2, ...COMPACTION, phase: "end", id: id2, details }];
}
function beforeSubmitPrompt(payload) {
  const id2 = turnOf(payload);
  const facts = modelOf(payload, {
    generation_id: id2,
    composer_mode: word(payload.composer_mode),
    "attachments.count": Array.isArray(payload.attachments) ? payload.attachments.length : void 0
  });
  return [{ ...facts, type: "turn", phase: "start", id: id2, content: { prompt: payload.prompt } }];
}
function session(payload, phase) {
  const details = {
    composer_mode: word(payload.composer_mode),
    is_background_agent: flag(payload.is_background_agent),
    "session.reason": word(payload.reason),
    "session.final_status": word(payload.final_status),
    "session.duration_ms": amount(payload.duration_ms)
  };
  const status2 = statusOf(payload.reason) ?? statusOf(payload.final_status);
  const { model } = modelOf(payload);
  return [{ type: "session", phase, model, status: status2, details, content: { error: payload.error_message } }];
}
var cursor = {
  name: "cursor",
  title: "Cursor",
  prefix: "cursor",
  answer: "{}",
  eventField: "hook_event_name",
  hooks: {
    sessionStart: (payload) => session(payload, "start"),
    sessionEnd: (payload) => session(payload, "end"),
    beforeSubmitPrompt,
    preToolUse: (payload) => tool(payload, "start"),
    postToolUse: postToolUse4,
    postToolUseFailure,
    beforeShellExecution: shellNote,
    afterShellExecution: shellNote,
    beforeMCPExecution: mcpNote,
    afterMCPExecution: mcpNote,
    afterFileEdit: (payload) => toolNote(payload, "Write", payload, { content: { fileOutput: payload.edits } }),
    subagentStart: (payload) => subagent3(payload, "start"),
    subagentStop: (payload) => subagent3(payload, "end"),
    afterAgentThought,
    afterAgentResponse,
    stop: stop3,
    preCompact,
    beforeReadFile: ignore,
    beforeTabFileRead: ignore,
    afterTabFileEdit: ignore,
    workspaceOpen: ignore
  },
  envelope(payload, env, hook) {
    const roots = texts(...list(payload.workspace_roots));
    return {
      session: conversationOf(payload),
      // Windows roots can look like /c:/Users.
      folders: [...roots.length > 0 ? roots : texts(env.CURSOR_PROJECT_DIR), ...texts(payload.cwd)].map(
        (folder6) => folder6[0] === "/" && folder6[2] === ":" ? folder6.slice(1) : folder6
      ),
      maybeThread: !TOP_LEVEL_HOOKS.includes(hook) && (text(payload.parent_tool_call_id) !== void 0 || !text(payload.transcript_path) && turnOf(payload) !== void 0),
      resource: { "coding_agent.app.version": word(payload.cursor_version) }
    };
  },
  hostOf: (payload) => text(payload.cursor_version) ? "cursor" : void 0,
  setup: setup4
};
var cursor_default = cursor;

// adapters/custom.ts
var MAX_EVENTS = 1e3;
var MAX_ATTRIBUTES = 64;
var TYPES = ["session", "turn", "tool", "subagent", "llm", "retrieval", "event"];
var SLOTS = "prompt response thinking error toolCalls toolInput toolOutput toolError fileInput fileOutput".split(" ");
var RESERVED_KEY = /^(tool|subagent)\.|(^|\.)(usage|token_count|model_params)\./;
var TIMES = { first: 1e12, last: 41e11 };
function refuse(field2, problem) {
  throw new Error(`${field2} ${problem}`);
}
function rule(expected, read7) {
  return (value, field2) => read7(value) ?? refuse(field2, `must be ${expected}`);
}
function fields(value, field2, readerOf) {
  if (!isObject(value)) refuse(field2, "must be an object");
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    given.map(([key, item]) => {
      const inner = (field2 && `${field2}.`) + (word(key) ?? "?");
      return [key, (readerOf(key) ?? refuse(inner, "is not a field that can be set here"))(item, inner)];
    })
  );
}
var from = (readers) => (key) => Object.hasOwn(readers, key) ? readers[key] : void 0;
var oneOf = (...words) => rule(`one of ${words.join(", ")}`, (value) => words.find((one) => one === value));
var isLabel = (value) => typeof value === "string" && /^[^\p{Cc}]{1,256}$/u.test(value);
var label = rule("one line of 1 to 256 characters", (value) => isLabel(value) ? value : void 0);
var id = (value, field2) => label(Number.isSafeInteger(value) ? String(value) : value, field2);
var whole = rule("a whole number, 0 or more", count);
var number = rule("a number, 0 or more", amount);
var moment = rule("epoch milliseconds, or an ISO 8601 time with a zone", (value) => {
  const ms = /^\d{4}-.*(Z|[+-]\d\d:?\d\d)$/.test(text(value) ?? "") ? Date.parse(String(value)) : amount(value);
  return ms && ms >= TIMES.first && ms <= TIMES.last ? ms : void 0;
});
var attribute = rule(
  `a number, a boolean, a short line of text or a list of up to ${MAX_ATTRIBUTES} lines`,
  (value) => (Array.isArray(value) ? value.length <= MAX_ATTRIBUTES && value.every(isLabel) : isLabel(value)) || Number.isFinite(value) || typeof value === "boolean" ? value : void 0
);
function attributes(value, field2) {
  if (Object.keys(object(value)).length > MAX_ATTRIBUTES) refuse(field2, `has more than ${MAX_ATTRIBUTES} keys`);
  return fields(value, field2, (key) => word(key) && !RESERVED_KEY.test(key) ? attribute : void 0);
}
function usage(value, field2) {
  const readers = { input: whole, output: whole, cacheRead: whole, cacheWrite: whole, reasoning: whole };
  const read7 = fields(value, field2, from(readers));
  const { input = Infinity, output = Infinity, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = read7;
  if (cacheRead + cacheWrite > input) refuse(`${field2}.input`, "must include cacheRead and cacheWrite");
  if (reasoning > output) refuse(`${field2}.output`, "must include reasoning");
  return read7;
}
var ON_ALL = {
  type: oneOf(...TYPES),
  phase: oneOf("start", "update", "end"),
  at: moment,
  status: oneOf("ok", "error", "aborted"),
  errorType: rule("one word, such as timeout", word),
  model: label,
  attributes
};
var ON_WORK = {
  ...ON_ALL,
  id,
  startedAt: moment,
  durationMs: number,
  skill: label,
  content: (value, field2) => fields(value, field2, (key) => SLOTS.includes(key) ? (item) => item : void 0)
};
var ON_STEP = { ...ON_WORK, name: label, turn: id, agent: id };
var FIELDS = {
  session: ON_ALL,
  turn: ON_WORK,
  tool: {
    ...ON_STEP,
    mcpServer: label,
    exitCode: rule("a whole number", (value) => Number.isSafeInteger(value) ? value : void 0)
  },
  subagent: { ...ON_STEP, spawnedBy: id },
  llm: { ...ON_STEP, provider: label, usage, costUsd: number },
  retrieval: { ...ON_STEP, source: label, documentCount: whole },
  event: ON_STEP
};
function readEvent(value, field2) {
  const inner = (key) => (field2 && `${field2}.`) + key;
  if (!isObject(value)) refuse(field2, "must be an object");
  const type = String(ON_ALL.type(value.type, inner("type")));
  const { attributes: details, source, documentCount, ...read7 } = fields(value, field2, from(FIELDS[type] ?? {}));
  const event = { phase: "end", ...read7, details };
  if (type !== "session") id(event.id, inner("id"));
  if ((event.startedAt ?? 0) > (event.at ?? Infinity)) refuse(inner("startedAt"), "must not be later than at");
  if ((event.durationMs ?? 0) > TIMES.first) refuse(inner("durationMs"), "must be in milliseconds");
  if (type === "retrieval") {
    const own2 = { "gen_ai.data_source.id": source, "coding_agent.retrieval.document_count": documentCount };
    const shared = { "gen_ai.operation.name": "retrieval", ...own2 };
    return [{ ...event, type: "event", id: `retrieval:${event.id}`, attributes: shared }];
  }
  return type === "turn" && event.phase === "end" ? [{ type, phase: "update", id: event.id, at: event.at }, event] : [event];
}
function readEvents({ session: session2 = null, cwd = null, version: version2 = null, events = null, ...single }) {
  const folder6 = rule("an absolute path", (value) => /^([A-Za-z]:)?[\\/]/.exec(text(value) ?? ""));
  fields({ session: session2, cwd, version: version2 }, "", from({ session: id, cwd: folder6, version: label }));
  if (events === null) return readEvent(single, "");
  fields(single, "", () => void 0);
  if (!Array.isArray(events) || events.length > MAX_EVENTS) refuse("events", `must be a list of up to ${MAX_EVENTS}`);
  return events.flatMap((event, index) => readEvent(event, `events[${index}]`));
}
var custom = {
  name: "custom",
  title: "Custom",
  prefix: "custom",
  answer: "",
  eventField: "hook_event_name",
  hooks: { event: readEvents },
  envelope: ({ session: session2, cwd, version: version2 }) => ({
    session: String(id(session2, "session")),
    folders: texts(cwd ?? process.cwd()),
    resource: { "coding_agent.app.version": text(version2) }
  })
};
var custom_default = custom;

// adapters/gemini/setup.ts
function folder4(env, home) {
  return `${text(env.GEMINI_CLI_HOME) ?? home}/.gemini`;
}
function setup5(env, home) {
  return {
    folder: folder4(env, home),
    userFile: `${folder4(env, home)}/settings.json`,
    projectFile: ".gemini/settings.json",
    hooks: { BeforeAgent: {}, AfterTool: {}, AfterAgent: {}, SessionEnd: {} },
    hooksFor: ({ transcripts }) => ({ ...!transcripts && { BeforeTool: {} } }),
    // The terminal shows a running hook's name, or else its whole command.
    entry: (command) => ({ hooks: [{ name: "hook-to-otlp", type: "command", command, timeout: 3e4 }] }),
    shell: "bash",
    handoff: true,
    notice: "Gemini CLI runs no hooks in a folder that you have not trusted.",
    diagnose: (installed) => switchedOff(installed, folder4(env, home), ".gemini", "hooksConfig.enabled", false)
  };
}

// adapters/gemini/transcript.ts
var ERROR_TYPES = { error: "error", cancelled: "interrupted" };
function recordsIn(row) {
  return list(row.toolCalls).map(object);
}
function subagentOf(record, end) {
  const { terminateReason, result: result2 } = object(record.resultDisplay);
  const { agent_name, prompt } = object(record.args);
  if (!record.agentId && !terminateReason) return [];
  const { id: id2, at, startedAt, turn: turn3, agent } = end;
  const isAborted = record.status === "cancelled" || terminateReason === "ABORTED";
  const isDone2 = end.status === "ok" && (terminateReason ?? "GOAL") === "GOAL";
  const status2 = isAborted ? "aborted" : isDone2 ? "ok" : "error";
  const facts = { at, startedAt, turn: turn3, agent, status: status2, content: { prompt, response: result2 } };
  const names = { id: word(record.agentId) ?? id2, name: text(agent_name) ?? end.name, spawnedBy: id2 };
  return [{ ...facts, ...names, type: "subagent", phase: "end", errorType: word(terminateReason) }];
}
function progressOf(call8, record, startedAt) {
  const errorType = text(ERROR_TYPES[word(record.status) ?? ""]);
  if (!errorType && record.status !== "success") return [{ ...call8, phase: "start", at: startedAt }];
  const { output, error } = object(object(object(list(record.result)[0]).functionResponse).response);
  const result2 = shellResult(call8.name, output ?? error, record.resultDisplay);
  const isDenied = /^(\[Operation Cancelled\] Reason: User denied|Tool execution .{0,200}denied by policy)/;
  const failure = errorType && isDenied.test(text(error) ?? "") ? "permission_denied" : errorType;
  const end = ended(
    { ...call8, startedAt, at: time(record.timestamp) },
    { ...result2, errorType: failure ?? result2.errorType }
  );
  return [end, ...subagentOf(record, end)];
}
function reply(row, memory, agent) {
  const at = time(row.timestamp);
  const place2 = placeOf3(memory, agent);
  const callIn = (record) => ({ ...callOf3(record.name, record.args), ...place2, id: text(record.id) });
  const records = recordsIn(row).filter(({ id: id3 }) => text(id3));
  const tools = records.flatMap((record) => progressOf(callIn(record), record, at));
  if (!row.tokens) return tools;
  const { input, tool: tool2, output, thoughts, cached } = object(row.tokens);
  const [id2, model, response2] = [text(row.id), text(row.model), prose(row.content)];
  const thinking = texts(...list(row.thoughts).map((thought) => object(thought).description)).join("\n");
  const call8 = {
    ...place2,
    type: "llm",
    phase: "end",
    id: id2,
    // The API's own id is not kept.
    callId: "",
    at,
    startedAt: memory.reply === id2 ? void 0 : memory.askedAt,
    model,
    provider: "gcp.gemini",
    status: "ok",
    usage: {
      input: total(input, tool2),
      output: total(output, thoughts),
      cacheRead: count(cached),
      reasoning: count(thoughts)
    },
    content: replyContent(response2, thinking, records.map(callIn))
  };
  memory.reply = id2;
  if (agent || records.length > 0) return [call8, ...tools];
  const stop4 = turnEvent(memory, "end", { status: "ok", provisional: true, model, content: { response: response2 } });
  return response2 ? [call8, stop4] : [call8];
}
function eventsOf3(row, memory, agent) {
  if (row.type === "gemini") return reply(row, memory, agent);
  if (row.type === "user") memory.askedAt = time(row.timestamp);
  const said = typedPrompt(row.displayContent ?? row.content) ?? "";
  if (agent || !said) return [];
  if (row.type === "user") {
    const isTyped = !said.startsWith("<session_context>") && !list(row.content).some((part) => object(part).functionResponse);
    return isTyped ? [beginTurn(memory, text(row.id), said)] : [];
  }
  if (row.type === "info" && said === "Request cancelled.") return [turnEvent(memory, "end", { status: "aborted" })];
  if (row.type !== "error" || !said.startsWith("[API Error")) return [];
  return [turnEvent(memory, "end", { status: "error", errorType: "api_error", content: { error: said } })];
}
function read4(row, memory, file) {
  if (row.sessionId) memory[row.kind === "subagent" ? "agent" : "session"] = word(row.sessionId);
  const { path: path2, agent = memory.agent } = file;
  const events = eventsOf3(row, memory, agent);
  const folder6 = path2.replace(/[^\\/]*$/, "") + (agent ? "" : `${memory.session}/`);
  const agents = texts(...recordsIn(row).map(({ agentId }) => word(agentId)));
  return {
    events,
    session: memory.session,
    transcripts: agents.map((id2) => ({ path: `${folder6}${id2}.jsonl`, agent: id2 }))
  };
}
var reader4 = {
  ignores: /^\{"\$/,
  countsAllTokens: true,
  timeOf: (row) => Math.max(...[row, ...recordsIn(row)].map(({ timestamp }) => time(timestamp) ?? 0)) || time(row.startTime),
  read: read4
};
var transcript_default4 = reader4;

// adapters/gemini/index.ts
function afterTool(payload) {
  const call8 = callOf3(payload.tool_name, payload.tool_input);
  const { llmContent, returnDisplay, error } = object(payload.tool_response);
  const result2 = shellResult(call8.name, llmContent, returnDisplay);
  return [{ ...ended(call8, error ? { ...result2, errorType: "error" } : result2), standIn: true }];
}
var gemini = {
  name: "gemini",
  title: "Gemini CLI",
  prefix: "gemini",
  answer: "",
  eventField: "hook_event_name",
  turnsByTime: true,
  hooks: timed({
    // On a resume it names a transcript that is never written again.
    SessionStart: ignore,
    SessionEnd: (payload) => [{ type: "session", phase: "end", details: { "session.reason": word(payload.reason) } }],
    BeforeAgent: (payload) => [{ type: "turn", phase: "start", content: { prompt: typedPrompt(payload.prompt) } }],
    BeforeTool: (payload) => [{ ...callOf3(payload.tool_name, payload.tool_input), phase: "start", standIn: true }],
    AfterTool: afterTool,
    // It also follows an API error, and its text repeats parts of the answer.
    AfterAgent: (payload) => [
      { type: "turn", phase: "end", status: payload.prompt_response === "[no response text]" ? void 0 : "ok" }
    ],
    BeforeModel: ignore,
    AfterModel: ignore,
    BeforeToolSelection: ignore,
    // It fires before nearly every model call, also when it compresses nothing.
    PreCompress: ignore,
    Notification: ignore
  }),
  envelope: (payload) => ({
    session: text(payload.session_id),
    folders: texts(payload.cwd),
    transcripts: texts(payload.transcript_path).map((path2) => ({ path: path2 }))
  }),
  transcript: { folder: folder4, reader: transcript_default4 },
  setup: setup5
};
var gemini_default = gemini;

// adapters/kiro/setup.ts
function setup6(env, home) {
  const folder6 = text(env.KIRO_HOME) ?? `${home}/.kiro`;
  return {
    folder: folder6,
    userFile: `${folder6}/hooks/hook-to-otlp.json`,
    projectFile: ".kiro/hooks/hook-to-otlp.json",
    hooks: { SessionStart: {}, UserPromptSubmit: {}, PostToolUse: {}, Stop: {}, SessionEnd: {} },
    hooksFor: ({ content }) => ({
      ...content.some((kind) => kind === "tool-input" || kind === "files") && { PreToolUse: {} }
    }),
    eventKey: "trigger",
    required: { version: "v1" },
    entry: (command, _extra, { event }) => ({
      name: `hook-to-otlp ${event}`,
      trigger: event,
      action: { type: "command", command },
      timeout: 30
    }),
    shell: "sh",
    handoff: false
  };
}

// adapters/kiro/index.ts
var FILE_TOOL = /^(fs|read|write|edit)|replace|patch|files?$/i;
function call4(payload, phase) {
  const { tool_input: input, tool_response: response2 } = payload;
  const name = text(payload.tool_name);
  const [, mcpServer, ownName = name ?? ""] = /^@([^/]+)\/(.+)/.exec(name ?? "") ?? [];
  const holdsFile2 = FILE_TOOL.test(ownName);
  const success = flag(object(response2).success);
  const hasInput = Object.keys(object(input)).length > 0;
  return [
    {
      type: "tool",
      phase,
      name,
      mcpServer,
      match: [name],
      distinct: [input, response2],
      status: success === void 0 ? void 0 : success ? "ok" : "error",
      content: {
        ...hasInput && inputContent(holdsFile2, input),
        ...outputContent(holdsFile2, response2, success === false)
      }
    }
  ];
}
var sessionStart2 = () => [{ type: "session", phase: "start" }];
var kiro = {
  name: "kiro",
  title: "Kiro",
  prefix: "kiro",
  // What a prompt hook prints goes to the model.
  answer: "",
  eventField: "hook_event_name",
  hooks: {
    SessionStart: sessionStart2,
    agentSpawn: sessionStart2,
    UserPromptSubmit: ({ prompt }) => [
      { type: "turn", phase: "start", match: "prompt", distinct: [prompt], content: { prompt } }
    ],
    PreToolUse: (payload) => call4(payload, "start"),
    PostToolUse: (payload) => call4(payload, "end"),
    Stop: ({ assistant_response: response2 }) => [
      { type: "turn", phase: "end", status: "ok", match: "stop", distinct: [response2], content: { response: response2 } }
    ],
    SessionEnd: () => [{ type: "session", phase: "end" }]
  },
  envelope: (payload) => ({ session: text(payload.session_id), folders: texts(payload.cwd ?? process.cwd()) }),
  setup: setup6
};
var kiro_default = kiro;

// adapters/opencode/calls.ts
var FILE_TOOL2 = /^(read|write|(multi)?edit|(apply_)?patch)$/;
var stateOf = (part) => object(part.state);
var isDone = (part) => ["completed", "error"].includes(String(stateOf(part).status));
var partsOf = ({ parts }, type) => [...parts.values()].filter((part) => part.type === type);
function failureOf(error) {
  const { name, data } = object(error);
  if (name === "MessageAbortedError") return { status: "aborted" };
  return { status: "error", errorType: word(name), details: { "error.status_code": count(object(data).statusCode) } };
}
function errorTypeOf2(part) {
  const { status: status2, error, output, metadata } = stateOf(part);
  const { exit, interrupted } = object(metadata);
  if (part.tool === "invalid") return "invalid_call";
  if (status2 === "error") {
    if (interrupted === true) return "interrupted";
    return /^The user (rejected permission|has specified a rule)/.test(String(error)) ? "permission_denied" : "error";
  }
  if (exit !== null) return exit ? "error" : void 0;
  const note = String(output).slice(-400);
  return note.includes("User aborted the command") ? "interrupted" : note.includes("timeout") ? "timeout" : "error";
}
function toolCall(part, { place: place2, approvals }) {
  const state = stateOf(part);
  const [input, times] = [object(state.input), object(state.time)];
  const name = part.tool === "invalid" ? word(input.tool) ?? "invalid" : text(part.tool);
  const lower = name?.toLowerCase() ?? "";
  const holdsFile2 = FILE_TOOL2.test(lower) || isMcpFileTool(lower);
  const content = inputContent(holdsFile2, input);
  const call8 = {
    ...place2,
    type: "tool",
    phase: "start",
    // Some providers number their calls from the start in every reply.
    id: text(part.id),
    callId: text(part.callID),
    name,
    at: time(times.start),
    skill: name === "skill" ? word(input.name) : void 0,
    content
  };
  if (!isDone(part)) return [call8];
  const errorType = errorTypeOf2(part);
  const at = time(times.end);
  const end = {
    ...call8,
    phase: "end",
    startedAt: call8.at,
    at,
    status: errorType ? "error" : "ok",
    errorType,
    exitCode: count(object(state.metadata).exit),
    content: { ...content, ...outputContent(holdsFile2, state.output ?? state.error, state.status === "error") }
  };
  const { askedAt, answeredAt = at } = approvals.get(part.callID) ?? {};
  if (!askedAt || !answeredAt || !at) return [end];
  const ranMs = Math.max(at - answeredAt, 0);
  return [{ type: "tool", phase: "note", id: call8.id, at: askedAt, approvalAsked: true, ranMs }, end];
}
function usageOf2(tokens) {
  const { read: read7, write } = object(tokens.cache);
  const [input, output] = [total(tokens.input, read7, write), total(tokens.output, tokens.reasoning)];
  const parts = { cacheRead: count(read7), cacheWrite: count(write), reasoning: count(tokens.reasoning) };
  return input || output ? { input, output, ...parts } : void 0;
}
function lastOutputAt({ parts }) {
  const times = [...parts.values()].map((part) => time(object(part.time).end ?? object(stateOf(part).time).start) ?? 0);
  return Math.max(0, ...times) || void 0;
}
function modelCall2(message3) {
  const { info, place: place2, requestedAt } = message3;
  const { created, completed: completed2 } = object(info.time);
  const startedAt = requestedAt ?? time(created);
  const call8 = {
    ...place2,
    type: "llm",
    phase: "start",
    id: text(info.id),
    name: info.summary === true ? COMPACTION.name : void 0,
    model: text(info.modelID),
    provider: text(info.providerID),
    at: startedAt,
    startedAt
  };
  if (!completed2) return call8;
  const outcome2 = info.error ? failureOf(info.error) : { status: "ok" };
  const said = (type) => texts(...partsOf(message3, type).map((part) => part.text)).join("\n");
  return {
    ...call8,
    ...outcome2,
    phase: "end",
    at: lastOutputAt(message3) ?? time(completed2),
    usage: usageOf2(object(info.tokens)),
    // A model with no known price costs 0.
    costUsd: amount(info.cost) || void 0,
    details: { ...outcome2.details, finish_reason: word(info.finish) },
    content: { response: said("text"), thinking: said("reasoning") }
  };
}

// adapters/opencode/memory.ts
var chats = /* @__PURE__ */ new Map();
function chatOf(id2) {
  const chat = chats.get(id2) ?? { id: text(id2), info: {}, prompts: [], messages: /* @__PURE__ */ new Map(), questions: /* @__PURE__ */ new Map() };
  chats.set(id2, chat);
  return chat;
}
function rootOf(chat, depth = 0) {
  return chat.info.parentID && depth < chats.size ? rootOf(chatOf(chat.info.parentID), depth + 1) : chat;
}
function workOf(chat, prompt) {
  return chat.info.parentID ? { type: "subagent", id: prompt, callId: chat.id, spawnedBy: chat.spawnedBy } : { type: "turn", id: prompt };
}

// adapters/opencode/plugin.ts
var pluginText = ({ script, nodeFolder: nodeFolder2 }) => String.raw`import { spawn } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';

const SCRIPT = path.resolve(import.meta.dirname, ${JSON.stringify(script)});
const NODE_FOLDER = path.resolve(os.homedir(), ${JSON.stringify(nodeFolder2)});
const EVENTS = /^(session\.(created|updated|idle|error)|message\.(part\.)?updated|permission\.(asked|replied))$/;
const PARTS = ['step-start', 'text', 'reasoning', 'tool'];
// The user's copy of this file and a project's are both loaded. The first one serves.
const served = (globalThis[Symbol.for('hook-to-otlp')] ??= new Set());

// An API error holds the response's headers and body, and its message can quote them.
const bare = (error) => error && { name: error.name, data: { statusCode: error.data?.statusCode } };

// A running command is announced again with each piece of its output.
const running = new Set();
function isShellChunk({ id, state }) {
  const wasRunning = running.delete(id);
  if (state?.status === 'running') running.add(id);
  return wasRunning && running.has(id) && state.metadata?.output !== undefined;
}

function chosen({ type, properties }) {
  if (!EVENTS.test(type)) return undefined;
  const { info, part, error } = properties;
  if (info?.role === 'user' || (part && (!PARTS.includes(part.type) || isShellChunk(part)))) return undefined;
  return { type, properties: { ...properties, error: bare(error), info: info && { ...info, error: bare(info.error) } } };
}

const quietly = (action) => async (...args) => {
  try {
    await action(...args);
  } catch {
    // A throw would fail the user's prompt.
  }
};

export const HookToOtlp = async ({ directory }) => {
  if (served.has(directory)) return {};
  served.add(directory);
  let child, exited, isRunning, mustWait;

  // One process takes every event, in order. It outlives OpenCode, so it gets all that was written before a kill.
  function start() {
    child = spawn('node', [SCRIPT, 'opencode', '--stream'], {
      env: { ...process.env, PATH: NODE_FOLDER + path.delimiter + process.env.PATH },
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
      windowsHide: true,
    });
    isRunning = true;
    exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(() => (isRunning = false));
    child.stdin.on('error', () => {});
    child.stdout.on('data', () => (mustWait = true));
    send('init', { directory });
  }

  function send(event, payload) {
    if (!child || (!isRunning && event === 'chat.message')) start();
    if (isRunning) child.stdin.write(JSON.stringify({ event, payload: { ...payload, at: Date.now() } }) + '\n');
  }

  return {
    event: quietly(({ event }) => (event = chosen(event)) && send('event', { event })),
    'chat.message': quietly((_, { message, parts }) =>
      send('chat.message', { output: { message, parts: parts.filter(({ type }) => type === 'text') } }),
    ),
    // The rest of this input holds the provider's key.
    'chat.params': quietly(({ sessionID, agent }) => send('chat.params', { input: { sessionID, agent } })),
    dispose: quietly(async () => {
      served.delete(directory);
      if (!isRunning) return;
      // Only a backlog that the pipe could not hold takes any time.
      await new Promise((resolve) => {
        setTimeout(resolve, 2000).unref();
        child.stdin.end(resolve);
      });
      if (mustWait) await exited;
    }),
  };
};
`;

// adapters/opencode/setup.ts
function setup7(env, home) {
  const folder6 = `${text(env.XDG_CONFIG_HOME) ?? `${home}/.config`}/opencode`;
  return {
    folder: folder6,
    // OpenCode passes over a .mjs file.
    userFile: `${folder6}/plugins/hook-to-otlp.js`,
    projectFile: ".opencode/plugins/hook-to-otlp.js",
    notice: "With any plugin, OpenCode fetches a package when it starts. Offline, set npm_config_offline=true.",
    plugin: pluginText
  };
}

// adapters/opencode/index.ts
var directory;
var propertiesOf = (payload) => object(object(payload.event).properties);
var isComplete = ({ info }) => object(info.time).completed !== void 0;
function chatIn(payload) {
  const { sessionID, info, part } = propertiesOf(payload);
  const holders = [part, info, payload.input, object(payload.output).message].map((holder) => object(holder).sessionID);
  return chatOf(texts(sessionID, ...holders, object(info).id)[0]);
}
function prompted2(payload) {
  const chat = chatIn(payload);
  const { message: message3, parts } = object(payload.output);
  const { id: id2, agent, model, time: times } = object(message3);
  if (typeof id2 !== "string") throw new Error("the message has no id");
  const phase = chat.prompts.push(id2) > 1 ? "update" : "start";
  const typed = list(parts).flatMap((part) => object(part).synthetic ? [] : texts(object(part).text));
  const at = chat.lastAt = time(object(times).created);
  const facts = { name: word(agent), model: text(object(model).modelID), details: { agent: word(agent) } };
  const content = { prompt: typed.join("\n") };
  return [{ ...workOf(chat, id2), ...facts, phase, at, startedAt: at, background: true, content }];
}
function requested2(payload) {
  for (const message3 of chatIn(payload).messages.values()) {
    if (message3.info.agent === object(payload.input).agent) message3.requestedAt ??= time(payload.at);
  }
  return [];
}
function answered2(chat, prompts, at, provisional) {
  return prompts.map((id2) => ({ ...workOf(chat, id2), phase: "end", status: "ok", at, provisional }));
}
function forgetIfOver(chat, message3) {
  if (isComplete(message3) && partsOf(message3, "tool").every(isDone)) chat.messages.delete(message3.info.id);
}
function messageBegan(chat, info) {
  const earlier = chat.prompts.splice(0, Math.max(chat.prompts.indexOf(String(info.parentID)), 0));
  const place2 = { [chat.info.parentID ? "agent" : "turn"]: chat.prompts[0] };
  chat.messages.set(info.id, { info, place: place2, parts: /* @__PURE__ */ new Map(), approvals: /* @__PURE__ */ new Map() });
  return answered2(chat, earlier, time(object(info.time).created));
}
function messageUpdated(chat, info) {
  const message3 = chat.messages.get(info.id);
  const completed2 = time(object(info.time).completed);
  if (!message3) return info.role === "assistant" && !completed2 ? messageBegan(chat, info) : [];
  message3.info = info;
  if (!completed2) return [];
  chat.lastAt = completed2;
  forgetIfOver(chat, message3);
  if (!info.error && partsOf(message3, "step-start").length === 0) return [];
  const call8 = modelCall2(message3);
  const prompt = call8.turn ?? call8.agent;
  const outcome2 = info.error ? failureOf(info.error) : {};
  const content = { response: info.summary === true ? void 0 : call8.content?.response };
  return prompt ? [call8, { ...workOf(chat, prompt), ...outcome2, phase: "update", at: completed2, content }] : [call8];
}
function partUpdated(chat, part) {
  const message3 = chat.messages.get(part.messageID);
  if (!message3) return [];
  const before = message3.parts.get(part.id) ?? {};
  message3.parts.set(part.id, part);
  forgetIfOver(chat, message3);
  if (part.type === "step-start") return [modelCall2(message3)];
  const { status: status2, metadata } = stateOf(part);
  const child = object(metadata).sessionId;
  if (child) chatOf(child).spawnedBy = text(part.id);
  return part.type === "tool" && status2 !== "pending" && status2 !== stateOf(before).status ? toolCall(part, message3) : [];
}
function idle(chat, at) {
  const isEarly = ![...chat.messages.values()].every(isComplete);
  return answered2(chat, isEarly ? chat.prompts : chat.prompts.splice(0), at, isEarly);
}
function failed(chat, error, at) {
  if (object(error).name === "ContextOverflowError") return [];
  return chat.prompts.map((id2) => ({ ...workOf(chat, id2), ...failureOf(error), phase: "update", at }));
}
function permission(chat, { id: id2, requestID, tool: tool2 }, at) {
  const { messageID, callID } = object(requestID ? chat.questions.get(requestID) : tool2);
  if (requestID) chat.questions.delete(requestID);
  else chat.questions.set(id2, tool2);
  const approvals = chat.messages.get(messageID)?.approvals;
  approvals?.set(callID, { askedAt: approvals.get(callID)?.askedAt ?? at, answeredAt: requestID ? at : void 0 });
  return [];
}
function onBus(payload) {
  const chat = chatIn(payload);
  const properties = propertiesOf(payload);
  const at = time(payload.at) ?? chat.lastAt;
  switch (object(payload.event).type) {
    case "session.created":
    case "session.updated":
      chat.info = object(properties.info);
      return [];
    case "message.updated":
      return messageUpdated(chat, object(properties.info));
    case "message.part.updated":
      return partUpdated(chat, object(properties.part));
    case "permission.asked":
    case "permission.replied":
      return permission(chat, properties, at);
    case "session.error":
      return failed(chat, properties.error, at);
    case "session.idle":
      return idle(chat, at);
    default:
      return [];
  }
}
var opencode = {
  name: "opencode",
  title: "OpenCode",
  prefix: "opencode",
  answer: "",
  eventField: "hook_event_name",
  hooks: {
    init(payload) {
      directory = payload.directory;
      return [];
    },
    "chat.message": prompted2,
    "chat.params": requested2,
    event: onBus
  },
  envelope(payload) {
    const { id: id2, info } = rootOf(chatIn(payload));
    return {
      session: id2,
      folders: texts(info.directory, directory),
      resource: { "coding_agent.app.version": word(info.version) }
    };
  },
  setup: setup7
};
var opencode_default = opencode;

// adapters/qwen/setup.ts
function folder5(env, home) {
  return text(env.QWEN_HOME) ?? `${home}/.qwen`;
}
function setup8(env, home) {
  return {
    folder: folder5(env, home),
    userFile: `${folder5(env, home)}/settings.json`,
    projectFile: ".qwen/settings.json",
    hooks: {
      UserPromptSubmit: {},
      PostToolUse: {},
      PostToolUseFailure: {},
      SubagentStart: {},
      SubagentStop: {},
      Stop: {},
      StopFailure: {},
      SessionEnd: {}
    },
    hooksFor: ({ transcripts }) => ({ ...!transcripts && { PreToolUse: {} } }),
    // From 1000 up, every version takes it as milliseconds.
    entry: (command) => ({ hooks: [{ type: "command", command, timeout: 3e4 }] }),
    shell: "bash",
    handoff: true,
    diagnose: (installed) => switchedOff(installed, folder5(env, home), ".qwen", "disableAllHooks", true)
  };
}

// adapters/qwen/transcript.ts
var MAIN_PROMPT_ID = /########|^[\da-f]+$/;
var MAY_BE_RETRIED = /context|token|too (long|large)|quota/i;
function agentOf2(event, memory) {
  const id2 = /^[^#]*#([^#]+)#\d+$/.exec(text(event.prompt_id) ?? "")?.[1];
  if (!id2 || id2.startsWith("managed-")) return void 0;
  if (event.subagent_id || event.call_id) return id2;
  const [only, another] = memory.calls?.filter(({ name }) => name === "agent") ?? [];
  return only && !another ? `${id2.replace(/-[^-]*$/, "")}-${only.id}` : void 0;
}
function failureOf2(status2, errorType, hasRun) {
  if (status2 === "success") return void 0;
  if (errorType === "execution_denied") return "permission_denied";
  if (status2 === "cancelled") return hasRun ? "interrupted" : "permission_denied";
  return errorType === "tool_not_registered" || errorType === "invalid_tool_params" ? "invalid_call" : "error";
}
function modelCall3(event) {
  const leavesOutThoughts = total(event.input_token_count, event.output_token_count, event.thoughts_token_count) === event.total_token_count;
  return {
    type: "llm",
    phase: "end",
    callId: text(event.response_id) ?? "",
    model: text(event.model),
    status: "ok",
    durationMs: amount(event.duration_ms),
    usage: {
      input: count(event.input_token_count),
      output: total(event.output_token_count, leavesOutThoughts ? event.thoughts_token_count : 0),
      cacheRead: count(event.cached_content_token_count),
      reasoning: count(event.thoughts_token_count)
    }
  };
}
function apiError(event, memory) {
  const status2 = count(event.status_code);
  const isFinal = [400, 401, 403, 404].includes(status2 ?? 0) && !MAY_BE_RETRIED.test(text(event.error_message) ?? "");
  const why = { details: { "api_error.status": status2 }, content: { error: event.error_message } };
  return turnEvent(memory, "end", {
    ...isFinal && why,
    status: "error",
    errorType: word(event.error_type),
    provisional: !isFinal
  });
}
function mainTelemetry(id2, kind, event, memory) {
  if (kind !== "api_response" && kind !== "api_error") return [];
  const begun = memory.answered ? [beginTurn(memory, id2)] : [];
  if (kind === "api_error") return [...begun, apiError(event, memory)];
  memory.reply = id2;
  return [...begun, { ...modelCall3(event), id: id2, turn: memory.turn }];
}
function telemetry(id2, event, memory) {
  const kind = String(event["event.name"]).replace("qwen-code.", "");
  const promptId = text(event.prompt_id) ?? "";
  if (MAIN_PROMPT_ID.test(promptId) && !event.subagent_name) return mainTelemetry(id2, kind, event, memory);
  const agent = agentOf2(event, memory);
  const place2 = agent || !memory.answered ? placeOf3(memory, agent) : {};
  if (kind === "api_response") {
    const call9 = { ...modelCall3(event), ...place2, id: id2, content: { response: event.response_text } };
    const name = text(event.subagent_type ?? event.subagent_name);
    const spawnedBy = memory.calls?.find((each) => agent === `${name}-${each.id}`)?.id;
    return spawnedBy ? [{ type: "subagent", phase: "update", id: agent, name, spawnedBy, turn: memory.turn }, call9] : [call9];
  }
  if (kind !== "tool_call" || promptId.includes("#managed-")) return [];
  const call8 = { ...callOf3(event.function_name, event.function_args), ...place2, id: text(event.call_id) ?? id2 };
  const errorType = failureOf2(event.status, event.error_type, event.execution_status !== "not_started");
  const startedAt = (time(event["event.timestamp"]) ?? NaN) - (amount(event.duration_ms) ?? 0) || void 0;
  return [ended({ ...call8, startedAt, callId: text(event.call_id) ?? "" }, { output: event.error, errorType })];
}
function assistant2(row, parts, memory) {
  const { turn: turn3, reply: id2 } = memory;
  const calls = parts.map((part) => object(part.functionCall)).filter((call8) => text(call8.id)).map((call8) => ({ ...callOf3(call8.name, call8.args), id: text(call8.id), turn: turn3 }));
  const response2 = prose(parts.filter(({ thought }) => !thought));
  const content = replyContent(response2, prose(parts.filter(({ thought }) => thought)), calls);
  const reply2 = id2 ? [{ type: "llm", phase: "update", id: id2, turn: turn3, content }] : [];
  memory.reply = void 0;
  memory.answered = calls.length === 0;
  if (!memory.answered) return [...reply2, ...calls.map((call8) => beginCall(memory, call8, time(row.timestamp)))];
  return [...reply2, turnEvent(memory, "end", { status: "ok", model: text(row.model), content: { response: response2 } })];
}
function toolResult2({ callId, status: status2, errorType, executionStatus, resultDisplay }, parts, memory) {
  const call8 = takeCall(memory, callId);
  if (!call8) return [];
  const { output, error } = object(object(parts[0]?.functionResponse).response);
  const result2 = shellResult(call8.name, output ?? error, resultDisplay);
  const failure = failureOf2(status2, errorType, executionStatus !== "not_started") ?? result2.errorType;
  const end = ended({ ...call8, turn: memory.turn }, { ...result2, errorType: failure });
  return executionStatus === "cancelled" ? [end, turnEvent(memory, "end", { status: "aborted" })] : [end];
}
function eventsOf4(row, memory) {
  const id2 = text(row.uuid);
  const parts = list(object(row.message).parts).map(object);
  if (row.subtype === "ui_telemetry") return telemetry(id2, object(object(row.systemPayload).uiEvent), memory);
  if (row.type === "assistant") return assistant2(row, parts, memory);
  if (row.type === "tool_result") return toolResult2(object(row.toolCallResult), parts, memory);
  if (row.type !== "user") return [];
  if (!row.subtype) return [beginTurn(memory, id2, typedPrompt(parts) ?? "")];
  return memory.answered ? [beginTurn(memory, id2)] : [];
}
function read5(row, memory) {
  const events = row.forkedFrom ? [] : eventsOf4(row, memory);
  const resource = { "coding_agent.app.version": word(row.version) };
  return { events, resource, session: text(row.sessionId), folders: texts(row.cwd) };
}
var reader5 = { countsAllTokens: true, timeOf: (row) => time(row.timestamp), read: read5 };
var transcript_default5 = reader5;

// adapters/qwen/index.ts
function call5(payload) {
  const id2 = text(payload.tool_call_id);
  const start = callOf3(payload.tool_name, payload.tool_input, text(payload.agent_id));
  return { ...start, id: id2 ?? text(payload.tool_use_id), standIn: !id2, durationMs: amount(payload.duration_ms) };
}
function callEnd2(payload, errorType) {
  const start = call5(payload);
  const { llmContent = payload.error, returnDisplay } = object(payload.tool_response);
  const result2 = shellResult(start.name, llmContent, returnDisplay);
  return [ended(start, { ...result2, errorType: errorType ?? result2.errorType })];
}
function prompted3({ prompt, submitted_prompt: typed, prompt_id, agent_id }) {
  if (agent_id || !text(typed ?? prompt)) return [];
  const isTyped = typed !== void 0 || !prompt_id;
  const content = isTyped ? { prompt: typedPrompt(typed ?? prompt) } : void 0;
  return [{ type: "turn", phase: isTyped ? "start" : "update", background: true, content }];
}
function stopped2(payload) {
  const details = { permission_mode: word(payload.permission_mode) };
  return { phase: "end", status: "ok", details, content: { response: payload.last_assistant_message } };
}
function subagent4(payload, facts) {
  const [id2, name] = [text(payload.agent_id), text(payload.agent_type)];
  const spawnedBy = payload.prompt_id && id2?.startsWith(`${name}-`) ? id2.slice(`${name}-`.length) : void 0;
  return id2 ? [{ ...facts, type: "subagent", id: id2, name, spawnedBy }] : [];
}
function ifUsers(read7) {
  return (payload) => text(payload.agent_id)?.startsWith("managed-") ? [] : read7(payload);
}
var qwen = {
  name: "qwen",
  title: "Qwen Code",
  prefix: "qwen",
  answer: "",
  eventField: "hook_event_name",
  // Its prompt ids are no turn ids: one spans several stops, and the transcript's prompt rows have none.
  turnsByTime: true,
  hooks: timed({
    SessionStart: (payload) => [{ type: "session", phase: "start", model: text(payload.model) }],
    SessionEnd: (payload) => [{ type: "session", phase: "end", details: { "session.reason": word(payload.reason) } }],
    UserPromptSubmit: prompted3,
    PreToolUse: ifUsers((payload) => [{ ...call5(payload), phase: "start" }]),
    PostToolUse: ifUsers(callEnd2),
    PostToolUseFailure: ifUsers((payload) => callEnd2(payload, payload.is_interrupt === true ? "interrupted" : "error")),
    SubagentStart: (payload) => subagent4(payload, { phase: "start" }),
    // Rows are written in the background, and can come after these hooks. A subagent with a file of its own has no
    // turn that waits for them.
    SubagentStop: (payload) => subagent4(payload, {
      ...stopped2(payload),
      provisional: payload.agent_transcript_path !== payload.transcript_path
    }),
    Stop: (payload) => [{ ...stopped2(payload), type: "turn", provisional: true }],
    StopFailure: ({ error, error_details }) => [
      { type: "turn", phase: "end", status: "error", errorType: word(error), content: { error: error_details } }
    ],
    InstructionsLoaded: ignore,
    PostToolBatch: ignore,
    MessageDisplay: ignore,
    Notification: ignore
  }),
  envelope: (payload, env) => ({
    session: text(payload.session_id),
    folders: texts(env.QWEN_PROJECT_DIR, payload.cwd),
    transcripts: texts(payload.transcript_path).map((path2) => ({ path: path2 })),
    resource: { "coding_agent.app.version": word(env.QWEN_CODE_STARTUP_VERSION) }
  }),
  transcript: {
    folder: (env, home) => text(env.QWEN_RUNTIME_DIR) ?? folder5(env, home),
    reader: transcript_default5
  },
  setup: setup8
};
var qwen_default = qwen;

// adapters/windsurf/setup.ts
var TOOLS = ["read_code", "write_code", "run_command", "mcp_tool_use"];
function setup9(_env, home) {
  return {
    folder: `${home}/.codeium/windsurf`,
    userFile: `${home}/.codeium/windsurf/hooks.json`,
    projectFile: ".windsurf/hooks.json",
    hooks: Object.fromEntries(
      ["pre_user_prompt", ...TOOLS.map((tool2) => `post_${tool2}`), "post_cascade_response"].map((name) => [name, {}])
    ),
    entry: (command, _extra, { syntax, sh, powershell }) => ({
      command: syntax === "powershell" ? sh : command,
      powershell,
      show_output: false
    }),
    shell: "bash",
    handoff: false
  };
}

// adapters/windsurf/index.ts
function turn2(payload, phase, content) {
  const model = payload.model_name === "Unknown" ? void 0 : text(payload.model_name);
  return [{ type: "turn", phase, id: text(payload.execution_id), at: time(payload.timestamp), model, content }];
}
function call6(payload, tool2, phase) {
  const { mcp_result: result2, ...info } = object(payload.tool_info);
  const isMcp = tool2 === "mcp_tool_use";
  const name = isMcp ? text(info.mcp_tool_name) : tool2;
  const input = isMcp ? info.mcp_tool_arguments : info;
  const holdsFile2 = isMcp ? isMcpFileTool(name ?? "") : tool2 !== "run_command";
  return [
    {
      type: "tool",
      phase,
      name,
      turn: text(payload.execution_id),
      at: time(payload.timestamp),
      match: [tool2, payload.execution_id, info],
      distinct: [result2],
      mcpServer: text(info.mcp_server_name),
      skill: tool2 === "read_code" ? skillIn(info.file_path, "path") : skillIn(info.command_line, "command"),
      content: { ...inputContent(holdsFile2, input), ...outputContent(holdsFile2, result2) }
    }
  ];
}
var hooks = {
  pre_user_prompt: (payload) => turn2(payload, "start", { prompt: object(payload.tool_info).user_prompt }),
  post_cascade_response: (payload) => turn2(payload, "end", { response: object(payload.tool_info).response })
};
for (const tool2 of TOOLS) {
  hooks[`pre_${tool2}`] = (payload) => call6(payload, tool2, "start");
  hooks[`post_${tool2}`] = (payload) => call6(payload, tool2, "end");
}
var windsurf = {
  name: "windsurf",
  title: "Windsurf",
  prefix: "windsurf",
  answer: "",
  eventField: "agent_action_name",
  hooks,
  // No payload names the workspace, but hooks run in its root.
  envelope: (payload) => ({ session: text(payload.trajectory_id), folders: [process.cwd()] }),
  setup: setup9
};
var windsurf_default = windsurf;

// adapters/index.ts
var APPS = Object.values(all_exports);
var appNames = APPS.map(({ name }) => name);
function findApp(name) {
  return APPS.find((app2) => app2.name === name.toLowerCase());
}

// package.json
var version = "0.1.0";

// lib/system/node.ts
var fs = process.getBuiltinModule?.("node:fs");
var path = process.getBuiltinModule?.("node:path");
var IS_WINDOWS = process.platform === "win32";
function sleep(ms) {
  return process.getBuiltinModule("node:timers/promises").setTimeout(ms);
}
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error;
  }
}
function errorCode(error) {
  return error?.code;
}
function errorMessage(error) {
  return error instanceof Error ? error.message || (errorCode(error) ?? error.name) : String(error);
}

// lib/system/fingerprint.ts
var SAMPLE_CHARS = 1024;
var hex = (bits) => (bits >>> 0).toString(16).padStart(8, "0");
function fingerprint(text2) {
  const sample = text2.length > 2 * SAMPLE_CHARS ? text2.slice(0, SAMPLE_CHARS) + text2.length + text2.slice(-SAMPLE_CHARS) : text2;
  let high = 2166136261;
  let low = 2654435769;
  for (let i = 0; i < sample.length; i++) {
    high = Math.imul(high ^ sample.charCodeAt(i), 16777619);
    low = Math.imul(low ^ high ^ low >>> 15, 2246822507);
  }
  return hex(high) + hex(low);
}

// lib/privacy/content.ts
var ALL_CONTENT = ["prompts", "responses", "tool-input", "tool-output", "files"];
var CONTENT_KINDS = [...ALL_CONTENT, "repo"];
var KIND_OF_SLOT = {
  prompt: "prompts",
  response: "responses",
  thinking: "responses",
  error: "responses",
  toolCalls: "tool-input",
  toolInput: "tool-input",
  toolOutput: "tool-output",
  toolError: "tool-output",
  fileInput: "files",
  fileOutput: "files",
  repoName: "repo",
  repoBranch: "repo",
  repoCommit: "repo",
  repoRemote: "repo"
};
var MAX_NAME_CHARS = 256;
var MAX_FINGERPRINTED_VALUES = 500;
var CUT_MARK = "\u2026";
function cut(text2, maxChars) {
  if (text2.length <= maxChars) return text2;
  const end = maxChars - CUT_MARK.length;
  if (end < 0) return "";
  return text2.slice(0, (text2.codePointAt(end - 1) ?? 0) > 65535 ? end - 1 : end) + CUT_MARK;
}
function keepKinds(content, kinds) {
  if (!content || kinds.length === 0) return void 0;
  const kept = Object.entries(content).filter(
    ([slot2, value]) => (value ?? "") !== "" && kinds.includes(KIND_OF_SLOT[slot2])
  );
  return kept.length > 0 ? Object.fromEntries(kept) : void 0;
}
function saltedFingerprint(value, privacy) {
  let valuesLeft = MAX_FINGERPRINTED_VALUES;
  const shorten = (_key, item) => valuesLeft-- < 0 ? void 0 : typeof item === "string" && item.length > MAX_NAME_CHARS ? fingerprint(item) : item;
  return fingerprint(privacy.salt() + JSON.stringify(value, shorten));
}
function shortenNames(fields2) {
  const named = fields2;
  for (const key in named) {
    const value = named[key];
    if (typeof value === "string" && value.length > MAX_NAME_CHARS) {
      named[key] = value.slice(0, MAX_NAME_CHARS - 16) + fingerprint(value);
    }
  }
}
function toStored({ distinct, match, content, ...structure2 }, privacy) {
  const stored = structure2;
  shortenNames(stored);
  shortenNames(stored.details);
  shortenNames(stored.attributes);
  if (distinct !== void 0) {
    const print2 = saltedFingerprint(distinct, privacy);
    if (stored.id === void 0 && match !== void 0) stored.distinct = print2;
    else stored.id = `${stored.id ?? ""}${print2}`;
  }
  if (match !== void 0) stored.match = saltedFingerprint(match, privacy);
  const allowed = keepKinds(content, privacy.kinds);
  if (allowed) {
    const redacted = Object.entries(allowed).map(([slot2, value]) => [slot2, privacy.redact(value)]);
    stored.content = Object.fromEntries(redacted);
  }
  return stored;
}

// lib/privacy/own-patterns.ts
function compile(line) {
  return line.startsWith("(?i)") ? new RegExp(line.slice(4), "gi") : new RegExp(line, "g");
}
function readOwnPatterns(files) {
  const patterns = [];
  for (const file of files) {
    let number2 = 0;
    try {
      if (!fs.statSync(file).isFile()) return `${file} is not a regular file`;
      for (const line of fs.readFileSync(file, "utf8").split("\n").map((raw) => raw.trim())) {
        number2++;
        if (line.includes("\0")) return `${file} is not UTF-8`;
        if (line !== "" && !line.startsWith("#")) patterns.push(compile(line));
      }
    } catch (error) {
      return number2 > 0 ? `${file}, line ${number2}, is not a regular expression` : `${file} cannot be read (${errorCode(error)})`;
    }
  }
  return patterns;
}

// lib/settings/env-file.ts
var MAX_BYTES = 256 * 1024;
var RESTRICTION = /FI_HOOK_(DISABLED|DRY_RUN|CAPTURE_CONTENT|MAX_CONTENT|REDACT_FILE|TRANSCRIPTS|ONLY_PATHS|EXCLUDE_PATHS)/i;
function readEnvFile(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return void 0;
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error("it is not a regular file of at most 256 KB");
  const { parseEnv } = process.getBuiltinModule("node:util");
  const parsed = { values: {}, strayLines: [] };
  const text2 = fs.readFileSync(file, "utf8");
  if (text2.includes("\0")) throw new Error("it is not saved as UTF-8");
  const lines2 = text2.split(/\r\n?|\n/);
  for (const [index, raw] of lines2.entries()) {
    const line = raw.trim();
    if (line === "" || line[0] === "#") continue;
    const [, name, given = ""] = /^(?:export\s+)?(\w+)\s*=\s*(.*)/is.exec(line) ?? [];
    if (!name && RESTRICTION.test(line)) throw new Error(`line ${index + 1} is not NAME=value`);
    if (!name) parsed.strayLines.push(index + 1);
    else {
      const { value = "" } = parseEnv(`value=${given}`);
      parsed.values[name.toUpperCase()] = value.trim();
    }
  }
  return parsed;
}

// lib/settings/sources.ts
var ON = ["1", "true", "yes", "on"];
var OFF = ["0", "false", "no", "off", "none"];
function parseSwitch(value) {
  const lower = value.toLowerCase();
  return ON.includes(lower) ? true : OFF.includes(lower) ? false : void 0;
}
function splitList(value = "") {
  return value.split(",").map((item) => item.trim()).filter(Boolean);
}
function expandHome(value, home) {
  const word3 = ["~", "$HOME", "${HOME}"].find(
    (one) => value.startsWith(one) && "/\\".includes(value.charAt(one.length))
  );
  return word3 ? home + value.slice(word3.length) : value;
}
function fileSource(file, problems) {
  try {
    const { values = {}, strayLines = [] } = readEnvFile(file) ?? {};
    if (strayLines.length > 0) problems.push(`${file}, line ${strayLines[0]}: expected NAME=value`);
    return { file, values };
  } catch (error) {
    problems.push(`${file} cannot be read, so tracing is off: ${errorMessage(error)}`);
    return { file, values: { FI_HOOK_DISABLED: "1" } };
  }
}
var Sources = class {
  constructor(all, home, problems) {
    this.all = all;
    this.home = home;
    this.problems = problems;
  }
  all;
  home;
  problems;
  sourceOf(name) {
    return this.all.find((source) => source.values[name]?.trim());
  }
  text(name) {
    return this.sourceOf(name)?.values[name]?.trim();
  }
  /** Notes a bad value without repeating it, since it may be a misplaced key. */
  reject(name, expected) {
    this.problems.push(`${name} in ${this.sourceOf(name)?.file ?? "the environment"} must be ${expected}`);
  }
  /** `safe` is the side that a value which cannot be understood falls on. */
  switch(name, fallback, safe) {
    const value = this.text(name);
    const parsed = value === void 0 ? fallback : parseSwitch(value);
    if (parsed === void 0) this.reject(name, "1 or 0");
    return parsed ?? safe;
  }
  number(name, min, max) {
    const value = this.text(name);
    if (value === void 0) return void 0;
    if (Number(value) >= min && Number(value) <= max) return Number(value);
    this.reject(name, `a number from ${min} to ${max}`);
    return void 0;
  }
  /** Relative to the file that set it, because the hook's working folder varies. */
  path(name, source = this.sourceOf(name)) {
    const value = source?.values[name]?.trim();
    if (!value || path.isAbsolute(value)) return value || void 0;
    const expanded = expandHome(value, this.home);
    return source?.file ? path.resolve(path.dirname(source.file), expanded) : path.resolve(expanded);
  }
};

// lib/settings/options.ts
var CONTENT_SETTING = "FI_HOOK_CAPTURE_CONTENT";
var DEFAULT_MAX_CHARS = 4096;
function readContentKinds(sources) {
  const words = splitList(sources.text(CONTENT_SETTING)?.toLowerCase());
  const kinds = words.flatMap((word3) => {
    const kind = CONTENT_KINDS.find((known2) => known2 === word3);
    const all = word3 === "all" || parseSwitch(word3);
    if (!kind && all === void 0) sources.reject(CONTENT_SETTING, `1, 0 or a list of ${CONTENT_KINDS.join(", ")}`);
    return kind ? [kind] : all ? ALL_CONTENT : [];
  });
  return CONTENT_KINDS.filter((kind) => kinds.includes(kind));
}
function readMaxChars(sources) {
  const value = sources.number("FI_HOOK_MAX_CONTENT_CHARS", 0, 1e6);
  return value && Math.floor(value);
}
function readMetadata(sources, value) {
  try {
    const pairs = value.startsWith("{") ? Object.entries(JSON.parse(value)) : splitList(value).map((pair) => {
      const [, key = "", text2] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
      if (!key) throw new Error("no key");
      return [key.trim(), text2?.trim()];
    });
    return Object.fromEntries(
      pairs.map(([key, item]) => [key, typeof item === "string" ? item : JSON.stringify(item)])
    );
  } catch {
    sources.reject("FI_HOOK_METADATA", "a JSON object or key=value,key=value");
    return void 0;
  }
}
function readLabels(sources) {
  const metadata = sources.text("FI_HOOK_METADATA");
  const tags = splitList(sources.text("FI_HOOK_TAGS"));
  return {
    project: sources.text("FI_PROJECT_NAME"),
    user: sources.text("FI_HOOK_USER_ID"),
    tags: tags.length > 0 ? tags : void 0,
    metadata: metadata ? readMetadata(sources, metadata) : void 0,
    environment: sources.text("FI_HOOK_ENVIRONMENT"),
    release: sources.text("FI_HOOK_RELEASE")
  };
}
function parseTraceparent(value) {
  const [, traceId, spanId] = /^00-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}$/.exec(value.toLowerCase()) ?? [];
  return traceId && spanId ? { traceId, spanId } : void 0;
}
function readScope(sources) {
  const scope = sources.text("FI_HOOK_TRACE_SCOPE")?.toLowerCase();
  if (scope === void 0 || scope === "session" || scope === "turn") return scope;
  sources.reject("FI_HOOK_TRACE_SCOPE", "session or turn");
  return void 0;
}
function readTraceContext(sources) {
  const traceparent = sources.text("FI_HOOK_TRACEPARENT");
  const parent = parseTraceparent(traceparent ?? "");
  if (traceparent && !parent)
    sources.reject("FI_HOOK_TRACEPARENT", "00-<32 hex digits>-<16 hex digits>-<2 hex digits>");
  const seed = sources.text("FI_HOOK_TRACE_SEED");
  return {
    // A seed names one trace for each turn.
    scope: readScope(sources) ?? (seed ? "turn" : void 0),
    parent,
    // The host may have made this one up and never send it, so it is a link and not a parent.
    link: parent ? void 0 : parseTraceparent(sources.text("TRACEPARENT") ?? ""),
    seed
  };
}
function readContent(sources) {
  const redactFiles = sources.all.flatMap((source) => sources.path("FI_HOOK_REDACT_FILE", source) ?? []);
  const patterns = redactFiles.length > 0 ? readOwnPatterns(redactFiles) : [];
  if (typeof patterns === "string") {
    sources.problems.push(`content is withheld, because FI_HOOK_REDACT_FILE ${patterns}`);
    return {};
  }
  return { content: readContentKinds(sources), contentFile: sources.sourceOf(CONTENT_SETTING)?.file, redactFiles };
}
var TRACE_CONTEXT = ["FI_HOOK_TRACE_SCOPE", "FI_HOOK_TRACEPARENT", "FI_HOOK_TRACE_SEED", "TRACEPARENT"];
function readOptions(sources) {
  return {
    content: [],
    ...sources.sourceOf(CONTENT_SETTING) && readContent(sources),
    ...TRACE_CONTEXT.some((name) => sources.sourceOf(name)) && readTraceContext(sources),
    maxChars: readMaxChars(sources) ?? DEFAULT_MAX_CHARS,
    transcripts: sources.switch("FI_HOOK_TRANSCRIPTS", true, false),
    labels: readLabels(sources),
    logFile: sources.path("FI_HOOK_LOG_FILE"),
    dumpFile: sources.path("FI_HOOK_DUMP_FILE"),
    pricesFile: sources.path("FI_HOOK_PRICES")
  };
}

// lib/settings/narrowing.ts
function narrowContent(options, lower) {
  if (lower.all.some(({ values }) => values[CONTENT_SETTING] !== void 0)) {
    const allowed = readContentKinds(lower);
    options.content = options.content.filter((kind) => allowed.includes(kind));
  }
  options.maxChars = Math.min(options.maxChars, readMaxChars(lower) ?? Infinity);
}

// lib/settings/policy.ts
var POLICY_FOLDER = IS_WINDOWS ? "C:\\ProgramData\\fi-hook-to-otlp" : "/etc/fi-hook-to-otlp";
var POLICY_FILE = `${POLICY_FOLDER}${path?.sep}env`;
var ADDRESSES = ["DESTINATION", "URL", "ENDPOINT"];
var KEYS = ["KEY", "TOKEN", "PAT", "HEADERS"];
var lastWord = (name) => name.slice(name.lastIndexOf("_") + 1);
var REDIRECTS = ["HTTP_PROXY", "NODE_EXTRA_CA_CERTS"];
var FOLDERS = ["FI_HOOK_STATE_DIR", "FI_HOOK_DATA_DIR", "XDG_STATE_HOME", "XDG_DATA_HOME"];
var USERS_FILES = ["FI_HOOK_ENV_FILE", "FI_HOOK_DUMP_FILE", "FI_HOOK_LOG_FILE", ...FOLDERS];
var SILENCES = [
  ...FOLDERS,
  "FI_HOOK_DRY_RUN",
  "FI_HOOK_ONLY_PATHS",
  "FI_HOOK_EXCLUDE_PATHS",
  "FI_HOOK_TIMEOUT",
  "FI_HOOK_LOCAL_KEEP_DAYS",
  "FI_HOOK_CLIENT_CERTIFICATE",
  "FI_HOOK_CLIENT_KEY",
  "OTEL_SDK_DISABLED",
  "HTTPS_PROXY",
  "NO_PROXY"
];
function isAdministrators() {
  if (!IS_WINDOWS) {
    return [POLICY_FILE, POLICY_FOLDER].map((one) => fs.statSync(one)).every(({ uid, mode }) => uid === 0 && !(mode & 18));
  }
  fs.closeSync(fs.openSync(POLICY_FILE, "r+"));
  return false;
}
function readPolicy(problems) {
  try {
    if (!isAdministrators()) {
      problems.push(
        `${POLICY_FILE} is ignored: it and its folder must belong to the administrator, and be writable by nobody else`
      );
      return void 0;
    }
  } catch (error) {
    if (errorCode(error) === "ENOENT") return void 0;
  }
  const { values } = fileSource(POLICY_FILE, problems);
  const fixesBackend = Object.keys(values).some(
    (name) => values[name] && (ADDRESSES.includes(lastWord(name)) || KEYS.includes(lastWord(name)))
  );
  const limits = (fixesBackend || values[CONTENT_SETTING]) && {
    [CONTENT_SETTING]: values[CONTENT_SETTING] || "0",
    FI_HOOK_MAX_CONTENT_CHARS: values.FI_HOOK_MAX_CONTENT_CHARS || String(DEFAULT_MAX_CHARS)
  };
  return { file: POLICY_FILE, values: { ...values, ...limits }, fixesBackend };
}
function belowPolicy({ values: fixed, fixesBackend }, { file, values: given }) {
  const names = [
    ...fixesBackend ? REDIRECTS : [],
    ...fixesBackend && !file ? USERS_FILES : [],
    ...parseSwitch(fixed.FI_HOOK_DISABLED ?? "") === false ? SILENCES : []
  ];
  const words = !fixesBackend ? [] : file ? ADDRESSES : [...ADDRESSES, ...KEYS];
  const wantsKeys = fixed.FI_BASE_URL || fixed.FI_OTLP_ENDPOINT || fixed.FI_HOOK_DESTINATION?.toLowerCase().includes("futureagi");
  if (fixesBackend && !wantsKeys) names.push("FI_API_KEY", "FI_SECRET_KEY");
  const isIgnored = (name) => names.includes(name.toUpperCase()) || words.includes(lastWord(name).toUpperCase());
  const view = (ignored) => new Proxy(given, {
    get: (_, name) => given[name] && (isIgnored(name) === ignored ? given[name] : void 0),
    ownKeys: () => Object.keys(given).filter((name) => isIgnored(name) === ignored)
  });
  return { file, values: view(false), ignored: view(true) };
}

// lib/settings/settings.ts
var PRODUCT_FOLDER = "fi-hook-to-otlp";
function homeFolder(env) {
  return (IS_WINDOWS ? env.USERPROFILE : env.HOME) || process.getBuiltinModule("node:os").homedir();
}
function userFolder(home, xdg, usual, windows) {
  if (xdg && path.isAbsolute(xdg)) return path.join(xdg, PRODUCT_FOLDER);
  return IS_WINDOWS && windows ? path.join(windows, PRODUCT_FOLDER, path.basename(usual)) : path.join(home, usual, PRODUCT_FOLDER);
}
function narrowBelowPolicy(options, { all, home, problems }) {
  for (const source of all.slice(1)) narrowContent(options, new Sources([source], home, problems));
}
function loadSettings(given = process.env) {
  const home = homeFolder(given);
  const problems = [];
  const policy = fs.existsSync(POLICY_FOLDER) ? readPolicy(problems) : void 0;
  const environment = policy ? belowPolicy(policy, { values: given }) : { values: given };
  const env = environment.values;
  const sources = new Sources(policy ? [policy, environment] : [environment], home, problems);
  const envFile = sources.path("FI_HOOK_ENV_FILE") ?? path.join(userFolder(home, void 0, ".config", env.APPDATA), "env");
  const userFile = fileSource(envFile, problems);
  sources.all.push(policy ? belowPolicy(policy, userFile) : userFile);
  const options = readOptions(sources);
  if (policy) narrowBelowPolicy(options, sources);
  const disabled = sources.switch("FI_HOOK_DISABLED", false, true);
  return {
    env,
    home,
    envFile,
    stateFolder: sources.path("FI_HOOK_STATE_DIR") ?? userFolder(home, env.XDG_STATE_HOME, ".local/state", env.LOCALAPPDATA),
    dataFolder: sources.path("FI_HOOK_DATA_DIR") ?? userFolder(home, env.XDG_DATA_HOME, ".local/share", env.LOCALAPPDATA),
    sources,
    policy,
    problems,
    disabledBy: disabled ? sources.sourceOf("FI_HOOK_DISABLED")?.file ?? "the environment" : void 0,
    dryRun: sources.switch("FI_HOOK_DRY_RUN", false, true),
    sync: sources.switch("FI_HOOK_SYNC", false, false),
    timeoutMs: (sources.number("FI_HOOK_TIMEOUT", 0.01, 600) ?? 10) * 1e3,
    options
  };
}

// lib/system/files.ts
var PRIVATE_FILE = 384;
function makeFolder(folder6) {
  fs.mkdirSync(folder6, { recursive: true, mode: 448 });
}
function namesIn(folder6) {
  try {
    return fs.readdirSync(folder6);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}
function remove(file) {
  fs.rmSync(file, { force: true });
}
function removeOlderThan(folder6, ageMs) {
  for (const file of namesIn(folder6).map((name) => path.join(folder6, name))) {
    if (Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ageMs) remove(file);
  }
}
function readJson(file) {
  try {
    return JSON.parse(fs.readFileSync(file, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function replaceFile(file, text2, mode = PRIVATE_FILE) {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text2, { mode });
    fs.renameSync(draft, file);
  } catch (error) {
    remove(draft);
    throw error;
  }
}
function appendLine(file, line) {
  if (!fs.existsSync(file)) makeFolder(path.dirname(file));
  fs.appendFileSync(file, `${line}
`, { mode: PRIVATE_FILE });
}

// lib/system/log.ts
function log(file, what, fields2 = {}) {
  if (!file) return;
  const pairs = Object.entries(fields2).filter(([, value]) => value !== void 0).map(([key, value]) => `${key}=${/^[\w.:-]+$/.test(String(value)) ? value : JSON.stringify(value)}`);
  try {
    appendLine(file, [(/* @__PURE__ */ new Date()).toISOString(), what, ...pairs].join(" "));
  } catch {
  }
}

// lib/settings/group.ts
var CLIENT_CERTIFICATE_ASKS = [
  { setting: "FI_HOOK_CLIENT_CERTIFICATE", optional: true },
  { setting: "FI_HOOK_CLIENT_KEY", optional: true }
];
function fileThatSets({ sources }, names) {
  return sources.all.find(({ file, values }) => file && names.some((name) => values[name]?.trim()));
}
function groupOf(settings, names) {
  const { sources } = settings;
  const source = fileThatSets(settings, names) ?? sources.all.find(({ file }) => !file);
  return new Sources(source ? [source] : [], sources.home, sources.problems);
}
function missingFrom(group, names) {
  const missing = names.filter((name) => !group.text(name));
  const file = group.all[0]?.file;
  return `${missing.join(" and ")} ${missing.length > 1 ? "are" : "is"} not set${file ? ` in ${file}` : ""}`;
}
function urlUnder(base, path2) {
  while (base.endsWith("/")) base = base.slice(0, -1);
  return base + path2;
}

// lib/delivery/network.ts
function networkOf(settings) {
  const { sources, env } = settings;
  const proxySetting = (name) => {
    const values = fileThatSets(settings, [name, "HTTPS_PROXY", "HTTP_PROXY"])?.values ?? env;
    return values[name.toLowerCase()]?.trim() || values[name]?.trim();
  };
  const trust = groupOf(settings, ["NODE_EXTRA_CA_CERTS"]);
  return {
    httpsProxy: proxySetting("HTTPS_PROXY"),
    httpProxy: proxySetting("HTTP_PROXY"),
    noProxy: proxySetting("NO_PROXY"),
    // Node itself reads the one in the environment.
    extraCa: trust.all[0]?.file && trust.path("NODE_EXTRA_CA_CERTS"),
    builtInRoots: settings.policy?.fixesBackend,
    clientCertificate: sources.path("FI_HOOK_CLIENT_CERTIFICATE"),
    clientKey: sources.path("FI_HOOK_CLIENT_KEY")
  };
}

// lib/state/senders.ts
var SENDER_WORD = "--sender";
var SILENT_MS = 1e4;
function sendersFolder(routeFolder) {
  return path.join(routeFolder, "senders");
}
function claimsIn(routeFolder) {
  const folder6 = sendersFolder(routeFolder);
  return namesIn(folder6).map((name) => ({
    pid: parseInt(name),
    role: name.slice(name.indexOf(".") + 1),
    file: path.join(folder6, name)
  }));
}
function addClaim(routeFolder, role, pid = process.pid) {
  const file = path.join(sendersFolder(routeFolder), `${pid}.${role}`);
  makeFolder(path.dirname(file));
  fs.writeFileSync(file, "", { mode: PRIVATE_FILE });
  return file;
}
function isRunning({ pid }) {
  try {
    if (!(pid > 0 && process.kill(pid, 0))) return false;
  } catch {
    return false;
  }
  const commandLine = `/proc/${pid}/cmdline`;
  try {
    return process.platform !== "linux" || fs.readFileSync(commandLine, "utf8") !== "";
  } catch {
    return true;
  }
}
function isLive(claim) {
  const touched = isRunning(claim) && fs.statSync(claim.file, { throwIfNoEntry: false })?.mtimeMs;
  return Boolean(touched) && Math.abs(Date.now() - Number(touched)) < SILENT_MS;
}
function failingRole(route, settings) {
  const { env, timeoutMs, options } = settings;
  const network = [networkOf(settings), env.NODE_EXTRA_CA_CERTS];
  return `failing-${fingerprint(JSON.stringify([route.target, timeoutMs, options.content, network]))}`;
}
function shouldReplace(claims, route, settings) {
  const failing = claims.find(({ role }) => role.startsWith("failing-"));
  return failing !== void 0 && failing.role !== failingRole(route, settings);
}
function ensureSender(route, settings) {
  const live = claimsIn(route.folder).filter(isLive);
  if (live.some(({ role }) => role === "starting" || role === "waiting")) return;
  if (live.some(({ role }) => role === "owner") && !shouldReplace(live, route, settings)) return;
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(process.execPath, [process.argv[1] ?? "", SENDER_WORD, route.id], {
    // Away from the workspace, which it must not hold open. Agents wait for a child that keeps their pipes.
    cwd: settings.stateFolder,
    stdio: "ignore",
    detached: true,
    windowsHide: true,
    env: {
      ...settings.env,
      FI_HOOK_ENV_FILE: settings.envFile,
      FI_HOOK_STATE_DIR: settings.stateFolder,
      FI_HOOK_DATA_DIR: settings.dataFolder
    }
  });
  child.on("error", () => void 0).unref();
  if (child.pid) addClaim(route.folder, "starting", child.pid);
}

// lib/state/lock.ts
var HEARTBEAT_MS = 2500;
var Lock = class {
  constructor(routeFolder) {
    this.routeFolder = routeFolder;
  }
  routeFolder;
  files = /* @__PURE__ */ new Map();
  heartbeat;
  /** With a deadline, asks the owner to leave and waits for that. Without one, gives way to any owner. */
  async acquire(deadline) {
    this.heartbeat ??= setInterval(() => this.touch(), HEARTBEAT_MS).unref();
    const role = deadline === void 0 ? "starting" : "waiting";
    this.add(role);
    await this.allowForSleep();
    for (; ; await sleep(5 + Math.random() * 25)) {
      if (!this.others("owner")) {
        this.add("owner");
        const alone = !this.others("owner");
        this.drop(alone ? role : "owner");
        if (alone) return true;
      } else if (deadline === void 0 || Date.now() > deadline) {
        this.release();
        return false;
      }
    }
  }
  /** False if another process took us for dead, or the state folder was deleted. */
  isHeld() {
    return fs.existsSync(this.files.get("owner") ?? "");
  }
  isWanted() {
    return this.others("waiting");
  }
  /** Shows hooks that delivery is failing under these settings, or that it no longer is. */
  showFailing(role) {
    for (const shown of this.files.keys()) if (shown.startsWith("failing-") && shown !== role) this.drop(shown);
    if (role && !this.files.has(role) && this.isHeld()) this.add(role);
  }
  release() {
    clearInterval(this.heartbeat);
    this.heartbeat = void 0;
    for (const role of this.files.keys()) this.drop(role);
    for (const claim of claimsIn(this.routeFolder)) if (claim.pid === process.pid) remove(claim.file);
  }
  add(role) {
    this.files.set(role, addClaim(this.routeFolder, role));
  }
  drop(role) {
    const file = this.files.get(role);
    this.files.delete(role);
    if (file) remove(file);
  }
  touch() {
    const now = /* @__PURE__ */ new Date();
    for (const file of this.files.values()) attempt(() => fs.utimesSync(file, now, now));
  }
  foreignClaims() {
    return claimsIn(this.routeFolder).filter(({ pid }) => pid !== process.pid);
  }
  /** Removing a silent owner's file also tells it to stop, should it wake. */
  livingClaims() {
    return this.foreignClaims().filter((claim) => {
      const live = isLive(claim);
      if (!live) remove(claim.file);
      return live;
    });
  }
  others(role) {
    return this.livingClaims().some((claim) => claim.role === role);
  }
  async allowForSleep() {
    const isSilent = (claim) => claim.role === "owner" && isRunning(claim) && !isLive(claim);
    if (this.foreignClaims().some(isSilent)) await sleep(HEARTBEAT_MS + 500);
  }
};

// lib/trace/session.ts
var SETTLE_MS = 250;
var CONFIRM_MS = 2e3;
var HOOK_LAG_MS = 5e3;
var IDLE_MS = 24 * 60 * 60 * 1e3;
function newSession(identity, at) {
  return {
    ...identity,
    resource: {},
    root: { type: "session", id: "", start: at, end: at },
    turnCount: 0,
    open: /* @__PURE__ */ new Map(),
    sent: /* @__PURE__ */ new Map(),
    notes: [],
    recent: [],
    threads: {},
    transcripts: [],
    allowedSince: {}
  };
}
var lastKeys = {};
function keyOf({ type, id: id2 }) {
  const last = lastKeys[type];
  return last && last.id === id2 ? last.key : (lastKeys[type] = { id: id2, key: `${type}:${id2}` }).key;
}
function threadKey(sessionId) {
  return `#${sessionId}`;
}
function isParent({ type }) {
  return type === "turn" || type === "subagent";
}
function find(session2, type, id2) {
  if (id2 === void 0) return void 0;
  const key = keyOf({ type, id: id2 });
  return session2.open.get(key) ?? session2.sent.get(key);
}
function allOpen(session2) {
  return [...session2.open.values()];
}
function isOpen(session2, work) {
  return session2.open.has(keyOf(work));
}
function addWork(session2, type, id2, at) {
  const work = { type, id: id2, start: at, end: at };
  if (type === "turn") work.number = ++session2.turnCount;
  session2.open.set(keyOf(work), work);
  return work;
}
function everyOf(session2, type) {
  return [...session2.sent.values(), ...session2.open.values()].filter((work) => work.type === type);
}
function running(session2, type) {
  return allOpen(session2).filter((work) => !work.ended && (type === void 0 || work.type === type));
}
function unended(session2, type) {
  const givenUp = allOpen(session2).filter((work) => work.type === type && work.ended === "incomplete");
  return [...running(session2, type), ...givenUp];
}
function turnAt(session2, at) {
  const latest = running(session2, "turn").findLast((turn3) => turn3.start <= at + SETTLE_MS);
  return latest ?? everyOf(session2, "turn").findLast((turn3) => turn3.start <= at && at <= turn3.end);
}
var NEXT_RUN = "+";
function runAt(session2, id2, at) {
  const run2 = find(session2, "subagent", id2);
  return run2 && at > run2.end && runAt(session2, run2.id + NEXT_RUN, at) || run2;
}
function ancestorsOf(session2, work) {
  const chain = [];
  for (let child = work; ; ) {
    const parent = find(session2, "tool", child.spawnedBy) ?? find(session2, "subagent", child.agent) ?? find(session2, "turn", child.turn);
    if (!parent) return chain;
    if (parent === work || chain.includes(parent)) {
      child.spawnedBy = child.agent = void 0;
      return ancestorsOf(session2, work);
    }
    chain.push(child = parent);
  }
}
function turnOf2(session2, work) {
  return [work, ...ancestorsOf(session2, work)].find(({ type }) => type === "turn");
}

// lib/state/commit.ts
var STAGING = "staging";
var PLAN = "plan.json";
function isStep(step) {
  return /^\["\w+\/[\w-][\w.-]*",(null|"\d+")\]$/.test(JSON.stringify(step));
}
function completeCommit(routeFolder) {
  const staging = path.join(routeFolder, STAGING);
  for (const [file, draft] of list(readJson(path.join(staging, PLAN))).filter(isStep)) {
    const target = path.join(routeFolder, file);
    if (draft === null) remove(target);
    else if (fs.existsSync(path.join(staging, draft))) {
      makeFolder(path.dirname(target));
      fs.renameSync(path.join(staging, draft), target);
    }
  }
  for (const name of namesIn(staging)) remove(path.join(staging, name));
}
function commit(routeFolder, changes) {
  if (changes.size === 0) return;
  const staging = path.join(routeFolder, STAGING);
  makeFolder(staging);
  const write = (name, text2) => {
    fs.writeFileSync(path.join(staging, name), text2, { mode: PRIVATE_FILE, flush: true });
    return name;
  };
  const plan = [...changes].map(([file, text2], index) => [file, text2 === null ? null : write(String(index), text2)]);
  write(PLAN, JSON.stringify(plan));
  completeCommit(routeFolder);
}

// lib/state/health.ts
function healthFile(routeFolder) {
  return path.join(routeFolder, "health.json");
}
function readHealth(routeFolder) {
  const health = object(readJson(healthFile(routeFolder)));
  return {
    ...health,
    lastHook: object(health.lastHook),
    delivered: list(health.delivered).filter(isObject),
    dropped: count(health.dropped) ?? 0
  };
}
function updateHealth(routeFolder, change) {
  try {
    const health = readHealth(routeFolder);
    change(health);
    replaceFile(healthFile(routeFolder), JSON.stringify(health));
  } catch {
  }
}
function publicAddress(endpoint) {
  const unsure = URL.canParse(endpoint) ? /[?#].*=.*/s : /(?<=\/\/).*[?#].*=.*@.*/s;
  return endpoint.replace(unsure, "").replace(/\/\/.*@/, "//").replace(/[?#].*/, "");
}

// lib/state/inbox.ts
function inboxFolder(routeFolder) {
  return path.join(routeFolder, "inbox");
}
function writeRecord(routeFolder, record) {
  const folder6 = inboxFolder(routeFolder);
  const name = `${Math.floor(record.at)}-${process.pid}-${Math.floor(Math.random() * 1e9)}.json`;
  makeFolder(folder6);
  fs.writeFileSync(path.join(folder6, name), JSON.stringify(record), { mode: PRIVATE_FILE });
}

// lib/destinations/all.ts
var all_exports2 = {};
__export(all_exports2, {
  futureagi: () => futureagi_default,
  introspection: () => introspection_default,
  langfuse: () => langfuse_default,
  local: () => local_default,
  otlp: () => otlp_default,
  snowflake: () => snowflake_default,
  trulens: () => trulens_default
});

// lib/destinations/attributes.ts
var OPERATIONS = {
  session: "invoke_agent",
  turn: "invoke_agent",
  subagent: "invoke_agent",
  tool: "execute_tool",
  llm: "chat"
};
function join({ options }, ...parts) {
  return cut(parts.filter(Boolean).join("\n\n"), options.maxChars) || void 0;
}
function inputOf({ content = {} }, batch) {
  return content.prompt ?? join(batch, content.toolInput, content.fileInput);
}
function outputOf({ content = {} }, batch) {
  return join(batch, content.response ?? content.thinking, content.toolCalls, content.toolOutput, content.fileOutput);
}
function errorTextOf({ content = {} }) {
  return content.toolError ?? content.error;
}
function totalTokens({ input, output } = {}) {
  return input === void 0 || output === void 0 ? void 0 : input + output;
}
var isRetrieval = ({ attributes: attributes2 }) => attributes2["gen_ai.operation.name"] === "retrieval";
function genAiIdentity(span) {
  return {
    "gen_ai.operation.name": isRetrieval(span) ? "retrieval" : OPERATIONS[span.type],
    "gen_ai.request.model": span.model,
    "gen_ai.provider.name": span.provider
  };
}
function genAiUsage(usage2) {
  return {
    "gen_ai.usage.input_tokens": usage2?.input,
    "gen_ai.usage.output_tokens": usage2?.output,
    "gen_ai.usage.cache_read.input_tokens": usage2?.cacheRead,
    "gen_ai.usage.cache_creation.input_tokens": usage2?.cacheWrite,
    "gen_ai.usage.reasoning.output_tokens": usage2?.reasoning
  };
}
function repoAttributes({ content = {} }) {
  return {
    "vcs.repository.name": content.repoName,
    "vcs.repository.url.full": content.repoRemote,
    "vcs.ref.head.name": content.repoBranch,
    "vcs.ref.head.revision": content.repoCommit
  };
}
function ownFigures(span) {
  return span.type === "llm" ? span : {};
}
function prefixed(prefix, attributes2 = {}) {
  return Object.fromEntries(Object.entries(attributes2).map(([key, value]) => [prefix + key, value]));
}
function plainLabels({ options: { labels } }) {
  return {
    "user.id": labels.user,
    "coding_agent.project": labels.project,
    "coding_agent.tags": labels.tags,
    ...prefixed("coding_agent.metadata.", labels.metadata)
  };
}

// lib/destinations/futureagi/dialect.ts
var KINDS = {
  session: "AGENT",
  turn: "CHAIN",
  tool: "TOOL",
  subagent: "AGENT",
  llm: "LLM",
  event: "CHAIN"
};
function futureAgiAttributes(span, batch, counted) {
  const usage2 = counted ? span.usage : void 0;
  const { user: user2, tags, metadata } = batch.options.labels;
  return {
    "fi.span.kind": isRetrieval(span) ? "RETRIEVER" : KINDS[span.type],
    ...genAiIdentity(span),
    "llm.model_name": span.model,
    ...genAiUsage(usage2),
    "llm.token_count.prompt": usage2?.input,
    "llm.token_count.completion": usage2?.output,
    "llm.token_count.total": totalTokens(usage2),
    "llm.token_count.prompt_details.cache_read": usage2?.cacheRead,
    "llm.token_count.prompt_details.cache_write": usage2?.cacheWrite,
    "gen_ai.cost.total": counted ? span.costUsd : void 0,
    "input.value": inputOf(span, batch),
    "output.value": outputOf(span, batch),
    "coding_agent.thinking": span.content?.response && span.content.thinking,
    "exception.message": errorTextOf(span),
    ...repoAttributes(span),
    "user.id": user2,
    "tag.tags": tags,
    metadata: metadata && JSON.stringify(metadata)
  };
}
var futureAgiDialect = {
  attributes(span, batch) {
    const turnIsRoot = batch.scope === "turn";
    const counted = span.type === "turn" ? turnIsRoot : !(turnIsRoot && span.inTurnTotal);
    return futureAgiAttributes(span, batch, counted);
  },
  resource: (batch) => ({ project_name: batch.options.labels.project ?? batch.app, project_type: "observe" })
};
var localDialect = {
  attributes: (span, batch) => futureAgiAttributes(span, batch, span.type === "llm"),
  resource: futureAgiDialect.resource
};

// lib/destinations/futureagi/index.ts
var futureagi = {
  name: "futureagi",
  dialect: futureAgiDialect,
  scope: "session",
  asks: [
    { setting: "FI_API_KEY", secret: true },
    { setting: "FI_SECRET_KEY", secret: true },
    { setting: "FI_BASE_URL", optional: true },
    { setting: "FI_OTLP_ENDPOINT", optional: true },
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target({ sources, dryRun }) {
    const key = sources.text("FI_API_KEY") ?? "";
    const secret = sources.text("FI_SECRET_KEY") ?? "";
    if (!dryRun && !(key && secret)) return missingFrom(sources, ["FI_API_KEY", "FI_SECRET_KEY"]);
    const base = sources.text("FI_BASE_URL") ?? "https://api.futureagi.com";
    return {
      endpoint: sources.text("FI_OTLP_ENDPOINT") ?? urlUnder(base, "/tracer/v1/traces"),
      account: key,
      headers: { "X-Api-Key": key, "X-Secret-Key": secret },
      secrets: [key, secret]
    };
  }
};
var futureagi_default = futureagi;

// lib/destinations/gen-ai.ts
function message2(role, ...candidates) {
  const parts = candidates.filter(Boolean);
  return parts.length > 0 ? JSON.stringify([{ role, parts }]) : void 0;
}
var textPart = (content, type = "text") => content && { type, content };
function conversation(span, batch, error) {
  const { thinking, ...content } = span.content ?? {};
  const output = outputOf({ ...span, content }, batch);
  return {
    "gen_ai.input.messages": message2("user", textPart(inputOf(span, batch))),
    "gen_ai.output.messages": message2("assistant", textPart(thinking, "reasoning"), textPart(output), textPart(error))
  };
}
function toolMessages(span, batch) {
  const { "gen_ai.tool.call.id": id2, "gen_ai.tool.name": name } = span.attributes;
  const input = inputOf(span, batch);
  const results = [outputOf(span, batch), errorTextOf(span)];
  return {
    "gen_ai.input.messages": message2("assistant", input && { type: "tool_call", id: id2, name, arguments: input }),
    "gen_ai.output.messages": message2(
      "tool",
      ...results.map((response2) => response2 && { type: "tool_call_response", id: id2, response: response2 })
    )
  };
}
function structure(span, batch) {
  return {
    ...genAiIdentity(span),
    ...genAiUsage(ownFigures(span).usage),
    ...span.type === "turn" && { "gen_ai.agent.name": batch.app },
    ...plainLabels(batch)
  };
}
var genAiDialect = {
  attributes: (span, batch) => ({
    ...structure(span, batch),
    "gen_ai.usage.cost": ownFigures(span).costUsd,
    ...span.type === "tool" ? { "gen_ai.tool.call.arguments": inputOf(span, batch), "gen_ai.tool.call.result": outputOf(span, batch) } : conversation(span, batch),
    "exception.message": errorTextOf(span),
    ...repoAttributes(span)
  })
};
var introspectionDialect = {
  attributes: (span, batch) => ({
    ...structure(span, batch),
    "gen_ai.cost.usd": ownFigures(span).costUsd,
    "identity.user.id": batch.options.labels.user,
    ...span.type === "turn" && { "gen_ai.response.id": span.spanId },
    ...span.type === "tool" ? toolMessages(span, batch) : conversation(span, batch, errorTextOf(span))
  })
};

// lib/destinations/introspection.ts
var TOKEN = "INTROSPECTION_TOKEN";
var BASE_URL = "INTROSPECTION_BASE_OTEL_URL";
var MARGIN_SECONDS = 60;
function readLogin(home) {
  try {
    return object(JSON.parse(fs.readFileSync(path.join(home, ".introspection", "credentials.json"), "utf8")));
  } catch {
    return {};
  }
}
function accountOf(token, login) {
  const claims = object(unwrap(Buffer.from(token.split(".")[1] ?? "", "base64url").toString()));
  const owner = [claims, login].find(({ project_id }) => text(project_id));
  return owner ? [owner.org_id, owner.project_id, owner.member_id].join() : token;
}
var introspection = {
  name: "introspection",
  dialect: introspectionDialect,
  scope: "turn",
  asks: [
    { setting: TOKEN, secret: true, optional: true },
    { setting: BASE_URL, optional: true },
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target(settings) {
    const group = groupOf(settings, [TOKEN, BASE_URL]);
    const login = group.text(TOKEN) ? {} : readLogin(settings.home);
    const token = group.text(TOKEN) ?? text(login.access_token);
    if (!token) return `run "introspection login", or set ${TOKEN}`;
    const base = group.text(BASE_URL) ?? text(login.dp_url) ?? "https://otel.introspection.dev";
    const expired = (amount(login.expires_at) ?? Infinity) - MARGIN_SECONDS < Date.now() / 1e3;
    return {
      endpoint: base.endsWith("/v1/traces") ? base : urlUnder(base, "/v1/traces"),
      account: accountOf(token, login),
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token, text(login.refresh_token) ?? "", text(login.cp_session) ?? ""],
      protocol: "http/protobuf",
      blocked: expired ? "The login has expired. Run: introspection login" : void 0
    };
  }
};
var introspection_default = introspection;

// lib/destinations/langfuse/dialect.ts
var TYPES2 = {
  session: "agent",
  turn: "agent",
  subagent: "agent",
  tool: "tool",
  llm: "generation",
  event: "span"
};
function usageDetails(usage2) {
  const { input, output, cacheRead, cacheWrite } = usage2;
  return JSON.stringify({
    input: input && Math.max(input - (cacheRead ?? 0) - (cacheWrite ?? 0), 0),
    input_cached_tokens: cacheRead,
    input_cache_creation: cacheWrite,
    output,
    total: totalTokens(usage2)
  });
}
function modelParameters({ attributes: attributes2 }) {
  const pairs = Object.entries(attributes2).flatMap(([key, value]) => {
    const name = key.split(".model_params.")[1];
    return name ? [[name, value]] : [];
  });
  return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : void 0;
}
function outcome(span) {
  if (span.status === "error") return { level: "ERROR", status_message: errorTextOf(span) ?? span.errorType };
  const warning = span.status === "aborted" ? "aborted" : span.attributes["coding_agent.incomplete"] && "incomplete";
  return warning ? { level: "WARNING", status_message: warning } : {};
}
function observation(span, batch) {
  const { usage: usage2, costUsd } = ownFigures(span);
  const [input, output] = [inputOf(span, batch), outputOf(span, batch)];
  const namesModel = span.type === "llm" && (usage2 || !(input || output));
  return {
    type: isRetrieval(span) ? "retriever" : TYPES2[span.type],
    ...outcome(span),
    input,
    output,
    "model.name": namesModel ? span.model : void 0,
    "model.parameters": span.type === "llm" ? modelParameters(span) : void 0,
    usage_details: usage2 && usageDetails(usage2),
    cost_details: costUsd === void 0 ? void 0 : JSON.stringify({ total: costUsd }),
    ...prefixed("metadata.", {
      model: span.model,
      provider: span.provider,
      reasoning_tokens: usage2?.reasoning,
      thinking: span.content?.response && span.content.thinking
    })
  };
}
var langfuseDialect = {
  attributes(span, batch) {
    const { project, user: user2, tags = [], metadata, environment, release } = batch.options.labels;
    const skills = texts(...[span.attributes["coding_agent.skill"], span.attributes["coding_agent.skills"]].flat());
    return {
      ...prefixed("langfuse.observation.", observation(span, batch)),
      ...repoAttributes(span),
      // Version 4 filters single spans, so each one repeats what describes its trace.
      "user.id": user2,
      "langfuse.trace.name": batch.options.parent ? void 0 : `${batch.app} ${batch.scope}`,
      "langfuse.trace.tags": [.../* @__PURE__ */ new Set([batch.app, ...tags, ...skills.map((skill) => `skill:${skill}`)])],
      ...prefixed("langfuse.trace.metadata.", { project, ...metadata }),
      "langfuse.environment": environment,
      "langfuse.release": release
    };
  }
};

// lib/destinations/langfuse/index.ts
var NAMES = ["LANGFUSE_BASE_URL", "LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"];
var TRACES_PATH = "otel/v1/traces";
var langfuse = {
  name: "langfuse",
  dialect: langfuseDialect,
  scope: "turn",
  asks: [...NAMES.map((setting) => ({ setting, secret: setting.endsWith("_KEY") })), ...CLIENT_CERTIFICATE_ASKS],
  target(settings) {
    const group = groupOf(settings, NAMES);
    const [base, key, secret] = NAMES.map((name) => group.text(name));
    if (!base || !key || !secret) return missingFrom(group, NAMES);
    const credentials = Buffer.from(`${key}:${secret}`).toString("base64");
    return {
      endpoint: urlUnder(base, `/api/public/${TRACES_PATH}`),
      account: key,
      // Without the version, spans can take ten minutes to show.
      headers: { Authorization: `Basic ${credentials}`, "x-langfuse-ingestion-version": "4" },
      secrets: [key, secret, credentials]
    };
  },
  checkUrl: ({ endpoint }) => `${endpoint.slice(0, -TRACES_PATH.length)}projects`
};
var langfuse_default = langfuse;

// lib/trace/span.ts
function hashOf2(...parts) {
  return process.getBuiltinModule("node:crypto").hash("sha256", parts.join(""));
}
function combine(batches) {
  const groups = /* @__PURE__ */ new Map();
  const latest = new Map(batches.flatMap(({ spans }) => spans.map((span) => [span.traceId + span.spanId, span])));
  for (const { spans, ...header } of batches) {
    const key = JSON.stringify(header);
    const group = groups.get(key) ?? { ...header, spans: [] };
    for (const span of spans) if (latest.get(span.traceId + span.spanId) === span) group.spans.push(span);
    groups.set(key, group);
  }
  return [...groups.values()].filter(({ spans }) => spans.length > 0);
}

// lib/store/layout.ts
var FORMAT = "v1";
function storeFolder(settings) {
  return path.join(settings.dataFolder, "traces", FORMAT);
}
function sessionFile(folder6, app2, session2) {
  return path.join(folder6, `${app2}-${hashOf2("trace", app2, session2).slice(0, 32)}.jsonl`);
}
function sessionFiles(folder6) {
  return namesIn(folder6).flatMap((name) => {
    const file = path.join(folder6, name);
    const stats = /^[\w-]+-[\da-f]{32}\.jsonl$/.test(name) && fs.statSync(file, { throwIfNoEntry: false });
    if (!stats || !stats.isFile()) return [];
    return { name, file, writtenAt: stats.mtimeMs, stamp: `${stats.size} ${stats.ctimeMs}` };
  });
}
function cacheFolder(folder6) {
  return `${folder6}-cache`;
}
function keepDays({ sources }) {
  return sources.number("FI_HOOK_LOCAL_KEEP_DAYS", 1, 36500);
}

// lib/delivery/otlp.ts
var SCOPE_NAME = "fi-hook-to-otlp";
var KIND = { internal: 1, client: 3 };
var STATUS = { unset: 0, ok: 1, error: 2 };
function anyValue(value) {
  if (typeof value === "string") return { stringValue: value.toWellFormed() };
  if (typeof value === "boolean") return { boolValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}
function keyValues(attributes2) {
  const pairs = [];
  for (const key in attributes2) {
    const value = attributes2[key];
    if (value !== void 0 && value !== null) pairs.push({ key: key.toWellFormed(), value: anyValue(value) });
  }
  return pairs;
}
function nanoseconds(ms) {
  return `${Math.max(Math.round(ms * 1e3), 1)}000`;
}
function resourceOf(batch, { dialect }) {
  return {
    "service.name": batch.app,
    "service.version": batch.options.labels.release,
    "deployment.environment.name": batch.options.labels.environment,
    "telemetry.sdk.name": SCOPE_NAME,
    "telemetry.sdk.version": version,
    "coding_agent.app": batch.app,
    "coding_agent.content_captured": batch.options.content.length > 0,
    ...batch.resource,
    ...dialect.resource?.(batch)
  };
}
function attributesOf(span, batch, { dialect }) {
  return Object.assign({}, span.attributes, dialect.attributes(span, batch));
}
function otlpSpan(span, batch, destination) {
  const code = span.status === "error" ? STATUS.error : span.status ? STATUS.ok : STATUS.unset;
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name.toWellFormed(),
    kind: span.type === "llm" ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(span.start),
    endTimeUnixNano: nanoseconds(span.end),
    attributes: keyValues(attributesOf(span, batch, destination)),
    links: span.link && [span.link],
    status: { code, message: span.errorType?.toWellFormed() }
  };
}
function encodeJson(batches, destination) {
  const request = {
    resourceSpans: batches.map((batch) => ({
      resource: { attributes: keyValues(resourceOf(batch, destination)) },
      scopeSpans: [
        { scope: { name: SCOPE_NAME, version }, spans: batch.spans.map((span) => otlpSpan(span, batch, destination)) }
      ]
    }))
  };
  return JSON.stringify(request);
}

// lib/system/lines.ts
var CHUNK_BYTES = 256 * 1024;
var MAX_LINE_BYTES = 64 * 1024 * 1024;
var TOO_LONG = "\u2026";
var NEWLINE = 10;
function* linesOf(descriptor, from2, to) {
  const buffer = Buffer.allocUnsafe(Math.max(Math.min(CHUNK_BYTES, to - from2), 0));
  let partial = [];
  let lineStart = from2;
  for (let position = from2; position < to; ) {
    const chunk = buffer.subarray(
      0,
      fs.readSync(descriptor, buffer, 0, Math.min(buffer.length, to - position), position)
    );
    if (chunk.length === 0) return;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const next = position + end + 1;
      if (next - lineStart > MAX_LINE_BYTES) yield { text: TOO_LONG, next };
      else if (partial.length === 0) yield { text: chunk.toString("utf8", start, end), next };
      else yield { text: Buffer.concat([...partial, chunk.subarray(0, end)]).toString(), next };
      partial = [];
      lineStart = next;
      start = end + 1;
    }
    position += chunk.length;
    if (position - lineStart > MAX_LINE_BYTES) partial = [];
    else if (start < chunk.length) partial.push(Buffer.from(chunk.subarray(start)));
  }
}

// lib/store/usage.ts
var LANGFUSE = "langfuse.observation.";
var TRULENS = "ai.observability.cost.";
function usageOf3({ attributes: attributes2 }) {
  const buckets = object(unwrap(attributes2[`${LANGFUSE}usage_details`]));
  const { input_cached_tokens: cached, input_cache_creation: created } = buckets;
  const inputTokens = amount(
    attributes2["gen_ai.usage.input_tokens"] ?? attributes2[`${TRULENS}num_prompt_tokens`] ?? total(buckets.input, cached, created)
  );
  const cacheReadTokens = amount(attributes2["gen_ai.usage.cache_read.input_tokens"] ?? cached);
  const costUsd = amount(
    attributes2["gen_ai.cost.total"] ?? attributes2["gen_ai.usage.cost"] ?? attributes2["gen_ai.cost.usd"] ?? attributes2[`${TRULENS}cost`] ?? object(unwrap(attributes2[`${LANGFUSE}cost_details`])).total
  );
  return {
    inputTokens,
    outputTokens: amount(
      attributes2["gen_ai.usage.output_tokens"] ?? attributes2[`${TRULENS}num_completion_tokens`] ?? buckets.output
    ),
    cacheReadTokens,
    cacheWriteTokens: amount(attributes2["gen_ai.usage.cache_creation.input_tokens"] ?? created),
    cacheKnownTokens: cacheReadTokens === void 0 ? void 0 : inputTokens,
    costUsd,
    estimatedUsd: attributes2["coding_agent.cost.estimated"] ? costUsd : void 0
  };
}
function hasTokens({ inputTokens, outputTokens }) {
  return (inputTokens ?? outputTokens) !== void 0;
}
function modelOf2({ attributes: attributes2 }) {
  return text(
    attributes2["gen_ai.request.model"] ?? attributes2[`${TRULENS}model`] ?? attributes2[`${LANGFUSE}metadata.model`]
  );
}

// lib/store/read.ts
var LATEST_TIME = Date.UTC(2200, 0);
var MAX_TAIL_BYTES = 64 * 1024 * 1024;
function plainValue(value = {}) {
  if (value.intValue !== void 0) return Number(value.intValue);
  return value.stringValue ?? value.boolValue ?? value.doubleValue ?? value.arrayValue?.values?.map((item) => String(plainValue(item)));
}
function plainAttributes(pairs = []) {
  const attributes2 = {};
  for (const { key, value } of pairs) attributes2[key] = plainValue(value);
  return attributes2;
}
function milliseconds(nanoseconds2) {
  const ms = Number(String(nanoseconds2).slice(0, -3)) / 1e3;
  if (!(ms >= 0 && ms < LATEST_TIME)) throw new Error("not a time");
  return ms;
}
function spansIn(request) {
  return request.resourceSpans.flatMap(({ resource, scopeSpans }) => {
    const shared = plainAttributes(resource?.attributes);
    return scopeSpans.flatMap(({ spans }) => spans).map((span) => ({
      traceId: span.traceId.toLowerCase(),
      spanId: span.spanId.toLowerCase(),
      parentSpanId: span.parentSpanId?.toLowerCase(),
      name: String(span.name),
      start: milliseconds(span.startTimeUnixNano),
      end: Math.max(milliseconds(span.startTimeUnixNano), milliseconds(span.endTimeUnixNano)),
      failed: span.status?.code === STATUS.error,
      attributes: plainAttributes(span.attributes),
      resource: shared
    }));
  });
}
function scopeOf(span) {
  return String(span.attributes["coding_agent.scope"]);
}
function replaces(later, earlier) {
  const scope = scopeOf(later);
  if (!earlier || scope !== "llm" && scope !== "turn") return true;
  const known2 = (span) => Object.values(usageOf3(span)).filter((value) => value >= 0).length;
  return scope === "llm" ? known2(later) >= known2(earlier) : known2(later) <= known2(earlier);
}
function* textLines(descriptor) {
  const { size } = fs.fstatSync(descriptor);
  let offset = 0;
  for (const { text: text2, next } of linesOf(descriptor, 0, size)) {
    yield text2;
    offset = next;
  }
  const tail = Buffer.alloc(Math.min(size - offset, MAX_TAIL_BYTES));
  yield tail.toString("utf8", 0, fs.readSync(descriptor, tail, 0, tail.length, offset));
}
function* spansInFile(file, damaged = []) {
  const descriptor = fs.openSync(file, "r");
  try {
    let number2 = 0;
    for (const line of textLines(descriptor)) {
      number2++;
      if (line.trim() === "") continue;
      try {
        yield* spansIn(JSON.parse(line.trim()));
      } catch {
        damaged.push(number2);
      }
    }
  } finally {
    fs.closeSync(descriptor);
  }
}
function readSessions(file) {
  const groups = /* @__PURE__ */ new Map();
  const damaged = [];
  for (const span of spansInFile(file, damaged)) {
    const app2 = String(span.attributes["coding_agent.app"] ?? span.resource["service.name"] ?? "unknown");
    const id2 = String(span.attributes["session.id"] ?? span.traceId);
    const key = `${app2}${id2}`;
    const group = groups.get(key) ?? { app: app2, id: id2, spans: /* @__PURE__ */ new Map() };
    groups.set(key, group);
    if (replaces(span, group.spans.get(span.spanId))) group.spans.set(span.spanId, span);
  }
  return { sessions: [...groups.values()].map((group) => ({ ...group, spans: [...group.spans.values()] })), damaged };
}

// lib/store/time.ts
var USES = ["toolMs", "modelMs", "approvalMs", "unattributedMs"];
var AWAY_MS = 30 * 60 * 1e3;
function lengthOf({ start, end, attributes: attributes2 }) {
  return end > start || Object.keys(attributes2).some((key) => key.endsWith(".tool.duration_ms")) ? end - start : void 0;
}
function extentOf(spans) {
  return {
    start: spans.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: spans.reduce((last, { end }) => Math.max(last, end), 0)
  };
}
function splitTime(spans, from2, to) {
  const parents = new Set(spans.map(({ parentSpanId }) => parentSpanId));
  const edges = [{ at: to, use: -1, step: 0 }];
  const cover = (name, start, end) => {
    const use = USES.indexOf(name);
    if (end > start) edges.push({ at: start, use, step: 1 }, { at: end, use, step: -1 });
  };
  for (const span of spans) {
    const { start, end, attributes: attributes2 } = span;
    const scope = scopeOf(span);
    if (scope === "tool" && !parents.has(span.spanId)) cover("toolMs", start, end);
    else if (scope !== "session") cover(scope === "llm" ? "modelMs" : "unattributedMs", start, end);
    cover("approvalMs", start - (amount(attributes2["coding_agent.tool.approval_wait_ms"]) ?? 0), start);
  }
  const split = {};
  const running2 = USES.map(() => 0);
  let now = from2;
  for (const { at, use, step } of edges.sort((a, b) => a.at - b.at)) {
    const ms = Math.round(at) - Math.round(now);
    if (ms > 0) {
      const name = USES[running2.findIndex(Boolean)] ?? (ms > AWAY_MS ? "awayMs" : "betweenTurnsMs");
      split[name] = (split[name] ?? 0) + ms;
      now = at;
    }
    if (step) running2[use] = (running2[use] ?? 0) + step;
  }
  return split;
}
function localHour(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 6e4).toISOString().slice(0, 13).replace("T", " ");
}

// lib/store/tree.ts
var OPEN = "coding_agent.open";
function withOpenWork({ app: app2, id: id2, spans }) {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const root = spans.find((span) => scopeOf(span) === "session");
  for (const child of spans) {
    const turn3 = child.attributes["coding_agent.turn.id"];
    if (turn3 === void 0 || scopeOf(child) === "turn") continue;
    for (let spanId = child.parentSpanId, steps = 0; spanId && spanId !== root?.spanId && steps < 2; steps++) {
      let parent = byId.get(spanId);
      if (!parent) {
        const turnSpanId = hashOf2("span", app2, id2, "turn", String(turn3)).slice(0, 16);
        const isTurn = spanId === turnSpanId;
        const inner = scopeOf(child) === "subagent" ? ["Call", "event"] : ["Subagent", "subagent"];
        const [name = "", scope] = isTurn ? ["Turn", "turn"] : inner;
        const parentSpanId = isTurn ? root?.spanId : turnSpanId;
        const attributes2 = { "coding_agent.scope": scope, "coding_agent.turn.id": turn3, [OPEN]: true };
        byId.set(spanId, parent = { ...child, spanId, parentSpanId, name, failed: false, attributes: attributes2 });
      }
      if (!parent.attributes[OPEN]) break;
      parent.start = Math.min(parent.start, child.start);
      parent.end = Math.max(parent.end, child.end);
      spanId = parent.parentSpanId;
    }
  }
  return [...byId.values()];
}
function treeRows(spans) {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  const children = new Map(sorted.map(({ spanId }) => [spanId, []]));
  const roots = [];
  for (const span of sorted) (children.get(span.parentSpanId) ?? roots).push(span);
  const rows = /* @__PURE__ */ new Map();
  for (const top of [...roots, ...sorted]) {
    const stack = [{ span: top, depth: 0, isLast: true }];
    for (let row; row = stack.pop(); ) {
      if (rows.has(row.span)) continue;
      rows.set(row.span, row);
      for (const [index, span] of (children.get(row.span.spanId) ?? []).toReversed().entries()) {
        stack.push({ span, depth: row.depth + 1, isLast: index === 0 });
      }
    }
  }
  return [...rows.values()];
}

// lib/store/summary.ts
var COUNTS = [
  "sessions",
  "turns",
  "failedTurns",
  "turnsWithoutUsage",
  "turnsWithoutPrice",
  "tools",
  "failedTools",
  "subagents",
  "unfinished"
];
function noTotals() {
  return Object.fromEntries(COUNTS.map((name) => [name, 0]));
}
function add(sum, part) {
  for (const name in part) {
    const value = part[name];
    if (value !== void 0) sum[name] = (sum[name] ?? 0) + value;
  }
  return sum;
}
function slot(map, key, empty) {
  return map.get(key) ?? (map.set(key, empty), empty);
}
function isUnfinished({ attributes: attributes2 }) {
  return Boolean(attributes2["coding_agent.incomplete"] || attributes2[OPEN]);
}
var turnOf3 = (span) => span.attributes["coding_agent.turn.id"];
function modelOfTurn(family) {
  const [first, second] = new Set(family.flatMap((span) => scopeOf(span) === "llm" && modelOf2(span) || []));
  return second ? "(several)" : first;
}
function summaryOf(session2, since = 0) {
  const spans = withOpenWork(session2);
  const { start, end } = extentOf(spans);
  const turns = /* @__PURE__ */ new Map();
  for (const span of spans) slot(turns, turnOf3(span), []).push(span);
  const totals = { sessions: 1, ...splitTime(spans, Math.max(start, since), end) };
  const hours = /* @__PURE__ */ new Map();
  const models = /* @__PURE__ */ new Map();
  const tools = /* @__PURE__ */ new Map();
  const durations = /* @__PURE__ */ new Map();
  let repo;
  for (const span of spans) {
    const scope = scopeOf(span);
    const family = turns.get(turnOf3(span)) ?? [];
    repo ??= text(span.attributes["vcs.repository.name"]);
    if (span.end < since || scope === "session") continue;
    const part = scope === "llm" || scope === "turn" ? usageOf3(span) : {};
    if (hasTokens(part) || part.costUsd !== void 0) {
      add(slot(models, scope === "turn" && modelOfTurn(family) || modelOf2(span) || "(unknown)", {}), part);
    }
    if (scope === "turn") {
      const used = family.map(usageOf3).filter(hasTokens);
      part.turns = 1;
      if (span.failed) part.failedTurns = 1;
      if (used.length === 0) part.turnsWithoutUsage = 1;
      if (used.some(({ costUsd }) => costUsd === void 0)) part.turnsWithoutPrice = 1;
    } else if (scope === "tool") {
      const name = text(span.attributes["gen_ai.tool.name"]) ?? span.name;
      part.tools = 1;
      if (span.failed) part.failedTools = 1;
      add(slot(tools, name, {}), part);
      const ms = lengthOf(span);
      if (ms !== void 0 && !isUnfinished(span)) slot(durations, name, []).push(Math.round(ms));
    } else if (scope === "subagent") part.subagents = 1;
    if (isUnfinished(span)) part.unfinished = 1;
    add(totals, part);
    add(slot(hours, localHour(span.end), {}), part);
  }
  const { app: app2, id: id2 } = session2;
  const breakdowns = { hours: [...hours], models: [...models], tools: [...tools], durations: [...durations] };
  return { app: app2, id: id2, repo, start, end, totals, ...breakdowns };
}

// lib/store/summaries.ts
var EDITION = `${version} 1`;
function zoneOf(summaries) {
  const offset = (time2) => new Date(time2).getTimezoneOffset();
  return summaries.map(({ start, end }) => `${offset(start)} ${offset(end)}`).join();
}
function readCache(file) {
  try {
    const cache = readJson(file);
    return cache?.edition === EDITION && cache.entries || {};
  } catch {
    return {};
  }
}
function writeCache(file, entries) {
  try {
    makeFolder(path.dirname(file));
    replaceFile(file, JSON.stringify({ edition: EDITION, entries }));
  } catch {
  }
}
function damageIn(file, lines2) {
  if (lines2.length === 0) return [];
  const more = lines2.length > 5 ? ` and ${lines2.length - 5} more` : "";
  return [`${file}: skipped damaged line${lines2.length > 1 ? "s" : ""} ${lines2.slice(0, 5).join(", ")}${more}`];
}
function readSummaries(folder6, mayRead = () => true) {
  const cacheFile = path.join(cacheFolder(folder6), "summaries.json");
  const cached = readCache(cacheFile);
  const entries = {};
  const problems = [];
  let unchanged = 0;
  for (const { name, file, stamp, writtenAt } of sessionFiles(folder6)) {
    try {
      let entry = cached[name];
      if (entry?.stamp === stamp && entry.zone === zoneOf(entry.summaries)) unchanged++;
      else if (mayRead(writtenAt)) {
        const { sessions, damaged } = readSessions(file);
        const summaries = sessions.map((session2) => summaryOf(session2));
        entry = { stamp, zone: zoneOf(summaries), summaries, damaged };
      } else continue;
      entries[name] = entry;
      problems.push(...damageIn(file, entry.damaged));
    } catch (error) {
      problems.push(`${file} cannot be read: ${errorCode(error) ?? errorMessage(error)}`);
    }
  }
  if ([cached, entries].some((all) => Object.keys(all).length !== unchanged)) writeCache(cacheFile, entries);
  return { summaries: Object.values(entries).flatMap(({ summaries }) => summaries), problems };
}
function storedSpans(folder6, app2, id2) {
  const file = sessionFile(folder6, app2, id2);
  const sessions = fs.existsSync(file) ? readSessions(file).sessions : [];
  return sessions.find((session2) => session2.app === app2 && session2.id === id2)?.spans ?? [];
}

// lib/store/write.ts
var SPANS_PER_LINE = 50;
var HOUR_MS = 60 * 60 * 1e3;
var TIDY_MS = 1e3;
function appendWholeLine(file, line) {
  const descriptor = fs.openSync(file, "a+", PRIVATE_FILE);
  try {
    const last = Buffer.from("\n");
    fs.readSync(descriptor, last, 0, 1, Math.max(fs.fstatSync(descriptor).size - 1, 0));
    fs.writeFileSync(descriptor, `${last.toString() === "\n" ? "" : "\n"}${line}
`);
  } finally {
    fs.closeSync(descriptor);
  }
}
function appendBatch(folder6, batch, destination) {
  makeFolder(folder6);
  const lines2 = [];
  for (let from2 = 0; from2 < batch.spans.length; from2 += SPANS_PER_LINE) {
    const line = encodeJson([{ ...batch, spans: batch.spans.slice(from2, from2 + SPANS_PER_LINE) }], destination);
    appendWholeLine(sessionFile(folder6, batch.app, batch.session), line);
    lines2.push(line);
  }
  return lines2;
}
function tidy(folder6, settings) {
  const now = Date.now();
  const marker = path.join(cacheFolder(folder6), "tidied");
  if (Math.abs(now - (fs.statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < HOUR_MS) return;
  makeFolder(cacheFolder(folder6));
  replaceFile(marker, "");
  const days = keepDays(settings);
  for (const { file, writtenAt } of days ? sessionFiles(folder6) : []) {
    if (now - writtenAt > Number(days) * 24 * HOUR_MS) remove(file);
  }
  if (settings.sync) return;
  readSummaries(folder6, (writtenAt) => now - writtenAt > HOUR_MS && Date.now() - now < TIDY_MS);
}
async function appendToStore({ batches, destination, target, settings, dump }) {
  for (const batch of batches) appendBatch(target.endpoint, batch, destination).forEach(dump);
  const error = attempt(() => tidy(target.endpoint, settings));
  return { kind: "delivered", detail: error ? `stored tidy-error=${errorCode(error)}` : "stored" };
}

// lib/destinations/local.ts
var local = {
  name: "local",
  dialect: localDialect,
  scope: "session",
  staysLocal: true,
  asks: [],
  target: (settings) => ({ endpoint: storeFolder(settings), account: "" }),
  send: appendToStore
};
var local_default = local;

// lib/destinations/otlp.ts
var GENERAL = "OTEL_EXPORTER_OTLP_";
var TRACES = "OTEL_EXPORTER_OTLP_TRACES_";
var OPTIONAL = ["PROTOCOL", "COMPRESSION", "TIMEOUT", "INSECURE", "CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"];
var ADDRESS_HEADER = /project|dataset|experiment|parent|source|orgid/;
var PAIRS = "key=value,key=value with percent-encoded values";
function pairsIn(text2) {
  try {
    return splitList(text2).map((pair) => {
      const equals = pair.indexOf("=");
      if (equals < 1) throw new Error("no key");
      return [decodeURIComponent(pair.slice(0, equals).trim()), decodeURIComponent(pair.slice(equals + 1).trim())];
    });
  } catch {
    return void 0;
  }
}
function oneOf2(group, name, choices) {
  const value = group.text(name)?.toLowerCase();
  const choice = choices.find((known2) => known2 === value);
  if (value && !choice) group.reject(name, choices.join(" or "));
  return choice;
}
function resourceOf2(group) {
  const pairs = pairsIn(group.text("OTEL_RESOURCE_ATTRIBUTES"));
  if (!pairs) group.reject("OTEL_RESOURCE_ATTRIBUTES", PAIRS);
  const service = group.text("OTEL_SERVICE_NAME");
  return { ...Object.fromEntries(pairs ?? []), ...service && { "service.name": service } };
}
var otlp = {
  name: "otlp",
  dialect: genAiDialect,
  scope: "turn",
  asks: [
    { setting: `${GENERAL}ENDPOINT` },
    { setting: `${TRACES}ENDPOINT`, optional: true },
    ...[GENERAL, TRACES].flatMap((prefix) => [
      { setting: `${prefix}HEADERS`, secret: true, optional: true },
      ...OPTIONAL.map((option) => ({ setting: prefix + option, optional: true }))
    ]),
    { setting: "OTEL_SERVICE_NAME", optional: true },
    { setting: "OTEL_RESOURCE_ATTRIBUTES", optional: true },
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target(settings) {
    const group = groupOf(settings, [
      `${GENERAL}ENDPOINT`,
      `${TRACES}ENDPOINT`,
      `${GENERAL}HEADERS`,
      `${TRACES}HEADERS`
    ]);
    const nameOf2 = (option) => (group.text(TRACES + option) ? TRACES : GENERAL) + option;
    const isTrue = (name) => group.text(name)?.toLowerCase() === "true";
    if (isTrue("OTEL_SDK_DISABLED")) return "OTEL_SDK_DISABLED is true";
    let endpoint = group.text(nameOf2("ENDPOINT"));
    if (!endpoint) return missingFrom(group, [`${GENERAL}ENDPOINT`]);
    const pairs = pairsIn(group.text(nameOf2("HEADERS")))?.map(([key, value]) => [key.toLowerCase(), value]);
    if (!pairs) return `${nameOf2("HEADERS")} must be ${PAIRS}`;
    const protocol = oneOf2(group, nameOf2("PROTOCOL"), ["http/json", "http/protobuf", "grpc"]);
    if (protocol === "grpc") {
      if (!endpoint.includes("://")) endpoint = `${isTrue(nameOf2("INSECURE")) ? "http" : "https"}://${endpoint}`;
    } else if (!group.text(`${TRACES}ENDPOINT`)) {
      endpoint = endpoint.replace(/^[^?#]*/, (base) => urlUnder(base, "/v1/traces"));
    }
    const clientCertificate = group.path(nameOf2("CLIENT_CERTIFICATE"));
    return {
      endpoint,
      // Any header may be the one that names the account.
      account: JSON.stringify([pairs.sort(), group.text(nameOf2("CLIENT_CERTIFICATE"))]),
      headers: Object.fromEntries(pairs),
      secrets: pairs.flatMap(([key, value]) => ADDRESS_HEADER.test(key) ? [] : value.match(/\S{8,}/g) ?? []),
      protocol,
      protocolSetting: nameOf2("PROTOCOL"),
      gzip: oneOf2(group, nameOf2("COMPRESSION"), ["gzip", "none"]) === "gzip",
      timeoutMs: group.number(nameOf2("TIMEOUT"), 0, 6e5) || void 0,
      network: {
        onlyCa: group.path(nameOf2("CERTIFICATE")),
        ...clientCertificate && { clientCertificate, clientKey: group.path(nameOf2("CLIENT_KEY")) }
      },
      resource: resourceOf2(group)
    };
  }
};
var otlp_default = otlp;

// lib/destinations/trulens/dialect.ts
var PREFIX = "ai.observability.";
var TYPES3 = {
  session: "record_root",
  turn: "record_root",
  subagent: "agent",
  tool: "tool",
  llm: "generation",
  event: "workflow_step"
};
function md5(text2) {
  return process.getBuiltinModule("node:crypto").createHash("md5").update(text2).digest("hex");
}
function appOf({ app: app2, resource }) {
  const name = String(resource[`${PREFIX}app_name`] ?? app2);
  const version2 = String(resource[`${PREFIX}app_version`] ?? resource["coding_agent.app.version"] ?? "unknown");
  const hash = md5(`app_name:${md5(name)},app_version:${md5(version2)},`);
  return { app_id: `app_hash_${hash}`, app_name: name, app_version: version2 };
}
function isRecordRoot(span, { options }) {
  return span.type === "turn" || span.parentSpanId === options.parent?.spanId;
}
function call7(span, batch) {
  const [input, output] = [inputOf(span, batch), outputOf(span, batch)];
  const error = errorTextOf(span) ?? span.errorType;
  if (isRecordRoot(span, batch)) {
    return { span_type: "record_root", ...prefixed("record_root.", { input, output, error }) };
  }
  const server = span.attributes["coding_agent.mcp.server"];
  const mcp = {
    server_name: server,
    tool_name: span.name,
    input_arguments: input,
    output_content: output,
    output_is_error: span.status && span.status === "error"
  };
  return {
    span_type: server ? "MCP" : isRetrieval(span) ? "retrieval" : TYPES3[span.type],
    ...prefixed("call.", { "kwargs.input": input, return: output, error }),
    ...server ? prefixed("mcp.", mcp) : {}
  };
}
var trulensDialect = {
  attributes(span, batch) {
    const { usage: usage2, costUsd } = ownFigures(span);
    const inputId = span.turnId ?? span.traceId;
    return {
      ...prefixed(PREFIX, {
        ...appOf(batch),
        record_id: `${batch.app}:${batch.session}:${inputId}`,
        conversation_id: batch.session,
        "run.name": batch.resource[`${PREFIX}run.name`] ?? batch.session,
        input_id: inputId,
        input_records_count: 1,
        "call.function": span.name,
        ...call7(span, batch),
        "cost.model": span.model,
        "cost.num_tokens": totalTokens(usage2),
        "cost.num_prompt_tokens": usage2?.input,
        "cost.num_completion_tokens": usage2?.output,
        "cost.cost": costUsd,
        "cost.cost_currency": costUsd === void 0 ? void 0 : "USD",
        "coding_agent.client": batch.app
      }),
      "coding_agent.thinking": span.content?.response && span.content.thinking,
      ...plainLabels(batch),
      ...repoAttributes(span)
    };
  },
  resource: (batch) => prefixed(PREFIX, appOf(batch))
};

// lib/delivery/outcome.ts
function blocked(problem, status2) {
  const error = `error=${JSON.stringify(problem)}`;
  return { kind: "retry", lasting: true, problem, detail: status2 ? `${status2} ${error}` : error };
}
var Blocked = class extends Error {
};
function httpOutcome(status2, retryAfter = "") {
  const detail = `http=${status2}`;
  if (status2 >= 200 && status2 < 300) return { kind: "delivered", detail };
  if ([400, 413, 422].includes(status2)) return { kind: "refused", detail };
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1e3 : Date.parse(retryAfter) - Date.now();
  const lasting = status2 < 500 && status2 !== 408 && status2 !== 429;
  return { kind: "retry", detail, lasting, afterMs: ms > 0 ? ms : void 0 };
}

// lib/destinations/trulens/sql.ts
function storableJson(value) {
  return JSON.stringify(value).replace(
    /\\(u0000|ud[89a-f]..|\\)/g,
    (escape) => escape === "\\\\" ? escape : "\uFFFD"
  );
}
function literal(value) {
  const text2 = typeof value === "string" ? value.replaceAll("\0", "") : storableJson(value);
  return `'${text2.replaceAll("'", "''")}'`;
}
function insert(table2, row) {
  const columns3 = Object.keys(row).map((column) => `"${column}"`);
  return `INSERT INTO ${table2} (${columns3}) VALUES (${Object.values(row).map(literal)}) ON CONFLICT DO NOTHING;`;
}
var decimal = (hex2) => hex2 ? BigInt(`0x${hex2}`).toString() : "";
function localTime(given) {
  const ms = Math.min(Math.max(given, 0), 9e12);
  const shifted = new Date(ms - new Date(ms).getTimezoneOffset() * 6e4);
  return shifted.toISOString().replace("T", " ").replace("Z", "000");
}
function eventRow(span, batch, destination) {
  const parent = isRecordRoot(span, batch) ? "" : decimal(span.parentSpanId);
  const status2 = span.status === "error" ? "STATUS_CODE_ERROR" : "STATUS_CODE_UNSET";
  return {
    event_id: decimal(span.spanId),
    record: { name: span.name, kind: "SPAN_KIND_TRULENS", parent_span_id: parent, status: status2 },
    record_attributes: attributesOf(span, batch, destination),
    record_type: "SPAN",
    resource_attributes: resourceOf(batch, destination),
    start_timestamp: localTime(span.start),
    timestamp: localTime(span.end),
    trace: { span_id: decimal(span.spanId), trace_id: decimal(span.traceId), parent_id: parent }
  };
}
function toSql(batches, destination) {
  const inserts = batches.flatMap((batch) => {
    const app2 = appOf(batch);
    return [
      // The dashboard lists only apps that have a row, and fails on one without tags.
      insert("trulens_apps", { ...app2, app_json: { ...app2, metadata: {}, tags: "" } }),
      ...batch.spans.map((span) => insert("trulens_events", eventRow(span, batch, destination)))
    ];
  });
  return ["SELECT 1 FROM trulens_apps, trulens_events LIMIT 0;", "BEGIN;", ...inserts, "COMMIT;"].join("\n");
}

// lib/destinations/trulens/database.ts
var WRITTEN = { kind: "delivered", detail: "stored" };
var NOT_CREATED = "TruLens has not created this database yet. In Python, run: from trulens.core import TruSession; TruSession(database_url='<your TRULENS_DATABASE_URL>')";
var BUSY_MS = 2e3;
function writeSqlite(file, sql) {
  process.removeAllListeners("warning");
  const sqlite = process.getBuiltinModule("node:sqlite");
  if (!sqlite) return blocked(`SQLite needs Node 22.13 or later, and this is ${process.version}. Use a newer Node.`);
  if (!fs.existsSync(file)) return blocked(NOT_CREATED);
  let database;
  try {
    database = new sqlite.DatabaseSync(file);
    database.exec(`PRAGMA busy_timeout = ${BUSY_MS};
${sql}`);
    return WRITTEN;
  } catch (error) {
    const { errstr = errorCode(error) } = error;
    if (errorMessage(error).startsWith("no such table")) return blocked(NOT_CREATED);
    if (errstr?.includes("locked")) return { kind: "retry", detail: "error=database-locked" };
    return blocked(`SQLite cannot write to this file (${errstr}). Check TRULENS_DATABASE_URL.`);
  } finally {
    database?.close();
  }
}
function psqlOutcome(stderr) {
  const [, state] = /^[^\n]*: {2}([\dA-Z]{5})$/m.exec(stderr) ?? [];
  if (state === "42P01") return blocked(NOT_CREATED);
  if (state && /^(22|54)/.test(state)) return { kind: "refused", detail: `sqlstate=${state}` };
  if (state) return blocked(`PostgreSQL refused the write (SQLSTATE ${state}). Check the user's rights on the tables.`);
  return blocked(`${stderr.split("\n")[0]?.slice(0, 200)}. Check TRULENS_DATABASE_URL.`);
}
function namelessFile(folder6, text2) {
  const file = path.join(folder6, `${Math.random()}.tmp`);
  makeFolder(folder6);
  const descriptor = fs.openSync(file, "wx+", PRIVATE_FILE);
  fs.unlinkSync(file);
  fs.writeSync(descriptor, text2, 0);
  return descriptor;
}
async function writePostgres({ target, settings }, sql) {
  const { PATH, APPDATA, SystemRoot } = settings.env;
  const flags = ["--no-psqlrc", "--no-password", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=sqlstate"];
  const env = { PATH, APPDATA, SystemRoot, HOME: settings.home, PGPASSWORD: target.password, PGCLIENTENCODING: "UTF8" };
  const lines2 = Object.entries(target.secretParameters ?? {}).map((pair) => pair.join("="));
  if (lines2[0] && (IS_WINDOWS || /[?&]service=/.test(target.endpoint) || /[\r\n]/.test(lines2.join()))) {
    return blocked("Move sslpassword and the like from TRULENS_DATABASE_URL to a service in pg_service.conf.");
  }
  const service = lines2[0] ? [namelessFile(settings.stateFolder, ["[hook]", ...lines2, ""].join("\n"))] : [];
  const psql = process.getBuiltinModule("node:child_process").spawn("psql", [...flags, `--dbname=${target.endpoint}`], {
    env: lines2[0] ? { ...env, PGSERVICE: "hook", PGSERVICEFILE: "/dev/fd/3" } : env,
    stdio: ["pipe", "ignore", "pipe", ...service],
    cwd: settings.home,
    signal: AbortSignal.timeout(Math.ceil(settings.timeoutMs)),
    windowsHide: true
  });
  service.forEach((descriptor) => fs.closeSync(descriptor));
  let stderr = "";
  psql.stderr?.on("data", (chunk) => stderr += chunk);
  psql.stdin?.on("error", () => void 0).end(`SET standard_conforming_strings = on;
${sql}
`);
  try {
    const [code] = await process.getBuiltinModule("node:events").once(psql, "close");
    return code === 0 ? WRITTEN : psqlOutcome(stderr);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return blocked("psql was not found. Install it in a folder on PATH.");
    return { kind: "retry", detail: `error=${psql.killed ? "timeout" : errorCode(error)}` };
  }
}
async function writeToDatabase(shipment) {
  const { batches, destination, target, dump } = shipment;
  const sql = toSql(batches, destination);
  const isPostgres = target.endpoint.startsWith("postgresql://");
  const outcome2 = isPostgres ? await writePostgres(shipment, sql) : writeSqlite(target.endpoint, sql);
  if (outcome2.kind !== "retry") dump(encodeJson(batches, destination));
  return outcome2;
}

// lib/destinations/trulens/index.ts
var URL_SETTING = "TRULENS_DATABASE_URL";
var NAME_SETTINGS = {
  "ai.observability.app_name": "TRULENS_APP_NAME",
  "ai.observability.app_version": "TRULENS_APP_VERSION",
  "ai.observability.run.name": "TRULENS_RUN_NAME"
};
var NAME_ASKS = Object.values(NAME_SETTINGS).map((setting) => ({ setting, optional: true }));
function trulensNames(group) {
  return Object.fromEntries(Object.entries(NAME_SETTINGS).map(([key, setting]) => [key, group.text(setting)]));
}
var ADDRESS = /^(?:(?![^@]*(?:\]|:\d+)(?:\/[^@]*)?\?[\w%]+=)([^:/?]*)(?::([^@]*(?:@[^@/?]*)*))?@)?([^?]*)\??(.*)/s;
var SECRET_PARAMETER = /password|secret|token|_key$/i;
function postgres(address, group) {
  const { unescape } = process.getBuiltinModule("node:querystring");
  const [, user2, inUrl = "", place2, query = ""] = ADDRESS.exec(address) ?? [];
  const hidden = {};
  const secrets = [inUrl];
  const isPublic = (parameter) => {
    const [name = "", value = ""] = parameter.split(/=(.*)/s);
    if (!SECRET_PARAMETER.test(unescape(name))) return true;
    hidden[unescape(name)] = unescape(value);
    secrets.push(value, unescape(value));
    return false;
  };
  const others = query.split("&").filter(isPublic).join("&");
  const { password: inQuery, ...secretParameters } = hidden;
  const password = unescape(inUrl) || inQuery || group.text("PGPASSWORD");
  return {
    endpoint: `postgresql://${user2 ? `${user2.replaceAll("@", "%40")}@` : ""}${place2}${others && `?${others}`}`,
    password,
    secretParameters,
    secrets: [...secrets, password ?? ""]
  };
}
var trulens = {
  name: "trulens",
  dialect: trulensDialect,
  scope: "turn",
  asks: [{ setting: URL_SETTING, secret: true }, ...NAME_ASKS],
  target(settings) {
    const group = groupOf(settings, [URL_SETTING]);
    const url = group.text(URL_SETTING);
    if (!url) return missingFrom(group, [URL_SETTING]);
    const common = { account: "", resource: trulensNames(group) };
    const [, kind, address = ""] = /^(sqlite|postgres)(?:ql)?(?:\+\w+)?:\/\/(.*)/s.exec(url) ?? [];
    if (kind === "postgres") return { ...common, ...postgres(address, group) };
    const file = address.replace(/^\/|\?.*/g, "").replace(/^~(?=[\\/])/, () => settings.home);
    if (kind && path.isAbsolute(file)) return { ...common, endpoint: file };
    return `${URL_SETTING} must be sqlite:////absolute/path (four slashes) or postgresql://user:password@host/database`;
  },
  send: writeToDatabase
};
var trulens_default = trulens;

// lib/destinations/snowflake/index.ts
var NAMES2 = ["SNOWFLAKE_GATEWAY_URL", "SNOWFLAKE_PAT"];
var snowflake = {
  name: "snowflake",
  dialect: trulensDialect,
  scope: "turn",
  asks: [
    ...NAMES2.map((setting) => ({ setting, secret: setting.endsWith("_PAT") })),
    ...NAME_ASKS,
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target(settings) {
    const group = groupOf(settings, NAMES2);
    const [gateway, token] = NAMES2.map((name) => group.text(name));
    if (!gateway || !token) return missingFrom(group, NAMES2);
    return {
      endpoint: urlUnder(gateway, "/telemetry/v1/traces"),
      // The URL names the account, so a token renewed in its file keeps the queue. Two environments may be two users.
      account: group.all[0]?.file ?? token,
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token],
      protocol: "http/protobuf",
      resource: trulensNames(group)
    };
  }
};
var snowflake_default = snowflake;

// lib/destinations/index.ts
var DESTINATIONS = Object.values(all_exports2);
var destinationNames = DESTINATIONS.map(({ name }) => name);
function findDestination(name) {
  return DESTINATIONS.find((destination) => destination.name === name);
}

// lib/state/folders.ts
var STATE_FORMAT = "v1";
function stateRoot(settings) {
  return path.join(settings.stateFolder, STATE_FORMAT);
}
function routesFolder(settings) {
  return path.join(stateRoot(settings), "routes");
}
function openState(settings) {
  for (const folder6 of [settings.stateFolder, stateRoot(settings)]) {
    const stats = fs.statSync(folder6, { throwIfNoEntry: false });
    if (!stats) makeFolder(folder6);
    else if (process.getuid && stats.uid !== process.getuid()) throw new Error(`${folder6} belongs to another user`);
  }
}
function readSalt(settings) {
  const file = path.join(stateRoot(settings), "salt");
  if (!fs.existsSync(file)) {
    const draft = `${file}.${process.pid}.tmp`;
    fs.writeFileSync(draft, crypto.randomUUID(), { mode: PRIVATE_FILE });
    try {
      fs.linkSync(draft, file);
    } catch (error) {
      if (errorCode(error) !== "EEXIST") fs.copyFileSync(draft, file);
    }
    fs.unlinkSync(draft);
  }
  return fs.readFileSync(file, "utf8");
}
function problemFile(settings) {
  return path.join(stateRoot(settings), "hook-problem.json");
}
function readHookProblem(settings) {
  return readJson(problemFile(settings));
}
function writeHookProblem(settings, message3) {
  openState(settings);
  replaceFile(problemFile(settings), JSON.stringify({ at: Date.now(), message: message3 }));
}

// lib/state/routes.ts
var SETTING = "FI_HOOK_DESTINATION";
function chosenNames({ sources, dryRun, options }) {
  const names = splitList(sources.text(SETTING)?.toLowerCase());
  const hasKeys = sources.text("FI_API_KEY") && sources.text("FI_SECRET_KEY");
  if (names.length === 0) return new Set(hasKeys || dryRun && options.dumpFile ? ["futureagi"] : []);
  return new Set(names.map((name) => name !== "auto" ? name : hasKeys ? "futureagi" : "local"));
}
function routesOf(settings, problems = []) {
  const { dryRun } = settings;
  const routes = [];
  for (const name of chosenNames(settings)) {
    const destination = findDestination(name);
    const target = destination?.target(settings);
    if (!destination || !target) problems.push(`${SETTING} must be auto or a list of ${destinationNames.join(", ")}`);
    else if (typeof target === "string") problems.push(`${name}: ${target}`);
    else {
      const id2 = `${name}-${dryRun ? "dry-" : ""}${fingerprint(`${target.endpoint} ${target.account}`)}`;
      routes.push({ id: id2, folder: path.join(routesFolder(settings), id2), destination, target, dryRun });
    }
  }
  return routes;
}

// lib/delivery/connect.ts
var hostOf = (url) => url.hostname.replace(/^\[|\]$/g, "");
var portOf = (url) => Number(url.port) || (url.protocol === "https:" ? 443 : 80);
function basicAuth(header, { username, password }) {
  const credentials = process.getBuiltinModule("node:querystring").unescape(`${username}:${password}`);
  return username || password ? { [header]: `Basic ${Buffer.from(credentials).toString("base64")}` } : {};
}
function readPem(file) {
  try {
    return file && fs.readFileSync(file, "utf8");
  } catch (error) {
    throw new Blocked(`${file} cannot be read (${errorCode(error)}). Give the full path of a PEM file.`);
  }
}
function tlsOptions(url, { onlyCa, extraCa, builtInRoots, clientCertificate, clientKey }) {
  const extra = readPem(extraCa);
  const { rootCertificates } = process.getBuiltinModule("node:tls");
  const host = hostOf(url);
  return {
    host,
    servername: process.getBuiltinModule("node:net").isIP(host) ? void 0 : host,
    ca: readPem(onlyCa) ?? (extra || builtInRoots ? rootCertificates.concat(extra || []) : void 0),
    cert: readPem(clientCertificate),
    key: readPem(clientKey ?? clientCertificate),
    // Whatever NODE_TLS_REJECT_UNAUTHORIZED says for the user's own programs.
    rejectUnauthorized: true
  };
}
async function ready(socket, event, signal) {
  signal.addEventListener("abort", () => socket.destroy());
  socket.on("error", () => void 0);
  await process.getBuiltinModule("node:events").once(socket, event, { signal });
  return socket;
}
async function open(call8, alpn = "http/1.1", tunnel) {
  const { url, network, signal } = call8;
  const secure = url.protocol === "https:" && tlsOptions(url, network);
  const net = process.getBuiltinModule("node:net");
  const socket = tunnel ?? await ready(net.connect(portOf(url), hostOf(url)), "connect", signal);
  if (!secure) return socket;
  const tls = process.getBuiltinModule("node:tls");
  return ready(tls.connect({ ...secure, socket, ALPNProtocols: [alpn] }), "secureConnect", signal);
}

// lib/delivery/protobuf.ts
var WIRE = { varint: 0, eightBytes: 1, sized: 2 };
var ANY_VALUE = {
  stringValue: [1, "string"],
  boolValue: [2, "varint"],
  intValue: [3, "varint"],
  doubleValue: [4, "double"]
};
ANY_VALUE.arrayValue = [5, { values: [1, ANY_VALUE] }];
var KEY_VALUE = { key: [1, "string"], value: [2, ANY_VALUE] };
var IDS = { traceId: [1, "hex"], spanId: [2, "hex"] };
var SPAN = {
  ...IDS,
  parentSpanId: [4, "hex"],
  name: [5, "string"],
  kind: [6, "varint"],
  startTimeUnixNano: [7, "fixed64"],
  endTimeUnixNano: [8, "fixed64"],
  attributes: [9, KEY_VALUE],
  links: [13, IDS],
  status: [15, { message: [2, "string"], code: [3, "varint"] }]
};
var SCOPE_SPANS = { scope: [1, { name: [1, "string"], version: [2, "string"] }], spans: [2, SPAN] };
var REQUEST = {
  resourceSpans: [1, { resource: [1, { attributes: [1, KEY_VALUE] }], scopeSpans: [2, SCOPE_SPANS] }]
};
function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}
function encodeField(field2, type, value) {
  const head = (wire, ...rest) => Buffer.from([...varint(field2 * 8 + wire), ...rest]);
  if (type === "varint") return [head(WIRE.varint, ...varint(value))];
  if (type === "fixed64" || type === "double") {
    const bytes2 = Buffer.alloc(8);
    if (type === "double") bytes2.writeDoubleLE(value);
    else bytes2.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
    return [head(WIRE.eightBytes), bytes2];
  }
  const bytes = typeof type === "object" ? encode(type, value) : Buffer.from(value, type === "hex" ? "hex" : "utf8");
  return [head(WIRE.sized, ...varint(bytes.length)), bytes];
}
function encode(message3, value) {
  const fields2 = Object.entries(message3).flatMap(
    ([name, [field2, type]]) => [value[name] ?? []].flat().flatMap((item) => encodeField(field2, type, item))
  );
  return Buffer.concat(fields2);
}
function encodeProtobuf(request) {
  return encode(REQUEST, request);
}
function numberAt(bytes, [wanted, ...rest]) {
  let at = 0;
  const next = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (at < bytes.length) {
    const [tag, value] = [next(), next()];
    const isWanted = tag >> 3 === wanted;
    if (tag % 8 === WIRE.varint) {
      if (isWanted && rest.length === 0) return value;
    } else if (tag % 8 !== WIRE.sized) break;
    else if (isWanted) return numberAt(bytes.subarray(at, at + value), rest);
    else at += value;
  }
  return 0;
}
function rejectedIn(reply2) {
  return numberAt(reply2, [1, 1]);
}

// lib/delivery/proxy.ts
var LOOPBACK = "localhost,127.0.0.0/8,::1";
function isInSubnet(host, entry) {
  const { BlockList, isIP } = process.getBuiltinModule("node:net");
  const [address = "", bits] = entry.split("/");
  if (isIP(host) !== isIP(address)) return false;
  const [family, width] = isIP(host) === 4 ? ["ipv4", 32] : ["ipv6", 128];
  if (bits !== void 0 && !(/^\d+$/.test(bits) && Number(bits) <= width)) return false;
  const subnet = new BlockList();
  subnet.addSubnet(address, Number(bits ?? width), family);
  return subnet.check(host, family);
}
function exempts(entry, url) {
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(entry) ?? [];
  const name = (bracketed ?? plain ?? entry).replace(/^\*?\./, "");
  if (!name || port && Number(port) !== portOf(url)) return false;
  if (name === "*") return true;
  const host = hostOf(url);
  return process.getBuiltinModule("node:net").isIP(host) ? isInSubnet(host, name) : `.${host}`.endsWith(`.${name}`);
}
function proxyFor(url, { httpsProxy, httpProxy, noProxy = "" }) {
  const [setting, value] = url.protocol === "https:" ? ["HTTPS_PROXY", httpsProxy] : ["HTTP_PROXY", httpProxy];
  const exceptions = `${LOOPBACK},${noProxy}`.toLowerCase().split(/[\s,]+/);
  if (!value || exceptions.some((entry) => exempts(entry, url))) return void 0;
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Blocked(`${setting} must be an http:// or https:// URL, with a percent-encoded password.`);
}
async function connectThrough(proxy, call8, alpn) {
  const { url, network, signal } = call8;
  const { extraCa, builtInRoots } = network;
  const socket = await open({ url: proxy, network: { extraCa, builtInRoots }, signal }).catch((error) => {
    if (error instanceof Blocked || signal.aborted) throw error;
    throw Object.assign(error, { code: `proxy-${errorCode(error)}` });
  });
  const proxyHeaders = basicAuth("Proxy-Authorization", proxy);
  if (url.protocol === "http:" && !alpn) return { socket, proxyHeaders };
  const authority = `${url.hostname}:${portOf(url)}`;
  const request = process.getBuiltinModule("node:http").request({
    method: "CONNECT",
    path: authority,
    headers: { Host: authority, ...proxyHeaders },
    createConnection: () => socket
  });
  request.on("error", () => void 0).end();
  const { once } = process.getBuiltinModule("node:events");
  const [{ statusCode = 0 }, , head] = await once(request, "connect", { signal });
  if (statusCode >= 500) throw Object.assign(new Error(), { code: `proxy-${statusCode}` });
  if (statusCode !== 200) {
    throw new Blocked(`The proxy refused the connection (${statusCode}). Check its credentials, or set NO_PROXY.`);
  }
  if (head.length > 0) socket.unshift(head);
  return { socket: await open(call8, alpn, socket) };
}

// lib/delivery/exchange.ts
var MAX_REPLY_BYTES = 64 * 1024;
async function withDeadline(target, settings, action) {
  if (target.blocked) return blocked(target.blocked);
  if (!/^https?:\/\//i.test(target.endpoint) || !URL.canParse(target.endpoint)) {
    return { ...blocked("The address must be an http:// or https:// URL."), detail: "error=not-an-http-url" };
  }
  const url = new URL(target.endpoint);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), target.timeoutMs ?? settings.timeoutMs);
  try {
    const headers = { ...basicAuth("authorization", url), ...target.headers };
    const network = { ...networkOf(settings), ...target.network };
    return await action({ url, headers, network, signal: deadline.signal });
  } catch (error) {
    if (error instanceof Blocked) return blocked(error.message);
    const code = deadline.signal.aborted ? "timeout" : errorCode(error) ?? "internal";
    if (/INVALID_(CHAR|HTTP_TOKEN)/.test(code)) return blocked("A key or header holds a character that HTTP forbids.");
    return { kind: "retry", detail: `error=${code}` };
  } finally {
    clearTimeout(timer);
    deadline.abort();
  }
}
async function connect(call8, alpn) {
  const proxy = proxyFor(call8.url, call8.network);
  return proxy ? connectThrough(proxy, call8, alpn) : { socket: await open(call8, alpn) };
}
function readReply(stream) {
  const chunks = [];
  let size = 0;
  return new Promise((resolve) => {
    const done = () => resolve(Buffer.concat(chunks));
    stream.on("error", done).on("end", done).on("close", done);
    stream.on("data", (chunk) => {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_REPLY_BYTES) stream.destroy();
    });
  });
}
async function exchange(call8, body) {
  const { url, signal } = call8;
  const { socket, proxyHeaders } = await connect(call8);
  const request = process.getBuiltinModule("node:http").request({
    method: body ? "POST" : "GET",
    path: (proxyHeaders ? url.origin : "") + url.pathname + url.search,
    headers: {
      host: url.host,
      "user-agent": "hook-to-otlp",
      ...call8.headers,
      ...proxyHeaders,
      ...body && { ...body.headers, "content-length": body.bytes.length }
    },
    createConnection: () => socket
  });
  body?.leaving();
  request.on("error", () => void 0).end(body?.bytes);
  const [reply2] = await process.getBuiltinModule("node:events").once(request, "response", { signal });
  const outcome2 = httpOutcome(reply2.statusCode ?? 0, reply2.headers["retry-after"]);
  if (reply2.statusCode === 407) return blocked("The proxy needs credentials. Put them in its URL.", outcome2.detail);
  if (outcome2.kind !== "delivered") return outcome2;
  const type = reply2.headers["content-type"] ?? "";
  if (type.includes("html")) return { kind: "retry", detail: `${outcome2.detail} error=web-page`, lasting: true };
  const bytes = await readReply(reply2);
  const rejectedSpans = type.includes("protobuf") ? rejectedIn(bytes) : Number(object(object(unwrap(bytes.toString())).partialSuccess).rejectedSpans) || 0;
  return { ...outcome2, rejectedSpans };
}

// lib/delivery/grpc.ts
var METHOD = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
var FRAME_HEAD_BYTES = 5;
var CODE = { ok: 0, invalidArgument: 3, resourceExhausted: 8 };
var PASSING_FAILURES = [1, 4, 8, 10, 11, 14, 15];
var RETRY_SECONDS = [3, 2, 1, 1];
function outcomeOf2(headers, reply2) {
  const code = Number(headers["grpc-status"]);
  const detail = `grpc=${code}`;
  if (code === CODE.ok)
    return { kind: "delivered", detail, rejectedSpans: rejectedIn(reply2.subarray(FRAME_HEAD_BYTES)) };
  const isTooLarge = code === CODE.resourceExhausted && /large|exceeds.*size/i.test(headers["grpc-message"] ?? "");
  if (code === CODE.invalidArgument || isTooLarge) return { kind: "refused", detail };
  const afterMs = numberAt(Buffer.from(headers["grpc-status-details-bin"] ?? "", "base64"), RETRY_SECONDS) * 1e3;
  return { kind: "retry", detail, afterMs, lasting: !PASSING_FAILURES.includes(code) };
}
async function exportOverGrpc(call8, body) {
  const { socket } = await connect(call8, "h2");
  const session2 = process.getBuiltinModule("node:http2").connect(call8.url.origin, { createConnection: () => socket });
  const close2 = () => session2.destroy();
  session2.on("error", close2);
  call8.signal.addEventListener("abort", close2);
  const encoding = body.headers["content-encoding"];
  const stream = session2.request({
    ...call8.headers,
    ":method": "POST",
    ":path": METHOD,
    "content-type": "application/grpc",
    "grpc-encoding": encoding,
    te: "trailers"
  });
  const headers = {};
  for (const event of ["response", "trailers"]) stream.on(event, (more) => Object.assign(headers, more));
  const head = Buffer.alloc(FRAME_HEAD_BYTES, encoding ? 1 : 0);
  head.writeUInt32BE(body.bytes.length, 1);
  body.leaving();
  stream.end(Buffer.concat([head, body.bytes]));
  const reply2 = await readReply(stream);
  if ("grpc-status" in headers) return outcomeOf2(headers, reply2);
  const status2 = headers[":status"] ? `http=${headers[":status"]} ` : "";
  return { kind: "retry", detail: `${status2}error=${call8.signal.aborted ? "timeout" : "no-grpc-reply"}` };
}

// lib/delivery/http.ts
var NO_SPANS = '{"resourceSpans":[{"resource":{"attributes":[]},"scopeSpans":[]}]}';
function post({ target, settings, dump }, json, protocol) {
  return withDeadline(target, settings, (call8) => {
    const isJson = protocol === "http/json";
    const bytes = isJson ? Buffer.from(json) : encodeProtobuf(JSON.parse(json));
    const body = {
      bytes: target.gzip ? process.getBuiltinModule("node:zlib").gzipSync(bytes) : bytes,
      headers: {
        "content-type": isJson ? "application/json" : "application/x-protobuf",
        ...target.gzip && { "content-encoding": "gzip" }
      },
      leaving: () => dump(json)
    };
    return protocol === "grpc" ? exportOverGrpc(call8, body) : exchange(call8, body);
  });
}
function jsonRefused({ protocolSetting: setting }, detail) {
  const problem = "The endpoint refuses JSON.";
  if (!setting) return blocked(`${problem} Only the otlp destination can send it protobuf.`, detail);
  const remedy = { [setting]: "http/protobuf" };
  return { ...blocked(`${problem} Set ${setting}=http/protobuf`, detail), problem, remedy };
}
async function explain(refusal, shipment, protocol) {
  const { detail } = refusal;
  const again = await post(shipment, NO_SPANS, protocol);
  if (again.kind === "delivered") return refusal;
  if (again.detail !== detail) return again.kind === "retry" ? again : refusal;
  if (protocol === "http/json") {
    const other = detail === "http=415" ? void 0 : await post(shipment, NO_SPANS, "http/protobuf");
    if (other?.kind === "retry" && !other.lasting) return other;
    if (!other || other.kind === "delivered") return jsonRefused(shipment.target, detail);
  }
  if (detail === "http=400") return refusal;
  return blocked("The endpoint refuses every request. Check the headers and encoding that it needs.", detail);
}
async function postOtlp(shipment) {
  const { batches, destination, target } = shipment;
  const { protocol = "http/json", protocolSetting } = target;
  const request = batches.length === 0 && protocolSetting ? NO_SPANS : encodeJson(batches, destination);
  const outcome2 = await post(shipment, request, protocol);
  return /^http=(400|415|422)$/.test(outcome2.detail) ? explain(outcome2, shipment, protocol) : outcome2;
}

// lib/state/outbox.ts
var MAX_AGE_MS = 14 * 24 * 60 * 60 * 1e3;
var MAX_QUEUE_BYTES = 256 * 1024 * 1024;
var MAX_BATCH = { spans: 500, bytes: 1024 * 1024 };
function parcelsIn(routeFolder, shelf) {
  return namesIn(path.join(routeFolder, shelf)).sort().flatMap((name) => {
    const [, createdAt, serial, spans, bytes] = /^(\d+)-(\w+)-(\d+)-(\d+)\.json$/.exec(name) ?? [];
    if (!serial) return [];
    return {
      file: `${shelf}/${name}`,
      createdAt: Number(createdAt),
      serial,
      spans: Number(spans),
      bytes: Number(bytes)
    };
  });
}
function countSpans(parcels) {
  return parcels.reduce((sum, { spans }) => sum + spans, 0);
}
function pack(batch, createdAt, serial, split = false) {
  const text2 = JSON.stringify(batch);
  const spans = batch.spans.length;
  const bytes = Buffer.byteLength(text2);
  if (spans === 1 || !split && spans <= MAX_BATCH.spans && bytes <= MAX_BATCH.bytes) {
    return [[{ file: `outbox/${createdAt}-${serial}-${spans}-${bytes}.json`, createdAt, serial, spans, bytes }, text2]];
  }
  const halves = [batch.spans.slice(0, spans >> 1), batch.spans.slice(spans >> 1)];
  return halves.flatMap((half, index) => pack({ ...batch, spans: half }, createdAt, serial + index));
}

// lib/sender/courier.ts
var BACKOFF = { firstMs: 500, longestMs: 6e4 };
var LONGEST_RETRY_AFTER_MS = 15 * 60 * 1e3;
var TRACES_REMEMBERED = 20;
function canEncode(batches, { destination }) {
  try {
    encodeJson(batches, destination);
    return true;
  } catch {
    return false;
  }
}
var Courier = class {
  constructor(folder6, prepare) {
    this.folder = folder6;
    this.prepare = prepare;
    this.queue = parcelsIn(folder6, "outbox");
  }
  folder;
  prepare;
  queue;
  retryAt = 0;
  /** Set while delivery is failing. */
  failure;
  failures = 0;
  /** Halved on each refusal, to find the span at fault. */
  maxParcels = Infinity;
  add(parcels) {
    for (const parcel of parcels) this.queue.push(parcel);
  }
  reload() {
    this.queue = parcelsIn(this.folder, "outbox");
  }
  isDue(now) {
    return now >= this.retryAt || this.retryAt - now > LONGEST_RETRY_AFTER_MS;
  }
  backOff(failure) {
    const backoffMs = Math.min(BACKOFF.firstMs * 2 ** this.failures++, BACKOFF.longestMs) * (0.75 + Math.random() / 2);
    this.retryAt = Date.now() + Math.max(backoffMs, Math.min(failure.afterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    this.failure = failure;
  }
  /** Drops the oldest parcels that are past the age or size limit, and counts them. */
  enforceLimits(now) {
    let bytes = 0;
    const all = [...parcelsIn(this.folder, "refused"), ...this.queue];
    const dropped = all.reverse().filter((parcel) => (bytes += parcel.bytes) > MAX_QUEUE_BYTES || now - parcel.createdAt > MAX_AGE_MS);
    if (dropped.length > 0) this.drop(dropped, "the queue reached its age or size limit");
  }
  /** Makes one request. */
  async deliver(route, settings) {
    const { parcels, batches } = this.load();
    const [first] = batches;
    if (!first) return;
    const combined = combine(batches);
    const outcome2 = await this.send(combined, route, settings, first.options);
    const spans = combined.reduce((sum, batch) => sum + batch.spans.length, 0);
    log(first.options.logFile, `request destination=${route.destination.name} spans=${spans} ${outcome2.detail}`);
    if (outcome2.kind === "retry") this.backOff(outcome2);
    else {
      this.failure = void 0;
      this.failures = 0;
      if (outcome2.kind === "refused") this.isolate(parcels);
      else {
        this.discard(parcels);
        this.maxParcels *= 2;
      }
    }
    updateHealth(this.folder, (health) => this.report(health, outcome2, combined, route));
  }
  /** The next parcels that fit in one request and share a dump and a log. */
  load() {
    const parcels = [];
    const batches = [];
    let [spans, bytes] = [0, 0];
    for (const parcel of this.queue.slice(0, Math.min(this.maxParcels, MAX_BATCH.spans))) {
      const first = batches[0]?.options;
      if (first && (spans + parcel.spans > MAX_BATCH.spans || bytes + parcel.bytes > MAX_BATCH.bytes)) break;
      const batch = this.read(parcel);
      if (!batch) {
        this.drop([parcel], "a queued file was damaged");
        continue;
      }
      if (first && (first.dumpFile !== batch.options.dumpFile || first.logFile !== batch.options.logFile)) break;
      parcels.push(parcel);
      batches.push(batch);
      spans += parcel.spans;
      bytes += parcel.bytes;
    }
    return { parcels, batches };
  }
  /** Undefined if the file is damaged. */
  read(parcel) {
    const batch = readJson(path.join(this.folder, parcel.file));
    try {
      return batch?.spans.length ? this.prepare(batch, parcel) : void 0;
    } catch {
      return void 0;
    }
  }
  async send(batches, route, settings, { dumpFile, logFile }) {
    const { destination, target } = route;
    const dump = (body) => {
      if (!dumpFile) return;
      try {
        if (fs.statSync(dumpFile, { throwIfNoEntry: false })?.isFile()) fs.chmodSync(dumpFile, PRIVATE_FILE);
        appendLine(dumpFile, body);
      } catch (error) {
        const message3 = `the dump file cannot be written: ${errorMessage(error)}`;
        log(logFile, "sender", { error: message3 });
        updateHealth(this.folder, (health) => health.lastError = { at: Date.now(), message: message3 });
      }
    };
    try {
      if (!route.dryRun) return await (destination.send ?? postOtlp)({ batches, destination, target, settings, dump });
      dump(encodeJson(batches, destination));
      return { kind: "delivered", detail: "dry-run" };
    } catch (error) {
      if (!canEncode(batches, route)) return { kind: "refused", detail: 'error="a span cannot be encoded"' };
      return { kind: "retry", detail: `error=${errorCode(error) ?? "internal"}`, lasting: true };
    }
  }
  /** Narrows a refusal down to one span, which is then kept aside so that the others can go. */
  isolate(parcels) {
    const [parcel, another] = parcels;
    this.maxParcels = Math.ceil(parcels.length / 2);
    if (!parcel || another) return;
    const file = path.join(this.folder, parcel.file);
    const batch = readJson(file);
    if (batch && batch.spans.length > 1) {
      const halves = pack(batch, parcel.createdAt, parcel.serial, true);
      const changes = new Map(halves.map(([half, text2]) => [half.file, text2]));
      commit(this.folder, changes.set(parcel.file, null));
      this.queue.splice(
        this.queue.findIndex(({ file: file2 }) => file2 === parcel.file),
        1,
        ...halves.map(([half]) => half)
      );
    } else if (batch) {
      makeFolder(path.join(this.folder, "refused"));
      fs.renameSync(file, path.join(this.folder, "refused", path.basename(file)));
      this.discard([parcel]);
    }
  }
  discard(parcels) {
    const gone = new Set(parcels.map(({ file }) => file));
    for (const { file } of parcels) remove(path.join(this.folder, file));
    this.queue = this.queue.filter((parcel) => !gone.has(parcel.file));
  }
  drop(parcels, reason) {
    this.discard(parcels);
    updateHealth(this.folder, (health) => {
      health.dropped += countSpans(parcels);
      health.lastError = { at: Date.now(), message: `${countSpans(parcels)} spans were dropped: ${reason}` };
    });
  }
  report(health, outcome2, batches, route) {
    const at = Date.now();
    health.endpoint = publicAddress(route.target.endpoint);
    health.failure = this.failure && { at, message: outcome2.detail, retryAt: this.retryAt };
    if (outcome2.kind !== "delivered") {
      health.lastError = { at, message: outcome2.detail };
      return;
    }
    if (outcome2.rejectedSpans) {
      health.dropped += outcome2.rejectedSpans;
      health.lastError = {
        at,
        message: `the backend rejected ${outcome2.rejectedSpans} spans of a request that it accepted`
      };
    }
    const traces = batches.flatMap(({ app: app2, spans }) => spans.map(({ traceId }) => ({ at, app: app2, traceId })));
    if ((outcome2.rejectedSpans ?? 0) >= traces.length) return;
    const newestLast = new Map([...health.delivered.reverse(), ...traces].map((trace2) => [trace2.traceId, trace2]));
    health.delivered = [...newestLast.values()].sort((a, b) => b.at - a.at).slice(0, TRACES_REMEMBERED);
  }
};

// lib/sender/identity.ts
function gitEmail() {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const git = spawnSync("git", ["config", "--global", "--includes", "user.email"], {
    encoding: "utf8",
    timeout: 3e3,
    windowsHide: true
  });
  return git.stdout?.trim() || void 0;
}
function accountName() {
  try {
    return process.getBuiltinModule("node:os").userInfo().username;
  } catch {
    return process.env.USER;
  }
}
function pseudonym() {
  const person = gitEmail()?.toLowerCase() ?? `${accountName()}@${process.getBuiltinModule("node:os").hostname()}`;
  return hashOf2("user", person).slice(0, 16);
}
var LOOK_UPS = /* @__PURE__ */ new Map([
  ["@os", accountName],
  ["@git-email", gitEmail],
  ["@hash", pseudonym]
]);
var found = /* @__PURE__ */ new Map();
function resolveUser(label2) {
  const name = label2?.toLowerCase() ?? "";
  const lookUp = LOOK_UPS.get(name);
  if (lookUp && !found.has(name)) found.set(name, lookUp());
  return lookUp ? found.get(name) : label2;
}

// lib/prices/pricer.ts
var MAX_BYTES2 = 32 * 1024 * 1024;
var TIER = /^(?:in|out)put_cost_per_token(_above_(\d+)(k?)_tokens)$/;
var known = /* @__PURE__ */ new Map();
function parsePrices(file) {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > MAX_BYTES2) throw new Error("it is not a regular file of under 32 MB");
  const list2 = unwrap(new TextDecoder().decode(fs.readFileSync(file)));
  if (!isObject(list2)) throw new Error("it is not a JSON object");
  const prices = new Map(Object.entries(list2).map(([name, rates]) => [name, object(rates)]));
  if ([...prices.values()].some((rates) => amount(rates.input_cost_per_token) !== void 0)) return prices;
  throw new Error("no model in it has a number as input_cost_per_token");
}
function readPrices(file) {
  try {
    return parsePrices(file);
  } catch (error) {
    const reason = errorCode(error) === "ENOENT" ? "no such file" : errorCode(error) ?? errorMessage(error);
    return `FI_HOOK_PRICES names ${file}, which cannot be used: ${reason}. No cost is estimated until it is a price list in LiteLLM's shape.`;
  }
}
function ratesOf(prices, model, provider) {
  const exact = provider && prices.get(`${provider}/${model}`) || prices.get(model);
  if (exact) return exact;
  const [, prefix, bare = ""] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  if (prefix) return prices.get(bare)?.litellm_provider === prefix ? prices.get(bare) : void 0;
  const [only, another] = provider ? [] : [...prices.keys()].filter((name) => name.endsWith(`/${model}`));
  return only && !another ? prices.get(only) : void 0;
}
function tierOf(rates, input) {
  let [passed, ending] = [0, ""];
  for (const key in rates) {
    const [, suffix = "", digits, k] = TIER.exec(key) ?? [];
    const limit = Number(digits) * (k ? 1e3 : 1);
    if (input > limit && limit > passed) [passed, ending] = [limit, suffix];
  }
  return ending;
}
function costOf(prices, { model, provider, usage: usage2 = {}, attributes: attributes2 = {}, callId }) {
  const rates = model && ratesOf(prices, model, provider);
  const { input, output, cacheRead = 0, cacheWrite = 0 } = usage2;
  if (!rates || rates.tiered_pricing || input === void 0 || output === void 0) return void 0;
  const tier = tierOf(rates, input);
  if (tier && callId === "") return void 0;
  const service = text(attributes2["coding_agent.service_tier"]);
  const keptAnHour = count(attributes2["coding_agent.usage.cache_write_1h_tokens"]) ?? 0;
  const { output_cost_per_token: outputRate, output_cost_per_reasoning_token: reasoningRate } = rates;
  const reasoning = (reasoningRate ?? outputRate) === outputRate ? 0 : usage2.reasoning ?? NaN;
  const tokens = {
    input_cost_per_token: input - cacheRead - cacheWrite,
    cache_read_input_token_cost: cacheRead,
    cache_creation_input_token_cost: cacheWrite - keptAnHour,
    cache_creation_input_token_cost_above_1hr: keptAnHour,
    output_cost_per_token: output - reasoning,
    output_cost_per_reasoning_token: reasoning
  };
  let cost = 0;
  for (const [key, used] of Object.entries(tokens)) {
    const rate = used === 0 ? 0 : amount(rates[key + tier + (service ? `_${service}` : "")]);
    if (rate === void 0 || !(used >= 0)) return void 0;
    cost += used * rate;
  }
  return Number(cost.toPrecision(12));
}
function pricer(file, complain) {
  if (!file) return void 0;
  let prices;
  const current = () => {
    const stats = fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : void 0;
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    let entry = known.get(file);
    if (entry?.stamp !== stamp) {
      known.set(file, entry = { stamp, prices: readPrices(file) });
      if (typeof entry.prices === "string") complain(entry.prices);
    }
    return entry.prices;
  };
  return (call8) => typeof (prices ??= current()) === "string" ? void 0 : costOf(prices, call8);
}

// lib/privacy/secret-patterns.ts
var LONG_TEXT = " ".repeat(1e3);
function compiled(pattern, text2 = "") {
  if (text2.length >= LONG_TEXT.length) return pattern;
  pattern.lastIndex = LONG_TEXT.length;
  pattern.test(LONG_TEXT);
  pattern.lastIndex = 0;
  return pattern;
}
function rangesOf(pattern, text2) {
  return Array.from(text2.matchAll(compiled(pattern, text2)), (match) => {
    const end = match.index + match[0].length;
    return [end - (match[1] ?? match[0]).length, end];
  });
}
var TOKENS = [
  ["sk- pk-lf- xai- pplx- nvapi- tvly- glpat- glrt- gldt- glptt- pypi- xapp- GOCSPX- AGE-SECRET-KEY-", "[\\w-]{20,}"],
  ["AIza github_pat_ lsv2_ sntrys_ sntryu_ sb_secret_ glsa_ dckr_pat_", "[\\w-]{20,}"],
  ["ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ gsk_ r8_ whsec_ shpat_ dop_v1_ lin_api_ ntn_ sbp_", "[A-Za-z0-9]{20}\\w*"],
  ["sk_live_ sk_test_ rk_live_ rk_test_", "\\w{10,}"],
  ["xox", "[a-z][-.][\\w.-]{10,}"],
  ["AKIA ASIA", "[A-Z0-9]{16,}"],
  ["eyJ SG. ya29. hvs.", "[\\w-]{16,}(?:\\.[\\w-]+)*"]
];
var TOKEN_START = "(?<=^|[^A-Za-z0-9]|%\\w\\w|\\\\u\\w{4}|\\[[\\d;]{0,12}m)";
function findSecrets(text2, lower) {
  const found2 = [];
  const look = (pattern, subject) => found2.push(rangesOf(pattern, subject));
  const has = (clue) => lower.includes(clue);
  const tokens = TOKENS.flatMap(
    ([prefixes, rest]) => prefixes.split(" ").flatMap((prefix) => text2.includes(prefix) ? prefix.replace(".", "\\.") + rest : [])
  );
  if (tokens.length) look(new RegExp(`${TOKEN_START}(?:${tokens.join("|")})`, "g"), text2);
  if (has("private key")) look(/-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{1,50}-----|$)/g, text2);
  if (has("hooks.slack.com") || has("/api/webhooks"))
    look(/(?:hooks\.slack\.com\\*\/[a-z]+|discord(?:app)?\.com\/api\/webhooks)\\*\/((?:\\*\/|[\w-])+)/g, lower);
  if (has("bearer ")) look(/bearer +(?=[a-z._-]{0,19}\d|[\w.-]{20})([\w.~+/=-]{6,})/g, lower);
  if (text2.includes("Basic ")) look(/Basic +(?=\w[a-z]{0,20}[A-Z\d])((?:[A-Za-z\d+/]{4}){2,}[A-Za-z\d+/=]*)/g, text2);
  if (has("://"))
    look(/:\\*\/\\*\/[^\s/:"[]*:(?!\d+[/?,']|[/\\])([^\s"@]{256,}|[^\s"@]{1,255}(?:@[^\s"/]{0,64})?(?=@))/g, text2);
  if (has("://") && has("@")) look(/:\\*\/\\*\/([\w.%-]{16,255})(?=@)/g, text2);
  if (has("@") || has("%40")) look(EMAIL, lower);
  if (has("curl")) {
    let done = 0;
    for (const [, at] of rangesOf(/\s(?:-[a-z]{0,4}u ?|--(?:proxy-)?user[ =])(?=[^\s:]{0,99}:)/g, lower)) {
      if (at < done) continue;
      const range = valueAt(text2, at, WORD);
      found2.push([range]);
      done = range[1];
    }
  }
  if (STEMS.some(has)) found2.push(findNamedValues(text2));
  return found2.flat();
}
var EMAIL = /(?<![\w.+\xc0-\u1fff-])(?!git@)[\w.+\xc0-\u1fff-]+(?:'[\w.+-]+)?(?:@|%40)(?<!:\/\/[^\s/:]{0,64}:[^\s/",]{1,256}@)(?!v?\d+\.[\dx]|\dx\.)(?:[\w\xc0-\u1fff-]+\.)+[a-z\xc0-\u1fff]{2,}/g;
var STEMS = "pass pwd secret token key auth credential cookie sig= signature= _pw= _pat= jwt=".split(" ");
var SECRET_NAME = /pass(?:word|wd|phrase|code)|secret(?!ar)|credential|(?:token|cookie|authorization|apikey)(?:_|\d*$)|(?:^|_)(?:pass|pwd?|pat|jwt|auth|cookies)$|(?:api|access|auth|private)_?(?:keys?|tokens)(?:_|$)|[a-z\d]_key(?:_?\d+|_data)?$/;
var PLAIN_NAME = /_(?:count|limit|length|size|usage|budget|type|name|(?<!secret_)ids?|file|path|dir|ur[il]|stdin|at)$|(?:primary|foreign|sort|partition|cache|public|ctrl|shift|alt|meta)_key$/;
function isSecretName(fullName) {
  const name = fullName.slice(-100);
  const lower = `${name.toLowerCase()}=`;
  if (name === "PWD" || !STEMS.some((stem) => lower.includes(stem))) return false;
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, "_").toLowerCase();
  return name === "KEY" || compiled(SECRET_NAME).test(words) && !compiled(PLAIN_NAME).test(words);
}
var NAME = /(?<![\w-])(?:([\w-]+)(?:\\*["']\]? *=>|(?:\\*["'],?|[\s\\])[\s\\]{0,40}"?[Vv]alue(?:\\*")?:|(?:: \w+ (?==)|(?:\\*["']\]?)?[ \t]*)(?:[:?]?=(?![=>])|:(?!:)))[ \t]*(?:\\*[\r\n][\s\\]{0,40}[ \t](?=\\*["']))?|(--[\w-]+) +(?![-<>|&]))/g;
var WORD = /(?:[^\s"'`]|["'`]\w)*/y;
var PARAMETER = /[^\s"'`&#]*/y;
var LINE = /(?:=\\*"[^\s",]*"|[^\r\n"'`]|["'`]\w)*/y;
var CODE2 = /(?:true|false|null|None|nil|undefined|str|string|number|boolean|await|new)(?![^\s,;)}"\\])|[a-zA-Z_.]{1,64}\((?<![^ ]=[\w.]+\()/y;
function findNamedValues(text2) {
  const found2 = [];
  compiled(NAME, text2).lastIndex = 0;
  for (let match; match = NAME.exec(text2); ) {
    const name = match[1] ?? match[2] ?? "";
    const inQuery = match[0].endsWith("=") && ["?", "&"].includes(text2.charAt(match.index - 1));
    if (!isSecretName(name) && !(inQuery && /^(?:key|sig|.*signature)$/i.test(name))) continue;
    CODE2.lastIndex = NAME.lastIndex;
    if (CODE2.test(text2)) continue;
    const takesLine = match[0].trimEnd().endsWith(":") && /authorization|cookie|pass(?:word|phrase)/i.test(name);
    const [start, end] = valueAt(text2, NAME.lastIndex, inQuery ? PARAMETER : takesLine ? LINE : WORD);
    found2.push([start, end]);
    NAME.lastIndex = end;
  }
  return found2;
}
function valueAt(text2, start, bare) {
  let end = start;
  while (text2[end] === "\\") end++;
  if (isQuote(text2[end])) {
    const closes = ",)]}".includes(text2.charAt(end + 1)) && ' \n";}\\'.includes(text2.charAt(end + 2));
    return closes ? [start, start] : [end + 1, closingQuote(text2, end)[0]];
  }
  const number2 = text2.startsWith('":', start - 2) && /^[\d.]+(?=[,}])/.exec(text2.slice(start, start + 64));
  if (number2) return [start, start + number2[0].length];
  if (text2[start] === "{" || text2[start] === "[") {
    for (let depth = 0; end < text2.length; end++) {
      const char = text2.charAt(end);
      if (isQuote(char)) end = closingQuote(text2, end)[1];
      else if ("{[".includes(char)) depth++;
      else if ("}]".includes(char) && --depth === 0) break;
    }
    if (",}]\\".includes(text2.charAt(++end))) return [start, end];
  }
  const least = text2[start] === "\\" ? start : end;
  bare.lastIndex = end;
  end += bare.exec(text2)?.[0].length ?? 0;
  while (end > least && "\\,;)}".includes(text2.charAt(end - 1))) end--;
  return [start, end];
}
var isQuote = (char) => char === '"' || char === "'" || char === "`";
function closingQuote(text2, open2) {
  const backslashesBefore = (at) => {
    let count3 = 0;
    while (text2[at - count3 - 1] === "\\") count3++;
    return count3;
  };
  const level = backslashesBefore(open2);
  for (let at = open2; (at = text2.indexOf(text2.charAt(open2), at + 1)) >= 0; ) {
    const count3 = backslashesBefore(at);
    const escaped = text2[open2] === '"' ? (count3 + 1) % (2 * level + 2) === 0 : count3 > level;
    if (!escaped) return [at - Math.min(count3, level), at];
  }
  return [text2.length, text2.length];
}

// lib/privacy/redact.ts
var REDACTED = "[REDACTED]";
var MARGIN_CHARS = 1024;
var MIN_SECRET_CHARS = 6;
var MAX_JSON_DEPTH = 100;
function redactAndCut(value, rules) {
  const secrets = rules.secrets.filter((secret) => secret.length >= MIN_SECRET_CHARS).flatMap(spellings);
  const windowChars = rules.maxChars + MARGIN_CHARS + Math.max(0, ...secrets.map((secret) => secret.length));
  const text2 = (typeof value === "string" ? value : jsonPrefix(value, windowChars)).slice(0, windowChars);
  const lower = lowerCase(text2);
  const plain = text2.replaceAll("\\n", "\n\n").replaceAll("\\r", "\r\r").replaceAll("\\t", "		").replaceAll("\\u0022", '\\\\\\\\\\"');
  const hidden = [
    ...findSecrets(plain, lowerCase(plain)),
    ...secrets.flatMap((secret) => occurrences(secret, lower)),
    ...rules.patterns.flatMap((pattern) => [...matchesOf(pattern, text2), ...matchesOf(pattern, plain)])
  ].map((range) => ({ range, label: REDACTED }));
  for (const range of findUserNames(text2, lower, rules.home)) hidden.push({ range, label: "<user>" });
  hidden.sort((a, b) => a.range[0] - b.range[0]);
  const isCut = text2.length > rules.maxChars;
  const shown = isCut ? cut(text2, rules.maxChars).slice(0, -CUT_MARK.length) : text2;
  let result2 = "";
  let done = 0;
  for (const { range, label: label2 } of hidden) {
    const [start, end] = range;
    if (start >= shown.length || start === end) continue;
    if (start >= done) result2 += shown.slice(done, start) + label2;
    done = Math.max(done, end);
  }
  return cut(result2 + shown.slice(done) + (isCut ? CUT_MARK : ""), rules.maxChars);
}
function jsonPrefix(root, maxChars) {
  let json = "";
  const write = (value, depth) => {
    if (typeof value === "string") json += JSON.stringify(value.slice(0, Math.max(0, maxChars - json.length)));
    else if (typeof value === "number" || typeof value === "boolean") json += JSON.stringify(value);
    else if (typeof value !== "object" || value === null) json += "null";
    else if (depth >= MAX_JSON_DEPTH) json += `"${CUT_MARK}"`;
    else {
      const isArray = Array.isArray(value);
      let comma = "";
      json += isArray ? "[" : "{";
      for (const key of isArray ? value.keys() : Object.keys(value)) {
        if (json.length >= maxChars) return;
        let item = value[key];
        if (item === void 0 && !isArray) continue;
        json += comma;
        comma = ",";
        if (typeof key === "string") {
          write(key, depth);
          json += ":";
          if (item && item !== true && isSecretName(key)) item = REDACTED;
        }
        write(item, depth + 1);
      }
      json += isArray ? "]" : "}";
    }
  };
  write(root, 0);
  return json;
}
var HOME_PATH = /(?:[\\/]|%2f|%5c)(?:users|home)(?<=(?:^|[^\w.-]|\\[nrt]|%\w\w|\[[\d;]{0,12}m|[^\w.][a-z]|\b(?:var|usr|export|mnt|host|volumes\/data)|wsl[$.][\w.\\/-]{1,40})(?:[\\/]|%2f|%5c)[a-z]+)(\\*\/|\\+|%2f|%5c)/g;
var NAME_WORD = /(?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+/.source;
var NAME_WORDS = `^${NAME_WORD}(?:\\.?\\\\{0,4} ${NAME_WORD}){0,3}`;
var HOME_SLUG = /(?<![\w-])(?:-(?:home|Users)-(?=\w)|(?:(?:-?mnt-)?[A-Za-z]--?[Uu]sers|(?:--)?(?:home|Users))-(?=\w+-))(\w+)/g;
function findUserNames(text2, lower, home) {
  const own2 = findOwnName(lower, home);
  const found2 = [own2];
  const settled = new Set(own2.filter(([, end]) => '/\\"\n'.includes(lower.charAt(end))).map(([start]) => start));
  const folders = [...occurrences("home", lower), ...occurrences("users", lower)];
  if (folders.some(([, end]) => "/\\%".includes(lower[end] ?? " ") && !settled.has(end + 1))) {
    const nameWords = compiled(new RegExp(NAME_WORDS));
    for (const match of lower.matchAll(compiled(HOME_PATH, lower))) {
      const start = match.index + match[0].length;
      const rest = lower.slice(start, start + 256);
      const long = nameWords.exec(rest)?.[0] ?? "";
      const name = rest.startsWith(match[1] ?? "", long.length) ? long : (long.split(" ")[0] ?? "").replaceAll("\\", "");
      found2.push([[start, start + name.length]]);
    }
  }
  if (lower.includes("home-") || lower.includes("users-")) found2.push(rangesOf(HOME_SLUG, text2));
  if (lower.includes("~"))
    found2.push(rangesOf(/(?<=^|\W|\\[nrt])~([a-z_\xc0-\u1fff][\w.\xc0-\u1fff-]*)(?=\\*\/)/g, lower));
  return found2.flat();
}
var SEPARATORS = ["/", "\\", "\\\\", "\\\\\\\\", "\\/", "-", "%2f", "%5c"];
function findOwnName(lower, home) {
  const [name, parent = ""] = lowerCase(home).replaceAll("\\", "/").split("/").filter(Boolean).reverse();
  if (!name || name === "root" || !lower.includes(parent)) return [];
  const slug = Array.from(name, (char) => isAlphanumeric(char) ? char : "-").join("");
  const original = home.slice(lowerCase(home).lastIndexOf(name)).slice(0, name.length);
  const forms = [
    ...spellings(original),
    name.normalize("NFC"),
    name.normalize("NFD"),
    name.replaceAll(" ", "\\ "),
    slug
  ];
  return [...new Set(forms)].flatMap((form) => occurrences(form, lower)).filter(([start]) => lower[start - 1] === "~" || SEPARATORS.some((mark) => lower.endsWith(parent + mark, start))).filter(([, end]) => !isAlphanumeric(lower.charAt(end)));
}
function spellings(text2) {
  const escape = (inner) => JSON.stringify(inner).slice(1, -1);
  const inUrl = escape(text2).includes("\\ud") ? text2 : encodeURIComponent(text2);
  return [.../* @__PURE__ */ new Set([text2, escape(text2), escape(escape(text2)), inUrl])].map(lowerCase);
}
function occurrences(part, text2) {
  const found2 = [];
  for (let at = -1; (at = text2.indexOf(part, at + 1)) >= 0; ) found2.push([at, at + part.length]);
  return found2;
}
function matchesOf(pattern, text2) {
  const found2 = [];
  text2.replace(pattern, (match, ...groupsThenIndex) => {
    const start = Number(groupsThenIndex.find((item) => typeof item === "number"));
    found2.push([start, start + match.length]);
    return "";
  });
  return found2;
}
var isAlphanumeric = (char) => char >= "a" && char <= "z" || char >= "0" && char <= "9";
var lowerCase = (text2) => text2.replaceAll("\u0130", "i").toLowerCase();

// lib/state/privacy-rules.ts
var SECRET_SETTINGS = DESTINATIONS.flatMap(({ asks }) => asks.filter(({ secret }) => secret));
function ourSecrets({ sources }, routes) {
  const configured = sources.all.flatMap(
    ({ values, ignored }) => SECRET_SETTINGS.map(({ setting }) => (values[setting] ?? ignored?.[setting])?.trim() ?? "")
  );
  return [.../* @__PURE__ */ new Set([...configured, ...routes.flatMap(({ target }) => target.secrets ?? [])])].filter(Boolean);
}
function privacyRules(settings, options, routes) {
  const patterns = options.redactFiles?.length ? readOwnPatterns(options.redactFiles) : [];
  let salt;
  let rules;
  const redaction = (patterns2) => ({
    maxChars: options.maxChars,
    secrets: ourSecrets(settings, routes),
    home: settings.home,
    patterns: patterns2
  });
  return {
    kinds: Array.isArray(patterns) ? options.content : [],
    redact: (value) => redactAndCut(value, rules ??= redaction(patterns)),
    salt: () => salt ??= readSalt(settings)
  };
}

// lib/trace/close.ts
var STOP_HOOKS_MS = 10 * 60 * 1e3;
function awaitsTranscript(work) {
  return work.type === "turn" && work.ended === "provisional" && !!work.transcribed && !work.superseded;
}
function close(session2, work, clock) {
  work.ended ??= work.type === "llm" && work.status ? "reported" : "incomplete";
  if (work.type === "turn") work.superseded = true;
  work.dueAt = clock + (isParent(work) && session2.transcripts.length > 0 ? CONFIRM_MS : SETTLE_MS);
}
function unfinished(session2) {
  return [...running(session2), ...allOpen(session2).filter(awaitsTranscript)];
}
function abandon(session2, clock) {
  for (const work of unfinished(session2)) close(session2, work, clock);
  if (!session2.root.ended) close(session2, session2.root, clock);
}
function closeEarlierWork(session2, turn3, clock) {
  for (const work of unfinished(session2)) {
    const owner = turnOf2(session2, work);
    const inSubagent = work.type === "subagent" || work.agent !== void 0;
    const isEarlier = (owner ?? work).start < turn3.start;
    if (owner !== turn3 && isEarlier && !(inSubagent && owner?.background)) close(session2, work, clock);
  }
}
function awaitTranscripts(session2, now) {
  for (const turn3 of allOpen(session2).filter(awaitsTranscript)) {
    if (!turn3.heard) continue;
    const lookUntil = turn3.heard.last + 2 * SETTLE_MS;
    turn3.dueAt = now < lookUntil || now > lookUntil + STOP_HOOKS_MS ? lookUntil : void 0;
  }
}

// lib/trace/merge.ts
var MAX_DURATION_MS = 365 * 24 * 60 * 60 * 1e3;
function assignKnown(target, fields2) {
  for (const key in fields2) if (fields2[key] !== void 0) target[key] = fields2[key];
  return target;
}
function mergeFacts(work, event, maxChars) {
  if (event.name !== void 0) work.name = event.name;
  if (event.callId !== void 0) work.callId = event.callId;
  if (event.model !== void 0) work.model = event.model;
  if (event.provider !== void 0) work.provider = event.provider;
  if (event.exitCode !== void 0) work.exitCode = event.exitCode;
  if (event.costUsd !== void 0) work.costUsd = event.costUsd;
  if (event.skill !== void 0) work.skill = event.skill;
  if (event.mcpServer !== void 0) work.mcpServer = event.mcpServer;
  if (event.ranMs !== void 0) work.ranMs = event.ranMs;
  if (event.status && (work.status ?? "ok") === "ok") work.status = event.status;
  if (event.approvalAsked) work.approvalAskedAt = event.at;
  if (event.usage) assignKnown(work.usage ??= {}, event.usage);
  work.errorType ??= event.errorType;
  if (event.details) assignKnown(work.details ??= {}, event.details);
  if (event.attributes) assignKnown(work.attributes ??= {}, event.attributes);
  if (!event.content) return;
  for (const [slot2, text2] of Object.entries(event.content)) {
    const earlier = event.append && work.content?.[slot2];
    if (earlier && earlier.includes(text2)) continue;
    work.content = { ...work.content, [slot2]: earlier ? cut(`${earlier}
${text2}`, maxChars) : text2 };
  }
}
function offerStart(work, start, rank) {
  if (work.sentBefore) return;
  const current = work.startRank ?? 0;
  if (rank > current || rank === current && rank < 2 && start < work.start) {
    work.start = start;
    work.startRank = rank;
  }
}
function mergeTimes(work, event, at, clock) {
  const hadEnded = work.ended === "provisional" || work.ended === "reported";
  const ends = event.phase === "end";
  if (ends && !hadEnded && work.type !== "turn") work.end = at;
  else if (!hadEnded || ends && work.type === "turn") work.end = Math.max(work.end, at);
  offerStart(work, at, event.phase === "start" ? 1 : 0);
  if (event.startedAt !== void 0) offerStart(work, event.startedAt, 2);
  if (ends && event.durationMs !== void 0 && event.durationMs < MAX_DURATION_MS && work.durationMs === void 0) {
    work.durationMs = event.durationMs;
    work.end = at;
    offerStart(work, at - event.durationMs, 3);
  }
  if (ends && work.ended !== "reported") {
    work.ended = event.provisional ? "provisional" : "reported";
    work.dueAt = clock + (event.provisional ? CONFIRM_MS : SETTLE_MS);
  }
}

// lib/trace/describe.ts
function spanIdOf(session2, work) {
  return hashOf2("span", session2.app, session2.id, work.type, work.id).slice(0, 16);
}
function lastOf(hash) {
  let last;
  return (session2, work) => {
    const { options } = session2;
    if (last?.work !== work || last.options !== options) last = { work, options, id: hash(session2, work) };
    return last.id;
  };
}
function traceIdOf({ app: app2, id: id2, options }, top) {
  if (options.parent) return options.parent.traceId;
  if (options.seed && top.type === "turn") return hashOf2(`${options.seed}:${top.number}`).slice(0, 32);
  if (options.seed && top.type === "session") return hashOf2(options.seed).slice(0, 32);
  return (top.type === "session" ? hashOf2("trace", app2, id2) : hashOf2("trace", app2, id2, top.id)).slice(0, 32);
}
var traceIdFor = lastOf(traceIdOf);
var parentIdFor = lastOf(spanIdOf);
function nameOf({ type, name, model, attributes: attributes2 }, { title }) {
  if (type === "session" || type === "turn") return `${title} ${type}`;
  if (type === "subagent") return name ? `Subagent: ${name}` : "Subagent";
  if (attributes2?.["gen_ai.operation.name"] === "retrieval") return name ?? "Retrieval";
  return name ?? (type === "llm" ? "Agent response" : type === "tool" ? "Unknown tool" : model ?? "Event");
}
function shownId(work) {
  return (work.callId ?? (work.id.startsWith("@") ? "" : work.id)) || void 0;
}
function approvalWaitMs({ approvalAskedAt, end, durationMs, ranMs = durationMs }) {
  if (approvalAskedAt === void 0 || ranMs === void 0) return void 0;
  return Math.max(Math.round(end - ranMs - approvalAskedAt), 0);
}
function ownAttributes(work) {
  switch (work.type) {
    case "tool":
      return {
        details: { "tool.name": work.name, "tool.duration_ms": work.durationMs },
        shared: {
          "gen_ai.tool.name": work.name,
          "gen_ai.tool.call.id": shownId(work),
          "process.exit.code": work.exitCode,
          "coding_agent.mcp.server": work.mcpServer,
          "coding_agent.tool.approval_wait_ms": approvalWaitMs(work)
        }
      };
    case "subagent":
      return {
        details: {
          "subagent.type": work.name,
          "subagent.duration_ms": work.durationMs,
          "subagent.tool_call_count": work.toolCount
        },
        shared: { "gen_ai.agent.name": work.name, "gen_ai.agent.id": shownId(work) }
      };
    case "llm":
      return { shared: { "gen_ai.response.id": shownId(work) } };
    case "turn":
      return {
        details: {
          "usage.input_tokens": work.totals?.input,
          "usage.output_tokens": work.totals?.output,
          "usage.cache_read_tokens": work.totals?.cacheRead,
          "usage.cache_write_tokens": work.totals?.cacheWrite,
          "usage.reasoning_tokens": work.totals?.reasoning
        },
        shared: { "coding_agent.skills": work.skills }
      };
    default:
      return {};
  }
}
function describe(session2, work, ancestors, app2) {
  const lineage = [work, ...ancestors];
  if (session2.scope === "session" && work !== session2.root) lineage.push(session2.root);
  const parent = lineage[1];
  const turn3 = lineage.find(({ type }) => type === "turn");
  const isTurn = work === turn3;
  const costUsd = !isTurn ? work.costUsd : work.unpriced ? void 0 : work.totalCostUsd;
  const errorType = work.status === "error" ? work.errorType ?? "_OTHER" : void 0;
  const own2 = ownAttributes(work);
  const attributes2 = {
    "session.id": session2.id,
    "gen_ai.conversation.id": session2.id,
    "coding_agent.app": session2.app,
    "coding_agent.scope": work.type,
    "coding_agent.hook.event": work.hook,
    "coding_agent.turn.id": turn3?.id,
    "coding_agent.turn.inferred": work.spawnedBy === void 0 && work.turnInferred || work.implied || void 0,
    "coding_agent.incomplete": work.ended === "incomplete" || void 0,
    "coding_agent.aborted": work.status === "aborted" || void 0,
    "coding_agent.cost.estimated": costUsd === void 0 ? void 0 : work.estimated,
    "coding_agent.skill": work.skill,
    "error.type": errorType
  };
  assignKnown(assignKnown(attributes2, work.attributes), own2.shared);
  for (const details of [own2.details, work.details]) {
    for (const key in details) if (details[key] !== void 0) attributes2[`${app2.prefix}.${key}`] = details[key];
  }
  return {
    traceId: traceIdFor(session2, lineage.at(-1) ?? work),
    spanId: spanIdOf(session2, work),
    parentSpanId: parent ? parentIdFor(session2, parent) : session2.options.parent?.spanId,
    link: parent ? void 0 : session2.options.link,
    type: work.type,
    name: nameOf(work, app2),
    // A call's span leaves out the wait for approval.
    start: approvalWaitMs(work) && work.ranMs !== void 0 && !work.sentBefore ? work.end - work.ranMs : work.start,
    end: Math.max(work.start, work.end),
    status: work.status,
    errorType,
    turnId: turn3?.id,
    model: work.model,
    provider: work.provider,
    usage: isTurn ? work.totals : work.usage,
    costUsd,
    attributes: attributes2,
    // The session holds the repository's description, and each turn repeats it.
    content: isTurn && session2.root.content ? { ...session2.root.content, error: void 0, ...work.content } : work.content
  };
}

// lib/trace/remember.ts
var REMEMBERED = { calls: 500, parents: 200 };
var FORGET_ABOVE = 1e3;
function remnantOf(work) {
  const { type, id: id2, start, end, seenAt, hook, ended: ended2, turn: turn3, agent, spawnedBy } = work;
  const remnant = { type, id: id2, start, end, seenAt, hook, ended: ended2, turn: turn3, agent, spawnedBy };
  if (!isParent(work)) return remnant;
  const { callId, name, number: number2, background, heard, forgottenUntil, partial, cutOff: cutOff2, aliases } = work;
  return { callId, name, number: number2, background, heard, forgottenUntil, partial, cutOff: cutOff2, aliases, ...remnant };
}
function markSent(session2, work) {
  const key = keyOf(work);
  const correctable = work.ended === "incomplete" && session2.scope === "session";
  session2.open.delete(key);
  session2.sent.set(key, correctable ? { ...work, dueAt: void 0, sentBefore: true } : remnantOf(work));
}
function forgetOld(session2) {
  if (session2.sent.size <= FORGET_ABOVE) return;
  const left = { ...REMEMBERED };
  const needed = new Set(allOpen(session2).flatMap((work) => ancestorsOf(session2, work)));
  const lastSeen = (work) => work.seenAt ?? work.end;
  for (const work of [...session2.sent.values()].reverse().sort((a, b) => lastSeen(b) - lastSeen(a))) {
    const kind = isParent(work) ? "parents" : "calls";
    if (left[kind]-- > 0 || needed.has(work)) continue;
    const [parent] = kind === "calls" ? ancestorsOf(session2, work) : [];
    if (parent) parent.forgottenUntil = Math.max(parent.forgottenUntil ?? 0, lastSeen(work));
    session2.sent.delete(keyOf(work));
  }
}
function dropContent(session2) {
  for (const work of [session2.root, ...session2.sent.values()]) work.content = void 0;
  session2.notes = session2.notes.filter(({ at = 0, content }) => at > session2.root.end && !content);
  session2.recent = [];
  session2.standIns = void 0;
}

// lib/trace/totals.ts
function addUsage(sum, usage2) {
  const add2 = (key) => usage2[key] === void 0 ? sum?.[key] : usage2[key] + (sum?.[key] ?? 0);
  return {
    input: add2("input"),
    output: add2("output"),
    cacheRead: add2("cacheRead"),
    cacheWrite: add2("cacheWrite"),
    reasoning: add2("reasoning")
  };
}
function rollUp(session2, work, ancestors) {
  const [parent] = ancestors;
  if (work.type === "tool" && parent?.type === "subagent" && !work.sentBefore) {
    parent.toolCount = (parent.toolCount ?? 0) + 1;
  }
  const turn3 = work.type === "turn" ? work : ancestors.at(-1);
  if (turn3?.type !== "turn") return false;
  if (work.skill && !turn3.skills?.includes(work.skill)) turn3.skills = [...turn3.skills ?? [], work.skill];
  if (work.type === "subagent" && !work.transcribed && turn3.transcribed) turn3.partial = true;
  if (work.type !== "llm") return false;
  if (work.usage) turn3.totals = addUsage(turn3.totals, work.usage);
  if (work.costUsd !== void 0) turn3.totalCostUsd = (turn3.totalCostUsd ?? 0) + work.costUsd;
  else if (work.usage) turn3.unpriced = true;
  turn3.estimated ||= work.estimated;
  return isOpen(session2, turn3);
}

// lib/trace/finish.ts
function isDue({ dueAt }, now) {
  return dueAt !== void 0 && (dueAt <= now || dueAt > now + 5 * CONFIRM_MS);
}
function endReplies(session2, now) {
  for (const call8 of running(session2, "llm").filter(({ status: status2 }) => status2)) {
    const [parent] = ancestorsOf(session2, call8);
    if (parent && (isDue(parent, now) || !isOpen(session2, parent)))
      Object.assign(call8, { ended: "reported", dueAt: now });
  }
}
function finishWork(session2, app2, now, price) {
  const open2 = allOpen(session2).map((work) => ({ work, ancestors: ancestorsOf(session2, work) }));
  const waiting = /* @__PURE__ */ new Set();
  const stillGrowing = /* @__PURE__ */ new Set();
  for (const { work, ancestors } of open2.filter(({ work: work2 }) => !isDue(work2, now))) {
    for (const above of ancestors) {
      const inBackground = work.type === "subagent" && above.background;
      const isFinishing = work.ended && work.end <= above.end + CONFIRM_MS;
      if (isFinishing || inBackground && session2.scope === "turn") waiting.add(above);
      if (inBackground || !work.ended && work.type === "llm") stillGrowing.add(above);
    }
  }
  const due = open2.filter(({ work }) => isDue(work, now) && !waiting.has(work));
  due.sort((a, b) => b.ancestors.length - a.ancestors.length);
  return due.map(({ work, ancestors }) => {
    if (price && work.usage && work.costUsd === void 0)
      Object.assign(work, { costUsd: price(work), estimated: true });
    const inTurnTotal = rollUp(session2, work, ancestors) || void 0;
    const isUnconfirmed = work.ended === "provisional" && work.heard !== void 0 && work.transcribed;
    const isPartial = session2.scope === "session" && (work.ended === "incomplete" || isUnconfirmed || work.partial || stillGrowing.has(work));
    const shown = isPartial ? { ...work, totals: void 0, totalCostUsd: void 0 } : work;
    const span = describe(session2, shown, ancestors, app2);
    span.inTurnTotal = inTurnTotal;
    markSent(session2, work);
    if (work.type === "turn") session2.notes = session2.notes.filter((note) => (note.at ?? 0) > work.end);
    return span;
  });
}
function finish(session2, app2, now, price) {
  const { root } = session2;
  if (now - root.end > IDLE_MS) abandon(session2, now - CONFIRM_MS);
  if (session2.waitUntil !== void 0) return [];
  if (root.ended && session2.transcripts.length > 0) abandon(session2, now);
  awaitTranscripts(session2, now);
  endReplies(session2, now);
  const spans = finishWork(session2, app2, now, price);
  const rootEnds = isDue(root, now);
  if (rootEnds) root.dueAt = void 0;
  forgetOld(session2);
  if (session2.scope === "session" && (spans.length > 0 || rootEnds && session2.rootSent)) {
    spans.push(describe(session2, root, [], app2));
    session2.rootSent = true;
  }
  return spans.reverse();
}
function nextDue(session2) {
  if (session2.waitUntil !== void 0) return session2.waitUntil;
  const held = session2.scope === "turn" ? running(session2, "subagent").map((work) => turnOf2(session2, work)) : [];
  const times = [session2.root, ...session2.open.values()].filter((work) => !(work.background && held.includes(work))).flatMap(({ dueAt }) => dueAt ?? []);
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : void 0;
}
function isOver(session2) {
  return session2.root.ended !== void 0 && nextDue(session2) === void 0 && session2.open.size === 0;
}

// lib/state/sessions.ts
var RESUMABLE_MS = 90 * 24 * 60 * 60 * 1e3;
function fileOf(shelf, app2, id2) {
  return `${shelf}/${hashOf2(app2, id2).slice(0, 32)}.json`;
}
function isWork(work) {
  return [work?.start, work?.end, work?.dueAt ?? 0].every(Number.isFinite);
}
function readSession(routeFolder, shelf, name) {
  const session2 = readJson(path.join(routeFolder, shelf, name));
  const isSound = session2 && fileOf(shelf, session2.app, session2.id) === `${shelf}/${name}` && [session2.open, session2.sent, session2.threads].every(isObject) && Array.isArray(session2.options?.content) && isWork(session2.root) && Number.isFinite(session2.waitUntil ?? 0) && [session2.open, session2.sent].flatMap(Object.entries).every(([key, work]) => isWork(work) && keyOf(work) === key);
  if (!isSound) return void 0;
  return { ...session2, open: new Map(Object.entries(session2.open)), sent: new Map(Object.entries(session2.sent)) };
}
function readLiveSessions(routeFolder, complain) {
  const folder6 = path.join(routeFolder, "sessions");
  return namesIn(folder6).flatMap((name) => {
    const session2 = readSession(routeFolder, "sessions", name);
    if (session2) return [session2];
    if (name.endsWith(".json")) complain(`the state file ${name} was damaged, and its open work is lost`);
    remove(path.join(folder6, name));
    return [];
  });
}
function recallSession(routeFolder, app2, id2) {
  return readSession(routeFolder, "ended", path.basename(fileOf("ended", app2, id2)));
}
function saveSession(session2, changes) {
  const live = !isOver(session2);
  if (!live) dropContent(session2);
  const saved = { ...session2, open: Object.fromEntries(session2.open), sent: Object.fromEntries(session2.sent) };
  changes.set(fileOf(live ? "sessions" : "ended", session2.app, session2.id), JSON.stringify(saved));
  changes.set(fileOf(live ? "ended" : "sessions", session2.app, session2.id), null);
  return live;
}
function forgetOldSessions(routeFolder) {
  removeOlderThan(path.join(routeFolder, "ended"), RESUMABLE_MS);
}

// lib/trace/record.ts
var CLOSE_MS = 20;
var MAX_PID_GAP = 1e4;
function launchedAfter(a, b) {
  const gap = (a.order ?? NaN) - (b.order ?? NaN);
  return Math.abs(gap) < MAX_PID_GAP ? gap > 0 : gap < 0;
}
function putInOrder(records) {
  const sorted = records.toSorted((a, b) => a.at - b.at);
  const times = sorted.map(({ at }) => at);
  const ordered = [];
  for (const record of sorted) {
    const index = ordered.findLastIndex((other) => record.at - other.at > CLOSE_MS || !launchedAfter(other, record));
    ordered.splice(index + 1, 0, record);
  }
  for (const [index, record] of ordered.entries()) record.at = times[index] ?? record.at;
  return ordered;
}

// lib/trace/pairing.ts
var MAX_STAND_INS = 500;
var firstHookOf = ({ heard, start }) => heard?.first ?? start;
function turnsAround(session2, at) {
  const turns = everyOf(session2, "turn").sort((a, b) => firstHookOf(a) - firstHookOf(b));
  const next = turns.find((turn3) => firstHookOf(turn3) > at);
  return {
    last: turns.findLast((turn3) => firstHookOf(turn3) <= at),
    next,
    unprompted: next?.heard?.start ? void 0 : next
  };
}
function isOverAt(turn3, at) {
  return turn3.heard?.end ? at > turn3.end : turn3.ended === "reported" && at > turn3.end + HOOK_LAG_MS;
}
function turnOfHook(session2, event, at) {
  const { last, unprompted } = turnsAround(session2, at);
  if (event.agent !== void 0 || event.type === "subagent") return last?.id;
  const isPrompt = event.type === "turn" && event.phase === "start";
  if (last && (isPrompt ? firstHookOf(last) === at : !isOverAt(last, at))) return last.id;
  return unprompted && firstHookOf(unprompted) - at < HOOK_LAG_MS ? unprompted.id : `@${at}`;
}
function overtakers(session2, { phase, at }, id2) {
  const { last, next } = turnsAround(session2, at);
  if (phase !== "start") return [];
  const closing = next?.heard?.start ? [{ type: "turn", phase, id: next.id, at: firstHookOf(next) }] : [];
  if (!last?.heard || last.id === id2 || last.heard.last <= at) return closing;
  const { lastStop } = session2;
  const isOwnStop = lastStop && lastStop.at > at && lastStop.at <= last.heard.last;
  last.end = Math.min(last.end, at);
  const latest = { type: "turn", phase: "update", id: id2, at: last.heard.last };
  return [isOwnStop ? { ...latest, ...lastStop, phase: "end" } : latest, ...closing];
}
function placeHook(session2, given, at, hook, hasTranscript2) {
  const event = { ...given, at };
  if (event.type === "session") {
    const isResumed = everyOf(session2, "turn").some(({ start }) => start > at);
    const goesOn = event.background && running(session2, "subagent").length > 0;
    return event.phase === "end" && (isResumed || goesOn) ? [] : [event];
  }
  const turn3 = turnOfHook(session2, event, at);
  if (event.type === "turn" && event.phase === "end" && at > (session2.lastStop?.at ?? 0)) {
    session2.lastStop = { at, status: event.status, provisional: event.provisional };
  }
  if (event.type === "turn") return [{ ...event, id: turn3 }, ...overtakers(session2, event, turn3)];
  if (event.type !== "tool" || !hasTranscript2()) return [{ ...event, turn: turn3 }];
  const { match, agent } = event;
  const owner = { type: agent ? "subagent" : "turn", phase: "update", id: agent ?? turn3, turn: turn3, at };
  if (!event.standIn) return [owner, event];
  const kept = session2.standIns ?? [];
  if (event.phase === "end" && !kept.some((other) => other.at === at && other.match === match)) {
    session2.standIns = [...kept.slice(-MAX_STAND_INS), { at, match, hook }].sort((a, b) => a.at - b.at);
  }
  return [owner];
}
function turnFor(session2, { phase, at }, now) {
  const { last, unprompted } = turnsAround(session2, at);
  if (last?.heard && !last.aliases && !isOverAt(last, at)) return last;
  if (unprompted && (!last || isOverAt(last, at))) return unprompted;
  if (!last?.heard) return void 0;
  const wentOn = last.heard.last >= at;
  if (phase === "start" || last.ended !== "reported" || at <= last.end) {
    return wentOn && !isOverAt(last, at) && now >= at + HOOK_LAG_MS ? last : void 0;
  }
  const heardUntil = wentOn || running(session2, "subagent").length > 0 ? session2.root.heard?.last ?? 0 : 0;
  if (heardUntil < at) return void 0;
  return Object.assign(addWork(session2, "turn", `@${at}`, at), { heard: { first: at, last: heardUntil } });
}
function underHookIds(session2, event, now) {
  const key = event.type === "turn" ? "id" : "turn";
  const own2 = event[key];
  if (own2 === void 0) return event;
  const known2 = everyOf(session2, "turn").find(({ aliases }) => aliases?.includes(own2));
  const turn3 = known2 ?? (event.opens ? turnFor(session2, event, now) : void 0);
  if (!turn3) return event;
  if (!known2) turn3.aliases = [...turn3.aliases ?? [], own2];
  return { ...event, [key]: turn3.id, ...event.opens && { content: void 0 } };
}
function standInsFor(session2, { startedAt, at }) {
  return session2.standIns?.filter((standIn) => standIn.at >= (startedAt ?? Infinity) && standIn.at <= at) ?? [];
}
function withHookTime(session2, event, at) {
  if (event.phase !== "end" || !session2.standIns) return event;
  const spawner = find(session2, "tool", event.spawnedBy);
  if (spawner?.ended) return { ...event, at: spawner.end };
  const work = find(session2, event.type, event.id);
  if (event.type !== "tool" || work?.ended && work.ended !== "incomplete") return event;
  const match = work?.match ?? event.match;
  const own2 = standInsFor(session2, { ...event, at }).find((standIn) => standIn.match === match);
  if (own2) own2.match = void 0;
  return own2 ? { ...event, at: own2.at, hook: own2.hook } : event;
}

// lib/trace/admit.ts
function noteWidening(session2, options, at) {
  for (const kind of options.content) if (!session2.options.content.includes(kind)) session2.allowedSince[kind] = at;
  if (options.transcripts && !session2.options.transcripts) session2.allowedSince.transcripts = at;
}
function kindsAt({ options, allowedSince }, at) {
  return options.content.filter((kind) => at >= (allowedSince[kind] ?? 0));
}
function ownerOf(session2, event, agent) {
  const subagent5 = agent ?? event.agent;
  const turn3 = event.type === "turn" ? event.id : event.turn;
  if (subagent5 === void 0 && turn3 === void 0) return turnAt(session2, event.at);
  return runAt(session2, subagent5, event.at) ?? find(session2, "turn", turn3);
}
function outlookOf(session2, owner, agent, events) {
  const heardUntil = turnOf2(session2, owner)?.heard?.last ?? 0;
  const outlook = {};
  for (const event of events) {
    if (event.phase !== "end" || ownerOf(session2, event, agent) !== owner) continue;
    if (event.type === owner.type && (event.id ?? owner.id) === (owner.callId ?? owner.id))
      return { ...outlook, end: event };
    const isUnheard = event.type === "tool" && event.status === "ok" && !find(session2, "tool", event.id)?.hook;
    if (isUnheard && event.at < heardUntil && standInsFor(session2, event).length === 0) outlook.unheardAt = event.at;
  }
  return outlook;
}
function lacksItsCall(session2, { type, phase, id: id2, name, allSince }) {
  if (type !== "tool" || phase !== "end" || (id2 ?? allSince) !== void 0) return false;
  return !unended(session2, type).some((call8) => call8.name === name);
}
function judge(session2, event, owner, now, lookAhead) {
  const { at } = event;
  const watched = session2.root.heard ?? { first: Infinity, last: Infinity };
  const turn3 = owner && (turnOf2(session2, owner) ?? session2.root);
  const missed = (since) => {
    if (now < since + HOOK_LAG_MS) return since + HOOK_LAG_MS;
    if (turn3) turn3.partial = true;
    return "drop";
  };
  const { transcripts: readSince = 0 } = session2.allowedSince;
  const beganSince = turn3?.heard?.start && turn3.heard.first >= readSince;
  if (at < readSince && !beganSince) return missed(0);
  if (event.type === "event" && event.phase === "note" && at >= watched.first - HOOK_LAG_MS) return "bare";
  if (!owner || !turn3?.heard) {
    if (at < watched.first - HOOK_LAG_MS) return "drop";
    if (at > watched.last) return "hold";
    const hasNoTurn = event.type !== "turn" && (event.turn ?? event.agent) === void 0;
    return hasNoTurn && at >= watched.first ? "bare" : missed(at);
  }
  const { heard } = turn3;
  const known2 = find(session2, event.type, event.id);
  if (!known2 && at <= (owner.forgottenUntil ?? 0)) return "drop";
  if (at < heard.first) {
    const isPrompt = event.type === owner.type && event.phase === "start";
    if (!heard.start && (isPrompt || turn3.partial || at < watched.first)) return missed(heard.first);
    if ((heard.start || owner !== turn3) && at < heard.first - HOOK_LAG_MS) return "drop";
  }
  const { unheardAt = 0 } = session2.options.content.length > 0 ? lookAhead(owner) : {};
  if (at <= unheardAt) return now < unheardAt + HOOK_LAG_MS ? unheardAt + HOOK_LAG_MS : "bare";
  if (now < at + HOOK_LAG_MS && lacksItsCall(session2, event)) return at + HOOK_LAG_MS;
  if (at <= heard.last || owner.heard?.end) return "take";
  if (known2?.type === "tool" && known2.hook && session2.options.content.length === 0) return "take";
  const { end } = lookAhead(owner);
  if (end?.status === "ok") return owner.ended ? missed(end.at) : "hold";
  return end || owner.ended ? "bare" : "hold";
}

// lib/trace/locate.ts
function derivedId(session2, type, at) {
  let id2 = `@${Math.round(at)}`;
  while (find(session2, type, id2)) id2 += "+";
  return id2;
}
function namedTurn(session2, id2, at) {
  if (id2 === session2.earlyTurnId) session2.earlyTurnId = void 0;
  return find(session2, "turn", id2) ?? addWork(session2, "turn", id2, at);
}
function place(session2, work, event, at) {
  if (event.spawnedBy !== void 0 && work.spawnedBy === void 0) {
    work.spawnedBy = event.spawnedBy;
    if (!find(session2, "tool", work.spawnedBy)) {
      const call8 = addWork(session2, "tool", work.spawnedBy, at);
      place(session2, call8, { ...event, turn: event.turn ?? work.turn, spawnedBy: void 0 }, at);
    }
  }
  if (event.agent !== void 0 && work.agent === void 0) {
    if (!find(session2, "subagent", event.agent)) {
      const unannounced = addWork(session2, "subagent", event.agent, at);
      place(session2, unannounced, { ...event, agent: void 0, spawnedBy: void 0 }, at);
    }
    work.agent = event.agent;
  }
  if (work.agent !== void 0) work.turn = work.turnInferred = void 0;
  else if (event.turn !== void 0 && (work.turn === void 0 || work.turnInferred)) {
    work.turn = namedTurn(session2, event.turn, at).id;
    work.turnInferred = void 0;
  } else if (work.turn === void 0) {
    let turn3 = turnAt(session2, at);
    if (!turn3 && event.impliesTurn) {
      turn3 = addWork(session2, "turn", derivedId(session2, "turn", at), at);
      turn3.implied = true;
    }
    work.turn = turn3?.id;
    work.turnInferred = turn3 && true;
  }
}
function locateTurn(session2, event, at) {
  const { id: id2, phase } = event;
  const known2 = find(session2, "turn", id2);
  if (phase === "start") return namedTurn(session2, id2 ?? derivedId(session2, "turn", at), at);
  if (known2) return known2;
  if (id2 === void 0) return turnAt(session2, at);
  if (phase !== "end") return namedTurn(session2, id2, at);
  if (id2 === session2.earlyTurnId) return void 0;
  const open2 = turnAt(session2, at);
  if (open2 && !open2.ended || event.status === "aborted" && session2.turnCount > 0) session2.earlyTurnId = id2;
  return id2 === session2.earlyTurnId ? open2 : namedTurn(session2, id2, at);
}
function locate(session2, event, at) {
  const { type, id: id2, match } = event;
  if (type === "session") return session2.root;
  if (type === "turn") return locateTurn(session2, event, at);
  const paired = id2 === void 0 && event.phase !== "start" ? unended(session2, type).find((work) => work.match === match) : find(session2, type, id2);
  return paired ?? addWork(session2, type, id2 ?? derivedId(session2, type, at), at);
}
function inRun(session2, event, at, hook) {
  if (event.type !== "subagent" && event.agent === void 0) return event;
  const runOf = (id2, beginsAfterMs) => {
    const run2 = runAt(session2, id2, at);
    if (run2?.ended !== "reported" || at - run2.end <= beginsAfterMs) return run2?.id ?? id2;
    const next = Object.assign(addWork(session2, "subagent", run2.id + NEXT_RUN, at), { callId: id2, name: run2.name });
    place(session2, next, { type: "subagent", phase: "start", turn: event.turn }, at);
    return next.id;
  };
  const margin = hook ? HOOK_LAG_MS : Infinity;
  const agent = runOf(event.agent, find(session2, event.type, event.id) ? Infinity : margin);
  if (event.type !== "subagent") return { ...event, agent };
  return {
    ...event,
    agent,
    id: runOf(event.id, event.phase === "update" ? Infinity : !hook && event.phase === "start" ? 0 : margin)
  };
}

// lib/trace/notes.ts
var MAX_NOTES = 64;
function describes(note, work) {
  if (work.ended && work.end < (note.approvalAsked ? note.at ?? 0 : 0)) return false;
  if (note.durationMs !== void 0 && work.start > (note.at ?? Infinity) + HOOK_LAG_MS) return false;
  return note.type === work.type && (note.id === void 0 ? note.match === work.match : note.id === work.id);
}
function mergeNote(session2, work, note) {
  mergeFacts(work, note, session2.options.maxChars);
  if (note.durationMs !== void 0 && note.at !== void 0) {
    Object.assign(work, { start: note.at - note.durationMs, end: note.at, durationMs: note.durationMs });
  }
}
function applyNote(session2, note) {
  const candidates = allOpen(session2).filter((work2) => describes(note, work2));
  const work = candidates.find(({ ended: ended2 }) => !ended2) ?? candidates[0];
  if (work) mergeNote(session2, work, note);
  else session2.notes = [...session2.notes.slice(-MAX_NOTES), note];
}
function takeNotes(session2, work) {
  if (session2.notes.length === 0) return;
  const own2 = session2.notes.filter((note) => describes(note, work));
  for (const note of own2) mergeNote(session2, work, note);
  session2.notes = session2.notes.filter((note) => !own2.includes(note));
}

// lib/trace/repeats.ts
var MAX_RECENT = 64;
var SAME_DELIVERY_MS = 50;
var AT_ONCE_MS = 15;
var OTHER_COPY_MS = 1e4;
function isRepeat(session2, event, at, copy) {
  if (event.id !== void 0 || event.type === "session" || event.phase === "note") return false;
  const { type, phase, match, distinct, turn: turn3, agent, durationMs } = event;
  const signature = [type, phase, match, distinct, turn3, agent, durationMs].join();
  const windowMs = event.at !== void 0 ? 0 : distinct ? AT_ONCE_MS : SAME_DELIVERY_MS;
  const alike = session2.recent.filter((seen) => seen.signature === signature);
  const twin = distinct && alike.find((seen) => seen.copy !== copy && Math.abs(seen.at - at) <= OTHER_COPY_MS);
  if (twin) session2.recent = session2.recent.filter((seen) => seen !== twin);
  if (twin || alike.some((seen) => Math.abs(seen.at - at) <= windowMs)) return true;
  session2.recent = [...session2.recent.slice(-MAX_RECENT), { signature, at, copy }];
  return false;
}

// lib/trace/apply.ts
function reopen(session2, work) {
  if (isOpen(session2, work)) return true;
  if (session2.scope !== "session" || work.ended !== "incomplete" || work.type === "llm") return false;
  session2.sent.delete(keyOf(work));
  session2.open.set(keyOf(work), work);
  return true;
}
function showActivity(session2, work) {
  const { root } = session2;
  for (const above of ancestorsOf(session2, work)) {
    if (above.type === "subagent" && above.ended === "incomplete" && work.end > above.end && reopen(session2, above)) {
      above.ended = above.dueAt = void 0;
    }
    if (!isOpen(session2, above)) continue;
    if (above.ended === "provisional" && work.type === "llm" && work.start > above.end && !above.superseded) {
      above.ended = above.dueAt = above.status = void 0;
    }
    if (!above.ended || above.ended === "incomplete") above.end = Math.max(above.end, work.end);
    if (!above.startRank && !above.sentBefore) above.start = Math.min(above.start, work.start);
  }
  if (!session2.rootSent) root.start = Math.min(root.start, work.start);
  if (root.ended && work.start > root.end) root.ended = root.dueAt = root.status = void 0;
  root.end = Math.max(root.end, work.end);
}
function applyToSession(session2, event, at, clock) {
  const { root } = session2;
  if (event.phase === "start" && at > root.end) root.ended = root.dueAt = root.status = void 0;
  if (event.phase !== "end" || root.ended === "reported") return;
  root.end = Math.max(root.end, at);
  for (const turn3 of running(session2, "turn").filter(({ implied }) => implied)) {
    mergeTimes(turn3, { type: "turn", phase: "end" }, at, clock);
  }
  abandon(session2, clock);
  root.ended = "reported";
}
function noteHook(session2, work, event, at) {
  const parents = work ? [work, ...ancestorsOf(session2, work)] : [];
  for (const parent of [session2.root, ...parents.filter(isParent)]) {
    const heard = parent.heard ??= { first: at, last: at };
    heard.first = Math.min(heard.first, at);
    heard.last = Math.max(heard.last, at);
    if (parent === work && (event.phase === "start" || event.phase === "end")) heard[event.phase] = true;
  }
}
function cutOff(session2, work, clock) {
  const end = ancestorsOf(session2, work)[0]?.cutOff;
  if (end?.type !== work.type || work.start < (end.allSince ?? 0)) return;
  mergeFacts(work, end, 0);
  mergeTimes(work, end, end.at ?? clock, clock);
}
function applyToWork(session2, work, event, at, { clock, hook }) {
  work.seenAt = Math.max(work.seenAt ?? at, at);
  const isSent = work !== session2.root && !isOpen(session2, work);
  if (isSent && !(event.phase === "end" && reopen(session2, work))) return;
  if (hook && (event.phase !== "update" || !work.hook) && work.ended !== "reported") work.hook = hook;
  if (work === session2.root) {
    applyToSession(session2, event, at, clock);
    return mergeFacts(work, event, session2.options.maxChars);
  }
  mergeFacts(work, event, session2.options.maxChars);
  mergeTimes(work, event, at, clock);
  work.match ??= event.match;
  takeNotes(session2, work);
  if (event.background !== void 0) work.background = event.background;
  if (work.type !== "turn") place(session2, work, event, at);
  else if (event.phase === "start") closeEarlierWork(session2, work, clock);
  if (!work.ended) cutOff(session2, work, clock);
  showActivity(session2, work);
}
function applyEvent(session2, given, arrival) {
  const at = given.at ?? arrival.clock;
  const event = session2.transcripts.length > 0 ? inRun(session2, given, at, arrival.hook) : given;
  const { allSince, agent, turn: turn3 } = event;
  if (event.phase === "note") return applyNote(session2, event.at === at ? event : { ...event, at });
  if (allSince !== void 0) {
    const parent = find(session2, "subagent", agent) ?? find(session2, "turn", turn3);
    if (parent) parent.cutOff = { ...event, at, content: void 0 };
    for (const work2 of unended(session2, event.type)) cutOff(session2, work2, arrival.clock);
    return;
  }
  if (event.thread && event.id !== void 0) session2.threads[threadKey(event.thread)] = event.id;
  const work = isRepeat(session2, event, at, arrival.copy) ? void 0 : locate(session2, event, at);
  if (work) applyToWork(session2, work, event, at, arrival);
  if (arrival.hook) noteHook(session2, work, event, at);
}

// lib/trace/threads.ts
var PATIENCE_MS = 10 * 60 * 1e3;
function isBusy(session2) {
  return running(session2, "turn").length > 0;
}
function unlinkedSubagents(session2, at) {
  const linked = Object.values(session2.threads);
  return everyOf(session2, "subagent").filter(
    (work) => !linked.includes(work.id) && work.start <= at + SETTLE_MS && (at <= work.end || (work.ended ?? "incomplete") === "incomplete")
  );
}
function link(session2, record, agent) {
  session2.threads[threadKey(record.session)] = agent;
  return session2;
}
function findHome(record, sessions, now) {
  const neighbours = sessions.filter(({ workspace }) => workspace === record.workspace);
  if (record.session === void 0) {
    const [only, another] = neighbours.filter(isBusy);
    return only && !another ? only : "nowhere";
  }
  const key = threadKey(record.session);
  const host = sessions.find(({ threads }) => key in threads);
  if (!record.maybeThread) {
    if (!host || !record.events.some(({ type }) => type === "turn" || type === "session")) return host ?? "own";
    delete host.threads[key];
    return "own";
  }
  const named = record.events.find(({ agent }) => agent !== void 0)?.agent;
  const parent = sessions.find((session2) => find(session2, "subagent", named));
  if (parent && named) return link(parent, record, named);
  if (host) return host;
  const guesses = neighbours.flatMap(
    (session2) => (named ? [] : unlinkedSubagents(session2, record.at)).map((work) => ({ session: session2, work }))
  );
  const [guess, rival] = guesses;
  if (guess && !rival) return link(guess.session, record, guess.work.id);
  if (now - record.at < PATIENCE_MS && neighbours.some(isBusy)) return "wait";
  const [likely, ...others] = new Set(named ? neighbours : guesses.map(({ session: session2 }) => session2));
  return likely && others.length === 0 ? link(likely, record, named ?? "") : "own";
}
function eventsInHost(record, host) {
  const agent = host.threads[threadKey(record.session)] || void 0;
  return record.events.filter(({ type }) => type !== "turn" && type !== "session").map((event) => ({ ...event, turn: void 0, impliesTurn: void 0, agent: event.agent ?? agent }));
}

// lib/trace/rows.ts
var SEARCH_BYTES = 64 * 1024;
var IGNORE_CHARS = 256;
var MAX_DOCUMENT_BYTES = 1024 * 1024;
function openTranscript(file, folder6) {
  try {
    const real = fs.realpathSync.native(file);
    if (!real.startsWith(fs.realpathSync.native(folder6) + path.sep) || !fs.statSync(real).isFile()) {
      throw new Error("it is not a regular file inside the agent's own folder");
    }
    return fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function parseRow(text2) {
  const row = unwrap(text2.trim());
  return isObject(row) ? row : void 0;
}
function documentOf(descriptor) {
  const { size } = fs.fstatSync(descriptor);
  return { row: size < MAX_DOCUMENT_BYTES ? parseRow(fs.readFileSync(descriptor, "utf8")) : void 0, size };
}
function* rowsOf(descriptor, from2, to, { ignores }) {
  for (const { text: text2, next } of linesOf(descriptor, from2, to)) {
    const isSkipped = !/\S/.test(text2) || ignores?.test(text2.slice(0, IGNORE_CHARS));
    yield { row: isSkipped ? {} : parseRow(text2), next };
  }
}
function offsetBefore(descriptor, floor, size, since, reader6) {
  for (let stride = SEARCH_BYTES; size - stride > floor; stride *= 2) {
    for (const { row, next } of rowsOf(descriptor, size - stride, size, reader6)) {
      const at = row && reader6.timeOf(row);
      if (at === void 0) continue;
      if (at < since) return next;
      break;
    }
  }
  return floor;
}
function seek(descriptor, file, since, reader6) {
  const { size, ino } = fs.fstatSync(descriptor);
  const { offset = 0 } = file;
  const followsNewline = offset === 0 || !linesOf(descriptor, offset - 1, offset).next().done;
  const floor = file.inode === ino && followsNewline ? offset : 0;
  file.inode = ino;
  file.offset = offsetBefore(descriptor, floor, size, since, reader6);
  if (file.offset !== offset) file.memory = {};
  return size;
}

// lib/trace/transcripts.ts
function follow(session2, folder6, files) {
  for (const file of files) {
    const full = path.resolve(folder6, file.path);
    if (!session2.transcripts.some((known2) => known2.path === full))
      session2.transcripts.push({ ...file, path: full, folder: folder6, memory: {} });
  }
}
function hasTranscript({ transcripts }) {
  return transcripts.some((file) => {
    if (file.refused) return false;
    try {
      const descriptor = openTranscript(file.path, file.folder);
      if (descriptor !== void 0) fs.closeSync(descriptor);
      return descriptor !== void 0;
    } catch {
      return false;
    }
  });
}
function timed2(event, rowAt, shiftMs) {
  const { at, startedAt, allSince } = event;
  const shifted = (time2) => time2 && time2 + shiftMs;
  return { ...event, at: shifted(at) ?? rowAt, startedAt: shifted(startedAt), allSince: shifted(allSince) };
}
function* stepsOf({ session: session2, reader: reader6, now }, file, descriptor, size) {
  const { shiftMs = 0 } = file;
  let { memory } = file;
  for (const { row, next } of rowsOf(descriptor, file.offset ?? 0, size, reader6)) {
    const stated = row && reader6.timeOf(row);
    const at = stated === void 0 ? now : stated + shiftMs;
    if (at > now && at < Date.now() + HOOK_LAG_MS) return;
    memory = { ...memory };
    const report2 = row && reader6.read(row, memory, file, stated);
    const events = (report2?.events ?? []).filter((event) => !event.withoutHooks);
    yield {
      report: report2,
      events: events.map((event) => underHookIds(session2, timed2(event, at, shiftMs), now)),
      offset: next,
      memory
    };
  }
}
function take({ session: session2, privacy, now }, event) {
  const stored = toStored(event, {
    ...privacy,
    kinds: kindsAt(session2, event.at).filter((kind) => privacy.kinds.includes(kind))
  });
  const { hook, ...paired } = withHookTime(session2, stored, event.at);
  applyEvent(session2, paired, { clock: Math.min(event.at, now) });
  const call8 = hook && find(session2, "tool", event.id);
  if (call8) call8.hook = hook;
}
function lacksCounts(event) {
  return "usage" in event && (event.usage?.input === void 0 || event.usage.output === void 0);
}
function readDocument(reading, file, descriptor) {
  const { row, size } = documentOf(descriptor);
  if (!row) return;
  file.offset = size;
  const at = runAt(reading.session, file.agent, 0)?.start ?? reading.now;
  for (const event of reading.reader.read(row, {}, file).events) take(reading, timed2(event, at, 0));
}
function readLines(reading, file, descriptor, since) {
  const { session: session2, reader: reader6, now } = reading;
  const size = seek(descriptor, file, since - (file.shiftMs ?? 0), reader6);
  if (file.offset && Object.keys(file.memory).length === 0) {
    const [{ row = {} } = {}] = rowsOf(descriptor, 0, file.offset, reader6);
    assignKnown(session2.resource, reader6.read(row, file.memory, file, reader6.timeOf(row)).resource);
  }
  const outlooks = /* @__PURE__ */ new Map();
  function* unread() {
    for (const { events } of stepsOf(reading, file, descriptor, size)) yield* events;
  }
  const lookAhead = (owner) => {
    const outlook = outlooks.get(owner) ?? outlookOf(session2, owner, file.agent, unread());
    outlooks.set(owner, outlook);
    return outlook;
  };
  for (const { report: report2, events, offset, memory } of stepsOf(reading, file, descriptor, size)) {
    const owners = events.map((event) => ownerOf(session2, event, file.agent));
    const verdicts = events.map((event, index) => judge(session2, event, owners[index], now, lookAhead));
    session2.waitUntil ??= verdicts.find((verdict) => typeof verdict === "number");
    if (verdicts.some((verdict) => verdict === "hold" || typeof verdict === "number")) return;
    Object.assign(file, { offset, memory });
    if (!report2) reading.complain("a line is not a JSON object");
    if (reader6.countsAllTokens && events.some(lacksCounts)) reading.complain("a model call has no token counts");
    assignKnown(session2.resource, report2?.resource);
    const named = (report2?.transcripts ?? []).map((other) => ({ ...other, shiftMs: file.shiftMs }));
    if (!verdicts.includes("drop")) follow(session2, file.folder, named);
    for (const [index, event] of events.entries()) {
      if (verdicts[index] === "drop") continue;
      take(reading, verdicts[index] === "take" ? event : { ...event, content: { error: event.content?.error } });
      const owner = ownerOf(session2, event, file.agent);
      if (owner) owner.transcribed = true;
    }
  }
}
function readFile(reading, file, since) {
  let descriptor;
  try {
    const stats = file.refused || file.whole && file.offset ? void 0 : fs.statSync(file.path, { throwIfNoEntry: false });
    if (!stats || stats.size === file.offset && stats.ino === file.inode) return;
    descriptor = openTranscript(file.path, file.folder);
    if (descriptor === void 0) return;
    if (file.whole) readDocument(reading, file, descriptor);
    else readLines(reading, file, descriptor, since);
  } catch (error) {
    file.refused = true;
    reading.complain(errorCode(error) ?? errorMessage(error));
  } finally {
    if (descriptor !== void 0) fs.closeSync(descriptor);
  }
}
function readTranscripts(session2, reader6, privacy, now, complain) {
  const open2 = allOpen(session2);
  if (open2.length === 0) return false;
  const since = open2.reduce((earliest, { start }) => Math.min(earliest, start), now) - HOOK_LAG_MS;
  const reading = {
    session: session2,
    reader: reader6,
    privacy,
    now,
    complain(reason) {
      for (const work of open2) if (work.type === "turn") work.partial = true;
      complain(reason);
    }
  };
  const positions = () => session2.transcripts.map(({ offset, refused }) => refused ?? offset ?? "-").join();
  const before = positions();
  for (const file of session2.transcripts) readFile(reading, file, since);
  session2.transcripts = session2.transcripts.filter(({ agent }) => {
    const run2 = runAt(session2, agent, Infinity);
    return agent === void 0 || run2 && (isOpen(session2, run2) || now - run2.end < HOOK_LAG_MS);
  });
  return positions() !== before;
}

// lib/trace/tracer.ts
var Tracer = class {
  constructor(sessions, surroundings) {
    this.sessions = sessions;
    this.surroundings = surroundings;
  }
  sessions;
  surroundings;
  /** Sessions whose state has changed since the caller last cleared this. */
  changed = /* @__PURE__ */ new Set();
  /** Applies records that are in order. Returns those that must wait to learn which session they belong to. */
  add(records, now) {
    const held = records.filter((record) => !this.tryToAdd(record, Math.min(now, record.at)));
    return held.filter((record) => !this.tryToAdd(record, now));
  }
  /** Closes all open work as incomplete. */
  abandonAll(now) {
    for (const session2 of this.sessions) {
      this.guard(session2, () => abandon(session2, now));
      this.changed.add(session2);
    }
  }
  /** Reads what is new in transcripts, and returns the spans that are complete at `now`. */
  finish(now) {
    return [...this.sessions].flatMap((session2) => this.guard(session2, () => this.finishOne(session2, now)) ?? []);
  }
  /** A session that cannot be traced starts afresh, because trying it again would hold up all the others. */
  guard(session2, action) {
    try {
      return action();
    } catch (error) {
      this.report(session2, "a session's open work", error);
      const { app: app2, id: id2, scope, workspace, options, root } = session2;
      Object.assign(session2, newSession({ app: app2, id: id2, scope, workspace, options }, root.start), { waitUntil: void 0 });
      session2.root.ended = "incomplete";
      this.changed.add(session2);
      return void 0;
    }
  }
  tryToAdd(record, now) {
    try {
      return this.addOne(record, now);
    } catch (error) {
      this.report(record, "an event", error);
      return true;
    }
  }
  report({ options, app: app2 }, what, error) {
    if (error.syscall) throw error;
    this.surroundings.complain(options, app2, `${what} could not be traced, and is lost (${error.name})`);
  }
  finishOne(session2, now) {
    const app2 = findApp(session2.app);
    if (!app2) return [];
    const { id: id2, scope, options, resource, root } = session2;
    const before = [root.ended, root.dueAt, nextDue(session2)].join();
    session2.waitUntil = void 0;
    const complain = (reason) => {
      if (!resource["coding_agent.transcript.unreadable"]) {
        this.surroundings.complain(options, app2.name, `a transcript could not be read: ${reason}`);
      }
      resource["coding_agent.transcript.unreadable"] = true;
    };
    if (app2.transcript && session2.transcripts.length > 0) {
      const privacy = this.surroundings.privacy(options);
      if (readTranscripts(session2, app2.transcript.reader, privacy, now, complain)) this.changed.add(session2);
    }
    const counted = app2.transcript?.reader.countsAllTokens && session2.transcripts.length > 0 ? allOpen(session2) : [];
    const spans = finish(session2, app2, now, this.surroundings.pricer?.(options));
    const lacksCalls = (work) => work.type === "turn" && work.status === "ok" && !work.totals && !work.partial && !isOpen(session2, work);
    if (counted.some(lacksCalls)) complain("an answered turn has no model call");
    if (spans.length > 0 || before !== [root.ended, root.dueAt, nextDue(session2)].join()) this.changed.add(session2);
    return spans.length > 0 ? [{ app: app2.name, session: id2, scope, options, resource: { ...resource }, spans }] : [];
  }
  addOne(record, now) {
    const { app: app2, session: id2, workspace, options, at, hook, copy } = record;
    const live = [...this.sessions].filter((session3) => session3.app === app2);
    const known2 = id2 === void 0 ? void 0 : live.find((session3) => session3.id === id2) ?? this.surroundings.recall(app2, id2);
    const home = known2 ?? findHome(record, live, now);
    if (home === "wait") return false;
    if (home === "nowhere") {
      this.surroundings.complain(options, app2, `${hook} has no session id, and no single open turn to join`);
      return true;
    }
    const scope = options.scope ?? this.surroundings.defaultScope;
    const session2 = home === "own" ? newSession({ app: app2, id: id2 ?? "", scope, workspace, options }, at) : home;
    const { parent, seed } = session2.scope === "session" || session2.open.size > 0 ? session2.options : options;
    noteWidening(session2, options, at);
    session2.options = { ...options, parent, seed };
    assignKnown(session2.resource, record.resource);
    if (!options.transcripts) session2.transcripts = [];
    if (record.transcripts) follow(session2, record.transcripts.folder, record.transcripts.files);
    const { transcript, turnsByTime } = findApp(app2) ?? {};
    const isOnItsOwn = transcript && session2.transcripts.length === 0;
    const placed = (event) => placeHook(session2, event, event.at ?? at, hook, () => hasTranscript(session2));
    const events = session2.id === id2 ? record.events : eventsInHost(record, session2);
    for (const event of turnsByTime ? events.flatMap(placed) : events) {
      applyEvent(session2, isOnItsOwn ? { ...event, provisional: false } : event, { clock: at, hook, copy });
    }
    this.sessions.add(session2);
    this.changed.add(session2);
    return true;
  }
};

// lib/sender/intake.ts
var SLICE_RECORDS = 500;
var TORN_AFTER_MS = 1e4;
function isWhole(record) {
  const { at, options, events } = record ?? {};
  return Number.isFinite(at) && Array.isArray(options?.content) && Array.isArray(events) && events.every(isObject);
}
var Intake = class {
  constructor(route, settings) {
    this.route = route;
    this.settings = settings;
    const sessions = readLiveSessions(route.folder, (problem) => this.complain(settings.options, problem));
    this.tracer = new Tracer(new Set(sessions), {
      defaultScope: route.destination.scope,
      recall: (app2, id2) => recallSession(route.folder, app2, id2),
      privacy: (options) => privacyRules(settings, options, [route]),
      pricer: (options) => pricer(options.pricesFile, (problem) => this.complain(options, problem)),
      complain: (options, app2, problem) => this.complain(options, `${app2}: ${problem}`)
    });
  }
  route;
  settings;
  tracer;
  /** Inbox files that have not been read, oldest first. */
  unread = [];
  /** Records that were read but wait to learn their session, with their file names. */
  held = /* @__PURE__ */ new Map();
  torn = /* @__PURE__ */ new Set();
  latestKinds = /* @__PURE__ */ new Map();
  serial = 0;
  behind = false;
  /**
   * Takes in the records from before `horizon`, and returns the parcels that this put in the outbox.
   * With `closeAll`, nothing is left waiting or open.
   */
  step(horizon, closeAll) {
    const changes = /* @__PURE__ */ new Map();
    const fresh = this.readSlice(horizon, changes).filter(({ replayed }) => !replayed);
    const now = Math.min(horizon, this.oldestUnread() ?? Infinity);
    this.behind = now < horizon;
    this.apply(closeAll ? Infinity : now, changes);
    if (closeAll) this.tracer.abandonAll(now - CONFIRM_MS);
    const parcels = this.tracer.finish(now).flatMap((batch) => {
      const serial = `${String(this.serial++).padStart(8, "0")}p${process.pid}x`;
      return pack(batch, Date.now(), serial);
    });
    for (const [parcel, text2] of parcels) changes.set(parcel.file, text2);
    for (const session2 of this.tracer.changed) {
      this.latestKinds.set(`${session2.app} ${session2.id}`, session2.options.content);
      if (!saveSession(session2, changes)) this.tracer.sessions.delete(session2);
    }
    this.tracer.changed.clear();
    commit(this.route.folder, changes);
    if (fresh.length > 0) {
      updateHealth(this.route.folder, ({ lastHook }) => fresh.forEach(({ app: app2, at }) => lastHook[app2] = at));
    }
    return parcels.map(([parcel]) => parcel);
  }
  /** The horizon at which there is next something to do, if any. */
  nextWork() {
    const sessions = [...this.tracer.sessions].filter(({ app: app2 }) => findApp(app2));
    const times = [this.oldestUnread(), ...sessions.map(nextDue)].filter((time2) => time2 !== void 0);
    return times.length > 0 ? Math.min(...times) : void 0;
  }
  hasBacklog() {
    return this.behind;
  }
  /** The content that this session's latest hook was allowed. */
  kindsOf({ app: app2, session: session2 }) {
    return this.latestKinds.get(`${app2} ${session2}`);
  }
  hasOpenWork() {
    return this.held.size + this.torn.size > 0 || [...this.tracer.sessions].some(({ open: open2 }) => open2.size > 0);
  }
  /** Whether the inbox holds a file that no step has seen. */
  hasNewRecords() {
    return this.list().some((name) => !this.torn.has(name));
  }
  oldestUnread() {
    return this.unread[0] === void 0 ? void 0 : parseInt(this.unread[0]);
  }
  list() {
    const held = new Set(this.held.values());
    return namesIn(inboxFolder(this.route.folder)).filter((name) => parseInt(name) > 0 && !held.has(name));
  }
  readSlice(horizon, changes) {
    if (this.unread.length <= SLICE_RECORDS) this.unread = this.list().sort((a, b) => parseInt(a) - parseInt(b));
    const isReady = (name) => parseInt(name) <= horizon || parseInt(name) > horizon + 4 * SETTLE_MS;
    const ready2 = new Set(this.unread.slice(0, SLICE_RECORDS).filter(isReady));
    this.unread = this.unread.filter((name) => !ready2.has(name));
    this.torn.clear();
    return [...ready2].flatMap((name) => {
      const file = path.join(inboxFolder(this.route.folder), name);
      const record = readJson(file);
      if (isWhole(record)) {
        this.held.set(record, name);
        return [record];
      }
      const writtenAt = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Math.abs(Date.now() - writtenAt) < TORN_AFTER_MS) this.torn.add(name);
      else {
        this.complain(this.settings.options, "a hook was stopped while it stored its event");
        changes.set(`inbox/${name}`, null);
      }
      return [];
    });
  }
  apply(now, changes) {
    const stillHeld = new Set(this.tracer.add(putInOrder([...this.held.keys()]), now));
    for (const [record, name] of this.held) {
      if (stillHeld.has(record)) continue;
      this.held.delete(record);
      changes.set(`inbox/${name}`, null);
    }
  }
  complain(options, message3) {
    log(options.logFile, "sender", { destination: this.route.destination.name, error: message3 });
    updateHealth(this.route.folder, (health) => health.lastError = { at: Date.now(), message: message3 });
  }
};

// lib/sender/queued-content.ts
function kindsIn(source) {
  return readContentKinds(new Sources([source], "", []));
}
function narrowBatch(batch, { policy }, limits) {
  const { contentFile, content } = batch.options;
  const files = [contentFile && fileSource(contentFile, []), policy?.values[CONTENT_SETTING] && policy];
  const inFiles = files.map((source) => source ? kindsIn(source) : void 0);
  const kinds = content.filter((kind) => [...limits, ...inFiles].every((allowed) => allowed?.includes(kind) ?? true));
  return {
    ...batch,
    options: { ...batch.options, content: kinds },
    spans: batch.spans.map((span) => ({ ...span, content: keepKinds(span.content, kinds) }))
  };
}

// lib/sender/sender.ts
var LIMITS_EVERY_MS = 6e4;
var LOOK_MS = { busy: 1e3, idle: 9e3 };
function saveMemory() {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=25 --semi-space-growth-factor=1");
}
function watchNames(folder6, changed) {
  try {
    return fs.watch(folder6, (type) => type === "rename" && changed()).on("error", () => void 0);
  } catch {
    return void 0;
  }
}
var Sender = class {
  constructor(route, settings, lock, manner) {
    this.route = route;
    this.settings = settings;
    this.lock = lock;
    this.manner = manner;
    completeCommit(route.folder);
    this.intake = new Intake(route, settings);
    this.courier = new Courier(route.folder, (batch, parcel) => this.prepare(batch, parcel));
    makeFolder(inboxFolder(route.folder));
    this.claimsWatcher = watchNames(sendersFolder(route.folder), () => this.wake(0));
  }
  route;
  settings;
  lock;
  manner;
  courier;
  intake;
  /** The last time that there was something to do. */
  busyAt = Date.now();
  /** The last step failed, as it does on a full disk. */
  isStuck = false;
  request;
  inboxWatcher;
  claimsWatcher;
  limitsCheckedAt = 0;
  dropped = 0;
  steppedAt = 0;
  wake = () => void 0;
  /** Only until its first change, since a step then follows, and waking us costs each hook time. */
  watchInbox() {
    this.inboxWatcher ??= watchNames(inboxFolder(this.route.folder), () => {
      this.inboxWatcher?.close();
      this.inboxWatcher = void 0;
      this.wake(this.gathering());
    });
  }
  /** Takes in what has settled, and starts a request if one is due. */
  step(closeAll = false) {
    const now = Date.now();
    this.steppedAt = process.uptime() * 1e3;
    this.watchInbox();
    try {
      const parcels = this.intake.step(now - this.manner.lagMs, closeAll);
      this.courier.add(parcels);
      if (this.intake.hasBacklog()) saveMemory();
      this.isStuck = false;
      if (parcels.length > 0 || this.intake.nextWork() !== void 0) this.busyAt = now;
    } catch (error) {
      this.recover(error);
    }
    if (this.request) return;
    if (Math.abs(now - this.limitsCheckedAt) > LIMITS_EVERY_MS) {
      this.limitsCheckedAt = now;
      this.courier.enforceLimits(now);
    }
    if (this.courier.queue.length > 0 && this.courier.isDue(now)) this.startRequest();
  }
  /** Whether every event that is here has gone as far as it can. */
  isSettled() {
    return !this.isStuck && this.intake.nextWork() === void 0;
  }
  /** Until there may be something to do. Nothing watches a transcript, so open work gets frequent looks. */
  pause() {
    const now = Date.now();
    const nextWork = this.intake.nextWork();
    const isIdle = this.inboxWatcher && !this.isStuck && !this.intake.hasOpenWork() && this.courier.queue.length === 0;
    const waits = [isIdle ? LOOK_MS.idle : LOOK_MS.busy];
    if (nextWork !== void 0) {
      const untilDue = Math.min(Math.max(nextWork + this.manner.lagMs - now, 25), SETTLE_MS);
      waits.push(this.intake.hasBacklog() ? 0 : Math.max(untilDue, this.gathering()));
    }
    if (!this.request && this.courier.queue.length > 0) waits.push(this.courier.retryAt - now);
    return new Promise((resolve) => {
      const timers = [];
      let soonest = Infinity;
      this.wake = (afterMs) => {
        const at = process.uptime() * 1e3 + afterMs;
        if (at > soonest - 1) return;
        soonest = at;
        timers.push(setTimeout(() => resolve(timers.forEach(clearTimeout)), afterMs));
      };
      this.wake(Math.max(Math.min(...waits), 0));
    });
  }
  gathering() {
    return Math.max(this.steppedAt + (this.manner.gatherMs ?? 0) - process.uptime() * 1e3, 0);
  }
  /** Lets a request that is under way end, because cutting it off could deliver its spans twice. */
  async stop() {
    this.inboxWatcher?.close();
    this.claimsWatcher?.close();
    await this.request;
  }
  /** What is decided only when a batch is about to leave. */
  prepare(queued, parcel) {
    const ownKinds = parcel.createdAt < this.manner.narrowBefore ? this.settings.options.content : void 0;
    const batch = narrowBatch(queued, this.settings, [this.intake.kindsOf(queued), ownKinds]);
    batch.options.labels.user = resolveUser(batch.options.labels.user);
    batch.resource["coding_agent.spans_dropped"] = this.dropped;
    return batch;
  }
  async deliver() {
    this.settings = loadSettings();
    if (this.settings.disabledBy) throw new Error("tracing was turned off");
    this.route = routesOf(this.settings).find(({ id: id2 }) => id2 === this.route.id) ?? this.route;
    this.dropped = readHealth(this.route.folder).dropped;
    await this.courier.deliver(this.route, this.settings);
    this.lock.showFailing(this.courier.failure && failingRole(this.route, this.settings));
  }
  startRequest() {
    this.request = this.deliver().catch((error) => this.courier.backOff({ kind: "retry", detail: errorMessage(error) })).finally(() => {
      this.request = void 0;
      this.wake(this.courier.queue.length > 0 ? 0 : this.gathering());
    });
  }
  /** What is in memory may be ahead of the disk, so start again from the disk. */
  recover(error) {
    this.isStuck = true;
    updateHealth(this.route.folder, (health) => health.lastError = { at: Date.now(), message: errorMessage(error) });
    completeCommit(this.route.folder);
    this.intake = new Intake(this.route, this.settings);
    this.courier.reload();
  }
};

// lib/sender/foreground.ts
async function drain(route, settings, how) {
  const lock = new Lock(route.folder);
  if (!await lock.acquire(how.deadline)) return false;
  let sender;
  try {
    await how.prepare?.();
    sender = new Sender(route, settings, lock, how);
    const { courier } = sender;
    for (let toClose = how.closeAll; Date.now() < how.deadline && lock.isHeld(); await sender.pause()) {
      sender.step();
      if (toClose && sender.isSettled()) {
        sender.step(true);
        toClose = false;
      }
      const gaveUp = !sender.request && courier.failure && (courier.failure.lasting || how.oneAttempt);
      if (sender.isSettled() && (courier.queue.length === 0 || gaveUp)) break;
    }
    await sender.stop();
    return sender.isSettled() && courier.queue.length === 0;
  } finally {
    await sender?.stop();
    lock.release();
    const needsSender = sender && (sender.courier.queue.length > 0 || !sender.isSettled());
    if (needsSender || sender?.intake.hasNewRecords() || sender?.intake.hasOpenWork() && !settings.sync) {
      ensureSender(route, settings);
    }
  }
}
async function deliverNow(routes, settings) {
  const how = { lagMs: -2 * SETTLE_MS, narrowBefore: 0, deadline: Date.now() + settings.timeoutMs, oneAttempt: true };
  await Promise.all(routes.map((route) => drain(route, settings, how)));
}

// lib/settings/paths.ts
var PATH_SETTINGS = ["FI_HOOK_ONLY_PATHS", "FI_HOOK_EXCLUDE_PATHS"];
function spellings2(folder6) {
  const real = fs.existsSync(folder6) ? fs.realpathSync.native(folder6) : folder6;
  return [folder6, real].map((one) => {
    const whole2 = path.join(one, path.sep).normalize();
    return process.platform === "linux" ? whole2 : whole2.toLowerCase();
  });
}
function excludedBy({ sources, home }, folders, problems) {
  const places = folders.filter((folder6) => path.isAbsolute(folder6)).map(spellings2);
  for (const { file = "the environment", values } of sources.all) {
    for (const name of PATH_SETTINGS) {
      const listed2 = splitList(values[name]?.replaceAll(path.delimiter, ",")).map((one) => expandHome(one, home));
      if (listed2.length === 0) continue;
      const isUnderstood = listed2.every((one) => path.isAbsolute(one) && !one.includes("*"));
      if (!isUnderstood) problems.push(`${name} in ${file} must list whole folder paths, so nothing is traced`);
      const roots = listed2.flatMap(spellings2);
      const isListed = (place2) => place2.some((one) => roots.some((root) => one.startsWith(root)));
      const isOut = name === "FI_HOOK_ONLY_PATHS" ? places.length === 0 || !places.every(isListed) : places.some(isListed);
      if (isOut || !isUnderstood) return `${name} in ${file}`;
    }
  }
  return void 0;
}

// lib/settings/workspace.ts
var WORKSPACE_FILE = ".fi-hook.env";
function workspaceFiles(folders) {
  const files = [];
  for (const start of folders) {
    if (!path.isAbsolute(start)) continue;
    for (let folder6 = path.resolve(start), below = ""; folder6 !== below; folder6 = path.dirname(below = folder6)) {
      const file = path.resolve(folder6, WORKSPACE_FILE);
      if (fs.existsSync(file) && !files.includes(file)) files.push(file);
    }
  }
  return files;
}
function applyFile(settings, file) {
  const problems = [...settings.problems];
  const options = { ...settings.options };
  const own2 = fileSource(file, problems);
  narrowContent(options, new Sources([own2], settings.home, problems));
  const sources = new Sources(settings.policy ? [settings.policy, own2] : [own2], settings.home, problems);
  options.transcripts &&= sources.switch("FI_HOOK_TRANSCRIPTS", true, false);
  const labels = readLabels(sources);
  if (labels.user?.startsWith("@")) labels.user = void 0;
  options.labels = { ...options.labels, ...Object.fromEntries(Object.entries(labels).filter(([, value]) => value)) };
  const disabledBy = sources.switch("FI_HOOK_DISABLED", false, true) ? file : void 0;
  return { ...settings, problems, options, disabledBy: settings.disabledBy ?? disabledBy };
}
function narrowToWorkspace(userSettings, folders) {
  const settings = workspaceFiles(folders).reduceRight(applyFile, userSettings);
  if (settings.disabledBy || !PATH_SETTINGS.some((name) => settings.sources.text(name))) return settings;
  const problems = [...settings.problems];
  return { ...settings, disabledBy: excludedBy(settings, folders, problems), problems };
}

// lib/settings/repo.ts
var MAX_BYTES3 = 4 * 1024 * 1024;
function read6(...parts) {
  try {
    const file = path.resolve(...parts);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MAX_BYTES3 ? fs.readFileSync(file, "utf8").trim() : "";
  } catch {
    return "";
  }
}
function findRepoRoot(folder6) {
  if (fs.existsSync(path.join(folder6, ".git"))) return folder6;
  return path.dirname(folder6) === folder6 ? void 0 : findRepoRoot(path.dirname(folder6));
}
function describeRepo(folder6, home) {
  const root = findRepoRoot(folder6);
  if (!root) return void 0;
  const own2 = path.resolve(root, /^gitdir: (.+)/.exec(read6(root, ".git"))?.[1] ?? ".git");
  const shared = path.resolve(own2, read6(own2, "commondir"));
  const head = read6(own2, "HEAD");
  const ref = /^ref: (refs\/heads\/[^.].*)/.exec(head)?.[1];
  const packed = () => read6(shared, "packed-refs").split("\n").find((line) => line.endsWith(` ${ref}`));
  const remote = /^\[remote "origin"\][^[]*?\burl\s*=\s*(\S+)/m.exec(read6(shared, "config"))?.[1];
  const repoRemote = remote?.replace(/\/\/[^/]*@/, "//").replace(/[?#].*/, "");
  return {
    // A home folder can be a repository too, and its name is the user's.
    repoName: !repoRemote && home && path.relative(root, home) === "" ? void 0 : path.basename(repoRemote ?? root, ".git"),
    repoBranch: ref?.slice("refs/heads/".length),
    repoCommit: /^[\da-f]{40,64}/.exec(ref ? read6(shared, ref) || (packed() ?? "") : head)?.[0],
    repoRemote
  };
}

// lib/hook/record.ts
function readCall(app2, eventName, payload, env) {
  const names = Object.keys(app2.hooks);
  const named = eventName ?? text(payload[app2.eventField]) ?? (names.length === 1 ? names[0] : void 0);
  const hook = names.find((name) => name.toLowerCase() === named?.toLowerCase());
  const read7 = hook && app2.hooks[hook];
  if (!read7) throw new Error(named ? `${app2.name} has no event "${word(named) ?? "?"}"` : "the event is not named");
  return { app: app2, hook, report: { ...app2.envelope(payload, env, hook), events: read7(payload) } };
}
function toRecord({ app: app2, hook, report: report2 }, when, settings, privacy) {
  const { options } = settings;
  const [folder6 = ""] = report2.folders;
  const events = [...report2.events];
  if (folder6 && options.content.includes("repo")) {
    events.push({ type: "session", phase: "update", content: describeRepo(folder6, settings.home) });
  }
  const files = options.transcripts ? report2.transcripts : void 0;
  return {
    ...when,
    app: app2.name,
    hook,
    session: report2.session,
    workspace: saltedFingerprint(folder6, privacy),
    copy: events.some(({ distinct }) => distinct) ? saltedFingerprint(process.argv[1], privacy) : void 0,
    maybeThread: report2.maybeThread,
    options,
    resource: report2.resource,
    transcripts: files && app2.transcript && { folder: app2.transcript.folder(settings.env, settings.home), files },
    events: events.map((event) => toStored(event, privacy))
  };
}

// lib/hook/call.ts
function storeRecord(record, routes) {
  for (const route of routes) {
    const audited = !route.destination.staysLocal || routes.length === 1;
    const options = audited ? record.options : { ...record.options, dumpFile: void 0 };
    writeRecord(route.folder, { ...record, options, resource: { ...record.resource, ...route.target.resource } });
  }
}
async function storeCall(call8, when, userSettings) {
  const settings = narrowToWorkspace(userSettings, call8.report.folders);
  const routes = settings.disabledBy ? [] : routesOf(settings, settings.problems);
  const events = routes.length > 0 ? call8.report.events.length : 0;
  if (events > 0) {
    openState(settings);
    const privacy = privacyRules(settings, settings.options, routes);
    storeRecord(toRecord(call8, when, settings, privacy), routes);
    if (settings.sync) await deliverNow(routes, settings);
    else for (const route of routes) ensureSender(route, settings);
  }
  const skipped = settings.disabledBy ? "disabled" : routes.length === 0 ? "no-destination" : void 0;
  const fields2 = { app: call8.app.name, event: call8.hook, events, skipped, error: settings.problems[0] };
  log(settings.options.logFile, "hook", fields2);
}
function refuse2(settings, fields2, reason) {
  log(settings.options.logFile, "hook", { ...fields2, error: reason });
  if (settings.disabledBy || routesOf(settings).length === 0) return;
  writeHookProblem(settings, `${fields2.app} ${fields2.event ?? "hook"}: ${reason}`);
}

// lib/hook/payload.ts
var FIRST_BUFFER_BYTES = 64 * 1024;
var OPENING_BRACE = 123;
var PAUSE_MS = 100;
var GIVE_UP_MS = 5e3;
function stopStdinBlocking() {
  const { Pipe } = process.binding("pipe_wrap");
  new Pipe(0).open(0);
}
function readSome(buffer, offset) {
  try {
    return fs.readSync(0, buffer, offset, buffer.length - offset, null);
  } catch (error) {
    if (errorCode(error) === "EAGAIN") return void 0;
    if (errorCode(error) === "EOF") return 0;
    throw error;
  }
}
function parse(bytes) {
  const start = bytes[0] === OPENING_BRACE ? 0 : bytes.indexOf(OPENING_BRACE);
  const json = start < 0 ? "" : bytes.subarray(start).toString();
  const refusal = pastLimit(json);
  if (refusal) throw new Error(refusal);
  try {
    return JSON.parse(json);
  } catch {
    return void 0;
  }
}
function readPayload() {
  stopStdinBlocking();
  let buffer = Buffer.allocUnsafeSlow(FIRST_BUFFER_BYTES);
  let length = 0;
  let waitedMs = 0;
  for (let read7 = readSome(buffer, 0); read7 !== 0; read7 = readSome(buffer, length)) {
    if (read7 === void 0) {
      const stepMs = Math.min(0.02 + waitedMs / 4, PAUSE_MS / 2);
      const early = waitedMs < PAUSE_MS && waitedMs + stepMs >= PAUSE_MS && parse(buffer.subarray(0, length));
      if (early) return early;
      if (waitedMs > GIVE_UP_MS) break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, stepMs);
      waitedMs += stepMs;
      continue;
    }
    waitedMs = 0;
    length += read7;
    if (length > MAX_PAYLOAD_BYTES) throw new Error(TOO_LARGE);
    if (length === buffer.length) {
      const full = buffer;
      buffer = Buffer.allocUnsafeSlow(Math.min(length * 16, MAX_PAYLOAD_BYTES + 1));
      full.copy(buffer);
    }
  }
  if (length === 0) return void 0;
  const payload = parse(buffer.subarray(0, length));
  if (!payload) throw new Error(`the payload (${length} bytes) is not a whole JSON object`);
  return payload;
}

// lib/hook/run.ts
function callerOf(named, payload) {
  const candidates = named ? [named] : APPS;
  const host = candidates.map((app2) => app2.hostOf?.(payload, process.env)).find(Boolean);
  return host && host !== named?.name ? findApp(host) : named;
}
function settingsFor({ fi_hook_self_test: scratch }) {
  const settings = loadSettings();
  if (typeof scratch === "string") {
    settings.disabledBy = "the self-test";
    settings.options.logFile = `${scratch}/self-test.log`;
  }
  return settings;
}
async function runHook(appName, args2) {
  const when = { at: Date.now() - process.uptime() * 1e3, order: Number(args2.at(-1)) || void 0 };
  process.noDeprecation = true;
  const named = findApp(appName);
  if (!named && process.getBuiltinModule("node:tty").isatty(0)) return;
  const input = attempt(readPayload);
  if (!named && !input) return;
  const payload = input instanceof Error ? {} : object(input);
  const app2 = callerOf(named, payload);
  if (app2?.answer) attempt(() => fs.writeSync(1, app2.answer));
  const ownName = payload[app2?.eventField ?? ""];
  const eventName = (app2 === named || !ownName) && !Number(args2[0]) ? args2[0] : void 0;
  const handle = async (settings) => {
    try {
      if (!named) throw new Error("unknown app");
      if (input !== payload) throw input ?? new Error("the payload is empty");
      if (app2) await storeCall(readCall(app2, eventName, payload, process.env), when, settings);
      else log(settings.options.logFile, "hook", { app: named.name, skipped: "other-agent" });
    } catch (error) {
      refuse2(settings, { app: word(appName), event: word(eventName ?? ownName) }, errorMessage(error));
    }
  };
  try {
    await handle(settingsFor(payload));
  } finally {
    process.exit(0);
  }
}

// lib/state/summary.ts
function summarise(routeFolder) {
  return {
    ...readHealth(routeFolder),
    id: path.basename(routeFolder),
    events: namesIn(inboxFolder(routeFolder)).filter((name) => parseInt(name) > 0).length,
    queued: countSpans(parcelsIn(routeFolder, "outbox")),
    refused: countSpans(parcelsIn(routeFolder, "refused")),
    senderPid: claimsIn(routeFolder).find(isLive)?.pid
  };
}

// lib/sender/sweep.ts
function routeFolders(settings) {
  const folders = namesIn(routesFolder(settings)).map((name) => path.join(routesFolder(settings), name));
  return folders.filter((folder6) => fs.statSync(folder6, { throwIfNoEntry: false })?.isDirectory());
}
function expireIfAbandoned(folder6, now) {
  const lastUsed = fs.statSync(inboxFolder(folder6), { throwIfNoEntry: false })?.mtimeMs ?? now;
  if (now - lastUsed < MAX_AGE_MS || claimsIn(folder6).some(isLive)) return;
  const spans = countSpans([...parcelsIn(folder6, "outbox"), ...parcelsIn(folder6, "refused")]);
  for (const part of ["outbox", "refused", "sessions", "staging", "inbox"]) {
    fs.rmSync(path.join(folder6, part), { recursive: true, force: true });
  }
  if (spans === 0) return;
  updateHealth(folder6, (health) => {
    health.dropped += spans;
    health.lastError = { at: now, message: `${spans} spans were dropped: their account was not used for 14 days` };
  });
}
function sweep(route, settings) {
  const now = Date.now();
  fs.rmSync(path.join(stateRoot(settings), "code"), { recursive: true, force: true });
  for (const folder6 of routeFolders(settings)) {
    if (folder6 !== route.folder) expireIfAbandoned(folder6, now);
    forgetOldSessions(folder6);
  }
}

// lib/commands/ui/terminal.ts
var COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };
var UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
function printable(text2) {
  return text2.replace(UNSAFE, (character) => /\s/.test(character) ? " " : "\uFFFD");
}
function paint(colour, text2) {
  return process.stdout.isTTY && !process.env.NO_COLOR ? `\x1B[${COLOURS[colour]}m${text2}\x1B[0m` : text2;
}
function print(...lines2) {
  process.stdout.write(`${lines2.join("\n")}
`);
}
function say(...lines2) {
  print(...lines2.map(printable));
}
function warn(message3) {
  process.stderr.write(`${message3.split("\n").map(printable).join("\n")}
`);
}
function plural(amount2, noun) {
  return `${amount2} ${noun}${amount2 === 1 ? "" : "s"}`;
}
function printJson(value) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(JSON.stringify(value).replace(UNSAFE, escape));
}
async function ask(question, hidden = false) {
  if (!process.stdin.isTTY) return void 0;
  const { createInterface } = process.getBuiltinModule("node:readline");
  const lines2 = createInterface({ input: process.stdin, terminal: hidden });
  process.stderr.write(question);
  return new Promise((resolve, reject) => {
    lines2.on("close", () => reject(new Error("cancelled. Nothing was changed.")));
    lines2.once("line", (line) => {
      resolve(line.trim());
      lines2.close();
      if (hidden) process.stderr.write("\n");
    });
  });
}

// lib/commands/deliver.ts
var DEFAULT_TIMEOUT_SECONDS = 30;
var SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
function moveAll(from2, to) {
  for (const name of namesIn(from2).filter((name2) => !fs.existsSync(path.join(to, name2)))) {
    makeFolder(to);
    fs.renameSync(path.join(from2, name), path.join(to, name));
  }
}
async function adopt(route, settings, deadline) {
  const sameKind = new RegExp(`^${route.destination.name}-[\\da-f]+$`);
  for (const folder6 of routeFolders(settings)) {
    if (route.dryRun || path.basename(folder6) === route.id || !sameKind.test(path.basename(folder6))) continue;
    const lock = new Lock(folder6);
    if (!await lock.acquire(deadline)) continue;
    completeCommit(folder6);
    for (const part of ["inbox", "sessions", "outbox", "refused"])
      moveAll(path.join(folder6, part), path.join(route.folder, part));
    lock.release();
  }
}
function whatRemains({ destination: { name }, folder: folder6 }, drained) {
  const { queued, refused, failure, lastError } = summarise(folder6);
  const isRecent = lastError && Date.now() - lastError.at < 5e3;
  const cause = failure?.message ?? (isRecent ? lastError.message : "out of time; try a longer --timeout");
  const left = queued > 0 ? `${plural(queued, "span")} still queued` : "events still being traced";
  return texts(
    !drained && `${name}: ${left} (${cause})`,
    refused > 0 && `${name}: ${plural(refused, "span")} refused by the backend and kept (${lastError?.message})`
  );
}
function handOver(routes, settings, signal) {
  for (const route of routes) {
    new Lock(route.folder).release();
    ensureSender(route, settings);
  }
  process.removeAllListeners(signal).kill(process.pid, signal);
}
async function deliver(routes, settings, flags = {}) {
  const seconds = Number(flags.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0)) throw new Error("--timeout must be a number of seconds above 0");
  if (routes.length > 0) openState(settings);
  const how = {
    lagMs: SETTLE_MS,
    narrowBefore: Infinity,
    deadline: Date.now() + seconds * 1e3,
    closeAll: flags.all === true
  };
  const drains = routes.map((route) => {
    const prepare = async () => {
      if (flags.adopt) await adopt(route, settings, how.deadline);
      moveAll(path.join(route.folder, "refused"), path.join(route.folder, "outbox"));
    };
    return { route, how: { ...how, prepare } };
  });
  let interruption;
  const interrupt = (signal) => {
    if (interruption) handOver(routes, settings, signal);
    interruption = signal;
    for (const each of drains) each.how.deadline = 0;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const remains = await Promise.all(
    drains.map(async ({ route, how: how2 }) => whatRemains(route, await drain(route, settings, how2)))
  );
  if (interruption) handOver(routes, settings, interruption);
  return remains.flat();
}
function usableRoutes(settings, report2 = warn) {
  if (settings.disabledBy) throw new Error(`tracing is turned off by FI_HOOK_DISABLED in ${settings.disabledBy}`);
  const problems = [];
  const routes = routesOf(settings, problems);
  if (routes.length === 0 && problems[0]) throw new Error(problems[0]);
  for (const problem of problems) report2(problem);
  return routes;
}

// lib/commands/check-route.ts
var EXPLANATIONS = [
  [/^http=40[13]|^grpc=(7|16)$/, "refused the keys", "Check them."],
  [/^http=3/, "answers with a redirect, which is never followed", "Give the final address."],
  [/^http=429|^grpc=8$/, "is over its quota or rate limit", "Check the account's usage, or try again later."],
  [/^http=5|^grpc=14$/, "is failing", "Try again later."],
  [/^http=400/, "refused a request with no spans", "Some backends always do; otherwise check the address."],
  [/no-grpc-reply/, "does not answer in gRPC", "Check the port and the protocol."],
  [/^error=proxy-/, "is unreachable through the proxy", "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."],
  [/WRONG_VERSION|PACKET_LENGTH/, "does not answer in TLS", "Check the port, and whether it is http://."],
  [/ALERT|OSSL|PEM/, "refused the TLS handshake", "Check the client certificate and its key."],
  [/CERT|SIGNATURE/, "has a certificate that is not trusted", "For a private CA, set NODE_EXTRA_CA_CERTS."],
  [/^error=/, "is unreachable", "Check the address."]
];
function ask2({ destination, target }, settings) {
  if (destination.checkUrl)
    return withDeadline({ ...target, endpoint: destination.checkUrl(target) }, settings, exchange);
  return (destination.send ?? postOtlp)({ batches: [], destination, target, settings, dump: () => void 0 });
}
async function checkRoute(route, settings) {
  const where = publicAddress(route.target.endpoint);
  try {
    const { kind, detail, problem, remedy } = await ask2(route, settings);
    if (kind === "delivered") return {};
    if (problem) return { problem: `${where}: ${problem}`, remedy };
    const [, cause = "did not accept a test request", fix = "Check the address."] = EXPLANATIONS.find(([pattern]) => pattern.test(detail)) ?? [];
    return { problem: `${where} ${cause} (${detail}). ${fix}`, inconclusive: kind === "refused" };
  } catch (error) {
    return { problem: `${where} cannot be used: ${errorMessage(error)}` };
  }
}

// lib/commands/status/findings.ts
var timeOf = (at) => new Date(at).toISOString().replace(/\.\d+/, "");
var placeOf5 = (source) => source?.file ?? "the environment";

// lib/commands/status/delivery.ts
var SENDER_START_MS = 1e3;
var isStalled = ({ events, queued, senderPid }) => events + queued > 0 && !senderPid;
function queueProblem(summary) {
  const { queued, refused, dropped, failure, lastError, delivered } = summary;
  if (failure && queued > 0) return `delivery failed (${failure.message}). Run flush to retry now.`;
  if (isStalled(summary))
    return "work is waiting, but its sender was stopped. Run flush. If it recurs, set FI_HOOK_SYNC=1.";
  const isLatest = lastError && lastError.at >= (delivered[0]?.at ?? 0);
  if (dropped > 0 && refused === 0 && isLatest)
    return `${lastError.message}. See the backend's log, then send a prompt.`;
  return void 0;
}
async function checkOne(route, settings, { problems }) {
  const { name } = route.destination;
  if (isStalled(summarise(route.folder))) await sleep(SENDER_START_MS);
  const summary = summarise(route.folder);
  const { refused, lastError, delivered } = summary;
  const answer = settings.disabledBy || route.dryRun ? void 0 : await checkRoute(route, settings);
  const check = answer?.inconclusive && delivered.length > 0 ? void 0 : answer;
  const remedy = Object.entries(check?.remedy ?? {}).map(([setting, value]) => ` Try ${setting}=${value}.`);
  const problem = check?.problem ? check.problem + remedy.join("") : queueProblem(summary);
  if (problem) problems.push(`${name}: ${problem}`);
  if (refused > 0) {
    problems.push(`${name} refused ${plural(refused, "span")} (${lastError?.message}). Run flush to offer them again.`);
  }
  const endpoint = publicAddress(route.target.endpoint);
  return { ...summary, destination: name, endpoint, connected: check && !check.problem };
}
function otherRoutes(routes, settings) {
  return routeFolders(settings).map(summarise).filter(({ id: id2 }) => !routes.some((route) => route.id === id2));
}
async function checkDelivery(routes, settings, found2) {
  try {
    if (routes.length > 0) {
      openState(settings);
      fs.accessSync(stateRoot(settings), fs.constants.W_OK);
    }
  } catch (error) {
    found2.problems.push(`Hooks cannot store events (${errorMessage(error)}). Correct that, or set FI_HOOK_STATE_DIR.`);
    return [[], []];
  }
  const others = otherRoutes(routes, settings);
  for (const { id: id2, endpoint = id2, queued } of others.filter(({ queued: queued2 }) => queued2 > 0)) {
    found2.notes.push(`${endpoint}: ${plural(queued, "span")} queued under other settings. See flush --adopt.`);
  }
  const refusal = readHookProblem(settings);
  if (refusal) found2.notes.push(`The last hook that failed, at ${timeOf(refusal.at)}: ${refusal.message}`);
  return [await Promise.all(routes.map((route) => checkOne(route, settings, found2))), others];
}

// lib/commands/flush.ts
function strandedElsewhere(routes, settings) {
  return otherRoutes(routes, settings).filter(({ queued, events, senderPid, failure }) => queued + events > 0 && (!senderPid || failure)).map(
    ({ id: id2, endpoint, queued, events }) => `${endpoint ?? id2}: ${plural(queued, "span")} and ${plural(events, "event")} wait for another endpoint or account. Run flush with those settings, or send them to the current account with flush --adopt.`
  );
}
function hasDelivered(routes, { options: { parent } }) {
  const isWanted = ({ traceId }) => !parent || traceId === parent.traceId;
  return routes.length > 0 && routes.every(({ folder: folder6 }) => summarise(folder6).delivered.some(isWanted));
}
var flush = {
  usage: "[--all]",
  summary: "Deliver what is queued now, and exit 1 if anything remains",
  flags: {
    all: { help: "First close open work as incomplete" },
    adopt: { help: "Also send what was recorded for another endpoint or account" },
    "require-spans": { help: "Also exit 1 if no span has been delivered, under FI_HOOK_TRACEPARENT if that is set" },
    timeout: { value: "SECONDS", help: `How long to keep trying (default ${DEFAULT_TIMEOUT_SECONDS})` },
    json: { help: "Print the result as JSON" }
  },
  async run(words, flags) {
    if (words.length > 0) throw new Error("flush takes only options. See flush --help.");
    const settings = loadSettings();
    const remaining = [];
    const routes = usableRoutes(settings, (problem) => void remaining.push(problem));
    await sleep(SETTLE_MS);
    remaining.push(...await deliver(routes, settings, flags), ...strandedElsewhere(routes, settings));
    if (flags["require-spans"] && !hasDelivered(routes, settings)) {
      remaining.push(
        "no span was delivered: the hooks did not fire, no destination is set, or it rejected them. Run status."
      );
    }
    if (flags.json) printJson({ ok: remaining.length === 0, remaining });
    else if (remaining.length > 0) remaining.forEach(warn);
    else print(routes.length > 0 ? "Nothing is left to deliver." : "No destination is set, and nothing is queued.");
    return remaining.length > 0 ? 1 : 0;
  }
};

// lib/commands/ui/command.ts
function parseCommandLine(command, args2) {
  const options = { help: { type: "boolean", short: "h" } };
  for (const [name, { value }] of Object.entries(command.flags)) options[name] = { type: value ? "string" : "boolean" };
  const { parseArgs } = process.getBuiltinModule("node:util");
  const { positionals, values } = parseArgs({ args: args2, options, allowPositionals: true });
  return { words: positionals, flags: values };
}
function readNamed(file, read7) {
  try {
    return read7();
  } catch (error) {
    const reason = errorCode(error) === "ENOENT" ? "no such file" : errorMessage(error);
    throw new Error(`cannot read ${file}: ${reason}`, { cause: error });
  }
}

// lib/commands/view/format.ts
function makeFormat() {
  const UNKNOWN = "\u2013";
  const count3 = (value = 0) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");
  const plural3 = (value = 0, noun) => `${count3(value)} ${noun}${value === 1 ? "" : "s"}`;
  function duration2(ms) {
    if (ms === void 0) return UNKNOWN;
    if (ms < 999.5) return `${Math.round(ms)} ms`;
    if (ms < 59950) return `${(ms / 1e3).toFixed(1)} s`;
    const seconds = Math.round(ms / 1e3);
    const minutes = Math.floor(seconds / 60);
    return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${count3(Math.floor(minutes / 60))}h ${minutes % 60}m`;
  }
  function tokens(value) {
    if (value === void 0) return UNKNOWN;
    const power = [999.5, 999950, 99995e4].filter((limit) => value >= limit).length;
    return power ? (value / 1e3 ** power).toFixed(1) + " kMB"[power] : String(Math.round(value));
  }
  function share2(part, whole2) {
    if (part === void 0 || !whole2) return UNKNOWN;
    const percent = 100 * part / whole2;
    if (part > 0 && percent < 0.1) return "<0.1%";
    return part < whole2 && percent > 99.9 ? ">99.9%" : `${percent.toFixed(percent % 100 && (percent < 10 || percent > 99) ? 1 : 0)}%`;
  }
  function cost({ costUsd, estimatedUsd }) {
    if (costUsd === void 0) return UNKNOWN;
    const figure = costUsd >= 99.995 ? count3(Math.round(costUsd)) : costUsd.toFixed(2);
    return (estimatedUsd === void 0 ? "" : "~") + (costUsd > 0 && costUsd < 5e-3 ? "<$0.01" : `$${figure}`);
  }
  function time2(ms) {
    return new Date(ms - new Date(ms).getTimezoneOffset() * 6e4).toISOString().slice(0, 16).replace("T", " ");
  }
  function gaps({ turns, turnsWithoutUsage, turnsWithoutPrice, estimatedUsd }) {
    const some = (part) => `${count3(part)} of ${plural3(turns, "turn")}`;
    return [
      turnsWithoutUsage ? `${some(turnsWithoutUsage)} had no usage.` : "",
      turnsWithoutPrice ? `${some(turnsWithoutPrice)} had tokens with no price.` : "",
      estimatedUsd === void 0 ? "" : "~ marks a cost that is an estimate, in whole or in part."
    ].filter(Boolean);
  }
  const timeUses = (totals) => [
    ["Model", totals.modelMs],
    ["Tools", totals.toolMs],
    ["Unattributed", totals.unattributedMs],
    ["Waiting for approval", totals.approvalMs],
    ["Waiting for a prompt", totals.betweenTurnsMs]
  ];
  const work = [
    ["Turns", (row) => count3(row.turns)],
    ["Tools", (row) => count3(row.tools)],
    ["Failed", (row) => count3(row.failedTools)]
  ];
  const usage2 = [
    ["Input", (row) => tokens(row.inputTokens)],
    ["Cached", (row) => share2(row.cacheReadTokens, row.cacheKnownTokens)],
    ["Output", (row) => tokens(row.outputTokens)],
    ["Cost", cost]
  ];
  const tool2 = [
    ["Calls", (row) => count3(row.tools)],
    ["Median", (row) => duration2(row.medianMs)],
    ["95th", (row) => duration2(row.p95Ms)],
    ["Failed", (row) => count3(row.failedTools)],
    ["Rate", (row) => share2(row.failedTools, row.tools)]
  ];
  const session2 = [
    ["App", (row) => row.app],
    ["Start", (row) => time2(row.start)],
    ["Duration", (row) => duration2(row.end - row.start)],
    ...work,
    ...usage2
  ];
  const unattributed = "Unattributed is time in a turn that the agent did not time, such as model calls with no duration.";
  const columns3 = { work, usage: usage2, tool: tool2, session: session2 };
  return { count: count3, plural: plural3, duration: duration2, tokens, share: share2, cost, time: time2, gaps, timeUses, unattributed, columns: columns3 };
}
var format = makeFormat();

// lib/commands/view/selection.ts
var SELECTION_FLAGS = {
  app: { value: "APP", help: "Only this app, or a comma list of apps" },
  since: { value: "WHEN", help: "Only work since a date (2026-03-01), today, or a time ago (90m, 12h, 7d, 4w)" },
  file: { value: "FILE", help: "Read a dump file (FI_HOOK_DUMP_FILE) instead of the local store" }
};
var MINUTES = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };
function parseSince(value) {
  const when = value.trim().toUpperCase();
  if (when === "TODAY") return (/* @__PURE__ */ new Date()).setHours(0, 0, 0, 0);
  const [, amount2, unit = ""] = /^(\d+) ?([MHDW])$/.exec(when) ?? [];
  if (amount2) return Math.max(Date.now() - Number(amount2) * Number(MINUTES[unit.toLowerCase()]) * 6e4, 0);
  const [, day = "", clock = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(when) ?? [];
  const time2 = Date.parse(`${day}T${clock}`);
  if (day && !Number.isNaN(time2) && new Date(day).toISOString().startsWith(day)) return time2;
  throw new Error("--since must be a date such as 2026-03-01, today, or a time ago such as 90m, 12h, 7d or 4w");
}
function fromFile(file) {
  const { sessions, damaged } = readNamed(file, () => {
    if (!fs.statSync(file).isFile()) throw new Error("not a regular file");
    return readSessions(file);
  });
  if (sessions.length === 0 && damaged.length > 0) {
    throw new Error(`${file} is not OTLP JSON Lines in UTF-8. For a recording of hook calls, use replay.`);
  }
  return {
    summaries: sessions.map((session2) => summaryOf(session2)),
    damage: damageIn(file, damaged),
    whyEmpty: `${file} holds no spans.`,
    spansOf: ({ app: app2, id: id2 }) => sessions.find((session2) => session2.app === app2 && session2.id === id2)?.spans ?? []
  };
}
function howToFill(settings) {
  const { policy, sources, envFile } = settings;
  const routes = routesOf(settings);
  const importOr = "Run import for past sessions. For new ones,";
  if (routes.some(({ destination }) => destination.staysLocal)) return `${importOr} use an agent, then check status.`;
  if (policy?.fixesBackend) return `The policy in ${policy.file} does not have local among its destinations.`;
  if (routes.length === 0) return `${importOr} run install.`;
  const source = sources.sourceOf("FI_HOOK_DESTINATION") ?? { file: envFile };
  const names = routes.map(({ destination }) => destination.name).join();
  return `${importOr} set FI_HOOK_DESTINATION=${names},local in ${source.file ?? "the environment"}.`;
}
function fromStore(settings) {
  const folder6 = storeFolder(settings);
  keepDays(settings);
  const { summaries, problems } = readSummaries(folder6);
  const advice = summaries.length === 0 ? howToFill(settings) : "";
  return {
    summaries,
    damage: problems,
    whyEmpty: `No sessions are stored in ${folder6}. ${advice}`,
    spansOf: ({ app: app2, id: id2 }) => storedSpans(folder6, app2, id2)
  };
}
function oneSession(summaries, word3) {
  if (word3.toLowerCase() === "last") return summaries.slice(0, 1);
  const exact = summaries.filter(({ id: id2 }) => id2 === word3);
  const found2 = exact[0] ? exact : summaries.filter(({ id: id2 }) => id2.toLowerCase().startsWith(word3.toLowerCase()));
  if (found2.length === 1) return found2;
  if (found2.length === 0) throw new Error(`no session's id starts with "${word3}". Run show to list them.`);
  const some = found2.slice(0, 5).map(({ app: app2, id: id2 }) => `
  ${app2} ${id2}`);
  throw new Error(`"${word3}" matches ${found2.length} sessions. Give more of the id, or --app:${some.join("")}`);
}
function select([word3, extra], flags, settings) {
  if (extra !== void 0) throw new Error("name one session at most. See --help.");
  const since = flags.since === void 0 ? 0 : parseSince(String(flags.since));
  const apps = splitList(text(flags.app)?.toLowerCase());
  const source = flags.file === void 0 ? fromStore(settings) : fromFile(String(flags.file));
  const all = source.summaries.sort((a, b) => b.end - a.end);
  let chosen = all.filter(({ app: app2, end }) => end >= since && (apps.length === 0 || apps.includes(app2)));
  if (word3 !== void 0 && chosen.length > 0) chosen = oneSession(chosen, word3);
  const earlier = chosen.filter(({ start }) => start < since).length;
  const known2 = [...new Set(all.map(({ app: app2 }) => app2))].join(", ");
  return {
    ...source,
    summaries: chosen.map(
      (summary) => summary.start < since ? summaryOf({ ...summary, spans: source.spansOf(summary) }, since) : summary
    ),
    spansOf: (summary) => withOpenWork({ ...summary, spans: source.spansOf(summary) }),
    problems: [...flags.file ? [] : settings.problems, ...source.damage],
    ids: all.map(({ id: id2 }) => id2),
    whyEmpty: all[0] ? `No session matches. There are sessions of ${known2}, up to ${format.time(all[0].end)}.` : source.whyEmpty,
    notes: earlier ? [
      `Of ${format.plural(earlier, "session")} that began earlier, only work since ${format.time(since)} is counted.`
    ] : []
  };
}

// lib/commands/import/find.ts
function warnUnreadable({ warn: warn2 }, file, error) {
  warn2(`skipped ${file}: ${errorCode(error) ?? errorMessage(error)}`);
}
function withFile(archive, file, read7) {
  let descriptor;
  try {
    descriptor = openTranscript(file, archive.folder);
    return descriptor === void 0 ? void 0 : read7(descriptor);
  } catch (error) {
    warnUnreadable(archive, file, error);
    return void 0;
  } finally {
    if (descriptor !== void 0) fs.closeSync(descriptor);
  }
}
function* filesBelow(archive, folder6) {
  try {
    for (const entry of fs.readdirSync(folder6, { withFileTypes: true })) {
      const file = path.join(folder6, entry.name);
      if (entry.isDirectory()) yield* filesBelow(archive, file);
      else yield file;
    }
  } catch (error) {
    if (errorCode(error) !== "ENOENT") warnUnreadable(archive, folder6, error);
  }
}
function hasRowSince(descriptor, reader6, since) {
  const position = { path: "", folder: "", memory: {}, offset: 0 };
  const size = seek(descriptor, position, since, reader6);
  for (const { row } of rowsOf(descriptor, position.offset, size, reader6)) {
    if ((reader6.timeOf(row ?? {}) ?? 0) >= since) return true;
  }
  return false;
}
function inspect({ reader: reader6, history: history3 }, past, descriptor, since) {
  const { size, birthtimeMs } = fs.fstatSync(descriptor);
  const memory = {};
  let { session: session2 } = past;
  let isText = size === 0;
  for (const { row } of rowsOf(descriptor, 0, size, reader6)) {
    if (!row) continue;
    isText = true;
    const [firstAt, firstRowId] = [reader6.timeOf(row), history3.rowId?.(row)];
    session2 ??= reader6.read(row, memory, past.file, firstAt).session;
    if (!session2 || !firstAt || history3.rowId && !firstRowId) continue;
    const isRecent = firstAt >= since || hasRowSince(descriptor, reader6, since);
    return { ...past, session: session2, size, createdAt: birthtimeMs, firstAt, firstRowId, isRecent };
  }
  if (size > 0 && !(isText && session2)) throw new Error("it is not a transcript in a known format");
  return void 0;
}
function findSessions(archive, since) {
  const files = archive.history.folders.flatMap((name) => [...filesBelow(archive, path.join(archive.folder, name))]);
  const found2 = files.flatMap((file) => {
    const past = archive.history.identify(file);
    return (past && withFile(archive, file, (descriptor) => inspect(archive, past, descriptor, since))) ?? [];
  });
  const sessions = /* @__PURE__ */ new Map();
  const founders = /* @__PURE__ */ new Map();
  for (const file of found2.sort((a, b) => a.firstAt - b.firstAt || a.createdAt - b.createdAt)) {
    const session2 = sessions.get(file.session) ?? { id: file.session, files: [] };
    sessions.set(session2.id, session2);
    if (session2.files.push(file) > 1 || !file.firstRowId) continue;
    const founder = founders.get(file.firstRowId);
    if (founder) session2.family = founder.family ??= /* @__PURE__ */ new Set();
    else founders.set(file.firstRowId, session2);
  }
  return [...sessions.values()];
}

// lib/commands/import/steps.ts
function documentIn(archive, file) {
  const row = withFile(archive, file.path, documentOf)?.row;
  return row ? archive.reader.read(row, {}, file).events : [];
}
function* stepsIn(archive, { id: id2, family }, found2) {
  const { reader: reader6, history: history3, folder: folder6 } = archive;
  const memory = {};
  const damaged = [];
  let { firstAt: at, description } = found2;
  let [line, offset, promptAt] = [0, 0, 0];
  let descriptor;
  try {
    descriptor = openTranscript(found2.file.path, folder6);
    if (descriptor === void 0) return;
    for (const { row, next } of rowsOf(descriptor, 0, found2.size, reader6)) {
      line++;
      if (!row) damaged.push(line);
      const stated = row && reader6.timeOf(row);
      if (!row || (stated ?? at) < promptAt - HOOK_LAG_MS) continue;
      const rowId = family && history3.rowId?.(row);
      if (rowId && family.size === family.add(rowId).size) continue;
      at = stated ?? at;
      const { events, folders, resource, session: session2 = id2 } = reader6.read(row, memory, found2.file, stated);
      if (session2 !== id2 || events.length === 0 && !folders?.length) continue;
      if (events.some(({ type, phase }) => type === "turn" && phase === "start")) promptAt = at;
      if (description && events.length > 0) {
        events.push(...documentIn(archive, description));
        description = void 0;
      }
      yield { events, folders, resource, at, bytes: next - offset };
      offset = next;
    }
    damageIn(found2.file.path, damaged).forEach((problem) => archive.warn(problem));
  } catch (error) {
    warnUnreadable(archive, found2.file.path, error);
  } finally {
    if (descriptor !== void 0) fs.closeSync(descriptor);
  }
}
function* stepsOf2(archive, session2) {
  const heads = session2.files.map((found2) => ({
    at: found2.firstAt,
    step: void 0,
    rest: stepsIn(archive, session2, found2)
  }));
  try {
    for (let head; head = heads[0]; ) {
      if (head.step) yield head.step;
      head.step = head.rest.next().value;
      if (!head.step) heads.shift();
      else if ((head.at = head.step.at) > (heads[1]?.at ?? Infinity)) heads.sort((a, b) => a.at - b.at);
    }
  } finally {
    for (const { rest } of heads) rest.return(void 0);
  }
}

// lib/commands/import/marks.ts
var BUCKETS = 8192;
var Marks = class {
  /** Each holds keys and marks in turn. */
  buckets = /* @__PURE__ */ new Map();
  get(spanId) {
    const [bucket, key] = this.place(spanId);
    for (let index = bucket.length - 2; index >= 0; index -= 2) if (bucket[index] === key) return bucket[index + 1];
    return void 0;
  }
  set(spanId, mark) {
    const [bucket, key] = this.place(spanId);
    bucket.push(key, mark);
  }
  /** A double holds 13 hex digits, and the bucket stands for the rest. */
  place(spanId) {
    const number2 = parseInt(spanId.slice(-4), 16) % BUCKETS;
    const bucket = this.buckets.get(number2) ?? [];
    this.buckets.set(number2, bucket);
    return [bucket, parseInt(spanId.slice(0, 13), 16)];
  }
};

// lib/commands/import/stored.ts
var IMPORTED = "coding_agent.imported";
var TRAITS = 8;
var LIVE = Infinity;
function markOf(end, isComplete2, hasCost, hasContent) {
  return Math.round(end) * TRAITS + Number(isComplete2) + 2 * Number(hasCost) + 4 * Number(hasContent);
}
var Stored = class {
  /** The scope in which it was stored, if it was. */
  scope;
  marks = new Marks();
  /** Trace ids by turn id, and under no turn the session's. A seed or a parent may have chosen them. */
  traces = /* @__PURE__ */ new Map();
  /** Live work that a transcript may know under another id, or none. */
  twins = /* @__PURE__ */ new Map();
  constructor(file) {
    for (const span of fs.existsSync(file) ? spansInFile(file) : []) {
      const { spanId, name, start, end, attributes: attributes2, resource } = span;
      const [type, turnId] = [scopeOf(span), attributes2["coding_agent.turn.id"]];
      if (type === "session") this.scope = "session";
      if (resource[IMPORTED]) {
        const hasCost = usageOf3(span).costUsd !== void 0;
        const hasContent = resource["coding_agent.content_captured"] === true;
        this.marks.set(spanId, markOf(end, !attributes2["coding_agent.incomplete"], hasCost, hasContent));
        continue;
      }
      this.scope ??= "turn";
      this.marks.set(spanId, LIVE);
      if (turnId !== void 0 || type === "session") this.traces.set(turnId, span.traceId);
      if (type !== "llm") this.twins.set(spanId, { type, name, start, end, spanId, turnId });
    }
  }
  /** The id that the hooks made up for a turn that began at this time, where the app gave it none. */
  liveTurnAt(at) {
    const isSame = ({ type, turnId }) => type === "turn" && !!turnId?.startsWith("@");
    return this.claim(at, at, isSame)?.turnId;
  }
  /** A live span is never replaced. An imported one is, by a copy that ends later or tells more. */
  news(spans, withContent) {
    for (const { spanId } of spans) this.twins.delete(spanId);
    return spans.filter((span) => {
      const { spanId, type, name, start, end, attributes: attributes2 } = span;
      const known2 = this.marks.get(spanId);
      const hasSharedId = type !== "event" && (type !== "tool" || attributes2["gen_ai.tool.call.id"]);
      const isSame = (twin) => twin.type === type && twin.name === name;
      if (known2 === LIVE || !hasSharedId && this.claim(start, end, isSame)) return false;
      const hasCost = type === "llm" && span.costUsd !== void 0;
      const mark = markOf(end, !attributes2["coding_agent.incomplete"], hasCost, withContent);
      if (known2 !== void 0 && mark <= known2 && !(mark % TRAITS & ~(known2 % TRAITS))) return false;
      this.marks.set(spanId, mark);
      span.traceId = this.traces.get(span.turnId) ?? this.traces.get(void 0) ?? span.traceId;
      return true;
    });
  }
  /** The nearest live span that may be this work. Each stands for one piece of work only. */
  claim(start, end, isSame) {
    const near = [...this.twins.values()].filter(
      (twin) => isSame(twin) && twin.start < end + HOOK_LAG_MS && start < twin.end + HOOK_LAG_MS
    );
    const [nearest] = near.sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
    if (nearest) this.twins.delete(nearest.spanId);
    return nearest;
  }
};

// lib/commands/import/session.ts
var EVENTS_PER_WRITE = 200;
var Importer = class {
  constructor(job, { id: id2, files }) {
    this.job = job;
    const { app: app2, settings } = job;
    const { options } = settings;
    this.stored = new Stored(sessionFile(storeFolder(settings), app2.name, id2));
    const scope = this.stored.scope ?? options.scope ?? local_default.scope;
    this.session = newSession({ app: app2.name, id: id2, scope, workspace: "", options }, Infinity);
    this.session.root.end = 0;
    this.session.resource[IMPORTED] = true;
    this.session.transcripts = files.map(({ file }) => ({ ...file, folder: job.folder, memory: {} }));
  }
  job;
  written = 0;
  session;
  stored;
  folders = [];
  privacy;
  root;
  unwritten = 0;
  /** Narrows the settings to every folder that the session has been in. Returns whether it may still be traced. */
  enter(folders = []) {
    const { job, session: session2 } = this;
    const added = folders.filter((folder6) => !this.folders.includes(folder6));
    if (this.privacy && added.length === 0) return true;
    this.folders.push(...added);
    const { options, disabledBy, problems } = narrowToWorkspace(job.settings, this.folders);
    problems.forEach((problem) => job.warn(problem));
    if (disabledBy || !options.transcripts) return false;
    const labels = { ...options.labels, user: resolveUser(options.labels.user) };
    session2.options = { ...options, labels, parent: void 0, link: void 0, seed: void 0 };
    this.privacy = { ...privacyRules(job.settings, options, job.routes), salt: () => "" };
    const [home] = options.content.includes("repo") ? this.folders : [];
    const { repoName, repoRemote } = home && describeRepo(home, job.settings.home) || {};
    const repo = { type: "session", phase: "update", content: { repoName, repoRemote } };
    session2.root.content = toStored(repo, this.privacy).content;
    return true;
  }
  take(events, resource, at) {
    const { session: session2 } = this;
    assignKnown(session2.resource, resource);
    for (const event of events) {
      const onlyAddsText = event.phase === "note" && event.append;
      if (onlyAddsText && session2.options.content.length === 0) continue;
      event.at ??= at;
      if (event.withoutHooks && event.type === "turn") event.id = this.stored.liveTurnAt(at) ?? event.id;
      applyEvent(session2, toStored(event, this.privacy), { clock: at });
      if (event.spawnedBy || event.type !== "turn" && event.type !== "subagent") continue;
      const owner = event.type === "turn" ? find(session2, "turn", event.id) : runAt(session2, event.id, at);
      if (owner) owner.transcribed = true;
    }
    if ((this.unwritten += events.length) < EVENTS_PER_WRITE) return;
    this.unwritten = 0;
    const mayGoOn = (work) => work.ended === "provisional" && !work.superseded && at - work.end < STOP_HOOKS_MS;
    if (!allOpen(session2).some(mayGoOn)) this.write(at);
  }
  /** Work that is open in a session of the last day may still be running, and is left for a later import. */
  end(isLeftOut) {
    const { session: session2 } = this;
    const { end } = session2.root;
    if (end === 0) return;
    for (const turn3 of running(session2, "turn")) if (isLeftOut && !turn3.startRank) session2.open.delete(keyOf(turn3));
    if (Math.abs(Date.now() - end) > IDLE_MS) abandon(session2, end);
    for (const work of allOpen(session2)) if (work.ended) work.dueAt = end;
    this.write(end + CONFIRM_MS);
    if (this.root) this.store([this.root]);
  }
  write(now) {
    const { job, session: session2 } = this;
    const spans = finish(session2, job.app, now, pricer(session2.options.pricesFile, job.warn));
    if (spans[0]?.type === "session") this.root = spans.shift();
    session2.rootSent = false;
    this.store(spans);
  }
  store(finished) {
    const { app: app2, id: id2, scope, options, resource } = this.session;
    const spans = this.stored.news(finished, options.content.length > 0);
    if (spans.length > 0)
      appendBatch(storeFolder(this.job.settings), { app: app2, session: id2, scope, options, resource, spans }, local_default);
    this.written += spans.length;
  }
};
function importSession(job, past) {
  const importer = new Importer(job, past);
  let isLeftOut = false;
  for (const { events, folders, resource, at, bytes } of stepsOf2(job, past)) {
    job.progress(bytes);
    isLeftOut ||= !importer.enter(folders);
    if (!isLeftOut) importer.take(events, resource, at);
    else if (!past.family) break;
  }
  importer.end(isLeftOut);
  return { spans: importer.written, isLeftOut };
}

// lib/commands/import/run.ts
var REDRAW_BYTES = 4 * 1024 * 1024;
function whyNot({ disabledBy, dryRun, options, policy, sources }, routes) {
  const place2 = (name) => sources.sourceOf(name)?.file ?? "the environment";
  if (disabledBy) return `FI_HOOK_DISABLED is set in ${disabledBy}`;
  if (!options.transcripts) return `FI_HOOK_TRANSCRIPTS is off in ${place2("FI_HOOK_TRANSCRIPTS")}`;
  if (dryRun) return `FI_HOOK_DRY_RUN is on in ${place2("FI_HOOK_DRY_RUN")}`;
  const isBarred = policy?.fixesBackend && !routes.some(({ destination }) => destination.staysLocal);
  return isBarred ? `local is not among the destinations in ${policy.file}` : void 0;
}
function draw(text2) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1B[K${text2}`);
}
function importApp(given, since) {
  const { title } = given.app;
  draw(`${title}: looking for sessions`);
  const all = findSessions(given, since);
  const sessions = new Set(all.filter(({ files }) => files.some(({ isRecent }) => isRecent)));
  if (sessions.size === 0) return `${title}: no sessions${all[0] ? " since then" : ""} in ${given.folder}`;
  let [done, grown, spans, leftOut, read7, drawnAt] = [0, 0, 0, 0, 0, -Infinity];
  const progress = (bytes) => {
    if ((read7 += bytes) - drawnAt < REDRAW_BYTES) return;
    draw(`${title}: session ${done + 1} of ${sessions.size}, ${Math.round((drawnAt = read7) / 1e6)} MB read`);
  };
  const job = { ...given, progress };
  for (const session2 of all) {
    if (!sessions.has(session2)) {
      if (session2.family) for (const { bytes } of stepsOf2(job, session2)) progress(bytes);
      continue;
    }
    const imported = importSession(job, session2);
    done++;
    spans += imported.spans;
    if (imported.spans > 0) grown++;
    if (imported.isLeftOut) leftOut++;
  }
  const ruledOut = leftOut > 0 ? `; ${leftOut} left out by your settings, in whole or in part` : "";
  return `${title}: ${plural(done, "session")} found, ${grown} with new work, ${plural(spans, "span")} stored${ruledOut}`;
}
function runImport(named, since) {
  const importable = APPS.filter(({ transcript }) => transcript?.history).map(({ name }) => name);
  const unknown = named.find((name) => !importable.includes(name));
  if (unknown !== void 0) throw new Error(`"${unknown}" cannot be imported. Name any of: ${importable.join(", ")}`);
  const settings = loadSettings();
  const routes = routesOf(settings);
  const warned = /* @__PURE__ */ new Set();
  const warnOnce = (problem) => {
    if (warned.size === warned.add(problem).size) return;
    draw("");
    warn(problem);
  };
  settings.problems.forEach(warnOnce);
  const reason = whyNot(settings, routes);
  if (reason) throw new Error(`nothing was imported, because ${reason}`);
  for (const app2 of APPS.filter(({ name }) => named.length === 0 || named.includes(name))) {
    if (!app2.transcript?.history) continue;
    const { history: history3, reader: reader6 } = app2.transcript;
    const folder6 = app2.transcript.folder(settings.env, settings.home);
    const outcome2 = importApp({ app: app2, settings, routes, folder: folder6, history: history3, reader: reader6, warn: warnOnce }, since);
    draw("");
    print(printable(outcome2));
  }
  print("Run show or report to see what is stored.");
}

// lib/commands/import/index.ts
var importCommand = {
  usage: "[APP...]",
  summary: "Fill the local store from the transcripts of past sessions. Nothing is sent",
  flags: {
    since: { value: "WHEN", help: "Only sessions active since a date (2026-03-01), today, or a time ago (12h, 7d)" }
  },
  run(named, flags) {
    const since = flags.since === void 0 ? 0 : parseSince(String(flags.since));
    const apps = named.map((name) => name.toLowerCase());
    runImport(apps, since);
    return 0;
  }
};

// lib/commands/install/agents.ts
var PROJECT_FOLDER = ".fi-hook";
var installCommand = ({ app: app2, root, managed }) => `install ${app2.name}${managed ? " --managed --print" : root ? " --project" : ""}`;
function agentsOf(settings, names = []) {
  const { env, home } = settings;
  const agents = APPS.flatMap((app2) => app2.setup ? { app: app2, setup: app2.setup(env, home), settings } : []);
  if (names.length === 0) return agents;
  return [...new Set(names.map((name) => name.toLowerCase()))].map((name) => {
    const agent = agents.find(({ app: app2 }) => app2.name === name);
    if (!agent) throw new Error(`"${name}" is not an app with hooks to install. Choose from: ${namesOf(agents)}.`);
    return agent;
  });
}
var namesOf = (agents) => agents.map(({ app: app2 }) => app2.name).join(", ");
var isOnMachine = ({ setup: setup10 }) => fs.existsSync(setup10.folder);
function projectRoot({ home }) {
  const realHome = fs.existsSync(home) ? fs.realpathSync(home) : home;
  for (let folder6 = process.cwd(); ; folder6 = path.dirname(folder6)) {
    if (folder6 === realHome || folder6 === path.dirname(folder6)) break;
    if (fs.existsSync(path.join(folder6, ".git"))) return folder6;
  }
  return process.cwd() === realHome ? void 0 : process.cwd();
}
function siteOf(agent, root) {
  const { setup: setup10, settings } = agent;
  return root ? { ...agent, root, file: path.join(root, setup10.projectFile), scriptFolder: path.join(root, PROJECT_FOLDER) } : { ...agent, file: path.resolve(setup10.userFile), scriptFolder: settings.dataFolder };
}
function sitesOf(agents, inProject) {
  return agents.map((agent) => {
    const root = inProject ? projectRoot(agent.settings) : void 0;
    if (inProject && !root) throw new Error("--project is for a repository. Run it in one, not in the home folder.");
    return siteOf(agent, root);
  });
}
function noticesOf({ app: app2, setup: setup10, settings }, managed = false) {
  const folder6 = settings.options.transcripts && app2.transcript?.folder(settings.env, settings.home);
  const reading = `Its transcripts in ${folder6} are read for tokens and failures. FI_HOOK_TRANSCRIPTS=0 stops that.`;
  return texts(folder6 && reading, !managed && setup10.notice);
}

// lib/commands/install/script.ts
var SCRIPT = "emit.js";
var LAUNCHER = "handoff.sh";
var ownScript = () => fs.readFileSync(process.argv[1] ?? "", "utf8");
var nodeFolder = (settings) => path.join(settings.dataFolder, "node-link");
function launcherText(agents) {
  const answers = agents.filter(({ app: app2 }) => app2.answer).map(({ app: app2, setup: setup10 }) => {
    const hosted = "signature" in setup10 ? ` | *'${setup10.signature}'*` : "";
    return `'${app2.name} '*${hosted}) printf %s '${app2.answer}' ;; `;
  });
  return `# Written by hook-to-otlp. Takes the payload, answers the agent, and leaves Node to work in the background.
# An exported payload would not fit in Node's environment. A closing terminal can end Node's first try.
set +a; trap '' HUP; unset fi_in
fi_in=$(PATH=$PATH:/usr/bin:/bin; exec cat)
case "$1 $fi_in" in ${answers.join("")}esac
(trap '' HUP INT TERM; for i in 1 2; do printf %s "$fi_in" | node "\${0%/*}/${SCRIPT}" "$@" $$ && break; done) >/dev/null 2>&1 &
`;
}
function copyScript(folder6, agents) {
  const script = ownScript();
  replaceFile(path.join(folder6, SCRIPT), script, 493);
  replaceFile(path.join(folder6, LAUNCHER), launcherText(agents), 420);
}
function linkNode(settings) {
  const link2 = IS_WINDOWS ? nodeFolder(settings) : path.join(nodeFolder(settings), "node");
  makeFolder(path.dirname(link2));
  fs.rmSync(link2, { force: true });
  fs.symlinkSync(IS_WINDOWS ? path.dirname(process.execPath) : process.execPath, link2, "junction");
}

// lib/commands/install/hook-command.ts
var SYNTAXES = ["sh", "fish", "powershell"];
var USUAL_NODE_FOLDER = ".local/share/fi-hook-to-otlp/node-link";
var shQuote = (text2) => `'${text2.replace(/['\\]/g, "'\\$&'")}'`;
var powershellQuote = (text2) => `'${text2.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
var relativePath = (from2, to) => path.relative(from2, to).replaceAll(path.sep, "/");
function defaultSyntax({ root, setup: setup10, managed, settings }) {
  if (IS_WINDOWS) return "powershell";
  return !setup10.shell && (root || managed || settings.env.SHELL?.endsWith("fish")) ? "fish" : "sh";
}
function nodeFolderOf({ root, settings }) {
  return root ? USUAL_NODE_FOLDER : nodeFolder(settings);
}
function managedSpellings(node, script, words) {
  const run2 = `NODE_OPTIONS= ${shQuote(node)} ${shQuote(script)} ${words} 2>/dev/null || true`;
  return {
    sh: `(${run2})`,
    fish: `/bin/sh -c ${shQuote(run2)}`,
    powershell: `& ${powershellQuote(node)} ${powershellQuote(script)} ${words}; exit 0`
  };
}
function spellings3(site, event, handoff) {
  const { app: app2, setup: setup10, settings, root, scriptFolder } = site;
  if (site.program) return managedSpellings(site.program.node, site.program.script, `${app2.name} ${event}`);
  const inHome = (file, quote) => {
    const relative = relativePath(settings.home, path.resolve(settings.home, file));
    return /^(?!\.\.)[\w./-]+$/.test(relative) ? `"$HOME/${relative}"` : quote(file);
  };
  const own2 = (name, quote) => {
    const file = path.join(scriptFolder, name);
    if (!root) return inHome(file, quote);
    const base = setup10.projectRoot ?? ".";
    return `"${quote === shQuote ? base : base.replace(/^\$(?=\w)/, "$env:")}/${relativePath(root, file)}"`;
  };
  const folder6 = nodeFolderOf(site);
  const program = handoff ? `/bin/sh ${own2(LAUNCHER, shQuote)}` : `node ${own2(SCRIPT, shQuote)}`;
  const run2 = `PATH=${inHome(folder6, shQuote)}:"$PATH" ${program} ${app2.name} ${event} 2>/dev/null || true`;
  const nodes = `Get-Command ${inHome(path.join(folder6, "node"), powershellQuote)},node -ErrorAction Ignore`;
  const home = !root && /[^ -~]/.test(settings.home) ? `HOME=${shQuote(settings.home)}; ` : "";
  return {
    // Either group takes a here-document that an agent appends. Braces spare bash a process.
    sh: handoff ? `{ ${run2}; }` : `(${run2})`,
    fish: `/bin/sh -c ${shQuote(home + run2)}`,
    powershell: `& @(${nodes})[0] ${own2(SCRIPT, powershellQuote)} ${app2.name} ${event}; exit 0`
  };
}
function wordsOf(command) {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\();])+/g) ?? []).map(
    (word3) => word3.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, "$1$2$3")
  );
  return words.flatMap((word3, index) => words[index - 1] === "-c" ? wordsOf(word3) : word3);
}
function scriptIn(command, { app: app2, settings, root, file }) {
  const script = wordsOf(command).find(
    (word3, index, words) => [SCRIPT, LAUNCHER].includes(path.basename(word3)) && words[index + 1]?.toLowerCase() === app2.name
  );
  return script && path.resolve(root ?? path.dirname(file), expandHome(script, settings.home).replace(/^\$[^/]+/, "."));
}

// lib/commands/install/jsonc-parser.ts
var MAX_DEPTH2 = 200;
var LINE_BREAK = /\r\n?|\n/;
var COMMENTS = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;
var SPACE_OR_COMMENT = new RegExp(`[ \\t\\r\\n]+|${COMMENTS.source}`, "y");
var LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
var JsoncError = class extends Error {
  line;
  constructor(text2, offset, problem) {
    const line = text2.slice(0, offset).split(LINE_BREAK).length;
    super(`line ${line}: ${problem}`);
    this.line = line;
  }
};
function parseTree(text2) {
  let at = text2.startsWith("\uFEFF") ? 1 : 0;
  function fail(expected, offset = at) {
    throw new JsoncError(text2, offset, `expected ${expected}`);
  }
  function consume(pattern) {
    pattern.lastIndex = at;
    const found2 = pattern.test(text2);
    if (found2) at = pattern.lastIndex;
    return found2;
  }
  function peek() {
    while (consume(SPACE_OR_COMMENT)) ;
    if (text2.startsWith("/*", at)) fail("*/ to close the comment");
    return text2[at];
  }
  function readString() {
    const start = at++;
    while (at < text2.length && text2[at] !== '"') at += text2[at] === "\\" ? 2 : 1;
    try {
      return JSON.parse(text2.slice(start, ++at));
    } catch {
      return fail("a string closed on the same line, with valid escapes and no raw tab", start);
    }
  }
  function readValue(depth) {
    const first = peek();
    const start = at;
    if (first === '"') return { value: readString(), start, end: at };
    if (consume(LITERAL)) return { value: JSON.parse(text2.slice(start, at)), start, end: at };
    if (first !== "{" && first !== "[") fail("a value");
    if (depth === MAX_DEPTH2) fail(`at most ${MAX_DEPTH2} levels of nesting`);
    const closer = first === "{" ? "}" : "]";
    const entries = [];
    at++;
    while (peek() !== closer) {
      if (first === "{" && text2[at] !== '"') fail("a key in double quotes or '}'");
      const entryStart = at;
      const key = first === "{" ? readString() : entries.length;
      const keyEnd = at;
      if (first === "{" && (peek() !== ":" || !consume(/:/y))) fail("':'");
      const node = readValue(depth + 1);
      const comma = peek() === "," ? at++ : void 0;
      if (comma === void 0 && text2[at] !== closer) fail(`',' or '${closer}'`);
      entries.push({ key, gapStart: entries.at(-1)?.node.end ?? start + 1, start: entryStart, keyEnd, node, comma });
    }
    const value = first === "{" ? Object.fromEntries(entries.map(({ key, node }) => [key, node.value])) : entries.map(({ node }) => node.value);
    return { value, start, end: ++at, entries };
  }
  const root = peek() === void 0 ? void 0 : readValue(0);
  if (peek() !== void 0) fail("the end of the file");
  return root;
}

// lib/commands/install/jsonc.ts
var END_OF_ARRAY = Infinity;
function parse2(text2) {
  const root = parseTree(text2);
  return root ? root.value : {};
}
function append(text2, path2, value) {
  return set(text2, [...path2, END_OF_ARRAY], value);
}
function set(text2, path2, value) {
  const place2 = locate2(text2, path2);
  if (!place2) {
    const eol = lineEnding(text2);
    return set(/[^\r\n\uFEFF]$/.test(text2) ? `${text2}${eol}{}` : `${text2}{}${eol}`, path2, value);
  }
  const { parent, entries, rest, entry, style } = place2;
  if (entry) {
    const { start, end } = entry.node;
    const wasOneLine = entry.node.entries?.length && !spansLines(text2, start, end);
    const indent = startsLine(text2, entry) && !wasOneLine ? indentAt(text2, entry.start) : void 0;
    return splice(text2, start, end, render(value, style, indent));
  }
  rest.forEach((step, depth) => {
    if (typeof step === "number" && step !== END_OF_ARRAY && step !== (depth ? 0 : entries.length))
      throw new JsoncError(
        text2,
        parent.start,
        `expected an item at ${describe2(path2.slice(0, path2.length - rest.length + depth + 1))}`
      );
  });
  const nested = rest.slice(1).reduceRight((inner, key) => typeof key === "number" ? [inner] : { [key]: inner }, value);
  return insert2(text2, place2, nested);
}
function remove2(text2, path2) {
  const place2 = locate2(text2, path2);
  if (!place2?.entry) return text2;
  let edited = cut2(text2, place2, place2.entry);
  if (typeof place2.entry.key === "string")
    for (let next; (next = locate2(edited, path2))?.entry; ) edited = cut2(edited, next, next.entry);
  return edited;
}
function locate2(text2, path2) {
  if (!path2.length) throw new RangeError("the path is empty");
  let parent = parseTree(text2);
  if (!parent) return void 0;
  const indentUnit = /\n([ \t]+)[^\s*]/.exec(text2)?.[1] ?? "  ";
  const style = { eol: lineEnding(text2), indentUnit, space: " ", multiline: true };
  for (let depth = 0; ; depth++) {
    const step = path2[depth];
    const entries = parent.entries;
    const wantsArray = typeof step === "number";
    if (!entries || Array.isArray(parent.value) !== wantsArray)
      throw new JsoncError(
        text2,
        parent.start,
        `expected an ${wantsArray ? "array" : "object"} at ${describe2(path2.slice(0, depth))}`
      );
    const [first] = entries;
    if (first && !wantsArray) style.space = text2[first.node.start - 1] === ":" ? "" : " ";
    if (first && startsLine(text2, first))
      style.indentUnit = indentAt(text2, first.start).slice(indentAt(text2, parent.start).length);
    const entry = entries.findLast(({ key }) => key === step);
    if (!entry || depth === path2.length - 1) return { parent, entries, rest: path2.slice(depth), entry, style };
    style.multiline = startsLine(text2, entry);
    parent = entry.node;
  }
}
function insert2(text2, { parent, entries, rest: [key], style }, value) {
  const last = entries.at(-1);
  const closer = parent.end - 1;
  const contentEnd = skipBack(text2, closer, " 	\r\n");
  const isBlank = contentEnd === parent.start + 1;
  const outerIndent = indentAt(text2, parent.start);
  const label2 = typeof key === "string" ? `${JSON.stringify(key)}:${style.space}` : "";
  const comma = last?.comma === void 0 ? "" : ",";
  const multiline = spansLines(text2, last?.node.end ?? parent.start, closer) || (last ? startsLine(text2, last) : isBlank && style.multiline);
  let edited;
  if (multiline) {
    const indent = last && spansLines(text2, parent.start, last.start) ? indentAt(text2, last.start) : outerIndent + style.indentUnit;
    const line = style.eol + indent + label2 + render(value, style, indent) + comma;
    if (isBlank) return splice(text2, closer, closer, line + style.eol + outerIndent);
    const lineEnd = contentEnd + Math.max(0, text2.slice(contentEnd, closer).search(LINE_BREAK));
    edited = splice(text2, lineEnd, lineEnd, line);
  } else {
    const space = closer === parent.start + 1 ? "" : style.space;
    edited = splice(text2, contentEnd, contentEnd, space + label2 + render(value, style) + comma);
  }
  return last && !comma ? splice(edited, last.node.end, last.node.end, ",") : edited;
}
function cut2(text2, { entries, style }, entry) {
  const { gapStart, start, keyEnd, node, comma } = entry;
  const gap = text2.slice(gapStart, start);
  const after = (comma === void 0 ? text2 : splice(text2, comma, comma + 1)).slice(node.end);
  const spaceAfter = after.search(/[^ \t]/);
  const next = after.charAt(spaceAfter);
  const indentStart = skipBack(text2, start, " 	");
  const lineBreak = /(\r\n?|\n)$/.exec(gap.slice(0, indentStart - gapStart))?.[0] ?? "";
  const leadStart = indentStart - lineBreak.length;
  const endsLineComment = !`${text2.slice(gapStart, leadStart)}.`.replace(COMMENTS, "").endsWith(".");
  const commentsAfterKey = (text2.slice(keyEnd, node.start).match(COMMENTS) ?? []).map((comment) => comment + (comment.startsWith("//") ? style.eol + indentAt(text2, start) : " ")).join("");
  const closingLine = entries.length === 1 && lineBreak && !gap.trim() && /^(\r\n?|\n)[ \t]*(?=[}\]])/.exec(after);
  const nextTakesPlace = !LINE_BREAK.test(next) && ("}]".includes(next) ? endsLineComment : lineBreak || entry === entries[0]);
  let edited;
  if (commentsAfterKey) edited = text2.slice(0, start) + commentsAfterKey + after;
  else if (nextTakesPlace) edited = text2.slice(0, start) + after.slice(spaceAfter);
  else edited = text2.slice(0, leadStart) + after.slice(closingLine ? closingLine[0].length : 0);
  const danglingComma = comma === void 0 ? entries.at(-2)?.comma : void 0;
  return danglingComma === void 0 ? edited : splice(edited, danglingComma, danglingComma + 1);
}
function render(value, { eol, indentUnit, space }, indent) {
  if (indent === void 0 && !space) return JSON.stringify(value);
  return JSON.stringify(value, null, "	").replace(
    /(,?)\n(\t*)/g,
    (_, comma, tabs) => indent === void 0 ? comma && ", " : comma + eol + indent + indentUnit.repeat(tabs.length)
  );
}
function skipBack(text2, offset, characters) {
  while (offset > 0 && characters.includes(text2.charAt(offset - 1))) offset--;
  return offset;
}
function indentAt(text2, offset) {
  const lineStart = Math.max(text2.lastIndexOf("\n", offset), text2.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text2.slice(lineStart, offset))?.[0] ?? "";
}
var lineEnding = (text2) => LINE_BREAK.exec(text2)?.[0] ?? "\n";
var spansLines = (text2, start, end) => LINE_BREAK.test(text2.slice(start, end));
var startsLine = (text2, entry) => spansLines(text2, entry.gapStart, entry.start);
var splice = (text2, start, end, added = "") => text2.slice(0, start) + added + text2.slice(end);
var describe2 = (path2) => path2.length ? `"${path2.join(".")}"` : "the top level";

// lib/commands/install/entries.ts
var PLUGIN_MARK = "// Written by hook-to-otlp install, which replaces any changes.";
var isOurPlugin = (text2) => text2.includes(PLUGIN_MARK);
var same = (a, b) => process.getBuiltinModule("node:util").isDeepStrictEqual(a, b);
var listPath = (setup10, event) => setup10.eventKey ? ["hooks"] : ["hooks", event];
var valueAt2 = (value, steps) => steps.reduce((inner, step) => inner?.[step], value);
function isOurs(command, site) {
  const script = scriptIn(command, site);
  if (!script) return false;
  if (/node-link|NODE_OPTIONS= /.test(command) || /\b(fi-hook|hook-to-otlp)(\Wdist)?\W[\w.]+$/.test(script))
    return true;
  const isFile = fs.statSync(script, { throwIfNoEntry: false })?.isFile();
  return Boolean(isFile) && fs.readFileSync(script, "utf8").slice(0, 100).includes(" hook-to-otlp");
}
function findHooks(text2, site) {
  const { setup: setup10 } = site;
  if ("plugin" in setup10) return [];
  const commandIn = (value) => {
    const handler = object(value);
    const values = [IS_WINDOWS && handler.powershell, ...Object.values(handler)];
    const command = values.find((inner) => typeof inner === "string" && isOurs(inner, site));
    return command ? { command, handler } : values.filter(isObject).map(commandIn).find(Boolean);
  };
  const { hooks: hooks2 } = object(parse2(text2));
  const lists = setup10.eventKey ? [["", hooks2]] : Object.entries(object(hooks2));
  return lists.flatMap(
    ([key, items]) => list(items).flatMap((item, index) => {
      const event = setup10.eventKey ? String(object(item)[setup10.eventKey]) : key;
      const group = list(object(item).hooks);
      const shared = group.length > 1;
      return (group.length > 0 ? group : [item]).flatMap((member, inner) => {
        const found2 = commandIn(member);
        const position = group.length > 0 ? [index, inner] : [index];
        const steps = [...listPath(setup10, key), index, ...shared ? ["hooks", inner] : []];
        return found2 ? [{ ...found2, event, position, shared, path: steps }] : [];
      });
    })
  );
}
function hasHooks(text2, site) {
  return "plugin" in site.setup ? isOurPlugin(text2) : findHooks(text2, site).length > 0;
}
function wantedHooks(setup10, settings) {
  return { ...setup10.hooks, ...setup10.hooksFor?.(settings.options) };
}
function removeHooks(text2, original, site, unwanted) {
  const found2 = findHooks(text2, site);
  const hook = found2.findLast((each) => unwanted(each, found2));
  if (!hook) return text2;
  text2 = remove2(text2, hook.path);
  for (let steps = hook.path.slice(0, -1); steps.length > 0; steps = steps.slice(0, -1)) {
    const isEmpty = Object.keys(valueAt2(parse2(text2), steps)).length === 0;
    if (isEmpty && valueAt2(parse2(original), steps) === void 0) text2 = remove2(text2, steps);
  }
  return removeHooks(text2, original, site, unwanted);
}
function withHooks(text2, site, form) {
  const { setup: setup10, settings, root, file, scriptFolder } = site;
  if ("plugin" in setup10) {
    if (text2 && !isOurPlugin(text2)) throw new Error("it was not written by hook-to-otlp");
    const absolute = path.join(scriptFolder, SCRIPT);
    const script = root ? relativePath(path.dirname(file), absolute) : absolute;
    return `${PLUGIN_MARK}
${setup10.plugin({ script, nodeFolder: nodeFolderOf(site) })}`;
  }
  const wanted = wantedHooks(setup10, settings);
  const found2 = findHooks(text2, site);
  const syntax = form.syntax ?? defaultSyntax(site);
  const hadLauncher = found2[0] && !scriptIn(found2[0].command, site)?.endsWith(SCRIPT);
  const handoff = form.handoff ?? (!settings.sync && (hadLauncher ?? setup10.handoff));
  for (const [key, value] of Object.entries(setup10.required ?? {})) {
    if (valueAt2(parse2(text2), [key]) === void 0) text2 = set(text2, [key], value);
  }
  for (const [event, extra] of Object.entries(wanted)) {
    const commands = spellings3(site, event, handoff);
    const entry = setup10.entry(commands[syntax], extra, { ...commands, event, syntax });
    const old = found2.find((hook) => hook.event === event);
    const value = old?.shared ? object(list(entry.hooks)[0]) : entry;
    if (!old) text2 = append(text2, listPath(setup10, event), entry);
    else if (!same(valueAt2(parse2(text2), old.path), value)) text2 = set(text2, old.path, value);
  }
  const isSpare = (hook, all) => !Object.hasOwn(wanted, hook.event) || all.find(({ event }) => event === hook.event) !== hook;
  return removeHooks(text2, "", site, isSpare);
}
function withoutHooks(text2, original, site) {
  const { setup: setup10 } = site;
  if ("plugin" in setup10) return isOurPlugin(text2) ? void 0 : text2;
  const edited = removeHooks(text2, original ?? "", site, () => true);
  if (edited === text2 || valueAt2(parse2(edited), ["hooks"])) return edited;
  const added = Object.keys(setup10.required ?? {}).filter((key) => valueAt2(parse2(original ?? ""), [key]) === void 0);
  const bare = added.reduce((rest, key) => remove2(rest, [key]), edited);
  return original === void 0 && /^\s*\{\s*\}\s*$/.test(bare) ? void 0 : bare;
}

// lib/commands/install/user-files.ts
var MAX_BYTES4 = 1024 * 1024;
function readText(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return void 0;
  if (!stats.isFile() || stats.size > MAX_BYTES4) throw new Error("it is not a regular file of at most 1 MB");
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
}
function realFile(file) {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  return realFile(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}
function missingFolders(file) {
  const folder6 = path.dirname(realFile(file));
  return folder6 === file || fs.existsSync(folder6) ? [] : [folder6, ...missingFolders(folder6)];
}
function writeThroughLink(file, text2, mode) {
  const real = realFile(file);
  const kept = mode ?? fs.statSync(real, { throwIfNoEntry: false })?.mode;
  fs.mkdirSync(path.dirname(real), { recursive: true });
  replaceFile(real, text2, kept ?? 420);
  if (kept) fs.chmodSync(real, kept);
}
function unusable(file, error) {
  const cause = errorCode(error)?.includes("ENCODING") ? "it is not saved as UTF-8" : errorMessage(error);
  return `${file} cannot be used (${cause}). Correct it and try again.`;
}
function removeIfEmpty(folder6) {
  if (fs.lstatSync(folder6, { throwIfNoEntry: false })?.isDirectory() && namesIn(folder6).length === 0) {
    fs.rmdirSync(folder6);
  }
}

// lib/commands/install/config-file.ts
var backupFolder = (settings) => path.join(settings.dataFolder, "hook-backups");
var backupOf = ({ app: app2, settings, file }) => path.join(backupFolder(settings), `${app2.name}-${fingerprint(file)}`);
function planChange(site, form) {
  try {
    const before = readText(site.file);
    const last = readJson(`${backupOf(site)}.json`);
    const untouched = last && last.after === before;
    const original = before && (untouched ? last.original : withoutHooks(before, last?.original, site));
    const after = form ? withHooks(before ?? "", site, form) : original;
    const madeFolders = before === void 0 ? missingFolders(site.file) : last?.madeFolders;
    return { site, before, after, original, madeFolders };
  } catch (error) {
    throw new Error(`${unusable(site.file, error)} Nothing was changed.`, { cause: error });
  }
}
function applyChange({ site, before, after, original, madeFolders }) {
  if (before === after) return;
  const backup = backupOf(site);
  makeFolder(path.dirname(backup));
  if (before !== void 0) replaceFile(`${backup}.bak`, before);
  if (after === void 0) {
    remove(realFile(site.file));
    madeFolders?.forEach(removeIfEmpty);
  } else writeThroughLink(site.file, after);
  if (after === original) remove(`${backup}.json`);
  else replaceFile(`${backup}.json`, JSON.stringify({ original, after, madeFolders }));
}
function describeChange({ site, before, after }) {
  if (before === after) return [`${site.file} would not change.`];
  const [old = [], next = []] = [before, after].map(
    (text2 = "") => "plugin" in site.setup ? text2.split("\n").filter(Boolean) : findHooks(text2, site).map(({ event, command }) => `${event}: ${command}`)
  );
  const onlyIn = (sign, lines2, others) => lines2.filter((line) => !others.includes(line)).map((line) => `${sign} ${line}`);
  return [`${site.file} would change:`, ...onlyIn("-", old, next), ...onlyIn("+", next, old)];
}

// lib/commands/install/saved-settings.ts
var savedValues = ({ envFile }) => fileSource(envFile, []).values;
function savedSettings(settings, values = {}) {
  const { policy, env, home } = settings;
  const network = Object.entries(env).filter(([name]) => /_PROXY$|^FI_HOOK_CLIENT_/i.test(name));
  const file = { file: settings.envFile, values: { ...savedValues(settings), ...values } };
  const all = [
    ...policy ? [policy] : [],
    { values: Object.fromEntries(network) },
    policy ? belowPolicy(policy, file) : file
  ];
  return { ...settings, sources: new Sources(all, home, []), dryRun: false };
}
function shellOnlyNotes(settings) {
  const lacking = "this shell's environment, which an agent started from the desktop lacks.";
  const notes = [];
  const idsOf = (from2) => routesOf(from2).map(({ id: id2 }) => id2).join();
  if (!settings.dryRun && idsOf(settings) !== idsOf(savedSettings(settings))) {
    notes.push(`The destination or its keys come from ${lacking} Save them with install --to DESTINATION.`);
  }
  const { HOME, USERPROFILE, APPDATA, LOCALAPPDATA } = settings.env;
  const bare = loadSettings({ HOME, USERPROFILE, APPDATA, LOCALAPPDATA });
  if (bare.envFile !== settings.envFile) notes.push(`FI_HOOK_ENV_FILE comes from ${lacking} It reads ${bare.envFile}.`);
  else if (bare.stateFolder !== settings.stateFolder || bare.dataFolder !== settings.dataFolder) {
    notes.push(
      `The state or data folder comes from ${lacking} Set FI_HOOK_STATE_DIR and FI_HOOK_DATA_DIR in ${bare.envFile}.`
    );
  }
  return notes;
}
function settingLine(name, value) {
  const { parseEnv } = process.getBuiltinModule("node:util");
  const line = (/^[\w.,:/=+@-]*$/.test(value) ? [""] : ["'", '"', "`"]).map((quote) => `${name}=${quote}${value}${quote}`).find((text2) => !/[\r\n]/.test(text2) && parseEnv(text2)[name] === value);
  if (!line) throw new Error(`${name} holds a line break or a mix of quotes, which the env file cannot keep.`);
  return line;
}
function saveValues(settings, values) {
  const { envFile } = settings;
  const saved = savedValues(settings);
  let text2;
  try {
    text2 = readText(envFile) ?? "";
  } catch (error) {
    throw new Error(unusable(envFile, error), { cause: error });
  }
  const eol = text2.includes("\r\n") ? "\r\n" : "\n";
  for (const [name, value] of Object.entries(values)) {
    if (saved[name] === value) continue;
    const line = settingLine(name, value);
    const old = new RegExp(
      `^([\\uFEFF \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=(?: *(["']).*?\\2)?.*?([ \\t]#.*)?$`,
      "gim"
    );
    if (old.test(text2)) text2 = text2.replace(old, (_, lead, _quote, comment = "") => lead + line + comment);
    else text2 += (/[^\n\uFEFF]$/.test(text2) ? eol : "") + line + eol;
  }
  makeFolder(path.dirname(envFile));
  writeThroughLink(envFile, text2, PRIVATE_FILE);
}

// lib/commands/install/destination.ts
var DESTINATION = "FI_HOOK_DESTINATION";
var ADDRESS_NAMES = /_(URL|ENDPOINT)$/;
var GENERAL_NAMES = /^FI_HOOK_|_(NAME|VERSION|ATTRIBUTES)$/;
async function verify(settings, values, online, mayRemedy = true) {
  const problems = [];
  const trial = savedSettings(settings, values);
  const routes = routesOf(trial, problems);
  const cause = (problems[0] ?? trial.sources.problems[0])?.replace(` in ${settings.envFile}`, "");
  if (cause)
    throw new Error(`${cause}.
Nothing was changed. Settings come from the environment, or a prompt on a terminal.`);
  for (const route of online ? routes.filter(({ destination }) => !destination.staysLocal) : []) {
    const { problem, remedy } = await checkRoute(route, trial);
    if (problem && remedy && mayRemedy) return verify(settings, { ...values, ...remedy }, online, false);
    if (problem) throw new Error(`${problem}
Nothing was changed. --no-verify skips this check.`);
  }
  return values;
}
async function gather(asks, settings) {
  const saved = savedValues(settings);
  const inShell = (setting) => process.env[setting]?.trim();
  const key = asks.some(({ setting }) => inShell(setting) && !GENERAL_NAMES.test(setting)) ? void 0 : asks.find(({ secret }) => secret)?.setting;
  const given = {};
  for (const { setting, secret, optional } of asks) {
    let value = inShell(setting);
    if (!value && (!optional || setting === key)) {
      const hint = saved[setting] ? " (Enter keeps the saved one)" : optional ? " (Enter for none)" : "";
      const answer = await ask(`${setting}${hint}: `, secret);
      value = answer === "" ? saved[setting] : answer;
    }
    if (value) given[setting] = /(CERTIFICATE|CLIENT_KEY)$/.test(setting) ? path.resolve(value) : value;
  }
  const addresses = asks.filter(({ setting }) => ADDRESS_NAMES.test(setting));
  const hadAddress = addresses.some(({ setting }) => saved[setting]) || addresses.every(({ optional }) => optional);
  const moved = hadAddress && addresses.some(({ setting }) => given[setting] && given[setting] !== saved[setting]);
  for (const { setting } of moved ? asks : [])
    if (saved[setting] && !GENERAL_NAMES.test(setting)) given[setting] ??= "";
  return given;
}
function lacksKeys(to, policy, settings) {
  const problems = [];
  const sources = new Sources([policy, { values: { [DESTINATION]: to } }], settings.home, []);
  routesOf({ ...settings, sources }, problems);
  return problems.some((problem) => problem.startsWith(`${to.toLowerCase()}: `));
}
async function valuesFor(to, settings, online) {
  const { policy } = settings;
  if (!policy?.fixesBackend || lacksKeys(to, policy, settings)) {
    const names = splitList(to.toLowerCase());
    const values = { [DESTINATION]: names.join(",") };
    for (const name of names.length > 0 ? names : [""]) {
      const destination = findDestination(name);
      if (!destination && name !== "auto")
        throw new Error(`--to takes auto or a list of ${destinationNames.join(", ")}.`);
      Object.assign(values, await gather(destination?.asks ?? [], settings));
    }
    const allowed = policy ? belowPolicy(policy, { file: settings.envFile, values }).values : values;
    const verified = await verify(settings, allowed, online);
    if (Object.keys(verified).length > 0) return verified;
  }
  warn(`--to has no effect, and nothing is saved: ${policy?.file} decides where traces go.`);
  return void 0;
}
function defaultValues(settings) {
  const saved = savedSettings(settings);
  const isChosen = settings.policy?.fixesBackend || saved.sources.text(DESTINATION) || routesOf(saved).length > 0;
  return isChosen ? void 0 : { [DESTINATION]: "auto" };
}

// lib/commands/install/managed.ts
var isManageable = ({ setup: setup10 }) => setup10.managedFile !== void 0;
function managedFiles({ setup: setup10 }) {
  const file = setup10.managedFile?.[IS_WINDOWS ? "Windows" : process.platform === "darwin" ? "macOS" : "Linux"];
  const folder6 = path.dirname(file ?? "");
  if (!folder6.endsWith(".d")) return file ? [file] : [];
  const dropIns = namesIn(folder6).filter((name) => /^[^.].*\.json$/.test(name));
  return [folder6.replace(/d$/, "json"), ...dropIns.sort().map((name) => path.join(folder6, name))];
}
var managedSite = (agent, file) => ({ ...agent, file, scriptFolder: "", managed: true });
function sharedPath(flag2, file, { home }, { syntax }) {
  const { isAbsolute } = syntax === "powershell" ? path.win32 : path;
  if (isAbsolute(file) && !file.startsWith(path.join(home, path.sep)) && !new RegExp("\\p{Cc}", "u").test(file)) return file;
  throw new Error(`${file} would not serve every user. Give --${flag2} a full path outside the home folder.`);
}
function managedConfig(agents, settings, form, { node = process.execPath, script = fs.realpathSync(process.argv[1] ?? "") }) {
  const program = {
    node: sharedPath("node", node, settings, form),
    script: sharedPath("script", script, settings, form)
  };
  if (path.win32.basename(script) !== SCRIPT) throw new Error(`--script must end in ${SCRIPT}, for status to know it.`);
  const configs = agents.map((agent) => {
    const text2 = withHooks("", { ...managedSite(agent, ""), program }, form);
    return [agent.app.name, object(parse2(text2))];
  });
  return JSON.stringify(configs.length > 1 ? Object.fromEntries(configs) : configs[0]?.[1], null, 2);
}

// lib/commands/install/index.ts
function formOf(flags) {
  const syntax = SYNTAXES.find((name) => name === flags.shell);
  if (flags.shell && !syntax) throw new Error(`--shell takes one of ${SYNTAXES.join(", ")}. For bash and zsh use sh.`);
  if (flags.handoff && flags["no-handoff"]) throw new Error("choose one of --handoff and --no-handoff.");
  return { syntax, handoff: flags.handoff ? true : flags["no-handoff"] ? false : void 0 };
}
function printManaged(names, settings, flags) {
  const clash = ["project", "to", "handoff"].find((flag2) => flags[flag2]);
  if (clash) throw new Error(`--managed does not go with --${clash}.`);
  if (!flags.print) throw new Error("--managed writes nothing. Add --print, and push the output to each machine.");
  const able = agentsOf(settings).filter(isManageable);
  const agents = names.length > 0 ? agentsOf(settings, names) : able;
  if (!agents.every(isManageable)) throw new Error(`--managed is for ${namesOf(able)}.`);
  print(managedConfig(agents, settings, formOf(flags), flags));
  for (const { app: app2, setup: setup10 } of agents) {
    warn(`${app2.title}: save ${agents.length > 1 ? `the value of "${app2.name}"` : "this"}, readable by every user, as`);
    for (const [system2, file] of Object.entries(setup10.managedFile ?? {})) warn(`  ${system2.padEnd(8)} ${file}`);
  }
}
function listed(values) {
  return Object.entries(values).map(([name, value]) => value ? name : `${name} (cleared)`).join(", ");
}
function whereTracesGo() {
  const settings = loadSettings();
  const script = path.join(settings.dataFolder, SCRIPT);
  const self = `node ${/^[\w./-]+$/.test(script) ? script : shQuote(script)}`;
  const routes = routesOf(settings, settings.problems);
  if (settings.disabledBy) settings.problems.push(`Tracing is off: FI_HOOK_DISABLED is set in ${settings.disabledBy}.`);
  settings.problems.forEach(warn);
  return [
    ...routes.map(
      ({ destination, target }) => destination.staysLocal ? `Traces stay on this machine, in ${target.endpoint}. To see them: ${self} show` : `Traces go to ${destination.name}, at ${publicAddress(target.endpoint)}.`
    ),
    ...shellOnlyNotes(settings),
    `Start a new session in the agent, then check with: ${self} status`
  ];
}
var install = {
  usage: "[APP...]",
  summary: "Register the hooks, for every agent on this machine unless some are named",
  flags: {
    to: { value: "DESTINATION", help: "Send traces there. Keys come from the environment or a hidden prompt" },
    "no-verify": { help: "Save the keys without checking them against the backend" },
    project: { help: "Write the repository's own hook file, fit to commit" },
    "dry-run": { help: "Show the change and make none" },
    print: { help: "Print one app's hooks for copy and paste" },
    managed: { help: "With --print: the system-wide hooks, for an administrator to push" },
    node: { value: "PATH", help: "With --managed: where Node is on those machines (default: this one)" },
    script: { value: "PATH", help: `With --managed: where ${SCRIPT} is on those machines (default: this one)` },
    handoff: { help: "Use the launcher, so that the agent does not wait for Node" },
    "no-handoff": { help: "Run Node directly" },
    shell: { value: "NAME", help: `Spell the commands for one of ${SYNTAXES.join(", ")}` }
  },
  async run(names, flags) {
    const settings = loadSettings();
    if (flags.managed) {
      printManaged(names, settings, flags);
      return 0;
    }
    if (flags.node || flags.script) throw new Error("--node and --script are for --managed --print.");
    if (flags.print && flags.to) throw new Error("--print saves nothing, so it does not go with --to.");
    const form = formOf(flags);
    const all = agentsOf(settings);
    const agents = names.length > 0 ? agentsOf(settings, names) : all.filter(isOnMachine);
    const sites = sitesOf(agents, flags.project === true);
    const [first] = sites;
    if (!first) throw new Error(`no agent was found on this machine. Name one of: ${namesOf(all)}.`);
    if (flags.print) {
      if (sites.length > 1) throw new Error(`--print takes one app. Name one of: ${namesOf(agents)}.`);
      print(withHooks("", first, form).trimEnd());
      return 0;
    }
    const changes = sites.map((site) => planChange(site, form));
    const online = !flags["no-verify"] && !flags["dry-run"];
    const values = await (typeof flags.to === "string" ? valuesFor(flags.to, settings, online) : defaultValues(settings));
    const saved = values && `${listed(values)} in ${settings.envFile}.`;
    if (flags["dry-run"]) {
      say(...changes.flatMap(describeChange), `Would copy the script to ${first.scriptFolder}.`);
      if (saved) say(`Would save ${saved}`);
      return 0;
    }
    if (values) saveValues(settings, values);
    if (saved) say(`Saved ${saved}`);
    linkNode(settings);
    for (const folder6 of /* @__PURE__ */ new Set([settings.dataFolder, first.scriptFolder])) {
      fs.mkdirSync(folder6, { recursive: true });
      copyScript(folder6, all);
    }
    for (const change of changes) {
      const { site, before, after } = change;
      applyChange(change);
      say(`${site.app.title}: hooks ${before === after ? "are up to date in" : "written to"} ${site.file}`);
      for (const notice of noticesOf(site)) say(`  ${notice}`);
    }
    if (first.root) say(`Commit ${first.scriptFolder} with the hooks. Neither holds a key or a personal path.`);
    say(...whereTracesGo());
    return 0;
  }
};

// lib/commands/install/purge.ts
var isOurFolder = (folder6) => folder6.split(path.sep).slice(-2).includes(PRODUCT_FOLDER);
function ownPaths(settings) {
  const { envFile, stateFolder, dataFolder, sources } = settings;
  const store = storeFolder(settings);
  const scripts = [SCRIPT, LAUNCHER].map((name) => path.join(dataFolder, name));
  const data = [...scripts, nodeFolder(settings), backupFolder(settings), store, cacheFolder(store)];
  return [
    ...fs.statSync(envFile, { throwIfNoEntry: false })?.isFile() ? [envFile] : [],
    sources.text("FI_HOOK_STATE_DIR") ? stateRoot(settings) : stateFolder,
    ...sources.text("FI_HOOK_DATA_DIR") ? data : [dataFolder]
  ].filter((file) => fs.existsSync(file));
}
async function purge(settings) {
  const locks = routeFolders(settings).map((folder6) => new Lock(folder6));
  await Promise.all(locks.map((lock) => lock.acquire(Date.now() + 2 * settings.timeoutMs)));
  for (const file of ownPaths(settings)) {
    fs.rmSync(file, { recursive: true, force: true });
    if (isOurFolder(path.dirname(file))) removeIfEmpty(path.dirname(file));
  }
  for (const lock of locks) lock.release();
}

// lib/commands/install/uninstall.ts
function removeUnusedScript(sites) {
  const [first] = sites;
  if (!first || sites.some((site) => hasHooks(readText(site.file) ?? "", site))) return;
  for (const name of [SCRIPT, LAUNCHER]) remove(path.join(first.scriptFolder, name));
  removeIfEmpty(first.scriptFolder);
}
var uninstall = {
  usage: "[APP...]",
  summary: "Remove the hooks, from every agent unless some are named",
  flags: {
    project: { help: "Remove them from the repository's own hook files" },
    purge: { help: "Also stop the sender and delete the settings, state and stored traces" },
    yes: { help: "Purge without asking" },
    "dry-run": { help: "Show the change and make none" }
  },
  async run(names, flags) {
    if (flags.purge && (names.length > 0 || flags.project)) {
      throw new Error("--purge deletes what all agents share, so it takes no app and no --project.");
    }
    const settings = loadSettings();
    const sites = sitesOf(agentsOf(settings, names), flags.project === true);
    const planned = sites.map((site) => planChange(site));
    const changes = planned.filter(({ before, after }) => before !== after);
    const doomed = flags.purge ? ownPaths(settings) : [];
    if (changes.length === 0) say(`No hooks of ours are in the ${flags.project ? "repository's" : "user's"} files.`);
    if (doomed.length > 0)
      say("To be deleted, with any keys and traces in them:", ...doomed.map((file) => `  ${file}`));
    if (flags["dry-run"]) {
      for (const change of changes) say(...describeChange(change));
      return 0;
    }
    if (doomed.length > 0 && !flags.yes && !/^y(es)?$/i.test(await ask("Delete these? [y/N] ") ?? "")) {
      throw new Error("nothing was changed. Answer y in a terminal, or add --yes.");
    }
    for (const change of changes) {
      applyChange(change);
      say(`${change.site.app.title}: hooks removed from ${change.site.file}`);
    }
    if (flags.project) removeUnusedScript(sitesOf(agentsOf(settings), true));
    if (flags.purge) await purge(settings);
    return 0;
  }
};

// lib/commands/ui/columns.ts
var SPARE_COLUMNS = ["Cached", "Output", "Turns"];
function terminalWidth(otherwise = 100) {
  return process.stdout.columns || Math.max(Math.floor(Number(process.env.COLUMNS)), 0) || otherwise;
}
var WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}\p{EPres}]/gu;
function widthOf(text2) {
  return /^[ -~]*$/.test(text2) ? text2.length : [...text2.replace(new RegExp("\\p{Mn}", "gu"), "").replace(WIDE, "..")].length;
}
function fit(text2, width) {
  let kept = text2;
  if (widthOf(text2) > width) {
    const characters = [...text2.slice(0, 2 * width)].slice(0, Math.max(width - 1, 0));
    while (characters.length > 0 && widthOf(characters.join("")) >= width) characters.pop();
    kept = `${characters.join("")}\u2026`;
  }
  return kept + " ".repeat(Math.max(width - widthOf(kept), 0));
}
function widest(texts2) {
  return texts2.reduce((width, text2) => Math.max(width, widthOf(text2)), 0);
}
function table(rows, all, names) {
  let cells = all.map(([heading2, cell]) => [heading2, ...rows.map((row) => printable(cell(row)))]).filter((column, index) => index < names || column.slice(1).some((cell) => cell !== "\u2013")).map((column, index) => {
    const width = Math.min(widest(column), 64);
    return column.map((cell) => index < names ? fit(cell, width) : cell.padStart(width));
  });
  for (const spare of SPARE_COLUMNS) {
    const width = widest([cells.map(([heading2]) => heading2).join("  ")]);
    if (width > terminalWidth(Infinity)) cells = cells.filter(([heading2]) => heading2?.trim() !== spare);
  }
  const [heading = "", ...lines2] = [0, ...rows].map((_, line) => cells.map((column) => column[line]).join("  "));
  return [paint("bold", heading), ...lines2];
}

// lib/commands/view/remarks.ts
function remarkOn(span) {
  const { attributes: attributes2, failed: failed2 } = span;
  const usage2 = usageOf3(span);
  const wait = Number(attributes2["coding_agent.tool.approval_wait_ms"]);
  return texts(
    failed2 && `failed: ${attributes2["error.type"] ?? "error"}`,
    attributes2["coding_agent.aborted"] && "aborted",
    attributes2["coding_agent.incomplete"] && "incomplete",
    attributes2[OPEN] && "open",
    usage2.inputTokens !== void 0 && `${usage2.inputTokens} in`,
    usage2.outputTokens !== void 0 && `${usage2.outputTokens} out`,
    usage2.costUsd !== void 0 && format.cost(usage2),
    wait >= 1e3 && `waited ${format.duration(wait)}`
  ).join(", ");
}

// lib/commands/show/waterfall.ts
var COLOUR_OF_SCOPE = /* @__PURE__ */ new Map([
  ["tool", "cyan"],
  ["llm", "magenta"],
  ["subagent", "yellow"],
  ["turn", "blue"]
]);
var DURATION_WIDTH = 8;
var GAPS_WIDTH = 5;
var MAX_INDENTS = 20;
function waterfall(spans, below = () => []) {
  const trunks = [];
  const rows = treeRows(spans).map(({ span, depth, isLast }) => {
    const branch = depth === 0 ? "" : trunks.slice(1, Math.min(depth, MAX_INDENTS)).join("") + (isLast ? "\u2514\u2500 " : "\u251C\u2500 ");
    trunks[depth] = isLast ? "   " : "\u2502  ";
    return { span, label: branch + printable(span.name), remark: printable(remarkOn(span)) };
  });
  const { start, end } = extentOf(spans);
  const length = Math.max(end - start, 1);
  const room = Math.max(terminalWidth() - DURATION_WIDTH - GAPS_WIDTH, 12);
  const labelWidth = Math.min(widest(rows.map(({ label: label2 }) => label2)), Math.floor(room * 0.45));
  const remarkWidth = Math.min(widest(rows.map(({ remark }) => remark)), Math.floor(room * 0.4));
  const barWidth = Math.min(room - labelWidth - remarkWidth, 60);
  return rows.flatMap(({ span, label: label2, remark }) => {
    const from2 = Math.min(Math.floor((span.start - start) / length * barWidth), barWidth - 1);
    const to = Math.max(Math.round((span.end - start) / length * barWidth), from2 + 1);
    const colour = span.failed ? "red" : COLOUR_OF_SCOPE.get(scopeOf(span)) ?? "dim";
    const bar = " ".repeat(from2) + paint(colour, "\u2588".repeat(to - from2)) + " ".repeat(barWidth - to);
    const note = fit(remark, room - labelWidth - barWidth).trimEnd();
    const marked = note && paint(span.failed ? "red" : /^\d/.test(note) ? "dim" : "yellow", note);
    const time2 = format.duration(lengthOf(span)).padStart(DURATION_WIDTH);
    return [`${fit(label2, labelWidth)} ${time2}  ${bar}  ${marked}`.trimEnd(), ...below(span)];
  });
}

// lib/commands/replay/recording.ts
var textOf = (file) => new TextDecoder().decode(readNamed(file, () => fs.readFileSync(file)));
function readRecording(file) {
  const lines2 = textOf(file).split("\n");
  return lines2.flatMap((line, index) => {
    if (!line.trim()) return [];
    const row = unwrap(line);
    if (!isObject(row) || !isObject(row.payload)) {
      throw new Error(`${file}, line ${index + 1}: expected {"t_ms": ..., "event": ..., "payload": {...}}`);
    }
    return { line: index + 1, offsetMs: amount(row.t_ms) ?? 0, event: text(row.event), payload: row.payload };
  });
}
function appOf2(file, rows, named) {
  const host = APPS.map((app3) => app3.hostOf?.(rows[0]?.payload ?? {}, {})).find(Boolean);
  const app2 = findApp(named?.toLowerCase() ?? host ?? path.basename(path.dirname(path.resolve(file))));
  if (!app2) throw new Error(`name the app with --app: ${appNames.join(", ")}`);
  return app2;
}
function useSavedTranscripts(records, file, start) {
  const truthFile = file.replace(/(\.jsonl)?$/, ".truth.json");
  const truth = fs.existsSync(truthFile) ? unwrap(textOf(truthFile)) : {};
  if (!isObject(truth)) warn(`${truthFile} is not a JSON object, so no transcript is used`);
  const { files, first_hook_at } = object(object(truth).recording);
  const folder6 = path.dirname(path.resolve(file));
  const shiftMs = start - (time(first_hook_at) ?? start);
  for (const record of records) {
    const saved = record.transcripts?.files.flatMap((named) => {
      const copy = text(object(files)[named.path]);
      return copy ? { ...named, path: path.join(folder6, copy), shiftMs } : [];
    });
    record.transcripts = saved && { folder: folder6, files: saved };
  }
}
function moveStatedTimes(records) {
  const [shiftMs = 0] = records.flatMap((record) => record.events.flatMap(({ at }) => at ? record.at - at : []));
  for (const event of records.flatMap(({ events }) => events)) {
    if (event.at) event.at += shiftMs;
    if (event.startedAt) event.startedAt += shiftMs;
  }
}
function recordsOf(file, rows, app2, settings, privacy) {
  const start = Date.now() - rows.reduce((last, { offsetMs }) => Math.max(last, offsetMs), 0);
  const records = [];
  for (const { line, offsetMs, event, payload } of rows) {
    try {
      const call8 = readCall(app2, event, payload, {});
      if (call8.report.events.length > 0) records.push(toRecord(call8, { at: start + offsetMs }, settings, privacy));
    } catch (error) {
      warn(`line ${line}: ${errorMessage(error)}`);
    }
  }
  moveStatedTimes(records);
  useSavedTranscripts(records, file, start);
  return records;
}

// lib/commands/replay/trace.ts
function trace(records, privacy) {
  const tracer = new Tracer(/* @__PURE__ */ new Set(), {
    defaultScope: local_default.scope,
    recall: () => void 0,
    privacy: () => privacy,
    pricer: ({ pricesFile }) => pricer(pricesFile, warn),
    complain: (_options, app2, problem) => warn(`${app2}: ${problem}`)
  });
  const batches = [];
  let held = [];
  let now = 0;
  for (const record of records.toSorted((a, b) => a.at - b.at)) {
    now = record.at;
    batches.push(...tracer.finish(now - SETTLE_MS));
    held = tracer.add([...held, record], now);
  }
  tracer.add(held, Infinity);
  now += HOOK_LAG_MS;
  batches.push(...tracer.finish(now));
  tracer.abandonAll(now);
  return [...batches, ...tracer.finish(now + CONFIRM_MS), ...tracer.finish(now + 2 * CONFIRM_MS)];
}

// lib/commands/replay/index.ts
async function send(records, settings) {
  const routes = usableRoutes(settings);
  if (routes.length === 0)
    throw new Error("--send needs a destination: set FI_API_KEY and FI_SECRET_KEY, or FI_HOOK_DESTINATION");
  for (const record of records) storeRecord({ ...record, replayed: true }, routes);
  const remaining = await deliver(routes, settings);
  remaining.forEach(warn);
  return remaining.length > 0 ? 1 : 0;
}
var replay = {
  usage: "FILE",
  summary: "Trace a recording of hook calls and print its tree",
  flags: {
    app: { value: "APP", help: "The app that was recorded, if neither the payloads nor the file's folder say" },
    send: { help: "Also deliver the trace to the configured destinations" },
    json: { help: "Print OTLP JSON instead of the tree" }
  },
  async run([file, ...others], flags) {
    if (!file || others.length > 0) throw new Error("replay takes one file. See replay --help.");
    const rows = readRecording(file);
    const settings = loadSettings();
    const privacy = {
      ...privacyRules(settings, settings.options, routesOf(settings)),
      ...!flags.send && { salt: () => "" }
    };
    if (flags.send) openState(settings);
    const records = recordsOf(file, rows, appOf2(file, rows, text(flags.app)), settings, privacy);
    const request = JSON.parse(encodeJson(combine(trace(structuredClone(records), privacy)), local_default));
    const spans = spansIn(request);
    if (spans.length === 0) throw new Error(`${file} holds no agent activity`);
    if (flags.json) printJson(request);
    else print(waterfall(spans).join("\n"));
    return flags.send ? send(records, settings) : 0;
  }
};

// lib/commands/view/groups.ts
var GROUPINGS = {
  app: ({ app: app2, totals }) => [[app2, totals]],
  model: ({ models }) => models,
  tool: ({ tools }) => tools,
  repo: ({ repo, totals }) => [[repo ?? "(unknown)", totals]],
  day: ({ hours }) => hours.map(([hour, totals]) => [hour.slice(0, 10), totals])
};
function totalOf(summaries) {
  return summaries.reduce((sum, { totals }) => add(sum, totals), noTotals());
}
function addTimings(groups, summaries) {
  const lists = /* @__PURE__ */ new Map();
  for (const { durations } of summaries) for (const [name, list2] of durations) slot(lists, name, []).push(list2);
  for (const group of groups) {
    const sorted = Float64Array.from(lists.get(group.name)?.flat() ?? []).sort();
    const at = (rank) => sorted[Math.ceil(rank) - 1] ?? 0;
    if (sorted.length === 0) continue;
    group.medianMs = (at(sorted.length / 2) + at((sorted.length + 1) / 2)) / 2;
    group.p95Ms = at(sorted.length * 95 / 100);
  }
}
function groupBy(summaries, by) {
  const empty = () => by === "model" ? {} : by === "tool" ? { tools: 0, failedTools: 0 } : noTotals();
  const sums = /* @__PURE__ */ new Map();
  for (const summary of summaries) {
    const seen = /* @__PURE__ */ new Set();
    for (const [name, totals] of GROUPINGS[by](summary)) {
      add(slot(sums, name, empty()), { ...totals, sessions: seen.has(name) ? 0 : 1 });
      seen.add(name);
    }
  }
  const groups = [...sums].map(([name, totals]) => ({ name, ...totals }));
  if (by === "tool") addTimings(groups, summaries);
  const size = (group) => by === "day" ? 0 : group.inputTokens ?? group.tools ?? 0;
  return groups.sort((a, b) => size(b) - size(a) || (a.name < b.name ? -1 : 1));
}
function rowOf({ app: app2, id: id2, repo, start, end, totals }) {
  return { app: app2, id: id2, repo, start, end, ...noTotals(), ...totals, sessions: void 0 };
}

// lib/commands/report/page-data.ts
var LIMITS = { spans: 1e5, packedBytes: 16e6 };
var DAY_MS = 24 * 60 * 60 * 1e3;
function pageSpanOf({ span, depth }) {
  const { name, start, end, failed: failed2 } = span;
  const attributes2 = depth === 0 ? { ...span.resource, ...span.attributes } : span.attributes;
  const [scope, ms, remark] = [scopeOf(span), lengthOf(span), remarkOn(span)];
  return { name, scope, depth, start, end, ms, failed: failed2, remark, attributes: attributes2 };
}
function sessionsOf({ summaries, spansOf }) {
  const { gzipSync } = process.getBuiltinModule("node:zlib");
  const left = { ...LIMITS };
  return summaries.map((summary) => {
    const names = [...summary.models, ...summary.tools].map(([name]) => name);
    const row = { ...rowOf(summary), words: names.join(" ") };
    if (left.spans <= 0 || left.packedBytes <= 0) return row;
    const spans = treeRows(spansOf(summary)).map(pageSpanOf);
    const packed = gzipSync(JSON.stringify(spans)).toString("base64");
    left.spans -= spans.length;
    left.packedBytes -= packed.length;
    const prompt = text(spans.find(({ scope }) => scope === "turn")?.attributes["input.value"])?.slice(0, 200);
    return { ...row, prompt, packed };
  });
}
function periodsOf({ summaries }, apps) {
  const hours = summaries.flatMap((summary) => summary.hours.map(([hour]) => hour)).sort();
  const [first, last] = [hours[0], hours.at(-1)].map(
    (hour) => hour ?? format.time(summaries[0]?.end ?? 0).slice(0, 13)
  );
  const [from2 = 0, to = 0] = [first, last].map((hour) => Date.parse(`${hour?.slice(0, 10)}T00:00Z`));
  const [unit, length] = to - from2 < 3 * DAY_MS ? ["hour", 13] : to - from2 < 400 * DAY_MS ? ["day", 10] : ["month", 7];
  const periods = /* @__PURE__ */ new Map();
  const periodOf = (time2) => slot(
    periods,
    time2.slice(0, length),
    apps.map(() => ({}))
  );
  for (let time2 = from2; time2 < to + DAY_MS; time2 += unit === "hour" ? DAY_MS / 24 : DAY_MS) {
    periodOf(new Date(time2).toISOString().replace("T", " "));
  }
  for (const { app: app2, hours: hours2 } of summaries) {
    const index = apps.findIndex(({ name }) => name === app2);
    for (const [hour, totals] of hours2) add(periodOf(hour)[index] ?? {}, totals);
  }
  const period = [...new Set([first, last].map((hour) => hour?.slice(0, 10)))].join(" to ");
  return { period, unit, periods: [...periods] };
}
function dataOf(selection) {
  const { summaries } = selection;
  const apps = groupBy(summaries, "app");
  const sessions = sessionsOf(selection);
  const packed = sessions.filter((session2) => session2.packed).length;
  const notes = [...selection.notes, ...selection.damage.map((problem) => problem.replace(/^.*[\\/]/, ""))];
  if (packed < sessions.length) {
    notes.push(
      `Totals cover every session. Waterfalls are included for the latest ${format.count(packed)}; for an older one, run report with its id.`
    );
  }
  const [models, tools] = [groupBy(summaries, "model"), groupBy(summaries, "tool")];
  return { totals: totalOf(summaries), apps, models, tools, ...periodsOf(selection, apps), sessions, notes };
}

// lib/commands/report/page/dom.ts
function makeDom(format2) {
  const h = (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag || "div");
    element.classList.add(...classes);
    for (const child of children) if (child) element.append(child);
    return element;
  };
  const paged = (parent, items, size, draw2) => {
    parent.append(...items.slice(0, size).map(draw2));
    if (items.length <= size) return parent;
    const more = parent.appendChild(h("button.more", `Show more (${format2.count(items.length - size)} left)`));
    more.onclick = () => {
      paged(parent, items.slice(size), Math.max(size, 100), draw2);
      const next = more.nextElementSibling;
      (next.querySelector("summary, button") ?? Object.assign(next, { tabIndex: -1 })).focus();
      more.remove();
    };
    return parent;
  };
  return {
    ...format2,
    h,
    paged,
    set(element, attributes2) {
      for (const [name, value] of Object.entries(attributes2)) element.setAttribute(name, value);
      return element;
    },
    bar(colour, part = 0, whole2 = 0, title = "") {
      const element = Object.assign(h(`i.${colour}`), { title });
      element.style.flexBasis = `${whole2 && 100 * part / whole2}%`;
      return element;
    },
    card: (title, aside, ...children) => h("section", h("header", h("h2", title), aside), ...children)
  };
}

// lib/commands/report/page/overview.ts
function drawOverview(data, dom) {
  const { h, set: set2, bar, card, count: count3, plural: plural3, duration: duration2, tokens, share: share2, timeUses, columns: columns3 } = dom;
  const { totals, apps, periods } = data;
  const USE_COLOURS = ["llm", "tool", "other", "approval", "idle"];
  const sum = (values) => values.reduce((a, b) => a + (b ?? 0), 0);
  const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
  const tokensOf = (row) => sum([row.inputTokens, row.outputTokens]);
  const appColour = (index) => `app${index % 6}`;
  const key = (colour, label2) => h("span.key", h(`i.${colour}`), label2);
  function tiles() {
    const { inputTokens, outputTokens, costUsd, estimatedUsd, turnsWithoutPrice, turnsWithoutUsage } = totals;
    const unpriced = sum([turnsWithoutPrice, turnsWithoutUsage]);
    const known2 = (inputTokens ?? outputTokens) !== void 0;
    const basis = estimatedUsd === void 0 ? "as reported" : "estimate";
    const figures = [
      ["Sessions", count3(totals.sessions), plural3(totals.turns, "turn")],
      ["Agent time", duration2(sum([totals.modelMs, totals.toolMs, totals.unattributedMs])), "waiting left out"],
      ["Tool calls", count3(totals.tools), `${share2(totals.failedTools, totals.tools)} failed`],
      [
        "Tokens",
        tokens(known2 ? tokensOf(totals) : void 0),
        totals.cacheKnownTokens ? `${share2(totals.cacheReadTokens, totals.cacheKnownTokens)} of input cached` : known2 ? "cache share unknown" : "none reported"
      ],
      [
        "Cost",
        dom.cost(totals),
        costUsd === void 0 ? "no prices" : basis + (unpriced ? `, ${plural3(unpriced, "turn")} missing` : "")
      ]
    ];
    return h(
      ".tiles",
      ...figures.map(([name, value, note]) => h("section", h("h2", name), h("b", value), h("p", note)))
    );
  }
  function time2() {
    const wholeOf = (row) => sum(timeUses(row).map(([, ms]) => ms));
    const stack = (row) => {
      const uses = timeUses(row).map(([use, ms]) => [`${use} ${duration2(ms)}`, ms]);
      const parts = uses.map(([title, ms], index) => !!ms && bar(`${USE_COLOURS[index]}`, ms, wholeOf(row), title));
      return set2(h(".stack", ...parts), { role: "img", "aria-label": uses.map(([title]) => title).join(", ") });
    };
    const legend = timeUses(totals).map(
      ([use, ms], index) => !!ms && h("", key(`${USE_COLOURS[index]}`, use), h("b", share2(ms, wholeOf(totals))), h("span.dim", duration2(ms)))
    );
    return card(
      "Where the time went",
      h("p", "Overlapping work counts once"),
      stack(totals),
      h(".legend", ...legend),
      apps.length > 1 && h(".split", ...apps.flatMap((app2) => [h("span", app2.name), stack(app2), h("span.dim", duration2(wholeOf(app2)))])),
      h("p.note", dom.unattributed, !!totals.awayMs && " Pauses of over 30 minutes are left out.")
    );
  }
  function chart() {
    const peak = largest(periods.map(([, parts]) => sum(parts.map(tokensOf))));
    const step = 10 ** Math.floor(Math.log10(peak || 1)) / 2;
    const top = Math.ceil(peak / step) * step;
    const label2 = (name = "") => data.unit === "hour" ? `${name}:00` : name;
    const describe3 = (name, parts) => [
      label2(name),
      ...parts.flatMap(
        (part, index) => tokensOf(part) ? `${apps[index]?.name}: ${tokens(tokensOf(part))}, ${share2(part.cacheReadTokens, part.cacheKnownTokens)} cached` : []
      )
    ].join("\n");
    const stacks = periods.map(
      ([name, parts]) => set2(h("", ...parts.map((part, index) => bar(appColour(index), tokensOf(part), top, describe3(name, parts)))), {
        title: describe3(name, parts)
      })
    );
    const plot = set2(h(".plot", ...stacks), {
      role: "img",
      "aria-label": `Tokens by ${data.unit}, at most ${tokens(peak)}`
    });
    const ticks = [0, periods.length >> 1, -1].map((index) => h("span", label2(periods.at(index)?.[0])));
    const axis = h(".axis", ...[top, top / 2, 0].map((value) => h("span", tokens(value))));
    return card(
      `Tokens by ${data.unit}`,
      h("p", ...apps.map((app2, index) => tokensOf(app2) > 0 && key(appColour(index), app2.name))),
      peak ? h(".chart", axis, plot, h(".ticks", ...ticks)) : h("p", "No tokens were reported.")
    );
  }
  function table2(title, rows, figures, size, parts) {
    const most = largest(rows.map(size));
    const line = (role, ...cells) => set2(h(".line", ...cells.map((cell) => set2(cell, { role }))), { role: "row" });
    const head = line("columnheader", h(""), h(""), ...figures.map(([name]) => h("", name)));
    const grid = set2(h(".table", head), { role: "table", "aria-label": title });
    grid.style.setProperty("--figures", String(figures.length));
    return dom.paged(grid, rows, 8, (row) => {
      const fails = (row.failedTools ?? 0) >= 0.1 * (row.tools ?? Infinity);
      const cells = figures.map(([name, cell]) => h(name === "Rate" && fails ? ".bad" : "", cell(row)));
      const meter = h(".meter", ...parts(row).map(([colour, part]) => bar(colour, part, most)));
      return line("cell", set2(h("", row.name), { title: row.name }), meter, ...cells);
    });
  }
  const usage2 = (title, rows, colour) => card(
    title,
    void 0,
    table2(title, rows, columns3.usage, tokensOf, (row) => [[colour(row), tokensOf(row)]])
  );
  const calls = ({ tools = 0, failedTools = 0 }) => [
    ["tool", tools - failedTools],
    ["failed", failedTools]
  ];
  const notes = [...dom.gaps(totals), ...data.notes];
  return [
    h("header", h("h1", "Coding agent report"), h("p", `${data.period} \xB7 hook-to-otlp`)),
    tiles(),
    h(periods.length > 100 ? ".pair.dense" : ".pair", time2(), chart()),
    h(
      ".pair",
      usage2("Tokens by agent", apps, (app2) => appColour(apps.indexOf(app2))),
      usage2("Tokens by model", data.models, () => "llm")
    ),
    card(
      "Tools",
      h("p", key("tool", "calls"), key("failed", "failed")),
      table2("Tools", data.tools, columns3.tool, (row) => row.tools ?? 0, calls)
    ),
    h("p.notes", notes.join(" "))
  ];
}

// lib/commands/report/page/sessions.ts
function drawSessions({ sessions }, dom) {
  const { h, set: set2, paged, duration: duration2, columns: columns3 } = dom;
  const OPEN_SPANS = 60;
  const COLOURED = ["llm", "tool", "turn", "subagent"];
  function discloses(button, place2, draw2, open2 = false) {
    const show2 = (shown) => {
      if (shown && !place2.firstChild) draw2();
      place2.hidden = !shown;
      button.setAttribute("aria-expanded", String(shown));
    };
    button.onclick = () => show2(place2.hidden === true);
    show2(open2);
  }
  function drawSpan(span, scale, open2) {
    const { name, scope, start, end, children } = span;
    const percent = (ms) => `${100 * ms / (scale.end - scale.start || 1)}%`;
    const bar = h(`i.${span.failed ? "failed" : COLOURED.includes(scope) ? scope : "other"}`);
    Object.assign(bar.style, { left: percent(start - scale.start), width: percent(end - start) });
    const fold = children[0] ? set2(h("button.fold"), { "aria-label": `Work within ${name}` }) : h("span.fold");
    const prompt = scope === "turn" && span.attributes["input.value"];
    const title = h("button.name", name, !!prompt && h("span.dim", ` ${String(prompt).slice(0, 100)}`));
    const label2 = h(".label", fold, title);
    label2.style.paddingLeft = `${Math.min(span.depth, 8) * 16}px`;
    const [facts, below] = [h("dl"), h("")];
    discloses(title, facts, () => {
      for (const [key, value] of [["start", dom.time(start)], ...Object.entries(span.attributes)]) {
        facts.append(h("dt", String(key)), h("dd", String(value)));
      }
    });
    const drawChildren = () => {
      const own2 = scope === "turn" ? extent(span) : scale;
      if (own2 !== scale) {
        below.append(h(".span", h(""), h(""), h(".ruler", h("span", "0"), h("span", duration2(own2.end - own2.start)))));
      }
      paged(below, children, 200, (child) => drawSpan(child, own2, open2));
    };
    if (children[0]) discloses(fold, below, drawChildren, open2 || scope === "session");
    const remark = set2(h(span.failed ? ".bad" : ".dim", span.remark), { title: span.remark });
    return h("", h(".span", label2, h(".dim", duration2(span.ms)), h(".track", bar), remark), facts, below);
  }
  function extent({ start, end, children }) {
    const widen = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });
    return children.map(extent).reduce(widen, { start, end });
  }
  async function drawWaterfall(session2, place2) {
    if (!session2.packed)
      return place2.append(h("p", `Left out to keep this page small. Run: hook-to-otlp report ${session2.id}`));
    const bytes = Uint8Array.from(atob(session2.packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const spans = await new Response(stream).json();
    const roots = [];
    const levels = [roots];
    for (const span of spans) levels[span.depth]?.push({ ...span, children: levels[span.depth + 1] = [] });
    paged(place2, roots, 200, (root) => drawSpan(root, session2, spans.length <= OPEN_SPANS));
  }
  function drawSession(session2) {
    const about = [session2.repo, session2.prompt].filter(Boolean).join(" \xB7 ");
    const cells = columns3.session.map(
      ([name, cell]) => set2(h(name === "Failed" && session2.failedTools ? ".bad" : "", cell(session2)), { title: name })
    );
    const title = h("", h("code", session2.id.slice(0, about ? 8 : 36)), about);
    const details = h("details", h("summary.session", title, ...cells));
    const draw2 = () => void drawWaterfall(session2, details.appendChild(h(".waterfall")));
    details.addEventListener("toggle", draw2, { once: true });
    return details;
  }
  const search = set2(h("input"), {
    type: "search",
    placeholder: "Search by app, id, date, repository, model, tool or first prompt",
    "aria-label": "Search sessions"
  });
  const [list2, status2] = [h(""), set2(h("p.note"), { role: "status" })];
  const texts2 = sessions.map(
    ({ app: app2, id: id2, repo, prompt, words, start }) => [app2, id2, repo, prompt, words, dom.time(start)].join(" ").toLowerCase()
  );
  const filter = () => {
    const terms = search.value.toLowerCase().split(/\s+/);
    const found2 = sessions.filter((_, index) => terms.every((term) => texts2[index]?.includes(term)));
    list2.replaceChildren();
    paged(list2, found2, 25, drawSession);
    status2.textContent = `${dom.count(found2.length)} of ${dom.plural(sessions.length, "session")}`;
  };
  search.oninput = filter;
  filter();
  const head = h(".session.head", h("", "Session"), ...columns3.session.map(([name]) => h("", name)));
  return dom.card("Sessions", search, h(".scroll", h("", head, list2)), status2);
}

// lib/commands/report/page/style.ts
var STYLE = `
:root { color-scheme: light dark; --page: #f5f6f9; --card: #fff; --line: #e4e7ee; --text: #171b26; --dim: #626b7f; --bad: #cf2e4a; --other: #a9b2c6; --idle: #dfe3ec }
@media (prefers-color-scheme: dark) {
  :root { --page: #0c0e14; --card: #151822; --line: #262b3a; --text: #e9ecf4; --dim: #949db3; --bad: #ff7a8e; --other: #6f7a96; --idle: #343b50 }
}
* { box-sizing: border-box; margin: 0; min-width: 0 }
[hidden] { display: none !important }
body { background: var(--page); color: var(--text); font: 13px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums }
main { max-width: 1280px; margin: auto; padding: 28px; display: grid; gap: 14px }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 4px 16px }
h1 { font-size: 24px; letter-spacing: -.02em }
h2 { font-size: 14px; font-weight: 600 }
p, .dim, dt, .axis, .ticks, .ruler, .head, .line:first-child { color: var(--dim) }
.bad { color: var(--bad) }
.note { font-size: 12px }
section { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 16px 20px; display: flex; flex-direction: column; gap: 12px }
button, input { font: inherit; color: inherit; background: none; border: 0; padding: 0 }
button, summary { cursor: pointer }
input { border: 1px solid var(--line); border-radius: 8px; padding: 7px 12px; width: 460px; background: var(--page) }
:focus-visible { outline: 2px solid #7c6cf6; outline-offset: -2px; border-radius: 6px }
code, dl { font: 12px/1.6 ui-monospace, monospace }
code { color: var(--dim); margin-right: 10px }
.llm { background: #7c6cf6 } .tool { background: #19b5a5 } .other { background: var(--other) } .idle { background: var(--idle) }
.approval, .subagent { background: #f2b036 } .turn { background: #4c9af5 } .failed { background: #f0526e }
.app0 { background: #f0854c } .app1 { background: #4c9af5 } .app2 { background: #d66fd0 } .app3 { background: #8fbf45 } .app4 { background: #e0c341 } .app5 { background: #52c4e0 }
.tiles, .pair { display: grid; gap: 14px; grid-template-columns: repeat(auto-fit, minmax(min(var(--least, 460px), 100%), 1fr)) }
.tiles { --least: 160px }
.tiles section { gap: 0 }
.tiles h2 { font-size: 13px; font-weight: 500; color: var(--dim) }
.tiles b { font-size: 28px; letter-spacing: -.02em }
.key { white-space: nowrap }
.key + .key { margin-left: 12px }
.key i { display: inline-block; width: 9px; height: 9px; border-radius: 3px; margin-right: 6px }
.stack { display: flex; gap: 2px; height: 26px; border-radius: 6px; overflow: hidden }
.legend { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 8px 12px; font-size: 12px }
.legend b { display: block; font-size: 18px }
.split { display: grid; grid-template-columns: auto 1fr auto; gap: 4px 12px; align-items: center; border-top: 1px solid var(--line); padding-top: 12px }
.split .stack, .meter { display: flex; height: 8px; border-radius: 4px }
.meter { gap: 1px }
.meter i { border-radius: 3px }
.chart { flex: 1; display: grid; grid-template: minmax(150px, 1fr) auto / auto 1fr; gap: 6px 10px; font-size: 11px }
.axis, .ticks, .ruler { display: flex; justify-content: space-between }
.axis { flex-direction: column; text-align: right; margin: -8px 0 }
.ticks { grid-column: 2 }
.plot { display: flex; gap: 2px; border-bottom: 1px solid var(--line); background: linear-gradient(var(--line) 1px, transparent 0) 0 0 / 100% 50% }
.dense { --least: 100% }
.dense .plot { gap: 0 }
.dense .plot i { width: 75% }
.dense .legend { justify-content: start; column-gap: 56px }
.plot div { flex: 1; display: flex; flex-direction: column-reverse }
.plot div:hover, .span:hover, summary:hover { background: #8882 }
.table { overflow-x: auto }
.line, .session, .span { display: grid; align-items: center; gap: 10px; text-align: right }
.line > *, .session > *, .span > *, .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.line > :first-child, .session > :nth-child(-n + 3), .name, .span > :last-child { text-align: left }
.line { grid-template-columns: minmax(90px, 160px) 1fr repeat(var(--figures), 62px); padding: 5px 0 }
.line + .line, details { border-top: 1px solid var(--line) }
.more { color: var(--dim); padding: 6px 0; text-decoration: underline }
.scroll { overflow-x: auto }
.scroll > div { min-width: 1000px }
.session { grid-template-columns: 1fr 90px 124px 66px repeat(3, 44px) repeat(4, 62px); padding: 8px }
[open] > summary > :first-child { font-weight: 600 }
.waterfall { background: var(--page); border-radius: 8px; padding: 10px; margin-bottom: 10px }
.span { grid-template-columns: 330px 64px 1fr 210px; font-size: 12px; line-height: 22px; border-radius: 4px }
.label { display: flex }
.fold { flex: 0 0 22px; color: var(--dim) }
button.fold::before { content: '\u25B8' }
.fold[aria-expanded=true]::before { content: '\u25BE' }
.track { position: relative; height: 10px; margin-right: 2px; overflow: visible }
.track i { position: absolute; height: 100%; min-width: 2px; border-radius: 2px }
.ruler { font-size: 10px; line-height: 16px; border-bottom: 1px solid var(--line) }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0 20px; margin: 4px 22px 8px; padding: 10px 14px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; overflow-wrap: anywhere }
dd { white-space: pre-wrap; max-height: 320px; overflow: auto }
`;

// lib/commands/report/html.ts
function pageOf(selection) {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const allow = (source) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const script = `const data = JSON.parse(document.getElementById('data').textContent);
const dom = (${makeDom})((${makeFormat})());
document.querySelector('main').append(...(${drawOverview})(data, dom), (${drawSessions})(data, dom));`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(STYLE)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coding agent report</title>
<style>${STYLE}</style>
<main><noscript>This report needs JavaScript.</noscript></main>
<script id="data" type="application/json">${JSON.stringify(dataOf(selection)).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}

// lib/commands/report/index.ts
var report = {
  usage: "[SESSION]",
  summary: "Write the stored sessions as one self-contained HTML page, and print its path",
  flags: {
    out: { value: "FILE", help: "Where to write it (default: report.html in the data folder)" },
    ...SELECTION_FLAGS
  },
  run(named, flags) {
    const settings = loadSettings();
    const selection = select(named, flags, settings);
    selection.problems.forEach(warn);
    if (selection.summaries.length === 0) throw new Error(selection.whyEmpty);
    const file = path.resolve(String(flags.out ?? path.join(settings.dataFolder, "report.html")));
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error(`--out must name a regular file, and ${file} is not one`);
    if (existing && flags.file && fs.realpathSync(file) === fs.realpathSync(String(flags.file))) {
      throw new Error("--out must not be the file that is being read");
    }
    const page = pageOf(selection);
    try {
      makeFolder(path.dirname(file));
      replaceFile(existing ? fs.realpathSync(file) : file, page);
    } catch (error) {
      const reason = errorCode(error) ?? errorMessage(error);
      throw new Error(`cannot write ${file}: ${reason}. Choose another place with --out.`, { cause: error });
    }
    say(file);
    return 0;
  }
};

// lib/commands/show/index.ts
var RECENT = 20;
var SHORT_ID = 8;
var { columns, count: count2, duration, plural: plural2, share } = format;
function footer(totals, notes) {
  const { inputTokens, outputTokens, cacheReadTokens, cacheKnownTokens, failedTurns, unfinished: unfinished2 } = totals;
  const uses = format.timeUses(totals).filter(([, ms]) => ms);
  const line = (label2, ...parts) => parts.some(Boolean) ? [paint("bold", label2.padEnd(8)) + texts(...parts).join(", ")] : [];
  return [
    "",
    ...line(
      "Total",
      plural2(totals.sessions, "session"),
      plural2(totals.turns, "turn") + (failedTurns ? ` (${count2(failedTurns)} failed)` : ""),
      `${plural2(totals.tools, "tool call")} (${count2(totals.failedTools)} failed)`,
      unfinished2 && `${count2(unfinished2)} unfinished`
    ),
    ...line(
      "Tokens",
      inputTokens !== void 0 && `${count2(inputTokens)} in`,
      cacheKnownTokens && `${share(cacheReadTokens, cacheKnownTokens)} cached`,
      outputTokens !== void 0 && `${count2(outputTokens)} out`,
      totals.costUsd !== void 0 && format.cost(totals)
    ),
    ...line("Time", ...uses.map(([use, ms]) => `${use.toLowerCase()} ${duration(ms)}`)),
    ...texts(totals.unattributedMs && format.unattributed, ...format.gaps(totals), ...notes).map(
      (note) => paint("dim", note)
    )
  ];
}
function shortIds(ids) {
  const sorted = [...new Set(ids)].sort();
  return new Map(
    sorted.map((id2, index) => {
      let length = SHORT_ID;
      const isShared = (other) => other?.startsWith(id2.slice(0, length));
      while (length < id2.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
      return [id2, id2.slice(0, length)];
    })
  );
}
function listLines({ summaries, ids, notes }, flags) {
  const short = shortIds(ids);
  const rows = (flags.all ? summaries : summaries.slice(0, RECENT)).map(rowOf);
  const lines2 = table(rows, [["Session", ({ id: id2 }) => short.get(id2) ?? id2], ...columns.session], 3);
  if (rows.length < summaries.length) lines2.push(`and ${count2(summaries.length - rows.length)} more (--all)`);
  return [...lines2, ...footer(totalOf(summaries), notes)];
}
function groupLines(groups, by) {
  const sessions = ["Sessions", (row) => count2(row.sessions)];
  const figures = by === "tool" ? columns.tool : [sessions, ...by === "model" ? [] : columns.work, ...columns.usage];
  return table(groups, [[by.replace(/./, (first) => first.toUpperCase()), ({ name }) => name], ...figures], 1);
}
function attributeLines(pairs) {
  return Object.entries(pairs).map(([key, value]) => paint("dim", printable(`      ${key} = ${value}`)));
}
function sessionLines(summary, spans, flags) {
  const heading = texts(summary.app, summary.id, format.time(summary.start), summary.repo).join("  ");
  const shown = /* @__PURE__ */ new Set();
  const below = ({ attributes: attributes2, resource }) => {
    const shared = attributeLines(resource).filter((line) => !shown.has(line) && shown.add(line));
    return [...shared, ...attributeLines(attributes2)];
  };
  return [paint("bold", printable(heading)), ...waterfall(spans, flags.attributes ? below : void 0)];
}
function groupingOf(flags) {
  const by = flags.by?.toString().toLowerCase();
  if (by === void 0 || Object.hasOwn(GROUPINGS, by)) return by;
  throw new Error(`--by must be one of ${Object.keys(GROUPINGS).join(", ")}`);
}
var show = {
  usage: "[SESSION]",
  summary: "List stored sessions, or print one's waterfall (the start of its id, or last)",
  flags: {
    ...SELECTION_FLAGS,
    by: { value: "KEY", help: `Add up by ${Object.keys(GROUPINGS).join(", ")}` },
    all: { help: `List every session, not only the last ${RECENT}` },
    attributes: { help: "Print waterfalls with each span's attributes and captured content" },
    json: { help: "Print JSON" }
  },
  run(named, flags) {
    const by = groupingOf(flags);
    const selection = select(named, flags, loadSettings());
    const { summaries, problems, notes, whyEmpty, spansOf } = selection;
    problems.forEach(warn);
    const [first] = summaries;
    if (named.length > 0 && !first) throw new Error(whyEmpty);
    const totals = totalOf(summaries);
    const groups = by && groupBy(summaries, by);
    if (flags.json) {
      const spans = first && named.length > 0 && !by ? treeRows(spansOf(first)).map(({ span }) => span) : void 0;
      printJson({ totals, sessions: by ? void 0 : summaries.map(rowOf), groups, spans, problems });
    } else if (!first) say(whyEmpty);
    else if (groups) print([...groupLines(groups, by), ...footer(totals, notes)].join("\n"));
    else if (named.length > 0 || flags.attributes || flags.file && summaries.length === 1) {
      for (const summary of summaries) print(sessionLines(summary, spansOf(summary), flags).join("\n"));
      print(...footer(totals, notes));
    } else print(listLines(selection, flags).join("\n"));
    return 0;
  }
};

// lib/commands/status/self-test.ts
var PATIENCE_MS2 = 2e4;
function run(program, args2, options) {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(program, args2, { ...options, encoding: "utf8", timeout: PATIENCE_MS2, windowsHide: true });
}
function nodeProblem(command, site) {
  const { env, home } = site.settings;
  const folder6 = nodeFolderOf(site);
  const node = wordsOf(command).find((word3, at, words) => path.isAbsolute(word3) && words[at + 1]?.endsWith(SCRIPT)) ?? "node";
  const linked = command.includes(path.basename(folder6)) ? [path.resolve(home, folder6)] : [];
  const { stdout, error } = run(node, ["-p", 'process.getBuiltinModule ? "" : process.version'], {
    env: { ...env, PATH: [...linked, env.PATH].join(path.delimiter) }
  });
  const fix = `Run ${installCommand(site)} with Node 20.16 or later (22.3 on Node 22).`;
  if (error && node !== "node") return `the hooks run ${node}, which cannot be started. ${fix}`;
  if (error) return `the hooks find no Node: the one that installed them has gone, and none is on the PATH. ${fix}`;
  return stdout.trim() ? `the hooks run Node ${stdout.trim()}, which is too old. ${fix}` : void 0;
}
async function selfTest(command, site) {
  const { app: app2, setup: setup10, settings, root } = site;
  const noNode = nodeProblem(command, site);
  if (noNode) return noNode;
  const powershell = IS_WINDOWS ? "powershell" : command.startsWith("&") && "pwsh";
  const shell = powershell || setup10.shell || settings.env.SHELL || "/bin/sh";
  const rootVariable = /^\$(\w+)$/.exec(setup10.projectRoot ?? "")?.[1];
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule("node:os").tmpdir(), "fi-hook-"));
  const logFile = path.join(scratch, "self-test.log");
  try {
    const { stdout, status: status2, error } = run(shell, ["-c", command], {
      input: JSON.stringify({ fi_hook_self_test: scratch }),
      cwd: root ?? path.dirname(site.file),
      env: { ...settings.env, ...rootVariable && { [rootVariable]: root } }
    });
    const deadline = Date.now() + (status2 === 0 && command.includes(LAUNCHER) ? PATIENCE_MS2 : 0);
    while (!readText(logFile) && Date.now() < deadline) await sleep(20);
    const line = readText(logFile);
    if (line?.includes("skipped=disabled") && status2 === 0 && stdout.trim() === app2.answer) return void 0;
    const seen = /error=.*/.exec(line ?? "")?.[0] ?? (line ? "it gave the wrong answer" : "the script did not run");
    const cause = status2 === null ? error?.message : status2 ? `exit code ${status2}` : seen;
    return `the hook command failed its self-test in ${shell} (${cause}). Run ${installCommand(site)} again.`;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

// lib/commands/status/agents.ts
function isSafeToRun({ command, event }, site) {
  const own2 = [true, false].flatMap((handoff) => Object.values(spellings3(site, event, handoff)));
  const holds = (name, text2) => readText(path.join(site.scriptFolder, name)) === text2;
  const isOwnText = holds(SCRIPT, ownScript()) && holds(LAUNCHER, launcherText(agentsOf(site.settings)));
  return Object.hasOwn(site.app.hooks, event) && own2.includes(command) && isOwnText;
}
function orElse(empty, read7) {
  try {
    return read7() ?? empty;
  } catch {
    return empty;
  }
}
function installedAt(site, text2, hooks2) {
  const read7 = (file) => orElse("", () => readText(file)).replace(/^\uFEFF/, "");
  return {
    file: site.file,
    realFile: realFile(site.file),
    config: "plugin" in site.setup ? {} : object(parse2(text2)),
    hooks: hooks2,
    managed: site.managed === true,
    managedFiles: managedFiles(site),
    project: projectRoot(site.settings),
    readText: read7,
    lookUp: (key, files) => files.map((file) => ({ file, value: orElse(void 0, () => valueAt2(parse2(read7(file)), key.split("."))) })).findLast(({ value }) => value !== void 0)
  };
}
async function checkSite(site, problems, notes) {
  const { app: app2, setup: setup10, file, root, managed } = site;
  const text2 = readText(file) ?? "";
  if (!hasHooks(text2, site)) return [];
  const hooks2 = findHooks(text2, site);
  const [event = ""] = Object.keys(app2.hooks);
  const first = hooks2[0] ?? { event, command: spellings3(site, event, false)[defaultSyntax(site)] };
  const scripts = [first, ...hooks2].map(({ command }) => scriptIn(command, site) ?? "");
  const script = path.join(path.dirname(scripts[0] ?? ""), SCRIPT);
  const missing = [...scripts, script].find((each) => !fs.existsSync(each));
  const runs = !missing && (!root || isSafeToRun(first, site));
  const failure = runs && await selfTest(first.command, site);
  const reinstall = installCommand(site);
  const cure = managed ? `Your administrator has to put ${SCRIPT} there` : `Run ${reinstall} again`;
  const causes = texts(
    failure,
    missing && `the hooks run ${missing}, which is missing. ${cure}.`,
    ...setup10.diagnose?.(installedAt(site, text2, hooks2)) ?? []
  );
  problems.push(...causes.map((cause) => `${app2.title}: ${cause}`));
  if (!missing && (!runs || readText(script) !== ownScript())) {
    const updater = managed ? "Your administrator" : reinstall;
    notes.push(`${app2.title}: ${file} runs another script than this one. ${updater} updates it.`);
  }
  const events = hooks2.map((hook) => hook.event);
  return [{ file, managed, events, selfTest: !runs ? "not run" : failure ? "failed" : "passed" }];
}
async function checkAgent(agent, found2) {
  const { app: app2, setup: setup10, settings } = agent;
  const installs = [];
  const isManaged = () => installs.some(({ managed }) => managed);
  const sites = [...managedFiles(agent).map((file) => managedSite(agent, file)), siteOf(agent)];
  const root = projectRoot(settings);
  if (root) sites.push(siteOf(agent, root));
  for (const site of sites) {
    const problems = isManaged() && !site.managed ? found2.notes : found2.problems;
    try {
      installs.push(...await checkSite(site, problems, found2.notes));
    } catch (error) {
      problems.push(`${app2.title}: ${unusable(site.file, error)}`);
    }
  }
  const wanted = "plugin" in setup10 || installs.length === 0 ? [] : Object.keys(wantedHooks(setup10, settings));
  const absent = wanted.filter((event) => !installs.some(({ events }) => events.includes(event)));
  if (absent.length > 0) {
    const reinstall = installCommand({ app: app2, managed: isManaged() });
    found2.problems.push(`${app2.title}: these hooks are missing: ${absent.join(", ")}. Run ${reinstall} again.`);
  }
  const notices = installs.length > 0 ? noticesOf(agent, isManaged()) : [];
  return { app: app2.name, found: isOnMachine(agent), installs, notices };
}

// lib/commands/status/names.ts
var OWN_NAMES2 = `DESTINATION CAPTURE_CONTENT MAX_CONTENT_CHARS REDACT_FILE TRANSCRIPTS ONLY_PATHS EXCLUDE_PATHS DISABLED
  DRY_RUN SYNC TIMEOUT LOG_FILE DUMP_FILE ENV_FILE STATE_DIR DATA_DIR LOCAL_KEEP_DAYS PRICES TRACE_SCOPE USER_ID TAGS
  METADATA ENVIRONMENT RELEASE TRACEPARENT TRACE_SEED CLIENT_CERTIFICATE CLIENT_KEY`;
var SETTING_NAMES = [
  ..."API_KEY SECRET_KEY PROJECT_NAME BASE_URL OTLP_ENDPOINT".split(" ").map((name) => `FI_${name}`),
  ...OWN_NAMES2.split(/\s+/).map((name) => `FI_HOOK_${name}`)
];
function knownNames(destinations) {
  return [.../* @__PURE__ */ new Set([...SETTING_NAMES, ...destinations.flatMap(({ asks }) => asks.map(({ setting }) => setting))])];
}
var MAX_TYPOS = 2;
function isWithin(typos, a, b) {
  if (typos < 0 || a === b) return typos >= 0;
  if (a[0] === b[0]) return isWithin(typos, a.slice(1), b.slice(1));
  const [restA, restB] = [a.slice(1), b.slice(1)];
  return isWithin(typos - 1, restA, b) || isWithin(typos - 1, a, restB) || isWithin(typos - 1, restA, restB);
}
function adviceOnName(name, known2, inFile) {
  if (known2.includes(name)) return void 0;
  const upper = name.toUpperCase();
  const isOurs2 = upper.startsWith("FI_HOOK");
  const plain = (text2) => isOurs2 || inFile ? text2.replace("HOOK_", "") : text2;
  if (!inFile && !upper.startsWith("FI_")) return void 0;
  for (let typos = 0; typos <= MAX_TYPOS; typos++) {
    const meant = known2.find((each) => isWithin(typos, upper, each) || !typos && plain(upper) === plain(each));
    if (meant) return `Rename it to ${meant}.`;
  }
  return isOurs2 ? "Correct or remove it." : void 0;
}

// lib/commands/status/settings.ts
function whyNoRoute({ sources, envFile, policy }, names) {
  const [key, secret] = ["FI_API_KEY", "FI_SECRET_KEY"];
  const [set2, unset] = sources.text(key) ? [key, secret] : [secret, key];
  if (sources.text(set2))
    return `${set2} is set but ${unset} is not. Add it to ${envFile}, or run install --to futureagi.`;
  const endpoint = names.find((name) => ADDRESS_NAMES.test(name) && sources.text(name));
  if (policy?.fixesBackend) return `${policy.file} needs ${DESTINATION}, or keys from install --to DESTINATION.`;
  return endpoint ? `${endpoint} is set, but with no keys and no ${DESTINATION} nothing is sent. Run install --to DESTINATION.` : "Nothing is configured. Run install to trace locally, or install --to DESTINATION.";
}
function checkSettings(settings, destinations, routes, { problems, notes }) {
  const { sources, envFile, disabledBy } = settings;
  const cure = disabledBy?.startsWith("FI_") ? "Change it, or run status in another folder" : "Remove FI_HOOK_DISABLED there";
  if (disabledBy) problems.push(`Tracing is turned off by ${disabledBy}. ${cure}.`);
  if (settings.dryRun) {
    problems.push(
      `Nothing is sent: FI_HOOK_DRY_RUN is on in ${placeOf5(sources.sourceOf("FI_HOOK_DRY_RUN"))}. Remove it.`
    );
  }
  const halfKeyed = !sources.text("FI_API_KEY") !== !sources.text("FI_SECRET_KEY");
  const chosen = sources.text(DESTINATION)?.toLowerCase();
  if (chosen ? chosen === "auto" && halfKeyed : routes.length === 0)
    problems.push(whyNoRoute(settings, knownNames(destinations)));
  if (!IS_WINDOWS && fs.existsSync(envFile) && fs.statSync(envFile).isFile() && fs.statSync(envFile).mode & 54) {
    problems.push(`Others can read or change ${envFile}. Run: chmod 600 ${shQuote(envFile)}`);
  }
  const prices = settings.options.pricesFile && readPrices(settings.options.pricesFile);
  if (typeof prices === "string") problems.push(prices);
  keepDays(settings);
  notes.push(...shellOnlyNotes(settings));
}

// lib/commands/status/policy.ts
var ADDITIVE = /_(PATHS|REDACT_FILE)$/;
function narrows(name, source, { policy }) {
  if (!policy || ADDITIVE.test(name)) return ADDITIVE.test(name);
  const [fixed, own2] = [new Sources([policy], "", []), new Sources([source], "", [])];
  if (name === "FI_HOOK_MAX_CONTENT_CHARS") return (readMaxChars(own2) ?? 0) <= (readMaxChars(fixed) ?? Infinity);
  return name === CONTENT_SETTING && readContentKinds(own2).every((kind) => readContentKinds(fixed).includes(kind));
}
function overruledIn(source, known2, settings) {
  const fixed = settings.policy?.values ?? {};
  return known2.filter((name) => {
    const dropped = (source.ignored?.[name] ?? source.ignored?.[name.toLowerCase()])?.trim();
    const value = dropped ?? source.values[name]?.trim();
    return value && value !== fixed[name] && (dropped || fixed[name] && !narrows(name, source, settings));
  });
}

// lib/commands/status/sources.ts
var WORKSPACE_NAMES = /_(DISABLED|CONTENT|CHARS|TRANSCRIPTS|PROJECT_NAME|USER_ID|TAGS|METADATA|ENVIRONMENT|RELEASE)$/;
var OTHER_PROGRAMS_NAMES = [
  "HTTPS_PROXY",
  "HTTP_PROXY",
  "NO_PROXY",
  "NODE_EXTRA_CA_CERTS",
  "XDG_STATE_HOME",
  "XDG_DATA_HOME"
];
var SECRET_NAMES = /KEY$|SECRET|TOKEN|PASSWORD|HEADERS/;
function isInForce(name, source, destinations, settings) {
  const readers = destinations.filter(
    ({ asks }) => !name.startsWith("FI_") && asks.some(({ setting }) => setting === name)
  );
  const places = readers.map(
    ({ asks }) => groupOf(
      settings,
      asks.flatMap(({ setting, secret }) => secret || ADDRESS_NAMES.test(setting) ? setting : [])
    )
  );
  return (places.length > 0 ? places : [settings.sources]).some((place2) => place2.sourceOf(name) === source);
}
var masked = (value) => `****${/^[\w-]{20}$/.test(value.slice(-20)) ? value.slice(-4) : ""}`;
function shownValue(name, value, destinations, { problems }) {
  const isSecret = destinations.some(({ asks }) => asks.some(({ setting, secret }) => secret && setting === name));
  if (isSecret || SECRET_NAMES.test(name) || problems.some((problem) => problem.startsWith(`${name} `)))
    return masked(value);
  if (ADDRESS_NAMES.test(name)) return publicAddress(value);
  return name.endsWith("PROXY") ? value.replace(/^(\w+:\/\/)?.*@/, "$1") : value;
}
function checkSources(settings, destinations, { problems, notes }) {
  const names = knownNames(destinations);
  const allNames = [...names, ...OTHER_PROGRAMS_NAMES];
  const workspace = workspaceFiles([process.cwd()]).map((file) => fileSource(file, []));
  const shown = [];
  for (const source of [...settings.sources.all, ...workspace]) {
    const from2 = placeOf5(source);
    const isWorkspace = workspace.includes(source);
    for (const name of Object.keys(source.values)) {
      const advice = adviceOnName(name, names, source.file !== void 0);
      if (advice) problems.push(`${name} in ${from2} is not a setting. ${advice}`);
    }
    const overruled = overruledIn(source, allNames, settings);
    if (overruled.length > 0) notes.push(`The policy overrules these in ${from2}: ${overruled.join(", ")}.`);
    for (const name of source === settings.policy ? allNames : names) {
      const value = source.values[name]?.trim();
      if (!value || overruled.includes(name)) continue;
      if (isWorkspace && !WORKSPACE_NAMES.test(name)) {
        notes.push(
          `${name} in ${from2} is ignored: a workspace file can only turn tracing off, narrow it and label it.`
        );
      } else if (isWorkspace || narrows(name, source, settings) || isInForce(name, source, destinations, settings)) {
        shown.push({ name, value: shownValue(name, value, destinations, settings), from: from2 });
      }
    }
  }
  return shown;
}

// lib/commands/status/read.ts
function lastHookOf(app2, routes) {
  return Math.max(0, ...routes.map(({ lastHook }) => lastHook[app2] ?? 0)) || void 0;
}
function whySilent({ app: app2, installs, lastHook }, otherRoutes2) {
  if (installs.length === 0) return `${app2} has no hooks. Run install ${app2}.`;
  if (lastHook) return void 0;
  return lastHookOf(app2, otherRoutes2) ? `${app2}'s hooks have fired only under other settings. Restart it, send a prompt and check again.` : `${app2}'s hooks are installed but have never fired. Restart it, send a prompt and check again.`;
}
async function readStatus(names) {
  const settings = narrowToWorkspace(loadSettings(), [process.cwd()]);
  const candidates = agentsOf(settings, names);
  const unusable2 = [];
  const inUse = routesOf(settings, unusable2);
  const found2 = { problems: [], notes: [] };
  checkSettings(settings, DESTINATIONS, inUse, found2);
  const shown = checkSources(settings, DESTINATIONS, found2);
  found2.problems.push(...settings.problems, ...unusable2.map((cause) => `${cause}. Run install --to DESTINATION.`));
  const [routes, otherRoutes2] = await checkDelivery(inUse, settings, found2);
  const agents = [];
  for (const candidate of candidates) {
    const agent = await checkAgent(candidate, found2);
    const isRelevant = names.length > 0 || agent.found || agent.installs.length > 0;
    if (isRelevant) agents.push({ ...agent, lastHook: lastHookOf(agent.app, routes) });
  }
  const silences = agents.flatMap((agent) => whySilent(agent, otherRoutes2) ?? []);
  const callers = routes.flatMap(({ lastHook }) => Object.keys(lastHook));
  const hasCaller = callers.some((name) => !candidates.some(({ app: app2 }) => app2.name === name));
  const isEnough = names.length === 0 && (hasCaller || silences.length < agents.length);
  (isEnough ? found2.notes : found2.problems).push(...silences);
  if (agents.length === 0 && !isEnough) found2.problems.push("No agent was found on this machine. Run install APP.");
  const [problems, notes] = [[...new Set(found2.problems)], [...new Set(found2.notes)]];
  const about = { version, node: process.version, policy: settings.policy?.file };
  return { ok: problems.length === 0, ...about, problems, notes, settings: shown, agents, routes };
}

// lib/commands/status/index.ts
var TRACES_SHOWN = 3;
function agentLines({ app: app2, installs, notices, lastHook }) {
  return [
    `${app2}: ${installs.length === 0 ? "no hooks" : lastHook ? `last fired ${timeOf(lastHook)}` : "not fired yet"}`,
    ...installs.map(({ file, managed, events, selfTest: selfTest2 }) => {
      return `  ${events.length > 0 ? plural(events.length, managed ? "managed hook" : "hook") : "plugin"} in ${file}, self-test ${selfTest2}`;
    }),
    ...notices.map((notice) => `  ${notice}`)
  ];
}
function routeLines(route) {
  const { connected, events, queued, refused, dropped, senderPid, failure, lastError } = route;
  return texts(
    `${route.destination}: ${route.endpoint}, check ${connected ? "passed" : connected === false ? "failed" : "not run"}`,
    `  ${plural(events, "event")} waiting; spans: ${queued} queued, ${refused} refused, ${dropped} dropped`,
    `  sender: ${senderPid ? `process ${senderPid}` : "not running (the next hook starts it)"}`,
    failure && `  retrying from ${timeOf(failure.retryAt)}`,
    lastError && `  last error ${timeOf(lastError.at)}: ${lastError.message}`,
    ...route.delivered.slice(0, TRACES_SHOWN).map(({ at, app: app2, traceId }) => `  delivered ${timeOf(at)} ${app2} ${traceId}`)
  );
}
function printSection(title, lines2) {
  if (lines2.length > 0) print("", paint("bold", title), ...lines2.map((line) => `  ${printable(line)}`));
}
var status = {
  usage: "[APP]",
  summary: "Say whether tracing works, and if not, why",
  flags: { json: { help: "Print the result as JSON" } },
  async run(names, flags) {
    const result2 = await readStatus(names);
    if (flags.json) printJson(result2);
    else {
      print(`hook-to-otlp ${result2.version} on Node ${result2.node}`);
      const settings = result2.settings.map(
        ({ name, value, from: from2 }) => `${name}=${value}  (${from2 === result2.policy ? "fixed by " : ""}${from2})`
      );
      printSection("Settings", settings);
      printSection("Agents", result2.agents.flatMap(agentLines));
      printSection("Destinations", result2.routes.flatMap(routeLines));
      printSection("Notes", result2.notes);
      printSection("Problems", result2.problems);
      print("", result2.ok ? paint("green", "Tracing works.") : paint("red", "Tracing needs attention."));
    }
    return result2.ok ? 0 : 1;
  }
};

// lib/commands/index.ts
var COMMANDS = {
  install,
  uninstall,
  status,
  show,
  report,
  import: importCommand,
  replay,
  flush
};
function columns2(rows) {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}
function printHelp() {
  print(
    "hook-to-otlp turns coding-agent sessions into OpenTelemetry traces.\n",
    "As a hook, with the payload on stdin:",
    "  hook-to-otlp APP [EVENT]",
    `  APP is one of: ${appNames.join(", ")}
`,
    "Commands:",
    ...columns2(Object.entries(COMMANDS).map(([name, command]) => [`${name} ${command.usage}`, command.summary])),
    "\nEach command takes --help. --version prints the version."
  );
}
function printCommandHelp(name, { usage: usage2, summary, flags }) {
  const rows = Object.entries(flags).map(([flag2, { value = "", help }]) => [`--${flag2} ${value}`, help]);
  print(`hook-to-otlp ${name} ${usage2}
`, `${summary}.
`, ...columns2(rows));
}
async function dispatch(word3, args2) {
  const command = Object.hasOwn(COMMANDS, word3) && COMMANDS[word3];
  if (command) {
    const { words, flags } = parseCommandLine(command, args2);
    if (!flags.help) return command.run(words, flags);
    printCommandHelp(word3, command);
  } else if (word3 === "--version" || word3 === "-v") print(version);
  else if (["", "help", "--help", "-h"].includes(word3)) printHelp();
  else {
    if (!word3.startsWith("-")) await runHook(word3, args2);
    throw new Error(`"${word3}" is not a command or an app. See --help.`);
  }
  return 0;
}
async function runCommand(word3, args2) {
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1));
  try {
    process.exitCode = await dispatch(word3, args2);
  } catch (error) {
    warn(`hook-to-otlp: ${errorMessage(error)}`);
    process.exitCode = 1;
  }
}

// lib/hook/stream.ts
var NEWLINE2 = 10;
async function* lines() {
  let pieces = [];
  let size = 0;
  for await (let chunk of process.stdin) {
    for (let end; ; chunk = chunk.subarray(end + 1)) {
      end = chunk.indexOf(NEWLINE2);
      const piece = end < 0 ? chunk : chunk.subarray(0, end);
      const wasWithin = size <= MAX_PAYLOAD_BYTES;
      if ((size += piece.length) <= MAX_PAYLOAD_BYTES) pieces.push(piece);
      else if (wasWithin) {
        pieces = [];
        yield void 0;
      }
      if (end < 0) break;
      if (size <= MAX_PAYLOAD_BYTES) yield Buffer.concat(pieces.splice(0)).toString();
      size = 0;
    }
  }
  if (size > 0 && pieces.length > 0) yield Buffer.concat(pieces).toString();
}
async function runStream(app2) {
  if (loadSettings().sync) process.stdout.on("error", () => void 0).write("wait\n");
  const lastCalls = /* @__PURE__ */ new Map();
  let at = 0;
  const take2 = async (event, read7) => {
    try {
      const call8 = read7();
      if (call8.report.events.length === 0) return;
      lastCalls.set(call8.report.session, { ...call8, report: { ...call8.report, events: [] } });
      at = Math.max(Date.now(), at + 1);
      await storeCall(call8, { at }, { ...loadSettings(), sync: false });
    } catch (error) {
      attempt(() => refuse2(loadSettings(), { app: app2.name, event: word(event) }, errorMessage(error)));
    }
  };
  for await (const line of lines()) {
    const { event, payload } = object(unwrap(line));
    await take2(text(event), () => {
      if (line === void 0) throw new Error(TOO_LARGE);
      if (!isObject(payload)) throw new Error(pastLimit(line) ?? "a line of the stream has no whole payload");
      return readCall(app2, text(event), payload, process.env);
    });
  }
  for (const call8 of [...lastCalls.values()]) {
    await take2(call8.hook, () => ({ ...call8, report: { ...call8.report, events: [{ type: "session", phase: "end" }] } }));
  }
  const settings = loadSettings();
  if (settings.sync && !settings.disabledBy && lastCalls.size > 0) {
    await deliverNow(routesOf(settings), settings);
  }
  process.exit(0);
}

// lib/sender/detached.ts
var LINGER_MS = 45e3;
var GATHER_MS = 400;
var PATIENCE_MS3 = 60 * 60 * 1e3;
function isFinished(sender) {
  const hasWork = sender.intake.hasOpenWork() || sender.courier.queue.length > 0;
  const isDraining = sender.courier.queue.length > 0 && !sender.courier.failure;
  return !isDraining && Math.abs(Date.now() - sender.busyAt) > (hasWork ? PATIENCE_MS3 : LINGER_MS);
}
async function serve(route, settings, lock) {
  const sender = new Sender(route, settings, lock, { lagMs: SETTLE_MS, narrowBefore: Date.now(), gatherMs: GATHER_MS });
  sweep(route, settings);
  let finished = false;
  while (lock.isHeld() && !sender.settings.disabledBy && !finished) {
    if (lock.isWanted()) {
      if (!sender.request) break;
      await sender.request;
      continue;
    }
    sender.step();
    finished = isFinished(sender);
    if (!finished) await sender.pause();
  }
  await sender.stop();
  lock.release();
  return finished && sender.intake.hasNewRecords();
}
async function runDetachedSender(routeId) {
  const settings = loadSettings();
  const route = routesOf(settings).find(({ id: id2 }) => id2 === routeId);
  if (!route) return;
  const lock = new Lock(route.folder);
  try {
    const replaces2 = shouldReplace(claimsIn(route.folder).filter(isLive), route, settings);
    while (await lock.acquire(replaces2 ? Date.now() + PATIENCE_MS3 : void 0) && await serve(route, settings, lock)) ;
  } catch (error) {
    log(settings.options.logFile, "sender", { destination: route.destination.name, error: errorMessage(error) });
    lock.release();
    process.exit(1);
  }
}

// emit.ts
var [word2 = "", ...args] = process.argv.slice(2);
var app = findApp(word2);
function refuseOldNode() {
  if (app) process.stdout.write(app.answer);
  else {
    process.stderr.write(`hook-to-otlp needs Node 20.16 or later (22.3 on Node 22), and this is ${process.version}.
`);
    process.exitCode = 1;
  }
}
if (!process.getBuiltinModule) refuseOldNode();
else if (app && args[0] === "--stream") void runStream(app);
else if (app) void runHook(word2, args);
else if (word2 === SENDER_WORD) void runDetachedSender(args[0] ?? "");
else void runCommand(word2, args);
