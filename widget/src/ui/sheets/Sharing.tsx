/** Who shares a list: members and their roles, invitation links, and leaving. */
import { useRef, useState } from "preact/hooks";
import { dayOf } from "../../model/dates";
import type { List, Member, Role } from "../../model/types";
import { cancelInvitation, invite, leaveList, removeMember, setOwnName, setRole } from "../../state/list-actions";
import { ask, closeSheet, state } from "../../state/store";
import { calendarDay } from "../../text/format";
import { t } from "../../text/language";
import { Button, Icon } from "../Icon";
import { onEnter } from "../keyboard";
import { Toast } from "../Notices";
import { Bar, Dialog } from "./Dialog";
import { useRequest } from "./use-request";

type Attempt = ReturnType<typeof useRequest>["attempt"];

const RoleChoice = ({ label, role, onChange }: { label: string; role: Role; onChange: (role: Role) => void }) => (
  <select aria-label={label} value={role} onChange={(event) => onChange(event.currentTarget.value as Role)}>
    <option value="editor">{t.editor}</option>
    <option value="viewer">{t.viewer}</option>
  </select>
);

function MemberRow({ list, member, attempt }: { list: List; member: Member; attempt: Attempt }) {
  const { id, name, role } = member;
  const change = (to: Role) => attempt(() => setRole(list, id, to), `${id} ${to}`);
  // Undo does not cover membership, so this and leaving ask first.
  const remove = () =>
    ask(t.askRemove(name), t.removeHint, { [`${t.remove} ${name}`]: () => removeMember(list, member) });
  return (
    <li class="member">
      <span class="avatar" aria-hidden>
        {[...name][0]?.toUpperCase()}
      </span>
      <bdi>{id === state.me.id ? t.you : name}</bdi>
      {list.role === "owner" && role !== "owner" ? (
        <>
          <RoleChoice label={t.roleOf(name)} role={role} onChange={change} />
          <Button kind="bare" icon="close" label={`${t.remove} ${name}`} onClick={remove} />
        </>
      ) : (
        <small>{t[role]}</small>
      )}
    </li>
  );
}

function NewLink({ link }: { link: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy() {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setCopied(true);
    } catch {
      // A chat's frame may not use the clipboard, but may copy what is selected in it.
      setCopied(document.execCommand("copy"));
    }
  }
  return (
    <>
      <div class="member">
        <input
          ref={field}
          readOnly
          aria-label={t.link}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Button label={copied ? t.copied : t.copy} onClick={copy} />
      </div>
      <p class="hint">{t.linkHint}</p>
    </>
  );
}

function Inviting({ list, attempt }: { list: List; attempt: Attempt }) {
  const [role, chooseRole] = useState<Role>("editor");
  const [name, setName] = useState("");
  const [made, setMade] = useState<{ link: string; id?: string }>();
  const nameless = !state.me.has_name;
  const { invitations = [] } = list;
  async function makeLink() {
    if (nameless && !name.trim()) return;
    if (nameless) await setOwnName(name.trim());
    const link = (await invite(list, role)) ?? "";
    const now = state.lists.find(({ id }) => id === list.id)?.invitations;
    setMade({ link, id: now?.find(({ id }) => !invitations.some((old) => old.id === id))?.id });
  }
  // A link that has been used or cancelled is no longer offered.
  const fresh = made && (!made.id || invitations.some(({ id }) => id === made.id)) && made.link;
  return (
    <>
      <h3>{t.invite}</h3>
      <div class="group">
        {nameless && (
          <>
            <div class="member">
              <input
                dir="auto"
                aria-label={t.yourName}
                placeholder={t.yourName}
                value={name}
                onInput={(event) => setName(event.currentTarget.value)}
                onKeyDown={onEnter(() => attempt(makeLink))}
              />
            </div>
            <p class="hint">{t.yourNameHint}</p>
          </>
        )}
        <div class="member inviting">
          <RoleChoice label={t.invite} role={role} onChange={chooseRole} />
          <Button
            icon="link"
            label={t.makeLink}
            disabled={nameless && !name.trim()}
            onClick={() => attempt(makeLink)}
          />
        </div>
        {fresh && <NewLink key={fresh} link={fresh} />}
      </div>
      {invitations.length > 0 && <h3>{t.unusedLinks}</h3>}
      {invitations.length > 0 && (
        <ul class="group" aria-label={t.unusedLinks}>
          {invitations.map(({ id, role, expires }) => (
            <li key={id} class="member">
              <Icon name="link" />
              <span>
                {t[role]} <small>{t.expires(calendarDay(dayOf(expires)))}</small>
              </span>
              <Button label={t.cancelLink} onClick={() => attempt(() => cancelInvitation(list, id), id)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Sharing({ list }: { list: List }) {
  const { attempt, problem } = useRequest();
  const members: Member[] = list.members.length ? list.members : [{ ...state.me, role: list.role }];
  const leave = () => ask(t.askLeave, t.leaveHint, { [t.leave]: () => leaveList(list) });
  return (
    <Dialog kind="panel" label={t.share}>
      <Bar title={list.name}>
        {null}
        <Button label={t.done} onClick={closeSheet} />
      </Bar>
      <div class="form">
        {problem}
        <h3>{t.members}</h3>
        <ul class="group" aria-label={t.members}>
          {members.map((member) => (
            <MemberRow key={member.id} list={list} member={member} attempt={attempt} />
          ))}
        </ul>
        {list.role === "owner" ? (
          <Inviting list={list} attempt={attempt} />
        ) : (
          <Button kind="danger" icon="leave" label={t.leave} onClick={leave} />
        )}
      </div>
      <Toast />
    </Dialog>
  );
}
