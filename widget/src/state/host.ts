/** What the widget needs of the place where it runs: a chat (hosts/chat.ts), or the page at /app (hosts/page/). */
import type { Action, Snapshot } from "./types";

export interface Result {
  isError?: boolean;
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  _meta?: Record<string, unknown>;
}

/** Storage that outlives the page. */
export interface Device {
  readActions(): Promise<Action[]>;
  saveAction(action: Action): Promise<void>;
  dropAction(key: string): Promise<void>;
  /** The snapshot holds the effect of these actions, so they go in the same step. */
  saveSnapshot(snapshot: Snapshot, settled: string[]): Promise<void>;
  /** Runs this while no other tab does. */
  withLock(work: () => Promise<void>): Promise<void>;
}

export interface Host {
  /** Rejects if no answer came. */
  call(name: string, input: object): Promise<Result>;
  /** Whether the user can see the widget. */
  isVisible(): boolean;
  /** False if the host has no fullscreen. */
  goFullscreen?(): Promise<boolean>;
  /** For a frame that may not open links by itself. */
  openLink?(url: string): void;
  tellModel?(text: string): void;
  device?: Device;
  /** The account page's address, and an element of the page's to show beside the link to it. */
  account?: { url: string; extras: HTMLElement };
}

export let host: Host;

export function setHost(given: Host) {
  host = given;
}
