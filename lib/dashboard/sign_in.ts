// How the page knows its hub. Another user can take the port of a hub that has stopped, and a page that is then
// reloaded from there is theirs. So the token is only ever in our own file or in memory, and is never sent.
import { fileKeyOf, passOf, proofOf, runOf } from "../views/proof.ts";

/** What `vibemon open` writes into the page's file. The address is the hub's own, even behind a forwarded port. */
interface KnownHub {
  url: string;
  token: string;
}

/** What whoever has the port says of itself. */
interface Challenged {
  url: string;
  run: string;
  knows(pass: string): Promise<boolean>;
}

/** A tunnel whose other end has gone accepts a connection, and then never answers. */
const PROOF_WAIT_MS = 10_000;

const written = document.querySelector<HTMLMetaElement>("meta[name=hub]")?.content;
let known: KnownHub | undefined = written ? JSON.parse(decodeURIComponent(written)) : undefined;
/** The pass or token from the address, until it has been tried. Any site can link here with a false one. */
let offered = new URLSearchParams(location.search).get("token");
if (offered !== null) history.replaceState(null, "", location.pathname + location.hash);

/** Where to send a request for this path of the hub. A web editor forwards a port to a folder of its own site. */
export async function addressOf(path: string): Promise<string> {
  if (!written) return `.${path}`;
  const address = new URL(path, known!.url);
  address.searchParams.set("file", await fileKeyOf(known!.token));
  return address.href;
}

/** The pass, if whoever has the port now proves that they know it. It throws if nobody answers. */
export async function provenPass(): Promise<string | undefined> {
  const hub = await challengeHub();
  if (!await isKnown(hub) && (written || !await signIn(hub))) return undefined;
  const pass = await passOf(known!.token, hub.run);
  // For a reload or a new tab. This origin's storage is one that no other port can read.
  if (!written) localStorage.setItem("pass", pass);
  return pass;
}

async function isKnown({ url, run, knows }: Challenged): Promise<boolean> {
  return known !== undefined && known.url === url && await knows(await passOf(known.token, run));
}

// Trades a pass from the address or from storage for the token, and returns whether that worked.
async function signIn(hub: Challenged): Promise<boolean> {
  for (const pass of [offered, offered && await passOf(offered, hub.run), localStorage.getItem("pass")]) {
    if (!pass) continue;
    // Only a page that has just come from the port tries an earlier pass: for an open one, the port may have changed hands.
    const run = known ? hub.run : runOf(pass) ?? hub.run;
    if (!await (run === hub.run ? hub : await challengeHub(run)).knows(pass)) continue;
    const headers = { authorization: `Bearer ${pass}` };
    const reply = await fetch(await addressOf("/api/v1/sign-in"), { method: "POST", headers });
    if (!reply.ok) continue;
    [known, offered] = [{ url: hub.url, token: (await reply.json()).token }, null];
    return true;
  }
  offered = null;
  return false;
}

// Asks for a proof of the hub's present pass, or of an earlier run's.
async function challengeHub(earlier?: string): Promise<Challenged> {
  const [challenge, signal] = [crypto.randomUUID(), AbortSignal.timeout(PROOF_WAIT_MS)];
  const query = new URLSearchParams({ challenge, ...(earlier && { run: earlier }) });
  const reply = await fetch(await addressOf(`/health?${query}`), { signal });
  if (!reply.ok) throw new Error("The hub is not ready");
  const { url, run, proof } = await reply.json();
  return { url, run, knows: async (pass) => proof === await proofOf(pass, { challenge, url }) };
}
