import * as z from 'zod';
import { needSchema } from './access';

export const commandResultSchema = z.object({
  /** `unstartable` means that the command is malformed, or its folder, program or script is missing: no test ran. */
  ending: z.enum(['exited', 'timedOut', 'unstartable']),
  exitCode: z.number().nullable(),
  /** Both streams as plain text: bounded with its beginning and end kept, secrets masked, paths the project's own. */
  output: z.string(),
  /** Where lines were left out of it: a digest of all its lines, but for those that tell of time or memory. */
  digest: z.string().optional(),
  seconds: z.number(),
  /** What the sandbox refused it, and the tests that failed for that. Without `tests`, it failed for nothing else. */
  blocked: z.object({ needs: z.array(needSchema), tests: z.array(z.string()).optional() }).optional(),
  /** What the sandbox may have refused it, where no failure says so. */
  mayNeed: z.array(needSchema).optional(),
});
export type CommandResult = z.infer<typeof commandResultSchema>;

export const succeeded = (result: CommandResult): boolean => result.ending === 'exited' && result.exitCode === 0;
