// Bytes as text for the page's assets: five letters for four bytes, which is a megabyte less than base64.
// The digits are ( to |, with ~ for <, so that the text can't end its script element. The first counts the padding.

const ZERO = 40;
const [LESS_THAN, TILDE] = [60, 126];

export function encoded(bytes: Uint8Array): string {
  const padding = -bytes.length & 3;
  const padded = new Uint8Array(bytes.length + padding);
  padded.set(bytes);
  const words = new DataView(padded.buffer);
  const letters = new Uint8Array((padded.length / 4) * 5);
  for (let word = 0; word < padded.length / 4; word++) {
    for (let place = 4, rest = words.getUint32(4 * word); place >= 0; place--, rest = Math.floor(rest / 85)) {
      letters[5 * word + place] = ZERO + (rest % 85);
    }
  }
  return padding + new TextDecoder().decode(letters).replaceAll("<", "~");
}

export function decoded(text: string): Uint8Array<ArrayBuffer> {
  const words = new DataView(new ArrayBuffer(((text.length - 1) / 5) * 4));
  for (let word = 0; word < words.byteLength / 4; word++) {
    let value = 0;
    for (let place = 1; place <= 5; place++) {
      const letter = text.charCodeAt(5 * word + place);
      value = 85 * value + (letter === TILDE ? LESS_THAN : letter) - ZERO;
    }
    words.setUint32(4 * word, value);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
