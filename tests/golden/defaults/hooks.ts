export function stepId(step: { run?: string }, path: (string | number)[]): string {
  return `${step.run ?? "step"}-${path.at(-1)}`;
}
