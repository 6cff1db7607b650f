// The study being worked on: its history, and its place in the browser's storage.

import { batch, computed, signal } from "@preact/signals";
import type { Work } from "../messages";
import { Refusal } from "./engine";
import { complain } from "./notices";

const STORED = "balance-workbench-1";
const MOST_STEPS = 200;
const SAME_STEP_MS = 1500;

export function isWork(value: unknown): value is Work {
  const { name, text, files } = Object(value);
  const parts = typeof files === "object" && files ? [name, text, ...Object.values(files)] : [undefined];
  return parts.every((each) => typeof each === "string");
}

/** This tab's own copy comes first, so that two tabs each survive a reload. */
function restored(): { work: Work; saved: string } | null {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED) ?? "{}");
    return isWork(stored.work) ? stored : null;
  } catch {
    return null;
  }
}

const stored = restored();
export const work = signal<Work | null>(stored?.work ?? null);
/** The text as it was last opened or downloaded. */
const saved = signal(stored?.saved ?? "");
export const unsaved = computed(() => work.value !== null && work.value.text !== saved.value);
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
/** Rises when the work changes other than by typing, so that half-typed fields give way. */
export const epoch = signal(0);
let last = { source: "", at: 0 };
let warned = false;

function store(): void {
  try {
    const text = JSON.stringify({ work: work.value, saved: saved.value });
    sessionStorage.setItem(STORED, text);
    localStorage.setItem(STORED, text);
    warned = false;
  } catch {
    if (!warned) complain(new Refusal("This browser can't store the work, so a reload would lose it. Download it."));
    warned = true;
  }
}

/** Keystrokes from one `source` in quick succession are undone together. */
export function change(changes: Partial<Work>, source = ""): void {
  const before = work.value;
  const after = { name: "study", text: "", files: {}, ...before, ...changes };
  if (before && before.text === after.text && before.name === after.name && before.files === after.files) return;
  const sameStep = source !== "" && source === last.source && performance.now() - last.at < SAME_STEP_MS;
  last = { source, at: performance.now() };
  batch(() => {
    if (before && !sameStep) past.value = [...past.value.slice(1 - MOST_STEPS), before];
    future.value = [];
    work.value = after;
    if (!source) epoch.value++;
  });
  store();
}

export function markSaved(): void {
  saved.value = work.value?.text ?? "";
  store();
}

function travel(from: typeof past, to: typeof past): void {
  const [now, then] = [work.value, from.value.at(-1)];
  if (!now || !then) return;
  last = { source: "", at: 0 };
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, now];
    work.value = then;
    epoch.value++;
  });
  store();
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
