// Sends the import's forms in the background, to show progress, and keeps the chosen file from one step to the next.
// Without this file the same forms work as plain ones.

let chosen = null;
let sending = null;

function show(form, doing, done, total) {
  const status = form.querySelector("[data-progress]");
  const bar = status.querySelector("progress");
  status.hidden = false;
  status.querySelector("span").textContent = `${doing}…`;
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

function setBusy(form, isBusy) {
  form.ariaBusy = isBusy;
  for (const control of form.querySelectorAll("button, select, input")) control.disabled = isBusy;
  if (!isBusy) form.querySelector("[data-progress]").hidden = true;
}

function fail(form) {
  setBusy(form, false);
  form.querySelector("[data-failed]").hidden = false;
}

function arrive(html, changed) {
  const next = new DOMParser().parseFromString(html, "text/html");
  document.title = next.title;
  document.querySelector("main").replaceWith(next.querySelector("main"));
  const field = document.querySelector("form[data-import] [type=file]");
  if (field) {
    field.files = chosen;
    field.closest("[data-again]")?.setAttribute("hidden", "");
  }
  const focused = document.getElementById(changed) ?? document.querySelector("main [autofocus]");
  const heading = document.querySelector("h1");
  if (!changed) scrollTo(0, 0);
  if (!focused) heading.tabIndex = -1;
  (focused ?? heading).focus({ focusVisible: Boolean(focused) });
}

function send(form, button, changed) {
  const fields = new FormData(form, button);
  const kept = new DataTransfer();
  for (const file of form.elements.file?.files ?? []) kept.items.add(file);
  chosen = kept.files;

  const request = (sending = new XMLHttpRequest()); // fetch cannot tell how far an upload is
  const isLines = () => request.getResponseHeader("Content-Type")?.startsWith("application/x-ndjson");
  const lastLine = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
  request.upload.onprogress = ({ loaded, total }) => show(form, "Uploading", loaded, total);
  request.onprogress = () => {
    const { doing, done, total } = isLines() ? lastLine() : {};
    if (doing) show(form, doing, done, total);
  };
  request.onloadend = () => {
    sending = null;
    const isPage = request.getResponseHeader("Content-Security-Policy");
    const html = isLines() ? lastLine().page : isPage && request.responseText;
    if (request.status && request.responseURL !== form.action) location.assign(request.responseURL);
    else if (html) arrive(html, changed);
    else fail(form);
  };
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/x-ndjson, text/html");
  request.send(fields);
  form.querySelector("[data-failed]").hidden = true;
  setBusy(form, true);
  show(form, "Uploading");
}

// On the way down, so that pages.js does not take a second try for a double click.
document.addEventListener(
  "submit",
  (event) => {
    if (!event.target.matches("[data-import]")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!sending) send(event.target, event.submitter);
  },
  true,
);

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-previews] select")) send(target.form, target.form.elements.preview, target.id);
});

addEventListener("beforeunload", (event) => sending && event.preventDefault());
