import { registerView } from "../dock/registry";
import { count, duration } from "../format";
import { changeFilter, filters, resetFilters } from "../tiles/playback";
import { currentEvent, events, isConnected, position, source } from "../tiles/tape";
import { NumberField } from "../ui/controls";

const MOST_DELAY_MS = 10_000;
const MOST_PERIOD = 1000;

function Events() {
  const now = currentEvent.value;
  const past = events.value.slice(0, position.value + 1);
  const total = (timer: "elapsedMs" | "compensationMs") => duration(past.reduce((sum, event) => sum + event[timer], 0));
  return (
    <>
      <div class="toolbar">
        {now && (
          <span>
            Elapsed <b>{duration(now.elapsedMs)}</b>, of which gathering <b>{duration(now.compensationMs)}</b>. In all{" "}
            <b>{total("elapsedMs")}</b> and <b>{total("compensationMs")}</b>.
          </span>
        )}
        <span class="spacer" />
        <span class="faint">The filters apply to {isConnected.value ? "the program" : "playing and stepping"}.</span>
        <button onClick={resetFilters}>Reset the filters</button>
      </div>
      <div class="readings">
        <table class="plain filters">
          <tr>
            <th>Event</th>
            <th class="number">Count</th>
            <th>Enabled</th>
            <th>Delay, ms</th>
            <th>Pause</th>
            <th>Period</th>
          </tr>
          {filters.value.map((filter, kind) => {
            const name = source.value?.event_names?.[kind] ?? "";
            return (
              <tr class={now?.kind === kind ? "picked" : ""}>
                <td>{name}</td>
                <td class="number">{count(now?.counts[kind] ?? 0)}</td>
                <td>
                  <input
                    type="checkbox"
                    aria-label={`${name} enabled`}
                    checked={filter.enabled}
                    onChange={(event) => changeFilter(kind, { enabled: event.currentTarget.checked })}
                  />
                </td>
                <td>
                  <NumberField
                    label={`${name} delay`}
                    value={filter.delay_ms}
                    least={0}
                    most={MOST_DELAY_MS}
                    onChange={(delay_ms) => changeFilter(kind, { delay_ms })}
                  />
                </td>
                <td>
                  <input
                    type="checkbox"
                    aria-label={`${name} pause`}
                    checked={filter.pause}
                    onChange={(event) => changeFilter(kind, { pause: event.currentTarget.checked })}
                  />
                </td>
                <td>
                  <NumberField
                    label={`${name} period`}
                    value={filter.period}
                    least={1}
                    most={MOST_PERIOD}
                    onChange={(period) => changeFilter(kind, { period })}
                  />
                </td>
              </tr>
            );
          })}
        </table>
      </div>
    </>
  );
}

registerView({ id: "events", workspace: "tiles", title: "Events", Component: Events, place: "bottom", order: 13 });
