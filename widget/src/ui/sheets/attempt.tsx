import { useRef, useState } from "preact/hooks";
import { failureOf } from "../../state/server";
import { reasonFor } from "../../text/reasons";

/** For a sheet that waits for the server: one try at a time, and the reason in place if it fails. */
export function useAttempt() {
  const [reason, setReason] = useState("");
  const [busy, setBusy] = useState(false);
  const underWay = useRef(false);
  async function attempt(work: () => unknown) {
    if (underWay.current) return;
    underWay.current = true;
    setBusy(true);
    setReason("");
    try {
      await work();
    } catch (error) {
      setReason(reasonFor(failureOf(error)));
    } finally {
      underWay.current = false;
      setBusy(false);
    }
  }
  const problem = reason && (
    <p class="problem" role="alert">
      {reason}
    </p>
  );
  return { attempt, busy, problem };
}
