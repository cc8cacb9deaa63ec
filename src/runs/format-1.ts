// Format 1 numbered the values that a thread remembered, where format 2 names them. A proof's flags were its concerns.

/** An event of format 1, as far as the migration looks into it. */
export interface StoredEvent {
  type: string;
  key?: string;
  [field: string]: unknown;
}

export function fromFormat1(events: StoredEvent[]): StoredEvent[] {
  const rename = keyRenamer(events);
  const workerRole = (events[0]!.task as { mode: string }).mode === 'orchestrate' ? 'reader' : 'builder';
  const proofsBefore = (index: number): number => events.slice(0, index).filter(({ type }) => type === 'proof').length;
  let proposed = '';
  return withTestsMarked(events).map((stored, index) => {
    const event = { ...stored, key: stored.key && rename(stored.key) };
    switch (event.type) {
      case 'started':
        return { ...event, format: 2 };
      case 'joined':
        return { ...event, role: stored.agent === 'brain' ? 'brain' : workerRole };
      case 'commandStarted':
      case 'commandEnded':
        return { ...event, id: rename(stored.id as string) };
      case 'proof': {
        const { concerns, ...proof } = stored.proof as { verdict: string; concerns: { kind: string }[] };
        const needsBrain = proof.verdict === 'checksFail' || concerns.some(({ kind }) => kind !== 'unexercised');
        return { ...event, proof: { ...proof, flags: concerns, needsBrain } };
      }
      case 'proposed':
        // A proposal was logged again whenever its verdict changed.
        if (proposed === (proposed = JSON.stringify(stored.files)))
          return { at: stored.at, type: 'covered', proof: stored.verdict ? proofsBefore(index) - 1 : undefined };
        return event;
      case 'asked': {
        const question = stored.question as { failure?: string };
        return question.failure === 'passing' ? { ...event, question: { ...question, failure: 'transient' } } : event;
      }
      default:
        return event;
    }
  });
}

/** Format 1 kept a second version of a file with only its tests. Which edits those were shows in the models' calls. */
function withTestsMarked(events: StoredEvent[]): StoredEvent[] {
  type Block = { input?: { edits?: unknown } };
  const tests = new Set(
    events
      .flatMap(({ blocks = [] }) => blocks as Block[])
      .flatMap(({ input }) => (input?.edits ?? []) as ({ test?: unknown; new?: unknown } | null)[])
      .flatMap((edit) => (edit?.test && typeof edit.new === 'string' ? edit.new.replace(/\r\n?/g, '\n') : [])),
  );
  const mark = (key: string, value: { text: string }[]): unknown =>
    key === 'reasons' ? value.map((reason) => (tests.has(reason.text) ? { ...reason, test: true } : reason)) : value;
  const holdsFiles = ({ type }: StoredEvent): boolean => ['edited', 'takenAfresh', 'remembered'].includes(type);
  return events.map((event) => (holdsFiles(event) ? (JSON.parse(JSON.stringify(event), mark) as StoredEvent) : event));
}

function keyRenamer(events: StoredEvent[]): (key: string) => string {
  const keys = events.flatMap(({ key }) => key ?? []);
  const values = new Map(events.map(({ key, value }) => [key, value]));
  const withWork = new Set(keys.filter((key) => key.includes('/work.1/')).map((key) => key.split('/work.1/', 1)[0]));
  const afterProposal = new Set(events.filter((_, at) => events[at - 1]?.type === 'proposed').map(({ key }) => key));
  const afterSuite = new Set(events.filter((_, at) => 'result' in Object(events[at - 1]?.value)).map(({ key }) => key));
  const renamed = new Map<string, string>();
  const counts = new Map<string, number>();

  function nameAt(key: string, parent: string): string {
    if (withWork.has(key)) return 'shift';
    return values.get(key) === undefined && afterProposal.has(key) ? 'proposal' : nameOf(parent, values.get(key));
  }

  return function rename(key): string {
    const [, parent, label] = /^(.*)\/(.*)\.\d+$/.exec(key) ?? [];
    if (!parent) return key;
    if (label !== 'remembered' && label !== 'proof') return rename(parent) + key.slice(parent.length);
    if (!renamed.has(key)) {
      const within = rename(parent);
      const name = `${within}/${label === 'proof' ? (afterSuite.has(key) ? 'fullProof' : label) : nameAt(key, within)}`;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      renamed.set(key, `${name}.${counts.get(name)}`);
    }
    return renamed.get(key)!;
  };
}

/** A step is known by where it was taken and by what it holds. One that is not known is simply taken again. */
function nameOf(parent: string, value: unknown): string {
  const has = (field: string): boolean => typeof value === 'object' && !!value && field in value;
  const place = /([a-z]*)\.\d+$/.exec(parent)?.[1] ?? 'round';
  if (typeof value === 'number') return 'logLength';
  if (typeof value === 'boolean') return place === 'round' ? 'isFresh' : 'alone';
  if (typeof value === 'string') {
    if (place === 'work') return parent.includes('/share.') ? 'findings' : 'assignment';
    return place === 'round' ? 'forReview' : 'permit';
  }
  // A command that the user refused, or was still being asked about.
  if (value === undefined) return place === 'round' ? 'unknown' : 'permit';
  if (Array.isArray(value)) return 'crew';
  if (has('state')) return 'shift';
  if (has('worker')) return 'handBack';
  if (has('staged')) return 'staged';
  if (has('shares')) return 'shares';
  return has('text') ? 'opening' : 'unknown';
}
