// The whole page: the toolbar, and three panes that stand side by side or, on a phone, behind tabs.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Form } from "../form/form";
import { StudyText } from "../form/study-text";
import type { Starter } from "../messages";
import { Results } from "../results/results";
import { settled } from "../state/editing";
import { downloadStudy, offer, openFiles } from "../state/files";
import { notice, say } from "../state/notices";
import { figures, mistake, old, state } from "../state/run";
import { future, past, redo, undo, work } from "../state/work";
import { dropping, FileButton } from "./file-button";
import { ReplaceDialog, SaveDialog } from "./keeping";
import { Picker } from "./picker";

const PANES = { form: "Set up", results: "Results", text: "Text" };

export const starters = signal<Starter[]>([]);
const pane = signal("results");
const textShown = signal(innerWidth >= 1500);

function shortcut(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
  const act = { z: event.shiftKey ? redo : undo, y: redo, s: downloadStudy }[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  void settled().then(act);
}

function Toolbar() {
  const [open, setOpen] = useState<"" | "start" | "save">("");
  const close = () => setOpen("");
  return (
    <header class="toolbar">
      <span class="brand">
        <b>balance</b> workbench
      </span>
      <button type="button" disabled={!starters.value.length} onClick={() => setOpen("start")}>
        Start from…
      </button>
      <FileButton label="Open" several onFiles={openFiles} />
      <button type="button" disabled={!work.value} onClick={() => setOpen("save")}>
        Save…
      </button>
      <button
        type="button"
        aria-label="Undo"
        title="Undo (Ctrl+Z)"
        disabled={!past.value.length}
        onClick={() => settled().then(undo)}
      >
        ↶<span class="wide"> Undo</span>
      </button>
      <button type="button" aria-label="Redo" title="Redo (Ctrl+Y)" disabled={!future.value.length} onClick={redo}>
        ↷<span class="wide"> Redo</span>
      </button>
      <button
        type="button"
        class="wide last"
        aria-pressed={textShown.value}
        onClick={() => {
          textShown.value = !textShown.value;
        }}
      >
        Show as text
      </button>
      {open === "start" && (
        <Picker
          title="Start from"
          choices={starters.value.map((each) => ({ ...each, label: each.title }))}
          onPick={({ name, text }) => offer({ name, text, files: {} })}
          onClose={close}
        />
      )}
      {open === "save" && <SaveDialog onClose={close} />}
    </header>
  );
}

/** On a phone the answer is out of sight while the form is in use, so its first sentence stays by the tabs. */
function Tabs() {
  const glimpse = mistake.value?.message ?? (old.value && state.value !== "rolling" ? "" : figures.value?.sentences[0]);
  return (
    <nav class="tabs" aria-label="Panes">
      {pane.value !== "results" && glimpse && <p class={mistake.value ? "glimpse bad" : "glimpse"}>{glimpse}</p>}
      {Object.entries(PANES).map(([name, label]) => (
        <button
          key={name}
          type="button"
          aria-pressed={pane.value === name}
          onClick={() => {
            pane.value = name;
          }}
        >
          {label}
        </button>
      ))}
    </nav>
  );
}

function Notice() {
  return (
    <div role="status">
      {notice.value && (
        <div class={notice.value.bad ? "notice mistake" : "notice"}>
          {notice.value.lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
          <button type="button" class="quiet close" aria-label="Dismiss" onClick={() => say()}>
            ✕
          </button>
        </div>
      )}
    </div>
  );
}

export function Workbench() {
  useEffect(() => addEventListener("keydown", shortcut), []);
  return (
    <div class="workbench" data-pane={pane.value} data-text={textShown.value} {...dropping(openFiles)}>
      <Toolbar />
      <div class="panes">
        <Form />
        <StudyText />
        <Results />
      </div>
      <Tabs />
      <Notice />
      <ReplaceDialog />
    </div>
  );
}
