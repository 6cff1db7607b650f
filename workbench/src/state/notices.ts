// What the page says in passing.

import { signal } from "@preact/signals";
import { Refusal } from "./engine";

export const notice = signal<{ lines: string[]; bad: boolean } | null>(null);

export function say(...lines: string[]): void {
  notice.value = lines.length ? { lines, bad: false } : null;
}

export function wording(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof Refusal ? message : `The workbench met a fault of its own; your study is intact. ${message}`;
}

export function complain(error: unknown): void {
  notice.value = { lines: [wording(error)], bad: true };
}
