import { ClassMatrix, type MatrixKind } from "../calls/class-matrix";
import { registerView } from "../dock/registry";

const KIND: MatrixKind = {
  constructions: "on",
  axes: ["Creator", "Created"],
  methodAxes: ["Method", "Constructor"],
  unit: "Constructions",
};

registerView({
  id: "allocations",
  workspace: "heap",
  title: "Allocations",
  Component: (props) => <ClassMatrix kind={KIND} {...props} />,
  place: "main",
  order: 4.9,
  reads: "calls",
  needsServer: true,
});
