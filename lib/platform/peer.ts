// Who is at the other end of a local connection. Only Linux tells.
import { readText } from "./files.ts";

const ESTABLISHED = "01";
/** 127.0.0.1 as `/proc` writes it. An IPv6 socket's mapped address ends the same way. */
const LOOPBACK = "0100007F";

/** The two ports of a connection within 127.0.0.1. */
export interface Ends {
  from: number;
  to: number;
}

/** Whether a program of our own user made this connection. */
export function isOwnConnection(ends: Ends): boolean {
  return ["tcp", "tcp6"].some((table) => ownerIn(readText(`/proc/net/${table}`) ?? "", ends) === Deno.uid());
}

/** The user id of the connection's first end in the text of `/proc/net/tcp`. A closed one is listed as root's. */
export function ownerIn(table: string, { from, to }: Ends): number | undefined {
  const isAt = (address: string | undefined, port: number): boolean | undefined =>
    address?.endsWith(`${LOOPBACK}:${port.toString(16).toUpperCase().padStart(4, "0")}`);
  const row = table.split("\n").map((line) => line.trim().split(/\s+/))
    .find(([, local, remote, state]) => isAt(local, from) && isAt(remote, to) && state === ESTABLISHED);
  return row && Number(row[7]);
}
