export function shout(code: string): string {
  if (code !== code.toLowerCase()) throw new RangeError(code);
  return code.toUpperCase();
}

export const whisper = (code: string): string => {
  if (code !== code.toUpperCase()) throw new RangeError(code);
  return code.toLowerCase();
};
