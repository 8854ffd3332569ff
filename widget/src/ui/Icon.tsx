import type { ComponentChildren } from "preact";

const CIRCLE = "M12 3a9 9 0 100 18 9 9 0 000-18";
const CALENDAR = "M6 5h12a2 2 0 012 2v11a2 2 0 01-2 2H6a2 2 0 01-2-2V7a2 2 0 012-2M4 10h16M8 3v4m8-4v4";

const PATHS = {
  today:
    "M12 8a4 4 0 100 8 4 4 0 000-8m0-5v2m0 14v2M3 12h2m14 0h2M5.6 5.6 7 7m10 10 1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4",
  upcoming: CALENDAR,
  all: "m12 4 9 5-9 5-9-5zM3 14l9 5 9-5",
  completed: `${CIRCLE}m-4 9.5 3 3 5-6`,
  trashed: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  inbox: "M3 13l3-8h12l3 8v6H3zm0 0h5l1 3h6l1-3h5",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  shared: "M9 5a3 3 0 100 6 3 3 0 000-6M3 19c0-6 12-6 12 0m1-14c3 1 3 5 0 6m2 4c2 1 3 2 3 4",
  archive: "M3 5h18v4H3zm2 4v10h14V9m-9 4h4",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14m5 12 5 5",
  check: "m6 12.5 4 4 8-9",
  add: "M12 5v14M5 12h14",
  close: "m7 7 10 10M17 7 7 17",
  more: "M5 12h.5m6.3 0h.5m6.3 0h.5",
  expand: "M14 4h6v6M4 14v6h6M20 4l-6 6M4 20l6-6",
  repeat: "m17 3 3 3-3 3m3-3H8a4 4 0 00-4 4v1m3 10-3-3 3-3m-3 3h12a4 4 0 004-4v-1",
  priority: "M6 21V4h13l-3 4.5 3 4.5H6",
  deadline: `${CIRCLE}m0 5v5m0 3v.2`,
  time: `${CIRCLE}m0 4v5l3 2`,
  start: "M7 5v14l12-7z",
  remind: "M4 17h16l-2-3v-4a6 6 0 00-12 0v4zm6 4h4",
  minutes: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18",
  notes: "M5 7h14M5 12h14M5 17h8",
  subtasks: "M6 4v8a3 3 0 003 3h10m-4-4 4 4-4 4",
  tags: "M10 4 8 20m8-16-2 16M5 9h15M4 15h15",
  assignee: "M12 4a4 4 0 100 8 4 4 0 000-8M5 20c0-6 14-6 14 0",
  restore: "M8 5 4 9l4 4M4 9h10a5 5 0 010 10h-3",
  tomorrow: "M3 18h18M7 18a5 5 0 0110 0M12 6v3M5 10l2 2m12-2-2 2",
  next: "m6 6 6 6-6 6m7-12 6 6-6 6",
  activity: "M3 12h4l3-8 4 16 3-8h4",
  assistant: "m11 4 2 6 6 2-6 2-2 6-2-6-6-2 6-2zm8-1v4m-2-2h4",
  blocked: "M6 11h12v9H6zm2.5 0V8a3.5 3.5 0 017 0v3",
  comment: "M4 5h16v11h-9l-4 4v-4H4z",
  streak: "M12 3c1 4 6 6 6 12a6 6 0 01-12 0c0-2 1-4 2-5 1 2 2 2 2 2 1-3 0-6 2-9",
  section: "M4 5h16M4 19h16M5 9h14v6H5z",
  someday: "M20 14A8 8 0 1110 4a7 7 0 0010 10",
  rotate: "M4 8h15l-3-3m4 11H5l3 3",
  edit: "m4 20 1-4L16 5l3 3L8 19z",
  link: "m10 14 4-4m-3-3 2-2a4 4 0 016 6l-2 2M7 11l-2 2a4 4 0 006 6l2-2",
  leave: "M10 4H5v16h5m5-12 4 4-4 4m4-4H9",
  menu: "M4 7h16M4 12h16M4 17h16",
  account: `${CIRCLE}m0 4a3 3 0 100 6 3 3 0 000-6M6 18.5c2-3.5 10-3.5 12 0`,
  select: "M4 4h16v16H4zm4 8.5 3 3 5-6",
  share: "M10 4a4 4 0 100 8 4 4 0 000-8M3 20c0-6 14-6 14 0m2-13v6m-3-3h6",
  up: "M12 19V5m-6 6 6-6 6 6",
  calendar: `${CALENDAR}M8 14h.2m3.7 0h.2m3.7 0h.2M8 17h.2m3.7 0h.2`,
  report: "M4 20h16M7 16v-5m5 5V5m5 11V9",
  filter: "M4 5h16l-6 8v6l-4-2v-4z",
  folder: "M3 6h6l2 2h10v11H3z",
  timer: "M12 6a7.5 7.5 0 100 15 7.5 7.5 0 000-15m0 4v4M9 3h6",
  hold: "M9 5v14m6-14v14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  left: "m14 6-6 6 6 6",
  right: "m10 6 6 6-6 6",
  offline: "M7 18a4 4 0 010-8 6 6 0 0111 1 3.5 3.5 0 010 7zM4 4l16 17",
};

export type IconName = keyof typeof PATHS;

/** Decoration, unless it has a `label`. */
export const Icon = ({ name, label }: { name: IconName; label?: string }) => (
  <svg class={`icon i-${name}`} viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
    <path d={PATHS[name]} />
  </svg>
);

export const keepFocus = (event: Event) => event.preventDefault();

interface ButtonProps {
  label: string;
  onClick: (event: MouseEvent & { currentTarget: HTMLElement }) => void;
  icon?: IconName;
  /** With "bare", only the icon shows. */
  kind?: string;
  disabled?: boolean;
  /** Small words at its end. */
  hint?: string;
  /** Pressing it leaves the focus, and so a phone's keyboard, with the field. */
  keepsFocus?: boolean;
  "aria-describedby"?: string;
  "aria-current"?: boolean;
}

export function Button({ label, icon, kind = "", hint, keepsFocus, ...rest }: ButtonProps) {
  const name = kind.includes("bare") ? label : undefined;
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-label={name}
      title={name}
      onMouseDown={keepsFocus ? keepFocus : undefined}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {!name && <span dir="auto">{label}</span>}
      {hint && <small>{hint}</small>}
    </button>
  );
}

/** One of a few ways to show the same thing. */
export const Segments = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <fieldset class="segments" aria-label={label}>
    {children}
  </fieldset>
);
