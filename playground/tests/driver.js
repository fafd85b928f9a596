// Serves the built page and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";

import { Remote, launch } from "../tools/remote.js";
import { UNDERFOOT, serve } from "../tools/site.js";

const folder = mkdtempSync(join(tmpdir(), "underfoot-"));
export const server = await serve(0);
export const browser = await launch();
const faults = [];

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  await browser.close();
  await server.close();
  rmSync(folder, { recursive: true });
});

/** Runs in the page, and keeps every sound that it starts. */
function listen() {
  window.started = [];
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...args) {
    window.started.push(this);
    start.apply(this, args);
  };
}

/** Opens the page. The test fails if that logs an error, or asks for anything but its own files. */
export async function play(options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  await page.addInitScript(listen);
  const player = new Player(page);
  await player.visit(server.url);
  return player;
}

class Player extends Remote {
  text(selector) {
    return this.page.textContent(selector);
  }

  async position() {
    return (await this.text("#position")).split(", ").map(Number);
  }

  /** How far the player goes while `action` runs. */
  async travel(action) {
    const from = await this.position();
    await action();
    const to = await this.position();
    return Math.hypot(...to.map((coordinate, axis) => coordinate - from[axis]));
  }

  /** How many sounds have started since this was last called, leaving out any that is silence. */
  sounds() {
    return this.page.evaluate(() => {
      const audible = window.started
        .splice(0)
        .filter(({ buffer }) => buffer.getChannelData(0).some((sample) => sample > 0.05));
      return { steps: audible.filter(({ loop }) => !loop).length, loops: audible.filter(({ loop }) => loop).length };
    });
  }

  /** Draws a frame, and gives the colours of a grid of pixels in a box whose sides are shares of the window. */
  pixels([left, top, width, height], side = 40) {
    return this.page.evaluate(
      ([left, top, width, height, side]) => {
        window.pass(0.1, true);
        const stage = document.querySelector("#stage");
        const pen = new OffscreenCanvas(side, side).getContext("2d");
        pen.drawImage(
          stage,
          left * stage.width,
          top * stage.height,
          width * stage.width,
          height * stage.height,
          0,
          0,
          side,
          side,
        );
        const { data } = pen.getImageData(0, 0, side, side);
        return Array.from({ length: side * side }, (_, i) => [...data.slice(4 * i, 4 * i + 3)]);
      },
      [left, top, width, height, side],
    );
  }

  async drop(name, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await this.page.dispatchEvent("#stage", "drop", { dataTransfer });
    await this.opened();
  }
}

/** Bakes a configuration, beside one scene in OBJ, and gives the pack's bytes. */
export function bake(configuration, scene, ...options) {
  writeFileSync(join(folder, "level.toml"), configuration);
  writeFileSync(join(folder, "level.obj"), scene);
  execFileSync(UNDERFOOT, ["bake", "level.toml", "-o", "level.ufp", ...options], { cwd: folder, stdio: "pipe" });
  return readFileSync(join(folder, "level.ufp"));
}

export const share = (pixels, isWanted) => pixels.filter(isWanted).length / pixels.length;
