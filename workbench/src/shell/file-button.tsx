import { useRef } from "preact/hooks";
import { complain } from "../state/notices";

type Props = { label: string; several?: boolean; onFiles(files: File[]): Promise<unknown> };

export function FileButton({ label, several = false, onFiles }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const chosen = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    onFiles([...(currentTarget.files ?? [])]).catch(complain);
    currentTarget.value = ""; // so that the same file can be chosen again
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" hidden multiple={several} onChange={chosen} />
    </>
  );
}

/** Props for an element that files can be dropped on. */
export function dropping(onFiles: (files: File[]) => Promise<unknown>) {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  return {
    onDragOver: (event: DragEvent) => hasFiles(event) && event.preventDefault(),
    onDrop(event: DragEvent) {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      onFiles([...(event.dataTransfer?.files ?? [])]).catch(complain);
    },
  };
}
