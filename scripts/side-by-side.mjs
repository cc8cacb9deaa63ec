// Runs npm scripts at the same time, and fails if any of them does. Each one's output is shown whole as it ends.
import { exec } from 'node:child_process';

for (const script of process.argv.slice(2)) {
  exec(`npm run --silent ${script}`, { maxBuffer: Infinity }, (error, stdout, stderr) => {
    process.stdout.write(`${stdout}${stderr}${script}: ${error ? 'failed' : 'done'}\n`);
    if (error) process.exitCode = 1;
  });
}
