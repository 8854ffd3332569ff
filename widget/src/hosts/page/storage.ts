/** What /app keeps in the browser: the last data, and the actions that the server has yet to confirm. */
import type { Device } from "../../state/host";
import type { Action, Snapshot } from "../../state/types";
import { PAGE_CACHE } from "./page-cache";

/** The account page reads this, to warn before signing out. */
const UNSENT_COUNT = "duebook-unsent";
/** Another key for each shape of snapshot, so that none is misread. */
const LATEST = "v2";

interface Stores {
  actions: IDBObjectStore;
  snapshot: IDBObjectStore;
}

const resultOf = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("duebook", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("actions", { keyPath: "key" });
    request.result.createObjectStore("snapshot");
  };
  return resultOf(request);
}

export function openStorage(account: string) {
  let database: Promise<IDBDatabase> | undefined;
  let wiped = false;

  /** One transaction, which has reached the disk when this resolves. */
  async function transact<T>(mode: IDBTransactionMode, work: (stores: Stores) => T): Promise<T> {
    database ??= openDatabase();
    try {
      const transaction = (await database).transaction(["actions", "snapshot"], mode);
      const result = work({
        actions: transaction.objectStore("actions"),
        snapshot: transaction.objectStore("snapshot"),
      });
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return result;
    } catch (error) {
      database = undefined; // Phones close the connection of a page that sleeps.
      throw error;
    }
  }

  async function write(work: (stores: Stores) => void) {
    const left = await transact("readwrite", (stores) => {
      if (!wiped) work(stores);
      return stores.actions.getAll() as IDBRequest<Action[]>;
    });
    const unsent = left.result.filter((action) => action.status !== "sent").length;
    if (unsent) localStorage.setItem(UNSENT_COUNT, `${unsent}`);
    else localStorage.removeItem(UNSENT_COUNT);
  }

  /** Whatever another account left behind is wiped, never shown or sent. */
  async function load(): Promise<{ snapshot?: Snapshot; actions: Action[] }> {
    const [text, all] = await transact(
      "readonly",
      (stores) => [stores.snapshot.get(LATEST), stores.actions.getAll()] as const,
    );
    const snapshot: Snapshot | undefined = text.result && JSON.parse(text.result);
    const actions: Action[] = all.result;
    if ((snapshot?.me.id ?? account) === account && actions.every((action) => action.account === account)) {
      return { snapshot, actions };
    }
    await write((stores) => Object.values(stores).map((store) => store.clear()));
    return { actions: [] };
  }

  async function wipe(keepUnsent: boolean) {
    wiped = true;
    if (!keepUnsent) localStorage.removeItem(UNSENT_COUNT);
    const clearing = transact("readwrite", ({ actions, snapshot }) => {
      snapshot.clear();
      if (!keepUnsent) return void actions.clear();
      const all = actions.getAll();
      all.onsuccess = () => all.result.map(({ key, status }: Action) => status === "sent" && actions.delete(key));
    });
    await Promise.allSettled([clearing, globalThis.caches?.delete(PAGE_CACHE)]);
  }

  const device: Device = {
    async readActions() {
      const all = await transact("readonly", ({ actions }) => actions.getAll() as IDBRequest<Action[]>);
      return all.result.filter((action) => action.account === account);
    },
    saveAction: (action) => write(({ actions }) => actions.put(action)),
    dropAction: (key) => write(({ actions }) => actions.delete(key)),
    saveSnapshot: (latest, settled) =>
      write(({ snapshot, actions }) => {
        snapshot.clear();
        // As one text, which reads back several times faster than thousands of objects.
        snapshot.put(JSON.stringify(latest), LATEST);
        for (const key of settled) actions.delete(key);
      }),
    withLock: async (work) => (navigator.locks ? navigator.locks.request("duebook-outbox", work) : work()),
  };
  // A browser that forbids storage starts empty each time.
  const loadOrNothing = (): ReturnType<typeof load> => load().catch(() => ({ actions: [] }));
  return { ...device, load: loadOrNothing, wipe: (keepUnsent: boolean) => wipe(keepUnsent).catch(() => {}) };
}
