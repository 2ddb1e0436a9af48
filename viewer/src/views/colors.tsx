import { registerView } from "../dock/registry";
import {
  enumColor,
  enumKey,
  partColor,
  partKey,
  PARTS,
  resetColors,
  setColor,
  streamColor,
  streamKey,
  type Part,
} from "../tiles/colors";
import { WithFocusedPicture } from "../tiles/companions";
import { isEnum, shownStreams } from "../tiles/values";

function ColorField({ label, name, color }: { label: string; name: string; color: string }) {
  return (
    <li>
      <label class="field">
        <input type="color" value={color} onInput={(event) => setColor(name, event.currentTarget.value)} />
        {label}
      </label>
    </li>
  );
}

function Colors() {
  return (
    <div class="readings">
      <header>
        <strong>Colours</strong>
        <button onClick={resetColors}>Reset the colours</button>
      </header>
      <h4>Streams</h4>
      <WithFocusedPicture>
        {(picture) => (
          <ul class="legend">
            {shownStreams(picture).map((stream) =>
              isEnum(stream) ? (
                stream.enum_names.map((name, value) => (
                  <ColorField
                    label={`${stream.name}: ${name}`}
                    name={enumKey(stream, value)}
                    color={enumColor(stream, value)}
                  />
                ))
              ) : (
                <ColorField label={stream.name} name={streamKey(stream)} color={streamColor(stream)} />
              ),
            )}
          </ul>
        )}
      </WithFocusedPicture>
      <h4>Interface, in this theme</h4>
      <ul class="legend">
        {(Object.keys(PARTS) as Part[]).map((part) => (
          <ColorField label={part} name={partKey(part)} color={partColor(part)} />
        ))}
      </ul>
    </div>
  );
}

registerView({
  id: "colors",
  workspace: "tiles",
  title: "Display",
  Component: Colors,
  place: "side-bottom",
  order: 24,
});
