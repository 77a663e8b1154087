// Decides what the model says next, and keeps the ground truth of what it said.
import { randomBytes } from 'node:crypto';

const UNSCRIPTED = { text: 'Noted.' };

// Every count differs on every call, so a call that is missed or counted twice changes each sum.
const usageOf = (n, step) => ({
  input: (step.inputTokens ?? 2000) + 7 * n,
  output: 50 + 3 * n,
  cacheRead: 1000 + n,
  cacheWrite: 300 + n,
  reasoning: 10 + n,
});

export class Script {
  truth = { turns: [], subagents: [], toolCalls: [], modelCalls: [] };
  #conversations;
  #finishingTool;
  #failedOnce = new Set();
  // Keeps ids apart when several scenarios run in one HOME.
  #salt = randomBytes(4).toString('hex');

  /** `finishingTool(text, offeredTools)` may give the tool call that stands in for a subagent's last reply. */
  constructor(turns, finishingTool) {
    this.#conversations = turns.filter((turn) => turn.steps).map((turn) => ({ ...turn, agent: 'main', played: 0 }));
    this.#finishingTool = finishingTool;
  }

  /** The prompts of turns and subagents that still have steps to play. */
  unplayed() {
    return this.#conversations.filter(({ played, steps }) => played < steps.length).map(({ prompt }) => prompt);
  }

  /** Keeps what the agent told the model about a call, as evidence for its `outcome`. */
  noteResult(id, result) {
    // Gemini CLI puts a prefix of its own before the id.
    const call = this.truth.toolCalls.find((call) => id?.endsWith(call.id));
    if (call) call.result ??= result;
  }

  /** Answers a request as a wire API's `parse` describes it. */
  answer(request, api) {
    const conversation = this.#conversationOf(request.userTexts);
    const { purpose, step } = this.#nextStep(conversation, request);
    const n = this.truth.modelCalls.length + 1;
    const call = {
      id: this.#id(api.idPrefixes.reply, n),
      purpose,
      turn: purpose === 'side' ? null : (conversation?.turn ?? this.truth.turns.length),
      agent: purpose === 'side' ? null : (conversation?.agent ?? 'main'),
      model: request.model,
      status: step.status ?? 200,
      usage: step.status ? null : { ...usageOf(n, step), ...api.countsNotReported },
    };
    this.truth.modelCalls.push(call);
    return { ...step, ...call, tools: (step.tools ?? []).map((tool) => this.#issue(tool, call, api)) };
  }

  #id(prefix, n) {
    return `${prefix}_mock${this.#salt}${String(n).padStart(3, '0')}`;
  }

  // A request repeats the earlier turns, so the newest scripted prompt decides.
  #conversationOf(userTexts) {
    for (const text of userTexts.toReversed()) {
      const found = this.#conversations.findLast(({ prompt, match = prompt }) => text.includes(match));
      if (found) return found;
    }
  }

  #nextStep(conversation, { purpose, offeredTools, fixedReply }) {
    if (fixedReply) return { purpose, step: { text: fixedReply } };
    if (purpose === 'compaction') {
      return { purpose, step: { text: `<summary>Work so far on: ${conversation?.prompt}</summary>` } };
    }
    const step = purpose === 'agent' && conversation && this.#advance(conversation);
    if (!step) return { purpose: 'side', step: UNSCRIPTED };

    const isSubagentAnswer = conversation.agent !== 'main' && step.text && !step.tools;
    const finishing = isSubagentAnswer && this.#finishingTool?.(step.text, offeredTools);
    return { purpose, step: finishing ? { tools: [finishing] } : step };
  }

  #advance(conversation) {
    const { prompt, steps, outcome = 'ok' } = conversation;
    conversation.turn ??= this.truth.turns.push({ turn: this.truth.turns.length + 1, prompt, outcome });

    const step = steps[conversation.played];
    // A closing HTTP error also answers every retry.
    if (!step) return steps.at(-1).status ? steps.at(-1) : undefined;
    if (step.failOnce && !this.#failedOnce.has(step)) {
      this.#failedOnce.add(step);
      return { status: step.failOnce };
    }
    conversation.played++;
    return step;
  }

  #issue({ subagent, outcome = 'ok', ...tool }, { id: modelCall, turn, agent }, api) {
    const id = this.#id(api.idPrefixes.tool, this.truth.toolCalls.length + 1);
    const call = { id, ...tool, outcome, turn, agent, modelCall, result: null };
    this.truth.toolCalls.push(call);
    if (subagent) {
      const name = `subagent-${this.truth.subagents.length + 1}`;
      this.truth.subagents.push({ agent: name, prompt: subagent.prompt, spawnedBy: id, turn });
      this.#conversations.push({ ...subagent, agent: name, turn, played: 0 });
    }
    return call;
  }
}
