/** Why something was refused, from the server's code. Its own sentences are written for a model. */
import type { Failure } from "../model/types";
import { t } from "./language";
import { fieldLabel, formatCount } from "./words";

export function reasonFor({ code, name, title, fields = [], limit = "items", most }: Failure): string {
  if (code === "list_name_taken") return t.nameTaken(name);
  if (code === "undo_conflict") return t.undoConflict(title);
  if (code === "changed_since") return t.changedSince(t.joined(fields.map(fieldLabel)));
  if (code === "limit") return t.overLimit(formatCount(most ?? 0), t.limits[limit] ?? "");
  // A newer server may know a code that this widget does not.
  return t.reasons[code] ?? t.reasons.refused;
}
