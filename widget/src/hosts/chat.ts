/** The widget in a chat, as an MCP App. It has no network and no storage: the host calls the tools. */
import {
  App,
  applyDocumentTheme,
  applyHostFonts,
  applyHostStyleVariables,
  type McpUiHostContext,
} from "@modelcontextprotocol/ext-apps";
import { localMoment } from "../model/dates";
import { needsFullApp, viewKey } from "../model/views";
import { setHost } from "../state/host";
import { sendWaiting } from "../state/outbox";
import { applyToolResult, openView } from "../state/queries";
import { isFull, onUpdate, state, update } from "../state/store";
import { refresh, startPolling, sync } from "../state/sync";
import { setLocale } from "../text/language";
import { show } from "../ui/show";

const TIMEOUT_MS = 30_000;

const app = new App(
  { name: "Duebook", version: "1" },
  { availableDisplayModes: ["inline", "fullscreen"] },
  { autoResize: true, webMcpBridge: false },
);
let isVisible = false;
/** A host replays the same result whenever its chat is opened, however old it is. */
let resultUnchecked = false;

setHost({
  call: (name, input) =>
    app.callServerTool({ name, arguments: JSON.parse(JSON.stringify(input)) }, { timeout: TIMEOUT_MS }),
  isVisible: () => isVisible,
  async goFullscreen() {
    if (app.getHostContext()?.availableDisplayModes?.includes("fullscreen") === false) return false;
    return (await app.requestDisplayMode({ mode: "fullscreen" }).catch(() => undefined))?.mode === "fullscreen";
  },
  openLink: (url) => void app.openLink({ url }).catch(() => {}),
  tellModel(text) {
    // Without the audience, ChatGPT shows the text to the user. A host without a model declines.
    const annotations = { audience: ["assistant" as const] };
    app.updateModelContext({ content: [{ type: "text", text, annotations }] }).catch(() => {});
  },
});

function applyHostContext({
  theme,
  styles,
  locale,
  safeAreaInsets,
  displayMode,
  containerDimensions,
}: McpUiHostContext) {
  const { style } = document.documentElement;
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (styles?.css?.fonts) applyHostFonts(styles.css.fonts);
  if (locale) setLocale(locale);
  for (const [side, inset] of Object.entries(safeAreaInsets ?? {})) style.setProperty(`--safe-${side}`, `${inset}px`);
  const room: { height?: number; maxHeight?: number; width?: number } | undefined = containerDimensions;
  const fullscreen = displayMode ? displayMode === "fullscreen" : state.fullscreen;
  const modeChanged = fullscreen !== state.fullscreen;
  update({ fullscreen, room: room ? (room.height ?? room.maxHeight ?? Infinity) : state.room });
  if (!fullscreen && needsFullApp(state.listing.view) && !isFull()) openView({});
  if (modeChanged && state.today) refresh();
}

function checkResult() {
  if (!isVisible || !resultUnchecked) return;
  resultUnchecked = false;
  refresh();
}

function rememberViews() {
  let remembered: string | undefined;
  onUpdate(() => {
    const { view, ready } = state.listing;
    if (!ready || !state.fullscreen || view.query || viewKey(view) === remembered) return;
    remembered = viewKey(view);
    // A host that cannot keep it simply opens the first view again.
    app.setViewState({ view: { ...view, day: undefined } }).catch(() => {});
  });
}

async function connect() {
  app.ontoolresult = (result) => {
    applyToolResult(result);
    resultUnchecked = !result.isError;
    setTimeout(checkResult);
  };
  app.ontoolcancelled = () => update({ failure: { code: "failed" } });
  app.onhostcontextchanged = applyHostContext;
  app.onteardown = () => sendWaiting().then(() => ({}));
  await app.connect();
  applyHostContext(app.getHostContext() ?? {});
  new IntersectionObserver((entries) => {
    isVisible = !!entries.at(-1)?.isIntersecting;
    if (resultUnchecked) checkResult();
    else if (isVisible && state.today) sync();
  }).observe(document.body);
  startPolling();
  rememberViews();
  // The first use of Intl loads its data, which is half the work of the first paint: do it while the server works.
  localMoment(0, state.timezone);
  const saved = app.getHostContext()?.viewState?.view;
  if (saved && isFull()) openView(saved);
}

setLocale(navigator.language);
show(document.body);
connect().catch(() => update({ connection: "offline" }));
