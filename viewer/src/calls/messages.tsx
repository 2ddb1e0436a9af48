// What one instance received and sent, and who created it. An entry can be chosen, to light up its instances.
import type { Params } from "../api/backend";
import type { Call } from "../api/questions";
import { count, splitName } from "../format";
import { ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";
import { UNTRACED, useCalls, type CallQuestion } from "./scope";

/** The question whose answer has an entry's instances. */
export type Highlight = CallQuestion;

interface ListProps {
  params: Params;
  chosen?: Highlight;
  onChoose: (highlight?: Highlight) => void;
}

const MOST_ENTRIES = "40";

function Entries({
  title,
  question,
  isSent,
  params,
  chosen,
  onChoose,
}: ListProps & { title: string; question: CallQuestion; isSent?: boolean }) {
  const pending = useCalls(params, { ...question, by: "caller-class,caller-method,class,method", top: MOST_ENTRIES });
  const short = (name?: string | null, method?: string | null) => (name ? `${splitName(name)[1]}.${method}` : UNTRACED);
  const entry = (call: Call) => {
    const highlight: Highlight = {
      ...question,
      "caller-class": call.caller_class ?? undefined,
      "caller-method": call.caller_method ?? undefined,
      class: call.class ?? undefined,
      method: call.method ?? undefined,
      by: isSent ? "id" : "caller-id",
    };
    const isChosen = JSON.stringify(highlight) === JSON.stringify(chosen);
    return (
      <tr class={isChosen ? "picked" : ""}>
        <td class="number">{count(call.count)}</td>
        <td class="wide">
          <button class="name" disabled={!call.caller_class} onClick={() => onChoose(isChosen ? undefined : highlight)}>
            {isSent
              ? `${call.caller_method} → ${short(call.class, call.method)}`
              : `${short(call.caller_class, call.caller_method)} → ${call.method}`}
          </button>
        </td>
      </tr>
    );
  };
  return (
    <section aria-label={title}>
      <h4>{title}</h4>
      <Await pending={pending} what="Counting">
        {({ calls }) =>
          calls.length > 0 ? <table class="plain">{calls.map(entry)}</table> : <p class="faint">None is known.</p>
        }
      </Await>
    </section>
  );
}

export function Messages({ id, name, ...list }: ListProps & { id: string; name?: string }) {
  return (
    <aside class="card messages">
      <h2>
        <ObjectLink id={Number(id)} name={name} />
      </h2>
      <Entries title="Creator" question={{ id, constructions: "on", dump: undefined, change: undefined }} {...list} />
      <Entries title="Received" question={{ id }} {...list} />
      <Entries title="Sent" question={{ "caller-id": id }} isSent {...list} />
    </aside>
  );
}
