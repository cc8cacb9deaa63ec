/** The provider that stands for the agent which calls Fleet's tools. */
export const CALLER = 'caller';

export const isCallers = ({ id }: { id: string }): boolean => id.startsWith(`${CALLER}/`);
