// The scripted model, on loopback. A wire API is one file that exports:
//   idPrefixes, countsNotReported
//   serves(path)
//   parse({ path, headers, body }) -> { model, stream, purpose, userTexts, toolResults, offeredTools? }
//   errorBody(status), wholeBody(reply), events(reply) -> [{ name?, data, pauseMs? }]
import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as anthropicMessages from './anthropic-messages.mjs';
import * as geminiGenerate from './gemini-generate.mjs';
import * as openaiChat from './openai-chat.mjs';
import * as openaiResponses from './openai-responses.mjs';

const APIS = [anthropicMessages, geminiGenerate, openaiChat, openaiResponses];
// Gives every call a duration that a millisecond clock can see.
const LATENCY_MS = 30;

function sendJson(res, status, body) {
  res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function sendEvents(res, events, requestId) {
  res.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': requestId });
  for (const { name, data, pauseMs } of events) {
    if (name) res.write(`event: ${name}\n`);
    res.write(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
    if (pauseMs) await sleep(pauseMs);
  }
  res.end();
}

/** Puts a reply in order with other replies and with commands, however slow the machine is. */
async function keepOrder({ creates, awaits }, project, res) {
  if (creates) fs.writeFileSync(`${project}/.git/${creates}`, '');
  while (awaits && !res.destroyed && !fs.existsSync(`${project}/.git/${awaits}`)) await sleep(20);
}

export async function startModel(script, project) {
  const requests = [];
  const errors = [];
  let inFlight = 0;

  async function handle(req, res) {
    const [path] = req.url.split('?');
    if (/count_?tokens$/i.test(path)) return sendJson(res, 200, { input_tokens: 100, totalTokens: 100 });
    const api = req.method === 'POST' && APIS.find((api) => api.serves(path));
    if (!api) return sendJson(res, 404, { error: { message: 'not scripted' } });

    const body = await json(req);
    const request = api.parse({ path, headers: req.headers, body });
    for (const [id, result] of request.toolResults) script.noteResult(id, result);
    const reply = script.answer(request, api);
    requests.push({ purpose: reply.purpose, turn: reply.turn, agent: reply.agent, path, body });

    await keepOrder(reply, project, res);
    await sleep(reply.delayMs ?? LATENCY_MS);
    if (reply.status !== 200) return sendJson(res, reply.status, api.errorBody(reply.status));
    if (!request.stream) return sendJson(res, 200, api.wholeBody(reply));
    await sendEvents(res, api.events(reply), reply.id.replace(/^[a-z]+/, 'req'));
  }

  const server = http.createServer(async (req, res) => {
    inFlight++;
    try {
      await handle(req, res);
    } catch (error) {
      // An agent may exit in the middle of a request.
      if (error.code !== 'ECONNRESET') errors.push(error);
      res.destroy();
    } finally {
      inFlight--;
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    errors,
    isIdle: () => inFlight === 0,
    close: () => server.close().closeAllConnections(),
  };
}
