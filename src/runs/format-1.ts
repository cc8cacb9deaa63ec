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
  return events.map((stored, index) => {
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
        const { concerns, ...proof } = stored.proof as { concerns: unknown };
        return { ...event, proof: { ...proof, flags: concerns } };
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

function keyRenamer(events: StoredEvent[]): (key: string) => string {
  const keys = events.flatMap(({ key }) => key ?? []);
  const values = new Map(events.map(({ key, value }) => [key, value]));
  const withWork = new Set(keys.map((key) => key.split('/work.1/', 1)[0]));
  const renamed = new Map<string, string>();
  const counts = new Map<string, number>();

  return function rename(key): string {
    const [, parent, label] = /^(.*)\/(.*)\.\d+$/.exec(key) ?? [];
    if (!parent) return key;
    if (label !== 'remembered') return rename(parent) + key.slice(parent.length);
    if (!renamed.has(key)) {
      const within = rename(parent);
      const name = `${within}/${withWork.has(key) ? 'shift' : nameOf(within, values.get(key))}`;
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
  if (Array.isArray(value)) return 'crew';
  if (has('state')) return 'shift';
  if (has('worker')) return 'handBack';
  if (has('staged')) return 'staged';
  if (has('shares')) return 'shares';
  return has('text') ? 'opening' : 'unknown';
}
