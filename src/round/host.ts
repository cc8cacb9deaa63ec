import * as z from 'zod';
import type { Catalogue } from '../models/catalogue';
import type { PrivateCopy } from '../project/copy/private-copy';
import type { Project } from '../project/project';
import type { ProjectSecrets } from '../project/project-secrets';
import { commandRuleSchema } from '../runners/permission';
import type { History } from '../runs/history';
import { needSchema } from '../schemas/access';
import type { Answer, Question } from '../schemas/questions';

/** What the user has allowed for this workspace, beyond a single run. */
export const permissionsSchema = z.object({
  commands: z.array(commandRuleSchema),
  /** The brain may do a small job alone without asking (R2). */
  alone: z.boolean(),
  /** What the sandbox is opened to, and what the user has kept closed. */
  granted: z.array(needSchema).optional(),
  refused: z.array(needSchema).optional(),
  /** Where there is no sandbox, code that a model wrote may run without one. */
  unsandboxed: z.boolean().optional(),
});
export type Permissions = z.infer<typeof permissionsSchema>;

/** All that a run needs from the editor or the command line. */
export interface Host {
  models: Catalogue;
  history: History;
  copy: PrivateCopy;
  /** The workspace as the user sees it now. */
  openProject(): Promise<Project>;
  /** Resolves when the user answers. `signal` aborts when the question is withdrawn; the result is then ignored. */
  ask(question: Question, id: string, signal: AbortSignal): Promise<Answer>;
  /** Nobody is there to answer, so every question gets a no. */
  unattended?: boolean;
  /** The commands that were allowed for this very run, as typed. With nobody there, the checks among them are run. */
  allowed?: string[];
  /** The language of the interface, such as `zh-cn`. A trace alone does not show the user's. */
  language?: string;
  /** How long a command may run before the user is asked, or with nobody there before it is ended. */
  timeLimitSeconds?: number;
  permissions(): Permissions;
  savePermissions(permissions: Permissions): void;
  /** The API keys, which must reach no model, log or command. */
  secrets(): string[];
  /** Masks those keys and the project's own secrets. The copy and each opened project share it. */
  projectSecrets: ProjectSecrets;
  diagnostics?(files: string[]): { file: string; line: number; message: string }[];
}
