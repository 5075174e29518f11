// The secrets that have no shape of their own, and are told by the name or option that stands before them.
import { isRandom, NUMERONYMS, type Span } from "./formats.ts";
import { isStockValue } from "./values.ts";

interface Rule {
  /** What comes before the value, part by part. */
  lead: RegExp[];
  value: RegExp;
  isSecret(value: string): boolean;
  /** Default: in any case. */
  matchCase?: boolean;
}

/** Every rule needs one of these, and most texts are spared the compiling of the rest. */
const ANY_LABEL = /pass|pw|secret|token|key|auth|bearer|credential|sig|sid|sessionid|curl|mysql|mariadb/i;

const PASSWORD = /pass(?:word|wd|phrase)|[_-](?:pass|pwd)|\bpwd?|secret(?:_key)?/;
/** Not the key of a table or cache, and the session id only of a cookie or address, since agents have those too. */
const KEY =
  /secret|token|key(?<!(?:primary|foreign|cache|idempotency|partition|sort|hot|mon)[ _-]?key)|passw(?:or)?d|credentials?|auth(?! )|sig|signature|sid|sessionid(?==)/;
const QUOTING = /[\\"'`*\]]{0,3}/;
const ASSIGNS = / {0,40}(?:=>?|:=?) {0,40}/;
/** Without the punctuation that follows it, or the next setting of a connection string. "·" is any foreign character. */
const WORD = /(?:(?![;&][\w ]{1,20}=|<\/)[^\s"'`\\]){6,200}(?<![.,;:)·])/;

/** A variable, a blank to fill in, an expression, or a path or address. */
const CODE = /^[$<{[(%*=./~-]|^(your|xxx)|^[\w.]+[([<]|^[a-z_]\w*(\??\.[a-z_]\w*)+!?$|:\/\//i;
/** No value begins where a call or the path of a file does. */
const CALL_OR_FILE = /[A-Za-z_.]{1,60}(?:\d[A-Za-z_.]{0,40})?\(|[a-z]{1,20}\/[\w./-]{0,200}\.[a-z]{1,5}(?![\w-])/;
const CONSTANT = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;
const TERM_WITH_DIGIT = /^(sha|md|base|utf|argon|pbkdf|aes|rsa|hs|oauth|u?int|pkcs)[-#]?\d|^\d+(-|fa)/i;

const RULES: Rule[] = [
  { lead: [/\bBearer |Authorization: token /], value: /(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,}=*/, isSecret: () => true },
  { lead: [/Authorization["']?: ?["']?Basic /], value: /[\w+/]{8,}=*/, isSecret: (value) => /.[A-Z\d]/.test(value) },
  // api_key: "…"
  {
    lead: [/secret|token|passw(?:or)?d|(?:api|access|secret|private)[_-]?key/, QUOTING, ASSIGNS, QUOTING],
    value: /(?=[\w+/-]{0,200}\d)[\w+/-]{20,}=*/,
    isSecret: (value) => !CONSTANT.test(value),
  },
  // my key is `…`, | token | … |, env['MAPS_KEY'] = '…'
  {
    lead: [KEY, /(?:_\w{1,12})?/, /(?:[ \t"'`*:=|>\]\\·]|->|\b(?:is|string)\b){1,20}/],
    value: /[\w+/.~%-]{15,400}[\w+/~-]=*/,
    isSecret: (value) =>
      isRandom(value) || (value.replace(NUMERONYMS, "").match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 4,
  },
  // the password for staging is …, define('DB_PASSWORD', '…'), and a name with its value on the next line
  {
    lead: [
      PASSWORD,
      /(?: for [\w .-]{1,30}?)?/,
      QUOTING,
      /\s{0,40}(?:value)?(?:=>?|:=?|··?(?!·))| is:? |, (?=["'])/,
      /[ \t*]{0,40}/,
      QUOTING,
    ],
    value: WORD,
    isSecret: isMixedWord,
  },
  { lead: [/password[> ]|sshpass -p ?/, QUOTING], value: WORD, isSecret: isMixedWord },
  // In quotes, in a variable or in a command, even plain words are a password.
  {
    lead: [PASSWORD, QUOTING, ASSIGNS, /["']/],
    value: /(?<=")[^"\n]{6,200}(?=")|(?<=')[^'\n]{6,200}(?=')/,
    isSecret: (value) => isLiteral(value) && !/^\s|pass|secret/i.test(value),
  },
  { lead: [/PASS(?:WORD|WD|PHRASE)|_PASS|_PWD|SECRET/, /=/], value: WORD, isSecret: isLiteral, matchCase: true },
  { lead: [/\bcurl\b.{0,300}? (?:-u|--user) ["']?[^\s:]{1,100}:/], value: WORD, isSecret: isLiteral, matchCase: true },
  {
    lead: [/\b(?:mysql|mariadb)\w{0,10} (?:[^|;&\n]{0,200}? )?-p(?!\d+:)["']?/],
    value: WORD,
    isSecret: isLiteral,
    matchCase: true,
  },
];

/** The values that follow a name such as "password" or "API key", where they could be one. */
export function findLabelled(text: string): Span[] {
  if (!ANY_LABEL.test(text)) return [];
  return RULES.flatMap(({ lead, value, isSecret, matchCase }) => {
    // The value is only looked at, since one that is no secret may hold the next label.
    const label = lead.map(({ source }) => `(?:${source})`).join("");
    const source = `${label}(?!${CALL_OR_FILE.source})(?=(${value.source}))`;
    return [...text.matchAll(new RegExp(source, matchCase ? "dg" : "dgi"))].filter((match) => isSecret(match[1]!))
      .map((match) => match.indices![1]!);
  });
}

function isLiteral(value: string): boolean {
  return ![CODE, CONSTANT, TERM_WITH_DIGIT].some((pattern) => pattern.test(value)) && !isStockValue(value);
}

// In a sentence, only a digit or a sign among its letters tells a password from the next word.
function isMixedWord(value: string): boolean {
  return /[a-z]/i.test(value) && /\d|\w[!@#%^&]./.test(value) && isLiteral(value);
}
