// The button of allow_reminders.html: it makes this browser a device, and keeps its subscription current.

(async () => {
  const root = document.getElementById("allow-reminders");
  if (!root) return;
  const [button, status] = root.children;
  const words = navigator.language.startsWith("zh")
    ? {
        allow: "在此设备上接收提醒",
        on: "提醒将在此设备上响起。",
        blocked: "此浏览器已屏蔽 Duebook 的通知。请在网站设置中允许通知，然后重试。",
        failed: "无法开启提醒，请稍后重试。",
        homeScreen: "要在此设备上接收提醒，请点按“共享”，选择“添加到主屏幕”，然后从主屏幕打开 Duebook。",
      }
    : {
        allow: "Ring on this device",
        on: "Reminders will ring on this device.",
        blocked: "This browser blocks Duebook's notifications. Allow them in its site settings, then try again.",
        failed: "Reminders could not be turned on. Try again in a moment.",
        homeScreen: "To get reminders on this device, choose Share, then Add to Home Screen, and open Duebook from there.",
      };

  const canPush = "PushManager" in window && navigator.serviceWorker;
  // Only iPhones and iPads have `standalone`, and they give the Push API to Home Screen apps alone.
  if (!canPush && navigator.standalone !== false) return;

  class Refusal extends Error {}

  async function ask(method, body) {
    const token = root.dataset.csrfToken || document.body.dataset.csrfToken;
    const headers = { Accept: "application/json", "X-CSRF-Token": token };
    const answer = await fetch("/reminders/device", { method, headers, body: body && JSON.stringify(body) });
    const data = await answer.json();
    if (!answer.ok) throw new Refusal(data.error);
    return data;
  }

  async function pushManager() {
    const registration = await navigator.serviceWorker.register("/static/reminders/worker.js");
    // `serviceWorker.ready` is for the worker that controls this page, which is another.
    const worker = registration.active ? null : (registration.installing ?? registration.waiting);
    while (worker && !["activated", "redundant"].includes(worker.state)) {
      await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
    }
    return registration.pushManager;
  }

  async function subscribe(key) {
    const manager = await pushManager();
    await (await manager.getSubscription())?.unsubscribe(); // it may be dead, or bound to an earlier key
    const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
    const { endpoint, keys } = subscription.toJSON();
    await ask("POST", { endpoint, public_key: keys.p256dh, auth_secret: keys.auth });
  }

  async function isCurrent(device, key) {
    const subscription = await (await pushManager()).getSubscription();
    if (!subscription || device.push_key !== key) return false;
    const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
    return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("") === device.endpoint_hash;
  }

  let server;
  try {
    server = await ask("GET");
  } catch {
    return; // offline, or signed out
  }
  const { push_key: key, device } = server;
  if (!key) return;
  if (!canPush) {
    status.textContent = words.homeScreen;
    button.remove();
    root.hidden = false;
    return;
  }
  if (device && Notification.permission === "granted") {
    try {
      if (!(await isCurrent(device, key))) await subscribe(key);
      return;
    } catch {
      // Some browsers subscribe only on a press.
    }
  }

  button.textContent = words.allow;
  root.hidden = false;
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      if ((await Notification.requestPermission()) !== "granted") throw new Refusal(words.blocked);
      await subscribe(key);
      status.textContent = words.on;
      button.hidden = true;
      if (root.closest("#reminders")) location.reload(); // the account page lists the devices
    } catch (error) {
      status.textContent = error instanceof Refusal ? error.message : words.failed;
    }
    button.disabled = false;
  });
})();
