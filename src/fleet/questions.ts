import type { Answer } from '../schemas/questions';

/** One run's open questions. A face draws them from the run's view, and the first answer counts. */
export class Questions {
  private readonly waiting = new Map<string, (answer: Answer) => void>();

  ask(id: string, signal: AbortSignal): Promise<Answer> {
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        signal.removeEventListener('abort', withdraw);
        if (this.waiting.get(id) === settle) this.waiting.delete(id);
        resolve(answer);
      };
      const withdraw = (): void => settle({ choice: 'no' });
      if (signal.aborted) return withdraw();
      signal.addEventListener('abort', withdraw);
      this.waiting.set(id, settle);
    });
  }

  answer(id: string, answer: Answer): void {
    this.waiting.get(id)?.(answer);
  }
}
