/** The formats under which the validator admits more than Python's does. */

type Test = (text: string) => boolean;

const LABEL = /^(?!\p{M}|-|..--)[\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd}A-Z-]+(?<!-)$/u;

/** `standard` gives the validator's own test of a format, which cannot be replaced by name. */
export function stricterFormats(standard: (format: string) => Test): Record<string, Test> {
  const isHostname = (text: string) =>
    standard("hostname")(text) &&
    text.split(".").every((label) => label.slice(2, 4) !== "--" || isPunycode(label));
  return {
    "strict hostname": isHostname,
    "strict idn-hostname": (text) => isHostname(inAscii(text)),
    "strict idn-email": (text) => {
      const at = text.lastIndexOf("@") + 1;
      const local = text.slice(0, at).replace(/[^\0-\x9f]/gu, (char) => "a".repeat(bytesIn(char)));
      return !local.includes("\\ ") && standard("email")(local + inAscii(text.slice(at)));
    },
    "strict uri-template": (text) =>
      standard("uri-template")(text) && !/["<>\\^`|]/.test(text.replace(/{[^{}]*}/g, "")),
  };
}

function bytesIn(text: string): number {
  return new TextEncoder().encode(text).length;
}

function isPunycode(label: string): boolean {
  return /^xn--/i.test(label) && encoded(label) === label.toLowerCase();
}

/** A label that is no valid international one is left as it is. */
function inAscii(hostname: string): string {
  const labels = hostname.split(".");
  return labels
    .map((one) => (/[^\0-\x7f]/.test(one) && LABEL.test(one) && encoded(one)) || one)
    .join(".");
}

function encoded(label: string): string | undefined {
  try {
    return new URL(`http://${label}`).hostname;
  } catch {
    return undefined;
  }
}
