import { useState } from "preact/hooks";
import type { StackFrame, Thread } from "../api/questions";
import { registerView, type ViewProps } from "../dock/registry";
import { count, counted, size } from "../format";
import { ObjectRow } from "../inspector/inspector";
import { More, TreeHeading, TreeRow } from "../inspector/tree";
import { useAnalysis } from "../state/use-analysis";
import { DumpChoice, TextField } from "../ui/controls";
import { Link, Name, ObjectLink } from "../ui/names";
import { Await } from "../ui/notice";

const ROWS = 100;

function frameText({ class: type, method, file, line }: StackFrame): string {
  return method ? `${type}.${method}(${file}${line ? `:${line}` : ""})` : "(a frame that is not known)";
}

function Frame({ frame, dump }: { frame: StackFrame; dump: string }) {
  const own = frame.locals.filter(({ is_shared }) => !is_shared).reduce((sum, local) => sum + local.retained_bytes, 0);
  const [isOpen, setOpen] = useState(own >= 2 ** 20);
  return (
    <TreeRow
      isOpen={isOpen}
      onToggle={frame.locals.length > 0 ? setOpen : undefined}
      title={
        <>
          <Name name={frameText(frame)} />
          {frame.locals.length > 0 && <span class="faint">{counted(frame.locals.length, "local")}</span>}
        </>
      }
      figures={[own > 0 && size(own)]}
    >
      {frame.locals.map((local) => (
        <ObjectRow object={local} dump={dump} note={local.is_shared && "also held elsewhere"} />
      ))}
    </TreeRow>
  );
}

function ThreadRow({
  thread,
  dump,
  others,
  startsOpen,
}: {
  thread: Thread;
  dump: string;
  others?: { count: number; bytes: number };
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen || thread.ran_out_of_memory);
  return (
    <TreeRow
      isOpen={isOpen}
      onToggle={setOpen}
      title={
        <>
          <span class="label">{thread.name || "(no name)"}</span>
          <ObjectLink id={thread.id} dump={dump} />
          {thread.is_virtual && <span class="faint">virtual</span>}
          {thread.ran_out_of_memory && <span class="severity high">ran out of memory</span>}
          {others && others.count > 1 && (
            <Link to="threads" params={{ dump, group: String(thread.group) }}>
              one of {count(others.count)} like it, which retain {size(others.bytes)}
            </Link>
          )}
        </>
      }
      figures={[thread.state.toLowerCase().replace("_", " "), size(thread.retained_bytes)]}
    >
      {thread.frames.map((frame) => (
        <Frame frame={frame} dump={dump} />
      ))}
      {thread.lacks_frames && <p class="faint">Only the frames that hold an object are known.</p>}
      {thread.thread_locals.map((local) => (
        <ObjectRow label={`thread-local ${local.key}`} object={local} dump={dump} />
      ))}
    </TreeRow>
  );
}

function Page({ params, offset }: Pick<ViewProps, "params"> & { offset: number }) {
  const { dump, name, group } = params;
  const found = useAnalysis("threads", {
    dump,
    name,
    group,
    grouped: name || group ? undefined : "on",
    top: String(ROWS),
    offset: offset ? String(offset) : undefined,
  });
  return (
    <Await pending={found} what="Reading the threads">
      {(answer) => (
        <>
          {offset === 0 && (
            <>
              <p class="hint">
                {answer.row_count === 0
                  ? "No thread matches."
                  : `${counted(answer.thread_count, "thread")} in ${counted(answer.group_count, "group")} retain ${size(answer.retained_bytes)}.`}
              </p>
              <TreeHeading title="Thread" figures={["State", "Retained"]} />
            </>
          )}
          {answer.threads.map((thread, index) => {
            const like = name || group ? undefined : answer.groups[index];
            return (
              <ThreadRow
                key={thread.id}
                thread={thread}
                dump={String(answer.dump)}
                others={like && { count: like.threads, bytes: like.retained_bytes }}
                startsOpen={answer.row_count === 1}
              />
            );
          })}
          <More left={answer.row_count - offset - ROWS}>
            <Page params={params} offset={offset + ROWS} />
          </More>
        </>
      )}
    </Await>
  );
}

function Threads({ params, setParams }: ViewProps) {
  return (
    <>
      <div class="toolbar">
        <TextField
          label="Name"
          example="pool-*"
          value={params.name}
          onChange={(name) => setParams({ name, group: undefined })}
        />
        <DumpChoice
          label="Dump"
          unset="Latest"
          value={params.dump}
          onChange={(dump) => setParams({ dump, group: undefined })}
        />
        {params.group && <button onClick={() => setParams({ group: undefined })}>All threads</button>}
      </div>
      <div class="tree scroller">
        <Page key={JSON.stringify(params)} params={params} offset={0} />
      </div>
    </>
  );
}

registerView({
  id: "threads",
  workspace: "heap",
  title: "Threads",
  Component: Threads,
  place: "main",
  order: 4.1,
  needsServer: true,
});
