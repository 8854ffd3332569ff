// Conveniences only: every page works without this file.

for (const field of document.querySelectorAll("[data-browser-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// The app counts here the changes that it has not been able to send yet.
addEventListener("submit", (event) => {
  const action = event.target.getAttribute("action");
  const signsOut = action === "/account/sign-out" || event.submitter?.value === "switch";
  // Asking for an email signs nobody in yet. The code's form, or the link's, asks later.
  const signsIn = /^\/(sign-in(\/provider)?|check-email|auth\/confirm)$/.test(new URL(action || location, location).pathname);
  const unsent = signsOut || signsIn ? Number(localStorage.getItem("duebook-unsent")) : 0;
  const changes = unsent === 1 ? "A change made on this device has" : `${unsent} changes made on this device have`;
  const question = signsOut
    ? `${changes} not been saved yet, and will be lost. Sign out anyway?`
    : `${changes} not been saved yet. Signing in to the same account as before saves that work, and any other account discards it. Sign in?`;
  if (unsent > 0 && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

// A double click would spend a one-time link or request, and then show the second answer: that it is spent.
for (const form of document.querySelectorAll("form[method=post]")) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 3000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
  addEventListener("pageshow", () => (sentAt = -Infinity));
}

const page = document.body.dataset;

// A refused form comes back as the answer to a POST. After this, a reload only fetches its page.
if (page.reloadsAs) history.replaceState(null, "", page.reloadsAs);

// Signing out in one tab clears every other, /app too.
const tabs = new BroadcastChannel("duebook");
if ("justSignedOut" in page) tabs.postMessage("signed-out");
if ("showsAccount" in page) {
  tabs.addEventListener("message", ({ data }) => {
    if (data !== "signed-out") return;
    document.body.replaceChildren();
    location.replace(location.pathname + location.search);
  });
}
