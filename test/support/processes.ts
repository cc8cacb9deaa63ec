// A command in the sandbox has process numbers of its own, so tests find it by its title.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';

export const uniqueTitle = () => `t${randomBytes(5).toString('hex')}`;

export const isRunning = (title) => spawnSync('pgrep', ['-f', `^${title}`]).status === 0;
