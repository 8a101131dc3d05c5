export function same(value: string): string {
  return value;
}
