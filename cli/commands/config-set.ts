import { isSameOrigin } from "../../lib/config/address.ts";
import { masked, parseValue, requireKey, valueOf } from "../../lib/config/keys.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { asText } from "../../lib/session/json.ts";
import { editConfig } from "../../lib/setup/config_file.ts";
import type { Input } from "../command.ts";
import { valueOrInput } from "../secret.ts";
import { warnOfSettings } from "../settings.ts";

/** The addresses that a stored token belongs to, with that token's key. */
const TOKEN_OF = new Map([["vibemon_url", "vibemon_token"], ["alerts.ntfy_url", "alerts.ntfy_token"]]);

export default async function configSet({ words: [key = "", first, ...rest] }: Input): Promise<void> {
  const schema = requireKey(key);
  if (first === undefined) throw new UserError(`Give ${key} a value, or run "vibemon config unset ${key}".`);
  const value = parseValue([await valueOrInput(first, key), ...rest], schema);
  editConfig((stored) => {
    const [tokenKey, before] = [TOKEN_OF.get(key), valueOf(stored, key)];
    const isMove = before && value && !isSameOrigin(asText(before) ?? "", String(value));
    if (!(isMove && tokenKey && valueOf(stored, tokenKey))) return { [key]: value };
    throw new UserError(
      `Cannot change ${key}: the stored token is for the old address. Run "vibemon config unset ${tokenKey}" first.`,
    );
  });
  console.log(`${key} = ${JSON.stringify(masked(value, key.split(".").at(-1)))}`);
  warnOfSettings();
}
