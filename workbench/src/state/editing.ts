// The form's edits. Python makes each in the study's text, one after another.

import { computed, signal } from "@preact/signals";
import type { Address, Edit, Work } from "../messages";
import { ask } from "./engine";
import { complain } from "./notices";
import { formed, makeWay, touch } from "./run";
import { change, work } from "./work";

const pending = signal(0);
let queue = Promise.resolve();

/** True until the form shows every edit that was made. */
export const catchingUp = computed(() => pending.value > 0 || formed.value !== work.value);
/** What was just added, so that it can take the keyboard when it appears. */
export const newcomer = signal("");

export const idOf = (address: Address) => JSON.stringify(address);

/** `typing` merges it with the keystrokes before, for undo. `files` join the study in the same step. */
export function apply(edits: Edit[], { typing = false, files }: { typing?: boolean; files?: Work["files"] } = {}) {
  const address = edits[0]?.address ?? [];
  pending.value++;
  makeWay();
  queue = queue
    .then(async () => {
      const before = work.value;
      if (!before) return;
      const text = await ask("edit", { text: before.text, edits });
      if (work.value !== before) return; // the text was typed in, or undone, meanwhile
      touch(address);
      change({ text, files: files ? { ...before.files, ...files } : before.files }, typing ? idOf(address) : "");
    })
    .catch(complain)
    .finally(() => pending.value--);
}

/** Resolves when every edit so far is in the text. */
export const settled = () => queue;
