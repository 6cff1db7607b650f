import { useEffect, useState } from "preact/hooks";
import { catchingUp } from "../state/editing";
import { epoch } from "../state/work";

/** What a control shows: what was typed in it, until it is left and the form has caught up, and then the study's value. */
export function useDraft(value: string) {
  const [draft, setDraft] = useState<{ text: string; epoch: number } | null>(null);
  const [focused, setFocused] = useState(false);
  const stale = draft !== null && !catchingUp.value && (!focused || draft.epoch !== epoch.value);
  useEffect(() => {
    if (stale) setDraft((now) => (now === draft ? null : now));
  }, [stale, draft]);
  return {
    text: draft && !stale ? draft.text : value,
    set: (text: string) => setDraft({ text, epoch: epoch.value }),
    watch: { onFocus: () => setFocused(true), onBlur: () => setFocused(false) },
  };
}
