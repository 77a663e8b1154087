// Stands in for `snow sql`: notes what it is given, and answers from the account in the folder that it is named.
import fs from 'node:fs';
import path from 'node:path';

const [folder, ...args] = process.argv.slice(2);
const accountFile = path.join(folder, 'account.json');
const account = JSON.parse(fs.readFileSync(accountFile, 'utf8'));
const save = () => fs.writeFileSync(accountFile, JSON.stringify(account));

const LITERAL = /'((?:[^'\\]|''|\\.)*)'/g;
const unescape = (text) =>
  text.replace(/''|\\x(..)|\\(.)/g, (_, hex, char) => (hex ? String.fromCharCode(parseInt(hex, 16)) : (char ?? "'")));

function refuse(message) {
  save();
  console.error(`╭─ Error ─╮\n│ ${message.replace(/ (\S+)$/, ' │\n│ $1')} │\n╰─────────╯`);
  process.exit(1);
}

function add(list, name) {
  if (list.includes(name)) refuse('002002 (42710): SQL compilation error: Object already exists.');
  list.push(name);
}

let staged;
function execute(statement) {
  const texts = [...statement.matchAll(LITERAL)].map(([, text]) => unescape(text));
  const [agent, version] = [...statement.matchAll(/"([^"]*)"/g)].map(([, name]) => name);
  const shape = statement.replace(LITERAL, '?').replace(/"[^"]*"/g, 'ID');
  account.statements.push({ shape, texts });
  const { failing } = account;
  const fails = failing && statement.includes(failing.at);
  if (fails && !failing.afterwards) refuse(failing.message);

  if (shape.startsWith('SELECT CURRENT_DATABASE()')) return [account.place];
  if (shape === 'SHOW EXTERNAL AGENTS;') return Object.keys(account.agents).map((name) => ({ name }));
  if (shape === 'SHOW VERSIONS IN EXTERNAL AGENT ID;') return account.agents[agent].map((name) => ({ name }));
  if (shape.startsWith('SELECT TRACE:')) {
    const bytes = Buffer.concat(account.uploads.map(({ base64 }) => Buffer.from(base64, 'base64')));
    // A span's id is the field that follows its trace's.
    return [...bytes.toString('hex').matchAll(/0a10\w{32}1208(\w{16})/g)].map(([, id]) => ({ span_id: id }));
  }
  if (shape === 'CREATE EXTERNAL AGENT ID WITH VERSION ID;') add((account.agents[agent] ??= []), version);
  else if (shape === 'ALTER EXTERNAL AGENT IF EXISTS ID ADD VERSION ID;') add(account.agents[agent], version);
  else if (shape === 'SELECT SYSTEM$AIML_RUN_OPERATION(?, ?);') add(account.runs, JSON.parse(texts[1]).run_name);
  else if (shape === 'PUT ? @trulens_spans;') {
    const file = texts[0].slice('file://'.length);
    const modes = [file, path.dirname(file)].map((one) => fs.statSync(one).mode & 0o777);
    staged = { file, modes, base64: fs.readFileSync(file, 'base64') };
  } else if (texts.at(-1) === 'INGESTION_MULTIPLE_BATCHES') account.uploads.push({ ...staged, texts });
  else if (texts.at(-1) === 'START_INGESTION') account.starts.push(texts);
  else if (shape !== 'CREATE TEMP STAGE IF NOT EXISTS trulens_spans;') refuse('001003 (42000): syntax error');
  if (fails) refuse(failing.message);
  return [{ status: 'done' }];
}

account.calls.push({ args, env: process.env });
const results = fs.readFileSync(0, 'utf8').trimEnd().split('\n').map(execute);
save();
console.log(JSON.stringify(results.length === 1 ? results[0] : results, null, 2));
