/** The flags of `go test` that take the next word as their value. */
const TAKES_VALUE =
  /^(C|p|o|asmflags|buildmode|compiler|gccgoflags|gcflags|installsuffix|ldflags|mod|modfile|overlay|pgo|pkgdir|tags|toolexec|exec|vet|bench|benchtime|count|covermode|coverpkg|cpu|fuzz|fuzztime|fuzzminimizetime|list|parallel|run|skip|shuffle|timeout|outputdir|trace|\w+profile(rate|fraction)?)$/;

/** Takes a `go test` command apart. Gives nothing for any other command, or for one that runs no tests. */
exports.parseTestCommand = (args) => {
  const start = args[0] === '-C' ? 2 : args[0]?.startsWith('-C=') ? 1 : 0;
  if (args[start] !== 'test') return undefined;
  const rest = args.slice(start + 1);
  const packages = [];
  const flags = [];
  let packagesEnded = false;
  while (rest.length && !/^--?args$|^--$/.test(rest[0])) {
    const word = rest.shift();
    const [, name, value] = /^--?(?:test\.)?([^=]+)(=.*)?$/s.exec(word[0] === '-' ? word : '') ?? [];
    if (!name && !packagesEnded) packages.push(word);
    else {
      packagesEnded = packages.length > 0 || !name;
      flags.push({ name, words: name && !value && TAKES_VALUE.test(name) ? [word, ...rest.splice(0, 1)] : [word] });
    }
  }
  const words = (isKept) => flags.filter(({ name = '' }) => isKept(name)).flatMap((flag) => flag.words);
  const has = (names) => words((name) => names.test(name)).some((word) => !word.endsWith('=false'));
  if (has(/^(c|n|h|help|list|fuzz|bench)$/)) return undefined;
  const inEnvironment = (name) => new RegExp(`(^| )--?${name}(=true)?( |$)`).test(process.env.GOFLAGS ?? '');
  const wantsJson = has(/^json$/) || inEnvironment('json');
  return {
    before: [...args.slice(0, start), ...words((name) => name === 'C')],
    packages: packages.length ? packages : ['.'],
    namesFiles: packages.some((word) => word.endsWith('.go')),
    flags: [...words((name) => !/^(C|failfast|json|v)$/.test(name)), ...rest],
    buildFlags: words((name) => /^(tags|mod|modfile|overlay|race)$/.test(name)),
    filtersTests: has(/^run$/),
    isVerbose: has(/^v$/) || inEnvironment('v'),
    wantsJson,
    endsWithVerdict: packages.length > 0 && !wantsJson,
  };
};
