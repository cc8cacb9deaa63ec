import { readFileSync } from 'node:fs';
import * as reports from './report.js';

const [file, name = 'report', argument] = process.argv.slice(2);
console.log(reports[name](readFileSync(file, 'utf8'), argument).join('\n'));
