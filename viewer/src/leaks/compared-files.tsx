import type { ComparedFile } from "../api/questions";
import { count, size } from "../format";
import { Notice } from "../ui/notice";

export function ComparedFiles({ files }: { files: ComparedFile[] }) {
  const stranger = files.find(({ is_of_other_program }) => is_of_other_program);
  return (
    <>
      {stranger && (
        <Notice tone="warning" title="These files are of different programs">
          What differs between {files[0]?.name} and {stranger.name} need not have grown.
        </Notice>
      )}
      <table class="plain">
        {files.map(({ name, time_ms, objects, bytes }, index) => (
          <tr>
            <td class="number">{index + 1}</td>
            <td class="wide name" title={name}>
              {name.replace(/.*\//, "")}
            </td>
            <td class="number">{new Date(time_ms).toLocaleString("en-GB")}</td>
            <td class="number">{count(objects)} objects</td>
            <td class="number">{size(bytes)}</td>
          </tr>
        ))}
      </table>
      <p class="faint">
        HPROF files have no ids, so this is inferred from paths and keys. The other views show the latest file.
      </p>
    </>
  );
}
