// The secrets that the hub and its page derive from the hub's token. Both ends share this, so it uses only web APIs.

/**
 * What a browser is given in an address, and all that it ever stores or sends. It is good for one run of the hub, which
 * holds its port throughout. A stranger who serves a page on that port can find only an old one, and the hub takes
 * those from its own user alone.
 */
export async function passOf(token: string, run: string): Promise<string> {
  return `${run}.${await sign(token, ["pass", run])}`;
}

/** The run that a pass was made for. The token has none. */
export function runOf(pass: string): string | undefined {
  return pass.match(/^([\w-]+)\./)?.[1];
}

/**
 * What only a holder of the pass can answer to a challenge. It covers the hub's own address, so a stranger on the
 * old port gains nothing by passing the challenge on to the hub at its new one.
 */
export function proofOf(pass: string, { challenge, url }: { challenge: string; url: string }): Promise<string> {
  return sign(pass, ["proof", url, challenge]);
}

/** Tells the page's own file from any other page that has no origin. It lifts the check of `Origin`, and no more. */
export function fileKeyOf(token: string): Promise<string> {
  return sign(token, ["file"]);
}

async function sign(secret: string, words: string[]): Promise<string> {
  const encoder = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), algorithm, false, ["sign"]);
  const mac = await crypto.subtle.sign(algorithm, key, encoder.encode(JSON.stringify(words)));
  return Array.from(new Uint8Array(mac), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
