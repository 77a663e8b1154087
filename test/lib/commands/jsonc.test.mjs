import assert from 'node:assert/strict';
import { test } from 'node:test';
import { append, parse, remove, set } from '../../../lib/commands/install/jsonc.ts';

const show = JSON.stringify;

for (const [text, expected] of [
  ['', {}],
  ['\uFEFF// only\r\n/* comments */', {}],
  ['null', null],
  ['\uFEFF{\r\n"a": [1, -2.5e3,], // c\r\n/* " */ "b": "/* // \\" é",}', { a: [1, -2500], b: '/* // " é' }],
  ['{"a": 1, "\\u0061": 2}', { a: 2 }],
])
  test(`parses ${show(text)}`, () => assert.deepEqual(parse(text), expected));

const BAD_STRING = 'a string closed on the same line, with valid escapes and no raw tab';
for (const [text, line, expected] of [
  ['{\r\n"a": 1\r\n"b": 2}', 3, "',' or '}'"],
  ['{\n"a" 1}', 2, "':'"],
  ['{a: 1}', 1, "a key in double quotes or '}'"],
  ['{,}', 1, "a key in double quotes or '}'"],
  ['[1,,]', 1, 'a value'],
  ['[01]', 1, "',' or ']'"],
  ['[\n', 2, 'a value'],
  ['[\n"a\n"]', 2, BAD_STRING],
  ['"C:\\Users"', 1, BAD_STRING],
  ['{}\n/* open\n', 2, '*/ to close the comment'],
  ['{}\n{}', 2, 'the end of the file'],
])
  test(`refuses ${show(text)}`, () =>
    assert.throws(() => parse(text), { message: `line ${line}: expected ${expected}` }));

// Each row: before, and after adding `"n": [1]`.
for (const [before, after] of [
  ['{}', '{\n  "n": [\n    1\n  ]\n}'],
  ['{ }\n', '{ \n  "n": [\n    1\n  ]\n}\n'],
  ['{\n}', '{\n\n  "n": [\n    1\n  ]\n}'],
  ['{\n\t// c\n}', '{\n\t// c\n\t"n": [\n\t\t1\n\t]\n}'],
  ['{ /* c */ }', '{ /* c */ "n": [1] }'],
  ['{"a":1}', '{"a":1,"n":[1]}'],
  ['{ "a": 1, }\n', '{ "a": 1, "n": [1], }\n'],
  ['{\n"a": 1\n}', '{\n"a": 1,\n"n": [\n1\n]\n}'],
  ['{\n    "a": 1 // c \n}', '{\n    "a": 1, // c \n    "n": [\n        1\n    ]\n}'],
  ['\uFEFF{\r\n\t"a": 1,\r\n}\r\n', '\uFEFF{\r\n\t"a": 1,\r\n\t"n": [\r\n\t\t1\r\n\t],\r\n}\r\n'],
])
  test(`adds to ${show(before)} and undoes it`, () => {
    assert.equal(append(before, ['n'], 1), after);
    assert.equal(remove(after, ['n']), before);
  });

for (const [edit, before, path, value, after] of [
  [append, '', ['a'], 1, '{\n  "a": [\n    1\n  ]\n}\n'],
  [set, '// c', ['a'], 1, '// c\n{\n  "a": 1\n}'],
  [append, '{\n  "a": []\n}', ['a'], 1, '{\n  "a": [\n    1\n  ]\n}'],
  [append, '{\n  "a": [1]\n}', ['a'], { b: 'x,\n', c: 2 }, '{\n  "a": [1, {"b": "x,\\n", "c": 2}]\n}'],
  [append, '{"a":[]}', ['a', 0, 'b'], 1, '{"a":[{"b":[1]}]}'],
  [append, '{"a":[],"a":[]}', ['a'], 1, '{"a":[],"a":[1]}'],
  [set, '{"a": /* c */ 1 /* d */}', ['a'], '$&', '{"a": /* c */ "$&" /* d */}'],
  [set, '{\n  "a": 1 // c\n}', ['a'], [2], '{\n  "a": [\n    2\n  ] // c\n}'],
  [set, '[\n  {"a": 1}\n]', [0], { a: 2 }, '[\n  {"a": 2}\n]'],
  [remove, '[1, 2, 3]', [0], undefined, '[2, 3]'],
  [remove, '[1, 2, 3]', [1], undefined, '[1, 3]'],
  [remove, '[\n  1\n]', [0], undefined, '[]'],
  [remove, '[\n  1, // one\n  2 // two\n]', [1], undefined, '[\n  1 // one\n  // two\n]'],
  [remove, '[1, // one\n 2]', [1], undefined, '[1 // one\n ]'],
  [remove, '{"a": /* c */ 1}', ['a'], undefined, '{/* c */ }'],
  [remove, '{"a":1,"b":2,"a":3}', ['a'], undefined, '{"b":2}'],
  [remove, '{"a":1}', ['b', 0], undefined, '{"a":1}'],
  [remove, '', ['a'], undefined, ''],
])
  test(`${edit.name} ${show(path)} in ${show(before)}`, () => assert.equal(edit(before, path, value), after));

for (const [edit, text, path, message] of [
  [append, '{\n"hooks": []}', ['hooks', 'Stop'], 'line 2: expected an object at "hooks"'],
  [append, '{"hooks": {\n\n"Stop": null}}', ['hooks', 'Stop'], 'line 3: expected an array at "hooks.Stop"'],
  [remove, '[]', ['hooks'], 'line 1: expected an object at the top level'],
])
  test(`${edit.name} refuses ${show(path)} in ${show(text)}`, () =>
    assert.throws(() => edit(text, path, 1), { message }));

test('__proto__ is an ordinary key', () => {
  const text = set('{}', ['__proto__', '__proto__', 'polluted'], true);
  assert.deepEqual(parse(text), JSON.parse('{"__proto__":{"__proto__":{"polluted":true}}}'));
  assert.equal({}.polluted, undefined);
});

test('nesting has a limit', () => {
  parse('['.repeat(200) + ']'.repeat(200));
  assert.throws(() => parse('['.repeat(1e6)), { message: 'line 1: expected at most 200 levels of nesting' });
});

// Quadratic work on any of these would take minutes.
test('large files are quick', () => {
  const before = process.cpuUsage();
  for (const items of ['1,'.repeat(2e5), show('\n'.repeat(2e6)), `1${' '.repeat(1e6)}`, '/**/\n'.repeat(2e5)]) {
    const text = `{"a":[${items}]}`;
    assert.ok(remove(set(text, ['b'], 1), ['b']) === text);
    assert.equal(parse(append(text, ['a'], 7)).a.at(-1), 7);
  }
  assert.ok(process.cpuUsage(before).user < 20e6);
});

function generate(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  const list = (make) => Array.from({ length: below(4) }, (_, index) => make(index));
  const object = (depth) => Object.fromEntries(list((index) => [`k${index}`, value(depth + 1)]));
  const value = (depth = 1) => {
    const kind = depth > 3 ? 0 : below(3);
    if (kind === 0) return pick([1, -2.5, true, null, '', 'é\t"\\', '// ,]', '/* }']);
    return kind === 1 ? object(depth) : list(() => value(depth + 1));
  };

  const eol = pick(['\n', '\r\n', '\r']);
  const strict = below(2) === 0;
  let commentCount = 0;
  const comment = () =>
    pick([`/* #${++commentCount}; // */`, `// #${commentCount}; , ${eol}`, `/* #${commentCount};${eol}*/`]);
  const piece = () => (!strict && below(3) === 0 ? comment() : pick(['', ' ', '\t', eol, `${eol}  `]));
  const noise = pick([() => '', () => (below(5) ? '' : piece()), () => list(piece).join('')]);
  const unit = pick([undefined, '', '  ', '    ', '\t']);
  const space = pick(['', ' ']);
  const line = (depth) => (unit === undefined ? '' : eol + unit.repeat(depth));
  const write = (data, depth) => {
    if (data === null || typeof data !== 'object') return show(data);
    const label = (key) => (Array.isArray(data) ? '' : `${show(key)}${noise()}:${space}${noise()}`);
    const entries = Object.entries(data).map(
      ([key, item]) => noise() + line(depth + 1) + label(key) + write(item, depth + 1) + noise(),
    );
    const inside = entries.length ? entries.join(',') + (strict ? '' : pick(['', ','])) + line(depth) : '';
    return Array.isArray(data) ? `[${inside}${noise()}]` : `{${inside}${noise()}}`;
  };
  const data = object(0);
  const text = (strict ? '' : pick(['', '\uFEFF'])) + noise() + write(data, 0) + noise() + pick(['', eol]);
  return { text, data, read: strict ? JSON.parse : parse, below, pick, value };
}

function containers(data, path = []) {
  if (data === null || typeof data !== 'object') return [];
  const keys = Array.isArray(data) ? [...data.keys()] : Object.keys(data);
  return [{ container: data, path, keys }, ...keys.flatMap((key) => containers(data[key], [...path, key]))];
}

function property(title, check) {
  test(title, () => {
    for (let seed = 1; seed <= Number(process.env.JSONC_SEEDS ?? 1000); seed++) {
      const sample = generate(seed);
      try {
        check(sample);
      } catch (cause) {
        throw new Error(`seed ${seed}: ${show(sample.text)}`, { cause });
      }
    }
  });
}

property('edits give the expected value, and strict JSON stays strict', ({ text, data, read, below, pick, value }) => {
  for (let round = 0; round < 6; round++) {
    const { container, path, keys } = pick(containers(data));
    const key = pick([...keys, Array.isArray(container) ? keys.length : `new${round}`]);
    if (below(2)) {
      container[key] = value();
      text = set(text, [...path, key], container[key]);
    } else {
      if (Array.isArray(container)) container.splice(key, 1);
      else Reflect.deleteProperty(container, key);
      text = remove(text, [...path, key]);
    }
    assert.deepEqual(read(text), data);
  }
});

property('removing additions in any order restores the bytes', ({ text, data, read, below, pick, value }) => {
  const targets = [pick(containers(data)), pick(containers(data))];
  const additions = [];
  let edited = text;
  for (let round = 0; round < 5; round++) {
    const { container, path } = pick(targets);
    const item = { id: value() };
    const key = `new${round}`;
    edited = Array.isArray(container) ? append(edited, path, item) : set(edited, [...path, key], item);
    container[Array.isArray(container) ? container.length : key] = item;
    additions.push({ container, path, key, item });
  }
  assert.deepEqual(read(edited), data);
  while (additions.length) {
    const [{ container, path, key, item }] = additions.splice(below(additions.length), 1);
    const step = Array.isArray(container) ? container.indexOf(item) : key;
    if (Array.isArray(container)) container.splice(step, 1);
    edited = remove(edited, [...path, step]);
  }
  assert.equal(edited, text);
});

property('removal keeps every comment outside the value', ({ text, data, pick }) => {
  const { path, keys } = pick(containers(data));
  if (!keys.length) return;
  const target = [...path, pick(keys)];
  const comments = (source) => source.match(/#\d+;/g);
  assert.deepEqual(comments(remove(text, target)), comments(set(text, target, 0)));
});

property('damaged text parses or throws our own error', ({ text, below, pick }) => {
  const at = below(text.length);
  const damaged = text.slice(0, at) + pick(['', ...'{}[]",:/*\\\n0e-\0']) + text.slice(at + below(3));
  const attempt = (read, message) => {
    try {
      return read(damaged);
    } catch (error) {
      assert.match(String(error), message);
      return undefined;
    }
  };
  const ours = attempt(parse, /^SyntaxError: line \d+: expected/);
  const native = attempt(JSON.parse, /^SyntaxError/);
  if (native !== undefined) assert.deepEqual(ours, native);
});
