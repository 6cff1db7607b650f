/** Help names a key between backticks, as the manual does. */
export function Help({ text }: { text: string }) {
  return <>{text.split("`").map((piece, place) => (place % 2 ? <code key={place}>{piece}</code> : piece))}</>;
}
