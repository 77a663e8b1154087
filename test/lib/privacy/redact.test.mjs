import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cut } from '../../../lib/privacy/content.ts';
import { redactAndCut } from '../../../lib/privacy/redact.ts';
import { seededRandom } from '../../support/random.mjs';

const R = '[REDACTED]';
const redact = (value, rules) =>
  redactAndCut(value, { maxChars: 4096, secrets: [], home: '/home/me', patterns: [], ...rules });

function wholeNumbers(seed) {
  const next = seededRandom(seed);
  return (below) => Math.floor(next() * below);
}

// Put together here so that secret scanners do not flag the repository.
const BODY = 'Zq7X'.repeat(9);
const TOKENS = [
  ...'sk- sk-proj- sk-ant-api03- sk-lf- ghp_ ghs_ github_pat_ glpat- xoxb- AIza ya29. sk_live_ whsec_ npm_ pypi- hf_'
    .split(' ')
    .map((prefix) => prefix + BODY.slice(0, 20)),
  ...['shpat_', 'dop_v1_'].map((prefix) => prefix + BODY.slice(0, 20)),
  'AKIA' + 'ZQ7X'.repeat(4),
  `SG.${BODY}.${BODY}`,
  `eyJ${BODY}.eyJ${BODY}.${BODY}`,
];
const armour = (edge, kind) => `-----${edge} ${kind.replace('*', 'PRIVATE KEY')}-----`;
const pem = (kind, body = BODY) => `${armour('BEGIN', kind)}\n${body}\n${armour('END', kind)}`;

// «x» marks a secret and ‹x› a user name; the rest has to stay as it is.
const CASES = [
  ...TOKENS.map((token) => `first\n«${token}» next`),
  `a%20«${TOKENS[0]}» \x1b[31m«${TOKENS[4]}»`,
  ...['*', 'RSA *', 'OPENSSH *', 'PGP * BLOCK'].map((kind) => `a\n«${pem(kind)}»\nb`),
  `https://hooks.slack.com/services/«T0/B0/${BODY}» ok`,
  'curl -H "Authorization: «Token abc def»" -H \'X-Api-Key: «abc»\' x',
  'Cookie: «a=b; c="d"; e=f»\nHost: x',
  `Bearer «${BODY}» and Basic «dXNlcjpwYXNz»`,
  'postgres://app:«p@ss»@db.example.com/x redis://:«a/b»@cache:6379',
  `git clone http://«${BODY}»@gitserver/x http://ada@localhost/x`,
  'VAULT_SECRET_ID=«abc» {"secret_id":"«def»"} token_id=7',
  'curl -u «a:b» x; curl --user "«a:b c»" x',
  'login --password «x» --api-key=«y» --token "«a b»" --verbose',
  'https://x.test/?a=1&access_token=«abc»&key=«def»&X-Amz-Signature=«123»#top',
  'A=1\nDB_PASS=«a&b;c»\nPGPASSWORD=«x» OPENAI_KEY=«y» psql',
  'export SECRET_KEY_BASE="«two words»" TOKEN=\'«it is»\'',
  'TOKEN=«abc(def» SECRET=«nullable» USE_AUTH=true',
  'GITHUB_PAT=«a» DB_PW=«b» JWT=«c» KEY=«d» API_KEY2=«e» passcode=«f»\nAPI_KEY ?= «g»\nclient-key-data: «h»',
  'const apiKey =\n  "«abc»";\n{"password":\r\n\t"«d»"}',
  '- name: DB_PASSWORD\n  value: «abc»\n- name: PORT\n  value: 80',
  '[{"name":"API_TOKEN","value":"«abc»"},{"Name": "HOST", "Value": "db"}]',
  'aws_secret_access_key = «abc/def»',
  'db:\n\tpassword: «correct horse»\n\tcredentials: «{ a: 1 }»\n\tport: 1',
  'password: str = "«x»"; token := `«y»`; [\'secret\' => \'«z»\']; env["API_KEY"] = "«w»"',
  '{"password":"«a \\"b\\" c\\\\»","clientSecret": "«d»","user":"e"}',
  '{"password":«1234»,"auth":true,"credentials":«{"a":["}"]}»,"b":1}',
  "to «ada@example.com», <«o'neil+x@mail.example.co.uk»>\n«josé@exämple.de» ?to=«ada%40example.com»",
  'İİİ /Users/‹ada›/x /home/‹ada.l› PATH=/bin:/home/‹bob›/bin -I/home/‹bob›/include\n/home/‹eve›.',
  'C:\\Users\\‹nick›\\x c:/users/‹Ada›/x /c:/Users/‹ada› /mnt/c/Users/‹ada›/x D:\\USERS\\‹Ada King Lovelace›\\x',
  'cp /home/‹ada› /tmp/x && ls /home/‹ada› is empty',
  'file:///Users/‹Ada%20Lovelace›/x file:///c%3A/Users/‹ada›/x %2Fhome%2F‹ada›%2Fx',
  '~‹ada›/x ~/x',
  'projects/-home-‹dev›-project/a projects/home-‹dev›-project Users-‹dev›-x C--Users-‹dev›-x',
  'input_tokens: 5, max_tokens=100, author: Ada, keyboard=us, token_count=3, key: a, primary_key=True',
  'commit 852de35c0ffee852de35c0ffee852de35c0ffee1 123e4567-e89b-12d3-a456-426614174000',
  'git@github.com:a/b.git ssh://git@example.com/a pkg@1.2.3 @scope/pkg@1.0.0-rc.one icon@2x.png',
  'const token = await get(); secret = load(x); if (token === b) f(token => 1); input("Password: ")',
  'function f(password: string) {} // a bearer token, Basic usage, --password-stdin x',
  'src/home/index.ts https://x.test/users/1 http://localhost:3000/@vite/client my-home-page --home-dir x',
  'task-runner-with-a-rather-long-name npm_config_registry hf_hub_download PWD=/tmp',
];
const input = (marked) => marked.replace(/[«»‹›]/g, '');
const output = (marked) => marked.replace(/«[^]*?»/g, R).replace(/‹.*?›/g, '<user>');

for (const marked of CASES) {
  test(JSON.stringify(output(marked)), () => {
    let [given, expected] = [input(marked), output(marked)];
    for (let depth = 0; depth < 4; depth++) {
      assert.equal(redact(given), expected);
      assert.equal(redact({ text: given }), JSON.stringify({ text: expected }));
      [given, expected] = [JSON.stringify([given]), JSON.stringify([expected])];
    }
  });
}

test("an unknown vendor's token is known by its random letters, and names, hashes and ids stay", () => {
  const random = wholeNumbers(7);
  const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
  const letters = (length) => Array.from({ length }, () => alphabet[random(alphabet.length)]).join('');
  const tokens = Array.from({ length: 1000 }, (_, index) => ['', 'figd_', 'acme-live-'][index % 3] + letters(40));
  const missed = tokens.filter((token) => redact(`try ${token}, then`) !== `try ${R}, then`);
  assert.ok(missed.length <= 20, `${missed.length} of 1,000 were missed`);
  const some = BODY.repeat(2);
  for (const marked of [
    `«${some.slice(0, 20)}/${some.slice(0, 19)}» https://example.com/hook/«${some}» «${some}»=`,
    `«dapi${'0a'.repeat(16)}» process.env.API_TOKEN ?? '«abc»' process.env.HOST || 'db'`,
    'TestListRefsFallsBackToV1AfterSSHV2ProbeError 405ProbeWithCredsDoesNotPoisonHelper',
    `sha512-${some}/${some}== h1:${some}= {"id":"${some}"} toolu_vrtx_${some} dist/${some}.js`,
    `${armour('BEGIN', 'CERTIFICATE')}\n${some.slice(0, 64)}\n${armour('END', 'CERTIFICATE')}`,
  ]) {
    assert.equal(redact(input(marked)), output(marked));
  }
});

test('quotes that are written as Unicode escapes', () => {
  const quoted = (text) => text.replaceAll('"', '\\u0022');
  assert.equal(redact(quoted('{"password":"a b","user":"c"}')), quoted(`{"password":"${R}","user":"c"}`));
});

test('what never closes is hidden to the end', () => {
  assert.equal(redact(`a ${armour('BEGIN', 'EC *')}\n${BODY}`), `a ${R}`);
  assert.equal(redact('password="a b'), `password="${R}`);
});

test("this machine's own name, wherever its home is", () => {
  for (const [home, marked] of [
    ['/srv/people/Ada Lovelace', 'in /srv/people/‹Ada Lovelace›'],
    ['/srv/people/Ada Lovelace/', '-srv-people-‹Ada-Lovelace›-x /srv/people/‹Ada\\ Lovelace› ~‹Ada Lovelace›'],
    ['/data/Émile Zola', 'file:///data/‹%C3%89mile%20Zola›/x /data/‹E\u0301mile Zola›'],
    ['C:\\Users\\Ada Lovelace', 'C:\\\\Users\\\\‹Ada Lovelace› is mine'],
    ['/home/dev', '/backup/home/‹dev›/x /dev/null npm run dev'],
    ['/root', '/root/x'],
    ['', 'a/b'],
  ])
    assert.equal(redact(input(marked), { home }), output(marked));
});

test("exact secrets and the user's patterns", () => {
  const secrets = ['', 'ab', 'open"sesame', 'lone\ud800half'];
  assert.equal(redact('ab OPEN"sesame open%22sesame', { secrets }), `ab ${R} ${R}`);
  assert.equal(redact(['open"sesame'], { secrets }), `["${R}"]`);
  assert.equal(redact(['a\nACME-12 b'], { patterns: [/\b(ACME)-\d+/g, /z*/g] }), `["a\\n${R} b"]`);
});

test('values become JSON', () => {
  for (const value of [null, 1.5, true, [], {}, { a: [1, undefined, 'é\n'], b: undefined, input_tokens: 5 }])
    assert.equal(redact(value), JSON.stringify(value));
  assert.equal(
    redact({ 'API Key': 'a', auth: { user: 'b' }, password: 1, secret: false }),
    `{"API Key":"${R}","auth":"${R}","password":"${R}","secret":false}`,
  );
});

test('large and deep values are not visited whole', () => {
  const items = Array(1e6).fill(1);
  Object.defineProperty(items, 5000, { get: () => assert.fail('read past the window') });
  assert.equal(redact(items, { maxChars: 8 }), '[1,1,1,…');
  assert.equal(redact({ a: 'x'.repeat(1e7) }, { maxChars: 8 }), '{"a":"x…');
  let deep = [];
  for (let i = 0; i < 1e5; i++) deep = [deep];
  assert.equal(redact(deep, { maxChars: 1e6 }), `${'['.repeat(100)}"…"${']'.repeat(100)}`);
});

test('no part of a secret survives the cap', () => {
  const random = wholeNumbers(1);
  const long = BODY.repeat(100);
  const own = `${long}!`;
  const samples = [
    ...TOKENS,
    ...[pem('*', long), `eyJ${long}.a.b`, `https://a:${long}@b`, `token="${BODY} ${long}"`, own],
    ...[`${BODY}@example.com`, `/home/${BODY}/a`, `~${BODY}/`, `Bearer ${BODY}`, `curl -u ${BODY}:${long}`],
  ];
  for (let round = 0; round < 2000; round++) {
    const before = `${samples[random(samples.length)]}\n`.repeat(random(3)) + '. '.repeat(random(40));
    const text = `${before}${samples[random(samples.length)]} end`;
    const maxChars = before.length + random(80);
    const result = redact(random(2) ? text : { text }, { maxChars, secrets: [own] });
    assert.ok(result.length <= maxChars);
    assert.doesNotMatch(result, /[ZQq7X]/, `round ${round}`);
  }
});

test('cut', () => {
  assert.deepEqual(
    [0, 1, 2, 3, 4, 5].map((maxChars) => cut('a😀bc', maxChars)),
    ['', '…', 'a…', 'a…', 'a😀…', 'a😀bc'],
  );
});
