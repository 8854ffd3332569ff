/** The widget as the page at /app, with the browser's session in place of a token, and a copy on the device. */
import { localMoment } from "../../model/dates";
import { hasEdits } from "../../state/editing";
import { type Result, setHost } from "../../state/host";
import { restoreActions, unsent } from "../../state/outbox";
import { restoreSnapshot } from "../../state/replica";
import { openedEditor, state, update } from "../../state/store";
import { startPolling, sync } from "../../state/sync";
import { setLocale } from "../../text/language";
import { show } from "../../ui/show";
import { startRouter } from "./router";
import { openStorage } from "./storage";

/** As in server/duebook/web/pages/web_app.py. */
const PROTOCOL = "2";
const TIMEOUT_MS = 30_000;
const SESSION_CHECK_MS = 1_000;
/** Too many calls, or a server that is restarting: the same call will work later. */
const TRANSIENT_STATUSES = [408, 429, 502, 503, 504];

const { csrfToken = "", account = "" } = document.body.dataset;
const ACCOUNT_COOKIE = `duebook-account=${account}`;
const device = openStorage(account);
const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
let leaving = false;

/** Blanks the page and wipes the device. After a lapsed session, unsent actions wait for the same person. */
async function leave({ keepUnsent }: { keepUnsent: boolean }) {
  const first = !leaving;
  leaving = true;
  document.body.replaceChildren();
  document.title = "Duebook";
  await device.wipe(keepUnsent);
  if (first) location.reload();
}

/** This cookie ends with the session, so even offline the page knows whether its todos may be shown. */
const isSignedIn = () => document.cookie.split("; ").some((each) => each.replace("__Host-", "") === ACCOUNT_COOKIE);
const checkSession = () => leaving || isSignedIn() || leave({ keepUnsent: true });

const never = () => new Promise<never>(() => {});

async function ask(path: string, body?: object): Promise<Response> {
  if (leaving) return never();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": csrfToken, "X-App-Protocol": PROTOCOL },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const { status, headers } = response;
  // Anything but JSON comes from something in between, such as a hotel's sign-in page.
  if (TRANSIENT_STATUSES.includes(status) || !headers.get("Content-Type")?.includes("json"))
    throw new Error("No answer");
  // 403: the page came from the cache, and its token or its protocol has since been replaced.
  return status === 401 || status === 403 ? leave({ keepUnsent: true }).then(never) : response;
}

async function call(name: string, input: { etag?: string }): Promise<Result> {
  const { etag } = input;
  // Nearly every poll finds nothing new, which the server can say for far less than a tool's call.
  if (name === "sync_todos" && etag && (await (await ask("/app/etag")).json()) === etag) {
    return { structuredContent: { etag } };
  }
  const response = await ask("/app/call", { name, arguments: input, timezone });
  if (response.ok) return response.json();
  return { isError: true, _meta: { duebook: { error: { code: response.status < 500 ? "refused" : "failed" } } } };
}

function warnOfUnsaved(event: Event) {
  const editor = openedEditor();
  const typing = state.draft.trim() || (editor && hasEdits(editor));
  if (!leaving && (typing || unsent().length)) event.preventDefault();
}

const extras = document.querySelector("#extras") as HTMLElement;
setHost({ call, isVisible: () => true, device, account: { url: "/account", extras } });
setLocale(navigator.language);
new BroadcastChannel("duebook").onmessage = ({ data }) => data === "signed-out" && leave({ keepUnsent: false });
addEventListener("beforeunload", warnOfUnsaved);

if (!isSignedIn()) await leave({ keepUnsent: true }).then(never);
for (const event of ["pageshow", "visibilitychange"]) addEventListener(event, checkSession, true);
setInterval(checkSession, SESSION_CHECK_MS);

const loading = device.load();
// The first use of Intl loads its data, which takes about as long as the device does: so both at once.
localMoment(0, timezone);
const saved = await loading;
update({ fullscreen: true, me: { ...state.me, id: account } });
if (saved.snapshot) restoreSnapshot(saved.snapshot);
restoreActions(saved.actions);
startRouter();
show(document.querySelector("#app") as HTMLElement);
startPolling();
// The first paint comes before any of this.
requestAnimationFrame(() =>
  setTimeout(() => {
    sync();
    // An installed app is granted this unasked. It keeps a full device from evicting unsent changes.
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist?.();
    navigator.serviceWorker?.register("/app/files/worker.js", { scope: "/app" }).then(
      (registration) => registration.active?.postMessage("refresh"),
      () => {}, // Without it, the app needs a connection to open.
    );
  }),
);
