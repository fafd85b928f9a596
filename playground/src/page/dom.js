// Finds the page's elements, and shows messages. Text from a pack only ever goes into `textContent`.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @param {string} id */
export const details = (id) => /** @type {HTMLDetailsElement} */ (element(id));

/** @type {(tag: string, text: string) => HTMLElement} */
export const create = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @type {(id: string, text: string) => void} */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Whether the cards would hide the level if they were open. It matches the style sheet's rule. */
export const isSmallScreen = () => matchMedia("(width < 720px), (height < 480px)").matches;

const HINT_MILLISECONDS = 6000;
let hiding = 0;

/** @type {(text: string, className: string) => void} */
function show(text, className) {
  clearTimeout(hiding);
  Object.assign(element("message"), { textContent: text, className });
}

/**
 * Shows a message for a few seconds.
 * @param {string} text
 */
export function hint(text) {
  show(text, "");
  hiding = window.setTimeout(() => show("", ""), HINT_MILLISECONDS);
}

/**
 * Shows what went wrong, until the next message or `dismissError`.
 * @type {(subject: string, error: unknown) => void}
 */
export function showError(subject, error) {
  show(`${subject}: ${error instanceof Error ? error.message : error}`, "error");
}

export function dismissError() {
  if (element("message").className === "error") show("", "");
}
