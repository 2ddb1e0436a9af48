import { useLayoutEffect, useRef } from "preact/hooks";
import { registerView } from "../dock/registry";
import { count } from "../format";
import { WithFocusedPicture } from "../tiles/companions";
import { focusedView, streamsOf } from "../tiles/focus";
import { lookOf, paintTile, Surface, type Look } from "../tiles/paint";
import { Control, Presentation, type Picture, type Stream } from "../tiles/picture";
import { isEnum } from "../tiles/values";

const SIZE = 16;
const STEPS = [0, 0.25, 0.5, 0.75, 1];

interface Sample {
  text: string;
  value?: number;
  control?: number;
  isMarked?: boolean;
}

function Swatch({ look, isMarked }: { look: Look; isMarked?: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const surface = new Surface(SIZE + 6, SIZE + 4, look.parts.Background);
    paintTile(surface, look, 0, 3, 2, SIZE, isMarked);
    surface.showOn(canvas.current);
  });
  return <canvas ref={canvas} />;
}

/** Each is drawn as a real tile, in a picture of its own. */
function Samples({ picture, stream, samples }: { picture: Picture; stream: Stream; samples: Sample[] }) {
  return (
    <ul class="legend">
      {samples.map(({ text, value = stream.min, control = Control.Used, isMarked }) => {
        const alone = { ...stream, values: Int32Array.of(value) };
        const look = lookOf({ ...picture, streams: [], controls: Uint8Array.of(control) }, [alone], focusedView.value);
        return (
          <li>
            <Swatch look={look} isMarked={isMarked} />
            {text}
          </li>
        );
      })}
    </ul>
  );
}

function StreamLegend({ picture, stream }: { picture: Picture; stream: Stream }) {
  if (isEnum(stream))
    return (
      <Samples picture={picture} stream={stream} samples={stream.enum_names.map((text, value) => ({ text, value }))} />
    );
  const maxima = stream.presentation === Presentation.PercentVar ? picture.streams[stream.max_stream] : undefined;
  const scaled = maxima ? { ...stream, min: 0, max: 100 } : stream;
  const usual = maxima?.name.startsWith("Full shade") ? maxima.summary[0] : undefined;
  const samples = STEPS.map((step) => {
    const value = Math.round(scaled.min + step * (scaled.max - scaled.min));
    return {
      value,
      text:
        usual !== undefined
          ? `${count(step * usual)}${step === 1 ? " or more" : ""}`
          : maxima
            ? `${value}%`
            : count(value),
    };
  });
  return <Samples picture={picture} stream={scaled} samples={samples} />;
}

function Legend() {
  return (
    <WithFocusedPicture>
      {(picture) => {
        const streams = streamsOf(picture, focusedView.value);
        const plain = streams[0] && {
          ...streams[0],
          presentation: Presentation.Plain,
          outlines_zero: false,
          min: 0,
          max: 2,
        };
        const signs: Sample[] = [
          { text: picture.unused_label || "Unused", control: Control.Unused },
          { text: "Separator before it", control: Control.Used | Control.Separator },
          { text: "Linked to the next", control: Control.Used | Control.Link },
          { text: "Above the range", value: 3 },
          { text: "Below the range", value: -1 },
          { text: "Marked", isMarked: true },
        ];
        return (
          <div class="readings">
            {streams.map((stream) => (
              <>
                <h4>{stream.name}</h4>
                <StreamLegend picture={picture} stream={stream} />
              </>
            ))}
            <h4>Signs</h4>
            {plain && <Samples picture={picture} stream={plain} samples={signs} />}
          </div>
        );
      }}
    </WithFocusedPicture>
  );
}

registerView({ id: "legend", workspace: "tiles", title: "Legend", Component: Legend, place: "side-bottom", order: 23 });
