// Chromium and Firefox, each driven over its own protocol with no package, and kept off the network.
/* global document, history, location */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { until } from './receiver.mjs';

const onPath = (...names) =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));

export const CHROMIUM = onPath('chromium', 'chromium-browser', 'google-chrome');
export const FIREFOX = onPath('firefox-esr', 'firefox');

/** Options for a test. Under CI a missing browser fails it. */
export const needs = (program) => ({ skip: !program && process.env.CI !== 'true' && 'the browser is not on PATH' });

const CHROMIUM_FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'browser.newtabpage.enabled': false,
  // Dark, since its protocol cannot switch.
  'layout.css.prefers-color-scheme.content-override': 0,
};
/** Each key's number for Chromium, and its character for WebDriver. */
const KEYS = { Tab: [9, '\uE004'], Enter: [13, '\uE006'], ArrowLeft: [37, '\uE012'], ArrowRight: [39, '\uE014'] };

/** Both protocols are numbered requests and unnumbered events. */
function conversation(write, exited, onEvent) {
  const waiting = new Map();
  return {
    receive(text) {
      const message = JSON.parse(text);
      if (message.id) waiting.get(message.id)(message);
      else onEvent(message.method, message.params);
    },
    async send(method, params = {}, extra = {}) {
      const answered = new Promise((resolve) => waiting.set(waiting.size + 1, resolve));
      write(JSON.stringify({ id: waiting.size, method, params, ...extra }));
      const { result, error, message } = await Promise.race([
        answered,
        exited.then(() => ({ error: 'it exited' })),
        sleep(120_000, { error: 'no answer' }, { ref: false }),
      ]);
      if (error) throw new Error(`${method}: ${error.message ?? error} ${message ?? ''}`);
      return result;
    },
  };
}

async function driveChromium(launch, home, { requests, errors }) {
  const { child, exited } = launch([...CHROMIUM_FLAGS, `--user-data-dir=${home}`], ['ignore', 'pipe', 'pipe']);
  const talk = conversation(
    (text) => child.stdio[3].write(`${text}\0`),
    exited,
    (method, params) => {
      if (method === 'Network.requestWillBeSent') requests.push(params.request.url);
      if (method === 'Runtime.exceptionThrown') errors.push(params.exceptionDetails.exception?.description);
      if (method === 'Log.entryAdded') errors.push(params.entry.text);
    },
  );
  let unread = '';
  child.stdio[3].on('error', () => undefined);
  child.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop();
    messages.forEach(talk.receive);
  });
  const { targetId } = await talk.send('Target.createTarget', { url: 'about:blank' });
  const session = await talk.send('Target.attachToTarget', { targetId, flatten: true });
  const send = (method, params) => talk.send(method, params, session);
  for (const domain of ['Network', 'Runtime', 'Log']) await send(`${domain}.enable`);
  return {
    close: () => talk.send('Browser.close'),
    navigate: (url) => send('Page.navigate', { url }),
    async run(expression) {
      const answer = await send('Runtime.evaluate', { expression, awaitPromise: true });
      if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
      return answer.result.value;
    },
    resize: (width, height) =>
      send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false }),
    scheme: (value) => send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] }),
    screenshot: async () => Buffer.from((await send('Page.captureScreenshot')).data, 'base64'),
    type: (text) => send('Input.insertText', { text }),
    async press(key) {
      const event = { key, windowsVirtualKeyCode: KEYS[key][0] };
      await send('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text: key === 'Enter' ? '\r' : undefined });
      await send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
    },
    async clickAt(x, y) {
      for (const type of ['mousePressed', 'mouseReleased']) {
        await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
      }
    },
  };
}

/** As much of a WebSocket client as Firefox needs, since Node 20 has none. Returns the function that sends. */
async function openWebSocket(url, onText) {
  const key = Buffer.alloc(16).toString('base64');
  const headers = {
    Connection: 'Upgrade',
    Upgrade: 'websocket',
    'Sec-WebSocket-Version': 13,
    'Sec-WebSocket-Key': key,
  };
  const [, socket] = await once(http.get(url, { headers }), 'upgrade');
  let unread = Buffer.alloc(0);
  socket.on('error', () => undefined);
  socket.on('data', (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= 10) {
      const size = unread[1];
      const [start, length] =
        size < 126 ? [2, size] : size === 126 ? [4, unread.readUInt16BE(2)] : [10, unread.readUInt32BE(6)];
      if (unread.length < start + length) return;
      if (unread[0] === 0x81) onText(unread.toString('utf8', start, start + length));
      unread = unread.subarray(start + length);
    }
  });
  return (text) => {
    // A text frame with a two-byte length. Firefox refuses a mask of zeros.
    const payload = Buffer.from(text.padEnd(126)).map((byte) => byte ^ 1);
    socket.write(Buffer.concat([Buffer.from([0x81, 0xfe, payload.length >> 8, payload.length, 1, 1, 1, 1]), payload]));
  };
}

async function driveFirefox(launch, home, { requests, errors }) {
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  fs.writeFileSync(path.join(home, 'user.js'), lines.join(''));
  const { child, exited } = launch(
    ['--headless', '--no-remote', '--profile', home, '--remote-debugging-port=0'],
    ['pipe'],
  );
  const address = await new Promise((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (text) => {
      const found = /BiDi listening on ws(:\S+)\s/.exec((said += text));
      if (found) resolve(found[1]);
    });
    exited.then(() => reject(new Error(`Firefox exited: ${said}`)));
  });
  const write = await openWebSocket(`http${address}/session`, (text) => receive(text));
  const { send, receive } = conversation(write, exited, (method, params) => {
    if (method === 'network.beforeRequestSent') requests.push(params.request.url);
    if (method === 'log.entryAdded') errors.push(params.text);
  });
  await send('session.new', { capabilities: {} });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('session.subscribe', { events: ['network.beforeRequestSent', 'log.entryAdded'], contexts: [context] });
  const perform = (type, actions) => send('input.performActions', { context, actions: [{ type, id: type, actions }] });
  const keys = (text) =>
    perform(
      'key',
      [...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
    );
  return {
    close: () => send('browser.close'),
    navigate: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    async run(expression) {
      const answer = await send('script.evaluate', { expression, target: { context }, awaitPromise: true });
      if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.text);
      return answer.result.value;
    },
    resize: (width, height) => send('browsingContext.setViewport', { context, viewport: { width, height } }),
    screenshot: async () => Buffer.from((await send('browsingContext.captureScreenshot', { context })).data, 'base64'),
    type: keys,
    press: (key) => keys(KEYS[key][1]),
    clickAt: (x, y) =>
      perform('pointer', [
        { type: 'pointerMove', x, y },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]),
  };
}

/** One page, for the report. `requests` and `errors` collect what it asked for and what went wrong in it. */
export async function startBrowser(t, { program = CHROMIUM, zone = 'UTC' } = {}) {
  if (!program) throw new Error('the browser is not on PATH');
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'hook-browser-'));
  const seen = { requests: [], errors: [] };
  const launch = (args, pipes) => {
    // With the last of these, Firefox refuses any connection that is not to this machine.
    const env = { HOME: home, PATH: process.env.PATH, TZ: zone, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' };
    const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', ...pipes] });
    const exited = once(child, 'exit');
    t.after(async () => {
      await driving.then(({ close }) => close()).catch(() => child.kill());
      await exited;
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    });
    return { child, exited };
  };
  const driving = (program === FIREFOX ? driveFirefox : driveChromium)(launch, home, seen);
  const driver = await driving;

  /** Calls a function in the page. */
  async function evaluate(code, ...args) {
    const call = `(async () => JSON.stringify([await (${code})(...${JSON.stringify(args)})]))()`;
    return JSON.parse(await driver.run(call))[0];
  }
  const texts = (selector) =>
    evaluate((all) => [...document.querySelectorAll(all)].map((element) => element.textContent), selector);
  const waitFor = (what, isSo) =>
    until(
      what,
      async () => {
        if (seen.errors.length > 0) throw new Error(seen.errors.join('\n'));
        // Between two documents there is none to ask.
        return isSo().catch(() => false);
      },
      60_000,
    );
  const drawn = () => waitFor('the page', async () => (await texts('main[aria-busy=false]')).length > 0);
  /** Calls a function in the page that changes its address. */
  async function afterMove(move, ...args) {
    const code = `(...args) => new Promise((moved) => (addEventListener('popstate', () => moved()), (${move})(...args)))`;
    await evaluate(code, ...args);
    await drawn();
  }
  await driver.resize(1280, 900);
  return {
    ...seen,
    ...driver,
    evaluate,
    texts,
    waitFor,
    drawn,
    afterMove,
    visit: (hash) => afterMove((to) => (history.replaceState(null, '', '#elsewhere'), (location.hash = to)), hash),
    async open(file, hash = '') {
      await driver.navigate('about:blank');
      await waitFor('an empty page', () => evaluate(() => location.href === 'about:blank'));
      await driver.navigate(pathToFileURL(file).href + hash);
      await drawn();
    },
    /** With the mouse, on the first such element that has this text. */
    async click(selector, text = '') {
      const centre = (all, wanted) => {
        const element = [...document.querySelectorAll(all)].find((one) => one.textContent.includes(wanted));
        if (!element) throw new Error(`no ${all} has "${wanted}"`);
        element.scrollIntoView({ block: 'center' });
        const [{ x, y, width, height }] = element.getClientRects();
        return [x + width / 2, y + height / 2].map(Math.round);
      };
      await driver.clickAt(...(await evaluate(centre, selector, text)));
      await drawn();
    },
  };
}
