// How the page knows its hub. Another user can take the port of a hub that has stopped, and a page that is then
// reloaded from there is theirs. So the token is only ever in our own file or in memory, and is never sent.
import { fileKeyOf, passOf, proofOf } from "../views/proof.ts";

/** What `vibemon open` writes into the page's file. The address is the hub's own, even behind a forwarded port. */
interface KnownHub {
  url: string;
  token: string;
}

/** A tunnel whose other end has gone accepts a connection, and then never answers. */
const PROOF_WAIT_MS = 10_000;

const written = document.querySelector<HTMLMetaElement>("meta[name=hub]")?.content;
let known: KnownHub | undefined = written ? JSON.parse(decodeURIComponent(written)) : undefined;
/** The pass or token from the address, until it has been tried. Any site can link here with a false one. */
let offered = new URLSearchParams(location.search).get("token");
if (offered !== null) history.replaceState(null, "", location.pathname + location.hash);

/** Where to send a request for this path of the hub. */
export async function addressOf(path: string): Promise<string> {
  if (!written) return path;
  const address = new URL(path, known!.url);
  address.searchParams.set("file", await fileKeyOf(known!.token));
  return address.href;
}

/** The pass, if whoever has the port now proves that they know it. It throws if nobody answers. */
export async function provenPass(): Promise<string | undefined> {
  const [challenge, signal] = [crypto.randomUUID(), AbortSignal.timeout(PROOF_WAIT_MS)];
  const reply = await fetch(await addressOf(`/health?challenge=${challenge}`), { signal });
  if (!reply.ok) throw new Error("The hub is not ready");
  const { url, run, proof } = await reply.json();
  const isProven = async (pass: string): Promise<boolean> => proof === await proofOf(pass, { challenge, url });

  const own = known && known.url === url && await passOf(known.token, run);
  if (own && await isProven(own)) return written ? own : remember(own);
  if (written) return undefined;
  const others = [offered, offered && await passOf(offered, run), localStorage.getItem("pass")];
  for (const pass of others) {
    if (!pass || !await isProven(pass)) continue;
    remember(pass);
    const answer = await fetch("/api/v1/sign-in", { method: "POST", headers: { authorization: `Bearer ${pass}` } });
    known = { url, token: (await answer.json()).token };
    return pass;
  }
  offered = null;
}

// For a reload or a new tab. This origin's storage is one that no other port can read.
function remember(pass: string): string {
  localStorage.setItem("pass", pass);
  offered = null;
  return pass;
}
