import { useRef, useState } from "preact/hooks";
import { failureOf } from "../../state/server";
import { messageText } from "../../text/messages";

/** For a sheet that waits for the server: one try after the other, and the reason in place if one fails. */
export function useRequest() {
  const [reason, setReason] = useState("");
  const [busy, setBusy] = useState(false);
  const latest = useRef<{ what: string; over: Promise<void> } | null>(null);
  /** The same `what` again, while it is under way, is a double click. */
  function attempt(work: () => unknown, what = "") {
    if (latest.current?.what === what) return;
    setBusy(true);
    setReason("");
    const over: Promise<void> = (latest.current?.over ?? Promise.resolve())
      .then(work)
      .catch((error) => setReason(messageText(failureOf(error))))
      .then(() => {
        if (latest.current?.over !== over) return;
        latest.current = null;
        setBusy(false);
      });
    latest.current = { what, over };
  }
  const problem = reason && (
    <p class="problem" role="alert">
      {reason}
    </p>
  );
  return { attempt, busy, problem };
}
