// Where the built page is, and a server for it.

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { context } from "esbuild";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(PROJECT, "target/playground");
/** The command that bakes. */
export const UNDERFOOT =
  process.env.UNDERFOOT ?? resolve(PROJECT, process.env.CARGO_TARGET_DIR ?? "target", "debug/underfoot");

/**
 * Serves the built folder, and nothing else, to this machine alone.
 * @param {number} [port] 0 takes any that is free, and none the first that is from 8000 on.
 */
export async function serve(port) {
  const server = await context({ logLevel: "silent" });
  try {
    const address = await server.serve({ servedir: SITE, host: "127.0.0.1", port });
    return { url: `http://127.0.0.1:${address.port}/`, hosts: address.hosts, close: () => server.dispose() };
  } catch (error) {
    await server.dispose();
    throw error;
  }
}
