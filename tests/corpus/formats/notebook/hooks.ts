type Lines = string | string[];

const joined = (lines: Lines) => [lines].flat().join("");

export function headingToMarkdown(cellType: string, source: Lines, level: number) {
  return [
    "markdown",
    `${"#".repeat(level)} ${joined(source)
      .replace(/\r?\n$/, "")
      .replace(/\r?\n/g, " ")}`,
  ];
}

export function markdownToHeading(cellType: string, source: Lines) {
  const found = /^(#+)[^\S\n]*([^\n]*)$/.exec(joined(source));
  return found ? ["heading", found[2], found[1].length] : [cellType, source, undefined];
}

export function collapsedIn(collapsed?: boolean, metadata?: object) {
  return collapsed === undefined ? (metadata ?? {}) : { ...metadata, collapsed };
}

export function collapsedOut({ collapsed = false, ...metadata }) {
  return [collapsed, metadata];
}

export const jsonValue = (text: Lines) => JSON.parse(joined(text));

/** With the spaces and escapes of Python's `json.dumps`. */
export function jsonText(value: unknown): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 1)
    .replace(/,\n */g, ", ")
    .replace(/\n */g, "")
    .replace(/[^ -~]/g, escaped);
}

export const cellId = (cell: unknown, path: (string | number)[]) => `cell-${path.at(-1)}`;
