/** The shapes of the app's state. Devices hold `Action`s across releases, so their fields keep their names. */
import type { Patches } from "../model/optimistic";
import type { Change, Message, Overview, Reply, SavedFilter, Todo } from "../model/types";

export interface Notice {
  text: string;
  error?: boolean;
  undo?: () => void;
  /** May give better words once the server has answered. */
  reword?: (reply: Reply) => string | undefined;
  /** The key of the action that it speaks of. */
  about?: string;
}

export interface EditorSheet {
  kind: "editor";
  id: string;
  edits?: Partial<Todo>;
  /** Each edited field as it was when the user began on it. */
  base?: Partial<Todo>;
  /** Typed, and not yet entered. */
  comment?: string;
  subtask?: string;
  /** The words of the chips that were taken back from the subtask. */
  ignored?: string[];
  /** Its timer ran too long to be logged as it stands. */
  timerOverran?: boolean;
  back?: Sheet;
}

export interface QuestionSheet {
  kind: "question";
  title: string;
  hint: string;
  /** What each button does, by its label. A lone one is shown as a warning. */
  answers: Record<string, () => unknown>;
  back?: Sheet;
}

export type Sheet =
  | EditorSheet
  | { kind: "schedule" | "move" | "priority"; todos: Todo[]; anchor?: DOMRect; hint?: string }
  | QuestionSheet
  | { kind: "options"; listId: string; anchor: DOMRect }
  | { kind: "list"; listId?: string }
  | { kind: "share" | "settings" | "copy"; listId: string }
  | { kind: "filter"; saved?: SavedFilter }
  | { kind: "section"; listId: string; name?: string };

export interface Intent {
  tool: string;
  input: {
    changes?: (Change & { id?: string; where?: object })[];
    change?: string;
    was?: Record<string, Record<string, unknown>>;
    [name: string]: unknown;
  };
  patches: Patches;
  /** The optimistic update of lists' sections, by list id. */
  sections?: Record<string, string[]>;
  /** The optimistic update of the user's order in Today. */
  dayOrder?: string[];
  /** What it is about, and what to say once it is saved. */
  subject: string;
  done: string;
  /** What the user typed, to give back if it is refused. */
  typed?: { text: string; editor?: EditorSheet };
  /** The key of the action that this takes back. */
  undoes?: string;
}

export interface Action extends Intent {
  key: string;
  account: string;
  day: string;
  madeAt: number;
  /** A sent action's patches stand until the next sync has brought all that followed from it. */
  status: "waiting" | "sent" | "refused";
  /** On the device, so that closing the page cannot lose it. */
  stored?: boolean;
  failure?: Message;
}

export interface Snapshot extends Overview {
  todos: Todo[];
  cachedLists: string[];
  revisions: Record<string, number>;
  skew: number;
  preferences?: Record<string, boolean>;
  filterResults?: Record<string, string[]>;
}
