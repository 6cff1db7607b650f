// One key: its name, its value or sweep, its help and its mistake.

import { useId, useLayoutEffect } from "preact/hooks";
import type { Field } from "../messages";
import { Help } from "../shell/help";
import { spaced } from "../shell/picker";
import { apply, idOf, newcomer } from "../state/editing";
import { Control, Name } from "./controls";

/** A value that the sweep lacks: the next choice, or one as far past the last as that is past the one before. */
function another({ values, options, ladder }: Field): string {
  const [before, last] = [values.at(-2) ?? "", values.at(-1) ?? ""].map((value) => ladder.indexOf(value)) as [
    number,
    number,
  ];
  const next = ladder[last + (before >= 0 && before < last ? last - before : 1)];
  return (
    [next, ...options, ...ladder].find((each) => each !== undefined && !values.includes(each)) ?? values.at(-1) ?? ""
  );
}

function Sweep({ field, label, id, describedBy }: { field: Field; label: string; id: string; describedBy: string }) {
  const { address, values } = field;
  return (
    <>
      {values.map((value, place) => (
        <span class="chip" key={place}>
          <Control
            field={field}
            address={[...address, place]}
            value={value}
            label={`${label} ${place + 1}`}
            id={place ? undefined : id}
            describedBy={describedBy}
          />
          {values.length > 1 && (
            <button
              type="button"
              class="quiet"
              aria-label={`Drop ${value} from ${label}`}
              onClick={() => apply([{ do: "remove", address: [...address, place] }])}
            >
              ×
            </button>
          )}
        </span>
      ))}
      <button
        type="button"
        class="chip more"
        aria-label={`Add a value to ${label}`}
        onClick={() => apply([{ do: "add", address, value: another(field) }])}
      >
        +
      </button>
    </>
  );
}

export function FieldRow({ field }: { field: Field }) {
  const [id, help] = [useId(), useId()];
  const { address, values, swept } = field;
  const label = spaced(field.name);
  useLayoutEffect(() => {
    if (newcomer.peek() !== idOf(address)) return;
    newcomer.value = "";
    const control = document.getElementById(id);
    control?.focus();
    if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) control.select();
  });
  const toggle = () =>
    apply([{ do: "type", address, value: swept ? (values[(values.length - 1) >> 1] ?? field.default) : field.sweep }]);
  return (
    <div class={`field ${field.control}`} data-key={field.name} data-swept={swept}>
      {field.renamable ? (
        <Name
          label={`Name of ${label}`}
          value={field.name}
          onName={(value) => apply([{ do: "rename", address, value }])}
        />
      ) : (
        <label for={id}>{label}</label>
      )}
      <div class={field.control === "formula" ? "values code" : "values"} title={field.accepts}>
        {swept ? (
          <Sweep field={field} label={label} id={id} describedBy={help} />
        ) : (
          <Control field={field} address={address} value={values[0] ?? ""} label={label} id={id} describedBy={help} />
        )}
      </div>
      <div class="tools">
        {(swept || field.sweep.length > 0) && (
          <button
            type="button"
            class="sweep"
            aria-label={`Sweep ${label}`}
            aria-pressed={swept}
            title={swept ? "Go back to one value" : "Try several values"}
            onClick={toggle}
          >
            Sweep
          </button>
        )}
        {!field.stays && (
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${label}`}
            title={field.default && `Back to ${field.default}`}
            onClick={() => apply([{ do: "remove", address }])}
          >
            ✕
          </button>
        )}
      </div>
      <div id={help} class="help">
        {field.mistake && <p class="mistake">{field.mistake.message}</p>}
        <small>
          <Help text={field.help} />
        </small>
      </div>
    </div>
  );
}
