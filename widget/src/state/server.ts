/** Tool calls, through the host. */
import type { Message, Reply } from "../model/types";
import { host, type Result } from "./host";
import { state, update } from "./store";

const SIGNED_OUT = /\b401\b|unauthori[sz]ed|invalid_token/i;
const TRANSIENT = ["offline", "unavailable", "outcome_unknown"];

export class CallFailed extends Error {
  constructor(readonly failure: Message) {
    super(failure.code);
  }
}

/** The same call may work later. */
export const isTransient = ({ code }: Message) => TRANSIENT.includes(code);

/** For a `catch`. A fault of the widget's own goes on up. */
export function failureOf(error: unknown): Message {
  if (error instanceof CallFailed) return error.failure;
  throw error;
}

export function replyOf({ isError, structuredContent, _meta }: Result): Reply {
  const meta = _meta?.duebook as (Reply & { error?: Message }) | undefined;
  if (isError) throw new CallFailed(meta?.error ?? { code: "refused" });
  return { ...(structuredContent as Reply), ...meta };
}

function setConnection(connection: typeof state.connection) {
  if (connection !== state.connection) update({ connection });
}

export async function call(name: string, input: object, app: object = {}): Promise<Reply> {
  const marked = { ...input, app: state.me.id ? { account: state.me.id, ...app } : true };
  const result = await host.call(name, marked).catch((error) => {
    // A chat's host passes on no status, only its own words for one.
    setConnection(SIGNED_OUT.test(`${error.code} ${error.message}`) ? "signedOut" : "offline");
    throw new CallFailed({ code: "offline" });
  });
  try {
    const reply = replyOf(result);
    setConnection("online");
    return reply;
  } catch (error) {
    const failure = failureOf(error);
    setConnection(failure.code === "other_account" ? "signedOut" : isTransient(failure) ? "offline" : "online");
    throw error;
  }
}
