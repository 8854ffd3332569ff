import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeSheet } from "../../state/store";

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

/** A modal sheet. */
export function Dialog({ kind, label, anchor, onEscape = closeSheet, onClickOutside = closeSheet, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  useLayoutEffect(() => {
    const dialog = element.current;
    if (!dialog) return;
    dialog.showModal();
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
  }, [kind, anchor]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop; its key is Escape
    <dialog
      ref={element}
      tabIndex={-1}
      class={kind}
      aria-label={label}
      onCancel={(event) => {
        event.preventDefault();
        onEscape();
      }}
      // Dragging a text selection out of the sheet also ends in a click on the backdrop.
      onPointerDown={(event) => {
        pressedOutside.current = event.target === event.currentTarget;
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
