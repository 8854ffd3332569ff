/** The service worker: /app opens from the device, with or without a connection, and is renewed for the next time. */
import { PAGE_CACHE } from "./page-cache";

const PAGE = "/app";
const OWN_FILES = /(?:href|src)="(\/(?:app\/files|static)\/[^"]+)"/g;

// The project's types are the window's, which lack a service worker's.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

/** The files go in before the page that names them, so the cache never holds half a release. */
async function keepPage() {
  const page = await fetch(PAGE, { redirect: "manual" });
  if (page.type === "opaqueredirect") return caches.delete(PAGE_CACHE); // Signed out.
  if (!page.ok) return;
  const paths = [...new Set([...(await page.clone().text()).matchAll(OWN_FILES)].map((match) => match[1] ?? ""))];
  const cache = await caches.open(PAGE_CACHE);
  await cache.addAll(paths);
  await cache.put(PAGE, page);
  for (const request of await cache.keys()) {
    const { pathname, search } = new URL(request.url);
    if (pathname !== PAGE && !paths.includes(pathname + search)) await cache.delete(request);
  }
}

const keepPageIfOnline = () => keepPage().catch(() => {});

worker.addEventListener("install", (event) => event.waitUntil(keepPageIfOnline().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(keepPageIfOnline()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const isPage = request.mode === "navigate" && new URL(request.url).pathname === PAGE;
  // A call of the page's own has no destination, and goes straight to the network.
  if (request.method !== "GET" || !request.destination) return;
  const kept = caches.match(isPage ? PAGE : request, { cacheName: PAGE_CACHE, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(request)));
});
