import { ClassMatrix, type MatrixKind } from "../calls/class-matrix";
import { registerView } from "../dock/registry";

const KIND: MatrixKind = { axes: ["Caller", "Callee"], methodAxes: ["Calling method", "Called method"], unit: "Calls" };

registerView({
  id: "call-matrix",
  workspace: "heap",
  title: "Call matrix",
  Component: (props) => <ClassMatrix kind={KIND} {...props} />,
  place: "main",
  order: 4.7,
  reads: "calls",
  needsServer: true,
});
