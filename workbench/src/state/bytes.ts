// Bytes as base64, which is how files are stored, linked and handed to Python.

export function base64(bytes: Uint8Array): string {
  const letters: string[] = [];
  for (let start = 0; start < bytes.length; start += 8192) {
    letters.push(String.fromCharCode(...bytes.subarray(start, start + 8192)));
  }
  return btoa(letters.join(""));
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return bytes;
}
