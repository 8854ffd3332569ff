import { state, update } from "../../state/store";
import type { QuestionSheet } from "../../state/types";
import { t } from "../../text/language";
import { Button } from "../Icon";
import { Dialog } from "./Dialog";
import { useRequest } from "./use-request";

export function Question({ sheet }: { sheet: QuestionSheet }) {
  const { title, hint, answers } = sheet;
  const { attempt, problem } = useRequest();
  const back = () => state.sheet === sheet && update({ sheet: sheet.back });
  const answer = (act: () => unknown) => () => attempt(() => Promise.resolve(act()).then(back));
  return (
    <Dialog kind="prompt" label={title} onEscape={back} onClickOutside={back}>
      <div class="question">
        <h2>{title}</h2>
        <p>{hint}</p>
        {problem}
        {Object.entries(answers).map(([label, act], _, all) => (
          <Button key={label} kind={all.length > 1 ? "" : "danger"} label={label} onClick={answer(act)} />
        ))}
        <Button kind="plain" label={t.cancel} onClick={back} />
      </div>
    </Dialog>
  );
}
