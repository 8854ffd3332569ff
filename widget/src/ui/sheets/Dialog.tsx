import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeSheet, state } from "../../state/store";

const GAP = 8;

interface Props {
  kind: "editor" | "menu" | "prompt" | "panel";
  label: string;
  /** On a wide screen, opens next to this. */
  anchor?: DOMRect;
  onEscape?: () => void;
  onClickOutside?: () => void;
  children: ComponentChildren;
}

/** What can be used beside the editor's pane without ending the edit. */
const LEAVES_PANE_OPEN = "dialog, .check, .add, .fold, .strip";

/** A modal sheet. On a wide screen the editor is a pane beside the list instead, and the list stays in use. */
export function Dialog({ kind, label, anchor, onEscape = closeSheet, onClickOutside = closeSheet, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  const isPane = kind === "editor" && state.width === "wide";
  useLayoutEffect(() => {
    if (!isPane) return;
    const listening = new AbortController();
    const { signal } = listening;
    function onClick(event: MouseEvent) {
      if (event.detail && !pressedOutside.current) return;
      if ((event.target as Element).closest(LEAVES_PANE_OPEN)) return;
      onClickOutside();
      // The edit could not end: a field is wrong, or a question is open.
      if (state.sheet) event.stopPropagation();
    }
    function onPress({ target }: Event) {
      pressedOutside.current = !element.current?.contains(target as Node);
    }
    addEventListener("pointerdown", onPress, { signal, capture: true });
    addEventListener("click", onClick, { signal, capture: true });
    addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && onEscape(), { signal });
    return () => listening.abort();
  });
  useLayoutEffect(() => {
    const dialog = element.current;
    if (!dialog) return;
    if (isPane) dialog.show();
    else dialog.showModal();
    // Browsers ignore `autofocus` in a sandboxed frame.
    if (kind === "prompt") dialog.querySelector("input")?.focus();
    if (kind === "editor") dialog.focus();
    if (anchor) {
      const top = Math.min(anchor.bottom, innerHeight - dialog.offsetHeight - GAP);
      dialog.style.setProperty(
        "--at",
        `${Math.max(top, GAP)}px auto auto ${Math.max(anchor.right - dialog.offsetWidth, GAP)}px`,
      );
    }
    return () => dialog.close();
  }, [kind, anchor, isPane]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop; its key is Escape
    <dialog
      ref={element}
      tabIndex={-1}
      class={isPane ? "pane" : kind}
      aria-label={label}
      onCancel={(event) => {
        event.preventDefault();
        onEscape();
      }}
      // Dragging a text selection out of the sheet also ends in a click on the backdrop.
      onPointerDown={(event) => {
        pressedOutside.current = !isPane && event.target === event.currentTarget;
      }}
      onClick={(event) => pressedOutside.current && event.target === event.currentTarget && onClickOutside()}
    >
      <div class="sheet">{children}</div>
    </dialog>
  );
}

export const Bar = ({ title, children }: { title: string; children: [ComponentChildren, ComponentChildren] }) => (
  <div class="bar">
    {children[0] || <span />}
    <h2 dir="auto">{title}</h2>
    {children[1]}
  </div>
);
