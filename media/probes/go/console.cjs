const PROGRESS = /^\s*(=== [A-Z]+ |--- (PASS|SKIP): )|^PASS\n/;

/** Turns the events of `go test -json` back into the text that the user's own flags would have given. */
exports.printer = ({ wantsJson, isVerbose }) => {
  if (wantsJson) return (event) => console.log(JSON.stringify(event));
  /** What each running test has printed. Without -v, only that of a test that fails is shown. */
  const running = new Map();
  return ({ Action, Package, Test, Output }) => {
    if (Action === 'build-output') return process.stderr.write(Output);
    if (isVerbose) return Output && process.stdout.write(Output);
    const key = `${Package} ${Test ?? ''}`;
    if (Action === 'run') running.set(key, []);
    if (Output && !PROGRESS.test(Output)) running.set(key, [...(running.get(key) ?? []), Output]);
    if (!/^(pass|fail|skip)$/.test(Action)) return;
    if (Test && Action !== 'fail') return running.delete(key);
    // A subtest is shown under its parent, and a test that never ended with its package.
    if (Test?.includes('/')) return;
    const inner = [...running.keys()].filter((other) => other !== key && other.startsWith(Test ? `${key}/` : key));
    for (const shown of Test ? [key, ...inner] : [...inner, key]) {
      const lines = running.get(shown) ?? [];
      const heading = lines.findLastIndex((line) => /^\s*--- FAIL: /.test(line));
      const indent = ' '.repeat(4 * (shown.slice(Package.length).split('/').length - 1));
      const text = heading < 0 ? lines : [lines[heading].trimStart(), ...lines.toSpliced(heading, 1)];
      process.stdout.write(Action === 'fail' ? text.map((line) => indent + line).join('') : (lines.at(-1) ?? ''));
      running.delete(shown);
    }
  };
};
