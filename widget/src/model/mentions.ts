/** Whom a comment names with an @. This repeats the rule of schema/deliveries/mentioned_members.sql. */
import type { Member, Todo } from "./types";

function mentioned(text: string, members: Member[]): string[] {
  const spellings = members.flatMap(({ id, name }) =>
    [name, name.split(" ")[0] ?? ""].map((each) => ({
      id,
      spelling: each.toLowerCase(),
      // The longest name wins, and a whole name beats a first one.
      rank: 2 * each.length + +(each === name),
    })),
  );
  const [, ...pieces] = text.toLowerCase().split(/(?<![a-z0-9])[@＠]/);
  return pieces.flatMap((rest) => {
    const fitting = spellings.filter(
      ({ spelling }) => rest.startsWith(spelling) && !/^[a-z0-9à-ɏа-я]{2}/.test(rest.slice(spelling.length - 1)),
    );
    const best = Math.max(...fitting.map(({ rank }) => rank));
    return fitting.flatMap(({ id, rank }) => (rank === best ? id : []));
  });
}

/** The latest comment is someone else's, and names this member. */
export function awaitsReply({ comments }: Todo, myId: string, members: Member[] = []): boolean {
  const last = comments?.at(-1);
  return !!last && last.author_id !== myId && mentioned(last.text, members).includes(myId);
}
