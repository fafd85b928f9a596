// Plays the page in Chromium, for the tests and the picture. CHROMIUM names the browser.
//
// The page's time stands still until it is told to pass, and it draws only when asked. So a run is the same on any
// machine, and is quick without a graphics card.

import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */
/** @typedef {typeof window & { pass: (seconds: number, draw: boolean) => void }} HeldWindow */

export function launch() {
  const args = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** Runs in the page, before its own script. */
function holdTime() {
  let now = 0;
  let drawing = false;
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);

  const gl = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (WebGL2RenderingContext.prototype));
  for (const name of ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const real = gl[name];
    gl[name] = function (/** @type {unknown[]} */ ...args) {
      if (drawing) real.apply(this, args);
    };
  }

  /** @type {HeldWindow} */ (window).pass = (seconds, draw) => {
    for (let left = Math.max(1, Math.round(10 * seconds)); left > 0; left--) {
      now += 100;
      drawing = draw && left === 1;
      for (const callback of waiting.splice(0)) callback(now);
    }
  };
}

export class Remote {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} url */
  async visit(url) {
    await this.page.addInitScript(holdTime);
    await this.page.goto(url);
    await this.opened();
  }

  /** Waits until a level has opened, or has failed to. */
  async opened() {
    await this.page.locator("body[aria-busy=false], #message.error").first().waitFor({ state: "attached" });
    await this.pass(0.2);
  }

  /**
   * @param {number} seconds
   * @param {boolean} draw Whether to draw the last frame.
   */
  async pass(seconds, draw = false) {
    await this.page.evaluate(({ seconds, draw }) => /** @type {HeldWindow} */ (window).pass(seconds, draw), {
      seconds,
      draw,
    });
  }

  /**
   * @param {string[]} keys
   * @param {number} seconds
   */
  async hold(keys, seconds) {
    for (const key of keys) await this.page.keyboard.down(key);
    await this.pass(seconds);
    for (const key of keys) await this.page.keyboard.up(key);
  }

  /** @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name }).click();
    await this.pass(0.2);
  }

  /** @type {(id: string, value: number) => Promise<void>} */
  async slide(id, value) {
    await this.page.fill(id, String(value));
    await this.page.focus("#stage");
    await this.pass(0.2);
  }

  /**
   * Drags the view by this many pixels.
   * @type {(right: number, down: number) => Promise<void>}
   */
  async look(right, down) {
    const { width, height } = this.page.viewportSize() ?? { width: 0, height: 0 };
    await this.page.mouse.move(width / 2, height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(width / 2 + right, height / 2 + down);
    await this.page.mouse.up();
  }

  /** @param {number} notches How far the mouse's wheel draws the view back. */
  async zoom(notches) {
    await this.page.hover("#stage");
    for (let i = 0; i < notches; i++) await this.page.mouse.wheel(0, 100);
  }

  /** @param {Parameters<Page["screenshot"]>[0]} options */
  async screenshot(options) {
    await this.pass(0.1, true);
    return this.page.screenshot({ timeout: 120_000, ...options });
  }
}
