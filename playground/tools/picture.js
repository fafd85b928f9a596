// Plays the built page for a few seconds, and saves a picture of it to the file that its argument names.

import { Remote, launch } from "./remote.js";
import { serve } from "./site.js";

const [path] = process.argv.slice(2);
const server = await serve(0);
const browser = await launch();
try {
  const remote = new Remote(await browser.newPage({ viewport: { width: 1440, height: 810 } }));
  await remote.visit(server.url);
  await remote.press("Skid on asphalt");
  await remote.slide("#walkers", 200);
  await remote.pass(12);
  await remote.press("Wade the ford");
  await remote.page.keyboard.press("e");
  await remote.hold(["s"], 2.5);
  await remote.zoom(4);
  await remote.pass(2);
  await remote.hold(["w"], 2.4);
  await remote.look(118, 0);
  await remote.page.keyboard.down("w");
  await remote.page.locator("#message").waitFor({ state: "hidden" });
  await remote.screenshot({ path, type: "jpeg", quality: 88 });
} finally {
  await browser.close();
  await server.close();
}
