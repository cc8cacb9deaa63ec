import { contains } from '../roots';

/** What a command finds at a path and below it, unless a longer path has a rule too. Elsewhere it can only read. */
export interface Rule {
  path: string;
  /**
   * `empty` is a folder of the command's own, and `none` a file that cannot be opened. Where the system allows, a
   * `throwaway` folder takes writes and forgets them; else it is read-only.
   */
  access: 'empty' | 'none' | 'read' | 'throwaway' | 'write' | 'link';
  /** What stands there in place of the real thing, or where the link leads. */
  source?: string;
  /** Empty folders within an `empty` one, so that a command can write there as it is used to. */
  folders?: string[];
}

/** Outer paths first. Of two rules for one path, the later counts. */
export const ordered = (rules: Rule[]): Rule[] =>
  [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);

/** `rules` are ordered. */
export const ruleAt = (rules: Rule[], path: string): Rule =>
  rules.findLast((rule) => path.startsWith(rule.path) && contains(rule.path, path)) ?? { path: '/', access: 'read' };
