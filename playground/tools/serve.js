// Serves the built page until it is stopped. Its one argument is the port.

import { serve } from "./site.js";

const [port] = process.argv.slice(2);
try {
  const { url } = await serve(port === undefined ? undefined : Number(port));
  console.log(`The playground is at ${url} (Ctrl+C stops it).`);
} catch (error) {
  console.error(`Cannot serve the playground: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
