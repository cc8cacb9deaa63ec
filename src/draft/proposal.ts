import { TextFile } from '../project/text-file';
import type { RunLog } from '../runs/log';
import { kindOf } from '../runs/reducer';
import type { Hunk, HunkState, ProposedFile } from '../schemas/events';
import { carryOver } from './carry-over';
import { splice, type Splice } from './hunks';

/** Where a hunk stands in the user's file as it is now. Lines count from 0. */
export interface PlacedHunk {
  hunk: Hunk;
  line: number;
  /** False when the user has changed the same lines, or it is no longer sure which lines those are. */
  fits: boolean;
}

/** What to do to one file. */
export interface Application {
  hunks: PlacedHunk[];
  /** The whole file afterwards, with the hunks that fit; undefined where there should be no file. */
  result: TextFile | undefined;
  /** The same as replacements of raw lines, counted in the file as it is now. */
  splices: Splice[];
}

/** The changes that a run has put to the user, and what the user has decided about each hunk. */
export class Proposal {
  constructor(
    private readonly log: RunLog,
    readonly files: ProposedFile[],
  ) {}

  stateOf(hunk: Hunk): HunkState {
    return this.log.state.hunkStates.get(hunk.id) ?? 'pending';
  }

  hunksIn(file: ProposedFile, state: HunkState): Hunk[] {
    return file.hunks.filter((hunk) => this.stateOf(hunk) === state);
  }

  base(file: ProposedFile): TextFile | undefined {
    return this.load(file, file.base);
  }

  result(file: ProposedFile): TextFile | undefined {
    return this.load(file, file.result);
  }

  /** Puts pending hunks into the user's file. For a moved file, `current` is the one at the old path. */
  apply(file: ProposedFile, hunks: Hunk[], current: TextFile | undefined): Application {
    return this.turn(file, hunks, current, 'in');
  }

  /** Takes accepted hunks out again. For a moved file, `current` is the one at the new path. */
  revert(file: ProposedFile, hunks: Hunk[], current: TextFile | undefined): Application {
    return this.turn(file, hunks, current, 'out');
  }

  /** The line of each of a file's hunks, whatever has been decided about it. */
  linesIn(file: ProposedFile, current: TextFile | undefined): PlacedHunk[] {
    const accepted = this.hunksIn(file, 'accepted');
    const others = file.hunks.filter((hunk) => !accepted.includes(hunk));
    return [...this.revert(file, accepted, current).hunks, ...this.apply(file, others, current).hunks];
  }

  private turn(file: ProposedFile, hunks: Hunk[], current: TextFile | undefined, way: 'in' | 'out'): Application {
    const [base, result] = [this.base(file), this.result(file)];
    if (kindOf(file) !== 'changed' || !current) {
      const [from, to] = way === 'in' ? [base, result] : [result, base];
      const fits = from && current ? from.bytes.equals(current.bytes) : from === current;
      const whole = { start: 0, removed: from?.rawLines.length ?? 0, lines: to?.rawLines ?? [] };
      const turns = fits && hunks.length > 0;
      return {
        hunks: hunks.map((hunk) => ({ hunk, line: 0, fits })),
        result: turns ? to : current,
        splices: turns ? [whole] : [],
      };
    }

    const oldLines = (hunk: Hunk): string[] => base!.rawLines.slice(hunk.start, hunk.start + hunk.removed);
    const newLines = (hunk: Hunk): string[] => result!.rawLines.slice(hunk.resultStart, hunk.resultStart + hunk.added);
    // Positions come from the hunks already accepted, not from a diff, which could pick a look-alike line.
    const accepted = this.hunksIn(file, 'accepted');
    const expected = splice(
      base!.rawLines,
      accepted.map((hunk) => ({ ...hunk, lines: newLines(hunk) })),
    );
    const wanted = hunks.map((hunk): Splice => {
      const above = accepted.filter((other) => other.start < hunk.start);
      const start = above.reduce((line, other) => line + other.added - other.removed, hunk.start);
      return way === 'in'
        ? { start, removed: hunk.removed, lines: newLines(hunk) }
        : { start, removed: hunk.added, lines: oldLines(hunk) };
    });
    const carried = carryOver(wanted, expected, current.rawLines);
    const splices = carried.flatMap(({ fitted }) => fitted ?? []);
    return {
      hunks: carried.map(({ line, fitted }, index) => ({ hunk: hunks[index]!, line, fits: !!fitted })),
      result: current.withRawLines(splice(current.rawLines, splices)),
      splices,
    };
  }

  private load(file: ProposedFile, blob: string | null): TextFile | undefined {
    return blob === null ? undefined : new TextFile(this.log.blob(blob), file.encoding);
  }
}
