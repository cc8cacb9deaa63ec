import * as z from 'zod';

/** Something outside the sandbox that a command wants: the network, with any address named, a path or a variable. */
export const needSchema = z.object({ kind: z.enum(['network', 'read', 'write', 'variable']), what: z.string() });
export type Need = z.infer<typeof needSchema>;

/** The network is given or refused as a whole. */
export const sameNeed = (a: Need, b: Need): boolean => a.kind === b.kind && (a.kind === 'network' || a.what === b.what);

export const distinctNeeds = (needs: Need[]): Need[] =>
  needs.filter((need, at) => needs.findIndex((other) => sameNeed(need, other)) === at);

export const hasNetwork = (granted: Need[]): boolean => granted.some(({ kind }) => kind === 'network');

/** Why there is no sandbox: bubblewrap is not there, the system does not let it start, or the system has none. */
export const obstacleSchema = z.enum(['notInstalled', 'restricted', 'unsupported']);
export type Obstacle = z.infer<typeof obstacleSchema>;
