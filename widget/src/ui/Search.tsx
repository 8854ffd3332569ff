import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { View } from "../model/types";
import { openView } from "../state/queries";
import { state, update } from "../state/store";
import { t } from "../text/language";
import { Icon } from "./Icon";

const PAUSE_MS = 200;

/** Searches open and completed todos as the user types. Emptying it goes back to where they were. */
export function Search() {
  const { view } = state.listing;
  const [text, setText] = useState(view.query ?? "");
  const asked = useRef("");
  const timer = useRef(0);
  const origin = useRef<View>({});
  if (!view.query) origin.current = view;
  useLayoutEffect(() => {
    if (view.query && view.query === asked.current) return;
    clearTimeout(timer.current);
    // Another view was opened, or Back came to an earlier search.
    asked.current = "";
    setText(view.query ?? "");
  }, [view]);

  function onInput(event: Event & { currentTarget: HTMLInputElement; isComposing?: boolean }) {
    const query = event.currentTarget.value.trim();
    setText(event.currentTarget.value);
    clearTimeout(timer.current);
    if (event.isComposing || query === (state.listing.view.query ?? "")) return;
    timer.current = setTimeout(() => {
      asked.current = query;
      openView(query ? { query, status: "all" } : origin.current);
      update({ searching: true });
    }, PAUSE_MS);
  }

  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        dir="auto"
        aria-label={t.search}
        placeholder={t.search}
        value={text}
        onInput={onInput}
        onCompositionEnd={onInput}
      />
    </label>
  );
}
