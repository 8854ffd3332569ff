// Runs in Thunderbird's main window: finds the account, then edits and completes todos in its list of tasks.
const [url, user, password, finish] = arguments;
const { cal } = ChromeUtils.importESModule("resource:///modules/calendar/calUtils.sys.mjs");
const { DNS } = ChromeUtils.importESModule("resource:///modules/DNS.sys.mjs");
DNS.mx = async () => []; // it would ask a name server whether the host is Google's

async function until(what, find) {
  for (const deadline = Date.now() + 25_000; Date.now() < deadline; ) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => window.setTimeout(resolve, 100));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

async function run() {
  await until("the calendars", () => window.calendarTabType && cal.manager.getCalendars().length);
  const calendars = await cal.provider.detection.providers.get("caldav").detectCalendars(user, password, url, true);
  for (const calendar of calendars) {
    calendar.setProperty("cache.enabled", true);
    cal.manager.registerCalendar(calendar);
  }
  for (const { id } of calendars) cal.view.getCompositeCalendar(window).addCalendar(cal.manager.getCalendarById(id));
  window.document.getElementById("tabmail").openTab("tasks", {});
  const tree = window.document.getElementById("calendar-task-tree");
  window.taskViewUpdate("throughsevendays");
  const task = (title) => until(title, () => tree.mTaskArray.find((each) => each.title === title));
  const [pack, bins] = [await task("Pack"), await task("Bins")];
  const shown = tree.mTaskArray.map((each) => each.title).sort();

  const edited = pack.clone();
  edited.title = "Pack the bags";
  await window.doTransaction("modify", edited, pack.calendar, pack, null);
  await task("Pack the bags");
  const done = bins.clone();
  done.isCompleted = true;
  await window.doTransaction("modify", done, bins.calendar, bins, null);
  await until("the next occurrence", async () => (await bins.calendar.getItem(bins.id)).dueDate.compare(bins.dueDate) > 0);
  return { calendars: calendars.map((each) => each.name).sort(), shown, tickedAnOccurrence: Boolean(bins.recurrenceId) };
}

run().then(finish, (error) => finish(`${error}\n${error.stack}`));
