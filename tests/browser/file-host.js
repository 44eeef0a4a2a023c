// A plain file host for the static site, in a folder of its origin as GitHub Pages has it.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = fileURLToPath(new URL("../../dist/web", import.meta.url));
export const OWN_NET_FILE = fileURLToPath(new URL("../samples/net-v3.net", import.meta.url));

/** WebAssembly has none, since not every host knows it. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The result's `folder`, and its `send` which ends a response, can be changed as it runs. */
export async function hostSite(t, net = OWN_NET_FILE) {
  const host = { folder: SITE, requests: [], send: (_path, bytes, response) => response.end(bytes) };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/^\/mizi\//, "") || "index.html";
    host.requests.push(path);
    const bytes = await readFile(path.endsWith(".net") ? net : join(host.folder, path)).catch(() => undefined);
    response.statusCode = bytes ? 200 : 404;
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
    host.send(path, bytes, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.address = `http://127.0.0.1:${server.address().port}/mizi/`;
  host.stop = () => server.close().closeAllConnections();
  t.after(host.stop);
  return host;
}
