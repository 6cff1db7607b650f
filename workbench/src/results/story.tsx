// One trial of the run, told.

import { useEffect, useState } from "preact/hooks";
import { call, Lost } from "../state/engine";
import { wording } from "../state/notices";
import { figured, old, view } from "../state/run";

export function Story({ variants }: { variants: string[] }) {
  const [open, setOpen] = useState(false);
  const [picked, setPicked] = useState("");
  const [trial, setTrial] = useState("1");
  const [told, setTold] = useState({ text: "", refused: false });
  const variant = variants.includes(picked) ? picked : (variants.at(-1) ?? "");
  const wanted = open && !old.value;
  useEffect(() => {
    if (!wanted) return;
    call("story", { variant, trial }).then(
      (text) => setTold({ text, refused: false }),
      (error) => error instanceof Lost || setTold({ text: wording(error), refused: true }),
    );
  }, [wanted, variant, trial, figured.value, view.value]);
  return (
    <details class="story" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Read one trial as a story</summary>
      <div class="controls">
        <label>
          Variant
          <select value={variant} onChange={(event) => setPicked(event.currentTarget.value)}>
            {variants.map((each) => (
              <option key={each} value={each}>
                {each}
              </option>
            ))}
          </select>
        </label>
        <label>
          Trial
          <input inputMode="numeric" size={7} value={trial} onInput={(event) => setTrial(event.currentTarget.value)} />
        </label>
        <button type="button" onClick={() => setTrial(String((Number(trial) || 0) + 1))}>
          Next trial
        </button>
      </div>
      {told.refused ? <p class="mistake">{told.text}</p> : <pre>{told.text}</pre>}
    </details>
  );
}
