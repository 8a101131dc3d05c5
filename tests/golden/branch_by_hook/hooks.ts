export function asMarkdown(kind: string, text: string, level: number) {
  return ["markdown", `${"#".repeat(Math.max(level, 0))} ${text}`];
}

export function asHeading(kind: string, text: string) {
  const found = /^(#+)(?: (.*))?$/s.exec(text);
  return found ? ["heading", found[2] ?? "", found[1].length] : [kind, text, undefined];
}
