type Award = { sum?: number };

export function weigh(next: object, old: Award): object {
  return { ...next, large: (old.sum ?? 0) > 100 };
}

export function shorten(next: object, old: { number?: number }): object {
  return old.number === undefined ? next : { ...next, last: old.number % 100 };
}

export function rank(next: { awards: object[] }, old: { awards: Award[] }): object {
  const awards = next.awards.map((award, index) => ({ ...award, rank: index + 1 }));
  return { ...next, awards, total: old.awards.reduce((sum, award) => sum + (award.sum ?? 0), 0) };
}
