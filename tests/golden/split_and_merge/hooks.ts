/** Names, whole and in parts. */

export function split(name: string): [string, string | undefined] {
  const [given, ...family] = name.split(" ");
  return [given, family.length ? family.join(" ") : undefined];
}

export function merge(given?: string, family?: string): string {
  if (given === undefined) throw new RangeError("a family name cannot stand alone");
  return family === undefined ? given : `${given} ${family}`;
}
