// The dialogs that keep the work: saving it, and asking before it is replaced.

import { useEffect, useState } from "preact/hooks";
import { downloadCsv, downloadFile, downloadStudy, offered, take, trimmed } from "../state/files";
import { linkTo } from "../state/link";
import { complain, wording } from "../state/notices";
import { change, work } from "../state/work";
import { Dialog } from "./dialog";

function Link() {
  const [link, setLink] = useState("");
  const [word, setWord] = useState("");
  const now = work.value;
  useEffect(() => {
    if (now) linkTo(trimmed(now)).then(setLink, (error) => setWord(wording(error)));
  }, [now]);
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    setWord("Copied.");
  };
  const local =
    location.protocol === "file:"
      ? " It opens this file, so others need the page at the same place, or on a web host."
      : "";
  return (
    <>
      <div class="row">
        <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <button
          type="button"
          disabled={!link}
          onClick={() => copy().catch(() => setWord("Select the link and copy it."))}
        >
          Copy link
        </button>
      </div>
      <small role="status">{word || `The link holds the whole study.${local}`}</small>
    </>
  );
}

export function SaveDialog({ onClose }: { onClose(): void }) {
  const name = work.value?.name ?? "";
  const choice = (label: string, about: string, act: () => unknown) => (
    <button
      type="button"
      onClick={() => {
        onClose();
        setTimeout(() => Promise.resolve(act()).catch(complain));
      }}
    >
      <b>{label}</b> <small>{about}</small>
    </button>
  );
  return (
    <Dialog title="Save and share" onClose={onClose}>
      <div class="choices">
        {choice("Download the study", `${name}.toml opens here again, and runs with: balance report`, downloadStudy)}
        {Object.keys(work.value ? trimmed(work.value).files : {}).map((file) =>
          choice(`Download ${file}`, "The study needs this file beside it.", () => downloadFile(file)),
        )}
        {choice("Download the results", `${name}.csv has every figure, for a spreadsheet.`, downloadCsv)}
        {choice("Print", "The answer, the charts and the study's text.", print)}
      </div>
      <label class="row">
        File name
        <input value={name} onChange={(event) => change({ name: event.currentTarget.value.trim() || "study" })} />
      </label>
      <Link />
    </Dialog>
  );
}

export function ReplaceDialog() {
  const next = offered.value;
  const keep = () => {
    offered.value = null;
  };
  if (!next) return null;
  return (
    <Dialog title="Replace your work?" onClose={keep}>
      <p>
        Your changes to “{work.value?.name}” have not been downloaded. Opening “{next.name.slice(0, 100)}” replaces
        them.
      </p>
      <div class="buttons">
        <button type="button" onClick={keep}>
          Keep mine
        </button>
        <button type="button" onClick={() => downloadStudy().then(() => take(next), complain)}>
          Download mine, then open
        </button>
        <button type="button" onClick={() => take(next)}>
          Replace
        </button>
      </div>
    </Dialog>
  );
}
