// Shows what reminders/web_push.py sends, and carries out its buttons. It controls no page.

const BUTTONS = { done: "Done", snooze: "Snooze 1 hour" };

self.addEventListener("install", () => self.skipWaiting());

function show({ title, body, path, tag, actions }) {
  return self.registration.showNotification(title, {
    body,
    tag,
    data: { path },
    icon: "/app/files/icon-192.png",
    requireInteraction: true,
    actions: actions.map((action) => ({ action, title: BUTTONS[action] })),
  });
}

self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));

async function press(button, { title, tag, data: { path } }) {
  let failure = "Duebook could not be reached, so nothing was changed.";
  let actions = Object.keys(BUTTONS);
  try {
    const answer = await fetch(`${path}?press=${button}`, {
      method: "POST",
      credentials: "omit",
      headers: { Accept: "application/json" },
    });
    if (answer.ok) return;
    failure = (await answer.json()).error;
    if (answer.status < 429) actions = [];
  } catch {
    // Offline: the notification comes back with its buttons, so that the press is not lost in silence.
  }
  await show({ title, body: failure, path, tag, actions });
}

self.addEventListener("notificationclick", (event) => {
  const { action, notification } = event;
  notification.close();
  event.waitUntil(action ? press(action, notification) : self.clients.openWindow(notification.data.path));
});
