// Takes a file from a drop on the page, or from the file button.

import { element, field } from "./dom.js";

/** @param {(file: File) => void} open */
export function onFile(open) {
  const chooser = field("file");
  element("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    // Choosing the same file again, after a new bake, must count as a change.
    chooser.value = "";
    if (file) open(file);
  });

  addEventListener("dragover", (event) => {
    event.preventDefault();
    element("drop").hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) element("drop").hidden = true;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    element("drop").hidden = true;
    const file = event.dataTransfer?.files[0];
    if (file) open(file);
  });
}
