// Stands in for `cargo` on the PATH. It has `cargo test` start each test binary, and rustdoc, through libtest.cjs.
const { existsSync, readdirSync, readFileSync, statSync, utimesSync } = require('node:fs');
const { homedir } = require('node:os');
const { dirname, join, resolve, sep } = require('node:path');
const { begin, capture, only, record, run, shimFor, start } = require('../shim.cjs');

async function main(args) {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const at = own.findIndex((word, index) => !/^[-+]/.test(word) && !/^(--config|--color|-[CZ])$/.test(own[index - 1]));
  const runsTests = /^t(est)?$/.test(own[at]) && !own.some((word) => /^(--no-run|--help|-h)$/.test(word));
  const workspace = runsTests && !hasOwnRunner() && readWorkspace(own);
  if (!workspace) return run('cargo', args);
  begin('cargo');

  const { workspace_root: root, packages } = workspace;
  const holdsFile = (file) => packages.some(({ manifest_path }) => file.startsWith(dirname(manifest_path) + sep));
  const isAskedFor = ({ file, name }) =>
    file ? file.endsWith('.rs') && holdsFile(file) : packages.some((found) => name.split(' > ')[0] === found.name);
  if (only && !only.some(isAskedFor)) return 0;

  // In a shared folder, the build of the original would pass for that of the copy, and the other way round.
  const target = workspace.target_directory.startsWith(root + sep) ? workspace.target_directory : join(root, 'target');
  exposeSwappedSources(root, target);
  Object.assign(process.env, {
    CARGO_TARGET_DIR: target,
    FLEET_CARGO: JSON.stringify({ root, rustdoc: process.env.RUSTDOC }),
    RUSTDOC: shimFor('fleet-rustdoc'),
  });
  const added = ['--config', `target.'cfg(all())'.runner=[${JSON.stringify(shimFor('fleet-libtest'))}]`];
  if (!own.includes('--no-fail-fast')) added.push('--no-fail-fast');

  let errors = '';
  const code = await run('cargo', args.toSpliced(at + 1, 0, ...added), { onError: (text) => (errors += text) });
  // Once the build has finished, whatever follows was printed by a test.
  if (code && !/^\s+(Finished|Running) /m.test(errors)) recordBuildErrors(errors, root);
  return code;
}

function readWorkspace(args) {
  const toolchain = args.filter((word, index) => index === 0 && word.startsWith('+'));
  const manifest = args.filter(
    (word, index) => word.startsWith('--manifest-path') || args[index - 1] === '--manifest-path',
  );
  const metadata = capture('cargo', [...toolchain, 'metadata', '--no-deps', '--format-version=1', ...manifest]);
  return metadata && JSON.parse(metadata);
}

/** Cargo takes one runner, and a project that names one needs it. */
function hasOwnRunner() {
  const folders = [process.env.CARGO_HOME ?? join(homedir(), '.cargo')];
  for (let folder = process.cwd(), last; folder !== last; last = folder, folder = dirname(folder))
    folders.push(join(folder, '.cargo'));
  const files = folders.flatMap((folder) => [join(folder, 'config.toml'), join(folder, 'config')]).filter(existsSync);
  return (
    Object.keys(process.env).some((name) => /^CARGO_TARGET_.+_RUNNER$/.test(name)) ||
    files.some((file) => /^[^#\n]*\brunner\s*=/m.test(readFileSync(file, 'utf8')))
  );
}

/** Cargo goes by modification times, and misses a file that was replaced by one with an older time. */
function exposeSwappedSources(root, target) {
  const inside = (folder) =>
    (existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : []).map((name) => join(folder, name));
  const profiles = inside(target).flatMap((folder) => [folder, ...inside(folder)]);
  for (const list of profiles.flatMap((folder) => inside(join(folder, 'deps'))).filter((file) => file.endsWith('.d'))) {
    const built = statSync(list).mtimeMs;
    for (const [, path] of readFileSync(list, 'utf8').matchAll(/^(.+):$/gm)) {
      const source = resolve(root, path.replaceAll('\\ ', ' '));
      const stats =
        source.startsWith(root + sep) &&
        !source.startsWith(target + sep) &&
        statSync(source, { throwIfNoEntry: false });
      if (stats && stats.mtimeMs <= built && stats.ctimeMs > built) utimesSync(source, new Date(), new Date());
    }
  }
}

function recordBuildErrors(output, root) {
  if (!/^error: could not compile /m.test(output)) return;
  const errors = output.split(/^(?=error|warning)/m).filter((block) => block.startsWith('error'));
  const files = new Map();
  for (const error of errors) {
    const file = /^\s*--> (.+):\d+:\d+$/m.exec(error)?.[1];
    if (file) files.set(file, (files.get(file) ?? '') + error);
  }
  for (const [file, message] of files) record({ kind: 'file', file: resolve(root, file), status: 'failed', message });
}

start(main);
