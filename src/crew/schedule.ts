import { Refusal } from '../refusal';
import { filesOf, type Assignment, type PlannedChange } from '../schemas/documents';

export const taskOf = (changes: PlannedChange[]): string => [...new Set(changes.map(({ what }) => what))].join(' ');

/** Whether a path is one of these files, or lies in one of these folders. */
export const covers = (places: string[], path: string): boolean =>
  places.some((place) => `${path}/`.startsWith(`${place}/`));

/** The assignments' indexes, each after those that it waits for. Refuses a plan that could never finish. */
export function inDependencyOrder(assignments: Assignment[]): number[] {
  const order: number[] = [];
  const visit = (index: number, waiting: number[]): void => {
    if (!assignments[index])
      throw new Refusal(`"after" names assignment ${index + 1}, but they are numbered 1 to ${assignments.length}.`);
    if (waiting.includes(index))
      throw new Refusal(
        `The assignments wait for each other in a cycle: ${[...waiting, index].map((at) => at + 1).join(' → ')}.`,
      );
    if (order.includes(index)) return;
    for (const earlier of assignments[index].after) visit(earlier, [...waiting, index]);
    order.push(index);
  };
  assignments.forEach((_, index) => visit(index, []));
  return order;
}

/** What each assignment waits for: those that it names, and earlier ones that touch its files, whatever the brain said (R12). */
export function schedule(assignments: Assignment[]): { index: number; after: number[] }[] {
  const overlap = (a: string[], b: string[]): boolean =>
    a.some((path) => covers(b, path)) || b.some((path) => covers(a, path));
  return inDependencyOrder(assignments).map((index, position, order) => {
    const own = assignments[index]!;
    const waits = (other: number): boolean =>
      own.after.includes(other) || overlap(filesOf(own), filesOf(assignments[other]!));
    return { index, after: order.slice(0, position).filter(waits) };
  });
}
