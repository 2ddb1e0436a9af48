import { useEffect } from "preact/hooks";
import { count, duration } from "../format";
import { route, showInUrl } from "../state/route";
import { backend } from "../state/session";
import { Check, IconButton, NumberField } from "../ui/controls";
import { isPlaying, startPlaying, step, stopPlaying } from "./playback";
import { currentEvent, events, goToEvent, isFollowing, position, source } from "./tape";

function jump(index: number | undefined): void {
  stopPlaying();
  goToEvent(index);
}

function stepOnce(direction: 1 | -1): void {
  stopPlaying();
  step(direction);
}

export function Timeline() {
  const total = events.value.length;
  const event = currentEvent.value;
  const shown = isFollowing.value || position.value < 0 ? undefined : String(position.value + 1);
  useEffect(
    () => route.subscribe(({ params }) => void (Number(params.event) >= 1 && goToEvent(Number(params.event) - 1))),
    [],
  );
  useEffect(() => void (total > 0 && showInUrl("tiles", { event: shown })), [shown, total > 0]);
  useEffect(() => stopPlaying, []);
  return (
    <div class="toolbar timeline">
      <span class="buttons">
        <IconButton icon="first" label="First event" disabled={position.value <= 0} onClick={() => jump(0)} />
        <IconButton icon="back" label="Previous event" disabled={position.value <= 0} onClick={() => stepOnce(-1)} />
        {isPlaying.value ? (
          <IconButton icon="pause" label="Stop playing" onClick={stopPlaying} />
        ) : (
          <IconButton icon="play" label="Play" disabled={total < 2} onClick={startPlaying} />
        )}
        <IconButton
          icon="forward"
          label="Next event"
          disabled={position.value >= total - 1}
          onClick={() => stepOnce(1)}
        />
        <IconButton
          icon="last"
          label="Last event"
          disabled={position.value >= total - 1}
          onClick={() => jump(undefined)}
        />
      </span>
      <input
        type="range"
        aria-label="Timeline"
        min={1}
        max={Math.max(1, total)}
        value={position.value + 1}
        disabled={total < 2}
        onInput={(change) => jump(change.currentTarget.valueAsNumber - 1)}
      />
      <label class="field">
        Event
        <NumberField
          label="Event number"
          least={1}
          most={Math.max(1, total)}
          value={position.value + 1}
          onChange={(number) => jump(number - 1)}
        />
        of {count(total)}
      </label>
      <span class="event-name">
        {event && (
          <>
            <strong>{source.value?.event_names?.[event.kind]}</strong>{" "}
            <span class="faint">{duration(event.elapsedMs)} after the last</span>
          </>
        )}
      </span>
      {backend.isReport ? (
        backend.eventsLeftOut > 0 && (
          <span class="faint">{count(backend.eventsLeftOut)} more are left out of this report</span>
        )
      ) : (
        <Check checked={isFollowing.value} onChange={(follows) => jump(follows ? undefined : position.value)}>
          Follow
        </Check>
      )}
    </div>
  );
}
