// A chat host on the official AppBridge. `callServer` reaches the real server; tests can delay or cut that line.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const host = { calls: [], told: [], opened: [], held: [], holds: null, failure: null };
window.host = host;

const gate = (stage, { name }) =>
  host.holds?.stage === stage && (host.holds.tool ?? name) === name && new Promise((go) => host.held.push(go));

host.start = async ({ html, policy, context }) => {
  const frame = Object.assign(document.createElement("iframe"), { title: "Duebook" });
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; height: 100px; border: 0";
  document.body.style = "margin: 0";
  document.documentElement.style.colorScheme = context.theme;
  document.body.append(frame);

  const capabilities = { openLinks: {}, serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "Test chat", version: "1" }, capabilities, { hostContext: context });
  let mode = context.displayMode;
  let height = 100;
  const fit = () => (frame.style.height = mode === "fullscreen" ? "100vh" : `${height}px`);
  fit();
  bridge.onsizechange = (size) => {
    height = size.height;
    fit();
  };
  bridge.onrequestdisplaymode = async (wanted) => {
    if (context.availableDisplayModes.includes(wanted.mode)) mode = wanted.mode;
    fit();
    bridge.sendHostContextChange({ displayMode: mode });
    return { mode };
  };
  bridge.onupdatemodelcontext = async ({ content }) => {
    // ChatGPT shows the user any block that is not for the assistant alone.
    if (`${content[0].annotations?.audience}` === "assistant") host.told.push(content[0].text);
    return {};
  };
  bridge.onopenlink = async ({ url }) => {
    host.opened.push(url);
    return {};
  };
  bridge.oncalltool = async ({ name, arguments: input }) => {
    const call = { name, arguments: JSON.parse(JSON.stringify(input)) };
    host.calls.push(call);
    await gate("request", call);
    if (host.failure) throw new Error(host.failure);
    const result = JSON.parse(await window.callServer(JSON.stringify(call)));
    await gate("reply", call);
    return result;
  };
  host.bridge = bridge;

  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
  await initialized;
};
