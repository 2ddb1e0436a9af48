import { useMemo } from "preact/hooks";
import { registerView, type ViewProps } from "../dock/registry";
import { streamColor } from "../tiles/colors";
import { WithStream } from "../tiles/companions";
import { focusedSpace, focusedTile, marksOf } from "../tiles/focus";
import type { Picture, Stream } from "../tiles/picture";
import { fractionsOf, isEnum, vacancy, valueText } from "../tiles/values";
import { Meter } from "../ui/controls";
import { Table, type Column } from "../ui/table";

function TileTable({ picture, stream, params, setParams }: ViewProps & { picture: Picture; stream: Stream }) {
  const space = focusedSpace.value;
  const rows = useMemo(() => [...picture.controls.keys()], [picture, stream]);
  const fractionOf = fractionsOf(picture, stream);
  const marks = marksOf(space);
  const focus = focusedTile.value;
  const columns: Column<number>[] = [
    { title: "Tile", width: 80, key: (tile) => tile, cell: String },
    { title: "Name", key: (tile) => picture.tile_names[tile] ?? "", cell: (tile) => picture.tile_names[tile] },
    {
      title: "Value",
      width: 220,
      key: (tile) => stream.values[tile] ?? 0,
      cell: (tile) => vacancy(picture, tile) || valueText(picture, stream, tile),
    },
    {
      title: "",
      width: 90,
      cell: (tile) =>
        !isEnum(stream) && !vacancy(picture, tile) && <Meter fraction={fractionOf(tile)} color={streamColor(stream)} />,
    },
    { title: "Marked", width: 80, key: (tile) => Number(marks.has(tile)), cell: (tile) => marks.has(tile) && "yes" },
  ];
  return (
    <Table
      rows={rows}
      columns={columns}
      sort={params.sort}
      onSort={(sort) => setParams({ sort })}
      onPick={(tile) => (focusedTile.value = { space, tile })}
      isPicked={(tile) => focus?.space === space && focus.tile === tile}
    />
  );
}

function TableView(props: ViewProps) {
  return (
    <WithStream {...props} hint="Click a row to go to its tile.">
      {(picture, stream) => <TileTable picture={picture} stream={stream} {...props} />}
    </WithStream>
  );
}

registerView({ id: "table", workspace: "tiles", title: "Table", Component: TableView, place: "bottom", order: 12 });
