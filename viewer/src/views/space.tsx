import { useEffect, useMemo, useState } from "preact/hooks";
import type { Params } from "../api/backend";
import { registerView, type ViewProps } from "../dock/registry";
import { count } from "../format";
import { customColors, theme } from "../state/settings";
import { NO_EVENT, streamOptions } from "../tiles/companions";
import { focusedView, focusOn, marksOf, setMarks, STREAM_KEYS, streamsOf } from "../tiles/focus";
import { lookOf } from "../tiles/paint";
import type { Picture } from "../tiles/picture";
import { spaceNames, usePicture } from "../tiles/tape";
import { TileField } from "../tiles/tile-field";
import { Check, Choice, IconButton } from "../ui/controls";

const SIZES = [2, 3, 4, 6, 8, 12, 16, 24, 32];
const USUAL_SIZE = 8;

function MoreOptions({ picture, params, setParams }: ViewProps & { picture: Picture }) {
  return (
    <div class="toolbar">
      {STREAM_KEYS.slice(1).map((key, index) => (
        <Choice
          label={index ? "Third stream" : "Second stream"}
          hidesLabel
          value={params[key] ?? ""}
          onChange={(name) => setParams({ [key]: name })}
          options={[["", index ? "No third stream" : "No second stream"], ...streamOptions(picture)]}
        />
      ))}
      <Choice
        label="Values"
        value={params.values ?? "shades"}
        options={[
          ["shades", "Shades"],
          ["bars", "Bars"],
        ]}
        onChange={(values) => setParams({ values })}
      />
      <Choice
        label="Enumerations"
        value={params.enums ?? "colors"}
        onChange={(enums) => setParams({ enums })}
        options={[
          ["colors", "Colours"],
          ["patterns", "Patterns"],
          ["monochrome", "Monochrome"],
        ]}
      />
      <Check checked={params.magnifier !== "off"} onChange={(isOn) => setParams({ magnifier: isOn ? "on" : "off" })}>
        Magnifier
      </Check>
    </div>
  );
}

function Space({ picture, params, setParams }: ViewProps & { picture: Picture }) {
  const space = Number(params.space);
  const [showsOptions, setShowsOptions] = useState(false);
  const streams = streamsOf(picture, params);
  const look = useMemo(() => lookOf(picture, streams, params), [picture, params, theme.value, customColors.value]);
  const size = Number(params.size) || USUAL_SIZE;
  const marked = marksOf(space).size;
  const change = (more: Params) => {
    setParams(more);
    focusOn({ ...params, ...more });
  };
  useEffect(() => void (focusedView.peek().space === params.space && focusOn(params)), []);
  return (
    <div class="space" onPointerDown={() => focusOn(params)} onFocusIn={() => focusOn(params)}>
      <div class="toolbar">
        <Choice
          label="Stream"
          hidesLabel
          value={streams[0]?.name ?? ""}
          options={streamOptions(picture)}
          onChange={(stream) => change({ stream })}
        />
        <Choice
          label="Tile size"
          hidesLabel
          value={String(size)}
          options={SIZES.map((each) => [String(each), `${each} px`])}
          onChange={(chosen) => change({ size: chosen })}
        />
        <IconButton
          icon="options"
          label="More options"
          isPressed={showsOptions}
          onClick={() => setShowsOptions(!showsOptions)}
        />
        <span class="spacer" />
        {marked > 0 ? (
          <button onClick={() => setMarks(space, [])}>Clear {count(marked)} marked</button>
        ) : (
          <span class="faint">{picture.driver}</span>
        )}
      </div>
      {showsOptions && <MoreOptions picture={picture} params={params} setParams={change} />}
      <TileField space={space} picture={picture} look={look} size={size} magnifies={params.magnifier !== "off"} />
    </div>
  );
}

function SpaceView(props: ViewProps) {
  const picture = usePicture(Number(props.params.space));
  return picture ? <Space picture={picture} {...props} /> : NO_EVENT;
}

registerView({
  id: "space",
  workspace: "tiles",
  title: ({ space }) => spaceNames.peek()[Number(space)] ?? "Space",
  variants: () => spaceNames.peek().map((_, space) => ({ space: String(space) })),
  Component: SpaceView,
  place: "main",
  order: 1,
});
