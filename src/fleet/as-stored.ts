// What the user gives a run is stored with no colour codes or secrets, and only the ends of a huge text.
import { stripVTControlCharacters } from 'node:util';
import type { ProjectSecrets } from '../project/project-secrets';
import type { Task } from '../schemas/task';
import { shorten } from '../text';

const STORED_ENDS = 100_000;

export const textAsStored = (text: string, secrets: ProjectSecrets): string =>
  secrets.mask(stripVTControlCharacters(shorten(text, 2 * STORED_ENDS, 0.5)));

export const taskAsStored = (task: Task, secrets: ProjectSecrets): Task => ({
  ...task,
  problem: textAsStored(task.problem, secrets),
  trace: task.trace && textAsStored(task.trace, secrets),
  notes: task.notes?.map((note) => ({ ...note, text: textAsStored(note.text, secrets) })),
});
