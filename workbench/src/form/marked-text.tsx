// A text box that grows with its text and can mark a mistake in it. The marks are drawn on a copy that lies beneath.

import type { ComponentChildren, TextareaHTMLAttributes } from "preact";
import type { Mistake } from "../messages";

type Props = TextareaHTMLAttributes<HTMLTextAreaElement> & {
  value: string;
  mistake?: Mistake | null;
  coloured?(text: string): ComponentChildren;
};

export function MarkedText({ value, mistake, coloured = (text) => text, ...rest }: Props) {
  let copy = coloured(value);
  if (mistake && mistake.start !== null) {
    const letters = [...value]; // as Python counts them
    const [start, end] = [mistake.start, Math.max(mistake.end ?? 0, mistake.start + 1)];
    const piece = (from: number, to?: number) => letters.slice(from, to).join("");
    copy = [coloured(piece(0, start)), <mark key="mark">{piece(start, end) || " "}</mark>, coloured(piece(end))];
  }
  return (
    <div class="marked">
      <div aria-hidden="true">{copy} </div>
      <textarea rows={1} value={value} {...rest} />
    </div>
  );
}
