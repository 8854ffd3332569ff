/** A view's groups. Only the rows near the screen exist, so a list of thousands costs what a short one does. */
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Group } from "../model/outline";
import { loadMore } from "../state/queries";
import {
  canWrite,
  daysWithLaterDates,
  isBoard,
  isFolded,
  isInDayOrder,
  listsLaterDates,
  shownGroups,
} from "../state/selectors";
import { state, update } from "../state/store";
import { sync } from "../state/sync";
import { t } from "../text/language";
import { LaterDates } from "./Calendar";
import { GroupTitle, hasOverdue } from "./GroupTitle";
import { Button } from "./Icon";
import { Placeholder } from "./Notices";
import { Row } from "./Row";

const USUAL_ROW_HEIGHT = 50;

/** Calls back whenever the element comes near the scrolled area, or leaves it. */
function useIntersection(onChange: (near: boolean, height: number) => void, key?: unknown) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const target = element.current;
    if (!target) return;
    const observer = new IntersectionObserver(
      (entries) => onChange(!!entries.at(-1)?.isIntersecting, target.getBoundingClientRect().height),
      { root: target.closest(".scroller"), rootMargin: "800px" },
    );
    observer.observe(target);
    return () => observer.disconnect();
  }, [key]);
  return element;
}

interface BlockProps {
  first: boolean;
  /** Drawn wherever it is. */
  needed: boolean;
  rows: number;
  draw: () => ComponentChildren;
}

/** Far from the screen, an empty box of the height that its rows had. */
function Block({ first, needed, rows, draw }: BlockProps) {
  const [height, setHeight] = useState(first ? undefined : rows * USUAL_ROW_HEIGHT);
  const element = useIntersection((near, measured) => setHeight(near ? undefined : measured));
  const drawn = needed || height === undefined;
  return (
    <div ref={element} style={drawn ? "" : `height: ${height}px`}>
      {drawn && draw()}
    </div>
  );
}

export function NextPage({ after }: { after: unknown }) {
  // Asks again after any refresh, which may have overtaken the last request.
  const element = useIntersection((near) => near && loadMore(), after);
  return (
    <div ref={element} class="skeleton" role="progressbar" aria-label={t.loading}>
      <i />
    </div>
  );
}

/** A browser lets a touch's moves be cancelled only where a listener stood when the touch began. */
const mayCancelTouches = () => {};

function blocksOf(groups: Group[]) {
  const { listing, reveal, today } = state;
  const { view } = listing;
  const obvious = groups.length === 1 ? (view.view === "today" ? "today" : "undated") : "";
  const laterDays = daysWithLaterDates();
  // The first block is drawn at once, and a calendar leaves room for fewer rows.
  const blockRows = view.day ? 10 : 20;
  const blocks = [];
  let rowsAbove = 0;
  for (const group of groups) {
    const { kind, name } = group;
    const lines = isFolded(group) ? [] : group.lines;
    const isObvious = kind === "period" && name === obvious && !hasOverdue(group);
    const knownDay = kind === "period" && name === "today" ? today : view.view === "upcoming" ? name : view.day;
    const revealed = reveal ? lines.findIndex((line) => line.todo.id === reveal.id) : -1;
    for (let start = 0; start < Math.max(lines.length, 1); start += blockRows) {
      const rows = Math.min(blockRows, lines.length - start);
      const draw = () => (
        <>
          {start === 0 && !isObvious && <GroupTitle {...group} />}
          {start === 0 && group === groups[0] && isInDayOrder() && <div data-section="" />}
          <ul>
            {lines.slice(start, start + rows).map(({ todo, depth }) => (
              <Row key={todo.id} todo={todo} depth={depth} view={view} knownDay={knownDay} />
            ))}
          </ul>
          {start + rows === lines.length && laterDays.includes(name) && <LaterDates day={name} />}
        </>
      );
      const needed = revealed >= start && revealed < start + rows;
      blocks.push(
        <Block
          key={`${kind} ${name} ${start}`}
          first={rowsAbove < blockRows}
          needed={needed}
          rows={rows}
          draw={draw}
        />,
      );
      rowsAbove += rows;
    }
  }
  return blocks;
}

/** Sections side by side. Todos without one have a column only while there are any. */
const Board = ({ groups }: { groups: Group[] }) => (
  <div class="board">
    {groups
      .filter((group) => group.name || group.lines.length)
      .map((group) => (
        <div key={`${group.kind} ${group.name}`} class={isFolded(group) ? "column slim" : "column"}>
          {blocksOf([group])}
        </div>
      ))}
    {canWrite(state.listing.view.list_id) && (
      <Button
        icon="add"
        label={t.addSection}
        onClick={() => update({ sheet: { kind: "section", listId: state.listing.view.list_id ?? "" } })}
      />
    )}
  </div>
);

export function TodoList({ above, below }: { above?: ComponentChildren; below?: ComponentChildren }) {
  const { listing, failure, reveal, connection } = state;
  const scroller = useRef<HTMLDivElement>(null);
  // What the device has shows at once, while the server is asked for the rest.
  const groups = failure ? [] : shownGroups();
  const filled = groups.some((group) => group.lines.length || group.name);
  // Brings the later dates of repeats.
  useEffect(() => void (listsLaterDates() && sync()), []);
  useLayoutEffect(() => {
    const show = () =>
      scroller.current
        ?.querySelector(`[data-id="${reveal?.id}"]`)
        ?.scrollIntoView({ block: "nearest", inline: "nearest" });
    show();
    // The blocks around it take their real height once they are near.
    const timer = reveal && setTimeout(show, 120);
    return () => clearTimeout(timer);
  }, [reveal]);
  return (
    <div ref={scroller} class="scroller" onTouchMove={mayCancelTouches}>
      {above}
      {filled && (isBoard() ? <Board groups={groups} /> : blocksOf(groups))}
      {below}
      {listing.cursor && !failure && connection === "online" ? (
        <NextPage after={listing.found} />
      ) : (
        !filled && <Placeholder />
      )}
      <p id="move-hint" hidden>
        {t.moveHint}
      </p>
    </div>
  );
}
