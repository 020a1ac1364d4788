// The service worker: keeps a copy of the site, and answers from it when the network does not.
// The build puts FILES and BUILD before this text.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Several copies of the site may share an origin. */
const PREFIX = `levelscope ${worker.registration.scope} `;
const kept = new Set(FILES.map((file) => new URL(file, worker.registration.scope).href));

worker.addEventListener("install", (event) => {
  // A file whose name has no hash in it must not come from the HTTP cache of an older build.
  const requests = FILES.map(
    (file) => new Request(file, { cache: file.startsWith("assets/") ? "default" : "no-cache" }),
  );
  event.waitUntil(caches.open(PREFIX + BUILD).then((cache) => cache.addAll(requests)));
});

// It becomes active only once no tab runs an older build, so no tab loses the files that it needs.
worker.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD;
  const tidied = caches
    .keys()
    .then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(tidied.then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !kept.has(address)) return;
  // Where a host redirects index.html to its folder, the stored response says so, and no page may load from that.
  const copy = async () => {
    const stored = await caches.match(address, { cacheName: PREFIX + BUILD, ignoreVary: true });
    return stored && new Response(stored.body, stored);
  };
  // A link made by a newer build needs that build, so the network comes first for all but hashed files.
  event.respondWith(
    address.startsWith(`${worker.registration.scope}assets/`)
      ? copy().then((response) => response ?? fetch(event.request))
      : fetch(event.request).catch(async () => (await copy()) ?? Response.error()),
  );
});
