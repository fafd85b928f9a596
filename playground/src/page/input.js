// The keyboard, the thumb stick and drags, as one set of controls.

import { element } from "./dom.js";

/**
 * @typedef {object} Controls
 * @property {number} right From -1 to 1.
 * @property {number} forward From -1 to 1.
 * @property {boolean} run
 * @property {boolean} action Jump, or the handbrake.
 */

/** The keys that a focused slider, list or button has its own use for. */
const WIDGET_KEYS = /^(Arrow|Space)/;
const GAME_KEYS = /^(Arrow|Space|Shift|Key[WASDEP]$)/;
/** How far the stick's knob travels, in pixels. */
const STICK_TRAVEL = 44;

export class Input {
  /** @type {Set<string>} */
  #held = new Set();
  #stick = { right: 0, forward: 0 };
  /** A press that came and went between two frames still counts. */
  #actionPressed = false;

  /**
   * @param {object} on
   * @param {() => void} on.swap
   * @param {() => void} on.paint
   * @param {(right: number, down: number) => void} on.look In pixels.
   * @param {(factor: number) => void} on.zoom
   */
  constructor({ swap, paint, look, zoom }) {
    const stage = element("stage");
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "Escape") stage.focus();
      const inWidget = event.target !== stage && event.target !== document.body;
      if (!GAME_KEYS.test(event.code) || (inWidget && WIDGET_KEYS.test(event.code))) return;
      event.preventDefault();
      this.#press(event.code);
      if (event.code === "KeyE" && !event.repeat) swap();
      if (event.code === "KeyP" && !event.repeat) paint();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());

    element("swap").addEventListener("click", swap);
    element("paint").addEventListener("click", paint);
    element("action").addEventListener("click", (event) => {
      const byKeyboard = event.detail === 0;
      if (byKeyboard) this.#actionPressed = true;
    });
    onDrag(
      element("action"),
      () => this.#press("Space"),
      () => this.#held.delete("Space"),
    );
    onDrag(
      element("stick"),
      (event) => this.#pushStick(event),
      () => this.#setStick(0, 0),
    );
    onDrag(
      stage,
      (event, last) => look(event.clientX - last.clientX, event.clientY - last.clientY),
      () => {},
    );
    stage.addEventListener("wheel", (event) => zoom(1.15 ** Math.sign(event.deltaY)), { passive: true });
  }

  /** @returns {Controls} */
  read() {
    /** @type {(...codes: string[]) => number} */
    const held = (...codes) => Number(codes.some((code) => this.#held.has(code)));
    const action = this.#actionPressed || this.#held.has("Space");
    this.#actionPressed = false;
    return {
      right: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft") || this.#stick.right,
      forward: held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown") || this.#stick.forward,
      run: held("ShiftLeft", "ShiftRight") > 0 || Math.hypot(this.#stick.right, this.#stick.forward) > 0.95,
      action,
    };
  }

  /** @param {string} code */
  #press(code) {
    this.#held.add(code);
    if (code === "Space") this.#actionPressed = true;
  }

  /** @param {PointerEvent} event */
  #pushStick(event) {
    const box = element("stick").getBoundingClientRect();
    const right = event.clientX - (box.left + box.width / 2);
    const forward = box.top + box.height / 2 - event.clientY;
    const travel = Math.max(STICK_TRAVEL, Math.hypot(right, forward));
    this.#setStick(right / travel, forward / travel);
  }

  /** @type {(right: number, forward: number) => void} */
  #setStick(right, forward) {
    this.#stick = { right, forward };
    const knob = /** @type {HTMLElement} */ (element("stick").firstElementChild);
    knob.style.translate = `${right * STICK_TRAVEL}px ${-forward * STICK_TRAVEL}px`;
  }
}

/**
 * Follows one pointer from where it comes down on an element until it lifts.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, last: PointerEvent) => void} move
 * @param {() => void} end
 */
function onDrag(target, move, end) {
  /** @type {PointerEvent | undefined} */
  let last;
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    last = event;
    move(event, last);
  });
  target.addEventListener("pointermove", (event) => {
    if (event.pointerId !== last?.pointerId) return;
    move(event, last);
    last = event;
  });
  target.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== last?.pointerId) return;
    last = undefined;
    end();
  });
}
