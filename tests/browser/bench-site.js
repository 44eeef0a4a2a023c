// The site's engine beside the native one on AVX2. It fails if the signatures differ.
// Usage: MIZI=../../target/release/mizi npm run bench-site

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { hostSite, SITE } from "./file-host.js";
import { launchBrowser, MIZI } from "./harness.js";

const cleanups = [];
const net = readdirSync(SITE).find((name) => name.endsWith(".net"));
const version = readdirSync(SITE).find((name) => /^[0-9a-f]{12}$/.test(name));
const { address } = await hostSite({ after: (cleanup) => cleanups.push(cleanup) }, join(SITE, net));
const native = JSON.parse(String(execFileSync(MIZI, ["bench", "--json", "-o", "avx512=off"])));
console.log(`Native: ${native.playouts_per_second} playouts a second, signature ${native.signature}`);

for (const name of ["Chromium", "Firefox"]) {
  const browser = await launchBrowser(name === "Firefox");
  const page = await browser.newPage();
  await page.goto(`${address}${version}/board/icon.svg`);
  const { playouts_per_second: speed, signature } = await page.evaluate(async (net) => {
    const bytes = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());
    const { loadEngine } = await import(new URL("../site/engine.js", location.href));
    const { call } = await loadEngine(await bytes("../mizi.wasm"));
    return call("bench", await bytes(`../../${net}`));
  }, net);
  await browser.close();
  const share = Math.round((100 * speed) / native.playouts_per_second);
  console.log(`${name}: ${speed} playouts a second, which is ${share}%, signature ${signature}`);
  assert.equal(signature, native.signature);
}
for (const cleanup of cleanups) cleanup();
