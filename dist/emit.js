#!/usr/bin/env node
// hook-to-otlp, MIT licence. Built from emit.ts by `npm run bundle`.
"use strict";
var __defProp = Object.defineProperty;
var __export = (target, all) => {
  for (var name2 in all)
    __defProp(target, name2, { get: all[name2], enumerable: true });
};

// adapters/all.ts
var all_exports = {};
__export(all_exports, {
  claudeCode: () => claude_code_default,
  cline: () => cline_default,
  codex: () => codex_default,
  copilot: () => copilot_default,
  cursor: () => cursor_default,
  custom: () => custom_default,
  gemini: () => gemini_default,
  grok: () => grok_default,
  kilo: () => kilo,
  kiro: () => kiro_default,
  opencode: () => opencode_default,
  pi: () => pi_default,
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
function* stringsIn(value, withKeys = false) {
  for (const pending = [value]; pending.length > 0; ) {
    const next = pending.pop();
    if (typeof next === "string") yield next;
    else if (typeof next === "object" && next) {
      const parts = withKeys && !Array.isArray(next) ? Object.entries(next).flat() : Object.values(next);
      for (const part of parts.reverse()) pending.push(part);
    }
  }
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
var LATEST_MS = 7e12;
function time(value) {
  const ms = amount(typeof value === "string" ? Date.parse(value) : value);
  return ms && ms < LATEST_MS ? ms : void 0;
}
function unwrap(value) {
  if (typeof value !== "string" || pastLimit(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
function withAdded(known, added2, limit = 200) {
  return [...(known ?? []).slice(1 - limit), added2];
}

// adapters/common.ts
var COMPACTION = { type: "event", name: "Context compaction" };
var ignore = () => [];
var NOT_BODY = /path$|^(file|workdir|offset|limit|replace_?all|view_range|(start|end)_?line)$/i;
var isBody = ([key]) => !NOT_BODY.test(key);
function inputContent(holdsFile, input) {
  if (!holdsFile) return { toolInput: input };
  if (!isObject(input)) return { fileInput: input };
  const entries = Object.entries(input);
  const bodies = entries.filter(isBody);
  return {
    toolInput: Object.fromEntries(entries.filter((entry) => !isBody(entry))),
    fileInput: bodies.length > 0 ? Object.fromEntries(bodies) : void 0
  };
}
function outputContent(holdsFile, output, failed3) {
  return holdsFile ? { fileOutput: output } : failed3 ? { toolError: output } : { toolOutput: output };
}
function replyContent(response2, thinking, calls) {
  const toolCalls = calls.map(({ id: id2, name: name2, content }) => ({ id: id2, name: name2, input: content?.toolInput }));
  return { response: response2, thinking, toolCalls: calls.length > 0 ? toolCalls : void 0 };
}
var PLACE = /^([~.]*[\\/]|[A-Z]:[\\/])|[\\/:][\\/]|[\\/:](Users|home)[\\/]/i;
var HOME_FOLDER = /[\\/](Users|home)[\\/][^\\/]*[\\/]?$/i;
var LAST_PART = /([^\\/@?#]+)[\\/]*([?#].*)?$/;
var AWS_ACCOUNT = /(arn(?::|%3A)aws[\w-]*(?::|%3A)[\w-]+(?::|%3A)[\w-]*(?::|%3A))\d+/i;
var GOOGLE_PROJECT = /\bprojects\/[^/]+\/locations\/[^/]+\//;
function withoutOwner(name2) {
  if (!/[\\/:%]/.test(name2)) return name2;
  if (HOME_FOLDER.test(name2)) return "~";
  if (PLACE.test(name2)) return LAST_PART.exec(name2)?.[1] ?? "";
  return name2.replace(AWS_ACCOUNT, "$1").replace(GOOGLE_PROJECT, "");
}
function mcpServerOf(name2) {
  return name2?.startsWith("mcp__") ? name2.split("__", 2)[1] : void 0;
}
function isMcpFileTool(name2) {
  return /(^|[_:-])(read|write|edit|create)_\w{0,128}files?$/.test(name2);
}
var SKILL_FILE = /\/skills(?:-cursor)?\/(?:[\w.-]{1,64}\/){0,3}?([\w.-]{1,64})\/SKILL\.md/;
var SKILL_SCRIPT = /\/\.\w{1,16}\/(?:[\w.@-]{1,64}\/){0,5}?skills(?:-cursor)?\/(?:[\w.-]{1,64}\/){0,3}?([\w.-]{1,64})\/scripts\//;
var SKILL_SEARCH_CHARS = 4096;
function skillIn(value, kind) {
  if (typeof value !== "string" || !value.includes("skills")) return void 0;
  const paths = `/${value.slice(0, SKILL_SEARCH_CHARS)}`.replaceAll("\\", "/").replace(/[\s"']/g, " /");
  return (SKILL_FILE.exec(paths) ?? (kind === "command" ? SKILL_SCRIPT.exec(paths) : void 0))?.[1];
}

// adapters/counts.ts
var FIGURES = ["input", "output", "cacheRead", "cacheWrite", "reasoning"];
function addUsage(sum, usage2, sign = 1) {
  const result = {};
  for (const key of FIGURES) {
    const before = sum?.[key];
    const added2 = usage2[key];
    if (before !== void 0 || added2 !== void 0) result[key] = (before ?? 0) + sign * (added2 ?? 0);
  }
  return result;
}
function linesIn(value) {
  return text(value)?.replace(/\n$/, "").split("\n") ?? [];
}
function countMarked(diff, mark) {
  return diff.filter((line) => text(line)?.startsWith(mark)).length;
}
function lineCounts(added2, removed) {
  return { "coding_agent.lines.added": added2, "coding_agent.lines.removed": removed };
}

// adapters/claude-code/calls.ts
var FILE_TOOLS = ["read", "write", "edit", "multiedit", "notebookread", "notebookedit"];
var NUMBERED_ID = /(^|[_:.-])\d{1,4}$/;
function isFileTool(name2) {
  return FILE_TOOLS.includes(name2.toLowerCase()) || isMcpFileTool(name2);
}
function uniqueCallId(callId, agent) {
  return callId && agent && NUMBERED_ID.test(callId) ? `${agent} ${callId}` : callId;
}
function callStart(givenName, givenId, input, { turn: turn2, agent }) {
  const name2 = text(givenName) ?? "Unknown tool";
  const id2 = uniqueCallId(text(givenId), agent);
  const { command, file_path, notebook_path, url, pattern, prompt, skill } = object(input);
  return {
    type: "tool",
    phase: "start",
    id: id2,
    callId: id2 === givenId ? void 0 : text(givenId),
    turn: turn2,
    agent,
    name: name2,
    match: [name2, command ?? file_path ?? notebook_path ?? url ?? pattern ?? prompt],
    mcpServer: mcpServerOf(name2),
    skill: name2 === "Skill" ? word(skill) : void 0,
    content: inputContent(isFileTool(name2), input)
  };
}
function changedLines({ type, content, structuredPatch }) {
  if (!Array.isArray(structuredPatch)) return void 0;
  const patch = structuredPatch.flatMap((hunk) => list(object(hunk).lines));
  const added2 = type === "create" && text(content) ? linesIn(content).length : countMarked(patch, "+");
  return lineCounts(added2, countMarked(patch, "-"));
}
function backgroundTaskOf(result, output) {
  return word(result.backgroundTaskId) ?? /^Command running in background with ID: (\w+)/.exec(text(output) ?? "")?.[1];
}
function callEnd(mayHoldFile2, result, output, errorType) {
  const code = errorType && /^Exit code (-?\d{1,10})\b/.exec(text(output) ?? "")?.[1];
  return {
    type: "tool",
    phase: "end",
    status: errorType ? "error" : "ok",
    errorType,
    exitCode: code ? Number(code) : void 0,
    background: backgroundTaskOf(result, output) ? true : void 0,
    // A workflow's agents have their files in a folder of this name.
    link: result.transcriptDir ? word(result.runId) : void 0,
    attributes: changedLines(result),
    content: outputContent(mayHoldFile2, output, errorType)
  };
}
function spawnedIn(result, callId, place2) {
  const id2 = word(result.agentId);
  if (!id2 || !text(result.prompt)) return [];
  return [{ type: "subagent", phase: "update", id: id2, ...place2, spawnedBy: callId, content: { prompt: result.prompt } }];
}

// adapters/claude-code/history.ts
var history = {
  folders: ["projects"],
  identify(path2) {
    const agent = /[\\/]agent-([^\\/]+)\.jsonl$/.exec(path2)?.[1];
    if (!agent) {
      const session3 = /[\\/]([\da-f-]{36})\.jsonl$/.exec(path2)?.[1];
      return session3 ? { session: session3, file: { path: path2 } } : void 0;
    }
    const session2 = /[\\/]([\da-f-]{36})[\\/]subagents[\\/]/.exec(path2)?.[1];
    return { session: session2, file: { path: path2, agent }, description: { path: path2.replace(/jsonl$/, "meta.json"), agent } };
  },
  near: (path2) => [path2.replace(/\.jsonl$/, "/subagents")],
  describe(document, { path: path2, agent }, memory2) {
    if (document.isFork === true) memory2.awaitsTask = true;
    const parent = word(document.parentAgentId);
    const spawnedBy = uniqueCallId(text(document.toolUseId), parent);
    const link2 = /[\\/]workflows[\\/]([\w-]+)[\\/][^\\/]*$/.exec(path2)?.[1];
    return [
      { type: "subagent", phase: "update", id: agent, name: text(document.agentType), link: link2, spawnedBy, agent: parent }
    ];
  },
  // Only some progress rows are skipped unread, so one must never be what a session and its fork are known by.
  rowId: (row) => row.type === "progress" ? void 0 : text(row.uuid)
};
var history_default = history;

// adapters/claude-code/host.ts
function isOwn(payload, env) {
  const folders = text(payload.transcript_path)?.split(/[\\/]+/) ?? [];
  const names = [".claude", env.CLAUDE_CONFIG_DIR?.split(/[\\/]/).findLast(Boolean)];
  if (folders.some((name2, index) => names.includes(name2) && folders[index + 1] === "projects")) return true;
  const session2 = text(env.CLAUDE_CODE_SESSION_ID);
  return session2 !== void 0 && session2 === payload.session_id && payload.hookEventName === void 0;
}
function isScripted(payload, env) {
  const { transcript_path, cwd, prompt_id, tool_name } = payload;
  const hasOtherField = Object.keys(payload).some((key) => /^timestamp$|[A-Z]/.test(key));
  const hasOtherHost = Object.keys(env).some((name2) => /(?<!^CLAUDE)_PROJECT_DIR$/.test(name2));
  const hasOtherTool = tool_name !== void 0 && !/^([A-Z]|mcp__)/.test(text(tool_name) ?? "");
  return !transcript_path && Boolean(cwd && prompt_id) && !hasOtherField && !hasOtherHost && !hasOtherTool;
}
function hostOf(payload, env) {
  if (text(payload.cursor_version)) return "cursor";
  if (isOwn(payload, env) || isScripted(payload, env)) return void 0;
  if (payload.session_id === void 0 && payload.fi_hook_self_test) return void 0;
  return env.COPILOT_CLI && payload.timestamp !== void 0 ? "copilot" : "unknown";
}

// adapters/claude-code/prompts.ts
var INTERRUPT = "[Request interrupted by user";
var STOP_REFUSED = "Stop hook feedback:";
var LOCAL_COMMAND = /^<(command-name|local-command|bash-)/;
var FROM_AGENT = /^(?:[^\n<]{0,80}:\n)?(<(?:task-notification|teammate-message))[ >]/;
var ATTACHED = /^<(ide_\w+|system-reminder)>/;
var TYPED_SKILL = /^<command-message>[^<]*<\/command-message>\s*<command-name>\/?([^<]*)<\/command-name>\s*(?:<command-args>(.*)<\/command-args>)?/s;
function saidIn(content) {
  const own = list(content).filter((block) => !ATTACHED.test(text(object(block).text) ?? ""));
  return text(content) ?? prose(own) ?? "";
}
function promptOf(said) {
  const tag = FROM_AGENT.exec(said)?.[1];
  if (tag) return { automatic: true, content: { prompt: `${tag}>` } };
  const [, skill, args2 = ""] = TYPED_SKILL.exec(said) ?? [];
  return { skill: word(skill), content: { prompt: skill ? `/${skill} ${args2}`.trim() : said } };
}
function noticesIn(said) {
  if (!FROM_AGENT.test(said)) return [];
  return said.split("</task-notification>").map((notice) => {
    const code = /exit code (-?\d{1,10})\)?<\/summary>/.exec(notice)?.[1];
    return {
      task_id: /<task-id>(\w+)</.exec(notice)?.[1],
      status: /<status>(\w+)</.exec(notice)?.[1],
      exitCode: code ? Number(code) : void 0
    };
  });
}

// adapters/claude-code/setup.ts
var PLUGIN_OPTIONS = {
  api_key: {
    type: "string",
    title: "Future AGI API key",
    description: "With both keys, traces go to Future AGI. Without them they stay on this machine.",
    sensitive: true
  },
  secret_key: { type: "string", title: "Future AGI secret key", description: "The second key.", sensitive: true },
  base_url: { type: "string", title: "Future AGI address", description: "Only for a server of your own." }
};
function settingsFiles({ project }, userFile) {
  return [
    userFile,
    ...project ? ["settings", "settings.local"].map((name2) => `${project}/.claude/${name2}.json`) : []
  ];
}
function whyOff(installed, userFile) {
  const { managed, managedFiles: managedFiles2, plugin, lookUp } = installed;
  const check = (key, files, what) => {
    const { file, value } = lookUp(key, files) ?? {};
    return value === true || list(value).includes("hooks") ? [`${what} while "${key}" is set in ${file}.`] : [];
  };
  if (managed) return check("disableAllHooks", managedFiles2, "no hook runs").map((cause) => `${cause} Remove it.`);
  return [
    ...check("disableAllHooks", [...settingsFiles(installed, userFile), ...managedFiles2], "these hooks do not run"),
    ...["allowManagedHooksOnly", ...plugin ? [] : ["strictPluginOnlyCustomization"]].flatMap(
      (key) => check(key, managedFiles2, "only managed hooks run")
    )
  ].map((cause) => `${cause} Remove it, or have an administrator use install --managed --print.`);
}
function folder(env, home) {
  return text(env.CLAUDE_CONFIG_DIR) ?? `${home}/.claude`;
}
function setup(env, home) {
  const userFile = `${folder(env, home)}/settings.json`;
  return {
    folder: folder(env, home),
    userFile,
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
    // Seen with 2.0.37 and 2.1.37. The transcript gives what the other hooks would.
    oldReleases: {
      program: "claude",
      before: "2.1.112",
      events: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "SessionStart", "Stop", "SessionEnd"]
    },
    // Without a timeout, SessionEnd is cancelled after 1.5 s.
    entry: (command, extra) => ({ ...extra, hooks: [{ type: "command", command, timeout: 30 }] }),
    shell: "sh",
    projectRoot: "$CLAUDE_PROJECT_DIR",
    marketplace: {
      manifestFolder: ".claude-plugin",
      manifest: { userConfig: PLUGIN_OPTIONS },
      rootVariable: "CLAUDE_PLUGIN_ROOT",
      stores: [`${folder(env, home)}/plugins/cache`],
      isOn: (id2, files) => files.lookUp(`enabledPlugins.${id2}`, settingsFiles(files, userFile))?.value === true
    },
    diagnose: (installed) => whyOff(installed, userFile)
  };
}

// adapters/timing.ts
function oneMoreRetry(before, waitMs) {
  return { count: (before?.count ?? 0) + 1, waitMs: (before?.waitMs ?? 0) + Math.max(waitMs, 0) };
}
function timingOf(retries, triedAt, firstOutputAt) {
  return {
    "coding_agent.retry.count": retries?.count,
    "coding_agent.retry.wait_ms": retries?.waitMs,
    "coding_agent.time_to_first_token_ms": triedAt && firstOutputAt && firstOutputAt >= triedAt ? firstOutputAt - triedAt : void 0
  };
}

// adapters/claude-code/copies.ts
var FORK_TASK = "<fork-boilerplate>";
var COPYING_MS = 20;
function isRestamped(row, memory2, at) {
  if (!text(row.version)?.startsWith("1.") || row.isSidechain) return false;
  const { content } = object(row.message);
  const isBlock = Array.isArray(content) && content.length === 1 && object(content[0]).type === "text";
  if (row.parentUuid === null && row.type === "user" && isBlock) memory2.restampedAt = at;
  if (typeof content === "string") memory2.restampedAt = void 0;
  return at < (memory2.restampedAt ?? 0) + COPYING_MS;
}
function isForked(row, memory2, at) {
  const session2 = word(row.requestSessionId);
  if (row.turnPromptId) memory2.copied = row.turnPromptId !== row.promptId;
  else if (at >= (memory2.openedAt ?? Infinity)) memory2.copied = false;
  if (row.type === "assistant" && object(row.message).model !== "<synthetic>")
    memory2.copied = session2 !== void 0 && session2 !== row.sessionId;
  const isCopy2 = memory2.copied || row.subtype === "compact_boundary" && !memory2.hasRows;
  if (!isCopy2) return false;
  const { origin } = memory2;
  memory2.origin = { session: session2 ?? origin?.session, at: Math.max(origin?.at ?? 0, at) };
  return true;
}
function isSessionCopy(row, memory2, at) {
  if (row.type === "queue-operation" && !memory2.hasRows) memory2.openedAt ??= at;
  if (at === void 0 || !(row.message || row.subtype || row.attachment)) return false;
  const isCopy2 = Boolean(row.forkedFrom) || isForked(row, memory2, at) || isRestamped(row, memory2, at);
  memory2.hasRows = true;
  return isCopy2;
}
function isSubagentCopy(row, memory2) {
  if (row.type === "fork-context-ref") memory2.awaitsTask = true;
  else if (memory2.awaitsTask) memory2.awaitsTask = row.type !== "api-request" && !isForkTask(row);
  return memory2.awaitsTask === true;
}
function isForkTask(row) {
  const { content } = object(row.message);
  return Array.isArray(content) && content.some((block) => text(object(block).text)?.startsWith(FORK_TASK));
}
function inheritanceOf(row, { origin }, path2) {
  if (!origin || (time(row.startTime) ?? Infinity) > origin.at) return void 0;
  return { path: path2.replace(/[^\\/]*$/, `${origin.session ?? "unknown"}.jsonl`), before: origin.at };
}

// adapters/claude-code/thread.ts
function ownEvent({ turn: turn2, agent }, phase, facts) {
  return agent ? { type: "subagent", phase, id: agent, turn: turn2, ...facts } : { type: "turn", phase, id: turn2, background: true, ...facts };
}
function endReply(thread) {
  const { reply: reply2, turn: turn2, agent } = thread;
  thread.reply = void 0;
  return reply2 ? [{ type: "llm", phase: "end", id: reply2.id, turn: turn2, agent, at: reply2.at }] : [];
}
function beginRun(thread, row, facts) {
  const earlier = endReply(thread);
  thread.turn = thread.promptId ?? (thread.agent ? void 0 : text(row.uuid));
  thread.state = "working";
  return [...earlier, ownEvent(thread, "start", facts)];
}
function endRun(thread, facts) {
  if (!thread.state) return [];
  thread.state = "stopped";
  thread.retries = void 0;
  return [...endReply(thread), ownEvent(thread, "end", facts)];
}

// adapters/claude-code/usage.ts
var MIN_CALL_TOKENS = 30;
var MAX_CHARS_PER_TOKEN = 12;
function usageOf(input, output, cacheRead, cacheWrite, thinking) {
  return {
    input: total(input, cacheRead, cacheWrite),
    output: count(output),
    cacheRead: count(cacheRead),
    cacheWrite: count(cacheWrite),
    // Thinking is given as 0 where the API did not count it.
    reasoning: count(thinking) || void 0
  };
}
function tokensIn(usage2) {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage2;
  const { thinking_tokens } = object(usage2.output_tokens_details);
  return usageOf(input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens, thinking_tokens);
}
function pricingIn({ speed, service_tier, cache_creation }) {
  const tiers = [word(speed), word(service_tier)].filter((tier) => tier && tier !== "standard");
  return {
    "coding_agent.service_tier": tiers.join("_") || void 0,
    "coding_agent.usage.cache_write_1h_tokens": count(object(cache_creation).ephemeral_1h_input_tokens) || void 0
  };
}
function isPlaceholder(output, chars, hasCalls) {
  return output <= 1 || hasCalls && output < MIN_CALL_TOKENS || output * MAX_CHARS_PER_TOKEN < chars;
}
function consultationsIn(usage2) {
  return list(usage2.iterations).map(object).filter(({ type }) => type === "advisor_message" || type === "compaction");
}
function providerOf(model, replyId) {
  if (replyId.startsWith("msg_bdrk_")) return "aws.bedrock";
  if (replyId.startsWith("msg_vrtx_")) return "gcp.vertex_ai";
  return model?.includes("claude") ? "anthropic" : void 0;
}
function totalsOf(modelUsage) {
  return Object.entries(object(modelUsage)).map(([model, counts]) => {
    const { inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens, thinkingTokens } = object(counts);
    return {
      // The suffix asks for the larger context window.
      model: text(model.replace(/\[1m\]$/i, "")),
      usage: usageOf(inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens, thinkingTokens)
    };
  });
}

// adapters/claude-code/replies.ts
var ANTHROPIC_ID = /^msg_(bdrk_|vrtx_)?01\w{22}$/;
function readCall(block, thread) {
  const call6 = callStart(block.name, block.id, block.input, thread);
  const { id: id2 = "", name: name2 } = call6;
  const { subagent_type, prompt, task_id, bash_id } = object(block.input);
  const task = name2 === "Task" || name2 === "Agent" ? { agentType: word(subagent_type), promptChars: text(prompt)?.length } : {};
  thread.calls = withAdded(thread.calls, { id: id2, holdsFile: isFileTool(name2), ...task });
  call6.watches = thread.tasks?.find((running2) => running2.task === (task_id ?? bash_id))?.id;
  return call6;
}
function continues({ reply: reply2, askedAt = 0 }, key, hasRequest, input) {
  return reply2?.key === key && (hasRequest || reply2.input === input || askedAt < (reply2.at ?? 0));
}
function newReplyId(thread, row, given) {
  const isUnique = ANTHROPIC_ID.test(given) || given.startsWith("msg_") && row.requestId !== void 0;
  const mayClash = given === thread.lastGivenId || thread.agent && !isUnique;
  thread.lastGivenId = given;
  return mayClash ? texts(given, row.uuid).join(" ") : given;
}
function beginReply(thread, row, id2) {
  const { askedAt, requests, retries, state, turn: turn2, promptId = turn2 } = thread;
  const isUnasked = !state || state === "stopped" || state === "answered" && promptId !== turn2;
  const before = isUnasked ? beginRun(thread, row, { automatic: true, at: askedAt }) : endReply(thread);
  thread.retries = void 0;
  const at = requests?.find((request2) => request2.id === row.requestRef)?.at ?? askedAt;
  const attributes2 = retries && timingOf(retries);
  return [...before, { type: "llm", phase: "start", id: id2, turn: thread.turn, agent: thread.agent, at, attributes: attributes2 }];
}
function charsIn(blocks) {
  const written = blocks.map((block) => block.input ? JSON.stringify(block.input) : text(block.text));
  return texts(...written).join("").length;
}
function modelCallIn(message3, { id: id2, chars, hasCalls }, { turn: turn2, agent }) {
  const [model, callId, reason] = [text(message3.model), text(message3.id), word(message3.stop_reason)];
  const usage2 = tokensIn(object(message3.usage));
  const attributes2 = pricingIn(object(message3.usage));
  if (reason) attributes2["gen_ai.response.finish_reasons"] = [reason];
  const provider = providerOf(model, callId ?? "");
  const call6 = {
    type: "llm",
    phase: "update",
    id: id2,
    callId,
    turn: turn2,
    agent,
    model,
    provider,
    status: "ok",
    usage: usage2,
    attributes: attributes2
  };
  if (reason || usage2.output === void 0 || !isPlaceholder(usage2.output, chars, hasCalls)) return call6;
  return Object.assign(call6, { usage: { ...usage2, output: void 0 }, partial: true, outputAtLeast: usage2.output });
}
function consultations(message3, reply2) {
  const { id: id2, callId, turn: turn2, agent, model, provider } = reply2;
  return consultationsIn(object(message3.usage)).map((usage2, index) => ({
    type: "llm",
    phase: "end",
    id: `${id2} ${index + 1}`,
    callId,
    turn: turn2,
    agent,
    model: text(usage2.model) ?? model,
    provider,
    status: "ok",
    usage: tokensIn(usage2),
    attributes: pricingIn(usage2),
    provisional: true
  }));
}
function readReply(row, thread, at) {
  const message3 = object(row.message);
  const response2 = prose(message3.content);
  if (row.isApiErrorMessage === true) {
    const details = { "api_error.status": count(row.apiErrorStatus) };
    return endRun(thread, { status: "error", errorType: word(row.error), details, content: { error: response2 } });
  }
  const givenId = text(message3.id);
  if (!givenId || message3.model === "<synthetic>") return [];
  const request2 = text(row.requestRef) ?? text(row.requestId);
  const key = `${givenId} ${request2}`;
  const { input } = tokensIn(object(message3.usage));
  const earlier = continues(thread, key, Boolean(request2), input) ? thread.reply : void 0;
  const id2 = earlier?.id ?? newReplyId(thread, row, givenId);
  const events = earlier ? [] : beginReply(thread, row, id2);
  const blocks = list(message3.content).map(object);
  const uses = blocks.filter((block) => block.type === "tool_use" && text(block.id));
  const calls = uses.map((block) => readCall(block, thread));
  const chars = (earlier?.chars ?? 0) + (message3.stop_reason ? 0 : charsIn(blocks));
  const hasCalls = earlier?.hasCalls || calls.length > 0;
  thread.reply = { id: id2, key, input, at, chars, hasCalls };
  const call6 = modelCallIn(message3, thread.reply, thread);
  const thinking = texts(...blocks.map((block) => block.thinking)).join("\n");
  const asked = calls.map(({ id: id3, callId = id3, name: name2, content }) => ({ id: callId, name: name2, content }));
  call6.content = replyContent(response2, thinking, asked);
  call6.append = true;
  events.push(call6, ...consultations(message3, call6), ...calls);
  thread.state = hasCalls || message3.stop_reason === "tool_use" ? "working" : "answered";
  if (thread.state === "working" || !response2) return events;
  const provisional = !thread.agent || message3.stop_reason !== "end_turn";
  return [...events, ownEvent(thread, "end", { status: "ok", provisional, model: call6.model, content: { response: response2 } })];
}

// adapters/claude-code/results.ts
var DENIALS = [
  /^The user doesn't want to /,
  /^Permission (for this (action|tool use) (was|has been) denied|to (use|read|edit) .* has been denied)/s,
  /^Claude requested permissions to /,
  /^This (\w+ )?command (requires approval|contains multiple operations)/,
  /^\S+ (in|to) '[^']*' was blocked\. For security/
];
function errorTypeOf(row, output) {
  if (row.toolCallEnded === "stopped_during_run" || output.startsWith(INTERRUPT)) return "interrupted";
  if (row.toolDenialKind || DENIALS.some((denial) => denial.test(output))) return "permission_denied";
  return output.startsWith("<tool_use_error>") ? "invalid_call" : "error";
}
function endTask(thread, { task_id, shellId, status: status2, exitCode }) {
  const call6 = thread.tasks?.find(({ task: task2 }) => task2 === (task_id ?? shellId));
  if (!call6 || !text(status2) || status2 === "running" || status2 === "pending") return [];
  thread.tasks = thread.tasks?.filter((other) => other !== call6);
  const { task, id: id2, turn: turn2, isSubagent } = call6;
  const end = { phase: "end", turn: turn2, agent: thread.agent };
  const outcome2 = status2 === "failed" ? { status: "error", errorType: "error" } : { status: "ok" };
  if (!isSubagent) return [{ type: "tool", id: id2, ...end, ...outcome2, exitCode: count(exitCode) }];
  const wasStopped = status2 !== "failed" && status2 !== "completed";
  return [{ type: "subagent", id: task, spawnedBy: id2, ...end, status: wasStopped ? "aborted" : outcome2.status }];
}
function readResult(block, row, thread) {
  const { turn: turn2, agent } = thread;
  const id2 = uniqueCallId(text(block.tool_use_id), agent);
  if (!id2 || !thread.state) return [];
  const call6 = thread.calls?.find((each) => each.id === id2);
  thread.calls = thread.calls?.filter((each) => each !== call6);
  const [output, result] = [prose(block.content), object(row.toolUseResult)];
  const isSubagent = result.status === "async_launched";
  const task = isSubagent ? word(result.agentId) : backgroundTaskOf(result, output);
  if (task) thread.tasks = withAdded(thread.tasks, { task, id: id2, turn: turn2, isSubagent });
  const errorType = block.is_error === true ? errorTypeOf(row, output ?? "") : void 0;
  const end = callEnd(call6?.holdsFile ?? true, result, output, errorType);
  const ranMs = errorType === "permission_denied" ? 0 : void 0;
  const ended3 = result.status === "completed" ? { phase: "end", status: "ok" } : {};
  const name2 = result.teammate_id ? void 0 : call6?.agentType;
  return [
    ...spawnedIn(result, id2, { turn: turn2, agent }).map((subagent5) => ({ ...subagent5, name: name2, ...ended3 })),
    Object.assign(end, { id: id2, turn: turn2, agent, ranMs }),
    ...endTask(thread, object(result.task ?? result))
  ];
}

// adapters/claude-code/sidechains.ts
var MAX_ROWS = 32;
var MAX_SIDECHAINS = 32;
function newSidechain(row, main) {
  const chars = prose(object(row.message).content)?.length;
  const isFree2 = (id2) => !main.sidechains?.some(({ spawnedBy: spawnedBy2 }) => spawnedBy2 === id2);
  const tasks = main.calls?.filter(({ id: id2, promptChars }) => promptChars && isFree2(id2)) ?? [];
  const task = tasks.find(({ promptChars }) => promptChars === chars) ?? tasks[0];
  const [agent, spawnedBy] = [word(row.agentId) ?? word(row.uuid), task?.id];
  return [
    { agent, spawnedBy, latestRowIds: [] },
    { type: "subagent", phase: "update", id: agent, spawnedBy, name: task?.agentType }
  ];
}
function readSidechain(row, main, read8) {
  const parent = text(row.parentUuid) ?? "";
  const known = main.sidechains?.find(
    ({ agent, latestRowIds }) => row.agentId ? agent === row.agentId : latestRowIds.includes(parent)
  );
  const [sidechain, ...link2] = known ? [{ ...known }] : newSidechain(row, main);
  sidechain.latestRowIds = [...sidechain.latestRowIds, ...texts(row.uuid)].slice(-MAX_ROWS);
  const events = read8(sidechain);
  const others = main.sidechains?.filter((other) => other !== known);
  main.sidechains = withAdded(others, sidechain, MAX_SIDECHAINS);
  return [...events, ...link2];
}
function endSidechain(result, main) {
  const sidechain = main.sidechains?.find(({ spawnedBy }) => spawnedBy && spawnedBy === result.tool_use_id);
  if (!sidechain) return [];
  main.sidechains = main.sidechains?.filter((other) => other !== sidechain);
  return endRun({ ...sidechain }, { status: result.is_error === true ? "aborted" : "ok" });
}

// adapters/claude-code/transcript.ts
var MAX_REQUESTS = 8;
var IGNORED = /^\{"type":"(api-request-|file-history|call-started)|^\{"parentUuid":[^{]*"(attachment":\{"type":"(?!queued_command)\w+"|type":"progress")/;
function endTasks(thread, said) {
  return noticesIn(said).flatMap((notice) => endTask(thread, notice));
}
function addToPrompt(thread, said) {
  const { automatic, content } = promptOf(said);
  return automatic || !thread.state ? [] : [ownEvent(thread, "update", { append: true, content })];
}
function readMessage(row, thread, said) {
  if (said.startsWith(INTERRUPT)) return endRun(thread, { status: "aborted" });
  if (said.startsWith(STOP_REFUSED)) {
    thread.state = "working";
    return [];
  }
  if (row.isMeta || row.isCompactSummary || LOCAL_COMMAND.test(said)) return [];
  thread.promptId = text(row.promptId);
  const hasOldId = !thread.agent && thread.turn !== void 0 && thread.turn === thread.promptId;
  if (hasOldId && thread.state === "working") return addToPrompt(thread, said);
  const isTask = thread.agent && !thread.state;
  return beginRun(thread, row, isTask ? { content: { prompt: said } } : promptOf(said));
}
function readUser(row, thread, at) {
  thread.askedAt = at;
  thread.promptId = text(row.promptId) ?? thread.promptId;
  if (thread.agent && isForkTask(row)) return beginRun(thread, row, {});
  const { content } = object(row.message);
  const results = list(content).map(object).filter(({ type }) => type === "tool_result");
  const ends = [];
  for (const result of results) ends.push(...endSidechain(result, thread), ...readResult(result, row, thread));
  if (results.length > 0) return ends;
  const said = saidIn(content);
  return [...endTasks(thread, said), ...readMessage(row, thread, said)];
}
function compaction(row, thread) {
  const { trigger, preTokens, postTokens, durationMs } = object(row.compactMetadata);
  return {
    ...COMPACTION,
    ...trigger !== "manual" && { turn: thread.turn, agent: thread.agent },
    phase: "end",
    id: text(row.uuid),
    match: [COMPACTION.name, thread.agent],
    status: "ok",
    partial: true,
    durationMs: amount(durationMs),
    details: {
      "compaction.trigger": word(trigger),
      "compaction.context_tokens": count(preTokens),
      "compaction.tokens_after": count(postTokens)
    }
  };
}
function readSystem(row, thread, at) {
  if (row.subtype === "compact_boundary") return [compaction(row, thread)];
  if (row.subtype === "api_error") {
    const waitMs = Math.round(amount(row.retryInMs) ?? 0);
    thread.retries = oneMoreRetry(thread.retries, waitMs);
    thread.askedAt = at && at + waitMs;
  }
  const marksStop = row.subtype === "stop_hook_summary" || row.subtype === "turn_duration";
  const hasStopped = marksStop && (thread.state === "answered" || row.preventedContinuation === true);
  return hasStopped ? endRun(thread, { status: "ok" }) : [];
}
function eventsOf(row, thread, at) {
  if (row.type === "assistant") return readReply(row, thread, at);
  if (row.type === "user") return readUser(row, thread, at);
  if (row.type === "system") return readSystem(row, thread, at);
  if (row.type === "queue-operation") return endTasks(thread, text(row.content) ?? "");
  const id2 = text(row.id);
  if (row.type === "api-request" && id2 && at) thread.requests = withAdded(thread.requests, { id: id2, at }, MAX_REQUESTS);
  const { type, prompt, commandMode, isMeta } = object(row.attachment);
  const said = type === "queued_command" && saidIn(prompt);
  if (!said) return [];
  return commandMode === "prompt" && !isMeta ? addToPrompt(thread, said) : endTasks(thread, said);
}
function titleIn(row, memory2) {
  memory2.isNamed ||= row.type === "custom-title";
  const title = text(memory2.isNamed ? row.customTitle : row.aiTitle);
  return title ? [{ type: "session", phase: "update", content: { title } }] : [];
}
function read(row, memory2, file, at) {
  const session2 = text(row.sessionId);
  memory2.agent = file.agent;
  if (file.agent ? isSubagentCopy(row, memory2) : isSessionCopy(row, memory2, at)) return { events: [], session: session2 };
  if (row.type === "cost-state") {
    const inherited = inheritanceOf(row, memory2, file.path);
    return { events: [], session: session2, totals: { models: totalsOf(row.modelUsage), since: time(row.startTime), inherited } };
  }
  const events = row.isSidechain === true && !file.agent ? readSidechain(row, memory2, (thread) => eventsOf(row, thread, at)) : [...eventsOf(row, memory2, at), ...titleIn(row, memory2)];
  if (events.length === 0) return { events, session: session2, folders: texts(row.cwd) };
  const branch = file.agent || row.gitBranch === "HEAD" ? void 0 : text(row.gitBranch);
  return {
    events,
    session: session2,
    folders: texts(row.cwd),
    repo: branch ? { branch } : void 0,
    resource: { "coding_agent.app.version": word(row.version), "coding_agent.app.entrypoint": word(row.entrypoint) }
  };
}
var reader = {
  ignores: IGNORED,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read
};
var transcript_default = reader;

// adapters/claude-code/index.ts
function hookPlace(payload) {
  return { turn: text(payload.prompt_id), agent: word(payload.agent_id) };
}
function windowOf(payload) {
  return count(object(payload.context_window).context_window_size);
}
function hookedCall(payload) {
  const start = callStart(payload.tool_name, payload.tool_use_id, payload.tool_input, hookPlace(payload));
  return { ...start, standIn: start.id ? void 0 : true, windowTokens: windowOf(payload) };
}
function hookedEnd(payload, output, errorType) {
  const start = hookedCall(payload);
  const end = callEnd(isFileTool(start.name), object(payload.tool_response), output, errorType);
  return { ...start, ...end, durationMs: amount(payload.duration_ms), content: { ...start.content, ...end.content } };
}
function postToolUse(payload) {
  const { tool_response: response2 } = payload;
  const result = object(response2);
  const other = result.agentId ? prose(result.content) : prose(response2) ?? response2;
  const output = "stdout" in result ? texts(result.stdout, result.stderr).join("\n") : other;
  const end = hookedEnd(payload, output, result.interrupted === true ? "interrupted" : void 0);
  return [end, ...end.id ? spawnedIn(result, end.id, hookPlace(payload)) : []];
}
function ownEvents(payload, phase, facts) {
  const { agent, turn: id2 } = hookPlace(payload);
  const details = {
    permission_mode: word(payload.permission_mode),
    effort: word(object(payload.effort).level),
    ...facts.details
  };
  const common = {
    ...facts,
    phase,
    // The last reply, and whether another hook refused the stop, are written after the hook.
    provisional: phase === "end",
    model: text(payload.model),
    windowTokens: windowOf(payload),
    details
  };
  return [
    agent ? { ...common, type: "subagent", id: agent, turn: id2 } : { ...common, type: "turn", id: id2, background: true }
  ];
}
function userPromptSubmit(payload) {
  const { automatic, content } = promptOf(text(payload.prompt) ?? "");
  return ownEvents(payload, "start", automatic ? {} : { content, append: true });
}
function subagent(payload, phase, facts) {
  const name2 = text(payload.agent_type);
  return name2 && hookPlace(payload).agent ? ownEvents(payload, phase, { ...facts, name: name2 }) : [];
}
function stopped(payload) {
  return { status: "ok", content: { response: payload.last_assistant_message } };
}
function sessionStart(payload) {
  if (payload.source !== "compact") return [{ type: "session", phase: "start", model: text(payload.model) }];
  const { agent } = hookPlace(payload);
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
    UserPromptSubmit: userPromptSubmit,
    UserPromptExpansion: (payload) => ownEvents(payload, "update", { skill: word(payload.command_name) }),
    PreToolUse: (payload) => [hookedCall(payload)],
    PermissionRequest: (payload) => [
      {
        type: "tool",
        phase: "note",
        match: hookedCall(payload).match,
        agent: word(payload.agent_id),
        approvalAsked: true
      }
    ],
    PostToolUse: postToolUse,
    PostToolUseFailure: (payload) => [
      hookedEnd(payload, payload.error, payload.is_interrupt === true ? "interrupted" : "error")
    ],
    SubagentStart: (payload) => subagent(payload, "start"),
    SubagentStop: (payload) => subagent(payload, "end", stopped(payload)),
    Stop: (payload) => ownEvents(payload, "end", stopped(payload)),
    StopFailure: (payload) => ownEvents(payload, "end", {
      status: "error",
      errorType: word(payload.error),
      content: { error: payload.last_assistant_message }
    }),
    Interrupt: (payload) => ownEvents(payload, "end", { status: "aborted", details: { "interrupt.reason": word(payload.reason) } }),
    PreCompact: ignore,
    PostCompact: ignore,
    PostToolBatch: ignore,
    MessageDisplay: ignore,
    Notification: ignore
  },
  envelope(payload, env) {
    const path2 = text(payload.transcript_path);
    const version2 = /^claude-code_(\d+-\d+-\d+)(_|$)/.exec(env.AI_AGENT ?? "")?.[1];
    return {
      session: text(payload.session_id),
      // The working folder follows the agent's `cd`, and can leave the project.
      folders: texts(env.CLAUDE_PROJECT_DIR, payload.cwd),
      transcripts: path2 ? [{ path: path2 }] : void 0,
      resource: {
        "coding_agent.app.version": version2?.replaceAll("-", "."),
        "coding_agent.app.entrypoint": word(env.CLAUDE_CODE_ENTRYPOINT)
      }
    };
  },
  hostOf,
  transcript: { folder, reader: transcript_default, history: history_default },
  setup
};
var claude_code_default = claudeCode;

// adapters/calls.ts
var FILE_TOOL = /^(read|view|write|create|insert|(multi)?edit|editor|(search_)?replace|(apply_?)?patch|codemode)$|^(str_?replace|(edit)?notebook|hashline_)/i;
var STATUSES = /* @__PURE__ */ new Map([
  ["completed", "ok"],
  ["aborted", "aborted"],
  ["cancelled", "aborted"],
  ["error", "error"],
  ["failed", "error"]
]);
var isFileTool2 = (name2) => FILE_TOOL.test(name2) || isMcpFileTool(name2.toLowerCase());
var statusOf = (outcome2) => STATUSES.get(outcome2);
function exitCodeIn(output, pattern) {
  const code = pattern.exec(output ?? "")?.[1];
  return code ? Number(code) : void 0;
}
function sessionEnded({ reason }, background) {
  return [{ type: "session", phase: "end", background, details: { "session.reason": word(reason) } }];
}
function timed(hooks3) {
  for (const [name2, read8] of Object.entries(hooks3)) {
    hooks3[name2] = (payload) => read8(payload).map((event) => ({ ...event, at: time(payload.timestamp) }));
  }
  return hooks3;
}
function callOf(given, input, agent) {
  const name2 = text(given) ?? "Unknown tool";
  const { command, file_path, path: path2, prompt, pattern, url, skill, name: activated } = object(input);
  return {
    type: "tool",
    name: name2,
    agent,
    // An agent may add to the input between the model's call and the hook.
    match: [name2, command ?? file_path ?? prompt ?? pattern ?? path2 ?? url],
    mcpServer: mcpServerOf(name2),
    skill: name2 === "skill" || name2 === "activate_skill" ? word(skill ?? activated) : void 0,
    content: inputContent(isFileTool2(name2), input)
  };
}
function ended(call6, { output, errorType, exitCode, lines: lines2, shell }) {
  const failure = errorType ?? (exitCode ? "error" : void 0);
  const content = { ...call6.content, ...outputContent(isFileTool2(call6.name), prose(output) ?? output, failure) };
  if (shell && !failure) return { ...call6, phase: "end", background: true, content };
  const outcome2 = failure ? { status: "error", errorType: failure } : { status: "ok", attributes: lines2 };
  return { ...call6, ...outcome2, phase: "end", exitCode, content };
}

// adapters/cline/calls.ts
var startsSubagent = ({ name: name2 = "" }) => /^(spawn_agent$|subagent_)/.test(name2);
function callOf2({ toolCallId, toolName, input }) {
  const name2 = text(toolName) ?? "Unknown tool";
  return {
    type: "tool",
    callId: text(toolCallId),
    name: name2,
    // An MCP tool is named SERVER__TOOL.
    mcpServer: /^(.+?)__./.exec(name2)?.[1],
    skill: name2 === "skills" ? word(object(input).skill) : void 0,
    // What read_files is given is only paths.
    content: inputContent(name2 !== "read_files" && isFileTool2(name2), input)
  };
}
function errorTypeOf2(error) {
  if (error.includes("NOT a tool or system failure")) return "permission_denied";
  if (/^(Tool call \S+ was rejected before execution|Unknown tool|\u2716)/.test(error)) return "invalid_call";
  if (/^Command (failed: Command )?timed out/.test(error)) return "timeout";
  return /^Command (failed: Command )?was aborted/.test(error) ? "interrupted" : "error";
}
function callEnd2(call6, { output, isError }) {
  const results = [output].flat().map(object);
  const failed3 = results.find((result) => isError || result.success === false || result.isError === true);
  const error = text(failed3?.error) ?? "";
  const exitCode = exitCodeIn(error, /^Command exited with code (\d{1,10})/);
  return ended(call6, { output, errorType: failed3 && errorTypeOf2(error), exitCode });
}
var partsOf = ({ content }, type) => list(content).map(object).filter((part) => part.type === type);
function replyOf(message3) {
  const { id: id2, modelInfo, metrics } = message3;
  const parts = (type) => partsOf(message3, type);
  const calls = parts("tool-call").map((part) => ({ ...callOf2(part), id: text(part.toolCallId) }));
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokenCount, cost: cost3 } = object(metrics);
  const usage2 = {
    input: count(inputTokens),
    output: total(outputTokens, reasoningTokenCount),
    cacheRead: count(cacheReadTokens),
    cacheWrite: count(cacheWriteTokens),
    reasoning: count(reasoningTokenCount)
  };
  return {
    id: text(id2),
    model: text(object(modelInfo).id),
    provider: text(object(modelInfo).provider),
    usage: usage2.input || usage2.output ? usage2 : void 0,
    costUsd: amount(cost3) || void 0,
    content: replyContent(prose(parts("text")), prose(parts("reasoning")), calls)
  };
}

// adapters/stream.ts
var streamText = (app2, { script, nodeFolder: nodeFolder2 }) => String.raw`import { spawn } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = path.resolve(fileURLToPath(import.meta.url), '..', ${JSON.stringify(script)});
const NODE_FOLDER = path.resolve(os.homedir(), ${JSON.stringify(nodeFolder2)});
const served = (globalThis[Symbol.for('hook-to-otlp')] ??= new Set());

const quietly = (action) => async (...args) => {
  try {
    await action(...args);
  } catch {
    // A throw would fail the user's prompt.
  }
};

// One process takes every event, in order. It outlives the agent, so it gets all that was written before a kill.
function openStream(key, init) {
  // The user's copy of this file and a project's are both loaded. The first one serves.
  if (served.has(key)) return undefined;
  served.add(key);
  let child, exited, isRunning, mustWait;

  function start() {
    child = spawn('node', [SCRIPT, '${app2}', '--stream'], {
      env: { ...process.env, PATH: NODE_FOLDER + path.delimiter + process.env.PATH },
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
      windowsHide: true,
    });
    isRunning = true;
    exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(() => (isRunning = false));
    child.stdin.on('error', () => {});
    child.stdout.on('data', () => (mustWait = true));
    for (const handle of [child, child.stdin, child.stdout]) handle.unref?.();
    send('init', init);
  }

  function send(event, payload, isPrompt) {
    if (!child || (!isRunning && isPrompt)) start();
    if (isRunning) child.stdin.write(JSON.stringify({ event, payload: { ...payload, at: Date.now() } }) + '\n');
  }

  async function close() {
    served.delete(key);
    if (!isRunning) return;
    child.ref();
    // Only a backlog that the pipe could not hold takes any time.
    await new Promise((resolve) => {
      setTimeout(resolve, 2000).unref();
      child.stdin.end(resolve);
    });
    if (mustWait) await exited;
    child.unref();
  }

  return { send, close };
}
`;

// adapters/cline/plugin.ts
var pluginText = (paths) => `${streamText("cline", paths)}
let stream;
const runs = new Set();

function beforeRun({ snapshot: { runId, agentId, parentAgentId, messages } }) {
  runs.add(runId);
  stream?.send('beforeRun', { runId, agentId, parentAgentId, message: messages.at(-1) }, true);
}

function sendStep(event, { runId, agentId, parentAgentId, messages }, step) {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant');
  // Cline restarts its plugins after 30 idle minutes, also in a run that waits for a command or an approval.
  if (!runs.has(runId)) stream?.send('resumeRun', { runId, agentId, parentAgentId, message: messages[reply] });
  runs.add(runId);
  stream?.send(event, { runId, results: messages.slice(reply + 1).filter(({ role }) => role === 'tool'), ...step });
}

function afterModel({ snapshot, assistantMessage, finishReason }) {
  sendStep('afterModel', snapshot, { message: assistantMessage, finishReason });
}

function afterRun({ snapshot, result: { status, outputText } }) {
  const error = status === 'failed' ? snapshot.lastError : undefined;
  sendStep('afterRun', snapshot, { status, response: outputText, error, lastErrorClass: snapshot.lastErrorClass });
}

export default {
  name: 'hook-to-otlp',
  manifest: { capabilities: ['hooks'] },
  setup: quietly((_, { session, client, cwd, workspaceInfo, onDispose }) => {
    const opening = { session: session.sessionId, version: client?.version, cwd, root: workspaceInfo?.rootPath };
    stream = openStream(opening.session, opening);
    if (stream) onDispose(quietly(stream.close));
  }),
  hooks: { beforeRun: quietly(beforeRun), afterModel: quietly(afterModel), afterRun: quietly(afterRun) },
};
`;

// adapters/cline/index.ts
var opening = {};
var runs = /* @__PURE__ */ new Map();
var subagents = /* @__PURE__ */ new Set();
var placeIn = ({ type, id: id2 }) => type === "turn" ? { turn: id2 } : { agent: id2 };
function inRun(read8) {
  return (payload) => {
    const run3 = runs.get(payload.runId);
    return run3 ? [...callsEnded(run3, list(payload.results).map(object)), ...read8(run3, payload)] : [];
  };
}
function claimCall(agentId, prompt) {
  for (const { tasks } of [...runs.values()].filter((run3) => run3.agentId !== agentId)) {
    for (const [id2, task] of tasks) {
      if (!prompt.includes(task)) continue;
      tasks.delete(id2);
      return id2;
    }
  }
  return void 0;
}
function openRun({ runId: runId2, agentId, parentAgentId }, lastEndAt) {
  const isBesideTurn = [...runs.values()].some((other) => other.type === "turn" && other.agentId !== agentId);
  if (parentAgentId || isBesideTurn) subagents.add(agentId);
  const type = subagents.has(agentId) ? "subagent" : "turn";
  const run3 = { type, id: text(runId2), agentId, calls: /* @__PURE__ */ new Map(), tasks: /* @__PURE__ */ new Map(), lastEndAt };
  runs.set(runId2, run3);
  return run3;
}
function runStarted(payload) {
  const { role, content } = object(payload.message);
  const whole2 = role === "user" && prose(content) || "";
  const prompt = /^<user_input[^>]*>([^]*)<\/user_input>/.exec(whole2)?.[1] ?? whole2;
  const at = time(payload.at);
  const { type, id: id2, agentId } = openRun(payload, at);
  return [
    { type, phase: "start", id: id2, at, spawnedBy: claimCall(agentId, prompt), background: true, content: { prompt } }
  ];
}
function runResumed(payload) {
  const message3 = object(payload.message);
  const run3 = openRun(payload, time(message3.createdAt));
  for (const part of partsOf(message3, "tool-call")) awaitResult(run3, message3, part);
  return [];
}
function runEnded({ type, id: id2 }, { runId: runId2, status: status2, response: response2, error, lastErrorClass, at }) {
  runs.delete(runId2);
  const outcome2 = statusOf(status2) ?? "error";
  const content = { response: outcome2 === "ok" ? response2 : void 0, error };
  return [{ type, phase: "end", id: id2, at: time(at), status: outcome2, errorType: word(lastErrorClass), content }];
}
function replied(run3, payload) {
  const { finishReason } = payload;
  const message3 = object(payload.message);
  const reply2 = {
    ...replyOf(message3),
    ...placeIn(run3),
    type: "llm",
    phase: "end",
    status: statusOf(finishReason) ?? "ok",
    startedAt: run3.lastEndAt,
    at: time(message3.createdAt),
    details: { finish_reason: word(finishReason) }
  };
  run3.lastEndAt = reply2.at;
  const providersCalls = list(object(message3.metadata).modelToolActivities).map(object);
  return [
    reply2,
    ...providersCalls.map((part) => callEnd2(callIn(run3, message3, part), part)),
    ...partsOf(message3, "tool-call").map((part) => awaitResult(run3, message3, part))
  ];
}
function callIn(run3, { id: id2, createdAt }, part) {
  return { ...callOf2(part), ...placeIn(run3), id: `${id2}:${part.toolCallId}`, at: time(createdAt) };
}
function awaitResult(run3, message3, part) {
  const call6 = callIn(run3, message3, part);
  const task = text(object(part.input).task ?? object(part.input).prompt);
  if (task) run3.tasks.set(call6.id, task);
  run3.calls.set(part.toolCallId, call6);
  return { ...call6, phase: "start" };
}
function callsEnded(run3, messages) {
  const ends = [];
  for (const message3 of messages) {
    const [result = {}] = partsOf(message3, "tool-result");
    const [call6, at, previous] = [run3.calls.get(result.toolCallId), time(message3.createdAt), ends.at(-1)];
    if (!call6 || !at) continue;
    const overlaps = previous && (at < (run3.lastEndAt ?? 0) || [previous, call6].every(startsSubagent));
    ends.push({ ...callEnd2(call6, result), startedAt: overlaps ? previous.startedAt : run3.lastEndAt, at });
    run3.lastEndAt = Math.max(run3.lastEndAt ?? 0, at);
  }
  run3.calls.clear();
  run3.tasks.clear();
  return ends;
}
var cline = {
  name: "cline",
  title: "Cline",
  prefix: "cline",
  answer: "",
  eventField: "type",
  hooks: {
    init(payload) {
      opening = payload;
      return [];
    },
    beforeRun: runStarted,
    resumeRun: runResumed,
    afterModel: inRun(replied),
    afterRun: inRun(runEnded)
  },
  envelope: () => ({
    session: text(opening.session),
    folders: texts(opening.cwd, opening.root),
    resource: { "coding_agent.app.version": word(opening.version) }
  }),
  setup(env, home) {
    const folder8 = text(env.CLINE_DIR) ?? `${home}/.cline`;
    const file = "plugins/hook-to-otlp.js";
    return { folder: folder8, userFile: `${folder8}/${file}`, projectFile: `.cline/${file}`, plugin: pluginText };
  }
};
var cline_default = cline;

// adapters/codex/calls.ts
var PATCH_TOOL = "apply_patch";
var CHANGES_FILE = /apply_patch|\*\*\* Begin Patch|__(write|edit|create)_\w{0,32}file/;
function mayHoldFile(name2, input) {
  return name2 === PATCH_TOOL || isMcpFileTool(name2) || CHANGES_FILE.test(text(object(input).command ?? input) ?? "");
}
function subjectOf(name2, input, { agent }) {
  return [name2, agent, name2 === "Bash" ? object(input).command : void 0];
}
function callStart2(hookName, id2, input, place2) {
  const name2 = hookName.replace(/^(collaboration|multi_agent_v1|clock|goals|message_user)(?=\w)/, "");
  return {
    type: "tool",
    phase: "start",
    id: id2,
    turn: place2.turn,
    agent: place2.agent,
    name: name2,
    match: subjectOf(name2, input, place2),
    mcpServer: mcpServerOf(name2),
    skill: name2 === "Bash" || name2 === "exec" ? skillIn(object(input).command ?? input, "command") : void 0,
    content: inputContent(mayHoldFile(name2, input), input)
  };
}

// adapters/codex/history.ts
var DAY_MS = 24 * 60 * 60 * 1e3;
function recentDays(path2, now) {
  const [sessions] = /^.*[\\/]sessions(?=[\\/])/.exec(path2) ?? [];
  const dateIn = (days) => new Date(now + days * DAY_MS).toISOString().slice(0, 10);
  return sessions ? [-1, 0, 1].map((days) => `${sessions}/${dateIn(days).replaceAll("-", "/")}`) : [];
}
var history2 = {
  folders: ["sessions", "archived_sessions"],
  // The first row says whose it is. A compressed one is listed too, so that it is named as unreadable.
  identify: (path2) => /[\\/]rollout-[^\\/]*\.jsonl(\.zst)?$/.test(path2) ? { file: { path: path2 } } : void 0,
  near: recentDays
};
var history_default2 = history2;

// adapters/codex/trust.ts
function snakeCase(event) {
  return event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}
function hashOf({ event, command, handler, position }, { config }) {
  const group = object(list(object(config.hooks)[event])[position[0] ?? 0]);
  if (Object.keys(handler).sort().join() !== "command,timeout,type") return void 0;
  const hooks3 = [{ async: false, command, timeout: handler.timeout, type: "command" }];
  const json = JSON.stringify({ event_name: snakeCase(event), hooks: hooks3, matcher: group.matcher });
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(json).digest("hex");
}
function enabledTable(keys, toml) {
  const names = keys.flatMap((key) => [JSON.stringify(key), `'${key}'`]);
  const tables = toml.replace(/^[ \t]*#.*/gm, "").split(/^(?=[ \t]*[["'])/m);
  return tables.find((text2) => names.some((name2) => text2.includes(name2)) && !/\benabled\s*=\s*false/.test(text2));
}
var isPluginOn = (id2, toml) => enabledTable([id2], toml) !== void 0;
function untrustedEvents(installed, toml) {
  const { file, realFile: realFile2, plugin, hooks: hooks3 } = installed;
  const sources = plugin ? [`${plugin.id}:hooks/codex.json`] : [file, realFile2];
  const isTrusted = (hook) => {
    const keys = sources.map((source) => [source, snakeCase(hook.event), ...hook.position].join(":"));
    return enabledTable(keys, toml)?.includes(`sha256:${hashOf(hook, installed) ?? ""}`);
  };
  return hooks3.filter((hook) => !isTrusted(hook)).map(({ event }) => event);
}

// adapters/codex/switches.ts
function hooksFeature(toml) {
  const tables = toml.replace(/#.*/g, "").split(/^(?=[ \t]*\[)/m);
  const table2 = tables.find((each) => /^\s*\[features\]/.test(each)) ?? "";
  const features = [table2, ...tables[0]?.match(/^[ \t]*features\b.*/gm) ?? []].join("\n");
  return /\b(?:codex_)?hooks\s*=\s*(true|false)/.exec(features)?.[1];
}
function whyOff2(installed, userConfig) {
  const { file, config, managed, managedFiles: managedFiles2, plugin, project, readText: readText2 } = installed;
  const system = (name2) => `${managedFiles2[0]?.replace(/hooks\.json$/, name2)}.toml`;
  const requirements = system("requirements");
  const projectConfig = project ? [`${project}/.codex/config.toml`] : [];
  const layers = [system("config"), userConfig, ...projectConfig, system("managed_config"), requirements];
  const deciding = layers.findLast((layer) => hooksFeature(readText2(layer)));
  const untrusted = managed ? [] : untrustedEvents(installed, readText2(userConfig));
  const stray = Object.keys(config).find((key) => key !== "hooks" && key !== "description");
  return texts(
    deciding && hooksFeature(readText2(deciding)) === "false" && `the hooks feature is off in ${deciding}. Remove "hooks = false".`,
    !managed && /^[ \t]*allow_managed_hooks_only\s*=\s*true/m.test(readText2(requirements)) && `only managed hooks run while allow_managed_hooks_only is set in ${requirements}. Have an administrator use install --managed --print.`,
    untrusted.length > 0 && `these hooks are not trusted, so Codex skips them: ${untrusted.join(", ")}. Start codex and trust them with /hooks.`,
    // Its trust in a plugin also covers the files, by a hash that it does not document.
    untrusted.length === 0 && plugin?.hasFired === false && "no hook has fired since the plugin was installed or updated, and after each update Codex wants it trusted again. Start codex, trust it with /hooks, and send a prompt.",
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
    usesCmd: true,
    projectRoot: "$(git rev-parse --show-toplevel)",
    notice: "Codex silently skips hooks until you trust them: start codex and accept its question, or use /hooks.",
    marketplace: {
      manifestFolder: ".codex-plugin",
      rootVariable: "PLUGIN_ROOT",
      windowsKey: "commandWindows",
      stores: [`${folder2(env, home)}/plugins/cache`],
      isOn: (id2, { readText: readText2 }) => isPluginOn(id2, readText2(`${folder2(env, home)}/config.toml`))
    },
    diagnose: (installed) => whyOff2(installed, `${folder2(env, home)}/config.toml`)
  };
}

// adapters/codex/results.ts
var OK = { status: "ok" };
var failed = (errorType) => ({ status: "error", errorType });
function exited(exitCode) {
  return exitCode === 0 ? { status: "ok", exitCode } : { status: "error", errorType: "error", exitCode };
}
function jsonIn(output) {
  return output.startsWith("{") ? unwrap(output) : void 0;
}
function refusal(output) {
  if (/^(Wall time.*\n)?aborted/.test(output)) return failed("interrupted");
  if (/^(unsupported (custom tool )?call|failed to parse function arguments)/.test(output))
    return failed("invalid_call");
  if (/^(exec command|patch) rejected/.test(output)) return failed("permission_denied");
  if (!/^[\w/]+ (\w+ )?failed(:| for )/.test(output)) return void 0;
  return failed(output.includes('message: "Rejected(') ? "permission_denied" : "error");
}
function jsonResult(output) {
  const { output: own, metadata } = object(jsonIn(output));
  const { exit_code: code, duration_seconds: seconds } = object(metadata);
  if (!Number.isInteger(code)) return void 0;
  return { ...exited(Number(code)), output: text(own) ?? "", ranMs: (amount(seconds) ?? 0) * 1e3 };
}
function headedResult(output) {
  const [, code, handle] = /^Exit code: (-?\d{1,10})\n/.exec(output) ?? /^Wall time: .*\nProcess (?:exited with code (-?\d{1,10})|running with session ID (\d{1,10}))$/m.exec(output) ?? [];
  if (handle) return { handle };
  return code ? exited(Number(code)) : void 0;
}
function processResult(output) {
  const known = refusal(output) ?? jsonResult(output) ?? headedResult(output);
  if (known) return known;
  if (/^(error:|execution error|failed in sandbox|command timed out)/.test(output)) return failed("error");
  return output.startsWith("Success") ? OK : {};
}
function scriptResult(output) {
  const [, state, cell] = /^Script (\w+)(?: with cell ID (\w{1,20}))?/.exec(output) ?? [];
  if (cell) return { handle: `cell ${cell}` };
  if (state === "failed") return failed("error");
  if (state === "terminated") return failed("interrupted");
  return state === "completed" ? OK : refusal(output) ?? {};
}
function failedCommandIn(output) {
  const code = /"wall_time_seconds": ?[\d.e-]{1,32},\s{0,16}"exit_code": ?(-?[1-9]\d{0,9})/.exec(output)?.[1];
  return code ? exited(Number(code)) : void 0;
}
function otherResult(output) {
  return refusal(output) ?? (output === "Plan updated" || isObject(jsonIn(output)) ? OK : {});
}
function itemResult({ type, status: status2, exit_code: code, process_id }) {
  const refused = status2 === "declined" || type === "CommandExecution" && status2 === "failed" && code === void 0;
  if (refused) return failed("permission_denied");
  if (code === -1 && process_id) return failed("interrupted");
  const exitCode = Number.isInteger(code) ? Number(code) : void 0;
  if (status2 === "failed" || exitCode) return { status: "error", errorType: "error", exitCode };
  return { status: status2 === "completed" ? "ok" : void 0, exitCode };
}
function patchLines(patch) {
  const lines2 = linesIn(patch);
  const deletes = text(patch)?.includes("\n*** Delete File");
  return lineCounts(countMarked(lines2, "+"), deletes ? void 0 : countMarked(lines2, "-"));
}
function changedLines2(changes) {
  let [added2, removed] = [0, 0];
  for (const { type, content, unified_diff } of Object.values(changes).map(object)) {
    const diff = linesIn(unified_diff);
    added2 += type === "add" ? linesIn(content).length : countMarked(diff, "+");
    removed += type === "delete" ? linesIn(content).length : countMarked(diff, "-");
  }
  return lineCounts(added2, removed);
}

// adapters/codex/items.ts
var COMMAND_TOOLS = ["exec_command", "shell_command", "shell", "local_shell", "container.exec"];
var PATCH_FAILED = /apply_patch verification failed|patch rejected/g;
function commandLine(command) {
  if (!Array.isArray(command)) return command;
  return /^(-l?c|-Command)$/.test(text(command.at(-2)) ?? "") ? command.at(-1) : texts(...command).join(" ");
}
function takePending(calls, isWanted) {
  const call6 = calls.pending?.find(isWanted);
  if (call6) calls.pending = calls.pending?.filter((other) => other !== call6);
  return call6;
}
function asHooked(payload) {
  const namespace = text(payload.namespace);
  const name2 = text(payload.name) ?? String(payload.type).replace(/_call$/, "");
  const input = payload.input ?? payload.action ?? unwrap(payload.arguments);
  const { cmd, command, input: patch, workdir, working_directory } = object(input);
  if (namespace?.startsWith("mcp__")) return [`${namespace.replace(/__$/, "")}__${name2}`, input];
  if (name2 === PATCH_TOOL) return [name2, { command: patch ?? input }];
  if (!COMMAND_TOOLS.includes(name2)) return [name2, input];
  const [program, argument] = list(command);
  const folder8 = { workdir: text(workdir ?? working_directory) };
  if (program === PATCH_TOOL) return [program, { command: argument, ...folder8 }];
  return ["Bash", { command: cmd ?? commandLine(command), ...folder8 }];
}
function aboutCall(name2, input, calls) {
  const { command, session_id: session2, cell_id: cell } = object(input);
  const script = text(input) ?? "";
  switch (name2) {
    case "exec": {
      const hidden = !calls.legacy || script.includes("tools.") && !/tools\.(?!apply_patch|mcp__)/.test(script);
      return { kind: "script", hidden, patches: script.includes(`tools.${PATCH_TOOL}`) };
    }
    case "wait":
      return { kind: "script", hidden: !calls.legacy, polls: `cell ${word(cell) ?? amount(cell)}` };
    case "write_stdin":
      return { kind: "process", polls: String(amount(session2)) };
    case PATCH_TOOL:
      return { kind: "process", lines: patchLines(command) };
    default:
      return { kind: name2 === "Bash" ? "process" : name2 === "spawn_agent" ? "spawn" : "other" };
  }
}
function readCall2(payload, calls, place2, at) {
  const [name2, input] = asHooked(payload);
  const id2 = text(payload.call_id ?? payload.id);
  const start = callStart2(name2, id2, input, place2);
  const shown = { id: id2, name: payload.name ?? name2, input: start.content?.toolInput };
  if (payload.call_id === void 0)
    return [shown, [{ ...start, phase: "end", status: payload.status === "failed" ? "error" : "ok" }]];
  if (!id2) return [shown, []];
  const call6 = { id: id2, turn: place2.turn, at, withFile: mayHoldFile(name2, input), ...aboutCall(name2, input, calls) };
  calls.pending = withAdded(calls.pending, call6);
  return [shown, call6.hidden ? [] : [start]];
}
function endOf({ id: id2, turn: turn2, withFile: withFile2, lines: lines2 }, { agent }, result, output) {
  const { status: status2, errorType, exitCode } = result;
  const content = outputContent(withFile2, result.output ?? output, errorType);
  const attributes2 = status2 === "ok" ? lines2 : void 0;
  return { type: "tool", phase: "end", id: id2, turn: turn2, agent, status: status2, errorType, exitCode, content, attributes: attributes2 };
}
function scriptEnd(script, calls, place2, result, output, at) {
  const end = endOf(script, place2, result, output);
  const inside = { type: "tool", phase: "end", turn: script.turn, agent: place2.agent, allSince: script.at };
  const commands = { ...inside, name: "Bash", ...calls.legacy ? { standIn: true } : { background: true } };
  if (result.errorType === "interrupted")
    return [...calls.legacy ? [commands] : [], { ...end, ...inside, id: void 0 }];
  const patches = (script.patches ? output.match(PATCH_FAILED) ?? [] : []).map((_, index) => ({
    ...endOf(script, place2, failed("error"), output),
    id: void 0,
    name: PATCH_TOOL,
    match: subjectOf(PATCH_TOOL, void 0, place2),
    at: at && at + index
  }));
  const isShown = !script.hidden || result.errorType && patches.length === 0;
  const shown = { ...end, ...!result.errorType && failedCommandIn(output), name: "exec", startedAt: script.at };
  return [...patches, ...isShown ? [shown] : [], commands];
}
function pollEnd(poll, calls, place2, result, output, at) {
  const isOver2 = poll.kind === "script" ? !result.handle : result.exitCode !== void 0;
  const isTarget = ({ handle }) => handle === poll.polls;
  const target = calls.pending?.find(isTarget);
  const withFile2 = poll.withFile || target?.withFile === true;
  const own = endOf({ ...poll, withFile: withFile2 }, place2, isOver2 || result.handle ? OK : result, output);
  own.watches = target?.id;
  const running2 = isOver2 ? takePending(calls, isTarget) : void 0;
  const events = poll.hidden ? [] : [own];
  if (running2?.kind === "script") return [...events, ...scriptEnd(running2, calls, place2, result, output, at)];
  return running2 ? [...events, endOf(running2, place2, result, output)] : events;
}
function readOutput(payload, calls, place2, at) {
  const call6 = takePending(calls, ({ id: id3, handle }) => id3 === payload.call_id && !handle);
  if (!call6) return [];
  const { id: id2, kind } = call6;
  const output = prose(payload.output) ?? "";
  const result = (kind === "script" ? scriptResult : kind === "process" ? processResult : otherResult)(output);
  if (call6.polls) return pollEnd(call6, calls, place2, result, output, at);
  const end = endOf(call6, place2, result, output);
  if (result.handle) {
    calls.pending = withAdded(calls.pending, { ...call6, handle: result.handle });
    return call6.hidden ? [] : [{ ...end, background: true }];
  }
  if (kind === "script") return scriptEnd(call6, calls, place2, result, output, at);
  if (kind === "spawn") {
    const { agent_id: agent } = object(jsonIn(output));
    return end.status ? [end, ...spawned(agent, id2, place2)] : [{ ...end, ...failed("error") }];
  }
  const isLate = at && result.ranMs && result.ranMs > at - (call6.at ?? at);
  return [isLate ? { ...end, durationMs: result.ranMs } : end];
}
function interruptCalls(calls, place2) {
  const waiting = calls.pending?.filter(({ handle, hidden }) => !handle && !hidden) ?? [];
  calls.pending = calls.pending?.filter((call6) => !waiting.includes(call6));
  return waiting.map((call6) => endOf(call6, place2, failed("interrupted")));
}
function spawned(agent, spawnedBy, place2) {
  return texts(agent).map((id2) => ({ ...place2, type: "subagent", phase: "update", id: id2, spawnedBy }));
}
function readToolItem(item, payload, calls, place2, at) {
  const id2 = text(item.id);
  if (!id2) return [];
  const ran = (name2, input, output, lines2) => {
    const asked = takePending(calls, (call7) => call7.id === id2);
    const call6 = { id: id2, turn: (asked ?? place2).turn, withFile: asked?.withFile ?? mayHoldFile(name2, input), lines: lines2 };
    const result = itemResult(item);
    const { secs, nanos } = object(item.duration);
    const tookMs = amount(secs) === void 0 ? void 0 : Number(secs) * 1e3 + (amount(nanos) ?? 0) / 1e6;
    const ranMs = result.errorType === "permission_denied" ? 0 : tookMs;
    const end = { ranMs, folder: text(item.cwd), ...endOf(call6, place2, result, output) };
    const startedAt = time(payload.started_at_ms) ?? (at && at - (ranMs ?? 0));
    return asked ? [end] : [{ at: startedAt, ...callStart2(name2, id2, input, place2) }, end];
  };
  const { changes } = item;
  switch (item.type) {
    case "CommandExecution":
      return ran("Bash", { command: commandLine(item.command) }, item.aggregated_output);
    case "FileChange": {
      const output = texts(item.stdout, item.stderr).join("\n");
      return ran(PATCH_TOOL, changes && { changes }, output, changes ? changedLines2(object(changes)) : void 0);
    }
    case "McpToolCall": {
      const output = prose(object(item.result).content) ?? object(item.error).message;
      return ran(`mcp__${text(item.server)}__${text(item.tool)}`, item.arguments, output);
    }
    case "SubAgentActivity":
      return item.kind === "started" ? spawned(item.agent_thread_id, id2, place2) : [];
    case "CollabAgentToolCall":
      return item.tool === "spawn_agent" ? spawned(list(item.receiver_thread_ids)[0], id2, place2) : [];
    default:
      return [];
  }
}

// adapters/codex/legacy.ts
function mcpCall({ call_id: id2, invocation, duration: duration2, result }) {
  const { Ok: answer, Err: message3 } = object(result);
  const status2 = answer && !object(answer).isError ? "completed" : "failed";
  return { ...object(invocation), type: "McpToolCall", id: id2, duration: duration2, status: status2, result: answer, error: { message: message3 } };
}
function itemIn(payload) {
  const { type, call_id: id2 } = payload;
  switch (type) {
    case "item_completed":
      return object(payload.item);
    case "user_message":
      return (payload.kind ?? "plain") === "plain" ? { type: "UserMessage", content: payload.message } : void 0;
    case "exec_command_end":
      return { id: id2, ...payload, type: "CommandExecution" };
    case "patch_apply_end":
      return { id: id2, status: payload.success ? "completed" : "failed", ...payload, type: "FileChange" };
    case "mcp_tool_call_end":
      return mcpCall(payload);
    case "sub_agent_activity":
      return { id: payload.event_id, ...payload, type: "SubAgentActivity" };
    case "context_compacted":
      return { type: "ContextCompaction" };
    case "entered_review_mode":
      return { type: "EnteredReviewMode" };
    default:
      return void 0;
  }
}

// adapters/codex/usage.ts
var FROM_ZERO = { records: {}, counts: {} };
function usageIn(value) {
  const usage2 = object(value);
  return {
    input: count(usage2.input_tokens),
    output: count(usage2.output_tokens),
    cacheRead: count(usage2.cached_input_tokens),
    cacheWrite: count(usage2.cache_write_input_tokens),
    reasoning: count(usage2.reasoning_output_tokens)
  };
}
function replyKey({ thread }, { turn: turn2 }, number2) {
  return [thread, turn2, number2];
}
function replyNote(memory2, place2, content, offset = 0) {
  const match = replyKey(memory2, place2, (memory2.replies ?? 0) + offset);
  return { type: "llm", phase: "note", turn: place2.turn, agent: place2.agent, match, append: true, content };
}
function spend(memory2, { turn: turn2, agent }, id2, usage2) {
  const { provider, model, tier, expected: { records, counts } = {} } = memory2;
  memory2.expected = { records: records && addUsage(records, usage2), counts: counts && addUsage(counts, usage2) };
  const attributes2 = { "coding_agent.service_tier": tier };
  return { type: "llm", phase: "end", id: id2, callId: "", turn: turn2, agent, provider, model, usage: usage2, status: "ok", attributes: attributes2 };
}
function modelCall(memory2, place2, usage2, at) {
  const { thread, replies: number2 = 0, askedAt, windowTokens } = memory2;
  Object.assign(memory2, { replies: number2 + 1, askedAt: at, repliedAt: void 0 });
  const call6 = spend(memory2, place2, `${thread}:${number2}`, usage2);
  return Object.assign(call6, { match: replyKey(memory2, place2, number2), startedAt: askedAt, windowTokens });
}
function unaccounted(memory2, place2, counter, total2) {
  if (total2.input === void 0 || total2.output === void 0) return [];
  const expected = memory2.expected?.[counter];
  const rest = expected ? addUsage(total2, expected, -1) : {};
  const events = [];
  if ((rest.input || rest.output) && Object.values(rest).every((tokens2) => tokens2 >= 0)) {
    const call6 = spend(memory2, place2, `${memory2.thread}:${memory2.replies}:${counter}:${total2.input}`, rest);
    events.push({ ...call6, attributes: { ...call6.attributes, "coding_agent.unaccounted": true } });
  }
  memory2.expected = { ...memory2.expected, [counter]: total2 };
  return events;
}
function usageRecord(payload, memory2, place2, at) {
  const call6 = modelCall(memory2, place2, usageIn(payload.usage), at);
  const id2 = text(payload.response_id);
  if (id2) call6.id = call6.callId = id2;
  call6.model = text(payload.model) ?? call6.model;
  memory2.recorded = true;
  const start = { type: "llm", phase: "start", id: call6.id, ...place2 };
  return [start, call6, ...unaccounted(memory2, place2, "records", usageIn(payload.thread_token_usage))];
}
function tokenCount(info, memory2, place2, at) {
  const [total2, last] = [usageIn(info.total_token_usage), usageIn(info.last_token_usage)];
  const { lastTotal, recorded, repliedAt, expected } = memory2;
  const isRepeat2 = total2.input === lastTotal?.input && total2.output === lastTotal?.output;
  if (isRepeat2 || !info.total_token_usage) return [];
  Object.assign(memory2, { lastTotal: total2, recorded: false });
  memory2.windowTokens = count(info.model_context_window) ?? memory2.windowTokens;
  const isInherited = !lastTotal && !expected?.counts && !repliedAt;
  const isCall = !recorded && !isInherited && (last.input || last.output);
  const calls = isCall ? [Object.assign(modelCall(memory2, place2, last, at), { at: repliedAt })] : [];
  return [...calls, ...unaccounted(memory2, place2, "counts", total2)];
}
function skipTotal({ total_token_usage: total2 }, memory2) {
  if (total2) Object.assign(memory2, { lastTotal: usageIn(total2), expected: void 0 });
}

// adapters/codex/thread.ts
var COPY_PAUSE_MS = 1e3;
function timeIn(id2) {
  return /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(text(id2) ?? "")?.[0];
}
function describeThread(payload, thread, at) {
  const id2 = text(payload.id);
  if (thread.thread) {
    if (id2 !== thread.thread && thread.ownFrom === void 0 && !thread.replies) thread.copying ??= { at };
    return { events: [] };
  }
  const { subagent: subagent5 } = object(payload.source);
  const { thread_spawn: spawn, other } = object(subagent5);
  const parent = text(payload.parent_thread_id ?? object(spawn).parent_thread_id);
  const session2 = text(payload.session_id) ?? parent ?? id2;
  const ownFrom = count(payload.subagent_history_start_ordinal);
  const isReviewer = subagent5 === "review";
  Object.assign(thread, {
    thread: id2,
    agent: parent && !isReviewer ? id2 : void 0,
    parentAgent: parent === session2 ? void 0 : parent,
    role: word(payload.agent_role ?? other ?? subagent5) ?? "default",
    isInternal: other !== void 0,
    isReviewer,
    ownFrom,
    copying: payload.forked_from_id && ownFrom === void 0 && !payload.history_base ? { at } : void 0,
    expected: payload.forked_from_id || payload.history_base ? void 0 : FROM_ZERO,
    legacy: payload.history_mode === "legacy",
    provider: word(payload.model_provider)
  });
  const { repository_url: remote, branch } = object(payload.git);
  return {
    events: [],
    session: session2,
    folders: texts(payload.cwd),
    repo: { remote: text(remote), branch: text(branch) },
    resource: {
      "coding_agent.app.version": word(payload.cli_version),
      "coding_agent.app.entrypoint": word(payload.originator)
    }
  };
}
function isCopy(row, thread, at) {
  if ((count(row.ordinal) ?? Infinity) < (thread.ownFrom ?? 0)) return true;
  const { copying } = thread;
  if (!copying) return false;
  const [turnAt2, threadAt] = [timeIn(object(row.payload).turn_id), timeIn(thread.thread)];
  const isPaused = !copying.hasTurnIds && (at ?? 0) - (copying.at ?? Infinity) > COPY_PAUSE_MS;
  const isOwn3 = turnAt2 && threadAt ? turnAt2 >= threadAt : isPaused;
  thread.copying = isOwn3 ? void 0 : { at, hasTurnIds: copying.hasTurnIds || Boolean(turnAt2 && threadAt) };
  return !isOwn3;
}

// adapters/codex/transcript.ts
var IGNORED2 = /^\{[^{]*?"type":"(world_state|event_msg","payload":\{"type":"(agent_(message|reasoning)|item_completed[^{]*\{"type":"(AgentMessage|Reasoning)))"/;
var CIPHERTEXT = "gAAAAA";
var placeIn2 = ({ turn: turn2, agent }) => ({ turn: turn2, agent });
function ownEvents2(memory2, phase, facts) {
  const { turn: turn2, agent, model } = memory2;
  if (agent) return [{ type: "subagent", phase, id: agent, turn: turn2, agent: memory2.parentAgent, model, ...facts }];
  const details = { "turn.review": memory2.isReviewer || void 0, ...facts?.details };
  return turn2 ? [{ type: "turn", phase, id: turn2, background: true, model, ...facts, details }] : [];
}
function beginTask(memory2, task, rootTurn, at) {
  const turn2 = memory2.agent ? text(rootTurn) : task;
  Object.assign(memory2, { task, turn: turn2, taskAt: at, askedAt: at, repliedAt: void 0, progress: "nothing" });
  Object.assign(memory2, { isAnswer: false, rowsFollow: false });
  return memory2.agent ? ownEvents2(memory2, "start", { name: memory2.role }) : [];
}
function prompted(memory2, content, at) {
  const begun = memory2.marksTurns ? [] : beginTask(memory2, `@${at}`, void 0, at);
  const phase = memory2.agent || memory2.progress === "prompt" ? "update" : "start";
  memory2.progress = "prompt";
  if (!memory2.repliedAt) memory2.askedAt = at;
  const prompt = memory2.isInternal ? void 0 : prose(content);
  return [...begun, ...ownEvents2(memory2, phase, { append: true, content: { prompt } })];
}
function endTask2(memory2, facts) {
  const isAutomatic = !memory2.agent && memory2.progress === "work";
  const start = isAutomatic ? ownEvents2(memory2, "start", { automatic: true, at: memory2.taskAt }) : [];
  return [...start, ...ownEvents2(memory2, "end", facts)];
}
function outcomeOf({ error, last_agent_message: response2, time_to_first_token_ms: waited }) {
  const attributes2 = { "coding_agent.time_to_first_token_ms": amount(waited) };
  if (!error) return { status: "ok", attributes: attributes2, content: { response: response2 } };
  const { codex_error_info: info, message: message3 } = object(error);
  const [[kind, detail] = []] = Object.entries(object(info));
  const details = { "api_error.status": count(object(detail).http_status_code) };
  return { status: "error", errorType: word(kind ?? info), details, content: { error: message3 } };
}
function mayEnd(memory2, response2) {
  if (memory2.marksTurns || !memory2.isAnswer) return [];
  return ownEvents2(memory2, "end", { status: "ok", provisional: true, content: { response: response2 } });
}
function taskIn({ type, content }) {
  const heading = type === "agent_message" ? prose(content) : void 0;
  if (!heading?.startsWith("Message Type: NEW_TASK")) return void 0;
  const task = text(object(list(content).at(-1)).encrypted_content);
  return task && !task.startsWith(CIPHERTEXT) ? task : heading;
}
function responseItem(payload, memory2, at) {
  const place2 = placeIn2(memory2);
  const said = (content) => {
    if (!memory2.rowsFollow) memory2.repliedAt = at;
    return replyNote(memory2, place2, content, memory2.rowsFollow ? -1 : 0);
  };
  if (payload.type === "reasoning") return [said({ thinking: prose(payload.summary) ?? prose(payload.content) })];
  if (payload.role === "assistant") {
    const response2 = prose(payload.content);
    memory2.isAnswer = true;
    return [said({ response: response2 }), ...mayEnd(memory2, response2)];
  }
  if (text(payload.type)?.endsWith("_call")) {
    const [shown, events] = readCall2(payload, memory2, place2, at);
    memory2.isAnswer = false;
    return [said({ toolCalls: [shown] }), ...events];
  }
  if (!memory2.repliedAt) memory2.askedAt = at;
  if (payload.call_id) return readOutput(payload, memory2, place2, at);
  const task = memory2.agent && taskIn(payload);
  if (task) return prompted(memory2, task, at);
  const skill = payload.role === "user" && /^<skill>\s*<name>([^<]*)/.exec(prose(payload.content) ?? "")?.[1];
  return skill ? ownEvents2(memory2, "update", { skill: word(skill) }) : [];
}
function itemEvents(item, payload, memory2, at) {
  const place2 = placeIn2(memory2);
  if (item.type === "UserMessage") return prompted(memory2, item.content, at);
  if (item.type === "ContextCompaction") {
    if (memory2.progress !== "prompt") memory2.progress = "compaction";
    const id2 = text(item.id) ?? `${memory2.thread}@${at}`;
    const facts = { id: id2, match: [COMPACTION.name, place2.agent], startedAt: time(payload.started_at_ms) };
    return [{ ...COMPACTION, ...place2, ...facts, phase: "end", status: "ok" }];
  }
  if (!place2.agent && memory2.marksTurns) place2.turn = text(payload.turn_id) ?? place2.turn;
  return readToolItem(item, payload, memory2, place2, at);
}
function eventMessage(payload, memory2, at) {
  switch (payload.type) {
    case "task_started":
      memory2.marksTurns = true;
      memory2.windowTokens = count(payload.model_context_window);
      return beginTask(memory2, text(payload.turn_id) ?? `@${at}`, payload.root_turn_id, at);
    case "task_complete":
      return endTask2(memory2, outcomeOf(payload));
    case "turn_aborted":
      return [...interruptCalls(memory2, placeIn2(memory2)), ...endTask2(memory2, { status: "aborted" })];
    case "token_count": {
      const isAhead = !memory2.marksTurns && !memory2.repliedAt;
      const calls = tokenCount(object(payload.info), memory2, placeIn2(memory2), at);
      if (calls.length === 0) return [];
      memory2.rowsFollow = isAhead;
      return isAhead ? calls : [...calls, ...mayEnd(memory2)];
    }
    case "thread_settings_applied": {
      const tier = word(object(payload.thread_settings).service_tier);
      memory2.tier = tier === "default" || tier === "auto" ? void 0 : tier;
      return [];
    }
    case "thread_name_updated":
      return memory2.agent ? [] : [{ type: "session", phase: "update", content: { title: payload.thread_name } }];
    default:
      return [];
  }
}
function turnContext(payload, memory2, at) {
  const task = text(payload.turn_id);
  Object.assign(memory2, { model: text(withoutOwner(text(payload.model) ?? "")), rowsFollow: false });
  return memory2.marksTurns && task && task !== memory2.task ? beginTask(memory2, task, payload.root_turn_id, at) : [];
}
function eventsOf2({ type }, payload, memory2, at) {
  if (type === "token_usage_record") return usageRecord(payload, memory2, placeIn2(memory2), at);
  if (type === "response_item") return responseItem(payload, memory2, at);
  if (type === "turn_context") return turnContext(payload, memory2, at);
  if (type === "compacted" && text(payload.message))
    return [replyNote(memory2, placeIn2(memory2), { summary: payload.message })];
  return type === "event_msg" ? eventMessage(payload, memory2, at) : [];
}
function isEcho(row, payload, item, memory2) {
  const { type } = payload;
  if (item === "EnteredReviewMode") memory2.review = payload.turn_id ? "here" : "elsewhere";
  if (row.type === "turn_context") memory2.review = void 0;
  if (!memory2.review || type === "thread_settings_applied") return false;
  const ends = type === "task_complete" || type === "turn_aborted";
  const isEchoed = memory2.review === "elsewhere" || !(ends || type === "task_started" || item === "UserMessage");
  if (type === "task_started") memory2.marksTurns = true;
  if (ends || !memory2.marksTurns && payload.role === "assistant") memory2.review = void 0;
  return isEchoed;
}
function read2(row, memory2, _file, at) {
  const payload = object(row.payload);
  if (row.type === "session_meta") return describeThread(payload, memory2, at);
  if (isCopy(row, memory2, at)) {
    if (payload.type === "token_count") skipTotal(object(payload.info), memory2);
    return { events: [] };
  }
  const item = row.type === "event_msg" ? itemIn(payload) : void 0;
  if (isEcho(row, payload, item?.type, memory2)) return { events: [] };
  const events = item ? itemEvents(item, payload, memory2, at) : eventsOf2(row, payload, memory2, at);
  if (memory2.progress === "nothing" && !memory2.agent && events.some(({ turn: turn2 }) => turn2 === memory2.turn)) {
    memory2.progress = "work";
    events.unshift(...ownEvents2(memory2, "update", { at: memory2.taskAt }));
  }
  return { events, folders: row.type === "turn_context" ? texts(payload.cwd) : void 0 };
}
var reader2 = {
  ignores: IGNORED2,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read: read2
};
var transcript_default2 = reader2;

// adapters/codex/index.ts
function turnOrAgent(payload) {
  const agent = text(payload.agent_id);
  return { turn: agent ? void 0 : text(payload.turn_id), agent };
}
function hookedCall2(payload) {
  const name2 = text(payload.tool_name) ?? "Unknown tool";
  const start = callStart2(name2, text(payload.tool_use_id), payload.tool_input, turnOrAgent(payload));
  return name2 === "Bash" ? { ...start, folderUnknown: true } : start;
}
function postToolUse2(payload) {
  const start = hookedCall2(payload);
  const { name: name2 = "", id: id2, turn: turn2, agent } = start;
  const { tool_response: response2 } = payload;
  const output = outputContent(mayHoldFile(name2, payload.tool_input), prose(object(response2).content) ?? response2);
  const content = { ...start.content, ...output };
  const end = {
    ...start,
    phase: "end",
    content,
    ...name2 === "Bash" ? { provisional: true } : { status: "ok" }
  };
  const spawned2 = name2 === "spawn_agent" ? text(object(unwrap(response2)).agent_id) : void 0;
  return spawned2 ? [end, { type: "subagent", phase: "update", id: spawned2, spawnedBy: id2, turn: turn2, agent }] : [end];
}
function ownEvents3(payload, phase, facts) {
  const { turn: turn2, agent } = turnOrAgent(payload);
  const common = {
    ...facts,
    phase,
    model: text(payload.model),
    details: { permission_mode: word(payload.permission_mode) }
  };
  if (agent) return [{ ...common, type: "subagent", id: agent, name: text(payload.agent_type) }];
  return [{ ...common, type: "turn", id: turn2, background: true, provisional: phase === "end" }];
}
function stop(payload) {
  return ownEvents3(payload, "end", { status: "ok", content: { response: payload.last_assistant_message } });
}
function compaction2(payload, phase) {
  const place2 = turnOrAgent(payload);
  const status2 = phase === "end" ? "ok" : void 0;
  const details = { "compaction.trigger": word(payload.trigger) };
  const event = { ...COMPACTION, ...place2, phase, match: [COMPACTION.name, place2.agent], status: status2, details };
  return payload.trigger === "manual" ? [...ownEvents3(payload, phase, { status: status2 }), event] : [event];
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
    UserPromptSubmit: (payload) => ownEvents3(payload, "start", { append: true, content: { prompt: payload.prompt } }),
    PreToolUse: (payload) => [hookedCall2(payload)],
    PermissionRequest: (payload) => [
      { type: "tool", phase: "note", match: hookedCall2(payload).match, approvalAsked: true }
    ],
    PostToolUse: postToolUse2,
    SubagentStart: (payload) => ownEvents3(payload, "start"),
    SubagentStop: stop,
    Stop: stop,
    Interrupt: (payload) => ownEvents3(payload, "end", { status: "aborted" }),
    PreCompact: (payload) => compaction2(payload, "start"),
    PostCompact: (payload) => compaction2(payload, "end")
  },
  envelope(payload, _env, hook) {
    const named2 = hook === "SubagentStop" ? payload.agent_transcript_path : payload.transcript_path;
    return {
      session: text(payload.session_id),
      folders: texts(payload.cwd),
      transcripts: texts(named2).map((path2) => ({ path: path2 }))
    };
  },
  transcript: { folder: folder2, reader: transcript_default2, history: history_default2 },
  setup: setup2
};
var codex_default = codex;

// adapters/setup.ts
function switchedOff({ project, lookUp }, userFolder2, projectFolder, key, off) {
  const folders = project ? [userFolder2, `${project}/${projectFolder}`] : [userFolder2];
  const files = folders.map((folder8) => `${folder8}/settings.json`);
  const found2 = lookUp(key, files);
  return found2?.value === off ? [`no hook runs while "${key}" is ${off} in ${found2.file}. Remove it.`] : [];
}

// adapters/copilot/setup.ts
function folder3(env, home) {
  return text(env.COPILOT_HOME) ?? `${home}/.copilot`;
}
function setup3(env, home) {
  const settingsFiles2 = [`${folder3(env, home)}/settings.json`];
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
    notice: "Copilot CLI hides OTEL_* variables from hooks, so put those in the settings file.",
    marketplace: {
      manifestFolder: ".github/plugin",
      rootVariable: "PLUGIN_ROOT",
      windowsKey: "powershell",
      stores: [`${folder3(env, home)}/installed-plugins`],
      clone: ({ lookUp }) => text(lookUp("extraKnownMarketplaces.hook-to-otlp.source.path", settingsFiles2)?.value),
      isOn: (id2, { lookUp }) => lookUp(`enabledPlugins.${id2}`, settingsFiles2)?.value === true
    },
    diagnose: (installed) => switchedOff(installed, folder3(env, home), ".github/copilot", "disableAllHooks", true)
  };
}

// adapters/copilot/shell.ts
var TRAILER_CHARS = 400;
function shellResult(name2, output) {
  if (!/^(read_|write_)?(bash|powershell)$/.test(name2)) return {};
  const [, note2 = ""] = /<([^<>]*)>\s*$/.exec(text(output)?.slice(-TRAILER_CHARS) ?? "") ?? [];
  return { shell: /shellId: ([\w-]{1,64})/.exec(note2)?.[1], exitCode: exitCodeIn(note2, /exit code (-?\d{1,10})$/) };
}

// adapters/conversation.ts
function turnEvent({ turn: turn2 }, phase, facts) {
  return { ...facts, type: "turn", phase, id: turn2, background: true };
}
function beginTurn(memory2, id2, prompt) {
  memory2.turn = id2;
  memory2.answered = false;
  return turnEvent(memory2, "start", prompt === void 0 ? { automatic: true } : { content: { prompt } });
}
function joinTurn(memory2, prompt) {
  return turnEvent(memory2, "update", { append: true, content: { prompt } });
}
function turnOrAgent2({ turn: turn2 }, agent) {
  return agent ? { agent } : { turn: turn2 };
}
function watchedBy({ shells }, { content }) {
  const { shellId, pid } = object(content?.toolInput);
  return shells?.find(({ shell }) => shell === String(shellId ?? pid))?.call.id;
}
function beginCall(memory2, call6, startedAt) {
  memory2.calls = withAdded(memory2.calls, { id: call6.id, name: call6.name, startedAt });
  return { ...call6, phase: "start", watches: watchedBy(memory2, call6) };
}
function takeCall(memory2, id2) {
  const call6 = memory2.calls?.find((each) => each.id === id2);
  memory2.calls = memory2.calls?.filter((each) => each !== call6);
  return call6 && { ...call6, type: "tool" };
}
function interruptCalls2(place2) {
  return { ...place2, type: "tool", phase: "end", allSince: 0, status: "error", errorType: "interrupted" };
}
function keepShell(memory2, { id: id2, name: name2, turn: turn2, agent }, shell) {
  if (!shell) return;
  const others = memory2.shells?.filter((each) => each.shell !== shell);
  memory2.shells = withAdded(others, { shell, call: { type: "tool", id: id2, name: name2, turn: turn2, agent } });
}
function endShell(memory2, shell, how) {
  const running2 = memory2.shells?.find((each) => each.shell === shell);
  if (!running2) return [];
  memory2.shells = memory2.shells?.filter((each) => each !== running2);
  return [ended(running2.call, { ...how, output: void 0 })];
}

// adapters/copilot/usage.ts
function usageIn2(usage2) {
  return {
    input: count(usage2.inputTokens),
    output: count(usage2.outputTokens),
    cacheRead: count(usage2.cacheReadTokens),
    cacheWrite: count(usage2.cacheWriteTokens),
    reasoning: count(usage2.reasoningTokens)
  };
}
function callFacts(usage2) {
  return {
    callId: text(usage2.apiCallId) ?? "",
    model: text(usage2.model),
    provider: usage2.isByok === false ? "github.copilot" : word(usage2.providerType),
    durationMs: amount(usage2.duration),
    usage: usageIn2(usage2),
    windowTokens: count(usage2.maxPromptTokens),
    attributes: {
      "gen_ai.response.finish_reasons": word(usage2.finishReason) && texts(usage2.finishReason),
      "coding_agent.time_to_first_token_ms": amount(usage2.timeToFirstTokenMs)
    }
  };
}
function merged(first = {}, second = {}, sign = 1) {
  const sums = Object.entries(second).map(([model, usage2]) => [model, addUsage(first[model] ?? {}, usage2, sign)]);
  return { ...first, ...Object.fromEntries(sums) };
}
function correct(ledger, usage2, sign) {
  ledger.corrections = merged(ledger.corrections, { [withoutOwner(text(usage2.model) ?? "")]: usageIn2(usage2) }, sign);
}
function totalsAt({ modelMetrics }, ledger, isCopy2) {
  const metrics = Object.entries(object(modelMetrics)).map(
    ([model, each]) => [withoutOwner(model), object(each)]
  );
  const stated = Object.fromEntries(metrics.map(([model, { usage: usage2 }]) => [model, usageIn2(object(usage2))]));
  const requests = metrics.reduce((sum, [, each]) => sum + (count(object(each.requests).count) ?? 0), 0);
  const { requests: before = 0, sinceResume } = ledger;
  const beganAgain = sinceResume !== void 0 && (requests < before || requests - sinceResume < before / 2);
  const corrections = isCopy2 ? merged({}, stated, -1) : merged(ledger.corrections, beganAgain ? ledger.stated : {});
  Object.assign(ledger, { stated, requests, corrections, sinceResume: void 0 });
  const models = Object.entries(merged(stated, corrections)).map(([model, usage2]) => ({ model: text(model), usage: usage2 }));
  return isCopy2 ? void 0 : { models };
}

// adapters/copilot/transcript.ts
var MAX_REPLIES = 32;
var BEFORE_A_CALL = ["assistant.turn_start", "tool.execution_complete", "subagent.started"];
function latestReply(memory2, agent) {
  return memory2.replies?.find((each) => each.agent === agent) ?? { agent };
}
function keepReply(memory2, reply2) {
  const others = memory2.replies?.filter(({ agent }) => agent !== reply2.agent);
  memory2.replies = withAdded(others, reply2, MAX_REPLIES);
}
function modelCall2(row, memory2, agent, facts) {
  const id2 = text(row.id);
  keepReply(memory2, { agent, id: id2 });
  if (memory2.sinceResume !== void 0) memory2.sinceResume++;
  return { ...facts, ...turnOrAgent2(memory2, agent), type: "llm", phase: "end", id: id2, status: "ok" };
}
function message(row, data, memory2, agent) {
  if (!data.model && !data.apiCallId && data.outputTokens === void 0 && list(data.toolRequests).length) return [];
  const calls = list(data.toolRequests).map(object).map((request2) => ({ ...callOf(request2.name, request2.arguments), id: text(request2.toolCallId) }));
  const last = latestReply(memory2, agent);
  const key = texts(data.interactionId, data.turnId, data.apiCallId ?? row.id).join();
  const isKnown = last.id && (last.key ?? key) === key;
  const { model, apiCallId, outputTokens } = data;
  const facts = { ...callFacts({ model, apiCallId, outputTokens }), partial: true, startedAt: last.askedAt };
  const events = isKnown ? [] : [modelCall2(row, memory2, agent, facts)];
  const id2 = isKnown ? last.id : text(row.id);
  keepReply(memory2, { agent, id: id2, key, askedAt: time(row.timestamp) });
  const content = replyContent(data.content, data.reasoningText, calls);
  events.push({ ...turnOrAgent2(memory2, agent), type: "llm", phase: "update", id: id2, append: true, content });
  if (agent) return events;
  memory2.answered = calls.length === 0;
  const answer = turnEvent(memory2, "update", { model: text(model), content: { response: data.content } });
  return memory2.answered ? [...events, answer] : events;
}
function shellEnd(memory2, shell, exitCode) {
  return Number.isInteger(exitCode) ? endShell(memory2, shell, { exitCode: Number(exitCode) }) : [];
}
function toolEnd(data, memory2, agent) {
  const taken = takeCall(memory2, data.toolCallId);
  if (!taken) return [];
  const call6 = { ...taken, ...turnOrAgent2(memory2, agent) };
  const { code, message: message3 } = object(data.error);
  const failure = code === "denied" || code === "rejected" ? "permission_denied" : "error";
  const { linesAdded, linesRemoved } = object(object(data.toolTelemetry).metrics);
  const result = {
    output: object(data.result).content ?? message3,
    errorType: data.success === false ? failure : void 0,
    lines: lineCounts(count(linesAdded), count(linesRemoved))
  };
  const stated = object(data.shellExecution).exitCode;
  const { shell, exitCode: noted } = shellResult(call6.name, result.output);
  const exitCode = Number.isInteger(stated) ? Number(stated) : noted;
  if (/^(read|write)_/.test(call6.name)) return [ended(call6, result), ...shellEnd(memory2, shell, exitCode)];
  if (exitCode !== void 0 || result.errorType) return [ended(call6, { ...result, exitCode })];
  keepShell(memory2, call6, shell);
  return [ended(call6, { ...result, shell })];
}
function compaction3(row, data, memory2, agent) {
  const status2 = data.success === false ? "error" : "ok";
  const common = { id: text(row.id), agent, phase: "end", status: status2 };
  const event = { ...COMPACTION, ...common, details: { "compaction.trigger": word(data.trigger) } };
  const usage2 = object(data.compactionTokensUsed);
  if (count(usage2.inputTokens) === void 0) return [{ ...event, partial: true }];
  correct(memory2, usage2, 1);
  return [event, { ...callFacts(usage2), ...common, type: "llm" }];
}
function userMessage(id2, data, memory2) {
  const isRunning = memory2.turn !== void 0 && !memory2.answered;
  if (data.source || data.isAutopilotContinuation) return isRunning ? [] : [beginTurn(memory2, id2)];
  const prompt = text(data.content) ?? "";
  const joins = data.delivery ? data.delivery === "steering" : isRunning;
  return [joins ? joinTurn(memory2, prompt) : beginTurn(memory2, id2, prompt)];
}
function turnEvents(row, data, memory2) {
  const end = (facts) => {
    memory2.answered = true;
    return turnEvent(memory2, "end", facts);
  };
  switch (row.type) {
    case "user.message":
      return userMessage(text(row.id), data, memory2);
    case "system.notification":
    case "assistant.turn_start":
      return memory2.answered ? [beginTurn(memory2, text(row.id))] : [];
    case "assistant.turn_end":
      return memory2.answered ? [end({ status: "ok" })] : [];
    case "session.resume":
      Object.assign(memory2, { answered: true, sinceResume: 0 });
      return [];
    case "abort":
      return [interruptCalls2({ turn: memory2.turn }), end({ status: "aborted" })];
    case "session.error": {
      const details = { "api_error.status": count(data.statusCode) };
      const failure = { errorType: word(data.errorType), details, content: { error: data.message } };
      return memory2.answered ? [] : [end({ ...failure, status: "error" })];
    }
    default:
      return [];
  }
}
function eventsOf3(row, data, memory2, at) {
  const agent = word(row.agentId);
  const subagent5 = (phase, facts) => agent ? [{ ...facts, type: "subagent", phase, id: agent, turn: memory2.turn, model: text(data.model) }] : [];
  if (BEFORE_A_CALL.includes(row.type)) keepReply(memory2, { agent, askedAt: at });
  switch (row.type) {
    case "session.usage_record":
      return [modelCall2(row, memory2, agent, callFacts(object(data.usage)))];
    case "assistant.message":
      return message(row, data, memory2, agent);
    case "tool.execution_start": {
      if (text(data.toolName)?.startsWith("read_") && !data.model) return [];
      const call6 = { ...callOf(data.toolName, data.arguments), id: text(data.toolCallId) };
      return [beginCall(memory2, { ...call6, ...turnOrAgent2(memory2, agent) }, at)];
    }
    case "tool.execution_complete":
      return toolEnd(data, memory2, agent);
    case "session.compaction_complete":
      return compaction3(row, data, memory2, agent);
    case "subagent.started": {
      const name2 = text(data.agentType ?? data.agentName);
      return subagent5("start", { name: name2, spawnedBy: text(data.toolCallId), thread: agent });
    }
    case "subagent.completed":
      return subagent5("end", { status: data.cancelled === true ? "aborted" : "ok" });
    case "subagent.failed":
      return subagent5("end", { status: "error", content: { error: data.error } });
    default: {
      const { shellId, exitCode } = object(data.kind);
      return [...shellEnd(memory2, shellId, exitCode), ...agent ? [] : turnEvents(row, data, memory2)];
    }
  }
}
function whereabouts({ cwd, repository, repositoryHost: host, branch }) {
  const remote = text(repository) && `https://${text(host) ?? "github.com"}/${text(repository)}`;
  return cwd ? { folders: texts(cwd), repo: { remote, branch: text(branch) } } : {};
}
function read3(row, memory2, _file, at) {
  const data = object(row.data);
  if (row.type === "session.start") {
    memory2.ownFrom = time(data.startTime);
    const resource = { "coding_agent.app.version": word(data.copilotVersion) };
    return { events: [], resource, session: text(data.sessionId), ...whereabouts(object(data.context)) };
  }
  if (at && at >= (memory2.ownFrom ?? 0)) memory2.ownFrom = void 0;
  const isCopy2 = memory2.ownFrom !== void 0;
  if (row.type === "session.shutdown") return { events: [], totals: totalsAt(data, memory2, isCopy2) };
  if (isCopy2 && row.type === "session.usage_record") correct(memory2, object(data.usage), -1);
  if (isCopy2) return { events: [] };
  const context = row.type === "session.context_changed" ? data : object(data.context);
  return { events: eventsOf3(row, data, memory2, at), ...whereabouts(context) };
}
var reader3 = {
  // Hook rows repeat every payload, and model rows a compaction's whole request.
  ignores: /^\{"type":"(hook\.|model\.|system\.message)/,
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
function field(payload, name2) {
  const isSame = (key) => key.replaceAll("_", "") === name2.toLowerCase();
  return payload[name2] ?? payload[Object.keys(payload).find(isSame) ?? name2];
}
function agentOf(payload) {
  return word(field(payload, "agentId"));
}
function sessionOf(payload) {
  const inPath = text(field(payload, "transcriptPath"))?.split(/[\\/]/).at(-2);
  return agentOf(payload) ? inPath ?? text(field(payload, "parentAgentId")) : text(field(payload, "sessionId"));
}
function call(payload) {
  const name2 = OWN_NAMES.get(String(payload.tool_name)) ?? field(payload, "toolName");
  return { ...callOf(name2, unwrap(payload.toolArgs ?? payload.tool_input), agentOf(payload)), standIn: true };
}
function postToolUse3(payload) {
  const start = call(payload);
  const result = object(field(payload, "toolResult"));
  const output = field(result, "textResultForLlm");
  const errorType = (field(result, "resultType") ?? "success") === "success" ? void 0 : "error";
  return [ended(start, { output, errorType, exitCode: shellResult(start.name, output).exitCode })];
}
function prompted2(payload) {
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
function mayBeSubagent(payload, session2, env) {
  const isOld = /^1\.0\.\d\d?$/.test(env.COPILOT_CLI_BINARY_VERSION ?? "");
  return !agentOf(payload) && !payload.reason && (isOld || /^(call|toolu)_/.test(session2));
}
var history3 = {
  folders: ["session-state"],
  identify(path2) {
    const session2 = /[\\/]([\w-]+)[\\/]events\.jsonl$/.exec(path2)?.[1];
    return session2 ? { session: session2, file: { path: path2 } } : void 0;
  }
};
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
    sessionEnd: (payload) => sessionEnded(payload, payload.reason === "complete"),
    userPromptSubmitted: prompted2,
    UserPromptSubmit: prompted2,
    preToolUse: (payload) => [{ ...call(payload), phase: "start" }],
    postToolUse: postToolUse3,
    postToolUseFailure: (payload) => [ended(call(payload), { output: payload.error, errorType: "error" })],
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
      maybeThread: mayBeSubagent(payload, session2 ?? "", env),
      folders: texts(env.COPILOT_PROJECT_DIR, payload.cwd),
      // Few payloads name it.
      transcripts: texts(word(session2)).map((id2) => ({ path: `session-state/${id2}/events.jsonl` })),
      resource: { "coding_agent.app.version": word(env.COPILOT_CLI_BINARY_VERSION) }
    };
  },
  transcript: { folder: folder3, reader: transcript_default3, history: history3 },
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
function parentOf(payload) {
  const turn2 = turnOf(payload);
  const headless = turn2 === void 0 && text(payload.generation_id) !== void 0;
  return { turn: turn2, agent: idLine(payload.parent_tool_call_id), impliesTurn: headless };
}

// adapters/cursor/calls.ts
var SPAWNING_TOOLS = ["Task", "Subagent", "mcp_task"];
var FILE_RECEIPT = ["file_path", "content_length", "success"];
function subjectOf2(name2, input) {
  return [name2, name2.startsWith("MCP:") ? input : input.command ?? input.file_path];
}
function tool(payload, phase, result = {}) {
  const name2 = text(payload.tool_name) ?? "Unknown tool";
  const id2 = idLine(payload.tool_use_id);
  const rawInput = unwrap(payload.tool_input);
  const input = object(rawInput);
  const common = { ...parentOf(payload), ...result, phase, durationMs: amount(payload.duration) };
  if (id2 && SPAWNING_TOOLS.includes(name2)) {
    const launched = input.run_in_background === true && result.status !== "error";
    const content = { prompt: input.prompt, toolInput: { ...input, prompt: void 0 }, ...result.content };
    const call6 = {
      ...common,
      type: "subagent",
      id: id2,
      name: text(input.subagent_type),
      match: input.prompt,
      content
    };
    return [launched ? { ...call6, phase: "start", status: void 0, durationMs: void 0 } : call6];
  }
  if (!id2 && phase === "start") return [];
  const match = subjectOf2(name2, input);
  return [
    {
      ...common,
      type: "tool",
      // An edit is a Read and a Write with one id, and an attached image is a Write with none.
      id: `${id2 ?? common.turn ?? ""}${name2}`,
      distinct: id2 ? void 0 : [common.durationMs, rawInput],
      callId: id2 ?? "",
      match,
      name: name2,
      skill: name2 === "Read" ? skillIn(input.file_path, "path") : skillIn(input.command, "command"),
      details: { ...result.details, "tool.provider_call_id": idLine(payload.tool_use_id, 1) },
      content: { ...inputContent(isFileTool2(name2), rawInput), ...result.content }
    }
  ];
}
function mcpFailure(output) {
  if (output.rejected || output.permissionDenied) return "permission_denied";
  return output.isError || output.error ? "error" : void 0;
}
function postToolUse4(payload) {
  const name2 = text(payload.tool_name) ?? "";
  const output = unwrap(payload.tool_output);
  const { exitCode } = object(output);
  const code = name2 === "Shell" && Number.isInteger(exitCode) ? exitCode : void 0;
  const errorType = name2.startsWith("MCP:") ? mcpFailure(object(output)) : code ? "error" : void 0;
  const mayHoldFile2 = isFileTool2(name2) && !(isObject(output) && Object.keys(output).every((key) => FILE_RECEIPT.includes(key)));
  const content = outputContent(mayHoldFile2, output);
  return tool(payload, "end", { status: errorType ? "error" : "ok", errorType, exitCode: code, content });
}
function postToolUseFailure(payload) {
  const failureType = word(payload.failure_type) ?? "error";
  const name2 = text(payload.tool_name) ?? "";
  const exitCode = exitCodeIn(text(payload.error_message), /^Command failed with exit code (-?\d{1,10})$/);
  return tool(payload, "end", {
    status: "error",
    exitCode: name2 === "Shell" ? exitCode : void 0,
    errorType: payload.is_interrupt === true ? "interrupted" : failureType,
    details: { "tool.failure_type": failureType, "tool.is_interrupt": flag(payload.is_interrupt) },
    content: outputContent(isFileTool2(name2), payload.error_message, true)
  });
}
function toolNote(payload, name2, input, facts) {
  return [{ ...parentOf(payload), ...facts, type: "tool", phase: "note", match: subjectOf2(name2, input) }];
}
function editNote(payload) {
  const folder8 = text(payload.file_path);
  return toolNote(payload, "Write", payload, { folder: folder8, content: { fileOutput: payload.edits } });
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
    wasGuarded: true,
    marketplace: {
      manifestFolder: ".cursor-plugin",
      rootVariable: "CURSOR_PLUGIN_ROOT",
      // The second is for a copy put in plugins/local by hand.
      stores: [`${home}/.cursor/plugins/cache`, `${home}/.cursor/plugins`]
    },
    signature: '"cursor_version"'
  };
}

// adapters/cursor/transcript.ts
var responseId = (turn2) => `${turn2 ?? ""}response`;
var WITHOUT_FILES = "Shell Grep Glob rg SemanticSearch WebSearch WebFetch TodoWrite Task Subagent".split(" ");
function hookMatch(name2, input) {
  if (SPAWNING_TOOLS.includes(name2)) return input.prompt;
  const hookName = name2 === "Read" || name2 === "ReadFile" ? "Read" : isFileTool2(name2) ? "Write" : name2;
  return subjectOf2(hookName, { file_path: input.path, ...input });
}
function replyIn(blocks) {
  const uses = blocks.map(object).filter(({ type }) => type === "tool_use");
  const calls = uses.map((use) => ({ name: text(use.name) ?? "Unknown tool", input: object(use.input) }));
  const shown = calls.map(({ name: name2, input }) => ({
    name: name2,
    content: inputContent(!WITHOUT_FILES.includes(name2), { ...input, prompt: void 0 })
  }));
  const response2 = prose(blocks)?.replace(/\s*\[REDACTED\]$/, "");
  return {
    calls: calls.map(({ name: name2, input }) => hookMatch(name2, input)),
    facts: {
      name: "Agent response",
      details: { "llm.part": "response" },
      content: replyContent(response2, void 0, shown)
    }
  };
}
function turnsIn(rows) {
  const turns = [];
  for (const { role, type, message: message3 } of rows) {
    const blocks = list(object(message3).content);
    const turn2 = turns.at(-1);
    if (role === "user") {
      const written = prose(blocks) ?? "";
      const [start, end] = [written.indexOf("<user_query>"), written.lastIndexOf("</user_query>")];
      const typed = start < 0 || end < 0 ? written : written.slice(start + "<user_query>".length, end);
      turns.push({ match: typed.trim(), replies: [], isEnded: false });
    } else if (turn2 && role === "assistant") turn2.replies.push(replyIn(blocks));
    else if (turn2 && type === "turn_ended") turn2.isEnded = true;
  }
  return turns;
}
var untimedTranscript = {
  folder: (_env, home) => `${home}/.cursor`,
  threadFile: (path2, thread) => `${path2.replace(/[^\\/]*$/, "")}subagents/${thread}.jsonl`,
  turnsIn,
  lastReplyId: responseId
};

// adapters/cursor/index.ts
var TOP_LEVEL_HOOKS = ["sessionStart", "sessionEnd", "beforeSubmitPrompt", "afterAgentResponse", "stop"];
function modelOf(payload, details) {
  const label2 = text(payload.model);
  const all = { ...details, model: label2 };
  for (const { id: id2, value } of list(payload.model_params).map(object)) {
    if (word(id2)) all[`model_params.${word(id2)}`] = word(value) ?? flag(value) ?? amount(value);
  }
  return { model: text(payload.model_id) ?? (label2 === "default" ? void 0 : label2), details: all };
}
function isFast({ model, model_params: parameters }) {
  const isOn = ({ id: id2, value }) => id2 === "fast" && String(value) === "true";
  return text(model)?.endsWith("-fast") || list(parameters).map(object).some(isOn);
}
function response(payload) {
  const turn2 = turnOf(payload);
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
    id: responseId(turn2),
    distinct: turn2 ? void 0 : usage2,
    callId: "",
    turn: turn2,
    name: "Agent response",
    attributes: {
      "coding_agent.usage.summed": true,
      "coding_agent.service_tier": isFast(payload) ? "fast" : void 0
    },
    usage: usage2.input === void 0 && usage2.output === void 0 ? void 0 : usage2
  };
}
function afterAgentResponse(payload) {
  const call6 = response(payload);
  const content = { response: payload.text };
  return [
    { type: "turn", phase: "update", id: call6.turn, content },
    { ...call6, status: "ok", provisional: !call6.usage, content }
  ];
}
function stop3(payload) {
  const call6 = response(payload);
  const status2 = statusOf(payload.status);
  const details = { "stop.status": word(payload.status), loop_count: count(payload.loop_count) };
  if (status2 === "aborted") return [{ type: "turn", phase: "end", id: call6.turn, status: status2, details }];
  const end = { ...modelOf(payload, details), type: "turn", phase: "end", id: call6.turn, status: status2 };
  return call6.usage ? [end, { ...call6, provisional: true }] : [end];
}
function afterAgentThought(payload) {
  const generation = text(payload.generation_id)?.replace(/-\d{1,3}-[a-z\d]{4}$/i, "");
  const place2 = parentOf({ ...payload, generation_id: generation });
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
      content: { prompt: payload.task, response: payload.summary, error: payload.error_message }
    }
  ];
}
function preCompact(payload) {
  const place2 = parentOf(payload);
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
  return [
    {
      ...facts,
      type: "turn",
      phase: "start",
      id: id2,
      match: text(payload.prompt)?.trim(),
      content: { prompt: payload.prompt }
    }
  ];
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
    afterFileEdit: editNote,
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
        (folder8) => folder8[0] === "/" && folder8[2] === ":" ? folder8.slice(1) : folder8
      ),
      transcripts: texts(payload.transcript_path).map((path2) => ({ path: path2 })),
      maybeThread: !TOP_LEVEL_HOOKS.includes(hook) && (text(payload.parent_tool_call_id) !== void 0 || !text(payload.transcript_path) && turnOf(payload) !== void 0),
      resource: { "coding_agent.app.version": word(payload.cursor_version) }
    };
  },
  // Grok Build runs these hooks too, and gives every field in two spellings.
  hostOf: (payload) => text(payload.cursor_version) ? "cursor" : payload.hookEventName ? "unknown" : void 0,
  untimedTranscript,
  setup: setup4
};
var cursor_default = cursor;

// adapters/custom.ts
var MAX_EVENTS = 1e3;
var MAX_ATTRIBUTES = 64;
var TYPES = ["session", "turn", "tool", "subagent", "llm", "retrieval", "event"];
var SLOTS = "prompt response thinking error toolCalls toolInput toolOutput toolError fileInput fileOutput".split(" ");
var RESERVED_KEY = /^(tool|subagent)\.|(^|\.)(usage|token_count|model_params)\./;
var EARLIEST_MS = 1e12;
function refuse(field2, problem) {
  throw new Error(`${field2} ${problem}`);
}
function rule(expected, read8) {
  return (value, field2) => read8(value) ?? refuse(field2, `must be ${expected}`);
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
var oneOf = (...words) => rule(`one of ${words.join(", ")}`, (value) => words.find((one2) => one2 === value));
var isLabel = (value) => typeof value === "string" && /^[^\p{Cc}]{1,256}$/u.test(value);
var label = rule("one line of 1 to 256 characters", (value) => isLabel(value) ? value : void 0);
var id = (value, field2) => label(Number.isSafeInteger(value) ? String(value) : value, field2);
var whole = rule("a whole number, 0 or more", count);
var number = rule("a number, 0 or more", amount);
var anyText = rule("text", (value) => typeof value === "string" ? value : void 0);
var passages = rule(
  "a list of texts",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string") ? value : void 0
);
var moment = rule("epoch milliseconds, or an ISO 8601 time with a zone", (value) => {
  const ms = /^\d{4}-.*(Z|[+-]\d\d:?\d\d)$/.test(text(value) ?? "") ? Date.parse(String(value)) : amount(value);
  return ms && ms >= EARLIEST_MS && ms < LATEST_MS ? ms : void 0;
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
  const read8 = fields(value, field2, from(readers));
  const { input = Infinity, output = Infinity, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = read8;
  if (cacheRead + cacheWrite > input) refuse(`${field2}.input`, "must include cacheRead and cacheWrite");
  if (reasoning > output) refuse(`${field2}.output`, "must include reasoning");
  return read8;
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
  retrieval: { ...ON_STEP, source: label, documentCount: whole, query: anyText, contexts: passages },
  event: ON_STEP
};
function readEvent(value, field2) {
  const inner = (key) => (field2 && `${field2}.`) + key;
  if (!isObject(value)) refuse(field2, "must be an object");
  const type = String(ON_ALL.type(value.type, inner("type")));
  const given = fields(value, field2, from(FIELDS[type] ?? {}));
  const { attributes: details, source, query, contexts, documentCount, ...read8 } = given;
  const event = { phase: "end", ...read8, details };
  if (type !== "session") id(event.id, inner("id"));
  if ((event.startedAt ?? 0) > (event.at ?? Infinity)) refuse(inner("startedAt"), "must not be later than at");
  if ((event.durationMs ?? 0) > EARLIEST_MS) refuse(inner("durationMs"), "must be in milliseconds");
  if (type === "retrieval") {
    const shared2 = {
      "gen_ai.operation.name": "retrieval",
      "gen_ai.data_source.id": source,
      "coding_agent.retrieval.document_count": documentCount ?? contexts?.length
    };
    const content = { toolInput: query, toolOutput: contexts, ...event.content };
    return [{ ...event, type: "event", id: `retrieval:${event.id}`, attributes: shared2, content }];
  }
  return type === "turn" && event.phase === "end" ? [{ type, phase: "update", id: event.id, at: event.at }, event] : [event];
}
function readEvents({ session: session2 = null, cwd = null, version: version2 = null, events = null, ...single }) {
  const folder8 = rule("an absolute path", (value) => /^([A-Za-z]:)?[\\/]/.exec(text(value) ?? ""));
  fields({ session: session2, cwd, version: version2 }, "", from({ session: id, cwd: folder8, version: label }));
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

// adapters/gemini/history.ts
function identify(path2) {
  const [, project, session2, name2] = /^(.*)[\\/]chats[\\/](?:([\w-]+)[\\/])?([\w-]+)\.jsonl$/.exec(path2) ?? [];
  return project ? { session: session2, file: { path: path2, agent: session2 && name2 }, folderIn: `${project}/.project_root` } : void 0;
}
var history4 = {
  folders: ["tmp"],
  identify,
  near: (path2) => [path2.replace(/[\\/][^\\/]*$/, "")]
};
var history_default3 = history4;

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
    notice: "Gemini CLI runs no hooks in a folder that you have not trusted.",
    diagnose: (installed) => switchedOff(installed, folder4(env, home), ".gemini", "hooksConfig.enabled", false)
  };
}

// adapters/gemini/texts.ts
var TRAILER_CHARS2 = 2e3;
var IN_BACKGROUND = [
  /^Background shell started\.\nid: ([\w-]{1,64})/,
  /^Foreground command "[^]{0,2000}?" promoted to background as ([\w-]{1,64})/,
  /^(?:<\w+>\n)?Command (?:is running in|moved to) background\W+PID: (\d{1,10})/
];
function editedLines(stat) {
  const { model_added_lines, model_removed_lines, user_added_lines, user_removed_lines } = object(stat);
  if (user_added_lines || user_removed_lines) return void 0;
  return lineCounts(count(model_added_lines), count(model_removed_lines));
}
function resultOf(name2, output, display) {
  const all = name2 === "run_shell_command" && prose(output);
  if (!all) return { output, lines: editedLines(object(display).diffStat) };
  const shell = IN_BACKGROUND.map((form) => form.exec(all)?.[1]).find(Boolean);
  if (shell) return { output, shell };
  const shown = text(display) ?? "";
  const start = all.indexOf(`Output: ${shown}`);
  const trailer = all.slice(start < 0 ? 0 : start + `Output: ${shown}`.length).slice(-TRAILER_CHARS2);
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

// adapters/gemini/transcript.ts
var ERROR_TYPES = { error: "error", cancelled: "interrupted" };
function recordsIn(row) {
  return list(row.toolCalls).map(object);
}
function subagentOf(record, end) {
  const { terminateReason, result } = object(record.resultDisplay);
  const { agent_name, prompt } = object(record.args);
  if (!record.agentId && !terminateReason) return [];
  const { id: id2, at, startedAt, turn: turn2, agent } = end;
  const isAborted = record.status === "cancelled" || terminateReason === "ABORTED";
  const isDone3 = end.status === "ok" && (terminateReason ?? "GOAL") === "GOAL";
  const status2 = isAborted ? "aborted" : isDone3 ? "ok" : "error";
  const facts = { at, startedAt, turn: turn2, agent, status: status2, content: { prompt, response: result } };
  const names = { id: word(record.agentId) ?? id2, name: text(agent_name) ?? end.name, spawnedBy: id2 };
  return [{ ...facts, ...names, type: "subagent", phase: "end", errorType: word(terminateReason) }];
}
function endedShells(listing, memory2) {
  return listing.split(/^- \[PID /m).flatMap((entry) => {
    const pid = /^(\d+)\] EXITED:/.exec(entry)?.[1];
    if (!pid) return [];
    const trailer = entry.slice(entry.lastIndexOf("`"));
    const errorType = trailer.includes("Signal: ") ? "error" : void 0;
    return endShell(memory2, pid, { errorType, exitCode: exitCodeIn(trailer, /Exit Code: (-?\d{1,10})/) });
  });
}
function progressOf(call6, record, memory2, startedAt) {
  const errorType = text(ERROR_TYPES[word(record.status) ?? ""]);
  if (!errorType && record.status !== "success") return [{ ...call6, phase: "start", at: startedAt }];
  const { output, error } = object(object(object(list(record.result)[0]).functionResponse).response);
  const result = resultOf(call6.name, output ?? error, record.resultDisplay);
  const isDenied = /^(\[Operation Cancelled\] Reason: User denied|Tool execution .{0,200}denied by policy)/;
  const failure = errorType && isDenied.test(text(error) ?? "") ? "permission_denied" : errorType;
  const end = ended(
    { ...call6, startedAt, at: time(record.timestamp), watches: watchedBy(memory2, call6) },
    { ...result, errorType: failure ?? result.errorType }
  );
  keepShell(memory2, call6, result.shell);
  const shells = call6.name === "list_background_processes" ? endedShells(text(output) ?? "", memory2) : [];
  return [end, ...subagentOf(record, end), ...shells];
}
function reply(row, memory2, agent) {
  const at = time(row.timestamp);
  const place2 = turnOrAgent2(memory2, agent);
  const callIn2 = (record) => ({ ...callOf(record.name, record.args), ...place2, id: text(record.id) });
  const records = recordsIn(row).filter(({ id: id3 }) => text(id3));
  const tools = records.flatMap((record) => progressOf(callIn2(record), record, memory2, at));
  if (!row.tokens) return tools;
  const { input, tool: tool2, output, thoughts, cached } = object(row.tokens);
  const [id2, model, response2] = [text(row.id), text(row.model), prose(row.content)];
  const thinking = texts(...list(row.thoughts).map((thought) => object(thought).description)).join("\n");
  const call6 = {
    ...place2,
    type: "llm",
    phase: "end",
    id: id2,
    // The API's own id is not kept.
    callId: "",
    at,
    startedAt: memory2.reply === id2 ? void 0 : memory2.askedAt,
    model,
    provider: "gcp.gemini",
    status: "ok",
    usage: {
      input: total(input, tool2),
      output: total(output, thoughts),
      cacheRead: count(cached),
      reasoning: count(thoughts)
    },
    content: replyContent(response2, thinking, records.map(callIn2))
  };
  memory2.reply = id2;
  if (agent || records.length > 0) return [call6, ...tools];
  const stop4 = turnEvent(memory2, "end", { status: "ok", provisional: true, model, content: { response: response2 } });
  return response2 ? [call6, stop4] : [call6];
}
function changed({ sessionId, lastUpdated, summary }, memory2, agent) {
  const { prompt, at } = memory2.rewriting ?? {};
  memory2.rewriting = sessionId ? {} : void 0;
  if (prompt && lastUpdated) return [{ ...beginTurn(memory2, prompt, ""), at }];
  return summary && !agent ? [{ type: "session", phase: "update", content: { title: summary } }] : [];
}
function eventsOf4(row, memory2, agent) {
  if (row.$set || row.$patch) return changed(object(row.$set), memory2, agent);
  if (memory2.rewriting) memory2.rewriting = row.tokens ? void 0 : {};
  if (row.type === "gemini") return reply(row, memory2, agent);
  const said = typedPrompt(row.displayContent ?? row.content) ?? "";
  const isTask = agent && row.type === "user" && !memory2.askedAt;
  if (row.type === "user") memory2.askedAt = time(row.timestamp);
  if (isTask) return [{ type: "subagent", phase: "update", id: agent, content: { prompt: said } }];
  if (agent || !said) return [];
  if (row.type === "user") {
    const isTyped = !said.startsWith("<session_context>") && !list(row.content).some((part) => object(part).functionResponse);
    if (isTyped && memory2.rewriting) memory2.rewriting = { prompt: text(row.id), at: memory2.askedAt };
    return isTyped && !memory2.rewriting ? [beginTurn(memory2, text(row.id), said)] : [];
  }
  if (row.type === "info" && said === "Request cancelled.") return [turnEvent(memory2, "end", { status: "aborted" })];
  if (row.type !== "error" || !said.startsWith("[API Error")) return [];
  return [turnEvent(memory2, "end", { status: "error", errorType: "api_error", content: { error: said } })];
}
function read4(row, memory2, file) {
  if (row.kind === "subagent") memory2.agent = word(row.sessionId);
  const agent = memory2.agent ?? file.agent;
  return { events: eventsOf4(row, memory2, agent), session: agent ? void 0 : word(row.sessionId) };
}
var reader4 = {
  countsAllTokens: true,
  timeOf: (row) => Math.max(...[row, ...recordsIn(row)].map(({ timestamp }) => time(timestamp) ?? 0)) || time(row.startTime),
  read: read4
};
var transcript_default4 = reader4;

// adapters/gemini/index.ts
function afterTool(payload) {
  const call6 = callOf(payload.tool_name, payload.tool_input);
  const { llmContent, returnDisplay, error } = object(payload.tool_response);
  const result = resultOf(call6.name, llmContent, returnDisplay);
  return [{ ...ended(call6, error ? { ...result, errorType: "error" } : result), standIn: true }];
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
    SessionEnd: sessionEnded,
    BeforeAgent: (payload) => [{ type: "turn", phase: "start", content: { prompt: typedPrompt(payload.prompt) } }],
    BeforeTool: (payload) => [{ ...callOf(payload.tool_name, payload.tool_input), phase: "start", standIn: true }],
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
  transcript: { folder: folder4, reader: transcript_default4, history: history_default3 },
  setup: setup5
};
var gemini_default = gemini;

// adapters/grok/calls.ts
var FAILURE_KEY = /^(?=[A-Z])\w{0,40}(Error|NotFound|MatchesFound|Denied|Invalid|TooL(arge|ong)|Directory|Exists)/;
function callOf3(id2, given, args2) {
  const { tool_name, tool_input } = given === "use_tool" || String(given).includes("__") ? object(args2) : {};
  const name2 = text(tool_name ?? given) ?? "Unknown tool";
  const isRead = name2 === "read_file";
  return {
    type: "tool",
    id: text(id2),
    name: name2,
    mcpServer: /^(.+?)__./.exec(name2)?.[1],
    skill: isRead ? skillIn(object(args2).target_file, "path") : void 0,
    content: inputContent(!isRead && isFileTool2(name2), tool_name ? tool_input : args2)
  };
}
function outputOf(result) {
  if (Array.isArray(result.stdout)) return Buffer.from(result.stdout).toString();
  const { tool_output_for_prompt: receipt, content } = Object.values(result).find(isObject) ?? {};
  return result.output_for_prompt ?? receipt ?? content ?? result.summary ?? result.text ?? result;
}
var taskOf = ({ type, task_id }) => type === "BackgroundTaskStarted" ? text(task_id) : void 0;
function callEnd3(call6, given, message3, failure) {
  const result = object(given);
  const exitCode = result.type === "GrepSearch" && Number(result.exit_code) < 2 ? void 0 : count(result.exit_code);
  const hasFailed = result.signal || result.is_error || Object.keys(result).some((key) => FAILURE_KEY.test(key));
  const errorType = result.timed_out === true ? "timeout" : failure ?? (hasFailed ? "error" : void 0);
  const output = isObject(given) ? outputOf(given) : message3;
  return { ...ended(call6, { output, errorType, exitCode, shell: taskOf(result) }), link: text(result.subagent_id) };
}

// adapters/grok/transcript.ts
var TICKS_PER_DOLLAR = 1e10;
function failureOf(output = "") {
  if (output.startsWith("Failed to parse arguments")) return "invalid_call";
  return /^Tool `[^`]*` was not executed|^User rejected/.test(output) ? "permission_denied" : "error";
}
function taskEnded(memory2, { task_id: shell, exit_code, signal, explicitly_killed }) {
  const errorType = explicitly_killed ? "interrupted" : signal === "timeout" ? signal : signal ? "error" : void 0;
  memory2.lastTask = { shell, exitCode: count(exit_code), errorType };
  return endShell(memory2, shell, memory2.lastTask);
}
function resulted({ toolCallId, status: status2, content, rawOutput }, memory2, place2) {
  const taken = status2 === "completed" || status2 === "failed" ? takeCall(memory2, toolCallId) : void 0;
  if (!taken) return [];
  const call6 = { ...taken, ...place2 };
  const output = prose(list(content).map((block) => object(block).content));
  const end = callEnd3(call6, rawOutput, output, status2 === "failed" ? failureOf(output) : void 0);
  end.link ??= /^Subagent started.*\nsubagent_id: ([\w-]+)/.exec(output ?? "")?.[1];
  keepShell(memory2, call6, taskOf(object(rawOutput)));
  return memory2.lastTask ? [end, ...endShell(memory2, memory2.lastTask.shell, memory2.lastTask)] : [end];
}
function sumOf(figures, model) {
  const ticks = figures.costIsPartial ? void 0 : amount(figures.costUsdTicks);
  return {
    type: "llm",
    callId: "",
    model,
    status: "ok",
    usage: {
      input: count(figures.inputTokens),
      output: count(figures.outputTokens),
      cacheRead: count(figures.cachedReadTokens),
      cacheWrite: count(figures.cacheCreationTokens),
      reasoning: count(figures.reasoningTokens)
    },
    costUsd: ticks ? ticks / TICKS_PER_DOLLAR : void 0,
    attributes: { "coding_agent.usage.summed": true },
    details: { model_calls: count(figures.modelCalls), api_duration_ms: amount(figures.apiDurationMs) }
  };
}
function completed({ usage: usage2, stop_reason, elapsed_ms }, memory2, agent) {
  const byModel2 = Object.entries(object(object(usage2).modelUsage));
  const { turn: turn2 } = memory2;
  memory2.spawned = void 0;
  if (agent) return [{ ...sumOf(object(usage2), byModel2[1] ? void 0 : byModel2[0]?.[0]), phase: "note", id: agent }];
  const whole2 = { phase: "end", turn: turn2, durationMs: amount(elapsed_ms) };
  const sums = byModel2.map(([model, sum], index) => ({
    ...sumOf(object(sum), model),
    ...whole2,
    id: `${turn2}:${index}`
  }));
  return [...sums, { type: "turn", phase: "end", id: turn2, status: statusOf(stop_reason) ?? "ok" }];
}
function finished({ subagent_id, status: status2, duration_ms }, { spawned: spawned2 }) {
  const id2 = text(subagent_id);
  const end = { type: "subagent", phase: "end", id: id2, status: statusOf(status2) };
  if (spawned2?.includes(id2)) return [end];
  return [{ type: "llm", phase: "end", id: id2, callId: "", agent: id2, status: "ok", durationMs: amount(duration_ms) }, end];
}
function eventsOf5(update, memory2, agent) {
  const place2 = turnOrAgent2(memory2, agent);
  const id2 = text(update.subagent_id);
  switch (update.sessionUpdate) {
    case "tool_call":
      return [beginCall(memory2, { ...callOf3(update.toolCallId, update.title, update.rawInput), ...place2 }, void 0)];
    case "tool_call_update":
      return resulted(update, memory2, place2);
    case "task_completed":
      return taskEnded(memory2, object(update.task_snapshot));
    case "subagent_spawned":
      memory2.spawned = [...memory2.spawned ?? [], id2];
      return [{ ...place2, type: "subagent", phase: "start", id: id2, link: id2, name: text(update.subagent_type) }];
    case "subagent_finished":
      return finished(update, memory2);
    case "turn_completed":
      return [
        ...update.stop_reason === "cancelled" ? [interruptCalls2(place2)] : [],
        ...completed(update, memory2, agent)
      ];
    default:
      return [];
  }
}
function read5(row, memory2, { agent }) {
  const { update: given, _meta: meta } = object(row.params);
  const update = object(given);
  const id2 = text(update.sessionUpdate === "turn_completed" ? update.prompt_id : object(meta).promptId);
  const begins = !agent && id2 !== void 0 && id2 !== memory2.turn;
  if (begins) memory2.turn = id2;
  const start = begins ? [{ type: "turn", phase: "start", id: id2, background: true }] : [];
  return { events: [...start, ...eventsOf5(update, memory2, agent)] };
}
var reader5 = {
  timeOf: (row) => time(object(object(row.params)._meta).agentTimestampMs),
  read: read5
};

// adapters/grok/index.ts
var AUTOMATIC = /^((task|subagent|workflow)-completed|notifications|goal-summary|goal-classifier-nudge|plan-resume)-/;
var folder5 = (env, home) => text(env.GROK_HOME) ?? `${home}/.grok`;
function agentOf2({ subagentType, subagentId, sessionId }) {
  return subagentType && (subagentId ?? sessionId) === sessionId ? text(sessionId) : void 0;
}
function toolEnded(payload, failure) {
  const { toolUseId, toolName, toolInput, toolResult: toolResult2, error, durationMs } = payload;
  const end = callEnd3(callOf3(toolUseId, toolName, toolInput), toolResult2, error, failure);
  return [{ ...end, agent: agentOf2(payload), durationMs: amount(durationMs) }];
}
function promptEvent(payload, facts) {
  const [id2, agent] = [text(payload.promptId), agentOf2(payload)];
  return id2 ? [agent ? { ...facts, type: "subagent", id: agent } : { ...facts, type: "turn", id: id2, background: true }] : [];
}
function prompted3(payload) {
  const facts = AUTOMATIC.test(String(payload.promptId)) ? { automatic: true } : { content: { prompt: payload.prompt } };
  return promptEvent(payload, { ...facts, phase: "start" });
}
function stopped2(payload) {
  return promptEvent(payload, {
    phase: "end",
    status: "ok",
    provisional: true,
    content: { response: payload.lastAssistantMessage }
  });
}
var hooks = timed({
  UserPromptSubmit: prompted3,
  PostToolUse: toolEnded,
  PostToolUseFailure: (payload) => toolEnded(payload, "error"),
  PermissionDenied: (payload) => toolEnded(payload, "permission_denied"),
  SubagentStart({ subagentId, subagentType }) {
    const id2 = text(subagentId);
    return id2 ? [{ type: "subagent", phase: "start", id: id2, thread: id2, link: id2, name: text(subagentType) }] : [];
  },
  SubagentStop: stopped2,
  Stop: stopped2,
  StopFailure: (payload) => promptEvent(payload, {
    phase: "end",
    status: "error",
    errorType: word(payload.error),
    content: { error: payload.errorDetails }
  }),
  StopCancelled: (payload) => promptEvent(payload, { phase: "end", status: "aborted", details: { "stop.reason": word(payload.reason) } }),
  // A turn's figures leave out its call.
  PostCompact: (payload) => [{ ...COMPACTION, phase: "end", status: "ok", partial: true, agent: agentOf2(payload) }],
  SessionEnd: (payload) => agentOf2(payload) ? [] : [{ type: "session", phase: "end" }]
});
var grok = {
  name: "grok",
  title: "Grok Build",
  prefix: "grok",
  answer: "",
  eventField: "hook_event_name",
  hooks,
  envelope: (payload) => ({
    session: text(payload.sessionId),
    folders: texts(payload.workspaceRoot, payload.cwd),
    transcripts: texts(payload.transcriptPath).map((path2) => ({ path: path2, agent: agentOf2(payload) })),
    maybeThread: agentOf2(payload) !== void 0
  }),
  transcript: { folder: folder5, reader: reader5 },
  setup: (env, home) => ({
    folder: folder5(env, home),
    userFile: `${folder5(env, home)}/hooks/hook-to-otlp.json`,
    projectFile: ".grok/hooks/hook-to-otlp.json",
    projectRoot: "$GROK_WORKSPACE_ROOT",
    notice: "A project's hooks run only once you have trusted it, with /hooks-trust.",
    hooks: Object.fromEntries(Object.keys(hooks).map((event) => [event, {}])),
    entry: (command) => ({ hooks: [{ type: "command", command, timeout: 30 }] }),
    shell: "sh"
  })
};
var grok_default = grok;

// adapters/kiro/setup.ts
function setup6(env, home) {
  const folder8 = text(env.KIRO_HOME) ?? `${home}/.kiro`;
  return {
    folder: folder8,
    userFile: `${folder8}/hooks/hook-to-otlp.json`,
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
    usesCmd: true,
    wasGuarded: true
  };
}

// adapters/kiro/index.ts
var FILE_TOOL2 = /^(fs|read|write|edit)|replace|patch|files?$/i;
function call2(payload, phase) {
  const { tool_input: input, tool_response: response2 } = payload;
  const name2 = text(payload.tool_name);
  const [, mcpServer, ownName = name2 ?? ""] = /^@([^/]+)\/(.+)/.exec(name2 ?? "") ?? [];
  const holdsFile = FILE_TOOL2.test(ownName);
  const [exitStatus] = list(object(response2).result).flatMap((item) => object(item).exit_status ?? []);
  const exitCode = exitCodeIn(String(exitStatus), /^(?:exit (?:status|code): )?(-?\d{1,10})$/);
  const success = exitCode ? false : flag(object(response2).success);
  const hasInput = Object.keys(object(input)).length > 0;
  return [
    {
      type: "tool",
      phase,
      name: name2,
      mcpServer,
      match: [name2],
      distinct: [input, response2],
      exitCode,
      status: success === void 0 ? void 0 : success ? "ok" : "error",
      content: {
        ...hasInput && inputContent(holdsFile, input),
        ...outputContent(holdsFile, response2, success === false)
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
    PreToolUse: (payload) => call2(payload, "start"),
    PostToolUse: (payload) => call2(payload, "end"),
    Stop: ({ assistant_response: response2 }) => [
      { type: "turn", phase: "end", status: "ok", match: "stop", distinct: [response2], content: { response: response2 } }
    ],
    SessionEnd: () => [{ type: "session", phase: "end" }]
  },
  envelope: (payload, env, hook) => ({
    // CLI 2.x with --no-interactive may name no session. Its one prompt then begins one, which its other hooks join.
    session: text(payload.session_id ?? env.KIRO_SESSION_ID) ?? (hook === "UserPromptSubmit" ? crypto.randomUUID() : void 0),
    folders: texts(payload.cwd ?? process.cwd())
  }),
  setup: setup6
};
var kiro_default = kiro;

// adapters/opencode/calls.ts
var stateOf = (part) => object(part.state);
var isDone = (part) => ["completed", "error"].includes(String(stateOf(part).status));
var partsOf2 = ({ parts }, type) => [...parts.values()].filter((part) => part.type === type);
function failureOf2(error) {
  const { name: name2, data } = object(error);
  if (name2 === "MessageAbortedError") return { status: "aborted" };
  return { status: "error", errorType: word(name2), details: { "error.status_code": count(object(data).statusCode) } };
}
function errorTypeOf3(part) {
  const { status: status2, error, output, metadata } = stateOf(part);
  const { exit, interrupted } = object(metadata);
  if (part.tool === "invalid") return "invalid_call";
  if (status2 === "error") {
    if (interrupted === true) return "interrupted";
    return /^The user (rejected permission|has specified a rule)/.test(String(error)) ? "permission_denied" : "error";
  }
  if (exit !== null) return exit ? "error" : void 0;
  const note2 = String(output).slice(-400);
  return note2.includes("User aborted the command") ? "interrupted" : note2.includes("timeout") ? "timeout" : "error";
}
function linesOf({ filediff, files }) {
  const diffs = (filediff ? [filediff] : list(files)).map(object);
  const sum = (key) => total(diffs[0]?.[key], ...diffs.slice(1).map((diff) => diff[key]));
  return lineCounts(sum("additions"), sum("deletions"));
}
function toolCall(part, { place: place2, approvals }) {
  const state = stateOf(part);
  const [input, times] = [object(state.input), object(state.time)];
  const name2 = part.tool === "invalid" ? word(input.tool) ?? "invalid" : text(part.tool);
  const holdsFile = isFileTool2(name2 ?? "");
  const content = inputContent(holdsFile, input);
  const call6 = {
    ...place2,
    type: "tool",
    phase: "start",
    // Some providers number their calls from the start in every reply.
    id: text(part.id),
    callId: text(part.callID),
    name: name2,
    at: time(times.start),
    skill: name2 === "skill" ? word(input.name) : void 0,
    content
  };
  if (!isDone(part)) return [call6];
  const errorType = errorTypeOf3(part);
  const at = time(times.end);
  const end = {
    ...call6,
    phase: "end",
    startedAt: call6.at,
    at,
    status: errorType ? "error" : "ok",
    errorType,
    exitCode: count(object(state.metadata).exit),
    attributes: errorType ? void 0 : linesOf(object(state.metadata)),
    content: { ...content, ...outputContent(holdsFile, state.output ?? state.error, state.status === "error") }
  };
  const { askedAt, answeredAt = at } = approvals.get(part.callID) ?? {};
  if (!askedAt || !answeredAt || !at) return [end];
  const ranMs = Math.max(at - answeredAt, 0);
  return [{ type: "tool", phase: "note", id: call6.id, at: askedAt, approvalAsked: true, ranMs }, end];
}
function usageOf2(tokens2) {
  const { read: read8, write } = object(tokens2.cache);
  const [input, output] = [total(tokens2.input, read8, write), total(tokens2.output, tokens2.reasoning)];
  const parts = { cacheRead: count(read8), cacheWrite: count(write), reasoning: count(tokens2.reasoning) };
  return input || output ? { input, output, ...parts } : void 0;
}
function lastOutputAt({ parts }) {
  const outputs = [...parts.values()].filter(({ type }) => type !== "step-finish");
  const times = outputs.map((part) => time(object(part.time).end ?? object(stateOf(part).time).start) ?? 0);
  return Math.max(0, ...times) || void 0;
}
function costOf(message3) {
  const steps = partsOf2(message3, "step-finish");
  return (steps.length > 0 ? steps : [message3.info]).reduce((sum, { cost: cost3 }) => sum + (amount(cost3) ?? 0), 0) || void 0;
}
function modelCall3(message3) {
  const { info, place: place2, requestedAt, triedAt, firstOutputAt, retries, windowTokens } = message3;
  const { created, completed: completed2 } = object(info.time);
  const startedAt = requestedAt ?? time(created);
  const call6 = {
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
  if (!completed2) return call6;
  const outcome2 = info.error ? failureOf2(info.error) : { status: "ok" };
  const said = (type) => texts(...partsOf2(message3, type).map((part) => part.text)).join("\n");
  return {
    ...call6,
    ...outcome2,
    phase: "end",
    at: lastOutputAt(message3) ?? time(completed2),
    usage: usageOf2(object(info.tokens)),
    windowTokens,
    attributes: timingOf(retries, triedAt, firstOutputAt),
    costUsd: costOf(message3),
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
var pluginText2 = (app2, paths) => String.raw`${streamText(app2, paths)}
const EVENTS = /^(session\.(created|updated|idle|error)|message\.(part\.)?updated|permission\.(asked|replied))$/;
const PARTS = ['step-start', 'step-finish', 'text', 'reasoning', 'tool'];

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
  if (properties.status?.type === 'retry') return { type, properties: { ...properties, status: { type: 'retry' } } };
  if (!EVENTS.test(type)) return undefined;
  const { info, part, error } = properties;
  if (info?.role === 'user' || (part && (!PARTS.includes(part.type) || isShellChunk(part)))) return undefined;
  return { type, properties: { ...properties, error: bare(error), info: info && { ...info, error: bare(info.error) } } };
}

export const HookToOtlp = async ({ directory }) => {
  const { send, close } = openStream(directory, { directory }) ?? {};
  if (!send) return {};
  return {
    event: quietly(({ event }) => (event = chosen(event)) && send('event', { event })),
    'chat.message': quietly((_, { message, parts }) =>
      send('chat.message', { output: { message, parts: parts.filter(({ type }) => type === 'text') } }, true),
    ),
    // The rest of this input holds the provider's key.
    'chat.params': quietly(({ sessionID, agent, model }) =>
      send('chat.params', { input: { sessionID, agent, model: { limit: model?.limit } } }),
    ),
    dispose: quietly(close),
  };
};
`;

// adapters/opencode/setup.ts
function setupOf(app2, env, home) {
  const folder8 = `${text(env.XDG_CONFIG_HOME) ?? `${home}/.config`}/${app2}`;
  return {
    folder: folder8,
    // A .mjs file is passed over.
    userFile: `${folder8}/plugins/hook-to-otlp.js`,
    projectFile: `.${app2}/plugins/hook-to-otlp.js`,
    notice: "With any plugin, it fetches a package when it starts. Offline, set npm_config_offline=true.",
    plugin: (paths) => pluginText2(app2, paths)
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
function prompted4(payload) {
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
function requested(payload) {
  const { agent, model } = object(payload.input);
  const at = time(payload.at);
  for (const message3 of chatIn(payload).messages.values()) {
    if (message3.info.agent !== agent || isComplete(message3)) continue;
    if (at && message3.failedAt) message3.retries = oneMoreRetry(message3.retries, at - message3.failedAt);
    message3.requestedAt ??= at;
    const windowTokens = count(object(object(model).limit).context) || void 0;
    Object.assign(message3, { windowTokens, triedAt: at, failedAt: void 0, firstOutputAt: void 0 });
  }
  return [];
}
function answered(chat, prompts, at, provisional) {
  return prompts.map((id2) => ({ ...workOf(chat, id2), phase: "end", status: "ok", at, provisional }));
}
function forgetIfOver(chat, message3) {
  if (isComplete(message3) && partsOf2(message3, "tool").every(isDone)) chat.messages.delete(message3.info.id);
}
function messageBegan(chat, info) {
  const earlier = chat.prompts.splice(0, Math.max(chat.prompts.indexOf(String(info.parentID)), 0));
  const place2 = { [chat.info.parentID ? "agent" : "turn"]: chat.prompts[0] };
  chat.messages.set(info.id, { info, place: place2, parts: /* @__PURE__ */ new Map(), approvals: /* @__PURE__ */ new Map() });
  return answered(chat, earlier, time(object(info.time).created));
}
function messageUpdated(chat, info) {
  const message3 = chat.messages.get(info.id);
  const completed2 = time(object(info.time).completed);
  if (!message3) return info.role === "assistant" && !completed2 ? messageBegan(chat, info) : [];
  message3.info = info;
  if (!completed2) return [];
  chat.lastAt = completed2;
  forgetIfOver(chat, message3);
  if (!info.error && partsOf2(message3, "step-start").length === 0) return [];
  const call6 = modelCall3(message3);
  const prompt = call6.turn ?? call6.agent;
  const outcome2 = info.error ? failureOf2(info.error) : {};
  const content = { response: info.summary === true ? void 0 : call6.content?.response };
  return prompt ? [call6, { ...workOf(chat, prompt), ...outcome2, phase: "update", at: completed2, content }] : [call6];
}
function partUpdated(chat, part, at) {
  const message3 = chat.messages.get(part.messageID);
  if (!message3 || part.synthetic) return [];
  const before = message3.parts.get(part.id) ?? {};
  message3.parts.set(part.id, part);
  forgetIfOver(chat, message3);
  if (part.type === "step-start") return [modelCall3(message3)];
  if (part.type !== "step-finish") message3.firstOutputAt ??= at;
  const { status: status2, metadata } = stateOf(part);
  const child = object(metadata).sessionId;
  if (child) chatOf(child).spawnedBy = text(part.id);
  return part.type === "tool" && status2 !== "pending" && status2 !== stateOf(before).status ? toolCall(part, message3) : [];
}
function idle(chat, at) {
  const isEarly = ![...chat.messages.values()].every(isComplete);
  return answered(chat, isEarly ? chat.prompts : chat.prompts.splice(0), at, isEarly);
}
function failed2(chat, error, at) {
  if (object(error).name === "ContextOverflowError") return [];
  return chat.prompts.map((id2) => ({ ...workOf(chat, id2), ...failureOf2(error), phase: "update", at }));
}
function permission(chat, { id: id2, requestID, tool: tool2 }, at) {
  const { messageID, callID } = object(requestID ? chat.questions.get(requestID) : tool2);
  if (requestID) chat.questions.delete(requestID);
  else chat.questions.set(id2, tool2);
  const approvals = chat.messages.get(messageID)?.approvals;
  approvals?.set(callID, { askedAt: approvals.get(callID)?.askedAt ?? at, answeredAt: requestID ? at : void 0 });
  return [];
}
function described(chat, info, at) {
  const isTitled = info.title !== chat.info.title && !info.parentID && !/^New session - \d/.test(String(info.title));
  chat.info = info;
  return isTitled ? [{ type: "session", phase: "update", at, content: { title: info.title } }] : [];
}
function onBus(payload) {
  const chat = chatIn(payload);
  const properties = propertiesOf(payload);
  const at = time(payload.at) ?? chat.lastAt;
  switch (object(payload.event).type) {
    case "session.created":
    case "session.updated":
      return described(chat, object(properties.info), at);
    case "session.status":
      if (object(properties.status).type === "retry")
        for (const message3 of chat.messages.values()) message3.failedAt = at;
      return [];
    case "message.updated":
      return messageUpdated(chat, object(properties.info));
    case "message.part.updated":
      return partUpdated(chat, object(properties.part), at);
    case "permission.asked":
    case "permission.replied":
      return permission(chat, properties, at);
    case "session.error":
      return failed2(chat, properties.error, at);
    case "session.idle":
      return idle(chat, at);
    default:
      return [];
  }
}
var shared = {
  answer: "",
  eventField: "hook_event_name",
  hooks: {
    init(payload) {
      directory = payload.directory;
      return [];
    },
    "chat.message": prompted4,
    "chat.params": requested,
    event: onBus
  },
  envelope(payload) {
    const { id: id2, info } = rootOf(chatIn(payload));
    return {
      session: id2,
      folders: texts(info.directory, directory),
      resource: { "coding_agent.app.version": word(info.version) }
    };
  }
};
function named(name2, title) {
  return { ...shared, name: name2, title, prefix: name2, setup: (env, home) => setupOf(name2, env, home) };
}
var kilo = named("kilo", "Kilo");
var opencode_default = named("opencode", "OpenCode");

// adapters/pi/calls.ts
function callOf4(reply2, id2, given) {
  const [callId, name2] = [text(id2), text(given) ?? "Unknown tool"];
  return { type: "tool", id: `${reply2}:${callId}`, callId, name: name2, mcpServer: mcpServerOf(name2) };
}
function callStart3(reply2, { id: id2, name: name2, arguments: input }) {
  const call6 = callOf4(reply2, id2, name2);
  const skill = name2 === "read" ? skillIn(object(input).path, "path") : void 0;
  return { ...call6, phase: "start", skill, content: inputContent(isFileTool2(call6.name), input) };
}
function failureOf3(output = "") {
  const last = output.slice(output.lastIndexOf("\n") + 1);
  if (/^(Command|Operation) aborted$/.test(last)) return { errorType: "interrupted" };
  if (last.startsWith("Command timed out after")) return { errorType: "timeout" };
  if (/^(Tool \S+ not found|Validation failed for tool)/.test(output)) return { errorType: "invalid_call" };
  return { errorType: "error", exitCode: exitCodeIn(last, /^Command exited with code (\d{1,10})$/) };
}
function linesOf2(diff) {
  return diff ? lineCounts(diff.match(/^\+ *\d/gm)?.length ?? 0, diff.match(/^- *\d/gm)?.length ?? 0) : void 0;
}
function callEnd4(reply2, result) {
  const { toolCallId, toolName, isError, content, details, durationMs } = result;
  const output = prose(content);
  const lines2 = toolName === "edit" ? linesOf2(text(object(details).diff)) : void 0;
  const call6 = { ...callOf4(reply2, toolCallId, toolName), durationMs: amount(durationMs) };
  return ended(call6, { output, lines: lines2, ...isError ? failureOf3(output) : {} });
}
function spending(given) {
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, cost: cost3 } = object(given);
  const usage2 = {
    input: total(input, cacheRead, cacheWrite),
    output: count(output),
    cacheRead: count(cacheRead),
    cacheWrite: count(cacheWrite),
    reasoning: count(reasoning)
  };
  const attributes2 = { "coding_agent.usage.cache_write_1h_tokens": count(cacheWrite1h) || void 0 };
  return usage2.input || usage2.output ? { usage: usage2, costUsd: amount(object(cost3).total) || void 0, attributes: attributes2 } : void 0;
}

// adapters/pi/entries.ts
function withoutBlocks(prompt, tag) {
  const [start, end] = [prompt.indexOf(`<${tag} name="`), prompt.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? prompt : prompt.slice(0, start) + prompt.slice(end + tag.length + 3).trimStart();
}
function settle(memory2, facts) {
  const end = memory2.turn ? [turnEvent(memory2, "end", { ...memory2.pending, ...facts })] : [];
  memory2.turn = memory2.pending = memory2.retries = void 0;
  return end;
}
function prompted5(id2, message3, memory2) {
  const whole2 = prose(message3.content) ?? "";
  const prompt = withoutBlocks(withoutBlocks(whole2, "skill"), "file");
  const isSteering = (time(message3.timestamp) ?? Infinity) <= (memory2.lastAt ?? 0);
  if (memory2.turn && !memory2.pending && isSteering) return [joinTurn(memory2, prompt)];
  const earlier = memory2.pending ? settle(memory2) : [];
  memory2.retries = void 0;
  return [...earlier, { ...beginTurn(memory2, id2, prompt), skill: word(/^<skill name="([^"]*)"/.exec(whole2)?.[1]) }];
}
function replied2(id2, message3, at, memory2, live) {
  const { stopReason, errorMessage: error } = message3;
  const startedAt = time(message3.timestamp);
  const events = memory2.turn ? [] : [{ ...beginTurn(memory2, id2), startedAt }];
  const { turn: turn2, pending } = memory2;
  if (pending?.status === "error") memory2.retries = oneMoreRetry(memory2.retries, (startedAt ?? 0) - (pending.at ?? 0));
  Object.assign(memory2, { reply: id2, pending: void 0 });
  const status2 = stopReason === "error" || stopReason === "aborted" ? stopReason : "ok";
  const blocks = list(message3.content).map(object);
  const asked = blocks.filter(({ type }) => type === "toolCall" && status2 === "ok");
  const calls = asked.map((block) => ({ ...callStart3(id2, block), turn: turn2 }));
  const [response2, thinking] = [prose(blocks), texts(...blocks.map((block) => block.thinking)).join("\n")];
  const spent = spending(message3.usage);
  const model = text(message3.model);
  if (spent || status2 === "ok") {
    const shown = calls.map((call6) => ({ ...call6, id: call6.callId }));
    events.push({
      ...spent,
      type: "llm",
      phase: "end",
      id: id2,
      turn: turn2,
      callId: text(message3.responseId) ?? "",
      model,
      provider: text(message3.provider),
      status: status2,
      startedAt,
      windowTokens: count(live.windowTokens),
      attributes: { ...spent?.attributes, ...timingOf(memory2.retries, startedAt, time(live.firstOutputAt)) },
      details: { stop_reason: word(stopReason) },
      content: replyContent(response2, thinking, shown)
    });
    memory2.retries = void 0;
  }
  if (calls.length > 0) return [...events, ...calls];
  const ending = { status: status2, model, content: { response: response2 } };
  if (stopReason === "stop" || status2 === "aborted") return [...events, ...settle(memory2, ending)];
  memory2.pending = { status: status2, at };
  return [...events, turnEvent(memory2, "end", { ...ending, provisional: true, content: { response: response2, error } })];
}
function sideCall(id2, holder, name2, { turn: turn2 }) {
  const spent = spending(holder.usage);
  const [model, provider] = [text(holder.model), text(holder.provider)];
  return spent ? [{ ...spent, type: "llm", phase: "end", id: id2, callId: "", turn: turn2, name: name2, model, provider, status: "ok" }] : [];
}
function resulted2(id2, message3, memory2) {
  const { reply: reply2, turn: turn2 } = memory2;
  const nested = list(object(message3.nestedCalls).calls).map(object).flatMap((call6) => {
    const { id: toolCallId, name: toolName, status: status2, error: content, durationMs } = call6;
    const end = callEnd4(reply2, { toolCallId, toolName, isError: status2 === "error", content, durationMs });
    return status2 === "unfinished" ? [callStart3(reply2, call6)] : [callStart3(reply2, call6), end];
  });
  const calls = [...nested, callEnd4(reply2, message3)].map((call6) => ({ ...call6, turn: turn2 }));
  return [...calls, ...sideCall(id2, message3, "Tool usage", memory2)];
}
function eventsOf6(entry, memory2, live = {}) {
  const id2 = text(entry.id ?? entry.timestamp);
  const at = time(entry.timestamp);
  const message3 = object(entry.message);
  if (entry.type === "session_info") return [{ type: "session", phase: "update", content: { title: entry.name } }];
  if (entry.type === "compaction") {
    const [call6] = sideCall(id2, entry, COMPACTION.name, memory2);
    return [call6 ?? { ...COMPACTION, phase: "end", id: id2, turn: memory2.turn, status: "ok", partial: true }];
  }
  if (entry.type !== "message") return sideCall(id2, entry, word(entry.kind ?? entry.type), memory2);
  if (message3.role === "user") return prompted5(id2, message3, memory2);
  if (message3.role !== "assistant" && message3.role !== "toolResult") return [];
  memory2.lastAt = at;
  return message3.role === "assistant" ? replied2(id2, message3, at, memory2, live) : resulted2(id2, message3, memory2);
}
var reader6 = {
  timeOf: (row) => time(row.timestamp),
  read(row, memory2, _file, at = 0) {
    if (row.type !== "session") return { events: at < (memory2.forkedAt ?? 0) ? [] : eventsOf6(row, memory2) };
    if (row.parentSession) memory2.forkedAt = at;
    return { events: [], session: text(row.id), folders: texts(row.cwd) };
  }
};

// adapters/pi/extension.ts
var extensionText = (paths) => `${streamText("pi", paths)}
export default function (pi) {
  let stream, entriesSent, firstOutputAt;

  // Pi adds a message to the session after that message's own events, so each event first passes on what is new.
  const on = (name, pass) =>
    pi.on(name, quietly((event, { sessionManager, model }) => {
      if (!stream) return;
      const entries = sessionManager.getEntries().slice(entriesSent);
      entriesSent += entries.length;
      for (const entry of entries) {
        const role = entry.message?.role;
        if (role === 'system' || entry.type === 'custom') continue;
        stream.send('entry', { entry, firstOutputAt, windowTokens: model?.contextWindow }, role === 'user');
      }
      return pass?.(event);
    }));

  pi.on('session_start', quietly((_, { sessionManager, cwd }) => {
    const session = sessionManager.getSessionId();
    stream ??= openStream(session, { session, cwd, title: sessionManager.getSessionName() });
    entriesSent = sessionManager.getEntries().length;
  }));
  pi.on('message_update', () => void (firstOutputAt ??= Date.now()));
  on('before_provider_request', () => (firstOutputAt = undefined));
  for (const name of ['turn_end', 'session_compact', 'session_tree', 'session_info_changed']) on(name);
  for (const name of ['tool_execution_start', 'tool_execution_end', 'agent_settled']) {
    on(name, (event) => stream.send(name, event));
  }
  on('session_shutdown', async () => {
    stream.send('session_shutdown');
    await stream.close();
    stream = undefined;
  });
}
`;

// adapters/pi/index.ts
var opening2 = {};
var memory = {};
var inputs = /* @__PURE__ */ new Map();
var folder6 = (env, home) => text(env.PI_CODING_AGENT_DIR)?.replace(/^~(?=$|[\\/])/, () => home) ?? `${home}/.pi/agent`;
function added(payload) {
  const entry = object(payload.entry);
  const events = eventsOf6(entry, memory, payload).filter(({ type }) => type !== "tool");
  return events.map((event) => ({
    at: time(entry.timestamp),
    ...event,
    // Pi will say when it has given up.
    ...event.provisional && { phase: "update", status: void 0 }
  }));
}
function started({ toolCallId: id2, toolName: name2, args: args2, at }) {
  const start = { ...callStart3(memory.reply, { id: id2, name: name2, arguments: args2 }), turn: memory.turn, at: time(at) };
  inputs.set(id2, start.content);
  return [start];
}
function ended2(payload) {
  const end = callEnd4(memory.reply, { ...object(payload.result), ...payload });
  const content = { ...inputs.get(payload.toolCallId), ...end.content };
  inputs.delete(payload.toolCallId);
  return [{ ...end, turn: memory.turn, at: time(payload.at), content }];
}
var pi = {
  name: "pi",
  title: "Pi",
  prefix: "pi",
  answer: "",
  eventField: "type",
  hooks: {
    init(payload) {
      [opening2, memory] = [payload, {}];
      const { title, at } = payload;
      return title ? [{ type: "session", phase: "update", at: time(at), content: { title } }] : [];
    },
    entry: added,
    tool_execution_start: started,
    tool_execution_end: ended2,
    agent_settled: ({ aborted, at }) => settle(memory, { status: aborted ? "aborted" : memory.pending?.status ?? "ok", at: time(at) }),
    // Before 0.80.4 nothing says that Pi has given up on a failed reply.
    session_shutdown: () => memory.pending ? settle(memory) : []
  },
  envelope(payload, _env, hook) {
    const { session: session2, cwd } = hook === "init" ? payload : opening2;
    return { session: text(session2), folders: texts(cwd) };
  },
  transcript: {
    folder: folder6,
    reader: reader6,
    importOnly: true,
    history: { folders: ["sessions"], identify: (path2) => path2.endsWith(".jsonl") ? { file: { path: path2 } } : void 0 }
  },
  setup: (env, home) => ({
    folder: folder6(env, home),
    userFile: `${folder6(env, home)}/extensions/hook-to-otlp.js`,
    projectFile: ".pi/extensions/hook-to-otlp.js",
    plugin: extensionText
  })
};
var pi_default = pi;

// adapters/qwen/setup.ts
function folder7(env, home) {
  return text(env.QWEN_HOME) ?? `${home}/.qwen`;
}
function setup7(env, home) {
  return {
    folder: folder7(env, home),
    userFile: `${folder7(env, home)}/settings.json`,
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
    entry: (command, _extra, { syntax }) => ({
      // Left to itself on Windows it may use cmd.exe, and garbles any quotes on the way there.
      hooks: [{ type: "command", command, timeout: 3e4, ...syntax === "powershell" && { shell: syntax } }]
    }),
    shell: "bash",
    diagnose: (installed) => switchedOff(installed, folder7(env, home), ".qwen", "disableAllHooks", true)
  };
}

// adapters/qwen/transcript.ts
var PROVIDERS = /* @__PURE__ */ new Map([
  ["gemini", "gcp.gemini"],
  ["vertex-ai", "gcp.vertex_ai"],
  ["qwen-oauth", "qwen"]
]);
var MAIN_PROMPT_ID = /########|^[\da-f]+$/;
var MAY_BE_RETRIED = /context|token|too (long|large)|quota/i;
function agentOf3(event, memory2) {
  const id2 = /^[^#]*#([^#]+)#\d+$/.exec(text(event.prompt_id) ?? "")?.[1];
  if (!id2 || id2.startsWith("managed-")) return void 0;
  if (event.subagent_id || event.call_id) return id2;
  const [only, another] = memory2.calls?.filter(({ name: name2 }) => name2 === "agent") ?? [];
  return only && !another ? `${id2.replace(/-[^-]*$/, "")}-${only.id}` : void 0;
}
function failureOf4(status2, errorType, hasRun) {
  if (status2 === "success") return void 0;
  if (errorType === "execution_denied") return "permission_denied";
  if (status2 === "cancelled") return hasRun ? "interrupted" : "permission_denied";
  return errorType === "tool_not_registered" || errorType === "invalid_tool_params" ? "invalid_call" : "error";
}
function modelCall4(event, retries) {
  const login = word(event.auth_type);
  const leavesOutThoughts = total(event.input_token_count, event.output_token_count, event.thoughts_token_count) === event.total_token_count;
  return {
    type: "llm",
    phase: "end",
    callId: text(event.response_id) ?? "",
    model: text(event.model),
    provider: PROVIDERS.get(login ?? "") ?? login,
    attributes: { ...timingOf(retries), "coding_agent.time_to_first_token_ms": amount(event.ttft_ms) },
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
function apiError(event, memory2) {
  const status2 = count(event.status_code);
  const isFinal = [400, 401, 403, 404].includes(status2 ?? 0) && !MAY_BE_RETRIED.test(text(event.error_message) ?? "");
  const why = { details: { "api_error.status": status2 }, content: { error: event.error_message } };
  return turnEvent(memory2, "end", {
    ...isFinal && why,
    status: "error",
    errorType: word(event.error_type),
    provisional: !isFinal
  });
}
function mainTelemetry(id2, kind, event, memory2) {
  if (kind !== "api_response" && kind !== "api_error") return [];
  const begun = memory2.answered ? [beginTurn(memory2, id2)] : [];
  const at = time(event["event.timestamp"]) ?? 0;
  const triedAt = at - (amount(event.duration_ms) ?? 0);
  memory2.retries = memory2.failedAt ? oneMoreRetry(memory2.retries, triedAt - memory2.failedAt) : void 0;
  memory2.failedAt = kind === "api_error" ? at : void 0;
  if (kind === "api_error") return [...begun, apiError(event, memory2)];
  memory2.reply = id2;
  return [...begun, { ...modelCall4(event, memory2.retries), id: id2, turn: memory2.turn }];
}
function telemetry(id2, event, memory2) {
  const kind = String(event["event.name"]).replace("qwen-code.", "");
  const promptId = text(event.prompt_id) ?? "";
  if (MAIN_PROMPT_ID.test(promptId) && !event.subagent_name) return mainTelemetry(id2, kind, event, memory2);
  const agent = agentOf3(event, memory2);
  const place2 = agent || !memory2.answered ? turnOrAgent2(memory2, agent) : {};
  if (kind === "api_response") {
    const call7 = { ...modelCall4(event), ...place2, id: id2, content: { response: event.response_text } };
    const name2 = text(event.subagent_type ?? event.subagent_name);
    const spawnedBy = memory2.calls?.find((each) => agent === `${name2}-${each.id}`)?.id;
    return spawnedBy ? [{ type: "subagent", phase: "update", id: agent, name: name2, spawnedBy, turn: memory2.turn }, call7] : [call7];
  }
  if (kind !== "tool_call" || promptId.includes("#managed-")) return [];
  const call6 = { ...callOf(event.function_name, event.function_args), ...place2, id: text(event.call_id) ?? id2 };
  const errorType = failureOf4(event.status, event.error_type, event.execution_status !== "not_started");
  const startedAt = (time(event["event.timestamp"]) ?? NaN) - (amount(event.duration_ms) ?? 0) || void 0;
  const result = { output: event.error, errorType, lines: editedLines(event.metadata) };
  return [ended({ ...call6, startedAt, callId: text(event.call_id) ?? "" }, result)];
}
function taskOf2({ id: id2, name: name2, content }) {
  const { prompt, subagent_type: type = "general-purpose" } = object(content?.toolInput);
  return name2 === "agent" ? [{ type: "subagent", phase: "note", id: `${type}-${id2}`, content: { prompt } }] : [];
}
function assistant(row, parts, memory2) {
  const { turn: turn2, reply: id2 } = memory2;
  const calls = parts.map((part) => object(part.functionCall)).filter((call6) => text(call6.id)).map((call6) => ({ ...callOf(call6.name, call6.args), id: text(call6.id), turn: turn2 }));
  const response2 = prose(parts.filter(({ thought }) => !thought));
  const content = replyContent(response2, prose(parts.filter(({ thought }) => thought)), calls);
  const windowTokens = count(row.contextWindowSize);
  const reply2 = id2 ? [{ type: "llm", phase: "update", id: id2, turn: turn2, windowTokens, content }] : [];
  memory2.reply = void 0;
  memory2.answered = calls.length === 0;
  const starts = calls.flatMap((call6) => [beginCall(memory2, call6, time(row.timestamp)), ...taskOf2(call6)]);
  if (!memory2.answered) return [...reply2, ...starts];
  return [...reply2, turnEvent(memory2, "end", { status: "ok", model: text(row.model), content: { response: response2 } })];
}
function subagentEnd(id2, status2, response2) {
  return { type: "subagent", phase: "end", id: id2, status: statusOf(status2) ?? "error", content: { response: response2 } };
}
function subagentOf2({ id: spawnedBy }, display, { turn: turn2 }) {
  const { type, subagentName, taskPrompt: prompt, status: status2, result } = display;
  const name2 = text(subagentName);
  if (type !== "task_execution" || !name2) return [];
  const id2 = `${name2}-${spawnedBy}`;
  const known = { type: "subagent", phase: "update", id: id2, name: name2, spawnedBy, turn: turn2, content: { prompt } };
  return status2 === "background" ? [known] : [known, subagentEnd(id2, status2, result)];
}
function noticed(notice, memory2) {
  const field2 = (name2) => notice.split(`<${name2}>`, 2)[1]?.split(`</${name2}>`, 1)[0];
  const id2 = word(field2("task-id"));
  if (field2("kind") === "shell") {
    const exitCode = exitCodeIn(field2("exit-code") ?? field2("result"), /^(?:exited with code )?(-?\d{1,10})$/);
    const errorType = field2("status") === "failed" ? "error" : void 0;
    return endShell(memory2, id2, { errorType, exitCode });
  }
  return id2?.endsWith(`-${field2("tool-use-id")}`) ? [subagentEnd(id2, field2("status"), field2("result"))] : [];
}
function toolResult({ callId, status: status2, errorType, executionStatus, resultDisplay }, parts, memory2) {
  const call6 = takeCall(memory2, callId);
  if (!call6) return [];
  const { output, error } = object(object(parts[0]?.functionResponse).response);
  const result = resultOf(call6.name, output ?? error, resultDisplay);
  const failure = failureOf4(status2, errorType, executionStatus !== "not_started") ?? result.errorType;
  const end = ended({ ...call6, turn: memory2.turn }, { ...result, errorType: failure });
  keepShell(memory2, { ...call6, turn: memory2.turn }, result.shell);
  const events = [...subagentOf2(call6, object(resultDisplay), memory2), end];
  return executionStatus === "cancelled" ? [...events, turnEvent(memory2, "end", { status: "aborted" })] : events;
}
function eventsOf7(row, memory2) {
  const id2 = text(row.uuid);
  const parts = list(object(row.message).parts).map(object);
  const { uiEvent, customTitle: title } = object(row.systemPayload);
  if (row.subtype === "ui_telemetry") return telemetry(id2, object(uiEvent), memory2);
  if (row.subtype === "custom_title") return [{ type: "session", phase: "update", content: { title } }];
  if (row.subtype === "chat_compression") return [{ ...COMPACTION, phase: "end", id: id2, status: "ok" }];
  if (row.type === "assistant") return assistant(row, parts, memory2);
  if (row.type === "tool_result") return toolResult(object(row.toolCallResult), parts, memory2);
  if (row.type !== "user") return [];
  memory2.failedAt = void 0;
  if (!row.subtype) return [beginTurn(memory2, id2, typedPrompt(parts) ?? "")];
  const notices = row.subtype === "notification" ? prose(parts)?.split("</task-notification>") ?? [] : [];
  const ends = notices.flatMap((notice) => noticed(notice, memory2));
  if (memory2.answered) return [...ends, beginTurn(memory2, id2)];
  return row.subtype === "mid_turn_user_message" ? [joinTurn(memory2, typedPrompt(parts))] : ends;
}
function read6(row, memory2) {
  const events = row.forkedFrom ? [] : eventsOf7(row, memory2);
  const resource = { "coding_agent.app.version": word(row.version) };
  const repo = row.gitBranch ? { branch: text(row.gitBranch) } : void 0;
  return { events, resource, repo, session: text(row.sessionId), folders: texts(row.cwd) };
}
var reader7 = {
  countsAllTokens: true,
  worksAfterStop: true,
  timeOf: (row) => time(row.timestamp),
  read: read6
};
var transcript_default5 = reader7;

// adapters/qwen/index.ts
function call3(payload) {
  const id2 = text(payload.tool_call_id);
  const start = callOf(payload.tool_name, payload.tool_input, text(payload.agent_id));
  return { ...start, id: id2 ?? text(payload.tool_use_id), standIn: !id2, durationMs: amount(payload.duration_ms) };
}
function callEnd5(payload, errorType) {
  const start = call3(payload);
  const { llmContent = payload.error, returnDisplay } = object(payload.tool_response);
  const result = resultOf(start.name, llmContent, returnDisplay);
  return [ended(start, { ...result, errorType: errorType ?? result.errorType })];
}
function prompted6({ prompt, submitted_prompt: typed, prompt_id, agent_id }) {
  if (agent_id || !text(typed ?? prompt)) return [];
  const isTyped = typed !== void 0 || !prompt_id;
  const content = isTyped ? { prompt: typedPrompt(typed ?? prompt) } : void 0;
  return [{ type: "turn", phase: isTyped ? "start" : "update", background: true, content }];
}
function stopped3(payload) {
  const details = { permission_mode: word(payload.permission_mode) };
  return { phase: "end", status: "ok", details, content: { response: payload.last_assistant_message } };
}
function subagent4(payload, facts) {
  const [id2, name2] = [text(payload.agent_id), text(payload.agent_type)];
  const spawnedBy = payload.prompt_id && id2?.startsWith(`${name2}-`) ? id2.slice(`${name2}-`.length) : void 0;
  return id2 ? [{ ...facts, type: "subagent", id: id2, name: name2, spawnedBy }] : [];
}
function ifUsers(read8) {
  return (payload) => text(payload.agent_id)?.startsWith("managed-") ? [] : read8(payload);
}
var history5 = {
  folders: ["projects"],
  identify(path2) {
    const session2 = /[\\/]chats[\\/](?:archive[\\/])?([\w-]+)\.jsonl$/.exec(path2)?.[1];
    return session2 ? { session: session2, file: { path: path2 } } : void 0;
  }
};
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
    SessionEnd: sessionEnded,
    UserPromptSubmit: prompted6,
    PreToolUse: ifUsers((payload) => [{ ...call3(payload), phase: "start" }]),
    PostToolUse: ifUsers(callEnd5),
    PostToolUseFailure: ifUsers((payload) => callEnd5(payload, payload.is_interrupt === true ? "interrupted" : "error")),
    SubagentStart: (payload) => subagent4(payload, { phase: "start" }),
    // Rows are written in the background, and can come after these hooks. A subagent with a file of its own has no
    // turn that waits for them.
    SubagentStop: (payload) => subagent4(payload, {
      ...stopped3(payload),
      provisional: payload.agent_transcript_path !== payload.transcript_path
    }),
    Stop: (payload) => [{ ...stopped3(payload), type: "turn", provisional: true }],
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
    folder: (env, home) => text(env.QWEN_RUNTIME_DIR) ?? folder7(env, home),
    reader: transcript_default5,
    history: history5
  },
  setup: setup7
};
var qwen_default = qwen;

// adapters/windsurf/setup.ts
var TOOLS = ["read_code", "write_code", "run_command", "mcp_tool_use"];
function setup8(_env, home) {
  return {
    folder: `${home}/.codeium/windsurf`,
    userFile: `${home}/.codeium/windsurf/hooks.json`,
    projectFile: ".windsurf/hooks.json",
    hooks: Object.fromEntries(
      ["pre_user_prompt", ...TOOLS.map((tool2) => `post_${tool2}`), "post_cascade_response"].map((name2) => [name2, {}])
    ),
    entry: (command, _extra, { syntax, sh, powershell }) => ({
      command: syntax === "powershell" ? sh : command,
      powershell,
      show_output: false
    }),
    shell: "bash",
    notice: "Only builds with Cascade run these hooks. Devin Desktop, as Windsurf is now called, dropped it in 3.9.19.",
    wasGuarded: true
  };
}

// adapters/windsurf/index.ts
function turn(payload, phase, content) {
  const model = payload.model_name === "Unknown" ? void 0 : text(payload.model_name);
  return [{ type: "turn", phase, id: text(payload.execution_id), at: time(payload.timestamp), model, content }];
}
function call4(payload, tool2, phase) {
  const { mcp_result: result, ...info } = object(payload.tool_info);
  const isMcp = tool2 === "mcp_tool_use";
  const name2 = isMcp ? text(info.mcp_tool_name) : tool2;
  const input = isMcp ? info.mcp_tool_arguments : info;
  const holdsFile = isMcp ? isMcpFileTool(name2 ?? "") : tool2 !== "run_command";
  return [
    {
      type: "tool",
      phase,
      name: name2,
      turn: text(payload.execution_id),
      at: time(payload.timestamp),
      match: [tool2, payload.execution_id, info],
      distinct: [result],
      mcpServer: text(info.mcp_server_name),
      skill: tool2 === "read_code" ? skillIn(info.file_path, "path") : skillIn(info.command_line, "command"),
      content: { ...inputContent(holdsFile, input), ...outputContent(holdsFile, result) }
    }
  ];
}
function foldersOf(payload) {
  const { cwd, file_path: file, edits } = object(payload.tool_info);
  return texts(process.cwd(), cwd, edits && text(file)?.replace(/[\\/][^\\/]*$/, ""));
}
var hooks2 = {
  pre_user_prompt: (payload) => turn(payload, "start", { prompt: object(payload.tool_info).user_prompt }),
  post_cascade_response: (payload) => turn(payload, "end", { response: object(payload.tool_info).response })
};
for (const tool2 of TOOLS) {
  hooks2[`pre_${tool2}`] = (payload) => call4(payload, tool2, "start");
  hooks2[`post_${tool2}`] = (payload) => call4(payload, tool2, "end");
}
var windsurf = {
  name: "windsurf",
  title: "Windsurf",
  prefix: "windsurf",
  answer: "",
  eventField: "agent_action_name",
  hooks: hooks2,
  envelope: (payload) => ({ session: text(payload.trajectory_id), folders: foldersOf(payload) }),
  setup: setup8
};
var windsurf_default = windsurf;

// adapters/index.ts
var APPS = Object.values(all_exports);
var appNames = APPS.map(({ name: name2 }) => name2);
function findApp(name2) {
  return APPS.find((app2) => app2.name === name2.toLowerCase());
}

// package.json
var name = "hook-to-otlp";
var version = "0.2.0";

// lib/system/node.ts
var fs = process.getBuiltinModule?.("node:fs");
var path = process.getBuiltinModule?.("node:path");
var IS_WINDOWS = process.platform === "win32";
var ACCOUNT_VARIABLES = /^(HOME|USER(NAME|PROFILE|DOMAIN)?|LOGNAME|TMPDIR|TE?MP|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|(LOCAL)?APPDATA|SYSTEM(ROOT|DRIVE)|PROGRAM(DATA|FILES)|WINDIR|COMSPEC|PATHEXT)$/i;
function variablesNamed(env, pattern) {
  const names = Object.keys(env).filter((name2) => pattern.test(name2) && env[name2]);
  return Object.fromEntries(names.sort().map((name2) => [name2, env[name2]]));
}
function accountVariables(env) {
  return variablesNamed(env, ACCOUNT_VARIABLES);
}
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

// lib/privacy/own-patterns.ts
var OTHER_DIALECT = /\[:[a-z]+:\]|(?<!\\)\\[AzZhQ]/;
function compile(source, givenFlags = "") {
  if (OTHER_DIALECT.test(source)) throw new Error("another dialect");
  const ignoresCase = source.startsWith("(?i)") || givenFlags.includes("i");
  const flags = `gm${ignoresCase ? "i" : ""}${/\\p\{/i.test(source) ? "u" : ""}`;
  return new RegExp(source.replace(/^\(\?i\)/, ""), flags);
}
function readingsOf(line) {
  const [uncommented = line] = line.split(/(?<!\s)\s+#\s/);
  const [, , wrapped, flags] = /^(["'/])(.+)\1([gimsu]*)$/.exec(uncommented) ?? [];
  const whole2 = [.../* @__PURE__ */ new Set([line, uncommented])].map((source) => compile(source));
  return wrapped ? [...whole2, compile(wrapped, flags)] : whole2;
}
function readOwnPatterns(files = []) {
  const patterns = [];
  for (const file of files) {
    let text2;
    try {
      if (!fs.statSync(file).isFile()) return `${file} is not a regular file`;
      text2 = fs.readFileSync(file, "utf8");
    } catch (error) {
      return `${file} cannot be read (${errorCode(error)})`;
    }
    for (const [index, raw] of text2.split(/\r\n?|\n/).entries()) {
      const line = raw.trim();
      if (line === "" || line.startsWith("#")) continue;
      if (/[\0\ufffd]/.test(line)) return `${file} is not UTF-8`;
      try {
        patterns.push(...readingsOf(line));
      } catch {
        return `${file}, line ${index + 1}, is not a regular expression of JavaScript's`;
      }
    }
  }
  return patterns;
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
  title: "prompts",
  response: "responses",
  thinking: "responses",
  summary: "responses",
  error: "responses",
  toolCalls: "tool-input",
  toolInput: "tool-input",
  toolOutput: "tool-output",
  toolError: "tool-output",
  toolResults: "tool-output",
  fileInput: "files",
  fileOutput: "files",
  fileResults: "files",
  repoName: "repo",
  repoBranch: "repo",
  repoCommit: "repo",
  repoRemote: "repo"
};
var MAY_NAME_OWNER = /(^|[._])(model|provider|mcpServer)$/;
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
  const kept2 = Object.entries(content).filter(
    ([slot, value]) => (value ?? "") !== "" && kinds.includes(KIND_OF_SLOT[slot])
  );
  return kept2.length > 0 ? Object.fromEntries(kept2) : void 0;
}
function saltedFingerprint(value, privacy) {
  let valuesLeft = MAX_FINGERPRINTED_VALUES;
  const shorten = (_key, item) => valuesLeft-- < 0 ? void 0 : typeof item === "string" && item.length > MAX_NAME_CHARS ? fingerprint(item) : item;
  return fingerprint(privacy.salt() + JSON.stringify(value, shorten));
}
function cleanNames(fields2) {
  const named2 = fields2;
  for (const key in named2) {
    let value = named2[key];
    if (typeof value !== "string") continue;
    if (value.length > MAX_NAME_CHARS) value = value.slice(0, MAX_NAME_CHARS - 16) + fingerprint(value);
    named2[key] = MAY_NAME_OWNER.test(key) ? withoutOwner(String(value)) : value;
  }
}
function lengthOf(value) {
  let length = 0;
  for (const text2 of stringsIn(value)) length += text2.length;
  return length;
}
function keptStarts(bodies, { maxChars }) {
  const starts = [];
  for (const body of bodies) {
    let room = maxChars;
    for (const text2 of stringsIn(body, true)) {
      if (room <= 0) break;
      starts.push(text2.slice(0, room));
      room -= text2.length;
    }
  }
  return starts;
}
function toStored({ distinct, match, content, folder: folder8, folderUnknown, ...structure2 }, privacy, workspace = []) {
  const stored = structure2;
  for (const fields2 of [stored, stored.details, stored.attributes]) cleanNames(fields2);
  if (distinct !== void 0) {
    const print2 = saltedFingerprint(distinct, privacy);
    if (stored.id === void 0 && match !== void 0) stored.distinct = print2;
    else stored.id = `${stored.id ?? ""}${print2}`;
  }
  if (match !== void 0) stored.match = saltedFingerprint(match, privacy);
  if (!content) return stored;
  const result = content.toolOutput ?? content.fileOutput ?? content.toolError;
  if (stored.type === "tool" && stored.phase === "end" && result !== void 0) {
    stored.attributes = { "coding_agent.tool.result_chars": lengthOf(result), ...stored.attributes };
  }
  if (privacy.kinds.length === 0 || folderUnknown && privacy.hasFolderLists) return stored;
  const isHidden = (asked, shown) => privacy.namesHiddenPath({ workspace, asked, shown });
  const bodies = [content.fileInput, content.fileOutput, content.toolOutput, content.toolError];
  if (stored.type !== "llm" && isHidden([folder8, content.toolInput], keptStarts(bodies, privacy))) {
    return { ...stored, withheld: true };
  }
  const toolCalls = Array.isArray(content.toolCalls) ? content.toolCalls.map((call6) => isHidden(object(call6).input) ? { ...call6, input: void 0 } : call6) : content.toolCalls;
  const allowed = keepKinds({ ...content, toolCalls }, privacy.kinds);
  if (allowed) {
    stored.content = Object.fromEntries(Object.entries(allowed).map(([slot, value]) => [slot, privacy.redact(value)]));
  }
  return stored;
}

// lib/settings/repo.ts
var MAX_BYTES = 4 * 1024 * 1024;
function read7(...parts) {
  try {
    const file = path.resolve(...parts);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MAX_BYTES ? fs.readFileSync(file, "utf8").trim() : "";
  } catch {
    return "";
  }
}
function checkoutAround(root) {
  if (!fs.existsSync(path.join(root, ".git"))) {
    return path.dirname(root) === root ? void 0 : checkoutAround(path.dirname(root));
  }
  const own = path.resolve(root, /^gitdir: (.+)/.exec(read7(root, ".git"))?.[1] ?? ".git");
  return { root, own, shared: path.resolve(own, read7(own, "commondir")) };
}
function mainRootOf({ root, own, shared: shared2 }) {
  if (own === shared2) return root;
  return path.basename(shared2).startsWith(".") ? path.dirname(shared2) : shared2;
}
function mainCheckoutOf(place2) {
  const checkout = checkoutAround(place2);
  if (!checkout) return void 0;
  const { root, own, shared: shared2 } = checkout;
  if (own !== shared2) return path.join(mainRootOf(checkout), path.relative(root, place2));
  const outer = path.dirname(root) === root ? void 0 : mainCheckoutOf(path.dirname(root));
  return outer && path.join(outer, path.relative(path.dirname(root), place2));
}
var withoutCredentials = (remote) => remote?.replace(/\/\/[^/]*@/, "//").replace(/[?#].*/, "");
function nameOf(remote, root, home) {
  const named2 = remote?.split(/[\\/:]|\.git(?=[\\/]*$)/).findLast(Boolean)?.replace(/^\.+$/, "");
  if (named2) return named2;
  return path.relative(root, home) === "" ? void 0 : path.basename(root, ".git");
}
function describeRepo(folder8, home) {
  const checkout = checkoutAround(folder8);
  if (!checkout) return void 0;
  const { own, shared: shared2 } = checkout;
  const head = read7(own, "HEAD");
  const ref = /^ref: (refs\/heads\/[^.].*)/.exec(head)?.[1];
  const packed2 = () => read7(shared2, "packed-refs").split("\n").find((line) => line.endsWith(` ${ref}`));
  const repoRemote = withoutCredentials(
    /^\[remote "origin"\][^[]*?\burl\s*=\s*(\S+)/m.exec(read7(shared2, "config"))?.[1]
  );
  return {
    repoName: nameOf(repoRemote, mainRootOf(checkout), home),
    repoBranch: ref?.slice("refs/heads/".length),
    repoCommit: /^[\da-f]{40,64}/.exec(ref ? read7(shared2, ref) || (packed2() ?? "") : head)?.[0],
    repoRemote
  };
}
var AGENT_WORKTREE = /[\\/](?:\.\w+[\\/]|\.)worktrees[\\/].*/;
function localRepoAttributes({ options, home }, folder8, stated) {
  if (!options.localRepo || !folder8) return {};
  const now = path.isAbsolute(folder8) ? describeRepo(folder8, home) : void 0;
  const remote = withoutCredentials(stated?.remote);
  const guess = stated?.branch && nameOf(void 0, folder8.replace(AGENT_WORKTREE, "").replaceAll("\\", "/"), home);
  return {
    "vcs.repository.name": remote ? nameOf(remote, folder8, home) : text(now?.repoName) ?? text(guess),
    "vcs.ref.head.name": stated ? stated.branch : text(now?.repoBranch)
  };
}

// lib/settings/table.ts
var SETTINGS = {
  FI_HOOK_DESTINATION: [],
  FI_API_KEY: [],
  FI_SECRET_KEY: [],
  FI_BASE_URL: [],
  FI_OTLP_ENDPOINT: [],
  FI_HOOK_HEADERS_COMMAND: [],
  FI_HOOK_TIMEOUT: ["silencer"],
  FI_HOOK_SYNC: [],
  FI_HOOK_PLUGIN: [],
  FI_HOOK_DISABLED: ["limit", "workspace"],
  FI_HOOK_CLIENT_CERTIFICATE: ["path", "silencer"],
  FI_HOOK_CLIENT_KEY: ["path", "silencer"],
  FI_HOOK_CAPTURE_CONTENT: ["limit", "workspace"],
  FI_HOOK_MAX_CONTENT_CHARS: ["limit", "workspace"],
  FI_HOOK_REDACT_FILE: ["limit", "path", "additive"],
  FI_HOOK_TRANSCRIPTS: ["limit", "workspace"],
  FI_HOOK_ONLY_PATHS: ["limit", "path", "additive", "silencer"],
  FI_HOOK_EXCLUDE_PATHS: ["limit", "path", "additive", "silencer"],
  FI_HOOK_LOCAL_REPO: ["limit", "workspace"],
  FI_PROJECT_NAME: ["workspace"],
  FI_HOOK_USER_ID: ["workspace"],
  FI_HOOK_TAGS: ["workspace"],
  FI_HOOK_METADATA: ["workspace"],
  FI_HOOK_ENVIRONMENT: ["workspace"],
  FI_HOOK_RELEASE: ["workspace"],
  FI_HOOK_PRICES: ["path"],
  FI_HOOK_TRACE_SCOPE: [],
  FI_HOOK_TRACEPARENT: [],
  FI_HOOK_TRACE_SEED: [],
  FI_HOOK_LOG_FILE: ["path", "location"],
  FI_HOOK_DUMP_FILE: ["path", "location"],
  FI_HOOK_DRY_RUN: ["limit", "silencer"],
  FI_HOOK_ENV_FILE: ["path", "location"],
  FI_HOOK_STATE_DIR: ["path", "location", "silencer"],
  FI_HOOK_DATA_DIR: ["path", "location", "silencer"],
  FI_HOOK_LOCAL_KEEP_DAYS: ["silencer"]
};
var BORROWED = {
  HTTPS_PROXY: ["silencer"],
  HTTP_PROXY: [],
  NO_PROXY: ["silencer"],
  NODE_EXTRA_CA_CERTS: ["path"],
  XDG_STATE_HOME: ["location", "silencer"],
  XDG_DATA_HOME: ["location", "silencer"],
  OTEL_SDK_DISABLED: ["silencer"],
  LANGFUSE_TRACING_ENABLED: ["silencer"],
  INTROSPECTION_PLUGIN_TELEMETRY: ["silencer"]
};
var SETTING_NAMES = Object.keys(SETTINGS);
var BORROWED_NAMES = Object.keys(BORROWED);
function hasTrait(name2, trait) {
  return (SETTINGS[name2] ?? BORROWED[name2])?.includes(trait) ?? false;
}

// lib/settings/env-file.ts
var MAX_BYTES2 = 256 * 1024;
var MAX_HASHES = 8;
var NOT_UTF8 = "it is not saved as UTF-8";
function pathList(given, exists) {
  const items = [];
  const item = /\s*(?:(["'`])((?:(?!\1).)*)\1\s*(?=[,#]|$)|([^,]*))(,?)/y;
  for (let more = !given.startsWith("#"); more; ) {
    const [, , quoted, bare = "", comma] = item.exec(given) ?? [];
    const uncommented = bare.split(/(?=\s#)/, MAX_HASHES).map((_, end, parts) => parts.slice(0, end + 1).join(""));
    const kept2 = quoted ?? uncommented.findLast((text2) => exists(text2.trim())) ?? uncommented[0] ?? "";
    if (quoted !== void 0 || !kept2.startsWith("#")) items.push(kept2.trim());
    more = Boolean(comma) && (quoted !== void 0 || kept2 === bare) && !kept2.startsWith("#");
  }
  return items.join();
}
function readEnvFile(file, exists) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return void 0;
  if (!stats.isFile() || stats.size > MAX_BYTES2) throw new Error("it is not a regular file of at most 256 KB");
  const { parseEnv } = process.getBuiltinModule("node:util");
  const { values, strayLines } = { values: {}, strayLines: [] };
  const text2 = fs.readFileSync(file, "utf8");
  if (text2.includes("\0")) throw new Error(NOT_UTF8);
  for (const [index, raw] of text2.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const name2 = /^(?:EXPORT\s+)?(\w+)\s*=/.exec(line.toUpperCase())?.[1];
    const given = line.slice(line.indexOf("=") + 1).trimStart();
    if (name2 && hasTrait(name2, "limit") && given.split(/\s#/)[0]?.includes("\uFFFD")) throw new Error(NOT_UTF8);
    if (!name2) {
      const namesLimit = line.match(/FI_\w+/gi)?.some((word3) => hasTrait(word3.toUpperCase(), "limit"));
      if (namesLimit) throw new Error(`line ${index + 1} is not NAME=value`);
      strayLines.push(index + 1);
    } else if (hasTrait(name2, "path")) {
      const earlier = name2 === "FI_HOOK_EXCLUDE_PATHS" && values[name2];
      values[name2] = [earlier, pathList(given, exists)].filter(Boolean).join();
    } else values[name2] = parseEnv(`value=${given}`).value?.trim() ?? "";
  }
  return { values, strayLines };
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
function homeFolder(env) {
  return (IS_WINDOWS ? env.USERPROFILE : env.HOME) || process.getBuiltinModule("node:os").homedir();
}
function expandHome(value, home) {
  return value.replace(/^(~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, () => home);
}
function sourceName(source) {
  return source?.file ?? "the environment";
}
function fileSource(file, problems) {
  const exists = (written) => fs.existsSync(path.resolve(path.dirname(file), expandHome(written, homeFolder(process.env))));
  try {
    const { values = {}, strayLines = [] } = readEnvFile(file, exists) ?? {};
    if (strayLines.length > 0) problems.push(`${file}, line ${strayLines[0]}: expected NAME=value`);
    return { file, values };
  } catch (error) {
    problems.push(`${file} cannot be read, so tracing is off: ${errorMessage(error)}`);
    return { file, values: { FI_HOOK_DISABLED: "1" } };
  }
}
var Sources = class _Sources {
  constructor(all, home, problems) {
    this.all = all;
    this.home = home;
    this.problems = problems;
  }
  all;
  home;
  problems;
  only(isWanted) {
    return new _Sources(this.all.filter(isWanted), this.home, this.problems);
  }
  /** Without the environment. */
  saved() {
    return this.only(({ file }) => file);
  }
  sourceOf(name2) {
    if (name2.startsWith("FI_") && !SETTING_NAMES.includes(name2)) throw new Error(`${name2} needs a row in table.ts`);
    return this.all.find((source) => source.values[name2]?.trim());
  }
  text(name2) {
    return this.sourceOf(name2)?.values[name2]?.trim();
  }
  /** Notes a bad value without repeating it, since it may be a misplaced key. */
  reject(name2, expected) {
    this.problems.push(`${name2} in ${sourceName(this.sourceOf(name2))} must be ${expected}`);
  }
  /** `safe` is the side that a value which cannot be understood falls on. */
  switch(name2, fallback, safe) {
    const value = this.text(name2);
    const parsed2 = value === void 0 ? fallback : parseSwitch(value);
    if (parsed2 === void 0) this.reject(name2, "1 or 0");
    return parsed2 ?? safe;
  }
  number(name2, min, max) {
    const value = this.text(name2);
    if (value === void 0) return void 0;
    if (Number(value) >= min && Number(value) <= max) return Number(value);
    this.reject(name2, `a number from ${min} to ${max}`);
    return void 0;
  }
  /** Relative to the file that set it, because the hook's working folder varies. */
  path(name2, source = this.sourceOf(name2)) {
    const value = source?.values[name2]?.trim();
    if (!value || path.isAbsolute(value)) return value || void 0;
    const expanded = expandHome(value, this.home);
    return source?.file ? path.resolve(path.dirname(source.file), expanded) : path.resolve(expanded);
  }
};

// lib/settings/folder-lists.ts
var MISWRITTEN = IS_WINDOWS ? /[*?"$%]|\s[A-Z]:/i : /[*?"'$%\\]|[\s;][/~]/;
function readFolderLists({ all, home, problems }) {
  const lists = all.flatMap(
    (source) => ["FI_HOOK_ONLY_PATHS", "FI_HOOK_EXCLUDE_PATHS"].flatMap((setting) => {
      const written = splitList(source.values[setting]?.replaceAll(path.delimiter, ","));
      if (written.length === 0) return [];
      const folders = written.map((one2) => expandHome(one2, home));
      const list2 = { name: `${setting} in ${sourceName(source)}`, only: setting === "FI_HOOK_ONLY_PATHS" };
      const isWhole2 = (one2) => path.isAbsolute(one2) && (!MISWRITTEN.test(one2.replace(home, "")) || fs.existsSync(one2));
      if (folders.every(isWhole2)) return [{ ...list2, folders }];
      problems.push(`${list2.name} must list whole folder paths, separated by commas, so nothing is traced`);
      return [list2];
    })
  );
  return lists.length > 0 ? lists : void 0;
}
function realPath(place2) {
  const real = attempt(() => fs.realpathSync.native(place2));
  if (typeof real === "string") return real;
  const parent = path.dirname(place2);
  return parent === place2 ? place2 : path.join(realPath(parent), path.basename(place2));
}
function aliasesOf(place2) {
  const real = realPath(path.resolve(place2));
  return [path.resolve(place2), real, mainCheckoutOf(real) ?? real];
}
function comparable(place2) {
  const whole2 = path.join(place2, path.sep).normalize();
  return process.platform === "linux" ? whole2 : whole2.toLowerCase();
}
var isWithin = (folder8, place2) => comparable(place2).startsWith(comparable(folder8));
function leavesOut({ only, folders }) {
  const roots = folders?.flatMap((folder8) => [folder8, realPath(folder8)]);
  return (aliases) => !roots || aliases.some((one2) => roots.some((root) => isWithin(root, one2))) !== only;
}

// lib/settings/options.ts
var CONTENT_SETTING = "FI_HOOK_CAPTURE_CONTENT";
var DEFAULT_MAX_CHARS = 4096;
function readContentKinds(sources) {
  const words = splitList(sources.text(CONTENT_SETTING)?.toLowerCase());
  const kinds = words.flatMap((word3) => {
    const kind = CONTENT_KINDS.find((known) => known === word3);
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
function readTags(value) {
  const array = unwrap(value);
  return Array.isArray(array) ? texts(...array.map(String)) : splitList(value);
}
function readLabels(sources) {
  const metadata = sources.text("FI_HOOK_METADATA");
  const tags = readTags(sources.text("FI_HOOK_TAGS"));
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
  if (!value) return void 0;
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
  const parent = parseTraceparent(traceparent);
  if (traceparent && !parent)
    sources.reject("FI_HOOK_TRACEPARENT", "00-<32 hex digits>-<16 hex digits>-<2 hex digits>");
  const seed = sources.text("FI_HOOK_TRACE_SEED");
  return {
    // A seed names one trace for each turn.
    scope: readScope(sources) ?? (seed ? "turn" : void 0),
    parent,
    // The host may have made this one up and never send it, so it is a link and not a parent.
    link: parent ? void 0 : parseTraceparent(sources.text("TRACEPARENT")),
    seed
  };
}
function readContent(sources) {
  return {
    content: readContentKinds(sources),
    contentFile: sources.sourceOf(CONTENT_SETTING)?.file,
    // Every source's patterns apply, so that none can undo another's.
    redactFiles: sources.all.flatMap((source) => sources.path("FI_HOOK_REDACT_FILE", source) ?? [])
  };
}
function readTranscripts(sources) {
  const all = sources.text("FI_HOOK_TRANSCRIPTS")?.toLowerCase() === "all";
  return { transcripts: all || sources.switch("FI_HOOK_TRANSCRIPTS", true, false), allTranscripts: all || void 0 };
}
function readOptions(sources) {
  return {
    content: [],
    ...sources.sourceOf(CONTENT_SETTING) && readContent(sources),
    ...readTraceContext(sources),
    maxChars: readMaxChars(sources) ?? DEFAULT_MAX_CHARS,
    ...readTranscripts(sources),
    folderLists: readFolderLists(sources),
    localRepo: sources.switch("FI_HOOK_LOCAL_REPO", true, false),
    labels: readLabels(sources),
    logFile: sources.path("FI_HOOK_LOG_FILE"),
    dumpFile: sources.path("FI_HOOK_DUMP_FILE"),
    pricesFile: sources.path("FI_HOOK_PRICES")
  };
}
function withoutTraceContext(options) {
  return { ...options, parent: void 0, link: void 0, seed: void 0 };
}
function narrowContent(options, lower) {
  if (lower.all.some(({ values }) => values[CONTENT_SETTING] !== void 0)) {
    const allowed = readContentKinds(lower);
    options.content = options.content.filter((kind) => allowed.includes(kind));
  }
  options.maxChars = Math.min(options.maxChars, readMaxChars(lower) ?? Infinity);
}

// lib/settings/policy.ts
var POLICY_FOLDER = IS_WINDOWS ? "C:\\ProgramData\\fi-hook-to-otlp" : "/etc/fi-hook-to-otlp";
var POLICY_FILE = `${POLICY_FOLDER}${IS_WINDOWS ? "\\" : "/"}env`;
var ADDRESS = /_(DESTINATION|URL|ENDPOINT|CONNECTION)$/i;
var KEY = /_(KEY|TOKEN|PAT|PASSPHRASE|HEADERS|HEADERS_COMMAND)$/i;
var REDIRECTS = ["HTTP_PROXY", "NODE_EXTRA_CA_CERTS"];
var FUTURE_AGI_KEYS = ["FI_API_KEY", "FI_SECRET_KEY"];
function isAdministrators() {
  if (!IS_WINDOWS) {
    return [POLICY_FILE, POLICY_FOLDER].map((one2) => fs.statSync(one2)).every(({ uid, mode }) => uid === 0 && !(mode & 18));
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
  const fixesBackend = Object.keys(values).some((name2) => values[name2] && (ADDRESS.test(name2) || KEY.test(name2)));
  const limits = (fixesBackend || values[CONTENT_SETTING]) && {
    [CONTENT_SETTING]: values[CONTENT_SETTING] || "0",
    FI_HOOK_MAX_CONTENT_CHARS: values.FI_HOOK_MAX_CONTENT_CHARS || String(DEFAULT_MAX_CHARS)
  };
  return { file: POLICY_FILE, values: { ...values, ...limits }, fixesBackend };
}
function belowPolicy({ values: fixed, fixesBackend }, { file, values: given }) {
  const staysOn = parseSwitch(fixed.FI_HOOK_DISABLED ?? "") === false;
  const wantsFutureAgi = fixed.FI_BASE_URL || fixed.FI_OTLP_ENDPOINT || fixed.FI_HOOK_DESTINATION?.toLowerCase().includes("futureagi");
  const isIgnored = (written) => {
    const name2 = written.toUpperCase();
    if (staysOn && hasTrait(name2, "silencer")) return true;
    if (!fixesBackend) return false;
    if (!file && (KEY.test(name2) || hasTrait(name2, "location"))) return true;
    return ADDRESS.test(name2) || REDIRECTS.includes(name2) || !wantsFutureAgi && FUTURE_AGI_KEYS.includes(name2);
  };
  const view = (ignored) => new Proxy(given, {
    get: (_, name2) => given[name2] && (isIgnored(name2) === ignored ? given[name2] : void 0),
    ownKeys: () => Object.keys(given).filter((name2) => isIgnored(name2) === ignored)
  });
  return { file, values: view(false), ignored: view(true) };
}

// lib/settings/settings.ts
var PRODUCT_FOLDER = "fi-hook-to-otlp";
function userFolder(home, xdg, usual, windows) {
  if (xdg && path.isAbsolute(xdg)) return path.join(xdg, PRODUCT_FOLDER);
  return IS_WINDOWS && windows ? path.join(windows, PRODUCT_FOLDER, path.basename(usual)) : path.join(home, usual, PRODUCT_FOLDER);
}
function narrowBelowPolicy(options, { all, home, problems }) {
  for (const source of all.slice(1)) narrowContent(options, new Sources([source], home, problems));
}
function pluginSource(env) {
  const values = {
    FI_HOOK_DESTINATION: "auto",
    FI_API_KEY: env.CLAUDE_PLUGIN_OPTION_API_KEY,
    FI_SECRET_KEY: env.CLAUDE_PLUGIN_OPTION_SECRET_KEY,
    FI_BASE_URL: env.CLAUDE_PLUGIN_OPTION_BASE_URL
  };
  return { file: "the plugin's options", values };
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
  if (env.FI_HOOK_PLUGIN && !policy?.fixesBackend) sources.all.push(pluginSource(env));
  const options = readOptions(sources);
  if (policy) narrowBelowPolicy(options, sources);
  const patterns = readOwnPatterns(options.redactFiles);
  if (typeof patterns === "string") {
    problems.push(`content is withheld, because FI_HOOK_REDACT_FILE ${patterns}`);
    options.content = [];
  }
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
    disabledBy: disabled ? sourceName(sources.sourceOf("FI_HOOK_DISABLED")) : void 0,
    dryRun: sources.switch("FI_HOOK_DRY_RUN", false, true),
    sync: sources.switch("FI_HOOK_SYNC", false, false),
    timeoutMs: (sources.number("FI_HOOK_TIMEOUT", 0.01, 600) ?? 10) * 1e3,
    options,
    patterns
  };
}

// lib/system/files.ts
var PRIVATE_FILE = 384;
var PROGRAM_FOLDERS = ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin"];
var LOCKED_PAUSES_MS = [10, 20, 40, 80, 150, 300, 400];
function whenUnlocked(action) {
  for (const ms of LOCKED_PAUSES_MS) {
    try {
      return action();
    } catch (error) {
      const code = errorCode(error);
      if (code !== "EPERM" && code !== "EBUSY" && !(IS_WINDOWS && code === "EACCES")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    }
  }
  return action();
}
function randomName() {
  return Math.floor(Math.random() * 2 ** 40).toString(36);
}
function makeFolder(folder8) {
  fs.mkdirSync(folder8, { recursive: true, mode: 448 });
}
function namesIn(folder8) {
  try {
    return fs.readdirSync(folder8);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}
function foldersIn(folder8) {
  const all = namesIn(folder8).map((name2) => path.join(folder8, name2));
  return all.filter((one2) => fs.statSync(one2, { throwIfNoEntry: false })?.isDirectory());
}
function watchNames(folder8, changed2) {
  try {
    return fs.watch(folder8, (type) => type === "rename" && changed2()).on("error", () => void 0);
  } catch {
    return void 0;
  }
}
function remove(file) {
  whenUnlocked(() => fs.rmSync(file, { force: true }));
}
function move(from2, to) {
  makeFolder(path.dirname(to));
  whenUnlocked(() => fs.renameSync(from2, to));
}
function modifiedAt(file) {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}
function removeOlderThan(folder8, ageMs) {
  for (const file of namesIn(folder8).map((name2) => path.join(folder8, name2))) {
    if (Date.now() - (modifiedAt(file) ?? Infinity) > ageMs) remove(file);
  }
}
function readJson(file) {
  try {
    return JSON.parse(whenUnlocked(() => fs.readFileSync(file, "utf8")));
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function replaceFile(file, text2, mode = PRIVATE_FILE) {
  const draft = `${file}.${randomName()}.tmp`;
  try {
    for (const part of [text2].flat()) fs.appendFileSync(draft, part, { mode });
    whenUnlocked(() => fs.renameSync(draft, file));
  } catch (error) {
    remove(draft);
    throw error;
  }
}
function appendLine(file, line) {
  if (!fs.existsSync(file)) makeFolder(path.dirname(file));
  whenUnlocked(() => fs.appendFileSync(file, `${line}
`, { mode: PRIVATE_FILE }));
}

// lib/system/log.ts
var OUR_FIRST_LINE = /^\s*(\{"resourceSpans":|\d{4}-[\d-]+T[\d:.]+Z (hook|sender|request) |$)/;
function assertOurs(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return;
  const start = Buffer.alloc(64);
  if (stats.isFile()) {
    const descriptor = fs.openSync(file, "r");
    const length = fs.readSync(descriptor, start);
    fs.closeSync(descriptor);
    if (OUR_FIRST_LINE.test(start.toString("utf8", 0, length))) return;
  }
  throw new Error(`${file} is not a dump or a log of ours, so it is left as it is`);
}
function appendToDump(file, body) {
  if (!file) return;
  assertOurs(file);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) fs.chmodSync(file, PRIVATE_FILE);
  appendLine(file, body);
}
function log(file, what, fields2 = {}) {
  if (!file) return;
  const pairs = Object.entries(fields2).filter(([, value]) => value !== void 0).map(([key, value]) => `${key}=${/^[\w.:-]+$/.test(String(value)) ? value : JSON.stringify(value)}`);
  try {
    assertOurs(file);
    appendLine(file, [(/* @__PURE__ */ new Date()).toISOString(), what, ...pairs].join(" "));
  } catch {
  }
}

// lib/state/outbox.ts
var MAX_AGE_MS = 14 * 24 * 60 * 60 * 1e3;
var MAX_QUEUE_BYTES = 256 * 1024 * 1024;
var MAX_BATCH = { spans: 500, bytes: 1024 * 1024 };
function parcelsIn(routeFolder, shelf) {
  return namesIn(path.join(routeFolder, shelf)).sort().flatMap((name2) => {
    const [, createdAt, serial, spans, bytes] = /^(\d+)-(\w+)-(\d+)-(\d+)\.json$/.exec(name2) ?? [];
    if (!serial) return [];
    return {
      file: `${shelf}/${name2}`,
      createdAt: Number(createdAt),
      serial,
      spans: Number(spans),
      bytes: Number(bytes)
    };
  });
}
function allParcelsIn(routeFolder) {
  return [...parcelsIn(routeFolder, "outbox"), ...parcelsIn(routeFolder, "refused")];
}
function countSpans(parcels) {
  return parcels.reduce((sum, { spans }) => sum + spans, 0);
}
function bytesOf(parcels) {
  return parcels.reduce((sum, { bytes }) => sum + bytes, 0);
}
var packed = 0;
function pack(batch, createdAt = Date.now(), serial = `${String(packed++).padStart(8, "0")}p${randomName()}x`, split = false) {
  const text2 = JSON.stringify(batch);
  const spans = batch.spans.length;
  const bytes = Buffer.byteLength(text2);
  if (spans <= 1 || !split && spans <= MAX_BATCH.spans && bytes <= MAX_BATCH.bytes) {
    const file = `outbox/${createdAt}-${serial}-${spans}-${bytes}.json`;
    return spans === 0 ? [] : [[{ file, createdAt, serial, spans, bytes }, text2]];
  }
  const halves = [batch.spans.slice(0, spans >> 1), batch.spans.slice(spans >> 1)];
  return halves.flatMap((half, index) => pack({ ...batch, spans: half }, createdAt, serial + index));
}
function enqueue({ folder: folder8 }, batches) {
  makeFolder(path.join(folder8, "outbox"));
  for (const [{ file }, text2] of batches.flatMap((batch) => pack(batch))) replaceFile(path.join(folder8, file), text2);
}

// lib/settings/group.ts
var CLIENT_CERTIFICATE_ASKS = [
  { setting: "FI_HOOK_CLIENT_CERTIFICATE", optional: true },
  { setting: "FI_HOOK_CLIENT_KEY", optional: true }
];
function fileThatSets({ sources }, names) {
  return sources.all.find(({ file, values }) => file && names.some((name2) => values[name2]?.trim()));
}
function groupOf(settings, names) {
  const { sources } = settings;
  const source = fileThatSets(settings, names) ?? sources.all.find(({ file }) => !file);
  return new Sources(source ? [source] : [], sources.home, sources.problems);
}
function missingFrom(group, names) {
  const missing = names.filter((name2) => !group.text(name2));
  const file = group.all[0]?.file;
  return `${missing.join(" and ")} ${missing.length > 1 ? "are" : "is"} not set${file ? ` in ${file}` : ""}`;
}
function savedForElsewhere(source, addresses, endpoint) {
  const overruled = addresses.find((name2) => {
    const saved = source?.file && source.ignored?.[name2];
    return saved && !urlUnder(endpoint, "/").startsWith(urlUnder(saved, "/"));
  });
  return overruled && `the keys in ${source?.file} are for its ${overruled}, and the policy sends elsewhere. Remove that line, and save keys for the policy's address`;
}
function urlUnder(base, path2) {
  return base.replace(/\/+$/, "") + path2;
}

// lib/delivery/network.ts
var CONNECTION_VARIABLES = [
  ...["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"],
  ...["NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA", "SSL_CERT_FILE", "SSL_CERT_DIR"],
  ...["FI_HOOK_CLIENT_CERTIFICATE", "FI_HOOK_CLIENT_KEY"]
];
var TRUST_OPTIONS = ["--use-system-ca", "--use-openssl-ca"];
function connectionVariables(env) {
  const variables = CONNECTION_VARIABLES.filter((name2) => env[name2]).map((name2) => [name2, env[name2]]);
  const options = TRUST_OPTIONS.filter((option) => env.NODE_OPTIONS?.includes(option));
  return { ...Object.fromEntries(variables), NODE_OPTIONS: options.join(" ") || void 0 };
}
function networkOf(settings) {
  const { sources, env } = settings;
  const proxySetting = (name2) => {
    const values = fileThatSets(settings, [name2, "HTTPS_PROXY", "HTTP_PROXY"])?.values ?? env;
    return values[name2.toLowerCase()]?.trim() || values[name2]?.trim();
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
var PROVIDERS2 = [
  [/^arn:aws[\w-]*:bedrock:|^(\w+\.)?anthropic\./, "aws.bedrock"],
  [/^(anthropic\/)?claude/, "anthropic"],
  [/^(openai\/)?(gpt-\d|o\d|codex-)/, "openai"],
  [/^(google\/)?gemini/, "gcp.gemini"],
  [/^(x-?ai\/)?grok/, "x_ai"],
  [/^deepseek/, "deepseek"],
  [/^(mistral|codestral|devstral)/, "mistral_ai"]
];
function totalTokens({ input, output } = {}) {
  return input === void 0 || output === void 0 ? void 0 : input + output;
}
var isRetrieval = ({ attributes: attributes2 }) => attributes2["gen_ai.operation.name"] === "retrieval";
var operationOf = (span) => isRetrieval(span) ? "retrieval" : OPERATIONS[span.type];
function providerOf2({ provider, model = "" }) {
  return provider ?? PROVIDERS2.find(([start]) => start.test(model.toLowerCase()))?.[1];
}
function genAiIdentity(span) {
  return {
    "gen_ai.operation.name": operationOf(span),
    "gen_ai.request.model": span.model,
    "gen_ai.provider.name": providerOf2(span)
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
function sessionContent({ content = {} }) {
  return {
    "coding_agent.session.title": content.title,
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

// lib/destinations/content.ts
var CALL_HEAD = /[[,]\{(?:"id":"([^"]*)",)?"name":"([^"]+)"(?:,"input":)?/g;
var JSON_STRING = /"([^"\\]*(?:\\.[^"\\]*)*)"?/g;
function join({ options }, ...parts) {
  return cut(parts.filter(Boolean).join("\n\n"), options.maxChars) || void 0;
}
function inputOf(span, batch) {
  const { summary, prompt, toolInput, fileInput } = span.content ?? {};
  const results = resultsOf(span).map(({ name: name2, response: response2 }) => name2 ? `${name2}: ${response2}` : response2);
  return join(batch, summary, ...results, prompt, toolInput, fileInput);
}
function outputOf2({ content = {} }, batch) {
  return join(batch, content.response ?? content.thinking, content.toolCalls, content.toolOutput, content.fileOutput);
}
function thinkingOf({ content = {} }) {
  return content.response && content.thinking;
}
function errorTextOf({ content = {} }) {
  return content.toolError ?? content.error;
}
function replyOf2(span, batch) {
  const toolCalls = callsOf(span).length > 0 ? void 0 : span.content?.toolCalls;
  return outputOf2({ ...span, content: { ...span.content, thinking: void 0, toolCalls } }, batch);
}
function callsInBrokenList(line) {
  const heads = [...line.matchAll(CALL_HEAD)];
  return heads.map(({ 0: head, 1: id2, 2: name2 = "", index }, position) => {
    const input = line.slice(index + head.length, heads[position + 1]?.index).replace(/\}\]?$/, "");
    return { id: id2, name: name2, input: unwrap(input) || void 0 };
  });
}
function callsOf({ content = {} }) {
  return (content.toolCalls?.split("\n") ?? []).flatMap((line) => {
    const calls = unwrap(line);
    if (!Array.isArray(calls)) return callsInBrokenList(line);
    return calls.filter(isObject).flatMap(({ id: id2, name: name2, input, arguments: given }) => {
      return typeof name2 === "string" ? { id: text(id2), name: name2, input: input ?? given } : [];
    });
  });
}
function resultsOf({ content = {} }) {
  return [content.toolResults, content.fileResults].flatMap((lines2) => lines2?.split("\n") ?? []).map((line) => {
    const result = unwrap(line);
    return isObject(result) ? { id: text(result.id), name: text(result.name), response: text(result.response) ?? "" } : { response: line };
  });
}
function contextsOf({ content: { toolOutput } = {} }) {
  if (!toolOutput) return void 0;
  const found2 = unwrap(toolOutput);
  if (Array.isArray(found2)) return found2.map((item) => typeof item === "string" ? item : JSON.stringify(item));
  if (!toolOutput.startsWith('["')) return [toolOutput];
  return [...toolOutput.matchAll(JSON_STRING)].map(([, inner = ""]) => {
    const passage = unwrap(`"${inner}"`);
    return passage === `"${inner}"` ? inner : String(passage);
  });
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
  const { user, tags, metadata } = batch.options.labels;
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
    "output.value": outputOf2(span, batch),
    "coding_agent.thinking": thinkingOf(span),
    "exception.message": errorTextOf(span),
    ...sessionContent(span),
    "user.id": user,
    "tag.tags": tags,
    metadata: metadata && JSON.stringify(metadata)
  };
}
var futureAgiDialect = {
  errorText: errorTextOf,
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
var KEYS = ["FI_API_KEY", "FI_SECRET_KEY"];
var ADDRESSES = ["FI_BASE_URL", "FI_OTLP_ENDPOINT"];
var TURN_ADVICE = "Each session is one trace. With FI_HOOK_TRACE_SCOPE=turn, Future AGI also lists tokens and cost, and charts each span once.";
function hasKeys(sources) {
  return KEYS.every((name2) => sources.text(name2));
}
function futureAgiSettings({ sources, policy }) {
  const chosen = sources.only(({ file }) => !file).text("FI_HOOK_DESTINATION");
  const isChosenHere = chosen?.toLowerCase().includes("futureagi");
  const keys = hasKeys(sources.saved()) && !isChosenHere ? sources.saved() : sources;
  const savedIn = KEYS.map((name2) => keys.sourceOf(name2)).find((source) => source?.file);
  const addresses = savedIn ? sources.only((source) => source === savedIn || source === policy) : sources;
  return { FI_API_KEY: keys, FI_SECRET_KEY: keys, FI_BASE_URL: addresses, FI_OTLP_ENDPOINT: addresses };
}
function unusedKeys({ sources, envFile }, targets) {
  const environment = sources.only(({ file }) => !file);
  if (!hasKeys(environment) || targets.some(({ account }) => account === environment.text("FI_API_KEY")))
    return void 0;
  return `${KEYS.join(" and ")} in the environment are not used, since they may be an application's. To use them, set FI_HOOK_DESTINATION=futureagi beside them, or save them in ${envFile} with install --to futureagi.`;
}
var futureagi = {
  name: "futureagi",
  dialect: futureAgiDialect,
  scope: "session",
  tokensOnTurn: true,
  advice: ({ options }) => options.scope === "turn" ? void 0 : TURN_ADVICE,
  asks: [
    { setting: "FI_API_KEY", secret: true },
    { setting: "FI_SECRET_KEY", secret: true },
    { setting: "FI_BASE_URL", optional: true },
    { setting: "FI_OTLP_ENDPOINT", optional: true },
    ...CLIENT_CERTIFICATE_ASKS
  ],
  alsoReads: ["FI_HOOK_DESTINATION"],
  target(settings) {
    const places = futureAgiSettings(settings);
    const read8 = (name2) => places[name2]?.text(name2);
    const [key = "", secret = ""] = KEYS.map(read8);
    if (!settings.dryRun && !(key && secret)) return missingFrom(settings.sources, KEYS);
    const endpoint = read8("FI_OTLP_ENDPOINT") ?? urlUnder(read8("FI_BASE_URL") ?? "https://api.futureagi.com", "/tracer/v1/traces");
    const misplaced = savedForElsewhere(places.FI_SECRET_KEY?.sourceOf("FI_SECRET_KEY"), ADDRESSES, endpoint);
    if (misplaced) return misplaced;
    return {
      endpoint,
      account: key,
      headers: { "X-Api-Key": key, "X-Secret-Key": secret },
      secrets: [key, secret]
    };
  }
};
var futureagi_default = futureagi;

// lib/destinations/gen-ai.ts
var FINISH_REASONS = /* @__PURE__ */ new Map([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["max_tokens", "length"],
  ["refusal", "content_filter"],
  ["tool_use", "tool_call"],
  ["tool_calls", "tool_call"]
]);
function finishReasonOf(span) {
  if (span.status === "error" || span.status === "aborted") return span.status;
  const given = text(list(span.attributes["gen_ai.response.finish_reasons"])[0]);
  return given ? FINISH_REASONS.get(given) ?? given : span.content?.toolCalls ? "tool_call" : "stop";
}
function message2(role, ...candidates) {
  const parts = candidates.filter(Boolean);
  return parts.length > 0 ? [{ role, parts }] : [];
}
function messageAttributes(span, input, output) {
  const finished2 = output.map((one2) => ({ ...one2, finish_reason: finishReasonOf(span) }));
  return {
    "gen_ai.input.messages": input.length > 0 ? JSON.stringify(input) : void 0,
    "gen_ai.output.messages": output.length > 0 ? JSON.stringify(finished2) : void 0
  };
}
var textPart = (content, type = "text") => content && { type, content };
function conversation(span, batch, error) {
  const typed = { ...span.content, toolResults: void 0, fileResults: void 0 };
  const results = resultsOf(span).flatMap(
    ({ id: id2, response: response2 }) => message2("tool", { type: "tool_call_response", id: id2, response: response2 })
  );
  const calls = callsOf(span).map(({ id: id2, name: name2, input }) => ({ type: "tool_call", id: id2, name: name2, arguments: input }));
  const said = [textPart(typed.thinking, "reasoning"), textPart(replyOf2(span, batch)), ...calls, textPart(error)];
  return messageAttributes(
    span,
    [...results, ...message2("user", textPart(inputOf({ ...span, content: typed }, batch)))],
    message2("assistant", ...said)
  );
}
function genAiContent(span, batch) {
  if (isRetrieval(span)) return { "gen_ai.retrieval.query.text": inputOf(span, batch) };
  if (span.type !== "tool") return conversation(span, batch);
  return { "gen_ai.tool.call.arguments": inputOf(span, batch), "gen_ai.tool.call.result": outputOf2(span, batch) };
}
var agentNameOf = (span, { app: app2 }) => span.type === "turn" || span.type === "session" ? app2 : span.attributes["gen_ai.agent.name"];
function conventionalName(span, batch) {
  const { "gen_ai.tool.name": tool2, "gen_ai.data_source.id": source } = span.attributes;
  const subject = span.type === "llm" ? span.model : tool2 ?? source ?? agentNameOf(span, batch);
  const operation = operationOf(span);
  return operation && subject ? `${operation} ${subject}` : operation;
}
function structure(span, batch) {
  return {
    ...genAiIdentity(span),
    ...genAiUsage(ownFigures(span).usage),
    "gen_ai.agent.name": agentNameOf(span, batch),
    ...plainLabels(batch)
  };
}
var genAiDialect = {
  name: conventionalName,
  errorText: errorTextOf,
  exceptionEvents: true,
  attributes: (span, batch) => ({
    ...structure(span, batch),
    "gen_ai.usage.cost": ownFigures(span).costUsd,
    ...genAiContent(span, batch),
    // Phoenix's list of traces reads only these. The conventions' key for retrieved documents needs ids and scores.
    ...span.type !== "tool" && span.type !== "llm" && { "input.value": inputOf(span, batch), "output.value": outputOf2(span, batch) },
    "exception.message": errorTextOf(span),
    ...sessionContent(span)
  })
};
function toolMessages(span, batch) {
  const { "gen_ai.tool.call.id": id2, "gen_ai.tool.name": name2 = span.name } = span.attributes;
  const input = inputOf(span, batch);
  const response2 = [outputOf2(span, batch), errorTextOf(span)].filter(Boolean).join("\n\n");
  return messageAttributes(
    span,
    message2("assistant", input && { type: "tool_call", id: id2, name: name2, arguments: unwrap(input) }),
    message2("tool", response2 && { type: "tool_call_response", id: id2, response: response2 })
  );
}
var introspectionDialect = {
  name: conventionalName,
  exceptionEvents: true,
  attributes: (span, batch) => ({
    ...structure(span, batch),
    "gen_ai.cost.usd": ownFigures(span).costUsd,
    "identity.user.id": batch.options.labels.user,
    ...span.type === "turn" && { "gen_ai.response.id": span.spanId },
    ...span.type === "tool" ? toolMessages(span, batch) : conversation(span, batch, errorTextOf(span))
  }),
  resource: ({ app: app2, resource }) => prefixed("introspection.plugin.", {
    host: app2,
    host_version: resource["coding_agent.app.version"],
    host_entrypoint: resource["coding_agent.app.entrypoint"]
  })
};

// lib/destinations/introspection.ts
var TOKEN = "INTROSPECTION_TOKEN";
var BASE_URL = "INTROSPECTION_BASE_OTEL_URL";
var SWITCH = "INTROSPECTION_PLUGIN_TELEMETRY";
var MARGIN_SECONDS = 60;
function readOwnFile(file) {
  const text2 = attempt(() => new TextDecoder().decode(fs.readFileSync(file)));
  return errorCode(text2) === "ENOENT" ? void 0 : object(unwrap(text2));
}
function consentLevels({ sources }, consent, file) {
  const stored = consent && {
    level: consent.version === 1 && consent.enabled === true && consent.content,
    where: file
  };
  const overrides = sources.all.flatMap((source) => {
    const value = source.values[SWITCH]?.trim().toLowerCase();
    return value ? { level: parseSwitch(value) ? "on" : value, where: `${SWITCH} in ${sourceName(source)}` } : [];
  });
  return stored ? [...overrides, stored] : overrides;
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
  alsoReads: [SWITCH],
  target(settings) {
    const folder8 = path.join(settings.home, ".introspection");
    const consentFile = path.join(folder8, "telemetry.json");
    const consent = readOwnFile(consentFile);
    const levels = consentLevels(settings, consent, consentFile);
    const refusal2 = levels.find(({ level }) => level !== "full" && level !== "on" && level !== "metadata");
    if (refusal2) return `${refusal2.where} turns it off`;
    const group = groupOf(settings, [TOKEN, BASE_URL]);
    const login = !group.text(TOKEN) && readOwnFile(path.join(folder8, "credentials.json")) || {};
    const token = group.text(TOKEN) ?? text(login.access_token);
    if (!token) return `run "introspection login", or set ${TOKEN}`;
    const base = (group.text(TOKEN) ? group : group.saved()).text(BASE_URL) ?? text(login.dp_url) ?? "https://otel.introspection.dev";
    const endpoint = base.endsWith("/v1/traces") ? base : urlUnder(base, "/v1/traces");
    const misplaced = savedForElsewhere(group.sourceOf(TOKEN), [BASE_URL], endpoint);
    if (misplaced) return misplaced;
    const expired = (amount(login.expires_at) ?? Infinity) - MARGIN_SECONDS < Date.now() / 1e3;
    const apps = list(consent?.targets);
    return {
      endpoint,
      account: accountOf(token, login),
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token, text(login.refresh_token) ?? "", text(login.cp_session) ?? ""],
      protocol: "http/protobuf",
      contentOffBy: levels.find(({ level }) => level !== "full")?.where,
      onlyApps: apps.length > 0 ? { names: apps, by: `targets in ${consentFile}` } : void 0,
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
function usageDetails(usage2, { attributes: attributes2 }) {
  const { input, output, cacheRead, cacheWrite } = usage2;
  const keptAnHour = Math.min(count(attributes2["coding_agent.usage.cache_write_1h_tokens"]) ?? 0, cacheWrite ?? 0);
  return JSON.stringify({
    input: input && Math.max(input - (cacheRead ?? 0) - (cacheWrite ?? 0), 0),
    input_cached_tokens: cacheRead,
    input_cache_creation: cacheWrite && cacheWrite - keptAnHour,
    input_cache_creation_1h: keptAnHour || void 0,
    output,
    total: totalTokens(usage2)
  });
}
function modelParameters(span) {
  const own = Object.entries(span.attributes).flatMap(([key, value]) => {
    const name2 = key.split(".model_params.")[1];
    return name2 ? [[name2, value]] : [];
  });
  const tiers = text(span.attributes["coding_agent.service_tier"])?.split("_") ?? [];
  const isSpeed = (tier) => tier === "fast" && providerOf2(span) !== "openai";
  const pairs = [...own, ...tiers.map((tier) => [isSpeed(tier) ? "speed" : "service_tier", tier])];
  return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : void 0;
}
function inputMessages(span) {
  const results = resultsOf(span).map(({ id: id2, name: name2, response: response2 }) => ({
    role: "tool",
    tool_call_id: id2,
    name: name2,
    content: response2
  }));
  const typed = texts(span.content?.summary, span.content?.prompt).map((content) => ({ role: "user", content }));
  return results.length > 0 ? JSON.stringify([...results, ...typed]) : void 0;
}
function outputMessage(span, batch) {
  const calls = callsOf(span).map(({ id: id2, name: name2, input = {} }) => ({
    id: id2,
    type: "function",
    function: { name: name2, arguments: typeof input === "string" ? input : JSON.stringify(input) }
  }));
  if (calls.length === 0) return void 0;
  const thought = span.content?.thinking;
  const thinking = thought && [{ type: "thinking", content: thought }];
  return JSON.stringify({ role: "assistant", content: replyOf2(span, batch), thinking, tool_calls: calls });
}
function outcome(span) {
  if (span.status === "error") return { level: "ERROR", status_message: errorTextOf(span) ?? span.errorType };
  const warning = span.status === "aborted" ? "aborted" : span.attributes["coding_agent.incomplete"] && "incomplete";
  return warning ? { level: "WARNING", status_message: warning } : {};
}
function observation(span, batch) {
  const { usage: usage2, costUsd } = ownFigures(span);
  const [input, output] = [
    inputMessages(span) ?? inputOf(span, batch),
    outputMessage(span, batch) ?? outputOf2(span, batch)
  ];
  const namesModel = span.type === "llm" && (usage2 || !(input || output));
  return {
    type: isRetrieval(span) ? "retriever" : TYPES2[span.type],
    ...outcome(span),
    input,
    output,
    "model.name": namesModel ? span.model : void 0,
    "model.parameters": span.type === "llm" ? modelParameters(span) : void 0,
    usage_details: usage2 && usageDetails(usage2, span),
    cost_details: costUsd === void 0 ? void 0 : JSON.stringify({ total: costUsd }),
    ...prefixed("metadata.", {
      model: span.model,
      provider: providerOf2(span),
      reasoning_tokens: usage2?.reasoning,
      thinking: thinkingOf(span)
    })
  };
}
function skillCallName({ type, attributes: attributes2 }) {
  const skill = type === "tool" && text(attributes2["coding_agent.skill"]);
  return skill ? `skill:${skill}` : void 0;
}
function environmentName(given) {
  const name2 = given.toLowerCase().replace(/[^\w-]+/g, "-");
  return name2.replace(/^langfuse/, "env-$&").slice(0, 40);
}
var langfuseDialect = {
  name: skillCallName,
  attributes(span, batch) {
    const { project, user, tags = [], metadata, environment, release } = batch.options.labels;
    const skills = texts(...[span.attributes["coding_agent.skill"], span.attributes["coding_agent.skills"]].flat());
    return {
      ...prefixed("langfuse.observation.", observation(span, batch)),
      ...sessionContent(span),
      // Langfuse takes this for the span's name.
      "gen_ai.tool.name": skillCallName(span) ?? span.attributes["gen_ai.tool.name"],
      // Version 4 filters single spans, so each one repeats what describes its trace.
      "user.id": user,
      "langfuse.trace.name": batch.options.parent ? void 0 : `${batch.app} ${batch.scope}`,
      "langfuse.trace.tags": [.../* @__PURE__ */ new Set([batch.app, ...tags, ...skills.map((skill) => `skill:${skill}`)])],
      ...prefixed("langfuse.trace.metadata.", { project, ...metadata }),
      "langfuse.environment": environment && environmentName(environment),
      "langfuse.release": release
    };
  }
};

// lib/destinations/langfuse/index.ts
var NAMES = ["LANGFUSE_BASE_URL", "LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"];
var SWITCH2 = "LANGFUSE_TRACING_ENABLED";
var TRACES_PATH = "otel/v1/traces";
var langfuse = {
  name: "langfuse",
  dialect: langfuseDialect,
  scope: "turn",
  asks: [...NAMES.map((setting) => ({ setting, secret: setting.endsWith("_KEY") })), ...CLIENT_CERTIFICATE_ASKS],
  target(settings) {
    const off = settings.sources.all.find(({ values }) => parseSwitch(values[SWITCH2]?.trim() ?? "") === false);
    if (off) return `${SWITCH2} in ${sourceName(off)} turns it off`;
    const group = groupOf(settings, NAMES);
    const [base, key, secret] = NAMES.map((name2) => group.text(name2));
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
function keyValues(attributes2, added2 = {}) {
  const pairs = [];
  const add2 = (key, value) => {
    if (value !== void 0 && value !== null) pairs.push({ key: key.toWellFormed(), value: anyValue(value) });
  };
  for (const key in attributes2) if (!Object.hasOwn(added2, key)) add2(key, attributes2[key]);
  for (const key in added2) add2(key, added2[key]);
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
function spansOf(batch, { dialect }) {
  return dialect.spans?.(batch) ?? batch.spans;
}
function attributesOf(span, batch, { dialect }) {
  return { ...span.attributes, ...dialect.attributes(span, batch) };
}
function otlpSpan(span, batch, { dialect }) {
  const failed3 = span.status === "error";
  const errorText = failed3 ? dialect.errorText?.(span) : void 0;
  const exception = { "exception.type": span.errorType, "exception.message": errorText };
  const name2 = dialect.name?.(span, batch);
  const added2 = dialect.attributes(span, batch);
  if (name2) added2["coding_agent.name"] = span.name;
  const endTimeUnixNano = nanoseconds(span.end);
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: (name2 ?? span.name).toWellFormed(),
    kind: span.type === "llm" ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(span.start),
    endTimeUnixNano,
    attributes: keyValues(span.attributes, added2),
    events: failed3 && dialect.exceptionEvents ? [{ timeUnixNano: endTimeUnixNano, name: "exception", attributes: keyValues(exception) }] : void 0,
    links: span.link && [span.link],
    status: {
      code: failed3 ? STATUS.error : span.status ? STATUS.ok : STATUS.unset,
      message: (errorText ?? span.errorType)?.toWellFormed()
    }
  };
}
function otlpRequest(batches, destination) {
  return {
    resourceSpans: batches.map((batch) => ({
      resource: { attributes: keyValues(resourceOf(batch, destination)) },
      scopeSpans: [
        {
          scope: { name: SCOPE_NAME, version },
          spans: spansOf(batch, destination).map((span) => otlpSpan(span, batch, destination))
        }
      ]
    }))
  };
}
function encodeJson(batches, destination) {
  return JSON.stringify(otlpRequest(batches, destination));
}

// lib/system/lines.ts
var CHUNK_BYTES = 256 * 1024;
var MAX_LINE_BYTES = 64 * 1024 * 1024;
var TOO_LONG = "\u2026";
var NEWLINE = 10;
function* linesOf3(descriptor, from2, to) {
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
function lastLineOf(descriptor, from2, to) {
  const bytes = Buffer.alloc(Math.min(to - from2, MAX_LINE_BYTES));
  return bytes.toString("utf8", 0, fs.readSync(descriptor, bytes, 0, bytes.length, from2));
}

// lib/store/usage.ts
function usageOf3({ attributes: attributes2 }) {
  const buckets = object(unwrap(attributes2["langfuse.observation.usage_details"]));
  const cached = buckets.input_cached_tokens;
  const created = total(buckets.input_cache_creation, buckets.input_cache_creation_1h);
  const inputTokens = amount(
    attributes2["gen_ai.usage.input_tokens"] ?? attributes2["ai.observability.cost.num_prompt_tokens"] ?? total(buckets.input, cached, created)
  );
  const cacheReadTokens = amount(attributes2["gen_ai.usage.cache_read.input_tokens"] ?? cached);
  const outputTokens = amount(
    attributes2["gen_ai.usage.output_tokens"] ?? attributes2["ai.observability.cost.num_completion_tokens"] ?? buckets.output
  );
  const outputAtLeast = amount(attributes2["coding_agent.usage.output_tokens_at_least"]);
  const costUsd = amount(
    attributes2["gen_ai.cost.total"] ?? attributes2["gen_ai.usage.cost"] ?? attributes2["gen_ai.cost.usd"] ?? attributes2["ai.observability.cost.cost"] ?? object(unwrap(attributes2["langfuse.observation.cost_details"])).total
  );
  return {
    inputTokens,
    outputTokens: outputTokens ?? outputAtLeast,
    callsWithPartialOutput: outputTokens === void 0 && outputAtLeast !== void 0 ? 1 : void 0,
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
    attributes2["gen_ai.request.model"] ?? attributes2["ai.observability.cost.model"] ?? attributes2["langfuse.observation.metadata.model"]
  );
}

// lib/store/read.ts
var LATEST_TIME = Date.UTC(2200, 0);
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
function storedSpan(span, resource) {
  const attributes2 = plainAttributes(span.attributes);
  const start = milliseconds(span.startTimeUnixNano);
  return {
    traceId: span.traceId.toLowerCase(),
    spanId: span.spanId.toLowerCase(),
    parentSpanId: span.parentSpanId?.toLowerCase(),
    // Some dialects rename a span, and keep our name for it here.
    name: String(attributes2["coding_agent.name"] ?? span.name),
    start,
    end: Math.max(start, milliseconds(span.endTimeUnixNano)),
    failed: span.status?.code === STATUS.error,
    succeeded: span.status?.code === STATUS.ok,
    link: span.links?.[0],
    attributes: attributes2,
    resource
  };
}
function spansIn(request2) {
  const found2 = [];
  for (const { resource, scopeSpans } of request2.resourceSpans) {
    const shared2 = plainAttributes(resource?.attributes);
    for (const { spans } of scopeSpans) for (const span of spans) found2.push(storedSpan(span, shared2));
  }
  return found2;
}
function scopeOf(span) {
  return String(span.attributes["coding_agent.scope"]);
}
function replaces(later, earlier) {
  const scope = scopeOf(later);
  if (!earlier || scope !== "llm" && scope !== "turn") return true;
  const known = (span) => Object.values(usageOf3(span)).filter((value) => value >= 0).length;
  return scope === "llm" ? known(later) >= known(earlier) : known(later) <= known(earlier);
}
function* textLines(descriptor) {
  const { size } = fs.fstatSync(descriptor);
  let offset = 0;
  for (const { text: text2, next } of linesOf3(descriptor, 0, size)) {
    yield text2;
    offset = next;
  }
  yield lastLineOf(descriptor, offset, size);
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
function followFile(file) {
  const spans = /* @__PURE__ */ new Map();
  let offset = 0;
  return () => {
    if (!fs.existsSync(file)) return spans.values();
    const descriptor = fs.openSync(file, "r");
    try {
      for (const { text: text2, next } of linesOf3(descriptor, offset, fs.fstatSync(descriptor).size)) {
        attempt(() => spansIn(JSON.parse(text2)).forEach((span) => spans.set(span.spanId, span)));
        offset = next;
      }
    } finally {
      fs.closeSync(descriptor);
    }
    return spans.values();
  };
}

// lib/store/content.ts
var PLACES = "coding_agent.content.places";
var OWN_PREFIX = "coding_agent.content.";
var ONE_SLOT_KEYS = {
  "coding_agent.thinking": "thinking",
  "coding_agent.session.title": "title",
  "vcs.repository.name": "repoName",
  "vcs.repository.url.full": "repoRemote",
  "vcs.ref.head.name": "repoBranch",
  "vcs.ref.head.revision": "repoCommit"
};
var contentKeys = () => [...Object.keys(ONE_SLOT_KEYS), "input.value", "output.value", "exception.message"];
var isContentKey = (key) => key.startsWith(OWN_PREFIX) || contentKeys().includes(key);
function contentPlaces(content, shown) {
  const added2 = {};
  const places = Object.entries(content ?? {}).flatMap(([slot, value]) => {
    if (!value) return [];
    const key = contentKeys().find((key2) => text(shown[key2])?.includes(value));
    if (!key) added2[OWN_PREFIX + slot] = value;
    return `${slot} ${key ?? OWN_PREFIX + slot} ${key ? String(shown[key]).indexOf(value) : 0} ${value.length}`;
  });
  return places.length > 0 ? { ...added2, [PLACES]: places } : {};
}
function unplacedContent(span, kinds) {
  const value = (key, alsoNeeds) => !alsoNeeds || kinds.includes(alsoNeeds) ? text(span.attributes[key]) : void 0;
  const plain = Object.fromEntries(Object.entries(ONE_SLOT_KEYS).map(([key, slot]) => [slot, value(key)]));
  const [scope, error] = [scopeOf(span), value("exception.message")];
  if (scope === "tool") {
    return { toolInput: value("input.value", "files"), toolOutput: value("output.value", "files"), toolError: error };
  }
  const response2 = value("output.value", scope === "llm" ? "tool-input" : void 0);
  return { ...plain, prompt: value("input.value"), response: response2, error };
}
function storedContent(span, kinds) {
  const places = span.attributes[PLACES];
  if (!Array.isArray(places)) return keepKinds(unplacedContent(span, kinds), kinds);
  const content = {};
  for (const [slot, key = "", offset, length] of places.map((place2) => place2.split(" "))) {
    content[slot] = text(span.attributes[key])?.slice(Number(offset), Number(offset) + Number(length));
  }
  return keepKinds(content, kinds);
}

// lib/trace/span.ts
var crypto2;
function hashOf2(...parts) {
  crypto2 ??= process.getBuiltinModule("node:crypto");
  return crypto2.hash("sha256", parts.join(""));
}
function spanIdOf(app2, session2, type, id2) {
  return hashOf2("span", app2, session2, type, id2).slice(0, 16);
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
var KEEP_DAYS = "FI_HOOK_LOCAL_KEEP_DAYS";
function storeFolder(settings) {
  return path.join(settings.dataFolder, "traces", FORMAT);
}
function sessionFile(folder8, app2, session2) {
  return path.join(folder8, `${app2}-${hashOf2("trace", app2, session2).slice(0, 32)}.jsonl`);
}
function describeFile(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return void 0;
  const { size, mtimeMs, ctimeMs } = stats;
  return { name: path.basename(file), file, bytes: size, writtenAt: mtimeMs, stamp: `${size} ${ctimeMs}` };
}
function sessionFiles(folder8) {
  return namesIn(folder8).filter((name2) => /^[\w-]+-[\da-f]{32}\.jsonl$/.test(name2)).flatMap((name2) => describeFile(path.join(folder8, name2)) ?? []);
}
function cacheFolder(folder8) {
  return `${folder8}-cache`;
}
function keepDays({ sources, envFile }) {
  const saved = sources.saved();
  if (sources.text(KEEP_DAYS) && !saved.text(KEEP_DAYS)) {
    sources.problems.push(`${KEEP_DAYS} in the environment deletes nothing. Set it in ${envFile}`);
  }
  return saved.number(KEEP_DAYS, 1, 36500);
}

// lib/prices/file.ts
var MAX_BYTES3 = 32 * 1024 * 1024;
var LONG_KEY = /^(?:in|out)put_cost_per_token(_above_(\d+)(k?)_tokens)$/;
function parsePrices(file) {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > MAX_BYTES3) throw new Error("it is not a regular file of under 32 MB");
  const list2 = unwrap(new TextDecoder().decode(fs.readFileSync(file)));
  if (!isObject(list2)) throw new Error("it is not a JSON object");
  const prices = new Map(Object.entries(list2).map(([name2, rates]) => [name2, object(rates)]));
  if ([...prices.values()].some((rates) => amount(rates.input_cost_per_token) !== void 0)) return prices;
  throw new Error("no model in it has a number as input_cost_per_token");
}
function readPrices(file) {
  try {
    return parsePrices(file);
  } catch (error) {
    const reason = errorCode(error) === "ENOENT" ? "no such file" : errorCode(error) ?? errorMessage(error);
    return `FI_HOOK_PRICES names ${file}, which cannot be used: ${reason}. Only the built-in prices apply until it is a price list in LiteLLM's shape.`;
  }
}
function findOwnPrice(prices, model, provider) {
  const exact = provider && prices.get(`${provider}/${model}`) || prices.get(model);
  if (exact) return exact;
  const [, prefix, bare = ""] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  if (prefix) return prices.get(bare)?.litellm_provider === prefix ? prices.get(bare) : void 0;
  const [only, another] = provider ? [] : [...prices.keys()].filter((name2) => name2.endsWith(`/${model}`));
  return only && !another ? prices.get(only) : void 0;
}
function longEnding(rates, input) {
  let [passed, ending] = [0, ""];
  for (const key in rates) {
    const [, suffix = "", digits, k] = LONG_KEY.exec(key) ?? [];
    const limit = Number(digits) * (k ? 1e3 : 1);
    if (input > limit && limit > passed) [passed, ending] = [limit, suffix];
  }
  return ending;
}

// lib/prices/table.ts
var TABLE_DATE = "2026-12-25";
var priceTable = () => [
  { models: "claude-3-5-haiku", rates: [0.8, 4, 0.08, 1, 1.6] },
  { models: "claude-3-5-sonnet", rates: [3, 15, 0.3, 3.75, 6] },
  { models: "claude-3-7-sonnet", rates: [3, 15, 0.3, 3.75, 6] },
  { models: "claude-fable-5", rates: [10, 50, 1, 12.5, 20] },
  { models: "claude-fable-5-1", rates: [10, 50, 0.25, 12.5, 20] },
  { models: "claude-fable-5-2", rates: [8, 40, 0.2, 10, 16], fast: 2 },
  { models: "claude-haiku-4-5", rates: [1, 5, 0.1, 1.25, 2] },
  { models: "claude-haiku-5-5", rates: [0.1, 0.5, 0.01, 0.125, 0.2], above: 1e5, long: [0.5, 2.5, 0.05, 0.625, 1] },
  { models: "claude-opus-4", rates: [15, 75, 1.5, 18.75, 30] },
  { models: "claude-opus-4-1", rates: [15, 75, 1.5, 18.75, 30] },
  { models: "claude-opus-4-5", rates: [5, 25, 0.5, 6.25, 10] },
  { models: "claude-opus-4-6", rates: [5, 25, 0.5, 6.25, 10], above: 2e5, long: [10, 37.5, 1, 12.5, 20], fast: 6 },
  { models: "claude-opus-4-6", from: "2026-03-13", rates: [5, 25, 0.5, 6.25, 10], fast: 6 },
  { models: "claude-opus-4-7", rates: [5, 25, 0.5, 6.25, 10], fast: 6 },
  { models: "claude-opus-4-8", rates: [5, 25, 0.5, 6.25, 10], fast: 2 },
  { models: "claude-opus-5", rates: [5, 25, 0.5, 6.25, 10], fast: 2 },
  { models: "claude-opus-5-5", rates: [4, 20, 0.2, 5, 8], fast: 2 },
  { models: "claude-opus-5-6", rates: [4, 20, 0.2, 5, 8], fast: 2 },
  { models: "claude-sonnet-4", rates: [3, 15, 0.3, 3.75, 6] },
  { models: "claude-sonnet-4-5", rates: [3, 15, 0.3, 3.75, 6], above: 2e5, long: [6, 22.5, 0.6, 7.5, 12] },
  { models: "claude-sonnet-4-6", rates: [3, 15, 0.3, 3.75, 6], above: 2e5, long: [6, 22.5, 0.6, 7.5, 12] },
  { models: "claude-sonnet-4-6", from: "2026-03-13", rates: [3, 15, 0.3, 3.75, 6] },
  { models: "claude-sonnet-5", rates: [2, 10, 0.2, 2.5, 4] },
  { models: "claude-sonnet-5-5", rates: [2, 10, 0.1, 2.5, 4] },
  { models: "claude-sonnet-5-6", rates: [2, 10, 0.1, 2.5, 4] },
  { models: "codex-mini", rates: [1.5, 6, 0.375] },
  { models: "composer-2.5", rates: [0.5, 2.5, 0.2] },
  { models: "composer-2.5-fast", rates: [3, 15, 0.5] },
  { models: "gemini-2.5-flash", rates: [0.3, 2.5, 0.03] },
  { models: "gemini-2.5-flash-lite", rates: [0.1, 0.4, 0.01] },
  { models: "gemini-2.5-pro", rates: [1.25, 10, 0.125], above: 2e5, long: [2.5, 15, 0.25] },
  { models: "gemini-3-flash-preview", rates: [0.5, 3, 0.05] },
  { models: "gemini-3-pro-preview", rates: [2, 12, 0.2], above: 2e5, long: [4, 18, 0.4] },
  { models: "gemini-3.1-flash-lite", rates: [0.25, 1.5, 0.025] },
  { models: "gemini-3.1-pro-preview", rates: [2, 12, 0.2], above: 2e5, long: [4, 18, 0.4] },
  { models: "gemini-3.5-flash", rates: [1.5, 9, 0.15] },
  { models: "gemini-3.5-flash-lite", rates: [0.3, 2.5, 0.03] },
  { models: "gemini-3.6-flash", rates: [0.75, 3.75, 0.075] },
  { models: "gemini-3.6-flash", from: "2027-01-01", rates: [1.5, 7.5, 0.15] },
  { models: "gemini-3.7-flash", rates: [0.75, 3.75, 0.075] },
  { models: "gemini-3.7-flash", from: "2027-01-01", rates: [1.5, 7.5, 0.15] },
  { models: "gemini-3.8-flash", rates: [0.75, 3.75, 0.075] },
  { models: "gemini-3.8-flash", from: "2027-01-01", rates: [1.5, 7.5, 0.15] },
  { models: "gemini-4-argon", rates: [2, 10, 0.1] },
  { models: "gemini-4-argon", from: "2026-12-01", rates: [4, 20, 0.2] },
  { models: "gemini-4-carbon", rates: [4, 20, 0.2] },
  { models: "gemini-4-hydrogen", rates: [1.5, 7.5, 0.075] },
  { models: "gemini-4-neon", rates: [3, 15, 0.15] },
  { models: "gpt-4.1", rates: [2, 8, 0.5], fast: 1.75 },
  { models: "gpt-4.1-mini", rates: [0.4, 1.6, 0.1], fast: 1.75 },
  { models: "gpt-4.1-nano", rates: [0.1, 0.4, 0.025], fast: 2 },
  { models: "gpt-4o", rates: [2.5, 10, 1.25], fast: 1.7 },
  { models: "gpt-4o-2024-05-13", rates: [5, 15], fast: 1.75 },
  { models: "gpt-4o-mini", rates: [0.15, 0.6, 0.075], fast: 1.66667 },
  { models: "gpt-5 gpt-5-codex", rates: [1.25, 10, 0.125], fast: 2 },
  { models: "gpt-5-mini", rates: [0.25, 2, 0.025], fast: 1.8 },
  { models: "gpt-5-nano", rates: [0.05, 0.4, 5e-3] },
  { models: "gpt-5-pro", rates: [15, 120] },
  { models: "gpt-5.1 gpt-5.1-codex gpt-5.1-codex-max", rates: [1.25, 10, 0.125], fast: 2 },
  { models: "gpt-5.1-codex-mini", rates: [0.25, 2, 0.025] },
  { models: "gpt-5.2 gpt-5.2-codex", rates: [1.75, 14, 0.175], fast: 2 },
  { models: "gpt-5.2-pro", rates: [21, 168] },
  { models: "gpt-5.3", rates: [1.75, 14, 0.175] },
  { models: "gpt-5.3-codex", rates: [1.75, 14, 0.175], fast: 2 },
  { models: "gpt-5.4", rates: [2.5, 15, 0.25], above: 272e3, long: [5, 22.5, 0.5], fast: 2 },
  { models: "gpt-5.4-mini", rates: [0.75, 4.5, 0.075], fast: 2 },
  { models: "gpt-5.4-nano", rates: [0.2, 1.25, 0.02] },
  { models: "gpt-5.4-pro", rates: [30, 180], above: 272e3, long: [60, 270] },
  { models: "gpt-5.5 gpt-5.5-codex", rates: [5, 30, 0.5], above: 272e3, long: [10, 45, 1], fast: 2.5 },
  { models: "gpt-5.5-pro", rates: [30, 180], above: 272e3, long: [60, 270] },
  { models: "gpt-5.6-cyber", rates: [12.5, 75, 1.25, 15.625] },
  { models: "gpt-5.6-luna", rates: [1, 6, 0.1, 1.25], above: 272e3, long: [2, 9, 0.2, 2.5], fast: 2 },
  { models: "gpt-5.6-luna", from: "2026-07-30", rates: [0.2, 1.2, 0.02, 0.25], above: 272e3, long: [0.4, 1.8, 0.04, 0.5], fast: 2 },
  { models: "gpt-5.6-sol", rates: [5, 30, 0.5, 6.25], above: 272e3, long: [10, 45, 1, 12.5], fast: 2 },
  { models: "gpt-5.6-sol", from: "2026-08-21", rates: [4, 20, 0.4, 5], above: 272e3, long: [8, 30, 0.8, 10], fast: 2 },
  { models: "gpt-5.6-terra", rates: [2.5, 15, 0.25, 3.125], above: 272e3, long: [5, 22.5, 0.5, 6.25], fast: 2 },
  { models: "gpt-5.6-terra", from: "2026-07-30", rates: [2, 12, 0.2, 2.5], above: 272e3, long: [4, 18, 0.4, 5], fast: 2 },
  { models: "gpt-6-astra", rates: [10, 50, 1, 12.5], above: 272e3, long: [20, 75, 2, 25], fast: 2 },
  { models: "gpt-6-cyber", rates: [20, 100, 2, 25], above: 272e3, long: [40, 150, 4, 50] },
  { models: "gpt-6-luna", rates: [0.1, 0.5, 0.01, 0.125], above: 272e3, long: [0.2, 0.75, 0.02, 0.25], fast: 2 },
  { models: "gpt-6-sol", rates: [2, 10, 0.2, 2.5], above: 272e3, long: [4, 15, 0.4, 5], fast: 2 },
  { models: "gpt-6.1-sol", rates: [2, 10, 0.1, 2.5], above: 272e3, long: [4, 15, 0.2, 5], fast: 2 },
  { models: "gpt-6.1-terra", rates: [1, 5, 0.05, 1.25], above: 272e3, long: [2, 7.5, 0.1, 2.5], fast: 2 },
  { models: "gpt-6.2-astra", rates: [8, 40, 0.4, 10], above: 272e3, long: [16, 60, 0.8, 20], fast: 2 },
  { models: "gpt-6.2-sol", rates: [2, 10, 0.1, 2.5], above: 272e3, long: [4, 15, 0.2, 5], fast: 2 },
  { models: "gpt-6.3-astra", rates: [8, 40, 0.4, 10], above: 272e3, long: [16, 60, 0.8, 20], fast: 2 },
  { models: "grok-4.3", rates: [1.25, 2.5, 0.2], above: 199999, long: [2.5, 5, 0.4] },
  { models: "grok-4.5", rates: [2, 6, 0.3], above: 199999, long: [4, 12, 0.6] },
  { models: "grok-4.5-fast", rates: [4, 18, 1] },
  { models: "grok-4.6", rates: [2, 6, 0.5], above: 199999, long: [4, 12, 1] },
  { models: "grok-4.6-fast", rates: [4, 12, 1] },
  { models: "grok-4.7", rates: [2, 6, 0.5], above: 199999, long: [4, 12, 1] },
  { models: "grok-4.7-fast", rates: [4, 12, 1], above: 256e3, long: [6, 18, 1.5] },
  { models: "grok-code-fast-1", rates: [0.2, 1.5, 0.02] },
  { models: "o3", rates: [10, 40, 0.5], fast: 1.75 },
  { models: "o3", from: "2025-06-10", rates: [2, 8, 0.5], fast: 1.75 },
  { models: "o3-mini", rates: [1.1, 4.4, 0.55] },
  { models: "o3-pro", rates: [20, 80] },
  { models: "o4-mini", rates: [1.1, 4.4, 0.275], fast: 1.81818 },
  { models: "qwen3.5-plus", rates: [0.4, 2.4, 0.04, 0.5], above: 256e3, long: [0.5, 3, 0.05, 0.625] },
  { models: "qwen3.6-plus", rates: [0.5, 3, 0.05, 0.625], above: 255999, long: [2, 6, 0.2, 2.5] },
  { models: "qwen3.7-max", rates: [2.5, 7.5, 0.5, 3.125] },
  { models: "qwen3.7-plus", rates: [0.4, 1.6, 0.08, 0.5], above: 255999, long: [1.2, 4.8, 0.24, 1.5] },
  { models: "qwen3.8-max", rates: [2, 6, 0.25, 2.5] },
  { models: "qwen4-max", rates: [1.5, 4.5, 0.075, 1.875] }
];

// lib/prices/list.ts
var SPARE_ENDING = /-(\d{8}|\d{4}-\d\d-\d\d|v\d(:\d)?|0|latest|customtools|1m|thinking|none|minimal|low|medium|(x|extra-)?high|max|fast)$/;
var rowsByName;
function plainName(model) {
  return model.toLowerCase().replace(/\[[^\]]*\]$/, (parameters) => parameters.includes("fast=true") ? "-fast" : "").replace(/^.*\//, "").replace(/^([a-z-]+\.)?(anthropic|openai)\.|^cursor-|-preview\b/g, "").replace(/[.@]/g, "-").replace(/^claude-(\d(?:-\d)?)-([a-z]+)/, "claude-$2-$1").replace(/^(?=(opus|sonnet|haiku)-\d)/, "claude-");
}
function indexOfTable() {
  const index = /* @__PURE__ */ new Map();
  for (const row of priceTable()) {
    for (const name2 of row.models.split(" ").map(plainName)) index.set(name2, [...index.get(name2) ?? [], row]);
  }
  return index;
}
function findListPrice(model, at, asksFast = false) {
  const index = rowsByName ??= indexOfTable();
  const rowOf2 = (name2) => index.get(name2)?.findLast(({ from: from2 }) => !from2 || Date.parse(from2) <= at);
  for (let name2 = plainName(model), isFast2 = asksFast; ; ) {
    const row = isFast2 && rowOf2(`${name2}-fast`) || rowOf2(name2);
    if (row) return { row, isFast: isFast2 && !row.models.endsWith("-fast") };
    const ending = SPARE_ENDING.exec(name2);
    if (!ending) return void 0;
    isFast2 ||= ending[1] === "fast";
    name2 = name2.slice(0, ending.index);
  }
}

// lib/prices/pricer.ts
var SUMMED = "coding_agent.usage.summed";
var filesRead = /* @__PURE__ */ new Map();
function billedOf({ usage: usage2 = {}, outputAtLeast, attributes: attributes2 = {} }) {
  const { input, output = outputAtLeast, cacheRead = 0, cacheWrite = 0, reasoning } = usage2;
  if (input === void 0 || output === void 0) return void 0;
  const hourCacheWrite = count(attributes2["coding_agent.usage.cache_write_1h_tokens"]) ?? 0;
  return {
    requestSize: attributes2[SUMMED] || attributes2["coding_agent.unaccounted"] ? 0 : input,
    fresh: input - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite: cacheWrite - hourCacheWrite,
    hourCacheWrite,
    output,
    reasoning,
    tier: text(attributes2["coding_agent.service_tier"])
  };
}
function costOf2(items, factor = 1) {
  const charged = items.filter(([tokens2]) => tokens2 !== 0);
  if (charged.some(([tokens2, rate]) => !(tokens2 > 0) || rate === void 0)) return void 0;
  const sum = charged.reduce((all, [tokens2, rate]) => all + tokens2 * Number(rate), 0);
  return Number((sum * factor).toPrecision(12));
}
function ownCost(rates, billed) {
  if (!rates || rates.tiered_pricing) return void 0;
  const long = longEnding(rates, billed.requestSize);
  const rate = (key) => amount(rates[key + long + (billed.tier ? `_${billed.tier}` : "")]);
  const { output_cost_per_token: outputRate, output_cost_per_reasoning_token: reasoningRate } = rates;
  const reasoning = (reasoningRate ?? outputRate) === outputRate ? 0 : billed.reasoning ?? NaN;
  return costOf2([
    [billed.fresh, rate("input_cost_per_token")],
    [billed.cacheRead, rate("cache_read_input_token_cost")],
    [billed.cacheWrite, rate("cache_creation_input_token_cost")],
    [billed.hourCacheWrite, rate("cache_creation_input_token_cost_above_1hr")],
    [billed.output - reasoning, rate("output_cost_per_token")],
    [reasoning, rate("output_cost_per_reasoning_token")]
  ]);
}
function tierFactor({ models, fast }, tier) {
  if (tier === "priority") return models.startsWith("claude") ? 1 : fast;
  if (tier === "fast") return fast;
  return tier === "flex" || tier === "batch" ? 0.5 : void 0;
}
function listCost(row, billed) {
  const long = billed.requestSize > (row.above ?? Infinity) ? row.long : void 0;
  const factor = (billed.tier?.split("_") ?? []).reduce((all, tier) => all * (tierFactor(row, tier) ?? NaN), 1e-6);
  if (Number.isNaN(factor)) return void 0;
  const [input, output, cacheRead, cacheWrite = input, hourCacheWrite] = long ?? row.rates;
  return costOf2(
    [
      [billed.fresh, input],
      [billed.cacheRead, cacheRead],
      [billed.cacheWrite, cacheWrite],
      [billed.hourCacheWrite, hourCacheWrite],
      [billed.output, output]
    ],
    factor
  );
}
function estimate(call6, prices) {
  const { model, provider, end } = call6;
  const billed = billedOf(call6);
  if (!model || !billed) return void 0;
  const own = prices && ownCost(findOwnPrice(prices, model, provider), billed);
  const listed2 = own === void 0 && findListPrice(model, end, billed.tier === "fast");
  if (!listed2) return own;
  if (listed2.isFast || billed.tier === "fast") billed.tier = listed2.isFast ? "fast" : void 0;
  const [name2 = model] = listed2.row.models.split(" ");
  return ownCost(prices?.get(name2), billed) ?? listCost(listed2.row, billed);
}
var listPricer = (call6) => estimate(call6, void 0);
function pricesStamp(file) {
  const stats = file && fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : void 0;
  return stats ? `${TABLE_DATE} ${stats.ino} ${stats.size} ${stats.ctimeMs}` : TABLE_DATE;
}
function pricer(file, complain) {
  if (!file) return listPricer;
  let prices;
  const current = () => {
    const stamp = pricesStamp(file);
    let entry = filesRead.get(file);
    if (entry?.stamp !== stamp) {
      filesRead.set(file, entry = { stamp, prices: readPrices(file) });
      if (typeof entry.prices === "string") complain?.(entry.prices);
    }
    return entry.prices;
  };
  return (call6) => {
    prices ??= current();
    return estimate(call6, typeof prices === "string" ? void 0 : prices);
  };
}

// lib/store/cache.ts
var EDITION = `${version} 4`;
var partOf = (name2) => `summaries-${name2.charAt(name2.lastIndexOf(".") - 1)}.json`;
function readCache(folder8) {
  const entries = {};
  const names = attempt(() => fs.readdirSync(cacheFolder(folder8)));
  for (const name2 of names instanceof Error ? [] : names.filter((one2) => /^summaries.*\.json$/.test(one2))) {
    const file = path.join(cacheFolder(folder8), name2);
    const part = attempt(() => JSON.parse(fs.readFileSync(file).toString()));
    if (part?.edition === EDITION) Object.assign(entries, part.entries);
    else attempt(() => remove(file));
  }
  return entries;
}
function writeCache(folder8, all, changed2) {
  for (const part of new Set(changed2.map(partOf))) {
    const entries = Object.fromEntries(Object.entries(all).filter(([name2]) => partOf(name2) === part));
    attempt(() => {
      makeFolder(cacheFolder(folder8));
      replaceFile(path.join(cacheFolder(folder8), part), JSON.stringify({ edition: EDITION, entries }));
    });
  }
}

// lib/store/time.ts
var USES = ["toolMs", "modelMs", "approvalMs", "unattributedMs"];
var AWAY_MS = 30 * 60 * 1e3;
function lengthOf2({ start, end, attributes: attributes2 }) {
  return end > start || Object.keys(attributes2).some((key) => key.endsWith(".tool.duration_ms")) ? end - start : void 0;
}
function extentOf(spans) {
  return {
    start: spans.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: spans.reduce((last, { end }) => Math.max(last, end), 0)
  };
}
function coversOf(spans) {
  const parents = new Set(spans.map(({ parentSpanId }) => parentSpanId));
  return spans.flatMap((span) => {
    const [scope, start, end] = [scopeOf(span), Math.round(span.start), Math.round(span.end)];
    if (scope === "session") return [];
    const use = scope === "llm" ? "modelMs" : scope === "tool" && !parents.has(span.spanId) ? "toolMs" : "unattributedMs";
    const wait = amount(span.attributes["coding_agent.tool.approval_wait_ms"]);
    const work = { use, span, start, end };
    return wait ? [{ use: "approvalMs", span, start: Math.round(start - wait), end: start }, work] : [work];
  });
}
function* stretchesOf(spans) {
  const extent = extentOf(spans);
  const covers = coversOf(spans).filter(({ start, end }) => end > start);
  const toStart = covers.sort((a, b) => a.start - b.start).toReversed();
  const edges = Float64Array.from([...covers.flatMap(({ start, end }) => [start, end]), Math.round(extent.end)]).sort();
  const started2 = new Map(USES.map((use) => [use, []]));
  let now = Math.round(extent.start);
  let span;
  for (const end of edges) {
    if (end <= now) continue;
    while ((toStart.at(-1)?.start ?? Infinity) <= now) {
      const cover = toStart.pop();
      started2.get(cover.use)?.push(cover);
    }
    let running2;
    for (const stack of started2.values()) {
      while ((stack.at(-1)?.end ?? Infinity) <= now) stack.pop();
      running2 ??= stack.at(-1);
    }
    span = running2?.span ?? span;
    yield { use: running2?.use ?? (end - now > AWAY_MS ? "awayMs" : "betweenTurnsMs"), ms: end - now, end, span };
    now = end;
  }
}

// lib/store/totals.ts
var SLICE_MS = 15 * 60 * 1e3;
var NO_TOTALS = {
  sessions: 0,
  turns: 0,
  failedTurns: 0,
  turnsWithoutUsage: 0,
  turnsWithoutPrice: 0,
  tools: 0,
  failedTools: 0,
  subagents: 0,
  unfinished: 0
};
function add(sum, part) {
  for (const name2 in part) {
    const value = part[name2];
    if (value !== void 0) sum[name2] = (sum[name2] ?? 0) + value;
  }
  return sum;
}
function entryOf(map, key, make) {
  let value = map.get(key);
  if (value === void 0) map.set(key, value = make());
  return value;
}

// lib/store/summary.ts
var TITLE_CHARS = 200;
var SEARCHED_CHARS = 2e3;
function titleOf(rows) {
  const titleIn2 = ({ span }) => text(span.attributes["coding_agent.session.title"]);
  const promptIn = ({ span, own }) => own.turns ? text(span.attributes["input.value"]) : void 0;
  const named2 = rows.filter(titleIn2).sort((a, b) => b.span.end - a.span.end);
  const [title] = texts(...named2.slice(0, 1).map(titleIn2), rows.map(promptIn).find(Boolean));
  return title && cut(title.trim().replace(/\s+/g, " "), TITLE_CHARS);
}
function searchTextOf(rows) {
  const found2 = rows.flatMap(
    ({ span: { attributes: attributes2, failed: failed3 }, own }) => texts(
      (own.turns || own.subagents) && attributes2["input.value"],
      attributes2["exception.message"],
      // Claude Code's Edit and MCP tools give their error as their result.
      failed3 && attributes2["output.value"],
      attributes2["error.type"]
    )
  );
  return [...new Set(found2.map((words) => cut(words, SEARCHED_CHARS)))].join("\n");
}
function summaryOf(session2, rows, cuts = []) {
  const spans = rows.map(({ span }) => span);
  const { start, end } = extentOf(spans);
  const repo = rows.findLast(({ labels }) => labels.repo)?.labels.repo;
  const branch = rows.findLast(({ labels }) => labels.branch)?.labels.branch;
  const facts = /* @__PURE__ */ new Map();
  const factOf = (labels, at) => {
    const { model, tool: tool2, mcp, skill, subagent: subagent5, failed: failed3 } = labels;
    const place2 = {
      repo: labels.repo === repo ? void 0 : labels.repo,
      branch: labels.branch === branch ? void 0 : labels.branch
    };
    const slice = Math.floor(at / SLICE_MS) + cuts.filter((time3) => at >= time3).length;
    const key = [slice, place2.repo, place2.branch, model, tool2, mcp, skill, subagent5, failed3].join("");
    const fact = entryOf(facts, key, () => ({ ...labels, ...place2, at, totals: {} }));
    fact.at = Math.max(fact.at, at);
    return fact;
  };
  for (const { span, labels, own } of rows) {
    if (scopeOf(span) === "session" && rows.length > 1) continue;
    const fact = factOf(labels, Math.floor(span.end));
    add(fact.totals, own);
    const ms = own.tools && !own.unfinished ? lengthOf2(span) : void 0;
    if (ms !== void 0) (fact.durations ??= []).push(Math.round(ms));
    if (own.resultChars) fact.largestResultChars = Math.max(fact.largestResultChars ?? 0, own.resultChars);
  }
  const labelsOf3 = new Map(rows.map(({ span, labels }) => [span, labels]));
  for (const { use, ms, end: at, span } of stretchesOf(spans)) {
    const labels = (span ? labelsOf3.get(span) : rows[1]?.labels) ?? {};
    const isPause = use === "betweenTurnsMs" || use === "awayMs";
    const { totals } = factOf(isPause ? { repo: labels.repo, branch: labels.branch, model: labels.model } : labels, at);
    totals[use] = (totals[use] ?? 0) + ms;
  }
  return {
    app: session2.app,
    id: session2.id,
    repo,
    branch,
    title: titleOf(rows),
    start,
    end,
    facts: [...facts.values()]
  };
}

// lib/store/tree.ts
var OPEN = "coding_agent.open";
function withOpenWork({ app: app2, id: id2, spans }) {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const root = spans.find((span) => scopeOf(span) === "session");
  for (const child of spans) {
    const turn2 = child.attributes["coding_agent.turn.id"];
    if (turn2 === void 0 || scopeOf(child) === "turn") continue;
    for (let spanId = child.parentSpanId, steps = 0; spanId && spanId !== root?.spanId && steps < 2; steps++) {
      let parent = byId.get(spanId);
      if (!parent) {
        const turnSpanId = spanIdOf(app2, id2, "turn", String(turn2));
        const isTurn = spanId === turnSpanId;
        const inner = scopeOf(child) === "subagent" ? ["Call", "event"] : ["Subagent", "subagent"];
        const [name2 = "", scope] = isTurn ? ["Turn", "turn"] : inner;
        const parentSpanId = isTurn ? root?.spanId : turnSpanId;
        const attributes2 = { "coding_agent.scope": scope, "coding_agent.turn.id": turn2, [OPEN]: true };
        byId.set(
          spanId,
          parent = { ...child, spanId, parentSpanId, name: name2, failed: false, succeeded: false, attributes: attributes2 }
        );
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

// lib/store/work.ts
var one = (isSo) => isSo ? 1 : void 0;
function withMarks(attributes2) {
  if (!attributes2["cursor.llm.part"]) return attributes2;
  const isFast2 = String(attributes2["cursor.model_params.fast"]) === "true" || /-fast$/.test(`${attributes2["cursor.model"]}`);
  return { [SUMMED]: true, "coding_agent.service_tier": isFast2 ? "fast" : void 0, ...attributes2 };
}
function callOf5(span, figures = usageOf3(span)) {
  const { attributes: attributes2, end } = span;
  if (attributes2["gen_ai.usage.input_tokens"] === void 0) return void 0;
  const usage2 = {
    input: figures.inputTokens,
    output: figures.outputTokens,
    cacheRead: figures.cacheReadTokens,
    cacheWrite: figures.cacheWriteTokens,
    reasoning: amount(attributes2["gen_ai.usage.reasoning.output_tokens"])
  };
  return {
    model: modelOf2(span),
    provider: text(attributes2["gen_ai.provider.name"]),
    usage: usage2,
    attributes: withMarks(attributes2),
    end
  };
}
function lostCacheUsd(call6, lastInputTokens, price) {
  const { input = 0, cacheRead: read8 = 0, cacheWrite: written = 0 } = call6.usage ?? {};
  const cacheRead = Math.max(Math.min(lastInputTokens, input), read8);
  const cacheWrite = Math.max(written - (cacheRead - read8), 0);
  const hourly = "coding_agent.usage.cache_write_1h_tokens";
  const attributes2 = { ...call6.attributes, [hourly]: Math.min(amount(call6.attributes?.[hourly]) ?? 0, cacheWrite) };
  const [paid, fair] = [price(call6), price({ ...call6, attributes: attributes2, usage: { ...call6.usage, cacheRead, cacheWrite } })];
  return paid === void 0 || fair === void 0 ? void 0 : paid - fair;
}
function modelCallTotals(span, thread, price) {
  const { attributes: attributes2 } = span;
  const own = usageOf3(span);
  const call6 = callOf5(span, own);
  const isOutranked = call6 && price !== listPricer && own.estimatedUsd && own.estimatedUsd === listPricer(call6);
  if (call6 && (own.costUsd === void 0 || isOutranked)) own.costUsd = own.estimatedUsd = price(call6) ?? own.costUsd;
  own.modelCalls = one(!attributes2["coding_agent.unaccounted"]);
  own.retries = amount(attributes2["coding_agent.retry.count"]);
  own.retryWaitMs = amount(attributes2["coding_agent.retry.wait_ms"]);
  own.lostCaches = one(attributes2["coding_agent.cache.lost"]);
  if (call6 && own.lostCaches) own.lostCacheUsd = lostCacheUsd(call6, thread.lastInputTokens ?? 0, price);
  if (own.modelCalls) thread.lastInputTokens = own.inputTokens ?? thread.lastInputTokens;
  return own;
}
function otherTotals(span) {
  const { attributes: attributes2, failed: failed3, name: name2 } = span;
  switch (scopeOf(span)) {
    case "turn":
      return { ...usageOf3(span), turns: 1, failedTurns: one(failed3) };
    case "tool":
      return {
        tools: 1,
        failedTools: one(failed3),
        resultChars: amount(attributes2["coding_agent.tool.result_chars"]),
        linesAdded: amount(attributes2["coding_agent.lines.added"]),
        linesRemoved: amount(attributes2["coding_agent.lines.removed"])
      };
    case "subagent":
      return { subagents: 1 };
    default:
      return { compactions: one(name2 === COMPACTION.name) };
  }
}
function modelsByParent(rows) {
  const byParent = /* @__PURE__ */ new Map();
  for (const { span } of rows) {
    const model = scopeOf(span) === "llm" && modelOf2(span);
    if (!model) continue;
    const models = entryOf(byParent, span.parentSpanId, () => []);
    if (!models.includes(model)) models.push(model);
  }
  return byParent;
}
function modelLabelOf(span, above, models) {
  const scope = scopeOf(span);
  if (scope === "llm") return modelOf2(span);
  if (models.length > 1 && hasTokens(usageOf3(span))) return "(several)";
  return scope === "tool" ? above.model ?? modelOf2(span) : models[0] ?? modelOf2(span) ?? above.model;
}
function labelsOf(span, above, models = []) {
  const { attributes: attributes2, resource } = span;
  const scope = scopeOf(span);
  const place2 = (key, outer) => scope !== "turn" && outer || (text(attributes2[key] ?? resource[key]) ?? outer);
  return {
    repo: place2("vcs.repository.name", above.repo),
    branch: place2("vcs.ref.head.name", above.branch),
    model: modelLabelOf(span, above, models),
    tool: scope === "tool" ? text(attributes2["gen_ai.tool.name"]) ?? span.name : void 0,
    mcp: text(attributes2["coding_agent.mcp.server"]),
    skill: text(attributes2["coding_agent.skill"]) ?? above.skill,
    subagent: scope === "subagent" ? text(attributes2["gen_ai.agent.name"]) ?? "(unnamed)" : above.subagent,
    failed: span.failed || void 0
  };
}
function workOf2(session2, price) {
  const tree = treeRows(withOpenWork(session2));
  const models = modelsByParent(tree);
  const main = {};
  const threads2 = [];
  const rows = tree.map(({ span, depth, isLast }) => {
    const scope = scopeOf(span);
    const above = threads2[depth - 1] ?? {};
    const labels = labelsOf(span, above, models.get(span.spanId));
    const own = scope === "llm" ? modelCallTotals(span, labels.subagent ? above : main, price) : otherTotals(span);
    own.callsWithoutPrice = one(hasTokens(own) && own.costUsd === void 0);
    own.unfinished = one(scope !== "session" && (span.attributes["coding_agent.incomplete"] || span.attributes[OPEN]));
    if (scope === "llm") above.model = labels.model ?? above.model;
    if (scope === "tool" && span.attributes["coding_agent.turn.id"] !== void 0) above.skill = labels.skill;
    threads2[depth] = { ...labels };
    return { span, depth, isLast, labels, own, total: own };
  });
  const beneath = [];
  for (const row of rows.toReversed()) {
    const { depth, own } = row;
    const children = beneath[depth + 1];
    if (children) row.total = add(children, own);
    beneath[depth + 1] = void 0;
    if (own.turns) {
      own.turnsWithoutUsage = row.total.turnsWithoutUsage = one(!hasTokens(row.total));
      own.turnsWithoutPrice = row.total.turnsWithoutPrice = one(row.total.callsWithoutPrice);
    }
    add(beneath[depth] ??= {}, row.total);
  }
  return rows;
}

// lib/store/summaries.ts
var summarise = (session2, price) => summaryOf(session2, workOf2(session2, price));
function summariseWritten(file, bytes, session2, settings) {
  const { pricesFile } = settings.options;
  const found2 = describeFile(file);
  if (found2?.bytes !== bytes) return {};
  const stamp = `${found2.stamp} ${pricesStamp(pricesFile)}`;
  return { [found2.name]: { stamp, summaries: [summarise(session2, pricer(pricesFile))], damaged: [] } };
}
function addToCache(folder8, entries) {
  const names = Object.keys(entries);
  if (names.length > 0) writeCache(folder8, { ...readCache(folder8), ...entries }, names);
}
function damageIn(file, lines2) {
  if (lines2.length === 0) return [];
  const more = lines2.length > 5 ? ` and ${lines2.length - 5} more` : "";
  return [`${file}: skipped damaged line${lines2.length > 1 ? "s" : ""} ${lines2.slice(0, 5).join(", ")}${more}`];
}
function readSummaries(folder8, { options: { pricesFile } }, mayRead = () => true) {
  const cached = readCache(folder8);
  const entries = {};
  const problems = [];
  const changed2 = [];
  const [price, prices] = [pricer(pricesFile), pricesStamp(pricesFile)];
  for (const { name: name2, file, stamp: fileStamp, writtenAt } of sessionFiles(folder8)) {
    const stamp = `${fileStamp} ${prices}`;
    try {
      let entry = cached[name2];
      if (entry?.stamp !== stamp) {
        if (!mayRead(writtenAt)) continue;
        const { sessions, damaged } = readSessions(file);
        entry = { stamp, summaries: sessions.map((session2) => summarise(session2, price)), damaged };
        changed2.push(name2);
      }
      entries[name2] = entry;
      problems.push(...damageIn(file, entry.damaged));
    } catch (error) {
      problems.push(`${file} cannot be read: ${errorCode(error) ?? errorMessage(error)}`);
    }
  }
  writeCache(folder8, entries, [...changed2, ...Object.keys(cached).filter((name2) => !entries[name2])]);
  return { summaries: Object.values(entries).flatMap(({ summaries }) => summaries), problems };
}
function storedSpans(folder8, app2, id2) {
  const file = sessionFile(folder8, app2, id2);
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
function appendBatch(folder8, batch, destination) {
  makeFolder(folder8);
  const file = sessionFile(folder8, batch.app, batch.session);
  return Array.from({ length: Math.ceil(batch.spans.length / SPANS_PER_LINE) }, (_, index) => {
    const spans = batch.spans.slice(index * SPANS_PER_LINE, (index + 1) * SPANS_PER_LINE);
    const request2 = otlpRequest([{ ...batch, spans }], destination);
    const line = JSON.stringify(request2);
    appendWholeLine(file, line);
    return { line, request: request2 };
  });
}
function tidy(folder8, settings) {
  const now = Date.now();
  const marker = path.join(cacheFolder(folder8), "tidied");
  if (Math.abs(now - (fs.statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < HOUR_MS) return;
  makeFolder(cacheFolder(folder8));
  replaceFile(marker, "");
  const days = keepDays(settings);
  const expired = days ? sessionFiles(folder8).filter(({ writtenAt }) => now - writtenAt > days * 24 * HOUR_MS) : [];
  for (const { file } of expired) remove(file);
  if (settings.sync && expired.length === 0) return;
  const deadline = settings.sync ? now : now + TIDY_MS;
  readSummaries(folder8, settings, (writtenAt) => now - writtenAt > HOUR_MS && Date.now() < deadline);
}
async function appendToStore({ batches, destination, target, settings, dump }) {
  for (const batch of batches) for (const { line } of appendBatch(target.endpoint, batch, destination)) dump(line);
  const error = attempt(() => tidy(target.endpoint, settings));
  return { kind: "delivered", detail: error ? `stored tidy-error=${errorCode(error)}` : "stored" };
}

// lib/destinations/local.ts
var local = {
  name: "local",
  dialect: {
    ...localDialect,
    attributes(span, batch) {
      const shown = localDialect.attributes(span, batch);
      return span.content ? Object.assign(shown, contentPlaces(span.content, shown)) : shown;
    }
  },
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
var CREDENTIAL_HEADER = /auth|token|key|secret|password|cookie|licen[sc]e|dsn|honeycomb-team/;
var COMMAND = "FI_HOOK_HEADERS_COMMAND";
var ENDPOINTS = [`${GENERAL}ENDPOINT`, `${TRACES}ENDPOINT`];
var CREDENTIALS = [`${GENERAL}HEADERS`, `${TRACES}HEADERS`, COMMAND];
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
function nameIn(group, option) {
  return (group.text(TRACES + option) ? TRACES : GENERAL) + option;
}
function usersFile({ sources, envFile }) {
  return sources.only(({ file }) => file === envFile);
}
function credentialsFor(group, settings) {
  if (group.all[0] !== settings.policy || CREDENTIALS.some((name2) => group.text(name2))) return group;
  const isElsewhere = ({ ignored }) => ENDPOINTS.some((name2) => ignored?.[name2] && ignored[name2] !== group.text(name2));
  return usersFile(settings).only((source) => !isElsewhere(source));
}
function accountNamedBy([key, value]) {
  const [, basic] = /^basic +(.*)/i.exec(value) ?? [];
  if (basic) return [Buffer.from(basic, "base64").toString().replace(/:.*/s, "")];
  return CREDENTIAL_HEADER.test(key) && !ADDRESS_HEADER.test(key) ? [] : [key, value];
}
function oneOf2(group, name2, choices) {
  const value = group.text(name2)?.toLowerCase();
  const choice = choices.find((known) => known === value);
  if (value && !choice) group.reject(name2, choices.join(" or "));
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
    { setting: COMMAND, optional: true },
    { setting: "OTEL_SERVICE_NAME", optional: true },
    { setting: "OTEL_RESOURCE_ATTRIBUTES", optional: true },
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target(settings) {
    const group = groupOf(settings, [...ENDPOINTS, ...CREDENTIALS]);
    const nameOf5 = (option) => nameIn(group, option);
    const isTrue = (name2) => group.text(name2)?.toLowerCase() === "true";
    if (isTrue("OTEL_SDK_DISABLED")) return "OTEL_SDK_DISABLED is true";
    let endpoint = group.text(nameOf5("ENDPOINT"));
    if (!endpoint) return missingFrom(group, [`${GENERAL}ENDPOINT`]);
    const keys = credentialsFor(group, settings);
    const headersName = nameIn(keys, "HEADERS");
    const pairs = pairsIn(keys.text(headersName))?.map(([key, value]) => [key.toLowerCase(), value]);
    if (!pairs) return `${headersName} must be ${PAIRS}`;
    const protocol = oneOf2(group, nameOf5("PROTOCOL"), ["http/json", "http/protobuf", "grpc"]);
    if (protocol === "grpc") {
      if (!endpoint.includes("://")) endpoint = `${isTrue(nameOf5("INSECURE")) ? "http" : "https"}://${endpoint}`;
    } else if (!group.text(`${TRACES}ENDPOINT`)) {
      endpoint = endpoint.replace(/^[^?#]*/, (base) => urlUnder(base, "/v1/traces"));
    }
    const clientCertificate = group.path(nameOf5("CLIENT_CERTIFICATE"));
    const everyHeader = JSON.stringify([pairs.sort(), group.text(nameOf5("CLIENT_CERTIFICATE"))]);
    const file = group.all[0]?.file;
    const belowPolicy2 = keys.all[0] === settings.policy ? usersFile(settings) : void 0;
    return {
      endpoint,
      account: file ? JSON.stringify([file, pairs.flatMap(accountNamedBy)]) : everyHeader,
      formerAccount: everyHeader,
      headers: Object.fromEntries(pairs),
      headersCommand: keys.saved().text(COMMAND),
      overruled: CREDENTIALS.filter((name2) => belowPolicy2?.text(name2)),
      secrets: pairs.flatMap(([key, value]) => ADDRESS_HEADER.test(key) ? [] : value.match(/\S{8,}/g) ?? []),
      protocol,
      protocolSetting: nameOf5("PROTOCOL"),
      gzip: oneOf2(group, nameOf5("COMPRESSION"), ["gzip", "none"]) === "gzip",
      timeoutMs: group.number(nameOf5("TIMEOUT"), 0, 6e5) || void 0,
      network: {
        onlyCa: group.path(nameOf5("CERTIFICATE")),
        ...clientCertificate && { clientCertificate, clientKey: group.path(nameOf5("CLIENT_KEY")) }
      },
      resource: resourceOf2(group)
    };
  }
};
var otlp_default = otlp;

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

// lib/delivery/connect.ts
var NEXT_ADDRESS_MS = 250;
var TIMED_OUT = "timeout";
var hostOf2 = (url) => url.hostname.replace(/^\[|\]$/g, "");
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
  const host = hostOf2(url);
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
async function connectToAny(url, signal) {
  const { once } = process.getBuiltinModule("node:events");
  const { lookup } = process.getBuiltinModule("node:dns");
  const found2 = await new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    lookup(hostOf2(url), { all: true }, (error, addresses) => error ? reject(error) : resolve(addresses));
  });
  const sockets = [];
  const tries = [];
  let winner;
  signal.addEventListener("abort", () => {
    if (signal.reason === TIMED_OUT) attempt(() => winner?.resetAndDestroy());
    for (const socket of sockets) socket.destroy(socket.connecting ? new Error("aborted") : void 0);
  });
  const rank = (one2) => found2.filter(({ family }) => family === one2.family).indexOf(one2);
  for (const { address } of found2.toSorted((a, b) => rank(a) - rank(b))) {
    if (winner || signal.aborted) break;
    const socket = process.getBuiltinModule("node:net").connect(portOf(url), address);
    sockets.push(socket.on("error", () => void 0));
    tries.push(once(socket, "connect").then(() => winner ??= socket));
    await Promise.race([
      Promise.any(tries).catch(() => void 0),
      once(AbortSignal.timeout(NEXT_ADDRESS_MS), "abort")
    ]);
  }
  try {
    return await Promise.any(tries);
  } catch (error) {
    throw error.errors[0];
  } finally {
    for (const socket of sockets) if (socket !== winner) socket.destroy();
  }
}
async function open(call6, alpn = "http/1.1", tunnel) {
  const { url, network, signal } = call6;
  const secure = url.protocol === "https:" && tlsOptions(url, network);
  const socket = tunnel ?? await connectToAny(url, signal);
  if (!secure) return socket;
  const tls = process.getBuiltinModule("node:tls");
  const secured = tls.connect({ ...secure, socket, ALPNProtocols: [alpn] }).on("error", () => void 0);
  signal.addEventListener("abort", () => secured.destroy());
  await process.getBuiltinModule("node:events").once(secured, "secureConnect", { signal });
  return secured;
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
  events: [11, { timeUnixNano: [1, "fixed64"], name: [2, "string"], attributes: [3, KEY_VALUE] }],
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
    ([name2, [field2, type]]) => [value[name2] ?? []].flat().flatMap((item) => encodeField(field2, type, item))
  );
  return Buffer.concat(fields2);
}
function encodeProtobuf(request2) {
  return encode(REQUEST, request2);
}
function encodeSpanStream(spans) {
  const messages = spans.map((span) => encode(SPAN, span));
  return Buffer.concat(messages.flatMap((bytes) => [Buffer.from(varint(bytes.length)), bytes]));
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
  const name2 = (bracketed ?? plain ?? entry).replace(/^\*?\./, "");
  if (!name2 || port && Number(port) !== portOf(url)) return false;
  if (name2 === "*") return true;
  const host = hostOf2(url);
  return process.getBuiltinModule("node:net").isIP(host) ? isInSubnet(host, name2) : `.${host}`.endsWith(`.${name2}`);
}
function proxyFor(url, { httpsProxy, httpProxy, noProxy = "" }) {
  const [setting, value] = url.protocol === "https:" ? ["HTTPS_PROXY", httpsProxy] : ["HTTP_PROXY", httpProxy];
  const exceptions = `${LOOPBACK},${noProxy}`.toLowerCase().split(/[\s,]+/);
  if (!value || exceptions.some((entry) => exempts(entry, url))) return void 0;
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Blocked(`${setting} must be an http:// or https:// URL, with a percent-encoded password.`);
}
async function connectThrough(proxy, call6, alpn) {
  const { url, network, signal } = call6;
  const { extraCa, builtInRoots } = network;
  const socket = await open({ url: proxy, network: { extraCa, builtInRoots }, signal }).catch((error) => {
    if (error instanceof Blocked || signal.aborted) throw error;
    throw Object.assign(error, { code: `proxy-${errorCode(error)}` });
  });
  const proxyHeaders = basicAuth("Proxy-Authorization", proxy);
  if (url.protocol === "http:" && !alpn) return { socket, proxyHeaders };
  const authority = `${url.hostname}:${portOf(url)}`;
  const request2 = process.getBuiltinModule("node:http").request({
    method: "CONNECT",
    path: authority,
    headers: { Host: authority, ...proxyHeaders },
    createConnection: () => socket
  });
  request2.on("error", () => void 0).end();
  const { once } = process.getBuiltinModule("node:events");
  const [{ statusCode = 0 }, , head] = await once(request2, "connect", { signal });
  if (statusCode >= 500) throw Object.assign(new Error(), { code: `proxy-${statusCode}` });
  if (statusCode !== 200) {
    throw new Blocked(`The proxy refused the connection (${statusCode}). Check its credentials, or set NO_PROXY.`);
  }
  if (head.length > 0) socket.unshift(head);
  return { socket: await open(call6, alpn, socket) };
}

// lib/delivery/exchange.ts
var MAX_REPLY_BYTES = 64 * 1024;
var WEB_PAGE = /^<[!?a-z]|<html[\s>]/i;
async function withDeadline(target, settings, action) {
  if (target.blocked) return blocked(target.blocked);
  if (!/^https?:\/\//i.test(target.endpoint) || !URL.canParse(target.endpoint)) {
    return { ...blocked("The address must be an http:// or https:// URL."), detail: "error=not-an-http-url" };
  }
  const url = new URL(target.endpoint);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(TIMED_OUT), target.timeoutMs ?? settings.timeoutMs);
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
async function connect(call6, alpn) {
  const proxy = proxyFor(call6.url, call6.network);
  return proxy ? connectThrough(proxy, call6, alpn) : { socket: await open(call6, alpn) };
}
function readReply2(stream) {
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
async function exchange(call6, body) {
  const { url, signal } = call6;
  const { socket, proxyHeaders } = await connect(call6);
  const request2 = process.getBuiltinModule("node:http").request({
    method: body ? "POST" : "GET",
    path: (proxyHeaders ? url.origin : "") + url.pathname + url.search,
    headers: {
      host: url.host,
      "user-agent": "hook-to-otlp",
      ...call6.headers,
      ...proxyHeaders,
      ...body && { ...body.headers, "content-length": body.bytes.length }
    },
    createConnection: () => socket
  });
  body?.leaving();
  request2.on("error", () => void 0).end(body?.bytes);
  const [reply2] = await process.getBuiltinModule("node:events").once(request2, "response", { signal });
  const outcome2 = httpOutcome(reply2.statusCode ?? 0, reply2.headers["retry-after"]);
  if (reply2.statusCode === 407) return blocked("The proxy needs credentials. Put them in its URL.", outcome2.detail);
  if (outcome2.kind !== "delivered") return outcome2;
  const bytes = await readReply2(reply2);
  const text2 = bytes.toString().trim();
  const json = unwrap(text2);
  if (isObject(json)) {
    const partial = object(json.partialSuccess ?? json.partial_success);
    return { ...outcome2, rejectedSpans: Number(partial.rejectedSpans ?? partial.rejected_spans) || 0 };
  }
  const type = reply2.headers["content-type"]?.toLowerCase() ?? "";
  if (WEB_PAGE.test(text2) || type.includes("html") && !/^ok$/i.test(text2)) {
    return { kind: "retry", detail: `${outcome2.detail} error=web-page`, lasting: true };
  }
  return { ...outcome2, rejectedSpans: type.startsWith("text/") ? 0 : rejectedIn(bytes) };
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
async function exportOverGrpc(call6, body) {
  const { socket } = await connect(call6, "h2");
  const session2 = process.getBuiltinModule("node:http2").connect(call6.url.origin, { createConnection: () => socket });
  const close2 = () => session2.destroy();
  session2.on("error", close2);
  call6.signal.addEventListener("abort", close2);
  const encoding = body.headers["content-encoding"];
  const stream = session2.request({
    ...call6.headers,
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
  const reply2 = await readReply2(stream);
  if ("grpc-status" in headers) return outcomeOf2(headers, reply2);
  const status2 = headers[":status"] ? `http=${headers[":status"]} ` : "";
  return { kind: "retry", detail: `${status2}error=${call6.signal.aborted ? "timeout" : "no-grpc-reply"}` };
}

// lib/delivery/headers-command.ts
var KEEP_MS = 5 * 60 * 1e3;
var kept;
async function run(command, { env, home, timeoutMs }) {
  const PATH = IS_WINDOWS ? env.PATH : [...PROGRAM_FOLDERS, path.dirname(process.execPath)].join(":");
  const child = process.getBuiltinModule("node:child_process").spawn(command, {
    shell: true,
    cwd: home,
    env: { ...accountVariables(env), ...connectionVariables(env), PATH },
    stdio: ["ignore", "pipe", "ignore"],
    // A group of its own, so that all of it can be ended.
    detached: !IS_WINDOWS,
    windowsHide: true
  });
  const output = readReply2(child.stdout);
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    const [code, killedBy] = await process.getBuiltinModule("node:events").once(child, "exit", { signal });
    if (code !== 0) return `failed with ${killedBy ?? `exit code ${code}`}`;
    await Promise.race([output, sleep(200)]);
  } catch (error) {
    if (!signal.aborted) return `could not be started (${errorCode(error)})`;
    attempt(() => IS_WINDOWS || !child.pid ? child.kill() : process.kill(-child.pid, "SIGKILL"));
    return `did not finish in ${timeoutMs / 1e3} s`;
  } finally {
    child.stdout.destroy();
  }
  return output;
}
async function headersFrom(command, settings) {
  if (kept?.command === command && Math.abs(Date.now() - kept.at) < KEEP_MS) return kept.headers;
  const output = await run(command, settings);
  if (typeof output === "string") return output;
  const printed = unwrap(output.toString().trim());
  if (!isObject(printed) || Object.values(printed).some((value) => typeof value !== "string")) {
    return "did not print a JSON object of strings";
  }
  const headers = Object.fromEntries(Object.entries(printed).map(([name2, value]) => [name2.toLowerCase(), `${value}`]));
  kept = { command, at: Date.now(), headers };
  return headers;
}
function forgetHeaders() {
  kept = void 0;
}

// lib/delivery/http.ts
var NO_SPANS = '{"resourceSpans":[{"resource":{"attributes":[]},"scopeSpans":[]}]}';
var ABOUT_NO_SPAN = /^http=(3..|40[1457]|415|429|503)\b|^grpc=(8|12|14|16)$/;
var KEY_REFUSED = /^http=40[13]\b|^grpc=(7|16)$/;
async function postOnce({ target, settings, dump }, json, protocol) {
  let hasLeft = false;
  const outcome2 = await withDeadline(target, settings, (call6) => {
    const isJson = protocol === "http/json";
    const bytes = isJson ? Buffer.from(json) : encodeProtobuf(JSON.parse(json));
    const body = {
      bytes: target.gzip ? process.getBuiltinModule("node:zlib").gzipSync(bytes) : bytes,
      headers: {
        "content-type": isJson ? "application/json" : "application/x-protobuf",
        ...target.gzip && { "content-encoding": "gzip" }
      },
      leaving() {
        hasLeft = true;
        dump(json);
      }
    };
    return protocol === "grpc" ? exportOverGrpc(call6, body) : exchange(call6, body);
  });
  if (outcome2.kind !== "retry" || outcome2.problem || outcome2.afterMs) return outcome2;
  return { ...outcome2, suspect: hasLeft && !ABOUT_NO_SPAN.test(outcome2.detail) };
}
async function post(shipment, json, protocol, mayRenew = true) {
  const { target, settings } = shipment;
  if (!target.headersCommand) return postOnce(shipment, json, protocol);
  const printed = await headersFrom(target.headersCommand, settings);
  if (typeof printed === "string") return blocked(`FI_HOOK_HEADERS_COMMAND ${printed}. Run it yourself to see why.`);
  const headers = { ...target.headers, ...printed };
  const outcome2 = await postOnce({ ...shipment, target: { ...target, headers } }, json, protocol);
  if (!mayRenew || !KEY_REFUSED.test(outcome2.detail)) return outcome2;
  forgetHeaders();
  return post(shipment, json, protocol, false);
}
function jsonRefused({ protocolSetting: setting }, detail) {
  const problem = "The endpoint refuses JSON.";
  if (!setting) return blocked(`${problem} Only the otlp destination can send it protobuf.`, detail);
  const remedy = { [setting]: "http/protobuf" };
  return { ...blocked(`${problem} Set ${setting}=http/protobuf`, detail), problem, remedy };
}
async function explain(refusal2, shipment, protocol) {
  const { detail } = refusal2;
  const again = await post(shipment, NO_SPANS, protocol);
  if (again.kind === "delivered") return refusal2;
  if (again.detail !== detail) return again.kind === "retry" ? again : refusal2;
  if (protocol === "http/json") {
    const other = detail === "http=415" ? void 0 : await post(shipment, NO_SPANS, "http/protobuf");
    if (other?.kind === "retry" && !other.lasting) return other;
    if (!other || other.kind === "delivered") return jsonRefused(shipment.target, detail);
  }
  if (detail === "http=400") return refusal2;
  return blocked("The endpoint refuses every request. Check the headers and encoding that it needs.", detail);
}
async function grpcHint({ detail }, shipment) {
  const { endpoint, protocol, protocolSetting: setting } = shipment.target;
  const onItsPort = /:4317(\/|$)/.test(endpoint) && /^error=(?!ECONNREFUSED|timeout)|^http=415/.test(detail);
  if (!setting || protocol === "grpc" || !(onItsPort || detail.startsWith("error=HPE_"))) return void 0;
  const answer = await post({ ...shipment, dump: () => void 0 }, NO_SPANS, "grpc");
  if (!/^grpc=|not-an-http-url/.test(answer.detail)) return void 0;
  return { ...blocked(`The endpoint looks like gRPC. Set ${setting}=grpc`), remedy: { [setting]: "grpc" } };
}
async function postOtlp(shipment) {
  const { batches, destination, target } = shipment;
  const { protocol = "http/json", protocolSetting } = target;
  const request2 = batches.length === 0 && protocolSetting ? NO_SPANS : encodeJson(batches, destination);
  const outcome2 = await post(shipment, request2, protocol);
  const hint = await grpcHint(outcome2, shipment);
  if (hint) return hint;
  return /^http=(400|415|422)$/.test(outcome2.detail) ? explain(outcome2, shipment, protocol) : outcome2;
}

// lib/destinations/program.ts
var savedPath = (group) => group.all[0]?.file && group.text("PATH");
function pathOutsideProject({ env: { PATH = "", PWD, VIRTUAL_ENV }, home }) {
  const project = [PWD, VIRTUAL_ENV].flatMap((folder8) => folder8 && !isWithin(folder8, home) ? folder8 : []);
  return PATH.split(path.delimiter).filter((entry) => path.isAbsolute(entry) && !/node_modules[\\/]\.bin/.test(entry)).filter((entry) => !project.some((folder8) => isWithin(folder8, entry)));
}
function findProgram(name2, settings) {
  const file = IS_WINDOWS ? `${name2}.exe` : name2;
  return pathOutsideProject(settings).find((folder8) => fs.existsSync(path.join(folder8, file)));
}
async function runProgram(invocation, settings) {
  const { program, args: args2, input, env, timeoutMs, descriptors = [] } = invocation;
  const { APPDATA, LOCALAPPDATA, SystemRoot, TEMP } = settings.env;
  const windows = { APPDATA, LOCALAPPDATA, SystemRoot, TEMP, USERPROFILE: SystemRoot && settings.home };
  const PATH = env.PATH ?? pathOutsideProject(settings).join(path.delimiter);
  const child = process.getBuiltinModule("node:child_process").spawn(program, args2, {
    env: { ...windows, HOME: settings.home, ...env, PATH: PATH || void 0 },
    stdio: ["pipe", "pipe", "pipe", ...descriptors],
    cwd: settings.home,
    signal: AbortSignal.timeout(Math.ceil(timeoutMs)),
    windowsHide: true
  });
  const output = { stdout: "", stderr: "" };
  for (const name2 of ["stdout", "stderr"]) {
    child[name2]?.setEncoding("utf8").on("data", (text2) => output[name2] += text2);
  }
  child.stdin?.on("error", () => void 0).end(input);
  try {
    const [code] = await process.getBuiltinModule("node:events").once(child, "close");
    return { code, ...output };
  } catch (error) {
    child.stdio.forEach((stream) => stream?.destroy());
    return errorCode(error) === "ENOENT" || errorCode(error) === "EACCES" ? blocked(`${program} was not found. Install it outside any project, or set PATH in the env file.`) : { kind: "retry", detail: `error=${child.killed ? "timeout" : errorCode(error)}` };
  }
}

// lib/destinations/trulens/dialect.ts
var PREFIX = "ai.observability.";
var EDITING_TOOL = /edit|write|patch|replace|create/i;
var TYPES3 = {
  session: "record_root",
  turn: "record_root",
  subagent: "agent",
  tool: "tool",
  llm: "generation",
  event: "workflow_step"
};
var md5 = (text2) => process.getBuiltinModule("node:crypto").hash("md5", text2);
function appOf({ app: app2, resource }) {
  const name2 = String(resource[`${PREFIX}app_name`] ?? app2);
  const version2 = String(resource[`${PREFIX}app_version`] ?? resource["coding_agent.app.version"] ?? "unknown");
  const hash = md5(`app_name:${md5(name2)},app_version:${md5(version2)},`);
  return { app_id: `app_hash_${hash}`, app_name: name2, app_version: version2 };
}
var inputIdOf = ({ turnId, traceId }) => turnId ?? traceId;
var recordIdOf = (span, { app: app2, session: session2 }) => `${app2}:${session2}:${inputIdOf(span)}`;
var runNameOf = ({ resource, session: session2 }) => String(resource[`${PREFIX}run.name`] ?? session2);
function isRecordRoot(span, { options }) {
  return span.type === "turn" || span.parentSpanId === options.parent?.spanId;
}
function withAgentSpan(span, { app: app2, session: session2 }) {
  const { traceId, turnId, start, end, status: status2, errorType, model, content = {} } = span;
  if (turnId === void 0) return [span];
  const turnSpanId = spanIdOf(app2, session2, "turn", turnId);
  const spanId = spanIdOf(app2, session2, "subagent", turnSpanId);
  if (span.type !== "turn") return [span.parentSpanId === turnSpanId ? { ...span, parentSpanId: spanId } : span];
  const agent = {
    ...{ traceId, spanId, turnId, start, end, status: status2, errorType, model },
    parentSpanId: span.spanId,
    type: "subagent",
    name: `${app2}.agent`,
    attributes: {
      "session.id": session2,
      "gen_ai.conversation.id": session2,
      "gen_ai.agent.name": app2,
      "coding_agent.app": app2,
      "coding_agent.scope": "agent",
      "coding_agent.turn.id": turnId
    },
    content: { prompt: content.prompt, response: content.response }
  };
  return [span, agent];
}
function call5(span, batch) {
  const [input, output] = [inputOf(span, batch), outputOf2(span, batch)];
  const error = errorTextOf(span) ?? span.errorType;
  if (isRecordRoot(span, batch)) {
    return { span_type: "record_root", ...prefixed("record_root.", { input, output, error }) };
  }
  const common = {
    span_type: TYPES3[span.type],
    ...prefixed("call.", { "kwargs.input": input, return: output, error })
  };
  if (isRetrieval(span)) {
    const count3 = span.attributes["coding_agent.retrieval.document_count"];
    const retrieval = { query_text: input, num_contexts: count3, retrieved_contexts: contextsOf(span) };
    return { ...common, span_type: "retrieval", ...prefixed("retrieval.", retrieval) };
  }
  const server = span.attributes["coding_agent.mcp.server"];
  const mcp = {
    server_name: server,
    tool_name: span.name,
    input_arguments: input,
    output_content: output,
    output_is_error: span.status && span.status === "error",
    execution_time_ms: Math.round(span.end - span.start)
  };
  return server ? { ...common, span_type: "MCP", ...prefixed("mcp.", mcp) } : common;
}
function cost(span) {
  const { usage: usage2 = {}, costUsd } = ownFigures(span);
  return {
    model: span.model,
    num_tokens: total(usage2.input, usage2.output ?? span.attributes["coding_agent.usage.output_tokens_at_least"]),
    num_prompt_tokens: usage2.input,
    num_completion_tokens: usage2.output,
    cost: costUsd,
    cost_currency: costUsd === void 0 ? void 0 : "USD"
  };
}
function codingAgent({ name: name2, attributes: attributes2, content = {} }, { app: app2, resource }) {
  return {
    client: app2,
    native_event: attributes2["coding_agent.hook.event"],
    editor_version: resource["coding_agent.app.version"],
    // Its own hooks give the folder's path, which we never export.
    workspace: content.repoName,
    diff: EDITING_TOOL.test(name2) ? content.fileInput ?? content.fileOutput : void 0
  };
}
var trulensDialect = {
  spans: (batch) => batch.spans.flatMap((span) => withAgentSpan(span, batch)),
  errorText: errorTextOf,
  attributes: (span, batch) => ({
    ...prefixed(PREFIX, {
      ...appOf(batch),
      record_id: recordIdOf(span, batch),
      conversation_id: batch.session,
      "run.name": runNameOf(batch),
      input_id: inputIdOf(span),
      input_records_count: 1,
      "call.function": span.name,
      "workflow.agent_name": span.type === "turn" ? batch.app : span.attributes["gen_ai.agent.name"],
      ...call5(span, batch),
      ...prefixed("cost.", cost(span)),
      ...prefixed("coding_agent.", codingAgent(span, batch))
    }),
    ...genAiIdentity(span),
    // TruLens keeps to the older name for the provider.
    "gen_ai.system": providerOf2(span),
    ...genAiUsage(ownFigures(span).usage),
    ...(span.type === "llm" || span.type === "tool" || isRetrieval(span)) && genAiContent(span, batch),
    "coding_agent.thinking": thinkingOf(span),
    ...plainLabels(batch),
    ...sessionContent(span)
  }),
  resource: (batch) => prefixed(PREFIX, appOf(batch))
};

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
  const columns2 = Object.keys(row).map((column) => `"${column}"`);
  return `INSERT INTO ${table2} (${columns2}) VALUES (${Object.values(row).map(literal)}) ON CONFLICT DO NOTHING;`;
}
var decimal = (hex2) => hex2 ? BigInt(`0x${hex2}`).toString() : "";
function localTime(given) {
  const ms = Math.min(Math.max(given, 0), LATEST_MS);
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
      ...spansOf(batch, destination).map((span) => insert("trulens_events", eventRow(span, batch, destination)))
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
function namelessFile(folder8, text2) {
  const file = path.join(folder8, `${crypto.randomUUID()}.tmp`);
  makeFolder(folder8);
  const descriptor = fs.openSync(file, "wx+", PRIVATE_FILE);
  fs.unlinkSync(file);
  fs.writeSync(descriptor, text2, 0);
  return descriptor;
}
async function writePostgres({ target, settings }, sql) {
  const flags = ["--no-psqlrc", "--no-password", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=sqlstate"];
  const env = { PATH: target.programPath, PGPASSWORD: target.password, PGCLIENTENCODING: "UTF8" };
  const lines2 = Object.entries(target.secretParameters ?? {}).map((pair) => pair.join("="));
  if (lines2[0] && (IS_WINDOWS || /[?&]service=/.test(target.endpoint) || /[\r\n]/.test(lines2.join()))) {
    return blocked("Move sslpassword and the like from TRULENS_DATABASE_URL to a service in pg_service.conf.");
  }
  const service = lines2[0] ? [namelessFile(settings.stateFolder, ["[hook]", ...lines2, ""].join("\n"))] : [];
  const running2 = runProgram(
    {
      program: "psql",
      args: [...flags, `--dbname=${target.endpoint}`],
      // The literals count on a backslash being an ordinary character.
      input: `SET standard_conforming_strings = on;
${sql}
`,
      env: lines2[0] ? { ...env, PGSERVICE: "hook", PGSERVICEFILE: "/dev/fd/3" } : env,
      timeoutMs: settings.timeoutMs,
      descriptors: service
    },
    settings
  );
  service.forEach((descriptor) => fs.closeSync(descriptor));
  const exit = await running2;
  return "kind" in exit ? exit : exit.code === 0 ? WRITTEN : psqlOutcome(exit.stderr);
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
var ADDRESS2 = /^(?:(?![^@]*(?:\]|:\d+)(?:\/[^@]*)?\?[\w%]+=)([^:/?]*)(?::([^@]*(?:@[^@/?]*)*))?@)?([^?]*)\??(.*)/s;
var SECRET_PARAMETER = /password|secret|token|_key$/i;
function postgres(address, group) {
  const { unescape } = process.getBuiltinModule("node:querystring");
  const [, user, inUrl = "", place2, query = ""] = ADDRESS2.exec(address) ?? [];
  const hidden = {};
  const secrets = [inUrl];
  const isPublic = (parameter) => {
    const [name2 = "", value = ""] = parameter.split(/=(.*)/s);
    if (!SECRET_PARAMETER.test(unescape(name2))) return true;
    hidden[unescape(name2)] = unescape(value);
    secrets.push(value, unescape(value));
    return false;
  };
  const others = query.split("&").filter(isPublic).join("&");
  const { password: inQuery, ...secretParameters } = hidden;
  const password = unescape(inUrl) || inQuery || group.text("PGPASSWORD");
  return {
    endpoint: `postgresql://${user ? `${user.replaceAll("@", "%40")}@` : ""}${place2}${others && `?${others}`}`,
    program: "psql",
    password,
    secretParameters,
    programPath: savedPath(group),
    secrets: [...secrets, password ?? ""]
  };
}
var trulens = {
  name: "trulens",
  dialect: trulensDialect,
  scope: "turn",
  asks: [{ setting: URL_SETTING, secret: true }, ...NAME_ASKS],
  alsoReads: ["PGPASSWORD"],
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

// lib/destinations/snowflake/snow.ts
var USUAL_TIMEOUT_MS = 12e4;
var MAX_MESSAGE_CHARS = 300;
var SnowError = class extends Error {
  constructor(outcome2, refusal2) {
    super(outcome2.detail);
    this.outcome = outcome2;
    this.refusal = refusal2;
  }
  outcome;
  refusal;
};
function literal2(text2) {
  const escape = (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `'${text2.replace(/[\\']/g, "$&$&").replace(new RegExp("\\p{Cc}", "gu"), escape)}'`;
}
function failureIn(stderr, code) {
  const unboxed = stderr.replace(/[\s\p{Cc}|\u2500-\u257f]+/gu, " ");
  const refusal2 = /(\b(?!25)\d{6}( \((?!08)\w{5}\))?: |SQL [a-z ]{1,20} error).*/.exec(unboxed)?.[0].trim();
  if (refusal2) return new SnowError(blocked(`Snowflake says: ${refusal2.slice(0, MAX_MESSAGE_CHARS)}`), refusal2);
  const advice = /no such option/i.test(unboxed) ? "Snowflake CLI 3.10 or later is needed." : "Check TRULENS_SNOWFLAKE_CONNECTION with: snow connection test --connection NAME";
  return new SnowError(blocked(`snow failed (exit code ${code}). ${advice}`));
}
async function runSql(statements, { snow }, settings) {
  const { httpsProxy, httpProxy, noProxy } = networkOf(settings);
  const exit = await runProgram(
    {
      program: "snow",
      // With templating on, it would expand &name and <% name %> inside a literal.
      args: ["sql", "--stdin", "--format=JSON", "--enable-templating=NONE", ...snow?.flags ?? []],
      input: statements.map((statement) => `${statement};
`).join(""),
      env: { ...snow?.env, HTTPS_PROXY: httpsProxy, HTTP_PROXY: httpProxy, NO_PROXY: noProxy, PYTHONUTF8: "1" },
      timeoutMs: settings.sources.text("FI_HOOK_TIMEOUT") ? settings.timeoutMs : USUAL_TIMEOUT_MS
    },
    settings
  );
  if ("kind" in exit) throw new SnowError(exit);
  if (exit.code !== 0) throw failureIn(exit.stderr, exit.code);
  const json = exit.stdout.slice(exit.stdout.search(/^\[/m));
  return list(unwrap(json)).flat().map(object);
}

// lib/destinations/snowflake/statements.ts
var STAGE = "trulens_spans";
var AGENT_TYPE = "EXTERNAL AGENT";
var quotable = (name2) => name2.replace(/["\\\p{Cc}]/gu, "_");
var CURRENT_SCHEMA = 'SELECT CURRENT_DATABASE() AS "database", CURRENT_SCHEMA() AS "schema"';
var SHOW_AGENTS = "SHOW EXTERNAL AGENTS";
var createAgent = ({ agent, version: version2 }) => `CREATE EXTERNAL AGENT "${agent}" WITH VERSION "${version2}"`;
var showVersions = ({ agent }) => `SHOW VERSIONS IN EXTERNAL AGENT "${agent}"`;
var addVersion = ({ agent, version: version2 }) => `ALTER EXTERNAL AGENT IF EXISTS "${agent}" ADD VERSION "${version2}"`;
function createRun({ agent, version: version2, name: name2, label: label2 }) {
  const columns2 = { input_id: "input_id", "record_root.input": "input", "record_root.output": "output" };
  const request2 = {
    object_name: agent,
    object_type: AGENT_TYPE,
    object_version: version2,
    run_name: name2,
    description: `${label2} conversation`,
    // The judge is TruLens's default. It is used only if someone asks for metrics.
    run_metadata: { labels: [label2], llm_judge_name: "llama3.1-70b", mode: "LOG_INGESTION" },
    source_info: { name: "client_hooks", column_spec: columns2, source_type: "DATAFRAME" }
  };
  return `SELECT SYSTEM$AIML_RUN_OPERATION('CREATE', ${literal2(JSON.stringify(request2))})`;
}
function objectOf(fields2) {
  const items = Object.entries(fields2).flat();
  return `OBJECT_CONSTRUCT(${items.map((item) => typeof item === "string" ? literal2(item) : item).join(", ")})`;
}
function executeRun(run3, { database, schema }, phase, type, file) {
  const parameters = [
    objectOf({ object_name: `${database}.${schema}.${run3.agent}`, object_type: type, object_version: run3.version }),
    objectOf({ run_name: run3.name }),
    objectOf({
      type: "stage_file",
      ...file && { stage_file_path: `@${database}.${schema}.${STAGE}/${file}.gz` },
      input_record_count: 1
    }),
    "ARRAY_CONSTRUCT()",
    `ARRAY_CONSTRUCT('${phase}')`
  ];
  return `CALL SYSTEM$EXECUTE_AI_OBSERVABILITY_RUN(${parameters.join(", ")})`;
}
function upload(run3, schema, file) {
  const portable = file.replaceAll("\\", "/");
  return [
    `CREATE TEMP STAGE IF NOT EXISTS ${STAGE}`,
    `PUT ${literal2(`file://${portable}`)} @${STAGE}`,
    // TruLens spells the type this way in this one call.
    executeRun(run3, schema, "INGESTION_MULTIPLE_BATCHES", "External Agent", portable.split("/").at(-1))
  ];
}
var startIngestion = (run3, schema) => executeRun(run3, schema, "START_INGESTION", AGENT_TYPE);
function storedSpans2({ agent }, { database, schema }, record) {
  const events = `SNOWFLAKE.LOCAL.GET_AI_OBSERVABILITY_EVENTS(${[database, schema, agent, AGENT_TYPE].map(literal2)})`;
  const ofRecord = `RECORD_ATTRIBUTES:"ai.observability.record_id"::STRING = ${literal2(record)}`;
  return `SELECT TRACE:"span_id"::STRING AS "span_id" FROM TABLE(${events}) WHERE ${ofRecord}`;
}

// lib/destinations/snowflake/external-agent.ts
var REMEMBERED = 4e3;
var EVENT_LAG_MS = 3e4;
var NO_SCHEMA = "The connection has no database and schema. Set TRULENS_SNOWFLAKE_DATABASE and TRULENS_SNOWFLAKE_SCHEMA.";
var NOT_STARTED = "Snowflake has the trace, but did not start its ingestion, which needs CREATE TASK and EXECUTE TASK.";
var keyOf = (...parts) => fingerprint(JSON.stringify(parts));
function withQuotableNames(batch) {
  const { app_name: name2, app_version: version2 } = appOf(batch);
  const names = {
    "ai.observability.app_name": quotable(name2),
    "ai.observability.app_version": quotable(version2)
  };
  return { ...batch, resource: { ...batch.resource, ...names } };
}
function recordsIn2({ batches, destination }) {
  const records = /* @__PURE__ */ new Map();
  for (const batch of batches) {
    const { app_name: agent, app_version: version2 } = appOf(batch);
    const run3 = { agent: agent.toUpperCase(), version: version2, name: runNameOf(batch), label: batch.app };
    for (const span of spansOf(batch, destination)) {
      const id2 = recordIdOf(span, batch);
      const key = JSON.stringify([run3, id2]);
      const record = records.get(key) ?? { id: id2, run: run3, spans: [], hasRoot: false };
      records.set(key, record);
      const isRoot = isRecordRoot(span, batch);
      record.hasRoot ||= isRoot;
      const encoded = otlpSpan(isRoot ? { ...span, parentSpanId: void 0 } : span, batch, destination);
      encoded.attributes.push({ key: "name", value: { stringValue: encoded.name } });
      record.spans.push({ ...encoded, links: void 0, status: { code: STATUS.unset } });
    }
  }
  return [...records.values()];
}
function refusalOf(error) {
  if (error instanceof SnowError && error.refusal) return error.refusal;
  throw error;
}
var Uploader = class {
  constructor(shipment) {
    this.shipment = shipment;
    this.progressFile = path.join(shipment.folder, "snowflake.json");
    this.stagedFolder = path.join(shipment.folder, "staged");
    this.progress = { version: 1, uploaded: [], inDoubt: [], ...readJson(this.progressFile) };
  }
  shipment;
  progressFile;
  stagedFolder;
  progress;
  dumped = false;
  async send() {
    const starts = [];
    try {
      for (const record of recordsIn2(this.shipment)) {
        const schema = await this.register(record.run);
        await this.settleDoubt(record, schema);
        await this.upload(record, schema);
        if (record.hasRoot && this.shipment.target.snow?.managesRuns)
          starts.push(startIngestion(record.run, schema));
      }
    } catch (error) {
      if (!(error instanceof SnowError)) throw error;
      this.save({ registered: void 0 });
      return { ...error.outcome, ...this.progress.inDoubt.length > 0 && { afterMs: EVENT_LAG_MS } };
    } finally {
      fs.rmSync(this.stagedFolder, { recursive: true, force: true });
    }
    const refusal2 = starts.length > 0 && await this.run(...starts).then(() => void 0, refusalOf);
    return refusal2 ? { kind: "delivered", detail: "uploaded warning=ingestion-not-started", problem: `${NOT_STARTED} ${refusal2}` } : { kind: "delivered", detail: "uploaded" };
  }
  run(...statements) {
    return runSql(statements, this.shipment.target, this.shipment.settings);
  }
  save(changes) {
    makeFolder(this.shipment.folder);
    replaceFile(this.progressFile, JSON.stringify(Object.assign(this.progress, changes)));
  }
  /** Another machine may have made it since we looked. */
  async create(statement) {
    await this.run(statement).catch((error) => {
      if (!refusalOf(error).includes("already exists")) throw error;
    });
  }
  /** Looks first, since a role that may use an agent need not be allowed to create or alter one. */
  async registerVersion(run3) {
    const rows = await this.run(CURRENT_SCHEMA, SHOW_AGENTS);
    const schema = schemaIn(rows);
    const isHere = (row) => (row.database_name ?? schema.database) === schema.database && (row.schema_name ?? schema.schema) === schema.schema;
    if (!rows.some((row) => row.name === run3.agent && isHere(row))) await this.create(createAgent(run3));
    const versions = await this.run(showVersions(run3));
    if (!versions.some(({ name: name2 }) => name2 === run3.version)) await this.create(addVersion(run3));
    return schema;
  }
  async register(run3) {
    const [versionKey, runKey] = [keyOf(run3.agent, run3.version), keyOf(run3)];
    let { registered } = this.progress;
    if (!registered?.names.includes(versionKey)) {
      registered = { ...await this.registerVersion(run3), names: [...registered?.names ?? [], versionKey] };
    }
    if (this.shipment.target.snow?.managesRuns && !registered.names.includes(runKey)) {
      await this.create(createRun(run3));
      registered.names = [...registered.names, runKey].slice(-REMEMBERED);
    }
    return this.progress.registered = registered;
  }
  /** Asks the event table about spans in doubt. If we may not look, a second copy is better than none. */
  async settleDoubt({ id: id2, run: run3, spans }, schema) {
    const doubted = spans.map(({ spanId }) => keyOf(run3, spanId)).filter((key) => this.progress.inDoubt.includes(key));
    if (doubted.length === 0) return;
    const rows = await this.run(storedSpans2(run3, schema, id2)).catch((error) => (refusalOf(error), []));
    const stored = rows.map((row) => keyOf(run3, row.span_id));
    this.settle(doubted, stored);
  }
  settle(keys, arrived) {
    const { uploaded, inDoubt } = this.progress;
    this.save({
      uploaded: [...uploaded, ...arrived].slice(-REMEMBERED),
      inDoubt: inDoubt.filter((key) => !keys.includes(key))
    });
  }
  async upload({ run: run3, spans }, schema) {
    const missing = spans.filter(({ spanId }) => !this.progress.uploaded.includes(keyOf(run3, spanId)));
    if (missing.length === 0) return;
    const { batches, destination, dump } = this.shipment;
    if (!this.dumped) dump(encodeJson(batches, destination));
    this.dumped = true;
    const file = path.join(this.stagedFolder, `${crypto.randomUUID()}.pb`);
    makeFolder(this.stagedFolder);
    fs.writeFileSync(file, encodeSpanStream(missing), { mode: PRIVATE_FILE });
    const keys = missing.map(({ spanId }) => keyOf(run3, spanId));
    this.save({ inDoubt: [...this.progress.inDoubt, ...keys].slice(-REMEMBERED) });
    try {
      await this.run(...upload(run3, schema, file));
    } catch (error) {
      if (error instanceof SnowError && error.refusal) this.settle(keys, []);
      throw error;
    }
    this.settle(keys, keys);
  }
};
function schemaIn([row]) {
  const [database, schema] = [text(row?.database), text(row?.schema)];
  if (!database || !schema) throw new SnowError(blocked(NO_SCHEMA));
  return { database, schema };
}
async function sendToExternalAgent(shipment) {
  const { target, settings } = shipment;
  const batches = shipment.batches.map(withQuotableNames);
  try {
    if (batches.length === 0) {
      schemaIn(await runSql([CURRENT_SCHEMA], target, settings));
      return { kind: "delivered", detail: "connected" };
    }
    return await new Uploader({ ...shipment, batches }).send();
  } catch (error) {
    if (error instanceof SnowError) return error.outcome;
    throw error;
  }
}

// lib/destinations/snowflake/index.ts
var GATEWAY = ["SNOWFLAKE_GATEWAY_URL", "SNOWFLAKE_PAT"];
var CONNECTION = "TRULENS_SNOWFLAKE_CONNECTION";
var PLACE2 = { connection: CONNECTION, database: "TRULENS_SNOWFLAKE_DATABASE", schema: "TRULENS_SNOWFLAKE_SCHEMA" };
var MANAGE_RUNS = "TRULENS_MANAGE_RUNS";
var PROFILES = "SNOWFLAKE_HOME";
var PASSPHRASE = "PRIVATE_KEY_PASSPHRASE";
function externalAgent(group) {
  const place2 = Object.entries(PLACE2).map(([flag2, setting]) => ({ flag: flag2, value: group.text(setting) ?? "" }));
  const env = { PATH: savedPath(group), [PROFILES]: group.path(PROFILES), [PASSPHRASE]: group.text(PASSPHRASE) };
  return {
    endpoint: urlUnder(`snow://${place2.map(({ value }) => encodeURIComponent(value)).join("/")}`, ""),
    account: env[PROFILES] ?? "",
    secrets: [env[PASSPHRASE] ?? ""],
    program: "snow",
    snow: {
      flags: place2.flatMap(({ flag: flag2, value }) => value ? `--${flag2}=${value}` : []),
      env,
      managesRuns: group.switch(MANAGE_RUNS, true, true)
    }
  };
}
function gateway(group) {
  const [url, token] = GATEWAY.map((name2) => group.text(name2));
  if (!url || !token) return `${missingFrom(group, GATEWAY)}${url || token ? "" : `, and neither is ${CONNECTION}`}`;
  return {
    endpoint: urlUnder(url, "/telemetry/v1/traces"),
    // The URL names the account, so a token renewed in its file keeps the queue. Two environments may be two users.
    account: group.all[0]?.file ?? token,
    headers: { Authorization: `Bearer ${token}` },
    secrets: [token],
    protocol: "http/protobuf"
  };
}
var snowflake = {
  name: "snowflake",
  dialect: trulensDialect,
  scope: "turn",
  asks: [
    ...GATEWAY.map((setting) => ({ setting, secret: setting.endsWith("_PAT"), unless: CONNECTION })),
    ...[...Object.values(PLACE2), MANAGE_RUNS, PROFILES].map((setting) => ({ setting, optional: true })),
    { setting: PASSPHRASE, secret: true, optional: true },
    ...NAME_ASKS,
    ...CLIENT_CERTIFICATE_ASKS
  ],
  target(settings) {
    const group = groupOf(settings, [...GATEWAY, CONNECTION]);
    const target = group.text(CONNECTION) ? externalAgent(group) : gateway(group);
    return typeof target === "string" ? target : { ...target, resource: trulensNames(group) };
  },
  send: (shipment) => "snow" in shipment.target ? sendToExternalAgent(shipment) : postOtlp(shipment)
};
var snowflake_default = snowflake;

// lib/destinations/index.ts
var DESTINATIONS = Object.values(all_exports2);
var destinationNames = DESTINATIONS.map(({ name: name2 }) => name2);
function findDestination(name2) {
  return DESTINATIONS.find((destination) => destination.name === name2);
}
function settingsOf({ asks, alsoReads = [] }) {
  return [...asks.map(({ setting }) => setting), ...alsoReads];
}

// lib/state/folders.ts
var STATE_FORMAT = "v1";
function stateRoot(settings) {
  return path.join(settings.stateFolder, STATE_FORMAT);
}
function routesFolder(settings) {
  return path.join(stateRoot(settings), "routes");
}
function routeFolders(settings) {
  return [path.join(stateRoot(settings), "work"), routesFolder(settings)].flatMap(foldersIn);
}
function openState(settings) {
  for (const folder8 of [settings.stateFolder, stateRoot(settings)]) {
    const stats = fs.statSync(folder8, { throwIfNoEntry: false });
    if (!stats) makeFolder(folder8);
    else if (process.getuid && stats.uid !== process.getuid()) throw new Error(`${folder8} belongs to another user`);
  }
}
function readSalt(settings) {
  const file = path.join(stateRoot(settings), "salt");
  if (!fs.existsSync(file)) {
    const draft = `${file}.${randomName()}.tmp`;
    fs.writeFileSync(draft, crypto.randomUUID(), { mode: PRIVATE_FILE });
    try {
      fs.linkSync(draft, file);
    } catch (error) {
      if (errorCode(error) !== "EEXIST") fs.copyFileSync(draft, file);
    }
    remove(draft);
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

// lib/state/lock.ts
var HEARTBEAT_MS = 2500;
var SILENT_MS = { running: 6e4, stopped: 1e4, unseen: 1e4, exited: 0 };
var OUSTED_PATIENCE_MS = 5 * 6e4;
var place;
function thisPlace() {
  if (place) return place;
  const onLinux = attempt(
    () => fs.readlinkSync("/proc/self/ns/pid") + fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8")
  );
  return place = fingerprint(onLinux instanceof Error ? process.getBuiltinModule("node:os").hostname() : onLinux);
}
function claimsIn(folder8) {
  return namesIn(path.join(folder8, "senders")).flatMap((name2) => {
    const [who = "", role] = name2.split(".");
    const [pid, where = thisPlace()] = who.split("@");
    if (!role || !(Number(pid) > 0)) return [];
    return { pid: Number(pid), isHere: where === thisPlace(), role, file: path.join(folder8, "senders", name2) };
  });
}
function addClaim(folder8, role, pid = process.pid) {
  const file = path.join(folder8, "senders", `${pid}@${thisPlace()}.${role}`);
  makeFolder(path.dirname(file));
  fs.writeFileSync(file, "", { mode: PRIVATE_FILE });
  return file;
}
function stateOf2({ pid, isHere }) {
  if (!isHere) return "unseen";
  if (attempt(() => process.kill(pid, 0)) instanceof Error) return "exited";
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const state = typeof stat === "string" && stat[stat.lastIndexOf(") ") + 2];
  return state === "Z" ? "exited" : state === "T" ? "stopped" : "running";
}
function isLive(claim) {
  return Math.abs(Date.now() - (modifiedAt(claim.file) ?? 0)) < SILENT_MS[stateOf2(claim)];
}
function isOwn2({ pid, isHere }) {
  return isHere && pid === process.pid;
}
var OwnClaim = class {
  file;
  heartbeat;
  constructor(folder8, role) {
    this.file = addClaim(folder8, role);
    const touch = () => fs.utimesSync(this.file, /* @__PURE__ */ new Date(), /* @__PURE__ */ new Date());
    this.heartbeat = setInterval(() => attempt(touch), HEARTBEAT_MS).unref();
  }
  /** False if another process took us for dead, or the state folder was deleted. */
  stands() {
    return fs.existsSync(this.file);
  }
  withdraw() {
    clearInterval(this.heartbeat);
    remove(this.file);
  }
};
var Lock = class {
  constructor(folder8, onClaim) {
    this.folder = folder8;
    this.onClaim = onClaim;
  }
  folder;
  onClaim;
  owner;
  waiting;
  watcher;
  /** When each silent claim was first seen in its present state. */
  silences = /* @__PURE__ */ new Map();
  patienceMs = HEARTBEAT_MS + 1e3;
  /** With `insist`, asks the owner to let go. Without it, gives way to any process that has asked. */
  tryAcquire(insist) {
    if (this.owner && !this.isHeld()) this.patienceMs = OUSTED_PATIENCE_MS;
    this.letGo();
    if (insist) this.waiting ??= new OwnClaim(this.folder, "waiting");
    if (!insist && this.isWanted() || this.isClaimedAs("owner")) return false;
    this.owner = new OwnClaim(this.folder, "owner");
    if (this.isClaimedAs("owner")) this.letGo();
    else {
      this.stopWaiting();
      this.watcher = this.onClaim && watchNames(path.join(this.folder, "senders"), this.onClaim);
    }
    return this.owner !== void 0;
  }
  /** Asks the owner to let go, and waits for that until the deadline. */
  async acquire(deadline = 0) {
    while (!this.tryAcquire(true) && Date.now() < deadline) await sleep(5 + Math.random() * 25);
    this.stopWaiting();
    return this.isHeld();
  }
  isHeld() {
    return this.owner?.stands() ?? false;
  }
  isWanted() {
    return this.isClaimedAs("waiting");
  }
  release() {
    this.stopWaiting();
    this.letGo();
  }
  letGo() {
    this.watcher?.close();
    this.owner?.withdraw();
    this.watcher = this.owner = void 0;
  }
  stopWaiting() {
    this.waiting?.withdraw();
    this.waiting = void 0;
  }
  /** Removing a dead owner's file also tells it to stop, should it wake. */
  isClaimedAs(role) {
    const others = claimsIn(this.folder).filter((claim) => !isOwn2(claim));
    const dead = others.filter(
      (claim) => !isLive(claim) && (stateOf2(claim) === "exited" || this.hasMissedHeartbeat(claim))
    );
    for (const { file } of dead) remove(file);
    return others.some((claim) => claim.role === role && !dead.includes(claim));
  }
  /** A living process also looks silent after the machine has slept, or when its host's clock differs from ours. */
  hasMissedHeartbeat({ file }) {
    const state = `${file} ${modifiedAt(file)}`;
    const since = this.silences.get(state) ?? performance.now();
    this.silences.set(state, since);
    return performance.now() - since > this.patienceMs;
  }
};

// lib/state/senders.ts
var SENDER_WORD = "--sender";
var STARTED = 7;
var START_SCRIPT = `var shell = WScript.CreateObject('WScript.Shell');
shell.Run(shell.ExpandEnvironmentStrings('"%SENDER_PROGRAM%" %SENDER_ARGUMENTS%'), 0);
WScript.Quit(${STARTED});`;
var PROGRAMS = /^(PATH|PWD|VIRTUAL_ENV|LD_LIBRARY_PATH|ELECTRON_RUN_AS_NODE|XDG_CONFIG_HOME)$/i;
function senderEnvironment({ env, envFile, stateFolder, dataFolder }) {
  const names = DESTINATIONS.flatMap(settingsOf);
  const families = new Set(names.map((name2) => name2.replace(/_.*/, "_")));
  const settingNames = new RegExp(`^(${[...families].join("|")}|CLAUDE_PLUGIN_OPTION_)`, "i");
  return {
    ...accountVariables(env),
    ...variablesNamed(env, PROGRAMS),
    ...variablesNamed(env, settingNames),
    ...connectionVariables(env),
    FI_HOOK_ENV_FILE: envFile,
    FI_HOOK_STATE_DIR: stateFolder,
    FI_HOOK_DATA_DIR: dataFolder
  };
}
function isSenderHere(claim) {
  return claim.isHere && claim.role !== "owner" && claim.role !== "waiting" && isLive(claim);
}
function startThroughWindows(args2, options, folder8) {
  const script = path.join(folder8, "start-sender.js");
  attempt(() => replaceFile(script, START_SCRIPT));
  const start = "Start-Process $env:SENDER_PROGRAM $env:SENDER_ARGUMENTS -WindowStyle Hidden -ErrorAction Stop";
  const goBetweens = {
    "wscript.exe": ["//B", script],
    "WindowsPowerShell\\v1.0\\powershell.exe": [
      "-NoProfile",
      "-NonInteractive",
      "-Command",
      `${start}; exit ${STARTED}`
    ]
  };
  const env = { ...options.env, SENDER_PROGRAM: process.execPath, SENDER_ARGUMENTS: `"${args2.join('" "')}"` };
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return Object.entries(goBetweens).some(([name2, words]) => {
    const program = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", name2);
    return spawnSync(program, words, { ...options, env, stdio: "ignore", timeout: 4e3 }).status === STARTED;
  });
}
function ensureSender(route, settings) {
  if (claimsIn(route.folder).some(isSenderHere)) return;
  const args2 = [process.argv[1] ?? "", SENDER_WORD, route.id];
  const options = { cwd: settings.stateFolder, env: senderEnvironment(settings), windowsHide: true };
  if (IS_WINDOWS && startThroughWindows(args2, options, stateRoot(settings))) return;
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(process.execPath, args2, { ...options, stdio: "ignore", detached: true });
  child.on("error", () => void 0).unref();
  if (child.pid) addClaim(route.folder, "sender", child.pid);
}

// lib/trace/session.ts
var SETTLE_MS = 250;
var CONFIRM_MS = 2e3;
var HOOK_LAG_MS = 5e3;
var IDLE_MS = 24 * 60 * 60 * 1e3;
var UNACCOUNTED = "coding_agent.unaccounted";
var Work = class {
  constructor(type, id2, start) {
    this.type = type;
    this.id = id2;
    this.start = start;
    this.end = start;
  }
  type;
  id;
  start;
  state = "running";
  /** Its last activity, or its end once it has one. */
  end;
  /** How sure the start is: 0 first seen, 1 a start event, 2 stated by the app, 3 from a stated duration. */
  startRank;
  durationMs;
  approvalAskedAt;
  content;
  withheld;
  name;
  callId;
  model;
  provider;
  status;
  errorType;
  exitCode;
  usage;
  partial;
  outputAtLeast;
  windowTokens;
  costUsd;
  skill;
  mcpServer;
  ranMs;
  details;
  attributes;
  /** When to make its span, once it is not running. */
  dueAt;
  /** It waits for an event and not for a time, so nobody should wait for it. */
  parked;
  /** A later prompt or the session's end means that it cannot go on. */
  superseded;
  /** It went out as incomplete, and may be corrected. */
  sentBefore;
  hook;
  /** The times of the hooks in it, and whether its own start and end had one. */
  heard;
  /** A transcript has spoken of it, or has given its end. */
  transcribed;
  match;
  link;
  turn;
  turnInferred;
  agent;
  spawnedBy;
  /** In the turn scope: work beneath it has been sent, so it has to stay in that trace. */
  pinned;
  background;
  // Turns and subagents.
  /** An end with `allSince`. */
  cutOff;
  /** What its next model call will be the first to see. */
  unanswered;
  /** The models that have read from their cache. The session holds those of the main conversation. */
  cachedModels;
  toolCount;
  /** An untimed transcript has been read for it. */
  hasReplies;
  // Turns.
  /** Its place in the session, from 1. */
  number;
  /** The ids that a transcript has for it. */
  aliases;
  /** Cursor reported no prompt and will report no stop. */
  implied;
  totals;
  totalCostUsd;
  /** The figures that one of its model calls lacks. `partial` says that whole calls may be missing. */
  lacks;
  /** Its cost, or a part of its total, comes from a price list. */
  estimated;
  skills;
};
function newSession(identity, at) {
  return {
    ...identity,
    resource: {},
    root: new Work("session", "", at),
    turnCount: 0,
    known: {
      session: /* @__PURE__ */ new Map(),
      turn: /* @__PURE__ */ new Map(),
      subagent: /* @__PURE__ */ new Map(),
      tool: /* @__PURE__ */ new Map(),
      llm: /* @__PURE__ */ new Map(),
      event: /* @__PURE__ */ new Map()
    },
    open: /* @__PURE__ */ new Set(),
    reruns: {},
    notes: [],
    recent: [],
    threads: {},
    transcripts: [],
    ledger: { settled: {}, fresh: {}, recent: [], settlements: 0 },
    allowedSince: {}
  };
}
function idKey(id2) {
  return `#${id2}`;
}
function isUnaccounted({ attributes: attributes2 }) {
  return attributes2?.[UNACCOUNTED] === true;
}
function isPrompt({ type, phase }) {
  return type === "turn" && phase === "start";
}
function isParent({ type }) {
  return type === "turn" || type === "subagent";
}
function hasOwnId({ id: id2 }) {
  return !id2.startsWith("@");
}
function find(session2, type, id2) {
  return id2 === void 0 ? void 0 : session2.known[type].get(id2);
}
function everyOf(session2, type) {
  return [...session2.known[type].values()];
}
function sentWork({ known, open: open2 }) {
  return Object.values(known).flatMap((byId) => [...byId.values()].filter((work) => !open2.has(work)));
}
function openOf(session2, type) {
  return [...session2.open].filter((work) => work.type === type);
}
function running(session2, type) {
  return openOf(session2, type).filter(({ state }) => state === "running");
}
function addWork(session2, type, id2, at) {
  const work = new Work(type, id2, at);
  if (type === "turn") work.number = ++session2.turnCount;
  session2.known[type].set(id2, work);
  session2.open.add(work);
  return work;
}
function forget(session2, work) {
  session2.known[work.type].delete(work.id);
  session2.open.delete(work);
}
function parentOf2(session2, { spawnedBy, agent, turn: turn2 }) {
  return find(session2, "tool", spawnedBy) ?? find(session2, "subagent", agent) ?? find(session2, "turn", turn2);
}
function ancestorsOf(session2, work) {
  const chain = [];
  let parent = parentOf2(session2, work);
  for (; parent && parent !== work && !chain.includes(parent); parent = parentOf2(session2, parent)) chain.push(parent);
  return chain;
}
function turnOf2(session2, work) {
  return [work, ...ancestorsOf(session2, work)].find(({ type }) => type === "turn");
}

// lib/state/health.ts
function healthFile(folder8) {
  return path.join(folder8, "health.json");
}
function readHealth(folder8) {
  const health = object(readJson(healthFile(folder8)));
  return {
    ...health,
    lastHook: object(health.lastHook),
    delivered: list(health.delivered).filter(isObject),
    dropped: count(health.dropped) ?? 0,
    narrowings: list(health.narrowings).filter((one2) => Array.isArray(object(one2).kinds))
  };
}
function updateHealth(folder8, change) {
  try {
    const health = readHealth(folder8);
    change(health);
    replaceFile(healthFile(folder8), JSON.stringify(health));
  } catch {
  }
}
function noteLoss(folder8, lost, message3) {
  updateHealth(folder8, (health) => {
    health.dropped += lost;
    health.lastError = { at: Date.now(), message: message3 };
  });
}
function noteError(folder8, message3) {
  noteLoss(folder8, 0, message3);
}
function publicAddress(endpoint) {
  const unsure = URL.canParse(endpoint) ? /[?#].*=.*/s : /(?<=\/\/).*[?#].*=.*@.*/s;
  return endpoint.replace(unsure, "").replace(/\/\/.*@/, "//").replace(/[?#].*/, "");
}

// lib/state/inbox.ts
function inboxFolder(workFolder) {
  return path.join(workFolder, "inbox");
}
function recordsIn3(workFolder) {
  return namesIn(inboxFolder(workFolder)).filter((name2) => parseInt(name2) > 0);
}
function writeRecord(workFolder, record) {
  const folder8 = inboxFolder(workFolder);
  const name2 = `${Math.floor(record.at)}-${process.pid}-${randomName()}.json`;
  makeFolder(folder8);
  fs.writeFileSync(path.join(folder8, name2), JSON.stringify(record), { mode: PRIVATE_FILE });
}

// lib/state/routes.ts
var SETTING = "FI_HOOK_DESTINATION";
var isLabel2 = (name2) => ["_NAME", "_VERSION", "_ATTRIBUTES"].some((end) => name2.endsWith(end));
var accountOf2 = (routeId) => routeId.split(".")[0];
var environmentOf = (routeId) => routeId.split(".").slice(1).join();
function isSameKind({ account }, id2) {
  return new RegExp(`^${account.replace(/\w+$/, "")}[\\da-f]{16}(\\.[\\da-f]{16})*$`).test(id2);
}
function isSameWay({ id: id2 }, folder8) {
  return path.basename(folder8).split(".")[1] === id2.split(".")[1];
}
function whyNotFor(app2, { target: { onlyApps } }) {
  return onlyApps && !onlyApps.names.includes(app2) ? `${app2} is not among the ${onlyApps.by}` : void 0;
}
function chosenNames({ sources, dryRun, options }) {
  const names = splitList(sources.text(SETTING)?.toLowerCase());
  if (names.length === 0) return new Set(hasKeys(sources) || dryRun && options.dumpFile ? ["futureagi"] : []);
  const automatic = hasKeys(sources.saved()) ? "futureagi" : "local";
  return new Set(names.map((name2) => name2 === "auto" ? automatic : name2));
}
var isFile = (source, { policy, envFile }) => source === policy || source.file === envFile;
function ownSettings(destination, settings) {
  const names = settingsOf(destination);
  const sources = settings.sources.all.filter((source) => !isFile(source, settings));
  return sources.flatMap(
    ({ values }) => names.filter((name2) => values[name2] && !isLabel2(name2)).map((name2) => `${name2}=${values[name2]}`)
  );
}
function isSavedAccount({ endpoint, account }, destination, settings) {
  const files = settings.sources.all.filter((source) => isFile(source, settings));
  const saved = destination.target({ ...settings, sources: new Sources(files, settings.home, []) });
  return typeof saved !== "string" && saved.endpoint === endpoint && saved.account === account;
}
var fingerprintOf = (parts) => fingerprint(parts.map(String).map(fingerprint).join());
function routeTo(destination, settings) {
  const target = destination.target(settings);
  if (typeof target === "string") return target;
  const { dryRun, envFile, env } = settings;
  const named2 = (text2) => `${destination.name}-${dryRun ? "dry-" : ""}${fingerprint(text2)}`;
  const account = named2(`${target.endpoint} ${target.account}`);
  const queueAt = (id3) => path.join(routesFolder(settings), id3);
  const workAt = (text2) => path.join(stateRoot(settings), "work", named2(text2));
  const formerFolders = [queueAt(named2(`${target.endpoint} ${target.formerAccount ?? target.account}`))];
  const common = { account, destination, target, dryRun, formerFolders };
  if (destination.staysLocal) return { ...common, id: account, folder: queueAt(account), workFolder: workAt(account) };
  const own = ownSettings(destination, settings);
  const program = target.program && findProgram(target.program, settings);
  const certificates = own.filter((setting) => setting.includes("CERTIFICATE="));
  const way = fingerprintOf([envFile, ...Object.entries(connectionVariables(env)), ...certificates]);
  const rest = fingerprintOf([program, env.FI_HOOK_TIMEOUT, env.FI_HOOK_DISABLED, ...own]);
  const id2 = `${account}.${way}.${rest}`;
  const isSaved = own.length === 0 || isSavedAccount(target, destination, settings);
  const accountsWork = workAt(`${envFile} ${account}`);
  if (isSaved) formerFolders.push(accountsWork);
  return { ...common, id: id2, folder: queueAt(id2), workFolder: isSaved ? workAt(envFile) : accountsWork };
}
function routesOf(settings, problems = []) {
  return [...chosenNames(settings)].flatMap((name2) => {
    const destination = findDestination(name2);
    const route = destination && routeTo(destination, settings);
    if (typeof route === "object") return route;
    problems.push(route ? `${name2}: ${route}` : `${SETTING} must be auto or a list of ${destinationNames.join(", ")}`);
    return [];
  });
}

// lib/state/commit.ts
var STAGING = "staging";
var PLAN = "plan.json";
function inQueueOf(routeId, file) {
  return `../../routes/${routeId}/${file}`;
}
function isStep(step) {
  return /^\["(\.\.\/\.\.\/routes\/\w[\w.-]*\/)?\w+\/[\w-][\w.-]*",(null|"\d+")\]$/.test(JSON.stringify(step));
}
function completeCommit(folder8) {
  const staging = path.join(folder8, STAGING);
  for (const [file, draft] of list(readJson(path.join(staging, PLAN))).filter(isStep)) {
    const target = path.join(folder8, file);
    if (draft === null) remove(target);
    else if (fs.existsSync(path.join(staging, draft))) move(path.join(staging, draft), target);
  }
  for (const name2 of namesIn(staging)) remove(path.join(staging, name2));
}
function commit(folder8, changes) {
  if (changes.size === 0) return;
  const staging = path.join(folder8, STAGING);
  makeFolder(staging);
  const write = (name2, text2) => {
    fs.writeFileSync(path.join(staging, name2), text2, { mode: PRIVATE_FILE, flush: true });
    return name2;
  };
  const steps = [...changes].map(([file, text2], index) => [file, text2 === null ? null : write(String(index), text2)]);
  const plan = [...steps.filter(([, draft]) => draft), ...steps.filter(([, draft]) => !draft)];
  write(PLAN, JSON.stringify(plan));
  completeCommit(folder8);
}

// lib/sender/queue.ts
var DAMAGED = "a queued file was damaged";
var nameOf2 = ({ file }) => path.basename(file);
var keyOf2 = ({ traceId, spanId }) => traceId + spanId;
var Queue = class {
  constructor(folder8) {
    this.folder = folder8;
    this.reload();
  }
  folder;
  /** Oldest first. */
  waiting = [];
  setAside = [];
  /** Files that could not be deleted, and must not be sent again. */
  undeleted = /* @__PURE__ */ new Set();
  /** Other processes add to the outbox. */
  reload() {
    completeCommit(this.folder);
    for (const file of this.undeleted) this.delete(file);
    const isThere = ({ file }) => !this.undeleted.has(file);
    this.waiting = parcelsIn(this.folder, "outbox").filter(isThere);
    this.setAside = parcelsIn(this.folder, "refused").filter(isThere);
  }
  /** Undefined if the file is damaged. */
  read({ file }) {
    const batch = readJson(path.join(this.folder, file));
    return Array.isArray(batch?.spans) && batch.spans.length > 0 && batch.spans.every(Boolean) ? batch : void 0;
  }
  /** Replaces a parcel with its halves. */
  split(parcel) {
    const batch = this.read(parcel);
    if (batch) this.replace(parcel, batch, true);
    else this.drop([parcel], DAMAGED);
  }
  putAside(parcel) {
    const file = `refused/${nameOf2(parcel)}`;
    move(path.join(this.folder, parcel.file), path.join(this.folder, file));
    this.reload();
    return { ...parcel, file };
  }
  /** Takes out what was accepted, and any older copy of its spans, which would replace the newer at the backend. */
  settle(parcels, batches) {
    this.discard(parcels);
    const sent = new Set(batches.flatMap(({ spans }) => spans.map(keyOf2)));
    const [first = ""] = parcels.map(nameOf2);
    for (const parcel of [...this.setAside, ...this.waiting].filter((other) => nameOf2(other) < first)) {
      const batch = this.read(parcel);
      const spans = batch?.spans.filter((span) => !sent.has(keyOf2(span))) ?? [];
      if (batch && spans.length < batch.spans.length) this.replace(parcel, { ...batch, spans });
    }
  }
  dropOverflow() {
    let bytes = 0;
    const newestFirst = [...this.setAside, ...this.waiting].reverse();
    const overflow = newestFirst.filter((parcel) => (bytes += parcel.bytes) > MAX_QUEUE_BYTES);
    this.drop(overflow, "the queue reached its size limit");
  }
  dropExpired(parcels) {
    const expired = parcels.filter(({ createdAt }) => Date.now() - createdAt > MAX_AGE_MS);
    this.drop(expired, "they could not be delivered in 14 days");
  }
  drop(parcels, reason) {
    if (parcels.length === 0) return;
    this.discard(parcels);
    noteLoss(this.folder, countSpans(parcels), `${countSpans(parcels)} spans were dropped: ${reason}`);
  }
  replace(parcel, batch, split = false) {
    const parts = pack(batch, parcel.createdAt, parcel.serial, split);
    const changes = /* @__PURE__ */ new Map([[parcel.file, null]]);
    for (const [{ file }, text2] of parts) changes.set(file, text2);
    commit(this.folder, changes);
    this.reload();
  }
  discard(parcels) {
    const gone = new Set(parcels.map(({ file }) => file));
    for (const file of gone) this.delete(file);
    this.waiting = this.waiting.filter(({ file }) => !gone.has(file));
    this.setAside = this.setAside.filter(({ file }) => !gone.has(file));
  }
  delete(file) {
    if (attempt(() => remove(path.join(this.folder, file)))) this.undeleted.add(file);
    else this.undeleted.delete(file);
  }
};

// lib/state/summary.ts
function summariseFolder(folder8) {
  const events = recordsIn3(folder8).length;
  const queued = countSpans(parcelsIn(folder8, "outbox"));
  const senderPid = claimsIn(folder8).find(isLive)?.pid;
  return {
    ...readHealth(folder8),
    id: path.basename(folder8),
    events,
    queued,
    refused: countSpans(parcelsIn(folder8, "refused")),
    senderPid,
    stalled: events + queued > 0 && !senderPid
  };
}
function queuesOf({ folder: folder8, account }) {
  const all = foldersIn(path.dirname(folder8)).filter((other) => accountOf2(path.basename(other)) === account);
  return [.../* @__PURE__ */ new Set([folder8, ...all])];
}
function foldersOf2(route) {
  return [.../* @__PURE__ */ new Set([...queuesOf(route), route.workFolder, ...route.formerFolders])];
}
function summarise2(route) {
  const parts = foldersOf2(route).map(summariseFolder);
  const sum = (key) => parts.reduce((total2, part) => total2 + part[key], 0);
  const newestFirst = (pick) => parts.flatMap((part) => pick(part) ?? []).sort((a, b) => b.at - a.at);
  const hooks3 = parts.flatMap(({ lastHook }) => Object.entries(lastHook)).sort(([, a], [, b]) => a - b);
  return {
    id: route.id,
    lastHook: Object.fromEntries(hooks3),
    failure: newestFirst(({ failure, queued }) => queued > 0 ? failure : void 0)[0],
    lastError: newestFirst(({ lastError }) => lastError)[0],
    delivered: newestFirst(({ delivered }) => delivered),
    dropped: sum("dropped"),
    events: sum("events"),
    queued: sum("queued"),
    refused: sum("refused"),
    senderPid: parts.find(({ senderPid }) => senderPid)?.senderPid,
    stalled: parts.some(({ stalled }) => stalled)
  };
}

// lib/state/sent.ts
function fileOf({ folder: folder8, account }, app2, session2) {
  return path.join(folder8, "../../sent", account, hashOf2(app2, session2).slice(0, 32));
}
function note(route, app2, session2, lines2) {
  if (route.dryRun || route.destination.staysLocal) return;
  attempt(() => appendLine(fileOf(route, app2, session2), lines2.join("\n")));
}
var idsOf = ({ spans }) => spans.map(({ spanId }) => spanId);
function noteSent(route, batches) {
  for (const batch of batches) note(route, batch.app, batch.session, idsOf(batch));
}
function noteTraced(route, folder8) {
  for (const shelf of ["sessions", "ended"].map((name2) => path.join(folder8, name2))) {
    for (const name2 of namesIn(shelf)) {
      const { app: app2, id: id2, root } = readJson(path.join(shelf, name2)) ?? {};
      if (app2 && id2 && root) note(route, app2, id2, [`${root.start} ${root.end}`]);
    }
  }
}
function alreadySent(route) {
  const queued = /* @__PURE__ */ new Set();
  for (const folder8 of queuesOf(route)) {
    for (const { file } of allParcelsIn(folder8)) {
      attempt(() => idsOf(readJson(path.join(folder8, file))).forEach((id2) => queued.add(id2)));
    }
  }
  return (app2, session2) => {
    const file = fileOf(route, app2, session2);
    const lines2 = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
    const ids = new Set(lines2);
    const times = lines2.filter((line) => line.includes(" ")).map((line) => line.split(" ").map(Number));
    return ({ spanId, start }) => ids.has(spanId) || queued.has(spanId) || times.some(([from2 = 0, to = 0]) => from2 <= start && start <= to);
  };
}

// lib/sender/request.ts
var TRACES_REMEMBERED = 20;
var UNENCODABLE = { kind: "refused", detail: 'error="a span cannot be encoded"' };
async function send(batches, route, settings, options) {
  const { destination, target, folder: folder8 } = route;
  const dump = (body) => {
    const error = attempt(() => appendToDump(options.dumpFile, body));
    if (!error) return;
    const message3 = `the dump file cannot be written: ${errorMessage(error)}`;
    log(options.logFile, "sender", { error: message3 });
    noteError(folder8, message3);
  };
  try {
    if (!route.dryRun)
      return await (destination.send ?? postOtlp)({ batches, destination, target, settings, folder: folder8, dump });
    dump(encodeJson(batches, destination));
    return { kind: "delivered", detail: "dry-run" };
  } catch (error) {
    if (attempt(() => encodeJson(batches, destination)) instanceof Error) return UNENCODABLE;
    return { kind: "retry", detail: `error=${errorCode(error) ?? "internal"}`, lasting: true };
  }
}
async function request(batches, route, settings, options) {
  const outcome2 = await send(batches, route, settings, options);
  const spans = batches.reduce((sum, batch) => sum + batch.spans.length, 0);
  log(options.logFile, `request destination=${route.destination.name} spans=${spans} ${outcome2.detail}`);
  return outcome2;
}
function recordOutcome(outcome2, batches, route, retryAt) {
  const at = Date.now();
  const traces = batches.flatMap(({ app: app2, spans }) => spans.map(({ traceId }) => ({ at, app: app2, traceId })));
  const rejected = outcome2.kind === "delivered" && outcome2.rejectedSpans || 0;
  const isAccepted = outcome2.kind === "delivered" && rejected < traces.length;
  if (isAccepted) noteSent(route, batches);
  updateHealth(route.folder, (health) => {
    const error = outcome2.kind === "delivered" ? outcome2.problem : outcome2.detail;
    if (error) health.lastError = { at, message: error };
    health.endpoint = publicAddress(route.target.endpoint);
    health.failure = retryAt === void 0 ? void 0 : { at, message: outcome2.detail, retryAt };
    if (!isAccepted) return;
    const newestLast = new Map([...health.delivered.reverse(), ...traces].map((trace2) => [trace2.traceId, trace2]));
    health.delivered = [...newestLast.values()].sort((a, b) => b.at - a.at).slice(0, TRACES_REMEMBERED);
  });
  if (rejected)
    noteLoss(route.folder, rejected, `the backend rejected ${rejected} spans of a request that it accepted`);
}

// lib/sender/courier.ts
var RETRY = { firstMs: 500, longestMs: 6e4 };
var OFFER_AGAIN = { firstMs: 5e3, longestMs: 10 * 6e4 };
var LONGEST_WAIT_MS = 15 * 6e4;
var FIRST_REQUEST_BYTES = 64 * 1024;
var CONVINCING_FAILURES = 4;
var EXPIRE_AFTER_FAILING_MS = 10 * 6e4;
function backoffMs({ firstMs, longestMs }, failures) {
  return Math.min(firstMs * 2 ** failures, longestMs) * (0.75 + Math.random() / 2);
}
var isSuspect = (outcome2) => outcome2.kind === "refused" || outcome2.kind === "retry" && !!outcome2.suspect;
var Courier = class {
  queue;
  /** Set while delivery is failing. */
  failure;
  failures = 0;
  failingSince = Infinity;
  retryAt = 0;
  maxBytes;
  acceptedRequests = 0;
  /** The files of spans that failed on their own, each with `acceptedRequests` as it was then. Latest last. */
  suspects = /* @__PURE__ */ new Map();
  /** How many of them have failed since a request was last accepted. */
  loneFailures = 0;
  hasTriedAll = false;
  /** `acceptedRequests` when the backend first called a request bad, since which we are looking for its bad span. */
  refusedAt = Infinity;
  /** Spans that were set aside and are to be offered at once. */
  toOffer = [];
  offerAt = Date.now() + OFFER_AGAIN.firstMs;
  failedOffers = 0;
  constructor({ folder: folder8, destination }) {
    this.queue = new Queue(folder8);
    this.maxBytes = destination.send ? MAX_BATCH.bytes : FIRST_REQUEST_BYTES;
  }
  offerSetAside() {
    this.toOffer = [...this.queue.setAside];
  }
  hasWaiting() {
    const { waiting, setAside } = this.queue;
    return waiting.length > 0 || this.toOffer.length > 0 && setAside.length > 0;
  }
  /** Until the next request. Infinite if there is nothing to send. */
  waitMs() {
    const { waiting, setAside } = this.queue;
    if (waiting.length + setAside.length === 0) return Infinity;
    if (waiting.length > 0 ? this.hasTriedAll && this.untried().length > 0 : this.toOffer.length > 0) return 0;
    const ms = (waiting.length > 0 ? this.retryAt : this.offerAt) - Date.now();
    return ms > LONGEST_WAIT_MS ? 0 : Math.max(ms, 0);
  }
  /** For what kept a request from being made at all. */
  fail(detail, route) {
    const failure = { kind: "retry", detail, lasting: true };
    this.hasTriedAll = false;
    this.toOffer = [];
    this.backOff(failure);
    this.offerAt = this.retryAt;
    recordOutcome(failure, [], route, this.retryAt);
  }
  backOff(failure, ms = backoffMs(RETRY, this.failures++)) {
    this.retryAt = Date.now() + Math.max(ms, Math.min(failure.afterMs ?? 0, LONGEST_WAIT_MS));
    this.failure = failure;
    this.failingSince = Math.min(this.failingSince, Date.now());
  }
  /** Makes one request. */
  async deliver(route, settings, prepare) {
    this.hasTriedAll = false;
    const isOffer = this.queue.waiting.length === 0;
    const { parcels, batches } = this.load(isOffer ? this.nextOffer() : this.nextWaiting(), prepare);
    if (!batches[0]) return;
    const combined = combine(batches);
    const startedAt = performance.now();
    const outcome2 = await request(combined, route, settings, batches[0].options);
    if (outcome2.kind === "delivered") {
      this.queue.settle(parcels, combined);
      this.speedUp(parcels, (route.target.timeoutMs ?? settings.timeoutMs) / (performance.now() - startedAt));
      if (isOffer) this.offerAt = 0;
    } else if (isOffer) {
      if (!isSuspect(outcome2)) this.toOffer = [];
      this.offerAt = Date.now() + backoffMs(OFFER_AGAIN, ++this.failedOffers);
      this.queue.dropExpired(parcels);
    } else if (outcome2.kind === "retry" && !outcome2.suspect) this.backOff(outcome2);
    else this.narrowDown(parcels, outcome2);
    if (Date.now() - this.failingSince > EXPIRE_AFTER_FAILING_MS) this.queue.dropExpired(this.queue.waiting);
    recordOutcome(outcome2, combined, route, this.failure && this.retryAt);
  }
  untried() {
    return this.queue.waiting.filter(({ file }) => this.suspects.get(file) !== this.acceptedRequests);
  }
  nextOffer() {
    const { setAside } = this.queue;
    const asked = this.toOffer.shift();
    const { file } = asked ?? setAside[this.failedOffers % setAside.length] ?? {};
    return setAside.filter((parcel) => parcel.file === file);
  }
  /** The parcels to choose from, of which the first fits in a request. */
  nextWaiting() {
    for (; ; ) {
      const untried = this.untried();
      const parcels = this.loneFailures % 2 === 1 ? untried.slice(-1) : untried;
      const [first] = parcels;
      if (!first) {
        const order = [...this.suspects.keys()];
        return this.queue.waiting.toSorted((a, b) => order.indexOf(a.file) - order.indexOf(b.file)).slice(0, 1);
      }
      if (first.spans <= 1 || first.bytes <= this.maxBytes) return parcels;
      this.queue.split(first);
    }
  }
  /** As many as fit in one request and share a dump and a log. */
  load(candidates, prepare) {
    const parcels = [];
    const batches = [];
    let [spans, bytes] = [0, 0];
    for (const parcel of candidates) {
      const first = batches[0]?.options;
      if (first && (spans + parcel.spans > MAX_BATCH.spans || bytes + parcel.bytes > this.maxBytes)) break;
      const queued = this.queue.read(parcel);
      const batch = queued && attempt(() => prepare(queued, parcel));
      if (!batch || batch instanceof Error || typeof batch === "string") {
        this.queue.drop([parcel], typeof batch === "string" ? batch : DAMAGED);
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
  /** `slack` is how many times the accepted request would have fitted in the timeout. */
  speedUp(parcels, slack) {
    this.acceptedRequests++;
    for (const { file } of parcels) this.suspects.delete(file);
    this.recover();
    if (this.queue.waiting.length === 0) this.refusedAt = Infinity;
    if (this.queue.waiting.length === 0 || slack <= 2) return;
    const grown = Math.max(this.maxBytes, bytesOf(parcels)) * Math.min(slack / 2, 2);
    this.maxBytes = Math.min(grown, MAX_BATCH.bytes);
  }
  recover() {
    this.failure = void 0;
    this.failingSince = Infinity;
    this.failures = this.loneFailures = this.retryAt = 0;
  }
  narrowDown(parcels, outcome2) {
    const failure = { kind: "retry", detail: outcome2.detail };
    this.maxBytes = bytesOf(parcels) / 2;
    if (outcome2.kind === "refused") this.refusedAt = Math.min(this.refusedAt, this.acceptedRequests);
    const [parcel] = parcels;
    if (!parcel || countSpans(parcels) > 1) return this.backOff(failure, 0);
    const failedAt = this.suspects.get(parcel.file) ?? this.acceptedRequests;
    this.suspects.delete(parcel.file);
    if (Math.min(failedAt, this.refusedAt) < this.acceptedRequests || outcome2 === UNENCODABLE) {
      this.toOffer.push(this.queue.putAside(parcel));
      this.refusedAt = Infinity;
      return this.recover();
    }
    this.suspects.set(parcel.file, failedAt);
    this.hasTriedAll = this.untried().length === 0;
    const isConvincing = ++this.loneFailures >= CONVINCING_FAILURES || this.hasTriedAll;
    failure.lasting = isConvincing && (outcome2.kind !== "retry" || outcome2.lasting);
    this.backOff(failure, this.loneFailures === 1 && !this.hasTriedAll ? 0 : void 0);
  }
};

// lib/privacy/secret-names.ts
var QUALIFIERS = /(?:_?\d+|_(?:live|test|prod|production|dev|staging|base|data|value|plain|hash|hex|old|new|b))+$/;
var ABOUT_A_SECRET = /_(?:count|limit|length|size|usage|budget|type|name|(?<!secret_)ids?|file|path|dir|ur[il]|stdin|at|arn|ref|address|version)$|(?:primary|foreign|sort|partition|cache|pub|public|publishable|idempotency|row|object|query|ctrl|shift|alt|meta)_?key$|(?:page|next|continuation|cancellation|[bes]os|pad|unk|per)_token$|(?:existing|pull)_secrets?$/;
var SUSPICIONS = [
  ["sure", /(?:pass_?(?:word|wd|phrase|code)|secret(?:_id)?|authorization|mnemonic|(?:seed|recovery)_phrase)$/],
  ["sure", /(?:api|access|auth|private|secret|signing|encryption|master|account|licen[cs]e)_?(?:key|token)$/],
  [
    "sure",
    /(?:refresh|bearer|session|bot)_?token$|(?:db|pg|sql|ssh|smtp|mail|admin|root|user|store|key|require)_?(?:pass|pwd?)$|masterauth$/
  ],
  [
    "likely",
    /(?:token|credentials?|secrets|passwords|dockerconfigjson|(?:api|access|private)_?(?:keys|tokens)|client_key)$/
  ],
  ["likely", /(?:^|_)(?:pass|pwd?|pat|psk|jwt|auth|cookies?|salt|pepper|creds)$/],
  [
    "maybe",
    /passw|secret(?!ar)|credential|token(?!iz)|keys?(?:_|$)|(?:^|_)(?:auth|sig|signature|hmac|seed|bearer)(?:_|$)|sess(?:ion)?id$/
  ]
];
function suspicionOf(name2) {
  if (name2 === "PWD") return void 0;
  const words = name2.slice(-100).replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, "_").toLowerCase().replace(/_$/, "").replace(QUALIFIERS, "");
  return ABOUT_A_SECRET.test(words) ? void 0 : SUSPICIONS.find(([, pattern]) => pattern.test(words))?.[0];
}
var isSecretName = (name2) => (suspicionOf(name2) ?? "maybe") !== "maybe";
var allowsSpaces = (name2) => /pass(?:word|wd)?$|phrase|mnemonic|authorization|cookie/i.test(name2);
var TERMS_WITH_DIGITS = /(?:base|b|u?int|float|sha|[her]s|aes|utf|oauth|md|s|v|u|i)-?(?:[1-58]|16|32|64|256|512)(?!\d)/gi;
var WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
function isWords(value) {
  const letters = value.replace(TERMS_WITH_DIGITS, "");
  if (/[^A-Za-z_$.:/ -]|[b-df-hj-np-tv-xz]{7}|[a-z]{24}|[A-Z]{16}/.test(letters)) return false;
  return letters.split(/[^A-Za-z]/).every((part) => part.length < 8 || meanWordLength(part) >= 2.9 && !lacksVowels(part));
}
function looksGenerated(value) {
  if (value.length < 12 || /\s|\$\{|^\/\^|^[~.]{0,2}\/[a-z.]+\/|:\/\/|\.[a-z]{2,4}$/.test(value)) return false;
  if (/^[\da-f-]{24,}$/i.test(value)) return true;
  return value.split(/[-_.:/]/).some(
    (part) => part.length >= 8 && /[a-z]/i.test(part) && !isWords(part) && (meanWordLength(part) < 3.6 || lacksVowels(part))
  );
}
function looksRandom(value) {
  const share2 = (chars) => (value.match(chars)?.length ?? 0) / value.length;
  return share2(/[A-Z]/g) > 0.15 && share2(/[a-z]/g) > 0.15 && share2(/[_/-]/g) < 0.15 && meanWordLength(value) < 3;
}
var looksLikePassword = (value) => /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[^/:=]{8,64}$/.test(value) && !isWords(value);
function lacksVowels(text2) {
  if (text2.length < 12) return false;
  const unspeakable = (text2.match(WORD) ?? []).filter((word3) => !/\d|.[aeiouy]|[aeiouy]./i.test(word3));
  return unspeakable.length >= 3 || text2.replace(/[^aeiouy]/gi, "").length < text2.length / 4.5;
}
function meanWordLength(text2) {
  const words = text2.match(WORD) ?? [""];
  return words.join("").length / words.length;
}

// lib/privacy/secret-text.ts
var ESCAPE = (
  // eslint-disable-next-line no-control-regex -- a colour code starts with one
  /(?:\x1b|\\+(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,40}[mK]|(\\+)([nrt"/]|u00(?:2[267]|3[cdeCDE]))?/g
);
var WHITE_SPACE = { n: "\n", r: "\r", t: "	" };
var lowestBit = (count3) => count3 & -count3;
function plainText(written) {
  const starts = new Uint32Array(written.length);
  const ends = new Uint32Array(written.length);
  let text2 = "";
  let done = 0;
  const copyUpTo = (end) => {
    for (let from2 = done, to = text2.length; from2 < end; from2++, to++) {
      starts[to] = from2;
      ends[to] = from2 + 1;
    }
    text2 += written.slice(done, end);
  };
  for (const { 0: whole2, 1: backslashes, 2: code, index } of written.matchAll(ESCAPE)) {
    if (backslashes && !code) continue;
    const end = index + whole2.length;
    let start = index;
    if (code === '"') start = end - lowestBit(whole2.length);
    else if (code && code in WHITE_SPACE) start = end - 1 - lowestBit(whole2.length - 1);
    copyUpTo(start);
    done = end;
    if (!code) continue;
    starts[text2.length] = start;
    ends[text2.length] = end;
    text2 += code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : WHITE_SPACE[code] ?? code;
  }
  copyUpTo(written.length);
  return {
    text: text2,
    original: ([start, end]) => start < end ? [starts[start] ?? 0, ends[end - 1] ?? 0] : [0, 0],
    width: (at) => (ends[at] ?? 0) - (starts[at] ?? 0)
  };
}
function rangesOf(pattern, text2) {
  return Array.from(text2.matchAll(pattern)).flatMap(
    (match) => match.indices ? match.indices.slice(1).filter((range) => range !== void 0) : [[match.index, match.index + match[0].length]]
  );
}

// lib/privacy/secret-values.ts
var JUDGED_CHARS = 200;
var REFERENCE = /^(?:(?:Bearer|Basic|[Tt]oken) )?(?:\$(?:env:)?(?:[A-Z_][A-Z_\d]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)|[$#]?\{[A-Za-z_.]+(?:\[[^\]]*\])?\}|\$\{[\w.]+(?::?\?[^}]*|:-)?\}|%\w+%|%[sv]|\?|<[A-Za-z_ -]+>|\*{3,}|\.{3}|\u2026|\[REDACTED\])(?=$|[\s"'`]|[,;&)}](?!\w+(?![\w=])))|^\$\([a-z]+[ )]|^\$?\{\{[ .\w]|^<%|^\$\{\w+:?[-=]/;
var KEYWORD = /^(?:read|write|true|false|null|none|nil|undefined|yes|no|on|off)(?=$|[\s"'`]|[,;)}\]](?!\w))/i;
var TYPE_OR_OPERATOR = /^(?:&?(?:'\w+ )?(?:str|[Ss]tring|number|bool|boolean|int|bytes|[Aa]ny|unknown|text|SecretStr)[?!]?(?=$|[\s"`]|[,;)}[|](?!\w))|(?:await|new|typeof|async|function|lambda|not|if|try|yield|match) |\([\w, :]*\) *(?:=>|->|[A-Za-z])|\(await |\[\]byte\b|&(?:mut )?\[u8|!(?:Ref|Sub|GetAtt) )/;
var PROSE = /^(?:the|they|an?|your|user'?s?|is|was|must|should|can|cannot|not|no|too|required|optional|invalid|missing|expired|incorrect|wrong|unexpected|permission|command|this|used|see|please|password (?:is|has|[a-z]+ed)) /i;
var LABEL = /^(?:[A-Z][a-z]+ [A-Za-z ']*)?(?:\bpassword(?<!^password)|Password|API [Kk]ey)(?: [A-Za-z\d ']+)?[.?!:]? ?$|^(?:required|nullable|sometimes)(?:\||$)/;
var OTHER_MEANING = /^(?:\W{0,3}|[~^]?\d+\.\d+\.\d+|include|omit|same-origin)$/;
var IDENTIFIER = /^[$@&*!:]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*/;
var FALLBACK = /(?:\|\||\?\?|\?:|\bor|\belse|default ?[=:]|(?:_or|orElse|Secret\w*|byte|String::from)\() ?$/;
var CALL = /^!?(?:[([](?:(?:.*[{[(,])?\r?\n|["'])|(?:\((?![^\s"'()]*[#^~@]).*\)|\[[\w$.:+ -]*\]|<[\w, .&[\]<>]*>)(?:$|[\s"'`,;)}\]]|[!?]?[.([][a-z"')]|[!?][,;]))/;
var COMMAND2 = /^ +(?:[-#&|;<>\\(]|\S*[=/]|.* --?[a-z]|(?:psql|pg_\w+|mysql\w*|docker|npm|npx|yarn|pnpm|node|python3?|make|go|cargo|bash|sh|sudo|java|bundle|rails|php|uv|pytest)\b)/;
var WORD2 = /(?:[^\s"'`]|["'`](?=\w))*/y;
var PARAMETER = /[^\s"'`&#]*/y;
var SETTING2 = /(?:[^\r\n"';]|["'](?=\w)|;(?=[^\s"';=]{1,64}(?:[;"'\r\n]|$)))*/y;
var LINE = /(?:="[^\s",]*"|(?! #|, [\w-]{1,40}:)[^\r\n"'`]|["'`](?=\w))*/y;
var OPENING_QUOTE = /^(?:[bfruLNE@$]|br|rb|r#)?("""|'''|["'`])/;
function secretsAt(plain, place2) {
  const head = plain.text.slice(place2.at, place2.at + JUDGED_CHARS);
  if (/^[A-Z]\w*[a-z]$/.test(place2.name) && plain.text.endsWith("type ", place2.from)) return [];
  if (OPENING_QUOTE.test(head)) return quotedSecrets(plain, place2, head);
  if (place2.isArgument) return bareSecret(plain, place2, head);
  if (/^(?:[|>][-+\d]{0,2}|<<[-~]?['"]?[A-Z]+['"]?) *\r?\n/.test(head)) return blockSecret(plain, place2, head);
  if (/^[[{]/.test(head) && !REFERENCE.test(head)) return bracketedSecret(plain, place2, head);
  return isCode(plain, place2, head) ? stringsInCode(plain, place2, head) : bareSecret(plain, place2, head);
}
function isSecretText(value, suspicion) {
  const head = value.slice(0, JUDGED_CHARS);
  if (suspicion !== "sure" && OTHER_MEANING.test(head)) return false;
  return !REFERENCE.test(head) && !LABEL.test(head) && (suspicion !== "maybe" || looksGenerated(head));
}
function quotedSecrets(plain, { at, suspicion }, head) {
  const [opening3 = "", quote = ""] = OPENING_QUOTE.exec(head) ?? [];
  if (quote.length === 3 && plain.width(at + opening3.length - 1) < plain.width(at + opening3.length - 2)) return [];
  const inside = head.slice(opening3.length);
  if (/^(?:[,)\]}]+(?:$|[\s";{])|;?\r?\n| [+.%] | <<| [A-Za-z_]+(?:$|[\n;])|$)/.test(inside) && quote.length === 1)
    return [];
  const [value = ""] = inside.split(quote);
  if (value.startsWith(" ") && plain.width(at + opening3.length + value.length) < plain.width(at)) return [];
  if (!isSecretText(value, suspicion)) return [];
  const found2 = [];
  for (let start = at + opening3.length; ; ) {
    const end = closingQuote(plain, start, quote);
    found2.push([start, end]);
    const after = end + quote.length;
    const joint = /^(?:\s*\+\s*| \. | ?\\\n\s*| ?)(?=["'`][\w+/=-])/.exec(plain.text.slice(after, after + 64))?.[0];
    if (joint === void 0 || !plain.text.startsWith(quote, after + joint.length)) return found2;
    start = after + joint.length + quote.length;
  }
}
function closingQuote({ text: text2, width }, start, quote) {
  for (let at = start; (at = text2.indexOf(quote, at)) >= 0; at++) {
    if (quote[0] === '"' ? width(at) <= width(start - 1) : text2[at - 1] !== "\\") return at;
  }
  return text2.length;
}
function blockSecret({ text: text2 }, { at, suspicion }, head) {
  const [opening3 = "", indent = "", first = ""] = /^.*\r?\n((?:[ \t]*\d+[\t\u2192]|[-+])?[ \t]*)(?=(.*))/.exec(head) ?? [];
  if (!isSecretText(first, suspicion)) return [];
  const marker = /^<<\W*(\w+)/.exec(head)?.[1];
  const ending = marker ? `\\n[ \\t]{0,40}${marker}\\b` : `\\r?\\n(?![\\r\\n]|[-+\\d \\t\u2192]{${indent.length - 1}}[ \\t])`;
  if (!marker && !indent) return [];
  const end = new RegExp(`${ending}|"(?:[\\]}]|,")|$`, "g");
  end.lastIndex = at + opening3.length;
  return [[at + opening3.length, end.exec(text2)?.index ?? text2.length]];
}
function bracketedSecret(plain, place2, head) {
  if (TYPE_OR_OPERATOR.test(head)) return stringsInCode(plain, place2, head);
  const { text: text2 } = plain;
  const isListOfStrings = place2.suspicion === "likely" && /^\[\s*["']/.test(head);
  const isData = place2.suspicion === "sure" || /credentials?$/i.test(place2.name) || isListOfStrings;
  if (!isData || /^(?:\[\]|\{\}|\{\s*"?(?:type|required|description)"?:|\{[a-z][A-Za-z.]*\})/.test(head))
    return head[0] === "[" ? stringsInCode(plain, place2, head) : [];
  let end = place2.at;
  for (let depth = 0; end < text2.length; end++) {
    const char = text2.charAt(end);
    if ("\"'`".includes(char)) end = closingQuote(plain, end + 1, char);
    else if ("{[".includes(char)) depth++;
    else if ("}]".includes(char) && --depth === 0) break;
  }
  end = Math.min(end + 1, text2.length);
  return [[place2.at, ",;}]".includes(text2.charAt(end)) ? end : endOf2(WORD2, text2, end)]];
}
function isCode({ text: text2 }, { from: from2, at, name: name2 }, head) {
  if (TYPE_OR_OPERATOR.test(head)) return true;
  const identifier = IDENTIFIER.exec(head)?.[0] ?? "";
  if (identifier && /^\(["'].*["'][,)]/.test(head.slice(identifier.length))) return true;
  if (!identifier || !isWords(identifier.replace(/[@&*!?>]|\d(?=\.)/g, ""))) return false;
  const after = head.slice(identifier.length);
  if (CALL.test(after)) return true;
  if (!/^[!?]?[,;)}\]]*(?:$|[\s"`])/.test(after)) return false;
  if (/^(?:self|this|process|os|req|request|config|settings|env|var|local|data|args|opts|options|props)\.|->|::/.test(
    identifier
  ))
    return true;
  const before = text2.slice(Math.max(0, from2 - 40), from2);
  const isTight = text2[at - 1] === "=" && text2[at - 2] !== " ";
  if (isTight) return /^[,)]/.test(after) || identifier === name2 && /[a-z]/.test(name2);
  if (/^(?:[,;)]| *[}|?+]| (?:or|if|as|&&) )/.test(after)) return true;
  if (/(?:(?:self|this)\.|\b(?:const|let|var|val|final) |[$@])$/.test(before)) return true;
  if (/^[a-z_]+\.[a-z]\w*$/i.test(identifier) && /pass|pwd|secret|key|token/i.test(identifier.split(".")[1] ?? ""))
    return true;
  return text2.slice(at - 2, at) === "= " && /(?:^|_)(?:password|pwd?|secret|key|token)$|[a-z](?:Password|Secret|Key|Token)$/i.test(identifier) && (identifier === name2 || /_|[a-z][A-Z]/.test(identifier));
}
function stringsInCode(plain, { at, suspicion }, head) {
  const [line = ""] = head.split(/;|\n(?!\s*(?:\|\||\?\?|["']))/);
  return Array.from(line.matchAll(/(["'`])((?:(?!\1).)*)(\1)?/g)).flatMap(({ 1: quote = "", 2: value = "", index }) => {
    const isFallback = suspicion !== "maybe" && FALLBACK.test(line.slice(0, index)) && !REFERENCE.test(value);
    if (!isFallback && (!looksGenerated(value) || /[{(,]/.test(value))) return [];
    return [[at + index + 1, closingQuote(plain, at + index + 1, quote)]];
  });
}
function isLiteralEscape({ text: text2, width }, at, from2) {
  const backslashes = width(at) - 1;
  if (backslashes < 1 || !/[\n\r\t]/.test(text2.charAt(at))) return false;
  const start = Math.max(0, from2 - JUDGED_CHARS);
  const mark = /["'`\n\t][^"'`\n\t]*$/.exec(text2.slice(start, from2));
  if (!mark) return start === 0;
  const markWidth = width(start + mark.index);
  return mark[0][0] === '"' ? markWidth < backslashes : /^\s/.test(mark[0]) && markWidth <= backslashes;
}
function bareSecret(plain, place2, head) {
  const { text: text2 } = plain;
  const { from: from2, at, name: name2, isArgument } = place2;
  if (REFERENCE.test(head) || KEYWORD.test(head)) return [];
  const before = text2.slice(Math.max(0, from2 - 40), from2);
  const isTight = text2[at - 1] === "=" && text2[at - 2] !== " ";
  const isVariable = isTight && !/[a-z]/.test(name2);
  const inQuery = isTight && /[?&]$/.test(before);
  const word3 = head.slice(0, endOf2(inQuery ? PARAMETER : WORD2, head, 0)).replace(/[,;)}]+$/, "");
  const isKey = (isVariable || inQuery) && /(?:^|_)key(?:_live|_test|_prod|_?\d)?$|^sig$|signature$/i.test(name2);
  const suspicion = isKey ? "likely" : place2.suspicion;
  if (suspicion === "maybe" && !looksGenerated(word3)) return [];
  if (!isTight && PROSE.test(head)) return [];
  const isHarmless = isWords(word3) || /^(?:\W*|[\d.]{1,5}|Test\w+|\S+\.[a-z]{2,4})$/.test(word3);
  if (suspicion === "likely" && isHarmless && !(isVariable || inQuery || isArgument || /_[A-Z]+$|-(?:key|token)|^pwd$/i.test(name2)))
    return [];
  const number2 = text2.startsWith('":', at - 2) && /^[\d.]+(?=[,}])/.exec(head);
  if (number2) return [[at, at + number2[0].length]];
  let extent = WORD2;
  if (inQuery) extent = PARAMETER;
  else if (isTight && (/; ?$/.test(before) || /;[A-Za-z ]{3,30}=/.test(word3)))
    extent = isVariable && !/;$/.test(before) ? WORD2 : SETTING2;
  else if (!isArgument && allowsSpaces(name2)) {
    const startsLine2 = /(?:^|[\n"\t\u2192:+-]) *[\w.]*$/.test(before);
    if (!isTight || startsLine2 && !COMMAND2.test(head.slice(word3.length))) extent = LINE;
  }
  let end = endOf2(extent, text2, at);
  while (isLiteralEscape(plain, end, from2)) end = endOf2(extent, text2, end + 1);
  while (end > at && " \\,;)}".includes(text2.charAt(end - 1))) end--;
  return [[at, end]];
}
function endOf2(extent, text2, start) {
  extent.lastIndex = start;
  return start + (extent.exec(text2)?.[0].length ?? 0);
}

// lib/privacy/secret-patterns.ts
var TOKENS = [
  /(?:sk|pk-lf|xai|pplx|nvapi|tvly|gl(?:pat|rt|dt|ptt)|pypi|xapp|GOCSPX|AGE-SECRET-KEY)-[\w-]{20,}/,
  /(?:AIza|github_pat_|lsv2_|sntry[su]_|sb_secret_|glsa_|dckr_pat_)[\w-]{20,}/,
  /(?:gh[pousr]|npm|hf|gsk|r8|whsec|shpat|dop_v1|lin_api|ntn|sbp)_[A-Za-z\d]{20}\w*/,
  /[sr]k_(?:live|test)_\w{10,}|xox[a-z][-.][\w.-]{10,}|A[KS]IA[A-Z\d]{16,}/,
  // In one letter case, a token is known only by its prefix. Without one it could be a hash.
  /(?:dapi|PMAK-|pul-|rubygems_|shp(?:at|ss|ca|pa)_|do[opr]_v1_|xkeysib-|pat-(?:na|eu)\d-)[\da-f][\w-]{31,}|NRAK-\w{27}/,
  // JWTs and other JSON in base64, and tokens in dotted parts.
  /(?:eyJ|SG\.|ya29\.|hvs\.)[\w-]{16}[\w+/-]*(?:\.[\w-]+)*=*/
];
var TOKEN_START = /(?<=^|[^A-Za-z\d]|%\w\w|\\u\w{4})/;
var SHAPES = [
  new RegExp(`${TOKEN_START.source}(${TOKENS.map(({ source }) => source).join("|")})`, "dg"),
  // Password hashes, which can be cracked.
  /(\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$[\w$./+=,]{20,})/dg,
  // A private key, and what `tail` shows of one: the lines before its end, numbered or not.
  /(-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{1,50}-----|$))/dg,
  /-----END (?=[A-Z\d ]{0,30}PRIVATE KEY)(?<=([A-Za-z\d+/=]{1,80}(?:\r?\n[ \t\d\u2192:+-]{0,12}(?<![\d+])[A-Za-z\d+/=]{1,80}(?![A-Za-z\d+/=])){0,200})\r?\n[ \t\d\u2192:+-]{0,12}-----END )/dg,
  // Its middle is known by the width of its lines. A certificate looks the same, and is passed over.
  /-----BEGIN (?:CERTIFICATE|PUBLIC KEY)-----[^-]*|(?<![^\s"])(?![\da-f]{64})((?:[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?\r?\n){2,}[A-Za-z\d+/=]*)/dg,
  // URLs that are a key in themselves.
  /(?:hooks\.slack\.com\/[a-z]+|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/\w+)\/([\w/@-]+)|api\.telegram\.org\/bot(\d+:[\w-]+)/dgi,
  // The look-aheads spare prose such as "bearer token" and "Basic HTML5".
  /bearer {1,8}(?=[a-z._-]{0,19}\d|[\w.-]{20})([\w.~+/=-]{6,})/dgi,
  /Basic {1,8}(?![A-Z]?[a-z]{1,30}\b|[A-Z\d]{1,12}s?\b|(?:[A-Z][a-z]{3,12}){2,4}\b)((?:[A-Za-z\d+/]{4}){2,}[A-Za-z\d+/=]*)/dg,
  // A URL's password. A very long one needs no "@", which may lie beyond the window.
  /:\/\/[^\s/:"[]*:(?!\d+[/?,']|[/\\]|(?:\$?\{[\w.]{1,64}\}|\$[A-Z_]{1,64}|<[\w-]{1,64}>|%s|\*{3,9})@)([^\s"@]{256,}|[^\s"@]{1,255}(?:@[^\s"/]{0,64})?(?=@))/dg,
  // A token in the place of a URL's user.
  /:\/\/([\w.%-]{16,255})@/dg,
  // Connection strings that are not URLs: Go's for MySQL, and Oracle's.
  /:([^\s:"'`]{1,128})@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/([^\s@"']{1,128})/dg,
  // A line of .pgpass: host, port, database, user, password. A search result has no port where it has a line number.
  /(?<![^\s"'])(?:[a-z*][\w.*-]{0,99}(?<!\.(?:[a-z]|[jt]sx?|py|go|rs|rb|md|sh|log|txt|ya?ml|json|java|cpp))|\d{1,3}(?:\.\d{1,3}){3}):(?:\d{4,5}|\*):(?:[a-z_][\w-]{0,63}|\*):[a-z_][\w.@-]{0,63}:(?![\da-f]{0,4}:)([^\s"']+)/dgi,
  // A user and a password given together in code.
  /(?:\bauth ?= ?\(|(?:BasicAuth|DigestAuth|basic_auth|NetworkCredential|PasswordCredentials|PasswordAuthentication|\.login|\.authenticate)\(|(?:getConnection|mysqli?(?:_connect)?|new PDO)\([^,\n]{1,200}, ?)[^,()\n]{1,80}, ?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')/dg,
  // Email addresses. Not git@host, the host after a URL's password, pkg@1.2.3, icon@2x.png, a systemd unit or a@b.weight.
  /(?<![\w.+\xc0-\u1fff-])(?!git@|\w\w?@(?:\w|self)\.(?!test|example)\w{4})([\w.+\xc0-\u1fff-]+(?:'[\w.+-]+)?(?:@|%40)(?<!:\/\/[^\s/:]{0,64}:[^\s/",]{1,256}@)(?!v?\d+\.[\dx]|\dx\.|[\w.-]{1,64}\.(?:service|socket|timer|target|slice|mount)(?![\w.]\w))(?:[\w\xc0-\u1fff-]+\.)+[a-z\xc0-\u1fff]{2,})/dgi
];
var LEADS = [
  // name = value, with any of = := ?= => : <- and after `"]` or Markdown's stars. A type may come between:
  // `: Optional[str]`, ` string`, `[32]`, ` As String`, ` { get; set; }`. Formatters put a long string on the next line.
  {
    pattern: /(?<![\w-])((?:(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Pp]rivate|[Ll]icense|[Ss]eed|[Rr]ecovery|Unseal) )?[\w-]+(?: \d)?)(?:\??: ?(?:&'\w+ )?[A-Za-z&[][\w.&?:]{0,40}(?:[<[][\w, .&|<>[\]]{0,40})?(?: \| \w{1,20}){0,3} (?==)|: ?(?:str|bytes)(?==)| (?:As )?(?:[Ss]tring|N?VARCHAR\(\d+\)) (?==)|\[\w{0,20}\] ?(?==)| \{ get;[a-z ;]{0,20}\} |(?:["'`]\]?|\*\*)?[ \t]{0,40})(?:=>|[:?]?=(?![=>~])|:(?!:)(?:\*\*(?= ))?|<-(?= ))[ \t]*(?:(?:!!\w+|!vault|&[a-z_-]+) +)?(?:\(?\r?\n\s{0,40}[ \t](?=["'](?!""|[\w-]{1,64}["']:)))?/g
  },
  // A default in the shell or in Spring: ${DB_PASSWORD:-value}, and PASSWORD=${1:-value}.
  { pattern: /\$\{([\w.-]{1,100}):?[-=](?<=[:][-=]|=)/g, isArgument: true },
  { pattern: /(?<![\w-])([\w-]+)(?:=|: )"?\$\{\w{1,100}:?[-=]/g, isArgument: true },
  // A name in one field and its value in a later one: Kubernetes, cloud APIs, XML attributes.
  {
    pattern: /(?:name|key)["']? {0,20}[:=] ?["']?([\w./:-]{1,200})["']?,?\s{1,40}(?:"?(?:type|description)"? ?[:=][^\n,]{1,80},?\s{1,40}){0,2}["']?[a-z:]{0,12}value["']? {0,20}[:=] ?/gi
  },
  {
    pattern: /(?:name|key)["']?[:=]["']?([\w./:-]{1,200})["']?,(?:"type":"\w{1,20}",)?["']?[a-z:]{0,12}value["']?[:=]/gi
  },
  // The same, with the value first.
  {
    pattern: /\bvalue["']? ?[:=] ?(?=["'][^"'\n]{1,500}["'],?\s{0,40}["']?(?:name|key)["']? ?[:=] ?["']([\w./:-]{1,200})["'])(?<=(?:\{|<\w{1,40})\s{0,40}["']?value["']? ?[:=] ?)/gi
  },
  // Terraform's variables and outputs.
  { pattern: /(?:variable|output) "([\w-]{1,100})" \{[^{}]{0,300}?\b(?:default|value) {0,20}= {0,20}/g },
  // A call that sets a name, or reads it with a default.
  {
    pattern: /(?:define|[sS]et\w{0,20}|put|[aA]dd\w{0,20}|[gG]et(?:[eE]nv|Property|OrDefault)?|fetch|env|config|header|flag\.String)\( ?["':]([\w. -]{1,100})["']?, ?(?:default ?= ?)?(?=["'])/g
  },
  { pattern: /\benv\.(\w{1,100}) (?:\?\?|\|\|) (?=["'])/g },
  // A setter, a builder or an initializer, and a keyword in Clojure or a directive before a string.
  {
    pattern: /(?<![\w-])(?!get|has|is|check|validate|verify|find|read|prompt|ask|Token\b)((?<=[.:])[a-z]\w*|(?:set|with)\w+|\w+(?=\{))(?:[({](?=["'][^\s"']{1,200}["'][)}])| (?="[^\s"]{0,99}\d))/g
  },
  // Gradle's settings, which have no sign between name and value.
  { pattern: /(?<![\w-])([a-z]{1,20}Password) (?=["'])/g },
  // A browser test that fills in a field.
  { pattern: /\.(?:fill|type)\(["'][#.]?([\w-]{1,100})["'], ?(?=["'])/g },
  // A client that is given its key.
  { pattern: /\bnew [A-Z]\w{0,40}\((?=["'][\w-]{24,200}["'][,)])(?<!U(?:UID|uid)\(|Id\(|Guid\()/g, isLoose: true },
  // The key that signs a JWT or an HMAC.
  { pattern: /\b(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^{}]{0,200}\}|[^,(){}]{1,100}), ?(?=["'])/gi },
  // Any other two strings side by side, which may be no more than a list of fields.
  { pattern: /["']([\w.-]{1,100})["'], ?(?=["'])/g, isLoose: true },
  // --flag value, also in a list of arguments. Not a help text's placeholder, prose about the flag, or the
  // name of an AWS secret.
  {
    pattern: /(?<![\w-])(?!--(?:no|ask|with|skip|use|show)-|--secret-id )(--[\w-]+|-(?:\w{0,12}pass|[Pp]assword|token))(?: (?![-<>|& ]|(?:flag|option|argument|to|or|and|string|TEXT|[A-Z_]{0,20}(?:PASSWORD|TOKEN|KEY|SECRET))(?![^\s"\]]))|["'],\s{0,40}(?=["'][^-]))/g,
    isArgument: true
  },
  // Commands and directives that take a name and then its value.
  {
    pattern: /(?:\bENV|#define|\bsetx?(?: -[a-zA-Z]{1,4})?|\bSET|\b[Ss]et[Ee]nv|\b(?:proxy_set|add)_header|\bfastcgi_param|\bconfig(?: --\w{1,10})?) {1,8}["']?([\w./:-]{1,100})["']?[ \t]{1,40}(?![-=<>|&]|(?:to|in|for|from|and|on|as|with|via) )/g,
    isArgument: true
  },
  {
    pattern: /\b(?:secrets? (?:set|create|put)|put-parameter) (?:--name )?[^\n|;&]{1,200}? (?:-b|--body|--value)[ =]/g,
    isArgument: true
  },
  {
    pattern: /--secret-string[ =]|--(?:with-token|password-stdin) <<< ?|\b(?:requirepass|masterauth|rootpw|bindpw) (?=\S+(?:$|[\r\n"]))|-pass(?:in|out)? pass:/g,
    isArgument: true
  },
  // .netrc
  { pattern: /\b(?:login|machine) \S{1,100}\s{1,20}password +/g, isArgument: true },
  // Short flags, which mean a password only to some programs.
  { pattern: /\b(?:mysql\w{0,8}|mariadb(?:-dump)?|7za?|unrar)\b[^\n|;&]{0,200}? -p(?=\S)/g, isArgument: true },
  {
    pattern: /\bsshpass -p ?|\b(?:(?:docker|podman|az|oc|cf|registry) login|twine upload|mongo(?:sh|dump|restore|import|export)?)(?= )[^\n|;&]{0,200}? -p +/g,
    isArgument: true
  },
  // To any other, -p after a user may as well be a port.
  { pattern: / (?:-[uU]|--user(?:name)?) \S{1,100} -[pP] /g, isLoose: true, isArgument: true },
  { pattern: /\b(?:redis|valkey)-cli\b[^\n|;&]{0,200}? (?:-a|AUTH|auth) +/g, isArgument: true },
  { pattern: /\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)(?= )[^\n|;&]{0,200}? -P ?/g, isArgument: true },
  { pattern: /\b(?:ldap[a-z]{3,6}|add-generic-password)(?= )[^\n|;&]{0,200}? -w +/g, isArgument: true },
  { pattern: /\bnmcli\b[^\n|;&]{0,200}? password +|\b(?:https?|xh) (?:-a|--auth) [^\s:]{1,99}:/g, isArgument: true },
  { pattern: /\bssh-keygen\b[^\n|;&]{0,200}? -N +|\bopenssl enc\b[^\n|;&]{0,200}? -k +/g, isArgument: true },
  {
    pattern: /\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?=[^\s:]{0,99}:(?!\$\{?[A-Z_]{1,64}\b))(?<=\bcurl\b(?:[^\n]|\\\n){0,1000})/g,
    isArgument: true
  },
  {
    pattern: /\b(?:smbclient|rpcclient)\b[^\n|;&]{0,200}? -U ?[\w\\/.-]{1,64}%|\blftp -u [\w.@-]{1,64},/g,
    isArgument: true
  },
  // Programs that take a password as a plain argument, or through a pipe.
  {
    pattern: /\b(?:htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,64}|rabbitmqctl (?:add_user|change_password) \S{1,64}|net user \S{1,64}(?= [^/*])|vault login|add-authtoken|ConvertTo-SecureString(?: -String)?) (?!-|\w{1,20}=)/g,
    isArgument: true
  },
  {
    pattern: /\b(?:echo|printf) (?:-n )?(?=[^\n|]{1,200}\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,200}--(?:password-stdin|with-token)|\w{1,20} secret (?:create|put|set)))/g,
    isArgument: true
  },
  // SQL.
  {
    pattern: /\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|PASSWORD FOR \S{1,100} =) (?=['"])|\b(?:USER|ROLE|LOGIN|WITH|ENCRYPTED)\b[^;]{0,100}?\sPASSWORD (?=E?')/gi
  },
  { pattern: /\bIDENTIFIED BY (?=\w)|\bPASSWORD\((?=')/g, isArgument: true },
  // A table's row whose cell is one word with a digit, and not a column's type.
  {
    pattern: /\| {0,40}([\w.-]{1,100}) {0,40}\| {0,40}(?=[^\s|(]{8,64} {0,40}\|)(?=[^\s\d]{1,63}\d)/g,
    isArgument: true
  },
  // Prose, any other row, and settings with only a space after the name.
  {
    pattern: /(?<![\w-])((?:API |api )?[\w-]+)(?: for [\w@.-]{1,64})?(?: is:? | (?:set )?to | {0,40}\| {0,40}|[ \t]{1,40})(?=["'`]?[\w+/!@#%^&*.-]{12})/g,
    isLoose: true,
    isArgument: true
  },
  {
    pattern: /\b(?:password|passphrase)(?: is:?|(?: is \w{1,12})? for [\w@. -]{1,40}(?: is|:)) (?=\S{6})(?=[^\s\d]{0,40}\d)/gi,
    isArgument: true
  }
];
var ELEMENT = /<(?:key>([\w. -]{1,100})<\/key>\s{0,40}<string|(?:name>|setting name=")([\w.-]{1,100})(?:<\/name|"[^<>]{0,100})>\s{0,40}<value|\w{1,40} (?:name|key)="([\w.-]{1,100})"|([\w:.-]{1,100})(?: [^<>]{0,200})?)>\s{0,40}(?:<!\[CDATA\[([^]{1,1000}?)\]\]>|([^<\s](?:[^<]*[^<\s])?)(?=\s{0,40}<\/|$(?<=>\S+|[^<]{1000})))/dg;
var INSERT = /\bINTO [\w."`]{1,100} ?\(([\w\s,"`]{1,1000})\)\s{0,40}VALUES((?:'[^']*'|[^;'])*)/gi;
var CELL = /'((?:[^']|'')*)'|[\w$?.:-]+(?:\([^()]{0,200}\))?/g;
var PARENT = /(?<=^|[\n"])( {0,40})([\w.-]{1,100}): {0,40}(?=\r?\n)/g;
var CHILD = /\r?\n( *)(- +)?(?:([\w.-]{1,100}): +)?(?:["']?([^\s"'()]+)(?=["']?(?:$|[\r\n"]| +#)))?.*/dy;
var DESCRIBING_KEY = /(?:name|id|type|file|path|ref|key|user|host|version)$/i;
var LONG_WORD = /-----BEGIN (?:CERTIFICATE|PUBLIC KEY)-----[^-]*|(?<=^|[^\w+%-]|%\w\w)(?<!h1:|[iI]d"?: ?")(?!sha\d+-|toolu_|call_|msg_|req_)((?<!\/)[A-Za-z\d/+]{40}(?![\w+/=-])|(?<!\/)[\w-]{32,}(?![\w+/-])|[\w-]{32,}(?![\w+/=-]))(?!\.[a-z]{2,4}\b)/dg;
function findSecrets(plain) {
  return [
    ...SHAPES.flatMap((pattern) => rangesOf(pattern, plain.text)),
    ...rangesOf(LONG_WORD, plain.text).filter((range) => looksRandom(plain.text.slice(...range))),
    ...LEADS.flatMap((lead) => secretsAfter(lead, plain)),
    ...secretsInElements(plain.text),
    ...secretsInRows(plain.text),
    ...secretsInChildren(plain.text)
  ];
}
function secretsAfter({ pattern, isLoose, isArgument }, plain) {
  const found2 = [];
  pattern.lastIndex = 0;
  for (let match; match = pattern.exec(plain.text); ) {
    const name2 = match[1] ?? "";
    const suspicion = name2 ? suspicionOf(name2) : "sure";
    if (!suspicion) {
      pattern.lastIndex = match.index + 1;
      continue;
    }
    const place2 = {
      from: match.index,
      at: pattern.lastIndex,
      name: name2,
      suspicion: isLoose ? "maybe" : suspicion,
      isArgument: !!isArgument
    };
    for (const range of secretsAt(plain, place2)) {
      found2.push(range);
      pattern.lastIndex = Math.max(pattern.lastIndex, range[1]);
    }
  }
  return found2;
}
function secretsInChildren(text2) {
  const found2 = [];
  let done = 0;
  for (const { 0: whole2, 1: parentIndent = "", 2: name2 = "", index } of text2.matchAll(PARENT)) {
    const suspicion = suspicionOf(name2);
    if (index < done || !suspicion) continue;
    CHILD.lastIndex = index + whole2.length;
    for (let child; child = CHILD.exec(text2); ) {
      const [, indent = "", dash = "", key = "", value = ""] = child;
      if (indent.length + dash.length <= parentIndent.length) break;
      done = child.index;
      const range = child.indices?.[4];
      if (!range || DESCRIBING_KEY.test(key) || !isSecretText(value, suspicion)) continue;
      if (looksGenerated(value.slice(0, JUDGED_CHARS)) || looksLikePassword(value)) found2.push(range);
    }
  }
  return found2;
}
function secretsInRows(text2) {
  return Array.from(text2.matchAll(INSERT)).flatMap(({ 0: whole2, 1: names = "", 2: rows = "", index }) => {
    const columns2 = names.split(",").map((name2) => suspicionOf(name2.trim()));
    return Array.from(rows.matchAll(CELL)).flatMap(({ 1: value, index: at }, cell) => {
      const suspicion = columns2[cell % columns2.length];
      const start = index + whole2.length - rows.length + at + 1;
      return value && suspicion && isSecretText(value, suspicion) ? [[start, start + value.length]] : [];
    });
  });
}
function secretsInElements(text2) {
  return Array.from(text2.matchAll(ELEMENT)).flatMap((match) => {
    const suspicion = suspicionOf(match[1] ?? match[2] ?? match[3] ?? match[4] ?? "");
    const range = match.indices?.[5] ?? match.indices?.[6];
    return suspicion && range && isSecretText(text2.slice(...range), suspicion) ? [range] : [];
  });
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
  const plain = plainText(text2);
  const hidden = [
    ...findSecrets(plain).map(plain.original),
    ...secrets.flatMap((secret) => occurrences(secret, lower)),
    ...secrets.flatMap((secret) => occurrences(secret, lowerCase(plain.text))).map(plain.original),
    ...rules.patterns.flatMap((pattern) => rangesOf(pattern, text2)),
    ...rules.patterns.flatMap((pattern) => rangesOf(pattern, plain.text)).map(plain.original)
  ].map((range) => ({ range, label: REDACTED }));
  for (const range of findUserNames(text2, lower, rules.home)) hidden.push({ range, label: "<user>" });
  hidden.sort((a, b) => a.range[0] - b.range[0]);
  const isCut = text2.length > rules.maxChars;
  const shown = isCut ? cut(text2, rules.maxChars).slice(0, -CUT_MARK.length) : text2;
  let result = "";
  let done = 0;
  for (const { range, label: label2 } of hidden) {
    const [start, end] = range;
    if (start >= shown.length || start === end) continue;
    if (start >= done) result += shown.slice(done, start) + label2;
    done = Math.max(done, end);
  }
  return cut(result + shown.slice(done) + (isCut ? CUT_MARK : ""), rules.maxChars);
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
var NAME_WORDS = /^(?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+(?:\.?\\{0,4} (?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+){0,3}/;
var NOT_A_HOME = /(?:(?:from |import[ (]|require\()\\*["'][@~]|\b(?:GET|POST|PUT|PATCH|DELETE) |\.(?:get|post|put|patch|delete|route)\(\\*["'`](?=\/users))\/(?:home|users)\/$/;
var HOME_SLUG = /(?<![\w-])(?:-(?:home|Users)-(?=\w)|(?:(?:-?mnt-)?[A-Za-z]--?[Uu]sers|(?:--)?(?:home|Users))-(?=\w+-))(\w+)/dg;
var TILDE_NAME = /(?<=^|\W|\\[nrt])~([a-z_\xc0-\u1fff][\w.\xc0-\u1fff-]*)(?=\\*\/)/dg;
function findUserNames(text2, lower, home) {
  const inPaths = Array.from(lower.matchAll(HOME_PATH)).flatMap((match) => {
    const start = match.index + match[0].length;
    if (NOT_A_HOME.test(text2.slice(Math.max(0, start - 40), start))) return [];
    const rest = lower.slice(start, start + 256);
    const long = NAME_WORDS.exec(rest)?.[0] ?? "";
    const name2 = rest.startsWith(match[1] ?? "", long.length) ? long : (long.split(" ")[0] ?? "").replaceAll("\\", "");
    return [[start, start + name2.length]];
  });
  return [...findOwnName(lower, home), ...inPaths, ...rangesOf(HOME_SLUG, text2), ...rangesOf(TILDE_NAME, lower)];
}
var SEPARATORS = ["/", "\\", "\\\\", "\\\\\\\\", "\\/", "-", "%2f", "%5c"];
function findOwnName(lower, home) {
  const [name2, parent = ""] = lowerCase(home).replaceAll("\\", "/").split("/").filter(Boolean).reverse();
  if (!name2 || name2 === "root" || !lower.includes(parent)) return [];
  const slug = name2.replace(/[^a-z\d]/gu, "-");
  const original = home.slice(lowerCase(home).lastIndexOf(name2)).slice(0, name2.length);
  const forms = [
    ...spellings(original),
    name2.normalize("NFC"),
    name2.normalize("NFD"),
    name2.replaceAll(" ", "\\ "),
    slug
  ];
  return [...new Set(forms)].flatMap((form) => occurrences(form, lower)).filter(([start]) => lower[start - 1] === "~" || SEPARATORS.some((mark) => lower.endsWith(parent + mark, start))).filter(([, end]) => !/[a-z\d]/.test(lower.charAt(end)));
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
var lowerCase = (text2) => text2.replaceAll("\u0130", "i").toLowerCase();

// lib/settings/path-words.ts
var MAX_PATH_CHARS = 1024;
var FILE_URL = "file://";
var SHELL_WORD = /(?:"[^"\n]{0,1024}"|'[^'\n]{0,1024}'|\\ |[^\s"'`;|&<>(){}[\],=]|\{HOME\}){1,1024}/g;
var PREFIX2 = /^(?:[ab]\/|-[A-Za-z](?=[.~/])|@|\$PWD\/)/;
var COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;
var COLON = /:(?![\\/])/;
var PLAIN_WORD = /^\w[\w.-]*$/;
function* wordsIn(text2) {
  for (const [line] of text2.matchAll(/[^\n]+/g)) {
    yield* [line, ...line.split(COLON, 2)].map((part) => part.trim());
  }
  for (const [word3] of text2.matchAll(SHELL_WORD)) {
    if (PLAIN_WORD.test(word3)) {
      yield word3;
      continue;
    }
    const unquoted = word3.replace(/["']|\\(?= )/g, "");
    yield* [unquoted, unquoted.replace(PREFIX2, ""), ...unquoted.split(COLON)];
    const quote = /["']/.exec(word3)?.[0];
    if (quote) yield* wordsIn(word3.replaceAll(quote, " ").replaceAll("\\n", "\n"));
  }
}
function asPath(word3, home) {
  if (word3 === "" || word3.length > MAX_PATH_CHARS || word3.includes("\0")) return void 0;
  const written = word3.startsWith(FILE_URL) ? process.getBuiltinModule("node:querystring").unescape(word3.slice(FILE_URL.length)) : word3;
  if (/^(\w+:)?[\\/]{2}/.test(written) && !/^\w:/.test(written)) return void 0;
  const expanded = expandHome(written, home);
  return IS_WINDOWS ? expanded.replace(/^\/(\w):?\//, "$1:/") : expanded;
}
function* pathsIn(value, home) {
  const seen = /* @__PURE__ */ new Set();
  for (const text2 of stringsIn(value, true)) {
    for (const word3 of wordsIn(text2.replace(COLOUR, ""))) {
      if (seen.has(word3)) continue;
      seen.add(word3);
      const found2 = asPath(word3, home);
      if (found2) yield found2;
    }
  }
}

// lib/settings/workspace.ts
var WORKSPACE_FILE = ".fi-hook.env";
var aliasesOfAll = (folders) => folders.filter((one2) => path.isAbsolute(one2)).map(aliasesOf);
function workspaceFiles(folders) {
  const files = /* @__PURE__ */ new Set();
  for (const start of new Set(aliasesOfAll(folders).flat())) {
    for (let folder8 = start, below = ""; folder8 !== below; folder8 = path.dirname(below = folder8)) {
      const file = path.join(folder8, WORKSPACE_FILE);
      if (fs.existsSync(file)) files.add(file);
    }
  }
  return [...files];
}
function narrowByFile(settings, file) {
  const problems = [...settings.problems];
  const options = { ...settings.options };
  const own = fileSource(file, problems);
  narrowContent(options, new Sources([own], settings.home, problems));
  const sources = new Sources(settings.policy ? [settings.policy, own] : [own], settings.home, problems);
  if (sources.text("FI_HOOK_TRANSCRIPTS")) {
    const { transcripts, allTranscripts } = readTranscripts(sources);
    options.transcripts &&= transcripts;
    options.allTranscripts &&= allTranscripts;
  }
  options.localRepo &&= sources.switch("FI_HOOK_LOCAL_REPO", true, false);
  const labels = readLabels(sources);
  if (labels.user?.startsWith("@")) labels.user = void 0;
  options.labels = { ...options.labels, ...Object.fromEntries(Object.entries(labels).filter(([, value]) => value)) };
  const disabledBy = sources.switch("FI_HOOK_DISABLED", false, true) ? file : void 0;
  return { ...settings, problems, options, disabledBy: settings.disabledBy ?? disabledBy };
}
function narrowToWorkspace(userSettings, folders) {
  const settings = workspaceFiles(folders).reduceRight(narrowByFile, userSettings);
  const list2 = settings.options.folderLists?.find((each) => {
    const places = aliasesOfAll(folders);
    return places.length === 0 ? each.only || !each.folders : places.some(leavesOut(each));
  });
  return { ...settings, disabledBy: settings.disabledBy ?? list2?.name };
}

// lib/settings/named-paths.ts
var MAX_ASKED_WORDS = 2e4;
var MAX_STARTS = 12;
var SYSTEM_PATH = /^\/((dev|proc|sys|etc|usr|bin|sbin|lib\w*|nix|System|Library|opt\/homebrew)(\/|$)|[^/]*\/?$)/;
var WILDCARD_TAIL = /(?<![^\\/])[^\\/*?]*[*?].*/;
var isFolder = (place2) => attempt(() => fs.statSync(place2).isDirectory()) === true;
function existingPart(place2, known) {
  let found2 = known.get(place2);
  if (found2 === void 0) {
    const parent = path.dirname(place2);
    const above = parent === place2 ? place2 : existingPart(parent, known);
    known.set(place2, found2 = above === parent && fs.existsSync(place2) ? place2 : above);
  }
  return found2;
}
var Search = class {
  constructor(settings, workspace) {
    this.settings = settings;
    this.workspace = workspace;
    this.starts = new Set(workspace);
    this.lists = (settings.options.folderLists ?? []).map((list2) => ({
      ...list2,
      leavesOut: leavesOut(list2.only ? { ...list2, folders: [...list2.folders ?? [], ...workspace] } : list2)
    }));
  }
  settings;
  workspace;
  known = /* @__PURE__ */ new Map();
  /** The existing part of each place that was named. */
  named = /* @__PURE__ */ new Set();
  aliases = /* @__PURE__ */ new Map();
  starts;
  lists;
  /** For an argument. A folder in one may be searched, or changed to, so it stands for what it holds. */
  reaches(word3) {
    return this.placesOf(word3).some((place2) => {
      if (this.isListedOut(place2, false)) return true;
      const folder8 = path.resolve(place2.replace(WILDCARD_TAIL, ""));
      const exists = existingPart(folder8, this.known) === folder8;
      if (!exists || this.starts.has(folder8) || SYSTEM_PATH.test(folder8) || !isFolder(folder8)) return false;
      if (this.starts.size < MAX_STARTS) this.starts.add(folder8);
      for (const name2 of namesIn(folder8)) {
        if (fs.existsSync(path.join(folder8, name2, WORKSPACE_FILE))) this.named.add(path.join(folder8, name2));
      }
      const excluded = this.lists.flatMap(({ only, folders = [] }) => only ? [] : folders);
      return excluded.some((root) => this.namesOf(folder8).some((name2) => isWithin(name2, root)));
    });
  }
  /** For a word in a result or a file's body. */
  shows(word3) {
    return this.placesOf(word3).some((place2) => this.isListedOut(place2, !path.isAbsolute(word3)));
  }
  /** Whether a workspace file allows less in any place that was named. */
  foundNarrower() {
    const { options } = this.settings;
    const here = { ...this.settings, disabledBy: void 0 };
    const there = workspaceFiles([...this.named]).reduceRight(narrowByFile, here);
    const isLess = there.options.content.length < options.content.length || there.options.maxChars < options.maxChars;
    return isLess || there.disabledBy !== void 0;
  }
  placesOf(word3) {
    return path.isAbsolute(word3) ? [path.resolve(word3)] : [...this.starts].map((start) => path.resolve(start, word3));
  }
  namesOf(place2) {
    const existing = existingPart(place2, this.known);
    const aliases = this.aliases.get(existing) ?? aliasesOf(existing);
    this.aliases.set(existing, aliases);
    return aliases.map((alias) => path.join(alias, place2.slice(existing.length)));
  }
  isListedOut(place2, mayStartElsewhere) {
    const existing = existingPart(place2, this.known);
    this.named.add(existing);
    return this.lists.some(({ only, leavesOut: leavesOut2 }) => {
      const names = this.namesOf(place2);
      if (!only) return leavesOut2(names);
      if (SYSTEM_PATH.test(place2) || existing === "/" && this.workspace.some(isFolder)) return false;
      if (mayStartElsewhere && this.workspace.some((folder8) => isWithin(existing, folder8))) return false;
      return leavesOut2(names.slice(1));
    });
  }
};
function namesHiddenPath(settings, { workspace, asked, shown }) {
  const { home } = settings;
  const folders = workspace.filter((folder8) => path.isAbsolute(folder8)).map((folder8) => path.resolve(folder8));
  const search = new Search(settings, folders);
  let count3 = 0;
  for (const word3 of pathsIn(asked, home)) if (++count3 > MAX_ASKED_WORDS || search.reaches(word3)) return true;
  for (const word3 of pathsIn(shown, home)) if (search.shows(word3)) return true;
  return search.foundNarrower();
}

// lib/state/privacy-rules.ts
var SECRET_SETTINGS = DESTINATIONS.flatMap(({ asks }) => asks.filter(({ secret }) => secret));
function ourSecrets({ sources }, routes) {
  const configured = sources.all.flatMap(
    ({ values, ignored }) => SECRET_SETTINGS.map(({ setting }) => (values[setting] ?? ignored?.[setting])?.trim() ?? "")
  );
  return [.../* @__PURE__ */ new Set([...configured, ...routes.flatMap(({ target }) => target.secrets ?? [])])].filter(Boolean);
}
function privacyRules(settings, options, routes) {
  const hasSameFiles = String(options.redactFiles) === String(settings.options.redactFiles);
  const patterns = hasSameFiles ? settings.patterns : readOwnPatterns(options.redactFiles);
  let salt;
  let secrets;
  const redact = (value) => {
    if (typeof patterns === "string") return "";
    secrets ??= ourSecrets(settings, routes);
    return redactAndCut(value, { maxChars: options.maxChars, secrets, home: settings.home, patterns });
  };
  return {
    // Without the user's patterns, content could show what they were meant to hide.
    kinds: typeof patterns === "string" ? [] : options.content,
    redact,
    maxChars: options.maxChars,
    hasFolderLists: options.folderLists !== void 0,
    namesHiddenPath: (call6) => namesHiddenPath({ ...settings, options }, call6),
    salt: () => salt ??= readSalt(settings)
  };
}

// lib/trace/lifecycle.ts
var REMEMBERED2 = { calls: 500, parents: 200 };
var FORGET_ABOVE = 1e3;
var COUNTER_ID_CHARS = 20;
function endWork(work, provisional, clock) {
  if (work.state === "ended") return;
  work.state = provisional ? "stopped" : "ended";
  work.dueAt = clock + (provisional ? CONFIRM_MS : SETTLE_MS);
}
function resume(work) {
  work.state = "running";
  work.dueAt = work.status = void 0;
  work.transcribed &&= "begun";
}
function reopen(session2, work) {
  if (session2.scope === "session" && work.state === "abandoned" && work.type !== "llm") session2.open.add(work);
  return session2.open.has(work);
}
function mayGoOn({ type, state, transcribed, superseded, heard }) {
  return state === "stopped" && !!transcribed && !superseded && (type === "turn" || type === "subagent" && !heard?.end);
}
function runsInBackground({ type, background, superseded }) {
  return type === "tool" && background === true && !superseded;
}
function close(session2, work, clock) {
  if (work.state === "running") work.state = work.type === "llm" && work.status ? "ended" : "abandoned";
  work.superseded = true;
  work.dueAt = clock + (isParent(work) && session2.transcripts.length > 0 ? CONFIRM_MS : SETTLE_MS);
}
function isUnfinished(work) {
  return work.state === "running" || mayGoOn(work);
}
function abandon(session2, clock) {
  for (const work of [...session2.open, session2.root]) {
    if (isUnfinished(work) || runsInBackground(work)) close(session2, work, clock);
  }
}
function stopWaiting(session2, clock) {
  for (const work of session2.open)
    if (work.state !== "running") Object.assign(work, { superseded: true, dueAt: clock });
}
function closeEarlierWork(session2, turn2, clock) {
  for (const work of [...session2.open].filter(isUnfinished)) {
    const owner = turnOf2(session2, work);
    const inSubagent = work.type === "subagent" || work.agent !== void 0;
    const isEarlier = (owner ?? work).start < turn2.start;
    if (owner !== turn2 && isEarlier && !(inSubagent && owner?.background)) close(session2, work, clock);
  }
}
function withdrawAnnouncedTurn(session2) {
  const turn2 = openOf(session2, "turn").at(-1);
  if (turn2?.state !== "running" || turn2.heard || turn2.startRank || turn2.totals) return;
  if ([...session2.open].some((work) => work.turn === turn2.id)) return;
  forget(session2, turn2);
  session2.turnCount--;
}
function remnantOf(work) {
  const { type, id: id2, state, start, end, hook, heard, transcribed, match, link: link2, turn: turn2, agent, spawnedBy } = work;
  const remnant = { type, id: id2, state, start, end, hook, heard, transcribed, match, link: link2, turn: turn2, agent, spawnedBy };
  if (!isParent(work)) return Object.assign(remnant, { withheld: work.withheld });
  const { name: name2, number: number2, background, cutOff: cutOff2, aliases } = work;
  return Object.assign(remnant, { name: name2, number: number2, background, cutOff: cutOff2, aliases });
}
function markSent(session2, work, ancestors) {
  const mayBeCorrected = work.state === "abandoned" && session2.scope === "session";
  if (session2.scope === "turn") for (const above of ancestors) above.pinned = true;
  session2.open.delete(work);
  if (mayBeCorrected) Object.assign(work, { dueAt: void 0, unanswered: void 0, sentBefore: true });
  else session2.known[work.type].set(work.id, remnantOf(work));
  if (work.type === "turn") session2.notes = session2.notes.filter((note2) => (note2.at ?? 0) > work.end);
}
function forgetOld(session2) {
  const { known, open: open2, reruns } = session2;
  if (Object.values(known).reduce((sum, { size }) => sum + size, 0) - open2.size <= FORGET_ABOVE) return;
  const left = { ...REMEMBERED2 };
  const needed = new Set([...open2].flatMap((work) => ancestorsOf(session2, work)));
  const newestFirst = sentWork(session2).reverse().sort((a, b) => b.end - a.end);
  for (const work of newestFirst) {
    if (left[isParent(work) ? "parents" : "calls"]-- > 0 || needed.has(work)) continue;
    forget(session2, work);
    const { type, id: id2 } = work;
    if (reruns.tool && id2.length <= COUNTER_ID_CHARS && !id2.includes("+")) (reruns[type] ??= {})[idKey(id2)] ??= 0;
  }
}
function dropContent(session2) {
  for (const work of [session2.root, ...sentWork(session2)]) work.content = void 0;
  for (const { allowed } of session2.transcripts) if (typeof allowed === "object") allowed.folders = void 0;
  session2.notes = session2.notes.filter(({ at = 0, content }) => at > session2.root.end && !content);
  session2.recent = [];
  if (session2.untimed) session2.untimed.folders = void 0;
  session2.standIns = void 0;
}

// lib/trace/merge.ts
var MAX_DURATION_MS = 365 * 24 * 60 * 60 * 1e3;
function assignKnown(target, fields2) {
  for (const key in fields2) if (fields2[key] !== void 0) target[key] = fields2[key];
  return target;
}
function mergeFacts(work, event, maxChars) {
  work.name = event.name ?? work.name;
  work.callId = event.callId ?? work.callId;
  work.model = event.model ?? work.model;
  work.provider = event.provider ?? work.provider;
  work.exitCode = event.exitCode ?? work.exitCode;
  work.costUsd = event.costUsd ?? work.costUsd;
  work.outputAtLeast = event.outputAtLeast ?? work.outputAtLeast;
  work.windowTokens = event.windowTokens ?? work.windowTokens;
  work.skill = event.skill ?? work.skill;
  work.mcpServer = event.mcpServer ?? work.mcpServer;
  work.ranMs = event.ranMs ?? work.ranMs;
  if (event.partial && event.type === "event") work.partial = true;
  if (event.status && (work.status ?? "ok") === "ok") work.status = event.status;
  if (event.approvalAsked) work.approvalAskedAt = event.at;
  if (event.usage) assignKnown(work.usage ??= {}, event.usage);
  if (work.usage && event.outputAtLeast !== void 0) work.usage.output = void 0;
  work.errorType ??= event.errorType;
  if (event.details) assignKnown(work.details ??= {}, event.details);
  if (event.automatic) (work.details ??= {})["turn.automatic"] = true;
  if (event.attributes) assignKnown(work.attributes ??= {}, event.attributes);
  if (event.withheld) Object.assign(work, { withheld: true, content: void 0 });
  if (!event.content || work.withheld) return;
  for (const [slot, text2] of Object.entries(event.content)) {
    const earlier = event.append && work.content?.[slot];
    if (earlier && earlier.includes(text2)) continue;
    work.content = { ...work.content, [slot]: earlier ? cut(`${earlier}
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
function mergeTimes(work, event, at) {
  const hadEnded = work.state === "stopped" || work.state === "ended";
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
}

// lib/trace/to-span.ts
function traceIdOf({ app: app2, id: id2, options }, top) {
  if (options.parent) return options.parent.traceId;
  if (options.seed && top.type === "turn") return hashOf2(`${options.seed}:${top.number}`).slice(0, 32);
  if (options.seed && top.type === "session") return hashOf2(options.seed).slice(0, 32);
  const own = top.type === "session" ? [] : top.type === "turn" ? [top.id] : [top.type, top.id];
  return hashOf2("trace", app2, id2, ...own).slice(0, 32);
}
function nameOf3({ type, name: name2, model, attributes: attributes2 }, { title }) {
  if (type === "session" || type === "turn") return `${title} ${type}`;
  if (type === "subagent") return name2 ? `Subagent: ${name2}` : "Subagent";
  if (attributes2?.["gen_ai.operation.name"] === "retrieval") return name2 ?? "Retrieval";
  return name2 ?? (type === "llm" ? "Agent response" : type === "tool" ? "Unknown tool" : model ?? "Event");
}
function shownId(work) {
  return (work.callId ?? (hasOwnId(work) ? work.id : "")) || void 0;
}
function approvalWaitMs({
  approvalAskedAt,
  start,
  end,
  durationMs,
  ranMs = durationMs,
  errorType
}) {
  const askedAt = approvalAskedAt ?? (errorType === "permission_denied" && ranMs === 0 ? start : void 0);
  return askedAt === void 0 || ranMs === void 0 ? void 0 : Math.max(Math.round(end - ranMs - askedAt), 0);
}
function ownAttributes(work, prefix) {
  switch (work.type) {
    case "tool":
      return {
        "gen_ai.tool.name": work.name,
        "gen_ai.tool.call.id": shownId(work),
        "process.exit.code": work.exitCode,
        "coding_agent.mcp.server": work.mcpServer,
        "coding_agent.tool.approval_wait_ms": approvalWaitMs(work),
        [`${prefix}.tool.name`]: work.name,
        [`${prefix}.tool.duration_ms`]: work.durationMs
      };
    case "subagent":
      return {
        "gen_ai.agent.name": work.name,
        "gen_ai.agent.id": shownId(work),
        [`${prefix}.subagent.type`]: work.name,
        [`${prefix}.subagent.duration_ms`]: work.durationMs,
        [`${prefix}.subagent.tool_call_count`]: work.toolCount
      };
    case "llm":
      return {
        "gen_ai.response.id": shownId(work),
        "coding_agent.context.window_tokens": work.windowTokens,
        "coding_agent.usage.output_tokens_at_least": work.usage?.output === void 0 ? work.outputAtLeast : void 0
      };
    case "turn":
      return {
        "coding_agent.skills": work.skills,
        [`${prefix}.usage.input_tokens`]: work.usage?.input,
        [`${prefix}.usage.output_tokens`]: work.usage?.output,
        [`${prefix}.usage.cache_read_tokens`]: work.usage?.cacheRead,
        [`${prefix}.usage.cache_write_tokens`]: work.usage?.cacheWrite,
        [`${prefix}.usage.reasoning_tokens`]: work.usage?.reasoning
      };
    default:
      return {};
  }
}
function homeOf(session2, top) {
  if (session2.scope === "session") return top === session2.root ? [] : [session2.root];
  if (top.type !== "event" && top.type !== "llm") return [];
  const turns = everyOf(session2, "turn").sort((a, b) => a.start - b.start);
  const turn2 = turns.findLast(({ start }) => start <= top.start) ?? turns[0];
  return turn2 ? [turn2] : [];
}
function batchOf({ app: app2, id: id2, scope, options, resource }, spans) {
  return { app: app2, session: id2, scope, options, resource: { ...resource }, spans };
}
function toSpan(session2, work, app2, inTurnTotal) {
  const lineage = [work, ...ancestorsOf(session2, work)];
  lineage.push(...homeOf(session2, lineage.at(-1) ?? work));
  const parent = lineage[1];
  const turn2 = lineage.find(({ type }) => type === "turn");
  const { costUsd, details } = work;
  const repo = work === turn2 && keepKinds(session2.root.content, ["repo"]);
  const errorType = work.status === "error" ? work.errorType ?? "_OTHER" : void 0;
  const attributes2 = {
    "session.id": session2.id,
    "gen_ai.conversation.id": session2.id,
    "coding_agent.app": session2.app,
    "coding_agent.scope": work.type,
    "coding_agent.hook.event": work.hook,
    "coding_agent.turn.id": turn2?.id,
    "coding_agent.turn.inferred": work.spawnedBy === void 0 && work.turnInferred || work.implied || void 0,
    "coding_agent.incomplete": work.state === "abandoned" || void 0,
    "coding_agent.aborted": work.status === "aborted" || void 0,
    "coding_agent.cost.estimated": costUsd === void 0 ? void 0 : work.estimated,
    "coding_agent.skill": work.skill,
    "error.type": errorType
  };
  assignKnown(attributes2, work.attributes);
  assignKnown(attributes2, ownAttributes(work, app2.prefix));
  for (const key in details) if (details[key] !== void 0) attributes2[`${app2.prefix}.${key}`] = details[key];
  return {
    traceId: traceIdOf(session2, lineage.at(-1) ?? work),
    spanId: spanIdOf(session2.app, session2.id, work.type, work.id),
    parentSpanId: parent ? spanIdOf(session2.app, session2.id, parent.type, parent.id) : session2.options.parent?.spanId,
    link: parent ? void 0 : session2.options.link,
    type: work.type,
    name: nameOf3(work, app2),
    // A call's span leaves out the wait for approval.
    start: approvalWaitMs(work) && work.ranMs !== void 0 && !work.sentBefore ? work.end - work.ranMs : work.start,
    end: Math.max(work.start, work.end),
    status: work.status,
    errorType,
    turnId: turn2?.id,
    model: work.model,
    provider: work.provider,
    usage: work.usage,
    costUsd,
    inTurnTotal,
    attributes: attributes2,
    // The session holds the repository's description, and each turn repeats it.
    content: repo ? { ...repo, ...work.content } : work.content
  };
}

// lib/trace/usage.ts
var LARGE_INPUT = 1e4;
function checkCache(conversation2, call6) {
  const { model = "", usage: { input = 0, cacheRead } = {} } = call6;
  const hadCache = conversation2.cachedModels?.includes(model);
  if (cacheRead && !hadCache) conversation2.cachedModels = [...conversation2.cachedModels ?? [], model];
  if (hadCache && cacheRead === 0 && input >= LARGE_INPUT) (call6.attributes ??= {})["coding_agent.cache.lost"] = true;
}
function rollUp(session2, work, ancestors) {
  const [parent] = ancestors;
  if (work.type === "tool" && parent?.type === "subagent" && !work.sentBefore) {
    parent.toolCount = (parent.toolCount ?? 0) + 1;
  }
  if (work.type === "llm" && !isUnaccounted(work)) {
    work.windowTokens ??= parent?.windowTokens;
    checkCache(parent?.type === "subagent" ? parent : session2.root, work);
  }
  const turn2 = work.type === "turn" ? work : ancestors.at(-1);
  if (turn2?.type !== "turn") return false;
  if (work.skill && !turn2.skills?.includes(work.skill)) turn2.skills = [...turn2.skills ?? [], work.skill];
  if (work.partial || work.type === "subagent" && turn2.transcribed && !work.transcribed) turn2.partial = true;
  if (work.type !== "llm") return false;
  const { usage: usage2, costUsd } = work;
  if (usage2) {
    turn2.totals = addUsage(turn2.totals, usage2);
    const known = { input: usage2.input, output: usage2.output, cost: costUsd };
    const lacks = ["input", "output", "cost"].filter((key) => known[key] === void 0);
    if (lacks.length > 0) turn2.lacks = [.../* @__PURE__ */ new Set([...turn2.lacks ?? [], ...lacks])];
  }
  if (costUsd !== void 0) turn2.totalCostUsd = (turn2.totalCostUsd ?? 0) + costUsd;
  turn2.estimated ||= work.estimated;
  return session2.open.has(turn2);
}
function wholeTotals({ totals, totalCostUsd, lacks = [] }) {
  const isWhole2 = (key) => !lacks.includes(key === "output" || key === "reasoning" ? "output" : "input");
  const figures = FIGURES.filter((key) => totals?.[key] !== void 0 && isWhole2(key));
  return {
    usage: figures.length > 0 ? Object.fromEntries(figures.map((key) => [key, totals?.[key]])) : void 0,
    costUsd: lacks.length > 0 ? void 0 : totalCostUsd
  };
}

// lib/trace/finish.ts
var STOP_HOOKS_MS = 10 * 60 * 1e3;
function isDue({ dueAt, parked }, now) {
  return !parked && dueAt !== void 0 && !(now < dueAt && dueAt <= now + 5 * CONFIRM_MS);
}
function isAheadOfRows(session2, { type, state, transcribed, start }) {
  if (type !== "turn" || state !== "stopped" || transcribed) return false;
  return openOf(session2, "turn").some((other) => other.start < start && mayGoOn(other));
}
function awaitsEvent(session2, work, now) {
  if (runsInBackground(work)) return true;
  if (mayGoOn(work) || isAheadOfRows(session2, work)) {
    const turn2 = turnOf2(session2, work);
    const endedWithTurn = turn2 && turn2 !== work && turn2.state !== "running" && !mayGoOn(turn2) && work.end <= turn2.end;
    work.dueAt = Math.max(work.end, work.heard?.last ?? 0) + 2 * SETTLE_MS;
    return !endedWithTurn && now >= work.dueAt && now < work.dueAt + STOP_HOOKS_MS;
  }
  if (work.type === "subagent" && work.transcribed && work.spawnedBy === void 0) {
    return running(session2, "tool").some(
      (call6) => call6.start <= work.start && parentOf2(session2, call6) === parentOf2(session2, work)
    );
  }
  if (work.type !== "turn" || session2.scope !== "turn" || !work.background) return false;
  const subagents2 = openOf(session2, "subagent").filter((each) => turnOf2(session2, each) === work);
  return subagents2.some((subagent5) => subagent5.state === "running" || awaitsEvent(session2, subagent5, now));
}
function reviewWaits(session2, now) {
  const heardUntil = session2.root.heard?.last ?? Infinity;
  for (const work of session2.open) {
    if (work.state !== "running") work.dueAt ??= now;
    work.parked = work.state !== "running" && awaitsEvent(session2, work, now) || void 0;
    if (work.state !== "ended" || work.transcribed !== "ended" || work.status !== "ok" || work.type === "llm") continue;
    const isHookDue = !work.heard?.end && heardUntil < work.end && !work.superseded && session2.root.state === "running";
    work.dueAt = isHookDue ? work.end + CONFIRM_MS : Math.min(work.dueAt ?? now, work.end + SETTLE_MS);
  }
  for (const call6 of running(session2, "llm").filter(({ status: status2 }) => status2)) {
    const parent = parentOf2(session2, call6);
    if (parent && (isDue(parent, now) || !session2.open.has(parent))) endWork(call6, false, now - SETTLE_MS);
  }
}
function dueWork(session2, now, holdsCalls) {
  const lineages = new Map([...session2.open].map((work) => [work, ancestorsOf(session2, work)]));
  const waiting = /* @__PURE__ */ new Set();
  const growing = /* @__PURE__ */ new Set();
  for (const [work, ancestors] of lineages) {
    for (const above of isDue(work, now) ? [] : ancestors) {
      const inBackground = work.type === "subagent" && above.background;
      const isAwaited = work.end <= above.end + CONFIRM_MS || inBackground && session2.scope === "turn";
      if (work.state !== "running" && !work.parked && isAwaited) waiting.add(above);
      if (work.type === "llm" || inBackground) growing.add(above);
    }
  }
  const due = new Set([...lineages.keys()].filter((work) => isDue(work, now) && !waiting.has(work)));
  for (const work of holdsCalls ? due : []) {
    const turn2 = work.type === "llm" && turnOf2(session2, work);
    if (turn2 && session2.open.has(turn2) && !due.has(turn2)) work.parked = due.delete(work);
  }
  const depthOf = (work) => lineages.get(work)?.length ?? 0;
  return { due: [...due].sort((a, b) => depthOf(b) - depthOf(a)), growing };
}
function lacksCalls(session2, turn2) {
  const isUnconfirmed = turn2.state === "stopped" && turn2.transcribed === "begun";
  return turn2.state === "abandoned" || isUnconfirmed || !!turn2.partial || session2.transcripts.some(({ error }) => error);
}
function summarise3({ root }, { content }) {
  if (content)
    root.content = assignKnown(
      { ...root.content },
      { prompt: root.content?.prompt ?? content.prompt, response: content.response }
    );
}
function finishWork(session2, { app: app2, price, tokensOnTurn }, now) {
  const holdsCalls = session2.scope === "turn" && !!tokensOnTurn;
  const { due, growing } = dueWork(session2, now, holdsCalls);
  const spans = [];
  for (const work of due) {
    if (price && work.type === "llm" && work.usage && work.costUsd === void 0) {
      work.costUsd = price(work);
      work.estimated = true;
    }
    const ancestors = ancestorsOf(session2, work);
    const inTurnTotal = rollUp(session2, work, ancestors) || void 0;
    if (work.type === "turn") {
      summarise3(session2, work);
      const isShort = growing.has(work) || lacksCalls(session2, work) || holdsCalls && work.lacks?.some((key) => key !== "cost");
      Object.assign(work, isShort ? { usage: void 0, costUsd: void 0 } : wholeTotals(work));
      for (const span of isShort ? spans : []) if (span.turnId === work.id) span.inTurnTotal = void 0;
    }
    spans.push(toSpan(session2, work, app2, inTurnTotal));
    markSent(session2, work, ancestors);
  }
  return spans;
}
function finish(session2, how, now) {
  const { root } = session2;
  if (now - root.end > IDLE_MS) abandon(session2, now - CONFIRM_MS);
  if (session2.waitUntil !== void 0) return [];
  if (root.state !== "running" && session2.transcripts.length > 0) abandon(session2, now);
  reviewWaits(session2, now);
  const spans = finishWork(session2, how, now);
  const rootEnds = isDue(root, now);
  if (rootEnds) root.dueAt = void 0;
  forgetOld(session2);
  const isFirst = !session2.rootSent && spans.length > 0;
  const hasNews = rootEnds || spans.some(({ type }) => type === "turn" || type !== "llm" && root.state !== "running");
  if (session2.scope === "session" && (isFirst || session2.rootSent && hasNews)) {
    for (const turn2 of isFirst ? openOf(session2, "turn") : []) summarise3(session2, turn2);
    spans.push(toSpan(session2, root, how.app));
    session2.rootSent = true;
  }
  return spans.reverse();
}
function spansSoFar(session2, app2) {
  const hasRoot = session2.scope === "session" && (session2.rootSent || session2.open.size > 0);
  return [...hasRoot ? [session2.root] : [], ...session2.open].map((work) => {
    const span = toSpan(session2, work, app2);
    if (work.state === "running") span.attributes["coding_agent.open"] = true;
    return span;
  });
}
function nextDue(session2) {
  if (session2.waitUntil !== void 0) return session2.waitUntil;
  const times = [session2.root, ...session2.open].flatMap(({ dueAt, parked }) => parked ? [] : dueAt ?? []);
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : void 0;
}
function isOver(session2) {
  return session2.root.state !== "running" && nextDue(session2) === void 0 && session2.open.size === 0;
}

// lib/state/sessions.ts
var RESUMABLE_MS = 90 * 24 * 60 * 60 * 1e3;
var FORMAT2 = 2;
function fileOf2(shelf, app2, id2) {
  return `${shelf}/${hashOf2(app2, id2).slice(0, 32)}.json`;
}
var keyOf3 = ({ type, id: id2 }) => `${type}:${id2}`;
var byKey = (works) => Object.fromEntries(works.map((work) => [keyOf3(work), work]));
function isWork(work) {
  return [work?.start, work?.end, work?.dueAt ?? 0].every(Number.isFinite);
}
function migrate(session2) {
  const states = { provisional: "stopped", reported: "ended", incomplete: "abandoned" };
  for (const work of [session2.root, ...session2.open, ...sentWork(session2)]) {
    const { ended: ended3, unpriced, transcribed, type, id: id2 } = work;
    Object.assign(work, {
      state: ended3 ? states[ended3] : "running",
      ended: void 0,
      lacks: unpriced ? ["cost"] : void 0
    });
    work.transcribed = transcribed && (ended3 === "reported" ? "ended" : "begun");
    const first = type === "subagent" ? id2.replace(/\++$/, "") : id2;
    if (first !== id2) (session2.reruns[type] ??= {})[idKey(first)] = id2.length - first.length;
  }
  session2.transcripts = session2.transcripts.filter(({ path: path2 }) => path2.endsWith(".jsonl")).map(({ path: path2, agent, folder: folder8, offset }) => ({ path: path2, agent, folder: folder8, memory: {}, tracedUntil: { offset } }));
  session2.tracedUntil = session2.root.end - HOOK_LAG_MS;
}
function readSession(routeFolder, shelf, name2) {
  const session2 = readJson(path.join(routeFolder, shelf, name2));
  const isSound = session2 && fileOf2(shelf, session2.app, session2.id) === `${shelf}/${name2}` && [session2.open, session2.sent, session2.threads].every(isObject) && Array.isArray(session2.options?.content) && Array.isArray(session2.transcripts) && session2.transcripts.every((file) => typeof file?.path === "string" && file.allowed !== null) && Array.isArray(session2.notes) && session2.notes.every(isObject) && isObject(session2.untimed ?? {}) && isWork(session2.root) && (session2.waitUntil === void 0 || Number.isFinite(session2.waitUntil)) && [session2.open, session2.sent].flatMap(Object.entries).every(([key, work]) => isWork(work) && keyOf3(work) === key);
  if (!isSound) return void 0;
  const { format, open: open2, sent, ...rest } = session2;
  const { known, ...blank } = newSession(session2, 0);
  const read8 = { ...blank, ...rest, known, open: new Set(Object.values(open2)) };
  for (const work of [...Object.values(sent), ...read8.open]) {
    if (!Object.hasOwn(known, work.type)) return void 0;
    known[work.type].set(work.id, work);
  }
  if (format === void 0) migrate(read8);
  return read8;
}
function readLiveSessions(routeFolder, complain) {
  const folder8 = path.join(routeFolder, "sessions");
  return namesIn(folder8).flatMap((name2) => {
    const session2 = readSession(routeFolder, "sessions", name2);
    if (session2) return [session2];
    if (name2.endsWith(".json")) complain(`the state file ${name2} was damaged, and its open work is lost`);
    remove(path.join(folder8, name2));
    return [];
  });
}
function openWorkIn(routeFolder) {
  return namesIn(path.join(routeFolder, "sessions")).flatMap((name2) => {
    const session2 = readSession(routeFolder, "sessions", name2);
    const app2 = session2 && findApp(session2.app);
    return session2 && app2 ? batchOf(session2, spansSoFar(session2, app2)) : [];
  });
}
function recallSession(routeFolder, app2, id2) {
  return readSession(routeFolder, "ended", path.basename(fileOf2("ended", app2, id2)));
}
function saveSession(session2, changes) {
  if (isOver(session2)) dropContent(session2);
  const live = !isOver(session2) || session2.watchUntil !== void 0;
  const saved = {
    ...session2,
    format: FORMAT2,
    known: void 0,
    open: byKey([...session2.open]),
    sent: byKey(sentWork(session2))
  };
  changes.set(fileOf2(live ? "sessions" : "ended", session2.app, session2.id), JSON.stringify(saved));
  changes.set(fileOf2(live ? "ended" : "sessions", session2.app, session2.id), null);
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

// lib/trace/find-work.ts
var MAX_RECENT = 64;
var SAME_DELIVERY_MS = 50;
var AT_ONCE_MS = 15;
var OTHER_COPY_MS = 1e4;
function isRepeat(session2, event, at, { copy, isHandedOff }) {
  if (event.id !== void 0 || event.type === "session") return false;
  const { type, phase, match, distinct, turn: turn2, agent, durationMs } = event;
  const signature = [type, phase, match, distinct, turn2, agent, durationMs].join();
  const windowMs = event.at !== void 0 ? 0 : distinct ? isHandedOff ? -1 : AT_ONCE_MS : SAME_DELIVERY_MS;
  const alike = session2.recent.filter((seen) => seen.signature === signature);
  const twin = distinct && alike.find((seen) => seen.copy !== copy && Math.abs(seen.at - at) <= OTHER_COPY_MS);
  if (twin) session2.recent = session2.recent.filter((seen) => seen !== twin);
  if (twin || alike.some((seen) => Math.abs(seen.at - at) <= windowMs)) return true;
  session2.recent = [...session2.recent.slice(-MAX_RECENT), { signature, at, copy }];
  return false;
}
function runId(type, id2, rerun) {
  if (rerun === 0) return id2;
  return id2 + (type === "subagent" ? "+".repeat(rerun) : `+${rerun}`);
}
function runAt(session2, type, id2, at, isStart = false) {
  if (id2 === void 0) return void 0;
  let rerun = session2.reruns[type]?.[idKey(id2)] ?? 0;
  let run3 = find(session2, type, runId(type, id2, rerun));
  while (run3 && rerun > 0) {
    const earlier = find(session2, type, runId(type, id2, --rerun));
    if (!earlier || (isStart ? earlier.end < at : run3.start <= at)) break;
    run3 = earlier;
  }
  return run3;
}
function beginsAgain(run3, event, at, hook) {
  if (run3.state === "running" || at <= run3.end) return false;
  if (!hook) {
    if (event.phase !== "start") return false;
    if (run3.type === "turn") return event.automatic === true;
    if (run3.type === "subagent") return run3.state !== "abandoned";
    return run3.transcribed === "ended" || run3.transcribed === "begun" && run3.state === "abandoned";
  }
  if (run3.type === "subagent")
    return !!run3.transcribed && run3.state === "ended" && event.phase !== "update" && at - run3.end > HOOK_LAG_MS;
  const isOtherCall = run3.type === "tool" && !!event.match && !!run3.match && event.match !== run3.match;
  return isOtherCall && !!run3.heard?.end && event.phase === "end" && run3.hook === hook;
}
function inRuns(session2, given, at, hook) {
  const { type, id: id2, phase } = given;
  const turn2 = runAt(session2, "turn", given.turn, at)?.id ?? given.turn;
  const agent = runAt(session2, "subagent", given.agent, at)?.id ?? given.agent;
  const spawnedBy = runAt(session2, "tool", given.spawnedBy, at)?.id ?? given.spawnedBy;
  const isSame = turn2 === given.turn && agent === given.agent && spawnedBy === given.spawnedBy;
  const event = isSame ? given : { ...given, turn: turn2, agent, spawnedBy };
  if (id2 === void 0) return event;
  const reruns = session2.reruns[type]?.[idKey(id2)];
  const run3 = runAt(session2, type, id2, at, phase === "start");
  const isNew = run3 ? beginsAgain(run3, event, at, hook) : reruns !== void 0 && phase === "start";
  if (!isNew) return reruns ? { ...event, id: run3?.id ?? runId(type, id2, reruns) } : event;
  const rerun = (session2.reruns[type] ??= {})[idKey(id2)] = (reruns ?? 0) + 1;
  const name2 = event.name ?? (type === "subagent" ? run3?.name : void 0);
  return { ...event, id: runId(type, id2, rerun), callId: event.callId ?? id2, name: name2 };
}
function unended(session2, type) {
  const givenUp = openOf(session2, type).filter(({ state }) => state === "abandoned");
  return [...running(session2, type), ...givenUp];
}
function turnAt(session2, at, lagMs = HOOK_LAG_MS) {
  const latest = running(session2, "turn").findLast((turn2) => turn2.start <= at + SETTLE_MS);
  const lagOf = ({ heard, transcribed }) => heard && !heard.end && transcribed === "ended" ? lagMs : 0;
  return latest ?? everyOf(session2, "turn").findLast((turn2) => turn2.start <= at && at <= turn2.end + lagOf(turn2));
}
function derivedId(session2, type, at) {
  let id2 = `@${Math.round(at)}`;
  while (find(session2, type, id2)) id2 += "+";
  return id2;
}
function namedTurn(session2, id2, at) {
  if (id2 === session2.earlyTurnId) session2.earlyTurnId = void 0;
  return find(session2, "turn", id2) ?? addWork(session2, "turn", id2, at);
}
function mayHangOn(session2, work, parent) {
  const above = [parent, ...ancestorsOf(session2, parent)];
  return !above.includes(work) && (!work.pinned || above.at(-1) === ancestorsOf(session2, work).at(-1));
}
function joinLinked(session2, work) {
  const call6 = everyOf(session2, "tool").findLast(({ link: link2 }) => link2 === work.link);
  for (const subagent5 of openOf(session2, "subagent"))
    if (call6 && subagent5.link === work.link && mayHangOn(session2, subagent5, call6)) subagent5.spawnedBy ??= call6.id;
}
function placeInTree(session2, work, event, at) {
  const parent = (type, id2, known) => {
    if (!find(session2, type, id2))
      placeInTree(
        session2,
        addWork(session2, type, id2, at),
        { ...event, spawnedBy: void 0, link: void 0, ...known },
        at
      );
    return mayHangOn(session2, work, find(session2, type, id2)) ? id2 : void 0;
  };
  if (event.spawnedBy !== void 0)
    work.spawnedBy ??= parent("tool", event.spawnedBy, { turn: event.turn ?? work.turn });
  if (event.agent !== void 0) work.agent ??= parent("subagent", event.agent, { agent: void 0 });
  if (event.link !== void 0) joinLinked(session2, Object.assign(work, { link: event.link }));
  if (work.agent !== void 0) work.turn = work.turnInferred = void 0;
  else if (work.pinned) work.turnInferred &&= event.turn !== work.turn || void 0;
  else if (event.turn !== void 0 && (work.turn === void 0 || work.turnInferred)) {
    work.turn = namedTurn(session2, event.turn, at).id;
    work.turnInferred = void 0;
  } else if (work.turn === void 0 && !isUnaccounted(event)) {
    let turn2 = turnAt(session2, at, work.type === "llm" ? 0 : HOOK_LAG_MS);
    if (!turn2 && event.impliesTurn) {
      turn2 = addWork(session2, "turn", derivedId(session2, "turn", at), at);
      turn2.implied = true;
    }
    work.turn = turn2?.id;
    work.turnInferred = turn2 && true;
  }
}
function findTurn(session2, event, at) {
  const { id: id2, phase } = event;
  const known = find(session2, "turn", id2);
  if (phase === "start") return namedTurn(session2, id2 ?? derivedId(session2, "turn", at), at);
  if (known) return known;
  if (id2 === void 0) return turnAt(session2, at);
  if (phase !== "end") return namedTurn(session2, id2, at);
  if (id2 === session2.earlyTurnId) return void 0;
  const open2 = turnAt(session2, at);
  if (open2?.state === "running" || event.status === "aborted" && session2.turnCount > 0) session2.earlyTurnId = id2;
  return id2 === session2.earlyTurnId ? open2 : namedTurn(session2, id2, at);
}
function otherReport(session2, { id: id2, match }, at, hook) {
  const work = everyOf(session2, "event").findLast(
    (other) => other.match === match && (other.state === "running" || Math.abs(other.end - at) < HOOK_LAG_MS) && (hook ? other.transcribed && !other.heard?.end : !other.transcribed)
  );
  if (work && id2 !== void 0 && !hasOwnId(work) && session2.open.has(work)) {
    session2.known.event.delete(work.id);
    session2.known.event.set(work.id = id2, work);
  }
  return work;
}
function findWork(session2, event, at, hook) {
  const { type, id: id2, match } = event;
  if (type === "session") return session2.root;
  const onlyEnds = !hook && event.phase === "end" && (type === "turn" || type === "llm" && !event.status);
  if (onlyEnds && id2 !== void 0) return find(session2, type, id2);
  if (type === "turn") return findTurn(session2, event, at);
  const known = id2 === void 0 && event.phase !== "start" ? unended(session2, type).find((work) => work.match === match) : find(session2, type, id2);
  return known ?? (type === "event" && match !== void 0 ? otherReport(session2, event, at, hook) : void 0) ?? addWork(session2, type, id2 ?? derivedId(session2, type, at), at);
}

// lib/trace/model-input.ts
var MAX_RESULTS = 50;
function keepPrompt(owner, prompt) {
  owner.unanswered = { prompt, results: owner.unanswered?.results ?? [] };
}
var responseOf = ({ content }) => content?.fileOutput ?? content?.toolError ?? content?.toolOutput;
function keepResult(owner, call6, before) {
  const { id: id2, name: name2, start, content } = call6;
  const isNew = before.state !== "ended" || responseOf(before) === void 0;
  const { prompt, results: all = [] } = owner.unanswered ?? {};
  const results = all.filter((result) => result.id !== id2).slice(-MAX_RESULTS);
  const response2 = responseOf(call6);
  if (response2 !== void 0 && (isNew || all.some((result) => result.id === id2))) {
    const callId = call6.callId ?? (hasOwnId(call6) ? id2 : void 0);
    results.push({ id: id2, callId, name: name2, start, isFile: content?.fileOutput !== void 0, response: response2 });
  }
  if (owner.unanswered || results.length > 0) owner.unanswered = { prompt, results };
}
function linesOf4(results, maxChars) {
  const lines2 = /* @__PURE__ */ new Map();
  let room = maxChars;
  for (const result of results.toSorted((a, b) => a.response.length - b.response.length)) {
    const share2 = Math.floor(room / (results.length - lines2.size));
    const lineOf = (chars2) => JSON.stringify({ id: result.callId, name: result.name, response: cut(result.response, chars2) });
    let chars = result.response.length;
    while (chars > 0 && lineOf(chars).length > share2) chars = Math.floor(chars * share2 / lineOf(chars).length);
    lines2.set(result, lineOf(chars));
    room -= lineOf(chars).length + 1;
  }
  return cut(results.map((result) => lines2.get(result)).join("\n"), maxChars);
}
function takeInput(owner, call6, maxChars) {
  const { prompt, results } = owner.unanswered ?? { prompt: owner.content?.prompt, results: [] };
  if (prompt === void 0 && results.length === 0) return;
  const seen = results.filter(({ start }) => start <= call6.start);
  owner.unanswered = { results: results.filter((result) => !seen.includes(result)) };
  const input = prompt === void 0 ? {} : { prompt };
  for (const slot of ["toolResults", "fileResults"]) {
    const own = seen.filter(({ isFile: isFile2 }) => isFile2 === (slot === "fileResults"));
    if (own.length > 0) input[slot] = linesOf4(own, maxChars);
  }
  if (Object.keys(input).length > 0) call6.content = { ...input, ...call6.content };
}

// lib/trace/apply-event.ts
var MAX_NOTES = 64;
function describes(note2, work) {
  if (note2.approvalAsked && work.state !== "running" && work.end < (note2.at ?? 0)) return false;
  return note2.type === work.type && (note2.id === void 0 ? note2.match === work.match : note2.id === work.id);
}
function applyNote(session2, note2) {
  const candidates = [...session2.open].filter((work2) => describes(note2, work2));
  const active = candidates.filter(({ state }) => state === "running");
  const work = active.find(({ agent }) => agent === note2.agent) ?? active[0] ?? candidates[0];
  if (work) mergeFacts(work, note2, session2.options.maxChars);
  else session2.notes = [...session2.notes.slice(-MAX_NOTES), note2];
}
function takeNotes(session2, work) {
  const own = session2.notes.filter((note2) => describes(note2, work));
  for (const note2 of own) mergeFacts(work, note2, session2.options.maxChars);
  session2.notes = session2.notes.filter((note2) => !own.includes(note2));
}
function showActivity(session2, work, ancestors, hook) {
  const { root } = session2;
  const [parent] = ancestors;
  if (parent?.state === "stopped" && isParent(parent) && !parent.superseded && session2.open.has(parent)) {
    const isNewCall = work.type === "tool" && !hook && work.state === "running" && work.start >= parent.end;
    if (isNewCall || work.type === "llm" && work.start > parent.end) resume(parent);
  }
  for (const above of ancestors) {
    const isBack = above.type === "subagent" && above.state === "abandoned" && work.end > above.end;
    if (isBack && reopen(session2, above)) resume(Object.assign(above, { superseded: void 0 }));
    if (!session2.open.has(above)) continue;
    if (above.state === "running" || above.state === "abandoned") above.end = Math.max(above.end, work.end);
    if (!above.startRank && !above.sentBefore) above.start = Math.min(above.start, work.start);
  }
  if (!session2.rootSent) root.start = Math.min(root.start, work.start);
  if (root.state !== "running" && work.start > root.end && !isUnaccounted(work)) resume(root);
  root.end = Math.max(root.end, work.end);
}
function applyToSession(session2, event, at, clock) {
  const { root } = session2;
  if (event.phase === "start" && at > root.end) resume(root);
  if (event.phase === "end" && root.state !== "ended") {
    root.end = Math.max(root.end, at);
    for (const turn2 of running(session2, "turn").filter(({ implied }) => implied)) {
      turn2.end = Math.max(turn2.end, at);
      endWork(turn2, false, clock);
    }
    abandon(session2, clock);
    root.state = "ended";
  }
  mergeFacts(root, event, session2.options.maxChars);
}
function markHeard(session2, work, { phase }, at) {
  for (const each of /* @__PURE__ */ new Set([session2.root, ...work ? [work, ...ancestorsOf(session2, work).filter(isParent)] : []])) {
    const heard = each.heard ??= { first: at, last: at };
    heard.first = Math.min(heard.first, at);
    heard.last = Math.max(heard.last, at);
    if (each === work && (phase === "start" || phase === "end")) heard[phase] = true;
  }
}
function cutOff(session2, work, clock) {
  const end = parentOf2(session2, work)?.cutOff;
  if (end?.type !== work.type || (end.name ?? work.name) !== work.name) return;
  if (end.standIn && !work.transcribed) forget(session2, work);
  if (end.standIn || work.state !== "running" && work.state !== "abandoned") return;
  if (work.start < (end.allSince ?? 0) || work.start > (end.at ?? 0) && (work.transcribed || end.status !== "error"))
    return;
  if (end.background) work.background ??= true;
  mergeFacts(work, end, 0);
  mergeTimes(work, end, end.at ?? clock);
  endWork(work, end.provisional, clock);
}
function followBackground(work, event, at, hook) {
  if (event.background) work.background ??= true;
  else if (runsInBackground(work) && event.phase === "end" && !hook) {
    const before = work.ranMs ?? work.durationMs;
    const ranMs = before === void 0 ? void 0 : before + at - work.end;
    Object.assign(work, { background: false, end: Math.max(work.end, at), durationMs: void 0, ranMs });
  }
}
function passOn(session2, owner, work, before, event) {
  if (event.windowTokens) owner.windowTokens = event.windowTokens;
  const prompt = work === owner && work.content?.prompt !== before.content?.prompt && event.content?.prompt;
  if (prompt) keepPrompt(owner, prompt);
  if (work.type === "tool" && work.state !== "running") keepResult(owner, work, before);
  if (work.type === "llm" && !before.transcribed && !before.heard) takeInput(owner, work, session2.options.maxChars);
}
function applyToWork(session2, work, event, at, { clock, hook }) {
  const before = { state: work.state, content: work.content, transcribed: work.transcribed, heard: work.heard };
  const ends = event.phase === "end";
  if (!hook && !event.spawnedBy && work.transcribed !== "ended") work.transcribed = ends ? "ended" : "begun";
  if (!session2.open.has(work) && !(ends && reopen(session2, work))) return;
  if (find(session2, "tool", event.watches)?.withheld) Object.assign(work, { withheld: true, content: void 0 });
  if (work.type === "tool") followBackground(work, event, at, hook);
  else if (event.background !== void 0) work.background = event.background;
  mergeFacts(work, event, session2.options.maxChars);
  mergeTimes(work, event, at);
  if (ends) endWork(work, event.provisional, clock);
  work.match = hook && (ends || !work.heard) ? event.match ?? work.match : work.match ?? event.match;
  if (session2.notes.length > 0) takeNotes(session2, work);
  const isPlaced = !hook && before.transcribed && !isParent(work);
  if (work.type !== "turn")
    placeInTree(session2, work, isPlaced && event.agent !== work.agent ? { ...event, agent: void 0 } : event, at);
  else if (event.phase === "start") closeEarlierWork(session2, work, clock);
  if (work.state !== "abandoned") cutOff(session2, work, clock);
  const ancestors = ancestorsOf(session2, work);
  const [parent] = ancestors;
  const owner = isParent(work) ? work : parent;
  if (owner && session2.open.has(owner)) passOn(session2, owner, work, before, event);
  showActivity(session2, work, ancestors, hook);
  if (!hook && parent && isParent(parent) && work.type !== "subagent") parent.transcribed ??= "begun";
}
function applyEvent(session2, given, arrival) {
  const { clock, hook } = arrival;
  const at = given.at ?? clock;
  const event = inRuns(session2, given, at, hook);
  const { phase, allSince, agent, turn: turn2 } = event;
  if (phase === "note") return applyNote(session2, { ...event, at });
  if (allSince !== void 0) {
    const parent = find(session2, "subagent", agent) ?? find(session2, "turn", turn2);
    if (parent) parent.cutOff = { ...event, at, content: void 0 };
    for (const work2 of session2.open) cutOff(session2, work2, clock);
    return;
  }
  if (event.thread && event.id !== void 0) session2.threads[idKey(event.thread)] = event.id;
  const work = isRepeat(session2, event, at, arrival) ? void 0 : findWork(session2, event, at, hook);
  const isNamed = work?.hook && (phase === "update" || work.state === "ended" && work.heard?.end);
  if (work && hook && !isNamed) work.hook = hook;
  if (work === session2.root) applyToSession(session2, event, at, clock);
  else if (work) applyToWork(session2, work, event, at, arrival);
  if (hook) markHeard(session2, work, event, at);
}

// lib/trace/find-session.ts
var PATIENCE_MS = 10 * 60 * 1e3;
function isBusy(session2) {
  return running(session2, "turn").length > 0;
}
function unlinkedSubagents(session2, at) {
  const linked = Object.values(session2.threads);
  return everyOf(session2, "subagent").filter(
    (work) => !linked.includes(work.id) && work.start <= at + SETTLE_MS && (at <= work.end || work.state === "running" || work.state === "abandoned")
  );
}
function link(session2, record, agent) {
  session2.threads[idKey(record.session)] = agent;
  return session2;
}
function findHome(record, sessions, now) {
  const neighbours = sessions.filter(({ workspace }) => workspace === record.workspace);
  if (record.session === void 0) {
    const [only, another] = neighbours.filter(isBusy);
    return only && !another ? only : "nowhere";
  }
  const key = idKey(record.session);
  const host = sessions.find(({ threads: threads2 }) => key in threads2);
  if (!record.maybeThread) {
    if (!host || !record.events.some(({ type }) => type === "turn" || type === "session")) return host ?? "own";
    delete host.threads[key];
    return "own";
  }
  const named2 = record.events.find(({ agent }) => agent !== void 0)?.agent;
  const parent = sessions.find((session2) => find(session2, "subagent", named2));
  if (parent && named2) return link(parent, record, named2);
  if (host) return host;
  const guesses = neighbours.flatMap(
    (session2) => (named2 ? [] : unlinkedSubagents(session2, record.at)).map((work) => ({ session: session2, work }))
  );
  const [guess, rival] = guesses;
  if (guess && !rival) return link(guess.session, record, guess.work.id);
  if (now - record.at < PATIENCE_MS && neighbours.some(isBusy)) return "wait";
  const [likely, ...others] = new Set(named2 ? neighbours : guesses.map(({ session: session2 }) => session2));
  return likely && others.length === 0 ? link(likely, record, named2 ?? "") : "own";
}
function agentOfThread(host, record) {
  return host.threads[idKey(record.session)] || void 0;
}
function eventsInHost(record, host) {
  const agent = agentOfThread(host, record);
  return record.events.filter(({ type }) => type !== "turn" && type !== "session").map((event) => ({ ...event, turn: void 0, impliesTurn: void 0, agent: event.agent ?? agent }));
}

// lib/trace/transcripts/consent.ts
function markWidening(session2, options, at) {
  for (const kind of options.content) if (!session2.options.content.includes(kind)) session2.allowedSince[kind] = at;
  if (options.transcripts && !session2.options.transcripts) session2.allowedSince.transcripts = at;
}
function witnessOf(session2, { type, id: id2, turn: turn2, agent, at }) {
  const named2 = type === "turn" ? id2 : turn2;
  if (named2 !== void 0) return runAt(session2, "turn", named2, at);
  const subagent5 = runAt(session2, "subagent", type === "subagent" ? id2 : agent, at);
  return (subagent5 && turnOf2(session2, subagent5)) ?? session2.root;
}
function wasHeard({ untracedAt = 0, allowedSince }, witness, at) {
  if (!witness?.heard) return false;
  const { first, start } = witness.heard;
  const { transcripts: readSince = 0 } = allowedSince;
  const lagMs = start && witness.type === "turn" ? HOOK_LAG_MS : 0;
  return first >= untracedAt && at >= (first < readSince ? readSince : first - lagMs);
}
function lacksItsCall(session2, { type, phase, id: id2, name: name2, allSince }) {
  if (type !== "tool" || phase !== "end" || (id2 ?? allSince) !== void 0) return false;
  return !unended(session2, type).some((call6) => call6.name === name2);
}
function judgeLive(session2, { events, at }, now) {
  const prompt = events.find((event) => isPrompt(event) && !event.automatic);
  const witness = witnessOf(session2, prompt ?? events.at(-1));
  const isTraced = prompt ? !!witness?.heard?.start && wasHeard({ ...session2, untracedAt: 0 }, witness, at) : at >= (session2.tracedSince ?? Infinity) || wasHeard(session2, witness, at);
  const mayLackHook = !isTraced || events.some((event) => lacksItsCall(session2, event));
  if (mayLackHook && at <= now && now < at + HOOK_LAG_MS && events.some(({ type }) => type !== "session")) {
    session2.waitUntil = at + HOOK_LAG_MS;
    return "wait";
  }
  const turn2 = witness?.type === "turn" ? witness : void 0;
  if (isTraced) {
    if (turn2 && session2.tracedSince === void 0 && !turn2.heard?.start) turn2.partial = true;
    session2.tracedSince ??= at - SETTLE_MS;
    return "traced";
  }
  if (turn2 && events.some(({ usage: usage2 }) => usage2)) turn2.partial = true;
  if (prompt && turn2?.heard?.start) session2.tracedSince = void 0;
  else if (prompt) {
    Object.assign(session2, { tracedSince: void 0, untracedAt: Math.min(at, now) });
    withdrawAnnouncedTurn(session2);
  }
  return "untraced";
}

// lib/trace/transcripts/files.ts
var IGNORE_CHARS = 1024;
var MAX_DOCUMENT_BYTES = 1024 * 1024;
function openTranscript({ history: history6, saved }, folder8, named2) {
  const file = saved ? saved.copies[named2] : named2;
  if (file === void 0) return void 0;
  try {
    const real = fs.realpathSync.native(file);
    const holdsIt = (name2) => real.startsWith(`${attempt(() => fs.realpathSync.native(path.join(folder8, name2)))}${path.sep}`);
    if (!["", ...history6?.folders ?? []].some(holdsIt) || !fs.statSync(real).isFile()) {
      throw new Error("it is not a regular file inside the agent's own folder");
    }
    return fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function withFile(format, folder8, file, read8) {
  const descriptor = openTranscript(format, folder8, file);
  if (descriptor === void 0) return void 0;
  try {
    return read8(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
function parseRow(line) {
  const row = unwrap(line.trim());
  return isObject(row) ? row : void 0;
}
function textOf(format, folder8, file) {
  const read8 = (descriptor) => fs.fstatSync(descriptor).size < MAX_DOCUMENT_BYTES ? fs.readFileSync(descriptor, "utf8").trim() : void 0;
  return text(file && attempt(() => withFile(format, folder8, file, read8)));
}
function* rowsOf(descriptor, from2, { ignores }, withLast = false) {
  const rowIn = (text2) => !/\S/.test(text2) || ignores?.test(text2.slice(0, IGNORE_CHARS)) ? {} : parseRow(text2);
  const { size } = fs.fstatSync(descriptor);
  let offset = from2;
  for (const { text: text2, next } of linesOf3(descriptor, from2, size)) yield { row: rowIn(text2), next: offset = next };
  if (!withLast || offset >= size) return;
  const row = rowIn(lastLineOf(descriptor, offset, size));
  if (row) yield { row, next: size };
}
function* filesIn(folder8, depth, onError) {
  try {
    for (const entry of fs.readdirSync(folder8, { withFileTypes: true })) {
      const file = path.join(folder8, entry.name);
      if (!entry.isDirectory()) yield file;
      else if (depth > 0) yield* filesIn(file, depth - 1, onError);
    }
  } catch (error) {
    if (errorCode(error) !== "ENOENT") onError?.(folder8, error);
  }
}
function openingOf({ reader: reader8, history: history6 }, past, descriptor) {
  const memory2 = {};
  let { session: session2 } = past;
  let firstAt;
  let isText = false;
  for (const { row } of rowsOf(descriptor, 0, reader8, true)) {
    if (!row) continue;
    isText = true;
    const [at, firstRowId] = [reader8.timeOf(row), history6?.rowId?.(row)];
    session2 ??= reader8.read(row, memory2, past.file, at).session;
    firstAt ??= at;
    if (session2 && at && (firstRowId || !history6?.rowId)) return { session: session2, firstAt: at, firstRowId };
  }
  if (isText && session2) return firstAt ? { session: session2, firstAt } : void 0;
  if (fs.fstatSync(descriptor).size > 0) throw new Error("it is not a transcript in a known format");
  return void 0;
}
function toFollow({ file, description, folderIn }, folder8, at) {
  return { path: file.path, agent: file.agent, description: description?.path, folderIn, folder: folder8, at, memory: {} };
}
var Finder = class {
  openings = /* @__PURE__ */ new Map();
  /** Follows the files that a hook named. */
  follow(session2, format, folder8, named2) {
    for (const { path: name2, agent } of named2.filter((file) => !file.path.endsWith(".meta.json"))) {
      const file = path.resolve(folder8, name2);
      this.add(session2, toFollow(format.history?.identify(file) ?? { file: { path: file, agent } }, folder8));
    }
  }
  /** Follows the session's other files, such as those of subagents. */
  search(session2, format, now) {
    const { history: history6, saved } = format;
    const named2 = session2.transcripts.filter(({ isFound }) => !isFound);
    const [{ folder: folder8 = "" } = {}] = named2;
    const beside = new Set(named2.map((file) => path.dirname(file.path)));
    const below = new Set(named2.flatMap((file) => history6?.near?.(file.path, now) ?? []));
    const candidates = saved ? Object.keys(saved.copies) : [...beside, ...below].flatMap((near) => [
      ...filesIn(path.resolve(folder8, near), below.has(near) ? Infinity : 0)
    ]);
    const known = new Set(session2.transcripts.map((file) => file.path));
    for (const file of history6 ? candidates : []) {
      const past = known.has(file) ? void 0 : history6?.identify(file);
      if (!past || (past.session ?? session2.id) !== session2.id) continue;
      const opening3 = this.openings.get(file) ?? attempt(() => withFile(format, folder8, file, (open2) => openingOf(format, past, open2)));
      if (!opening3 || opening3 instanceof Error) continue;
      this.openings.set(file, opening3);
      if (opening3.session === session2.id)
        this.add(session2, { ...toFollow(past, folder8, opening3.firstAt + (saved?.shiftMs ?? 0)), isFound: true });
    }
  }
  add(session2, file) {
    if (session2.transcripts.some((known) => known.path === file.path)) return;
    session2.transcripts.push(session2.tracedUntil ? { ...file, tracedUntil: { at: session2.tracedUntil } } : file);
  }
};

// lib/trace/transcripts/match-by-time.ts
var MAX_STAND_INS = 500;
var firstHookOf = ({ heard, start }) => heard?.first ?? start;
function turnsAround(session2, at) {
  const turns = everyOf(session2, "turn").sort((a, b) => firstHookOf(a) - firstHookOf(b));
  const next = turns.find((turn2) => firstHookOf(turn2) > at);
  return {
    last: turns.findLast((turn2) => firstHookOf(turn2) <= at),
    next,
    unprompted: next?.heard?.start ? void 0 : next
  };
}
function isOverAt(turn2, at) {
  return turn2.heard?.end ? at > turn2.end : turn2.state === "ended" && at > turn2.end + HOOK_LAG_MS;
}
function turnOfHook(session2, event, at) {
  const { last, unprompted } = turnsAround(session2, at);
  if (event.agent !== void 0 || event.type === "subagent") return last?.id;
  if (last && (isPrompt(event) ? firstHookOf(last) === at : !isOverAt(last, at))) return last.id;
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
function placeHook(session2, event) {
  const { at } = event;
  if (event.type === "session") {
    const isResumed = everyOf(session2, "turn").some(({ start }) => start > at);
    const goesOn = event.background && running(session2, "subagent").length > 0;
    return event.phase === "end" && (isResumed || goesOn) ? [] : [event];
  }
  const turn2 = turnOfHook(session2, event, at);
  if (event.type !== "turn") return [{ ...event, turn: turn2 }];
  if (event.phase === "end" && at > (session2.lastStop?.at ?? 0)) {
    session2.lastStop = { at, status: event.status, provisional: event.provisional };
  }
  return [{ ...event, id: turn2 }, ...overtakers(session2, event, turn2)];
}
function besideTranscript(session2, event, at, hook) {
  const { match, agent, turn: turn2 } = event;
  const owner = { type: agent ? "subagent" : "turn", phase: "update", id: agent ?? turn2, turn: turn2, at };
  if (!event.standIn) return [owner, { ...event, turn: void 0 }];
  const kept2 = session2.standIns ?? [];
  if (event.phase === "end" && !kept2.some((other) => other.at === at && other.match === match)) {
    session2.standIns = [...kept2.slice(-MAX_STAND_INS), { at, match, hook }].sort((a, b) => a.at - b.at);
  }
  return [owner];
}
function isFree(turn2) {
  return !!turn2?.heard && !hasOwnId(turn2) && !turn2.aliases;
}
function joinedMidway(session2, at) {
  const { last } = turnsAround(session2, at);
  return isFree(last) && !last.heard?.start && !isOverAt(last, at) ? last : void 0;
}
function hooksTurnFor(session2, { automatic, at }, now, statesTimes) {
  const { last, next, unprompted } = turnsAround(session2, at);
  if (isFree(last) && !isOverAt(last, at)) return last;
  if (isFree(unprompted) && (!last || isOverAt(last, at))) return unprompted;
  if (!statesTimes) return !automatic && isFree(next) && firstHookOf(next) - at < CONFIRM_MS ? next : void 0;
  const wentOn = last?.heard && last.heard.last >= at && !isOverAt(last, at);
  return !automatic && wentOn && now >= at + HOOK_LAG_MS ? last : void 0;
}
function underHookIds(session2, event, now, statesTimes) {
  const key = event.type === "turn" ? "id" : "turn";
  const own = event[key];
  if (own === void 0 || find(session2, "turn", own)) return event;
  const begins = isPrompt(event);
  const known = everyOf(session2, "turn").find(({ aliases }) => aliases?.includes(own));
  const turn2 = known ?? (begins ? hooksTurnFor(session2, event, now, statesTimes) : joinedMidway(session2, event.at));
  if (!turn2) return event;
  if (!known) turn2.aliases = [...turn2.aliases ?? [], own];
  if (!begins) return { ...event, [key]: turn2.id };
  return { ...event, id: turn2.id, content: void 0 };
}
function takeHookTimes(session2, statesTimes) {
  for (const call6 of session2.standIns ? openOf(session2, "tool") : []) {
    if (call6.state !== "ended" || call6.heard) continue;
    const latest = call6.end + (statesTimes ? 0 : CONFIRM_MS);
    const own = session2.standIns?.find(
      ({ at, match, isTaken }) => !isTaken && match === call6.match && at >= call6.start && at <= latest
    );
    if (!own) continue;
    own.isTaken = true;
    const end = own.at;
    Object.assign(call6, { end, hook: own.hook, heard: { first: end, last: end, end: true } });
    for (const subagent5 of openOf(session2, "subagent"))
      if (subagent5.spawnedBy === call6.id && subagent5.state === "ended") subagent5.end = Math.min(subagent5.end, end);
  }
}

// lib/trace/transcripts/ledger.ts
var MAX_RECENT2 = 32;
var keyFor = (model = "") => fingerprint(model);
function sumOf2(usages) {
  return usages.reduce((sum, usage2) => addUsage(sum, usage2), {});
}
function excess(usage2, over, limit = usage2) {
  const figures = FIGURES.filter((key) => usage2[key] !== void 0);
  return Object.fromEntries(
    figures.map((key) => [key, Math.max(Math.min((usage2[key] ?? 0) - (over?.[key] ?? 0), limit[key] ?? 0), 0)])
  );
}
function byModel({ models }) {
  const usages = {};
  for (const { model, usage: usage2 } of models) usages[keyFor(model)] = addUsage(usages[keyFor(model)], usage2);
  return usages;
}
function countCall(ledger, { id: id2, phase, model, usage: usage2 }) {
  const { recent, fresh } = ledger;
  if (!usage2 && phase !== "start") return;
  const index = id2 === void 0 ? -1 : recent.findLastIndex((call6) => call6.id === id2);
  const [earlier] = index < 0 ? [] : recent.splice(index, 1);
  if (!usage2) return;
  const key = keyFor(model);
  fresh[key] = addUsage(fresh[key], earlier && phase !== "start" ? addUsage(usage2, earlier.usage, -1) : usage2);
  if (recent.push({ id: id2, usage: usage2 }) > MAX_RECENT2) recent.shift();
}
function hasUnsettledCalls({ fresh }) {
  return Object.keys(fresh).length > 0;
}
function inherit(ledger, parents) {
  if (parents) ledger.settled = byModel(parents);
  else ledger.hasGap = true;
}
function settle2(ledger, totals) {
  const { fresh, hasGap, settlements } = ledger;
  const counted = settlements > 0 && totals.since !== ledger.since ? {} : ledger.settled;
  for (const [key, usage2] of Object.entries(fresh)) counted[key] = addUsage(counted[key], usage2);
  const settled = hasGap ? byModel(totals) : counted;
  Object.assign(ledger, { settled, fresh: {}, hasGap: void 0, since: totals.since, settlements: settlements + 1 });
  let missing = excess(sumOf2(totals.models.map(({ usage: usage2 }) => usage2)), sumOf2(Object.values(settled)));
  const gapOf = ({ model, usage: usage2 }) => excess(usage2, settled[keyFor(model)]).input ?? 0;
  return totals.models.toSorted((a, b) => gapOf(a) - gapOf(b)).flatMap(({ model, usage: stated }) => {
    const usage2 = excess(stated, settled[keyFor(model)], missing);
    if (!usage2.input && !usage2.output) return [];
    missing = addUsage(missing, usage2, -1);
    settled[keyFor(model)] = addUsage(settled[keyFor(model)], usage2);
    const id2 = `unaccounted ${settlements} ${keyFor(model)}`;
    const attributes2 = { [UNACCOUNTED]: true };
    return {
      type: "llm",
      phase: "end",
      id: id2,
      callId: "",
      name: "Unaccounted usage",
      model,
      status: "ok",
      usage: usage2,
      attributes: attributes2
    };
  });
}

// lib/trace/transcripts/rows.ts
var TIMES = ["at", "startedAt", "allSince"];
function timed2(event, rowAt, shiftMs) {
  for (const key of shiftMs ? TIMES : []) if (event[key]) event[key] += shiftMs;
  event.at ??= rowAt;
  return event;
}
function checkPosition(file, descriptor) {
  const { ino } = fs.fstatSync(descriptor);
  const { offset = 0 } = file;
  if (offset > 0 && (file.inode !== ino || linesOf3(descriptor, offset - 1, offset).next().done)) {
    Object.assign(file, { offset: 0, memory: {}, promptAt: void 0, tracedUntil: { at: file.at } });
  }
  file.inode = ino;
}
function* rowsIn(format, file, now) {
  const { reader: reader8, history: history6, saved: { shiftMs = 0 } = {} } = format;
  let descriptor;
  try {
    descriptor = openTranscript(format, file.folder, file.path);
    file.error = file.isAhead = void 0;
    if (descriptor === void 0) return;
    checkPosition(file, descriptor);
    let { at, description } = file;
    let memory2 = { ...file.memory };
    const document = parseRow(textOf(format, file.folder, description) ?? "");
    const described2 = document && history6?.describe?.(document, file, memory2);
    const folders = texts(textOf(format, file.folder, file.folderIn));
    let [line, offset] = [0, file.offset ?? 0];
    for (const { row, next } of rowsOf(descriptor, offset, reader8, now === Infinity)) {
      line++;
      const stated = row && reader8.timeOf(row);
      at = stated === void 0 ? at : stated + shiftMs;
      if (at !== void 0 && at > now && at < Date.now() + HOOK_LAG_MS) {
        file.isAhead = true;
        return;
      }
      if (now < Infinity) memory2 = { ...memory2 };
      const read8 = row && attempt(() => reader8.read(row, memory2, file, stated));
      const report2 = read8 instanceof Error ? void 0 : read8;
      let events = report2?.events ?? [];
      if (described2 && description && events.length > 0) [events, description] = [[...events, ...described2], void 0];
      const rowAt = at ?? now;
      yield {
        folders: report2?.folders ?? folders,
        session: report2?.session,
        resource: report2?.resource,
        repo: report2?.repo,
        totals: report2?.totals,
        events: events.map((event) => timed2(event, rowAt, shiftMs)),
        file,
        at: rowAt,
        bytes: next - offset,
        rowId: row && history6?.rowId?.(row),
        damagedLine: report2 ? void 0 : line,
        position: { offset: offset = next, memory: memory2, at, description }
      };
    }
  } catch (error) {
    file.error = errorCode(error) ?? errorMessage(error);
  } finally {
    if (descriptor !== void 0) fs.closeSync(descriptor);
  }
}
function* mergedRows(format, files, now) {
  const heads = files.map((file) => ({
    at: file.at ?? 0,
    isMain: !file.agent,
    row: void 0,
    rest: rowsIn(format, file, now)
  }));
  const order = (a, b) => a.at - b.at || Number(b.isMain) - Number(a.isMain);
  heads.sort(order);
  try {
    for (let head; head = heads[0]; ) {
      if (head.row) yield head.row;
      head.row = head.rest.next().value;
      if (!head.row) heads.shift();
      else if ((head.at = head.row.at) >= (heads[1]?.at ?? Infinity)) heads.sort(order);
    }
  } finally {
    for (const { rest } of heads) rest.return(void 0);
  }
}

// lib/trace/transcripts/read.ts
function optionsIn(settings, options, folders) {
  const narrowed = narrowToWorkspace({ ...settings, options, disabledBy: void 0 }, folders);
  return narrowed.disabledBy || !narrowed.options.transcripts ? void 0 : narrowed.options;
}
function markOpenTurnsPartial(session2) {
  for (const turn2 of openOf(session2, "turn")) turn2.partial = true;
}
var RowTracer = class {
  constructor(reading) {
    this.reading = reading;
    this.isUntraced = reading.session.tracedSince === void 0;
  }
  reading;
  allowedIn = /* @__PURE__ */ new Map();
  /** Claude Code 2.1.12 stamps a session's first prompt with the id of the session before. */
  foreignPrompt;
  /** The last work that was read was not traced. */
  isUntraced;
  /** Returns false if the row has to wait. */
  take(row) {
    const { session: session2, now } = this.reading;
    const { file, events, at } = row;
    const folders = row.folders?.length ? row.folders : file.allowed !== "nothing" && file.allowed?.folders;
    if (folders) {
      this.reading.enter?.(folders);
      file.allowed = this.allowedInFolders(folders);
    }
    const isTracedBefore = at <= (file.tracedUntil?.at ?? 0) || (row.position.offset ?? 0) <= (file.tracedUntil?.offset ?? 0);
    const isRepeated = at < (file.promptAt ?? 0) - HOOK_LAG_MS;
    const isForeign = !file.isOwn && (row.session ?? session2.id) !== session2.id;
    if (isForeign) this.skipCopy(row);
    if (isForeign && events.some(isPrompt)) this.foreignPrompt = row;
    if (!isTracedBefore && !isRepeated && !isForeign) {
      if (events.length > 0 && !this.takeEvents(row)) return false;
      if (row.totals) {
        this.settleTotals();
        session2.ledger.pending = { totals: row.totals, at, path: file.path };
      }
      assignKnown(session2.resource, row.resource);
      if (events.some(isPrompt) && at <= now) file.promptAt = at;
    }
    if (!isForeign && events.some((event) => event.usage ?? isPrompt(event))) file.isOwn = true;
    Object.assign(file, row.position);
    return true;
  }
  settleTotals() {
    const { session: session2, format } = this.reading;
    const { ledger } = session2;
    const file = session2.transcripts.find(({ path: path2 }) => path2 === ledger.pending?.path);
    if (!ledger.pending || !file) return;
    const { totals, at } = ledger.pending;
    ledger.pending = void 0;
    if (session2.tracedUntil && ledger.settlements === 0) ledger.hasGap = true;
    if (totals.inherited && ledger.settlements === 0) {
      let parents;
      const parent = { path: totals.inherited.path, folder: file.folder, memory: {}, at: 0 };
      for (const row of rowsIn(format, parent, Infinity)) {
        if (row.at > totals.inherited.before + (format.saved?.shiftMs ?? 0)) break;
        parents = row.totals ?? parents;
      }
      inherit(ledger, parents);
    }
    if (file.allowed === "nothing" || this.isUntraced) ledger.hasGap = true;
    for (const event of settle2(ledger, totals)) this.traceEvent({ ...event, at }, file, false);
  }
  /** A copied reply makes the prompt before it a copy too. Nothing says whether the totals began with these calls. */
  skipCopy({ file, events }) {
    if (!events.some(({ usage: usage2 }) => usage2)) return;
    this.foreignPrompt = void 0;
    if (!file.agent) this.reading.session.ledger.hasGap = true;
  }
  allowedInFolders(folders) {
    const { settings, session: session2 } = this.reading;
    const key = folders.join("\n");
    if (!this.allowedIn.has(key)) {
      const there = settings ? optionsIn(settings, session2.options, folders) : session2.options;
      const kinds = there && (there.maxChars < session2.options.maxChars ? [] : there.content);
      const denied = session2.options.content.filter((kind) => !kinds?.includes(kind));
      this.allowedIn.set(key, kinds ? { denied, folders: kinds.length > 0 ? folders : void 0 } : "nothing");
    }
    return this.allowedIn.get(key);
  }
  takeEvents(row) {
    const { session: session2 } = this.reading;
    const { file } = row;
    const { pending } = session2.ledger;
    if (pending?.path === file.path && row.at > pending.at) this.settleTotals();
    const prompt = this.foreignPrompt;
    if (prompt?.file === file && row.events.some(({ type }) => type === "llm" || type === "turn")) {
      this.foreignPrompt = void 0;
      if (!row.events.some(isPrompt)) this.takeEvents(prompt);
    }
    const verdict = this.reading.judge(row);
    if (verdict === "copied") this.skipCopy(row);
    if (verdict === "wait" || verdict === "copied") return verdict === "copied";
    if (row.events.some(({ type }) => type !== "session")) this.isUntraced = verdict === "untraced";
    const isLeftOut = file.allowed === "nothing";
    if (isLeftOut) {
      withdrawAnnouncedTurn(session2);
      if (row.events.some(({ usage: usage2 }) => usage2)) markOpenTurnsPartial(session2);
    }
    for (const event of row.events) {
      if (isLeftOut || verdict === "untraced") session2.ledger.hasGap ||= !!event.usage;
      else {
        if (event.type === "llm") countCall(session2.ledger, event);
        this.traceEvent(event, file, verdict === "traced");
      }
    }
    return true;
  }
  traceEvent(event, { allowed }, withContent) {
    const { session: session2, privacy, now } = this.reading;
    const { denied = [], folders } = typeof allowed === "object" ? allowed : {};
    const kinds = privacy.kinds.filter(
      (kind) => withContent && session2.options.content.includes(kind) && !denied.includes(kind) && event.at >= (session2.allowedSince[kind] ?? 0)
    );
    const onlyAddsText = event.phase === "note" && event.append;
    if (onlyAddsText && kinds.length === 0) return;
    const narrowed = kinds.length < privacy.kinds.length ? { ...privacy, kinds } : privacy;
    applyEvent(session2, toStored(event, narrowed, folders), { clock: Math.min(event.at, now) });
  }
};
function* traceRows(reading, files) {
  const tracer = new RowTracer(reading);
  for (const row of mergedRows(reading.format, files, reading.now)) {
    if (!tracer.take(row)) return;
    yield row;
  }
  const { transcripts, ledger } = reading.session;
  if (!transcripts.some(({ path: path2, isAhead }) => isAhead && path2 !== ledger.pending?.path)) tracer.settleTotals();
}

// lib/trace/transcripts/follow.ts
function forgetLimits({ transcripts }) {
  for (const file of transcripts) if (file.allowed === "nothing" || !file.allowed?.folders) file.allowed = void 0;
}
function hasTranscript({ transcripts }, format) {
  return transcripts.some((file) => attempt(() => withFile(format, file.folder, file.path, () => true)) === true);
}
function hasChanged({ saved }, file) {
  const stats = attempt(() => fs.statSync(saved?.copies[file.path] ?? file.path, { throwIfNoEntry: false }));
  return stats instanceof Error || !!file.error || !!stats && (stats.size !== file.offset || stats.ino !== file.inode);
}
function lacksCounts(event) {
  return "usage" in event && !event.partial && (event.usage?.input === void 0 || event.usage.output === void 0);
}
function catchUp(following, rules) {
  const { session: session2, format, now, app: app2 } = following;
  const files = session2.transcripts.filter((file) => hasChanged(format, file));
  if (files.length === 0) return false;
  const complain = (reason) => {
    markOpenTurnsPartial(session2);
    following.complain(reason);
  };
  const { settings } = rules;
  const changedAt = Math.max(
    ...(settings?.sources.all ?? []).map(({ file }) => Number(file && attempt(() => modifiedAt(file))) || 0)
  );
  const judge = (row) => {
    if (settings?.disabledBy) {
      markOpenTurnsPartial(session2);
      return "untraced";
    }
    row.events = row.events.map((event) => underHookIds(session2, event, now, !!app2.turnsByTime));
    const verdict = judgeLive(session2, row, now);
    if (verdict !== "traced") return verdict;
    if (format.reader.countsAllTokens && row.events.some(lacksCounts)) complain("a model call has no token counts");
    return row.at > (session2.root.heard?.last ?? 0) && row.at < changedAt ? "bare" : verdict;
  };
  const privacy = rules.privacy(session2.options);
  let hasRead = false;
  for (const { damagedLine, at } of traceRows({ session: session2, format, now, settings, privacy, judge }, files)) {
    hasRead = true;
    if (damagedLine && at >= (session2.tracedSince ?? Infinity)) complain("a line is not a JSON object");
  }
  return hasRead;
}

// lib/trace/transcripts/untimed.ts
function readTurns(session2, format, parent) {
  const { folder: folder8 = "", path: path2 = "" } = session2.untimed ?? {};
  const thread = Object.keys(session2.threads).find((key) => session2.threads[key] === parent.id);
  const file = parent.type === "turn" ? path2 : format.threadFile(path2, thread?.slice(1) ?? "");
  const read8 = (descriptor) => format.turnsIn([...rowsOf(descriptor, 0, {}, true)].map(({ row = {} }) => row));
  const turns = attempt(() => withFile({}, folder8, file, read8));
  return Array.isArray(turns) ? turns : [];
}
function ownTurn(session2, parent, turns, privacy) {
  if (parent.type === "subagent") return turns.at(-1);
  const unread = turns.slice(session2.untimed?.turnsRead);
  const alike = unread.filter(({ match }) => parent.implied || saltedFingerprint(match, privacy) === parent.match);
  const later = everyOf(session2, "turn").filter(({ match, start }) => match === parent.match && start > parent.start);
  return alike.at(-1 - later.length);
}
function addReplies(session2, format, parent, turn2, privacy) {
  let steps = [...everyOf(session2, "tool"), ...everyOf(session2, "subagent")].filter((work) => parentOf2(session2, work) === parent).sort((a, b) => a.start - b.start);
  const matches = turn2.replies.map(({ calls }) => calls.map((call6) => saltedFingerprint(call6, privacy)));
  const lastNamedIn = new Map(matches.flatMap((own, index) => own.map((match) => [match, index])));
  const isNamedFrom = (index, step) => (lastNamedIn.get(step?.match ?? "") ?? -1) >= index;
  const place2 = parent.type === "turn" ? { turn: parent.id } : { agent: parent.id };
  let start = parent.start;
  for (const [index, { facts, calls }] of turn2.replies.entries()) {
    const isLast = index === turn2.replies.length - 1 && calls.length === 0;
    const next = steps[0]?.start;
    const own = (matches[index] ?? []).flatMap((wanted) => {
      const step = steps.find(({ match }) => match === wanted) ?? (isNamedFrom(index, steps[0]) ? void 0 : steps[0]);
      steps = steps.filter((other) => other !== step);
      return step ?? [];
    });
    const end = Math.max(isLast ? parent.end : own.length > 0 ? Math.min(next ?? start, parent.end) : start, start);
    const id2 = isLast ? format.lastReplyId(parent.id) : `${parent.id}reply ${index}`;
    const event = {
      ...facts,
      ...place2,
      type: "llm",
      phase: "end",
      id: id2,
      callId: "",
      status: "ok",
      startedAt: start,
      at: end
    };
    const stored = toStored({ model: parent.model, ...event }, privacy, session2.untimed?.folders);
    applyEvent(session2, stored, { clock: parent.end, hook: parent.hook });
    start = Math.min(Math.max(end, ...own.map((step) => step.end)), parent.end);
    steps = steps.filter((step) => step.start >= start || isNamedFrom(index + 1, step));
  }
}
function readUntimed(session2, format, privacy, now) {
  const { untimed, allowedSince } = session2;
  const parents = [...session2.open].filter((work) => isParent(work) && !work.hasReplies);
  if (!untimed || parents.length === 0) return false;
  for (const parent of parents) {
    const turns = parent.state === "running" ? [] : readTurns(session2, format, parent);
    const turn2 = ownTurn(session2, parent, turns, privacy);
    const isEarly = parent.state === "running" || !turn2?.isEnded && now < parent.end + CONFIRM_MS;
    for (const work of [parent, find(session2, "llm", format.lastReplyId(parent.id))])
      if (work?.dueAt !== void 0) work.dueAt = isEarly ? work.end + CONFIRM_MS : Math.min(work.dueAt, now);
    if (isEarly) continue;
    parent.hasReplies = true;
    if (!turn2) continue;
    if (parent.type === "turn") untimed.turnsRead = turns.indexOf(turn2) + 1;
    const kinds = privacy.kinds.filter((kind) => (allowedSince[kind] ?? 0) <= parent.start);
    addReplies(session2, format, parent, turn2, { ...privacy, kinds });
  }
  return true;
}

// lib/trace/tracer.ts
var WATCH_MS = 3e4;
var UNREADABLE = "coding_agent.transcript.unreadable";
function mayBeThread({ maybeThread, transcripts }) {
  if (!maybeThread || !transcripts || transcripts.saved) return maybeThread;
  return !transcripts.files.some((file) => fs.existsSync(path.resolve(transcripts.folder, file.path)));
}
var Tracer = class {
  constructor(sessions, surroundings) {
    this.sessions = sessions;
    this.surroundings = surroundings;
  }
  sessions;
  surroundings;
  /** Sessions whose state has changed since the caller last cleared this. */
  changed = /* @__PURE__ */ new Set();
  finder = new Finder();
  /** Sessions whose files have been looked for since they were last finished. */
  searched = /* @__PURE__ */ new Set();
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
      Object.assign(session2, newSession({ app: app2, id: id2, scope, workspace, options }, root.start), {
        waitUntil: void 0,
        tracedSince: void 0,
        tracedUntil: root.end
      });
      session2.root.state = "abandoned";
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
  formatOf({ transcript }, session2) {
    return transcript && session2.transcripts.length > 0 ? { ...transcript, saved: session2.saved } : void 0;
  }
  flagUnreadable({ resource, options, app: app2 }, reason) {
    if (!resource[UNREADABLE]) this.surroundings.complain(options, app2, `a transcript could not be read: ${reason}`);
    resource[UNREADABLE] = true;
  }
  readTranscripts(session2, app2, now) {
    const format = this.formatOf(app2, session2);
    session2.waitUntil = void 0;
    if (!format) return;
    if (!this.searched.has(session2)) this.finder.search(session2, format, now);
    this.searched.add(session2);
    const complain = (reason) => this.flagUnreadable(session2, reason);
    if (catchUp({ session: session2, app: app2, format, now, complain }, this.surroundings)) this.changed.add(session2);
    takeHookTimes(session2, !!app2.turnsByTime);
  }
  finishOne(session2, now) {
    const app2 = findApp(session2.app);
    if (!app2) return [];
    const { options, root } = session2;
    const stateNow = () => [root.state, root.dueAt, session2.watchUntil, nextDue(session2)].join();
    const before = stateNow();
    const isBusy3 = session2.open.size > 0 || (nextDue(session2) ?? session2.watchUntil) !== void 0;
    if (isBusy3 || this.searched.has(session2) || app2.transcript?.reader.worksAfterStop)
      this.readTranscripts(session2, app2, now);
    this.searched.delete(session2);
    if (now > (session2.watchUntil ?? now) || !hasUnsettledCalls(session2.ledger)) session2.watchUntil = void 0;
    const untimed = session2.untimed && app2.untimedTranscript;
    if (untimed && readUntimed(session2, untimed, this.surroundings.privacy(options), now)) this.changed.add(session2);
    const turns = this.formatOf(app2, session2) ? openOf(session2, "turn") : [];
    const { pricer: pricer2, tokensOnTurn } = this.surroundings;
    const spans = finish(session2, { app: app2, price: pricer2?.(options), tokensOnTurn }, now);
    const sentTurns = turns.filter((turn2) => !session2.open.has(turn2));
    const error = session2.transcripts.find((file) => file.error)?.error;
    const lacksCalls2 = ({ status: status2, totals, partial, heard }) => status2 === "ok" && !totals && !partial && !!heard?.start;
    if (error && sentTurns.length > 0) this.flagUnreadable(session2, error);
    else if (app2.transcript?.reader.countsAllTokens && sentTurns.some(lacksCalls2))
      this.flagUnreadable(session2, "an answered turn has no model call");
    if (spans.length > 0 || before !== stateNow()) this.changed.add(session2);
    return spans.length > 0 ? [batchOf(session2, spans)] : [];
  }
  /** The rows from before a hook come first, so that both sources tell the story in one order. */
  applyHook(session2, app2, record) {
    const { at, hook, copy, transcripts } = record;
    if (!record.options.transcripts) Object.assign(session2, { transcripts: [], tracedSince: void 0 });
    if (transcripts && app2.transcript) {
      session2.saved = transcripts.saved;
      const agent = agentOfThread(session2, record);
      const files = transcripts.files.map((file) => ({ path: file.path, agent: file.agent ?? agent }));
      this.finder.follow(session2, app2.transcript, transcripts.folder, files);
    }
    if (!record.options.allTranscripts) session2.untimed = void 0;
    else if (record.untimed && record.session === session2.id)
      session2.untimed = { ...session2.untimed, ...record.untimed };
    let events = (record.session ?? session2.id) === session2.id ? record.events : eventsInHost(record, session2);
    this.readTranscripts(session2, app2, at);
    if (events.some(isPrompt)) forgetLimits(session2);
    const format = this.formatOf(app2, session2);
    if (format && events.some(({ type, phase }) => type === "session" && phase === "end"))
      session2.watchUntil = at + WATCH_MS;
    if (app2.turnsByTime) events = events.flatMap((event) => placeHook(session2, { ...event, at: event.at ?? at }));
    for (const given of events) {
      const event = app2.transcript && !format ? { ...given, provisional: false, ...given.type === "tool" && { background: void 0 } } : given;
      const isTranscribed = event.type === "tool" && (event.standIn || app2.turnsByTime) && format && hasTranscript(session2, format);
      for (const each of isTranscribed ? besideTranscript(session2, event, event.at ?? at, hook) : [event]) {
        applyEvent(session2, each, { clock: at, hook, copy, isHandedOff: record.order !== void 0 });
      }
    }
  }
  addOne(record, now) {
    const { app: app2, session: id2, workspace, options, at, hook } = record;
    const live = [...this.sessions].filter((session3) => session3.app === app2);
    const known = id2 === void 0 ? void 0 : live.find((session3) => session3.id === id2) ?? this.surroundings.recall(app2, id2);
    const home = known ?? findHome({ ...record, maybeThread: mayBeThread(record) }, live, now);
    if (home === "wait") return false;
    if (home === "nowhere") {
      this.surroundings.complain(options, app2, `${hook} has no session id, and no single open turn to join`);
      return true;
    }
    const scope = options.scope ?? this.surroundings.defaultScope;
    const session2 = home === "own" ? newSession({ app: app2, id: id2 ?? "", scope, workspace, options }, at) : home;
    const { parent, seed } = session2.scope === "session" || session2.open.size > 0 ? session2.options : options;
    markWidening(session2, options, at);
    session2.options = { ...options, parent, seed };
    assignKnown(session2.resource, record.resource);
    const adapter = findApp(app2);
    if (adapter) this.applyHook(session2, adapter, record);
    else for (const event of record.events) applyEvent(session2, event, { clock: at, hook, copy: record.copy });
    this.sessions.add(session2);
    this.changed.add(session2);
    return true;
  }
};

// lib/sender/addresses.ts
var Addresses = class {
  constructor(own) {
    this.own = own;
  }
  own;
  /** For each session, the routes that its turns ended under, each with the last such time. */
  turnEnds = /* @__PURE__ */ new Map();
  /** Call in the order of the records. */
  note({ app: app2, session: session2, options, events, at }) {
    if (!events.some(({ type, phase }) => type === "turn" && phase === "end")) return;
    const ends = this.turnEnds.get(`${app2} ${session2}`) ?? [];
    const route = this.routeIn(options);
    if (ends.at(-1)?.route === route) ends.pop();
    this.turnEnds.set(`${app2} ${session2}`, [...ends, { route, at }]);
  }
  forget(app2, session2) {
    this.turnEnds.delete(`${app2} ${session2}`);
  }
  /** Each route's id with its part of the batch. Every part has the session's span, which is the others' parent. */
  divide(batch) {
    const latest = this.routeIn(batch.options);
    const ends = this.turnEnds.get(`${batch.app} ${batch.session}`) ?? [];
    const routeOf = ({ type, start }) => {
      const { route = latest } = ends.find(({ at }) => type !== "session" && start <= at) ?? {};
      return accountOf2(route) === accountOf2(latest) ? latest : route;
    };
    return [...new Set(batch.spans.map(routeOf))].map((route) => {
      const spans = batch.spans.filter((span) => span.type === "session" || routeOf(span) === route);
      return [route, { ...batch, spans }];
    });
  }
  /** Version 0.1 named none. */
  routeIn({ route = "" }) {
    return isSameKind(this.own, route) ? route : this.own.id;
  }
};

// lib/sender/intake.ts
var SLICE_RECORDS = 500;
var TORN_AFTER_MS = 1e4;
var NARROWINGS_KEPT = 200;
function isWhole(record) {
  const { at, options, events } = record ?? {};
  return Number.isFinite(at) && Array.isArray(options?.content) && Array.isArray(events) && events.every(isObject);
}
var Intake = class {
  constructor(route, host) {
    this.route = route;
    this.host = host;
    this.folder = route.workFolder;
    this.addresses = new Addresses(route);
    completeCommit(this.folder);
    const opened = (session2) => {
      if (session2) this.latestKinds.set(session2, session2.options.content);
      return session2;
    };
    const sessions = readLiveSessions(this.folder, (problem) => this.complain(host.settings().options, problem, 1));
    this.tracer = new Tracer(new Set(sessions.map(opened)), {
      get settings() {
        return host.settings();
      },
      defaultScope: route.destination.scope,
      tokensOnTurn: route.destination.tokensOnTurn,
      recall: (app2, id2) => opened(recallSession(this.folder, app2, id2)),
      privacy: (options) => privacyRules(host.settings(), options, host.routesWithKeys()),
      pricer: (options) => pricer(options.pricesFile, (problem) => this.complain(options, problem)),
      complain: (options, app2, problem) => this.complain(options, `${app2}: ${problem}`)
    });
  }
  route;
  host;
  folder;
  tracer;
  addresses;
  /** Inbox files that have not been read, oldest first. */
  unread = [];
  /** Records that were read but wait to learn their session, with their file names. */
  held = /* @__PURE__ */ new Map();
  torn = /* @__PURE__ */ new Set();
  /** The content that each session's latest hook was allowed. */
  latestKinds = /* @__PURE__ */ new WeakMap();
  behind = false;
  /**
   * Takes in the records from before `horizon`, and returns whether that queued any span.
   * With `closeAll`, nothing is left waiting or open.
   */
  step(horizon, closeAll) {
    const changes = /* @__PURE__ */ new Map();
    const records = this.readSlice(horizon, changes);
    for (const record of records) this.addresses.note(record);
    const now = Math.min(horizon, this.oldestUnread() ?? Infinity);
    this.behind = now < horizon;
    this.traceHeld(closeAll ? Infinity : now, changes);
    if (closeAll) this.tracer.abandonAll(now - CONFIRM_MS);
    const batches = this.tracer.finish(now);
    for (const [routeId, batch] of batches.flatMap((whole2) => this.addresses.divide(whole2))) {
      const queue = this.host.takesAllSpans ? this.route.id : routeId;
      for (const [{ file }, text2] of pack(batch)) changes.set(inQueueOf(queue, file), text2);
    }
    for (const session2 of this.tracer.changed) {
      this.noteNarrowing(session2);
      if (saveSession(session2, changes)) continue;
      this.tracer.sessions.delete(session2);
      this.addresses.forget(session2.app, session2.id);
    }
    this.tracer.changed.clear();
    if (!this.host.isLockHeld()) throw new Error("another sender took over");
    commit(this.folder, changes);
    const fresh = records.filter(({ replayed }) => !replayed);
    if (fresh.length > 0) {
      updateHealth(this.folder, ({ lastHook }) => fresh.forEach(({ app: app2, at }) => lastHook[app2] = at));
    }
    return batches.length > 0;
  }
  /** The horizon at which there is next something to do, if any. */
  nextWork() {
    const sessions = [...this.tracer.sessions].filter(({ app: app2 }) => findApp(app2));
    const times = [this.oldestUnread(), ...sessions.map(nextDue)].filter((time3) => time3 !== void 0);
    return times.length > 0 ? Math.min(...times) : void 0;
  }
  hasBacklog() {
    return this.behind;
  }
  hasOpenWork() {
    return this.held.size + this.torn.size > 0 || [...this.tracer.sessions].some(({ open: open2 }) => open2.size > 0);
  }
  /** Whether the inbox holds a file that no step has seen. */
  hasNewRecords() {
    return this.list().some((name2) => !this.torn.has(name2));
  }
  oldestUnread() {
    return this.unread[0] === void 0 ? void 0 : parseInt(this.unread[0]);
  }
  list() {
    const held = new Set(this.held.values());
    return recordsIn3(this.folder).filter((name2) => !held.has(name2));
  }
  readSlice(horizon, changes) {
    if (this.unread.length <= SLICE_RECORDS) this.unread = this.list().sort((a, b) => parseInt(a) - parseInt(b));
    const isReady = (name2) => parseInt(name2) <= horizon || parseInt(name2) > horizon + 4 * SETTLE_MS;
    const ready = new Set(this.unread.slice(0, SLICE_RECORDS).filter(isReady));
    this.unread = this.unread.filter((name2) => !ready.has(name2));
    this.torn.clear();
    return [...ready].flatMap((name2) => {
      const file = path.join(inboxFolder(this.folder), name2);
      const record = readJson(file);
      if (isWhole(record)) {
        this.held.set(record, name2);
        return [record];
      }
      const writtenAt = modifiedAt(file) ?? 0;
      if (Math.abs(Date.now() - writtenAt) < TORN_AFTER_MS) this.torn.add(name2);
      else {
        this.complain(this.host.settings().options, "a hook was stopped while it stored its event", 1);
        changes.set(`inbox/${name2}`, null);
      }
      return [];
    });
  }
  traceHeld(now, changes) {
    const stillHeld = new Set(this.tracer.add(putInOrder([...this.held.keys()]), now));
    for (const [record, name2] of this.held) {
      if (stillHeld.has(record)) continue;
      this.held.delete(record);
      changes.set(`inbox/${name2}`, null);
    }
  }
  noteNarrowing(session2) {
    const kinds = session2.options.content;
    const isNarrower = this.latestKinds.get(session2)?.some((kind) => !kinds.includes(kind));
    this.latestKinds.set(session2, kinds);
    if (!isNarrower) return;
    const narrowing = { at: Date.now(), sessionHash: hashOf2(session2.app, session2.id), kinds };
    updateHealth(this.folder, (health) => {
      health.narrowings = [...health.narrowings, narrowing].slice(-NARROWINGS_KEPT);
    });
  }
  complain(options, message3, lost = 0) {
    log(options.logFile, "sender", { destination: this.route.destination.name, error: message3 });
    noteLoss(this.folder, lost, message3);
  }
};

// lib/sender/leftovers.ts
function movesOf(parts, from2, to) {
  const files = parts.flatMap((part) => namesIn(path.join(from2, part)).map((name2) => path.join(part, name2)));
  return files.map((file) => [path.join(from2, file), path.join(to, file)]);
}
function everythingIn(folder8, route) {
  const work = movesOf(["inbox", "sessions", "ended"], folder8, route.workFolder);
  return [...work, ...movesOf(["outbox", "refused"], folder8, route.folder)];
}
function ownWorkIn(folder8, route) {
  const routeIn = (file) => String(readJson(file)?.options?.route);
  const isOwn3 = ([file]) => environmentOf(routeIn(file)) === environmentOf(route.id);
  return ["inbox", "sessions"].flatMap((part) => movesOf([part], folder8, route.workFolder).filter(isOwn3));
}
async function takeOver(route, workLock, deadline, adopted = []) {
  const whole2 = [...route.formerFolders, ...adopted];
  const others = foldersIn(path.dirname(route.workFolder)).filter((one2) => isSameKind(route, path.basename(one2)));
  for (const folder8 of /* @__PURE__ */ new Set([...whole2, ...route.destination.staysLocal ? [] : others])) {
    const movesFrom = whole2.includes(folder8) ? everythingIn : ownWorkIn;
    if (folder8 === route.workFolder || movesFrom(folder8, route).length === 0) continue;
    const lock = new Lock(folder8);
    try {
      if (!(workLock.isHeld() || await workLock.acquire(deadline)) || !await lock.acquire(deadline)) return;
      completeCommit(folder8);
      if (folder8 === route.formerFolders[0]) noteTraced(route, folder8);
      for (const [from2, to] of movesFrom(folder8, route)) {
        if (!fs.existsSync(to)) move(from2, to);
        else {
          remove(from2);
          const wasLive = path.basename(path.dirname(from2)) === "sessions";
          if (wasLive) noteLoss(route.workFolder, 1, "a session's older state was dropped for its newer one");
        }
      }
    } finally {
      lock.release();
    }
  }
}
function expireIfAbandoned(folder8) {
  const parts = ["inbox", "sessions", "outbox", "refused", "staging", "health.json"].map(
    (part) => path.join(folder8, part)
  );
  const usedAt = Math.max(...[folder8, ...parts].map((part) => modifiedAt(part) ?? 0));
  if (Date.now() - usedAt < MAX_AGE_MS || claimsIn(folder8).some(isLive)) return;
  const { events, queued, refused } = summariseFolder(folder8);
  const open2 = readLiveSessions(folder8, () => void 0).reduce((sum, session2) => sum + session2.open.size, 0);
  const spans = queued + refused + open2;
  const isResumable = namesIn(path.join(folder8, "ended")).length > 0;
  const doomed = spans + events > 0 || isResumable ? parts.slice(0, -1) : [folder8];
  for (const part of doomed) fs.rmSync(part, { recursive: true, force: true });
  if (spans + events === 0) return;
  noteLoss(folder8, spans + events, `${spans} spans and ${events} events were dropped: no hook used them for 14 days`);
}
function sweep(settings) {
  fs.rmSync(path.join(stateRoot(settings), "code"), { recursive: true, force: true });
  const inUse = routesOf(settings).flatMap((route) => [
    route.folder,
    route.workFolder,
    ...route.formerFolders,
    ...queuesOf(route).filter((folder8) => parcelsIn(folder8, "outbox").length > 0)
  ]);
  for (const folder8 of routeFolders(settings)) {
    forgetOldSessions(folder8);
    if (!inUse.includes(folder8)) expireIfAbandoned(folder8);
  }
}

// lib/sender/identity.ts
function gitEmail() {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const folders = [...pathOutsideProject(loadSettings()), ...IS_WINDOWS ? [] : PROGRAM_FOLDERS];
  const git = spawnSync("git", ["config", "--global", "--includes", "user.email"], {
    env: { ...process.env, PATH: folders.join(path.delimiter) },
    encoding: "utf8",
    timeout: 1e4,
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
  const name2 = label2?.toLowerCase() ?? "";
  const lookUp = LOOK_UPS.get(name2);
  if (lookUp && !found.has(name2)) found.set(name2, lookUp());
  return lookUp ? found.get(name2) : label2;
}

// lib/sender/outgoing.ts
function kindsIn(source) {
  return readContentKinds(new Sources([source], "", []));
}
function preparer(route, settings, narrowsAll = false) {
  const { narrowings, dropped } = readHealth(route.workFolder);
  const spansDropped = dropped + readHealth(route.folder).dropped;
  const allowedKinds = ({ app: app2, session: session2, options }, { createdAt }) => {
    if (route.target.contentOffBy) return [];
    const own = narrowings.filter(({ at, sessionHash }) => createdAt <= at && sessionHash === hashOf2(app2, session2));
    const limits = own.map(({ kinds }) => kinds);
    if (narrowsAll) limits.push(settings.options.content);
    if (options.contentFile) limits.push(kindsIn(fileSource(options.contentFile, [])));
    if (settings.policy?.values[CONTENT_SETTING]) limits.push(kindsIn(settings.policy));
    return options.content.filter((kind) => limits.every((allowed) => allowed.includes(kind)));
  };
  return (batch, parcel) => {
    const content = allowedKinds(batch, parcel);
    const { labels } = batch.options;
    return whyNotFor(batch.app, route) ?? {
      ...batch,
      options: { ...batch.options, content, labels: { ...labels, user: resolveUser(labels.user) } },
      resource: { ...batch.resource, "coding_agent.spans_dropped": spansDropped },
      spans: batch.spans.map((span) => ({ ...span, content: keepKinds(span.content, content) }))
    };
  };
}

// lib/sender/sender.ts
var LIMITS_EVERY_MS = 6e4;
var LOOK_MS = { busy: 1e3, idle: 9e3 };
var LOCK_LOOK_MS = { insisting: 20, standingBy: 500 };
function saveMemory() {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=25 --semi-space-growth-factor=1");
}
var Sender = class {
  constructor(route, settings, manner) {
    this.route = route;
    this.settings = settings;
    this.manner = manner;
    this.latest = route;
    this.workLock = new Lock(route.workFolder, () => this.wake(0));
    this.queueLock = new Lock(route.folder, () => this.wake(0));
  }
  route;
  settings;
  manner;
  courier;
  intake;
  /** The last time that there was something to do. */
  busyAt = Date.now();
  request;
  /** The last step failed, as it does on a full disk. */
  isStuck = false;
  /** The route as the files give it now, or why there is none. */
  latest;
  /** At the start, and whenever the files have had our sessions traced in another folder. */
  mayHaveWorkElsewhere = true;
  workLock;
  queueLock;
  inboxWatcher;
  limitsCheckedAt = 0;
  wokeAt = -Infinity;
  wake = () => void 0;
  /** Takes in what has settled, and starts a request if one is due. */
  async step(closeAll = false) {
    this.rereadSettings();
    if (this.mayHaveWorkElsewhere) {
      this.mayHaveWorkElsewhere = false;
      this.intake = void 0;
      await takeOver(this.route, this.workLock, this.manner.deadline, this.manner.adopts);
    }
    try {
      this.trace(closeAll);
      this.isStuck = false;
    } catch (error) {
      this.intake = void 0;
      this.isStuck = true;
      noteError(this.route.workFolder, errorMessage(error));
    }
    if (this.settings.disabledBy) return this.leaveQueue();
    if (!this.request && (!this.manner.insists || this.workLock.isHeld())) this.send();
  }
  /** Whether every event that is here has gone as far as it can. */
  isSettled() {
    return this.intake !== void 0 && this.intake.nextWork() === void 0;
  }
  /** Whether the inbox holds a file that no step has seen. */
  hasNewRecords() {
    return this.intake?.hasNewRecords() ?? recordsIn3(this.route.workFolder).length > 0;
  }
  /** Until there may be something to do. Nothing watches a transcript, so open work gets frequent looks. */
  async pause() {
    const { intake, courier, manner } = this;
    const isIdle = this.inboxWatcher && intake?.hasOpenWork() === false && !courier?.hasWaiting();
    const waits = [isIdle ? LOOK_MS.idle : LOOK_MS.busy];
    if (!courier || !intake && !this.isStuck) {
      waits.push(LOCK_LOOK_MS[manner.insists ? "insisting" : "standingBy"] * (0.5 + Math.random()));
    }
    const nextWork = intake?.nextWork();
    if (nextWork !== void 0) {
      const untilDue = Math.min(Math.max(nextWork + manner.lagMs - Date.now(), 25), SETTLE_MS);
      waits.push(intake?.hasBacklog() ? 0 : Math.max(untilDue, this.gathering()));
    }
    if (courier && !this.request) waits.push(courier.waitMs());
    await new Promise((resolve) => {
      const timers = [];
      let soonest = Infinity;
      this.wake = (afterMs) => {
        const at = performance.now() + afterMs;
        if (at > soonest - 1) return;
        soonest = at;
        timers.push(setTimeout(() => resolve(timers.forEach(clearTimeout)), afterMs));
      };
      this.wake(Math.min(...waits));
    });
    this.wokeAt = performance.now();
  }
  /** Lets a request that is under way end, because cutting it off could deliver its spans twice. */
  async stop() {
    this.leaveWork();
    await this.request;
    this.queueLock.release();
  }
  /** The user may have corrected a key, narrowed content or turned tracing off since we started. */
  rereadSettings() {
    const { account, destination, workFolder } = this.route;
    const wasOurs = typeof this.latest !== "string" && this.latest.account === account;
    this.settings = loadSettings();
    this.latest = routeTo(destination, this.settings);
    if (typeof this.latest === "string") return;
    if (this.latest.account !== account) {
      const { contentOffBy, onlyApps } = this.latest.target;
      this.route = { ...this.route, target: { ...this.route.target, contentOffBy, onlyApps } };
      return;
    }
    this.route = { ...this.latest, id: this.route.id, folder: this.route.folder };
    this.mayHaveWorkElsewhere ||= !wasOurs || this.route.workFolder !== workFolder;
    if (this.route.workFolder === workFolder) return;
    this.leaveWork();
    this.workLock = new Lock(this.route.workFolder, () => this.wake(0));
  }
  /** The worker that a lock allows. It starts afresh whenever another process may have had the lock. */
  underLock(lock, worker, start) {
    const insists = this.manner.insists ?? false;
    if (lock.isHeld() && (insists || !lock.isWanted())) return worker ?? start();
    return lock.tryAcquire(insists) ? start() : void 0;
  }
  trace(closeAll) {
    this.intake = this.underLock(this.workLock, this.intake, () => {
      makeFolder(inboxFolder(this.route.workFolder));
      return new Intake(this.route, {
        settings: () => this.settings,
        routesWithKeys: () => typeof this.latest === "string" ? [this.route] : [this.route, this.latest],
        isLockHeld: () => this.workLock.isHeld(),
        takesAllSpans: this.manner.adopts !== void 0
      });
    });
    if (!this.intake) return this.unwatchInbox();
    this.inboxWatcher ??= watchNames(inboxFolder(this.route.workFolder), () => {
      this.unwatchInbox();
      this.wake(Math.max(this.gathering(), this.manner.lagMs));
    });
    const hasQueued = this.intake.step(Date.now() - this.manner.lagMs, closeAll);
    if (this.intake.hasBacklog()) saveMemory();
    if (hasQueued || this.intake.nextWork() !== void 0) this.busyAt = Date.now();
  }
  unwatchInbox() {
    this.inboxWatcher?.close();
    this.inboxWatcher = void 0;
  }
  leaveWork() {
    this.unwatchInbox();
    this.workLock.release();
  }
  leaveQueue() {
    if (this.request) return;
    this.queueLock.release();
    this.courier = void 0;
  }
  send() {
    const courier = this.underLock(this.queueLock, this.courier, () => {
      const started2 = new Courier(this.route);
      if (this.manner.offersSetAside) started2.offerSetAside();
      return started2;
    });
    this.courier = courier;
    if (!courier) return;
    courier.queue.reload();
    if (Math.abs(Date.now() - this.limitsCheckedAt) > LIMITS_EVERY_MS) {
      this.limitsCheckedAt = Date.now();
      courier.queue.dropOverflow();
    }
    if (courier.waitMs() > 0) return;
    this.request = this.deliver(courier).catch((error) => courier.fail(errorMessage(error), this.route)).finally(() => {
      this.request = void 0;
      this.wake(courier.hasWaiting() ? 0 : this.gathering());
    });
  }
  async deliver(courier) {
    const { route, settings, latest, manner } = this;
    if (typeof latest === "string") throw new Error(latest);
    if (courier.hasWaiting() && !courier.failure) this.busyAt = Date.now();
    await courier.deliver(route, settings, preparer(route, settings, manner.narrowsAll));
  }
  gathering() {
    return Math.max(this.wokeAt + (this.manner.gatherMs ?? 0) - performance.now(), 0);
  }
};

// lib/sender/foreground.ts
function isDone2(sender, { oneAttempt }) {
  const { courier, request: request2 } = sender;
  if (!courier || request2 || !sender.isSettled()) return false;
  return !courier.hasWaiting() || courier.waitMs() > 0 && Boolean(oneAttempt || courier.failure?.lasting);
}
async function drain(route, settings, how, folder8 = route.folder) {
  const sender = new Sender({ ...route, folder: folder8 }, settings, { ...how, insists: true });
  try {
    for (let toClose = how.closeAll; Date.now() < how.deadline && !sender.settings.disabledBy; await sender.pause()) {
      await sender.step();
      if (toClose && sender.isSettled()) {
        await sender.step(true);
        toClose = false;
      }
      if (isDone2(sender, how)) break;
    }
  } finally {
    await sender.stop();
    const hasWork = !sender.isSettled() || sender.hasNewRecords() || sender.intake?.hasOpenWork() && !settings.sync;
    if (hasWork || allParcelsIn(route.folder).length > 0) ensureSender(route, settings);
  }
  return sender.isSettled() && sender.courier?.queue.waiting.length === 0;
}
async function deliverNow(routes, settings) {
  const how = { lagMs: -2 * SETTLE_MS, deadline: Date.now() + settings.timeoutMs, oneAttempt: true };
  await Promise.all(routes.map((route) => drain(route, settings, how)));
}

// lib/store/folders.ts
var FOLDERS = "coding_agent.folders";
var markOf = (place2) => fingerprint(comparable(place2)).slice(8);
function withParents(place2) {
  const parent = path.dirname(place2);
  return parent === place2 ? [place2] : [place2, ...withParents(parent)];
}
function folderAttributes({ localRepo }, folders) {
  const marksOf = (folder8) => [...new Set(aliasesOf(folder8).flatMap(withParents).map(markOf))].join();
  const known = localRepo ? folders.filter((folder8) => path.isAbsolute(folder8)) : [];
  return { [FOLDERS]: known.length > 0 ? known.map(marksOf) : void 0 };
}
function storedFolders(spans) {
  const folders = new Set(spans.flatMap(({ resource }) => resource[FOLDERS] ?? []));
  return [...folders].map((marks) => String(marks).split(","));
}
function leavesOutStored({ only, folders }) {
  const roots = folders?.flatMap((folder8) => [folder8, realPath(folder8)]).map(markOf);
  return (marks) => !roots || roots.some((root) => marks.includes(root)) !== only;
}
function findOnDisk(marks, home) {
  const isOnTheWay = (place2) => marks.includes(markOf(place2));
  const roots = IS_WINDOWS ? [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((drive) => `${drive}:\\`) : ["/"];
  const places = new Set([...roots, ...withParents(home)].filter(isOnTheWay));
  const refused = [];
  for (const place2 of places) {
    const names = attempt(() => fs.readdirSync(place2));
    if (names instanceof Error && !["ENOENT", "ENOTDIR"].includes(String(errorCode(names)))) refused.push(place2);
    const below = names instanceof Error ? [] : names.map((name2) => path.join(place2, name2));
    for (const next of below.filter(isOnTheWay)) places.add(next);
  }
  const found2 = [...places];
  const folder8 = found2.find((place2) => markOf(place2) === marks[0]);
  const isDeadEnd = (place2) => !found2.some((other) => other !== place2 && path.dirname(other) === place2);
  return { folder: folder8, places: found2, isUnlisted: !folder8 && (found2.length === 0 || refused.some(isDeadEnd)) };
}

// lib/hook/record.ts
function readCall3(app2, eventName, payload, env) {
  const names = Object.keys(app2.hooks);
  const named2 = eventName ?? text(payload[app2.eventField]) ?? (names.length === 1 ? names[0] : void 0);
  const hook = names.find((name2) => name2.toLowerCase() === named2?.toLowerCase());
  const read8 = hook && app2.hooks[hook];
  if (!read8) throw new Error(named2 ? `${app2.name} has no event "${word(named2) ?? "?"}"` : "the event is not named");
  return { app: app2, hook, report: { ...app2.envelope(payload, env, hook), events: read8(payload) } };
}
function toRecord({ app: app2, hook, report: report2 }, when, settings, privacy) {
  const { options, env, home } = settings;
  const [folder8 = ""] = report2.folders;
  const events = [...report2.events];
  if (folder8 && options.content.includes("repo")) {
    events.push({ type: "session", phase: "update", content: describeRepo(folder8, home) });
  }
  const files = options.transcripts ? report2.transcripts : void 0;
  const named2 = files?.[0]?.path ?? "";
  const untimed = named2 && options.allTranscripts ? app2.untimedTranscript : void 0;
  const folders = options.content.length > 0 ? report2.folders : void 0;
  return {
    ...when,
    app: app2.name,
    hook,
    session: report2.session,
    workspace: saltedFingerprint(folder8, privacy),
    copy: events.some(({ distinct }) => distinct) ? saltedFingerprint(process.argv[1], privacy) : void 0,
    maybeThread: report2.maybeThread,
    options,
    resource: report2.resource,
    transcripts: files && app2.transcript && { folder: app2.transcript.folder(env, home), files },
    untimed: untimed && { folder: untimed.folder(env, home), path: named2, folders },
    events: events.map((event) => toStored(event, privacy, report2.folders))
  };
}

// lib/hook/call.ts
function storeRecord(record, routes, localOnly = {}) {
  for (const { id: id2, destination, target, workFolder } of routes.filter((route) => !whyNotFor(record.app, route))) {
    const resource = { ...record.resource, ...target.resource, ...destination.staysLocal && localOnly };
    const own = { ...record, options: { ...record.options, route: id2 }, resource };
    if (destination.staysLocal && routes.length > 1) own.options.dumpFile = void 0;
    if (target.contentOffBy) {
      own.options.content = [];
      own.events = record.events.map((event) => ({ ...event, content: void 0 }));
    }
    writeRecord(workFolder, own);
  }
}
async function storeCall(call6, when, userSettings) {
  const { folders } = call6.report;
  const settings = narrowToWorkspace(userSettings, folders);
  const routes = settings.disabledBy ? [] : routesOf(settings, settings.problems);
  const events = routes.length > 0 ? call6.report.events.length : 0;
  if (events > 0) {
    openState(settings);
    const privacy = privacyRules(settings, settings.options, routes);
    const isStoredHere = routes.some(({ destination }) => destination.staysLocal);
    const place2 = isStoredHere ? { ...localRepoAttributes(settings, folders[0]), ...folderAttributes(settings.options, folders) } : {};
    storeRecord(toRecord(call6, when, settings, privacy), routes, place2);
    if (settings.sync) await deliverNow(routes, settings);
    else for (const route of routes) ensureSender(route, settings);
  }
  const skipped = settings.disabledBy ? "disabled" : routes.length === 0 ? "no-destination" : void 0;
  const fields2 = { app: call6.app.name, event: call6.hook, events, skipped, error: settings.problems[0] };
  log(settings.options.logFile, "hook", fields2);
}
function refuse2(settings, fields2, reason) {
  log(settings.options.logFile, "hook", { ...fields2, error: reason });
  if (settings.disabledBy || routesOf(settings).length === 0) return;
  writeHookProblem(settings, `${fields2.app} ${fields2.event ?? "hook"}: ${reason}`);
}

// lib/hook/payload.ts
var FIRST_BUFFER_BYTES = 64 * 1024;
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
  const start = bytes.indexOf("{");
  const json = start < 0 ? "" : bytes.subarray(start).toString();
  const refusal2 = pastLimit(json);
  if (refusal2) throw new Error(refusal2);
  try {
    return JSON.parse(json);
  } catch {
    return void 0;
  }
}
function readPayload() {
  attempt(stopStdinBlocking);
  let buffer = Buffer.allocUnsafeSlow(FIRST_BUFFER_BYTES);
  let length = 0;
  let waitedMs = 0;
  for (let read8 = readSome(buffer, 0); read8 !== 0; read8 = readSome(buffer, length)) {
    if (read8 === void 0) {
      const stepMs = Math.min(0.02 + waitedMs / 4, PAUSE_MS / 2);
      const early = waitedMs < PAUSE_MS && waitedMs + stepMs >= PAUSE_MS && parse(buffer.subarray(0, length));
      if (early) return early;
      if (waitedMs > GIVE_UP_MS) break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, stepMs);
      waitedMs += stepMs;
      continue;
    }
    waitedMs = 0;
    length += read8;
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
function callerOf(named2, payload) {
  const candidates = named2 ? [named2] : APPS;
  const host = candidates.map((app2) => app2.hostOf?.(payload, process.env)).find(Boolean);
  return host && host !== named2?.name ? findApp(host) : named2;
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
  const named2 = findApp(appName);
  if (!named2 && process.getBuiltinModule("node:tty").isatty(0)) return;
  const input = attempt(readPayload);
  if (!named2 && (!input || input instanceof Error)) return;
  const payload = input instanceof Error ? {} : object(input);
  const app2 = callerOf(named2, payload);
  if (app2?.answer) attempt(() => fs.writeSync(1, app2.answer));
  const ownName = payload[app2?.eventField ?? ""];
  const eventName = (app2 === named2 || !ownName) && !Number(args2[0]) ? args2[0] : void 0;
  const handle = async (settings) => {
    try {
      if (!named2) throw new Error("unknown app");
      if (input !== payload) throw input ?? new Error("the payload is empty");
      if (app2) await storeCall(readCall3(app2, eventName, payload, process.env), when, settings);
      else log(settings.options.logFile, "hook", { app: named2.name, skipped: "other-agent" });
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

// lib/commands/ui/terminal.ts
var COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };
var replaceUnsafe = (text2, replace) => text2.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, replace);
function printable(text2) {
  return replaceUnsafe(text2, (character) => /\s/.test(character) ? " " : "\uFFFD");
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
function showProgress(text2) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1B[K${printable(text2)}`);
}
function warn(message3) {
  process.stderr.write(`${message3.split("\n").map(printable).join("\n")}
`);
}
function printJson(value) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(replaceUnsafe(JSON.stringify(value), escape));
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

// lib/commands/view/format.ts
var UNKNOWN = "\u2013";
var count2 = (value = 0) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");
var plural = (value = 0, noun) => `${count2(value)} ${noun}${value === 1 ? "" : "s"}`;
function duration(ms) {
  if (ms === void 0) return UNKNOWN;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59950) return `${(ms / 1e3).toFixed(1)} s`;
  const seconds = Math.round(ms / 1e3);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${count2(Math.floor(minutes / 60))}h ${minutes % 60}m`;
}
function tokens(value) {
  if (value === void 0) return UNKNOWN;
  const power = [999.5, 999950, 99995e4].filter((limit) => value >= limit).length;
  return power ? (value / 1e3 ** power).toFixed(1) + " kMB"[power] : String(Math.round(value));
}
function share(part, whole2) {
  if (part === void 0 || !whole2) return UNKNOWN;
  const percent = 100 * part / whole2;
  if (part > 0 && percent < 0.1) return "<0.1%";
  return part < whole2 && percent > 99.9 ? ">99.9%" : `${percent.toFixed(percent % 100 && (percent < 10 || percent > 99) ? 1 : 0)}%`;
}
function cost2({ costUsd, estimatedUsd }) {
  if (costUsd === void 0) return UNKNOWN;
  const figure = costUsd >= 99.995 ? count2(Math.round(costUsd)) : costUsd.toFixed(2);
  return (estimatedUsd === void 0 ? "" : "~") + (costUsd > 0 && costUsd < 5e-3 ? "<$0.01" : `$${figure}`);
}
function time2(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 6e4).toISOString().slice(0, 16).replace("T", " ");
}
function timeUses(totals) {
  return [
    ["Model", totals.modelMs],
    ["Tools", totals.toolMs],
    ["Unattributed", totals.unattributedMs],
    ["Waiting for approval", totals.approvalMs],
    ["Waiting for a prompt", totals.betweenTurnsMs]
  ];
}

// lib/commands/deliver.ts
var DEFAULT_TIMEOUT_SECONDS = 30;
var SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
var queuesByOtherWays = (route) => queuesOf(route).filter((folder8) => !isSameWay(route, folder8));
async function waitForSenders(folders, how, retriesUntil = 0) {
  const isGettingThrough = ({ queued, senderPid, failure }) => queued > 0 && senderPid !== void 0 && (!failure || failure.retryAt < retriesUntil);
  while (Date.now() < how.deadline && folders.map(summariseFolder).some(isGettingThrough)) await sleep(50);
}
async function drainAccount(route, settings, how, adopt) {
  const others = () => routeFolders(settings).filter(
    (folder8) => isSameKind(route, path.basename(folder8)) && folder8 !== route.folder && folder8 !== route.workFolder
  );
  if (adopt && !route.dryRun) how.adopts = others();
  let drained = await drain(route, settings, how);
  await waitForSenders(others(), how);
  how.closeAll = false;
  for (const folder8 of queuesOf(route).slice(1)) {
    if (!isSameWay(route, folder8) || allParcelsIn(folder8).length === 0) continue;
    drained = await drain(route, settings, how, folder8) && drained;
  }
  return drained;
}
function whatRemains(route, drained) {
  const { name: name2 } = route.destination;
  const { queued, refused, failure, lastError } = summarise2(route);
  const isRecent = lastError && Date.now() - lastError.at < 5e3;
  const cause = failure?.message ?? (isRecent ? lastError.message : "out of time; try a longer --timeout");
  const left = queued > 0 ? `${plural(queued, "span")} still queued` : "events still being traced";
  return texts(
    !drained && `${name2}: ${left} (${cause})`,
    refused > 0 && `${name2}: ${plural(refused, "span")} refused by the backend and kept (${lastError?.message})`
  );
}
function handOver(routes, settings, signal) {
  for (const route of routes) ensureSender(route, settings);
  process.removeAllListeners(signal).kill(process.pid, signal);
}
async function deliver(routes, settings, flags = {}, awaitsOthers = false) {
  const seconds = Number(flags.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0)) throw new Error("--timeout must be a number of seconds above 0");
  if (routes.length > 0) openState(settings);
  const how = {
    lagMs: SETTLE_MS,
    narrowsAll: true,
    deadline: Date.now() + seconds * 1e3,
    closeAll: flags.all === true,
    offersSetAside: true
  };
  const drains = routes.map((route) => ({ route, how: { ...how } }));
  let interruption;
  const interrupt = (signal) => {
    if (interruption) handOver(routes, settings, signal);
    interruption = signal;
    for (const each of drains) each.how.deadline = 0;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const remains = await Promise.all(
    drains.map(async ({ route, how: how2 }) => {
      const drained = await drainAccount(route, settings, how2, flags.adopt === true);
      if (drained && awaitsOthers) await waitForSenders(queuesByOtherWays(route), how2, how2.deadline);
      return whatRemains(route, drained);
    })
  );
  if (interruption) handOver(routes, settings, interruption);
  for (const signal of SIGNALS) process.off(signal, interrupt);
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

// lib/commands/view/filter.ts
var LABELS = {
  app: "(unknown)",
  repo: "(unknown)",
  branch: "(unknown)",
  model: "(unknown)",
  tool: "(none)",
  mcp: "(none)",
  skill: "(none)",
  subagent: "(main agent)"
};
var MINUTES = { M: 1, H: 60, D: 24 * 60, W: 7 * 24 * 60 };
function nameOf4(label2, summary, labels) {
  if (label2 === "app") return summary.app;
  return labels[label2] ?? (label2 === "repo" || label2 === "branch" ? summary[label2] : void 0) ?? LABELS[label2];
}
function parseTime(value, bound) {
  const when = value.trim().toUpperCase();
  const dayHours = bound === "until" ? 24 : 0;
  if (when === "TODAY") return (/* @__PURE__ */ new Date()).setHours(dayHours, 0, 0, 0);
  const [, amount2, unit = ""] = /^(\d+) ?([MHDW])$/.exec(when) ?? [];
  if (amount2) return Math.max(Date.now() - Number(amount2) * Number(MINUTES[unit]) * 6e4, 0);
  const [, day = "", clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(when) ?? [];
  const time3 = clock ? Date.parse(`${day}T${clock}`) : (/* @__PURE__ */ new Date(`${day}T12:00`)).setHours(dayHours);
  if (day && !Number.isNaN(time3) && new Date(day).toISOString().startsWith(day)) return time3;
  throw new Error(`--${bound} must be a date such as 2026-03-01, today, or a time ago such as 90m, 12h, 7d or 4w`);
}
function parseFilter(options) {
  const filter = options.failed ? { failed: true } : {};
  for (const name2 of [...Object.keys(LABELS), "search"]) {
    if (options[name2]) filter[name2] = String(options[name2]);
  }
  for (const bound of ["since", "until"]) {
    if (options[bound] !== void 0) filter[bound] = parseTime(String(options[bound]), bound);
  }
  if (Number(filter.since) >= Number(filter.until)) throw new Error("--until must be later than --since");
  return filter;
}
function namesOf(label2, summaries) {
  const names = /* @__PURE__ */ new Set();
  for (const summary of summaries) for (const fact of summary.facts) names.add(nameOf4(label2, summary, fact));
  return names;
}
function namesMeant(value, known) {
  const asked = known.has(value) ? [value] : value.split(",").map((name2) => name2.trim());
  const alike = (name2) => [...known].filter((other) => other.toLowerCase() === name2.toLowerCase());
  return new Set(asked.flatMap((name2) => known.has(name2) ? name2 : alike(name2)));
}
function matcherOf(filter, all) {
  const { since = 0, until = Infinity, failed: failed3 } = filter;
  const wanted = Object.keys(LABELS).flatMap((label2) => {
    const value = filter[label2];
    return value ? { label: label2, names: namesMeant(value, namesOf(label2, all)) } : [];
  });
  return (summary, work, end) => end >= since && end < until && (!failed3 || work.failed === true) && wanted.every(({ label: label2, names }) => names.has(nameOf4(label2, summary, work)));
}
var wordsOf = (search = "") => search.toLowerCase().match(/\S+/g) ?? [];
function hasWords(summary, words) {
  const { app: app2, id: id2, repo, branch, title, text: text2, facts } = summary;
  const names = new Set(
    facts.flatMap((fact) => [fact.repo, fact.branch, fact.model, fact.tool, fact.skill, fact.subagent])
  );
  const searched = [app2, id2, repo, branch, title, ...names, text2].join("\n").toLowerCase();
  return words.every((word3) => searched.includes(word3));
}
function applyFilter(all, filter) {
  if (Object.keys(filter).length === 0) return all;
  const matches = matcherOf(filter, all);
  const words = wordsOf(filter.search);
  return all.flatMap((summary) => {
    const facts = summary.facts.filter((fact) => matches(summary, fact, fact.at));
    return facts.length > 0 && (words.length === 0 || hasWords(summary, words)) ? { ...summary, facts } : [];
  });
}

// lib/commands/ui/command.ts
function parseCommandLine(command, args2) {
  const options = { help: { type: "boolean", short: "h" } };
  for (const [name2, { value }] of Object.entries(command.flags)) options[name2] = { type: value ? "string" : "boolean" };
  const { parseArgs } = process.getBuiltinModule("node:util");
  const { positionals, values } = parseArgs({ args: args2, options, allowPositionals: true });
  return { words: positionals, flags: values };
}
function readNamed(file, read8) {
  try {
    return read8();
  } catch (error) {
    const reason = errorCode(error) === "ENOENT" ? "no such file" : errorMessage(error);
    throw new Error(`cannot read ${file}: ${reason}`, { cause: error });
  }
}

// lib/commands/view/open-work.ts
var localRoute = (settings) => routesOf(settings).find(({ destination }) => destination.staysLocal);
function liveSessions(route) {
  const sessions = openWorkIn(route.workFolder).map((batch) => {
    const spans = spansIn(otlpRequest([batch], route.destination));
    const activeAt = extentOf(spans).end;
    if (spans.length > 1 && Date.now() - activeAt < AWAY_MS) {
      for (const span of spans) if (span.attributes[OPEN]) span.end = Math.max(span.end, Date.now());
    }
    return { app: batch.app, id: batch.session, spans, activeAt };
  });
  return sessions.sort((a, b) => b.activeAt - a.activeAt);
}
function withLiveSpans(stored, live) {
  return [...new Map([...stored, ...live?.spans ?? []].map((span) => [span.spanId, span])).values()];
}

// lib/commands/view/sources.ts
function fromFile(file, settings) {
  const { sessions, damaged } = readNamed(file, () => {
    if (!fs.statSync(file).isFile()) throw new Error("not a regular file");
    return readSessions(file);
  });
  if (sessions.length === 0 && damaged.length > 0) {
    throw new Error(`${file} is not OTLP JSON Lines in UTF-8. For a recording of hook calls, use replay.`);
  }
  const price = pricer(settings.options.pricesFile);
  return {
    all: sessions.map((session2) => summarise(session2, price)),
    damage: damageIn(file, damaged),
    whyEmpty: `${file} holds no spans.`,
    read: ({ app: app2, id: id2 }) => sessions.find((session2) => session2.app === app2 && session2.id === id2)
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
  return `${importOr} set FI_HOOK_DESTINATION=${names},local in ${sourceName(source)}.`;
}
function fromStore(settings) {
  const folder8 = storeFolder(settings);
  keepDays(settings);
  const { summaries, problems } = readSummaries(folder8, settings);
  const advice = summaries.length === 0 ? howToFill(settings) : "";
  return {
    all: summaries,
    damage: problems,
    whyEmpty: `No sessions are stored in ${folder8}. ${advice}`,
    read: ({ app: app2, id: id2 }) => ({ app: app2, id: id2, spans: storedSpans(folder8, app2, id2) })
  };
}
function withRunningWork(source, settings) {
  const route = localRoute(settings);
  const price = pricer(settings.options.pricesFile);
  const running2 = (route ? liveSessions(route) : []).filter(({ spans }) => spans.length > 1);
  const liveOf = ({ app: app2, id: id2 }) => running2.find((one2) => one2.app === app2 && one2.id === id2);
  const read8 = (named2) => ({
    ...named2,
    spans: withLiveSpans(source.read(named2).spans, liveOf(named2))
  });
  const current = running2.map(read8).map((session2) => summarise(session2, price));
  return { ...source, read: read8, all: [...current, ...source.all.filter((summary) => !liveOf(summary))] };
}

// lib/commands/view/selection.ts
var NAMES_SHOWN = 10;
var FILTER_FLAGS = {
  since: { value: "WHEN", help: "Only work since a date (2026-03-01), today, or a time ago (90m, 12h, 7d, 4w)" },
  until: { value: "WHEN", help: "Only work up to then. A date takes in its whole day" },
  app: { value: "APP", help: "Only this app. This and the next seven take a comma list" },
  repo: { value: "NAME", help: "Only work in this repository" },
  branch: { value: "NAME", help: "Only work on this branch" },
  model: { value: "NAME", help: "Only calls to this model, and the work that it asked for" },
  tool: { value: "NAME", help: "Only calls to this tool" },
  mcp: { value: "NAME", help: "Only calls to this MCP server's tools" },
  skill: { value: "NAME", help: "Only work under this skill" },
  subagent: { value: "NAME", help: "Only work by this kind of subagent" },
  failed: { help: "Only work that failed" },
  search: { value: "WORDS", help: "Only sessions with all these words in a name, title, prompt, task or error" }
};
var SELECTION_FLAGS = {
  ...FILTER_FLAGS,
  file: { value: "FILE", help: "Read a dump file (FI_HOOK_DUMP_FILE) instead of the local store" }
};
function oneSession(summaries, named2) {
  if (named2.toLowerCase() === "last") return summaries.slice(0, 1);
  const exact = summaries.filter(({ id: id2 }) => id2 === named2);
  const found2 = exact[0] ? exact : summaries.filter(({ id: id2 }) => id2.toLowerCase().startsWith(named2.toLowerCase()));
  if (found2.length === 1) return found2;
  if (found2.length === 0) throw new Error(`no session's id starts with "${named2}". Run show to list them.`);
  const some = found2.slice(0, 5).map(({ app: app2, id: id2 }) => `
  ${app2} ${id2}`);
  throw new Error(`"${named2}" matches ${found2.length} sessions. Give more of the id, or --app:${some.join("")}`);
}
function whyNoMatch(all, filter) {
  const labels = Object.keys(LABELS);
  const label2 = labels.find((one2) => applyFilter(all, { [one2]: filter[one2] }).length === 0) ?? "app";
  const names = [...namesOf(label2, all)];
  const known = names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? " and others" : "");
  const what = label2 === "app" ? `sessions of ${known}` : `these for --${label2}: ${known}`;
  return `No session matches. There are ${what}, up to ${time2(all[0]?.end ?? 0)}.`;
}
function select([named2, extra], flags, settings, { storedOnly = false } = {}) {
  if (extra !== void 0) throw new Error("name one session at most. See --help.");
  const filter = parseFilter(flags);
  const { since = 0, until = Infinity, search } = filter;
  const { pricesFile } = settings.options;
  const prices = pricesFile && readPrices(pricesFile);
  const price = pricer(pricesFile);
  let source = flags.file === void 0 ? fromStore(settings) : fromFile(String(flags.file), settings);
  if (named2 !== void 0 && flags.file === void 0 && !storedOnly) source = withRunningWork(source, settings);
  const work = (summary) => workOf2(source.read(summary), price);
  const cuts = [since, until].filter((bound) => bound % SLICE_MS > 0);
  const isCut = ({ start, end }) => cuts.some((bound) => start < bound && bound <= end);
  const all = source.all.map((summary) => isCut(summary) ? summaryOf(summary, work(summary), cuts) : summary).sort((a, b) => b.end - a.end);
  for (const summary of search ? all : []) {
    if (summary.end >= since && summary.start < until) summary.text = searchTextOf(work(summary));
  }
  let sessions = applyFilter(all, filter);
  if (named2 !== void 0 && sessions.length > 0) sessions = oneSession(sessions, named2);
  const partial = sessions.filter(({ start, end }) => start < since || end >= until).length;
  return {
    filter,
    sessions,
    all,
    problems: [
      ...flags.file ? [] : settings.problems,
      ...typeof prices === "string" ? [prices] : [],
      ...source.damage
    ],
    damage: source.damage,
    whyEmpty: all[0] && !sessions[0] ? whyNoMatch(all, filter) : source.whyEmpty,
    caveats: partial ? [`Of ${plural(partial, "session")} that ran outside this period, only the work in it is counted.`] : [],
    workOf: work
  };
}

// lib/commands/export/rules.ts
var REASONS = {
  sent: "already sent",
  imported: "from import, when tracing may have been off (--imported sends them)",
  running: "in turns that are still running",
  folder: "in folders that a folder list leaves out",
  workspace: "in folders that a .fi-hook.env leaves out",
  unlisted: "in folders that cannot be searched for a .fi-hook.env (--unknown-folders sends them)",
  unknownFolder: "in unknown folders, which your folder list may leave out (--unknown-folders sends them)",
  policy: "in unknown folders, which the policy's folder list may leave out"
};
function listReason(folders, { options, policy }, flags) {
  const tests = (options.folderLists ?? []).map(leavesOutStored);
  if (tests.length === 0) return void 0;
  if (folders.length > 0) return tests.some((isLeftOut) => folders.some(isLeftOut)) ? "folder" : void 0;
  if (policy?.values.FI_HOOK_ONLY_PATHS || policy?.values.FI_HOOK_EXCLUDE_PATHS) return "policy";
  return flags["unknown-folders"] ? void 0 : "unknownFolder";
}
function rulesIn(folders, route, settings, flags) {
  const found2 = folders.map((marks) => findOnDisk(marks, settings.home));
  const deepestFirst = found2.flatMap(({ places }) => places).sort((a, b) => b.length - a.length);
  const here = workspaceFiles(deepestFirst).reduceRight(narrowByFile, settings);
  const options = withoutTraceContext(here.options);
  if (route.target.contentOffBy) options.content = [];
  const isUnlisted = found2.some(({ isUnlisted: isUnlisted2 }) => isUnlisted2) && !flags["unknown-folders"];
  const barsTranscripts = settings.options.transcripts && !options.transcripts;
  return {
    target: {
      options,
      privacy: privacyRules(here, options, [route]),
      workspace: found2.flatMap(({ folder: folder8 }) => folder8 ?? []),
      fixedLabels: readLabels(settings.sources.only((source) => source === settings.policy)),
      scope: options.scope ?? route.destination.scope,
      resource: route.target.resource
    },
    keepsAll: here.disabledBy ? "workspace" : listReason(folders, settings, flags) ?? (isUnlisted ? "unlisted" : void 0),
    keepsImported: barsTranscripts ? "workspace" : flags.imported ? void 0 : "imported"
  };
}
function sessionRules(route, settings, flags) {
  const known = /* @__PURE__ */ new Map();
  return (spans) => {
    const folders = storedFolders(spans);
    return entryOf(known, folders.join(" "), () => rulesIn(folders, route, settings, flags));
  };
}

// lib/commands/export/plan.ts
function splitIntoTrees(rows) {
  const trees = [];
  let topDepth = 0;
  for (const row of rows) {
    if (row.depth === 0) topDepth = scopeOf(row.span) === "session" ? 1 : 0;
    if (row.depth === topDepth) trees.push([row]);
    else if (row.depth > topDepth) trees.at(-1)?.push(row);
  }
  return trees;
}
function planner({ filter, all, workOf: workOf3 }, route, settings, flags, drainedAt) {
  const matches = matcherOf(filter, all);
  const live = new Set(openWorkIn(route.workFolder).flatMap(({ spans }) => spans.map(({ spanId }) => spanId)));
  const sentOf = alreadySent(route);
  const rulesFor = sessionRules(route, settings, flags);
  return (summary) => {
    const { app: app2, id: id2 } = summary;
    const rows = workOf3(summary);
    const root = rows.find(({ span }) => scopeOf(span) === "session");
    const { target, keepsAll, keepsImported } = rulesFor(rows.map(({ span }) => span));
    const plan = { app: app2, id: id2, root, target, trees: [], isWhole: true, leftOut: {} };
    const isSent = sentOf(app2, id2);
    for (const tree of splitIntoTrees(rows)) {
      const [{ span: top }] = tree;
      const { end } = extentOf(tree.map(({ span }) => span));
      const mayGoOn2 = drainedAt - end < IDLE_MS && tree.some(({ span }) => span.attributes[OPEN]);
      const isRunning = mayGoOn2 || live.has(top.spanId) || end > drainedAt && end <= Date.now();
      const isChosen = tree.some(({ span, labels }) => matches(summary, labels, span.end));
      const [allowed, missing] = [[], []];
      for (const row of isChosen ? tree.filter(({ span }) => !span.attributes[OPEN]) : []) {
        const asImported = row.span.resource["coding_agent.imported"] ? keepsImported : void 0;
        const kept2 = keepsAll ?? asImported ?? (isRunning ? "running" : void 0);
        const reason = isSent(row.span) ? "sent" : kept2;
        if (!kept2) allowed.push(row);
        if (reason) plan.leftOut[reason] = (plan.leftOut[reason] ?? 0) + 1;
        else missing.push(row);
      }
      plan.isWhole &&= allowed.length === tree.length;
      if (missing.length > 0) plan.trees.push({ top, allowed, missing });
    }
    return plan;
  };
}

// lib/commands/export/spans.ts
var ESTIMATED = "coding_agent.cost.estimated";
var NOT_PASSED_ON = /^(service|deployment|telemetry|vcs)\.|^project_|^coding_agent\.(content_captured|spans_dropped|folders)$/;
function without(attributes2, isDropped) {
  return Object.fromEntries(Object.entries(attributes2).filter(([key]) => !isDropped(key)));
}
function labelsOf2({ attributes: attributes2, resource }, app2, today) {
  const { "tag.tags": tags, metadata } = attributes2;
  return {
    project: resource.project_name !== app2 && text(resource.project_name) || today.project,
    user: text(attributes2["user.id"]) ?? today.user,
    tags: Array.isArray(tags) ? tags : today.tags,
    metadata: metadata ? object(unwrap(metadata)) : today.metadata,
    environment: text(resource["deployment.environment.name"]) ?? today.environment,
    release: text(resource["service.version"]) ?? today.release
  };
}
function allowedContent(span, { privacy, workspace }) {
  const content = storedContent(span, privacy.kinds);
  if (!content) return void 0;
  const isHidden = (input, shown) => privacy.namesHiddenPath({ workspace, asked: unwrap(input), shown });
  const { toolInput = span.attributes["input.value"], ...bodies } = content;
  if (scopeOf(span) === "tool" && isHidden(toolInput, Object.values(bodies))) return void 0;
  if (content.toolCalls && isHidden(content.toolCalls)) delete content.toolCalls;
  return content;
}
function contentOf({ span, labels }, target) {
  const { kinds, redact } = target.privacy;
  const isDescribed = scopeOf(span) === "turn" || scopeOf(span) === "session";
  const repo = isDescribed ? { repoName: labels.repo, repoBranch: labels.branch } : {};
  const content = keepKinds({ ...repo, ...allowedContent(span, target) }, kinds);
  return content && Object.fromEntries(Object.entries(content).map(([slot, value]) => [slot, redact(value)]));
}
function usageIn3({ span, own }) {
  const usage2 = callOf5(span)?.usage ?? (own.outputTokens === void 0 ? void 0 : { output: own.outputTokens });
  return usage2 && own.callsWithPartialOutput ? { ...usage2, output: void 0 } : usage2;
}
function spanOf(row, batch, target) {
  const { traceId, spanId, parentSpanId, link: link2, name: name2, start, end, failed: failed3, succeeded, attributes: attributes2 } = row.span;
  const span = {
    ...{ traceId, spanId, parentSpanId, link: link2, name: name2, start, end },
    type: scopeOf(row.span),
    status: failed3 ? "error" : attributes2["coding_agent.aborted"] ? "aborted" : succeeded ? "ok" : void 0,
    errorType: text(attributes2["error.type"]),
    turnId: text(attributes2["coding_agent.turn.id"]),
    model: modelOf2(row.span),
    provider: text(attributes2["gen_ai.provider.name"]),
    usage: usageIn3(row),
    costUsd: row.own.costUsd,
    attributes: {},
    content: contentOf(row, target)
  };
  const dialectKeys = local_default.dialect.attributes(span, batch);
  span.attributes = without(attributes2, (key) => Object.hasOwn(dialectKeys, key) || isContentKey(key));
  span.attributes[ESTIMATED] = row.own.estimatedUsd === void 0 ? void 0 : true;
  if (attributes2["gen_ai.operation.name"] === "retrieval") span.attributes["gen_ai.operation.name"] = "retrieval";
  return span;
}
function addTotals(turn2, rows) {
  for (const usage2 of rows.map(usageIn3)) {
    for (const [key, tokens2] of Object.entries(usage2 ?? {})) {
      if (tokens2 !== void 0) (turn2.usage ??= {})[key] = (turn2.usage[key] ?? 0) + tokens2;
    }
  }
  const priced = rows.map(({ own }) => own).filter(({ costUsd }) => costUsd !== void 0);
  if (priced.length === 0 || rows.some(({ own }) => own.callsWithoutPrice)) return;
  turn2.costUsd = priced.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
  turn2.attributes[ESTIMATED] = priced.some(({ estimatedUsd }) => estimatedUsd !== void 0) || void 0;
}
function detach(spans, top, root, { app: app2, session: session2 }) {
  const id2 = scopeOf(top) === "turn" && text(top.attributes["coding_agent.turn.id"]) || top.spanId;
  const [usual, own] = [hashOf2("trace", app2, session2), hashOf2("trace", app2, session2, id2)];
  for (const span of spans) {
    if (usual.startsWith(span.traceId)) span.traceId = own.slice(0, 32);
    if (span.parentSpanId === root.spanId) Object.assign(span, { parentSpanId: root.parentSpanId, link: root.link });
  }
}
function emptyBatch({ app: app2, id: id2, root, target }, first) {
  const { options, scope, fixedLabels } = target;
  return {
    app: app2,
    session: id2,
    scope: root ? scope : "turn",
    options: { ...options, labels: assignKnown(labelsOf2(first, app2, options.labels), fixedLabels) },
    resource: { ...without(first.resource, (key) => NOT_PASSED_ON.test(key)), ...target.resource },
    spans: []
  };
}
function treeBatch(session2, { top, allowed, missing }) {
  const batch = emptyBatch(session2, missing[0]?.span ?? top);
  batch.spans = missing.map((row) => spanOf(row, batch, session2.target));
  const turn2 = batch.spans.find(({ type }) => type === "turn");
  if (turn2) addTotals(turn2, allowed);
  for (const span of batch.spans) if (turn2 && span.type === "llm") span.inTurnTotal = true;
  if (session2.root && batch.scope === "turn") detach(batch.spans, top, session2.root.span, batch);
  return batch;
}
function rootBatch(session2, root, isWhole2) {
  const batch = emptyBatch(session2, root.span);
  const span = spanOf(root, batch, session2.target);
  return { ...batch, spans: [isWhole2 ? span : { ...span, content: keepKinds(span.content, ["repo"]) }] };
}

// lib/commands/export/index.ts
var SLICE_SPANS = 2e3;
function routeTo2(name2) {
  const backends = destinationNames.filter((one2) => !findDestination(one2)?.staysLocal);
  if (!backends.includes(name2)) throw new Error(`--to must be one of ${backends.join(", ")}`);
  const settings = loadSettings({ ...process.env, FI_HOOK_DESTINATION: name2 });
  const route = usableRoutes(settings).find(({ destination }) => destination.name === name2);
  if (!route) throw new Error(`${name2} is not among the destinations in ${settings.policy?.file}`);
  return { route, settings };
}
var sendsRoot = ({ root, trees, target }) => !!root && !!trees[0] && target.scope === "session";
function survey(sessions, planOf) {
  const found2 = { sessions: [], spans: 0, kinds: /* @__PURE__ */ new Set(), leftOut: {} };
  for (const [index, summary] of sessions.entries()) {
    showProgress(`Reading session ${index + 1} of ${sessions.length}`);
    const plan = planOf(summary);
    if (plan.trees.length > 0) {
      found2.sessions.push(summary);
      for (const kind of plan.target.privacy.kinds) found2.kinds.add(kind);
    }
    found2.spans += plan.trees.reduce((sum, { missing }) => sum + missing.length, Number(sendsRoot(plan)));
    for (const [reason, spans] of Object.entries(plan.leftOut)) {
      found2.leftOut[reason] = (found2.leftOut[reason] ?? 0) + spans;
    }
  }
  showProgress("");
  return found2;
}
function surveyLines({ sessions, spans, kinds, leftOut }, { destination, target }) {
  const reasons = Object.entries(leftOut).map(
    ([reason, amount2]) => `Left out: ${plural(amount2, "span")} ${REASONS[reason]}.`
  );
  if (spans === 0) return [...reasons, `Nothing to send to ${destination.name}.`];
  const host = URL.canParse(target.endpoint) && new URL(target.endpoint).host;
  const days = [sessions[0]?.start, sessions.reduce((last, { end }) => Math.max(last, end), 0)].map(
    (at = 0) => time2(at).slice(0, 10)
  );
  return [
    `To send to ${destination.name}${host ? ` at ${host}` : ""}: ${plural(spans, "span")} of ${plural(sessions.length, "session")}, ${[...new Set(days)].join(" to ")}.`,
    `Content: ${[...kinds].join(", ") || "none"}.`,
    `From these repositories: ${[...namesOf("repo", sessions)].sort().join(", ")}.`,
    ...reasons
  ];
}
function* batchesOf(sessions, planOf) {
  for (const summary of sessions) {
    const plan = planOf(summary);
    if (plan.root && sendsRoot(plan)) yield rootBatch(plan, plan.root, plan.isWhole);
    for (const tree of plan.trees) yield treeBatch(plan, tree);
  }
}
async function emptyQueue(route, settings, { timeout }) {
  const remaining = await deliver([route], settings, { timeout });
  if (remaining.length <= Math.min(summarise2(route).refused, 1)) return remaining;
  showProgress("");
  throw new Error(`${remaining.join("\n")}
Nothing is lost. Run export again to go on from here.`);
}
async function exportTo(route, settings, named2, flags) {
  const selection = select(named2, flags, settings, { storedOnly: true });
  selection.problems.forEach(warn);
  if (selection.sessions.length === 0) throw new Error(selection.whyEmpty);
  const refusals = selection.sessions.flatMap(({ app: app2 }) => whyNotFor(app2, route) ?? []);
  for (const refusal2 of new Set(refusals)) say(`Left out: ${refusal2}.`);
  const sessions = selection.sessions.filter(({ app: app2 }) => !whyNotFor(app2, route)).sort((a, b) => a.start - b.start);
  const drainedAt = Date.now();
  await emptyQueue(route, settings, flags);
  const planOf = planner(selection, route, settings, flags, drainedAt);
  const found2 = survey(sessions, planOf);
  say(...surveyLines(found2, route));
  if (found2.spans === 0) return 0;
  const answer = flags.yes ? "yes" : await ask("Send them? [y/N] ");
  if (answer === void 0) throw new Error("nothing was sent. There is no terminal to ask on, so add --yes.");
  if (!/^y(es)?$/i.test(answer)) throw new Error("nothing was sent.");
  let slice = [];
  let [queued, sent] = [0, 0];
  const sendSlice = () => {
    showProgress(`Sending: ${count2(sent)} of ${plural(found2.spans, "span")}`);
    enqueue(route, combine(slice));
    [slice, sent] = [[], queued];
    return emptyQueue(route, settings, flags);
  };
  for (const batch of batchesOf(found2.sessions, planOf)) {
    slice.push(batch);
    queued += batch.spans.length;
    if (queued - sent >= SLICE_SPANS) await sendSlice();
  }
  const remaining = await sendSlice();
  showProgress("");
  remaining.forEach(warn);
  if (remaining.length > 0) return 1;
  say(route.dryRun ? `Dry run: ${plural(sent, "span")} would have been sent.` : `Sent ${plural(sent, "span")}.`);
  return 0;
}
var exportCommand = {
  usage: "--to DESTINATION [SESSION]",
  summary: "Send stored sessions to a backend that does not have them yet",
  flags: {
    to: { value: "DESTINATION", help: "The backend. Its keys are read as for live tracing" },
    ...FILTER_FLAGS,
    imported: { help: "Also send what import stored" },
    "unknown-folders": { help: "Also send sessions whose folder the store does not know, despite your folder lists" },
    yes: { help: "Do not ask first" },
    timeout: { value: "SECONDS", help: `Give up when ${SLICE_SPANS} spans take longer than this` }
  },
  async run(named2, flags) {
    const { route, settings } = routeTo2(String(flags.to).trim().toLowerCase());
    openState(settings);
    const lock = new Lock(path.join(settings.stateFolder, "export"));
    if (!await lock.acquire()) throw new Error("another export is running. Try again when it has ended.");
    try {
      return await exportTo(route, settings, named2, flags);
    } finally {
      lock.release();
    }
  }
};

// lib/commands/install/agents.ts
var PROJECT_FOLDER = ".fi-hook";
var installCommand = ({ app: app2, root, managed }) => `install ${app2.name}${managed ? " --managed --print" : root ? " --project" : ""}`;
function agentsOf(settings, names = []) {
  const { env, home } = settings;
  const agents = APPS.flatMap((app2) => app2.setup ? { app: app2, setup: app2.setup(env, home), settings } : []);
  if (names.length === 0) return agents;
  return [...new Set(names.map((name2) => name2.toLowerCase()))].map((name2) => {
    const agent = agents.find(({ app: app2 }) => app2.name === name2);
    if (!agent) throw new Error(`"${name2}" is not an app with hooks to install. Choose from: ${namesOf2(agents)}.`);
    return agent;
  });
}
var namesOf2 = (agents) => agents.map(({ app: app2 }) => app2.name).join(", ");
var isOnMachine = ({ setup: setup9 }) => fs.existsSync(setup9.folder);
function projectRoot({ home }) {
  const realHome = fs.existsSync(home) ? fs.realpathSync(home) : home;
  for (let folder8 = process.cwd(); ; folder8 = path.dirname(folder8)) {
    if (folder8 === realHome || folder8 === path.dirname(folder8)) break;
    if (fs.existsSync(path.join(folder8, ".git"))) return folder8;
  }
  return process.cwd() === realHome ? void 0 : process.cwd();
}
function siteOf(agent, root) {
  const { setup: setup9, settings } = agent;
  return root ? { ...agent, root, file: path.join(root, setup9.projectFile), scriptFolder: path.join(root, PROJECT_FOLDER) } : { ...agent, file: path.resolve(setup9.userFile), scriptFolder: settings.dataFolder };
}
function sitesOf(agents, inProject) {
  return agents.map((agent) => {
    const root = inProject ? projectRoot(agent.settings) : void 0;
    if (inProject && !root) throw new Error("--project is for a repository. Run it in one, not in the home folder.");
    return siteOf(agent, root);
  });
}
function noticesOf({ app: app2, setup: setup9, settings }, managed = false) {
  const folder8 = settings.options.transcripts && !app2.transcript?.importOnly && app2.transcript?.folder(settings.env, settings.home);
  const reading = `Its transcripts in ${folder8} are read for tokens and failures. FI_HOOK_TRANSCRIPTS=0 stops that.`;
  return texts(folder8 && reading, !managed && setup9.notice);
}

// lib/commands/install/shell-words.ts
var shQuote = (text2) => `'${text2.replace(/['\\]/g, "'\\$&'")}'`;
var isPortable = (file) => !/[`"\u201c-\u201e]|\$[^/\\]|%.*%/.test(file);
function portableQuote(file) {
  const slashed = file.replaceAll("\\", "/");
  return /^[\w:./-]+$/.test(slashed) ? slashed : slashed.replace(/^(\w:)?(.*)/, '$1"$2"');
}
function wordsOf2(command) {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\();])+/g) ?? []).map(
    (word3) => word3.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, "$1$2$3")
  );
  return words.flatMap((word3, index) => words[index - 1] === "-c" ? wordsOf2(word3) : word3);
}

// lib/commands/install/script.ts
var SCRIPT = "emit.js";
var LAUNCHER = "handoff.sh";
var CMD_LAUNCHER = "emit.cmd";
var CMD_LAUNCHER_TEXT = `@rem Written by hook-to-otlp. cmd.exe would run a node.cmd or node.js in the working folder in place of Node.
@setlocal
@for %%n in (node.cmd node.exe) do @if not "%%~$PATH:n"=="" set "fi_node=%%~$PATH:n"
@"%fi_node%" "%~dp0${SCRIPT}" %*
@exit /b 0
`;
var ownScript = () => fs.readFileSync(process.argv[1] ?? "", "utf8");
var nodeFolder = (settings) => path.join(settings.dataFolder, "node-link");
function versionIn(folder8) {
  const file = path.join(folder8, SCRIPT);
  return fs.existsSync(file) ? /^var version = "([\w.+-]+)"/m.exec(fs.readFileSync(file, "utf8"))?.[1] : void 0;
}
function launcherText(agents) {
  const answers = agents.filter(({ app: app2 }) => app2.answer).map(({ app: app2, setup: setup9 }) => {
    const hosted = "signature" in setup9 ? ` | *'${setup9.signature}'*` : "";
    return `'${app2.name} '*${hosted}) printf %s '${app2.answer}' ;; `;
  });
  const run3 = `"\${fi_node:-node}" "\${0%/*}/${SCRIPT}" "$@"`;
  return `# Written by hook-to-otlp. Takes the payload, answers the agent, and leaves Node to work in the background.
case $FI_HOOK_SYNC in 1 | [Tt]* | [Yy]* | [Oo][Nn]) exec ${run3} ;; esac
# An agent may kill the hook's process group once it returns. Bash can leave that group by itself, and dash cannot.
[ -z "$BASH_VERSINFO$fi_left" ] && [ -x /usr/bin/setsid ] && fi_left=1 exec /usr/bin/setsid /bin/sh "$0" "$@"
# An exported payload would not fit in Node's environment. A closing terminal can end Node's first try.
set +a; trap '' HUP; unset fi_in fi_left
fi_in=$(PATH=/usr/bin:/bin:$PATH; exec cat)
case "$1 $fi_in" in ${answers.join("")}esac
[ -z "$BASH_VERSINFO" ] || set -m
(trap '' HUP INT TERM; for i in 1 2; do printf %s "$fi_in" | ${run3} $$ && break; done) </dev/null >/dev/null 2>&1 &
`;
}
function copyScript(folder8, agents) {
  replaceFile(path.join(folder8, SCRIPT), ownScript(), 493);
  replaceFile(path.join(folder8, LAUNCHER), launcherText(agents), 420);
}
function namesOfNode({ env }) {
  const onPath = (env.PATH ?? "").split(path.delimiter).map((folder8) => path.join(folder8, "node"));
  const leadsHere = (file) => path.isAbsolute(file) && fs.existsSync(file) && fs.realpathSync(file) === process.execPath;
  return /* @__PURE__ */ new Set([process.execPath, ...[process.argv0, ...onPath].filter(leadsHere)]);
}
function writeNodeFinder(settings) {
  makeFolder(settings.dataFolder);
  if (IS_WINDOWS) return replaceFile(path.join(settings.dataFolder, CMD_LAUNCHER), CMD_LAUNCHER_TEXT);
  const text2 = `#!/bin/sh
# Written by hook-to-otlp. A Node that has gone or cannot start leaves the payload unread for the next one.
# One that a signal ended may have read it, so that is for the launcher to try again.
for node in ${[...namesOfNode(settings)].map(shQuote).join(" ")}; do
  "$node" "$@" && exit
  case $? in 129 | 130 | 143) exit 1 ;; esac
done
case $PATH in *:*) PATH=\${PATH#*:} exec node "$@" ;; *) exit 127 ;; esac
`;
  makeFolder(nodeFolder(settings));
  replaceFile(path.join(nodeFolder(settings), "node"), text2, 493);
}

// lib/commands/install/hook-command.ts
var SYNTAXES = ["sh", "fish", "powershell"];
var USUAL_NODE_FOLDER = ".local/share/fi-hook-to-otlp/node-link";
var relativePath = (from2, to) => path.relative(from2, to).replaceAll(path.sep, "/");
function defaultSyntax({ root, setup: setup9, managed, settings }) {
  if (IS_WINDOWS) return "powershell";
  const isPosix = /^(a|ba|da|k|z)?sh$/.test(path.basename(settings.env.SHELL || "sh"));
  return !setup9.shell && (root || managed || !isPosix) ? "fish" : "sh";
}
function nodeFolderOf({ root, settings }) {
  return root ? USUAL_NODE_FOLDER : nodeFolder(settings);
}
function managedRun({ node, script }, args2, handoff) {
  const direct = `NODE_OPTIONS= ${shQuote(node)} ${shQuote(script)} ${args2} 2>/dev/null || true`;
  const launcher = shQuote(path.join(path.dirname(script), LAUNCHER));
  return handoff ? `NODE_OPTIONS= fi_node=${shQuote(node)} /bin/sh ${launcher} ${args2} 2>/dev/null || ${direct}` : direct;
}
function rootInShell({ setup: { projectRoot: projectRoot2 = "." }, root = "" }) {
  return projectRoot2.startsWith("$(git ") && !fs.existsSync(path.join(root, ".git")) ? "." : projectRoot2;
}
function ownRun(site, args2, handoff) {
  const { settings, root, scriptFolder } = site;
  const inHome = (file2) => {
    const relative = relativePath(settings.home, path.resolve(settings.home, file2));
    return /^(?!\.\.)[\w./-]+$/.test(relative) ? `"$HOME/${relative}"` : shQuote(file2);
  };
  const file = path.join(scriptFolder, handoff ? LAUNCHER : SCRIPT);
  const quoted = root ? `"${rootInShell(site)}/${relativePath(root, file)}"` : inHome(file);
  return `PATH=${inHome(nodeFolderOf(site))}:"$PATH" ${handoff ? "/bin/sh" : "node"} ${quoted} ${args2} 2>/dev/null || true`;
}
var windowsCommand = (...words) => `${words.join(" ")} ; exit 0`;
var forEverySystem = (posix, windows) => `${posix}; eval exit 0; ${windows}`;
function windowsSpelling(site, args2) {
  const { program, setup: setup9, root, scriptFolder } = site;
  if (program) return windowsCommand(portableQuote(program.node), portableQuote(program.script), args2);
  if (IS_WINDOWS && setup9.usesCmd && !root)
    return windowsCommand(portableQuote(path.join(scriptFolder, CMD_LAUNCHER)), args2);
  const script = path.join(scriptFolder, SCRIPT);
  const base = rootInShell(site).replace(/^\$(\w+)$/, "${$1}");
  return windowsCommand("node", portableQuote(root ? `${base}/${relativePath(root, script)}` : script), args2);
}
function checkWindowsPaths(site, syntax = defaultSyntax(site)) {
  const { program, root, scriptFolder, settings } = site;
  const unfit = (program ? Object.values(program) : root ? [] : [scriptFolder]).find((file) => !isPortable(file));
  if (!unfit || syntax !== "powershell") return;
  const remedy = program ? "Choose another" : `Set FI_HOOK_DATA_DIR to another folder in ${settings.envFile}`;
  throw new Error(`${unfit} has a $, %, backtick or quote, which a shell on Windows would misread. ${remedy}.`);
}
function spellings2(site, event, handoff) {
  const { app: app2, setup: setup9, settings, root, program } = site;
  const args2 = `${app2.name} ${event}`;
  const run3 = program ? managedRun(program, args2, handoff) : ownRun(site, args2, handoff);
  const home = !root && !program && /[^ -~]/.test(settings.home) ? `HOME=${shQuote(settings.home)}; ` : "";
  const fish = `/bin/sh -c ${shQuote(home + run3)}`;
  const powershell = windowsSpelling(site, args2);
  const group = handoff ? `{ ${run3}; }` : `(${run3})`;
  return { sh: root && setup9.shell ? forEverySystem(fish, powershell) : group, fish, powershell };
}
function scriptIn(command, { app: app2, settings, root, file, plugin, scriptFolder }) {
  const script = wordsOf2(command).findLast(
    (word3, index, words) => [SCRIPT, LAUNCHER, CMD_LAUNCHER].includes(path.basename(word3)) && words[index + 1]?.toLowerCase() === app2.name
  );
  const base = plugin ? scriptFolder : root ?? path.dirname(file);
  return script && path.resolve(base, expandHome(script, settings.home).replace(/^\$[^/]+/, "."));
}

// lib/commands/install/jsonc-parser.ts
var MAX_DEPTH2 = 200;
var LINE_BREAK = /\r\n?|\n/;
var COMMENTS = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;
var SPACE_OR_COMMENT = new RegExp(`[ \\t\\r\\n]+|${COMMENTS.source}`, "y");
var LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
function expectedAt(text2, offset, expected) {
  return new SyntaxError(`line ${text2.slice(0, offset).split(LINE_BREAK).length}: expected ${expected}`);
}
function parseTree(text2) {
  let at = text2.startsWith("\uFEFF") ? 1 : 0;
  function fail(expected, offset = at) {
    throw expectedAt(text2, offset, expected);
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
function parse2(text2) {
  const root = parseTree(text2);
  return root ? root.value : {};
}
function append(text2, path2, value) {
  const pastTheEnd = Infinity;
  return set(text2, [...path2, pastTheEnd], value);
}
function set(text2, path2, value) {
  const place2 = findPlace(text2, path2);
  if (!place2) {
    const eol = lineEnding(text2);
    return set(/[^\r\n\uFEFF]$/.test(text2) ? `${text2}${eol}{}` : `${text2}{}${eol}`, path2, value);
  }
  const { rest, entry, style } = place2;
  if (entry) {
    const { start, end } = entry.node;
    const wasOneLine = entry.node.entries?.length && !spansLines(text2, start, end);
    const indent = startsLine(text2, entry) && !wasOneLine ? indentAt(text2, entry.start) : void 0;
    return splice(text2, start, end, render(value, style, indent));
  }
  const nested = rest.slice(1).reduceRight((inner, key) => typeof key === "number" ? [inner] : { [key]: inner }, value);
  return insert2(text2, place2, nested);
}
function remove2(text2, path2) {
  const place2 = findPlace(text2, path2);
  if (!place2?.entry) return text2;
  let edited = cut2(text2, place2, place2.entry);
  if (typeof place2.entry.key === "string")
    for (let next; (next = findPlace(edited, path2))?.entry; ) edited = cut2(edited, next, next.entry);
  return edited;
}
function findPlace(text2, path2) {
  let parent = parseTree(text2);
  if (!parent) return void 0;
  const indentUnit = /\n([ \t]+)[^\s*]/.exec(text2)?.[1] ?? "  ";
  const style = { eol: lineEnding(text2), indentUnit, space: " ", multiline: true };
  for (let depth = 0; ; depth++) {
    const step = path2[depth];
    const entries = parent.entries;
    const wantsArray = typeof step === "number";
    if (!entries || Array.isArray(parent.value) !== wantsArray) {
      const where = depth > 0 ? `"${path2.slice(0, depth).join(".")}"` : "the top level";
      throw expectedAt(text2, parent.start, `an ${wantsArray ? "array" : "object"} at ${where}`);
    }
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
var splice = (text2, start, end, added2 = "") => text2.slice(0, start) + added2 + text2.slice(end);

// lib/commands/install/entries.ts
var PLUGIN_MARK = "// Written by hook-to-otlp install, which replaces any changes.";
var isOurPlugin = (text2) => text2.includes(PLUGIN_MARK);
var same = (a, b) => process.getBuiltinModule("node:util").isDeepStrictEqual(a, b);
var listPath = (setup9, event) => setup9.eventKey ? ["hooks"] : ["hooks", event];
var valueAt = (value, steps) => steps.reduce((inner, step) => inner?.[step], value);
function isOurs(command, site) {
  const script = scriptIn(command, site);
  if (!script) return false;
  if (/node-link|NODE_OPTIONS= /.test(command) || /\b(fi-hook|hook-to-otlp)(\Wdist)?\W[\w.]+$/.test(script))
    return true;
  const isFile2 = fs.statSync(script, { throwIfNoEntry: false })?.isFile();
  return Boolean(isFile2) && fs.readFileSync(script, "utf8").slice(0, 100).includes(" hook-to-otlp");
}
function findHooks(text2, site) {
  const { setup: setup9 } = site;
  if ("plugin" in setup9) return [];
  const commandIn = (value) => {
    const handler = object(value);
    const values = [IS_WINDOWS && handler.powershell, ...Object.values(handler)];
    const command = values.find((inner) => typeof inner === "string" && isOurs(inner, site));
    return command ? { command, handler } : values.filter(isObject).map(commandIn).find(Boolean);
  };
  const { hooks: hooks3 } = object(parse2(text2));
  const lists = setup9.eventKey ? [["", hooks3]] : Object.entries(object(hooks3));
  return lists.flatMap(
    ([key, items]) => list(items).flatMap((item, index) => {
      const event = setup9.eventKey ? String(object(item)[setup9.eventKey]) : key;
      const group = list(object(item).hooks);
      const shared2 = group.length > 1;
      return (group.length > 0 ? group : [item]).flatMap((member, inner) => {
        const found2 = commandIn(member);
        const position = group.length > 0 ? [index, inner] : [index];
        const steps = [...listPath(setup9, key), index, ...shared2 ? ["hooks", inner] : []];
        return found2 ? [{ ...found2, event, position, shared: shared2, path: steps }] : [];
      });
    })
  );
}
function hasHooks(text2, site) {
  return "plugin" in site.setup ? isOurPlugin(text2) : findHooks(text2, site).length > 0;
}
function eventsOfOldRelease({ setup: setup9, settings }) {
  if ("plugin" in setup9 || !setup9.oldReleases) return void 0;
  const { program, before, events } = setup9.oldReleases;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { shell: true, cwd: settings.home, env: settings.env, timeout: 1e4, windowsHide: true };
  const version2 = /^\d+\.\d+\.\d+/m.exec(String(spawnSync(`${program} --version`, options).stdout))?.[0];
  return version2 && version2.localeCompare(before, "en", { numeric: true }) < 0 ? events : void 0;
}
function wantedHooks(setup9, settings, only) {
  const all = Object.entries({ ...setup9.hooks, ...setup9.hooksFor?.(settings.options) });
  return Object.fromEntries(all.filter(([event]) => only?.includes(event) ?? true));
}
function removeHooks(text2, original, site, unwanted) {
  const found2 = findHooks(text2, site);
  const hook = found2.findLast((each) => unwanted(each, found2));
  if (!hook) return text2;
  text2 = remove2(text2, hook.path);
  for (let steps = hook.path.slice(0, -1); steps.length > 0; steps = steps.slice(0, -1)) {
    const isEmpty = Object.keys(valueAt(parse2(text2), steps)).length === 0;
    if (isEmpty && valueAt(parse2(original), steps) === void 0) text2 = remove2(text2, steps);
  }
  return removeHooks(text2, original, site, unwanted);
}
function withHooks(text2, site, form) {
  const { setup: setup9, settings, root, file, scriptFolder } = site;
  if ("plugin" in setup9) {
    if (text2 && !isOurPlugin(text2)) throw new Error("it was not written by hook-to-otlp");
    const absolute = path.join(scriptFolder, SCRIPT);
    const script = root ? relativePath(path.dirname(file), absolute) : absolute;
    return `${PLUGIN_MARK}
${setup9.plugin({ script, nodeFolder: nodeFolderOf(site) })}`;
  }
  const wanted = wantedHooks(setup9, settings, site.managed ? void 0 : eventsOfOldRelease(site));
  const found2 = findHooks(text2, site);
  const syntax = form.syntax ?? defaultSyntax(site);
  const handoff = form.handoff ?? !settings.sync;
  for (const [key, value] of Object.entries(setup9.required ?? {})) {
    if (valueAt(parse2(text2), [key]) === void 0) text2 = set(text2, [key], value);
  }
  for (const [event, extra] of Object.entries(wanted)) {
    const commands = spellings2(site, event, handoff);
    const entry = setup9.entry(commands[syntax], extra, { ...commands, event, syntax });
    const old = found2.find((hook) => hook.event === event);
    const value = old?.shared ? object(list(entry.hooks)[0]) : entry;
    if (!old) text2 = append(text2, listPath(setup9, event), entry);
    else if (!same(valueAt(parse2(text2), old.path), value)) text2 = set(text2, old.path, value);
  }
  const isSpare2 = (hook, all) => !Object.hasOwn(wanted, hook.event) || all.find(({ event }) => event === hook.event) !== hook;
  return removeHooks(text2, "", site, isSpare2);
}
function withoutHooks(text2, original, site) {
  const { setup: setup9 } = site;
  if ("plugin" in setup9) return isOurPlugin(text2) ? void 0 : text2;
  const edited = removeHooks(text2, original ?? "", site, () => true);
  if (edited === text2 || valueAt(parse2(edited), ["hooks"])) return edited;
  const added2 = Object.keys(setup9.required ?? {}).filter((key) => valueAt(parse2(original ?? ""), [key]) === void 0);
  const bare = added2.reduce((rest, key) => remove2(rest, [key]), edited);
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
  const folder8 = path.dirname(realFile(file));
  return folder8 === file || fs.existsSync(folder8) ? [] : [folder8, ...missingFolders(folder8)];
}
function writeThroughLink(file, text2, mode) {
  const real = realFile(file);
  const kept2 = mode ?? fs.statSync(real, { throwIfNoEntry: false })?.mode;
  fs.mkdirSync(path.dirname(real), { recursive: true });
  replaceFile(real, text2, kept2 ?? 420);
  if (kept2) fs.chmodSync(real, kept2);
}
function unusable(file, error) {
  const cause = errorCode(error)?.includes("ENCODING") ? "it is not saved as UTF-8" : errorMessage(error);
  return `${file} cannot be used (${cause}). Correct it and try again.`;
}
function removeIfEmpty(folder8) {
  if (fs.lstatSync(folder8, { throwIfNoEntry: false })?.isDirectory() && namesIn(folder8).length === 0) {
    fs.rmdirSync(folder8);
  }
}

// lib/commands/install/app-files.ts
function orElse(empty, read8) {
  try {
    return read8() ?? empty;
  } catch {
    return empty;
  }
}
function appFiles(project) {
  const read8 = (file) => orElse("", () => readText(file)).replace(/^\uFEFF/, "");
  return {
    project,
    readText: read8,
    lookUp: (key, files) => files.map((file) => ({ file, value: orElse(void 0, () => valueAt(parse2(read8(file)), key.split("."))) })).findLast(({ value }) => value !== void 0)
  };
}

// lib/commands/install/plugin.ts
var readableNamesIn = (folder8) => orElse([], () => namesIn(folder8));
var pluginHooksFile = ({ app: app2 }) => `hooks/${app2.name}.json`;
function pluginSite(agent) {
  const { marketplace } = agent.setup;
  if (!marketplace) return void 0;
  const files = appFiles(projectRoot(agent.settings));
  const copies = marketplace.stores.flatMap(
    (store) => readableNamesIn(store).map((market) => ({ id: `${name}@${market}`, folder: path.join(store, market, name) }))
  );
  const clone = marketplace.clone?.(files);
  if (clone) copies.push({ id: `${name}@${name}`, folder: path.join(clone, "dist") });
  const sites = copies.filter(({ id: id2, folder: folder8 }) => fs.existsSync(folder8) && (marketplace.isOn?.(id2, files) ?? true)).flatMap(
    ({ id: id2, folder: folder8 }) => ["", ...readableNamesIn(folder8)].flatMap((version2) => {
      const scriptFolder = path.join(folder8, version2);
      const file = path.join(scriptFolder, pluginHooksFile(agent));
      return fs.existsSync(file) ? { ...agent, file, scriptFolder, plugin: { id: id2, at: fs.statSync(file).ctimeMs } } : [];
    })
  );
  return sites.sort((a, b) => b.plugin.at - a.plugin.at)[0];
}
function loadHookSettings() {
  if (agentsOf(loadSettings()).some(pluginSite)) process.env.FI_HOOK_PLUGIN = "1";
  return loadSettings();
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
function ask2({ destination, target, folder: folder8 }, settings) {
  if (destination.checkUrl)
    return withDeadline({ ...target, endpoint: destination.checkUrl(target) }, settings, exchange);
  return (destination.send ?? postOtlp)({ batches: [], destination, target, settings, folder: folder8, dump: () => void 0 });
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

// lib/commands/status/delivery.ts
var SENDER_START_MS = 1e3;
function queueProblem(summary) {
  const { refused, dropped, failure, lastError, delivered, stalled } = summary;
  if (failure) return `delivery failed (${failure.message}). Run flush to retry now.`;
  if (stalled)
    return "work is waiting, but its sender was stopped. Run flush. If it recurs, set FI_HOOK_SYNC=1 and run install.";
  const isLatest = lastError && lastError.at >= (delivered[0]?.at ?? 0);
  if (dropped > 0 && refused === 0 && isLatest)
    return `${lastError.message}. See the backend's log, then send a prompt.`;
  return void 0;
}
async function checkOne(route, settings, { problems, notes }) {
  const { name: name2 } = route.destination;
  if (summarise2(route).stalled) await sleep(SENDER_START_MS);
  const summary = summarise2(route);
  const { refused, lastError, delivered } = summary;
  const answer = settings.disabledBy || route.dryRun ? void 0 : await checkRoute(route, settings);
  const check = answer?.inconclusive && delivered.length > 0 ? void 0 : answer;
  const remedy = Object.entries(check?.remedy ?? {}).map(([setting, value]) => ` Try ${setting}=${value}.`);
  const problem = check?.problem ? check.problem + remedy.join("") : queueProblem(summary);
  if (problem) problems.push(`${name2}: ${problem}`);
  if (refused > 0) {
    problems.push(
      `${name2} refused ${plural(refused, "span")} (${lastError?.message}). They are offered again from time to time, and by flush.`
    );
  }
  const { overruled = [] } = route.target;
  if (overruled.length > 0)
    notes.push(`The policy's headers overrule ${overruled.join(" and ")} in ${settings.envFile}.`);
  const endpoint = publicAddress(route.target.endpoint);
  return { ...summary, destination: name2, endpoint, connected: check && !check.problem };
}
function otherRoutes(routes, settings) {
  const own = routes.flatMap(foldersOf2);
  return routeFolders(settings).filter((folder8) => !own.includes(folder8)).map(summariseFolder);
}
function whyStranded({ id: id2, endpoint = id2, queued, events, stalled, failure }) {
  if (!stalled && !(failure && queued > 0)) return [];
  const waiting = texts(queued > 0 && plural(queued, "span"), events > 0 && plural(events, "event")).join(" and ");
  return [
    `${endpoint}: ${waiting} queued under other settings, for another endpoint or account. Run flush with those settings, or send them to the current account with flush --adopt.`
  ];
}
function checkOwnFiles({ options }, { problems }) {
  for (const [name2, file] of Object.entries({
    FI_HOOK_DUMP_FILE: options.dumpFile,
    FI_HOOK_LOG_FILE: options.logFile
  })) {
    const error = file && attempt(() => assertOurs(file));
    if (error) problems.push(`${name2}: ${errorMessage(error)}. Name a new file.`);
  }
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
  for (const other of others) {
    const canAdopt = routes.some((route) => isSameKind(route, other.id));
    found2[canAdopt ? "problems" : "notes"].push(...whyStranded(other));
    if (other.dropped > 0)
      found2.notes.push(`${other.endpoint ?? other.id}: ${other.dropped} dropped under other settings.`);
  }
  checkOwnFiles(settings, found2);
  const refusal2 = readHookProblem(settings);
  if (refusal2) found2.notes.push(`The last hook that failed, at ${timeOf(refusal2.at)}: ${refusal2.message}`);
  return [await Promise.all(routes.map((route) => checkOne(route, settings, found2))), others];
}

// lib/commands/flush.ts
function hasDelivered(routes, { options: { parent } }) {
  const isWanted = ({ traceId }) => !parent || traceId === parent.traceId;
  return routes.length > 0 && routes.every((route) => summarise2(route).delivered.some(isWanted));
}
function whyLeftToOthers(route) {
  const waiting = queuesByOtherWays(route).map(summariseFolder).filter(({ queued }) => queued > 0);
  return waiting.map(
    ({ queued, failure }) => `${route.destination.name}: ${plural(queued, "span")} still queued${failure ? ` (${failure.message})` : ""} by sessions with another proxy, certificate or env file. Run flush with those, or use this shell's with flush --adopt.`
  );
}
var flush = {
  usage: "[--all]",
  summary: "Deliver what is queued now, and exit 1 if anything remains",
  flags: {
    all: { help: "First close open work as incomplete" },
    adopt: { help: "Also send what was recorded for another endpoint, account or proxy" },
    "require-spans": { help: "Also exit 1 if no span has been delivered, under FI_HOOK_TRACEPARENT if that is set" },
    timeout: { value: "SECONDS", help: `How long to keep trying (default ${DEFAULT_TIMEOUT_SECONDS})` },
    json: { help: "Print the result as JSON" }
  },
  async run(words, flags) {
    if (words.length > 0) throw new Error("flush takes only options. See flush --help.");
    const settings = loadHookSettings();
    const remaining = [];
    const routes = usableRoutes(settings, (problem) => void remaining.push(problem));
    await sleep(SETTLE_MS);
    remaining.push(...await deliver(routes, settings, flags, true));
    remaining.push(...routes.flatMap(whyLeftToOthers), ...otherRoutes(routes, settings).flatMap(whyStranded));
    if (flags["require-spans"] && !hasDelivered(routes, settings)) {
      remaining.push(
        "no span was delivered: the hooks did not fire, no destination is set, or it rejected them. Run status."
      );
    }
    const targets = routes.map(({ target }) => target);
    const unused = flags["require-spans"] && unusedKeys(settings, targets);
    if (unused && routes.every(({ destination }) => destination.staysLocal)) remaining.push(unused);
    else if (unused) warn(unused);
    if (flags.json) printJson({ ok: remaining.length === 0, remaining });
    else if (remaining.length > 0) remaining.forEach(warn);
    else print(routes.length > 0 ? "Nothing is left to deliver." : "No destination is set, and nothing is queued.");
    return remaining.length > 0 ? 1 : 0;
  }
};

// lib/commands/import/find.ts
var TAIL_BYTES = 64 * 1024;
function tryFile(warn2, file, read8) {
  try {
    return read8();
  } catch (error) {
    warn2(`skipped ${file}: ${errorCode(error) ?? errorMessage(error)}`);
    return void 0;
  }
}
function inspect(archive, past, memo) {
  const { path: file } = past.file;
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return void 0;
  const stamp = `${file} ${stats.size} ${stats.ctimeMs}`;
  const opening3 = memo.opening(
    stamp,
    () => withFile(archive, archive.folder, file, (descriptor) => openingOf(archive, past, descriptor))
  );
  return opening3 && { ...past, ...opening3, stamp, bytes: stats.size, createdAt: stats.birthtimeMs };
}
function lastTimeIn(descriptor, { reader: reader8 }) {
  const { size } = fs.fstatSync(descriptor);
  for (let stride = TAIL_BYTES; ; stride *= 4) {
    let last = 0;
    for (const { row } of rowsOf(descriptor, Math.max(size - stride, 0), reader8, true))
      last = Math.max(last, reader8.timeOf(row ?? {}) ?? 0);
    if (last > 0 || stride >= size) return last;
  }
}
function isActiveSince(archive, { files }, since, warn2) {
  const lastTimeOf = (file) => tryFile(
    warn2,
    file,
    () => withFile(archive, archive.folder, file, (descriptor) => lastTimeIn(descriptor, archive))
  ) ?? 0;
  return files.some(({ firstAt, file }) => firstAt >= since || lastTimeOf(file.path) >= since);
}
function findSessions(archive, memo, warn2) {
  const { folder: folder8, history: history6 } = archive;
  const unlisted = (below, error) => warn2(`skipped ${below}: ${errorCode(error)}`);
  const found2 = history6.folders.flatMap((name2) => [...filesIn(path.join(folder8, name2), Infinity, unlisted)]).flatMap((file) => {
    const past = history6.identify(file);
    return (past && tryFile(warn2, file, () => inspect(archive, past, memo))) ?? [];
  });
  const sessions = /* @__PURE__ */ new Map();
  const families = /* @__PURE__ */ new Map();
  for (const file of found2.sort((a, b) => a.firstAt - b.firstAt || a.createdAt - b.createdAt)) {
    const known = sessions.get(file.session);
    known?.files.push(file);
    if (known) continue;
    const session2 = { id: file.session, files: [file], family: families.get(file.firstRowId) ?? [] };
    session2.family.push(session2);
    sessions.set(session2.id, session2);
    if (file.firstRowId) families.set(file.firstRowId, session2.family);
  }
  return [...sessions.values()];
}

// lib/commands/import/memo.ts
var keyOf4 = (stamps) => hashOf2(...stamps).slice(0, 24);
function sessionKey({ id: id2, family }) {
  return keyOf4([id2, ...family.flatMap(({ files }) => files.map(({ stamp }) => stamp))]);
}
var scriptHash;
function editionOf({ options, home }) {
  scriptHash ??= process.getBuiltinModule("node:crypto").hash("sha256", fs.readFileSync(process.argv[1] ?? ""));
  const named2 = [options.pricesFile ?? [], options.redactFiles ?? []].flat().map((file) => attempt(() => modifiedAt(file)));
  return keyOf4([scriptHash, JSON.stringify([withoutTraceContext(options), home, named2])]);
}
var Memo = class {
  constructor(settings, app2) {
    this.app = app2;
    this.store = storeFolder(settings);
    this.file = path.join(cacheFolder(this.store), `imported-${app2}.json`);
    this.entries = { edition: editionOf(settings), openings: {}, sessions: {} };
    const earlier = attempt(() => readJson(this.file));
    if (!(earlier instanceof Error) && earlier?.edition === this.entries.edition) this.earlier = earlier;
  }
  app;
  store;
  file;
  earlier;
  /** Only what this import has met, so that deleted files are forgotten. */
  entries;
  opening(stamp, read8) {
    const key = keyOf4([stamp]);
    const opening3 = this.earlier?.openings?.[key] ?? read8();
    if (opening3) this.entries.openings[key] = opening3;
    return opening3;
  }
  isDone(session2) {
    const key = sessionKey(session2);
    const done = this.earlier?.sessions?.[key];
    if (!done || this.storedBytes(session2) < done.storedBytes || Date.now() > (done.staleAt ?? Infinity)) return false;
    this.entries.sessions[key] = done;
    return true;
  }
  markDone(session2, staleAt) {
    this.entries.sessions[sessionKey(session2)] = { storedBytes: this.storedBytes(session2), staleAt };
  }
  save() {
    const text2 = JSON.stringify(this.entries);
    if (Object.keys(this.entries.sessions).length === 0 || text2 === JSON.stringify(this.earlier)) return;
    makeFolder(path.dirname(this.file));
    replaceFile(this.file, text2);
  }
  storedBytes({ id: id2 }) {
    return describeFile(sessionFile(this.store, this.app, id2))?.bytes ?? 0;
  }
};

// lib/commands/import/stored.ts
var IMPORTED = "coding_agent.imported";
var MAX_SUMMARISED_BYTES = 8e6;
var CALL_ID = "gen_ai.tool.call.id";
var RESPONSE_ID = "gen_ai.response.id";
function copyOf(span) {
  const { parentSpanId, name: name2, start, end, failed: failed3, attributes: attributes2, resource } = span;
  const isComplete2 = !attributes2["coding_agent.incomplete"];
  if (attributes2[UNACCOUNTED])
    return { facts: JSON.stringify(usageOf3(span)), whole: "", richness: 0, isComplete: isComplete2, parentSpanId };
  const facts = [parentSpanId, name2, start, end, failed3, isComplete2, attributes2["error.type"], usageOf3(span)];
  return {
    facts: fingerprint(JSON.stringify(facts)),
    whole: hashOf2(
      JSON.stringify([attributes2, resource["vcs.repository.name"], resource["vcs.ref.head.name"], resource[FOLDERS]])
    ).slice(0, 16),
    richness: resource["coding_agent.content_captured"] ? Object.keys(attributes2).length : 0,
    isComplete: isComplete2,
    parentSpanId
  };
}
var signatureOf = ({ responseId: responseId2, input, output }) => [responseId2, input, output].join();
function mayBeTwins(twin, { type, name: name2, start, end, attributes: attributes2 }) {
  const callId = attributes2[CALL_ID];
  const idsAgree = type === "event" || type === "tool" && (!twin.callId || !callId || twin.callId === callId);
  const overlaps = twin.start < end + HOOK_LAG_MS && start < twin.end + HOOK_LAG_MS;
  return twin.type === type && twin.name === name2 && idsAgree && overlaps;
}
var Stored = class {
  constructor(settings, app2, id2) {
    this.settings = settings;
    this.app = app2;
    this.id = id2;
    this.file = sessionFile(storeFolder(settings), app2, id2);
    this.isNew = !fs.existsSync(this.file);
    if (this.isNew) this.written = { spans: /* @__PURE__ */ new Map(), bytes: 0 };
    else this.readFile();
  }
  settings;
  app;
  id;
  /** The scope in which it was stored, if it was. */
  scope;
  /** By their starts, the calls that stand for those of this name which only hooks report. */
  standIns = /* @__PURE__ */ new Map();
  file;
  isNew;
  /** All that the file holds, if this import made it and it is small. */
  written;
  live = /* @__PURE__ */ new Set();
  twins = /* @__PURE__ */ new Map();
  /** By span id, and those with a response id also by `signatureOf`. */
  calls = /* @__PURE__ */ new Map();
  alikeCalls = /* @__PURE__ */ new Map();
  /** Those that this import has not made again. */
  copies = /* @__PURE__ */ new Map();
  /** The ends of stored subagents that have model calls, until this import gives them one. */
  unreadSubagents = /* @__PURE__ */ new Map();
  /** Trace ids by turn id, and under no turn the session's. A seed or a parent may have chosen them. */
  traces = /* @__PURE__ */ new Map();
  readFile() {
    const subagents2 = /* @__PURE__ */ new Map();
    const callers = /* @__PURE__ */ new Set();
    for (const span of spansInFile(this.file)) {
      const { spanId, parentSpanId, name: name2, start, end, attributes: attributes2, resource } = span;
      const [type, turnId] = [scopeOf(span), attributes2["coding_agent.turn.id"]];
      if (type === "session") this.scope = "session";
      if (type === "subagent") subagents2.set(spanId, end);
      if (type === "llm") callers.add(parentSpanId);
      if (resource[IMPORTED] || attributes2[UNACCOUNTED]) {
        if (this.calls.delete(spanId)) this.live.delete(spanId);
        this.copies.set(spanId, copyOf(span));
        continue;
      }
      this.scope ??= "turn";
      this.live.add(spanId);
      if (turnId !== void 0 || type === "session") this.traces.set(turnId, span.traceId);
      const { inputTokens: input, outputTokens: output } = usageOf3(span);
      if (type === "llm") this.calls.set(spanId, { responseId: attributes2[RESPONSE_ID], input, output });
      else
        this.twins.set(spanId, { type, name: name2, start, end, spanId, parentSpanId, turnId, callId: attributes2[CALL_ID] });
    }
    for (const call6 of this.calls.values())
      if (call6.responseId) entryOf(this.alikeCalls, signatureOf(call6), () => []).push(call6);
    for (const [spanId, end] of subagents2) if (callers.has(spanId)) this.unreadSubagents.set(spanId, end);
    for (const spanId of this.live) this.copies.delete(spanId);
  }
  /**
   * The id that hooks made up for the turn whose prompt has this time. `lagMs` is how late their times can be. If tracing
   * came on in its course, it begins later and is over by the next prompt.
   */
  liveTurnAt(at, lagMs, nextPromptAt) {
    return this.claim(
      at,
      ({ type, turnId, start, end }) => type === "turn" && !!turnId?.startsWith("@") && at <= end && (start <= at + lagMs || end < nextPromptAt())
    )?.turnId;
  }
  /** Stores the spans that are news, and returns how many those are. */
  add(batch) {
    const spans = this.isNew ? batch.spans : this.news(batch);
    if (spans.length === 0) return 0;
    for (const { line, request: request2 } of appendBatch(storeFolder(this.settings), { ...batch, spans }, local_default)) {
      if (!this.written) break;
      for (const span of spansIn(request2)) this.written.spans.set(span.spanId, span);
      this.written.bytes += Buffer.byteLength(line) + 1;
      if (this.written.bytes > MAX_SUMMARISED_BYTES) this.written = void 0;
    }
    return spans.length;
  }
  /** It spares the next `show` reading the file back. */
  summary() {
    const { file, written, app: app2, id: id2, settings } = this;
    return written && summariseWritten(file, written.bytes, { app: app2, id: id2, spans: [...written.spans.values()] }, settings);
  }
  /** The spans that are not stored, or whose imported copy is wrong or tells less. */
  news(batch) {
    for (const { spanId, parentSpanId, type } of batch.spans) {
      this.twins.delete(spanId);
      if (type === "llm") this.unreadSubagents.delete(parentSpanId);
    }
    return batch.spans.filter((span) => {
      if (span.type === "llm" ? this.claimCall(span) : this.isLive(span)) return false;
      const { spanId, end, attributes: attributes2 } = span;
      span.traceId = this.traces.get(span.turnId) ?? this.traces.get(void 0) ?? span.traceId;
      const known = this.copies.get(spanId);
      this.copies.delete(spanId);
      const isCounted = attributes2[UNACCOUNTED] && [...this.unreadSubagents.values()].some((at) => at <= end);
      if (isCounted || !known) return !isCounted;
      const [copy = known] = spansIn(otlpRequest([{ ...batch, spans: [span] }], local_default)).map(copyOf);
      if (known.isComplete && !copy.isComplete) return false;
      return copy.facts !== known.facts || copy.whole !== known.whole && copy.richness >= known.richness;
    });
  }
  /** Removes what an earlier import made and this one has not, except the work of subagents whose files have gone. */
  removeWrongSpans() {
    const isKept = (id2) => this.unreadSubagents.has(id2);
    const wrong = new Set(
      [...this.copies].filter(([id2, copy]) => !isKept(id2) && !isKept(copy.parentSpanId)).map(([id2]) => id2)
    );
    if (wrong.size > 0) rewriteWithout(this.file, wrong);
  }
  removeIfImported() {
    if (this.live.size === 0 && this.copies.size > 0) remove(this.file);
  }
  isLive(span) {
    if (this.live.has(span.spanId) || this.claim(span.start, (twin) => mayBeTwins(twin, span))) return true;
    const inner = span.type === "tool" && this.standIns.get(span.start);
    const ranInside = ({ name: name2, parentSpanId, start }) => name2 === inner && parentSpanId === span.parentSpanId && start >= span.start && start <= span.end;
    return !!inner && !!this.claim(span.start, ranInside);
  }
  /**
   * Whether a model call is stored live with the right tokens. If a live span has its id and other tokens, the call
   * replaces it, unless that is another call under a reused id, in which case the span is given a new id.
   */
  claimCall(span) {
    const { attributes: attributes2, usage: usage2 } = span;
    const output = usage2?.output ?? attributes2["coding_agent.usage.output_tokens_at_least"];
    const call6 = { responseId: attributes2[RESPONSE_ID], input: usage2?.input, output };
    const namesake = this.calls.get(span.spanId);
    const isRight = namesake && !namesake.isClaimed && namesake.input === call6.input && namesake.output === output;
    const twin = isRight ? namesake : this.alikeCalls.get(signatureOf(call6))?.find(({ isClaimed }) => !isClaimed);
    if (twin) return twin.isClaimed = true;
    if (!namesake) return false;
    const isOtherCall = namesake.isClaimed || call6.responseId && namesake.input !== call6.input;
    if (isOtherCall) span.spanId = hashOf2(span.spanId, IMPORTED).slice(0, 16);
    else namesake.isClaimed = true;
    return false;
  }
  /** The nearest live span that may be this work. Each stands for one piece of work only. */
  claim(at, isSame) {
    const [nearest] = [...this.twins.values()].filter(isSame).sort((a, b) => Math.abs(a.start - at) - Math.abs(b.start - at));
    if (nearest) this.twins.delete(nearest.spanId);
    return nearest;
  }
};
function rewriteWithout(file, spanIds) {
  const draft = `${file}.${randomName()}.tmp`;
  const descriptor = fs.openSync(file, "r");
  let read8 = 0;
  try {
    for (const { text: text2, next } of linesOf3(descriptor, 0, fs.fstatSync(descriptor).size)) {
      const kept2 = attempt(() => {
        const request2 = JSON.parse(text2);
        for (const scope of request2.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans))
          scope.spans = scope.spans.filter(({ spanId }) => !spanIds.has(spanId));
        return spansIn(request2).length > 0 ? `${JSON.stringify(request2)}
` : "";
      });
      fs.appendFileSync(draft, kept2 instanceof Error ? `${text2}
` : kept2, { mode: PRIVATE_FILE });
      read8 = next;
    }
  } finally {
    fs.closeSync(descriptor);
  }
  if (fs.statSync(file).size === read8) fs.renameSync(draft, file);
  else remove(draft);
}

// lib/commands/import/session.ts
var EVENTS_PER_WRITE = 200;
var Importer = class {
  /** `rowIds` are those of the rows that this session and its family have had. */
  constructor(job, { id: id2, files }, rowIds, isWanted) {
    this.job = job;
    this.rowIds = rowIds;
    this.isWanted = isWanted;
    const { archive, settings } = job;
    const app2 = archive.app.name;
    this.outcome = { app: app2, id: id2, spans: 0, subagents: [], problems: [], isLeftOut: false, mayGrow: false };
    this.stored = new Stored(settings, app2, id2);
    const scope = this.stored.scope ?? settings.options.scope ?? local_default.scope;
    const session2 = newSession({ app: app2, id: id2, scope, workspace: "", options: settings.options }, Infinity);
    this.session = session2;
    session2.root.end = 0;
    session2.resource[IMPORTED] = true;
    const allowed = optionsIn(settings, settings.options, []) ? void 0 : "nothing";
    session2.transcripts = files.map((file) => ({ ...toFollow(file, archive.folder, file.firstAt), allowed }));
    this.reading = {
      session: session2,
      format: archive,
      settings,
      now: Infinity,
      privacy: this.useOptions(settings.options),
      enter: (folders) => this.enter(folders),
      judge: (row) => this.judge(row)
    };
  }
  job;
  rowIds;
  isWanted;
  session;
  stored;
  reading;
  outcome;
  /** The ids that live tracing gave to turns, by the transcript's. */
  turnIds = /* @__PURE__ */ new Map();
  damaged = /* @__PURE__ */ new Map();
  home;
  repo;
  promptTimes;
  hasPrompt = false;
  hasWork = false;
  run() {
    const { job, session: session2, outcome: outcome2 } = this;
    let unwritten = 0;
    for (const row of traceRows(this.reading, session2.transcripts)) {
      job.progress(row.bytes);
      this.checkRow(row);
      this.followRepo(row);
      if (this.home?.isLeftOut && !this.rowIds) break;
      if ((unwritten += row.events.length) < EVENTS_PER_WRITE) continue;
      unwritten = 0;
      this.write(row.at);
    }
    for (const [file, lines2] of this.damaged) outcome2.problems.push(...damageIn(file.path, lines2));
    for (const { path: path2, error } of session2.transcripts.filter((file) => file.error)) {
      outcome2.problems.push(`skipped ${path2}: ${error}`);
      outcome2.mayGrow = true;
    }
    if (session2.root.end > 0) this.end();
    return outcome2;
  }
  useOptions(options) {
    const labels = { ...options.labels, user: resolveUser(options.labels.user) };
    this.session.options = { ...withoutTraceContext(options), labels };
    return { ...privacyRules(this.job.settings, options, this.job.routes), salt: () => "" };
  }
  /** The settings of the folder that a session began in hold for all of it, as they do for its hooks. */
  enter(folders) {
    const [folder8] = folders;
    if (this.home || folder8 === void 0) return;
    const { settings, workspaces } = this.job;
    const { narrowed, resource } = entryOf(workspaces, folders.join("\n"), () => {
      const narrowed2 = narrowToWorkspace(settings, folders);
      return { narrowed: narrowed2, resource: folderAttributes(narrowed2.options, folders) };
    });
    const { options, disabledBy, problems } = narrowed;
    this.outcome.problems.push(...problems);
    this.home = { folder: folder8, isLeftOut: !!disabledBy || !options.transcripts };
    this.outcome.mayGrow ||= options.content.length < settings.options.content.length || options.maxChars < settings.options.maxChars;
    this.reading.privacy = this.useOptions(options);
    assignKnown(this.session.resource, resource);
    const { repoName, repoRemote } = options.content.includes("repo") && describeRepo(folder8, settings.home) || {};
    const repo = { type: "session", phase: "update", content: { repoName, repoRemote } };
    this.session.root.content = toStored(repo, this.reading.privacy).content;
  }
  checkRow({ file, damagedLine, events }) {
    const { outcome: outcome2 } = this;
    if (damagedLine) entryOf(this.damaged, file, () => []).push(damagedLine);
    if (this.home?.isLeftOut || file.allowed === "nothing" && events.length > 0)
      outcome2.isLeftOut = outcome2.mayGrow = true;
    else if (typeof file.allowed === "object" && file.allowed.denied.length > 0) outcome2.mayGrow = true;
  }
  followRepo({ repo, file }) {
    const isNew = !this.repo || !file.agent && repo?.branch && repo.branch !== this.repo.branch;
    if (!this.home || !isNew || file.allowed === "nothing") return;
    this.repo = assignKnown({ ...this.repo }, repo);
    const { resource, options } = this.session;
    assignKnown(resource, localRepoAttributes({ options, home: this.job.settings.home }, this.home.folder, this.repo));
  }
  judge({ rowId, events, at }) {
    const { rowIds, turnIds } = this;
    if (rowId && rowIds?.has(rowId)) return "copied";
    if (rowId) rowIds?.add(rowId);
    if (this.home?.isLeftOut || !this.isWanted) return "untraced";
    const lagMs = this.job.archive.app.turnsByTime ? 0 : SETTLE_MS;
    for (const event of events) {
      const liveId = isPrompt(event) && this.stored.liveTurnAt(at, lagMs, () => this.promptAfter(at));
      if (liveId) turnIds.set(event.id, liveId);
      const key = event.type === "turn" ? "id" : "turn";
      if (turnIds.has(event[key])) event[key] = turnIds.get(event[key]);
      if (event.standIn && event.allSince) this.stored.standIns.set(event.allSince, event.name);
      this.hasPrompt ||= isPrompt(event);
    }
    return "traced";
  }
  /** It reads the files a second time, which only a session with live turns of made-up ids needs. */
  promptAfter(time3) {
    if (!this.promptTimes) {
      const files = this.session.transcripts.map(({ path: path2, agent, folder: folder8 }) => ({ path: path2, agent, folder: folder8, memory: {} }));
      this.promptTimes = [];
      for (const { events, at } of mergedRows(this.job.archive, files, Infinity))
        if (events.some(isPrompt)) this.promptTimes.push(at);
    }
    return this.promptTimes.find((at) => at > time3) ?? Infinity;
  }
  /** Work that is open in a session of the last day may still be running, and is left for a later import. */
  end() {
    const { session: session2, outcome: outcome2 } = this;
    const { end } = session2.root;
    if (Math.abs(Date.now() - end) > IDLE_MS) abandon(session2, end);
    stopWaiting(session2, end);
    this.write(end + CONFIRM_MS);
    if (this.hasWork && session2.scope === "session") this.store([toSpan(session2, session2.root, this.job.archive.app)]);
    if (session2.open.size > 0) outcome2.staleAt = end + IDLE_MS;
    if (this.hasPrompt && !outcome2.isLeftOut && !session2.transcripts.some(({ error }) => error))
      this.stored.removeWrongSpans();
    outcome2.summary = this.stored.summary();
  }
  write(now) {
    const { job, session: session2 } = this;
    const price = pricer(session2.options.pricesFile, (problem) => this.outcome.problems.push(problem));
    const spans = finish(session2, { app: job.archive.app, price }, now);
    session2.rootSent = false;
    this.hasWork ||= spans.length > 0;
    this.store(spans.filter(({ type }) => type !== "session"));
  }
  store(spans) {
    this.outcome.spans += this.stored.add(batchOf(this.session, spans));
    for (const { type, attributes: attributes2 } of spans)
      if (type === "subagent") this.outcome.subagents.push(...texts(attributes2["gen_ai.agent.id"]));
  }
};
function importFamily(job, family, ids) {
  const rowIds = family.flatMap(({ files }) => files).length > 1 ? /* @__PURE__ */ new Set() : void 0;
  return family.map((past) => new Importer(job, past, rowIds, ids.includes(past.id)).run()).filter(({ id: id2 }) => ids.includes(id2));
}

// lib/commands/import/threads.ts
var threads = () => process.getBuiltinModule("node:worker_threads");
function takeTasks({ tasks, taken }, run3) {
  const results = [];
  for (const task of tasks) {
    if (Atomics.add(taken, 0, 1) >= tasks.length) break;
    results.push(run3(task));
  }
  return results;
}
var isHelper = () => !threads().isMainThread;
function help(run3) {
  const shared2 = threads().workerData;
  let read8 = 0;
  shared2.tasks.reverse();
  const results = takeTasks(shared2, (task) => run3(task, (bytes) => shared2.helperBytes[0] = read8 += bytes));
  threads().parentPort?.postMessage(results.reverse());
}
function startHelper(workerData) {
  return new Promise((resolve, reject) => {
    const helper = new (threads()).Worker(fs.realpathSync(process.argv[1] ?? ""), { argv: ["import"], workerData });
    helper.on("message", resolve).on("error", reject).on("exit", reject);
  });
}
async function runShared(tasks, run3, progress) {
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const helperBytes = new Float64Array(new SharedArrayBuffer(8));
  const shared2 = { tasks, taken, helperBytes };
  const hasHelper = tasks.length > 1 && process.getBuiltinModule("node:os").availableParallelism() > 1;
  const helped = hasHelper ? startHelper(shared2).catch(() => []) : [];
  let read8 = 0;
  const runHere = (task) => run3(task, (bytes) => progress((read8 += bytes) + (helperBytes[0] ?? 0)));
  const first = takeTasks(shared2, runHere);
  const last = await helped;
  return [...first, ...tasks.slice(first.length, tasks.length - last.length).map(runHere), ...last];
}

// lib/commands/import/run.ts
var REDRAW_BYTES = 4e6;
var SHARED_FROM_BYTES = 16e6;
var V8_FLAGS = "--heap-growing-percent=25 --min-semi-space-size=8 --semi-space-growth-factor=1 --no-turbo-inlining";
function whyNot({ disabledBy, dryRun, options, policy, sources }, routes) {
  const place2 = (name2) => sourceName(sources.sourceOf(name2));
  if (disabledBy) return `FI_HOOK_DISABLED is set in ${disabledBy}`;
  if (!options.transcripts) return `FI_HOOK_TRANSCRIPTS is off in ${place2("FI_HOOK_TRANSCRIPTS")}`;
  if (dryRun) return `FI_HOOK_DRY_RUN is on in ${place2("FI_HOOK_DRY_RUN")}`;
  const isBarred = policy?.fixesBackend && !routes.some(({ destination }) => destination.staysLocal);
  return isBarred ? `local is not among the destinations in ${policy.file}` : void 0;
}
function archivesOf({ env, home }) {
  return APPS.flatMap((app2) => {
    const { history: history6, reader: reader8, folder: folder8 } = app2.transcript ?? {};
    return history6 && reader8 && folder8 ? { app: app2, history: history6, reader: reader8, folder: folder8(env, home) } : [];
  });
}
function planImport(archive, settings, since, warn2) {
  const { app: app2 } = archive;
  showProgress(`${app2.title}: looking for sessions`);
  const memo = new Memo(settings, app2.name);
  const all = findSessions(archive, memo, warn2);
  const wanted = new Set(all.filter((session2) => isActiveSince(archive, session2, since, warn2)));
  const tasks = [...new Set(all.map(({ family }) => family))].flatMap((family) => {
    const toDo = family.filter((session2) => !memo.isDone(session2) && wanted.has(session2)).map(({ id: id2 }) => id2);
    return toDo.length > 0 ? { app: app2.name, family, toDo } : [];
  });
  return { archive, memo, sessions: new Map(all.map((session2) => [session2.id, session2])), wanted: wanted.size, tasks };
}
function taskRunner(settings, routes) {
  const archives = archivesOf(settings);
  const workspaces = /* @__PURE__ */ new Map();
  return ({ app: app2, family, toDo }, progress) => {
    const archive = archives.find((each) => each.app.name === app2);
    return importFamily({ archive, settings, routes, workspaces, progress }, family, toDo);
  };
}
function conclude({ archive, memo, sessions, wanted }, imported, settings) {
  const { app: app2, folder: folder8 } = archive;
  if (wanted === 0) return `${app2.title}: no sessions${sessions.size > 0 ? " since then" : ""} in ${folder8}`;
  for (const { id: id2, mayGrow, staleAt, subagents: subagents2 } of imported) {
    if (!mayGrow) memo.markDone(sessions.get(id2), staleAt);
    for (const agent of subagents2) if (!sessions.has(agent)) new Stored(settings, app2.name, agent).removeIfImported();
  }
  memo.save();
  const grown = imported.filter(({ spans: spans2 }) => spans2 > 0).length;
  const spans = imported.reduce((sum, { spans: spans2 }) => sum + spans2, 0);
  const leftOut = imported.filter(({ isLeftOut }) => isLeftOut).length;
  const ruledOut = leftOut > 0 ? `; ${count2(leftOut)} left out by your settings, in whole or in part` : "";
  return `${app2.title}: ${plural(wanted, "session")} found, ${count2(grown)} with new work, ${plural(spans, "span")} stored${ruledOut}`;
}
async function runTasks(tasks, run3) {
  const files = tasks.flatMap(({ family }) => family).flatMap((session2) => session2.files);
  const total2 = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let drawnAt = -Infinity;
  const progress = (bytes) => {
    if (bytes - drawnAt < REDRAW_BYTES) return;
    drawnAt = bytes;
    showProgress(`${Math.floor(bytes / 1e6)} of ${Math.ceil(total2 / 1e6)} MB read`);
  };
  progress(0);
  if (total2 < SHARED_FROM_BYTES) return tasks.flatMap((task) => run3(task, () => void 0));
  return (await runShared(tasks, run3, progress)).flat();
}
async function runImport(named2, since) {
  process.getBuiltinModule("node:v8").setFlagsFromString(V8_FLAGS);
  const settings = loadSettings();
  const routes = routesOf(settings);
  const run3 = taskRunner(settings, routes);
  if (isHelper()) return help(run3);
  const archives = archivesOf(settings);
  const importable = archives.map(({ app: app2 }) => app2.name);
  const unknown = named2.find((name2) => !importable.includes(name2));
  if (unknown !== void 0) throw new Error(`"${unknown}" cannot be imported. Name any of: ${importable.join(", ")}`);
  const warned = /* @__PURE__ */ new Set();
  const warnOnce = (problem) => {
    if (warned.has(problem)) return;
    warned.add(problem);
    showProgress("");
    warn(problem);
  };
  settings.problems.forEach(warnOnce);
  const reason = whyNot(settings, routes);
  if (reason) throw new Error(`nothing was imported, because ${reason}`);
  const chosen = archives.filter(({ app: app2 }) => named2.length === 0 || named2.includes(app2.name));
  const plans = chosen.map((archive) => planImport(archive, settings, since, warnOnce));
  const tasks = plans.flatMap((plan) => plan.tasks);
  const imported = await runTasks(tasks, run3);
  showProgress("");
  for (const { problems } of imported) problems.forEach(warnOnce);
  addToCache(
    storeFolder(settings),
    Object.fromEntries(imported.flatMap(({ summary = {} }) => Object.entries(summary)))
  );
  for (const plan of plans) {
    const own = imported.filter(({ app: app2 }) => app2 === plan.archive.app.name);
    say(conclude(plan, own, settings));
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
  async run(named2, flags) {
    const since = flags.since === void 0 ? 0 : parseTime(String(flags.since), "since");
    const apps = named2.map((name2) => name2.toLowerCase());
    await runImport(apps, since);
    return 0;
  }
};

// lib/commands/install/config-file.ts
var RECORD_FORMAT = 2;
var backupFolder = (settings) => path.join(settings.dataFolder, "hook-backups");
var backupOf = ({ app: app2, settings, file }) => path.join(backupFolder(settings), `${app2.name}-${fingerprint(file)}`);
function choseGuarded(text2, site, last) {
  const [hook] = findHooks(text2, site);
  const wasDefault = "wasGuarded" in site.setup && !last?.format;
  return hook !== void 0 && hook.command.includes("|| true") && !hook.command.includes(LAUNCHER) && !wasDefault;
}
function planChange(site, form) {
  try {
    const before = readText(site.file);
    const last = readJson(`${backupOf(site)}.json`);
    const untouched = last && last.after === before;
    const original = before && (untouched ? last.original : withoutHooks(before, last?.original, site));
    const kept2 = form && choseGuarded(before ?? "", site, last) ? false : void 0;
    const after = form ? withHooks(before ?? "", site, { ...form, handoff: form.handoff ?? kept2 }) : original;
    const madeFolders = before === void 0 ? missingFolders(site.file) : last?.madeFolders;
    return { site, form, before, after, original, madeFolders };
  } catch (error) {
    throw new Error(`${unusable(site.file, error)} Nothing was changed.`, { cause: error });
  }
}
function applyChange(planned) {
  const isCurrent = readText(planned.site.file) === planned.before;
  const { site, before, after, original, madeFolders } = isCurrent ? planned : planChange(planned.site, planned.form);
  const backup = backupOf(site);
  makeFolder(path.dirname(backup));
  if (before !== after) {
    if (before !== void 0) replaceFile(`${backup}.bak`, before);
    if (after === void 0) {
      remove(realFile(site.file));
      madeFolders?.forEach(removeIfEmpty);
    } else writeThroughLink(site.file, after);
  }
  if (after === original) remove(`${backup}.json`);
  else replaceFile(`${backup}.json`, JSON.stringify({ format: RECORD_FORMAT, original, after, madeFolders }));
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
  const network = Object.entries(env).filter(([name2]) => /_PROXY$|^FI_HOOK_CLIENT_/i.test(name2));
  const file = { file: settings.envFile, values: { ...savedValues(settings), ...values } };
  const all = [
    ...policy ? [policy] : [],
    { values: Object.fromEntries(network) },
    policy ? belowPolicy(policy, file) : file,
    // A plugin's defaults.
    ...settings.sources.all.filter((source) => source.file && source.file !== file.file && source !== policy)
  ];
  return { ...settings, sources: new Sources(all, home, []), dryRun: false };
}
function shellOnlyNotes(settings) {
  const lacking = "this shell's environment, which an agent started from the desktop lacks.";
  const notes = [];
  const idsOf2 = (from2) => routesOf(from2).map(({ id: id2 }) => id2).join();
  if (!settings.dryRun && idsOf2(settings) !== idsOf2(savedSettings(settings))) {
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
function settingLine(name2, value) {
  const { parseEnv } = process.getBuiltinModule("node:util");
  const line = (/^[\w.,:/=+@-]*$/.test(value) ? [""] : ["'", '"', "`"]).map((quote) => `${name2}=${quote}${value}${quote}`).find((text2) => !/[\r\n]/.test(text2) && parseEnv(text2)[name2] === value);
  if (!line) throw new Error(`${name2} holds a line break or a mix of quotes, which the env file cannot keep.`);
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
  for (const [name2, value] of Object.entries(values)) {
    if (saved[name2] === value) continue;
    const line = settingLine(name2, value);
    const old = new RegExp(
      `^([\\uFEFF \\t]*(?:export[ \\t]+)?)${name2}[ \\t]*=(?: *(["'\`]).*?\\2)?.*?([ \\t]#.*)?$`,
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
var ADDRESS_NAMES = /_(URL|ENDPOINT|CONNECTION)$/;
var GENERAL_NAMES = /^FI_HOOK_CLIENT_|_(NAME|VERSION|ATTRIBUTES)$/;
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
  for (const { setting, secret, optional, unless } of asks) {
    let value = inShell(setting);
    if (!value && (!optional || setting === key) && !(unless && inShell(unless))) {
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
  const routes = routesOf({ ...settings, sources }, problems);
  const target = routes.find(({ destination }) => destination.name === to.toLowerCase())?.target;
  const lacksHeaders = JSON.stringify(target?.headers) === "{}" && !target?.headersCommand;
  return lacksHeaders || problems.some((problem) => problem.startsWith(`${to.toLowerCase()}: `));
}
async function valuesFor(to, settings, online) {
  const { policy } = settings;
  if (!policy?.fixesBackend || lacksKeys(to, policy, settings)) {
    const names = splitList(to.toLowerCase());
    const values = { [DESTINATION]: names.join(",") };
    for (const name2 of names.length > 0 ? names : [""]) {
      const destination = findDestination(name2);
      if (!destination && name2 !== "auto")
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
var isManageable = ({ setup: setup9 }) => setup9.managedFile !== void 0;
function managedFiles({ setup: setup9 }) {
  const file = setup9.managedFile?.[IS_WINDOWS ? "Windows" : process.platform === "darwin" ? "macOS" : "Linux"];
  const folder8 = path.dirname(file ?? "");
  if (!folder8.endsWith(".d")) return file ? [file] : [];
  const dropIns = namesIn(folder8).filter((name2) => /^[^.].*\.json$/.test(name2));
  return [folder8.replace(/d$/, "json"), ...dropIns.sort().map((name2) => path.join(folder8, name2))];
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
    const site = { ...managedSite(agent, ""), program };
    checkWindowsPaths(site, form.syntax);
    const text2 = withHooks("", site, form);
    return [agent.app.name, object(parse2(text2))];
  });
  return JSON.stringify(configs.length > 1 ? Object.fromEntries(configs) : configs[0]?.[1], null, 2);
}

// lib/commands/install/index.ts
function formOf(flags) {
  const syntax = SYNTAXES.find((name2) => name2 === flags.shell);
  if (flags.shell && !syntax) throw new Error(`--shell takes one of ${SYNTAXES.join(", ")}. For bash and zsh use sh.`);
  if (flags.handoff && flags["no-handoff"]) throw new Error("choose one of --handoff and --no-handoff.");
  return { syntax, handoff: flags.handoff ? true : flags["no-handoff"] ? false : void 0 };
}
function printManaged(names, settings, flags) {
  const clash = ["project", "to"].find((flag2) => flags[flag2]);
  if (clash) throw new Error(`--managed does not go with --${clash}.`);
  if (!flags.print) throw new Error("--managed writes nothing. Add --print, and push the output to each machine.");
  const able = agentsOf(settings).filter(isManageable);
  const agents = names.length > 0 ? agentsOf(settings, names) : able;
  if (!agents.every(isManageable)) throw new Error(`--managed is for ${namesOf2(able)}.`);
  const config = managedConfig(agents, settings, formOf(flags), flags);
  print(config);
  if (config.includes(LAUNCHER)) warn(`Put dist/${LAUNCHER} beside ${SCRIPT}, or agents wait for Node at each hook.`);
  for (const { app: app2, setup: setup9 } of agents) {
    warn(`${app2.title}: save ${agents.length > 1 ? `the value of "${app2.name}"` : "this"}, readable by every user, as`);
    for (const [system, file] of Object.entries(setup9.managedFile ?? {})) warn(`  ${system.padEnd(8)} ${file}`);
  }
}
function listed(values) {
  return Object.entries(values).map(([name2, value]) => value ? name2 : `${name2} (cleared)`).join(", ");
}
function isStoredLocally(settings) {
  return routesOf(savedSettings(settings)).some(({ destination }) => destination.staysLocal);
}
function whereTracesGo(justChosen) {
  const settings = loadSettings();
  const script = path.join(settings.dataFolder, SCRIPT);
  const self = `node ${IS_WINDOWS || /^[\w./-]+$/.test(script) ? portableQuote(script) : shQuote(script)}`;
  const routes = routesOf(settings, settings.problems);
  if (settings.disabledBy) settings.problems.push(`Tracing is off: FI_HOOK_DISABLED is set in ${settings.disabledBy}.`);
  settings.problems.forEach(warn);
  const advice = routes.map(({ destination }) => justChosen && destination.advice?.(settings));
  const targets = routes.map(({ target }) => target);
  return [
    ...routes.map(
      ({ destination, target }) => destination.staysLocal ? `Traces stay on this machine, in ${target.endpoint}. To see them: ${self} show` : `Traces go to ${destination.name}, at ${publicAddress(target.endpoint)}.`
    ),
    ...texts(...advice, unusedKeys(settings, targets)),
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
    handoff: { help: "Go back to the launcher, with which the agent does not wait for Node" },
    "no-handoff": { help: "Run Node directly, while the agent waits" },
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
    if (!first) throw new Error(`no agent was found on this machine. Name one of: ${namesOf2(all)}.`);
    checkWindowsPaths(first, form.syntax);
    if (flags.print) {
      if (sites.length > 1) throw new Error(`--print takes one app. Name one of: ${namesOf2(agents)}.`);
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
    const wasLocal = isStoredLocally(settings);
    if (values) saveValues(settings, values);
    if (saved) say(`Saved ${saved}`);
    if (typeof flags.to === "string" && wasLocal && !isStoredLocally(settings)) {
      say(
        "New sessions are no longer stored on this machine, so show and report will lack them.",
        `To keep both: install --to ${flags.to},local`
      );
    }
    fs.rmSync(path.join(stateRoot(settings), "code"), { recursive: true, force: true });
    writeNodeFinder(settings);
    for (const folder8 of /* @__PURE__ */ new Set([settings.dataFolder, first.scriptFolder])) {
      const old = versionIn(folder8);
      fs.mkdirSync(folder8, { recursive: true });
      copyScript(folder8, all);
      say(`Version ${version} ${old && old !== version ? `replaced ${old}` : "is"} in ${folder8}.`);
    }
    for (const change of changes) {
      const { site, before, after } = change;
      applyChange(change);
      say(`${site.app.title}: hooks ${before === after ? "are up to date in" : "written to"} ${site.file}`);
      for (const notice of noticesOf(site)) say(`  ${notice}`);
    }
    if (first.root) say(`Commit ${first.scriptFolder} with the hooks. Neither holds a key or a personal path.`);
    say(...whereTracesGo(typeof flags.to === "string"));
    return 0;
  }
};

// lib/commands/install/purge.ts
var QUIET_MS = 1e3;
var MAX_ROUNDS = 5;
var removeAll = (file) => fs.promises.rm(file, { recursive: true, force: true, maxRetries: 15 });
var isOurFolder = (folder8) => folder8.split(path.sep).slice(-2).includes(PRODUCT_FOLDER);
function ownPaths(settings) {
  const { envFile, stateFolder, dataFolder, sources } = settings;
  const store = storeFolder(settings);
  const scripts = [SCRIPT, LAUNCHER, CMD_LAUNCHER].map((name2) => path.join(dataFolder, name2));
  const data = [...scripts, nodeFolder(settings), backupFolder(settings), store, cacheFolder(store)];
  return [
    ...sources.text("FI_HOOK_DATA_DIR") ? data : [dataFolder],
    ...fs.statSync(envFile, { throwIfNoEntry: false })?.isFile() ? [envFile] : [],
    sources.text("FI_HOOK_STATE_DIR") ? stateRoot(settings) : stateFolder
  ].filter((file) => fs.existsSync(file));
}
async function stopSendersAndRemove(settings) {
  const locks = routeFolders(settings).map((folder8) => new Lock(folder8));
  await Promise.all(locks.map((lock) => lock.acquire(Date.now() + 2 * settings.timeoutMs)));
  const files = ownPaths(settings);
  await removeAll(stateRoot(settings));
  for (const file of files) {
    await removeAll(file);
    if (isOurFolder(path.dirname(file))) removeIfEmpty(path.dirname(file));
  }
  for (const lock of locks) lock.release();
}
async function purge(settings) {
  for (let round = 0; round < MAX_ROUNDS && ownPaths(settings).length > 0; round++) {
    await stopSendersAndRemove(settings);
    await sleep(QUIET_MS);
  }
}

// lib/commands/install/uninstall.ts
function removeUnusedScript(sites) {
  const [first] = sites;
  if (!first || sites.some((site) => hasHooks(readText(site.file) ?? "", site))) return;
  for (const name2 of [SCRIPT, LAUNCHER]) remove(path.join(first.scriptFolder, name2));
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
    for (const { app: app2 } of flags.project ? [] : sites.filter(pluginSite)) {
      say(`${app2.title}: the plugin goes on tracing. Remove it with the agent's own plugin command.`);
    }
    if (flags.project) removeUnusedScript(sitesOf(agentsOf(settings), true));
    if (flags.purge) await purge(settings);
    return 0;
  }
};

// lib/commands/ui/columns.ts
var SPARE_COLUMNS = ["Cached", "Output", "Turns", "Failed", "Duration", "Input"];
var MAX_CELL_WIDTH = 64;
var MIN_TITLE_WIDTH = 24;
function terminalWidth(otherwise = 100) {
  return process.stdout.columns || Math.max(Math.floor(Number(process.env.COLUMNS)), 0) || otherwise;
}
function widthOf(text2) {
  if (/^[ -~]*$/.test(text2)) return text2.length;
  const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}\p{EPres}]/gu;
  return [...text2.replace(new RegExp("\\p{Mn}", "gu"), "").replace(wide, "..")].length;
}
function fit(text2, width) {
  let kept2 = text2;
  if (widthOf(text2) > width) {
    const characters = [...text2.slice(0, 2 * width)].slice(0, Math.max(width - 1, 0));
    while (characters.length > 0 && widthOf(characters.join("")) >= width) characters.pop();
    kept2 = `${characters.join("")}\u2026`;
  }
  return kept2 + " ".repeat(Math.max(width - widthOf(kept2), 0));
}
function widest(texts2) {
  return texts2.reduce((width, text2) => Math.max(width, widthOf(text2)), 0);
}
function table(rows, all, names, title) {
  const cellsOf = ([heading2, cell]) => [heading2, ...rows.map((row) => printable(cell(row)))];
  const isKnown = (column) => column.slice(1).some((cell) => cell !== UNKNOWN);
  let columns2 = all.map(cellsOf).flatMap((column, index) => {
    const width = Math.min(widest(column), MAX_CELL_WIDTH);
    return isKnown(column) ? [column.map((cell) => index < names ? fit(cell, width) : cell.padStart(width))] : [];
  });
  const titles = title && [cellsOf(title)].find(isKnown);
  const room = () => terminalWidth(Infinity) - widthOf(columns2.map(([heading2]) => heading2).join("  "));
  for (const spare of SPARE_COLUMNS) {
    if (room() < (titles ? MIN_TITLE_WIDTH : 0)) columns2 = columns2.filter(([heading2]) => heading2?.trim() !== spare);
  }
  const titleWidth = Math.min(room() - 2, MAX_CELL_WIDTH);
  if (titles && titleWidth > 0) columns2.push(titles.map((cell) => fit(cell, titleWidth).trimEnd()));
  const [heading = "", ...lines2] = [0, ...rows].map((_, line) => columns2.map((column) => column[line]).join("  "));
  return [paint("bold", heading), ...lines2];
}

// lib/commands/view/remarks.ts
function usageRemarks({ own, total: total2 }) {
  return [
    !own.tools && !total2.callsWithoutPrice && total2.costUsd !== void 0 && cost2(total2),
    own.inputTokens !== void 0 && `${own.inputTokens} in`,
    own.outputTokens !== void 0 && `${own.outputTokens}${own.callsWithPartialOutput ? "+" : ""} out`
  ];
}
function remarkOf({ span: { attributes: attributes2, failed: failed3 }, own }, usage2 = []) {
  const wait = Number(attributes2["coding_agent.tool.approval_wait_ms"]);
  const skill = attributes2["coding_agent.skill"];
  return [
    failed3 && `failed: ${attributes2["error.type"] ?? "error"}`,
    attributes2["coding_agent.aborted"] && "aborted",
    own.unfinished && (attributes2["coding_agent.incomplete"] ? "incomplete" : "open"),
    own.lostCaches && "cache lost",
    skill && `skill: ${skill}`,
    ...usage2,
    own.retries && `retried ${own.retries === 1 ? "once" : plural(own.retries, "time")}`,
    (own.linesAdded || own.linesRemoved) && `+${count2(own.linesAdded)} -${count2(own.linesRemoved)} lines`,
    Number(own.resultChars) >= 1e4 && `${tokens(own.resultChars)} characters`,
    wait >= 1e3 && `waited ${duration(wait)}`
  ].filter(Boolean).join(", ");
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
function drawWork(work, below = () => []) {
  const trunks = [];
  const rows = work.map((row) => {
    const { span, depth, isLast } = row;
    const branch = depth === 0 ? "" : trunks.slice(1, Math.min(depth, MAX_INDENTS)).join("") + (isLast ? "\u2514\u2500 " : "\u251C\u2500 ");
    trunks[depth] = isLast ? "   " : "\u2502  ";
    return { span, label: branch + printable(span.name), remark: printable(remarkOf(row, usageRemarks(row))) };
  });
  const { start, end } = extentOf(work.map(({ span }) => span));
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
    const note2 = fit(remark, room - labelWidth - barWidth).trimEnd();
    const marked = note2 && paint(span.failed ? "red" : /^[\d~$<+]/.test(note2) ? "dim" : "yellow", note2);
    const time3 = duration(lengthOf2(span)).padStart(DURATION_WIDTH);
    return [`${fit(label2, labelWidth)} ${time3}  ${bar}  ${marked}`.trimEnd(), ...below(span)];
  });
}
function waterfall(spans) {
  return drawWork(workOf2({ app: "", id: "", spans }, () => void 0));
}

// lib/commands/replay/recording.ts
var textOf2 = (file) => new TextDecoder().decode(readNamed(file, () => fs.readFileSync(file)));
function readRecording(file) {
  const lines2 = textOf2(file).split("\n");
  return lines2.flatMap((line, index) => {
    if (!line.trim()) return [];
    const row = unwrap(line);
    if (!isObject(row) || !isObject(row.payload)) {
      throw new Error(`${file}, line ${index + 1}: expected {"t_ms": ..., "event": ..., "payload": {...}}`);
    }
    return { line: index + 1, offsetMs: amount(row.t_ms) ?? 0, event: text(row.event), payload: row.payload };
  });
}
function appOf2(file, rows, named2) {
  const host = APPS.map((app3) => app3.hostOf?.(rows[0]?.payload ?? {}, {})).find((name2) => name2 && findApp(name2));
  const app2 = findApp(named2?.toLowerCase() ?? host ?? path.basename(path.dirname(path.resolve(file))));
  if (!app2) throw new Error(`name the app with --app: ${appNames.join(", ")}`);
  return app2;
}
function savedTranscripts(file, start) {
  const truthFile = file.replace(/(\.jsonl)?$/, ".truth.json");
  const truth = fs.existsSync(truthFile) ? unwrap(textOf2(truthFile)) : {};
  if (!isObject(truth)) warn(`${truthFile} is not a JSON object, so no transcript is used`);
  const { files, first_hook_at } = object(object(truth).recording);
  const folder8 = path.dirname(path.resolve(file));
  const copies = Object.entries(object(files)).map(([named2, copy]) => [
    path.resolve(folder8, named2),
    path.resolve(folder8, String(copy))
  ]);
  return { folder: folder8, copies: Object.fromEntries(copies), shiftMs: start - (time(first_hook_at) ?? start) };
}
function useSavedTranscripts(records, saved) {
  for (const record of records) {
    const files = record.transcripts?.files.filter((named2) => path.resolve(saved.folder, named2.path) in saved.copies);
    record.untimed = void 0;
    record.transcripts = files && { folder: saved.folder, files, saved };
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
      const call6 = readCall3(app2, event, payload, {});
      if (call6.report.events.length > 0) records.push(toRecord(call6, { at: start + offsetMs }, settings, privacy));
    } catch (error) {
      warn(`line ${line}: ${errorMessage(error)}`);
    }
  }
  moveStatedTimes(records);
  useSavedTranscripts(records, savedTranscripts(file, start));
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
async function send2(records, settings) {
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
    const request2 = otlpRequest(combine(trace(structuredClone(records), privacy)), local_default);
    const spans = spansIn(request2);
    if (spans.length === 0) throw new Error(`${file} holds no agent activity`);
    if (flags.json) printJson(request2);
    else print(waterfall(spans).join("\n"));
    return flags.send ? send2(records, settings) : 0;
  }
};

// lib/commands/view/groups.ts
var PERIODS = {
  hour: (at) => `${time2(at).slice(0, 13)}:00`,
  day: (at) => time2(at).slice(0, 10),
  week: (at) => time2(new Date(at).setHours(12 - 24 * ((new Date(at).getDay() + 6) % 7))).slice(0, 10),
  month: (at) => time2(at).slice(0, 7)
};
function tokensOf({ inputTokens, outputTokens }) {
  return (inputTokens ?? outputTokens) === void 0 ? void 0 : (inputTokens ?? 0) + (outputTokens ?? 0);
}
var cachedShare = ({ cacheReadTokens, cacheKnownTokens }) => cacheKnownTokens ? Number(cacheReadTokens) / cacheKnownTokens : void 0;
var SORTS = {
  cost: (row) => row.costUsd,
  input: (row) => row.inputTokens,
  output: (row) => row.outputTokens,
  sessions: (row) => row.sessions,
  turns: (row) => row.turns,
  tools: (row) => row.tools,
  failed: (row) => row.failedTools,
  time: (row) => (row.modelMs ?? 0) + (row.toolMs ?? 0) + (row.unattributedMs ?? 0)
};
function sortRows(rows, ...keys) {
  const size = (row, key) => SORTS[key](row) ?? -1;
  return rows.toSorted((a, b) => keys.reduce((order, key) => order || size(b, key) - size(a, key), 0));
}
function totalOf(summaries) {
  const sum = { ...NO_TOTALS, sessions: summaries.length };
  for (const { facts } of summaries) for (const { totals } of facts) add(sum, totals);
  return sum;
}
function rowOf({ app: app2, id: id2, repo, branch, title, start, end, facts }) {
  const row = { app: app2, id: id2, repo, branch, title, start, end, ...NO_TOTALS, sessions: void 0 };
  for (const { totals } of facts) add(row, totals);
  return row;
}
function timingsOf(durations) {
  const sorted = new Float64Array(durations).sort();
  const { length } = sorted;
  const at = (rank) => sorted[Math.ceil(rank) - 1] ?? 0;
  return length ? { medianMs: (at(length / 2) + at((length + 1) / 2)) / 2, p95Ms: at(length * 95 / 100) } : {};
}
var isLabel3 = (by) => Object.hasOwn(LABELS, by);
var isOfTools = (by) => by === "tool" || by === "mcp";
var periodNames = /* @__PURE__ */ new Map();
function periodOf(period, at) {
  const names = entryOf(periodNames, period, () => /* @__PURE__ */ new Map());
  return entryOf(names, Math.floor(at / SLICE_MS), () => PERIODS[period](at));
}
function groupBy(summaries, by, { withTimings = isOfTools(by) } = {}) {
  const found2 = /* @__PURE__ */ new Map();
  for (const summary of summaries) {
    for (const fact of summary.facts) {
      const name2 = isLabel3(by) ? nameOf4(by, summary, fact) : periodOf(by, fact.at);
      const repo = by === "branch" ? nameOf4("repo", summary, fact) : void 0;
      const { group, durations, sessions } = entryOf(found2, repo ? `${repo}${name2}` : name2, () => ({
        group: { name: name2, repo, ...NO_TOTALS },
        durations: [],
        sessions: /* @__PURE__ */ new Set()
      }));
      add(group, fact.totals);
      sessions.add(summary);
      if (Number(fact.largestResultChars) > (group.largestResultChars ?? 0))
        group.largestResultChars = fact.largestResultChars;
      if (withTimings) fact.durations?.forEach((ms) => durations.push(ms));
    }
  }
  const groups = [...found2.values()].map(({ group, durations, sessions }) => ({ ...group, sessions: sessions.size, ...timingsOf(durations) })).sort((a, b) => a.name < b.name ? -1 : 1);
  if (!isLabel3(by)) return groups;
  return isOfTools(by) ? sortRows(groups, "tools") : sortRows(groups, "cost", "input", "tools");
}

// lib/commands/report/page/calls.ts
var rangesId = (list2, column) => `ranges-${list2.counted}-${column.replace(" ", "")}`;
var figuresOf = ({ scope, total: total2, own }) => scope === "turn" && total2 || own;
var CALL_VALUES = {
  Name: (step) => step.gist ?? step.name,
  Ended: (step) => step.end,
  Time: (step) => step.ms,
  Approval: (step) => step.waitMs,
  Result: (step) => step.own.resultChars,
  "Tool calls": (step) => figuresOf(step).tools,
  Failed: (step) => figuresOf(step).failedTools,
  Tokens: (step) => tokensOf(figuresOf(step)),
  Input: (step) => step.own.inputTokens,
  Cached: (step) => cachedShare(step.own),
  Output: (step) => step.own.outputTokens,
  "Cache loss": ({ own }) => own.lostCacheUsd ?? (own.lostCaches && Number.MIN_VALUE),
  Cost: (step) => figuresOf(step).costUsd
};
var CALL_LISTS = {
  turns: {
    title: "Turns",
    counted: "turns",
    columns: ["Name", "Ended", "Time", "Tool calls", "Failed", "Tokens", "Cost"]
  },
  tools: { title: "Tool calls", counted: "tools", columns: ["Name", "Ended", "Time", "Approval", "Result"] },
  models: {
    title: "Model calls",
    counted: "modelCalls",
    columns: ["Name", "Ended", "Time", "Input", "Cached", "Output", "Cache loss", "Cost"]
  }
};
function compareValues(a, b, isReversed = false) {
  if (a === void 0 || b === void 0) return Number(a === void 0) - Number(b === void 0);
  return (isReversed ? -1 : 1) * (typeof a === "string" ? a.localeCompare(String(b), "en") : Number(b) - a);
}

// lib/commands/report/page/content.ts
var CONTENT = {
  input: "input.value",
  output: "output.value",
  thinking: "coding_agent.thinking",
  error: "exception.message"
};
var GIST_CHARS = 240;
var MAX_DEPTH3 = 3;
var TELLING = "command cmd pattern query url file_path filePath path description stdout output text 0.text";
function parsed(line) {
  if (/[:,[]-?\d{16}/.test(line)) return void 0;
  for (const ending of /^[[{]/.test(line) ? ["", '"}', '"}]', '"}}'] : []) {
    try {
      return JSON.parse(line + ending);
    } catch {
      continue;
    }
  }
  return void 0;
}
function fieldsIn(value, name2) {
  if (typeof value === "string" && value) return [[name2, value]];
  const items = Object.entries(typeof value === "object" ? value ?? {} : {});
  if (items.length === 0 || name2.split(".").length > MAX_DEPTH3) return [[name2, JSON.stringify(value)]];
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return [[name2, value.join("\n")]];
  return items.flatMap(([key, item]) => fieldsIn(item, name2 ? `${name2}.${key}` : key));
}
function fieldsOf(content) {
  const fields2 = [];
  for (const part of content.split("\n\n")) {
    const value = part.includes("\n") ? void 0 : parsed(part);
    const last = fields2.at(-1);
    if (value !== void 0) for (const field2 of fieldsIn(value, "")) fields2.push(field2);
    else if (last?.[0] === "") last[1] += `

${part}`;
    else fields2.push(["", part]);
  }
  return fields2;
}
function gistOf(content) {
  const fields2 = fieldsOf(content);
  const best = TELLING.split(" ").map((key) => fields2.find(([name2]) => name2 === key)).find(Boolean);
  const words = best?.[1] ?? fields2.map(([name2, text2]) => name2 ? `${name2}: ${text2}` : text2).join(", ");
  return words.trim().slice(0, GIST_CHARS).replace(/\s+/g, " ");
}
function spokenPart(output = "") {
  return output.replace(/(^|\n\n)\[\{"(id|name)":[^\n]*$/, "");
}

// lib/commands/report/page-data.ts
var WHOLE_BYTES = 2e7;
var OUTLINE_BYTES = 8e7;
function stepOf(row, isWhole2, isCounted) {
  const { span, depth, labels, own, total: total2 } = row;
  const { name: name2, start, end, attributes: attributes2, resource } = span;
  const scope = scopeOf(span);
  const said = scope === "llm" ? spokenPart(text(attributes2[CONTENT.output])) : text(attributes2[CONTENT.input]);
  const error = span.failed ? text(attributes2[CONTENT.error] ?? attributes2[CONTENT.output]) : void 0;
  return {
    name: name2,
    scope,
    depth,
    start,
    end,
    labels,
    own,
    ms: lengthOf2(span),
    waitMs: Number(attributes2["coding_agent.tool.approval_wait_ms"]) || void 0,
    total: scope === "llm" || scope === "tool" && !total2.subagents ? void 0 : total2,
    gist: said ? gistOf(said) : void 0,
    error: error && gistOf(error),
    remark: remarkOf(row) || void 0,
    uncounted: !isCounted || void 0,
    attributes: !isWhole2 ? {} : depth > 0 ? attributes2 : { ...resource, [FOLDERS]: void 0, ...attributes2 }
  };
}
function endsOf(values) {
  let [first, last] = [values[0], values[0]];
  for (const value of values) {
    if (compareValues(value, first) < 0) first = value;
    if (compareValues(value, last, true) < 0) last = value;
  }
  return { first, last };
}
function addRanges(ranges, block, steps) {
  for (const list2 of Object.values(CALL_LISTS)) {
    const alike = /* @__PURE__ */ new Map();
    for (const step of steps.filter(({ own, uncounted }) => own[list2.counted] && !uncounted)) {
      entryOf(alike, Object.values(step.labels).join(""), () => []).push(step);
    }
    for (const column of list2.columns) {
      const found2 = entryOf(ranges, rangesId(list2, column), () => []);
      for (const calls of alike.values()) {
        found2.push({ block, labels: calls[0]?.labels ?? {}, ...endsOf(calls.map(CALL_VALUES[column])) });
      }
    }
  }
}
function* packedData(selection, opensSession) {
  const { gzipSync } = process.getBuiltinModule("node:zlib");
  const pack2 = (value) => gzipSync(JSON.stringify(value)).toString("base64");
  const { filter, all, damage } = selection;
  const matches = matcherOf(filter, all);
  const sessions = [];
  const ranges = /* @__PURE__ */ new Map();
  let bytes = 0;
  for (const [block, summary] of selection.sessions.entries()) {
    const rows = selection.workOf(summary);
    const session2 = { ...summary, text: searchTextOf(rows) };
    sessions.push(session2);
    if (bytes >= OUTLINE_BYTES) continue;
    const isWhole2 = bytes < WHOLE_BYTES;
    Object.assign(session2, { block, isOutline: !isWhole2 || void 0 });
    const steps = rows.map((row) => stepOf(row, isWhole2, matches(summary, row.labels, row.span.end)));
    addRanges(ranges, block, steps);
    const packed2 = pack2(steps);
    bytes += packed2.length;
    yield [`steps-${block}`, packed2];
  }
  for (const [id2, ofColumn] of ranges) yield [id2, pack2(ofColumn)];
  const caveats = [...selection.caveats, ...damage.map((problem) => problem.replace(/^.*[\\/]/, ""))];
  yield ["report", pack2({ madeAt: Date.now(), filter, opensSession, sessions, caveats })];
}

// lib/commands/report/page-source.ts
function pageSource() {
  return { script: `
// lib/commands/view/filter.ts
var LABELS = {
  app: "(unknown)",
  repo: "(unknown)",
  branch: "(unknown)",
  model: "(unknown)",
  tool: "(none)",
  mcp: "(none)",
  skill: "(none)",
  subagent: "(main agent)"
};
var MINUTES = { M: 1, H: 60, D: 24 * 60, W: 7 * 24 * 60 };
function nameOf(label, summary, labels) {
  if (label === "app") return summary.app;
  return labels[label] ?? (label === "repo" || label === "branch" ? summary[label] : void 0) ?? LABELS[label];
}
function parseTime(value, bound) {
  const when = value.trim().toUpperCase();
  const dayHours = bound === "until" ? 24 : 0;
  if (when === "TODAY") return (/* @__PURE__ */ new Date()).setHours(dayHours, 0, 0, 0);
  const [, amount, unit = ""] = /^(\\d+) ?([MHDW])$/.exec(when) ?? [];
  if (amount) return Math.max(Date.now() - Number(amount) * Number(MINUTES[unit]) * 6e4, 0);
  const [, day = "", clock] = /^(\\d{4}-\\d\\d-\\d\\d)(?:[T ](.+))?$/.exec(when) ?? [];
  const time2 = clock ? Date.parse(\`\${day}T\${clock}\`) : (/* @__PURE__ */ new Date(\`\${day}T12:00\`)).setHours(dayHours);
  if (day && !Number.isNaN(time2) && new Date(day).toISOString().startsWith(day)) return time2;
  throw new Error(\`--\${bound} must be a date such as 2026-03-01, today, or a time ago such as 90m, 12h, 7d or 4w\`);
}
function parseFilter(options) {
  const filter = options.failed ? { failed: true } : {};
  for (const name of [...Object.keys(LABELS), "search"]) {
    if (options[name]) filter[name] = String(options[name]);
  }
  for (const bound of ["since", "until"]) {
    if (options[bound] !== void 0) filter[bound] = parseTime(String(options[bound]), bound);
  }
  if (Number(filter.since) >= Number(filter.until)) throw new Error("--until must be later than --since");
  return filter;
}
function namesOf(label, summaries) {
  const names = /* @__PURE__ */ new Set();
  for (const summary of summaries) for (const fact of summary.facts) names.add(nameOf(label, summary, fact));
  return names;
}
function namesMeant(value, known) {
  const asked = known.has(value) ? [value] : value.split(",").map((name) => name.trim());
  const alike = (name) => [...known].filter((other) => other.toLowerCase() === name.toLowerCase());
  return new Set(asked.flatMap((name) => known.has(name) ? name : alike(name)));
}
function matcherOf(filter, all) {
  const { since = 0, until = Infinity, failed } = filter;
  const wanted = Object.keys(LABELS).flatMap((label) => {
    const value = filter[label];
    return value ? { label, names: namesMeant(value, namesOf(label, all)) } : [];
  });
  return (summary, work, end) => end >= since && end < until && (!failed || work.failed === true) && wanted.every(({ label, names }) => names.has(nameOf(label, summary, work)));
}
var wordsOf = (search = "") => search.toLowerCase().match(/\\S+/g) ?? [];
function hasWords(summary, words) {
  const { app, id, repo, branch, title, text, facts } = summary;
  const names = new Set(
    facts.flatMap((fact) => [fact.repo, fact.branch, fact.model, fact.tool, fact.skill, fact.subagent])
  );
  const searched = [app, id, repo, branch, title, ...names, text].join("\\n").toLowerCase();
  return words.every((word) => searched.includes(word));
}
function applyFilter(all, filter) {
  if (Object.keys(filter).length === 0) return all;
  const matches = matcherOf(filter, all);
  const words = wordsOf(filter.search);
  return all.flatMap((summary) => {
    const facts = summary.facts.filter((fact) => matches(summary, fact, fact.at));
    return facts.length > 0 && (words.length === 0 || hasWords(summary, words)) ? { ...summary, facts } : [];
  });
}

// lib/commands/view/format.ts
var UNKNOWN = "\\u2013";
var count = (value = 0) => String(value).replace(/\\B(?=(\\d{3})+$)/g, ",");
var plural = (value = 0, noun) => \`\${count(value)} \${noun}\${value === 1 ? "" : "s"}\`;
function duration(ms) {
  if (ms === void 0) return UNKNOWN;
  if (ms < 999.5) return \`\${Math.round(ms)} ms\`;
  if (ms < 59950) return \`\${(ms / 1e3).toFixed(1)} s\`;
  const seconds = Math.round(ms / 1e3);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? \`\${minutes}m \${seconds % 60}s\` : \`\${count(Math.floor(minutes / 60))}h \${minutes % 60}m\`;
}
function tokens(value) {
  if (value === void 0) return UNKNOWN;
  const power = [999.5, 999950, 99995e4].filter((limit) => value >= limit).length;
  return power ? (value / 1e3 ** power).toFixed(1) + " kMB"[power] : String(Math.round(value));
}
function share(part, whole) {
  if (part === void 0 || !whole) return UNKNOWN;
  const percent2 = 100 * part / whole;
  if (part > 0 && percent2 < 0.1) return "<0.1%";
  return part < whole && percent2 > 99.9 ? ">99.9%" : \`\${percent2.toFixed(percent2 % 100 && (percent2 < 10 || percent2 > 99) ? 1 : 0)}%\`;
}
function cost({ costUsd, estimatedUsd }) {
  if (costUsd === void 0) return UNKNOWN;
  const figure2 = costUsd >= 99.995 ? count(Math.round(costUsd)) : costUsd.toFixed(2);
  return (estimatedUsd === void 0 ? "" : "~") + (costUsd > 0 && costUsd < 5e-3 ? "<$0.01" : \`$\${figure2}\`);
}
function time(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 6e4).toISOString().slice(0, 16).replace("T", " ");
}
function timeUses(totals) {
  return [
    ["Model", totals.modelMs],
    ["Tools", totals.toolMs],
    ["Unattributed", totals.unattributedMs],
    ["Waiting for approval", totals.approvalMs],
    ["Waiting for a prompt", totals.betweenTurnsMs]
  ];
}
var UNATTRIBUTED = "Unattributed is time in a turn that the agent did not time, such as model calls with no duration.";

// lib/store/totals.ts
var SLICE_MS = 15 * 60 * 1e3;
var NO_TOTALS = {
  sessions: 0,
  turns: 0,
  failedTurns: 0,
  turnsWithoutUsage: 0,
  turnsWithoutPrice: 0,
  tools: 0,
  failedTools: 0,
  subagents: 0,
  unfinished: 0
};
function add(sum, part) {
  for (const name in part) {
    const value = part[name];
    if (value !== void 0) sum[name] = (sum[name] ?? 0) + value;
  }
  return sum;
}
function entryOf(map, key2, make) {
  let value = map.get(key2);
  if (value === void 0) map.set(key2, value = make());
  return value;
}

// lib/commands/view/groups.ts
var PERIODS = {
  hour: (at) => \`\${time(at).slice(0, 13)}:00\`,
  day: (at) => time(at).slice(0, 10),
  week: (at) => time(new Date(at).setHours(12 - 24 * ((new Date(at).getDay() + 6) % 7))).slice(0, 10),
  month: (at) => time(at).slice(0, 7)
};
function tokensOf({ inputTokens, outputTokens }) {
  return (inputTokens ?? outputTokens) === void 0 ? void 0 : (inputTokens ?? 0) + (outputTokens ?? 0);
}
var cachedShare = ({ cacheReadTokens, cacheKnownTokens }) => cacheKnownTokens ? Number(cacheReadTokens) / cacheKnownTokens : void 0;
var SORTS = {
  cost: (row) => row.costUsd,
  input: (row) => row.inputTokens,
  output: (row) => row.outputTokens,
  sessions: (row) => row.sessions,
  turns: (row) => row.turns,
  tools: (row) => row.tools,
  failed: (row) => row.failedTools,
  time: (row) => (row.modelMs ?? 0) + (row.toolMs ?? 0) + (row.unattributedMs ?? 0)
};
function sortRows(rows, ...keys) {
  const size = (row, key2) => SORTS[key2](row) ?? -1;
  return rows.toSorted((a, b) => keys.reduce((order, key2) => order || size(b, key2) - size(a, key2), 0));
}
function totalOf(summaries) {
  const sum = { ...NO_TOTALS, sessions: summaries.length };
  for (const { facts } of summaries) for (const { totals } of facts) add(sum, totals);
  return sum;
}
function rowOf({ app, id, repo, branch, title, start, end, facts }) {
  const row = { app, id, repo, branch, title, start, end, ...NO_TOTALS, sessions: void 0 };
  for (const { totals } of facts) add(row, totals);
  return row;
}
function timingsOf(durations) {
  const sorted = new Float64Array(durations).sort();
  const { length } = sorted;
  const at = (rank) => sorted[Math.ceil(rank) - 1] ?? 0;
  return length ? { medianMs: (at(length / 2) + at((length + 1) / 2)) / 2, p95Ms: at(length * 95 / 100) } : {};
}
var isLabel = (by) => Object.hasOwn(LABELS, by);
var isOfTools = (by) => by === "tool" || by === "mcp";
var periodNames = /* @__PURE__ */ new Map();
function periodOf(period, at) {
  const names = entryOf(periodNames, period, () => /* @__PURE__ */ new Map());
  return entryOf(names, Math.floor(at / SLICE_MS), () => PERIODS[period](at));
}
function groupBy(summaries, by, { withTimings = isOfTools(by) } = {}) {
  const found = /* @__PURE__ */ new Map();
  for (const summary of summaries) {
    for (const fact of summary.facts) {
      const name = isLabel(by) ? nameOf(by, summary, fact) : periodOf(by, fact.at);
      const repo = by === "branch" ? nameOf("repo", summary, fact) : void 0;
      const { group, durations, sessions } = entryOf(found, repo ? \`\${repo}\${name}\` : name, () => ({
        group: { name, repo, ...NO_TOTALS },
        durations: [],
        sessions: /* @__PURE__ */ new Set()
      }));
      add(group, fact.totals);
      sessions.add(summary);
      if (Number(fact.largestResultChars) > (group.largestResultChars ?? 0))
        group.largestResultChars = fact.largestResultChars;
      if (withTimings) fact.durations?.forEach((ms) => durations.push(ms));
    }
  }
  const groups = [...found.values()].map(({ group, durations, sessions }) => ({ ...group, sessions: sessions.size, ...timingsOf(durations) })).sort((a, b) => a.name < b.name ? -1 : 1);
  if (!isLabel(by)) return groups;
  return isOfTools(by) ? sortRows(groups, "tools") : sortRows(groups, "cost", "input", "tools");
}

// lib/commands/view/findings.ts
var MIN_FAILURES = 2;
var MIN_RESULT_CHARS = 2e4;
var MIN_APPROVAL_MS = 1e4;
var NAMED_MODELS = 5;
function largest(items, size) {
  const sizes = items.map((item) => size(item) ?? 0);
  return items[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
}
var sumOf = (size) => ({ facts }) => facts.reduce((sum, fact) => sum + (size(fact) ?? 0), 0);
function failingTool(tools) {
  const [{ name = "", failedTools = 0, tools: calls = 0 } = {}] = sortRows(tools, "failed");
  if (failedTools < MIN_FAILURES) return void 0;
  return {
    kind: "failing-tool",
    text: \`\${name} failed most: \${count(failedTools)} of \${plural(calls, "call")} (\${share(failedTools, calls)}).\`,
    figure: failedTools,
    filter: { tool: name, failed: true },
    weigh: sumOf(({ tool, totals }) => tool === name ? totals.failedTools : 0)
  };
}
function lostCache({ lostCaches, lostCacheUsd }) {
  if (!lostCaches) return void 0;
  const extra = lostCacheUsd ? \`, which cost \${cost({ costUsd: lostCacheUsd, estimatedUsd: lostCacheUsd })} extra\` : "";
  return {
    kind: "lost-cache",
    text: \`The prompt cache was lost \${lostCaches === 1 ? "once" : \`\${count(lostCaches)} times\`}\${extra}.\`,
    figure: lostCaches,
    filter: {},
    weigh: sumOf(({ totals }) => lostCacheUsd ? totals.lostCacheUsd : totals.lostCaches)
  };
}
function largeResult(tools) {
  const [first2, ...others] = tools.filter(({ largestResultChars = 0 }) => largestResultChars >= MIN_RESULT_CHARS).sort((a, b) => Number(b.largestResultChars) - Number(a.largestResultChars));
  if (!first2) return void 0;
  const next = others.slice(0, 2).map((tool) => \`, \${tool.name} \${tokens(tool.largestResultChars)}\`);
  return {
    kind: "large-result",
    text: \`The largest tool results: \${first2.name} \${tokens(first2.largestResultChars)} characters\${next.join("")}.\`,
    figure: Number(first2.largestResultChars),
    filter: { tool: first2.name },
    weigh: ({ facts }) => largest(facts, (fact) => fact.largestResultChars)?.largestResultChars ?? 0
  };
}
function approvalWait({ approvalMs = 0 }, tools) {
  const most = largest(tools, (tool) => tool.approvalMs);
  if (!most || approvalMs < MIN_APPROVAL_MS) return void 0;
  return {
    kind: "approval-wait",
    text: \`Agents waited \${duration(approvalMs)} for approval, \${share(most.approvalMs, approvalMs)} of it for \${most.name}.\`,
    figure: approvalMs,
    filter: { tool: most.name },
    weigh: sumOf(({ totals }) => totals.approvalMs)
  };
}
function findingsOf(summaries, totals, tools = groupBy(summaries, "tool", { withTimings: false })) {
  const all = [lostCache(totals), failingTool(tools), largeResult(tools), approvalWait(totals, tools)];
  const leads = all.filter((lead) => lead !== void 0);
  const weighed = summaries.map((summary) => ({ summary, weights: leads.map(({ weigh }) => weigh(summary)) }));
  return leads.map(({ kind, text, figure: figure2, filter }, index) => {
    const { app, id } = largest(weighed, ({ weights }) => weights[index])?.summary;
    return { kind, text, figure: figure2, filter, app, session: id };
  });
}
function unpricedModels(summaries) {
  const names = summaries.flatMap(
    (summary) => summary.facts.filter(({ totals }) => totals.callsWithoutPrice).map((fact) => nameOf("model", summary, fact))
  );
  return [...new Set(names)].sort();
}
function gapsOf(summaries, totals) {
  const { turns, turnsWithoutUsage, callsWithoutPrice, callsWithPartialOutput, estimatedUsd } = totals;
  const models = callsWithoutPrice ? unpricedModels(summaries) : [];
  const more = models.length > NAMED_MODELS ? \` and \${models.length - NAMED_MODELS} more\` : "";
  return [
    turnsWithoutUsage ? \`\${count(turnsWithoutUsage)} of \${plural(turns, "turn")} had no usage.\` : "",
    callsWithPartialOutput ? \`The agent did not record all the output of \${plural(callsWithPartialOutput, "call")}, so the true cost is higher.\` : "",
    callsWithoutPrice ? \`No price for \${plural(callsWithoutPrice, "call")} to \${models.slice(0, NAMED_MODELS).join(", ")}\${more}. Give the rates in a file that FI_HOOK_PRICES names (docs/cost.md); they apply to past sessions too.\` : "",
    estimatedUsd === void 0 ? "" : "~ marks an estimate at list prices, whatever your plan charges."
  ].filter(Boolean);
}

// lib/commands/report/page/dom.ts
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
var percent = (part = 0, whole = 0) => \`\${whole && 100 * part / whole}%\`;
function bar(colour, part, whole) {
  const element = h(\`i.\${colour}\`);
  element.style.flexBasis = percent(part, whole);
  return element;
}
var key = (colour, label) => h("span.key", h(\`i.\${colour}\`), label);
function card(title, aside, ...children) {
  return h("section", h("header", h("h2", title), aside), children);
}
function fold(summary, draw2, open = false) {
  const details = Object.assign(h("details", summary), { open });
  const fill = () => details.append(h("", draw2()));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}
var about = (...parts) => parts.filter(Boolean).join(" \\xB7 ");
function marked(text, search) {
  const words = wordsOf(search).map((word) => word.replace(/[^\\w]/g, "\\\\$&"));
  if (words.length === 0) return [text];
  return text.split(new RegExp(\`(\${words.join("|")})\`, "i")).map((part, index) => index % 2 ? h("mark", part) : part);
}
var largest2 = (values) => values.reduce((most, value = 0) => Math.max(most, value), 0);

// lib/commands/report/page/address.ts
var SELECTION = ["since", "until", ...Object.keys(LABELS), "failed", "search"];
var NO_SELECTION = Object.fromEntries(SELECTION.map((name) => [name, void 0]));
var current = {};
function addressAsTyped() {
  return Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
}
function readAddress(apps2) {
  current = addressAsTyped();
  const words = current.search?.match(/\\S+/g) ?? [];
  const named = words.filter((word) => apps2.has(word.toLowerCase()));
  const ago = words.find((word) => /^(\\d{1,3}[hdw]|today)$/i.test(word));
  if (named[0]) current.app = named.join().toLowerCase();
  if (ago) current.since = ago;
  if (named[0] || ago) current.search = words.filter((word) => word !== ago && !named.includes(word)).join(" ");
  for (const bound of ["since", "until"]) {
    const value = current[bound];
    if (!value || /^[\\d-]{10}$/.test(value)) continue;
    current[bound] = time(Math.floor(parseTime(value, bound) / SLICE_MS) * SLICE_MS).replace(" ", "T");
  }
  return current;
}
function hrefOf(changes) {
  const pairs = Object.entries({ ...current, ...changes }).filter(([, value]) => value);
  return \`#\${new URLSearchParams(pairs)}\`;
}
function link(selector, changes, ...children) {
  return set(h(\`a\${selector}\`, ...children), { href: hrefOf(changes) });
}
function toList(list, sort) {
  return { list, sort, rows: void 0, session: void 0, step: void 0 };
}
function choice(name, chosen, options) {
  return h(
    "span.choice",
    options.map(
      ([value, label]) => set(link("", { [name]: value }, label), { id: \`\${name}-\${value}\`, "aria-current": value === chosen })
    )
  );
}
function go(href, replace = false) {
  history.replaceState({ scrollY }, "");
  if (replace) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

// lib/commands/report/page/calls.ts
var rangesId = (list, column) => \`ranges-\${list.counted}-\${column.replace(" ", "")}\`;
var figuresOf = ({ scope, total, own }) => scope === "turn" && total || own;
var CALL_VALUES = {
  Name: (step) => step.gist ?? step.name,
  Ended: (step) => step.end,
  Time: (step) => step.ms,
  Approval: (step) => step.waitMs,
  Result: (step) => step.own.resultChars,
  "Tool calls": (step) => figuresOf(step).tools,
  Failed: (step) => figuresOf(step).failedTools,
  Tokens: (step) => tokensOf(figuresOf(step)),
  Input: (step) => step.own.inputTokens,
  Cached: (step) => cachedShare(step.own),
  Output: (step) => step.own.outputTokens,
  "Cache loss": ({ own }) => own.lostCacheUsd ?? (own.lostCaches && Number.MIN_VALUE),
  Cost: (step) => figuresOf(step).costUsd
};
var CALL_LISTS = {
  turns: {
    title: "Turns",
    counted: "turns",
    columns: ["Name", "Ended", "Time", "Tool calls", "Failed", "Tokens", "Cost"]
  },
  tools: { title: "Tool calls", counted: "tools", columns: ["Name", "Ended", "Time", "Approval", "Result"] },
  models: {
    title: "Model calls",
    counted: "modelCalls",
    columns: ["Name", "Ended", "Time", "Input", "Cached", "Output", "Cache loss", "Cost"]
  }
};
function compareValues(a, b, isReversed = false) {
  if (a === void 0 || b === void 0) return Number(a === void 0) - Number(b === void 0);
  return (isReversed ? -1 : 1) * (typeof a === "string" ? a.localeCompare(String(b), "en") : Number(b) - a);
}

// lib/commands/report/page/columns.ts
function figure(title, value, write, leads) {
  return { title, value, text: (row) => write(value(row)), leads };
}
var failureRate = ({ failedTools = 0, tools }) => tools ? failedTools / tools : void 0;
var FAILED_CALLS = { ...toList("tools"), failed: "1" };
var FIGURES = {
  sessions: figure("Sessions", SORTS.sessions, count, toList("sessions")),
  turns: figure("Turns", SORTS.turns, count, toList("turns")),
  time: figure("Agent time", SORTS.time, duration, toList("sessions", "Agent time")),
  tools: figure("Tool calls", SORTS.tools, count, toList("tools")),
  failed: { ...figure("Failed", SORTS.failed, count, FAILED_CALLS), isBad: SORTS.failed },
  rate: {
    title: "Rate",
    value: failureRate,
    text: (row) => share(row.failedTools, row.tools),
    leads: FAILED_CALLS,
    isBad: (row) => Number(failureRate(row)) >= 0.1
  },
  median: figure("Median", (row) => row.medianMs, duration, toList("tools", "Time")),
  slow: figure("95th", (row) => row.p95Ms, duration, toList("tools", "Time")),
  tokens: figure("Tokens", tokensOf, tokens, toList("sessions", "Tokens")),
  input: figure("Input", SORTS.input, tokens, toList("models", "Input")),
  cached: {
    title: "Cached",
    value: cachedShare,
    text: (row) => share(row.cacheReadTokens, row.cacheKnownTokens),
    leads: toList("models", "Cache loss")
  },
  output: figure("Output", SORTS.output, tokens, toList("models", "Output")),
  cost: { title: "Cost", value: SORTS.cost, text: cost, leads: toList("sessions", "Cost") }
};

// lib/commands/report/page/data.ts
function unpack(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}
async function stepsOf({ block }) {
  return block === void 0 ? [] : unpack(\`steps-\${block}\`);
}
var keyOf = ({ app, id }) => \`\${app}:\${id}\`;
var paidFor = (totals) => cost(totals) + (totals.costUsd && totals.callsWithoutPrice ? "+" : "");
var outputOf = (totals) => tokens(totals.outputTokens) + (totals.callsWithPartialOutput ? "+" : "");

// lib/commands/report/page/table.ts
var MORE_ROWS = 100;
function orderOf({ id, columns, sort, size }, address) {
  const find = (name) => columns.find(({ title }) => title === name?.replace("-", ""));
  const asked = find(address[\`sort\${id}\`]) ? String(address[\`sort\${id}\`]) : sort;
  const [column, isReversed] = [find(asked), asked.startsWith("-")];
  const compare = (a, b) => compareValues(column.value(a), column.value(b), isReversed);
  return { column, isReversed, limit: Number(address[\`rows\${id}\`]) || size, compare };
}
function drawTable(table, rows, address, total = rows.length) {
  const { id, columns, colour } = table;
  const { column: sorted, isReversed, limit, compare } = orderOf(table, address);
  const shown2 = rows.toSorted(compare).filter((row, index) => index < limit || table.standsOut?.(row));
  if (!shown2[0]) return h("p.empty", "Nothing in this selection.");
  const sizeOf = (row) => Number(sorted.value(row)) || 0;
  const most = largest2(rows.map(sizeOf));
  const headings = columns.map((column, index) => {
    const sort = (column === sorted && !isReversed ? "-" : "") + column.title;
    const heading = h("th", set(link("", { [\`sort\${id}\`]: sort }, column.title), { id: \`sort\${id}-\${index}\` }));
    const ascends = isReversed === index > 0;
    return column === sorted ? set(heading, { "aria-sort": ascends ? "ascending" : "descending" }) : heading;
  });
  const cell = (row, column, index) => {
    const anchor = link(column.isBad?.(row) ? ".bad" : "", { ...table.leads(row), ...column.leads }, column.text(row));
    if (index > 0) return h("td", set(anchor, { tabindex: -1 }));
    return h("td", colour ? h(".metered", anchor, h(".meter", bar(colour, sizeOf(row), most))) : anchor);
  };
  const lines = shown2.map((row) => h("tr", ...columns.map((column, index) => cell(row, column, index))));
  lines[limit - MORE_ROWS]?.querySelector("a")?.setAttribute("id", \`rows\${id}-\${limit - MORE_ROWS}\`);
  const label = \`Show more (\${count(total - shown2.length)} left)\`;
  const more = set(link(".more", { [\`rows\${id}\`]: String(limit + MORE_ROWS) }, label), { id: \`rows\${id}-\${limit}\` });
  return h(
    table.isDated ? ".table.dated" : ".table",
    h("table", h("thead", h("tr", headings)), h("tbody", lines)),
    total > shown2.length && more
  );
}

// lib/commands/report/page/lists.ts
var LIST_ROWS = 50;
var EXCERPT_CHARS = 160;
var UNPACKED_AT_ONCE = 8;
function excerpt({ title = "", text = "" }, search) {
  const word = wordsOf(search).find((one) => !title.toLowerCase().includes(one));
  const at = word ? text.toLowerCase().indexOf(word) : -1;
  const from = Math.max(at - 40, text.lastIndexOf("\\n", at) + 1);
  return at >= 0 && h("small.excerpt", marked(\`\\u2026\${text.slice(from, from + EXCERPT_CHARS).split("\\n")[0]}\`, search));
}
function sessionTable({ sessions, address, filter }, id = "", size = LIST_ROWS) {
  const name = {
    title: "Session",
    value: (row) => row.title ?? row.id,
    text: (row) => [
      h("span.title", marked(row.title ?? row.id, filter.search)),
      h("small", about(row.app, row.repo, row.branch, row.title && row.id.slice(0, 8))),
      excerpt(row, filter.search)
    ]
  };
  const figures = [FIGURES.time, FIGURES.turns, FIGURES.tools, FIGURES.failed, FIGURES.tokens, FIGURES.cost];
  const columns = [
    name,
    figure(
      "Last active",
      (row) => row.end,
      (ms = 0) => time(ms)
    ),
    ...figures.map((column) => ({ ...column, leads: column === FIGURES.failed ? { failed: "1" } : {} }))
  ];
  const rows = sessions.map((session) => Object.assign(rowOf(session), { text: session.text }));
  return drawTable(
    { id, columns, sort: "Last active", isDated: true, size, leads: (row) => ({ session: keyOf(row) }) },
    rows,
    address
  );
}
function callName({ scope, name, labels, gist, remark, error }, session) {
  const kind = scope === "llm" ? labels.model ?? name : scope === "turn" && gist ? "" : name;
  return [
    h("span.title", kind && h("b", \`\${kind} \`), h(scope === "tool" ? "code" : "span", gist)),
    labels.failed && h("small.bad", error ?? remark),
    h("small", about(labels.failed && !error ? "" : remark, session.app, labels.repo, session.title ?? session.id))
  ];
}
var CALL_TEXTS = {
  Name: callName,
  Ended: (step) => time(step.end),
  Time: (step) => duration(step.ms),
  Approval: (step) => duration(step.waitMs),
  Result: (step) => tokens(step.own.resultChars),
  "Tool calls": (step) => count(figuresOf(step).tools),
  Failed: (step) => count(figuresOf(step).failedTools),
  Tokens: (step) => FIGURES.tokens.text(figuresOf(step)),
  Input: (step) => tokens(step.own.inputTokens),
  Cached: (step) => FIGURES.cached.text(step.own),
  Output: (step) => outputOf(step.own),
  "Cache loss": ({ own: { lostCaches, lostCacheUsd: usd } }) => usd ? cost({ costUsd: usd, estimatedUsd: usd }) : lostCaches ? "lost" : UNKNOWN,
  Cost: (step) => paidFor(figuresOf(step))
};
var callColumn = (title) => ({
  title,
  value: ({ step }) => CALL_VALUES[title](step),
  text: ({ step, session }) => CALL_TEXTS[title](step, session),
  isBad: ({ step }) => title === "Failed" && figuresOf(step).failedTools
});
function candidates(view, ranges, isReversed) {
  const matches = matcherOf({ ...view.filter, since: void 0, until: void 0 }, view.report.sessions);
  const selected = new Map(view.sessions.map((session) => [session.block, session]));
  const best = /* @__PURE__ */ new Map();
  for (const { block, labels, first: first2, last } of ranges) {
    const [session, value] = [selected.get(block), isReversed ? last : first2];
    if (!session || !matches(session, labels, 0)) continue;
    if (compareValues(value, best.get(session), isReversed) <= 0) best.set(session, value);
  }
  return [...best].sort(([, a], [, b]) => compareValues(a, b, isReversed));
}
async function callTable(view, list, isStale) {
  const { counted } = list;
  const table = {
    id: "",
    columns: list.columns.map(callColumn),
    sort: "Ended",
    isDated: true,
    size: LIST_ROWS,
    leads: ({ session, index }) => ({ session: keyOf(session), step: String(index) })
  };
  const { column, isReversed, limit, compare } = orderOf(table, view.address);
  const waiting = candidates(view, await unpack(rangesId(list, column.title)), isReversed);
  const matches = matcherOf(view.filter, view.report.sessions);
  const callsIn = async ([session]) => (await stepsOf(session)).map((step, index) => ({ session, step, index })).filter(({ step }) => step.own[counted] && !step.uncounted && matches(session, step.labels, step.end));
  let calls = [];
  while (waiting[0] && !isStale()) {
    const last = calls[limit - 1];
    if (last && compareValues(column.value(last), waiting[0][1], isReversed) <= 0) break;
    const found = await Promise.all(waiting.splice(0, UNPACKED_AT_ONCE).map(callsIn));
    calls = calls.concat(...found).sort(compare).slice(0, limit);
  }
  const absent = view.sessions.filter(
    ({ block, facts }) => block === void 0 && facts.some(({ totals }) => totals[counted])
  ).length;
  return [
    drawTable(table, calls, view.address, calls.length < limit ? calls.length : view.totals[counted]),
    absent > 0 && h("p.note", \`The calls of \${plural(absent, "older session")} are left out to keep this page small.\`)
  ];
}

// lib/commands/report/page/bars.ts
var heightOf = ({ parts }) => parts.reduce((sum, [, value]) => sum + value, 0);
function drawBars(stacks, write) {
  const heights = stacks.map(heightOf);
  const peak = largest2(heights);
  const step = 10 ** Math.floor(Math.log10(peak || 1));
  const top = Math.ceil(peak / step / 0.4) * step * 0.4;
  const first2 = heights.indexOf(peak);
  const caption = h("p.caption", stacks[first2]?.caption);
  const anchors = stacks.map((stack, index) => {
    const blocks = stack.parts.map(([colour, value]) => value > 0 && bar(colour, value, top));
    const anchor = link(\`.\${stack.flag ?? ""}\`, stack.leads, blocks);
    anchor.onfocus = anchor.onpointerenter = () => caption.replaceChildren(stack.caption);
    anchor.onkeydown = ({ key: key2 }) => anchors[index + ({ ArrowLeft: -1, ArrowRight: 1 }[key2] ?? 0)]?.focus();
    return set(anchor, { "aria-label": stack.caption, tabindex: index === first2 ? 0 : -1 });
  });
  const ticks = /* @__PURE__ */ new Set([0, stacks.length >> 1, stacks.length - 1]);
  const labels = (selector, texts) => h(selector, ...texts.map((text) => h("span", text)));
  return h(
    ".chart",
    labels(
      ".axis",
      [top, top / 2, 0].map((value) => write(value).replace(/^~|\\.0+(?!\\d)/g, ""))
    ),
    h(".plot", anchors),
    labels(
      ".ticks",
      [...ticks].map((index) => stacks[index]?.name)
    ),
    caption
  );
}

// lib/commands/report/page/trend.ts
var HOUR_MS = 60 * 60 * 1e3;
var DAY_MS = 24 * HOUR_MS;
var COLOURS = 6;
var SPLITS = [
  ["repo", "Repository"],
  ["app", "Agent"],
  ["model", "Model"]
];
var colourOwners = /* @__PURE__ */ new Map();
function coloursOf(split, names) {
  const owners = entryOf(colourOwners, split, () => []);
  for (const name of names.filter((one) => !owners.includes(one))) {
    owners[owners.length < COLOURS ? owners.length : owners.findLastIndex((owner) => !names.includes(owner))] = name;
  }
  return owners;
}
function boundsOf(unit, name, { since, until }) {
  const start = new Date(unit === "hour" ? name.replace(" ", "T") : \`\${\`\${name}-01\`.slice(0, 10)}T12:00\`);
  const end = new Date(start);
  if (unit === "hour") end.setHours(end.getHours() + 1);
  else if (unit === "month") end.setMonth(end.getMonth() + 1, 0);
  else if (unit === "week") end.setDate(end.getDate() + 6);
  const [from = "", to = ""] = [start, end].map(
    (date) => unit === "hour" ? time(+date).replace(" ", "T") : periodOf("day", +date)
  );
  return { since: since && since > from ? since : from, until: until && \`\${until}Z\` < \`\${to}Z\` ? until : to };
}
function periodTable({ sessions, address }, unit) {
  const name = { title: "Period", value: (row) => row.name, text: (row) => row.name };
  const columns = [name, FIGURES.sessions, FIGURES.time, FIGURES.failed, FIGURES.tokens, FIGURES.cost];
  const leads = (row) => boundsOf(unit, row.name, address);
  return drawTable({ id: ".periods", columns, sort: "-Period", size: 7, leads }, groupBy(sessions, unit), address);
}
function periodChart(view, unit, [from, to], [, read, write], split) {
  const periods = /* @__PURE__ */ new Map();
  const stride = unit === "hour" ? HOUR_MS : DAY_MS / 2;
  for (let at = Number(from); at < Number(to); at += stride) periods.set(periodOf(unit, at), /* @__PURE__ */ new Map());
  const sums = /* @__PURE__ */ new Map();
  for (const session of view.sessions) {
    for (const fact of session.facts) {
      const [value, name] = [read(fact.totals), nameOf(split, session, fact)];
      if (!value) continue;
      const period = entryOf(periods, periodOf(unit, fact.at), () => /* @__PURE__ */ new Map());
      for (const sum of [period, sums]) sum.set(name, (sum.get(name) ?? 0) + value);
    }
  }
  if (sums.size === 0) return [h("p.empty", "None in this selection.")];
  const series = [...sums].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const colours = coloursOf(split, series.slice(0, COLOURS));
  const colourOf2 = (name) => colours.includes(name) ? \`series\${colours.indexOf(name)}\` : "other";
  const stacks = [...periods].map(([name, values]) => {
    const parts = series.map((one) => [colourOf2(one), values.get(one) ?? 0]);
    const most = [...values].sort((a, b) => b[1] - a[1]).slice(0, 3);
    const shares = most.map(([one, value]) => \` \\xB7 \${one} \${write(value)}\`).join("");
    const caption = \`\${unit === "week" ? "Week of " : ""}\${name}: \${write(heightOf({ parts }))}\${shares}\`;
    return { name, caption, parts, leads: boundsOf(unit, name, view.address) };
  });
  const keys = series.slice(0, COLOURS).map((name) => link("", { [split]: name }, key(colourOf2(name), name)));
  return [drawBars(stacks, write), h("p.keys", keys, series.length > COLOURS && key("other", "others"))];
}
function drawTrend(view) {
  const { address, sessions, totals, filter, report: report2 } = view;
  let [first2, last] = [Infinity, 0];
  for (const { facts } of sessions) {
    for (const { at } of facts) {
      first2 = Math.min(first2, at);
      last = Math.max(last, at);
    }
  }
  const from = new Date(first2).setHours(0, 0, 0, 0);
  const to = Math.max(last + 1, Math.min(new Date(last).setHours(24, 0, 0, 0), filter.until ?? report2.madeAt));
  const days = (to - from) / DAY_MS;
  const unit = days < 2.5 ? "hour" : days < 200 ? "day" : days < 1e3 ? "week" : "month";
  const measures = [
    ["Cost", SORTS.cost, (costUsd) => costUsd ? cost({ costUsd, estimatedUsd: totals.estimatedUsd }) : "$0"],
    ["Tokens", tokensOf, tokens],
    ["Tool calls", SORTS.tools, (value) => count(Math.round(value * 10) / 10)],
    ["Agent time", SORTS.time, duration]
  ];
  const measure2 = measures.find(([title]) => title === address.chart) ?? measures.find(([, read]) => read(totals)) ?? measures[0];
  const varies = (label) => new Set(sessions.map((one) => nameOf(label, one, {}))).size > 1;
  const [split] = SPLITS.find(([label]) => label === address.split) ?? SPLITS.find(([label]) => varies(label)) ?? ["model"];
  const isTable = address.chart === "Table";
  const options = [...measures.map(([title]) => title), "Table"].map((title) => [title, title]);
  const picker = choice("chart", isTable ? "Table" : measure2[0], options);
  if (isTable) return card(\`By \${unit}\`, picker, periodTable(view, unit));
  const [chart, keys] = periodChart(view, unit, [Math.max(from, filter.since ?? 0), to], measure2, split);
  return card(\`\${measure2[0]} by \${unit}\`, picker, chart, h("header", keys, choice("split", split, SPLITS)));
}

// lib/commands/report/page/overview.ts
var TIME_USES = [
  ["llm", toList("models", "Time")],
  ["tool", toList("tools", "Time")],
  ["other", toList("turns", "Time")],
  ["subagent", toList("tools", "Approval")],
  ["idle", toList("sessions")]
];
var FINDINGS = {
  "lost-cache": ["llm", toList("models", "Cache loss")],
  "failing-tool": ["failed", toList("tools")],
  "large-result": ["tool", toList("tools", "Result")],
  "approval-wait": ["subagent", toList("tools", "Approval")]
};
var TITLES = {
  app: "Agent",
  repo: "Repository",
  branch: "Branch",
  model: "Model",
  tool: "Tool",
  mcp: "MCP server",
  skill: "Skill",
  subagent: "Subagent"
};
function tiles({ totals }) {
  const { costUsd, estimatedUsd, callsWithoutPrice, turnsWithoutUsage, cacheKnownTokens } = totals;
  const tile = ({ title, text, leads = {} }, note2) => h("section", link("", leads, h("h2", title), h("b", text(totals))), h("p", note2));
  const note = ({ text, leads = {} }, words) => link("", leads, text(totals), words);
  const basis = estimatedUsd === void 0 ? "as reported" : "at list prices";
  const isPartial = callsWithoutPrice || turnsWithoutUsage || totals.callsWithPartialOutput;
  return h(
    ".tiles",
    tile(FIGURES.cost, costUsd === void 0 ? "none known" : basis + (isPartial ? ", some missing" : "")),
    tile(FIGURES.tokens, !!cacheKnownTokens && note(FIGURES.cached, " of input cached")),
    tile(FIGURES.sessions, link("", toList("turns"), plural(totals.turns, "turn"))),
    tile(FIGURES.tools, !!totals.tools && note(FIGURES.rate, " failed")),
    tile(FIGURES.time, "waiting left out")
  );
}
function findings({ sessions, totals }, tools) {
  const items = findingsOf(sessions, totals, tools).map(({ kind, text, filter, app, session }) => {
    const [colour, calls] = FINDINGS[kind];
    const narrowed = { ...filter.tool && { tool: filter.tool }, ...filter.failed && { failed: "1" } };
    const worst = { ...narrowed, session: keyOf({ app, id: session }) };
    const actions = h("p", link("", { ...narrowed, ...calls }, "See the calls"), link("", worst, "Worst session"));
    return h("li", h(\`i.\${colour}\`), h("", text, actions));
  });
  return card("Worth a look", false, items[0] ? h("ul.findings", items) : h("p.empty", "Nothing stands out."));
}
function timeSpent({ totals }) {
  const uses = timeUses(totals).flatMap(([name, ms], index) => {
    const [colour = "", leads = {}] = TIME_USES[index] ?? [];
    return ms ? { name, ms, colour, leads } : [];
  });
  const whole = uses.reduce((sum, { ms }) => sum + ms, 0);
  const lines = uses.map(
    ({ name, ms, colour, leads }) => link(".use", leads, key(colour, name), h("span.dim", share(ms, whole)), h("span", duration(ms)))
  );
  return card(
    "Where the time went",
    h("p", "Overlapping work counts once"),
    h(".stack", ...uses.map(({ colour, ms }) => bar(colour, ms, whole))),
    h("", lines),
    h(
      "p.note",
      "Agent time is all but the waiting. ",
      !!totals.unattributedMs && UNATTRIBUTED,
      !!totals.awayMs && " Pauses of over 30 minutes are left out."
    )
  );
}
function breakdown(view, labels, figures, tools) {
  const { address, sessions, totals } = view;
  const id = \`.\${labels[0]}\`;
  const by = labels.find((label) => label === address[\`by\${id}\`]) ?? labels[0];
  const groups = by === "tool" && tools ? tools : groupBy(sessions, by);
  const name = {
    title: "Name",
    value: (row) => row.name,
    text: (row) => [row.name, row.repo && h("span.dim", \` \${row.repo}\`)]
  };
  const table = {
    id,
    columns: [name, ...figures],
    sort: (figures.findLast(({ value }) => value({ name: "", ...totals })) ?? name).title,
    size: 6,
    leads: (row) => ({ [by]: row.name, ...row.repo && { repo: row.repo } }),
    colour: tools ? "tool" : "llm",
    ...tools && { sort: "Tool calls", size: 8, standsOut: (row) => Number(failureRate(row)) >= 0.5 }
  };
  const hasFigures = (row) => figures.some(({ value }) => value(row));
  const options = labels.map((label) => [label, TITLES[label]]);
  return card(
    \`By \${TITLES[by].replace(/^.(?=[a-z])/, (first2) => first2.toLowerCase())}\`,
    labels.length > 1 && choice(\`by\${id}\`, by, options),
    drawTable(
      table,
      groups.filter((row) => row.name !== LABELS[by] || !tools && hasFigures(row)),
      address
    )
  );
}
function drawOverview(view) {
  const { sessions, time: time2, tokens: tokens2, cost: cost2, input, cached, output, tools: calls, median, slow, failed, rate } = FIGURES;
  const tools = groupBy(view.sessions, "tool");
  const isSearch = view.filter.search !== void 0;
  const latest = card(isSearch ? "Sessions found" : "Latest sessions", false, sessionTable(view, ".sessions", 6));
  return [
    tiles(view),
    isSearch && latest,
    h(".pair.uneven", drawTrend(view), findings(view, tools)),
    h(
      ".pair",
      breakdown(view, ["repo", "branch"], [sessions, time2, tokens2, cost2]),
      breakdown(view, ["model"], [input, cached, output, cost2]),
      breakdown(view, ["app", "subagent", "skill"], [sessions, time2, tokens2, cost2]),
      timeSpent(view)
    ),
    breakdown(view, ["tool", "mcp"], [calls, median, slow, { ...failed, isBad: rate.isBad }, rate], tools),
    !isSearch && latest
  ];
}

// lib/commands/report/page/controls.ts
var TYPING_PAUSE_MS = 80;
var PRESETS = { "All dates": "", Today: "today", "Last 7 days": "7d", "Last 30 days": "30d" };
var change = (changes) => go(hrefOf({ ...changes, rows: void 0, step: void 0 }));
function searchBox() {
  const placeholder = "Search prompts and errors, or \\u201Ccodex 7d\\u201D";
  const box = set(h("input"), { type: "search", placeholder, "aria-label": "Search" });
  let timer;
  let typedAt;
  const search = () => {
    clearTimeout(timer);
    const kept = addressAsTyped();
    go(hrefOf({ since: kept.since, app: kept.app, search: box.value, step: void 0 }), typedAt === location.hash);
    typedAt = location.hash;
  };
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  box.onkeydown = ({ key: key2 }) => {
    if (key2 !== "Enter") return;
    search();
    go(hrefOf({}), true);
    typedAt = void 0;
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  return box;
}
function makeControls({ sessions }) {
  const updates = [];
  const box = searchBox();
  const days = ["since", "until"].map((bound) => {
    const input = set(h("input"), { type: "date", name: bound });
    input.onchange = () => input.value.startsWith("0") || change({ [bound]: input.value });
    updates.push((address) => {
      const day = address[bound]?.slice(0, 10) ?? "";
      if (input.value !== day) input.value = day;
    });
    return h("label", bound === "since" ? "From" : "To", input);
  });
  const [period, presets] = [h("summary.pill"), h("")];
  const dates = h("details.dates", period, h(".menu", presets, days));
  addEventListener(
    "click",
    ({ target }) => dates.open &&= dates.contains(target) && !(target instanceof HTMLAnchorElement),
    true
  );
  dates.onkeydown = ({ key: key2 }) => void (dates.open &&= key2 !== "Escape");
  const menus = Object.keys(LABELS).map((label) => {
    const names = [...namesOf(label, sessions)].sort((a, b) => a.localeCompare(b));
    const menu = set(h("select"), { name: label, "aria-label": TITLES[label] });
    const shown2 = h("span");
    const pill = h("span.pill", shown2, menu);
    menu.append(new Option("Any", ""));
    for (const name of names) menu.append(new Option(name, name));
    menu.onchange = () => change({ [label]: menu.value });
    updates.push(({ [label]: value = "" }) => {
      menu.value = value;
      shown2.textContent = TITLES[label] + (value && \`: \${value}\`);
      pill.hidden = !value && names.length < 2;
      pill.classList.toggle("on", value !== "");
    });
    return pill;
  });
  const [title, ends] = [h("span.brand"), h("span.ends")];
  updates.push((address) => {
    const { since, until, failed } = address;
    const range = since === until ? since : [since ?? "Up", "to", until ?? "now"].join(" ");
    period.textContent = range?.replaceAll("T", " ") ?? "Dates";
    period.classList.toggle("on", range !== void 0);
    presets.replaceChildren(
      ...Object.entries(PRESETS).map(([name, ago]) => link("", { since: ago, until: void 0 }, name))
    );
    const back = link(".back", { session: void 0, step: void 0 }, "\\u2190 Back to the selection");
    title.replaceChildren(link("", toList(), "Coding agent report"), address.session ? back : "");
    const toggle = link(failed ? ".pill.on" : ".pill", { failed: failed ? void 0 : "1" }, "Failed only");
    ends.replaceChildren(set(toggle, { id: "failed", "aria-current": Boolean(failed) }));
    if (SELECTION.some((name) => address[name]))
      ends.append(set(link(".more", NO_SELECTION, "Clear"), { id: "clear" }));
    box.value = addressAsTyped().search ?? "";
  });
  const header2 = h("header.top", h("", title, box, h(".filters", dates, menus, ends)));
  return [header2, (address) => updates.forEach((update) => update(address))];
}

// lib/commands/report/page/content.ts
var CONTENT = {
  input: "input.value",
  output: "output.value",
  thinking: "coding_agent.thinking",
  error: "exception.message"
};
var GIST_CHARS = 240;
var MAX_DEPTH = 3;
var TELLING = "command cmd pattern query url file_path filePath path description stdout output text 0.text";
function parsed(line) {
  if (/[:,[]-?\\d{16}/.test(line)) return void 0;
  for (const ending of /^[[{]/.test(line) ? ["", '"}', '"}]', '"}}'] : []) {
    try {
      return JSON.parse(line + ending);
    } catch {
      continue;
    }
  }
  return void 0;
}
function fieldsIn(value, name) {
  if (typeof value === "string" && value) return [[name, value]];
  const items = Object.entries(typeof value === "object" ? value ?? {} : {});
  if (items.length === 0 || name.split(".").length > MAX_DEPTH) return [[name, JSON.stringify(value)]];
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return [[name, value.join("\\n")]];
  return items.flatMap(([key2, item]) => fieldsIn(item, name ? \`\${name}.\${key2}\` : key2));
}
function fieldsOf(content) {
  const fields = [];
  for (const part of content.split("\\n\\n")) {
    const value = part.includes("\\n") ? void 0 : parsed(part);
    const last = fields.at(-1);
    if (value !== void 0) for (const field of fieldsIn(value, "")) fields.push(field);
    else if (last?.[0] === "") last[1] += \`

\${part}\`;
    else fields.push(["", part]);
  }
  return fields;
}
function gistOf(content) {
  const fields = fieldsOf(content);
  const best = TELLING.split(" ").map((key2) => fields.find(([name]) => name === key2)).find(Boolean);
  const words = best?.[1] ?? fields.map(([name, text]) => name ? \`\${name}: \${text}\` : text).join(", ");
  return words.trim().slice(0, GIST_CHARS).replace(/\\s+/g, " ");
}
function spokenPart(output = "") {
  return output.replace(/(^|\\n\\n)\\[\\{"(id|name)":[^\\n]*$/, "");
}

// lib/commands/report/page/conversation.ts
var PREVIEW_CHARS = 1200;
var PREVIEW_LINES = 12;
var MAX_INDENTS = 6;
var contentOf = (step, part) => String(step.attributes[CONTENT[part]] ?? "");
function textBlock(selector, text, search) {
  const preview = text.slice(0, PREVIEW_CHARS).split("\\n", PREVIEW_LINES).join("\\n");
  const rest = text.slice(preview.length);
  if (rest.length < 80 || marked(rest, search).length > 1) return h(selector, marked(text, search));
  const more = h("button.more", \`Show all \${count(text.length)} characters\`);
  const block = h(selector, marked(\`\${preview}\\u2026\`, search), more);
  more.onclick = () => {
    block.replaceChildren(h("span", marked(text, search)));
    set(block, { tabindex: -1 }).focus({ preventScroll: true });
  };
  return block;
}
function fieldList(fields, search) {
  return h(
    "dl",
    ...fields.map(([name, value]) => [
      name && h("dt", name),
      textBlock(name ? "dd" : "dd.whole", String(value), search)
    ])
  );
}
function rawAttributes({ attributes, start }, title = "Raw attributes") {
  const fields = Object.entries({ start: new Date(start).toISOString(), ...attributes });
  return fold(h("summary.raw", title), () => [fieldList(fields)]);
}
function stepDetails(step, search) {
  const isTool = step.scope === "tool";
  const parts = [
    [isTool ? "Input" : "Task", contentOf(step, "input") || step.scope !== "llm" && step.gist],
    ["Thinking", contentOf(step, "thinking")],
    ["Result", contentOf(step, "output")],
    ["Error", contentOf(step, "error") || !contentOf(step, "output") && step.error]
  ];
  const blocks = parts.map(
    ([title, text]) => text && h(\`.part.\${title.toLowerCase()}\`, h("h4", title), fieldList(fieldsOf(text), search))
  );
  return [...blocks, rawAttributes(step)];
}
function colourOf({ scope, labels }) {
  return labels.failed ? "failed" : ["llm", "tool", "subagent"].includes(scope) ? scope : "other";
}
function track(steps, { start, length }) {
  const place = (colour, from, to) => {
    const element = h(\`i.\${colour}\`);
    const left = Math.max(from - start, 0);
    Object.assign(element.style, { left: percent(left, length), width: percent(to - start - left, length) });
    return element;
  };
  const barsOf = (step) => [
    !!step.waitMs && place("waiting", step.start - step.waitMs, step.start),
    place(colourOf(step), step.start, step.end)
  ];
  return h(".track", steps.flatMap(barsOf));
}
function indented(element, { depth }, scale) {
  element.style.marginLeft = \`\${Math.min(depth - scale.depth, MAX_INDENTS) * 18}px\`;
  return element;
}
function drawStep(step, scale, reply, reading) {
  const { scope, name, labels, own, gist, remark } = step;
  const { search } = reading;
  const isModel = scope === "llm";
  const usage = tokensOf(own) !== void 0 && \`\${tokens(own.inputTokens)} in \\xB7 \${outputOf(own)} out\`;
  const said = isModel ? spokenPart(contentOf(step, "output")).trim() || gist : "";
  const outcome = step.error ?? (!isModel && gistOf(contentOf(step, "output")));
  const what = h(
    ".what",
    h(
      ".title",
      h(\`i.\${colourOf(step)}\`),
      h(isModel ? "span.dim" : "b", isModel ? labels.model ?? name : name),
      isModel ? h("span.dim", usage) : h(scope === "tool" ? "code" : "span", marked(gist ?? "", search))
    ),
    remark && h(labels.failed || own.lostCaches ? "small.bad" : "small", remark),
    outcome && h(labels.failed ? "small.outcome.bad" : "small.outcome", marked(outcome, search)),
    said !== reply && said && h("p.said", said.slice(0, PREVIEW_CHARS))
  );
  const paid = step.total ?? own;
  const summary = h(
    reading.matching.has(step) ? "summary.step.match" : "summary.step",
    indented(what, step, scale),
    track([step], scale),
    h("span.dim", duration(step.ms)),
    h("span.dim", paid.costUsd !== void 0 && paidFor(paid))
  );
  const index = String(reading.indexOf.get(step));
  const details = fold(set(summary, { id: \`step-\${index}\` }), () => stepDetails(step, search), step === reading.target);
  summary.onclick = () => history.replaceState(null, "", hrefOf({ step: details.hasAttribute("open") ? "" : index }));
  return details;
}
function mostUsed(steps) {
  const uses = /* @__PURE__ */ new Map();
  for (const tool of steps.flatMap(({ labels }) => labels.tool ?? [])) uses.set(tool, (uses.get(tool) ?? 0) + 1);
  return [...uses].sort((a, b) => b[1] - a[1]).slice(0, 4).map(([tool, calls]) => \` \\xB7 \${tool} \${count(calls)}\`).join("");
}
function drawSteps(steps, scale, reply, reading, isOpen) {
  const draw2 = () => {
    const drawn = [];
    for (let index = 0; index < steps.length; ) {
      const step = steps[index++];
      const from = index;
      while (step.scope === "subagent" && Number(steps[index]?.depth) > step.depth) index++;
      const own = steps.slice(from, index);
      drawn.push(
        drawStep(step, scale, reply, reading),
        own[0] && drawSteps(own, scale, reply, reading, step === reading.target)
      );
    }
    return drawn;
  };
  const what = indented(h(".what.title", plural(steps.length, "step"), mostUsed(steps)), steps[0], scale);
  const ruler = h(".ruler", h("span", "0"), h("span", duration(scale.length)));
  const isWanted = steps.some((step) => step === reading.target || reading.matching.has(step));
  return fold(h("summary.step.steps", what, ruler, track(steps, scale)), draw2, isOpen || isWanted);
}
function drawPassage({ title, turn, steps }, reading) {
  const { target, matching, search } = reading;
  const all = turn ? [turn, ...steps] : steps;
  const start = all.reduce((first2, step) => Math.min(first2, step.start), Infinity);
  const scale = { start, length: largest2(all.map(({ end }) => end)) - start, depth: steps[0]?.depth ?? 0 };
  const [prompt, reply, error] = turn ? [contentOf(turn, "input") || turn.gist, contentOf(turn, "output").trim(), contentOf(turn, "error")] : [];
  const total = turn?.total ?? {};
  const figures = [
    h("span", duration(turn ? turn.ms : scale.length)),
    tokensOf(total) !== void 0 && h("span", \`\${tokens(tokensOf(total))} tokens\`),
    !!total.failedTools && h("span.bad", \`\${count(total.failedTools)} failed\`),
    turn?.remark && h(turn.labels.failed ? "span.bad" : "span", turn.remark),
    total.costUsd !== void 0 && h("b", paidFor(total))
  ];
  const heading = h("h2", title, h("span.dim", \` \${time(start)}\`));
  if (turn) set(heading, { id: \`step-\${reading.indexOf.get(turn)}\`, tabindex: -1 });
  return h(
    "section.passage",
    h(turn && matching.has(turn) ? "header.match" : "header", heading, h("p.figures", figures)),
    prompt && textBlock(".prompt", prompt, search),
    steps[0] && drawSteps(steps, scale, reply ?? "", reading, reading.opensAll || turn === target),
    reply && textBlock(".reply", reply, search),
    error && textBlock(".reply.bad", error, search),
    turn && rawAttributes(turn)
  );
}

// lib/commands/report/page/session.ts
var OPEN_STEPS = 400;
var MAX_BARS = 150;
function passagesOf(steps) {
  const passages = [];
  let turns = 0;
  for (const step of steps.filter(({ scope }) => scope !== "session")) {
    const last = passages.at(-1);
    if (last && (last.turn ? step.depth > last.turn.depth : step.scope !== "turn")) last.steps.push(step);
    else if (step.scope === "turn") passages.push({ title: \`Turn \${++turns}\`, turn: step, steps: [] });
    else passages.push({ title: "Outside a turn", steps: [step] });
  }
  return passages;
}
function contextChart(steps, { indexOf }) {
  const calls = [];
  let isCompacted = false;
  for (const step of steps.filter(({ labels }) => !labels.subagent)) {
    isCompacted ||= Boolean(step.own.compactions);
    if (!step.own.modelCalls || !step.own.inputTokens) continue;
    calls.push({ step, number: calls.length + 1, isCompacted });
    isCompacted = false;
  }
  if (calls.length < 2) return false;
  const stride = Math.ceil(calls.length / MAX_BARS);
  const stacks = Array.from({ length: Math.ceil(calls.length / stride) }, (_, index) => {
    const some = calls.slice(index * stride, (index + 1) * stride);
    const compacted = some.find((call) => call.isCompacted);
    const { step, number } = some.find((call) => call.step.own.lostCaches) ?? compacted ?? some.at(-1);
    const { inputTokens = 0, cacheReadTokens, lostCaches } = step.own;
    const cached = cacheReadTokens === void 0 ? "" : \`\${share(cacheReadTokens, inputTokens)} cached\`;
    return {
      name: \`Call \${count(number)}\`,
      caption: about(
        \`Call \${count(number)}: \${tokens(inputTokens)} tokens\`,
        cached,
        compacted && "after a compaction",
        step.remark
      ),
      parts: [
        ["cached", cacheReadTokens ?? 0],
        [lostCaches ? "failed" : "llm", inputTokens - (cacheReadTokens ?? 0)]
      ],
      leads: { step: String(indexOf.get(step)) },
      flag: compacted && "compacted"
    };
  });
  const keys = [
    key("cached", "cached"),
    key("llm", "new"),
    key("failed", "cache lost"),
    key("compacted", "compaction")
  ];
  return card("Context size", h("p.keys", keys), drawBars(stacks, tokens));
}
function outline(passages, { indexOf }, isPriced) {
  const turns = passages.flatMap(({ turn }) => turn ?? []);
  const sizeOf = (turn) => isPriced ? turn.total?.costUsd : turn.ms;
  const most = largest2(turns.map(sizeOf));
  const lines = turns.map(
    (turn, index) => link(
      "",
      { step: String(indexOf.get(turn)) },
      h(turn.total?.failedTools || turn.labels.failed ? "span.bad" : "span.dim", String(index + 1)),
      h("span.title", turn.gist ?? time(turn.start)),
      h("span.dim", isPriced ? paidFor(turn.total ?? {}) : duration(turn.ms)),
      h(".meter", bar("llm", sizeOf(turn), most))
    )
  );
  return set(h("nav.outline", lines), { "aria-label": "Turns" });
}
function matchingSteps({ filter, report: report2 }, session, steps) {
  const { model, tool, mcp, skill, subagent, failed, search } = filter;
  const picksWork = model ?? tool ?? mcp ?? skill ?? subagent ?? failed;
  if (!picksWork && !search) return void 0;
  const [matches, words] = [matcherOf(filter, report2.sessions), wordsOf(search)];
  const hasWord = (step) => {
    const { name, gist, remark, error, labels } = step;
    const content = [contentOf(step, "input"), contentOf(step, "error"), labels.failed && contentOf(step, "output")];
    const text = [name, gist, remark, error, ...content].filter(Boolean).join().toLowerCase();
    return words.some((word) => text.includes(word));
  };
  const work = steps.filter((step) => step.scope !== "session" && matches(session, step.labels, step.end));
  return new Set(picksWork ? work : work.filter(hasWord));
}
async function drawSession(view) {
  const { address, report: report2, filter } = view;
  const session = report2.sessions.find((one) => keyOf(one) === address.session);
  if (!session) return [h("p.empty", "This report does not have that session.")];
  const { id, app, repo, branch, title, start, end } = session;
  const steps = await stepsOf(session);
  const matching = matchingSteps(view, session, steps);
  const reading = {
    indexOf: new Map(steps.map((step, index) => [step, index])),
    target: steps[Number(address.step)],
    matching: matching ?? /* @__PURE__ */ new Set(),
    search: filter.search,
    opensAll: steps.length <= OPEN_STEPS && !matching?.size
  };
  const places = Object.entries({ app, repo, branch }).map(
    ([label, name]) => name && link("", { ...toList(), [label]: name }, name)
  );
  const heading = h(
    ".heading",
    h("h1", title ?? id),
    h("p.figures", places, h("span", \`\${time(start)} for \${duration(end - start)}\`), title && h("code", id))
  );
  const wholeOne = (what) => h(
    "p.note",
    \`\${what} left out to keep this page small. For all of it, run \`,
    h("code", \`hook-to-otlp report \${id}\`)
  );
  if (!steps[0]) return [heading, wholeOne("Its steps are")];
  const totals = steps.reduce((sum, { own }) => add(sum, own), {});
  const failures = { ...NO_SELECTION, failed: "1", step: String(steps.findIndex(({ own }) => own.failedTools)) };
  const tiles2 = [{ ...FIGURES.cost, text: paidFor }, FIGURES.tokens, FIGURES.turns, FIGURES.tools, FIGURES.failed].map(
    (column) => {
      const figure2 = [h("h2", column.title), h("b", column.text(totals))];
      return h("section", column === FIGURES.failed && totals.failedTools ? link(".bad", failures, figure2) : figure2);
    }
  );
  const matches = [...reading.matching].map((step) => Number(reading.indexOf.get(step)));
  const next = matches.find((index) => index > Number(address.step ?? -1)) ?? matches[0];
  const passages = passagesOf(steps);
  return [
    heading,
    h(".tiles", tiles2),
    contextChart(steps, reading),
    !steps.some(({ gist }) => gist) && h("p.note", "No prompts or commands were captured. FI_HOOK_CAPTURE_CONTENT turns that on."),
    session.isOutline && wholeOne("Its full text and attributes are"),
    h(
      ".reading",
      h("", outline(passages, reading, totals.costUsd !== void 0)),
      h(".passages", ...passages.map((passage) => drawPassage(passage, reading)))
    ),
    steps[0].scope === "session" && rawAttributes(steps[0], "Raw attributes of the session"),
    matching && h(
      "p.matches",
      \`\${plural(matching.size, "step")} in the selection\`,
      next !== void 0 && set(link("", { step: String(next) }, "Next"), { id: "next" })
    )
  ];
}

// lib/commands/report/page/main.ts
var report = await unpack("report");
var apps = namesOf("app", report.sessions);
var [header, updateControls] = makeControls(report);
var main = set(h("main"), { tabindex: -1 });
var status = set(h("p.unseen"), { role: "status" });
var drawings = 0;
var shown = {};
function tabs({ address, totals }) {
  const tab = (list, title, size) => set(link("", toList(list), title, size && h("span.dim", \` \${size}\`)), {
    id: \`list-\${list ?? "overview"}\`,
    "aria-current": list === address.list
  });
  const calls = Object.entries(CALL_LISTS).map(
    ([list, { title, counted }]) => tab(list, title, count(totals[counted]))
  );
  return h("nav.tabs", tab(void 0, "Overview"), tab("sessions", "Sessions", count(totals.sessions)), calls);
}
function optionsOf(address) {
  const quoted = (value) => /^[\\w./:,@-]+$/.test(value) ? value : \`'\${value.replaceAll("'", "'\\\\''")}'\`;
  const option = (name, value) => !value ? "" : name === "failed" ? " --failed" : \` --\${name}=\${quoted(value)}\`;
  return SELECTION.map((name) => option(name, address[name])).join("");
}
function footer({ sessions, totals, address }) {
  const { since, until, ...names } = report.filter;
  const [from, to] = [since, until].map((bound) => bound ? time(bound) : void 0);
  const own = optionsOf({ ...names, since: from, until: to });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return h(
    "footer",
    !address.session && h("p", [...gapsOf(sessions, totals), ...report.caveats].join(" ")),
    h("p", \`Times are in \${zone}. Made by hook-to-otlp at \${time(report.madeAt)}\`, own && \` with\${own}\`, "."),
    !address.session && !own && !report.opensSession && h("p", "In a terminal: ", h("code", \`hook-to-otlp show\${optionsOf(address)}\`))
  );
}
async function contentOf2(address, isStale) {
  const filter = parseFilter(address);
  const sessions = applyFilter(report.sessions, filter);
  const view = { report, address, filter, sessions, totals: totalOf(sessions) };
  const calls = Object.entries(CALL_LISTS).find(([name]) => name === address.list)?.[1];
  status.textContent = \`\${count(sessions.length)} of \${count(report.sessions.length)} sessions\`;
  if (address.session) return [...await drawSession(view), footer(view)];
  let parts;
  if (!sessions[0]) parts = [nothing("No session matches.")];
  else if (address.list === "sessions") parts = [h("section.list", sessionTable(view))];
  else if (calls) parts = [h("section.list", await callTable(view, calls, isStale))];
  else parts = drawOverview(view);
  return [tabs(view), ...parts, footer(view)];
}
var nothing = (why) => h("section", h("p.empty", why, link(".more", NO_SELECTION, "Clear the selection")));
function settle(address, focused) {
  const hasMoved = ["session", "list", ...SELECTION].some((name) => address[name] !== shown[name]);
  const step = document.getElementById(\`step-\${address.step}\`);
  const isLost = !focused?.isConnected || focused === document.body;
  const heir = isLost ? document.getElementById(focused?.id || "none") ?? step ?? main : void 0;
  if (drawings > 1 || step) heir?.focus({ preventScroll: true });
  step?.classList.add("target");
  if (history.state) scrollTo(0, history.state.scrollY);
  else if (step) step.scrollIntoView();
  else if (hasMoved) scrollTo(0, 0);
  shown = address;
}
async function draw() {
  const drawing = ++drawings;
  const isStale = () => drawing !== drawings;
  const focused = document.activeElement;
  let address = addressAsTyped();
  let parts;
  set(main, { "aria-busy": true });
  try {
    address = readAddress(apps);
    updateControls(address);
    parts = await contentOf2(address, isStale);
  } catch (error) {
    parts = [nothing(\`This cannot be shown: \${error.message.replaceAll("--", "")}.\`)];
  }
  if (isStale()) return;
  set(main, { "aria-busy": false }).replaceChildren(h("", parts));
  settle(address, focused);
}
history.scrollRestoration = "manual";
addEventListener("popstate", draw);
addEventListener("pagehide", () => history.replaceState({ scrollY }, ""));
addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(String(anchor.getAttribute("href")));
});
var measure = () => document.documentElement.style.setProperty("--top", \`\${header.offsetHeight}px\`);
new ResizeObserver(measure).observe(header);
document.body.append(header, main, status);
var [first] = report.sessions;
if (report.opensSession && first && !location.href.includes("#")) {
  history.replaceState(null, "", hrefOf({ session: keyOf(first) }));
}
measure();
await draw();
`, style: `
/* One rule a line, which takes a third less of the bundle than a formatter's layout. */
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --line: #e5e8ee; --text: #171b26; --dim: #5f687b; --bad: #c62843; --accent: #5847dc; --wash: #f0eefe; --other: #aab2c4; --idle: #dfe3ec; --cached: #cdc7fb; --mark: #fff0b8; --hover: #8881 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d0f14; --card: #161922; --line: #272c39; --text: #e8ebf3; --dim: #98a1b5; --bad: #ff8496; --accent: #aca2ff; --wash: #24223f; --other: #6d7791; --idle: #363d50; --cached: #433c82; --mark: #4d4116 }
}
* { box-sizing: border-box; margin: 0; padding: 0; min-width: 0 }
[hidden] { display: none !important }
html { overflow-y: scroll; scroll-padding: calc(var(--top) + 72px) 0 64px; background: var(--page) }
body { background: var(--page); color: var(--text); font: 13px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
table, .tiles b, .use, .step > span, .outline .dim, .axis { font-variant-numeric: tabular-nums }
a { color: inherit; text-decoration: none }
button, input, select { font: inherit; color: inherit; background: none; border: 0 }
button, summary, select { cursor: pointer }
summary { list-style: none }
code, dl, .outcome { font: 12px/1.55 ui-monospace, Menlo, Consolas, monospace }
mark { background: var(--mark); color: inherit; border-radius: 2px }
h1 { font-size: 21px; line-height: 1.3; letter-spacing: -.015em; font-weight: 650 }
h2 { font-size: 14px; font-weight: 600 }
b { font-weight: 600 }
p, small, dt, th, h4, .dim, .axis, .ticks, .ruler, .raw, .steps { color: var(--dim); font-weight: 400 }
small, .note, footer { display: block; font-size: 12px }
.bad { color: var(--bad) }
.more, .back, .findings a, .matches a { color: var(--accent); font-weight: 500 }
.more { display: block; padding-top: 8px; font-family: Inter, system-ui, sans-serif }
:is(.more, .back, p > a, th a, .findings a):hover { text-decoration: underline }
:focus-visible, .pill:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 1px; border-radius: 6px }
main:focus-visible { outline: 0 }
.unseen { position: fixed; top: 0; clip-path: inset(50%) }
.empty { margin: auto; padding: 32px 0; text-align: center }
.title, small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }

.llm, .series0 { background: #7c6cf6 } .tool, .series1 { background: #1ab3a3 } .subagent, .series2 { background: #f0ad35 }
.series3 { background: #4c9af5 } .series4 { background: #dd72c8 } .series5 { background: #93bf4a }
i.failed { background: #ef516d } .other { background: var(--other) } .idle { background: var(--idle) } .cached { background: var(--cached) }
.waiting { background: repeating-linear-gradient(120deg, #f0ad35 0 2px, transparent 0 5px) }
.compacted { background: repeating-linear-gradient(var(--text) 0 3px, transparent 0 6px) 0 0 / 1.5px 100% no-repeat }
.key i, .what i, .findings i { display: inline-block; flex: none; width: 8px; height: 8px; border-radius: 2px; margin-right: 7px }
.keys, .figures { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 14px }
.keys { font-size: 12px }

.top { display: block; position: sticky; top: 0; z-index: 3; background: var(--card); border-bottom: 1px solid var(--line) }
.top > div, main > div { max-width: 1320px; margin: auto; padding: 12px 28px; display: grid; gap: 14px }
.top > div { grid-template-columns: auto minmax(0, 520px); justify-content: space-between; align-items: center; gap: 10px 24px }
.brand { font-size: 16px; font-weight: 650; letter-spacing: -.01em }
.back { margin-left: 20px; font-size: 13px; letter-spacing: 0; white-space: nowrap }
::placeholder { color: var(--dim) }
input { border: 1px solid var(--line); border-radius: 8px; padding: 6px 12px; background: var(--page) }
.filters { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 6px; position: relative }
.ends { display: contents }
.ends .more { padding: 4px 8px }
.pill { display: block; position: relative; max-width: 100%; padding: 3px 11px; border: 1px solid var(--line); border-radius: 14px }
.pill:hover { background: var(--hover) }
.pill:not(a)::after, :is(.raw, .steps .what)::before { content: ''; display: inline-block; width: 5px; height: 5px; margin: 0 0 3px 8px; border: solid; border-width: 0 1.5px 1.5px 0; rotate: 45deg; opacity: .6 }
.pill.on { background: var(--wash); border-color: var(--accent); color: var(--accent) }
.pill select { position: absolute; inset: 0; width: 100%; opacity: 0; background: var(--card); color: var(--text) }
.menu { position: absolute; z-index: 4; margin-top: 6px; padding: 6px; width: 230px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; box-shadow: 0 8px 28px #0003 }
.menu a, .menu label { display: flex; justify-content: space-between; align-items: center; padding: 5px 8px; border-radius: 6px }

main { min-height: 70vh }
main[aria-busy=true] { opacity: .5; transition: opacity .2s .3s; cursor: progress }
footer { padding-bottom: 48px }
section { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 16px 20px; display: flex; flex-direction: column; gap: 12px }
header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 6px 16px }
section > header { min-height: 26px }
.tabs { display: flex; flex-wrap: wrap; gap: 0 24px; font-weight: 500 }
.tabs a { padding: 6px 0; border-bottom: 2px solid transparent }
.tabs a:hover { border-color: var(--other) }
.tabs a[aria-current=true] { border-color: var(--accent); color: var(--accent) }
.choice { display: flex; padding: 2px; border-radius: 8px; background: var(--page); font-size: 12px; color: var(--dim); white-space: nowrap }
.choice a { padding: 2px 9px; border-radius: 6px }
.choice a[aria-current=true] { background: var(--card); color: var(--text); box-shadow: 0 0 0 1px var(--line) }
.tiles, .pair { display: grid; gap: 14px; grid-template-columns: 1fr 1fr }
.uneven { grid-template-columns: 2fr 1fr }
.tiles { grid-template-columns: repeat(5, 1fr) }
.tiles section { gap: 0; padding-block: 14px }
.tiles h2 { font-size: 13px; font-weight: 500; color: var(--dim) }
.tiles b { display: block; font-size: 26px; letter-spacing: -.025em; white-space: nowrap }
.tiles a:hover b, td a:hover { color: var(--accent) }
.findings li { display: flex; align-items: baseline; gap: 3px; padding: 10px 0; border-top: 1px solid var(--line) }
.findings a { margin-right: 14px; font-size: 12px }
.stack { display: flex; gap: 2px; height: 14px; border-radius: 5px; overflow: hidden }
.use { display: grid; grid-template-columns: 1fr 60px 90px; padding: 3px 0; text-align: right }
.use .key { text-align: left }
.meter { display: flex; height: 3px; margin-top: 3px }
.meter i { border-radius: 2px }

.chart { flex: 1; display: grid; grid-template: minmax(var(--height, 170px), 1fr) auto auto / auto 1fr; gap: 5px 10px; margin-top: 6px; font-size: 11px }
.axis, .ticks, .ruler { display: flex; justify-content: space-between; white-space: nowrap }
.axis { flex-direction: column; text-align: right; margin: -8px 0 }
.ticks, .caption { grid-column: 2 }
.caption { font-size: 12px; color: var(--text); height: 1.5em; overflow: hidden }
.plot { display: flex; border-bottom: 1px solid var(--line); background: linear-gradient(var(--line) 1px, transparent 0) 0 0 / 100% 50% }
.plot a { flex: 1; display: flex; flex-direction: column-reverse; align-items: center; border-radius: 0 }
.plot i { width: 80%; max-width: 56px; flex-shrink: 0 }
.plot i:last-child { border-radius: 2px 2px 0 0; min-height: 1px }
:is(.plot a, .step, .use, .menu a, .outline a, tbody tr):hover { background-color: var(--hover) }

/* A container's em is its own font size, so a table that needs more room is stacked sooner. */
.table { container-type: inline-size }
.table.dated { font-size: 21px }
.table > * { font-size: 13px }
table { width: 100%; border-collapse: collapse }
thead { position: sticky; top: var(--top); z-index: 1; background: var(--card) }
th, td { padding: 6px 0 6px 22px; text-align: right; white-space: nowrap }
th { font-size: 12px }
td { border-top: 1px solid var(--line) }
td a, td .title { display: block }
:is(th, td):first-child { width: 100%; max-width: 0; padding-left: 0; text-align: left; white-space: normal }
th[aria-sort] { color: var(--text); font-weight: 600 }
th[aria-sort] a::after { content: '\\a0\\2193' }
th[aria-sort=ascending] a::after { content: '\\a0\\2191' }
td b { margin-right: 4px }
.excerpt { color: var(--text) }
.list { padding-top: 8px }
@container (width > 58em) {
  th:not(:first-child) { min-width: 84px }
  .metered { display: grid; grid-template-columns: minmax(0, 260px) 1fr; gap: 16px; align-items: center }
  .metered .meter { height: 7px; margin: 0 }
}
@container (width < 37em) {
  table, thead, tbody { display: block }
  tr { display: flex; flex-wrap: wrap; align-items: end; padding: 6px 0; font-size: 12px }
  tbody tr { border-top: 1px solid var(--line); align-items: start }
  th, td { flex: 1 1 1px; padding: 2px 0 0; border: 0 }
  th { font-size: 11px; white-space: normal; overflow-wrap: normal }
  :is(th, td):first-child { flex: 100%; max-width: 100%; font-size: 13px; overflow-wrap: anywhere }
  :is(th, td):nth-child(2) { text-align: left }
  .dated :is(th, td):nth-child(2) { flex: 100%; color: var(--dim) }
  .dated :is(th, td):nth-child(3) { text-align: left }
  :is(th, td):last-child { flex-grow: 1.25 }
  td :is(.title, .bad) { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal }
}

.heading { display: grid; gap: 4px; justify-items: start }
.heading a { color: var(--text) }
.heading ~ section { --height: 96px }
.reading { display: grid; grid-template-columns: 240px 1fr; gap: 14px }
.outline { position: sticky; top: calc(var(--top) + 12px); max-height: calc(100vh - var(--top) - 24px); overflow: auto; padding: 3px; font-size: 12px }
.outline a { display: grid; grid-template-columns: 20px 1fr auto; gap: 0 6px; padding: 6px; border-radius: 6px }
.outline .meter { grid-column: 2 / -1 }
.passages { display: grid; gap: 14px; align-content: start }
.passage { gap: 10px; padding-top: 10px }
.passage > header { position: sticky; top: var(--top); z-index: 1; margin: 0 -8px; padding: 6px 8px; background: var(--card) }
.passage h2 .dim { margin-left: 6px; font-size: 12px }
.figures b, .said { color: var(--text) }
.prompt, .reply, .said, dd { white-space: pre-wrap }
.prompt, .reply { padding: 10px 14px; border-radius: 10px; background: var(--wash); font-size: 13.5px; line-height: 1.55 }
.reply { background: var(--page) }
.step { display: grid; grid-template-columns: 1fr 26% 56px 58px; gap: 0 12px; align-items: start; margin: 0 -8px; padding: 4px 8px; border-radius: 6px }
.step > span { text-align: right; font-size: 12px; line-height: 20px; white-space: nowrap }
.passage .match { background: var(--wash); border-radius: 0 }
.step.target { box-shadow: inset 2px 0 var(--accent) }
.what .title > :last-child { margin-left: 8px }
.what .title .dim { font-size: 12px }
.what > :not(.title) { margin-left: 15px }
.said { margin-block: 2px; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 6; overflow: hidden }
.outcome::before { content: '\\21b3\\a0' }
[open] > .step :is(.outcome, .said) { display: none }
:is(.raw, .steps .what)::before { margin: 0 9px 1px 0; rotate: -45deg }
[open] > .raw::before, [open] > .steps .what::before { rotate: 45deg; margin-bottom: 3px }
.raw { font-size: 12px }
.ruler { font-size: 11px; border-bottom: 1px solid var(--line) }
[open] > .steps .track, :not([open]) > .steps .ruler { display: none }
.track { position: relative; align-self: stretch; margin: -4px 0; border: solid var(--line); border-width: 0 1px }
.track i { position: absolute; top: 10px; height: 8px; min-width: 2px; border-radius: 2px }
.step:not(.steps) + div { display: grid; gap: 8px; margin: 4px 0 10px 15px }
h4 { font-size: 11px; font-weight: 600; margin-bottom: 2px }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 16px; padding: 8px 12px; background: var(--page); border-radius: 8px }
.raw + div { margin-top: 6px }
.error dl, .error h4 { color: var(--bad) }
.whole { grid-column: 1 / -1 }
.matches { position: fixed; z-index: 2; right: 20px; bottom: 20px; display: flex; gap: 14px; padding: 8px 16px; color: var(--text); background: var(--card); border: 1px solid var(--line); border-radius: 20px; box-shadow: 0 4px 20px #0003 }

@media (width < 1000px) {
  .pair, .reading { grid-template-columns: 1fr }
  .outline { position: static; max-height: 200px }
  .tiles section { padding: 10px 14px }
  .tiles b { font-size: 21px }
}
@media (width < 700px) {
  :root { --top: 0px !important }
  .top { position: static }
  .top > div, main > div { grid-template-columns: 1fr; padding-inline: 12px; gap: 10px }
  section { padding: 14px }
  .tabs { justify-content: space-between; gap: 0 8px; font-size: 12px }
  .tabs .dim { display: block }
  h1 { font-size: 17px }
  .tiles { grid-template-columns: 1fr 1fr; gap: 10px }
  .tiles > :first-child { grid-column: 1 / -1 }
  .caption { grid-column: 1 / -1; height: 3em }
  .step { grid-template-columns: 1fr 56px 58px }
  .step .what { grid-column: 1 / -1 }
  .step :is(.track, .ruler) { margin: 0 0 0 15px; border-inline: 0; background: linear-gradient(var(--line) 0 0) 0 10px / 100% 1px no-repeat }
  .step .ruler { background: none }
  .track i { top: 7px }
  .what .title { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; white-space: normal }
  dl { grid-template-columns: 1fr }
}
` };
}

// lib/commands/report/html.ts
function pageOf(selection, opensSession) {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const allow = (source) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const { script, style } = pageSource();
  const start = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coding agent report</title>
<style>${style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
`;
  const blocks = Array.from(
    packedData(selection, opensSession),
    ([id2, packed2]) => Buffer.from(`<script type="text/plain" id="${id2}">${packed2}</script>
`)
  );
  return [Buffer.from(start), ...blocks, Buffer.from(`<script type="module">${script}</script>
</html>
`)];
}

// lib/commands/report/index.ts
var report = {
  usage: "[SESSION]",
  summary: "Write the stored sessions as one self-contained HTML page, and print its path",
  flags: {
    out: { value: "FILE", help: "Where to write it (default: report.html in the data folder)" },
    ...SELECTION_FLAGS
  },
  run(named2, flags) {
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=10");
    const settings = loadSettings();
    const selection = select(named2, flags, settings);
    selection.problems.forEach(warn);
    if (selection.sessions.length === 0) throw new Error(selection.whyEmpty);
    const file = path.resolve(String(flags.out ?? path.join(settings.dataFolder, "report.html")));
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error(`--out must name a regular file, and ${file} is not one`);
    if (existing && flags.file && fs.realpathSync(file) === fs.realpathSync(String(flags.file))) {
      throw new Error("--out must not be the file that is being read");
    }
    const page = pageOf(selection, named2.length > 0);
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

// lib/commands/view/findings.ts
var MIN_FAILURES = 2;
var MIN_RESULT_CHARS = 2e4;
var MIN_APPROVAL_MS = 1e4;
var NAMED_MODELS = 5;
function largest(items, size) {
  const sizes = items.map((item) => size(item) ?? 0);
  return items[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
}
var sumOf3 = (size) => ({ facts }) => facts.reduce((sum, fact) => sum + (size(fact) ?? 0), 0);
function failingTool(tools) {
  const [{ name: name2 = "", failedTools = 0, tools: calls = 0 } = {}] = sortRows(tools, "failed");
  if (failedTools < MIN_FAILURES) return void 0;
  return {
    kind: "failing-tool",
    text: `${name2} failed most: ${count2(failedTools)} of ${plural(calls, "call")} (${share(failedTools, calls)}).`,
    figure: failedTools,
    filter: { tool: name2, failed: true },
    weigh: sumOf3(({ tool: tool2, totals }) => tool2 === name2 ? totals.failedTools : 0)
  };
}
function lostCache({ lostCaches, lostCacheUsd: lostCacheUsd2 }) {
  if (!lostCaches) return void 0;
  const extra = lostCacheUsd2 ? `, which cost ${cost2({ costUsd: lostCacheUsd2, estimatedUsd: lostCacheUsd2 })} extra` : "";
  return {
    kind: "lost-cache",
    text: `The prompt cache was lost ${lostCaches === 1 ? "once" : `${count2(lostCaches)} times`}${extra}.`,
    figure: lostCaches,
    filter: {},
    weigh: sumOf3(({ totals }) => lostCacheUsd2 ? totals.lostCacheUsd : totals.lostCaches)
  };
}
function largeResult(tools) {
  const [first, ...others] = tools.filter(({ largestResultChars = 0 }) => largestResultChars >= MIN_RESULT_CHARS).sort((a, b) => Number(b.largestResultChars) - Number(a.largestResultChars));
  if (!first) return void 0;
  const next = others.slice(0, 2).map((tool2) => `, ${tool2.name} ${tokens(tool2.largestResultChars)}`);
  return {
    kind: "large-result",
    text: `The largest tool results: ${first.name} ${tokens(first.largestResultChars)} characters${next.join("")}.`,
    figure: Number(first.largestResultChars),
    filter: { tool: first.name },
    weigh: ({ facts }) => largest(facts, (fact) => fact.largestResultChars)?.largestResultChars ?? 0
  };
}
function approvalWait({ approvalMs = 0 }, tools) {
  const most = largest(tools, (tool2) => tool2.approvalMs);
  if (!most || approvalMs < MIN_APPROVAL_MS) return void 0;
  return {
    kind: "approval-wait",
    text: `Agents waited ${duration(approvalMs)} for approval, ${share(most.approvalMs, approvalMs)} of it for ${most.name}.`,
    figure: approvalMs,
    filter: { tool: most.name },
    weigh: sumOf3(({ totals }) => totals.approvalMs)
  };
}
function findingsOf(summaries, totals, tools = groupBy(summaries, "tool", { withTimings: false })) {
  const all = [lostCache(totals), failingTool(tools), largeResult(tools), approvalWait(totals, tools)];
  const leads = all.filter((lead) => lead !== void 0);
  const weighed = summaries.map((summary) => ({ summary, weights: leads.map(({ weigh }) => weigh(summary)) }));
  return leads.map(({ kind, text: text2, figure, filter }, index) => {
    const { app: app2, id: id2 } = largest(weighed, ({ weights }) => weights[index])?.summary;
    return { kind, text: text2, figure, filter, app: app2, session: id2 };
  });
}
function unpricedModels(summaries) {
  const names = summaries.flatMap(
    (summary) => summary.facts.filter(({ totals }) => totals.callsWithoutPrice).map((fact) => nameOf4("model", summary, fact))
  );
  return [...new Set(names)].sort();
}
function gapsOf(summaries, totals) {
  const { turns, turnsWithoutUsage, callsWithoutPrice, callsWithPartialOutput, estimatedUsd } = totals;
  const models = callsWithoutPrice ? unpricedModels(summaries) : [];
  const more = models.length > NAMED_MODELS ? ` and ${models.length - NAMED_MODELS} more` : "";
  return [
    turnsWithoutUsage ? `${count2(turnsWithoutUsage)} of ${plural(turns, "turn")} had no usage.` : "",
    callsWithPartialOutput ? `The agent did not record all the output of ${plural(callsWithPartialOutput, "call")}, so the true cost is higher.` : "",
    callsWithoutPrice ? `No price for ${plural(callsWithoutPrice, "call")} to ${models.slice(0, NAMED_MODELS).join(", ")}${more}. Give the rates in a file that FI_HOOK_PRICES names (docs/cost.md); they apply to past sessions too.` : "",
    estimatedUsd === void 0 ? "" : "~ marks an estimate at list prices, whatever your plan charges."
  ].filter(Boolean);
}

// lib/commands/show/csv.ts
var FIGURES2 = [
  "turns",
  "failedTurns",
  "tools",
  "failedTools",
  "subagents",
  "modelCalls",
  "callsWithoutPrice",
  "inputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
  "outputTokens",
  "costUsd",
  "estimatedUsd",
  "lostCaches",
  "lostCacheUsd",
  "retries",
  "resultChars",
  "linesAdded",
  "linesRemoved",
  "modelMs",
  "toolMs",
  "approvalMs",
  "unattributedMs"
];
var FORMULA_START = /(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])/g;
function cellOf(value) {
  if (typeof value !== "string") return value === void 0 ? "" : String(Number(value.toFixed(6)));
  const text2 = printable(value).replace(FORMULA_START, "$1'");
  return /[",;]/.test(text2) ? `"${text2.replaceAll('"', '""')}"` : text2;
}
function namingKeys(by) {
  if (!by) return ["app", "id", "repo", "branch", "title", "start", "end"];
  return by === "branch" ? ["name", "repo", "sessions"] : ["name", "sessions"];
}
function csvLines(rows, by) {
  const timings = isOfTools(by) ? ["medianMs", "p95Ms"] : [];
  const keys = [...namingKeys(by), ...FIGURES2, ...timings];
  const valueOf = (row, key) => key === "start" || key === "end" ? time2(Number(row[key])) : row[key];
  return [keys.join(), ...rows.map((row) => keys.map((key) => cellOf(valueOf(row, key))).join())];
}

// lib/commands/show/text.ts
var SHORT_ID = 8;
var WORK_COLUMNS = [
  ["Turns", (row) => count2(row.turns)],
  ["Tools", (row) => count2(row.tools)],
  ["Failed", (row) => count2(row.failedTools)],
  ["Input", (row) => tokens(row.inputTokens)],
  ["Cached", (row) => share(row.cacheReadTokens, row.cacheKnownTokens)],
  ["Output", (row) => tokens(row.outputTokens)],
  ["Cost", cost2]
];
var TOOL_COLUMNS = [
  ["Calls", (row) => count2(row.tools)],
  ["Median", (row) => duration(row.medianMs)],
  ["95th", (row) => duration(row.p95Ms)],
  ["Failed", (row) => count2(row.failedTools)],
  ["Rate", (row) => share(row.failedTools, row.tools)],
  ["Characters", (row) => tokens(row.resultChars)]
];
function shortener(all) {
  const sorted = [...new Set(all.map(({ id: id2 }) => id2))].sort();
  const places = new Map(sorted.map((id2, index) => [id2, index]));
  return (id2) => {
    const index = Number(places.get(id2));
    let length = SHORT_ID;
    const isShared = (other) => other?.startsWith(id2.slice(0, length));
    while (length < id2.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
    return id2.slice(0, length);
  };
}
function sessionTable(rows, all) {
  const shortId = shortener(all);
  const columns2 = [
    ["Session", ({ id: id2 }) => shortId(id2)],
    ["App", ({ app: app2 }) => app2],
    ["Repo", ({ repo }) => repo ?? UNKNOWN],
    ["Start", ({ start }) => time2(start)],
    ["Duration", ({ start, end }) => duration(end - start)],
    ...WORK_COLUMNS
  ];
  return table(rows, columns2, 4, ["Title", ({ title }) => title ?? UNKNOWN]);
}
function groupTable(groups, by) {
  const columns2 = [
    [by === "mcp" ? "MCP server" : by.replace(/./, (first) => first.toUpperCase()), ({ name: name2 }) => name2],
    ["Repo", ({ repo }) => repo ?? UNKNOWN],
    ["Sessions", ({ sessions }) => count2(sessions)]
  ];
  if (!isOfTools(by)) return table(groups, [...columns2, ...WORK_COLUMNS], 2);
  const called = groups.filter(({ tools }) => tools);
  return called[0] ? table(called, [...columns2, ...TOOL_COLUMNS], 2) : ["No tool was called."];
}
function attributeLines(pairs) {
  return Object.entries(pairs).map(([key, value]) => paint("dim", printable(`      ${key} = ${value}`)));
}
function headingLines({ app: app2, id: id2, start, repo, branch, title }) {
  return texts(texts(app2, id2, time2(start), repo, branch).join("  "), title).map(
    (line) => paint("bold", printable(line))
  );
}
function sessionLines(summary, work, withAttributes) {
  const shown = /* @__PURE__ */ new Set();
  const below = ({ attributes: attributes2, resource }) => {
    const shared2 = attributeLines(resource).filter((line) => !shown.has(line) && shown.add(line));
    return [...shared2, ...attributeLines(attributes2)];
  };
  return [...headingLines(summary), ...drawWork(work, withAttributes ? below : void 0)];
}
function totalLines(totals) {
  const { inputTokens, outputTokens, cacheReadTokens, cacheKnownTokens, failedTurns, unfinished } = totals;
  const uses = timeUses(totals).filter(([, ms]) => ms);
  const line = (label2, ...parts) => parts.some(Boolean) ? [paint("bold", label2.padEnd(8)) + texts(...parts).join(", ")] : [];
  return [
    "",
    ...line(
      "Total",
      plural(totals.sessions, "session"),
      plural(totals.turns, "turn") + (failedTurns ? ` (${count2(failedTurns)} failed)` : ""),
      `${plural(totals.tools, "tool call")} (${count2(totals.failedTools)} failed)`,
      unfinished && `${count2(unfinished)} unfinished`,
      (totals.linesAdded || totals.linesRemoved) && `+${count2(totals.linesAdded)} -${count2(totals.linesRemoved)} lines`
    ),
    ...line(
      "Tokens",
      inputTokens !== void 0 && `${count2(inputTokens)} in`,
      cacheKnownTokens && `${share(cacheReadTokens, cacheKnownTokens)} cached`,
      outputTokens !== void 0 && `${totals.callsWithPartialOutput ? "at least " : ""}${count2(outputTokens)} out`,
      totals.costUsd !== void 0 && cost2(totals)
    ),
    ...line("Time", ...uses.map(([use, ms]) => `${use.toLowerCase()} ${duration(ms)}`))
  ];
}
function footer(sessions, all, caveats) {
  const totals = totalOf(sessions);
  const shortId = shortener(all);
  const findings = findingsOf(sessions, totals).map(({ text: text2, session: session2 }) => `  ${text2} See: show ${shortId(session2)}`);
  return [
    ...totalLines(totals),
    ...[...gapsOf(sessions, totals), ...caveats].map((gap) => paint("dim", printable(gap))),
    ...findings[0] ? ["", paint("bold", "Findings"), ...findings.map(printable)] : []
  ];
}

// lib/commands/show/follow.ts
var REDRAW_MS = 500;
var RECENT_MS = 5e3;
var QUIET_MS2 = 6e4;
var [START_FRAME, CLEAR_LINE, END_FRAME] = ["\x1B[H\x1B[?7l", "\x1B[K", "\x1B[J\x1B[?7h"];
var isBusy2 = (live) => !!live && live.spans.length > 1 && Date.now() - live.activeAt < QUIET_MS2;
function rowsToDraw(work, room) {
  const isRunning = ({ span, own }) => own.unfinished && Date.now() - span.end < RECENT_MS;
  const upToRunning = work.slice(0, work.findIndex(isRunning) + 1 || Infinity);
  const first = Math.max(
    upToRunning.findLastIndex(({ own }) => own.turns),
    0
  );
  const rows = work.slice(first).map((row) => ({ ...row, depth: Math.max(row.depth - Number(work[first]?.depth), 0) }));
  const done = rows.filter(({ depth, own }) => depth > 0 && !own.unfinished);
  const dropped = new Set(done.slice(0, Math.max(rows.length - room, 0)));
  return rows.filter((row) => !dropped.has(row)).slice(-room);
}
function frameOf(session2, work) {
  if (work.length === 0) return [];
  const summary = summaryOf(session2, work);
  const [heading, totals] = [headingLines(summary), totalLines(totalOf([summary]))];
  const room = Math.max((process.stdout.rows || Infinity) - heading.length - totals.length - 1, 1);
  return [...heading, ...drawWork(rowsToDraw(work, room)), ...totals];
}
function screen() {
  let drawn;
  if (process.stdout.isTTY) process.stdout.write("\n".repeat(process.stdout.rows));
  return (lines2, state) => {
    if (process.stdout.isTTY)
      process.stdout.write(START_FRAME + lines2.map((line) => `${CLEAR_LINE}${line}
`).join("") + END_FRAME);
    else if (state !== drawn) print(...lines2, "");
    drawn = state;
  };
}
async function follow(named2, flags, settings) {
  const other = Object.keys(flags).find((name2) => name2 !== "follow" && name2 !== "app");
  if (other) throw new Error(`--follow takes a session and --app, but not --${other}`);
  const route = localRoute(settings);
  if (!route) throw new Error(`--follow reads the local store, which gets no new sessions. ${howToFill(settings)}`);
  const open2 = ({ app: app2, id: id2 }) => ({
    app: app2,
    id: id2,
    stored: followFile(sessionFile(storeFolder(settings), app2, id2))
  });
  const selection = named2.length > 0 ? select(named2, flags, settings) : void 0;
  if (selection && !selection.sessions[0]) throw new Error(selection.whyEmpty);
  let followed = selection?.sessions[0] && open2(selection.sessions[0]);
  const apps = splitList(flags.app?.toString().toLowerCase());
  const isFollowed = ({ app: app2, id: id2 }) => app2 === followed?.app && id2 === followed.id;
  const draw = screen();
  for (let ticksSinceEnd = 0; ticksSinceEnd < 3; await sleep(REDRAW_MS)) {
    const sessions = liveSessions(route).filter(({ app: app2 }) => apps.length === 0 || apps.includes(app2));
    let live = sessions.find(isFollowed);
    const [latest] = sessions;
    if (!selection && latest && latest !== live && !isBusy2(live) && (!followed || isBusy2(latest))) {
      followed = open2(live = latest);
    }
    if (!followed) {
      draw([paint("dim", "Waiting for a session to start.")], "");
      continue;
    }
    const session2 = { ...followed, spans: withLiveSpans(followed.stored(), live) };
    const work = workOf2(session2, pricer(settings.options.pricesFile));
    draw(frameOf(session2, work), `${followed.id} ${work.length} ${work[0]?.total.unfinished}`);
    const hasEnded = selection && !live && parcelsIn(route.workFolder, "outbox").length === 0;
    ticksSinceEnd = hasEnded ? ticksSinceEnd + 1 : 0;
  }
  return 0;
}

// lib/commands/show/index.ts
var LISTED = 20;
var GROUPINGS = { ...LABELS, ...PERIODS };
function choiceOf(flags, name2, choices) {
  const value = flags[name2]?.toString().toLowerCase();
  if (value === void 0 || Object.hasOwn(choices, value)) return value;
  throw new Error(`--${name2} must be one of ${Object.keys(choices).join(", ")}`);
}
var show = {
  usage: "[SESSION]",
  summary: "List stored sessions and their cost, or print one's waterfall (the start of its id, or last)",
  flags: {
    by: { value: "KEY", help: `Add up by ${Object.keys(GROUPINGS).join(", ")}` },
    sort: { value: "KEY", help: `Put the largest first, by ${Object.keys(SORTS).join(", ")}` },
    ...SELECTION_FLAGS,
    all: { help: `List every session, not only ${LISTED}` },
    attributes: { help: "Print waterfalls with each span's attributes and captured content" },
    follow: { help: "Draw the running session as it goes" },
    json: { help: "Print JSON" },
    csv: { help: "Print CSV, with a row for each session or group" }
  },
  run(named2, flags) {
    if (flags.follow) return follow(named2, flags, loadSettings());
    const by = choiceOf(flags, "by", GROUPINGS);
    const sort = choiceOf(flags, "sort", SORTS);
    if (flags.json && flags.csv) throw new Error("give --json or --csv, not both");
    const { sessions, all, problems, caveats, whyEmpty, workOf: workOf3 } = select(named2, flags, loadSettings());
    problems.forEach(warn);
    const [first] = sessions;
    if (named2.length > 0 && !first) throw new Error(whyEmpty);
    const order = sort ? [sort] : [];
    const groups = by && sortRows(groupBy(sessions, by), ...order);
    const limit = flags.all || flags.csv || flags.json ? Infinity : LISTED;
    const rows = by ? [] : sortRows((sort ? sessions : sessions.slice(0, limit)).map(rowOf), ...order).slice(0, limit);
    if (flags.csv) print(csvLines(groups ?? rows, by).join("\n"));
    else if (flags.json) {
      const totals = totalOf(sessions);
      const work = first && named2.length > 0 && !by ? workOf3(first) : void 0;
      printJson({
        totals,
        sessions: by ? void 0 : rows,
        groups,
        spans: work?.map(({ span, total: total2 }) => ({ ...span, totals: total2 })),
        findings: findingsOf(sessions, totals),
        unpricedModels: unpricedModels(sessions),
        problems
      });
    } else if (!first) say(whyEmpty);
    else {
      if (groups) print(groupTable(groups, by).join("\n"));
      else if (named2.length > 0 || flags.attributes || flags.file && sessions.length === 1) {
        for (const session2 of sessions) print(sessionLines(session2, workOf3(session2), !!flags.attributes).join("\n"));
      } else {
        print(sessionTable(rows, all).join("\n"));
        if (rows.length < sessions.length) print(`and ${count2(sessions.length - rows.length)} more (--all)`);
      }
      print(...footer(sessions, all, caveats));
    }
    return 0;
  }
};

// lib/commands/status/self-test.ts
var PATIENCE_MS2 = 2e4;
function run2(program, args2, options) {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(program, args2, { ...options, encoding: "utf8", timeout: PATIENCE_MS2, windowsHide: true });
}
function nodeProblem(command, site) {
  const { env, home } = site.settings;
  const folder8 = path.resolve(home, nodeFolderOf(site));
  const node = wordsOf2(command).find((word3, at, words) => path.isAbsolute(word3) && words[at + 1]?.endsWith(SCRIPT)) ?? "node";
  const { stdout, status: status2 } = run2(node, ["-p", 'process.getBuiltinModule ? "" : process.version'], {
    // Windows looks for a program in the working folder first.
    cwd: home,
    env: command.includes(path.basename(folder8)) ? { ...env, PATH: [folder8, env.PATH].join(path.delimiter) } : env
  });
  const fix = `Run ${installCommand(site)} with Node 20.16 or later (22.3 on Node 22).`;
  if (status2 !== 0 && node !== "node") return `the hooks run ${node}, which cannot be started. ${fix}`;
  if (status2 !== 0) return `the hooks find no Node that starts, where it was or on the PATH. ${fix}`;
  return stdout.trim() ? `the hooks run Node ${stdout.trim()}, which is too old. ${fix}` : void 0;
}
async function commandProblem(command, site, { waits }) {
  const { app: app2, setup: setup9, settings, plugin } = site;
  const root = plugin ? site.scriptFolder : site.root;
  const shell = IS_WINDOWS ? "cmd.exe" : setup9.shell || !plugin && settings.env.SHELL || "/bin/sh";
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule("node:os").tmpdir(), "fi-hook-"));
  const logFile = path.join(scratch, "self-test.log");
  const rootVariable = plugin ? setup9.marketplace?.rootVariable : /^\$(\w+)$/.exec(setup9.projectRoot ?? "")?.[1];
  const script = portableQuote(path.join(site.scriptFolder, SCRIPT));
  const runnable = IS_WINDOWS && root ? command.replace(/^(.*; )?node .*emit\.js"?/, () => `node ${script}`) : command;
  try {
    const { stdout, status: status2, error } = run2(runnable, [], {
      shell,
      input: JSON.stringify({ fi_hook_self_test: scratch }),
      cwd: IS_WINDOWS ? scratch : root ?? path.dirname(site.file),
      env: { ...settings.env, ...rootVariable && { [rootVariable]: root }, FI_HOOK_SYNC: waits ? "1" : "0" }
    });
    const deadline = Date.now() + (status2 === 0 && !waits ? PATIENCE_MS2 : 0);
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
async function selfTest(command, site) {
  const script = scriptIn(command, site) ?? "";
  const waits = !script.endsWith(LAUNCHER) || readText(script)?.includes("FI_HOOK_SYNC") === true;
  const failure = await commandProblem(command, site, { waits });
  if (failure) return nodeProblem(command, site) ?? failure;
  return command.includes(LAUNCHER) ? commandProblem(command, site, { waits: false }) : void 0;
}

// lib/commands/status/agents.ts
function isSafeToRun({ command, event }, site) {
  const own = [true, false].flatMap((handoff) => Object.values(spellings2(site, event, handoff)));
  const holds = (name2, text2) => readText(path.join(site.scriptFolder, name2)) === text2;
  const isOwnText = holds(SCRIPT, ownScript()) && holds(LAUNCHER, launcherText(agentsOf(site.settings)));
  return Object.hasOwn(site.app.hooks, event) && own.includes(command) && isOwnText;
}
function installedAt(site, text2, hooks3, lastHook) {
  return {
    ...appFiles(projectRoot(site.settings)),
    file: site.file,
    realFile: realFile(site.file),
    config: "plugin" in site.setup ? {} : object(parse2(text2)),
    hooks: hooks3,
    managed: site.managed === true,
    managedFiles: managedFiles(site),
    plugin: site.plugin && { id: site.plugin.id, hasFired: lastHook > site.plugin.at }
  };
}
async function checkSite(site, lastHook, { problems, notes }) {
  const { app: app2, setup: setup9, file, root, managed, plugin } = site;
  const text2 = readText(file) ?? "";
  if (!hasHooks(text2, site)) return [];
  const hooks3 = findHooks(text2, site);
  const [event = ""] = Object.keys(app2.hooks);
  const direct = { event, command: spellings2(site, event, false)[defaultSyntax(site)] };
  const first = plugin && IS_WINDOWS ? direct : hooks3[0] ?? direct;
  const scripts = [first, ...hooks3].map(({ command }) => scriptIn(command, site) ?? "");
  const script = path.join(path.dirname(scripts[0] ?? ""), SCRIPT);
  const missing = [...scripts, script].find((each) => !fs.existsSync(each));
  const isPowerShellOnly = hooks3.some(({ command }) => command.startsWith("&"));
  const runs2 = !missing && !isPowerShellOnly && (!root || isSafeToRun(first, site));
  const failure = runs2 && await selfTest(first.command, site);
  const reinstall = installCommand(site);
  const cure = managed ? `Your administrator has to put ${SCRIPT} there` : `Run ${reinstall} again`;
  const causes = texts(
    failure,
    isPowerShellOnly && `the hooks in ${file} are of an old form that only PowerShell reads. In Git Bash they block every prompt. Run ${reinstall} again.`,
    missing && `the hooks run ${missing}, which is missing. ${cure}.`,
    ...setup9.diagnose?.(installedAt(site, text2, hooks3, lastHook)) ?? []
  );
  problems.push(...causes.map((cause) => `${app2.title}: ${cause}`));
  if (!missing && !isPowerShellOnly && (!runs2 || readText(script) !== ownScript())) {
    const updater = managed ? "Your administrator" : plugin ? "The agent's plugin command" : reinstall;
    notes.push(`${app2.title}: ${file} runs another script than this one. ${updater} updates it.`);
  }
  const events = hooks3.map((hook) => hook.event);
  return [{ file, managed, plugin: plugin?.id, events, selfTest: !runs2 ? "not run" : failure ? "failed" : "passed" }];
}
function eventProblems(agent, installs) {
  const { app: app2, setup: setup9, settings } = agent;
  if ("plugin" in setup9) return [];
  const known = eventsOfOldRelease(agent);
  const installed = [...new Set(installs.flatMap(({ events }) => events))];
  const absent = Object.keys(wantedHooks(setup9, settings, known)).filter((event) => !installed.includes(event));
  const unknown = installed.filter((event) => known && !known.includes(event));
  const reinstall = installCommand({ app: app2, managed: installs.some(({ managed }) => managed) });
  return texts(
    absent.length > 0 && `${app2.title}: these hooks are missing: ${absent.join(", ")}. Run ${reinstall} again.`,
    unknown.length > 0 && `${app2.title}: this release ignores the whole of a file that has the hooks ${unknown.join(", ")}. Upgrade it, or run ${reinstall} again.`
  );
}
async function checkAgent(agent, lastHook, found2) {
  const { app: app2, settings } = agent;
  const installs = [];
  const isManaged = () => installs.some(({ managed }) => managed);
  const sites = [...managedFiles(agent).map((file) => managedSite(agent, file)), siteOf(agent)];
  const root = projectRoot(settings);
  if (root) sites.push(siteOf(agent, root));
  for (const site of [...sites, pluginSite(agent) ?? []].flat()) {
    const isSpare2 = site.plugin ? installs.length > 0 : isManaged() && !site.managed;
    const problems = isSpare2 ? found2.notes : found2.problems;
    try {
      installs.push(...await checkSite(site, lastHook, { problems, notes: found2.notes }));
    } catch (error) {
      problems.push(`${app2.title}: ${unusable(site.file, error)}`);
    }
  }
  if (installs.length > 0) found2.problems.push(...eventProblems(agent, installs));
  const notices = installs.length > 0 ? noticesOf(agent, isManaged()) : [];
  return { app: app2.name, found: isOnMachine(agent), installs, notices };
}

// lib/commands/status/names.ts
function knownNames() {
  return [.../* @__PURE__ */ new Set([...SETTING_NAMES, ...DESTINATIONS.flatMap(({ asks }) => asks.map(({ setting }) => setting))])];
}
var MAX_TYPOS = 2;
function isWithin2(typos, a, b) {
  if (typos < 0 || a === b) return typos >= 0;
  if (a[0] === b[0]) return isWithin2(typos, a.slice(1), b.slice(1));
  const [restA, restB] = [a.slice(1), b.slice(1)];
  return isWithin2(typos - 1, restA, b) || isWithin2(typos - 1, a, restB) || isWithin2(typos - 1, restA, restB);
}
function adviceOnName(name2, known, inFile) {
  if (known.includes(name2)) return void 0;
  const upper = name2.toUpperCase();
  const isOurs2 = upper.startsWith("FI_HOOK");
  const plain = (text2) => isOurs2 || inFile ? text2.replace("HOOK_", "") : text2;
  if (!inFile && !upper.startsWith("FI_")) return void 0;
  for (let typos = 0; typos <= MAX_TYPOS; typos++) {
    const meant = known.find((each) => isWithin2(typos, upper, each) || !typos && plain(upper) === plain(each));
    if (meant) return `Rename it to ${meant}.`;
  }
  return isOurs2 ? "Correct or remove it." : void 0;
}

// lib/commands/status/settings.ts
function whyNoRoute({ sources, envFile, policy }) {
  const [key, secret] = ["FI_API_KEY", "FI_SECRET_KEY"];
  const [set2, unset] = sources.text(key) ? [key, secret] : [secret, key];
  if (sources.text(set2))
    return `${set2} is set but ${unset} is not. Add it to ${envFile}, or run install --to futureagi.`;
  const endpoint = knownNames().find((name2) => ADDRESS_NAMES.test(name2) && sources.text(name2));
  if (policy?.fixesBackend) return `${policy.file} needs ${DESTINATION}, or keys from install --to DESTINATION.`;
  return endpoint ? `${endpoint} is set, but with no keys and no ${DESTINATION} nothing is sent. Run install --to DESTINATION.` : "Nothing is configured. Run install to trace locally, or install --to DESTINATION.";
}
function checkSettings(settings, routes, { problems, notes }) {
  const { sources, envFile, disabledBy } = settings;
  const cure = disabledBy?.startsWith("FI_") ? "Change it, or run status in another folder" : "Remove FI_HOOK_DISABLED there";
  if (disabledBy) problems.push(`Tracing is turned off by ${disabledBy}. ${cure}.`);
  if (settings.dryRun) {
    problems.push(
      `Nothing is sent: FI_HOOK_DRY_RUN is on in ${sourceName(sources.sourceOf("FI_HOOK_DRY_RUN"))}. Remove it.`
    );
  }
  const halfKeyed = !sources.saved().text("FI_API_KEY") !== !sources.saved().text("FI_SECRET_KEY");
  const chosen = sources.text(DESTINATION)?.toLowerCase();
  if (chosen ? chosen === "auto" && halfKeyed : routes.length === 0) problems.push(whyNoRoute(settings));
  if (!IS_WINDOWS && fs.existsSync(envFile) && fs.statSync(envFile).isFile() && fs.statSync(envFile).mode & 54) {
    problems.push(`Others can read or change ${envFile}. Run: chmod 600 ${shQuote(envFile)}`);
  }
  const prices = settings.options.pricesFile && readPrices(settings.options.pricesFile);
  if (typeof prices === "string") problems.push(prices);
  keepDays(settings);
  const targets = routes.map(({ target }) => target);
  notes.push(...shellOnlyNotes(settings), ...texts(unusedKeys(settings, targets)));
  for (const { destination, target } of routes) {
    if (target.contentOffBy) notes.push(`${destination.name} gets no content, because of ${target.contentOffBy}.`);
    const { onlyApps } = target;
    if (onlyApps)
      notes.push(`${destination.name} gets only ${onlyApps.names.join(", ")}, because of the ${onlyApps.by}.`);
  }
  for (const { name: name2, folders = [] } of settings.options.folderLists ?? []) {
    const missing = folders.filter((folder8) => !fs.existsSync(folder8));
    if (missing.length > 0) notes.push(`${name2} names what is not on this machine: ${missing.join(", ")}.`);
  }
}

// lib/commands/status/sources.ts
var SECRET_NAMES = /KEY$|SECRET|TOKEN|PASSWORD|HEADERS/;
function narrows(name2, source, { policy }) {
  if (!policy || hasTrait(name2, "additive")) return hasTrait(name2, "additive");
  const [fixed, own] = [new Sources([policy], "", []), new Sources([source], "", [])];
  if (name2 === "FI_HOOK_MAX_CONTENT_CHARS") return (readMaxChars(own) ?? 0) <= (readMaxChars(fixed) ?? Infinity);
  return name2 === CONTENT_SETTING && readContentKinds(own).every((kind) => readContentKinds(fixed).includes(kind));
}
function overruledIn(source, known, settings) {
  const fixed = settings.policy?.values ?? {};
  return known.filter((name2) => {
    const dropped = (source.ignored?.[name2] ?? source.ignored?.[name2.toLowerCase()])?.trim();
    const value = dropped ?? source.values[name2]?.trim();
    return value && value !== fixed[name2] && (dropped || fixed[name2] && !narrows(name2, source, settings));
  });
}
function isInForce(name2, source, settings) {
  const futureAgi = futureAgiSettings(settings);
  if (name2 in futureAgi) return futureAgi[name2]?.sourceOf(name2) === source;
  const readers = DESTINATIONS.filter(
    ({ asks }) => !name2.startsWith("FI_") && asks.some(({ setting }) => setting === name2)
  );
  const places = readers.map(
    ({ asks }) => groupOf(
      settings,
      asks.flatMap(({ setting, secret }) => secret || ADDRESS_NAMES.test(setting) ? setting : [])
    )
  );
  return (places.length > 0 ? places : [settings.sources]).some((place2) => place2.sourceOf(name2) === source);
}
var masked = (value) => `****${/^[\w-]{20}$/.test(value.slice(-20)) ? value.slice(-4) : ""}`;
function shownValue(name2, value, { problems }) {
  const isSecret = DESTINATIONS.some(({ asks }) => asks.some(({ setting, secret }) => secret && setting === name2));
  if (isSecret || SECRET_NAMES.test(name2) || problems.some((problem) => problem.startsWith(`${name2} `)))
    return masked(value);
  if (ADDRESS_NAMES.test(name2)) return publicAddress(value);
  return name2.endsWith("PROXY") ? value.replace(/^(\w+:\/\/)?.*@/, "$1") : value;
}
function checkSources(settings, { problems, notes }) {
  const names = knownNames();
  const allNames = [...names, ...BORROWED_NAMES];
  const workspace = workspaceFiles([process.cwd()]).map((file) => fileSource(file, []));
  const shown = [];
  for (const source of [...settings.sources.all, ...workspace]) {
    const from2 = sourceName(source);
    const isWorkspace = workspace.includes(source);
    for (const name2 of Object.keys(source.values)) {
      const advice = adviceOnName(name2, names, source.file !== void 0);
      if (advice) problems.push(`${name2} in ${from2} is not a setting. ${advice}`);
    }
    const overruled = overruledIn(source, allNames, settings);
    if (overruled.length > 0) notes.push(`The policy overrules these in ${from2}: ${overruled.join(", ")}.`);
    for (const name2 of source === settings.policy ? allNames : names) {
      const value = source.values[name2]?.trim();
      if (!value || overruled.includes(name2)) continue;
      if (isWorkspace && !hasTrait(name2, "workspace")) {
        notes.push(
          `${name2} in ${from2} is ignored: a workspace file can only turn tracing off, narrow it and label it.`
        );
      } else if (isWorkspace || narrows(name2, source, settings) || isInForce(name2, source, settings)) {
        shown.push({ name: name2, value: shownValue(name2, value, settings), from: from2 });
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
function checkPluginRoute(app2, otherRoutes2, found2) {
  const sentAt = ({ delivered, lastError }) => Math.max(delivered[0]?.at ?? 0, lastError?.at ?? 0);
  const [last] = otherRoutes2.filter(({ endpoint: endpoint2 }) => endpoint2).sort((a, b) => sentAt(b) - sentAt(a));
  if (!last) return;
  const { endpoint, failure } = last;
  const where = `${app2}'s plugin last sent to ${endpoint}, by options or settings that status cannot see`;
  if (failure) found2.problems.push(`${where}. That fails (${failure.message}). Correct the options.`);
  else found2.notes.push(`${where}.`);
}
var withCure = (cause) => cause.endsWith("turns it off") ? `${cause}. Change that to send there.` : `${cause}. Run install --to DESTINATION.`;
async function readStatus(names) {
  const settings = narrowToWorkspace(loadHookSettings(), [process.cwd()]);
  const candidates = agentsOf(settings, names);
  const unusable2 = [];
  const inUse = routesOf(settings, unusable2);
  const found2 = { problems: [], notes: [] };
  checkSettings(settings, inUse, found2);
  const shown = checkSources(settings, found2);
  found2.problems.push(...settings.problems, ...unusable2.map(withCure));
  const [routes, otherRoutes2] = await checkDelivery(inUse, settings, found2);
  const agents = [];
  for (const candidate of candidates) {
    const lastAnywhere = lastHookOf(candidate.app.name, [...routes, ...otherRoutes2]);
    const agent = await checkAgent(candidate, lastAnywhere ?? 0, found2);
    const isRelevant = names.length > 0 || agent.found || agent.installs.length > 0;
    const lastHere = lastHookOf(agent.app, routes);
    const hasOptions = lastAnywhere !== lastHere && agent.installs.some(({ plugin }) => plugin);
    if (hasOptions) checkPluginRoute(agent.app, otherRoutes2, found2);
    if (isRelevant) agents.push({ ...agent, lastHook: hasOptions ? lastAnywhere : lastHere });
  }
  const silences = agents.flatMap((agent) => whySilent(agent, otherRoutes2) ?? []);
  const callers = routes.flatMap(({ lastHook }) => Object.keys(lastHook));
  const hasCaller = callers.some((name2) => !candidates.some(({ app: app2 }) => app2.name === name2));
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
  usage: "[APP...]",
  summary: "Say whether tracing works, and if not, why",
  flags: { json: { help: "Print the result as JSON" } },
  async run(names, flags) {
    const result = await readStatus(names);
    if (flags.json) printJson(result);
    else {
      print(`hook-to-otlp ${result.version} on Node ${result.node}`);
      const settings = result.settings.map(
        ({ name: name2, value, from: from2 }) => `${name2}=${value}  (${from2 === result.policy ? "fixed by " : ""}${from2})`
      );
      printSection("Settings", settings);
      printSection("Agents", result.agents.flatMap(agentLines));
      printSection("Destinations", result.routes.flatMap(routeLines));
      printSection("Notes", result.notes);
      printSection("Problems", result.problems);
      print("", result.ok ? paint("green", "Tracing works.") : paint("red", "Tracing needs attention."));
    }
    return result.ok ? 0 : 1;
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
  export: exportCommand,
  replay,
  flush
};
function columns(rows) {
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
    ...columns(Object.entries(COMMANDS).map(([name2, command]) => [`${name2} ${command.usage}`, command.summary])),
    "\nEach command takes --help. --version prints the version."
  );
}
function printCommandHelp(name2, { usage: usage2, summary, flags }) {
  const rows = Object.entries(flags).map(([flag2, { value = "", help: help2 }]) => [`--${flag2} ${value}`, help2]);
  print(`hook-to-otlp ${name2} ${usage2}
`, `${summary}.
`, ...columns(rows));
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
  const take = async (event, read8) => {
    try {
      const call6 = read8();
      if (call6.report.events.length === 0) return;
      lastCalls.set(call6.report.session, { ...call6, report: { ...call6.report, events: [] } });
      at = Math.max(Date.now(), at + 1);
      await storeCall(call6, { at }, { ...loadSettings(), sync: false });
    } catch (error) {
      attempt(() => refuse2(loadSettings(), { app: app2.name, event: word(event) }, errorMessage(error)));
    }
  };
  for await (const line of lines()) {
    const { event, payload } = object(unwrap(line));
    await take(text(event), () => {
      if (line === void 0) throw new Error(TOO_LARGE);
      if (!isObject(payload)) throw new Error(pastLimit(line) ?? "a line of the stream has no whole payload");
      return readCall3(app2, text(event), payload, process.env);
    });
  }
  for (const call6 of [...lastCalls.values()]) {
    await take(call6.hook, () => ({ ...call6, report: { ...call6.report, events: [{ type: "session", phase: "end" }] } }));
  }
  const settings = loadSettings();
  if (settings.sync && !settings.disabledBy && lastCalls.size > 0) {
    await deliverNow(routesOf(settings), settings);
  }
  process.exit(0);
}

// lib/sender/detached.ts
var LINGER_MS = 45e3;
var GATHER_MS = 1e3;
var PATIENCE_MS3 = 60 * 60 * 1e3;
function isFinished({ intake, busyAt, settings }, { folder: folder8 }) {
  if (settings.disabledBy && !intake?.hasOpenWork()) return true;
  const quietMs = Math.abs(Date.now() - busyAt);
  if (quietMs < LINGER_MS) return false;
  const hasWork = !intake || intake.hasOpenWork() || allParcelsIn(folder8).length > 0;
  return !hasWork || quietMs > PATIENCE_MS3;
}
function isSpare({ folder: folder8 }) {
  const others = claimsIn(folder8).filter((claim) => !isOwn2(claim));
  const senders = others.filter(isSenderHere).map(({ pid }) => pid);
  return others.some(({ role, isHere, pid }) => role === "owner" && isHere && senders.includes(pid));
}
async function serve(route, settings) {
  const presence = new OwnClaim(route.folder, "sender");
  const sender = new Sender(route, settings, { deadline: Infinity, lagMs: SETTLE_MS, gatherMs: GATHER_MS });
  let finished2 = false;
  try {
    attempt(() => sweep(settings));
    while (!finished2 && presence.stands() && (sender.courier || !isSpare(route))) {
      await sender.step();
      finished2 = isFinished(sender, route);
      if (!finished2) await sender.pause();
    }
  } finally {
    await sender.stop();
    presence.withdraw();
  }
  return finished2 && !sender.settings.disabledBy && sender.hasNewRecords();
}
async function runDetachedSender(routeId) {
  const settings = loadSettings();
  const route = routesOf(settings).find(({ id: id2 }) => id2 === routeId);
  if (!route) return;
  try {
    while (await serve(route, settings)) ;
  } catch (error) {
    log(settings.options.logFile, "sender", { destination: route.destination.name, error: errorMessage(error) });
    process.exit(1);
  }
}

// emit.ts
var [word2 = "", ...args] = process.argv.slice(2);
var app = findApp(word2);
if (args.includes("--plugin")) process.env.FI_HOOK_PLUGIN = "1";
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
