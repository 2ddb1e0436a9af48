import { registerView } from "../dock/registry";
import { enumColor, streamColor } from "../tiles/colors";
import { NO_EVENT, Readings } from "../tiles/companions";
import { focusedSpace, focusedTile } from "../tiles/focus";
import { usePicture } from "../tiles/tape";
import { fractionsOf, isEnum, shownStreams, tileName, vacancy, valueText } from "../tiles/values";

function TileProperties() {
  const { space = focusedSpace.value, tile = -1 } = focusedTile.value ?? {};
  const picture = usePicture(space);
  if (!picture) return NO_EVENT;
  if (tile < 0 || tile >= picture.controls.length) {
    return (
      <p class="hint">
        Click a tile, or move with the arrow keys. Drag, Ctrl-click or press Space to mark tiles, and Escape to clear
        the marks.
      </p>
    );
  }
  const readings = (vacancy(picture, tile) ? [] : shownStreams(picture)).map((stream) => ({
    name: stream.name,
    text: valueText(picture, stream, tile),
    fraction: isEnum(stream) ? 1 : fractionsOf(picture, stream)(tile),
    color: isEnum(stream) ? enumColor(stream, stream.values[tile] ?? 0) : streamColor(stream),
  }));
  return (
    <Readings
      title={`${picture.name}: ${tileName(picture, tile)}`}
      note={vacancy(picture, tile) || picture.tile_info}
      readings={readings}
    />
  );
}

registerView({ id: "tile", workspace: "tiles", title: "Tile", Component: TileProperties, place: "side", order: 20 });
