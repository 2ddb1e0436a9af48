// What the panels that describe the focused space share.
import type { ComponentChildren } from "preact";
import type { ViewProps } from "../dock/registry";
import { Choice, CopyButton, Meter } from "../ui/controls";
import { focusedSpace, focusedView, streamsOf } from "./focus";
import type { Picture, Stream } from "./picture";
import { usePicture } from "./tape";
import { shownStreams } from "./values";

export const NO_EVENT = <p class="hint">No event has come yet.</p>;

export const streamOptions = (picture: Picture) =>
  shownStreams(picture).map(({ name }): [string, string] => [name, name]);

export function WithFocusedPicture({ children }: { children: (picture: Picture) => ComponentChildren }) {
  const picture = usePicture(focusedSpace.value);
  return picture ? <>{children(picture)}</> : NO_EVENT;
}

/** A panel on one stream: the focused view's first, unless the user chooses another. */
export function WithStream({
  params,
  setParams,
  hint,
  children,
}: ViewProps & { hint: string; children: (picture: Picture, stream: Stream) => ComponentChildren }) {
  return (
    <WithFocusedPicture>
      {(picture) => {
        const chosen = picture.streams.find(({ name }) => name === params.stream);
        const stream = chosen ?? streamsOf(picture, focusedView.value)[0];
        return (
          stream && (
            <>
              <div class="toolbar">
                <strong>{picture.name}</strong>
                <Choice
                  label="Stream"
                  hidesLabel
                  value={chosen?.name ?? ""}
                  onChange={(name) => setParams({ stream: name })}
                  options={[
                    ["", chosen ? "As in the view" : `${stream.name}, as in the view`],
                    ...streamOptions(picture),
                  ]}
                />
                <span class="faint">{hint}</span>
              </div>
              {children(picture, stream)}
            </>
          )
        );
      }}
    </WithFocusedPicture>
  );
}

export interface Reading {
  name: string;
  text: string;
  fraction?: number;
  color?: string;
}

export function Readings({ title, note, readings }: { title: string; note: string; readings: Reading[] }) {
  const asText = () =>
    [title, note.trim(), ...readings.map(({ name, text }) => `${name}: ${text}`)].filter(Boolean).join("\n");
  return (
    <div class="readings">
      <header>
        <strong>{title}</strong>
        <CopyButton text={asText} />
      </header>
      <p class="faint">{note.trim()}</p>
      <table class="plain">
        {readings.map(({ name, text, fraction, color }) => (
          <tr>
            <td class="wide">{name}</td>
            <td class="number">{text}</td>
            <td>{fraction !== undefined && <Meter fraction={fraction} color={color} />}</td>
          </tr>
        ))}
      </table>
    </div>
  );
}
