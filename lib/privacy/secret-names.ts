// What a name says about its value, and whether a value was made by a person or a generator.

/**
 * `sure`: any value but code. `likely`: the name has other meanings, so plain words stay unless they are quoted.
 * `maybe`: only a value that looks generated.
 */
export type Suspicion = 'sure' | 'likely' | 'maybe';

// These read a name as lower-case words joined by "_". The last word says what the value is.
const QUALIFIERS = /(?:_?\d+|_(?:live|test|prod|production|dev|staging|base|data|value|plain|hash|hex|old|new|b))+$/;
const ABOUT_A_SECRET =
  /_(?:count|limit|length|size|usage|budget|type|name|(?<!secret_)ids?|file|path|dir|ur[il]|stdin|at|arn|ref|address|version)$|(?:primary|foreign|sort|partition|cache|pub|public|publishable|idempotency|row|object|query|ctrl|shift|alt|meta)_?key$|(?:page|next|continuation|cancellation|[bes]os|pad|unk|per)_token$|(?:existing|pull)_secrets?$/;
const SUSPICIONS: [Suspicion, RegExp][] = [
  ['sure', /(?:pass_?(?:word|wd|phrase|code)|secret(?:_id)?|authorization|mnemonic|(?:seed|recovery)_phrase)$/],
  ['sure', /(?:api|access|auth|private|secret|signing|encryption|master|account|licen[cs]e)_?(?:key|token)$/],
  [
    'sure',
    /(?:refresh|bearer|session|bot)_?token$|(?:db|pg|sql|ssh|smtp|mail|admin|root|user|store|key|require)_?(?:pass|pwd?)$|masterauth$/,
  ],
  [
    'likely',
    /(?:token|credentials?|secrets|passwords|dockerconfigjson|(?:api|access|private)_?(?:keys|tokens)|client_key)$/,
  ],
  ['likely', /(?:^|_)(?:pass|pwd?|pat|psk|jwt|auth|cookies?|salt|pepper|creds)$/],
  [
    'maybe',
    /passw|secret(?!ar)|credential|token(?!iz)|keys?(?:_|$)|(?:^|_)(?:auth|sig|signature|hmac|seed|bearer)(?:_|$)|sess(?:ion)?id$/,
  ],
];

export function suspicionOf(name: string): Suspicion | undefined {
  // The working folder.
  if (name === 'PWD') return undefined;
  const words = name
    .slice(-100)
    .replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, '_')
    .toLowerCase()
    .replace(/_$/, '')
    .replace(QUALIFIERS, '');
  return ABOUT_A_SECRET.test(words) ? undefined : SUSPICIONS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Whether the name alone is reason to hide a value. */
export const isSecretName = (name: string): boolean => (suspicionOf(name) ?? 'maybe') !== 'maybe';

/** Whether people put spaces in such a value. */
export const allowsSpaces = (name: string): boolean =>
  /pass(?:word|wd)?$|phrase|mnemonic|authorization|cookie/i.test(name);

const TERMS_WITH_DIGITS =
  /(?:base|b|u?int|float|sha|[her]s|aes|utf|oauth|md|s|v|u|i)-?(?:[1-58]|16|32|64|256|512)(?!\d)/gi;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

/** Words, as in prose or an identifier. Random letters change case too often, or lack vowels. */
export function isWords(value: string): boolean {
  const letters = value.replace(TERMS_WITH_DIGITS, '');
  if (/[^A-Za-z_$.:/ -]|[b-df-hj-np-tv-xz]{7}|[a-z]{24}|[A-Z]{16}/.test(letters)) return false;
  return letters
    .split(/[^A-Za-z]/)
    .every((part) => part.length < 8 || (meanWordLength(part) >= 2.9 && !lacksVowels(part)));
}

/** Hex, base64 and the like, and not `report-2024-final`. */
export function looksGenerated(value: string): boolean {
  if (value.length < 12 || /\s|\$\{|^\/\^|^[~.]{0,2}\/[a-z.]+\/|:\/\/|\.[a-z]{2,4}$/.test(value)) return false;
  if (/^[\da-f-]{24,}$/i.test(value)) return true;
  return value
    .split(/[-_.:/]/)
    .some(
      (part) =>
        part.length >= 8 && /[a-z]/i.test(part) && !isWords(part) && (meanWordLength(part) < 3.6 || lacksVowels(part)),
    );
}

/** Letters of both cases in no order, as in most vendors' tokens, and not `TestFetchV2ClosesBody`. */
export function looksRandom(value: string): boolean {
  const share = (chars: RegExp): number => (value.match(chars)?.length ?? 0) / value.length;
  return share(/[A-Z]/g) > 0.15 && share(/[a-z]/g) > 0.15 && share(/[_/-]/g) < 0.15 && meanWordLength(value) < 3;
}

/** What password rules make people type: both cases and a digit. */
export const looksLikePassword = (value: string): boolean =>
  /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[^/:=]{8,64}$/.test(value) && !isWords(value);

function lacksVowels(text: string): boolean {
  if (text.length < 12) return false;
  const unspeakable = (text.match(WORD) ?? []).filter((word) => !/\d|.[aeiouy]|[aeiouy]./i.test(word));
  return unspeakable.length >= 3 || text.replace(/[^aeiouy]/gi, '').length < text.length / 4.5;
}

function meanWordLength(text: string): number {
  const words = text.match(WORD) ?? [''];
  return words.join('').length / words.length;
}
