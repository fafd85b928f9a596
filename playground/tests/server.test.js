import assert from "node:assert/strict";
import { get } from "node:http";
import { after, test } from "node:test";

import { serve } from "../tools/site.js";

const server = await serve(0);
after(() => server.close());

/** The path goes as it is written, where `fetch` would tidy it first. */
function status(path, headers) {
  return new Promise((resolve, reject) => {
    get(server.url, { path, headers, agent: false }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    );
  });
}

test("the server listens on the loopback address alone, and answers to no other name", async () => {
  assert.deepEqual(server.hosts, ["127.0.0.1"]);
  assert.equal(await status("/", { host: "example.com" }), 403);
});

test("it serves the built folder, and nothing outside it", async () => {
  assert.equal(await status("/valley.ufp"), 200);
  for (const path of [
    "/../../Cargo.toml",
    "/%2e%2e/%2e%2e/Cargo.toml",
    "/..%2f..%2fCargo.toml",
    "/..\\..\\Cargo.toml",
    "/package.json",
  ]) {
    assert.ok([400, 404].includes(await status(path)), path);
  }
});
