import { registerView } from "../dock/registry";
import { count, percent } from "../format";
import { enumColor, streamColor } from "../tiles/colors";
import { Readings, WithFocusedPicture, type Reading } from "../tiles/companions";
import type { Stream } from "../tiles/picture";
import { isEnum, shownStreams } from "../tiles/values";

function readingsOf(stream: Stream): Reading[] {
  const { name, summary } = stream;
  if (isEnum(stream)) {
    const tiles = summary.reduce((sum, each) => sum + each, 0);
    return summary.map((each, value) => ({
      name: `${name}: ${stream.enum_names[value] ?? value}`,
      text: count(each),
      fraction: each / tiles,
      color: enumColor(stream, value),
    }));
  }
  const [part, whole] = summary;
  if (part === undefined) return [];
  const text = `${count(part)}${stream.suffix}`;
  return [
    whole === undefined
      ? { name, text }
      : { name, text: `${text} (${percent(part, whole)})`, fraction: part / whole, color: streamColor(stream) },
  ];
}

function Summary() {
  return (
    <WithFocusedPicture>
      {(picture) => (
        <Readings title={picture.name} note={picture.info} readings={shownStreams(picture).flatMap(readingsOf)} />
      )}
    </WithFocusedPicture>
  );
}

registerView({
  id: "summary",
  workspace: "tiles",
  title: "Summary",
  Component: Summary,
  place: "side-bottom",
  order: 22,
});
