// What a secret looks like, and where one stands.
// Any repeat that can be retried from many positions is bounded, which keeps hostile text linear.
import { looksGenerated, looksLikePassword, looksRandom, suspicionOf } from './secret-names.ts';
import { rangesOf, type PlainText, type Range } from './secret-text.ts';
import { isSecretText, JUDGED_CHARS, secretsAt, type Place } from './secret-values.ts';

/** Tokens that start with their vendor's prefix. */
const TOKENS = [
  /(?:sk|pk-lf|xai|pplx|nvapi|tvly|gl(?:pat|rt|dt|ptt)|pypi|xapp|GOCSPX|AGE-SECRET-KEY)-[\w-]{20,}/,
  /(?:AIza|github_pat_|lsv2_|sntry[su]_|sb_secret_|glsa_|dckr_pat_)[\w-]{20,}/,
  /(?:gh[pousr]|npm|hf|gsk|r8|whsec|shpat|dop_v1|lin_api|ntn|sbp)_[A-Za-z\d]{20}\w*/,
  /[sr]k_(?:live|test)_\w{10,}|xox[a-z][-.][\w.-]{10,}|A[KS]IA[A-Z\d]{16,}/,
  // In one letter case, a token is known only by its prefix. Without one it could be a hash.
  /(?:dapi|PMAK-|pul-|rubygems_|shp(?:at|ss|ca|pa)_|do[opr]_v1_|xkeysib-|pat-(?:na|eu)\d-)[\da-f][\w-]{31,}|NRAK-\w{27}/,
  // JWTs and other JSON in base64, and tokens in dotted parts.
  /(?:eyJ|SG\.|ya29\.|hvs\.)[\w-]{16}[\w+/-]*(?:\.[\w-]+)*=*/,
];
/** Not inside a word, though a percent escape or a Unicode escape may come just before. */
const TOKEN_START = /(?<=^|[^A-Za-z\d]|%\w\w|\\u\w{4})/;

/** Secrets that their shape gives away. The groups are hidden. */
const SHAPES = [
  new RegExp(`${TOKEN_START.source}(${TOKENS.map(({ source }) => source).join('|')})`, 'dg'),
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
  /(?<![\w.+\xc0-\u1fff-])(?!git@|\w\w?@(?:\w|self)\.(?!test|example)\w{4})([\w.+\xc0-\u1fff-]+(?:'[\w.+-]+)?(?:@|%40)(?<!:\/\/[^\s/:]{0,64}:[^\s/",]{1,256}@)(?!v?\d+\.[\dx]|\dx\.|[\w.-]{1,64}\.(?:service|socket|timer|target|slice|mount)(?![\w.]\w))(?:[\w\xc0-\u1fff-]+\.)+[a-z\xc0-\u1fff]{2,})/dgi,
];

interface Lead {
  /** Ends where the value starts. Its group, if it has one, is a name that has to suggest a secret. */
  pattern: RegExp;
  /** The form is common in other text, so only a value that looks generated is hidden. */
  isLoose?: true;
  isArgument?: true;
}

/** What comes before a secret. */
const LEADS: Lead[] = [
  // name = value, with any of = := ?= => : <- and after `"]` or Markdown's stars. A type may come between:
  // `: Optional[str]`, ` string`, `[32]`, ` As String`, ` { get; set; }`. Formatters put a long string on the next line.
  {
    pattern:
      /(?<![\w-])((?:(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Pp]rivate|[Ll]icense|[Ss]eed|[Rr]ecovery|Unseal) )?[\w-]+(?: \d)?)(?:\??: ?(?:&'\w+ )?[A-Za-z&[][\w.&?:]{0,40}(?:[<[][\w, .&|<>[\]]{0,40})?(?: \| \w{1,20}){0,3} (?==)|: ?(?:str|bytes)(?==)| (?:As )?(?:[Ss]tring|N?VARCHAR\(\d+\)) (?==)|\[\w{0,20}\] ?(?==)| \{ get;[a-z ;]{0,20}\} |(?:["'`]\]?|\*\*)?[ \t]{0,40})(?:=>|[:?]?=(?![=>~])|:(?!:)(?:\*\*(?= ))?|<-(?= ))[ \t]*(?:(?:!!\w+|!vault|&[a-z_-]+) +)?(?:\(?\r?\n\s{0,40}[ \t](?=["'](?!""|[\w-]{1,64}["']:)))?/g,
  },
  // A default in the shell or in Spring: ${DB_PASSWORD:-value}, and PASSWORD=${1:-value}.
  { pattern: /\$\{([\w.-]{1,100}):?[-=](?<=[:][-=]|=)/g, isArgument: true },
  { pattern: /(?<![\w-])([\w-]+)(?:=|: )"?\$\{\w{1,100}:?[-=]/g, isArgument: true },
  // A name in one field and its value in a later one: Kubernetes, cloud APIs, XML attributes.
  {
    pattern:
      /(?:name|key)["']? {0,20}[:=] ?["']?([\w./:-]{1,200})["']?,?\s{1,40}(?:"?(?:type|description)"? ?[:=][^\n,]{1,80},?\s{1,40}){0,2}["']?[a-z:]{0,12}value["']? {0,20}[:=] ?/gi,
  },
  {
    pattern:
      /(?:name|key)["']?[:=]["']?([\w./:-]{1,200})["']?,(?:"type":"\w{1,20}",)?["']?[a-z:]{0,12}value["']?[:=]/gi,
  },
  // The same, with the value first.
  {
    pattern:
      /\bvalue["']? ?[:=] ?(?=["'][^"'\n]{1,500}["'],?\s{0,40}["']?(?:name|key)["']? ?[:=] ?["']([\w./:-]{1,200})["'])(?<=(?:\{|<\w{1,40})\s{0,40}["']?value["']? ?[:=] ?)/gi,
  },
  // Terraform's variables and outputs.
  { pattern: /(?:variable|output) "([\w-]{1,100})" \{[^{}]{0,300}?\b(?:default|value) {0,20}= {0,20}/g },
  // A call that sets a name, or reads it with a default.
  {
    pattern:
      /(?:define|[sS]et\w{0,20}|put|[aA]dd\w{0,20}|[gG]et(?:[eE]nv|Property|OrDefault)?|fetch|env|config|header|flag\.String)\( ?["':]([\w. -]{1,100})["']?, ?(?:default ?= ?)?(?=["'])/g,
  },
  { pattern: /\benv\.(\w{1,100}) (?:\?\?|\|\|) (?=["'])/g },
  // A setter, a builder or an initializer, and a keyword in Clojure or a directive before a string.
  {
    pattern:
      /(?<![\w-])(?!get|has|is|check|validate|verify|find|read|prompt|ask|Token\b)((?<=[.:])[a-z]\w*|(?:set|with)\w+|\w+(?=\{))(?:[({](?=["'][^\s"']{1,200}["'][)}])| (?="[^\s"]{0,99}\d))/g,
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
    pattern:
      /(?<![\w-])(?!--(?:no|ask|with|skip|use|show)-|--secret-id )(--[\w-]+|-(?:\w{0,12}pass|[Pp]assword|token))(?: (?![-<>|& ]|(?:flag|option|argument|to|or|and|string|TEXT|[A-Z_]{0,20}(?:PASSWORD|TOKEN|KEY|SECRET))(?![^\s"\]]))|["'],\s{0,40}(?=["'][^-]))/g,
    isArgument: true,
  },
  // Commands and directives that take a name and then its value.
  {
    pattern:
      /(?:\bENV|#define|\bsetx?(?: -[a-zA-Z]{1,4})?|\bSET|\b[Ss]et[Ee]nv|\b(?:proxy_set|add)_header|\bfastcgi_param|\bconfig(?: --\w{1,10})?) {1,8}["']?([\w./:-]{1,100})["']?[ \t]{1,40}(?![-=<>|&]|(?:to|in|for|from|and|on|as|with|via) )/g,
    isArgument: true,
  },
  {
    pattern: /\b(?:secrets? (?:set|create|put)|put-parameter) (?:--name )?[^\n|;&]{1,200}? (?:-b|--body|--value)[ =]/g,
    isArgument: true,
  },
  {
    pattern:
      /--secret-string[ =]|--(?:with-token|password-stdin) <<< ?|\b(?:requirepass|masterauth|rootpw|bindpw) (?=\S+(?:$|[\r\n"]))|-pass(?:in|out)? pass:/g,
    isArgument: true,
  },
  // .netrc
  { pattern: /\b(?:login|machine) \S{1,100}\s{1,20}password +/g, isArgument: true },
  // Short flags, which mean a password only to some programs.
  { pattern: /\b(?:mysql\w{0,8}|mariadb(?:-dump)?|7za?|unrar)\b[^\n|;&]{0,200}? -p(?=\S)/g, isArgument: true },
  {
    pattern:
      /\bsshpass -p ?|\b(?:(?:docker|podman|az|oc|cf|registry) login|twine upload|mongo(?:sh|dump|restore|import|export)?)(?= )[^\n|;&]{0,200}? -p +/g,
    isArgument: true,
  },
  // To any other, -p after a user may as well be a port.
  { pattern: / (?:-[uU]|--user(?:name)?) \S{1,100} -[pP] /g, isLoose: true, isArgument: true },
  { pattern: /\b(?:redis|valkey)-cli\b[^\n|;&]{0,200}? (?:-a|AUTH|auth) +/g, isArgument: true },
  { pattern: /\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)(?= )[^\n|;&]{0,200}? -P ?/g, isArgument: true },
  { pattern: /\b(?:ldap[a-z]{3,6}|add-generic-password)(?= )[^\n|;&]{0,200}? -w +/g, isArgument: true },
  { pattern: /\bnmcli\b[^\n|;&]{0,200}? password +|\b(?:https?|xh) (?:-a|--auth) [^\s:]{1,99}:/g, isArgument: true },
  { pattern: /\bssh-keygen\b[^\n|;&]{0,200}? -N +|\bopenssl enc\b[^\n|;&]{0,200}? -k +/g, isArgument: true },
  {
    pattern:
      /\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?=[^\s:]{0,99}:(?!\$\{?[A-Z_]{1,64}\b))(?<=\bcurl\b(?:[^\n]|\\\n){0,1000})/g,
    isArgument: true,
  },
  {
    pattern: /\b(?:smbclient|rpcclient)\b[^\n|;&]{0,200}? -U ?[\w\\/.-]{1,64}%|\blftp -u [\w.@-]{1,64},/g,
    isArgument: true,
  },
  // Programs that take a password as a plain argument, or through a pipe.
  {
    pattern:
      /\b(?:htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,64}|rabbitmqctl (?:add_user|change_password) \S{1,64}|net user \S{1,64}(?= [^/*])|vault login|add-authtoken|ConvertTo-SecureString(?: -String)?) (?!-|\w{1,20}=)/g,
    isArgument: true,
  },
  {
    pattern:
      /\b(?:echo|printf) (?:-n )?(?=[^\n|]{1,200}\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,200}--(?:password-stdin|with-token)|\w{1,20} secret (?:create|put|set)))/g,
    isArgument: true,
  },

  // SQL.
  {
    pattern:
      /\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|PASSWORD FOR \S{1,100} =) (?=['"])|\b(?:USER|ROLE|LOGIN|WITH|ENCRYPTED)\b[^;]{0,100}?\sPASSWORD (?=E?')/gi,
  },
  { pattern: /\bIDENTIFIED BY (?=\w)|\bPASSWORD\((?=')/g, isArgument: true },
  // A table's row whose cell is one word with a digit, and not a column's type.
  {
    pattern: /\| {0,40}([\w.-]{1,100}) {0,40}\| {0,40}(?=[^\s|(]{8,64} {0,40}\|)(?=[^\s\d]{1,63}\d)/g,
    isArgument: true,
  },
  // Prose, any other row, and settings with only a space after the name.
  {
    pattern:
      /(?<![\w-])((?:API |api )?[\w-]+)(?: for [\w@.-]{1,64})?(?: is:? | (?:set )?to | {0,40}\| {0,40}|[ \t]{1,40})(?=["'`]?[\w+/!@#%^&*.-]{12})/g,
    isLoose: true,
    isArgument: true,
  },
  {
    pattern:
      /\b(?:password|passphrase)(?: is:?|(?: is \w{1,12})? for [\w@. -]{1,40}(?: is|:)) (?=\S{6})(?=[^\s\d]{0,40}\d)/gi,
    isArgument: true,
  },
];

/** An XML element, named by a sibling, an attribute or its tag. */
const ELEMENT =
  /<(?:key>([\w. -]{1,100})<\/key>\s{0,40}<string|(?:name>|setting name=")([\w.-]{1,100})(?:<\/name|"[^<>]{0,100})>\s{0,40}<value|\w{1,40} (?:name|key)="([\w.-]{1,100})"|([\w:.-]{1,100})(?: [^<>]{0,200})?)>\s{0,40}(?:<!\[CDATA\[([^]{1,1000}?)\]\]>|([^<\s](?:[^<]*[^<\s])?)(?=\s{0,40}<\/|$(?<=>\S+|[^<]{1000})))/dg;

const INSERT = /\bINTO [\w."`]{1,100} ?\(([\w\s,"`]{1,1000})\)\s{0,40}VALUES((?:'[^']*'|[^;'])*)/gi;
const CELL = /'((?:[^']|'')*)'|[\w$?.:-]+(?:\([^()]{0,200}\))?/g;

/** A YAML key with nothing after it, and a line below it: indent, dash, key and a value of one word. */
const PARENT = /(?<=^|[\n"])( {0,40})([\w.-]{1,100}): {0,40}(?=\r?\n)/g;
const CHILD = /\r?\n( *)(- +)?(?:([\w.-]{1,100}): +)?(?:["']?([^\s"'()]+)(?=["']?(?:$|[\r\n"]| +#)))?.*/dy;
const DESCRIBING_KEY = /(?:name|id|type|file|path|ref|key|user|host|version)$/i;

/**
 * A long word, or an AWS secret key, that is no part of a longer text in base64. Not a certificate's line, a lock
 * file's hash, a file's name, or an id such as the one that ties a tool's result to its call.
 */
const LONG_WORD =
  /-----BEGIN (?:CERTIFICATE|PUBLIC KEY)-----[^-]*|(?<=^|[^\w+%-]|%\w\w)(?<!h1:|[iI]d"?: ?")(?!sha\d+-|toolu_|call_|msg_|req_)((?<!\/)[A-Za-z\d/+]{40}(?![\w+/=-])|(?<!\/)[\w-]{32,}(?![\w+/-])|[\w-]{32,}(?![\w+/=-]))(?!\.[a-z]{2,4}\b)/dg;

export function findSecrets(plain: PlainText): Range[] {
  return [
    ...SHAPES.flatMap((pattern) => rangesOf(pattern, plain.text)),
    ...rangesOf(LONG_WORD, plain.text).filter((range) => looksRandom(plain.text.slice(...range))),
    ...LEADS.flatMap((lead) => secretsAfter(lead, plain)),
    ...secretsInElements(plain.text),
    ...secretsInRows(plain.text),
    ...secretsInChildren(plain.text),
  ];
}

function secretsAfter({ pattern, isLoose, isArgument }: Lead, plain: PlainText): Range[] {
  const found: Range[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(plain.text));) {
    const name = match[1] ?? '';
    const suspicion = name ? suspicionOf(name) : 'sure';
    if (!suspicion) {
      // What was taken for its type may be the real name, as in `app.py:password = x`.
      pattern.lastIndex = match.index + 1;
      continue;
    }
    const place: Place = {
      from: match.index,
      at: pattern.lastIndex,
      name,
      suspicion: isLoose ? 'maybe' : suspicion,
      isArgument: !!isArgument,
    };
    for (const range of secretsAt(plain, place)) {
      found.push(range);
      pattern.lastIndex = Math.max(pattern.lastIndex, range[1]);
    }
  }
  return found;
}

/** What YAML nests under a telling name: a list, a map, or a value on the next line. */
function secretsInChildren(text: string): Range[] {
  const found: Range[] = [];
  let done = 0;
  for (const { 0: whole, 1: parentIndent = '', 2: name = '', index } of text.matchAll(PARENT)) {
    const suspicion = suspicionOf(name);
    if (index < done || !suspicion) continue;
    CHILD.lastIndex = index + whole.length;
    for (let child; (child = CHILD.exec(text));) {
      const [, indent = '', dash = '', key = '', value = ''] = child;
      if (indent.length + dash.length <= parentIndent.length) break;
      done = child.index;
      const range = child.indices?.[4];
      if (!range || DESCRIBING_KEY.test(key) || !isSecretText(value, suspicion)) continue;
      if (looksGenerated(value.slice(0, JUDGED_CHARS)) || looksLikePassword(value)) found.push(range);
    }
  }
  return found;
}

/** The values that an INSERT gives to columns with telling names. */
function secretsInRows(text: string): Range[] {
  return Array.from(text.matchAll(INSERT)).flatMap(({ 0: whole, 1: names = '', 2: rows = '', index }) => {
    const columns = names.split(',').map((name) => suspicionOf(name.trim()));
    return Array.from(rows.matchAll(CELL)).flatMap(({ 1: value, index: at }, cell): Range[] => {
      const suspicion = columns[cell % columns.length];
      const start = index + whole.length - rows.length + at + 1;
      return value && suspicion && isSecretText(value, suspicion) ? [[start, start + value.length]] : [];
    });
  });
}

function secretsInElements(text: string): Range[] {
  return Array.from(text.matchAll(ELEMENT)).flatMap((match) => {
    const suspicion = suspicionOf(match[1] ?? match[2] ?? match[3] ?? match[4] ?? '');
    const range = match.indices?.[5] ?? match.indices?.[6];
    return suspicion && range && isSecretText(text.slice(...range), suspicion) ? [range] : [];
  });
}
