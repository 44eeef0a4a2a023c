// Keeps one whole version of the site. A new one is fetched beside it, and waits to be let in.

// `scripts/package-web` fills in these two.
const VERSION = "";
/** @type {string[]} Their names change with their contents, but for the manifest's. */
const FILES = [];

/** @type {any} The page's types and a service worker's cannot be checked together. */
const scope = self;
const PREFIX = `mizi:${new URL(scope.registration.scope).pathname}:`;
const CACHE = PREFIX + VERSION;

async function install() {
  const [cache, page] = [await caches.open(CACHE), await fetch("./", { cache: "no-cache" })];
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("the host has another version's page");
  /** @param {string} file */
  const keep = async (file) => {
    const kept = file.endsWith(".net") && (await caches.match(file));
    await (kept ? cache.put(file, kept) : cache.add(new Request(file, { cache: "no-cache" })));
  };
  await Promise.all([cache.put("./", page), ...FILES.map(keep)]);
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/\/(index\.html)?([?#].*)?$/, "/");
  return (
    (await caches.match(request.mode === "navigate" ? url : request, { cacheName: CACHE, ignoreVary: true })) ??
    fetch(request)
  );
}

/** @param {"now" | "if alone"} when */
async function takeOver(when) {
  const tabs = await scope.clients.matchAll({ includeUncontrolled: true });
  if (when === "now" || tabs.length <= 1) await scope.skipWaiting();
}

scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
scope.addEventListener("message", (/** @type {any} */ event) => event.waitUntil(takeOver(event.data)));
