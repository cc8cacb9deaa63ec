import type { Task } from '../../schemas/task';

/** What one of the editor's places knows about a failure. Empty when it has nothing to give. */
export type Failure = Partial<Pick<Task, 'problem' | 'trace' | 'check' | 'places' | 'notes'>>;
