import * as z from 'zod';

export const commandResultSchema = z.object({
  /** `unstartable` means that the command is malformed, or its folder, program or script is missing: no test ran. */
  ending: z.enum(['exited', 'timedOut', 'unstartable']),
  exitCode: z.number().nullable(),
  /** Both streams as plain text: bounded with its beginning and end kept, secrets masked, paths the project's own. */
  output: z.string(),
  seconds: z.number(),
});
export type CommandResult = z.infer<typeof commandResultSchema>;

export const succeeded = (result: CommandResult): boolean => result.ending === 'exited' && result.exitCode === 0;
