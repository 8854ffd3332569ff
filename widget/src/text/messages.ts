/** An error or a warning, in the user's language. */
import type { Message } from "../model/types";
import { en } from "./en";
import { fieldLabel } from "./format";
import { t } from "./language";

export function messageText({ code, text, fields = [] }: Message): string {
  // Only the widget knows what its editor calls the fields.
  if (code === "changed_since") return t.changedSince(t.joined([...new Set(fields.map(fieldLabel))]));
  return text?.[t === en ? "en" : "zh"] ?? t.reasons[code as "refused"] ?? t.reasons.refused;
}
