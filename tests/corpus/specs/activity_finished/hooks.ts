/** Maven coordinates and package URLs. */

const KEYS = ["groupId", "artifactId", "version"];

export function toPurl(coordinates: Record<string, string>): string {
  const [group, artifact, version] = KEYS.map((key) => encodeURIComponent(coordinates[key]));
  return `pkg:maven/${group}/${artifact}@${version}`;
}

export function fromPurl(purl: string): Record<string, string> {
  const found = /^pkg:maven\/([^/]*)\/([^/@]*)@([^?#]*)$/.exec(purl);
  if (!found) throw new RangeError("only a Maven package has coordinates");
  return Object.fromEntries(KEYS.map((key, index) => [key, decodeURIComponent(found[index + 1])]));
}
