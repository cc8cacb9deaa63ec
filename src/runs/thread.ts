import * as z from 'zod';
import type { EventOf, EventType, Fields } from '../schemas/events';
import type { RunLog } from './log';
import type { RunState } from './state';

/**
 * A sequence of steps, which makes resuming a replay: a step that is in the log returns what it returned before.
 * Work that runs side by side, or only inside another step, takes a branch of its own so that its keys stay the same.
 */
export class Thread {
  private readonly counts = new Map<string, number>();

  constructor(
    readonly log: RunLog,
    readonly name: string,
    readonly signal: AbortSignal,
  ) {}

  get state(): RunState {
    return this.log.state;
  }

  async step<Type extends EventType>(
    type: Type,
    take: (inner: Thread) => Fields<Type> | Promise<Fields<Type>>,
    name: string = type,
  ): Promise<EventOf<Type>> {
    const inner = this.branch(name);
    const logged = this.log.step(inner.name);
    if (logged) return logged as EventOf<Type>;
    this.signal.throwIfAborted();
    return this.log.append(type, await take(inner), inner.name);
  }

  /** A step that only says something. */
  record<Type extends EventType>(type: Type, fields: Fields<Type>): Promise<EventOf<Type>> {
    return this.step(type, () => fields);
  }

  /** A step whose result is plain data that nothing shows. Steps are counted by name, so a new one moves no other. */
  async remember<Value>(
    name: string,
    schema: z.ZodType<Value>,
    workOut: (inner: Thread) => NoInfer<Value> | Promise<NoInfer<Value>>,
  ): Promise<Value> {
    const take = async (inner: Thread): Promise<Fields<'remembered'>> => ({ value: await workOut(inner) });
    return schema.parse((await this.step('remembered', take, name)).value);
  }

  /** How long the log was when the thread first came by here. */
  mark(): Promise<number> {
    return this.remember('logLength', z.number(), () => this.log.events.length);
  }

  branch(label: string, signal: AbortSignal = this.signal): Thread {
    const count = (this.counts.get(label) ?? 0) + 1;
    this.counts.set(label, count);
    return new Thread(this.log, `${this.name}/${label}.${count}`, signal);
  }
}
