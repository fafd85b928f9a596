// Getting a file's bytes, in a page, a worker or Node.

import { UnderfootError } from "./error.js";

/** A file or its bytes. A string is a URL, or in Node a path unless it starts with a scheme such as `https://`. */
export type ByteSource = string | URL | Response | Blob | Bytes;
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** What to call it in a message, if it has a name. */
export function nameOf(source: ByteSource): string | undefined {
  if (typeof source === "string" || source instanceof URL) return String(source);
  if (source instanceof Response) return source.url;
  return "name" in source ? String(source.name) : undefined;
}

export function asBytes(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (typeof bytes?.byteLength !== "number") throw new TypeError(`expected a file or bytes, not ${String(bytes)}`);
  return new Uint8Array(bytes);
}

async function bodyOf(response: Response): Promise<Uint8Array> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function fetchOrRead(location: string | URL): Promise<Uint8Array> {
  // No import names the module, since bundlers for the browser would try to find it.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const text = String(location);
  if (files && text.startsWith("file:")) return files.readFile(new URL(text));
  if (files && !/^(https?:\/\/|data:|blob:)/i.test(text)) return files.readFile(text);
  return bodyOf(await fetch(location));
}

export async function readBytes(source: ByteSource): Promise<Uint8Array> {
  let reading: Promise<Uint8Array>;
  if (typeof source === "string" || source instanceof URL) reading = fetchOrRead(source);
  else if (source instanceof Response) reading = bodyOf(source);
  else if (source instanceof Blob) reading = source.arrayBuffer().then(asBytes);
  else return asBytes(source);

  try {
    return await reading;
  } catch (cause) {
    throw new UnderfootError("Io", `${nameOf(source) || "the file"}: ${(cause as Error).message}`, { cause });
  }
}
