// Has the service worker keep the site, and brings in a new version when that costs nobody anything.

import { say } from "../board/words.js";
import { showBanner } from "./banners.js";
import { ROOT } from "./channel.js";

/** Plain HTTP has none, and the site then works only online. */
const workers = navigator.serviceWorker;
let isKept = false;

/** It is called once the net has come, which is then not fetched twice. */
export function keepOffline() {
  if (!isKept) workers?.register(new URL("service-worker.js", ROOT)).catch(console.warn);
  isKept = true;
}

/** @param {ServiceWorkerRegistration} registration */
function watch(registration) {
  const offer = () => {
    if (registration.waiting && workers.controller)
      showBanner("news", say("site-new-version"), () => registration.waiting?.postMessage("now"));
  };
  const follow = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", follow);
  follow();
  registration.waiting?.postMessage("if alone");
  offer();
  // An installed app may stay open for weeks.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

let isControlled = Boolean(workers?.controller);
workers?.addEventListener("controllerchange", () => {
  if (isControlled) location.reload();
  isControlled = true;
});
workers?.ready.then(watch);
addEventListener("appinstalled", () => navigator.storage.persist());
