import * as z from 'zod';
import type { Thread } from '../runs/thread';
import { sameNeed, type Need } from '../schemas/access';
import { agreed } from '../schemas/questions';
import type { Host } from './host';
import type { User } from './user';

/** Whether a model's code may run without a sandbox. Asked before anything is spent, and only where there is none. */
export async function mayRunModelsCode(thread: Thread, host: Host, user: User): Promise<boolean> {
  const obstacle = host.permissions().unsandboxed ? undefined : await host.copy.sandboxObstacle();
  if (!obstacle) return true;
  const isAgreed = agreed(await user.ask(thread.branch('sandbox'), { kind: 'noSandbox', obstacle }));
  if (isAgreed) host.savePermissions({ ...host.permissions(), unsandboxed: true });
  return isAgreed;
}

/** Asks for what a check was refused, once for the workspace. True if the check is worth running again. */
export function openSandbox(thread: Thread, host: Host, user: User, command: string, wanted: Need[]): Promise<boolean> {
  return thread.remember('access', z.boolean(), async (inner) => {
    const { granted = [], refused = [] } = host.permissions();
    const needs = wanted.filter((need) => ![...granted, ...refused].some((known) => sameNeed(need, known)));
    if (!needs.length) return false;
    const isAgreed = await user.agrees(inner, { kind: 'access', command, needs });
    const decided = isAgreed ? { granted: [...granted, ...needs] } : { refused: [...refused, ...needs] };
    host.savePermissions({ ...host.permissions(), ...decided });
    return isAgreed;
  });
}
