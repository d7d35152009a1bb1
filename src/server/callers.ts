// Decides which web pages may use the server. CORS alone only hides the answer from a page, after the work is done.
import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIPv6 } from "node:net";
import { quote } from "../document/messages.ts";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export const isLoopback = (address: string): boolean => LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");

export interface CallerPolicy {
  /** The origins whose pages may call the server, as browsers spell them, or `*` for any. */
  origins: readonly string[];
  /** The name that a loopback listener was given. It is null on a network, where the server cannot know its names. */
  loopbackHost: string | null;
}

const urlOf = (text: string): URL | null => (URL.canParse(text) ? new URL(text) : null);

/** Spells an origin as browsers send it: in lower case, and without a path or the scheme's default port. */
export function normalOrigin(origin: string): string {
  return /^https?:/i.test(origin) && URL.canParse(origin) ? new URL(origin).origin : origin.replace(/\/$/, "");
}

/** Any site can point its own name at 127.0.0.1 (DNS rebinding), and only the Host header gives that away. */
function isOwnHost(host: string, { origins, loopbackHost }: CallerPolicy): boolean {
  if (loopbackHost === null) return true;
  const name = urlOf(`http://${host}`)?.hostname.replace(/^\[|[\].]$/g, "") ?? "";
  if (isLoopback(name) || /(^|\.)localhost$/.test(name) || name === loopbackHost.toLowerCase()) return true;
  return origins.some((origin) => urlOf(origin)?.hostname === name);
}

/** Says why a request is refused, or returns null if it is welcome. */
export function objectionTo(headers: IncomingHttpHeaders, path: string, policy: CallerPolicy): string | null {
  const { host = "localhost", origin, referer = "", "sec-fetch-site": site } = headers;
  if (!isOwnHost(host, policy)) {
    const remedy = "Call it as localhost, or add the origin of the proxy in front of it to `cors`.";
    return `This server does not answer to the host ${quote(host)}. ${remedy}`;
  }
  // An image or a frame asks for GET /process without an Origin, but the browser still says that another site asked.
  const isEmbedded = path === "/process" && (site === "cross-site" || site === "same-site");
  const page = origin ?? (isEmbedded ? (urlOf(referer)?.origin ?? "null") : null);
  if (page === null || policy.origins.includes(page) || policy.origins.includes("*")) return null;
  // No page can forge Sec-Fetch-Site, and it still identifies the playground after a proxy has rewritten Host.
  if (site === "same-origin" || urlOf(page)?.host === host.toLowerCase()) return null;
  return `Pages from ${quote(page)} may not call this server. To allow them, add that origin to \`cors\`.`;
}
